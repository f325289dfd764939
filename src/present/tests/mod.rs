mod forms;
mod rewrites;
mod textbook;

use crate::algebra::{self, Assumptions, Reader, SymbolKind, Undefined, Value, Var};
use crate::diagnostic::Diagnostic;
use crate::expr::{Expr, Kind};
use crate::model::{self, System};

/// Reads formulas in the names of one file, with no mechanics.
struct Formulas {
    source: String,
    system: System,
    assumed: Assumptions,
}

impl Formulas {
    fn of(source: &str) -> Self {
        algebra::start();
        let system = model::build(source, &[]).expect("the file is sound");
        let mut formulas = Self { source: source.to_owned(), system: system.clone(), assumed: Assumptions::default() };
        for parameter in system.parameters.iter().filter(|parameter| parameter.positive) {
            let margin = formulas.read(&Expr::symbol(&parameter.name)).unwrap();
            formulas.assumed.assume(&margin, true);
        }
        for assumption in &system.assumptions {
            let excess = assumption.greater.clone() - assumption.lesser.clone();
            let margin = formulas.read(&excess).unwrap();
            formulas.assumed.assume(&margin, assumption.strict);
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

    fn assumptions(&self) -> &Assumptions {
        &self.assumed
    }

    fn read(&mut self, expr: &Expr) -> Result<Value, Undefined> {
        let is_rate = |expr: &Expr| matches!(expr.kind(), Kind::Rate(_));
        let kind = match expr.kind() {
            Kind::Symbol(name) if self.system.parameters.iter().any(|own| own.name == *name) => SymbolKind::Parameter,
            Kind::Symbol(_) => SymbolKind::Coordinate,
            Kind::Time => SymbolKind::Time,
            Kind::Rate(inner) if is_rate(inner) => SymbolKind::Acceleration,
            Kind::Rate(_) => SymbolKind::Speed,
            Kind::Initial(inner) if is_rate(inner) => SymbolKind::InitialSpeed,
            Kind::Initial(_) => SymbolKind::InitialCoordinate,
            _ => return Ok(self.elementary(expr)?.expect("it needs no mechanics")),
        };
        Ok(Var::symbol(expr.clone(), kind).into())
    }
}
