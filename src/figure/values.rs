//! The values that a curve is computed with. What a figure's `where` leaves open is chosen, and its caption says so.

use crate::diagnostic::Diagnostic;
use crate::document::{Maths, Prose, prose, values};
use crate::expr::Expr;
use crate::model::Given;
use crate::numeric::{Compiler, Instants, Locus, Point, State, Tape, Variable};

pub struct Filled {
    locus: Locus,
    point: Point,
    pub state: State<f64>,
}

/// 1 for a parameter, and 0 for the rest.
pub fn usual(variable: Variable) -> f64 {
    if matches!(variable, Variable::Constant(_)) { 1.0 } else { 0.0 }
}

impl Filled {
    pub fn new(
        compiler: &mut Compiler,
        given: &Given,
        instants: Instants,
        wanted: impl Fn(Variable) -> f64,
    ) -> Result<Self, Diagnostic> {
        if let Some(open) =
            compiler.system.functions.iter().find(|function| compiler.variables.is_stood_in(&function.name))
        {
            let error = Diagnostic::input(format!("this figure needs a formula for the function {}", open.name));
            return Err(error.hint(format!("give it after `where`, as in `{}(x) = x^2`", open.name)));
        }
        let equations = compiler.equations(given);
        let locus = Locus::new(compiler, &equations, instants);
        let point = locus
            .sample(0, 0)
            .ok_or_else(|| Diagnostic::input("no state on the constraints meets the values of this figure"))?;
        let mut filled = Self { state: State { freedom: None, ..point.state.clone() }, locus, point };
        // One value may stand in the way of another until it has been chosen itself.
        for variable in [filled.free(), filled.free()].concat() {
            let rounded = format!("{:.1e}", filled.state[variable]).parse().unwrap_or_default();
            let choices = [wanted(variable), 1.0, 2.0, 0.5, -1.0, rounded];
            if let Some(state) =
                choices.into_iter().find_map(|value| filled.with(variable, value).filter(|own| own[variable] == value))
            {
                filled.state = state;
            }
        }
        Ok(filled)
    }

    pub fn free(&self) -> Vec<Variable> {
        self.locus.free_variables().collect()
    }

    /// `None` outside the assumed ranges.
    pub fn with(&self, variable: Variable, value: f64) -> Option<State<f64>> {
        let mut state = self.state.clone();
        state[variable] = value;
        self.locus.near(&self.point, state).map(|own| own.state)
    }

    /// The open variables that the outputs of the tape depend on, near this state or at that one of the locus.
    pub fn needed_by(&self, tape: &Tape) -> Vec<Variable> {
        let changes = |variable: &Variable| {
            [&self.state, &self.point.state].into_iter().any(|state| {
                let mut other = state.clone();
                other[*variable] += 0.013 * state[*variable].abs().max(0.1);
                let Some(other) = self.locus.near(&self.point, other) else { return false };
                let (a, b) = (tape.run(state), tape.run(&other.state));
                a.outputs().zip(b.outputs()).any(|(a, b)| (a - b).abs() > 1e-9 * a.abs().max(b.abs()).max(1e-3))
            })
        };
        self.free().into_iter().filter(changes).collect()
    }

    /// ", for m = 1, l = 2": the values given, and these chosen ones. `at_start` calls the state's the initial ones.
    pub fn caption(&self, compiler: &Compiler, given: &Given, chosen: &[Variable], at_start: bool) -> Prose {
        let coordinate = |index: usize| Expr::symbol(compiler.variables.coordinates[index]);
        let started = |own: Expr, is_start: bool| if is_start { own.initial() } else { own };
        let entry = |variable: &Variable| {
            let symbol = match *variable {
                Variable::Constant(index) => Expr::symbol(&compiler.system.parameters.get(index)?.name),
                Variable::Time => Expr::time(),
                Variable::Position(index) => started(coordinate(index), at_start),
                Variable::Speed(index) => started(coordinate(index).rate(), at_start),
                Variable::StartPosition(index) => coordinate(index).initial(),
                Variable::StartSpeed(index) => coordinate(index).rate().initial(),
                _ => return None,
            };
            Some(prose![Maths::from(symbol).equals(Maths::Rounded(vec![self.state[*variable]]))])
        };
        let given = Some(values(&given.0, compiler.system)).filter(|own| !own.is_empty());
        let all = Prose::commas(given.into_iter().chain(chosen.iter().filter_map(entry)));
        prose![(!all.is_empty()).then_some(", for "), all]
    }
}
