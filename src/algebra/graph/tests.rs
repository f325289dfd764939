use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::{Graph, Id, Images, Kinds, Sharing};
use crate::algebra::sample::Point;
use crate::algebra::{Assumptions, SymbolKind, Var};
use crate::expr::{Expr, Function, Name};
use crate::testing::on_engine;

fn graph<const N: usize>(sharing: Sharing, kind: SymbolKind) -> (Graph, [Id; N]) {
    let mut graph = Graph::new(sharing, &Assumptions::default(), Point::default());
    let symbol = |index| graph.symbol(Var::symbol(Expr::symbol(&Name::subscripted("q", index)), kind));
    let symbols = std::array::from_fn(symbol);
    (graph, symbols)
}

fn runner() -> TestRunner {
    let config = Config { cases: 64, failure_persistence: None, ..Config::default() };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}

#[test]
fn only_residues_see_that_a_turn_is_undone() {
    on_engine(|| {
        for sharing in [Sharing::ByResidue, Sharing::Exact] {
            let (mut graph, [angle, x, y]) = graph(sharing, SymbolKind::Coordinate);
            let [cos, sin] = [Function::Cos, Function::Sin].map(|own| graph.call(own, &[angle]));
            let turned = [graph.dot([(cos, x), (-sin, y)]), graph.dot([(sin, x), (cos, y)])];
            let back = graph.dot([(cos, turned[0]), (sin, turned[1])]);
            assert_eq!(back == x, sharing == Sharing::ByResidue);
            assert_eq!(graph.expanded(back, 8), graph.expanded(x, 8));
        }
    });
}

#[test]
fn a_gradient_is_the_derivative_by_each_symbol() {
    on_engine(|| {
        let steps = prop::collection::vec((0..5, 0usize..64, 0usize..64), 1..24);
        let agrees = |steps: Vec<(i32, usize, usize)>| {
            let (mut graph, symbols) = graph::<3>(Sharing::ByResidue, SymbolKind::Coordinate);
            let mut nodes = symbols.to_vec();
            for (kind, a, b) in steps {
                let (a, b) = (nodes[a % nodes.len()], nodes[b % nodes.len()]);
                nodes.push(match kind {
                    0 => graph.sub(a, b),
                    1 => graph.mul(a, b),
                    2 => graph.div(a, b),
                    3 => graph.call(Function::Cos, &[a]),
                    _ => graph.add(a, b),
                });
            }
            let last = *nodes.iter().rfind(|own| **own != Id::UNDEFINED).unwrap();
            let gradient = graph.gradient(&[(last, Id::ONE)], Kinds::POSITIONS);
            for symbol in symbols {
                let forwards = graph.derivative(last, &mut Images::of(&graph, [(symbol, Id::ONE)]));
                prop_assert_eq!(graph.sub(forwards, gradient.get(&symbol).copied().unwrap_or(Id::ZERO)), Id::ZERO);
            }
            Ok(())
        };
        runner().run(&steps, agrees).unwrap();
    });
}

/// The entries are 0, numbers and symbols, so that every way of solving a block is taken.
#[test]
fn a_solution_meets_its_equations() {
    on_engine(|| {
        let meets = |entries: Vec<usize>| {
            let (mut graph, unknowns) = graph::<5>(Sharing::ByResidue, SymbolKind::Speed);
            let symbol = |place| Var::symbol(Expr::symbol(&Name::subscripted("a", place)), SymbolKind::Coordinate);
            let mut entry = |(place, kind): (usize, &usize)| match kind {
                0 if place % 7 != 0 => Id::ZERO,
                1 if place % 7 != 0 => graph.number(place),
                _ => graph.symbol(symbol(place)),
            };
            let entries: Vec<Id> = entries.iter().enumerate().map(&mut entry).collect();
            let row = |row: &[Id]| graph.dot(row.iter().copied().zip(unknowns.into_iter().chain([Id::ONE])));
            let equations: Vec<Id> = entries.chunks(6).map(row).collect();
            let values = graph.solve(&equations, &unknowns).unwrap();
            let left = graph.substitute_all(&equations, &mut Images::of(&graph, unknowns.into_iter().zip(values)));
            prop_assert_eq!(left, [Id::ZERO; 5]);
            Ok(())
        };
        runner().run(&prop::collection::vec(0usize..4, 30), meets).unwrap();
    });
}

#[test]
fn a_product_of_many_sums_stays_small_and_is_not_multiplied_out() {
    on_engine(|| {
        let (mut graph, symbols) = graph::<40>(Sharing::Exact, SymbolKind::Parameter);
        let sums: Vec<Id> = symbols.into_iter().map(|own| graph.add(own, Id::ONE)).collect();
        let product = sums.into_iter().fold(Id::ONE, |product, sum| graph.mul(product, sum));
        assert_eq!((graph.operations(&[product]), graph.expanded(product, 1000)), (79, None));
    });
}
