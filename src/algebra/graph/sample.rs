//! Nodes at the sample, which meets the constraints only to the precision of `f64`. That guides, and proves nothing.

use super::linear::SparseRow;
use super::nodes::{Graph, Id, Node};
use crate::algebra::sample::{Echelon, Enclosure, Scrutiny, Valuation};
use crate::algebra::value::SymbolKind;
use crate::expr::Function;

/// A coordinate or a speed of the sample may be off by its size shifted by so many bits.
const SOUND_BITS: u32 = 36;
/// A row is dependent if elimination cancels so many of its bits.
const CANCELLED_BITS: u32 = 24;

impl Graph {
    fn enclosure(&mut self, id: Id, here: &Valuation) -> Enclosure {
        if id.is_negated() {
            return -&self.enclosure(-id, here);
        } else if let Some(known) = self.enclosures.get(&id) {
            return known.clone();
        }
        let node = self.node(id).clone();
        let inputs: Vec<Enclosure> = node.inputs().iter().map(|own| self.enclosure(*own, here)).collect();
        let enclosure = match (node, &inputs[..]) {
            (Node::Symbol(var), _) if var.kind() >= SymbolKind::Coordinate => {
                here.var(var).widened(&(here.var(var).magnitude() >> SOUND_BITS))
            }
            (Node::Add(_), [a, b]) => a + b,
            (Node::Mul(_), [a, b]) => a * b,
            (Node::Div(_), [a, b]) => a / b,
            (Node::Pow(_), [a, b]) => (b * &a.through(Function::Ln)).through(Function::Exp),
            (Node::Call(function, _), [x]) => x.through(function),
            (Node::Call(..), [y, x]) => Enclosure::atan2(y, x),
            _ => self.expanded(id, 64).map_or(Enclosure::unknown(here.precision()), |own| here.value(&own)),
        };
        self.enclosures.entry(id).or_insert(enclosure).clone()
    }

    /// For each row: `None` if it seems independent of those before it, and else those that it is a combination of.
    pub fn dependencies<'r>(&mut self, rows: impl IntoIterator<Item = &'r SparseRow>) -> Vec<Option<Vec<usize>>> {
        let point = self.point.clone();
        let Some(here) = point.valuations(Scrutiny::Quick).next() else { return Vec::new() };
        let mut entry = |(column, id): (&usize, &Id)| {
            Some(self.enclosure(*id, here)).filter(Enclosure::excludes_zero).map(|own| (*column, own.middle()))
        };
        let rows: Vec<_> = rows.into_iter().map(|row| row.iter().filter_map(&mut entry).collect()).collect();
        Echelon::new(rows, Some(CANCELLED_BITS)).dependencies
    }
}
