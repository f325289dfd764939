//! Which columns a plot shows, and which of them share a panel.

use super::{Simulated, labels};
use crate::derivation::Derivation;
use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::model::System;
use crate::simulate::{Subject, subjects};

/// Unless more are asked for.
const MOST_PANELS: usize = 5;
const MOST_COORDINATE_PANELS: usize = 3;
const MOST_LISTED: usize = 24;

/// Places among the columns of a trajectory.
pub struct Panels {
    /// The curves of each panel; none if the choice is ours.
    chosen: Vec<Vec<usize>>,
    pub(super) against: usize,
}

impl Panels {
    /// Each name is as the user typed it, and `read` gives its one spelling.
    pub fn new(
        (system, derivation): (&System, &Derivation),
        plot: &[String],
        against: Option<&str>,
        read: impl Fn(&str) -> Name,
    ) -> Result<Self, Diagnostic> {
        let subjects = subjects(system, derivation);
        let identifiers = labels::identifiers(system, &subjects);
        let find = |option: &str, typed: &str| {
            named(system, &subjects, &identifiers, typed, &read).ok_or_else(|| {
                let mut known = identifiers.clone();
                known.splice(MOST_LISTED.min(known.len()).., (known.len() > MOST_LISTED).then(|| "…".to_owned()));
                Diagnostic::input(format!("`--{option} {typed}` names no coordinate, speed or result"))
                    .hint(format!("there are {}; for anything else, add a `derive` to the file", known.join(", ")))
            })
        };
        let against = match against.map(|typed| Ok::<_, Diagnostic>((typed, find("against", typed)?))).transpose()? {
            None => 0,
            Some((_, columns)) if columns.len() == 1 => columns[0],
            Some((typed, columns)) => {
                let error = Diagnostic::input(format!("`--against {typed}` names several columns"));
                return Err(error.hint(format!("choose one, such as {}", identifiers[columns[0]])));
            }
        };
        Ok(Self { chosen: plot.iter().map(|typed| find("plot", typed)).collect::<Result<_, _>>()?, against })
    }

    /// Without a choice: the state's coordinates, then the results that change.
    pub(super) fn curves(&self, Simulated { system, trajectory, .. }: Simulated) -> Vec<Vec<usize>> {
        if !self.chosen.is_empty() {
            return self.chosen.clone();
        }
        let columns = &trajectory.columns;
        let varies = |place: &usize| *place != self.against && !is_constant(&columns[*place].values);
        let coordinates: Vec<usize> = (0..system.state().len()).map(|place| 1 + 2 * place).collect();
        let results = (0..columns.len()).filter(|place| matches!(columns[*place].subject, Subject::Result { .. }));
        let kinship = |place: usize| {
            let subject = &columns[place].subject;
            (labels::name(system, subject).map(|name| name.stem().to_owned()), labels::unit(system, subject))
        };
        let grouped = |places: Vec<usize>| {
            let mut groups: Vec<Vec<usize>> = Vec::new();
            for place in places {
                match groups.iter_mut().find(|group| kinship(place).0.is_some() && kinship(group[0]) == kinship(place))
                {
                    Some(group) => group.push(place),
                    None => groups.push(vec![place]),
                }
            }
            groups
        };
        let mut panels = grouped(coordinates.iter().copied().filter(varies).collect());
        let results = grouped(results.filter(varies).collect());
        panels.truncate(MOST_COORDINATE_PANELS.max(MOST_PANELS.saturating_sub(results.len())));
        panels.extend(results);
        panels.truncate(MOST_PANELS);
        if panels.is_empty() { vec![coordinates] } else { panels }
    }
}

/// The column of this name, or else all that have it as their stem or are components of it.
fn named(
    system: &System,
    subjects: &[Subject],
    identifiers: &[String],
    typed: &str,
    read: impl Fn(&str) -> Name,
) -> Option<Vec<usize>> {
    let typed = typed.trim();
    let bare = typed.strip_suffix(['\'', '′', '’']).or_else(|| typed.strip_suffix("_dot"));
    let (wanted, is_speed) = (read(bare.unwrap_or(typed)), bare.is_some());
    let identifier = wanted.ascii() + if is_speed { "_dot" } else { "" };
    let exact = [typed, &identifier].into_iter().find_map(|word| identifiers.iter().position(|own| own == word));
    let all = |fits: &dyn Fn(&Name) -> bool| -> Vec<usize> {
        let is_meant =
            |it: &Subject| matches!(it, Subject::Speed(_)) == is_speed && labels::name(system, it).is_some_and(fits);
        (0..subjects.len()).filter(|place| is_meant(&subjects[*place])).collect()
    };
    let found = [Vec::from_iter(exact), all(&|name| *name == wanted), all(&|name| Name::new(name.stem()) == wanted)];
    found.into_iter().find(|places| !places.is_empty())
}

/// The least and the greatest of those that are numbers.
pub fn range<'a>(values: impl IntoIterator<Item = &'a f64>) -> Option<(f64, f64)> {
    let finite = values.into_iter().filter(|value| value.is_finite());
    finite.map(|value| (*value, *value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// But for rounding.
pub fn is_constant<'a>(values: impl IntoIterator<Item = &'a f64>) -> bool {
    range(values).is_none_or(|(low, high)| high - low <= 1e-9 * low.abs().max(high.abs()))
}
