//! The numerical route on its own, and against the engine.

mod constructed;
mod impacts;
mod planted;
mod quantities;
mod random;
mod refusals;
mod routes;
mod spoiled;
mod unaided;

use std::path::{Path, PathBuf};

use super::{Report, verify};
use crate::derivation::{Derivation, Wanted};
use crate::diagnostic::Diagnostic;
use crate::model::{self, System};
use crate::worker::on_deep_stack;

const PENDULUM: &str = "
    param m, l, g
    particle bob: mass m, at (x, y)
    gravity (0, -g)
    constraint rod: x^2 + y^2 = l^2
    let T = tension(rod)
";
const CHART: &str = "
    chart θ: x = l sin θ, y = -l cos θ
    case data: m = 1, l = 1, g = 10, θ₀ = π/3, θ₀' = 0
";

fn system(source: &str) -> System {
    model::build(source, &[]).unwrap_or_else(|errors| panic!("{errors:#?}\n{source}"))
}

fn with_steps() -> Wanted {
    Wanted { steps: true, ..Wanted::default() }
}

fn checked(system: &System, derivation: Derivation) -> Result<Report, Vec<Diagnostic>> {
    on_deep_stack(|| verify(system, derivation)).unwrap()
}

/// The name and text of each file in `derivations/`, but for two whose claims take too long to try many times.
fn problems() -> Vec<(String, String)> {
    let entries = |folder: &Path| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let topics = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("derivations")).filter(|path| path.is_dir());
    let mut paths: Vec<PathBuf> = topics.flat_map(|topic| entries(&topic)).collect();
    paths.retain(|path| !["rattleback.cons", "whipple_bicycle.cons"].iter().any(|slow| path.ends_with(slow)));
    paths.sort();
    assert!(paths.len() >= 44);
    let read =
        |path: PathBuf| (path.file_stem().unwrap().display().to_string(), std::fs::read_to_string(path).unwrap());
    paths.into_iter().map(read).collect()
}
