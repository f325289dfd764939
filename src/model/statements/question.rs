//! Results and notes.

use crate::expr::quantity::{Mechanisms, Operand};
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::handout::NotePiece;
use crate::model::lower::Lowerer;
use crate::model::question::{Question, Target};
use crate::resolve::{Builtin, Clause, Node, NotePart, Outcome, Relations, Stop, Tree, advise};
use crate::units::WrittenUnit;

/// One question, or one for each of Hamilton's equations or of the equations of motion.
pub fn questions(
    lowerer: &mut Lowerer,
    tree: &Tree,
    variables: Option<&[Tree]>,
    unit: Option<&WrittenUnit>,
    given: &Clause,
) -> Outcome<Vec<Question>> {
    let is_bare = lowerer.instance.name.is_none() && variables.is_none() && unit.is_none();
    if is_bare && matches!(tree.node, Node::Builtin(Builtin::Equations, _)) {
        return equations(lowerer, given);
    } else if !is_bare || !matches!(tree.node, Node::Builtin(Builtin::HamiltonEquations, _)) {
        return Ok(vec![question(lowerer, tree, variables, unit, given)?]);
    }
    lowerer.check_untied("`hamilton_equations`", tree.span)?;
    let (given, span, coordinates) = (lowerer.given(given)?, lowerer.instance.span, lowerer.all_coordinates());
    let variables = lowerer.canonical_variables(&coordinates, span)?;
    let rate = |variable: &Expr| Question {
        name: None,
        written: if let Kind::Named(name, _) = variable.kind() { Expr::symbol(name) } else { variable.clone() }.rate(),
        value: variable.clone().rate(),
        in_terms_of: Some(variables.clone()),
        given: given.clone(),
        phase: lowerer.system.phase_of([], &given, false),
        unit: None,
        shown_in: None,
        is_angle: false,
        sense: None,
        span,
    };
    Ok(variables[1..].chunks(2).flat_map(|pair| [rate(&pair[1]), rate(&pair[0])]).collect())
}

fn equations(lowerer: &mut Lowerer, given: &Clause) -> Outcome<Vec<Question>> {
    let (span, values) = (lowerer.instance.span, lowerer.given(given)?);
    let phase = lowerer.system.phase_of([], &values, false);
    if values.has_start() || values.sets_acceleration() {
        let hint = "give parameters or the present state; for given accelerations, ask for `effort`";
        return advise("the equations of motion take no start and no acceleration", given.span, hint);
    }
    let equation = |speed: &Expr| {
        let subject = match speed.kind() {
            Kind::Named(name, _) => Expr::symbol(name),
            _ => speed.children()[0].clone(),
        };
        Question {
            name: None,
            written: Expr::new(Kind::Written(Written::Call(Name::new("equation"), vec![subject]))),
            value: Expr::quantity(Mechanisms::Effort { along: Operand(speed.clone()) }),
            in_terms_of: None,
            given: values.clone(),
            phase: phase.clone(),
            unit: None,
            shown_in: None,
            is_angle: false,
            sense: None,
            span,
        }
    };
    Ok(lowerer.system.speeds.each.iter().map(equation).collect())
}

fn question(
    lowerer: &mut Lowerer,
    tree: &Tree,
    variables: Option<&[Tree]>,
    unit: Option<&WrittenUnit>,
    given: &Clause,
) -> Outcome<Question> {
    let (name, span) = (lowerer.instance.name.clone(), lowerer.instance.span);
    let given = lowerer.attempt(|lowerer| lowerer.given(given));
    let in_terms_of = lowerer.attempt(|lowerer| variables.map(|trees| self::variables(lowerer, trees)).transpose());
    // By way of its name, so that a circle through it is found.
    let value = match &name {
        Some(name) => lowerer.named(name, span)?.into_expr(),
        None => lowerer.value(tree)?.into_expr(),
    };
    let value = match value.kind() {
        Kind::Named(own, inner) if Some(own) == name.as_ref() => inner.clone(),
        _ => value,
    };
    let written = lowerer.written(tree)?;
    let (given, in_terms_of) = given.zip(in_terms_of).ok_or(Stop::Reported)?;
    let given = lowerer.at_impact([&value], given, span)?;
    let is_of_motion = in_terms_of.as_deref() == Some(&[Expr::time()]);
    let phase = lowerer.system.phase_of([&value], &given, is_of_motion);
    let in_momenta = lowerer.held_momenta(std::slice::from_ref(&value)).filter(|_| in_terms_of.is_none());
    let in_terms_of = in_momenta.map(|held| lowerer.canonical_variables(&held, span)).transpose()?.or(in_terms_of);
    let in_terms_of =
        in_terms_of.or(lowerer.is_found_instant(given.value_of(&Target::Time)).then(|| vec![Expr::time()]));
    let sense = lowerer.sense(&value);
    lowerer.memory.units.has_measurements |= unit.is_some();
    let shown_in = unit.map(|unit| (unit.shown.clone(), unit.size().to_f64()));
    Ok(Question { name, written, value, in_terms_of, given, phase, unit: None, shown_in, is_angle: false, sense, span })
}

fn variables(lowerer: &mut Lowerer, trees: &[Tree]) -> Outcome<Vec<Expr>> {
    let mut variables = Vec::new();
    for tree in trees {
        let value = lowerer.lower(tree)?;
        if let Node::Builtin(builtin, arguments) = &tree.node
            && arguments.is_empty()
        {
            variables.push(Expr::new(Kind::Named(Name::new(builtin.name()), value.into_expr())));
        } else if value.parts().iter().all(is_variable) {
            variables.extend_from_slice(value.parts());
        } else {
            let message =
                format!("after `in` come variables and named scalars, and `{}` is neither", lowerer.quote(tree.span));
            return advise(message, tree.span, "name it first with `let`");
        }
    }
    Ok(variables)
}

fn is_variable(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Rate(inner) | Kind::Initial(inner) => is_variable(inner),
        kind => matches!(kind, Kind::Symbol(_) | Kind::Time | Kind::Named(..)),
    }
}

pub fn note(lowerer: &mut Lowerer, parts: &[NotePart]) -> Vec<NotePiece> {
    let piece = |part: &NotePart| match part {
        NotePart::Text(text) => Some(NotePiece::Text(text.clone())),
        NotePart::Maths(chain) => lowerer.attempt(|lowerer| shown(lowerer, chain)).map(NotePiece::Maths),
    };
    parts.iter().filter_map(piece).collect()
}

fn shown(lowerer: &mut Lowerer, chain: &Relations) -> Outcome<Expr> {
    let first = lowerer.written(&chain.first)?;
    chain.rest.iter().try_fold(first, |left, (relation, right)| {
        Ok(Expr::new(Kind::Written(Written::Relation(left, *relation, lowerer.written(right)?))))
    })
}
