//! `sum(i in a..b, E)`.

use super::lowerer::Lowerer;
use super::value::Value;
use crate::expr::Name;
use crate::resolve::{Local, Outcome, Tree, indices};
use crate::syntax::limits::TERMS;

impl Lowerer<'_> {
    pub(super) fn sum_over(&mut self, index: &Name, ends: (&Tree, &Tree), term: &Tree) -> Outcome<Value> {
        let terms = self.series(index, ends, |lowerer, value| Ok((lowerer.series_term(term, value)?, term.span)))?;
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
        let range = indices::passes(self.whole(from)?, self.whole(to)?, span)?;
        let count = range.clone().count();
        let (mut terms, mut cheapest) = (Vec::with_capacity(count), usize::MAX);
        for value in range {
            let before = self.log.work();
            terms.push(self.with_local(index, Local::Index(value), |lowerer| term(lowerer, value))?);
            cheapest = cheapest.min(self.log.work() - before);
            // The first few terms foretell the rest well enough to refuse a vast sum at once.
            if terms.len() == 4 && cheapest * count > 4 * TERMS.most {
                self.log.charge(TERMS.most, span)?;
            }
        }
        Ok(terms)
    }

    /// A term that uses no index but its own is worked out once, however many passes of a loop sum it.
    fn series_term(&mut self, term: &Tree, index: i64) -> Outcome<Value> {
        let key = (term.span, index, self.stage);
        if let Some(known) = self.values().terms.get(&key).cloned() {
            return self.log.charge(known.parts().len(), term.span).map(|()| known);
        }
        let outer = self.outermost_local.replace(usize::MAX);
        let value = self.lower(term);
        let reached = self.outermost_local.get();
        self.outermost_local.set(reached.min(outer));
        if let Ok(value) = &value
            && reached >= self.locals.depth() - 1
        {
            self.values().terms.insert(key, value.clone());
        }
        value
    }
}
