//! The types of values.

use std::fmt;
use std::sync::Arc;

use super::{Word, outcome_name};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    /// The type with no values: an item of `[]`, or an expression whose error is reported already.
    Never,
    Number,
    /// Stored as the list of its numerator and positive denominator, in lowest terms.
    Fraction,
    Truth,
    Outcome,
    Text,
    Position,
    /// Strictly ascending numbers: a list that is also a set.
    Range,
    List(Arc<Type>),
    /// Stored as a strictly ascending list.
    Set(Arc<Type>),
}

impl Type {
    pub fn list(item: Type) -> Type {
        Type::List(Arc::new(item))
    }

    pub fn set(item: Type) -> Type {
        Type::Set(Arc::new(item))
    }

    pub fn item(&self) -> Option<&Type> {
        match self {
            Type::Range => Some(&Type::Number),
            Type::List(item) | Type::Set(item) => Some(item),
            Type::Never
            | Type::Number
            | Type::Fraction
            | Type::Truth
            | Type::Outcome
            | Type::Text
            | Type::Position => None,
        }
    }

    /// Whether the word is the whole value.
    pub fn is_scalar(&self) -> bool {
        self.item().is_none() && *self != Type::Fraction
    }

    /// The type of what is left when every collection is opened.
    pub fn innermost(&self) -> &Type {
        self.item().map_or(self, Type::innermost)
    }

    pub fn holds_sets(&self) -> bool {
        matches!(self, Type::Set(_)) || self.item().is_some_and(Type::holds_sets)
    }

    pub fn depth(&self) -> usize {
        self.item().map_or(0, |item| 1 + item.depth())
    }

    /// The least type that holds the values of both, unchanged.
    pub fn join(&self, other: &Type) -> Option<Type> {
        match (self, other) {
            _ if self == other => Some(self.clone()),
            (Type::Never, any) | (any, Type::Never) => Some(any.clone()),
            (Type::List(left), Type::List(right)) => left.join(right).map(Type::list),
            (Type::Set(left), Type::Set(right)) => left.join(right).map(Type::set),
            (Type::Range, Type::List(item)) | (Type::List(item), Type::Range) => {
                item.join(&Type::Number).map(Type::list)
            }
            (Type::Range, Type::Set(item)) | (Type::Set(item), Type::Range) => {
                item.join(&Type::Number).map(Type::set)
            }
            _ => None,
        }
    }

    /// How a truth or an outcome is written.
    pub fn word_for(&self, value: Word) -> Option<&'static str> {
        match self {
            Type::Truth => Some(if value == 0 { "false" } else { "true" }),
            Type::Outcome => Some(outcome_name(value)),
            Type::Never
            | Type::Number
            | Type::Fraction
            | Type::Text
            | Type::Position
            | Type::Range
            | Type::List(_)
            | Type::Set(_) => None,
        }
    }

    fn noun(&self, ending: &str) -> String {
        match self {
            Type::Never => format!("value{ending}"),
            Type::Number => format!("number{ending}"),
            Type::Fraction => format!("fraction{ending}"),
            Type::Truth => format!("truth{ending}"),
            Type::Outcome => format!("outcome{ending}"),
            Type::Text => format!("string{ending}"),
            Type::Position => format!("position{ending}"),
            Type::Range => format!("range{ending}"),
            Type::List(item) => format!("list{ending} of {}", item.noun("s")),
            Type::Set(item) => format!("set{ending} of {}", item.noun("s")),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "{} {}",
            if *self == Type::Outcome { "an" } else { "a" },
            self.noun("")
        )
    }
}
