//! Sentences with mathematics in them.

use super::Maths;
use crate::expr::{Expr, Name};

#[derive(Clone, Debug, Default)]
pub struct Prose(pub Vec<Inline>);

#[derive(Clone, Debug)]
pub enum Inline {
    /// Plain text: no format may read markup in it.
    Text(String),
    /// The name of a body, a constraint or a case, with the component if it has one.
    Term(Name, Option<usize>),
    Maths(Maths),
}

/// Joins text, names, expressions and other prose.
macro_rules! prose {
    ($($part:expr),* $(,)?) => {
        $crate::document::Prose::default()$(.then($part))*
    };
}
pub(crate) use prose;

impl Prose {
    pub fn then(mut self, next: impl Into<Prose>) -> Self {
        for inline in next.into().0 {
            match (self.0.last_mut(), inline) {
                (Some(Inline::Text(text)), Inline::Text(more)) => text.push_str(&more),
                (_, inline) => self.0.push(inline),
            }
        }
        self
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn term(name: &Name) -> Self {
        Self(vec![Inline::Term(name.clone(), None)])
    }

    /// "a, b, c"
    pub fn commas(items: impl IntoIterator<Item = impl Into<Prose>>) -> Self {
        Self::series(items, ", ")
    }

    /// "a, b and c"
    pub fn listed(items: impl IntoIterator<Item = impl Into<Prose>>) -> Self {
        Self::series(items, " and ")
    }

    fn series(items: impl IntoIterator<Item = impl Into<Prose>>, before_last: &str) -> Self {
        let mut items = items.into_iter().peekable();
        let mut series = items.next().map(Into::into).unwrap_or_default();
        while let Some(item) = items.next() {
            series = series.then(if items.peek().is_some() { ", " } else { before_last }).then(item);
        }
        series
    }

    /// Sentences, one after another.
    pub fn paragraph(sentences: impl IntoIterator<Item = Prose>) -> Self {
        let sentences = sentences.into_iter().filter(|sentence| !sentence.is_empty());
        sentences.reduce(|before, sentence| before.then(" ").then(sentence)).unwrap_or_default()
    }

    pub fn capitalised(mut self) -> Self {
        if let Some(first) = self.0.first_mut().and_then(Inline::text_mut).and_then(|text| text.get_mut(..1)) {
            first.make_ascii_uppercase();
        }
        self
    }

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().flat_map(|inline| match inline {
            Inline::Maths(maths) => maths.exprs(),
            Inline::Text(_) | Inline::Term(..) => Vec::new(),
        })
    }
}

impl Inline {
    fn text_mut(&mut self) -> Option<&mut String> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }
}

impl From<String> for Prose {
    fn from(text: String) -> Self {
        Self(if text.is_empty() { Vec::new() } else { vec![Inline::Text(text)] })
    }
}

impl From<&str> for Prose {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Maths> for Prose {
    fn from(maths: Maths) -> Self {
        Self(vec![Inline::Maths(maths)])
    }
}

impl From<Expr> for Prose {
    fn from(expr: Expr) -> Self {
        Maths::Expr(expr).into()
    }
}

impl From<&Expr> for Prose {
    fn from(expr: &Expr) -> Self {
        expr.clone().into()
    }
}

impl From<&Name> for Prose {
    fn from(name: &Name) -> Self {
        Maths::name(name).into()
    }
}

impl<T: Into<Prose>> From<Option<T>> for Prose {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}
