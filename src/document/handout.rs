//! What a file says to its readers, in its order: the problem, the lettered questions, the notes and the figures.

use super::prose::prose;
use super::wording::{asserted, described};
use super::{Block, Equation, Illustration, Prose, Side, Writer};
use crate::derivation::Ground;
use crate::expr::{Kind, Relation, Written};
use crate::model::{Asked, Assertion, FigureKind, Item, ItemKind, NotePiece, Property};
use crate::verify::Verdict;

pub enum Entry<'a> {
    Note(&'a [NotePiece]),
    Figure(&'a Illustration),
    /// With its place among the results and the claims that are asked for.
    Part(usize, Asked),
}

pub fn paragraphs(pieces: &[NotePiece]) -> Vec<Prose> {
    let mut all = vec![prose![]];
    for piece in pieces {
        let parts: Vec<Prose> = match piece {
            NotePiece::Text(text) => text.split('\n').map(Prose::from).collect(),
            NotePiece::Maths(maths) => vec![maths.into()],
        };
        for (place, part) in parts.into_iter().enumerate() {
            let before = if place == 0 { all.pop() } else { None };
            all.push(prose![before, part]);
        }
    }
    all
}

/// a to z, then aa.
pub fn letter(place: usize) -> String {
    let last = char::from(b'a' + (place % 26) as u8);
    if place < 26 { last.to_string() } else { format!("{}{last}", letter(place / 26 - 1)) }
}

impl<'a> Writer<'a> {
    pub fn is_lettered(&self) -> bool {
        let has_asks = || self.system.handout.items.iter().any(|own| matches!(own.kind, ItemKind::Ask(..)));
        self.options.number.is_some() || self.options.only.is_none() && has_asks()
    }

    pub fn statement(&mut self) {
        self.system.handout.problem.iter().flat_map(|own| paragraphs(own)).for_each(|own| self.say(own));
    }

    /// Each item, with its figure if it is one that the report shows.
    fn items(&self) -> impl Iterator<Item = (&'a Item, Option<&'a Illustration>)> + use<'a> {
        let mut figures = self.figures.stated.iter();
        self.system.handout.items.iter().map(move |item| {
            (item, matches!(item.kind, ItemKind::Figure(..)).then(|| figures.next()?.as_ref()).flatten())
        })
    }

    /// A sketch that stands before every question belongs to the statement of the problem.
    fn is_opening(&self, item: &Item) -> bool {
        matches!(item.kind, ItemKind::Figure(FigureKind::Sketch, _)) && (item.after == 0 || self.options.sheet)
    }

    pub fn sketches(&mut self) {
        let stated: Vec<_> = self.items().filter(|own| self.is_opening(own.0)).filter_map(|own| own.1).collect();
        stated.into_iter().chain(&self.figures.sketch).for_each(|own| self.illustrate(own));
    }

    pub fn diagrams(&mut self) {
        self.figures.diagrams.iter().for_each(|own| self.illustrate(&own.1));
    }

    pub fn entries(&self) -> Vec<Entry<'a>> {
        let (mut all, mut parts) = (Vec::new(), 0..);
        let mut items = self.items().filter(|own| self.options.only.is_none() && !self.is_opening(own.0)).peekable();
        for question in 0..=self.system.questions.len() {
            while let Some((item, figure)) = items.next_if(|own| own.0.after <= question) {
                all.extend(match &item.kind {
                    ItemKind::Note(pieces) => Some(Entry::Note(pieces)),
                    ItemKind::Ask(_, Some(claim @ Asked::Claim(_))) => {
                        parts.next().map(|place| Entry::Part(place, *claim))
                    }
                    _ => figure.map(Entry::Figure),
                });
            }
            if question < self.system.questions.len() && self.options.wants(question) {
                all.extend(parts.next().map(|place| Entry::Part(place, Asked::Result(question))));
            }
        }
        all
    }

    pub fn wording(&self, asked: Asked) -> Vec<Prose> {
        match (self.system.handout.wording_of(asked), asked) {
            (None, Asked::Result(place)) => vec![self.task(&self.system.questions[place])],
            (pieces, _) => paragraphs(pieces.unwrap_or_default()),
        }
    }

    pub fn ask(&mut self, place: usize, asked: Asked) {
        let mut wording = self.wording(asked).into_iter();
        self.push(Block::Part(letter(place), wording.next().unwrap_or_default()));
        wording.for_each(|own| self.say(own));
    }

    /// All but the answer to a `derive`.
    pub fn enter(&mut self, entry: &Entry) {
        match *entry {
            Entry::Note(pieces) => paragraphs(pieces).into_iter().for_each(|own| self.say(own)),
            Entry::Figure(figure) => self.illustrate(figure),
            Entry::Part(place, asked) if self.is_lettered() => {
                self.ask(place, asked);
                if let Asked::Claim(claim) = asked {
                    self.shown(claim);
                }
            }
            Entry::Part(..) => {}
        }
    }

    /// The answer to a claim that is asked for.
    fn shown(&mut self, place: usize) {
        let claim = &self.system.claims[place];
        let ground = match self.report.verdicts[place] {
            Verdict::Proved(Ground::Identity) => "By the constraints and the equations of motion",
            Verdict::Proved(Ground::Conservation) => "By the conservation laws",
            Verdict::Proved(Ground::Uniqueness) => "By the equations of motion and the values at the start",
            Verdict::Proved(Ground::Structure) => "By the form of the constraints",
            Verdict::Proved(Ground::Phases) => "By the motion in each of its phases",
            Verdict::Supported(_) => "As far as numbers can show",
            Verdict::Refuted => return self.say(prose!["This does not hold: ", asserted(claim), " is refuted."]),
            Verdict::Undecided => return self.say(prose!["This was not decided: ", asserted(claim), "."]),
        };
        let given = (!claim.given.0.is_empty())
            .then(|| prose![", for ", self.given(&claim.given, super::results::MOST_VALUES)]);
        let (lead, noun) = (prose![ground, given, ","], |written| described(written, self.system));
        match (claim.written.kind(), &claim.assertion) {
            (Kind::Written(Written::Call(_, of)), Assertion::Has { property: Property::Conserved(_), negated }) => {
                let (of, verb) = (
                    noun(&of[0]).unwrap_or(prose![&of[0]]),
                    if *negated { " changes." } else { " has the rate zero." },
                );
                self.say(prose![lead, " ", of, verb]);
            }
            (
                Kind::Written(Written::Relation(left, relation, right)),
                Assertion::Equal(..) | Assertion::About { .. } | Assertion::AtLeast { .. },
            ) => {
                let of_rate =
                    || if let Kind::Rate(of) = left.kind() { Some(prose!["the rate of ", noun(of)?]) } else { None };
                match noun(left).or_else(of_rate).filter(|_| *relation == Relation::Equal) {
                    Some(noun) => self.say(prose![lead, " ", noun, " is ", right, "."]),
                    None => {
                        let sides = vec![Side { relation: *relation, ..Side::equal(right) }];
                        self.show(lead, vec![Equation { left: left.into(), sides }]);
                    }
                }
            }
            _ => self.say(prose![lead, " this holds: ", asserted(claim), "."]),
        }
    }
}
