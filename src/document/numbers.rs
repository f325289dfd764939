//! Results as people read them: six digits and a unit.

use super::prose::prose;
use super::{Maths, Side, Writer};
use crate::derivation::Form;
use crate::expr::{Expr, Kind, Name, Numeral, Relation, Unit};
use crate::model::Question;
use crate::verify::Integrated;

/// An exact number with more symbols than this is shown by its digits alone.
const LONGEST_EXACT: usize = 8;

impl Writer<'_> {
    pub fn side(&self, form: &Form, question: &Question, is_case: bool) -> Side {
        let (components, exact) = (form.printed.components(), self.names.abbreviated(&form.printed));
        let Some(values) = self.values.get(&form.printed) else {
            let has_unit = is_case && self.options.steps && self.is_numerical(&form.printed);
            let is_rounded = |kind: &Kind| matches!(kind, Kind::Number(_, Numeral::Rounded));
            let (relation, right) = match self.rounded.get(&form.printed) {
                Some(own) => (if own.contains(is_rounded) { Relation::About } else { Relation::Equal }, (*own).clone()),
                None => (Relation::Equal, exact),
            };
            return Side { relation, unit: unit_of(question).filter(|_| has_unit), ..Side::equal(right) };
        };
        let has_data = |expr: &Expr| {
            expr.contains(|kind| matches!(kind, Kind::Number(_, Numeral::Decimal) | Kind::Measurement(_)))
        };
        let is_data = has_data(&form.printed)
            || form.given.0.iter().any(|own| has_data(&own.value))
            || question.shown_in.is_some();
        let is_short = |expr: &Expr| {
            let nearest = expr.as_number().map(|own| rug::Float::with_val(f64::MANTISSA_DIGITS, own).to_f64());
            nearest.is_some_and(|own| format!("{own:.5e}").parse() == Ok(own))
        };
        if components.iter().all(|component| component.is_integer(0)) {
            Side::equal(exact)
        } else if components.iter().all(is_short)
            && question.shown_in.is_none()
            && (is_data || components.iter().all(is_whole))
        {
            Side::equal(self.digits(values, question))
        } else if is_data || form.printed.symbols() > LONGEST_EXACT * components.len() {
            Side { relation: Relation::About, ..Side::equal(self.digits(values, question)) }
        } else {
            let relation = if components.iter().all(is_short) { Relation::Equal } else { Relation::About };
            Side::equal(Maths::from(exact).related(relation, self.digits(values, question)))
        }
    }

    /// In the unit that was asked for, and an angle in degrees too where the file has those.
    fn digits(&self, values: &[f64], question: &Question) -> Maths {
        let in_unit = |unit: Option<Unit>, size: f64| {
            let entry = |value: &f64| {
                Expr::new(Kind::Number(rug::Rational::from_f64(value / size).unwrap_or_default(), Numeral::Rounded))
            };
            let number = match self.system.columns_of(&question.value) {
                Some(columns) => Expr::vector(values.iter().map(entry).collect()).in_rows(columns).into(),
                None => Maths::Rounded(values.iter().map(|value| value / size).collect()),
            };
            unit.map_or(number.clone(), |unit| Maths::Measured(Box::new(number), unit))
        };
        let named = |symbol: &str| Some(Unit(vec![(symbol.to_owned(), (1, 1))]));
        match &question.shown_in {
            Some((unit, size)) => in_unit(Some(unit.clone()), *size),
            None if question.is_angle && self.system.has_degrees => {
                in_unit(named("rad"), 1.0).equals(in_unit(named("deg"), 1f64.to_radians()))
            }
            None => in_unit(unit_of(question), 1.0),
        }
    }

    /// One for each instant at which the value is another.
    pub fn integrated(&mut self, own: &Integrated, key: &str) -> Vec<Side> {
        let (system, question) = (self.system, &self.system.questions[own.question]);
        let given =
            own.case.map_or(question.given.clone(), |case| system.case_in_full(case).overridden_by(&question.given));
        let given = self.given(&given, super::results::MOST_VALUES);
        let case = own.case.map_or(Name::new("value"), |case| system.cases[case].name.clone());
        let side = |(index, values): (usize, &Vec<f64>)| {
            let which =
                (own.values.len() > 1).then(|| ["the first time", "the second time", "the third time"][index.min(2)]);
            let remark = if index == 0 {
                prose!["by integration, for ", given.clone(), which.map(|which| prose![", ", which])]
            } else {
                prose![which]
            };
            let label = (index == 0).then(|| format!("{key}:{}:integrated", case.ascii()));
            Side { relation: Relation::About, remark, label, ..Side::equal(self.digits(values, question)) }
        };
        own.values.iter().enumerate().map(side).collect()
    }

    /// Whether numbers have taken the place of every parameter, and with them of the unit.
    fn is_numerical(&self, printed: &Expr) -> bool {
        !printed.contains(|kind| match kind {
            Kind::Symbol(name) => self.parameters.contains(name),
            other => matches!(other, Kind::Unspecified { .. }),
        })
    }
}

fn unit_of(question: &Question) -> Option<Unit> {
    question.unit.clone().filter(|Unit(powers)| !powers.is_empty())
}

fn is_whole(expr: &Expr) -> bool {
    expr.as_number().is_some_and(|number| number.is_integer())
}
