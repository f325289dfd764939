//! `sum(i in a..b, E)`.

use super::Value;
use crate::expr::Name;
use crate::model::builder::{Builder, Outcome};
use crate::model::read::Tree;
use crate::model::scope::Local;
use crate::syntax::limits::TERMS;

impl Builder<'_> {
    pub(super) fn sum_over(&mut self, index: &Name, ends: (&Tree, &Tree), term: &Tree) -> Outcome<Value> {
        let terms = self.series(index, ends, |builder, value| Ok((builder.series_term(term, value)?, term.span)))?;
        self.add(terms)
    }

    /// What `term` gives at each value of the index.
    pub(super) fn series<T>(
        &mut self,
        index: &Name,
        (from, to): (&Tree, &Tree),
        term: impl Fn(&mut Self, i64) -> Outcome<T>,
    ) -> Outcome<Vec<T>> {
        let span = from.span.to(to.span);
        let range = self.range(from, to, span)?;
        let count = range.clone().count();
        let (mut terms, mut cheapest) = (Vec::with_capacity(count), usize::MAX);
        for value in range {
            let before = self.work();
            terms.push(self.with_local(index, Local::Index(value), |builder| term(builder, value))?);
            cheapest = cheapest.min(self.work() - before);
            // The first few terms foretell the rest well enough to refuse a vast sum at once.
            if terms.len() == 4 && cheapest * count > 4 * TERMS.most {
                self.charge(TERMS.most, span)?;
            }
        }
        Ok(terms)
    }

    /// A term that uses no index but its own is worked out once, however many passes of a loop sum it.
    fn series_term(&mut self, term: &Tree, index: i64) -> Outcome<Value> {
        let key = (term.span, index, self.stage);
        if let Some(known) = self.terms.get(&key).cloned() {
            return self.charge(known.len(), term.span).map(|()| known);
        }
        let outer = self.outermost_local.replace(usize::MAX);
        let value = self.lower(term);
        let reached = self.outermost_local.get();
        self.outermost_local.set(reached.min(outer));
        if let Ok(value) = &value
            && reached >= self.locals.len() - 1
        {
            self.terms.insert(key, value.clone());
        }
        value
    }
}
