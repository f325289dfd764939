//! What must hold for a printed form to have a value.

use rustc_hash::FxHashSet;

use crate::algebra::{Definite, Value};
use crate::derivation::Condition;
use crate::expr::{Expr, Frame, Function, Kind};
use crate::mechanics::evaluator::Evaluator;
use crate::mechanics::kinematics::Evaluate;

/// Collects conditions. An intermediate's go with the first form that uses it.
pub struct Conditions<'a> {
    evaluator: Evaluator<'a>,
    intermediates: FxHashSet<Expr>,
    found: Vec<Condition>,
}

impl<'a> Conditions<'a> {
    pub fn new(evaluator: Evaluator<'a>) -> Self {
        Self { evaluator, intermediates: FxHashSet::default(), found: Vec::new() }
    }

    pub fn of(&mut self, printed: &Expr) -> Vec<Condition> {
        self.visit(printed);
        // A sum under a root and the same sum below the line make one condition.
        let mut merged: Vec<Condition> = Vec::new();
        for condition in std::mem::take(&mut self.found) {
            let Some(twin) = merged.iter_mut().find(|other| self.are_proportional(subject(other), subject(&condition)))
            else {
                merged.push(condition);
                continue;
            };
            match (&*twin, &condition) {
                (Condition::NonZero(_), Condition::NonZero(_)) => {}
                (Condition::NonZero(_), signed) | (signed, Condition::NonZero(_)) => {
                    *twin = Condition::Positive(subject(signed).clone())
                }
                (_, Condition::Positive(expr)) if subject(twin) == expr => *twin = condition,
                _ if subject(twin) == subject(&condition) => {}
                _ => merged.push(condition),
            }
        }
        merged
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        (!has_intermediate(expr)).then(|| self.evaluator.value(expr, Frame::Chart).ok())?
    }

    fn are_proportional(&self, a: &Expr, b: &Expr) -> bool {
        let primitive =
            |expr| self.value(expr).filter(Value::has_steady_denominator).map(|value| value.numerator().primitive().1);
        a == b || primitive(a).is_some_and(|a| Some(a) == primitive(b))
    }

    fn visit(&mut self, expr: &Expr) {
        match expr.kind() {
            Kind::Named(..) | Kind::Rate(_) | Kind::Initial(_) => return,
            Kind::Defined(..) if !self.intermediates.insert(expr.clone()) => return,
            Kind::Quotient(_, below) => self.divisor(below),
            Kind::Power(base, exponent) => match exponent.as_number() {
                Some(power) if *power < 0 => self.divisor(&base.clone().pow(-exponent.clone())),
                Some(power) if power.is_integer() => {}
                Some(_) => self.require(Condition::NotNegative(base.clone())),
                None => self.require(Condition::Positive(base.clone())),
            },
            Kind::Call(function, arguments) => {
                let x = arguments[0].clone();
                match function {
                    Function::Tan | Function::Sec => self.divisor(&Expr::call(Function::Cos, x)),
                    Function::Cot | Function::Csc => self.divisor(&Expr::call(Function::Sin, x)),
                    Function::Sqrt => self.require(Condition::NotNegative(x)),
                    Function::Acosh => self.require(Condition::NotNegative(x - Expr::number(1))),
                    Function::Atanh => self.require(Condition::Positive(Expr::number(1) - x.squared())),
                    Function::Ellipk => self.require(Condition::Positive(Expr::number(1) - x)),
                    Function::Ellipe => self.require(Condition::NotNegative(Expr::number(1) - x)),
                    Function::Ln => self.require(Condition::Positive(x)),
                    Function::Asin | Function::Acos => {
                        self.require(Condition::NotNegative(Expr::number(1) - x.squared()))
                    }
                    _ => {}
                }
            }
            _ => {}
        }
        expr.children().into_iter().for_each(|child| self.visit(child));
    }

    fn divisor(&mut self, expr: &Expr) {
        match expr.kind() {
            Kind::Product(factors) => factors.iter().for_each(|factor| self.divisor(factor)),
            Kind::Quotient(above, _) => self.divisor(above),
            Kind::Power(base, exponent) if exponent.as_number().is_some_and(|power| power.is_integer()) => {
                self.divisor(base)
            }
            Kind::Power(base, _) => self.require(Condition::Positive(base.clone())),
            Kind::Call(Function::Sqrt, arguments) => self.require(Condition::Positive(arguments[0].clone())),
            Kind::Call(Function::Abs, arguments) => self.divisor(&arguments[0]),
            _ => self.require(Condition::NonZero(expr.clone())),
        }
    }

    fn require(&mut self, condition: Condition) {
        let expr = subject(&condition);
        let is_met = |sign: Option<Definite>| match (&condition, sign) {
            (_, None) => false,
            (Condition::NonZero(_), Some(sign)) => sign.is_strict(),
            (Condition::NotNegative(_), Some(sign)) => sign.unit() > 0,
            (Condition::Positive(_), Some(sign)) => sign == Definite::Positive,
        };
        let meaning = match expr.kind() {
            Kind::Defined(_, meaning) => meaning,
            _ => expr,
        };
        let by_algebra = || self.value(meaning)?.definite(&self.evaluator.kinematics.assumed);
        if !self.found.contains(&condition)
            && !is_met(Definite::of(meaning, &self.evaluator.kinematics.assumed))
            && !is_met(by_algebra())
        {
            self.found.push(condition);
        }
    }
}

fn subject(condition: &Condition) -> &Expr {
    let (Condition::NonZero(expr) | Condition::NotNegative(expr) | Condition::Positive(expr)) = condition;
    expr
}

fn has_intermediate(expr: &Expr) -> bool {
    matches!(expr.kind(), Kind::Defined(..)) || expr.children().into_iter().any(has_intermediate)
}
