//! The theorems that a value may rest on.

use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    SumTheorem,
    NimTheorem,
    ProvedPeriod,
    /// A library game's own theorem, by its name.
    OfGame(&'static str),
}

impl fmt::Display for Assumption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Assumption::SumTheorem => "sum theorem",
            Assumption::NimTheorem => "nim theorem",
            Assumption::ProvedPeriod => "proved period",
            Assumption::OfGame(name) => name,
        })
    }
}

/// The assumptions that a run has really used. They are few, so a list is the quickest set.
#[derive(Default)]
pub struct Assumptions(Vec<Assumption>);

impl Assumptions {
    #[inline]
    pub fn insert(&mut self, assumption: Assumption) {
        if !self.0.contains(&assumption) {
            self.0.push(assumption);
        }
    }

    pub fn listed(&self) -> BTreeSet<Assumption> {
        self.0.iter().copied().collect()
    }
}
