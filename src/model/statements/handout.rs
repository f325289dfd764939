//! Problems, questions in words, and figures.

use super::question::note;
use crate::diagnostic::Diagnostic;
use crate::expr::quantity::Equilibrium;
use crate::expr::{BodyId, Expr, Quantity};
use crate::model::handout::{FigureKind, Handout, Item, ItemKind, NotePiece, Plotted};
use crate::model::lower::Lowerer;
use crate::resolve::{Clause, HandoutStatement, Outcome, Tree, advise, refuse};
use crate::syntax::Depicted;

pub enum Addition {
    Problem(Vec<NotePiece>),
    Item(Item),
}

impl Addition {
    pub fn add_to(self, handout: &mut Handout) {
        match self {
            Self::Problem(text) => handout.problem = Some(text),
            Self::Item(item) => handout.items.push(item),
        }
    }
}

pub fn handout(lowerer: &mut Lowerer, statement: &HandoutStatement) -> Outcome<Addition> {
    let (after, span) = (lowerer.system.questions.len(), lowerer.instance.span);
    let kind = match statement {
        HandoutStatement::Problem(_) if lowerer.system.handout.problem.is_some() => {
            return advise(
                "the problem is stated already",
                span,
                "between `\"\"\"` a text may have several paragraphs",
            );
        }
        HandoutStatement::Problem(text) => return Ok(Addition::Problem(note(lowerer, text))),
        HandoutStatement::Note(text) => ItemKind::Note(note(lowerer, text)),
        HandoutStatement::Ask(text) => ItemKind::Ask(note(lowerer, text), None),
        HandoutStatement::Figure(depicted, given) => figure(lowerer, depicted, given)?,
    };
    Ok(Addition::Item(Item { kind, after, span }))
}

/// One for each `ask` that words nothing.
pub fn idle_asks(handout: &Handout) -> Vec<Diagnostic> {
    let error = |item: &Item| {
        let error = Diagnostic::input("no `derive` or `expect` answers this question").at(item.span);
        error.hint("an `ask` words the next `derive` or `expect`; other text is a `note`")
    };
    handout.items.iter().filter(|item| matches!(item.kind, ItemKind::Ask(_, None))).map(error).collect()
}

fn figure(lowerer: &mut Lowerer, depicted: &Depicted<Tree>, given: &Clause) -> Outcome<ItemKind> {
    let (span, bodies) = (lowerer.instance.span, lowerer.system.bodies.len());
    let kind = match depicted {
        Depicted::Sketch | Depicted::Forces(_) if bodies == 0 && !lowerer.log.has_errors() => {
            return advise("there is no particle or body to draw", span, "a `potential` or a `plot` needs none");
        }
        Depicted::Sketch => FigureKind::Sketch,
        Depicted::Forces(None) if bodies <= 1 => FigureKind::Forces(BodyId::new(0)),
        Depicted::Forces(None) => {
            let hint = format!("name it, as in `figure forces {}`", lowerer.system.bodies[0].name);
            return advise("a free-body diagram is of one body", span, hint);
        }
        Depicted::Forces(Some(tree)) => match lowerer.named_body(tree)? {
            Some(body) => FigureKind::Forces(body),
            None => {
                lowerer.lower(tree)?;
                return refuse(format!("`{}` is not a particle or a body", lowerer.quote(tree.span)), tree.span);
            }
        },
        Depicted::Potential => FigureKind::Potential,
        Depicted::Phase => FigureKind::Phase,
        Depicted::Modes(tree) => {
            let modes = lowerer.value(tree)?.into_expr();
            let about = Expr::nodes_of([&modes]).into_iter().find_map(|node| match node.kind().as_quantity()? {
                Quantity::Equilibrium(Equilibrium::Modes { about }) => Some(about.clone()),
                _ => None,
            });
            let Some(about) = about else { return refuse("the file gives `modes` another meaning", tree.span) };
            FigureKind::Modes(about)
        }
        Depicted::Plot { value, against, range } => {
            let value = Plotted { value: lowerer.lower(value)?.into_expr(), written: lowerer.written(value)? };
            let against = Plotted { value: lowerer.scalar(against)?, written: lowerer.written(against)? };
            let range = match range {
                Some([from, to]) => Some([lowerer.scalar(from)?, lowerer.scalar(to)?]),
                None => None,
            };
            FigureKind::Plot { value, against, range }
        }
    };
    Ok(ItemKind::Figure(kind, lowerer.given(given)?))
}
