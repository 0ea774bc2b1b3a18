//! The one order on values. It depends on their structure alone, never on when they were made.

use std::cmp::Ordering;

use super::{Position, Shape, Store, Type, Word};
use crate::base::{Fallible, cost, with_stack};

impl Store {
    #[inline]
    pub fn equal(&self, left: Word, right: Word, kind: &Type) -> bool {
        left == right
            || (!kind.is_scalar()
                && Store::len(left) == Store::len(right)
                && self.compare(left, right, kind).is_eq())
    }

    pub fn compare(&self, left: Word, right: Word, kind: &Type) -> Ordering {
        match kind {
            _ if left == right => Ordering::Equal,
            Type::Never | Type::Number | Type::Truth | Type::Outcome => left.cmp(&right),
            Type::Fraction => {
                let left = self.items(left);
                let right = self.items(right);
                (i128::from(left[0]) * i128::from(right[1]))
                    .cmp(&(i128::from(right[0]) * i128::from(left[1])))
            }
            Type::Text => self.text(left).cmp(self.text(right)),
            Type::Position => {
                with_stack(|| self.compare_positions(Position(left), Position(right)))
            }
            Type::Range => self.items(left).cmp(self.items(right)),
            Type::List(item) | Type::Set(item) => {
                self.compare_each(self.items(left).iter(), self.items(right).iter(), item)
            }
        }
    }

    /// The order that the language's `<` means, which is Python's: sets are ordered by inclusion, even inside lists.
    pub fn partial_compare(&self, left: Word, right: Word, kind: &Type) -> Option<Ordering> {
        match kind {
            Type::Set(item) => {
                let is_member = |member: &Word, set: Word| {
                    self.items(set)
                        .binary_search_by(|&each| self.compare(each, *member, item))
                        .is_ok()
                };
                let by_size = Store::len(left).cmp(&Store::len(right));
                let (small, large) = if by_size.is_le() {
                    (left, right)
                } else {
                    (right, left)
                };
                self.items(small)
                    .iter()
                    .all(|member| is_member(member, large))
                    .then_some(by_size)
            }
            Type::List(item) if !item.is_scalar() => {
                let mut pairs = self.items(left).iter().zip(self.items(right));
                match pairs.find(|&(&left, &right)| !self.equal(left, right, item)) {
                    Some((&left, &right)) => self.partial_compare(left, right, item),
                    None => Some(Store::len(left).cmp(&Store::len(right))),
                }
            }
            Type::Never
            | Type::Number
            | Type::Fraction
            | Type::Truth
            | Type::Outcome
            | Type::Text
            | Type::Position
            | Type::Range
            | Type::List(_) => Some(self.compare(left, right, kind)),
        }
    }

    /// Where `<` orders every two of the staged items, puts them in that order. It may differ from the one on values.
    pub fn sort_chain_of_sets(&mut self, mark: usize, item: &Type) {
        if !item.holds_sets() {
            return;
        }
        let mut chain: Vec<Word> = Vec::new();
        for &value in self.staged(mark) {
            let order = |each: &Word| self.partial_compare(*each, value, item);
            let place = chain.partition_point(|each| order(each).is_some_and(Ordering::is_le));
            if chain.get(place).is_some_and(|next| order(next).is_none()) {
                return;
            }
            chain.insert(place, value);
        }
        self.staged[mark..][..chain.len()].copy_from_slice(&chain);
    }

    fn compare_each<'a, I: ExactSizeIterator<Item = &'a Word>>(
        &self,
        left: I,
        right: I,
        item: &Type,
    ) -> Ordering {
        let by_length = left.len().cmp(&right.len());
        left.zip(right)
            .map(|(&left, &right)| self.compare(left, right, item))
            .find(|order| order.is_ne())
            .unwrap_or(by_length)
    }

    fn compare_positions(&self, left: Position, right: Position) -> Ordering {
        let members = |position: Position| self.items(self.members(position)).iter();
        let rank = |shape: Shape| match shape {
            Shape::Options => (0, "", 0),
            Shape::Game(game) => (1, self.signature(game).name.as_str(), game.0),
            Shape::Sum => (2, "", 0),
            Shape::Unordered => (3, "", 0),
        };
        match (self.shape(left), self.shape(right)) {
            (one, other) if one != other => rank(one).cmp(&rank(other)),
            (Shape::Game(game), _) => (self.signature(game).parameters.iter().enumerate())
                .map(|(index, kind)| {
                    self.compare(
                        self.argument(left, index),
                        self.argument(right, index),
                        kind,
                    )
                })
                .find(|order| order.is_ne())
                .unwrap_or(Ordering::Equal),
            // Largest options first, which is the order of `games()`.
            (Shape::Options, _) => {
                self.meter.owe(cost::COMPARE_LEVEL);
                self.compare_each(members(left).rev(), members(right).rev(), &Type::Position)
            }
            (Shape::Sum | Shape::Unordered, _) => {
                self.meter.owe(cost::COMPARE_LEVEL);
                self.compare_each(members(left), members(right), &Type::Position)
            }
        }
    }

    /// The work of comparing this value with another.
    pub fn comparison_work(&self, value: Word, kind: &Type) -> u64 {
        match kind.item() {
            Some(item) => {
                cost::COMPARE_COLLECTIONS
                    + self.items(value).first().map_or(0, |&first| {
                        Store::len(value) as u64 * self.comparison_work(first, item)
                    })
            }
            None if *kind == Type::Position => cost::COMPARE_POSITIONS,
            None if *kind == Type::Text => {
                cost::COMPARE_NUMBERS
                    + self.text(value).len() as u64 / cost::COMPARED_BYTES_PER_UNIT
            }
            None => cost::COMPARE_NUMBERS,
        }
    }

    pub fn sort_staged(&mut self, mark: usize, item: &Type, drop_repeats: bool) -> Fallible<()> {
        let count = (self.staged.len() - mark) as u64;
        if count < 2 {
            return Ok(());
        }
        let mut staged = std::mem::take(&mut self.staged);
        let is_sorted =
            staged[mark..].is_sorted_by(|&left, &right| self.compare(left, right, item).is_le());
        let rounds = if is_sorted {
            1
        } else {
            2 + u64::from(count.ilog2())
        };
        let charged = self.meter.spend(
            count
                * rounds
                * self
                    .comparison_work(staged[mark], item)
                    .min(cost::DEAREST_SORT_COMPARISON),
        );
        if charged.is_ok() && *item == Type::Number {
            staged[mark..].sort_unstable();
        } else if charged.is_ok() && !is_sorted {
            staged[mark..].sort_unstable_by(|&left, &right| self.compare(left, right, item));
        }
        if drop_repeats {
            let mut kept = mark;
            for next in mark + 1..staged.len() {
                if !self.equal(staged[kept], staged[next], item) {
                    kept += 1;
                    staged[kept] = staged[next];
                }
            }
            staged.truncate(kept + 1);
        }
        self.staged = staged;
        charged.and_then(|()| self.meter.spend_owed())
    }

    pub fn contains(&mut self, collection: Word, kind: &Type, value: Word) -> Fallible<bool> {
        let item = kind.item().unwrap_or(&Type::Never);
        let is_list = matches!(kind, Type::List(_));
        let comparisons = if is_list {
            Store::len(collection) as u64 / 2
        } else {
            u64::from((Store::len(collection) + 1).ilog2())
        };
        self.meter.spend(
            comparisons
                * if item.is_scalar() && is_list {
                    1
                } else {
                    cost::SEARCH_STEP
                },
        )?;
        let items = self.items(collection);
        Ok(if is_list {
            items.iter().any(|&each| self.equal(each, value, item))
        } else {
            items
                .binary_search_by(|&each| self.compare(each, value, item))
                .is_ok()
        })
    }
}
