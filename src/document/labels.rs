//! The names by which other documents refer to results.

use rustc_hash::FxHashMap;

use super::Options;
use crate::diagnostic::Warning;
use crate::expr::{Expr, Kind, Written};
use crate::model::{Question, System};

pub fn label(question: &Question, options: &Options) -> String {
    if let Some(name) = &question.name {
        return name.ascii();
    }
    let terms = question.in_terms_of.iter().flatten().map(|own| format!("-in-{}", key(own)));
    let values = question.given.0.iter().map(|own| format!("-{}-{}", key(&own.target.expr()), key(&own.value)));
    key(&question.written) + terms.chain(values).filter(|_| options.full_labels).collect::<String>().as_str()
}

/// One for each result whose label an earlier one has taken, so that it is numbered by its place.
pub fn clashing_labels(system: &System, options: &Options) -> Vec<Warning> {
    let mut first = FxHashMap::default();
    let clash = |(_, question): (usize, &Question)| {
        let own = label(question, options);
        let earlier = *first.entry(own.clone()).or_insert(question.span);
        let hint = if options.full_labels { "" } else { ", or use `--full-labels`" };
        (earlier != question.span).then(|| {
            let message =
                format!("an earlier result has the label `{own}`, so that of this one depends on their order");
            Warning::new(message, question.span).hint(format!("name one of them{hint}"))
        })
    };
    system.questions.iter().enumerate().filter(|own| options.wants(own.0)).filter_map(clash).collect()
}

/// A label for a result without a name, which stays the same when others are added: `tension-rod`.
fn key(written: &Expr) -> String {
    let inner: Vec<_> = written.children().into_iter().map(key).collect();
    match written.kind() {
        Kind::Symbol(name) | Kind::Named(name, _) => name.ascii(),
        Kind::Number(value, _) => value.to_string().replace('/', "-"),
        Kind::Time => "t".to_owned(),
        Kind::Pi => "pi".to_owned(),
        Kind::Rate(_) => format!("{}_dot", inner.concat()).replace("_dot_dot", "_ddot"),
        Kind::Call(function, _) => [vec![function.name().to_owned()], inner].concat().join("-"),
        Kind::Written(Written::Call(name, _)) => [vec![name.ascii()], inner].concat().join("-"),
        _ => inner.join("-"),
    }
}
