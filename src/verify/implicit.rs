//! A `solve`, a mode or a rank is evaluated by its closed form, which is checked on its own.

use super::group::Witness;
use super::other_equilibria::other_equilibrium;
use super::other_roots::{Known, other_root};
use super::plan::{Check, CheckId, Plan, Procedure, Standing, Subject};
use crate::derivation::{Closed, Condition, closed_form};
use crate::expr::quantity::{Calculus, Equilibrium, Parameter, Roots, Steady, WHOLE};
use crate::expr::{Expr, Kind, Quantity};
use crate::model::{Assignment, Given, System, Target};

/// What must hold for a check to mean anything.
#[derive(Clone, Debug)]
pub enum Premise {
    Root {
        /// The equation of a `solve` holds where the unknown has its closed form.
        solves: CheckId,
        /// Along the motions, the unknown has that form wherever the equation holds.
        alone: Option<CheckId>,
    },
    /// A scan of the unknown found that the equation holds here too.
    OtherRoot(Witness),
    /// A search found a solution here that the list lacks.
    Unlisted(Witness),
    /// A closed form agrees with a numerical procedure, which has this place among the estimates of the plan.
    Estimated(usize),
    /// The rank is that of the closed form.
    Rank(CheckId),
    /// The modes stand in the order that was presumed.
    Presumed(CheckId),
    /// A `solve` has no closed form.
    Unsolved,
    Balanced(CheckId),
    Undamped(CheckId),
    /// Any other closed form agrees with the numerical meaning.
    Value(CheckId),
    /// A mode's closed form is one of the squared frequencies.
    Frequency(CheckId),
    /// It is the right one in their order, at some state with the first case's values.
    Order(CheckId),
}

pub struct Implicit<'a> {
    pub system: &'a System,
    pub given: &'a Given,
    pub closed: &'a [Closed],
    pub conditions: &'a [Condition],
    pub dispensable: bool,
}

impl Implicit<'_> {
    /// For a statement of which only these parts have closed forms. An estimate does without them if they do not pass.
    pub fn partial_premises(plan: &mut Plan, system: &System, closed: &[Closed]) -> Vec<Premise> {
        Implicit { system, given: &Given::default(), closed, conditions: &[], dispensable: false }.premises(plan, &[])
    }

    /// The expression with the closed forms in it.
    pub fn explicit(&self, expr: &Expr) -> Expr {
        if self.closed.is_empty() {
            return expr.clone();
        }
        expr.replace(|node| self.value_of(node).cloned())
    }

    fn value_of(&self, node: &Expr) -> Option<&Expr> {
        self.closed_form(node).map(|closed| &closed.value)
    }

    fn closed_form(&self, node: &Expr) -> Option<&Closed> {
        closed_form(self.closed, node, self.system, self.given)
    }

    pub fn check(&self, subject: Subject, standing: Standing) -> Check {
        // A square is a number just where an equilibrium such as acos(g / (R Ω²)) exists.
        let exists = |value: &Expr| Condition::NotNegative(self.explicit(value).squared());
        let modes =
            self.closed.iter().filter(|own| matches!(own.quantity.kind(), Kind::Quantity(Quantity::Equilibrium(_), _)));
        let positions = modes.flat_map(|mode| mode.quantity.children()).filter(|value| value.as_number().is_none());
        let conditions = self.conditions.iter().cloned().chain(positions.map(exists)).collect();
        Check { conditions, dispensable: self.dispensable, ..Check::new(subject, standing) }
    }

    /// Plans the checks of each `solve` and mode in these expressions, inner ones first.
    pub fn premises(&self, plan: &mut Plan, exprs: &[&Expr]) -> Vec<Premise> {
        let (mut premises, mut lists) = (Vec::new(), Vec::new());
        // A value of the `where` may be implicit too.
        let in_given = self.closed.iter().map(|closed| &closed.quantity);
        let implicit: Vec<&Expr> =
            exprs.iter().copied().chain(in_given).filter(|expr| plan.contents(expr).implicit).collect();
        let inner = Expr::nodes_of(implicit.iter().copied());
        let scopes = inner.iter().flat_map(|node| {
            let own: Vec<_> = self.closed.iter().filter(|own| own.quantity == **node).map(|own| &own.given).collect();
            let is_open = own.is_empty() && node.kind().is_implicit();
            own.into_iter().chain(is_open.then_some(self.given)).map(|given| (*node, given))
        });
        for (node, given) in scopes {
            let scope = Implicit { given, ..*self };
            // Inside a `solve` a mode need only make sense at the root.
            let within = |outer: &&&Expr| **outer != node && Expr::nodes_of([**outer]).contains(&node);
            let is_solve = |outer: &&&Expr| outer.kind().as_solve().is_some();
            match node.kind() {
                Kind::Quantity(Quantity::Roots(Roots::Solve { equation, unknown }), _) => {
                    premises.extend(scope.root(plan, node, &equation.residual(), &unknown.0))
                }
                Kind::Quantity(Quantity::Roots(Roots::Simultaneous { .. }) | Quantity::Restricted(_), _) => {
                    premises.extend(scope.estimated(plan, node))
                }
                Kind::Quantity(Quantity::Roots(list), _) => {
                    let whole = Expr::component(list.clone(), WHOLE);
                    if !lists.contains(&(whole.clone(), given)) {
                        premises.extend(scope.list(plan, &whole, list));
                        lists.push((whole, given));
                    }
                }
                Kind::Quantity(Quantity::Calculus(own), _) => premises.extend(scope.operator(plan, node, own)),
                Kind::Quantity(Quantity::Equilibrium(own), _) => {
                    let outer = inner.iter().filter(is_solve).find(within).copied();
                    premises.extend(if let Equilibrium::Modes { .. } = own {
                        scope.mode(plan, node, outer)
                    } else {
                        scope.small_motion(plan, node, own)
                    });
                }
                // Inside a `solve` it is checked for all values of the unknown.
                Kind::Quantity(Quantity::Impacts(_), _) => premises.extend(scope.agreement(plan, node, given)),
                Kind::Quantity(Quantity::Structural(_), _) => {
                    let Some(value) = scope.value_of(node) else { continue };
                    let check = scope.check(Subject::equal(node, value), Standing::Printed);
                    premises.push(Premise::Rank(plan.add(scope.given, check)));
                }
                _ => {}
            }
        }
        premises
    }

    /// The given without any entry for the unknown, and the equation that takes its place.
    fn at_root(&self, solve: &Expr, unknown: &Expr) -> Option<(Given, (Expr, Expr))> {
        let value = self.explicit(self.value_of(solve)?);
        let names = Expr::nodes_of([unknown]);
        let is_unknown = |target: &Expr| match unknown.kind() {
            Kind::Symbol(_) | Kind::Rate(_) | Kind::Initial(_) | Kind::Time => target == unknown,
            _ => {
                names.contains(&target)
                    && !is_inside_only(unknown, target)
                    && !self.is_parameter_beside_state(&names, target)
            }
        };
        let kept = |entry: &&Assignment| !is_unknown(&entry.target.expr());
        Some((Given(self.given.0.iter().filter(kept).cloned().collect()), (unknown.clone(), value)))
    }

    /// In a term such as `l cos θ` it is the coordinate that is unknown, and not the parameter.
    fn is_parameter_beside_state(&self, names: &[&Expr], target: &Expr) -> bool {
        let is_parameter = |name: &Expr| self.system.parameters.iter().any(|each| Some(&each.name) == name.as_symbol());
        let varies = |name: &&Expr| matches!(name.kind(), Kind::Symbol(_) | Kind::Time) && !is_parameter(name);
        is_parameter(target) && names.iter().any(varies)
    }

    fn root(&self, plan: &mut Plan, solve: &Expr, residual: &Expr, unknown: &Expr) -> Vec<Premise> {
        let Some((given, solved)) = self.at_root(solve, unknown) else { return vec![Premise::Unsolved] };
        let (residual, value) = (self.explicit(residual), solved.1.clone());
        let other = other_root(self.system, &given, &residual, unknown, Known::One(&value));
        let is_coordinate = |name: &Expr| {
            self.system.state().iter().chain(&self.system.coordinates).any(|own| Some(&own.name) == name.as_symbol())
        };
        let moves =
            |node: &&Expr| (is_coordinate(node) || *node.kind() == Kind::Time) && !is_initial_only(unknown, node);
        let has_start = given.has_start() || plan.contents(&value).initial;
        let is_followed = has_start && given.holds_throughout() && Expr::nodes_of([unknown]).iter().any(moves);
        let alone = is_followed.then(|| {
            // Algebra leaves out the ends of a range that does not hold them.
            let strict = self.system.assumptions.iter().filter(|own| own.strict);
            let mut check =
                Check { dispensable: true, ..self.check(Subject::equal(unknown, &value), Standing::Printed) };
            check.conditions.extend(strict.map(|own| Condition::Positive(own.greater.clone() - own.lesser.clone())));
            plan.add_solved(given.clone(), Some((residual.clone(), Expr::number(0))), check)
        });
        let solves = plan.add_solved(given, Some(solved), self.check(Subject::zero(&residual), Standing::Printed));
        other.map(Premise::OtherRoot).into_iter().chain([Premise::Root { solves, alone }]).collect()
    }

    /// By a numerical procedure of its own, at a few states.
    fn estimated(&self, plan: &mut Plan, node: &Expr) -> Vec<Premise> {
        let Some(closed) = self.closed_form(node) else { return vec![Premise::Unsolved] };
        let presumed = self.presumption(plan, closed, &self.given.plain());
        presumed
            .into_iter()
            .chain([Premise::Estimated(plan.add_estimate(closed, Procedure::Estimator(self.closed.to_vec())))])
            .collect()
    }

    /// The form of the operand that it worked on, and then the operator itself.
    fn operator(&self, plan: &mut Plan, node: &Expr, quantity: &Calculus) -> Vec<Premise> {
        let (written, variable) = quantity.operand();
        let Some(closed) = self.closed_form(node).filter(|own| own.operand.is_some() || variable != Expr::time())
        else {
            return self.estimated(plan, node);
        };
        let (given, operand) = (self.given, self.explicit(&written));
        let mut premises: Vec<Premise> = self.presumption(plan, closed, given).into_iter().collect();
        if let Some(form) = &closed.operand {
            // A square has a value just where the motion is in the regime that was solved for.
            let mut check = self.check(Subject::equal(&operand, form), Standing::Printed);
            check.conditions.push(Condition::NotNegative(form.clone().squared()));
            match &closed.settled_start[..] {
                [] => premises.push(Premise::Value(plan.add(given, check))),
                start => premises.extend(self.settling(plan, start, check)),
            }
        }
        let operand = closed.operand.as_ref().unwrap_or(&operand);
        premises.extend(match node.map_children(|child| self.explicit(child)).kind() {
            Kind::Quantity(Quantity::Calculus(Calculus::InTime { .. }), _) => Some(Premise::Value(
                plan.add(given, self.check(Subject::equal(operand, &closed.value), Standing::Printed)),
            )),
            Kind::Quantity(Quantity::Calculus(quantity), _) => Some(Premise::Estimated(
                plan.add_estimate(closed, Procedure::Operator(quantity.clone(), operand.clone())),
            )),
            _ => None,
        });
        premises
    }

    /// The motion from this start passes the check, and no departure from it grows. The system is linear.
    fn settling(&self, plan: &mut Plan, start: &[Expr], check: Check) -> [Premise; 2] {
        let (names, constants) =
            (self.system.state().iter().map(|own| &own.name), self.given.keeping(Target::is_constant));
        let targets =
            names.clone().flat_map(|own| [Target::InitialCoordinate(own.clone()), Target::InitialSpeed(own.clone())]);
        let start = targets.zip(start.iter().cloned()).map(|(target, value)| Assignment { target, value });
        let about =
            Steady { positions: names.map(|own| (own.clone(), Expr::number(0))).collect(), ..Steady::default() };
        let decays = Subject::AtLeast(vec![(Expr::number(0), Expr::quantity(Equilibrium::Growth { about }))]);
        [
            plan.add(&constants.overridden_by(&Given(start.collect())), check),
            plan.add(&constants, self.check(decays, Standing::Printed)),
        ]
        .map(Premise::Value)
    }

    /// Each entry solves the equations, they rise, and a search finds no other.
    fn list(&self, plan: &mut Plan, whole: &Expr, list: &Roots) -> Vec<Premise> {
        let Some(closed) = self.closed_form(whole) else {
            return vec![Premise::Unsolved];
        };
        let (entries, mut premises) = (closed.value.components(), Vec::new());
        let rows: Vec<&[Expr]> = entries.chunks(self.system.width_of(&list.clone().into())).collect();
        let (given, other) = match list {
            Roots::Solve { equation, unknown } | Roots::Solutions { equation, unknown } => {
                let Some((given, _)) = self.at_root(whole, &unknown.0) else { return vec![Premise::Unsolved] };
                let residual = self.explicit(&equation.residual());
                for entry in &entries {
                    let check = self.check(Subject::zero(&residual), Standing::Printed);
                    premises.push(Premise::Root {
                        solves: plan.add_solved(given.clone(), Some((unknown.0.clone(), entry.clone())), check),
                        alone: None,
                    });
                }
                let other =
                    other_root(self.system, &given, &residual, &unknown.0, Known::List(&entries, &closed.presumed));
                (given, other)
            }
            Roots::Equilibria | Roots::Simultaneous { .. } => {
                let given = self.given.keeping(|target| target.is_constant());
                for row in &rows {
                    let positions =
                        self.system.state().iter().map(|own| own.name.clone()).zip(row.iter().cloned()).collect();
                    let check =
                        self.check(Subject::Balanced(Steady { positions, ..Steady::default() }), Standing::Printed);
                    premises.push(Premise::Value(plan.add(&given, check)));
                }
                let other = other_equilibrium(self.system, &given, &entries, &closed.presumed);
                (given, other)
            }
        };
        let first = |pair: &[&[Expr]]| {
            pair[1].iter().cloned().zip(pair[0].iter().cloned()).find(|(later, earlier)| later != earlier)
        };
        let rising = self.check(Subject::AtLeast(rows.windows(2).filter_map(first).collect()), Standing::Printed);
        let mut all: Vec<Premise> = self.presumption(plan, closed, &given).into_iter().chain(premises).collect();
        all.extend((rows.len() > 1).then(|| Premise::Value(plan.add(&given, rising))));
        all.into_iter().chain(other.map(Premise::Unlisted)).collect()
    }

    fn presumption(&self, plan: &mut Plan, closed: &Closed, given: &Given) -> Option<Premise> {
        let gaps: Vec<_> = closed.presumed.iter().map(|gap| (gap.clone(), Expr::number(0))).collect();
        (!gaps.is_empty())
            .then(|| Premise::Presumed(plan.add(given, self.check(Subject::AtLeast(gaps), Standing::Open))))
    }

    fn small_motion(&self, plan: &mut Plan, node: &Expr, quantity: &Equilibrium) -> Vec<Premise> {
        use Equilibrium::{
            Balance, Characteristic, Damping, Eigenvalues, Growth, MassMatrix, ModeShapes, Modes, Stable, Stiffness,
        };
        let given = self.given.keeping(|target| !target.is_initial() || matches!(quantity, Eigenvalues { .. }));
        let about = match quantity {
            Balance { about } => Some(about).filter(|_| self.value_of(node).is_some_and(|value| value.is_integer(1))),
            Eigenvalues { .. } => None,
            Modes { about } | ModeShapes { about } | MassMatrix { about } | Damping { about } | Stiffness { about } => {
                Some(about)
            }
            Characteristic { about, .. } | Growth { about } | Stable { about } => Some(about),
        };
        let balanced =
            about.map(|about| self.check(Subject::Balanced(about.map(|value| self.explicit(value))), Standing::Proved));
        let mut premises: Vec<_> =
            balanced.map(|check| Premise::Balanced(plan.add(&given, check))).into_iter().collect();
        if !matches!(quantity, Balance { .. }) || premises.is_empty() {
            premises.extend(self.agreement(plan, node, &given));
        }
        premises
    }

    /// That the closed form, if there is one, is the numerical meaning, where the order that it presumes is right.
    fn agreement(&self, plan: &mut Plan, node: &Expr, given: &Given) -> Vec<Premise> {
        let Some(closed) = self.closed_form(node) else { return Vec::new() };
        let mut premises: Vec<Premise> = self.presumption(plan, closed, given).into_iter().collect();
        let meaning = node.map_children(|child| self.explicit(child));
        premises.push(Premise::Value(
            plan.add(given, self.check(Subject::equal(&meaning, &closed.value), Standing::Printed)),
        ));
        premises
    }

    fn mode(&self, plan: &mut Plan, mode: &Expr, within: Option<&Expr>) -> Vec<Premise> {
        let Kind::Quantity(Quantity::Equilibrium(Equilibrium::Modes { about }), index) = mode.kind() else {
            return Vec::new();
        };
        let rest = about.map(|value| self.explicit(value));
        let at_root = within.and_then(|solve| self.at_root(solve, solve.kind().as_solve()?.1));
        let (given, solved) = at_root.map_or((self.given.clone(), None), |(given, solved)| (given, Some(solved)));
        // The motion plays no part, unless the equilibrium or the parameters are written with it.
        let mut values = rest.exprs().into_iter().chain(self.value_of(mode));
        let of_motion = values.any(|value| plan.contents(value).initial);
        let given = given.keeping(|target| of_motion || !target.is_initial());
        let mut add = |given: &Given, subject, standing| {
            plan.add_solved(given.clone(), solved.clone(), self.check(subject, standing))
        };
        let mut premises = vec![
            Premise::Balanced(add(&given, Subject::Balanced(rest.clone()), Standing::Proved)),
            Premise::Undamped(add(&given, Subject::Undamped(rest.clone()), Standing::Proved)),
        ];
        if let Some(value) = self.value_of(mode).map(|value| self.explicit(value)) {
            premises.push(Premise::Frequency(add(
                &given,
                Subject::Frequency(rest.clone(), value.clone()),
                Standing::Printed,
            )));
            let presumed = self.closed.iter().filter(|own| own.quantity == *mode).flat_map(|own| &own.presumed);
            let gaps: Vec<_> = presumed.map(|gap| (gap.clone(), Expr::number(0))).collect();
            if !gaps.is_empty() {
                premises.push(Premise::Presumed(add(&given, Subject::AtLeast(gaps), Standing::Open)));
            }
            let own = Expr::component(Equilibrium::Modes { about: rest }, *index);
            let first = self.system.cases.first().map(|case| case.given.keeping(|target| target.is_constant()));
            let ordering =
                first.unwrap_or_default().overridden_by(self.given).keeping(|target| of_motion || !target.is_initial());
            let check = Check { dispensable: true, ..self.check(Subject::equal(&own, &value), Standing::Printed) };
            premises.push(Premise::Order(plan.add(&ordering, check)));
        }
        premises
    }
}

/// Whether `part` stands in `whole` only under a prime or as an initial value, as θ does in θ′².
fn is_inside_only(whole: &Expr, part: &Expr) -> bool {
    let covered = |node: &Expr| {
        (node != part && matches!(node.kind(), Kind::Rate(_) | Kind::Initial(_))).then(|| Expr::number(0))
    };
    !Expr::nodes_of([&whole.replace(covered)]).contains(&part)
}

fn is_initial_only(whole: &Expr, part: &Expr) -> bool {
    let covered = |node: &Expr| matches!(node.kind(), Kind::Initial(_)).then(|| Expr::number(0));
    !Expr::nodes_of([&whole.replace(covered)]).contains(&part)
}
