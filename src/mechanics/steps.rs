//! The working that `--steps` shows.

use std::collections::BTreeSet;

use super::Writer;
use super::failure::Outcome;
use super::laws::LARGEST_STATE;
use super::writer::{HEAVIEST_ASIDE, if_determinate};
use crate::algebra::{Role, Value};
use crate::derivation::{
    Formula, Lagrange, LagrangeEquation, LawKind, Matrix, RightSide, Route, Steps, VirtualDisplacement,
};
use crate::expr::{Expr, Frame, Name, Quantity};
use crate::model::{ConstraintKind, Shape};

impl Writer<'_, '_> {
    fn name(&self, coordinate: usize) -> Name {
        self.mechanism.system.coordinates[coordinate].name.clone()
    }

    pub fn steps(&mut self) -> Outcome<Steps> {
        let mechanism = self.mechanism;
        let (coordinates, constraints) = (0..mechanism.leaves.model.len(), 0..mechanism.rows.len());
        let changes_in_chart =
            mechanism.rows.iter().flat_map(|row| &row.gradient).any(|slope| slope.in_model != slope.in_chart);
        let (jacobian, jacobian_in_chart) =
            (self.jacobian(Frame::Model), changes_in_chart.then(|| self.jacobian(Frame::Chart)));
        let (virtual_displacements, mass) = (self.virtual_displacements()?, self.mass()?);
        let force = coordinates
            .map(|place| self.unsolved(Expr::quantity(Quantity::Force(self.name(place)))))
            .collect::<Outcome<_>>()?;
        let route = self.route()?;
        let by_gram = matches!(route, Route::Gram(_));
        let right_side = constraints.clone().map(|place| self.right_side(place, by_gram)).collect::<Outcome<_>>()?;
        let multiplier = |place| Expr::quantity(Quantity::Multiplier(place));
        let multipliers =
            constraints.map(|place| if_determinate(self.solved(multiplier(place)))).collect::<Outcome<_>>()?;
        Ok(Steps {
            jacobian,
            jacobian_in_chart,
            virtual_displacements,
            mass,
            force,
            route,
            right_side,
            multipliers,
            reactions: self.reactions()?,
            lagrange: self.lagrange()?,
            power: if_determinate(self.solved(Expr::quantity(Quantity::Power)))?,
            eliminations: self.eliminations()?,
        })
    }

    /// With any multipliers and accelerations left standing.
    fn unsolved(&mut self, meaning: Expr) -> Outcome<Formula> {
        let components = self.mechanism.values(&meaning.components(), Frame::Chart)?;
        self.formula(meaning, &components)
    }

    fn jacobian(&mut self, frame: Frame) -> Matrix {
        let mechanism = self.mechanism;
        let mut entries = Vec::new();
        for (place, row) in mechanism.rows.iter().enumerate() {
            for slope in &row.gradient {
                let meaning = Expr::quantity(Quantity::Jacobian(place, self.name(slope.coordinate)));
                let value = if frame == Frame::Model { &slope.in_model } else { &slope.in_chart };
                entries.push((place, slope.coordinate, self.as_it_stands(meaning, value.clone())));
            }
        }
        Matrix { rows: mechanism.rows.len(), columns: mechanism.leaves.model.len(), entries }
    }

    fn mass(&mut self) -> Outcome<Matrix> {
        let mechanism = self.mechanism;
        let mut entries = Vec::new();
        for (row, inertia) in mechanism.equations()?.inertia.iter().enumerate() {
            for (column, _) in mechanism.gradient(inertia, Role::Acceleration)? {
                entries.push((
                    row,
                    column,
                    self.unsolved(Expr::quantity(Quantity::Mass(self.name(row), self.name(column))))?,
                ));
            }
        }
        Ok(Matrix { rows: mechanism.leaves.model.len(), columns: mechanism.leaves.model.len(), entries })
    }

    fn virtual_displacements(&mut self) -> Outcome<Vec<VirtualDisplacement>> {
        let system = self.mechanism.system;
        let mut all = Vec::new();
        // Without a chart the coordinates are tied, and the kernel of DG describes the displacements.
        let are_free = system.chart.is_some() || system.constraints.is_empty();
        for (coordinate, own) in
            system.state().iter().enumerate().filter(|_| are_free && system.state().len() <= LARGEST_STATE)
        {
            let by = Expr::symbol(&own.name);
            for (body, own) in system.bodies.iter().enumerate() {
                let shift = own.position.iter().map(|x| x.clone().partial(by.clone(), Frame::Chart)).collect();
                let axes = match own.shape {
                    Shape::Point => 0,
                    Shape::Planar { .. } => 1,
                    Shape::Spatial { .. } => 3,
                };
                let turn = |axis| {
                    Expr::quantity(Quantity::AngularVelocity { body, axis }).partial(by.clone().rate(), Frame::Chart)
                };
                for (rotation, components) in [(false, shift), (true, (0..axes).map(turn).collect::<Vec<_>>())] {
                    if !self.mechanism.values(&components, Frame::Chart)?.iter().all(Value::is_zero) {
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
        let mechanism = self.mechanism;
        if mechanism.rows.is_empty() {
            return Ok(Route::Unconstrained);
        } else if mechanism.equations()?.applied.iter().any(|force| force.has(Role::Multiplier)) {
            return Ok(Route::Friction);
        } else if mechanism.mobility().is_err() {
            return Ok(Route::Massless);
        }
        let mut entries = Vec::new();
        for (first, row) in mechanism.rows.iter().enumerate() {
            let mut coupled = BTreeSet::new();
            for slope in &row.gradient {
                let neighbours = mechanism.mobility()?.coupled_to(slope.coordinate).into_iter();
                coupled
                    .extend(neighbours.flat_map(|(_, coordinate)| &mechanism.columns[coordinate]).map(|(row, _)| *row));
            }
            for second in coupled {
                entries.push((first, second, self.unsolved(Expr::quantity(Quantity::Gram(first, second)))?));
            }
        }
        entries.retain(|(_, _, entry)| !entry.printed.is_integer(0));
        Ok(Route::Gram(Matrix { rows: mechanism.rows.len(), columns: mechanism.rows.len(), entries }))
    }

    fn right_side(&mut self, place: usize, by_gram: bool) -> Outcome<RightSide> {
        let mechanism = self.mechanism;
        let constraint = &mechanism.system.constraints[place];
        let involved = mechanism.value(&constraint.function, Frame::Model)?.leaves();
        let involved: Vec<_> =
            involved.into_iter().filter(|leaf| leaf.role() == Role::Coordinate).map(|leaf| leaf.plain()).collect();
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
        let mut rest = vec![mechanism.on_accelerations(&mechanism.rows[place])?];
        for part in [&time, &mixed] {
            rest.push(-&mechanism.value(&part.meaning, Frame::Chart)?);
        }
        let gradient = mechanism.rows[place].gradient.iter();
        rest.extend(
            gradient.map(|slope| -&(&slope.in_chart * &mechanism.leaves.model[slope.coordinate].acceleration.into())),
        );
        let curvature = self.formula(curvature, &[rest.into_iter().sum()])?;
        let pull = by_gram.then(|| self.unsolved(Expr::quantity(Quantity::Pull(place)))).transpose()?;
        Ok(RightSide { pull, time, mixed, curvature })
    }

    /// One entry of DGᵀΛ.
    fn reaction(&self, coordinate: usize) -> Expr {
        let part = |&(row, _): &(usize, usize)| {
            Expr::quantity(Quantity::Multiplier(row)) * Expr::quantity(Quantity::Jacobian(row, self.name(coordinate)))
        };
        Expr::sum(self.mechanism.columns[coordinate].iter().map(part))
    }

    /// On the bodies that are placed by coordinates of their own.
    fn reactions(&mut self) -> Outcome<Vec<(usize, Formula)>> {
        let mechanism = self.mechanism;
        let bodies = &mechanism.system.bodies;
        let mut uses = vec![0; mechanism.leaves.model.len()];
        for component in bodies.iter().flat_map(|body| &body.position) {
            let leaves = mechanism.value(component, Frame::Model)?.leaves().into_iter();
            leaves.filter_map(|leaf| mechanism.leaves.place(leaf)).for_each(|place| uses[place] += 1);
        }
        let mut all = Vec::new();
        for (place, body) in bodies.iter().enumerate().filter(|_| !mechanism.rows.is_empty()) {
            let own = |component: &Expr| {
                mechanism.leaves.place(mechanism.leaves.symbol(component.as_symbol()?)).filter(|own| uses[*own] == 1)
            };
            if let Some(components) =
                body.position.iter().map(|component| Some(self.reaction(own(component)?))).collect()
            {
                all.extend(if_determinate(self.solved(Expr::vector(components)))?.map(|formula| (place, formula)));
            }
        }
        Ok(all)
    }

    fn lagrange(&mut self) -> Outcome<Option<Lagrange>> {
        let mechanism = self.mechanism;
        let (state, kinetic) = (mechanism.system.state(), Expr::quantity(Quantity::Kinetic));
        if state.len() > LARGEST_STATE || mechanism.value(&kinetic, Frame::Chart)?.weight() > HEAVIEST_ASIDE {
            return Ok(None);
        }
        let mut equations = Vec::new();
        for (coordinate, jet) in state.iter().zip(&mechanism.leaves.state) {
            let u = Expr::symbol(&coordinate.name);
            let momentum = kinetic.clone().partial(u.clone().rate(), Frame::Chart);
            let slope = kinetic.clone().partial(u.clone(), Frame::Chart);
            let inertia = &mechanism.rate(&mechanism.value(&momentum, Frame::Chart)?)?
                - &mechanism.value(&slope, Frame::Chart)?;
            let shift = |place| Expr::symbol(&self.name(place)).partial(u.clone(), Frame::Chart);
            let reaction =
                Expr::sum((0..mechanism.leaves.model.len()).map(|place| self.reaction(place) * shift(place)));
            equations.push(LagrangeEquation {
                inertia: self.as_it_stands(momentum.rate() - slope, inertia),
                force: self
                    .unsolved(Expr::quantity(Quantity::GeneralizedForce(coordinate.name.clone(), Frame::Chart)))?,
                reaction: self.as_it_stands(
                    reaction,
                    mechanism.along_chart(jet.position, |place| Ok(mechanism.reaction(place)))?,
                ),
            });
        }
        // Lagrange's equations differentiate K off the velocity constraints, so these must not simplify it.
        let mut as_it_stands =
            |meaning: Expr| Outcome::Ok(self.as_it_stands(meaning.clone(), mechanism.value(&meaning, Frame::Chart)?));
        Ok(Some(Lagrange {
            kinetic: as_it_stands(kinetic)?,
            potential: as_it_stands(Expr::quantity(Quantity::Potential))?,
            equations,
        }))
    }

    fn eliminations(&mut self) -> Outcome<Vec<(Formula, Vec<LawKind>)>> {
        let (mechanism, mut all) = (self.mechanism, Vec::new());
        let locus = mechanism.locus()?;
        let is_closed = mechanism.motion()?.is_closed;
        for jet in mechanism.leaves.state.iter().filter(|_| is_closed) {
            for power in [1, 2] {
                let Some((value, by)) = mechanism.without_speeds(&[Value::from(jet.speed).pow(power)], &locus)? else {
                    continue;
                };
                if value[0].weight() <= HEAVIEST_ASIDE {
                    all.push((self.formula(jet.speed.plain().pow(Expr::number(power)), &value)?, by));
                }
                break;
            }
        }
        Ok(all)
    }
}
