//! The equations of motion in the independent speeds, and their solution.

use std::rc::Rc;

use super::model::{Multibody, defined};
use super::work::Speeds;
use crate::algebra::SymbolKind;
use crate::algebra::graph::{Id, Images, Kinds, SparseRow};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Name};
use crate::mechanics::failure::{Failure, Outcome};

/// The parts that have been formed so far.
#[derive(Default)]
pub struct Motion {
    efforts: Option<Rc<[Id]>>,
    equations: Option<Rc<Equations>>,
    pub(super) coriolis: Option<Rc<[SparseRow]>>,
    /// The multipliers of the rows that tie nothing, in the accelerations.
    reactions: Option<Images>,
    /// The accelerations and the other multipliers.
    solution: Option<Images>,
}

/// mass u′ = forcing. The forcing holds the multipliers of ties and of friction as symbols.
pub struct Equations {
    pub mass: Vec<SparseRow>,
    pub forcing: Vec<Id>,
}

impl Multibody<'_> {
    pub fn efforts(&mut self) -> Outcome<Rc<[Id]>> {
        if let Some(known) = &self.motion.efforts {
            return Ok(known.clone());
        }
        let (mut power, rows) = (self.unbalanced_power(self.system, Speeds::Independent)?, self.rows()?);
        for row in self.ties() {
            power.push((self.reduced(rows.on_speeds[row])?, -self.multiplier(row)));
        }
        let speeds = self.independent_speeds();
        let efforts = self.along(&power, &speeds);
        Ok(self.motion.efforts.insert(self.graph.without_idle_positions(&efforts).into()).clone())
    }

    pub fn equations(&mut self) -> Outcome<Rc<Equations>> {
        if let Some(known) = &self.motion.equations {
            return Ok(known.clone());
        }
        let (efforts, accelerations) = (self.efforts()?, self.independent_accelerations());
        let mut mass = self.graph.jacobian(&efforts, &accelerations);
        let cells: Vec<_> = mass
            .iter()
            .enumerate()
            .flat_map(|(i, row)| row.range(i..).map(move |(j, entry)| (i, *j, *entry)))
            .collect();
        let entries = self.graph.without_idle_positions(&Vec::from_iter(cells.iter().map(|own| own.2)));
        for ((i, j, _), entry) in cells.into_iter().zip(entries) {
            mass[i].insert(j, entry);
            mass[j].insert(i, entry);
        }
        let forcing = self.graph.at_zero(&efforts, &accelerations).into_iter().map(|own| -own).collect();
        Ok(self.motion.equations.insert(Rc::new(Equations { mass, forcing })).clone())
    }

    /// As a function of the state, and of the accelerations where those are free.
    pub fn solved(&mut self, value: Id) -> Outcome<Id> {
        let mut value = self.reduced(value)?;
        if self.graph.has(value, Kinds::MULTIPLIERS) {
            value = self.with_reactions(value)?;
        }
        if self.graph.has(value, Kinds::UNKNOWNS) && !self.system.phase().is_driven() {
            let mut solution = self.motion.solution.take().map_or_else(|| self.solve(), Ok)?;
            value = self.graph.substitute(value, &mut solution);
            self.motion.solution = Some(solution);
        }
        defined(value)
    }

    pub fn check_free(&self) -> Outcome<()> {
        let Some(row) = self.ties().first().filter(|_| self.system.phase().is_driven()).copied() else { return Ok(()) };
        let message =
            format!("the accelerations are not free, since `{}` ties the speeds", self.system.constraints[row].label());
        Err(Diagnostic::input(message).hint("list the independent ones with `speeds`, or in a `chart`").into())
    }

    fn with_reactions(&mut self, value: Id) -> Outcome<Id> {
        let mut reactions = self.motion.reactions.take().map_or_else(|| self.reactions(), Ok)?;
        let value = self.graph.substitute(value, &mut reactions);
        self.motion.reactions = Some(reactions);
        Ok(value)
    }

    /// From the equation of each of the model's coordinates. A row that repeats others is given no force; if that
    /// matters to a result, the numerical check finds it open.
    fn reactions(&mut self) -> Outcome<Images> {
        let (system, rows, ties) = (self.system, self.rows()?, self.ties());
        let (mut power, speeds) = (self.power_left_over(system)?, self.model_speeds());
        let own = rows.independent.iter().filter(|row| ties.binary_search(row).is_err());
        let mut unknowns: Vec<Id> = own.map(|row| self.multiplier(*row)).collect();
        let repeated: Vec<Id> =
            rows.redundant.iter().flat_map(|set| set.last()).map(|row| self.multiplier(*row)).collect();
        let (count, has_chart) = (
            unknowns.len(),
            system
                .chart
                .as_ref()
                .is_some_and(|own| own.coordinates.iter().any(|it| !speeds.contains(&self.jet(&it.name)[1]))),
        );
        // With the efforts among the unknowns there are as many as equations, and small blocks of them.
        for (index, speed) in system.speeds.each.iter().enumerate().filter(|_| count > 0 && !has_chart) {
            let effort = self.symbol(Expr::symbol(&Name::subscripted("·effort", index)), SymbolKind::Multiplier);
            power.push((self.read(speed)?, -effort));
            unknowns.push(effort);
        }
        let equations = if count > 0 { self.along(&power, &speeds) } else { Vec::new() };
        let equations = self.graph.at_zero(&equations, &repeated);
        let equations = self.reduced_all(&equations)?;
        let values = self.graph.solve(&equations, &unknowns).ok_or(Failure::Declined)?;
        let zeros = repeated.into_iter().map(|own| (own, Id::ZERO));
        Ok(Images::of(&self.graph, unknowns.into_iter().zip(values).take(count).chain(zeros)))
    }

    /// M is eliminated first, which leaves C for the ties. So each pivot is on the diagonal of a definite matrix.
    fn solve(&mut self) -> Outcome<Images> {
        let (Equations { mass, forcing }, rows) = (&*self.equations()?, self.rows()?);
        let (mut unknowns, mut rests) = (self.independent_accelerations(), Vec::new());
        for own in forcing {
            rests.push(if self.graph.has(*own, Kinds::MULTIPLIERS) { self.with_reactions(-*own)? } else { -*own });
        }
        for row in self.ties().into_iter().filter(|row| rows.independent.binary_search(row).is_ok()) {
            let on_speeds = self.reduced(rows.on_speeds[row])?;
            rests.push(-self.reduced_rate(on_speeds)?);
            unknowns.push(self.multiplier(row));
        }
        let (mut matrix, constants) = (self.graph.jacobian(&rests, &unknowns), self.graph.at_zero(&rests, &unknowns));
        for (row, mass) in matrix.iter_mut().zip(mass) {
            for (column, entry) in mass {
                let sum = row.entry(*column).or_insert(Id::ZERO);
                *sum = self.graph.add(*sum, *entry);
            }
        }
        let values = self.graph.solve_definite(matrix, &constants, mass.len()).ok_or(Failure::Declined)?;
        Ok(Images::of(&self.graph, unknowns.into_iter().zip(values)))
    }

    /// The equations, if anything has needed them.
    pub fn known_equations(&self) -> Option<Rc<Equations>> {
        self.motion.equations.clone()
    }
}
