//! Every place at which a file names one of its symbols.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::expr::Name;
use crate::model::units_in;
use crate::resolve::{Mention, Namespace, Role, Symbol, Symbols, resolve};
use crate::syntax::spelling::name_of;
use crate::syntax::{self, Clean, Statement, StatementKind};

pub struct References {
    pub symbols: Symbols,
    /// In the order of the file.
    pub all: Vec<Reference>,
    /// Whether every statement could be read, so that none is missing.
    pub are_complete: bool,
}

pub struct Reference {
    /// Of its own piece of the word, as `g` is of `mgl`. A dot above it is part of it, as is the zero of `θ₀`.
    pub span: Span,
    pub word: Span,
    pub namespace: Namespace,
    pub name: Name,
    pub is_indexed: bool,
}

impl References {
    pub fn new(source: &str, constants: &[(String, i64)]) -> Self {
        let (file, log) = resolve(source, constants);
        let units = units_in(&file);
        let declared = file.symbols.declared().filter_map(|symbol| declaration(source, symbol));
        let mut labels = Vec::new();
        add_labels(&syntax::parse(source).statements, &file.symbols, &mut labels);
        let mut all = BTreeMap::new();
        for Mention { span: word, namespace, name, indexed, piece } in
            declared.chain(labels).chain(file.symbols.mentions().cloned())
        {
            let span = piece.map_or(word, |(start, end)| {
                let clean = Clean::new(source, word);
                // A command such as `\sin` is cleaned to a space and its name.
                let skipped = clean.text.len() - clean.text.trim_start().len();
                clean.span(skipped + start, (skipped + end).min(clean.text.len()))
            });
            if !units.iter().any(|unit| unit.contains(span)) {
                all.entry(span).or_insert(Reference { span, word, namespace, name, is_indexed: indexed });
            }
        }
        Self { symbols: file.symbols, all: all.into_values().collect(), are_complete: !log.has_errors() }
    }

    /// The one under the cursor, or else the one that ends just before it, with any primes.
    pub fn at(&self, source: &str, offset: usize) -> Option<&Reference> {
        let last = self.all[..self.all.partition_point(|own| own.span.start <= offset)].last()?;
        let between = source.get(last.span.end..offset).map(|_| Span { start: last.span.end, end: offset });
        between.is_none_or(|part| Clean::new(source, part).text.chars().all(|letter| letter == '\'')).then_some(last)
    }

    /// `x[i]` has several. The momentum `p_θ` has its coordinate.
    pub fn referents(&self, reference: &Reference) -> Vec<&Symbol> {
        let Reference { namespace, name, .. } = reference;
        let named = self.symbols.find(*namespace, name);
        let is_member = |symbol: &&Symbol| indices(&symbol.name, name).is_some();
        let members: Vec<_> = self.symbols.members(*namespace, name).filter(is_member).collect();
        if reference.is_indexed && !members.is_empty() && !named.is_some_and(|own| own.role.may_be_vector()) {
            return members;
        }
        // A note may name a constraint or a case as it names a value.
        let in_note =
            || [Namespace::Constraints, Namespace::Cases].into_iter().find_map(|own| self.symbols.find(own, name));
        named.or_else(|| self.symbols.get(&self.symbols.conjugate_to(name)?)).or_else(in_note).into_iter().collect()
    }

    /// Those that have a referent among these symbols.
    pub fn to<'a>(&'a self, symbols: &'a [&Symbol]) -> impl Iterator<Item = &'a Reference> {
        let is_among = |own: &&Symbol| symbols.iter().any(|symbol| std::ptr::eq(*symbol, *own));
        self.all.iter().filter(move |reference| self.referents(reference).iter().any(is_among))
    }
}

/// The indices that make this name of the stem, if any do.
pub fn indices(name: &Name, stem: &Name) -> Option<Vec<i64>> {
    let rest = name.subscript().filter(|_| name.stem() == stem.stem())?.strip_prefix(stem.subscript().unwrap_or(""))?;
    rest.trim_start_matches('_').split('_').map(|index| index.parse().ok()).collect()
}

/// `None` for a symbol that the file declares without naming it, such as the case `given`.
fn declaration(source: &str, symbol: &Symbol) -> Option<Mention> {
    let label = &source[symbol.span.start..symbol.span.end];
    let span = Span { end: symbol.span.start + label.find('[').unwrap_or(label.len()), ..symbol.span };
    let name = name_of(&Clean::new(source, span).text);
    let (namespace, indexed) = (symbol.role.namespace(), span != symbol.span);
    (name == *symbol.family.as_ref().unwrap_or(&symbol.name)).then_some(Mention {
        span,
        namespace,
        name,
        indexed,
        piece: None,
    })
}

/// What neither declares nor is read as an expression: a case that is added to, and the arguments of a function.
fn add_labels(statements: &[Statement], symbols: &Symbols, found: &mut Vec<Mention>) {
    for statement in statements {
        match &statement.kind {
            StatementKind::For(_, body) => add_labels(body, symbols, found),
            StatementKind::Case(label, _) => found.push(Mention::of(label, Namespace::Cases)),
            StatementKind::Functions(all) => {
                let arguments = all.iter().flat_map(|(_, arguments)| arguments);
                let declared = arguments.filter(|word| symbols.role(&word.name).is_some_and(|role| role != Role::Time));
                found.extend(declared.map(|word| Mention {
                    span: word.span,
                    namespace: Namespace::Values,
                    name: word.name.clone(),
                    indexed: false,
                    piece: None,
                }));
            }
            _ => {}
        }
    }
}
