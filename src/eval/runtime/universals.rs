//! Notices an `all(…)` that never had an item, and so checked nothing.

use crate::base::Span;

struct Universal {
    span: Span,
    has_run: bool,
    has_had_items: bool,
}

#[derive(Default)]
pub struct Universals(Vec<Universal>);

impl Universals {
    /// Returns the index to record its runs under.
    pub fn add(&mut self, span: &Span, is_watched: bool) -> usize {
        self.0.push(Universal {
            span: span.clone(),
            has_run: false,
            has_had_items: !is_watched,
        });
        self.0.len() - 1
    }

    #[inline]
    pub fn record(&mut self, index: usize, has_items: bool) {
        self.0[index].has_run = true;
        self.0[index].has_had_items |= has_items;
    }

    /// One expression may have been compiled several times, and counts as empty only if all of those were.
    pub fn always_empty(&self) -> Vec<Span> {
        let is_same =
            |one: &Span, other: &Span| one.bytes() == other.bytes() && one.text() == other.text();
        let had_items = |span: &Span| {
            self.0
                .iter()
                .any(|each| each.has_had_items && is_same(&each.span, span))
        };
        let empty = self
            .0
            .iter()
            .filter(|each| each.has_run && !had_items(&each.span));
        let mut spans: Vec<Span> = empty.map(|each| each.span.clone()).collect();
        spans.dedup_by(|one, other| is_same(one, other));
        spans
    }
}
