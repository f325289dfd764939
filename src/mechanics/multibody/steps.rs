//! Nodes as formulas in steps. What is used twice gets a name, and the rest is written in place.

use rug::Rational;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::algebra::graph::{Graph, Id, Kinds, Node};
use crate::expr::{Expr, Kind, Name, Numeral};
use crate::model::System;

/// A longer part gets a name even if it is used once.
const LONGEST: usize = 20;
/// For divisors, and for all other steps; the first that the file does not use.
const LETTERS: [&[&str]; 2] = [&["d", "Δ", "δ", "Π"], &["z", "w", "ζ", "ξ", "η", "χ"]];

const PROVISIONAL: [&str; 2] = ["·divisor", "·step"];

/// Numbers the steps of one document.
pub struct Names<'a> {
    system: &'a System,
    /// Each with its last number.
    letters: [(&'static str, usize); 2],
}

/// A node without its sign.
#[derive(Clone)]
struct Written {
    form: Expr,
    symbols: usize,
    /// Whether the form is that of its negative.
    is_opposite: bool,
}

impl<'a> Names<'a> {
    pub fn new(system: &'a System) -> Self {
        let is_free = |letter: &&&str| system.declared.iter().all(|name| name.stem() != **letter);
        Self { system, letters: LETTERS.map(|own| (*own.iter().find(is_free).unwrap_or(&own[0]), 0)) }
    }

    fn next(&mut self, kind: usize) -> Name {
        let (letter, number) = &mut self.letters[kind];
        loop {
            *number += 1;
            let name = Name::subscripted(letter, *number);
            if !self.system.declares(&name) {
                return name;
            }
        }
    }

    /// A node with a label goes by that in the others. Its own formula is still spelt out, if it `is_open`.
    pub fn write(&mut self, graph: &Graph, roots: &[(Id, bool)], labels: &FxHashMap<Id, Name>) -> Vec<Expr> {
        let (nodes, mut uses) = (graph.below(roots.iter().map(|own| own.0)), FxHashMap::<Id, (usize, bool)>::default());
        roots.iter().for_each(|own| uses.entry(own.0.unsigned()).or_default().0 += 1);
        for node in nodes.iter().map(|id| graph.node(*id)) {
            for (place, input) in
                node.inputs().iter().enumerate().filter(|own| own.0 == 0 || *own.1 != node.inputs()[0])
            {
                let own = uses.entry(input.unsigned()).or_default();
                *own = (own.0 + 1, own.1 || place == 1 && matches!(node, Node::Div(_)));
            }
        }
        let is_root: FxHashMap<Id, bool> = roots.iter().map(|own| (own.0.unsigned(), own.1)).collect();
        let is_constant = |own: &&Id| !graph.has(**own, Kinds::MOVING);
        let constants: FxHashSet<Expr> =
            nodes.iter().filter(is_constant).filter_map(|own| Some(graph.as_symbol(*own)?.plain())).collect();
        let mut written: FxHashMap<Id, Written> = FxHashMap::default();
        for id in nodes {
            let (mut own, (count, is_divisor)) = (spelt(graph.node(id), &written, &constants), uses[&id]);
            let label = [id, -id].into_iter().find_map(|signed| Some((signed, labels.get(&signed)?.clone())));
            let is_whole = count == 1 && is_root.get(&id) == Some(&true);
            if !is_whole && !is_plain(&own.form) && (count > 1 || own.symbols > LONGEST || label.is_some()) {
                let (signed, name) =
                    label.unwrap_or_else(|| (if own.is_opposite { -id } else { id }, provisional(id, is_divisor)));
                let form = Expr::new(Kind::Defined(name, with_sign(&own, signed)));
                own = Written { form, symbols: 1, is_opposite: signed.is_negated() };
            }
            written.insert(id, own);
        }
        let root = |&(id, is_open): &(Id, bool)| match (with_sign(&written[&id.unsigned()], id), labels.get(&id)) {
            (form, Some(_)) if is_open && matches!(form.kind(), Kind::Defined(..)) => form.children()[0].clone(),
            (form, _) => form,
        };
        self.numbered(&Vec::from_iter(roots.iter().map(root)))
    }

    /// In the order in which a document lists them.
    fn numbered(&mut self, forms: &[Expr]) -> Vec<Expr> {
        let mut renamed: FxHashMap<&Expr, Expr> = FxHashMap::default();
        for node in Expr::nodes_of(forms) {
            let own = match node.kind() {
                Kind::Defined(name, value)
                    if let Some(kind) = PROVISIONAL.iter().position(|own| *own == name.stem()) =>
                {
                    Expr::new(Kind::Defined(self.next(kind), renamed[value].clone()))
                }
                _ => node.map_children(|child| renamed[child].clone()),
            };
            renamed.insert(node, own);
        }
        forms.iter().map(|own| renamed[own].clone()).collect()
    }
}

fn provisional(id: Id, is_divisor: bool) -> Name {
    Name::subscripted(PROVISIONAL[usize::from(!is_divisor)], format!("{id:?}"))
}

/// Such as a name, its sine or its square, for which a name would be no shorter.
fn is_plain(form: &Expr) -> bool {
    match form.kind() {
        Kind::Call(_, arguments) => arguments.iter().all(is_plain),
        Kind::Power(base, exponent) => is_plain(base) && exponent.is_integer(2),
        Kind::Sum(_) | Kind::Product(_) | Kind::Quotient(..) | Kind::Unspecified { .. } => false,
        _ => true,
    }
}

fn with_sign(own: &Written, id: Id) -> Expr {
    match own.form.kind() {
        _ if own.is_opposite == id.is_negated() => own.form.clone(),
        Kind::Sum(terms) => sum(terms.iter().map(|term| -term.clone()).collect()),
        _ => -own.form.clone(),
    }
}

fn is_negative(term: &Expr) -> bool {
    match term.kind() {
        Kind::Product(factors) => is_negative(&factors[0]),
        Kind::Quotient(above, _) => is_negative(above),
        _ => term.as_number().is_some_and(|own| *own < 0),
    }
}

/// It starts with a positive term if it has one.
fn sum(mut terms: Vec<Expr>) -> Expr {
    let first = terms.iter().position(|own| !is_negative(own)).unwrap_or(0);
    terms[..=first].rotate_right(1);
    Expr::sum(terms)
}

/// A number, parameters, other names, sums and then functions; each with its power.
fn product(factors: Vec<Expr>, constants: &FxHashSet<Expr>) -> Expr {
    let (mut number, mut powers) = (Rational::from(1), Vec::<(Expr, Rational)>::new());
    for factor in factors {
        let (base, power) = match factor.kind() {
            Kind::Number(value, _) => {
                number *= value;
                continue;
            }
            Kind::Power(base, exponent) if let Some(power) = exponent.as_number() => (base.clone(), power.clone()),
            _ => (factor, Rational::from(1)),
        };
        match powers.iter_mut().find(|own| own.0 == base) {
            Some(own) => own.1 += power,
            None => powers.push((base, power)),
        }
    }
    powers.sort_by_key(|(own, _)| {
        (
            matches!(own.kind(), Kind::Call(..)),
            matches!(own.kind(), Kind::Sum(_) | Kind::Quotient(..)),
            !constants.contains(own),
        )
    });
    Expr::product(
        [written_number(number)]
            .into_iter()
            .chain(powers.into_iter().map(|(base, power)| base.pow(Expr::number(power)))),
    )
}

/// Data stay decimals.
fn written_number(value: Rational) -> Expr {
    let ends =
        [2u32, 5].into_iter().fold(value.denom().clone(), |rest, prime| rest.remove_factor(&prime.into()).0) == 1;
    let numeral = if ends && *value.denom() > 16 { Numeral::Decimal } else { Numeral::Fraction };
    Expr::new(Kind::Number(value, numeral))
}

fn spelt(node: &Node, written: &FxHashMap<Id, Written>, constants: &FxHashSet<Expr>) -> Written {
    let inputs: Vec<&Written> = node.inputs().iter().map(|own| &written[&own.unsigned()]).collect();
    let signed = || inputs.iter().zip(node.inputs()).map(|(own, id)| with_sign(own, *id));
    let (mut is_opposite, symbols) = (false, inputs.iter().map(|own| own.symbols).sum::<usize>().max(1));
    let form = match node {
        Node::Undefined => Expr::number(1) / Expr::number(0),
        Node::Number(size) => written_number((**size).clone()),
        Node::Symbol(var) => var.plain(),
        Node::Add(_) => {
            let terms = signed().flat_map(|own| if let Kind::Sum(all) = own.kind() { all.clone() } else { vec![own] });
            let terms: Vec<Expr> = terms.collect();
            is_opposite = terms.iter().all(is_negative);
            sum(terms.into_iter().map(|own| if is_opposite { -own } else { own }).collect())
        }
        Node::Mul([a, b]) if a == b => inputs[0].form.clone().squared(),
        Node::Mul(_) => {
            is_opposite = inputs[0].is_opposite != inputs[1].is_opposite;
            let factors = inputs.iter().flat_map(|own| own.form.factors());
            product(factors.collect(), constants)
        }
        Node::Div(_) => {
            is_opposite = inputs[0].is_opposite != inputs[1].is_opposite;
            inputs[0].form.clone() / inputs[1].form.clone()
        }
        Node::Pow(_) => signed().reduce(Expr::pow).unwrap_or(Expr::number(1)),
        Node::Call(function, _) => Expr::new(Kind::Call(*function, signed().collect())),
        Node::Unspecified(own, _) => {
            Expr::new(Kind::Unspecified { name: own.0.clone(), orders: own.1.clone(), arguments: signed().collect() })
        }
    };
    Written { form, symbols, is_opposite }
}
