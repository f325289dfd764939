//! Results that are made of the same steps, such as the accelerations of a long chain. One routine computes them all.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::Language;
use super::argument::Argument;
use super::routine::{Routine, Shape};
use crate::expr::{Expr, Kind};

/// A result with fewer steps is better read whole.
const FEWEST_STEPS: usize = 100;
/// Results go together if that makes their code so many times shorter.
const LEAST_GAIN: usize = 3;

/// The places of those that go together. Each result comes with its outputs and its arguments.
pub fn groups(results: &[(&[Expr], Vec<usize>)]) -> Vec<Vec<usize>> {
    let steps = |places: &[usize]| {
        let nodes = Expr::nodes_of(places.iter().flat_map(|place| results[*place].0));
        nodes.into_iter().filter(|node| matches!(node.kind(), Kind::Defined(..))).count()
    };
    let mut alike: FxHashMap<&[usize], (Vec<usize>, usize)> = FxHashMap::default();
    for (place, (_, arguments)) in results.iter().enumerate() {
        if let count @ FEWEST_STEPS.. = steps(&[place]) {
            let (places, apart) = alike.entry(arguments).or_default();
            places.push(place);
            *apart += count;
        }
    }
    let gains = |(places, apart): (Vec<usize>, usize)| (apart >= LEAST_GAIN * steps(&places)).then_some(places);
    let mut groups: Vec<Vec<usize>> = alike.into_values().filter_map(gains).collect();
    groups.sort();
    groups
}

/// The routine that gives some outputs of another, which has the same arguments. `local` is free among those.
pub fn part_of(
    whole: &Routine,
    part: Range<usize>,
    name: String,
    remarks: Vec<String>,
    (language, local): (Language, String),
) -> Routine {
    let names: Vec<&str> = whole.arguments.iter().map(|own| own.name.as_str()).collect();
    let call = match language {
        Language::C => format!("{}({})", whole.name, [&names[..], &[&local]].concat().join(", ")),
        _ => format!("{}({})", whole.name, names.join(", ")),
    };
    let entry = |place: usize| match language {
        Language::Julia => format!("{local}[{}]", place + 1),
        // A row has lost the shape of the arguments.
        Language::Matlab => {
            let numbers = whole.arguments.iter().filter(|own| !Argument::is_callable(own)).map(|own| own.name.as_str());
            format!(
                "reshape({local}({}, :), size({}))",
                place + 1,
                Vec::from_iter(["0"].into_iter().chain(numbers)).join(" + ")
            )
        }
        _ => format!("{local}[{place}]"),
    };
    let (outputs, shape) = (part.map(entry).collect(), Shape::Part { of: whole.outputs.len() });
    Routine { name, remarks, arguments: whole.arguments.clone(), steps: vec![(local, call)], outputs, shape }
}
