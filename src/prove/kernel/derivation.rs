//! A proof, as data. It stands alone, in the user's names, and only the kernel can make one.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::cells::CellArgument;
use super::coins::CoinTurning;
use super::game_law::GameLaw;
use crate::eval::Assumption;
use crate::prove::lower::{Comparisons, Witness};
use crate::prove::obstacle::Forgotten;
use crate::solve::period::Period;
use crate::typing::{Expr, Slot, Statement};
use crate::value::Word;

/// A value for each of a statement's variables.
pub type Case = Vec<Witness>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Exhaustion,
    Period,
    Automata,
    Induction,
}

/// What is proved of a statement.
#[derive(Clone, Debug)]
pub enum Decision {
    /// It is defined and true in every case. If `has_case` is false, it is not known whether any meets the premises.
    Holds { has_case: bool },
    /// It is defined and false in this case.
    Fails { case: Case, is_least: bool },
    /// No case meets the premises.
    Vacuous,
}

/// The last step of a derivation. Each has a file of the kernel, which opens with why it is sound.
#[derive(Clone)]
pub enum Rule {
    /// Every case ran, and this many met the premises.
    Exhaustion { cases: u64 },
    /// Automata decided it, with the laws of the premises in place of games.
    Automata { forgets: Option<Forgotten> },
    /// Induction on play. The `partners` are proved in the same induction, since play leads to them and back.
    Induction {
        law: GameLaw,
        partners: Vec<GameLaw>,
    },
    /// Induction on the options of arbitrary games, or on a definition's measure.
    Structure { law: GameLaw },
    /// A set of heads is worth the nim-sum of its lone heads. The premises are the side conditions.
    Coins(Box<CoinTurning>),
    /// A heap game repeats for ever. It has a law unless its table is too long for automata.
    Window {
        window: Window,
        law: Option<GameLaw>,
    },
    /// The whole statement repeats in one variable, so its first cases stand for all.
    Repetition(Repetition),
    /// A strategy wins from every N-position. The premises show that it always moves to a P-position.
    Strategy,
    /// Stealing, a mirror or splitting, in a game that removes cells.
    Cells(Box<CellArgument>),
    /// The last premise is this statement, with what the equations before it say of its positions.
    Substitution,
    /// The lemma of this name, which the one premise proves.
    Lemma { name: String },
}

#[derive(Clone)]
pub struct Window {
    /// A heap whose size is the statement's one variable.
    pub position: Expr,
    pub found: Period,
    /// Up to the end of the first period, unless they are too many.
    pub values: Option<Vec<Word>>,
    pub theorem: WindowTheorem,
}

/// Why a window is long enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum WindowTheorem {
    /// A value depends only on the values just before it.
    Subtraction,
    GuyAndSmith,
    /// Automata showed that, past the window, heaps a period apart have matching options.
    MatchingOptions,
}

#[derive(Clone)]
pub struct Repetition {
    pub variable: Slot,
    /// One for each assignment of the other variables.
    pub runs: Vec<FirstPeriod>,
}

/// From `start` on the statement repeats with this period, and the cases up to `last` were run.
#[derive(Clone, Copy)]
pub struct FirstPeriod {
    pub start: i128,
    pub period: i128,
    pub last: Word,
}

pub struct Derivation {
    statement: Statement,
    decision: Decision,
    rule: Rule,
    premises: Vec<Arc<Derivation>>,
    assumes: BTreeSet<Assumption>,
    compared: Comparisons,
}

impl Derivation {
    pub(super) fn new(
        statement: &Statement,
        rule: Rule,
        premises: Vec<Arc<Derivation>>,
    ) -> Derivation {
        Derivation {
            statement: Statement {
                used: Vec::new(),
                ..statement.clone()
            },
            decision: Decision::Holds { has_case: false },
            rule,
            assumes: premises
                .iter()
                .flat_map(|premise| &premise.assumes)
                .copied()
                .collect(),
            premises,
            compared: Comparisons::default(),
        }
    }

    pub(super) fn deciding(self, decision: Decision) -> Derivation {
        Derivation { decision, ..self }
    }

    pub(super) fn assuming(mut self, assumes: impl IntoIterator<Item = Assumption>) -> Derivation {
        self.assumes.extend(assumes);
        self
    }

    pub(super) fn guarded_by(self, compared: Comparisons) -> Derivation {
        Derivation { compared, ..self }
    }

    /// The same proof, under a lemma's name.
    pub fn named(self: &Arc<Derivation>, name: &str) -> Arc<Derivation> {
        let rule = Rule::Lemma {
            name: name.to_owned(),
        };
        let named = Derivation::new(&self.statement, rule, vec![self.clone()]);
        Arc::new(named.deciding(self.decision.clone()))
    }

    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    pub fn decision(&self) -> &Decision {
        &self.decision
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn premises(&self) -> &[Arc<Derivation>] {
        &self.premises
    }

    /// The theorems that it, or a premise, takes as given.
    pub fn assumes(&self) -> &BTreeSet<Assumption> {
        &self.assumes
    }

    pub fn compared(&self) -> Comparisons {
        self.compared
    }

    /// The law that its last step proves.
    pub fn law(&self) -> Option<&GameLaw> {
        match &self.rule {
            Rule::Induction { law, .. } | Rule::Structure { law } => Some(law),
            Rule::Window { law, .. } => law.as_ref(),
            Rule::Exhaustion { .. }
            | Rule::Cells(_)
            | Rule::Coins(_)
            | Rule::Automata { .. }
            | Rule::Repetition(_)
            | Rule::Strategy
            | Rule::Substitution
            | Rule::Lemma { .. } => None,
        }
    }

    /// It and all that it rests on, each once, and each after its own premises.
    pub fn steps(self: &Arc<Derivation>) -> Vec<&Arc<Derivation>> {
        fn add<'d>(
            derivation: &'d Arc<Derivation>,
            seen: &mut FxHashSet<*const Derivation>,
            found: &mut Vec<&'d Arc<Derivation>>,
        ) {
            if seen.insert(Arc::as_ptr(derivation)) {
                derivation
                    .premises
                    .iter()
                    .for_each(|premise| add(premise, seen, found));
                found.push(derivation);
            }
        }
        let mut found = Vec::new();
        add(self, &mut FxHashSet::default(), &mut found);
        found
    }

    pub fn method(&self) -> Method {
        match &self.rule {
            Rule::Exhaustion { .. } => Method::Exhaustion,
            Rule::Cells(_) | Rule::Coins(_) => Method::Induction,
            Rule::Window { .. } | Rule::Repetition(_) => Method::Period,
            Rule::Induction { .. } | Rule::Structure { .. } | Rule::Strategy => Method::Induction,
            Rule::Lemma { .. } | Rule::Substitution => self.premises[0].method(),
            Rule::Automata { .. } => {
                let uses = |test: fn(&Derivation) -> bool| {
                    self.premises.iter().any(|premise| test(premise))
                };
                if uses(|premise| premise.method() == Method::Induction) {
                    Method::Induction
                } else if uses(Derivation::is_window_of_own_game) {
                    Method::Period
                } else {
                    Method::Automata
                }
            }
        }
    }

    fn is_window_of_own_game(&self) -> bool {
        matches!(&self.rule, Rule::Window { window, .. } if window.theorem == WindowTheorem::MatchingOptions)
    }
}

impl fmt::Debug for Derivation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?} by {}", self.decision, self.method())
    }
}

impl fmt::Display for Method {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Method::Exhaustion => "exhaustion",
            Method::Period => "period",
            Method::Automata => "automata",
            Method::Induction => "induction",
        })
    }
}
