//! The value of an expression in every case at once.
//!
//! Each form stands for one value in each real case that reaches it outside the gaps. A number that no term can give is
//! kept as what it is, such as an exponent or a count. It answers the few questions that automata can decide, and
//! `term` refuses it. The conditions of `Cases` exclude each other, and cover all such cases. They may sit inside
//! `Items`, but not directly inside other `Cases`.
//!
//! A value holds no binders. A collection, a count, or a greatest item is a recipe, and each use lowers it with new
//! variables, so that one use inside another cannot confuse them. A form does not say whether it is a list or a set:
//! the expression's type does. `is_set` may miss a set, and `may_be_infinite` may include a finite domain, but neither
//! errs the other way.

use std::rc::Rc;
use std::sync::Arc;

use super::abstractions::{AbstractGame, ListVariable, Sequence};
use super::condition::Condition;
use super::scope::Binder;
use crate::base::Span;
use crate::prove::formula::{Formula, Term};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::Loop;
use crate::value::{GameId, Type};

/// A longer constant collection is left to other methods.
pub const LONGEST_CONSTANT: usize = 1 << 14;

/// Of the items and summands in one value, at every depth.
pub const LARGEST_VALUE: usize = 4 * LONGEST_CONSTANT;

/// The value of each slot of a function.
pub type Frame = Vec<Symbolic>;

#[derive(Clone)]
pub enum Symbolic {
    Number(Term),
    Exponent(Exponent),
    /// The number of ones in a natural number.
    Ones(Term),
    /// The greatest, or the least, of items that are known only in part.
    Extreme {
        collection: Box<Symbolic>,
        is_greatest: bool,
    },
    Count(Rc<Count>),
    /// Over a positive constant.
    Fraction(Term, i128),
    /// An outcome is true if it is N.
    Truth(Condition),
    Text(Arc<str>),
    /// Exactly these items, in this order. As a set, they strictly ascend.
    Items(Vec<Symbolic>),
    Collection(Rc<Collection>),
    AnyLength(Rc<Sequence>),
    /// One or more summands.
    Position(Vec<Summand>),
    /// Values of different forms, under conditions that exclude each other. With none, there is a gap.
    Cases(Vec<(Formula, Symbolic)>),
}

pub const NO_VALUE: Symbolic = Symbolic::Cases(Vec::new());

/// The number of items in a collection, where no term gives it.
pub struct Count {
    pub collection: Symbolic,
    /// The type of the items, if no two are equal.
    pub member: Option<Type>,
}

/// The number `log2(power) + offset`, where `power` is a power of two.
#[derive(Clone)]
pub struct Exponent {
    pub power: Term,
    pub offset: i128,
}

#[derive(Clone)]
pub enum Summand {
    Made(GameId, Vec<Symbolic>),
    Abstract(Rc<AbstractGame>),
    /// `game(options)`
    Listed(Box<Symbolic>),
    /// The sum of a list of any length.
    Several(Box<Symbolic>),
}

/// A recipe for a collection, so that each use of it gets variables of its own.
pub enum Collection {
    Range(Progression),
    Loop {
        looped: Loop,
        frame: Frame,
        is_set: bool,
    },
    Concatenation([Symbolic; 2]),
    /// The set of a collection's items.
    Distinct(Symbolic),
    /// The items of a collection, in some other order.
    Reordered(Symbolic),
    /// The members of a set that are, or are not, in another.
    Filtered {
        members: Symbolic,
        other: Symbolic,
        keeps_shared: bool,
        item: Type,
    },
    /// Every `step`th item from `start`, before `stop`. Both ends are natural.
    Slice {
        list: Rc<Sequence>,
        start: Term,
        stop: Option<Term>,
        step: i128,
    },
    /// The lists, or with `ascend` the sets, of these lengths.
    Tuples {
        items: Symbolic,
        lengths: Vec<usize>,
        ascend: bool,
    },
    /// Holds at least the lists whose items and length are in these. Only a lemma's variable may run over it.
    AnyList {
        items: Symbolic,
        lengths: Symbolic,
        ascend: bool,
    },
    /// Holds at least the games asked for. Only a lemma's variable may run over it.
    AnyGame,
    Options(Vec<Summand>),
    WinningMoves(Vec<Summand>),
    ZeckendorfTerms(Term),
    /// Of a positive number.
    Divisors(Term),
}

pub struct Progression {
    pub low: Symbolic,
    pub high: Option<Symbolic>,
    /// Positive.
    pub step: i128,
    pub span: Option<Span>,
}

/// An item for each way of getting through the binders.
#[derive(Clone)]
pub struct Comprehension<T = Symbolic> {
    pub binders: Vec<Rc<Binder>>,
    pub item: T,
    pub fidelity: Fidelity,
}

/// What some comprehensions, taken in turn, say of their collection. Each says all that the one before does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fidelity {
    Members,
    /// Each item comes as often as it does in the collection.
    Counts,
    /// The binders are all filters, and the items come in order.
    Order,
}

impl Comprehension {
    pub fn single(item: Symbolic) -> Comprehension {
        Comprehension {
            binders: Vec::new(),
            item,
            fidelity: Fidelity::Order,
        }
    }

    pub fn filtered(condition: impl Into<Condition>, item: Symbolic) -> Comprehension {
        Comprehension {
            binders: vec![Binder::filter(condition)],
            ..Comprehension::single(item)
        }
    }

    pub fn limited_to(self, fidelity: Fidelity) -> Comprehension {
        Comprehension {
            fidelity: self.fidelity.min(fidelity),
            ..self
        }
    }
}

impl Progression {
    pub fn between(low: Term, high: Term, step: i128) -> Progression {
        Progression {
            low: Symbolic::Number(low),
            high: Some(Symbolic::Number(high)),
            step,
            span: None,
        }
    }

    /// The two ends, if it is a finite range of ordinary numbers with step 1.
    pub fn ends(&self) -> Option<[&Term; 2]> {
        match (&self.low, &self.high, self.step) {
            (Symbolic::Number(low), Some(Symbolic::Number(high)), 1) => Some([low, high]),
            _ => None,
        }
    }
}

impl Collection {
    /// Whether its items strictly ascend.
    pub fn is_set(&self) -> bool {
        match self {
            Collection::Loop { is_set, .. } => *is_set,
            Collection::Range(_)
            | Collection::Distinct(_)
            | Collection::Filtered { .. }
            | Collection::ZeckendorfTerms(_)
            | Collection::Divisors(_) => true,
            Collection::Concatenation(_)
            | Collection::Reordered(_)
            | Collection::Slice { .. }
            | Collection::Tuples { .. }
            | Collection::AnyList { .. }
            | Collection::AnyGame
            | Collection::Options(_)
            | Collection::WinningMoves(_) => false,
        }
    }
}

impl From<Collection> for Symbolic {
    fn from(collection: Collection) -> Symbolic {
        Symbolic::Collection(Rc::new(collection))
    }
}

impl From<Summand> for Symbolic {
    fn from(summand: Summand) -> Symbolic {
        Symbolic::Position(vec![summand])
    }
}

impl Symbolic {
    pub fn number(number: impl Into<Term>) -> Symbolic {
        Symbolic::Number(number.into())
    }

    pub fn truth(condition: impl Into<Condition>) -> Symbolic {
        Symbolic::Truth(condition.into())
    }

    /// How many values a copy of it makes. A recipe is shared, and not copied.
    pub fn size(&self) -> usize {
        let of_summand = |summand: &Summand| match summand {
            Summand::Made(_, arguments) => 1 + arguments.iter().map(Symbolic::size).sum::<usize>(),
            Summand::Listed(inner) | Summand::Several(inner) => inner.size(),
            Summand::Abstract(_) => 1,
        };
        match self {
            Symbolic::Items(items) => 1 + items.iter().map(Symbolic::size).sum::<usize>(),
            Symbolic::Position(summands) => summands.iter().map(of_summand).sum(),
            Symbolic::Cases(cases) => cases.iter().map(|(_, value)| value.size()).sum(),
            Symbolic::Extreme { collection, .. } => collection.size(),
            Symbolic::Number(_)
            | Symbolic::Exponent(_)
            | Symbolic::Ones(_)
            | Symbolic::Count(_)
            | Symbolic::Fraction(..)
            | Symbolic::Truth(_)
            | Symbolic::Text(_)
            | Symbolic::Collection(_)
            | Symbolic::AnyLength(_) => 1,
        }
    }

    pub fn as_constant(&self) -> Option<i128> {
        if let Symbolic::Number(term) = self {
            term.as_constant()
        } else {
            None
        }
    }

    pub fn as_collection(&self) -> Option<&Collection> {
        if let Symbolic::Collection(collection) = self {
            Some(collection)
        } else {
            None
        }
    }

    pub fn range_ends(&self) -> Option<[&Term; 2]> {
        if let Collection::Range(range) = self.as_collection()? {
            range.ends()
        } else {
            None
        }
    }

    /// Where there is no value, a gap is recorded already and any answer will do.
    pub fn term(&self) -> Attempt<Term> {
        match self {
            Symbolic::Number(term) => Ok(term.clone()),
            Symbolic::Cases(cases) => {
                cases
                    .iter()
                    .try_fold(Term::default(), |otherwise, (condition, value)| {
                        Ok(Term::choose(condition, &value.term()?, &otherwise))
                    })
            }
            Symbolic::Exponent(_) => unsupported(Unsupported::Exponent),
            Symbolic::Ones(_) => unsupported(Unsupported::OnesCount),
            Symbolic::Extreme { .. } => unsupported(Unsupported::Extreme),
            Symbolic::Count(_) => unsupported(Unsupported::VariableCount),
            Symbolic::Fraction(..)
            | Symbolic::Truth(_)
            | Symbolic::Text(_)
            | Symbolic::Items(_)
            | Symbolic::Collection(_)
            | Symbolic::AnyLength(_)
            | Symbolic::Position(_) => unsupported(Unsupported::Function),
        }
    }

    pub fn condition(&self) -> Attempt<Condition> {
        if let Symbolic::Truth(condition) = self {
            Ok(condition.clone())
        } else if matches!(self, Symbolic::Cases(none) if none.is_empty()) {
            Ok(false.into())
        } else {
            unsupported(Unsupported::Function)
        }
    }

    /// The items in order, if there is a fixed number of them, and no more than `most`.
    pub fn short_items(&self, most: usize) -> Option<Vec<Symbolic>> {
        if let Symbolic::Items(items) = self {
            return Some(items.clone());
        }
        let [low, high] = self.range_ends()?.map(Term::as_constant);
        (high? - low? < most as i128)
            .then_some(low?..=high?)
            .map(|range| range.map(Symbolic::number).collect())
    }

    pub fn items(&self) -> Attempt<Vec<Symbolic>> {
        match (self.short_items(LONGEST_CONSTANT), self) {
            (Some(items), _) => Ok(items),
            (_, Symbolic::AnyLength(_)) => unsupported(Unsupported::ListOrder),
            _ => unsupported(Unsupported::VariableOrder),
        }
    }

    /// True of every domain that the evaluator refuses to list, and perhaps of some others.
    pub fn may_be_infinite(&self) -> bool {
        if let Symbolic::Cases(cases) = self {
            return cases.iter().any(|case| case.1.may_be_infinite());
        }
        // Every other recipe is made from values, which are finite.
        self.as_collection()
            .is_some_and(|collection| match collection {
                Collection::Range(range) => range.high.is_none(),
                Collection::Tuples { items, .. } => items.may_be_infinite(),
                Collection::AnyList { .. } | Collection::AnyGame => true,
                Collection::Loop { .. }
                | Collection::Concatenation(_)
                | Collection::Distinct(_)
                | Collection::Reordered(_)
                | Collection::Filtered { .. }
                | Collection::Slice { .. }
                | Collection::Options(_)
                | Collection::WinningMoves(_)
                | Collection::ZeckendorfTerms(_)
                | Collection::Divisors(_) => false,
            })
    }
}

impl From<Rc<AbstractGame>> for Symbolic {
    fn from(game: Rc<AbstractGame>) -> Symbolic {
        Summand::Abstract(game).into()
    }
}

impl From<Rc<ListVariable>> for Symbolic {
    fn from(list: Rc<ListVariable>) -> Symbolic {
        Symbolic::AnyLength(Rc::new(Sequence::Variable(list)))
    }
}
