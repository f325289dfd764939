//! The fields of bodies, frames and parts.

use super::resolver::Resolver;
use crate::diagnostic::{Diagnostic, Fix, Span};
use crate::expr::Name;
use crate::expr::quantity::Figure;
use crate::resolve::log::{Outcome, advise, refuse};
use crate::resolve::statement::{Field, Fields, Rotation, WrittenTurn};
use crate::resolve::symbols::{Mention, Namespace, Role};
use crate::resolve::tree::{Node, Tree};
use crate::syntax::limits::NESTING;
use crate::syntax::spelling::nearest;
use crate::syntax::{self, Item, Operator, PartKind, Run, Token};

const TURNS: &str =
    "a rotation is a product of turns, as in `rz(φ) rx(θ) rz(ψ)`, `rot((0, 1, 1), θ)` or `quaternion(a, b, c, d)`";
const SHAPES: &str =
    "the shapes are `bar(l)`, `box(a, b)`, `box(a, b, c)`, `disc(a)`, `hoop(a)`, `ball(a)` and `shell(a)`";

/// Words that people reach for, and the field or shape that does the job.
#[rustfmt::skip]
const SYNONYMS: [(&str, &str); 28] = [
    ("position", "at"), ("pos", "at"), ("m", "mass"), ("k", "stiffness"), ("constant", "stiffness"), ("l", "length"),
    ("natural", "length"), ("rest", "length"), ("via", "over"), ("through", "over"), ("pulley", "over"),
    ("mu", "friction"), ("μ", "friction"), ("rough", "friction"), ("rolls", "rolling"), ("outside", "on"),
    ("disk", "disc"), ("cylinder", "disc"), ("sphere", "ball"), ("rod", "bar"), ("stick", "bar"), ("ring", "hoop"),
    ("plate", "box"), ("rectangle", "box"), ("e", "restitution"), ("bounce", "restitution"), ("elastic", "restitution"),
    ("at", "on"),
];

/// The fields of the statement with this keyword.
pub fn allowed(keyword: &str) -> &'static [Field] {
    use Field::*;
    match keyword {
        "particle" => &[Mass, At, On, Exchange],
        "body" => &[Mass, At, Inertia, Angle, Rotation, Shape, On],
        "frame" => &[At, Angle, Rotation, On],
        "rod" => &[From, To, Length],
        "string" => &[From, Over, To, Length, Restitution, Sticks],
        "spring" => &[From, To, Stiffness, Length, Damping, Angle],
        "surface" => &[Through, Normal, Centre, Radius, On],
        "contact" => &[Of, On, Inside, Rolling, Friction, Restitution, Sticks],
        "impulse" => &[On, Of],
        "constraint" => &[Friction, Restitution, Sticks],
        _ => &[],
    }
}

fn meant(word: &str, known: &[String]) -> Option<String> {
    let synonym = SYNONYMS.iter().find(|(own, meant)| *own == word && known.iter().any(|one| one == meant));
    synonym.map(|(_, meant)| meant.to_string()).or_else(|| nearest(word, known).cloned())
}

pub struct FieldReader<'r, 'a> {
    pub resolver: &'r mut Resolver<'a>,
    pub locals: &'r [Name],
}

impl FieldReader<'_, '_> {
    pub fn read(&mut self, keyword: &'static str, written: &[syntax::Field]) -> Outcome<Fields> {
        let (mut fields, mut seen) = (Fields { keyword, ..Fields::default() }, Vec::new());
        for syntax::Field { word, value } in written {
            let field = field_named(&fields, word)?;
            if field != Field::Over && seen.contains(&field) {
                return refuse(format!("`{}` is given twice", word.text), word.span);
            }
            seen.push(field);
            value.iter().try_for_each(|run| self.check_commas(&fields, run, written))?;
            match (field, value) {
                (Field::Rolling, None) => fields.rolling = Some(word.span),
                (Field::Sticks, None) => fields.sticks = Some(word.span),
                (Field::Rolling | Field::Sticks, Some(run)) => {
                    return advise(format!("`{}` stands alone", word.text), run.span, "leave this out");
                }
                (_, None) => {
                    return Err(fields
                        .explained(Diagnostic::input(format!("`{}` needs a value", word.text)).at(word.span))
                        .into());
                }
                (Field::Rotation, Some(run)) => fields.rotation = Some(self.rotation(run)?),
                (Field::Shape, Some(run)) => fields.shape = Some(self.shape(run)?),
                (Field::On | Field::Inside, Some(run)) => {
                    fields.values.push((field, self.surface_or_value(run, keyword)?))
                }
                (_, Some(run)) => fields.values.push((field, self.tree(run))),
            }
        }
        Ok(fields)
    }

    fn tree(&mut self, run: &Run) -> Tree {
        self.resolver.tree(run, self.locals)
    }

    /// The word of a field that is not given, within the value of another.
    fn check_commas(&self, fields: &Fields, run: &Run, written: &[syntax::Field]) -> Result<(), Diagnostic> {
        let is_lost = |word: &syntax::Word, next: Option<&Item>| {
            allowed(fields.keyword).iter().any(|field| field.word() == word.text)
                && self.resolver.symbols.get(&word.name).is_none()
                && (word.text == "over" || written.iter().all(|own| own.word.text != word.text))
                && next.is_none_or(|next| next.spaced)
        };
        for (index, item) in run.items.iter().enumerate() {
            if let Token::Word(word) = &item.token
                && is_lost(word, run.items.get(index + 1))
            {
                let error = Diagnostic::input(format!("a comma is missing before `{}`", word.text));
                let comma = index.checked_sub(1).map(|before| {
                    let end = run.items[before].span.end;
                    Fix::Replace(Span { start: end, end: item.span.end }, format!(", {}", word.text))
                });
                return Err(fields.explained(comma.into_iter().fold(error.at(item.span), Diagnostic::fix)));
            }
        }
        Ok(())
    }

    fn surface_or_value(&mut self, run: &Run, keyword: &str) -> Outcome<Tree> {
        let Some(label) = run.as_label() else { return Ok(self.tree(run)) };
        let (symbols, name) = (&self.resolver.symbols, &label.word.name);
        let part = symbols.find(Namespace::Constraints, name).or(symbols.members(Namespace::Constraints, name).next());
        if !part.is_some_and(|part| matches!(part.role, Role::Part(PartKind::Surface, _))) {
            return Ok(self.tree(run));
        } else if keyword != "contact" && symbols.get(name).is_none() {
            let hint = format!("lay a thing on it in a statement of its own: `contact base: of …, on {name}`");
            return advise(format!("`on` takes a frame or a body here, and `{name}` is a surface"), run.span, hint);
        } else if keyword != "contact" {
            return Ok(self.tree(run));
        }
        self.resolver.symbols.mention(Mention::of(&label, Namespace::Constraints));
        let indices = label.indices.iter().map(|index| self.tree(index)).collect();
        Ok(Node::Label(label.word.name, indices).at(run.span))
    }

    fn shape(&mut self, run: &Run) -> Outcome<(Figure, Vec<Tree>, Span)> {
        let [Item { token: Token::Word(word), .. }, Item { token: Token::Round(arguments), .. }] = &run.items[..]
        else {
            return advise("a shape has its size in brackets", run.span, SHAPES);
        };
        let Some((figure, _)) = Figure::ALL.into_iter().find(|(_, name)| *name == word.text) else {
            let near = meant(&word.text, &Figure::ALL.map(|(_, name)| name.to_owned()));
            let error = Diagnostic::input(format!("`{}` is not a shape", word.text)).at(word.span);
            return Err(match near {
                Some(near) => error.did_you_mean(&near),
                None => error.hint(SHAPES),
            }
            .into());
        };
        let sizes: Option<Vec<&Run>> = arguments.iter().map(|argument| argument.as_run()).collect();
        match sizes
            .filter(|sizes| if figure == Figure::Box { (2..=3).contains(&sizes.len()) } else { sizes.len() == 1 })
        {
            Some(sizes) => Ok((figure, sizes.into_iter().map(|size| self.tree(size)).collect(), run.span)),
            None => advise(format!("`{}` does not take these sizes", word.text), run.span, SHAPES),
        }
    }

    fn rotation(&mut self, run: &Run) -> Outcome<Rotation> {
        let is_times = |item: &&Item| matches!(item.token, Token::Operator(Operator::Times | Operator::Dot));
        let items: Vec<_> = run.items.iter().filter(|item| !is_times(item)).collect();
        NESTING.check(items.len() / 2, run.span)?;
        let turn = |pair: &[&Item]| {
            let [Item { token: Token::Word(word), .. }, Item { token: Token::Round(arguments), .. }] = pair else {
                return refuse(TURNS, pair[0].span);
            };
            let axis = ["rx", "ry", "rz"].iter().position(|name| word.text.eq_ignore_ascii_case(name));
            let runs: Vec<&Run> =
                arguments.iter().map(syntax::Argument::as_run).collect::<Option<_>>().unwrap_or_default();
            match (axis, word.text.as_str(), &runs[..]) {
                (Some(axis), _, [angle]) => Ok(WrittenTurn::Principal(axis, self.tree(angle))),
                (_, "rot", [axis, angle]) => Ok(WrittenTurn::About(self.tree(axis), self.tree(angle))),
                (_, "quaternion", &[a, b, c, d]) => {
                    Ok(WrittenTurn::Quaternion(Box::new([a, b, c, d].map(|run| self.tree(run)))))
                }
                _ => refuse(TURNS, pair[0].span.to(pair[1].span)),
            }
        };
        if items.is_empty() {
            return refuse(TURNS, run.span);
        }
        Ok(Rotation { turns: items.chunks(2).map(turn).collect::<Outcome<_>>()?, span: run.span })
    }
}

fn field_named(fields: &Fields, word: &syntax::Word) -> Result<Field, Diagnostic> {
    let (keyword, text) = (fields.keyword, if word.text == "center" { "centre" } else { &word.text });
    let among = |keyword| allowed(keyword).iter().copied().find(|field| field.word() == text);
    if let Some(field) = among(keyword) {
        return Ok(field);
    }
    let error = |message| Diagnostic::input(message).at(word.span);
    let lacking = error(format!("a {keyword} has no `{text}`"));
    let words: Vec<String> = allowed(keyword).iter().map(|field| field.word()).collect();
    Err(match (keyword, text) {
        ("particle", _) if among("body").is_some() => lacking.hint("declare a rigid body with `body`"),
        ("particle" | "body", "radius") => {
            lacking.hint("a round body is a `body` with a shape, such as `shape disc(a)`")
        }
        ("body", "exchange") => lacking.hint("only a particle may gain or lose matter"),
        ("rod", "mass") => lacking.hint("a rod is light: a heavy one is a body, with `shape bar(l)`"),
        ("surface", "friction" | "restitution") => lacking.hint(format!("put the {text} on the `contact`")),
        ("surface", "angle") => {
            lacking.hint("a slope that rises to the right at the angle α has `normal (-sin α, cos α)`")
        }
        ("particle" | "body", "velocity" | "speed") => {
            lacking.hint("give a start in a case: `case given: x₀' = 3 m/s`")
        }
        ("constraint", _) => {
            let error = error(format!("expected `friction`, `restitution` or `sticks`, but found `{text}`"));
            match meant(text, &words) {
                Some(near) => error.did_you_mean(&near),
                None => error.hint("write a statement for each relation"),
            }
        }
        _ => {
            let (last, others) = words.split_last().expect("every statement has a field");
            let error = error(format!("expected `{}` or `{last}`, but found `{text}`", others.join("`, `")));
            fields.explained(meant(text, &words).into_iter().fold(error, |error, near| error.did_you_mean(&near)))
        }
    })
}
