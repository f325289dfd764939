//! `cons completions`

use clap_complete::Shell;

use super::console::{Console, Outcome};

const EXAMPLES: &str = "\
Examples:
  cons completions bash > ~/.local/share/bash-completion/completions/cons
  cons completions fish > ~/.config/fish/completions/cons.fish";

/// Print the script that makes a shell complete cons's arguments
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(arguments: &Arguments, mut definition: clap::Command, console: &Console) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut definition, "cons", &mut script);
    console.print(&String::from_utf8_lossy(&script))?;
    Ok(None)
}
