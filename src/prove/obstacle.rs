//! What can stand in the way of a proof, and the remedy for each.

use std::fmt;

use crate::base::words::{grouped, shortened};
use crate::base::{Limit, Stop};

pub type Attempt<T> = Result<T, Obstacle>;

#[derive(Clone, Debug)]
pub enum Obstacle {
    /// The lowering does not model this. The expression is the innermost that the user wrote.
    Unsupported {
        reason: Unsupported,
        expression: Option<String>,
    },
    /// The claim needs digits of the other numeration.
    WrongNumeration,
    /// A bound of the prover's own, which no effort lifts.
    TooLarge(&'static str),
    NoFormula {
        subject: String,
    },
    /// A formula was proved only below this position.
    FormulaEnds {
        subject: String,
        position: String,
    },
    NoTermination {
        game: String,
    },
    NoStrategy {
        name: String,
    },
    NoPeriod {
        game: String,
        heaps: u64,
    },
    /// The first case in which the evaluator might fail.
    MaybeUndefined {
        case: String,
    },
    /// The method keeps only part of each game, list or remainder, and that was not enough.
    Forgets(Forgotten),
    /// The lowering and the evaluator differ, which is a bug.
    Disagreement(String),
    Stopped(Box<Stop>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unsupported {
    Product,
    Division,
    Exponent,
    OnesCount,
    Function,
    VariableCount,
    VariableOrder,
    ListOrder,
    ListEquality,
    Extreme,
    InnerTotal,
    Recursion,
    NoDescent,
    MisereSum,
    Endings,
    GameStructure,
    NoMoveRules,
    Domain,
    Argument,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Forgotten {
    Games,
    Lists,
    Remainder,
    Exponent,
    Values,
}

pub fn unsupported<T>(reason: Unsupported) -> Attempt<T> {
    Err(Obstacle::Unsupported {
        reason,
        expression: None,
    })
}

impl Obstacle {
    /// Names the expression in the way, unless one is named already.
    pub fn in_expression(mut self, text: impl FnOnce() -> String) -> Obstacle {
        if let Obstacle::Unsupported { expression, .. } = &mut self {
            expression.get_or_insert_with(|| shortened(&text(), 80));
        }
        self
    }

    pub fn is_lack_of_effort(&self) -> bool {
        matches!(self, Obstacle::Stopped(stop) if stop.limit() == Some(Limit::Effort))
    }

    /// Whether it is pointless to try another candidate or another method in the same workspace.
    pub fn is_final(&self) -> bool {
        match self {
            Obstacle::Stopped(stop) => stop.limit().is_some_and(Limit::ends_the_run),
            other => matches!(other, Obstacle::Disagreement(_) | Obstacle::WrongNumeration),
        }
    }
}

impl From<Box<Stop>> for Obstacle {
    fn from(stop: Box<Stop>) -> Obstacle {
        Obstacle::Stopped(stop)
    }
}

impl Unsupported {
    fn explanation(self) -> &'static str {
        match self {
            Unsupported::Product => {
                "multiplies two variables; if one of them has few values, give it a short range"
            }
            Unsupported::Division => {
                "divides by a variable; if that has few values, give it a short range"
            }
            Unsupported::Exponent => {
                "mixes an exponent with ordinary numbers; state the claim with powers, as `top_bit` and `low_bit` give them"
            }
            Unsupported::OnesCount => {
                "counts ones, and such a count can only be compared with a constant or reduced modulo one"
            }
            Unsupported::Function => "is beyond linear arithmetic with binary or Zeckendorf digits",
            Unsupported::VariableCount => {
                "counts or adds up a number of items that varies; `all`, `any`, `mex`, `min` and `max` can be proved, and so can a size that is compared with 0 to 3"
            }
            Unsupported::VariableOrder => {
                "needs the items of a collection in order, and their number varies; try `in`, `all` or `any`"
            }
            Unsupported::ListOrder => {
                "needs the order of a list of any length; bound the length, as in `lists(0.., 1..6)`"
            }
            Unsupported::ListEquality => {
                "compares lists of any length; compare their totals, or bound the length"
            }
            Unsupported::Extreme => {
                "takes the largest or smallest of any number of items, which can only be compared with a number"
            }
            Unsupported::InnerTotal => {
                "totals a list anew for each value of an inner variable; bound the length of the list"
            }
            Unsupported::Recursion => "is recursive, and not on the options of a game",
            Unsupported::NoDescent => {
                "gives no induction hypothesis: each argument must be unchanged or an option, and one must be an option"
            }
            Unsupported::MisereSum => {
                "asks about a misère sum, whose value does not follow from its parts"
            }
            Unsupported::Endings => {
                "needs a value, a sum or misère play, and a game in play has `wins`, `draws` or `endless`"
            }
            Unsupported::GameStructure => {
                "needs more of a game than its values, its outcomes and its options"
            }
            Unsupported::NoMoveRules => "is a game that is not given by move rules",
            Unsupported::Domain => "is not made of numbers, lists of numbers, or games",
            Unsupported::Argument => {
                "makes a position that is not a fixed number of numbers or one list of them"
            }
            Unsupported::Text => "works on a string that varies",
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Obstacle::Unsupported {
                reason,
                expression: Some(text),
            } => {
                write!(out, "`{text}` {}", reason.explanation())
            }
            Obstacle::Unsupported { reason, .. } => {
                write!(out, "the claim {}", reason.explanation())
            }
            Obstacle::WrongNumeration => {
                write!(
                    out,
                    "it needs both binary and Zeckendorf digits, and no automaton reads both"
                )
            }
            Obstacle::TooLarge(what) => write!(out, "{what}"),
            Obstacle::NoFormula { subject } => {
                write!(
                    out,
                    "no formula was found for {subject}; state one in a lemma, and name that in `uses`"
                )
            }
            Obstacle::FormulaEnds { subject, position } => write!(
                out,
                "a guessed formula for {subject} is right only up to {position}, which says nothing against the claim; \
                 state a better one in a lemma, and name that in `uses`"
            ),
            Obstacle::NoTermination { game } => {
                write!(
                    out,
                    "no measure was found that shows every play of {game} to be defined and to end"
                )
            }
            Obstacle::NoStrategy { name } => {
                write!(
                    out,
                    "`{name}` could not be shown to move from every N-position to a P-position"
                )
            }
            Obstacle::NoPeriod { game, heaps } => {
                write!(
                    out,
                    "the first {} values of {game} prove no period (--effort looks further)",
                    grouped(*heaps)
                )
            }
            Obstacle::MaybeUndefined { case } => {
                write!(out, "the claim could not be shown to be defined at {case}")
            }
            Obstacle::Forgets(what) => {
                let kept = match what {
                    Forgotten::Games => {
                        "a proof for all games knows only each game's values and the mex rule"
                    }
                    Forgotten::Lists => "a proof for lists of any length knows only their totals",
                    Forgotten::Remainder => {
                        "a proof knows only the bounds of a remainder by a variable"
                    }
                    Forgotten::Exponent => {
                        "a proof knows only that k < 2**k where an exponent meets another number"
                    }
                    Forgotten::Values => {
                        "only the outcomes of the game were proved, and not its values"
                    }
                };
                write!(out, "{kept}, and the claim does not follow from that")
            }
            Obstacle::Disagreement(what) => write!(out, "{what}"),
            effort if effort.is_lack_of_effort() => {
                write!(out, "the prover spent its budget (raise it with --effort)")
            }
            Obstacle::Stopped(stop) => write!(out, "{}", stop.clone().into_diagnostic().message),
        }
    }
}
