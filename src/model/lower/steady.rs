//! The state that a motion is linearised about.

use super::arguments::Call;
use super::given::apart_from_found;
use super::lowerer::Lowerer;
use crate::diagnostic::Span;
use crate::expr::Name;
use crate::expr::quantity::Steady;
use crate::model::facts::Uses;
use crate::model::question::{Given, Target};
use crate::resolve::{Outcome, Stop, Tree, advise, refuse};

impl Lowerer<'_> {
    pub(super) fn steady(&mut self, arguments: &[Tree], call: Call) -> Outcome<Steady> {
        let (mut given, declarations) = (Given::default(), &self.file.declarations);
        for argument in arguments {
            let more = self.listed_values(argument)?;
            for assignment in &more.0 {
                let in_state = |name: &Name| self.system.state().iter().any(|own| own.name == *name);
                let is_of_state = match &assignment.target {
                    Target::Coordinate(name) | Target::Speed(name) => in_state(name),
                    Target::Guess(own) => matches!(&**own, Target::Coordinate(name) if in_state(name)),
                    own => matches!(own, Target::NamedSpeed(_)),
                };
                if !is_of_state {
                    let whose =
                        if declarations.chart.is_some() { "the chart's coordinates" } else { "the coordinates" };
                    let message = format!("`{}` takes values of {whose} and their speeds alone", call.name);
                    return advise(message, argument.span, "give other values after `where`");
                }
                if self.uses(&apart_from_found(&assignment.value)).any(Uses::MOTION | Uses::INITIAL) {
                    return refuse("an equilibrium is given in numbers and parameters", argument.span);
                }
            }
            given = given.overridden_by(&more);
        }
        let values = |target: fn(Name) -> Target| {
            let value = |name: &Name| Some((name.clone(), given.value_of(&target(name.clone()))?.clone()));
            self.system.state().iter().filter_map(|own| value(&own.name)).collect()
        };
        let guesses = values(|name| Target::Guess(Box::new(Target::Coordinate(name))));
        Ok(self
            .system
            .with_speeds(&Steady { positions: values(Target::Coordinate), guesses, ..Steady::default() }, &given))
    }

    pub(super) fn freedoms(&self, about: &Steady, span: Span) -> Outcome<usize> {
        match self.system.counted_freedoms(about) {
            0 if self.log.has_errors() => Err(Stop::Reported),
            0 => advise(
                "this system has no freedom left to oscillate in",
                span,
                "give a value to each coordinate that is not ignorable; with redundant constraints, add a `chart`",
            ),
            count => Ok(count),
        }
    }

    pub(super) fn matrix_size(&self, about: &Steady, call: Call) -> Outcome<usize> {
        if self.system.ties().next().is_some() {
            let message = format!("`{}` needs coordinates that no constraint ties", call.name);
            return advise(message, call.span, "add a `chart`; `modes` and `characteristic` need none");
        }
        self.freedoms(about, call.span)
    }
}
