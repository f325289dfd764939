mod forms;
mod rewrites;
mod textbook;

use crate::algebra::{self, Reader, Role, Undefined, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::model::{self, System};

/// In a test, a form that the guard refuses is a failure.
pub fn reject(form: &Expr, values: &[Value]) {
    panic!("{form:?} does not read back as {values:?}");
}

/// Reads formulas in the names of one file, with no mechanics.
struct Formulas {
    source: String,
    system: System,
}

impl Formulas {
    fn of(source: &str) -> Self {
        algebra::start();
        let system = model::build(source, &[]).expect("the file is sound");
        let mut formulas = Self { source: source.to_owned(), system: system.clone() };
        for parameter in system.parameters.iter().filter(|parameter| parameter.positive) {
            algebra::assume(&formulas.read(&Expr::symbol(&parameter.name)).unwrap(), true);
        }
        for assumption in &system.assumptions {
            let excess = assumption.greater.clone() - assumption.lesser.clone();
            algebra::assume(&formulas.read(&excess).unwrap(), assumption.strict);
        }
        formulas
    }

    fn try_expr(&self, text: &str) -> Result<Expr, Vec<Diagnostic>> {
        model::read_expression(&self.source, &[], &[], text)
    }

    fn expr(&self, text: &str) -> Expr {
        self.try_expr(text).unwrap_or_else(|errors| panic!("{text}: {errors:?}"))
    }

    /// One spelling of each component.
    fn values(&mut self, text: &str) -> Vec<Vec<Value>> {
        self.expr(text).components().iter().map(|component| vec![self.read(component).unwrap()]).collect()
    }
}

impl Reader for Formulas {
    type Error = Undefined;

    fn read(&mut self, expr: &Expr) -> Result<Value, Undefined> {
        let is_rate = |expr: &Expr| matches!(expr.kind(), Kind::Rate(_));
        let role = match expr.kind() {
            Kind::Symbol(name) if self.system.parameters.iter().any(|own| own.name == *name) => Role::Parameter,
            Kind::Symbol(_) => Role::Coordinate,
            Kind::Time => Role::Time,
            Kind::Rate(inner) if is_rate(inner) => Role::Acceleration,
            Kind::Rate(_) => Role::Speed,
            Kind::Initial(inner) if is_rate(inner) => Role::InitialSpeed,
            Kind::Initial(_) => Role::InitialCoordinate,
            _ => return Ok(self.elementary(expr)?.expect("it needs no mechanics")),
        };
        Ok(Var::leaf(expr.clone(), role).into())
    }
}
