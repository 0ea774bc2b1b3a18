//! The theorems that a value may rest on.

use std::collections::BTreeSet;
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Assumption {
    SumTheorem,
    NimTheorem,
    ProvedPeriod,
}

impl fmt::Display for Assumption {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Assumption::SumTheorem => "sum theorem",
            Assumption::NimTheorem => "nim theorem",
            Assumption::ProvedPeriod => "proved period",
        })
    }
}

/// The assumptions that a run has really used.
#[derive(Clone, Copy, Default)]
pub struct Assumptions(u32);

impl Assumptions {
    #[inline]
    pub fn insert(&mut self, assumption: Assumption) {
        self.0 |= 1 << assumption as u32;
    }

    pub fn listed(self) -> BTreeSet<Assumption> {
        let all = [Assumption::SumTheorem, Assumption::NimTheorem, Assumption::ProvedPeriod];
        all.into_iter().filter(|&assumption| self.0 >> assumption as u32 & 1 == 1).collect()
    }
}
