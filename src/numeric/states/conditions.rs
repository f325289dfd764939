//! Sorts the equations that a state must meet.

use rustc_hash::{FxHashMap, FxHashSet};

use super::ranges::{Inequality, assumed, real_valued};
use crate::model::{ConstraintKind, Intermittent};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Graph, Id, Images, Uses, Variable};

/// Which instants the equations speak of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instants {
    /// Any one instant, with no initial values.
    Any,
    /// t = 0, where values and initial values are the same.
    Start,
    /// The start and any other instant, with no motion between them.
    Both,
}

/// The equations, sorted into those that give a variable outright and those to be solved.
pub struct Conditions {
    pub definitions: FxHashMap<Variable, Id>,
    order: Vec<Variable>,
    pub residuals: Vec<Id>,
    pub inequalities: Vec<Inequality>,
}

impl Conditions {
    /// A chart stands for the position constraints, whether it meets them or not.
    pub fn of_model(
        compiler: &mut Compiler,
        constraints: &[usize],
        equations: &[(Id, Id)],
        instants: Instants,
    ) -> Self {
        let (system, mut residuals, mut pointing) = (compiler.system, Vec::new(), Vec::new());
        for &index in constraints {
            let constraint = &system.constraints[index];
            let weight = match system.acts(constraint) {
                None => compiler.weight(constraint),
                Some(_) if system.binds(constraint) => Id::ONE,
                Some(_) => continue,
            };
            let function = (constraint.kind != ConstraintKind::Velocity).then(|| compiler.lower(&constraint.function));
            if let Some((gap, greater)) = function.zip(compiler.touching(index)) {
                pointing.push(Inequality { lesser: compiler.graph.mul(gap, gap), greater, assumption: None });
                continue;
            }
            let both: Vec<Id> = function.into_iter().chain([compiler.speed_constraint(index)]).collect();
            residuals.extend(compiler.graph.multiple(weight, &both));
        }
        let mut inequalities = [assumed(compiler), pointing].concat();
        // Along a motion that is followed, it is the impacts that keep a gap from turning negative.
        let is_open = |own: &&Intermittent| own.mode.closed.map_or(instants == Instants::Start, |closed| !closed);
        for gap in system.intermittent.iter().filter(is_open).filter_map(|own| system.row(own.gap)) {
            inequalities.push(Inequality {
                lesser: Id::ZERO,
                greater: compiler.lower(&gap.function),
                assumption: None,
            });
        }
        let mut domain = real_valued(compiler, equations.iter().map(|equation| equation.1).collect());
        inequalities.append(&mut domain);
        let definitions = compiler.placements().iter().copied().collect();
        Self { definitions, order: compiler.placements().iter().map(|pair| pair.0).collect(), residuals, inequalities }
    }

    pub fn repeat_at_start(&mut self, compiler: &mut Compiler) {
        for (variable, value) in compiler.placements() {
            let leaf = compiler.graph.variable(variable);
            let equation = (compiler.at_start(leaf), compiler.at_start(value));
            self.impose(&mut compiler.graph, &[equation]);
        }
        let residuals: Vec<Id> = self.residuals.iter().map(|residual| compiler.at_start(*residual)).collect();
        self.residuals.extend(residuals);
        for Inequality { lesser, greater, assumption } in self.inequalities.clone() {
            let (lesser, greater) = (compiler.at_start(lesser), compiler.at_start(greater));
            self.inequalities.push(Inequality { lesser, greater, assumption });
        }
    }

    pub fn impose_at_start(&mut self, compiler: &mut Compiler, equations: &[(Id, Id)]) {
        let graph = &mut compiler.graph;
        let mut present = Images::default();
        for index in 0..compiler.variables.coordinates.len() {
            let position = (Variable::StartPosition(index), Variable::Position(index));
            for (start, now) in [position, (Variable::StartSpeed(index), Variable::Speed(index))] {
                let (start, now) = (graph.variable(start), graph.variable(now));
                present.set(graph, start, now);
            }
        }
        let mut all = vec![(graph.variable(Variable::Time), Id::ZERO)];
        let mut now = |id| graph.substitute(id, &mut present);
        all.extend(equations.iter().map(|&(left, right)| (now(left), now(right))));
        self.inequalities
            .iter_mut()
            .for_each(|each| (each.lesser, each.greater) = (now(each.lesser), now(each.greater)));
        self.impose(graph, &all);
    }

    pub fn impose(&mut self, graph: &mut Graph, equations: &[(Id, Id)]) {
        for &(left, right) in equations.iter().filter(|(left, right)| left != right) {
            let open = |variable: &Variable| !self.definitions.contains_key(variable);
            match graph.as_variable(left).filter(open).filter(|variable| !self.leads_to(graph, right, *variable)) {
                Some(variable) => {
                    self.definitions.insert(variable, right);
                    self.order.push(variable);
                }
                None => self.residuals.push(graph.sub(left, right)),
            }
        }
    }

    fn leads_to(&self, graph: &Graph, value: Id, wanted: Variable) -> bool {
        let (mut seen, mut pending) = (FxHashSet::default(), vec![value]);
        while let Some(id) = pending.pop() {
            if graph.uses(id, Uses::VARIABLE) && seen.insert(id) {
                match graph.as_variable(id) {
                    Some(variable) if variable == wanted => return true,
                    Some(variable) => pending.extend(self.definitions.get(&variable)),
                    None => pending.extend(graph.node(id).inputs()),
                }
            }
        }
        false
    }

    /// Writes everything in the free variables, and gives the defined ones with their values.
    pub fn resolve(&mut self, graph: &mut Graph) -> Vec<(Variable, Id)> {
        let mut resolved = FxHashMap::default();
        let mut resolve = |id| resolve(graph, id, &self.definitions, &mut resolved);
        self.residuals.iter_mut().for_each(|residual| *residual = resolve(*residual));
        self.inequalities
            .iter_mut()
            .for_each(|each| (each.lesser, each.greater) = (resolve(each.lesser), resolve(each.greater)));
        self.order.iter().map(|variable| (*variable, resolve(self.definitions[variable]))).collect()
    }
}

fn resolve(graph: &mut Graph, id: Id, definitions: &FxHashMap<Variable, Id>, resolved: &mut FxHashMap<Id, Id>) -> Id {
    if definitions.is_empty() || !graph.uses(id, Uses::VARIABLE) {
        return id;
    }
    if let Some(known) = resolved.get(&id) {
        return *known;
    }
    let value = match graph.as_variable(id) {
        Some(variable) => definitions.get(&variable).map_or(id, |value| resolve(graph, *value, definitions, resolved)),
        None => {
            let node = graph.node(id).clone().map_inputs(|input| resolve(graph, input, definitions, resolved));
            graph.insert(node)
        }
    };
    resolved.insert(id, value);
    value
}
