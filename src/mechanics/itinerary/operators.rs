//! The instants, extremes, limit and period of a motion with phases. Each gives `None` for what does not exist.

use super::pile_up::PileUp;
use super::walk::Walk;
use crate::algebra::Value;
use crate::expr::Expr;
use crate::expr::quantity::{Equation, Phases};
use crate::mechanics::closed_forms::{Before, Place, not_found};
use crate::mechanics::failure::Outcome;
use crate::model::brings_about;

impl Walk<'_, '_> {
    /// Goes on to the nth instant at which it holds, and to just before any event there. False if there is none.
    pub fn go_to(&mut self, equation: &Equation, count: u32) -> Outcome<bool> {
        let mode = equation.left.kind().as_mode().filter(|_| equation.right.is_integer(1));
        for left in (0..count).rev() {
            let before = match mode {
                Some(mode) => self.next_event(mode)?,
                None => self.next_zero(&equation.residual())?,
            };
            match before {
                None => return Ok(false),
                Some(before) if left == 0 => {
                    (self.leg, self.is_due) = (before.leg, before.is_due && before.events == self.events)
                }
                Some(_) => {}
            }
        }
        Ok(true)
    }

    /// Gives the walk as it was just before.
    fn next_event(&mut self, mode: &Phases) -> Outcome<Option<Self>> {
        self.forget_marks();
        while self.is_due || self.advance(None)? {
            let before = self.clone();
            if brings_about(&self.cross()?, mode) {
                return Ok(Some(before));
            } else if self.mark()?.is_some() {
                break;
            }
        }
        Ok(None)
    }

    /// The same for a zero. An interval is one zero, and a jump across zero is none.
    pub fn next_zero(&mut self, residual: &Expr) -> Outcome<Option<Self>> {
        self.forget_marks();
        loop {
            let was_zero = self.leg.now(residual)?.is_zero();
            if self.is_due {
                let mut before = self.clone();
                self.cross()?;
                let is_zero = self.leg.now(residual)?.is_zero();
                if let Some(bounces) = PileUp::of(self)?.filter(|_| !is_zero)
                    && bounces.passes_no_zero(residual)?
                {
                    *self = bounces.ended()?;
                    before = self.clone();
                } else if is_zero && was_zero {
                    continue;
                }
                if self.leg.now(residual)?.is_zero() {
                    return Ok(Some(before));
                } else if self.mark()?.is_some() && !self.leg.read(residual)?.holds(self.leg.clock()) {
                    return Ok(None);
                }
                continue;
            }
            let is_lasting = was_zero && self.leg.trend(residual)? == 0;
            if !self.advance(Some(residual).filter(|_| !is_lasting))? {
                return Ok(None);
            } else if !is_lasting && self.leg.now(residual)?.is_zero() {
                return Ok(Some(self.clone()));
            }
        }
    }

    /// The greatest value times `sign`, and its first instant.
    pub fn extreme(&mut self, expr: &Expr, sign: i64) -> Outcome<(Value, Value)> {
        let (rate, mut best, mut flights) = (expr.clone().rate(), (self.leg.now(expr)?, self.leg.time.clone()), 0);
        loop {
            if self.is_due {
                self.cross()?;
                if let Some(bounces) = PileUp::of(self)? {
                    flights += 1;
                    if flights > 1 && bounces.shrinks(expr)? {
                        *self = bounces.ended()?;
                    }
                }
            } else if !self.advance(Some(&rate))? {
                if self.leg.trend(&rate)? != sign {
                    return Ok(best);
                }
                let last = self.final_value(expr)?;
                return Ok(if self.leg.sign(&(&last - &best.0))? == sign {
                    (last, self.leg.branch.unknown())
                } else {
                    best
                });
            }
            let value = self.leg.now(expr)?;
            if self.leg.sign(&(&value - &best.0))? == sign {
                best = (value, self.leg.time.clone());
            }
            if !self.is_due && self.mark()?.is_some() && !self.leg.read(expr)?.holds(self.leg.clock()) {
                return Ok(best);
            }
        }
    }

    /// In a phase that has no end.
    fn final_value(&self, expr: &Expr) -> Outcome<Value> {
        let value = self.leg.along(&self.leg.read(expr)?, &self.leg.solution()?).ok_or_else(|| not_found("limit"))?;
        self.leg.curve(value).limit(&Place::Infinite(1))
    }

    pub fn limit(&mut self, expr: &Expr) -> Outcome<Value> {
        while self.is_due || self.advance(None)? {
            self.cross()?;
            if let Some(bounces) = PileUp::of(self)? {
                *self = bounces.ended()?;
            }
        }
        self.final_value(expr)
    }

    /// Of a motion that repeats through its events.
    pub fn period(&mut self) -> Outcome<Value> {
        while self.is_due || self.advance(None)? {
            self.cross()?;
            if let Some(period) = self.mark()? {
                return Ok(period);
            }
        }
        Err(not_found("period"))
    }
}
