//! An argument of a position, copied out of the store so that it is easy to compare.

use crate::base::words::shortened;
use crate::value::{Store, Type, Word};

/// An argument with more items, at all depths together, is only written out.
const MOST_ITEMS: usize = 3_000;
pub const LONGEST_WORDS: usize = 48;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Datum {
    Number(Word),
    Truth(bool),
    Letter(char),
    /// A list, a set or a string.
    Items(Vec<Datum>),
    Words(String),
}

impl Datum {
    pub fn of(value: Word, ty: &Type, store: &Store) -> Datum {
        let mut room = MOST_ITEMS;
        Datum::within(&mut room, value, ty, store)
            .unwrap_or_else(|| Datum::Words(shortened(&store.show(value, ty), LONGEST_WORDS)))
    }

    fn within(room: &mut usize, value: Word, ty: &Type, store: &Store) -> Option<Datum> {
        Some(match (ty, ty.item()) {
            (_, Some(item)) => {
                let items = store.items(value);
                *room = room.checked_sub(items.len())?;
                let copy = |&each: &Word| Datum::within(room, each, item, store);
                Datum::Items(items.iter().map(copy).collect::<Option<_>>()?)
            }
            (Type::Text, _) => {
                *room = room.checked_sub(store.characters(value).length())?;
                Datum::Items(store.text(value).chars().map(Datum::Letter).collect())
            }
            (Type::Number, _) => Datum::Number(value),
            (Type::Truth, _) => Datum::Truth(value != 0),
            _ => return None,
        })
    }

    /// Anything but a collection is its own only item.
    pub fn items(&self) -> &[Datum] {
        match self {
            Datum::Items(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn number(&self) -> Option<Word> {
        match self {
            Datum::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn numbers(&self) -> Option<Vec<Word>> {
        self.items().iter().map(Datum::number).collect()
    }

    pub fn pairs(&self) -> Option<Vec<[Word; 2]>> {
        let pair = |item: &Datum| item.numbers()?.try_into().ok();
        self.items().iter().map(pair).collect()
    }

    pub fn of_pair(pair: [Word; 2]) -> Datum {
        Datum::Items(pair.map(Datum::Number).to_vec())
    }

    pub fn text(&self) -> String {
        match self {
            Datum::Number(number) => number.to_string(),
            Datum::Truth(truth) => truth.to_string(),
            Datum::Letter(letter) => letter.to_string(),
            Datum::Words(words) => words.clone(),
            Datum::Items(items) => {
                let texts: Vec<String> = items.iter().map(Datum::text).collect();
                match items.first() {
                    Some(Datum::Letter(_)) => texts.concat(),
                    _ => format!("[{}]", texts.join(", ")),
                }
            }
        }
    }
}
