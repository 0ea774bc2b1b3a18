//! Symbolic values, and their conversion to and from ordinary ones.

use std::rc::Rc;
use std::sync::Arc;

use super::automaton::Automaton;
use super::bags::Bag;
use super::logic::Term;
use super::symbolic::Prover;
use super::{Attempt, outside};
use crate::value::{GameId, Position, Shape, Store, Type, Word};

/// A longer constant collection is left to other methods.
const LONGEST_CONSTANT: usize = 1 << 14;

#[derive(Clone)]
pub enum Value {
    Number(Term),
    /// Over a positive constant.
    Fraction(Term, i128),
    /// Where it is true. An outcome is true if it is N.
    Truth(Automaton),
    Text(Arc<str>),
    /// Exactly these items, in this order. A set has this form only if it is constant.
    List(Vec<Value>),
    /// A collection whose members are known, but not their order or how often they come.
    Bag(Rc<Bag>),
    /// Its summands.
    Position(Vec<Part>),
    /// Values of different forms, under conditions that exclude each other. With none, the value is a fault.
    Choice(Vec<(Automaton, Value)>),
}

#[derive(Clone)]
pub struct Part {
    pub game: GameId,
    pub arguments: Vec<Value>,
}

pub const NO_VALUE: Value = Value::Choice(Vec::new());

impl Value {
    pub fn number(constant: i128) -> Value {
        Value::Number(constant.into())
    }

    pub fn truth(constant: bool) -> Value {
        Value::Truth(Automaton::constant(constant))
    }

    /// Where there is no value, a fault is recorded already and any answer will do.
    pub fn term(&self) -> Attempt<Term> {
        match self {
            Value::Number(term) => Ok(term.clone()),
            Value::Choice(none) if none.is_empty() => Ok(Term::default()),
            _ => outside("a number takes a form that automata do not cover"),
        }
    }

    pub fn set(&self) -> Attempt<Automaton> {
        match self {
            Value::Truth(set) => Ok(set.clone()),
            Value::Choice(none) if none.is_empty() => Ok(Automaton::constant(false)),
            _ => outside("a condition takes a form that automata do not cover"),
        }
    }

    /// The items in order, if their number is fixed.
    pub fn items(&self) -> Option<Vec<Value>> {
        match self {
            Value::List(items) => Some(items.clone()),
            Value::Bag(bag) => {
                let (low, high) = bag.constant_range().filter(|(low, high)| high - low < LONGEST_CONSTANT as i128)?;
                Some((low..=high).map(Value::number).collect())
            }
            _ => None,
        }
    }

    /// The evaluator lists no infinite domain, so a claim that would is not defined.
    pub fn is_infinite(&self) -> bool {
        match self {
            Value::Bag(bag) => {
                matches!(&**bag, Bag::Range(_, None, _))
                    || matches!(&**bag, Bag::Lists(items, _) if items.is_infinite())
            }
            _ => false,
        }
    }

    pub fn fixed_items(&self) -> Attempt<Vec<Value>> {
        self.items()
            .map_or_else(|| outside("it depends on the order or the length of a collection whose size varies"), Ok)
    }
}

impl Prover<'_> {
    /// `None` unless the value is a constant.
    pub fn constant_word(&mut self, value: &Value, ty: &Type) -> Attempt<Option<Word>> {
        let word = match (value, ty.item()) {
            (Value::Number(term), _) => term.as_constant().and_then(|constant| constant.try_into().ok()),
            (Value::Truth(set), _) => set.as_constant().map(Word::from),
            (Value::Text(text), _) => Some(self.store().intern_text(text)?),
            (Value::List(_) | Value::Bag(_), Some(item)) => {
                let Some(items) = value.items() else { return Ok(None) };
                let Some(words) = self.constant_words(&items, std::iter::repeat(item))? else { return Ok(None) };
                Some(self.store().list(words)?)
            }
            (Value::Position(parts), _) => {
                let mut sum = None;
                for Part { game, arguments } in parts {
                    let Some(words) =
                        self.constant_words(arguments, &self.program.signatures[game.0 as usize].parameters)?
                    else {
                        return Ok(None);
                    };
                    let Ok(part) = self.logic.machine.make(*game, &words) else { return Ok(None) };
                    sum = Some(sum.map_or(Ok(part), |sum| self.store().add(sum, part))?);
                }
                sum.map(|sum| sum.0)
            }
            _ => None,
        };
        Ok(word.map(|word| self.store().persist(word, ty)).transpose()?)
    }

    pub fn constant_words<'t>(
        &mut self,
        values: &[Value],
        types: impl IntoIterator<Item = &'t Type>,
    ) -> Attempt<Option<Vec<Word>>> {
        values.iter().zip(types).map(|(value, ty)| self.constant_word(value, ty)).collect()
    }
}

pub fn from_word(store: &Store, word: Word, ty: &Type) -> Attempt<Value> {
    Ok(match ty {
        Type::Never => NO_VALUE,
        Type::Number => Value::number(word.into()),
        Type::Fraction => Value::Fraction(i128::from(store.items(word)[0]).into(), store.items(word)[1].into()),
        Type::Truth | Type::Outcome => Value::truth(word != 0),
        Type::Text => Value::Text(store.text(word).clone()),
        Type::Position => {
            let part = |part: Position| {
                let Shape::Game(game) = store.shape(part) else { return outside("it uses `game([…])`") };
                let types = store.signature(game).parameters.iter().enumerate();
                Ok(Part {
                    game,
                    arguments: types
                        .map(|(index, ty)| from_word(store, store.argument(part, index), ty))
                        .collect::<Attempt<_>>()?,
                })
            };
            if store.shape(Position(word)) == Shape::Unordered {
                return outside("it uses `unordered`");
            }
            Value::Position(store.parts(Position(word)).into_iter().map(part).collect::<Attempt<_>>()?)
        }
        _ if Store::len(word) > LONGEST_CONSTANT => return outside("a collection in it is too long"),
        Type::Range => return from_word(store, word, &Type::list(Type::Number)),
        Type::List(item) | Type::Set(item) => {
            Value::List(store.items(word).iter().map(|&each| from_word(store, each, item)).collect::<Attempt<_>>()?)
        }
    })
}
