//! Results, notes, and the statements that only need to be checked.

use crate::diagnostic::{Diagnostic, Span};
use crate::expr::{Expr, Kind, Name, Written};
use crate::model::builder::{Builder, Outcome, Stop, advise};
use crate::model::read::{Node, Tree};
use crate::model::{Case, Note, NotePiece, Question};
use crate::syntax::{Chain, Form, Label, Prose, Run, Statement};

impl Builder<'_> {
    pub fn question_statement(&mut self, statement: &Statement) -> Outcome<()> {
        let span = statement.span;
        match &statement.form {
            Form::Title(_) if self.system.title.is_some() => {
                return Err(Diagnostic::input("the system has a title already")
                    .at(span)
                    .hint("a file holds one system")
                    .into());
            }
            Form::Title(title) => self.system.title = Some(title.clone()),
            Form::Let(label, _) | Form::Const(label, _) => {
                let name = self.label_name(label)?;
                self.with_locals(Vec::new(), |builder| builder.name(&name, label.span))?;
            }
            Form::Case(label, _) => {
                let name = self.label_name(label)?;
                if self.cases.listed.insert(name.clone()) {
                    let given = self.case(&name, label.span)?;
                    self.system.cases.push(Case { name, given, span });
                }
            }
            Form::Derive { label, value, variables, given } => {
                self.derive(label.as_ref(), value, variables.as_deref(), given, span)?
            }
            Form::Expect { negated, claim, given } => self.expect(*negated, claim, given, span)?,
            Form::Note(prose) => {
                let pieces: Vec<_> =
                    prose.iter().map(|piece| self.attempt(|builder| builder.note_piece(piece))).collect();
                let after = self.system.questions.len();
                self.system.notes.push(Note { pieces: pieces.into_iter().flatten().collect(), after });
            }
            _ => {}
        }
        Ok(())
    }

    fn derive(
        &mut self,
        label: Option<&Label>,
        run: &Run,
        variables: Option<&[Run]>,
        given: &[Chain],
        span: Span,
    ) -> Outcome<()> {
        let given = self.attempt(|builder| builder.given(given));
        let in_terms_of = self.attempt(|builder| variables.map(|runs| builder.variables(runs)).transpose());
        let name = label.map(|label| self.label_name(label)).transpose()?;
        let tree = self.read(run)?;
        let value = match &name {
            Some(name) => self.with_locals(Vec::new(), |builder| builder.name(name, span))?.into_expr(),
            None => self.lower(&tree)?.into_expr(),
        };
        let value = match value.kind() {
            Kind::Named(own, inner) if Some(own) == name.as_ref() => inner.clone(),
            _ => value,
        };
        // While its own name is pending, `v[i]` in `derive v[i] = v[i]` is a component.
        self.pending.extend(name.clone().map(|name| (name, span)));
        let written = self.written(&tree);
        self.pending.clear();
        let written = written?;
        let (given, in_terms_of) = given.zip(in_terms_of).ok_or(Stop::Reported)?;
        let sense = self.sense(&value);
        self.system.questions.push(Question { name, written, value, in_terms_of, given, unit: None, sense, span });
        Ok(())
    }

    fn variables(&mut self, runs: &[Run]) -> Outcome<Vec<Expr>> {
        let mut variables = Vec::new();
        for run in runs {
            let tree = self.read(run)?;
            let value = self.lower(&tree)?;
            if let Tree { node: Node::Builtin(builtin, arguments), .. } = &tree
                && arguments.is_empty()
            {
                variables.push(Expr::new(Kind::Named(Name::new(builtin.name()), value.into_expr())));
            } else if value.parts().iter().all(is_variable) {
                variables.extend_from_slice(value.parts());
            } else {
                let written = self.quote(run.span);
                let message = format!("after `in` come variables and named scalars, and `{written}` is neither");
                return advise(message, run.span, "name it first with `let`");
            }
        }
        Ok(variables)
    }

    fn note_piece(&mut self, piece: &Prose) -> Outcome<NotePiece> {
        let chain = match piece {
            Prose::Text(text) => return Ok(NotePiece::Text(text.clone())),
            Prose::Maths(chain) => chain,
        };
        let mut shown = self.note_maths(&chain.first)?;
        crate::syntax::limits::NESTING.check(chain.rest.len(), chain.span)?;
        for (relation, run) in &chain.rest {
            shown = Expr::new(Kind::Written(Written::Relation(shown, *relation, self.note_maths(run)?)));
        }
        Ok(NotePiece::Maths(shown))
    }

    fn note_maths(&mut self, run: &Run) -> Outcome<Expr> {
        let tree = self.read_with(|reader| {
            reader.in_note = true;
            reader.run(run)
        })?;
        self.written(&tree)
    }
}

fn is_variable(expr: &Expr) -> bool {
    match expr.kind() {
        Kind::Rate(inner) | Kind::Initial(inner) => is_variable(inner),
        kind => matches!(kind, Kind::Symbol(_) | Kind::Time | Kind::Named(..)),
    }
}
