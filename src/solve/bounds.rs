//! What is known of an outcome. For the player to move, P is worse than D, and D is worse than N.

use crate::value::{D, N, P, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Loss,
    Draw,
    Win,
}

impl Rank {
    const fn of(outcome: Word) -> Rank {
        match outcome {
            P => Rank::Loss,
            N => Rank::Win,
            _ => Rank::Draw,
        }
    }

    fn outcome(self) -> Word {
        match self {
            Rank::Loss => P,
            Rank::Draw => D,
            Rank::Win => N,
        }
    }

    fn for_the_opponent(self) -> Rank {
        match self {
            Rank::Loss => Rank::Win,
            Rank::Draw => Rank::Draw,
            Rank::Win => Rank::Loss,
        }
    }
}

/// The worst and the best outcome that a position may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    worst: Rank,
    best: Rank,
}

impl Default for Bounds {
    fn default() -> Bounds {
        Bounds::UNKNOWN
    }
}

impl Bounds {
    pub const UNKNOWN: Bounds = Bounds::between(P, N);
    pub const NOT_P: Bounds = Bounds::between(D, N);
    pub const NOT_N: Bounds = Bounds::between(P, D);
    /// What no option at all gives. `with_option` adds them one by one.
    pub const NO_OPTION: Bounds = Bounds::exactly(P);

    const fn between(worst: Word, best: Word) -> Bounds {
        Bounds {
            worst: Rank::of(worst),
            best: Rank::of(best),
        }
    }

    pub const fn exactly(outcome: Word) -> Bounds {
        Bounds::between(outcome, outcome)
    }

    pub fn outcome(self) -> Option<Word> {
        (self.worst == self.best).then_some(self.worst.outcome())
    }

    pub fn is_exact(self) -> bool {
        self.worst == self.best
    }

    pub fn allows(self, outcome: Word) -> bool {
        (self.worst..=self.best).contains(&Rank::of(outcome))
    }

    /// Whether they tell if the position has this outcome or not.
    pub fn decide(self, outcome: Word) -> bool {
        self.is_exact() || !self.allows(outcome)
    }

    /// What both say together.
    pub fn and(self, other: Bounds) -> Bounds {
        Bounds {
            worst: self.worst.max(other.worst),
            best: self.best.min(other.best),
        }
    }

    /// The player to move may choose this option too.
    pub fn with_option(self, option: Bounds) -> Bounds {
        Bounds {
            worst: self.worst.max(option.best.for_the_opponent()),
            best: self.best.max(option.worst.for_the_opponent()),
        }
    }

    pub fn with_unseen_options(self) -> Bounds {
        self.with_option(Bounds::UNKNOWN)
    }
}
