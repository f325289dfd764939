//! The value of each node at one random point, modulo a prime. A sine and its cosine lie on the unit circle; any
//! other function is a random one.

use std::hash::Hash;
use std::hash::{DefaultHasher, Hasher};

use rug::Integer;

use super::nodes::{Graph, Id, Node};
use crate::algebra::value::{PRIME, over, times};
use crate::expr::Function;

pub fn opposite(residue: u64) -> u64 {
    (PRIME - residue) % PRIME
}

pub fn random(seed: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    hasher.finish() % PRIME
}

impl Graph {
    pub(super) fn residue_of(&self, node: &Node) -> u64 {
        let (of, whole) = (|id: &Id| self.residue(*id), |own: &Integer| (own.clone() % PRIME).to_u64_wrapping());
        let all = || node.inputs().iter().map(of).collect::<Vec<_>>();
        match node {
            Node::Undefined => random(()),
            Node::Number(value) => over(whole(value.numer()), whole(value.denom())),
            Node::Symbol(var) => random(var),
            Node::Add([a, b]) => (of(a) + of(b)) % PRIME,
            Node::Mul([a, b]) => times(of(a), of(b)),
            Node::Div([a, b]) => over(of(a), of(b)),
            // The tangent of the half angle gives both. The prime leaves −1 without a root, so 1 + t² is not 0.
            Node::Call(function @ (Function::Sin | Function::Cos), _) => {
                let tangent = random(all());
                let square = times(tangent, tangent);
                let above = if *function == Function::Sin { times(2, tangent) } else { (1 + opposite(square)) % PRIME };
                over(above, (1 + square) % PRIME)
            }
            Node::Call(function, _) => random((function, all())),
            Node::Pow(_) => random(("power", all())),
            Node::Unspecified(function, _) => random((function, all())),
        }
    }
}
