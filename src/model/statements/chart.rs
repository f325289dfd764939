//! The chart: its coordinates, and every other coordinate in terms of them.

use rustc_hash::FxHashMap;

use super::allowed::Slot;
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Kind, Name, Relation};
use crate::model::builder::{Builder, Outcome, Stop, advise, refuse};
use crate::model::facts::Uses;
use crate::model::scope::Role;
use crate::model::{Chart, Coordinate, Placement};
use crate::syntax::limits::DEPTH;
use crate::syntax::{Chain, Form};

type Placements = FxHashMap<Name, Placement>;

impl Builder<'_> {
    pub fn lower_chart(&mut self) {
        let mut chart: Option<Chart> = None;
        let mut placements = Placements::default();
        let mut complete = self.scope.doubtful.is_empty();
        self.each(|builder, statement| {
            let Form::Chart(coordinates, chains) = &statement.form else { return Ok(()) };
            let chart =
                chart.get_or_insert(Chart { coordinates: Vec::new(), placements: Vec::new(), span: statement.span });
            for chain in chains {
                complete &= builder.attempt(|builder| builder.placement(chain, &mut placements)).is_some();
            }
            for declared in coordinates {
                let (name, span) = (builder.label_name(&declared.label)?, declared.label.span);
                chart.coordinates.push(Coordinate { name, unit: None, force_unit: None, span });
            }
            Ok(())
        });
        let Some(mut chart) = chart else { return };
        if complete && !self.exhausted() {
            chart.placements = self.attempt(|builder| builder.written_out(&placements, chart.span)).unwrap_or_default();
        }
        self.system.chart = Some(chart);
    }

    fn placement(&mut self, chain: &Chain, placements: &mut Placements) -> Outcome<()> {
        let [(Relation::Equal, right)] = &chain.rest[..] else {
            return advise("a chart is made of equations", chain.span, "give each coordinate as in `x = l sin θ`");
        };
        let (left, right) = self.read_both(&chain.first, right)?;
        let (targets, values) = self.sides(&left, &right)?;
        self.check_slot(Slot::geometric("a chart").and(Uses::CHART), values.parts(), right.span)?;
        for (target, value) in targets.parts().iter().zip(values.parts()).filter(|(target, value)| target != value) {
            let name = match target.as_symbol() {
                Some(name) if self.mechanism.chart_names.contains_key(name) => {
                    let message = format!("`{name}` is a coordinate of the chart, so the chart cannot also place it");
                    return advise(
                        message,
                        left.span,
                        "the equations give the other coordinates in terms of the chart's",
                    );
                }
                Some(name) if self.scope.role(name) == Some(Role::Coordinate) => name,
                _ => {
                    return refuse(
                        format!("a chart places coordinates, and `{}` is not one", self.quote(left.span)),
                        left.span,
                    );
                }
            };
            let placement = Placement { coordinate: name.clone(), value: value.clone(), span: chain.span };
            if let Some(first) = placements.insert(name.clone(), placement) {
                let error = Diagnostic::input(format!("the chart places `{name}` twice")).at(chain.span);
                return Err(error.label(first.span, "first placed here").into());
            }
        }
        Ok(())
    }

    /// In the order of the model's coordinates, and with no placed coordinate left in any value.
    fn written_out(&mut self, placements: &Placements, span: Span) -> Outcome<Vec<Placement>> {
        let names = self.system.coordinates.iter().map(|coordinate| coordinate.name.clone());
        let placed: Vec<_> = names.filter(|name| !self.mechanism.chart_names.contains_key(name)).collect();
        let missing: Vec<_> = placed
            .iter()
            .filter(|name| !placements.contains_key(name))
            .take(8)
            .map(|name| format!("`{name}`"))
            .collect();
        if !missing.is_empty() {
            let hint = "give each other coordinate in terms of the chart's, or list it before the colon to keep it";
            return advise(format!("the chart leaves out {}", missing.join(", ")), span, hint);
        }
        let mut expansion = Expansion { placements, done: FxHashMap::default(), depth: 0 };
        let mut written = Vec::new();
        for name in placed {
            let placement = &placements[&name];
            let value = expansion.of(&Expr::symbol(&name), placement.span)?;
            DEPTH.check(self.facts(&value).depth, placement.span)?;
            written.push(Placement { value, ..placement.clone() });
        }
        Ok(written)
    }
}

struct Expansion<'a> {
    placements: &'a Placements,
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
