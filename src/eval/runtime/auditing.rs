//! What the audit may spend on each path, and when. `games/audit/` does the checking.
//!
//! It all follows from metered work, so the same positions are audited on every machine.

use crate::base::width::narrow;
use crate::solve::Move;

/// An account gains one unit for this many of its path's. A run draws on two or three accounts.
const SHARE: u64 = 100;
/// What an account holds at the start, so that short runs are audited too.
const FLOOR: u64 = 400_000;
/// The part of the floor that one audit may use. One position that is too large then leaves some for the next.
const FLOOR_AT_ONCE: u64 = FLOOR / 4;
/// While samples are paid from the floor, the path's work grows by this fraction between them.
const GAP_FRACTION: u64 = 8;
const FEWEST_SAMPLES: u64 = 32;
const MOST_SAMPLES: u64 = 2_000;
const WORK_PER_SAMPLE: u64 = 10_000;

/// A way to a result that does not interpret the rules at every position.
#[derive(Clone, Copy, PartialEq)]
pub enum Path {
    /// What hands one position's options to the solver: batches, lanes, lines, lists, take-away loops and pairs.
    Rules,
    /// The values in the solver's tables, with those of sums and of positions that split into parts.
    Solver,
    Boards,
    Heaps,
    Chomp,
    Cells,
    Theorems,
    Laws,
    Retrograde,
}

impl Path {
    const COUNT: usize = Path::Retrograde as usize + 1;

    pub fn name(self) -> &'static str {
        match self {
            Path::Rules => "the fast path of a rule",
            Path::Solver => "the solver",
            Path::Boards => "the table of moves on a board",
            Path::Heaps => "the solver for heaps and their periods",
            Path::Chomp => "the solver for Chomp",
            Path::Cells => "the search for Cram and games on graphs",
            Path::Theorems => "a theorem of the library",
            Path::Laws => "the proved law of a lemma",
            Path::Retrograde => "the solver for draws and other endings",
        }
    }

    /// Whether it must meet every fault that the rules have. A formula, say, need not overflow where a move does.
    pub fn runs_every_rule(self) -> bool {
        matches!(self, Path::Rules | Path::Boards)
    }
}

/// Each path keeps two accounts, so that neither kind of position starves the other.
#[derive(Clone, Copy, PartialEq)]
pub enum Account {
    /// For the positions that are asked for.
    Asked,
    Samples,
}

#[derive(Clone, Copy, Default)]
pub struct Allowance {
    /// The path's own work.
    earned: u64,
    /// By the account.
    spent: [u64; 2],
    /// By the account: the path's work at which the next audit is due.
    due: [u64; 2],
}

impl Allowance {
    #[inline]
    pub fn earn(&mut self, work: u64) {
        self.earned += work;
    }

    #[inline]
    pub fn is_due(&self, account: Account) -> bool {
        self.earned >= self.due[account as usize]
    }

    pub fn budget(&self, account: Account) -> u64 {
        let share = self.earned / SHARE;
        let balance = (FLOOR + share).saturating_sub(self.spent[account as usize]);
        balance.min(FLOOR_AT_ONCE + share)
    }

    /// The most positions that one audit should sample.
    pub fn samples(&self) -> u64 {
        (FEWEST_SAMPLES + self.earned / WORK_PER_SAMPLE).min(MOST_SAMPLES)
    }

    /// The next audit waits until it can spend twice as much, since positions tend to grow.
    pub fn pay(&mut self, account: Account, work: u64) {
        self.spent[account as usize] += work;
        let needed = self.spent[account as usize] + 2 * work;
        let affordable = needed.saturating_sub(FLOOR).saturating_mul(SHARE);
        let gap = match account {
            Account::Asked => 0,
            Account::Samples => (self.earned / GAP_FRACTION).min(work.saturating_mul(2 * SHARE)),
        };
        self.due[account as usize] = affordable.max(self.earned + gap);
    }
}

#[derive(Default)]
pub struct Auditing {
    allowances: [Allowance; Path::COUNT],
    /// The path that is being audited. No fast path runs meanwhile.
    pub path: Option<Path>,
    /// Where `Sink::Audit` puts options.
    pub options: Vec<Move>,
    throws: u64,
}

impl Auditing {
    #[inline]
    pub fn allowance(&mut self, path: Path) -> &mut Allowance {
        &mut self.allowances[path as usize]
    }

    #[inline]
    pub fn is_running(&self) -> bool {
        self.path.is_some()
    }

    /// A number below `bound`, which is not 0. Multiples of the golden ratio spread evenly.
    pub fn pick_below(&mut self, bound: usize) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        self.throws = self.throws.wrapping_add(GOLDEN_RATIO);
        narrow((u128::from(self.throws) * bound as u128) >> u64::BITS)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_account_keeps_to_its_share_and_never_dries_up() {
        for cost_of_an_audit in [1, 1_000, 300_000, u64::MAX] {
            let mut allowance = Allowance::default();
            let (mut spent, mut latest) = (0, 0);
            for step in 1..=1_000_000 {
                allowance.earn(1_000);
                if allowance.is_due(Account::Samples) {
                    let work = cost_of_an_audit.min(allowance.budget(Account::Samples));
                    allowance.pay(Account::Samples, work);
                    spent += work;
                    latest = step;
                }
                assert!(spent <= FLOOR + step * 1_000 / SHARE);
            }
            assert!(latest > 300_000, "{cost_of_an_audit}: {latest}");
        }
    }
}
