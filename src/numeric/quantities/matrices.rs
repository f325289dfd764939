//! A determinant from the traces of powers, and an inverse by elimination.

use crate::expr::quantity::{Matrices, Square};
use crate::numeric::compiler::Compiler;
use crate::numeric::graph::{Id, IfSingular};

pub fn meaning(compiler: &mut Compiler, quantity: &Matrices) -> Vec<Id> {
    let (Matrices::Determinant { of } | Matrices::Inverse { of }) = quantity;
    let (rows, size) = (rows_of(compiler, of), of.size());
    let graph = &mut compiler.graph;
    match quantity {
        // The recurrence of Faddeev and LeVerrier has no pivots, and so has derivatives everywhere.
        Matrices::Determinant { .. } => {
            let (mut power, mut coefficient) = (rows.clone(), Id::ONE);
            for k in 1..=size {
                let (trace, factor) = (graph.sum((0..size).map(|i| power[i][i])), graph.number((-1, k as i64)));
                coefficient = graph.mul(factor, trace);
                (0..size).for_each(|i| power[i][i] = graph.add(power[i][i], coefficient));
                let mut row_times = |row: &Vec<Id>| {
                    (0..size).map(|j| graph.dot(row.iter().zip(&power).map(|(a, other)| (*a, other[j])))).collect()
                };
                power = rows.iter().map(&mut row_times).collect();
            }
            vec![if size.is_multiple_of(2) { coefficient } else { graph.neg(coefficient) }]
        }
        Matrices::Inverse { .. } => {
            let unit = |j: usize| (0..size).map(|i| if i == j { Id::ONE } else { Id::ZERO }).collect();
            let columns: Vec<_> = (0..size).map(|j| graph.solution(&rows, unit(j), IfSingular::Test)).collect();
            (0..size * size).map(|index| columns[index % size][index / size]).collect()
        }
    }
}

fn rows_of(compiler: &mut Compiler, matrix: &Square) -> Vec<Vec<Id>> {
    matrix.0.chunks(matrix.size()).map(|row| compiler.lower_all(row)).collect()
}
