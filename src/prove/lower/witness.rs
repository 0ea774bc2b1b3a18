//! A concrete value that belongs to no machine, and whose numbers need not fit in 64 bits.
//!
//! It keeps the whole value but not its type, which the caller gives. `to_word` builds it as the evaluator would: sets
//! are sorted, fractions are reduced, and a position is checked against its game's requirement. A number that does not
//! fit is an error, and is never cut short.
//!
//! Equal witnesses of one type are equal values, but one value may have several, such as a set in two orders. Families
//! are told apart by their witnesses, so at worst one position is in two families, and the laws of both are true of it.

use std::sync::Arc;

use crate::base::width::saturated;
use crate::base::words::joined;
use crate::base::{Fallible, overflow};
use crate::eval::Machine;
use crate::eval::numbers::gcd;
use crate::value::{GameId, Position, Store, Type, Word};

#[derive(Clone, Debug, PartialEq)]
pub enum Witness {
    /// Also a truth or an outcome, as 0 or 1.
    Number(i128),
    Fraction(i128, i128),
    Text(Arc<str>),
    /// A list, or the members of a set in any order.
    Items(Vec<Witness>),
    Made(GameId, Vec<Witness>),
    Sum(Vec<Witness>),
    Options(Vec<Witness>),
    /// The game whose options are the nim heaps below `value`, and perhaps a higher one, all as `game([…])`.
    HeapTree {
        value: u64,
        higher: Option<u64>,
    },
}

impl Witness {
    /// `None` if the value holds positions or fractions.
    pub fn of_plain(store: &Store, word: Word, ty: &Type) -> Option<Witness> {
        match (ty, ty.item()) {
            (Type::Position | Type::Fraction, _) => None,
            (Type::Text, _) => Some(Witness::Text(store.text(word).clone())),
            (_, Some(item)) => store
                .items(word)
                .iter()
                .map(|&each| Witness::of_plain(store, each, item))
                .collect::<Option<_>>()
                .map(Witness::Items),
            _ => Some(Witness::Number(word.into())),
        }
    }

    /// The options of a game that is given by them. Anything else has none.
    pub fn options(&self) -> Vec<Witness> {
        let heap = |value: u64| Witness::HeapTree {
            value,
            higher: None,
        };
        match self {
            Witness::Options(options) => options.clone(),
            Witness::HeapTree { value, higher } => (0..*value).chain(*higher).map(heap).collect(),
            Witness::Number(_)
            | Witness::Fraction(..)
            | Witness::Text(_)
            | Witness::Items(_)
            | Witness::Made(..)
            | Witness::Sum(_) => Vec::new(),
        }
    }

    /// The value in a machine, persisted.
    pub fn to_word(&self, ty: &Type, machine: &mut Machine) -> Fallible<Word> {
        let word = |number: i128| Word::try_from(number).or_else(|_| overflow());
        let each = |parts: &[Witness], ty: &Type, machine: &mut Machine| -> Fallible<usize> {
            let words: Vec<Word> = parts
                .iter()
                .map(|part| part.to_word(ty, machine))
                .collect::<Fallible<_>>()?;
            let mark = machine.store.stage_mark();
            words
                .into_iter()
                .try_for_each(|word| machine.store.stage(word))
                .map(|()| mark)
        };
        let value = match self {
            Witness::Number(number) => word(*number)?,
            Witness::Fraction(above, below) => {
                let common = gcd(above.unsigned_abs(), below.unsigned_abs()) as i128;
                machine
                    .store
                    .list([word(above / common)?, word(below / common)?])?
            }
            Witness::Text(text) => machine.store.intern_text(text)?,
            Witness::Items(items) => {
                let item = ty.item().unwrap_or(&Type::Never);
                let mark = each(items, item, machine)?;
                if matches!(ty, Type::Set(_)) {
                    machine.store.finish_set(mark, item)?
                } else {
                    machine.store.finish_list(mark)?
                }
            }
            Witness::Made(game, arguments) => {
                let types = machine.store.signature(*game).parameters.clone();
                let words = arguments
                    .iter()
                    .zip(&types)
                    .map(|(argument, ty)| argument.to_word(ty, machine));
                let words: Vec<Word> = words.collect::<Fallible<_>>()?;
                machine.make(*game, &words)?.0
            }
            Witness::Sum(summands) => {
                each(summands, ty, machine)
                    .and_then(|mark| machine.store.finish_sum(mark))?
                    .0
            }
            Witness::Options(options) => {
                each(options, ty, machine)
                    .and_then(|mark| machine.store.finish_options(mark))?
                    .0
            }
            Witness::HeapTree { value, higher } => heap_tree(*value, *higher, machine)?.0,
        };
        machine.store.persist(value, ty)
    }

    /// As the language writes it, even if its numbers are too large for a machine.
    pub fn text(&self, ty: &Type, machine: &mut Machine) -> String {
        match (self, ty.item()) {
            (Witness::Number(number), _) if *ty == Type::Number => number.to_string(),
            (Witness::Items(items), Some(item)) => {
                let items = joined(items.iter().map(|each| each.text(item, machine)), ", ");
                if matches!(ty, Type::Set(_)) {
                    format!("{{{items}}}")
                } else {
                    format!("[{items}]")
                }
            }
            (Witness::HeapTree { value, .. }, _) => format!("a game of value {value}"),
            _ => self
                .to_word(ty, machine)
                .map_or("…".to_owned(), |word| machine.store.show(word, ty)),
        }
    }
}

fn heap_tree(value: u64, higher: Option<u64>, machine: &mut Machine) -> Fallible<Position> {
    let mut with_options = |options: &[Position]| {
        let mark = machine.store.stage_mark();
        options
            .iter()
            .try_for_each(|option| machine.store.stage(option.0))?;
        // Taller heaps come later in the order on positions.
        machine.store.finish_sorted_options(mark)
    };
    let mut heaps = Vec::new();
    for _ in 0..higher.map_or(value, |higher| higher + 1) {
        heaps.push(with_options(&heaps)?);
    }
    let higher = higher.map(|higher| heaps[saturated(higher)]);
    heaps.truncate(saturated(value));
    heaps.extend(higher);
    with_options(&heaps)
}
