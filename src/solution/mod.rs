//! Turns a derivation into a model solution, in which every step is a statement that the kernel has proved.
//!
//! Nothing here is trusted, and no verdict rests on it. A step that the kernel does not prove is left out.

mod cover;
mod game;
mod guards;
mod induction;
mod lemma_file;
mod nim_sums;
mod plain;
mod polish;
mod prover;
mod samples;
mod search;
mod sections;
mod strategy;
mod terms;
mod ways;

use std::sync::Arc;

pub use lemma_file::lemma_file;
pub use sections::solution_of;

use crate::prove::{Derivation, Method};
use crate::typing::{Clause, Expr, Statement, Target};

#[derive(Clone)]
pub struct Solution {
    /// One for each of `Derivation::steps`, in that order: premises first, and the claim itself last.
    pub sections: Vec<Section>,
}

/// One step of the derivation. What it concludes is `derivation.statement()`, and how is `derivation.rule()`.
#[derive(Clone)]
pub struct Section {
    pub derivation: Arc<Derivation>,
    pub plan: Plan,
    /// In the order of reading. Steps of one role stand together.
    pub steps: Vec<Step>,
    /// At an N-position of the law's region, the first whose `when` holds gives a winning move. They are in the
    /// variables of the law's typical position. A window with no law has them in its statement's variable.
    /// `None` if no short list was found. No `when` holds where play is over.
    pub moves: Option<Vec<Move>>,
}

/// How the steps add up to the section's conclusion. Expressions are in the variables of the law's typical position.
#[derive(Clone)]
pub enum Plan {
    /// The position is P just when `is_p`: no move keeps that condition, and from elsewhere some move reaches it.
    Outcomes { is_p: Expr },
    /// The position's value is `value`: no option has that value, and each smaller one is reached.
    Values { value: Expr },
    /// The steps, if there are any, tell only a part. For the rest there is what the kernel checked, which the
    /// derivation's rule says. So it is for bounds, partial laws, windows, and the claim itself.
    ByTheRule,
}

/// A statement that the kernel has proved. Those of a law start with the variables of its typical position.
#[derive(Clone)]
pub struct Step {
    pub role: Role,
    /// It has one claim. Its later variables are those of a rule, or the smaller value. It prints the role's expressions.
    pub statement: Statement,
    pub method: Method,
}

#[derive(Clone)]
pub enum Role {
    /// Every move by this rule lowers the measure.
    Falls(MoveRule),
    /// No move by this rule leaves the region. There is no such step where the region is everything.
    Stays(MoveRule),
    /// Where the game's `wins`, `loses` or `draws` holds, the law gives the outcome that it names. In misère play,
    /// also that a position with no move is N, or has the value 1.
    Ending,
    /// No move by this rule leads from a position with the P-condition to another, or to an option of the same value.
    Avoids(MoveRule),
    /// One case of the strategy: where no earlier case applies and this one does, the move is legal, and leads to the
    /// P-condition. Under `Plan::Values` it leads to the value `smaller`, which is any below the position's own.
    Reaches { case: Move, smaller: Option<Target> },
    /// As `Reaches`, where no short strategy was found: some move does.
    SomeMoveReaches { smaller: Option<Target> },
    /// One case of `Section::moves`, under any plan but `Outcomes`: the move is legal, and leads to a P-position.
    Wins(Move),
    /// The finitely many heaps of a window repeat.
    Window,
    /// Of a sum or a list of any length: some part or item has the top digit of `s xor t`, where s is the value
    /// and t is the smaller one.
    HasTopDigit,
    /// Lowering a part or an item that has that digit, by `s xor t`, is a move, and leads to the value t.
    LowersTopDigit,
    /// Of the sum of two games: a move in one part changes the nim-sum.
    ChangesNimSum,
}

/// One of a game's rules, in the position's own numbers. A rule over the heaps of `nim(a, b, c)` gives three.
#[derive(Clone)]
pub struct MoveRule {
    /// Its place among the game's own rules, from 0.
    pub index: usize,
    /// Its variables and conditions. The variables keep the slots and names that they have in the step's statement.
    pub clauses: Vec<Clause>,
    pub option: Expr,
}

/// One case of a strategy.
#[derive(Clone)]
pub struct Move {
    /// It is tried only where no earlier case's holds. The last case's is `true`, or in `Section::moves` that play goes on.
    pub when: Expr,
    /// The option.
    pub to: Expr,
    /// The name and the value of each of the rule's variables.
    pub choices: Vec<(String, Expr)>,
    /// The pieces of the rule's move name, if it has one. A piece that is a `Kind::Text` is plain words.
    pub name: Vec<Expr>,
}

impl std::fmt::Debug for Solution {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "a solution in {} sections", self.sections.len())
    }
}
