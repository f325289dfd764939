//! The working that `--steps` shows.

use std::collections::BTreeSet;

use super::writer::{HEAVIEST_ASIDE, Writer, if_determinate};
use crate::algebra::{SymbolKind, Value};
use crate::derivation::{
    self, Formula, Lagrange, LagrangeEquation, LawKind, Matrix, RightSide, Route, Steps, VirtualDisplacement,
};
use crate::expr::quantity::{Energy, Kinematic, Reactions, Structural, Variation};
use crate::expr::{Expr, Frame, Name};
use crate::mechanics::conservation::LARGEST_STATE;
use crate::mechanics::failure::Outcome;
use crate::mechanics::kinematics::{Evaluate, Jet, Kinematics};
use crate::model::ConstraintKind;

impl Writer<'_> {
    fn name(&self, coordinate: usize) -> Name {
        self.kinematics.system.coordinates[coordinate].name.clone()
    }

    pub fn steps(&mut self, reactions: derivation::Reactions) -> Outcome<Steps> {
        let (coordinates, constraints) = (0..self.kinematics.variables.model.len(), 0..self.constraints.rows.len());
        let changes_in_chart =
            self.constraints.rows.iter().flat_map(|row| &row.gradient).any(|slope| slope.in_model != slope.in_chart);
        let (jacobian, jacobian_in_chart) =
            (self.jacobian(Frame::Model), changes_in_chart.then(|| self.jacobian(Frame::Chart)));
        let (virtual_displacements, mass) = (self.virtual_displacements()?, self.mass()?);
        let force = coordinates
            .map(|index| self.unsolved(Expr::quantity(Energy::Force { coordinate: self.name(index) })))
            .collect::<Outcome<_>>()?;
        let route = self.route()?;
        let by_gram = matches!(route, Route::Gram(_));
        let right_side = constraints.clone().map(|index| self.right_side(index, by_gram)).collect::<Outcome<_>>()?;
        let multiplier = |index| Expr::multiplier(index);
        let multipliers =
            constraints.map(|index| if_determinate(self.solved(multiplier(index)))).collect::<Outcome<_>>()?;
        Ok(Steps {
            jacobian,
            jacobian_in_chart,
            virtual_displacements,
            mass,
            force,
            route,
            right_side,
            multipliers,
            reactions,
            lagrange: self.lagrange()?,
            power: if_determinate(self.solved(Expr::quantity(Reactions::Power)))?,
            eliminations: self.eliminations()?,
        })
    }

    /// With any multipliers and accelerations left standing.
    fn unsolved(&mut self, meaning: Expr) -> Outcome<Formula> {
        let components = self.evaluator.values(&meaning.components(), Frame::Chart)?;
        self.formula(meaning, &components)
    }

    fn jacobian(&mut self, frame: Frame) -> Matrix {
        let mut entries = Vec::new();
        for (index, row) in self.constraints.rows.iter().enumerate() {
            for slope in &row.gradient {
                let meaning = Expr::jacobian(index, &self.name(slope.coordinate));
                let value = if frame == Frame::Model { &slope.in_model } else { &slope.in_chart };
                entries.push((index, slope.coordinate, self.as_it_stands(meaning, value.clone())));
            }
        }
        Matrix { rows: self.constraints.rows.len(), columns: self.kinematics.variables.model.len(), entries }
    }

    fn mass(&mut self) -> Outcome<Matrix> {
        let mut entries = Vec::new();
        for (row, inertia) in self.equations.inertia.iter().enumerate() {
            for (column, _) in self.kinematics.gradient(inertia, SymbolKind::Acceleration)? {
                entries.push((
                    row,
                    column,
                    self.unsolved(Expr::quantity(Energy::Mass { row: self.name(row), column: self.name(column) }))?,
                ));
            }
        }
        Ok(Matrix {
            rows: self.kinematics.variables.model.len(),
            columns: self.kinematics.variables.model.len(),
            entries,
        })
    }

    fn virtual_displacements(&mut self) -> Outcome<Vec<VirtualDisplacement>> {
        let system = self.kinematics.system;
        let mut all = Vec::new();
        // Without a chart the coordinates are tied, and the kernel of DG describes the displacements.
        let are_free = system.chart.is_some() || system.constraints.is_empty();
        for (coordinate, own) in
            system.state().iter().enumerate().filter(|_| are_free && system.state().len() <= LARGEST_STATE)
        {
            let by = Expr::symbol(&own.name);
            let variation = Variation { coordinate: own.name.clone(), frame: Frame::Chart };
            for (body, own) in system.bodies.iter().enumerate() {
                let shift = own.position.iter().map(|x| x.clone().partial(by.clone(), Frame::Chart)).collect();
                let turn = own.attitude().map(|attitude| {
                    let (axes, by) = (if attitude.is_planar { 1 } else { 3 }, variation.clone());
                    let rotation = Kinematic::VirtualRotation { attitude, by };
                    (0..axes).map(|axis| Expr::component(rotation.clone(), axis)).collect::<Vec<_>>()
                });
                for (rotation, components) in [(false, shift), (true, turn.unwrap_or_default())] {
                    if !self.evaluator.values(&components, Frame::Chart)?.iter().all(Value::is_zero) {
                        all.push(VirtualDisplacement {
                            body,
                            coordinate,
                            rotation,
                            formula: self.unsolved(Expr::vector(components))?,
                        });
                    }
                }
            }
        }
        Ok(all)
    }

    fn route(&mut self) -> Outcome<Route> {
        if self.constraints.rows.is_empty() {
            return Ok(Route::Unconstrained);
        } else if self.equations.applied.iter().any(|force| force.has(SymbolKind::Multiplier)) {
            return Ok(Route::Friction);
        } else if self.equations.mobility().is_err() {
            return Ok(Route::Massless);
        }
        let mut entries = Vec::new();
        for (first, row) in self.constraints.rows.iter().enumerate() {
            let mut coupled = BTreeSet::new();
            for slope in &row.gradient {
                let neighbours = self.equations.mobility()?.coupled_to(slope.coordinate).into_iter();
                coupled.extend(
                    neighbours.flat_map(|(_, coordinate)| &self.constraints.columns[coordinate]).map(|(row, _)| *row),
                );
            }
            for second in coupled {
                entries.push((
                    first,
                    second,
                    self.unsolved(Expr::quantity(Structural::Gram { row: first.into(), column: second.into() }))?,
                ));
            }
        }
        entries.retain(|(_, _, entry)| !entry.printed.is_integer(0));
        Ok(Route::Gram(Matrix { rows: self.constraints.rows.len(), columns: self.constraints.rows.len(), entries }))
    }

    fn right_side(&mut self, index: usize, by_gram: bool) -> Outcome<RightSide> {
        let constraint = &self.kinematics.system.constraints[index];
        let involved = self.evaluator.value(&constraint.function, Frame::Model)?.symbols();
        let involved: Vec<_> = involved
            .into_iter()
            .filter(|symbol| symbol.kind() == SymbolKind::Coordinate)
            .map(|symbol| symbol.plain())
            .collect();
        let by_time = |of: Expr| of.partial(Expr::time(), Frame::Model);
        let along_motion = |of: Expr| {
            Expr::sum(involved.iter().map(|q| of.clone().partial(q.clone(), Frame::Model) * q.clone().rate()))
        };
        let g = constraint.function.clone();
        let [time, mixed, curvature] = match constraint.kind {
            ConstraintKind::Velocity => [by_time(g.clone()), Expr::number(0), along_motion(g)],
            _ => [
                by_time(by_time(g.clone())),
                Expr::number(2) * along_motion(by_time(g.clone())),
                along_motion(along_motion(g)),
            ],
        };
        let (time, mixed) = (self.unsolved(time)?, self.unsolved(mixed)?);
        // The rest of the row's rate, since the Hessian in a long chart is costly to multiply out.
        let mut rest = vec![self.constraints.rows[index].on_accelerations(self.kinematics)?];
        for part in [&time, &mixed] {
            rest.push(-&self.evaluator.value(&part.meaning, Frame::Chart)?);
        }
        let gradient = self.constraints.rows[index].gradient.iter();
        rest.extend(
            gradient.map(|slope| {
                -&(&slope.in_chart * &self.kinematics.variables.model[slope.coordinate].acceleration.into())
            }),
        );
        let curvature = self.formula(curvature, &[rest.into_iter().sum()])?;
        let pull = by_gram
            .then(|| self.unsolved(Expr::quantity(Structural::Pull { constraint: index.into() })))
            .transpose()?;
        Ok(RightSide { pull, time, mixed, curvature })
    }

    /// One entry of DGᵀΛ.
    fn reaction(&self, coordinate: usize) -> Expr {
        let part = |&(row, _): &(usize, usize)| Expr::multiplier(row) * Expr::jacobian(row, &self.name(coordinate));
        Expr::sum(self.constraints.columns[coordinate].iter().map(part))
    }

    fn lagrange(&mut self) -> Outcome<Option<Lagrange>> {
        let (state, kinetic) = (self.kinematics.system.state(), Expr::quantity(Energy::Kinetic));
        // These equations in K and Q hold neither for a mass that is exchanged nor with further terms of L.
        let has_exchange = self.kinematics.system.bodies.iter().any(|body| body.exchange.is_some());
        if has_exchange
            || !self.kinematics.system.lagrangian.is_empty()
            || state.len() > LARGEST_STATE
            || self.evaluator.value(&kinetic, Frame::Chart)?.weight() > HEAVIEST_ASIDE
        {
            return Ok(None);
        }
        let mut equations = Vec::new();
        for (coordinate, jet) in state.iter().zip(&self.kinematics.variables.state) {
            let u = Expr::symbol(&coordinate.name);
            let momentum = kinetic.clone().partial(u.clone().rate(), Frame::Chart);
            let slope = kinetic.clone().partial(u.clone(), Frame::Chart);
            let inertia = &self.kinematics.rate(&self.evaluator.value(&momentum, Frame::Chart)?)?
                - &self.evaluator.value(&slope, Frame::Chart)?;
            let shift = |index| Expr::symbol(&self.name(index)).partial(u.clone(), Frame::Chart);
            let reaction =
                Expr::sum((0..self.kinematics.variables.model.len()).map(|index| self.reaction(index) * shift(index)));
            equations.push(LagrangeEquation {
                inertia: self.as_it_stands(momentum.rate() - slope, inertia),
                force: self.unsolved(Expr::quantity(Energy::GeneralizedForce {
                    along: Variation { coordinate: coordinate.name.clone(), frame: Frame::Chart },
                }))?,
                reaction: self.as_it_stands(
                    reaction,
                    self.kinematics.along_chart(jet.position, |index| Ok(self.constraints.reaction(index)))?,
                ),
            });
        }
        // Lagrange's equations differentiate K off the velocity constraints, so these must not simplify it.
        let mut as_it_stands = |meaning: Expr| {
            Outcome::Ok(self.as_it_stands(meaning.clone(), self.evaluator.value(&meaning, Frame::Chart)?))
        };
        Ok(Some(Lagrange {
            kinetic: as_it_stands(kinetic)?,
            potential: as_it_stands(Expr::quantity(Energy::Potential))?,
            equations,
        }))
    }

    pub fn eliminations(&mut self) -> Outcome<Vec<(Formula, Vec<LawKind>)>> {
        let mut all = Vec::new();
        let unrestricted = self.restrictions.none()?;
        let is_closed = self.solution.is_closed();
        let Kinematics { system, variables, .. } = self.kinematics;
        let is_free =
            |jet: &&Jet| system.dependent_speeds.iter().all(|own| variables.jet(&own.coordinate).speed != jet.speed);
        for jet in variables.state.iter().filter(|_| is_closed).filter(is_free) {
            for power in [1, 2] {
                let Some((value, by)) =
                    self.laws.without_speeds(&[Value::from(jet.speed).pow(power)], &unrestricted)?
                else {
                    continue;
                };
                if value[0].weight() <= HEAVIEST_ASIDE {
                    let value = self.evaluator.in_independent_speeds(value[0].clone())?;
                    all.push((self.formula(jet.speed.plain().pow(Expr::number(power)), &[value])?, by));
                }
                break;
            }
        }
        Ok(all)
    }
}
