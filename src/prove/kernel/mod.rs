//! The only code that can make a [`Derivation`]: a few rules, each in a file that opens with why it is sound.
//!
//! The rules take guesses as typed expressions, and lower and check them. They trust the lowering and the automata.

#![deny(clippy::wildcard_enum_match_arm)]

mod derivation;
mod game_law;

mod cells;
mod coin_form;
mod coins;
mod decide;
mod equation;
mod exhaustion;
mod induction;
mod period;
mod strategy;
mod structural;
mod termination;
mod trends;
mod window;

pub use cells::{
    Cases, Cell, CellArgument, CellGame, Run, Splitting, Symmetry, prove_by_mirror,
    prove_by_splitting, prove_by_stealing, prove_one_start,
};
pub use coin_form::{CoinGame, turned};
pub use coins::{CoinCondition, CoinGuess, CoinTurning, ends_of_run, prove_coin_turning};
pub use decide::{decide, least_point};
pub use derivation::{Case, Decision, Derivation, Method, Repetition, Rule, Window, WindowTheorem};
pub use equation::{
    Application, Equation, Substituted, position_asked, summands_of, with_questions_shown,
};
pub use exhaustion::{Tally, prove_by_exhaustion};
pub use game_law::{GameLaw, ProvedLaw, laws_of, recall};
pub use induction::{Rejection, prove_by_induction};
pub use period::decide_by_periods;
pub use strategy::prove_strategy;
pub use structural::{StructuralGuess, prove_by_structure, prove_law_of_sum};
pub use termination::{
    ClosedRegions, Place, Termination, prove_closed, prove_termination, read_measure,
};
pub use window::{law_by_period, periodic_rule, prove_by_window, prove_period};
