//! Vectors of expressions, for the meanings that are formulas.

use crate::expr::quantity::Turn;
use crate::expr::{Expr, Function};

pub type Vector = Vec<Expr>;

pub fn times(a: &Expr, b: &Expr) -> Expr {
    if a.is_integer(0) || b.is_integer(0) { Expr::number(0) } else { a.clone() * b.clone() }
}

pub fn scaled(vector: &[Expr], factor: &Expr) -> Vector {
    vector.iter().map(|part| times(part, factor)).collect()
}

pub fn plus(a: &[Expr], b: &[Expr]) -> Vector {
    a.iter().zip(b).map(|(a, b)| a.clone() + b.clone()).collect()
}

pub fn minus(a: &[Expr], b: &[Expr]) -> Vector {
    a.iter().zip(b).map(|(a, b)| a.clone() - b.clone()).collect()
}

pub fn dot(a: &[Expr], b: &[Expr]) -> Expr {
    Expr::sum(a.iter().zip(b).map(|(a, b)| times(a, b)))
}

pub fn norm(vector: &[Expr]) -> Expr {
    match vector {
        [on_a_line] => Expr::call(Function::Abs, on_a_line.clone()),
        _ => Expr::call(Function::Sqrt, dot(vector, vector)),
    }
}

pub fn unit(vector: &[Expr]) -> Vector {
    scaled(vector, &(Expr::number(1) / norm(vector)))
}

pub fn axis(index: usize, dimension: usize) -> Vector {
    (0..dimension).map(|own| Expr::number(u8::from(own == index))).collect()
}

/// In space. A vector in the plane has a third component 0.
pub fn cross(a: &[Expr], b: &[Expr]) -> Vector {
    let at = |vector: &[Expr], axis: usize| vector.get(axis % 3).cloned().unwrap_or(Expr::number(0));
    (0..3).map(|axis| times(&at(a, axis + 1), &at(b, axis + 2)) - times(&at(a, axis + 2), &at(b, axis + 1))).collect()
}

pub fn rate(vector: &[Expr]) -> Vector {
    vector.iter().map(|part| part.clone().rate()).collect()
}

/// From the turned axes to those before the turn, or with `is_undone` the other way.
pub fn turned(vector: &[Expr], turn: &Turn, is_undone: bool) -> Vector {
    let signed = |own: &Expr| if is_undone { -own.clone() } else { own.clone() };
    match turn {
        Turn::About { axis, angle } => {
            let (i, j, mut vector) = ((axis + 1) % 3, (axis + 2) % 3, vector.to_vec());
            let [cos, sin] = [Function::Cos, Function::Sin].map(|function| Expr::call(function, signed(angle)));
            (vector[i], vector[j]) =
                (times(&vector[i], &cos) - times(&vector[j], &sin), times(&vector[i], &sin) + times(&vector[j], &cos));
            vector
        }
        Turn::Quaternion(parts) => {
            let across = cross(&parts[1..], vector);
            let change = plus(&scaled(&across, &signed(&parts[0])), &cross(&parts[1..], &across));
            plus(vector, &scaled(&change, &(Expr::number(2) / dot(&parts[..], &parts[..]))))
        }
    }
}

/// The angular velocity that one turn adds, in the turned axes.
pub fn spin_of(turn: &Turn) -> Vector {
    match turn {
        Turn::About { axis: about, angle } => scaled(&axis(*about, 3), &angle.clone().rate()),
        Turn::Quaternion(parts) => {
            let change = rate(&parts[..]);
            let along = minus(&scaled(&change[1..], &parts[0]), &scaled(&parts[1..], &change[0]));
            scaled(&minus(&along, &cross(&parts[1..], &change[1..])), &(Expr::number(2) / dot(&parts[..], &parts[..])))
        }
    }
}

/// From the axes that the turns give to those of space.
pub fn in_space(turns: &[Turn], vector: &[Expr]) -> Vector {
    turns.iter().rev().fold(vector.to_vec(), |vector, turn| turned(&vector, turn, false))
}

pub fn in_axes(turns: &[Turn], vector: &[Expr]) -> Vector {
    turns.iter().fold(vector.to_vec(), |vector, turn| turned(&vector, turn, true))
}

/// In the axes that the turns give. Each turn carries along the rates of those before it.
pub fn spin_in_axes(turns: &[Turn]) -> Vector {
    turns.iter().fold(vec![Expr::number(0); 3], |spin, turn| plus(&turned(&spin, turn, true), &spin_of(turn)))
}

pub fn spin_in_space(turns: &[Turn]) -> Vector {
    turns.iter().rev().fold(vec![Expr::number(0); 3], |spin, turn| match turn {
        Turn::About { .. } => plus(&turned(&spin, turn, false), &spin_of(turn)),
        Turn::Quaternion(_) => turned(&plus(&spin, &spin_of(turn)), turn, false),
    })
}

/// The velocity of the point at `at` of what moves with `origin` and turns so: v + ω × r.
pub fn carried(origin: &[Expr], turns: &[Turn], at: &[Expr]) -> Vector {
    plus(&rate(origin), &cross(&spin_in_space(turns), &minus(at, origin)))
}
