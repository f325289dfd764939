//! The smallest operands: names, brackets, and functions with their arguments.

use super::precedence::misplaced;
use super::reader::{Context, Read, Reader};
use crate::diagnostic::{Diagnostic, Span};
use crate::expr::quantity::ArgumentType;
use crate::expr::{Function, Name, Relation};
use crate::resolve::builtin::Builtin;
use crate::resolve::lexeme::{Cursor, Lexeme, Meaning};
use crate::resolve::symbols::{Mention, Namespace};
use crate::resolve::tree::{Node, Tree};
use crate::syntax::limits::DERIVATIVES;
use crate::syntax::{Argument, Chain, Item, Names, Operator, Run, Token};

impl Reader<'_> {
    pub(super) fn primary(&mut self, cursor: &mut Cursor) -> Read<Tree> {
        let Some(lexeme) = cursor.peek() else {
            let last = cursor.text(cursor.at - 1..cursor.at);
            return Err(Diagnostic::input(format!("a value is missing after `{last}`")).at(cursor.last_span()));
        };
        if !lexeme.starts_operand() {
            return Err(misplaced(cursor, lexeme));
        }
        cursor.at += 1;
        let span = lexeme.span;
        match &lexeme.meaning {
            Meaning::Name { name, dots, initial } => Ok(named(cursor, name, *dots, *initial)),
            Meaning::Unspecified { name, dots } => self.unspecified(cursor, name, *dots),
            Meaning::Function(function) => self.function(cursor, *function),
            Meaning::Builtin(builtin) => self.builtin(cursor, *builtin),
            Meaning::Token(Token::Number(literal)) => Ok(Node::Number(literal.clone()).at(span)),
            Meaning::Token(Token::Bars(run)) => Ok(self.run(run)?.under(Node::Norm, span)),
            Meaning::Token(Token::Round(arguments)) => {
                if let [value, Argument::Given(entries, _)] = &arguments[..] {
                    return self.restricted(plain(value)?, entries, span);
                }
                let mut parts = self.plain_arguments(arguments)?;
                match parts.len() {
                    0 => Err(Diagnostic::input("these brackets are empty").at(span)),
                    1 => Ok(parts.remove(0).node.at(span)),
                    _ => Ok(Node::Vector(parts).at(span)),
                }
            }
            _ => {
                // The arguments of an unknown word have no known meaning either.
                cursor.take_if(|next| !next.spaced && matches!(next.token(), Some(Token::Round(_) | Token::Square(_))));
                Ok(Node::Failed.at(span))
            }
        }
    }

    fn plain_arguments(&mut self, arguments: &[Argument]) -> Read<Vec<Tree>> {
        arguments.iter().map(|argument| self.run(plain(argument)?)).collect()
    }

    fn unspecified(&mut self, cursor: &mut Cursor, name: &Name, dots: u32) -> Read<Tree> {
        let mut function = Node::Name(name.clone()).at(cursor.last_span());
        let start = cursor.at - 1;
        if let Some(index) = cursor.take_if(|next| matches!(next.token(), Some(Token::Square(_))) && !next.spaced) {
            function = self.touching(function, index)?.unwrap_or_else(|same| same);
        }
        let order = dots + std::iter::from_fn(|| cursor.take_if(Lexeme::is_prime)).count() as u32;
        DERIVATIVES.check(order as usize, cursor.span(start..cursor.at))?;
        let head = cursor.text(start..cursor.at);
        let Some(arguments @ [_, ..]) = cursor.take_if(|next| next.round().is_some()).and_then(Lexeme::round) else {
            let error = Diagnostic::input(format!("the function `{name}` takes one argument, in brackets"));
            return Err(error.at(cursor.span(start..cursor.at)).hint(format!("write `{head}(x)` or `{head}(t)`")));
        };
        let (arguments, span) = (self.plain_arguments(arguments)?, cursor.span(start..cursor.at));
        if order > 0 && arguments.len() > 1 {
            let error = Diagnostic::input("a prime does not say by which argument this is differentiated").at(span);
            return Err(error.hint(format!("write `diff({name}(…), x)`")));
        }
        Ok(Node::Unspecified { function: Box::new(function), order, arguments }.at(span))
    }

    fn function(&mut self, cursor: &mut Cursor, function: Function) -> Read<Tree> {
        let start = cursor.at - 1;
        let power = self.function_power(cursor, function, start)?;
        let arguments = match cursor.take_if(|next| next.round().is_some()).and_then(Lexeme::round) {
            Some(arguments) => self.plain_arguments(arguments)?,
            None => vec![self.bare_argument(cursor, function, start)?],
        };
        let span = cursor.span(start..cursor.at);
        if arguments.len() != if function == Function::Atan2 { 2 } else { 1 } {
            let (message, hint) = match function {
                Function::Atan2 => ("two arguments", "write `atan2(y, x)`".to_owned()),
                Function::Atan => ("one argument", "for the angle of a point, write `atan2(y, x)`".to_owned()),
                Function::Abs => ("one argument", "the length of a vector is `|(a, b)|`".to_owned()),
                _ => ("one argument", format!("write `{}(x)`", function.name())),
            };
            return Err(Diagnostic::input(format!("`{}` takes {message}", function.name())).at(span).hint(hint));
        }
        self.review().degrees(function, &arguments[0], span);
        let call = Node::Call(function, arguments).at(span);
        Ok(match power {
            Some(power) => call.raised(power),
            None => call,
        })
    }

    /// The 2 of `sin^2 θ`.
    fn function_power(&mut self, cursor: &mut Cursor, function: Function, start: usize) -> Read<Option<Tree>> {
        let Some(sign) = cursor.take_if(Lexeme::starts_power) else { return Ok(None) };
        let power = if let Some(Token::Superscript(power)) = sign.token() {
            Node::whole(*power).at(sign.span)
        } else {
            let minus = cursor.take_if(|next| next.operator() == Some(Operator::Minus));
            if let Some(next) = cursor.peek().filter(|next| matches!(next.meaning, Meaning::Function(_))) {
                return Err(misplaced(cursor, next));
            }
            let power = self.primary(cursor)?;
            if minus.is_some() { power.under(Node::Negated, sign.span) } else { power }
        };
        let is = |tree: &Tree, value: i32| matches!(&tree.node, Node::Number(literal) if literal.value == value);
        if is(&power, -1) || matches!(&power.node, Node::Negated(inner) if is(inner, 1)) {
            let end = cursor.at + usize::from(cursor.peek().is_some());
            let argument = cursor.text(cursor.at..end);
            let argument = if argument.starts_with('(') { argument } else { format!("({argument})") };
            let name = function.name();
            return Err(cursor.two_readings(start..end, &format!("a{name}{argument}"), &format!("1/{name}{argument}")));
        }
        Ok(Some(power))
    }

    /// One name or number, with its indices, `(0)` or degree sign.
    fn bare_argument(&mut self, cursor: &mut Cursor, function: Function, start: usize) -> Read<Tree> {
        let is_bare = |next: &Lexeme| match next.meaning {
            Meaning::Name { .. } | Meaning::Unknown => true,
            Meaning::Builtin(builtin) => builtin.arguments().contains(&0),
            _ => matches!(next.token(), Some(Token::Number(_) | Token::Bars(_))),
        };
        if !cursor.peek().is_some_and(is_bare) {
            let name = function.name();
            let error = Diagnostic::input(format!("`{name}` takes round brackets, or one bare name"));
            return Err(error.at(cursor.span(start..cursor.at)).hint(format!("write `{name}(…)`")));
        }
        let first = cursor.at;
        let mut argument = self.primary(cursor)?;
        if cursor.at > first + 1 && cursor.get(cursor.at - 1).is_some_and(Lexeme::is_prime) {
            cursor.at = first + 1;
        }
        while let Some(next) = cursor.peek().filter(|_| cursor.at < first + 8) {
            let longer = match next.meaning {
                Meaning::Degree => Ok(argument.under(Node::Degrees, next.span)),
                _ => self.touching(argument, next)?,
            };
            let done = longer.is_err();
            argument = longer.unwrap_or_else(|same| same);
            if done {
                break;
            }
            cursor.at += 1;
        }
        check_after_bare_argument(cursor, function, start, first)?;
        self.review().after_bare_argument(cursor, function, start, (first, &argument));
        Ok(argument)
    }

    fn builtin(&mut self, cursor: &mut Cursor, builtin: Builtin) -> Read<Tree> {
        let start = cursor.at - 1;
        let is_called = cursor.peek().is_some_and(|next| !next.spaced && next.round().is_some());
        let builtin =
            if builtin.name() == Builtin::MassMatrix.name() && !is_called { Builtin::MassMatrix } else { builtin };
        if builtin.arguments().contains(&0) {
            cursor.take_if(|next| next.round().is_some_and(<[_]>::is_empty));
            return Ok(Node::Builtin(builtin, Vec::new()).at(cursor.span(start..cursor.at)));
        }
        let arguments = cursor.take_if(|next| next.round().is_some()).and_then(Lexeme::round).unwrap_or_default();
        let span = cursor.span(start..cursor.at);
        if self.context == Context::Note && arguments.is_empty() {
            return Ok(Node::Builtin(builtin, Vec::new()).at(span));
        }
        if let Some(whole) = Names(self.scope.source).quantity(builtin.name()).filter(|_| arguments.is_empty()) {
            return Err(Diagnostic::input(format!("`{}` needs to know of what", builtin.name()))
                .at(span)
                .write(span, &whole));
        }
        if let Some(given @ Argument::Given(..)) = arguments.last() {
            let error = Diagnostic::input(format!("`{}` takes no `where`", builtin.name())).at(given.span());
            return Err(error.hint("put it after the closing bracket"));
        } else if !builtin.arguments().contains(&arguments.len()) {
            return Err(misuse(builtin, span));
        }
        if builtin == Builtin::Sum {
            return self.series(arguments, span);
        }
        let read =
            |(index, argument): (usize, &Argument)| match (builtin.argument_type(index, arguments.len()), argument) {
                (Some(ArgumentType::Steady), Argument::Chain(chain)) if chain.rest.is_empty() => {
                    self.label(&chain.first, Namespace::Cases, builtin)
                }
                (Some(ArgumentType::Expansion), Argument::Chain(chain)) if !chain.rest.is_empty() => {
                    self.equation(chain, builtin)
                }
                (Some(ArgumentType::Equation), Argument::Chain(chain))
                    if builtin.name() == "when" && names_a_mode(chain) =>
                {
                    self.run(&chain.first)
                }
                (Some(ArgumentType::Steady), Argument::Chain(chain)) => self.value_or_guess(chain, builtin),
                (Some(ArgumentType::Equation), Argument::Chain(chain)) => self.equation(chain, builtin),
                (
                    Some(
                        ArgumentType::Constraint
                        | ArgumentType::Constraints
                        | ArgumentType::Touch
                        | ArgumentType::Friction
                        | ArgumentType::Intermittent
                        | ArgumentType::Cause,
                    ),
                    _,
                ) => self.label(plain(argument)?, Namespace::Constraints, builtin),
                (Some(ArgumentType::Unknown), _) if builtin.name() == "solve" => self.unknowns(argument, builtin),
                _ => self.run(plain(argument)?),
            };
        Ok(Node::Builtin(builtin, arguments.iter().enumerate().map(read).collect::<Read<_>>()?).at(span))
    }

    fn restricted(&mut self, value: &Run, entries: &[Chain], span: Span) -> Read<Tree> {
        let mut all = vec![self.run(value)?];
        for entry in entries {
            all.push(match &entry.rest[..] {
                [] if entry.first.as_label().is_some() => self.label(&entry.first, Namespace::Cases, Builtin::Where)?,
                [(Relation::Equal | Relation::About, _)] => self.value_or_guess(entry, Builtin::Where)?,
                _ => return Err(Diagnostic::input("expected the name of a case, or one equation").at(entry.span)),
            });
        }
        Ok(Node::Builtin(Builtin::Where, all).at(span))
    }

    /// One, or several in brackets, each perhaps with a guess.
    fn unknowns(&mut self, argument: &Argument, builtin: Builtin) -> Read<Tree> {
        let Argument::Chain(Chain { first, rest, span }) = argument else {
            return Err(misuse(builtin, argument.span()));
        };
        match (&first.items[..], &rest[..]) {
            ([Item { token: Token::Round(all), .. }], []) if all.len() > 1 => {
                Ok(Node::Vector(all.iter().map(|one| self.unknowns(one, builtin)).collect::<Read<_>>()?).at(*span))
            }
            (_, []) => self.run(first),
            (_, [(Relation::About, guess)]) => {
                Ok(Node::Guess(Box::new(self.run(first)?), Box::new(self.run(guess)?)).at(*span))
            }
            _ => Err(misuse(builtin, *span).hint("a guess is written `x ≈ 3`")),
        }
    }

    fn label(&mut self, run: &Run, namespace: Namespace, builtin: Builtin) -> Read<Tree> {
        let label = run.as_label().ok_or_else(|| misuse(builtin, run.span))?;
        self.found.mentions.push(Mention::of(&label, namespace));
        Ok(Node::Label(label.word.name, self.runs(&label.indices)?).at(run.span))
    }

    fn value_or_guess(&mut self, chain: &Chain, builtin: Builtin) -> Read<Tree> {
        let [(Relation::About, guess)] = &chain.rest[..] else { return self.equation(chain, builtin) };
        Ok(Node::Guess(Box::new(self.run(&chain.first)?), Box::new(self.run(guess)?)).at(chain.span))
    }

    fn equation(&mut self, chain: &Chain, builtin: Builtin) -> Read<Tree> {
        let [(Relation::Equal, right)] = &chain.rest[..] else { return Err(misuse(builtin, chain.span)) };
        Ok(Node::Equation(Box::new(self.run(&chain.first)?), Box::new(self.run(right)?)).at(chain.span))
    }

    fn series(&mut self, arguments: &[Argument], span: Span) -> Read<Tree> {
        let [Argument::Range(range), term] = arguments else { return Err(misuse(Builtin::Sum, span)) };
        let (from, to) = (Box::new(self.run(&range.from)?), Box::new(self.run(&range.to)?));
        self.scope.locals.push(range.index.name.clone());
        let term = plain(term).and_then(|term| self.run(term));
        self.scope.locals.pop();
        Ok(Node::Series { index: range.index.name.clone(), from, to, term: Box::new(term?) }.at(span))
    }
}

/// Whether it is `closed(c)`, `open(c)` or `stuck(c)`, and no more.
pub(super) fn names_a_mode(chain: &Chain) -> bool {
    let [Item { token: Token::Word(word), .. }, Item { token: Token::Round(_), .. }] = &chain.first.items[..] else {
        return false;
    };
    chain.rest.is_empty() && ["closed", "open", "stuck"].contains(&word.text.as_str())
}

/// In `θ₀'` the prime comes first: it is the initial speed.
fn named(cursor: &mut Cursor, name: &Name, dots: u32, initial: bool) -> Tree {
    let mut tree = Node::Name(name.clone()).at(cursor.last_span());
    let primes =
        std::iter::from_fn(|| cursor.take_if(|next| initial && next.is_prime())).take(DERIVATIVES.most + 1).count();
    for _ in 0..dots as usize + primes {
        tree = tree.under(Node::Rate, cursor.last_span());
    }
    if initial { tree.under(Node::Initial, cursor.last_span()) } else { tree }
}

fn plain(argument: &Argument) -> Read<&Run> {
    argument.as_run().ok_or_else(|| {
        let what = match argument {
            Argument::Range(_) => "a range",
            Argument::Given(..) => "a `where` with no brackets of its own",
            Argument::Chain(_) => "an equation or inequality",
        };
        Diagnostic::input(format!("expected a value, but found {what}")).at(argument.span())
    })
}

fn misuse(builtin: Builtin, span: Span) -> Diagnostic {
    let error = Diagnostic::input(format!("`{}` does not take these arguments", builtin.name())).at(span);
    let error = match builtin {
        Builtin::Quantity(signature) => error.remark(format!("it is {}", signature.help)),
        Builtin::Max => error.hint("for the greatest value of E along the motion, write `maximum(E)`"),
        Builtin::Min => error.hint("for the least value of E along the motion, write `minimum(E)`"),
        _ => error,
    };
    error.hint(format!("write it as `{}`", builtin.usage()))
}

/// Refuses what could belong to the bare argument as well as to the function's value.
fn check_after_bare_argument(cursor: &Cursor, function: Function, start: usize, argument: usize) -> Read<()> {
    let (Some(next), at) = (cursor.peek(), cursor.at) else { return Ok(()) };
    let following = cursor.get(at + 1);
    let is_plain = |lexeme: &Lexeme| match &lexeme.meaning {
        Meaning::Name { .. } => true,
        Meaning::Builtin(builtin) => builtin.arguments().contains(&0),
        _ => lexeme.is_number() || matches!(lexeme.token(), Some(Token::Bars(_) | Token::Round(_))),
    };
    let set_apart = function != Function::Sqrt && cursor.get(argument).is_some_and(|first| first.spaced);
    let (length, joint) = match next.operator() {
        Some(Operator::Power) => (2, ""),
        Some(Operator::Over) if !next.spaced && following.is_some_and(|after| after.round().is_none()) => (2, ""),
        Some(Operator::Times) if !next.spaced && set_apart && following.is_some_and(is_plain) => (2, ""),
        None if next.is_prime() || next.starts_power() => (1, ""),
        None if is_plain(next) && next.round().is_none_or(|inside| inside.len() < 2) => (1, " "),
        _ => return Ok(()),
    };
    let end = if following.is_some() { at + length } else { at + 1 };
    let (head, inner, tail) = (cursor.text(start..argument), cursor.text(argument..at), cursor.text(at..end));
    let readings = (format!("{head}({inner}{joint}{tail})"), format!("{head}({inner}){joint}{tail}"));
    Err(cursor.two_readings(start..end, &readings.0, &readings.1))
}
