//! Sums, products, powers and what follows an operand. Whatever has two readings is refused.

use super::reader::{Read, Reader};
use crate::diagnostic::Diagnostic;
use crate::expr::Name;
use crate::resolve::lexeme::{Cursor, Lexeme, Meaning};
use crate::resolve::tree::{Link, Node, Tree};
use crate::syntax::limits::NESTING;
use crate::syntax::{Argument, Literal, Operator, Token};

impl Reader<'_> {
    /// Reads to the end of the run.
    pub(super) fn sum(&mut self, cursor: &mut Cursor) -> Read<Tree> {
        let mut terms = Vec::new();
        while let Some(next) = cursor.peek() {
            if !terms.is_empty() && !matches!(next.operator(), Some(Operator::Plus | Operator::Minus)) {
                return Err(misplaced(cursor, next));
            }
            let negative = signs(cursor);
            let term = self.term(cursor)?;
            terms.push(if negative { term.under(Node::Negated, next.span) } else { term });
        }
        Ok(if terms.len() == 1 { terms.remove(0) } else { Node::Sum(terms).at(cursor.span(0..cursor.at)) })
    }

    fn term(&mut self, cursor: &mut Cursor) -> Read<Tree> {
        let start = cursor.at;
        let mut factors = vec![(Link::Times, self.factor(cursor, 0)?)];
        let (mut latest, mut nested) = (start, 0);
        while let Some(next) = cursor.peek() {
            if let Meaning::Unit(unit) = &next.meaning {
                self.attach(&mut factors, unit, next.span);
                cursor.at += 1;
                continue;
            }
            let link = match next.operator() {
                Some(Operator::Times) => Link::Times,
                Some(Operator::Over) => Link::Over,
                Some(Operator::Dot) => Link::Dot,
                Some(Operator::Cross) => Link::Cross,
                None if next.starts_operand() => Link::Times,
                _ => break,
            };
            let head = next.round().map(|_| factors.len() - 1);
            if next.operator().is_some() {
                cursor.at += 1;
            } else if next.is_number() && cursor.at == latest + 1 && cursor.get(latest).is_some_and(Lexeme::is_number) {
                let error = Diagnostic::input("two numbers stand side by side").at(cursor.span(latest..cursor.at + 1));
                return Err(error.hint("write a number without spaces, or put an operator between the two"));
            }
            nested += usize::from(link != Link::Times);
            NESTING.check(nested, next.span)?;
            let before = std::mem::replace(&mut latest, cursor.at);
            let after_divisor = factors.last().is_some_and(|(link, _)| *link == Link::Over);
            factors.push((link, self.factor(cursor, 0)?));
            if let Some(head) = head {
                self.review().call(cursor, before..latest, &factors[head].1, &factors[head + 1].1);
            }
            if link == Link::Over {
                let is_fraction = !after_divisor && is_fraction(cursor, before, latest)?;
                self.check_after_divisor(cursor, start, latest, is_fraction)?;
                if is_fraction {
                    fold_fraction(&mut factors);
                }
            }
        }
        let span = cursor.span(start..cursor.at);
        Ok(if factors.len() == 1 { factors.remove(0).1 } else { Node::Product(factors).at(span) })
    }

    /// Only a number over a number, and then a space, may go on with another factor.
    fn check_after_divisor(
        &mut self,
        cursor: &mut Cursor,
        start: usize,
        divisor: usize,
        is_fraction: bool,
    ) -> Read<()> {
        if !cursor.peek().is_some_and(|next| next.starts_operand() && !(is_fraction && next.spaced)) {
            return Ok(());
        }
        let rest = cursor.at;
        while cursor.peek().is_some_and(Lexeme::starts_operand) {
            self.factor(cursor, 0)?;
        }
        let (above, below, after) =
            (cursor.text(start..divisor - 1), cursor.text(divisor..rest), cursor.text(rest..cursor.at));
        let readings = (format!("{above}/({below} {after})"), format!("({above}/{below}) {after}"));
        Err(cursor.two_readings(start..cursor.at, &readings.0, &readings.1))
    }

    /// A power, with the signs that may follow an operator.
    pub(super) fn factor(&mut self, cursor: &mut Cursor, depth: usize) -> Read<Tree> {
        let start = cursor.at;
        let negative = signs(cursor);
        let base_start = cursor.at;
        let mut tree = self.operand(cursor)?;
        if cursor.operator() == Some(Operator::Power) {
            NESTING.check(depth + 1, tree.span)?;
            cursor.at += 1;
            let exponent_start = cursor.at;
            let exponent = self.factor(cursor, depth + 1)?;
            check_fractional_exponent(cursor, base_start, exponent_start)?;
            self.review().after_exponent(cursor, (base_start, &tree), (exponent_start, &exponent));
            tree = tree.raised(exponent);
        }
        Ok(if negative { tree.under(Node::Negated, cursor.span(start..start + 1)) } else { tree })
    }

    /// A primary with its primes, indices, superscripts and `(0)`.
    fn operand(&mut self, cursor: &mut Cursor) -> Read<Tree> {
        let mut tree = self.primary(cursor)?;
        let mut count = 0;
        while let Some(next) = cursor.peek() {
            tree = match (&next.meaning, next.token()) {
                (Meaning::Degree, _) => tree.under(Node::Degrees, next.span),
                (_, Some(Token::Prime)) => tree.under(Node::Rate, next.span),
                (_, Some(Token::Superscript(power))) => tree.raised(Node::whole(*power).at(next.span)),
                _ => match self.touching(tree, next)? {
                    Ok(longer) => longer,
                    Err(same) => return Ok(same),
                },
            };
            cursor.at += 1;
            count += 1;
            NESTING.check(count, next.span)?;
        }
        Ok(tree)
    }

    /// The tree with the index, `(0)` or `(t)` that `next` is; or else the tree as it was.
    pub(super) fn touching(&mut self, tree: Tree, next: &Lexeme) -> Read<Result<Tree, Tree>> {
        let span = tree.span.to(next.span);
        Ok(match next.token().filter(|_| !next.spaced) {
            Some(Token::Square(runs)) => Ok(match tree.node {
                Node::Index(base, mut indices) => {
                    indices.extend(self.runs(runs)?);
                    Node::Index(base, indices).at(span)
                }
                _ => Node::Index(Box::new(tree), self.runs(runs)?).at(span),
            }),
            Some(Token::Round(arguments)) => match sole_token(arguments) {
                Some(Token::Number(literal)) if literal.value == 0 => Ok(tree.under(Node::Initial, span)),
                Some(Token::Word(word)) if word.name == Name::new("t") => Ok(tree.under(Node::Present, span)),
                Some(Token::Number(_)) if self.is_motion(&tree) => return Err(self.at_other_time(&tree, next)),
                _ => Err(tree),
            },
            _ => Err(tree),
        })
    }

    fn is_motion(&self, tree: &Tree) -> bool {
        match &tree.node {
            Node::Name(name) => self.scope.symbols.role(name).is_some_and(|role| role.is_coordinate()),
            node => matches!(node, Node::Rate(_)),
        }
    }

    fn at_other_time(&self, tree: &Tree, bracket: &Lexeme) -> Diagnostic {
        let (value, time) = (self.scope.quote(tree.span), self.scope.quote(bracket.span));
        let time = time.trim_matches(['(', ')']);
        Diagnostic::input(format!(
            "`{value}({time})` has two readings: `{value} where t = {time}` and `{value} * {time}`"
        ))
        .at(tree.span.to(bracket.span))
        .hint("write the one that you mean")
    }
}

fn sole_token(arguments: &[Argument]) -> Option<&Token> {
    let [argument] = arguments else { return None };
    let [item] = &argument.as_run()?.items[..] else { return None };
    Some(&item.token)
}

/// Takes any signs, and says whether they come to a minus.
fn signs(cursor: &mut Cursor) -> bool {
    let is_sign = |lexeme: &Lexeme| matches!(lexeme.operator(), Some(Operator::Plus | Operator::Minus));
    let signs = std::iter::from_fn(|| cursor.take_if(is_sign));
    signs.filter(|sign| sign.operator() == Some(Operator::Minus)).count() % 2 == 1
}

/// Whether the factors that start at these indices, and end at the cursor, are a number over a number.
fn is_fraction(cursor: &Cursor, above: usize, below: usize) -> Read<bool> {
    let is_number = |index| cursor.get(index).is_some_and(Lexeme::is_number);
    if below != above + 2 || !is_number(above) || !is_number(below) {
        return Ok(false);
    }
    if cursor.get(below + 1).is_some_and(|next| matches!(next.meaning, Meaning::Degree)) {
        let (a, b) = (cursor.text(above..above + 1), cursor.text(below..below + 1));
        return Err(cursor.two_readings(above..cursor.at, &format!("({a}/{b})°"), &format!("{a}/({b}°)")));
    }
    Ok(cursor.at == below + 1)
}

/// Makes one number of the last two factors where they are whole: `1/2` in `1/2 m v^2`.
fn fold_fraction(factors: &mut Vec<(Link, Tree)>) {
    let whole = |tree: &Tree| match &tree.node {
        Node::Number(Literal { value, last_place: None, .. }) if value.is_integer() && *value != 0 => {
            Some(value.clone())
        }
        _ => None,
    };
    let [.., (_, above), (_, below)] = &mut factors[..] else { return };
    if let (Some(numerator), Some(denominator)) = (whole(above), whole(below)) {
        let fraction = Literal { value: numerator / denominator, last_place: None, exponent_letter: None };
        *above = Node::Number(fraction).at(above.span.to(below.span));
        factors.pop();
    }
}

/// `x^1/2` and `x^3/2` are how people write roots; `l^2/3` and `x^4/4` are not.
fn check_fractional_exponent(cursor: &Cursor, base: usize, exponent: usize) -> Read<()> {
    let whole = |index: usize| match cursor.get(index)?.token()? {
        Token::Number(Literal { value, last_place: None, .. }) => Some(value.numer()),
        _ => None,
    };
    let slash = cursor.at;
    let tight = |index| cursor.get(index).is_some_and(|lexeme| !lexeme.spaced);
    if cursor.operator() != Some(Operator::Over) || !tight(slash) || !tight(slash + 1) || slash > exponent + 2 {
        return Ok(());
    }
    match (whole(slash - 1), whole(slash + 1)) {
        (Some(above), Some(below)) if *above == 1 || (above.is_odd() && *below == 2) => {
            let (raised, above) = (cursor.text(base..exponent - 1), cursor.text(exponent..slash));
            let readings = (format!("{raised}^({above}/{below})"), format!("({raised}^{above})/{below}"));
            Err(cursor.two_readings(base..slash + 2, &readings.0, &readings.1))
        }
        _ => Ok(()),
    }
}

/// The error for a lexeme where an operand or an operator should be.
pub(super) fn misplaced(cursor: &Cursor, lexeme: &Lexeme) -> Diagnostic {
    let index = cursor.at;
    let shown = cursor.text(index..index + 1);
    let error = Diagnostic::input(format!("`{shown}` cannot stand here")).at(lexeme.span);
    let doubled = index > 0 && cursor.get(index - 1).is_some_and(|before| before.operator() == lexeme.operator());
    match (&lexeme.meaning, lexeme.token()) {
        (_, Some(Token::Square(runs))) if runs.len() > 1 || index == 0 => {
            error.hint("brackets are round here: `(a, b)`")
        }
        (_, Some(Token::Square(_))) => {
            error.hint("an index touches its name, as in `v[1]`; a unit follows a number, as in `200 [g]`")
        }
        (_, Some(Token::Operator(Operator::Over))) if doubled => error.hint("a comment starts with `#`"),
        (_, Some(Token::Operator(_))) => error.hint("an operator needs a value on each side"),
        (Meaning::Degree, _) => error.hint("degrees follow a number: `30 deg`, `30°`"),
        _ => error.hint("it must follow the value that it applies to"),
    }
}
