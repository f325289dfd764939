//! The working of a result, and what is said of each equilibrium of a list.

use super::prose::prose;
use super::results::subject;
use super::{Equation, Maths, Prose, Side, Writer, inequality};
use crate::derivation::{Answer, Aside, Condition, Form, Topic};
use crate::expr::quantity::IntermittentId;
use crate::expr::{Expr, Function, Kind, Relation, Written};

/// Of a form of `stable(…)`.
pub fn verdict(form: &Form) -> Prose {
    let margins = form.closed.last().map_or(&[][..], |closed| &closed.margins);
    let conditions = margins.iter().map(|margin| inequality(&Condition::Positive(margin.clone())));
    match margins {
        [] if form.printed.is_integer(0) => prose!["is unstable."],
        [] => prose!["is linearly stable."],
        _ => prose!["is linearly stable if ", Prose::listed(conditions), ", and unstable if that is reversed."],
    }
}

fn equation(aside: &Aside) -> Equation {
    let (written, printed) = (Maths::from(&aside.question.written), &aside.form.printed);
    match aside.topic {
        Topic::Characteristic | Topic::Residual => Equation { left: printed.into(), sides: vec![Side::equal(written)] },
        Topic::AtRest => {
            Equation { left: written, sides: vec![Side::equal(Maths::from(printed).equals(Expr::number(0)))] }
        }
        _ => Equation { left: written, sides: vec![Side::equal(printed)] },
    }
}

impl Writer<'_> {
    pub fn working(&mut self, answer: &Answer) {
        for group in answer.asides.chunk_by(|a, b| a.topic == b.topic) {
            let lead = match group[0].topic {
                Topic::Stability
                | Topic::Size
                | Topic::Pressure(_)
                | Topic::FrictionNeeded(_)
                | Topic::FrictionLimit(_)
                | Topic::EnergyLost(_) => continue,
                Topic::Approach(_) => {
                    "An impact takes no time, so only the speeds change. Just before it the gap changes at the rate"
                }
                Topic::Mobility => "A unit impulse changes that rate by",
                Topic::Impulses => {
                    "The impulses reverse the rate of a gap that is struck, times its restitution, and keep each other constraint. They are"
                }
                Topic::SpeedsAfter => "Through the inverse of the mass matrix they give the speeds",
                Topic::Matrix => {
                    "Small departures from this state obey linear equations, with the matrices of mass, damping and stiffness"
                }
                Topic::Characteristic => {
                    "A departure can grow exponentially at a rate that makes their determinant vanish, which leaves"
                }
                Topic::AtRest => "A state of rest lasts where nothing accelerates from it:",
                Topic::Residual => "The equation to solve is",
                Topic::Momentum => "The momenta are the derivatives of the Lagrangian by the speeds:",
                Topic::SpeedInMomenta => "For Legendre's transform these are solved for the speeds:",
                Topic::EquationOfMotion => "The motion obeys",
                Topic::FirstIntegral => "By the conservation laws,",
            };
            self.show(prose![lead], group.iter().map(equation).collect());
            if let [Aside { topic: Topic::FirstIntegral, question, form }] = group {
                let position = question.in_terms_of.iter().flatten().last().cloned().unwrap_or_else(Expr::time);
                let slowness = Expr::number(1) / Expr::call(Function::Sqrt, form.printed.clone());
                let integral =
                    Maths::call("integral", vec![slowness, position.clone(), position.clone().initial(), position]);
                let separated = Equation { left: Expr::time().into(), sides: vec![Side::equal(integral)] };
                self.show(
                    prose!["The variables separate, and up to the first turning point, but for its sign,"],
                    vec![separated],
                );
            }
        }
    }

    pub fn remarks(&mut self, answer: &Answer) {
        let (system, result) = (self.system, answer.forms.first().map(|own| &own.printed));
        let name = |id: IntermittentId| Prose::term(&system.intermittent[id].name);
        let sentence = |Aside { topic, question, form }: &Aside| {
            let is_result = result == Some(&form.printed);
            let value = if is_result {
                subject(&system.questions[answer.question])
            } else {
                self.side(form, question, false).right
            };
            Some(match (*topic, question.written.kind()) {
                (Topic::Stability, Kind::Written(Written::Call(_, about))) => {
                    prose!["The state ", Prose::commas(about), " ", verdict(form)]
                }
                (Topic::Pressure(row), ..) => {
                    self.holds_while(row, prose![value.related(Relation::AtLeast, Expr::number(0))])
                }
                (Topic::FrictionNeeded(id), _) => {
                    let limit = &answer.asides.iter().find(|own| own.topic == Topic::FrictionLimit(id))?.form;
                    prose![
                        "The contact ",
                        name(id),
                        " stays stuck while ",
                        value.related(Relation::AtMost, self.side(limit, question, false).right),
                        "."
                    ]
                }
                (Topic::Size, ..) => prose![
                    "The conservation laws leave the sign open, and give ",
                    Maths::from(&question.written).equals(value),
                    "."
                ],
                (Topic::EnergyLost(_), ..) if is_result => return None,
                (Topic::EnergyLost(Some(id)), ..) if form.printed.is_integer(0) => {
                    prose!["The impact of ", name(id), " takes no energy."]
                }
                (Topic::EnergyLost(Some(id)), ..) => {
                    prose!["The impact of ", name(id), " takes the energy ", value, "."]
                }
                (Topic::EnergyLost(None), ..) => prose!["The blow adds the energy ", value, "."],
                _ => return None,
            })
        };
        let sentences = Prose::paragraph(answer.asides.iter().filter_map(sentence));
        self.define(sentences.exprs());
        self.say(sentences);
    }
}
