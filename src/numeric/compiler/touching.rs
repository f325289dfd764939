//! A vector of fixed length that is set equal to one along an axis, as the axis of a hinge is. The row for that axis
//! only touches the others: it has no gradient where they hold, and says no more than which way the vector points.

use super::lowering::Compiler;
use crate::model::ConstraintKind;
use crate::numeric::arithmetic::Seed;
use crate::numeric::graph::{Id, Images, Tape, Variable};

impl Compiler<'_> {
    /// If this is such a row, the square of the length.
    pub(in crate::numeric) fn touching(&mut self, index: usize) -> Option<Id> {
        if self.dynamics.touching.is_none() {
            let rows = &self.system.constraints.raw;
            let vectors = rows.chunk_by(|a, b| a.name == b.name && a.component < b.component);
            let lengths = vectors.flat_map(|own| match own {
                [first, _, ..] if first.kind == ConstraintKind::Position => {
                    let gaps = self.lower_all(own.iter().map(|row| &row.function));
                    self.fixed_lengths(&gaps)
                }
                _ => vec![None; own.len()],
            });
            self.dynamics.touching = Some(lengths.collect());
        }
        self.dynamics.touching.as_ref()?[index]
    }

    /// With G = V − c e and |V| = |c|, |G|² is −2 c times the entry of G along e. So that ratio is the same at any pose.
    fn fixed_lengths(&mut self, gaps: &[Id]) -> Vec<Option<Id>> {
        let square = self.graph.inner(gaps, gaps);
        let ratios: Vec<Id> = gaps.iter().map(|gap| self.graph.add(*gap, *gap)).collect();
        let ratios: Vec<Id> = ratios.into_iter().map(|twice| self.graph.div(square, twice)).collect();
        let (tape, variables) = (Tape::new(&self.graph, &ratios), self.graph.variables_in([square]));
        let [first, second] = [1, 2].map(|pose| {
            let mut state = self.variables.blank_state();
            for &own in &variables {
                let seed =
                    Seed::default().at(own.label()).at(if matches!(own, Variable::Constant(_)) { 0 } else { pose });
                state[own] = seed.between(0.4, 1.3);
            }
            state
        });
        let (values, others) = (tape.run(&first), tape.run(&second));
        let mut length = |place: usize| {
            ((values.get(place) / others.get(place) - 1.0).abs() < 1e-11).then_some(())?;
            let moving = variables.iter().filter(|own| !matches!(own, Variable::Constant(_)));
            let fixed = |own: &Variable| {
                Some((self.graph.variable(*own), self.graph.number(rug::Rational::from_f64(first[*own])?)))
            };
            let pose = moving.map(fixed).collect::<Option<Vec<_>>>()?;
            let length = self.graph.substitute(ratios[place], &mut Images::of(&self.graph, pose));
            Some(self.graph.mul(length, length))
        };
        let lengths: Vec<Option<Id>> = (0..gaps.len()).map(&mut length).collect();
        // Rows that are multiples of one another have such ratios too, but then all of them do.
        if lengths.iter().flatten().count() == 1 { lengths } else { vec![None; gaps.len()] }
    }
}
