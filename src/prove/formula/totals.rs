//! Arithmetic on the totals of a list.

use super::syntax::{Formula, Term, Totalling};

/// Copies of an item whose share is larger would multiply two variables.
const LARGEST_REPEATED_SHARE: i128 = 2;

impl Totalling {
    pub fn with(self, total: &Term, share: &Term) -> Term {
        match self {
            Totalling::Sum => total + share,
            Totalling::Xor => total.xor(share),
        }
    }

    pub fn without(self, total: &Term, share: &Term) -> Term {
        match self {
            Totalling::Sum => total - share,
            Totalling::Xor => total.xor(share),
        }
    }

    /// That `copies` of an item with this share make the total. It covers one copy of any item.
    pub fn of_copies(self, share: &Term, copies: &Term, total: &Term) -> Formula {
        match self {
            Totalling::Xor => copies
                .remainder(2)
                .equals(1)
                .select(&total.equals(share), &total.equals(0)),
            Totalling::Sum => {
                let repeated = |small: i128| share.equals(small).and(&total.equals(copies * small));
                let once = copies.equals(1).and(&total.equals(share));
                Formula::any((0..=LARGEST_REPEATED_SHARE).map(repeated)).or(&once)
            }
        }
    }
}
