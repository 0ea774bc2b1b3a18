//! The laws that lemmas have proved in this run, and where more may come from. `games/laws.rs` applies them.

use std::cell::Cell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::machine::Code;
use crate::typing::{Convention, Expr, Statement, Target};
use crate::value::{GameId, Position, Word};

/// A proved condition on the value or the outcome of some positions. Its variables take the first slots.
#[derive(Clone)]
pub struct PositionLaw {
    pub lemma: String,
    pub convention: Convention,
    pub variables: usize,
    /// Their names and types, for a reader.
    pub targets: Vec<Target>,
    /// Each makes a position of one game. There are several only in misère play.
    pub summands: Vec<Expr>,
    /// Where it speaks.
    pub cases: Expr,
    /// Whether it is stated of the value. It then says nothing of a position that may be drawn.
    pub is_of_values: bool,
    /// It reads the value from the slot after the variables, and the outcome from the next.
    pub condition: Expr,
    /// The value, if the condition is a formula for it.
    pub formula: Option<Expr>,
}

/// What is proved of a statement about numbers.
pub enum Refutation {
    Case(Vec<Word>),
    Impossible,
    Open,
}

/// Quick attempts come first, so that one hopeless proof does not hold up the others.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Thoroughness {
    Quick,
    Full,
}

/// A question about the positions of some games.
pub struct Topic {
    pub games: Vec<GameId>,
    /// Whether a search is hopeless, but for a game whose moves are long leaps.
    pub is_vast: bool,
    pub convention: Convention,
}

/// The lemmas, and the prover.
pub trait LawSource {
    /// The work that the effort buys.
    fn work(&self) -> u64;
    fn has_untried(&self, topic: &Topic, thoroughness: Thoroughness) -> bool;
    /// Tries one such lemma, and gives the laws that are new.
    fn prove_next(&self, topic: &Topic, thoroughness: Thoroughness) -> Vec<PositionLaw>;
    /// It may use the laws that are proved so far.
    fn refute(&self, statement: &Statement, thoroughness: Thoroughness) -> Refutation;
}

pub struct LawCode {
    pub law: PositionLaw,
    pub frame: usize,
    pub summands: Vec<Code>,
    pub cases: Code,
    pub condition: Code,
    pub reads_value: bool,
    /// The least and the greatest value that the condition may allow.
    pub bounds: [Code; 2],
    /// A law does not serve its own evaluation.
    pub is_running: Cell<bool>,
    /// It once ran out of work, so a search does not try it at every position.
    pub is_slow: Cell<bool>,
}

#[derive(Default)]
pub struct Laws {
    pub source: Option<Rc<dyn LawSource>>,
    pub proved: Vec<Rc<LawCode>>,
    /// The lemmas whose laws have given an answer.
    pub used: Vec<String>,
    /// Whether a position that no law speaks of is P, where laws settled that a few moves down.
    pub is_p_by_options: FxHashMap<(Position, Convention), bool>,
    /// What the moves are called that were made without running through their rule.
    pub move_names: FxHashMap<[Position; 2], Option<String>>,
}
