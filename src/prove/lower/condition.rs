//! Conditions with two sides, for claims about things that are known only in part.
//!
//! `surely` implies the truth, and the truth implies `possibly`. Between the two, nothing is known. Each operation
//! keeps both implications: `and`, `or` and quantifiers are monotone, so they act on each side alone, and negation
//! exchanges the sides. A choice is `(test and then) or (not test and otherwise)`, and is also sure where both branches
//! are.
//!
//! A condition is exact if its sides are one formula. Sides that are merely equivalent count as inexact, which is safe.
//! A proof must read `surely` of a claim and `possibly` of a premise, and a counterexample the reverse.

use crate::prove::formula::Formula;

/// `surely` implies the condition, and the condition implies `possibly`.
#[derive(Clone)]
pub struct Condition {
    pub surely: Formula,
    pub possibly: Formula,
}

impl From<Formula> for Condition {
    fn from(exact: Formula) -> Condition {
        Condition {
            surely: exact.clone(),
            possibly: exact,
        }
    }
}

impl From<bool> for Condition {
    fn from(truth: bool) -> Condition {
        Formula::from(truth).into()
    }
}

impl Condition {
    pub fn as_exact(&self) -> Option<&Formula> {
        (self.surely == self.possibly).then_some(&self.surely)
    }

    pub fn as_constant(&self) -> Option<bool> {
        self.as_exact()?.as_constant()
    }

    /// Applies to each side an operation that keeps implications.
    pub fn map(&self, operation: impl Fn(&Formula) -> Formula) -> Condition {
        match self.as_exact() {
            Some(exact) => operation(exact).into(),
            None => Condition {
                surely: operation(&self.surely),
                possibly: operation(&self.possibly),
            },
        }
    }

    fn joined(parts: Vec<Condition>, join: fn(Vec<Formula>) -> Formula) -> Condition {
        let surely = join(parts.iter().map(|part| part.surely.clone()).collect());
        if parts.iter().all(|part| part.as_exact().is_some()) {
            return surely.into();
        }
        Condition {
            surely,
            possibly: join(parts.into_iter().map(|part| part.possibly).collect()),
        }
    }

    pub fn all(parts: Vec<Condition>) -> Condition {
        Condition::joined(parts, Formula::all)
    }

    pub fn any(parts: Vec<Condition>) -> Condition {
        Condition::joined(parts, Formula::any)
    }

    pub fn and(&self, other: &Condition) -> Condition {
        Condition::all(vec![self.clone(), other.clone()])
    }

    pub fn negated(&self) -> Condition {
        match self.as_exact() {
            Some(exact) => (!exact).into(),
            None => Condition {
                surely: !&self.possibly,
                possibly: !&self.surely,
            },
        }
    }

    pub fn select(&self, then: &Condition, otherwise: &Condition) -> Condition {
        if let (Some(test), Some(then), Some(otherwise)) =
            (self.as_exact(), then.as_exact(), otherwise.as_exact())
        {
            return test.select(then, otherwise).into();
        }
        let by_branch = Condition::any(vec![self.and(then), self.negated().and(otherwise)]);
        // Where both branches hold, it does not matter which is taken.
        Condition {
            surely: by_branch.surely.or(&then.surely.and(&otherwise.surely)),
            ..by_branch
        }
    }

    pub fn iff(&self, other: &Condition) -> Condition {
        match (self.as_exact(), other.as_exact()) {
            (Some(left), Some(right)) => left.iff(right).into(),
            _ => self.select(other, &other.negated()),
        }
    }
}
