//! The parts of each statement: its fields, its relations and its entries.

use super::application::names_a_mode;
use super::fields::FieldReader;
use super::reader::Context;
use super::resolver::Resolver;
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::expr::{Name, Relation};
use crate::resolve::HandoutStatement;
use crate::resolve::log::{Outcome, advise, refuse};
use crate::resolve::statement::{Claim, Clause, Comparison, Entry, Fields, NotePart, Relations, Speed, Statement};
use crate::resolve::symbols::{Mention, Namespace, Role};
use crate::resolve::tree::{Node, Tree};
use crate::syntax::limits::NESTING;
use crate::syntax::spelling::nearest;
use crate::syntax::{self, Chain, Item, Label, Prose, Run, StatementKind, Token, excerpt, with_where};
use crate::units::{WrittenUnit, bare_unit, read_unit};

pub const PROPERTIES: [&str; 5] = ["stable", "equilibrium", "conserved", "holonomic", "scleronomic"];

struct Parts<'r, 'a> {
    resolver: &'r mut Resolver<'a>,
    locals: &'r [Name],
}

pub fn read_statement(resolver: &mut Resolver, statement: &syntax::Statement, locals: &[Name]) -> Statement {
    Parts { resolver, locals }.attempt(|parts| parts.statement(statement)).unwrap_or(Statement::Empty)
}

impl Parts<'_, '_> {
    fn statement(&mut self, statement: &syntax::Statement) -> Outcome<Statement> {
        Ok(match &statement.kind {
            StatementKind::Parameters(all) if all.iter().any(|declared| declared.value.is_some()) => {
                let values: Vec<Chain> = all.iter().filter_map(|declared| declared.value.clone()).collect();
                Statement::Case(Clause { span: statement.span, ..self.clause(&values, Context::Datum) })
            }
            StatementKind::Parameters(_)
            | StatementKind::Functions(_)
            | StatementKind::Coordinates(_)
            | StatementKind::Const(..)
            | StatementKind::For(..) => Statement::Empty,
            StatementKind::Title(title) => Statement::Title(title.clone()),
            StatementKind::Assume(chains) => Statement::Assume(
                chains.iter().filter_map(|chain| self.attempt(|parts| parts.assumption(chain))).collect(),
            ),
            StatementKind::Body { rigid, fields, .. } => {
                Statement::Body(self.fields(if *rigid { "body" } else { "particle" }, fields)?)
            }
            StatementKind::Frame(_, fields) => Statement::Frame(self.fields("frame", fields)?),
            StatementKind::Part(kind, _, fields) => Statement::Part(*kind, self.fields(kind.keyword(), fields)?),
            StatementKind::Lagrangian(run) => Statement::Lagrangian(self.tree(run)),
            StatementKind::Kinetic(run) => Statement::Kinetic(self.tree(run)),
            StatementKind::Gravity(run) => Statement::Gravity(self.tree(run)),
            StatementKind::Potential(run) => Statement::Potential(self.tree(run)),
            StatementKind::Dissipation(run) => Statement::Dissipation(self.tree(run)),
            StatementKind::Force { on, value } => Statement::Force { on: self.tree(on), value: self.tree(value) },
            StatementKind::Torque { on, value } => Statement::Torque { on: self.tree(on), value: self.tree(value) },
            StatementKind::Constraint(_, chain, fields) => {
                Statement::Constraint(self.constraint(chain)?, self.fields("constraint", fields)?)
            }
            StatementKind::Chart(_, chains) => {
                Statement::Chart(chains.iter().map(|chain| self.attempt(|parts| parts.placement(chain))).collect())
            }
            StatementKind::Speeds(chains) => {
                Statement::Speeds(chains.iter().map(|chain| self.speed(chain)).collect::<Outcome<_>>()?)
            }
            StatementKind::Let(_, run) => Statement::Let(self.tree(run)),
            StatementKind::Case(_, entries) => {
                Statement::Case(Clause { span: statement.span, ..self.clause(entries, Context::Value) })
            }
            StatementKind::Derive { value, variables, given, .. } => {
                let value = self.tree(value);
                let (variables, unit) = self.variables(variables.as_deref().unwrap_or_default())?;
                Statement::Derive { value, variables, unit, given: self.clause(given, Context::Value) }
            }
            StatementKind::Expect { negated, claim, given } => Statement::Expect {
                claim: self.attempt(|parts| parts.claim(claim, *negated, statement.span)),
                given: self.clause(given, Context::Value),
            },
            StatementKind::Note(prose) => Statement::Handout(HandoutStatement::Note(self.text(prose))),
            StatementKind::Handout(own) => Statement::Handout(match own {
                syntax::Handout::Problem(prose) => HandoutStatement::Problem(self.text(prose)),
                syntax::Handout::Ask(prose) => HandoutStatement::Ask(self.text(prose)),
                syntax::Handout::Figure(depicted, given) => HandoutStatement::Figure(
                    Box::new(depicted.map(|run| self.tree(run))),
                    self.clause(given, Context::Value),
                ),
            }),
        })
    }

    fn text(&mut self, prose: &[Prose]) -> Vec<NotePart> {
        prose.iter().filter_map(|part| self.attempt(|parts| parts.note(part))).collect()
    }

    fn attempt<T>(&mut self, work: impl FnOnce(&mut Self) -> Outcome<T>) -> Option<T> {
        let outcome = work(self);
        self.resolver.log.keep(outcome)
    }

    fn tree(&mut self, run: &Run) -> Tree {
        self.resolver.tree(run, self.locals)
    }

    fn comparison(&mut self, chain: &Chain, (relation, right): &(Relation, Run)) -> Comparison {
        let (left, context) =
            (self.tree(&chain.first), if *relation == Relation::About { Context::Rounded } else { Context::Statement });
        Comparison {
            left,
            relation: *relation,
            right: self.resolver.read(right, self.locals, context),
            span: chain.span,
        }
    }

    fn assumption(&mut self, chain: &Chain) -> Outcome<Relations> {
        use Relation::{AtLeast, AtMost, Greater, Less};
        if chain.rest.is_empty() {
            return advise(
                "an assumption is an inequality",
                chain.span,
                "write one for each name: `assume x > 0, y > 0`",
            );
        }
        let first = self.tree(&chain.first);
        let rest: Vec<_> = chain.rest.iter().map(|(relation, run)| (*relation, self.tree(run))).collect();
        if !rest.iter().all(|(relation, _)| matches!(relation, Less | AtMost | Greater | AtLeast)) {
            return advise(
                "an assumption is written with `<`, `<=`, `>` or `>=`",
                chain.span,
                "give values in a `case`",
            );
        }
        Ok(Relations { first, rest, span: chain.span })
    }

    fn fields(&mut self, keyword: &'static str, fields: &[syntax::Field]) -> Outcome<Fields> {
        FieldReader { resolver: self.resolver, locals: self.locals }.read(keyword, fields)
    }

    /// The list after `in`, in which square brackets hold a unit.
    fn variables(&mut self, runs: &[Run]) -> Outcome<(Option<Vec<Tree>>, Option<WrittenUnit>)> {
        let (mut variables, mut unit) = (Vec::new(), None);
        for run in runs {
            match &run.items[..] {
                [Item { token: Token::Square(inner), .. }] if inner.len() == 1 && unit.is_none() => {
                    unit = Some(read_unit(&inner[0])?)
                }
                items if bare_unit(items).is_some() && !self.resolver.can_read(run, self.locals) => {
                    let unit = format!("[{}]", excerpt(self.resolver.source, run.span));
                    let error = Diagnostic::input("a unit after `in` stands in square brackets").at(run.span);
                    return Err(error.hint(format!("write `in {unit}`")).replacement(unit).into());
                }
                _ => variables.push(self.tree(run)),
            }
        }
        Ok(((!variables.is_empty()).then_some(variables), unit))
    }

    fn constraint(&mut self, chain: &Chain) -> Outcome<Comparison> {
        match &chain.rest[..] {
            [right @ (Relation::Equal | Relation::AtLeast | Relation::AtMost, _)] => Ok(self.comparison(chain, right)),
            [] => advise("a constraint is an equation or an inequality", chain.span, "did you leave out `= 0`?"),
            [_] => refuse("a constraint is written with `=`, `>=` or `<=`", chain.span),
            _ => advise("a constraint has two sides", chain.span, "write a statement for each relation"),
        }
    }

    fn speed(&mut self, chain: &Chain) -> Outcome<Speed> {
        match (&chain.rest[..], chain.first.as_label()) {
            ([], _) => Ok(Speed { name: None, value: self.tree(&chain.first) }),
            ([(Relation::Equal, value)], Some(label)) => {
                let indices = label.indices.iter().map(|index| self.tree(index)).collect();
                Ok(Speed { name: Some((label.word.name, indices)), value: self.tree(value) })
            }
            _ => advise("expected a speed, or a name for one", chain.span, "write `θ'`, or `u = x' cos θ + y' sin θ`"),
        }
    }

    fn placement(&mut self, chain: &Chain) -> Outcome<Comparison> {
        match &chain.rest[..] {
            [right @ (Relation::Equal, _)] => Ok(self.comparison(chain, right)),
            _ => advise("a chart is made of equations", chain.span, "give each coordinate as in `x = l sin θ`"),
        }
    }

    fn claim(&mut self, claim: &Chain, negated: bool, statement: Span) -> Outcome<Claim> {
        let has_equation = claim.rest.len()
            > usize::from(
                !negated
                    && !matches!(claim.first.items[..], [Item { token: Token::Word(ref word), .. }, ..] if word.text == "conserved"),
            );
        if let Some(line) = with_where(&self.resolver.source[statement.start..statement.end]).filter(|_| has_equation) {
            let error = Diagnostic::input("the values of a claim follow `where`").at(claim.span);
            return Err(error.write(statement, &line).into());
        }
        match &claim.rest[..] {
            [] => self.property(&claim.first, negated),
            [_] if negated => {
                refuse("`not` goes with a property alone, such as `conserved(…)` or `stable(…)`", claim.span)
            }
            [right] => Ok(Claim::Comparison(self.comparison(claim, right))),
            _ => advise("a claim has two sides", claim.span, "write an `expect` for each relation"),
        }
    }

    fn property(&mut self, run: &Run, negated: bool) -> Outcome<Claim> {
        let Some((Item { token: Token::Word(word), .. }, rest)) = run.items.split_first() else {
            return advise("this is not a claim", run.span, Claim::KINDS);
        };
        let argument = match rest {
            [Item { token: Token::Round(arguments), .. }] if arguments.len() == 1 => arguments[0].as_run(),
            _ => None,
        };
        let error = Diagnostic::input("this is not a claim").at(run.span);
        let error = match (word.text.as_str(), argument) {
            ("holonomic", _) if rest.is_empty() => return Ok(Claim::Holonomic { negated }),
            ("scleronomic", _) if rest.is_empty() => return Ok(Claim::Scleronomic { negated }),
            ("conserved", Some(argument)) => return Ok(Claim::Conserved { value: self.tree(argument), negated }),
            ("stable" | "equilibrium" | "closed" | "open" | "stuck", _) if rest.len() == 1 => {
                return Ok(Claim::Holds { truth: self.tree(run), negated });
            }
            ("nonholonomic" | "non", _) => error.write(run.span, "not holonomic"),
            ("rheonomic", _) => error.write(run.span, "not scleronomic"),
            (text, _) => match nearest(text, PROPERTIES) {
                Some(near) => error.hint(format!("did you mean `{near}`?")).fix(Fix::Replace(word.span, near.into())),
                None => error.hint(Claim::KINDS),
            },
        };
        Err(error.into())
    }

    fn clause(&mut self, entries: &[Chain], context: Context) -> Clause {
        let span = entries.iter().map(|entry| entry.span).reduce(Span::to).unwrap_or_default();
        let entries =
            entries.iter().map(|entry| self.attempt(|parts| parts.entry(entry, context)).unwrap_or(Entry::Failed));
        Clause { entries: entries.collect(), span }
    }

    fn entry(&mut self, entry: &Chain, context: Context) -> Outcome<Entry> {
        match (&entry.rest[..], entry.first.as_label()) {
            ([], Some(label)) => {
                let indices = self.mention(&label, Namespace::Cases);
                Ok(Entry::Case { stem: label.word.name, indices, span: label.span })
            }
            _ if names_a_mode(entry) => {
                Ok(Entry::Value { target: self.tree(&entry.first), value: Node::whole(1).at(entry.span) })
            }
            ([(Relation::Equal, value)], _) => Ok(match self.function_head(&entry.first) {
                Some((function, arguments)) => {
                    let value = self.resolver.tree(value, &[self.locals, &arguments].concat());
                    Entry::Function { function, arguments, value }
                }
                None => {
                    let (target, value) = (self.tree(&entry.first), self.resolver.read(value, self.locals, context));
                    self.resolver.suspicions.mark_as_given(value.span);
                    Entry::Value { target, value }
                }
            }),
            ([(Relation::About, value)], _) => {
                self.resolver.has_later_notation = true;
                Ok(Entry::Guess {
                    target: self.tree(&entry.first),
                    value: self.resolver.read(value, self.locals, context),
                })
            }
            ([_], _) => {
                let typed = &self.resolver.source[entry.span.start..entry.span.end];
                let hint = match typed.split_once("->") {
                    Some((name, value)) => format!("write `{} = {}`", name.trim(), value.trim()),
                    None => format!("state a range on a line of its own: `assume {typed}`"),
                };
                advise("values are given with `=`", entry.span, hint)
            }
            _ => advise(
                "expected the name of a case, or one equation",
                entry.span,
                "separate the entries with commas: `m = 1, l = 2`",
            ),
        }
    }

    /// The function and the names of its arguments, if the run is `f(x)`.
    fn function_head(&mut self, run: &Run) -> Option<(Tree, Vec<Name>)> {
        let (Item { token: Token::Round(arguments), .. }, head) = run.items.split_last()? else { return None };
        let name_of =
            |own: &syntax::Argument| Some(own.as_run()?.as_label().filter(|label| label.indices.is_empty())?.word.name);
        let arguments = arguments.iter().map(name_of).collect::<Option<Vec<_>>>()?;
        let label = Run { items: head.to_vec(), span: run.span }.as_label()?;
        let (stem, symbols) = (&label.word.name, &self.resolver.symbols);
        let symbol = if label.indices.is_empty() { symbols.get(stem) } else { symbols.family(stem).next_back() };
        if symbol?.role != Role::Function || arguments.is_empty() {
            return None;
        }
        let (name, indices) = (Node::Name(stem.clone()).at(label.word.span), self.mention(&label, Namespace::Values));
        let function = if indices.is_empty() { name } else { Node::Index(Box::new(name), indices).at(run.span) };
        Some((function, arguments))
    }

    /// Records the use of a name that stands alone, and reads its indices.
    fn mention(&mut self, label: &Label, namespace: Namespace) -> Vec<Tree> {
        self.resolver.symbols.mention(Mention::of(label, namespace));
        label.indices.iter().map(|index| self.tree(index)).collect()
    }

    fn note(&mut self, part: &Prose) -> Outcome<NotePart> {
        let chain = match part {
            Prose::Text(text) => return Ok(NotePart::Text(text.clone())),
            Prose::Maths(chain) => chain,
        };
        NESTING.check(chain.rest.len(), chain.span)?;
        let mut tree = |run| self.resolver.tree_in_note(run, self.locals);
        let first = tree(&chain.first);
        let rest = chain.rest.iter().map(|(relation, run)| (*relation, tree(run))).collect();
        Ok(NotePart::Maths(Relations { first, rest, span: chain.span }))
    }
}
