//! The options that every subcommand on `.cons` files takes.

use std::env;
use std::time::Duration;

use clap::value_parser;

use crate::diagnostic::Diagnostic;
use crate::pipeline::{Claims, Pipeline};
use crate::worker::Limits;

/// Longer than anyone waits, and short enough for any system's timers.
const LONGEST_TIME: f64 = 1e9;

#[derive(clap::Args)]
pub struct CommonOptions {
    /// Override a `const`, in each file that has it
    #[arg(long, value_name = "NAME=N", value_parser = constant, display_order = 800)]
    set: Vec<(String, i64)>,
    /// Give up on a file after this long; waiting for the engine does not count
    #[arg(long, value_name = "SECONDS", value_parser = seconds, display_order = 801)]
    #[arg(default_value_t = Limits::DEFAULT.time.as_secs_f64(), allow_negative_numbers = true)]
    time_limit: f64,
    /// Give up on a file when a worker holds this much memory
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u64).range(1..), display_order = 802)]
    #[arg(default_value_t = Limits::DEFAULT.memory)]
    memory_limit: u64,
    /// Refuse a file that draws a warning, with status 2
    #[arg(long, display_order = 803)]
    strict: bool,
}

impl CommonOptions {
    pub fn pipeline(&self) -> Result<Pipeline, Diagnostic> {
        let worker = env::current_exe().map_err(|error| {
            Diagnostic::limit(format!("cannot find this program, to start it as a worker: {error}"))
        })?;
        let mut constants: Vec<(String, i64)> = Vec::new();
        for (name, value) in &self.set {
            constants.retain(|(earlier, _)| earlier != name);
            constants.push((name.clone(), *value));
        }
        let limits = Limits { time: Duration::from_secs_f64(self.time_limit), memory: self.memory_limit };
        Ok(Pipeline { worker, constants, limits, strict: self.strict })
    }
}

/// For the subcommands that print no report.
#[derive(clap::Args)]
pub struct ClaimsOption {
    /// Test the claims even of a file with frames or speeds
    #[arg(long)]
    claims: bool,
}

impl ClaimsOption {
    pub fn claims(&self) -> Claims {
        if self.claims { Claims::All } else { Claims::UnlessOfMechanism }
    }
}

fn constant(text: &str) -> Result<(String, i64), &'static str> {
    let (name, value) =
        text.split_once('=').filter(|(name, _)| !name.trim().is_empty()).ok_or("write it as in n=10")?;
    Ok((name.trim().into(), value.trim().parse().map_err(|_| "a `const` is a whole number, as in n=10")?))
}

fn seconds(text: &str) -> Result<f64, &'static str> {
    let positive = text.parse::<f64>().ok().filter(|&seconds| seconds > 0.0);
    positive.map(|seconds| seconds.min(LONGEST_TIME)).ok_or("expected a positive number of seconds")
}
