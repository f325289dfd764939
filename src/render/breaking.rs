//! Breaks a formula into lines at its outermost signs, opening brackets and fractions only where it must.

use super::layout::{Half, Joint, Node, Scripted};
use super::spelling::Spelling;

/// Shares of the line. Past `FULL`, a long term starts on a new line; what is narrower than `SHORT` is never opened.
const FULL: f32 = 0.5;
const SHORT: f32 = 0.3;

#[derive(Clone, Copy)]
pub struct Measure<'a> {
    pub spelling: &'a dyn Spelling,
    pub width: f32,
    /// How much less room there is on the lines after the first.
    pub indent: f32,
    /// Typed lines end in the sign, which tells the parser that they go on. Typeset lines start with it.
    pub sign_trails: bool,
}

impl Measure<'_> {
    pub fn lines(self, node: &Node) -> Vec<Node> {
        let mut breaker = Breaker { measure: self, lines: Vec::new(), line: Vec::new(), used: 0.0 };
        breaker.place(node, 0.0);
        breaker.lines.push(Node::Row(breaker.line));
        breaker.lines
    }

    fn of(self, nodes: &[Node]) -> f32 {
        nodes.iter().map(|node| self.spelling.width(node)).sum()
    }
}

struct Breaker<'a> {
    measure: Measure<'a>,
    lines: Vec<Node>,
    line: Vec<Node>,
    used: f32,
}

impl Breaker<'_> {
    fn push(&mut self, node: Node) {
        self.used += self.measure.spelling.width(&node);
        self.line.push(node);
    }

    /// `tail` is the room needed by what cannot be parted from the node's end.
    fn place(&mut self, node: &Node, tail: f32) {
        let fits = self.used + self.measure.spelling.width(node) + tail <= self.measure.width;
        match if fits { None } else { self.opened(node) } {
            Some(row) => self.row(&row, tail),
            None => self.push(node.clone()),
        }
    }

    fn row(&mut self, row: &[Node], tail: f32) {
        let mut joint = None;
        for piece in row.split_inclusive(|node| breaks_at(node).is_some()) {
            let next = piece.last().and_then(breaks_at);
            let part = &piece[..piece.len() - usize::from(next.is_some())];
            let tail = match next {
                None => tail,
                Some(next) if self.trails(next) => self.measure.of(&[Node::Joint(spelt_out(next))]),
                Some(_) => 0.0,
            };
            if let Some(joint) = joint {
                self.join(joint, part, tail);
            }
            for (place, node) in part.iter().enumerate() {
                self.place(node, tail + self.measure.of(&part[place + 1..]).min(SHORT * self.measure.width));
            }
            joint = next;
        }
    }

    fn trails(&self, joint: Joint) -> bool {
        self.measure.sign_trails || joint == Joint::Comma
    }

    /// Writes the joint before `part`, on this line or at a break.
    fn join(&mut self, joint: Joint, part: &[Node], tail: f32) {
        let Measure { width, indent, .. } = self.measure;
        let size = self.measure.of(part);
        let needed = self.measure.of(&[Node::Joint(joint)]) + size + tail;
        let is_better_opened = match joint {
            Joint::Beside | Joint::Dot => size > SHORT * width,
            _ => indent + needed > width,
        };
        let is_line_empty = self.line.is_empty();
        if is_line_empty || self.used + needed <= width || is_better_opened && self.used <= FULL * width {
            return self.push(Node::Joint(joint));
        }
        let sign = Node::Joint(spelt_out(joint));
        if self.trails(joint) {
            self.push(sign.clone());
        }
        self.lines.push(Node::Row(std::mem::take(&mut self.line)));
        self.used = indent;
        if !self.trails(joint) {
            self.push(sign);
        }
    }

    /// The same formula as a row that can be broken.
    fn opened(&self, node: &Node) -> Option<Vec<Node>> {
        match node {
            Node::Row(row) => Some(row.clone()),
            Node::Fenced(fence, inner) => {
                let half = |opens| Node::Half(Half { fence: *fence, opens, tall: inner.is_tall() });
                Some(vec![half(true), (**inner).clone(), half(false)])
            }
            Node::Scripted(scripted) => {
                let mut row = self.opened(&scripted.base)?;
                let base = row.pop()?;
                row.push(Node::Scripted(Box::new(Scripted { base, ..(**scripted).clone() })));
                Some(row)
            }
            Node::Fraction(above, below) => Some(self.unstacked(above, below)),
            Node::Root(_) | Node::Matrix(_) => Some(vec![node.flattened()]),
            _ => None,
        }
    }

    /// A long fraction as a short one times a bracket, or else as a product with an inverse.
    fn unstacked(&self, above: &Node, below: &Node) -> Vec<Node> {
        let is_short = |nodes: &[Node]| self.measure.of(nodes) <= FULL * self.measure.width;
        let beside = Node::Joint(Joint::Beside);
        let fraction = |above| Node::Fraction(Box::new(above), Box::new(below.clone()));
        let is_sum = matches!(above, Node::Row(row) if row.iter().any(is_additive));
        let factor = if is_sum { above.clone().bracketed() } else { above.clone() };
        if !is_short(std::slice::from_ref(below)) {
            return vec![factor, beside, below.clone().bracketed().raised(Node::digits(1).negated())];
        }
        if let Node::Row(row) = &factor
            && let [front @ .., Node::Joint(Joint::Beside), last @ Node::Fenced(..)] = row.as_slice()
            && is_short(front)
        {
            return vec![fraction(Node::Row(front.to_vec())), beside, last.clone()];
        }
        let joint = if matches!(factor.first(), Node::Digits(_) | Node::Coefficient(..)) {
            Node::Joint(Joint::Dot)
        } else {
            beside
        };
        vec![fraction(Node::digits(1)), joint, factor]
    }
}

fn is_additive(node: &Node) -> bool {
    matches!(node, Node::Joint(Joint::Plus | Joint::Minus))
}

fn breaks_at(node: &Node) -> Option<Joint> {
    match node {
        Node::Joint(Joint::TightSlash | Joint::Argument | Joint::Thin) => None,
        Node::Joint(joint) => Some(*joint),
        _ => None,
    }
}

fn spelt_out(joint: Joint) -> Joint {
    if joint == Joint::Beside { Joint::Times } else { joint }
}
