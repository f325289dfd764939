//! Every speed and acceleration in terms of the independent ones.

use super::model::{Multibody, defined};
use crate::algebra::graph::{Id, Images, Kinds, SparseRow};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::mechanics::failure::{Outcome, listed};
use crate::model::{ConstraintKind, speed_name};

pub struct Reduction {
    images: Images,
    /// The derivative by time of what is reduced.
    rates: Images,
}

impl Multibody<'_> {
    /// In the positions that cannot be placed, the independent speeds and their rates.
    pub fn reduced(&mut self, value: Id) -> Outcome<Id> {
        self.with_reduction(|own, reduction| own.graph.substitute(value, &mut reduction.images))
    }

    pub fn reduced_all(&mut self, values: &[Id]) -> Outcome<Vec<Id>> {
        values.iter().map(|own| self.reduced(*own)).collect()
    }

    pub fn reduced_rate(&mut self, value: Id) -> Outcome<Id> {
        self.with_reduction(|own, reduction| own.graph.derivative(value, &mut reduction.rates))
    }

    fn with_reduction(&mut self, work: impl FnOnce(&mut Self, &mut Reduction) -> Id) -> Outcome<Id> {
        let mut reduction = self.reduction.take().map_or_else(|| self.reduce(), Ok)?;
        let value = work(self, &mut reduction);
        self.reduction = Some(reduction);
        defined(value)
    }

    /// The dependent coordinates that some constraint gives outright, such as the height of a wheel's hub.
    fn evident_positions(&mut self) -> Outcome<Vec<(Id, Id)>> {
        let (system, mut placed) = (self.system, Vec::<(Id, Id)>::new());
        let dependent: Vec<Id> = system.dependent_positions.iter().map(|name| self.position(name)).collect();
        for row in system.eliminating_rows().into_iter().map(|row| &system.constraints[row]) {
            if row.kind == ConstraintKind::Velocity {
                continue;
            }
            let (function, graph) = (self.read(&row.function)?, &mut self.graph);
            let function = graph.substitute(function, &mut Images::of(graph, placed.clone()));
            let slopes = graph.jacobian(&[function], &dependent).remove(0);
            let Some((own, slope)) = slopes.into_iter().find(|own| graph.as_number(own.1).is_some()) else { continue };
            let rest = graph.at_zero(&[function], &[dependent[own]])[0];
            let found = (dependent[own], graph.div(-rest, slope));
            let mut known = Images::of(graph, [found]);
            placed.iter_mut().for_each(|earlier| earlier.1 = graph.substitute(earlier.1, &mut known));
            placed.push(found);
        }
        Ok(placed)
    }

    fn reduce(&mut self) -> Outcome<Reduction> {
        let (system, rows, independent) = (self.system, self.rows()?, self.independent_speeds());
        let (definitions, mut pairs) = (self.read_all(&system.speeds.each)?, self.evident_positions()?);
        let mut equations: Vec<Id> = system.eliminating_rows().into_iter().map(|row| rows.on_speeds[row]).collect();
        let jets: Vec<[Id; 3]> = system.state().iter().map(|own| self.jet(&own.name)).collect();
        if !system.has_plain_speeds() || !equations.is_empty() {
            self.check_speeds(&equations, &definitions, &Vec::from_iter(jets.iter().map(|jet| jet[1])))?;
        }
        equations.extend(definitions.iter().zip(&independent).map(|(own, speed)| self.graph.sub(*own, *speed)));
        let mut placed = Images::of(&self.graph, pairs.clone());
        for equation in &mut equations {
            let in_chart = self.in_chart(*equation);
            *equation = self.graph.substitute(in_chart, &mut placed);
        }
        let is_following = |jet: &&[Id; 3]| {
            self.graph.as_symbol(jet[1]).is_some_and(|own| system.speeds.index(&own.plain()).is_none())
        };
        let following: Vec<[Id; 3]> =
            if system.has_plain_speeds() { Vec::new() } else { jets.iter().filter(is_following).copied().collect() };
        let unknowns: Vec<Id> = following.iter().map(|jet| jet[1]).collect();
        let speeds = self.graph.solve(&equations, &unknowns).unwrap_or(vec![Id::UNDEFINED; unknowns.len()]);
        pairs.extend(unknowns.into_iter().zip(speeds.iter().copied()));

        let (mut state, accelerations) = (Images::of(&self.graph, pairs.clone()), self.independent_accelerations());
        let mut rates = vec![(self.read(&Expr::time())?, Id::ONE)];
        rates.extend(jets.iter().map(|jet| (jet[0], self.graph.substitute(jet[1], &mut state))));
        rates.extend(independent.iter().copied().zip(accelerations.iter().copied()));
        let mut rates = Images::of(&self.graph, rates);
        for (jet, speed) in following.iter().zip(speeds) {
            pairs.push((jet[2], self.graph.derivative(speed, &mut rates)));
        }
        for placement in system.chart.iter().flat_map(|chart| &chart.placements) {
            let jet = self.jet(&placement.coordinate);
            let [position, speed] =
                [0, 1].map(|order| self.in_chart(jet[order])).map(|own| self.graph.substitute(own, &mut state));
            pairs.extend([(jet[0], position), (jet[1], speed), (jet[2], self.graph.derivative(speed, &mut rates))]);
        }
        // A named speed is its own symbol again, without multiplying out its definition.
        for (index, own) in definitions
            .into_iter()
            .enumerate()
            .filter(|own| matches!(system.speeds.each[own.0].kind(), Kind::Named(..)))
        {
            let seeds = [(own, independent[index]), (self.rate(own), accelerations[index])];
            pairs.extend(seeds.into_iter().filter(|own| self.graph.size(own.0) > 0.0));
        }
        Ok(Reduction { images: Images::of(&self.graph, pairs), rates })
    }

    /// With the constraints they must give each speed of the state, and in one way.
    fn check_speeds(&mut self, rows: &[Id], definitions: &[Id], speeds: &[Id]) -> Outcome<()> {
        let system = self.system;
        let in_chart: Vec<Id> = rows.iter().chain(definitions).map(|own| self.in_chart(*own)).collect();
        let units = (0..speeds.len()).map(|column| SparseRow::from([(column, Id::ONE)]));
        let all: Vec<SparseRow> = self.graph.jacobian(&in_chart, speeds).into_iter().chain(units).collect();
        let dependencies = self.graph.dependencies(&all).split_off(rows.len());
        let (own, others) = dependencies.split_at(definitions.len());
        let chart = system.chart.as_ref().map_or(system.coordinates[0].span, |own| own.span);
        let (span, list) = system.speeds.declared.map_or((chart, "the chart"), |own| (own, "`speeds`"));
        if let Some(index) = own.iter().position(Option::is_some) {
            let message = format!(
                "`{}` is not independent: it follows from the constraints and the speeds before it",
                speed_name(&system.speeds.each[index])
            );
            return Err(Diagnostic::input(message).at(span).hint(format!("leave it out of {list}")).into());
        }
        let open = system.state().iter().zip(others).filter(|own| own.1.is_none());
        let open: Vec<String> = open.map(|own| format!("{}′", own.0.name)).take(8).collect();
        if open.is_empty() {
            return Ok(());
        }
        let error =
            Diagnostic::input(format!("the independent speeds and the constraints do not give {}", listed(open)));
        Err(error.at(span).hint(format!("add to {list}, or add the constraint that is missing")).into())
    }

    /// Whether it holds a position that the constraints tie to others, or with ties on the speeds, a speed.
    pub fn is_tied(&mut self, value: Id) -> bool {
        let dependent: Vec<Id> = self.system.dependent_positions.iter().map(|name| self.position(name)).collect();
        !self.ties().is_empty() && self.graph.has(value, Kinds::POSITIONS | Kinds::SPEEDS)
            || self.graph.symbols([value]).iter().any(|own| dependent.contains(own))
    }

    /// The rows that bind the independent speeds.
    pub fn ties(&self) -> Vec<usize> {
        let (system, eliminating) = (self.system, self.system.eliminating_rows());
        let is_tie = |row: &usize| system.binds(&system.constraints[*row]) && eliminating.binary_search(row).is_err();
        (0..system.constraints.len()).filter(is_tie).collect()
    }
}
