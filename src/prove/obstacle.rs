//! What can stand in the way of a proof, and whether more effort may get past it.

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
    /// The translation allows both that the claim holds and that it fails.
    Undecided,
    /// The method keeps only part of each game, list or remainder, and that was not enough.
    Forgets(Forgotten),
    /// Another obstacle, and a wording of the lemma that was tried and proved.
    Rewordable(Box<Obstacle>, String),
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

    pub fn is_nonlinear(&self) -> bool {
        matches!(
            self,
            Obstacle::Unsupported {
                reason: Unsupported::Product | Unsupported::Division,
                ..
            }
        )
    }

    /// What stands in the way, and then which of three it is: a rewording, more effort, or neither.
    pub fn with_advice(&self) -> String {
        let advice = match self {
            Obstacle::Rewordable(_, wording) => {
                format!("reword it like this, and it is proved: {wording}")
            }
            Obstacle::NoPeriod { .. } => "more effort may do (--effort)".to_owned(),
            _ if self.is_lack_of_effort() => "more effort may do (--effort)".to_owned(),
            Obstacle::Stopped(stop) if stop.limit().is_some() => return self.to_string(),
            _ => "this kind of claim is beyond the prover".to_owned(),
        };
        format!("{self}; {advice}")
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
            Unsupported::Product => "multiplies two variables",
            Unsupported::Division => "divides by a variable",
            Unsupported::Exponent => "mixes an exponent with ordinary numbers",
            Unsupported::OnesCount => {
                "counts ones, and such a count can only be compared with a constant or reduced modulo one"
            }
            Unsupported::Function => "is beyond linear arithmetic with binary or Zeckendorf digits",
            Unsupported::VariableCount => "counts or adds up a number of items that varies",
            Unsupported::VariableOrder => {
                "needs the items of a collection in order, and their number varies"
            }
            Unsupported::ListOrder => "needs the order of a list of any length",
            Unsupported::Extreme => {
                "takes the largest or smallest of any number of items, which can only be compared with a number"
            }
            Unsupported::InnerTotal => "totals a list anew for each value of an inner variable",
            Unsupported::Recursion => {
                "is recursive, and not on numbers or the options of games alone"
            }
            Unsupported::NoDescent => {
                "gives no induction hypothesis: each game must be unchanged or an option, and something must get smaller"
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
                    "no law of {subject} that gives the claim could be proved by induction"
                )
            }
            Obstacle::FormulaEnds { subject, position } => write!(
                out,
                "a guessed formula for {subject} is right only up to {position}, which says nothing against the claim"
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
                    "the first {} values of {game} prove no period",
                    grouped(*heaps)
                )
            }
            Obstacle::MaybeUndefined { case } => {
                write!(out, "the claim could not be shown to be defined at {case}")
            }
            Obstacle::Undecided => write!(
                out,
                "the prover can neither confirm the claim nor rule it out"
            ),
            Obstacle::Forgets(what) => {
                let kept = match what {
                    Forgotten::Games => {
                        "a proof for all games knows only each game's values and the mex rule"
                    }
                    Forgotten::Lists => "a proof for lists of any length knows only their totals",
                    Forgotten::Remainder => {
                        "a proof knows only a few facts about remainders by a variable, and about divisors"
                    }
                    Forgotten::Exponent => {
                        "a proof knows only that k < 2**k where an exponent meets another number"
                    }
                    Forgotten::Values => {
                        "the law that was proved of the game does not fix its values"
                    }
                };
                write!(out, "{kept}, and the claim does not follow from that")
            }
            Obstacle::Rewordable(obstacle, _) => write!(out, "{obstacle}"),
            Obstacle::Disagreement(what) => write!(out, "{what}"),
            effort if effort.is_lack_of_effort() => {
                write!(out, "the prover spent its budget")
            }
            Obstacle::Stopped(stop) => write!(out, "{}", stop.clone().into_diagnostic().message),
        }
    }
}
