//! The chart: every other coordinate in terms of its own.

use rustc_hash::FxHashMap;

use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Kind, Name};
use crate::model::facts::Uses;
use crate::model::lower::{Lowerer, Slot};
use crate::model::system::Placement;
use crate::resolve::{Comparison, File, Outcome, Role, Stop, advise, refuse};
use crate::syntax::limits::DEPTH;

/// The equations of all `chart` statements, as written.
#[derive(Default)]
pub struct Placements {
    all: FxHashMap<Name, Placement>,
    has_failed: bool,
}

impl Placements {
    pub fn add(&mut self, lowerer: &mut Lowerer, equations: &[Option<Comparison>]) {
        for equation in equations {
            let added =
                equation.as_ref().and_then(|equation| lowerer.attempt(|lowerer| self.add_one(lowerer, equation)));
            self.has_failed |= added.is_none();
        }
    }

    fn add_one(&mut self, lowerer: &mut Lowerer, Comparison { left, right, span, .. }: &Comparison) -> Outcome<()> {
        let (targets, values) = lowerer.sides(left, right)?;
        lowerer.check_terms(Slot::geometric("a chart").and(Uses::CHART), values.parts(), &[right])?;
        for (target, value) in targets.parts().iter().zip(values.parts()).filter(|(target, value)| target != value) {
            let name = match target.as_symbol() {
                Some(name) if lowerer.file.declarations.is_in_chart(name) => {
                    let message = format!("`{name}` is a coordinate of the chart, so the chart cannot also place it");
                    return advise(
                        message,
                        left.span,
                        "the equations give the other coordinates in terms of the chart's",
                    );
                }
                Some(name) if lowerer.role(name) == Some(Role::Coordinate) => name,
                _ => {
                    return refuse(
                        format!("a chart places coordinates, and `{}` is not one", lowerer.quote(left.span)),
                        left.span,
                    );
                }
            };
            let placement = Placement { coordinate: name.clone(), value: value.clone(), span: *span };
            if let Some(first) = self.all.insert(name.clone(), placement) {
                let error = Diagnostic::input(format!("the chart places `{name}` twice")).at(*span);
                return Err(error.label(first.span, "first placed here").into());
            }
        }
        Ok(())
    }

    /// The coordinates that no statement lists or places.
    pub fn left_out<'a>(&self, file: &'a File) -> impl Iterator<Item = &'a Name> {
        file.declarations
            .coordinates
            .iter()
            .filter(|name| !file.declarations.is_in_chart(name) && !self.all.contains_key(name))
    }

    /// In the order of the model's coordinates, and with no placed coordinate left in any value.
    pub fn written_out(&self, lowerer: &mut Lowerer) -> Outcome<Vec<Placement>> {
        let file = lowerer.file;
        if self.has_failed || !file.symbols.is_whole() || lowerer.log.is_exhausted() {
            return Err(Stop::Reported);
        }
        let placed = || file.declarations.coordinates.iter().filter(|name| self.all.contains_key(name));
        let missing: Vec<_> = self.left_out(file).take(8).map(|name| format!("`{name}`")).collect();
        if !missing.is_empty() && !file.declarations.chart.as_ref().is_some_and(|chart| chart.allows_dependents) {
            let hint = "give each other coordinate in terms of the chart's, or list it before the colon to keep it";
            return advise(format!("the chart leaves out {}", missing.join(", ")), lowerer.instance.span, hint);
        }
        let mut expansion = Expansion { placements: &self.all, done: FxHashMap::default(), depth: 0 };
        let mut written = Vec::new();
        for name in placed() {
            let placement = &self.all[name];
            let value = expansion.of(&Expr::symbol(name), placement.span)?;
            DEPTH.check(lowerer.memory.facts.of(&value).depth, placement.span)?;
            written.push(Placement { value, ..placement.clone() });
        }
        Ok(written)
    }
}

struct Expansion<'a> {
    placements: &'a FxHashMap<Name, Placement>,
    /// `None` while a node is being expanded.
    done: FxHashMap<Expr, Option<Expr>>,
    depth: usize,
}

impl Expansion<'_> {
    fn of(&mut self, expr: &Expr, span: Span) -> Outcome<Expr> {
        match self.done.get(expr) {
            Some(Some(known)) => return Ok(known.clone()),
            Some(None) => return refuse("the chart places coordinates in terms of each other, in a circle", span),
            None => DEPTH.check(self.depth, span)?,
        }
        self.done.insert(expr.clone(), None);
        self.depth += 1;
        let expanded = match expr.as_symbol().and_then(|name| self.placements.get(name)) {
            Some(placement) => self.of(&placement.value, placement.span)?,
            None => self.below(expr, span)?,
        };
        self.depth -= 1;
        self.done.insert(expr.clone(), Some(expanded.clone()));
        Ok(expanded)
    }

    fn below(&mut self, expr: &Expr, span: Span) -> Outcome<Expr> {
        let children =
            expr.children().into_iter().map(|child| self.of(child, span)).collect::<Result<Vec<_>, Stop>>()?;
        if children.iter().eq(expr.children()) {
            return Ok(expr.clone());
        }
        if let Kind::Partial { .. } = expr.kind() {
            return refuse("a derivative in a chart must be written in the chart's own coordinates", span);
        }
        let mut children = children.into_iter();
        Ok(expr.map_children(|child| children.next().unwrap_or_else(|| child.clone())))
    }
}
