//! The constraints: their gradients, their rank, their classification, and the displacements they allow.

use super::names::{letter_of, reference};
use super::prose::prose;
use super::wording::{counted, plural};
use super::{Equation, Maths, Prose, Writer};
use crate::derivation::{Holonomy, Rheonomy, Steps, VirtualDisplacement};
use crate::expr::{Expr, Kind, Relation};
use crate::model::{Constraint, ConstraintKind};

impl Writer<'_> {
    pub fn summary(&self) -> Prose {
        let structure = &self.report.derivation.structure;
        let (coordinates, rank) = (self.system.coordinates.len(), structure.rank);
        let constraints = match self.system.constraints.len() {
            0 => "no constraints".to_owned(),
            count => format!("{} of rank {rank}", counted(count, "constraint", "constraints")),
        };
        let constraints = match self.system.intermittent.iter().filter(|own| own.closing.is_some()).count() {
            0 => constraints,
            count if self.system.constraints.is_empty() => {
                format!("{} that can open", counted(count, "constraint", "constraints"))
            }
            count => format!("{constraints} and {count} that can open"),
        };
        prose![format!(
            "{}, {constraints}, {}; {}, {}",
            counted(coordinates, "coordinate", "coordinates"),
            self.freedom(),
            if structure.holonomy.is_holonomic() { "holonomic" } else { "nonholonomic" },
            if structure.rheonomy == Rheonomy::Scleronomic { "scleronomic" } else { "rheonomic" },
        )]
    }

    fn freedom(&self) -> String {
        let count = self.system.coordinates.len().saturating_sub(self.report.derivation.structure.rank);
        counted(count, "degree of freedom", "degrees of freedom")
    }

    /// The reasons for the summary that a glance at the constraints does not give.
    pub fn surprising_verdicts(&self) -> Vec<Prose> {
        let structure = &self.report.derivation.structure;
        let mut lines = self.redundancy();
        lines.extend((structure.holonomy != Holonomy::Positions).then(|| self.holonomy()));
        lines.extend((structure.rheonomy != Rheonomy::Scleronomic).then(|| self.rheonomy()));
        lines
    }

    fn holonomy(&self) -> Prose {
        let (holonomic, nonholonomic) = ("The system is holonomic: ", "The system is nonholonomic: ");
        match self.report.derivation.structure.holonomy {
            Holonomy::Positions if self.system.constraints.is_empty() => {
                prose![holonomic, "no constraint limits its speeds."]
            }
            Holonomy::Positions => prose![holonomic, "every constraint is an equation among positions."],
            Holonomy::Integrable { exact: true } => {
                prose![holonomic, "each velocity constraint is a total derivative."]
            }
            Holonomy::Integrable { exact: false } => {
                prose![holonomic, "the velocity constraints pass Frobenius' test, so they have integrating factors."]
            }
            Holonomy::OneSided(place) => prose![nonholonomic, self.constraint(place), " is an inequality."],
            Holonomy::NotIntegrable(place) => {
                prose![nonholonomic, self.constraint(place), " fails Frobenius' test, so it cannot be integrated."]
            }
        }
    }

    fn rheonomy(&self) -> Prose {
        let rheonomic = "It is rheonomic: ";
        let reason = match self.report.derivation.structure.rheonomy {
            Rheonomy::Scleronomic => return prose!["It is scleronomic: no constraint or position depends on time."],
            Rheonomy::MovingConstraint(place) => prose![self.constraint(place), " depends on time."],
            Rheonomy::DrivenConstraint(place) => prose![self.constraint(place), " has a term free of speeds."],
            Rheonomy::MovingBody(place) => {
                prose!["the placing of ", Prose::term(&self.system.bodies[place].name), " depends on time."]
            }
        };
        prose![if self.options.steps { rheonomic } else { "The system is rheonomic: " }, reason]
    }

    fn redundancy(&self) -> Vec<Prose> {
        let sentence = |set: &Vec<usize>| match set.as_slice() {
            [only] => {
                prose!["The gradient of ", self.constraint(*only), " vanishes, so its multiplier is not determined."]
            }
            _ => {
                let names = Prose::listed(set.iter().map(|place| self.constraint(*place)));
                prose!["The constraints ", names, " are dependent, so their multipliers are not determined one by one."]
            }
        };
        self.report.derivation.structure.redundant.iter().map(sentence).collect()
    }

    pub fn constraints(&mut self, steps: &Steps) {
        let system = self.system;
        if system.constraints.is_empty() {
            self.chart("Take");
            let free = prose![
                if self.report.derivation.structure.holonomy.is_holonomic() {
                    "There are no constraints"
                } else {
                    "No constraint acts at all times"
                },
                ", which leaves ",
                self.freedom(),
                "."
            ];
            return self.say(Prose::paragraph([free, self.holonomy(), self.rheonomy()]));
        }
        self.heading("Constraints");
        self.constraint_functions();
        self.chart("The positions that they allow are given by");
        self.jacobian(steps);
        let rank = self.report.derivation.structure.rank;
        let coordinates = counted(system.coordinates.len(), "coordinate", "coordinates");
        let count = format!("Its rank on the constraints is {rank}, so {coordinates} ");
        let count = prose![count, plural(system.coordinates.len(), "leaves ", "leave "), self.freedom(), "."];
        self.say(Prose::paragraph([vec![count], self.redundancy(), vec![self.holonomy(), self.rheonomy()]].concat()));
    }

    pub fn constraint_functions(&mut self) {
        let system = self.system;
        let function = |(name, constraint): (_, &Constraint)| {
            let relation =
                if constraint.kind == ConstraintKind::OneSided { Relation::AtLeast } else { Relation::Equal };
            Equation::new(Maths::name(name), Maths::from(&constraint.function).related(relation, Expr::number(0)))
        };
        let functions = self.names.functions.iter().zip(&system.constraints).map(function).collect();
        self.show(prose![plural(system.constraints.len(), "The constraint is", "The constraints are")], functions);
        if self.has(ConstraintKind::OneSided) {
            self.say(prose!["An inequality is taken to be active, that is, to hold as an equation."]);
        }
    }

    fn jacobian(&mut self, steps: &Steps) {
        let gradient = |order| Maths::word("G").by(Maths::Array("q").rate(order));
        let rows = match (self.has_position_constraints(), self.has(ConstraintKind::Velocity)) {
            (true, true) => {
                prose![gradient(0), " for each position constraint and ", gradient(1), " for each velocity constraint"]
            }
            (true, false) => prose![gradient(0), " for each constraint"],
            (false, _) => prose![gradient(1), " for each constraint"],
        };
        let (constraints, coordinates) = (self.constraint_headings(), self.coordinate_headings());
        let headings = [constraints.as_slice(), &coordinates];
        self.show_matrix(prose!["The Jacobian has the row ", rows, ":"], "DG", &steps.jacobian, headings);
        if let Some(in_chart) = &steps.jacobian_in_chart {
            self.show_matrix(prose!["In the generalised coordinates it reads"], "DG", in_chart, headings);
        }
    }

    pub fn virtual_displacements(&mut self, steps: &Steps) {
        let system = self.system;
        let varies = |kind: &Kind| matches!(kind, Kind::Symbol(_) | Kind::Time);
        // That x moves a particle at (x, y) along (1, 0) needs no saying.
        let tells =
            |it: &&VirtualDisplacement| it.rotation || system.chart.is_some() || it.formula.printed.contains(varies);
        let all: Vec<_> = steps.virtual_displacements.iter().filter(tells).collect();
        if all.iter().all(|it| system.chart.is_none() && !it.formula.printed.contains(varies)) {
            return;
        }
        self.heading("Virtual displacements");
        let equation = |it: &VirtualDisplacement| {
            let (body, coordinate) = (&system.bodies[it.body].name, &system.state()[it.coordinate].name);
            match it.rotation {
                true => Equation::new(Maths::name(&letter_of(system, "σ", coordinate)), self.printed(&it.formula))
                    .remark(prose![(system.bodies.len() > 1).then(|| prose!["for ", Prose::term(body)])]),
                false => {
                    let position = Maths::Array("r").sub(Maths::name(body));
                    Equation::new(position.by(Maths::name(coordinate)), self.printed(&it.formula))
                }
            }
        };
        let of_kind = |rotation| all.iter().copied().filter(move |it| it.rotation == rotation);
        let (shifts, turns) = (of_kind(false).map(equation).collect(), of_kind(true).map(equation).collect());
        self.show(prose!["With time held fixed, a change of one coordinate moves each mass along"], shifts);
        self.show(prose!["A change of one coordinate turns each body, in its own axes, by"], turns);
    }

    pub fn has(&self, kind: ConstraintKind) -> bool {
        self.system.constraints.iter().any(|constraint| constraint.kind == kind)
    }

    pub fn has_position_constraints(&self) -> bool {
        self.has(ConstraintKind::Position) || self.has(ConstraintKind::OneSided)
    }

    pub fn constraint_headings(&self) -> Vec<Expr> {
        self.system.constraints.iter().map(reference).collect()
    }

    pub fn coordinate_headings(&self) -> Vec<Expr> {
        self.system.coordinates.iter().map(|coordinate| Expr::symbol(&coordinate.name)).collect()
    }
}
