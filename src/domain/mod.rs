//! Domains: enumerate, sample, shrink, contains.
//!
//! Every member has a size, and each size has finitely many members. A number's size is its place in its range.
//! A list's is the greatest of its items' sizes and of how much longer it is than it must be.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

mod describe;
mod enumerate;
mod sample;
mod shrink;

pub use enumerate::Walk;
pub use sample::{Dice, TOP_SCALE};

use crate::base::width::{narrow, saturated};
use crate::base::{Fallible, cost, with_stack};
use crate::value::{Position, Shape, Store, Type, Word};

#[derive(Clone, Debug)]
pub enum Domain {
    Numbers(Numbers),
    /// A list, with its type: a set type if it is sorted and has no repeats.
    Items(Word, Type),
    Lists(Box<Domain>, Lengths),
    /// The type is that of an item.
    Subsets(Box<Domain>, Lengths, Type),
    Partitions {
        rows: Option<u64>,
        columns: Option<u64>,
    },
    /// Those born by this day.
    Games(Option<u64>),
    /// Those on this many vertices.
    Graphs(Option<u64>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub low: Word,
    pub high: Option<Word>,
    /// Positive.
    pub step: Word,
}

/// The lengths that a list or a subset may have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lengths {
    Between(u64, Option<u64>),
    /// Ascending.
    Among(Vec<u64>),
}

/// How far the sizes of a domain go. The variants are in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Extent {
    Empty,
    /// No member is larger than this.
    UpTo(u64),
    Infinite,
}

/// How many games are born by each of the first days.
const GAMES_BY_DAY: [u64; 5] = [1, 2, 4, 16, 65_536];

impl Numbers {
    pub fn between(low: Word, high: Option<Word>) -> Numbers {
        Numbers { low, high, step: 1 }
    }

    pub fn nth(self, index: u64) -> Option<Word> {
        let value = i128::from(self.low) + i128::from(index) * i128::from(self.step);
        (value <= i128::from(self.high.unwrap_or(Word::MAX))).then(|| narrow(value))
    }

    pub fn index_of(self, value: Word) -> Option<u64> {
        let offset = value.abs_diff(self.low);
        let is_inside = value >= self.low && self.high.is_none_or(|high| value <= high);
        (is_inside && offset.is_multiple_of(self.step as u64)).then_some(offset / self.step as u64)
    }

    /// The index of the last number that fits in a word.
    fn last_index(self) -> u64 {
        self.high.unwrap_or(Word::MAX).abs_diff(self.low) / self.step as u64
    }
}

impl Lengths {
    pub fn least(&self) -> u64 {
        match self {
            Lengths::Between(least, _) => *least,
            Lengths::Among(lengths) => lengths.first().copied().unwrap_or(0),
        }
    }

    pub fn most(&self) -> Option<u64> {
        match self {
            Lengths::Between(_, most) => *most,
            Lengths::Among(lengths) => lengths.last().copied().or(Some(0)),
        }
    }

    pub fn contains(&self, length: u64) -> bool {
        match self {
            Lengths::Between(least, most) => {
                *least <= length && most.is_none_or(|most| length <= most)
            }
            Lengths::Among(lengths) => lengths.binary_search(&length).is_ok(),
        }
    }

    pub fn up_to(&self, limit: u64) -> impl Iterator<Item = u64> + '_ {
        let (range, listed): (_, &[u64]) = match self {
            Lengths::Between(least, most) => (Some(*least..=most.unwrap_or(limit)), &[]),
            Lengths::Among(lengths) => (None, lengths),
        };
        let lengths = range.into_iter().flatten().chain(listed.iter().copied());
        lengths.take_while(move |&length| length <= limit)
    }
}

/// A larger domain is not run through to see whether it lies within another.
const MOST_MEMBERS_COMPARED: u64 = 1 << 20;

/// Compares two bounds, of which `None` is infinite.
fn is_at_most<T: Ord>(one: Option<T>, other: Option<T>) -> bool {
    other.is_none_or(|other| one.is_some_and(|one| one <= other))
}

impl Domain {
    pub fn extent(&self) -> Extent {
        let of_count = |count: u64| count.checked_sub(1).map_or(Extent::Empty, Extent::UpTo);
        match self {
            Domain::Numbers(Numbers { high: None, .. })
            | Domain::Games(None)
            | Domain::Graphs(None) => Extent::Infinite,
            Domain::Numbers(numbers) => numbers
                .nth(0)
                .map_or(Extent::Empty, |_| Extent::UpTo(numbers.last_index())),
            Domain::Items(list, _) => of_count(Store::len(*list) as u64),
            Domain::Lists(_, lengths) | Domain::Subsets(_, lengths, _)
                if !lengths.contains(lengths.least()) =>
            {
                Extent::Empty
            }
            Domain::Lists(items, lengths) | Domain::Subsets(items, lengths, _)
                if lengths.most() == Some(0) || items.extent() == Extent::Empty =>
            {
                of_count(u64::from(lengths.least() == 0))
            }
            Domain::Lists(items, lengths) => {
                items
                    .extent()
                    .max(lengths.most().map_or(Extent::Infinite, |most| {
                        Extent::UpTo(most - lengths.least())
                    }))
            }
            Domain::Subsets(items, ..) => match items.extent() {
                Extent::UpTo(largest) => Extent::UpTo(largest.saturating_add(1)),
                same @ (Extent::Empty | Extent::Infinite) => same,
            },
            Domain::Partitions { rows, columns } => rows
                .zip(*columns)
                .map_or(Extent::Infinite, |(rows, columns)| {
                    Extent::UpTo(rows.saturating_mul(columns))
                }),
            Domain::Games(Some(day)) => of_count(
                GAMES_BY_DAY
                    .get(saturated(*day))
                    .copied()
                    .unwrap_or(u64::MAX),
            ),
            Domain::Graphs(Some(vertices)) => Extent::UpTo(vertices.saturating_sub(1)),
        }
    }

    /// `None` if the members are infinitely many, too many for a word, or hard to count.
    pub fn count(&self) -> Option<u64> {
        let binomial = |n: u64, k: u64| {
            (0..k.min(n.saturating_add(1))).try_fold(1_u64, |ways, taken| {
                Some(ways.checked_mul(n - taken)? / (taken + 1))
            })
        };
        let largest = match self.extent() {
            Extent::Empty => return Some(0),
            Extent::UpTo(largest) => largest,
            Extent::Infinite => return None,
        };
        match self {
            Domain::Numbers(_) | Domain::Items(..) | Domain::Games(Some(0..=4)) => {
                largest.checked_add(1)
            }
            Domain::Lists(items, lengths) => {
                let items = items.count().filter(|&count| count > 1)?;
                lengths
                    .up_to(lengths.most()?)
                    .try_fold(0_u64, |sum, length| {
                        sum.checked_add(items.checked_pow(length.try_into().ok()?)?)
                    })
            }
            Domain::Subsets(items, lengths, _) => {
                let items = items.count()?;
                lengths
                    .up_to(items)
                    .try_fold(0_u64, |sum, size| sum.checked_add(binomial(items, size)?))
            }
            Domain::Partitions { rows, columns } => binomial(
                rows.as_ref()?.checked_add((*columns)?)?,
                rows.min(columns).unwrap_or(0),
            ),
            Domain::Graphs(vertices) => {
                2_u64.checked_pow(binomial((*vertices)?, 2)?.try_into().ok()?)
            }
            Domain::Games(_) => None,
        }
    }

    /// The same members, ascending and without repeats.
    pub fn sorted(self, store: &mut Store) -> Fallible<Domain> {
        let Domain::Items(list, Type::List(item)) = self else {
            return Ok(self);
        };
        let mark = store.stage_mark();
        store.stage_items(list)?;
        Ok(Domain::Items(
            store.finish_set(mark, &item)?,
            Type::Set(item),
        ))
    }

    pub fn contains(&self, store: &mut Store, value: Word) -> Fallible<bool> {
        store.meter.spend(cost::MEMBERSHIP)?;
        match self {
            Domain::Numbers(numbers) => Ok(numbers.index_of(value).is_some()),
            Domain::Items(list, kind) => store.contains(*list, kind, value),
            Domain::Lists(items, lengths) | Domain::Subsets(items, lengths, _) => {
                for index in 0..Store::len(value) {
                    if !items.contains(store, store.items(value)[index])? {
                        return Ok(false);
                    }
                }
                Ok(lengths.contains(Store::len(value) as u64))
            }
            Domain::Partitions { rows, columns } => {
                let parts = store.items(value);
                let fits = |&part: &Word| part > 0 && is_at_most(Some(part as u64), *columns);
                let has_few_rows = is_at_most(Some(parts.len() as u64), *rows);
                let descends = parts.is_sorted_by(|a, b| a >= b);
                Ok(descends && has_few_rows && parts.iter().all(fits))
            }
            Domain::Games(day) => {
                let birthday = tree_height(store, Position(value), &mut Default::default());
                Ok(birthday.is_some_and(|birthday| day.is_none_or(|day| birthday <= day)))
            }
            Domain::Graphs(vertices) => {
                let is_edge = |&edge: &Word| match *store.items(edge) {
                    [a, b] => 0 <= a && a < b && is_at_most(Some(b as u64 + 1), *vertices),
                    _ => false,
                };
                Ok(store.items(value).iter().all(is_edge))
            }
        }
    }

    /// Whether every member is surely one of `other`. A false answer proves nothing.
    pub fn is_within(&self, other: &Domain, store: &mut Store) -> Fallible<bool> {
        Ok(match (self, other) {
            _ if self.extent() == Extent::Empty => true,
            (Domain::Numbers(one), Domain::Numbers(other)) if other.step == 1 || one == other => {
                other.low <= one.low && is_at_most(one.high, other.high)
            }
            (Domain::Lists(items, lengths), Domain::Lists(other_items, other_lengths))
            | (
                Domain::Subsets(items, lengths, _),
                Domain::Subsets(other_items, other_lengths, _),
            ) => {
                let covers = match other_lengths {
                    Lengths::Between(least, most) => {
                        *least <= lengths.least() && is_at_most(lengths.most(), *most)
                    }
                    Lengths::Among(_) => other_lengths == lengths,
                };
                covers && items.is_within(other_items, store)?
            }
            (
                Domain::Partitions { rows, columns },
                Domain::Partitions {
                    rows: other_rows,
                    columns: other_columns,
                },
            ) => is_at_most(*rows, *other_rows) && is_at_most(*columns, *other_columns),
            (Domain::Games(one), Domain::Games(other))
            | (Domain::Graphs(one), Domain::Graphs(other)) => is_at_most(*one, *other),
            (Domain::Items(..) | Domain::Numbers(_), _)
                if self.extent() < Extent::UpTo(MOST_MEMBERS_COMPARED) =>
            {
                Walk::freeing().all(self, store, &mut |store, member| {
                    other.contains(store, member)
                })?
            }
            _ => false,
        })
    }

    /// This domain cut down towards `other`, where that is easy. The rest is left to `contains`.
    pub fn narrowed(self, other: &Domain) -> Domain {
        let lesser = |one: Option<u64>, other: &Option<u64>| one.into_iter().chain(*other).min();
        let narrow_lengths = |lengths: Lengths, other: &Lengths| match lengths {
            Lengths::Between(least, most) => {
                Lengths::Between(least.max(other.least()), lesser(most, &other.most()))
            }
            among @ Lengths::Among(_) => among,
        };
        match (self, other) {
            (Domain::Numbers(own), Domain::Numbers(other)) if own.step == 1 => {
                Domain::Numbers(Numbers::between(
                    own.low.max(other.low),
                    own.high.into_iter().chain(other.high).min(),
                ))
            }
            (Domain::Lists(items, lengths), Domain::Lists(other_items, other_lengths)) => {
                Domain::Lists(
                    Box::new(items.narrowed(other_items)),
                    narrow_lengths(lengths, other_lengths),
                )
            }
            (
                Domain::Subsets(items, lengths, item),
                Domain::Subsets(other_items, other_lengths, _),
            ) => Domain::Subsets(
                Box::new(items.narrowed(other_items)),
                narrow_lengths(lengths, other_lengths),
                item,
            ),
            (Domain::Games(own), Domain::Games(other)) => Domain::Games(lesser(own, other)),
            (Domain::Graphs(own), Domain::Graphs(other)) => Domain::Graphs(lesser(own, other)),
            (own, _) => own,
        }
    }
}

/// The birthday of a position that is built from `game([…])` alone.
fn tree_height(
    store: &Store,
    position: Position,
    known: &mut rustc_hash::FxHashMap<Position, u64>,
) -> Option<u64> {
    if store.shape(position) != Shape::Options {
        return None;
    }
    if let Some(&height) = known.get(&position) {
        return Some(height);
    }
    let mut height = 0;
    for &option in store.items(store.members(position)) {
        height = height.max(1 + with_stack(|| tree_height(store, Position(option), known))?);
    }
    known.insert(position, height);
    Some(height)
}
