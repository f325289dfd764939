//! Which systems and statements are worked on a graph, and not as polynomials.

use rustc_hash::FxHashMap;

use crate::expr::quantity::{Parameter, Steady};
use crate::expr::{Expr, Function, Kind, Quantity};
use crate::mechanics::kinematics::vectors::spin_in_axes;
use crate::mechanics::quantities::formula;
use crate::model::{Given, System};

/// A system is large if one component of a position or of a spin would multiply out to more terms than this, or one
/// constraint to more than that.
const MOST_TERMS: (f64, f64) = (9.0, 400.0);
/// In place of the first, for a tree of frames with as many coordinates as a linkage.
const MOST_TERMS_IN_A_TREE: f64 = 4.0;
/// With so many coordinates, the equations of a loop are not worth multiplying out.
const LINKAGE: usize = 5;

/// An upper bound, from the form alone.
fn terms(system: &System, expr: &Expr, known: &mut FxHashMap<Expr, f64>) -> f64 {
    if let Some(count) = known.get(expr) {
        return *count;
    }
    let mut of = |own: &Expr| terms(system, own, known);
    let count = match expr.kind() {
        Kind::Number(value, _) => f64::from(*value != 0),
        Kind::Sum(all) => all.iter().map(of).sum(),
        Kind::Product(all) => all.iter().map(of).product(),
        Kind::Quotient(above, below) => of(above) * of(below),
        Kind::Power(base, exponent) if exponent.is_integer(2) => of(base) * (of(base) + 1.0) / 2.0,
        Kind::Call(Function::Sin | Function::Cos, angle) => (of(&angle[0]) - 1.0).max(0.0).exp2(),
        Kind::Named(_, value) | Kind::Rate(value) => of(value),
        Kind::Quantity(quantity, component) => formula(system, quantity, *component).map_or(1.0, |own| of(&own)),
        _ => expr.children().into_iter().map(of).fold(1.0, f64::max),
    };
    known.insert(expr.clone(), count);
    count
}

pub fn is_large(system: &System) -> bool {
    let known = &mut FxHashMap::default();
    let is_tree = system.has_frames_or_speeds() && system.constraints.is_empty() && system.intermittent.is_empty();
    let most = if is_tree && system.coordinates.len() >= LINKAGE { MOST_TERMS_IN_A_TREE } else { MOST_TERMS.0 };
    let mut poses =
        system.bodies.iter().flat_map(|body| [body.position.clone(), spin_in_axes(&body.shape.turns())].concat());
    let loose = system.chart.as_ref().map_or(0, |chart| chart.dependent.len()).max(system.dependent_positions.len());
    poses.any(|own| terms(system, &own, known) > most)
        || system.constraints.iter().any(|row| terms(system, &row.function, known) > MOST_TERMS.1)
        || system.branch.is_some() && loose + 1 >= LINKAGE
}

/// Whether each statement is first tried on a graph.
pub fn is_mechanism(system: &System) -> bool {
    let is_linkage = system.coordinates.len() >= LINKAGE || !system.dependent_positions.is_empty();
    system.speeds.declared.is_some() || system.branch.is_some() && is_linkage || is_large(system)
}

/// Whether its equations are not worth multiplying out for a reader.
pub fn stays_in_steps(system: &System) -> bool {
    is_large(system) || is_mechanism(system) && system.coordinates.len() >= LINKAGE
}

/// Whether nothing else gives a statement with these expressions and values its meaning.
pub fn needs_graph<'e>(exprs: impl IntoIterator<Item = &'e Expr>, given: &'e Given) -> bool {
    let is_of_graphs = |node: &Expr| match node.kind().as_quantity() {
        Some(Quantity::Mechanisms(_)) => true,
        Some(own @ Quantity::Equilibrium(_)) => {
            let about = own.arguments().into_iter().find_map(Steady::unpack);
            about.is_some_and(|own| !own.guesses.is_empty() || !own.named_speeds.is_empty())
        }
        _ => false,
    };
    let nodes = Expr::nodes_of(exprs.into_iter().chain(given.0.iter().map(|own| &own.value)));
    given.sets_acceleration() || nodes.into_iter().any(is_of_graphs)
}
