//! `cons lsp`

use super::console::Outcome;
use super::options::CommonOptions;

/// Serve an editor by the Language Server Protocol, on standard input and output
#[derive(clap::Args)]
pub struct Arguments {
    /// Some editors pass this to every server
    #[arg(long, hide = true)]
    stdio: bool,
    #[command(flatten)]
    common: CommonOptions,
}

pub fn run(arguments: &Arguments) -> Outcome {
    crate::lsp::serve(arguments.common.pipeline()?)
}
