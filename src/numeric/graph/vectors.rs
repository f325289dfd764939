//! Arithmetic on vectors of nodes.

use super::nodes::{Graph, Id};
use crate::expr::Function;

impl Graph {
    pub fn difference(&mut self, a: &[Id], b: &[Id]) -> Vec<Id> {
        a.iter().zip(b).map(|(a, b)| self.sub(*a, *b)).collect()
    }

    pub fn multiple(&mut self, factor: Id, vector: &[Id]) -> Vec<Id> {
        vector.iter().map(|part| self.mul(factor, *part)).collect()
    }

    pub fn inner(&mut self, a: &[Id], b: &[Id]) -> Id {
        self.dot(a.iter().copied().zip(b.iter().copied()))
    }

    pub fn length(&mut self, vector: &[Id]) -> Id {
        let mut parts = vector.iter().copied().filter(|part| *part != Id::ZERO);
        match (parts.next(), parts.next()) {
            (None, _) => Id::ZERO,
            (Some(Id::ONE), None) => Id::ONE,
            (Some(only), None) => self.call(Function::Abs, only),
            _ => {
                let square = self.inner(vector, vector);
                self.call(Function::Sqrt, square)
            }
        }
    }

    pub fn direction(&mut self, vector: &[Id]) -> Vec<Id> {
        let length = self.length(vector);
        vector.iter().map(|part| if *part == Id::ZERO { Id::ZERO } else { self.div(*part, length) }).collect()
    }

    /// In space. A vector in the plane has a third component 0.
    pub fn cross(&mut self, a: &[Id], b: &[Id]) -> [Id; 3] {
        let at = |vector: &[Id], axis: usize| vector.get(axis % 3).copied().unwrap_or(Id::ZERO);
        [0, 1, 2].map(|axis| {
            let (ahead, behind) =
                (self.mul(at(a, axis + 1), at(b, axis + 2)), self.mul(at(a, axis + 2), at(b, axis + 1)));
            self.sub(ahead, behind)
        })
    }
}
