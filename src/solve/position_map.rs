//! A map from positions to small values, for tables far larger than the caches.
//!
//! An entry takes twelve bytes and one cache miss, and the misses of many look-ups can overlap. A general hash table
//! takes seventeen bytes and two misses, one after the other.

use crate::base::width::narrow;
use crate::base::{Fallible, Limit, Meter, pages};
use crate::value::{Position, Word};

/// No position is a negative word.
const VACANT: Word = -1;
const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
const FEWEST_SLOTS: usize = 16;

#[derive(Clone, Copy)]
#[repr(C, packed(4))]
struct Slot<T: Copy> {
    key: Word,
    value: T,
}

impl<T: Copy> Slot<T> {
    fn entry(self) -> Option<(Position, T)> {
        let Slot { key, value } = self;
        (key != VACANT).then_some((Position(key), value))
    }
}

#[derive(Default)]
pub struct PositionMap<T: Copy> {
    /// Open addressing. The length is a power of two, and a quarter at least are vacant.
    slots: Vec<Slot<T>>,
    count: usize,
}

impl<T: Copy + Default> PositionMap<T> {
    /// It is the hash's highest bits, so entries go from one map to another in the order of both.
    #[inline]
    fn home(&self, position: Position) -> usize {
        let product = (position.0 as u64).wrapping_mul(SCATTER);
        let hash = (product ^ (product >> 32)).wrapping_mul(SCATTER);
        narrow(hash >> (u64::BITS - self.slots.len().trailing_zeros()))
    }

    /// The slot that holds the position, or else the vacant one that would.
    #[inline]
    fn place(&self, position: Position) -> usize {
        let mut at = self.home(position);
        loop {
            let key = self.slots[at].key;
            if key == position.0 || key == VACANT {
                return at;
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    #[inline]
    pub fn get(&self, position: Position) -> Option<T> {
        if self.count == 0 {
            return None;
        }
        let (_, value) = self.slots[self.place(position)].entry()?;
        Some(value)
    }

    /// Makes room for `more` new entries.
    #[inline]
    pub fn reserve(&mut self, more: usize, meter: &mut Meter) -> Fallible<()> {
        let entries = self.count.saturating_add(more);
        if entries < self.slots.len() / 4 * 3 {
            return Ok(());
        }
        self.grow(entries, meter)
    }

    #[cold]
    fn grow(&mut self, entries: usize, meter: &mut Meter) -> Fallible<()> {
        let needed = entries.saturating_add(entries / 3).saturating_add(4);
        let Some(length) = needed.max(FEWEST_SLOTS).checked_next_power_of_two() else {
            return Err(Limit::Memory.into());
        };
        let mut larger = Vec::new();
        meter.reserve(&mut larger, length)?;
        pages::prefer_large(&mut larger);
        let vacant = Slot {
            key: VACANT,
            value: T::default(),
        };
        larger.resize(length, vacant);
        let old = std::mem::replace(&mut self.slots, larger);
        for &slot in &old {
            if let Some((position, _)) = slot.entry() {
                let at = self.place(position);
                self.slots[at] = slot;
            }
        }
        meter.discard(old);
        Ok(())
    }

    /// Sets a position's value from its old one, if it has one, and returns it. Room must be reserved.
    #[inline]
    pub fn update(&mut self, position: Position, change: impl FnOnce(Option<T>) -> T) -> T {
        let at = self.place(position);
        let old = self.slots[at].entry().map(|(_, value)| value);
        self.count += usize::from(old.is_none());
        let (key, value) = (position.0, change(old));
        self.slots[at] = Slot { key, value };
        value
    }

    /// Brings the slots of these positions into the cache, all at once. Room must be reserved.
    #[inline]
    pub fn prefetch(&self, positions: &[Word]) {
        let key_at_home = |&position: &Word| self.slots[self.home(Position(position))].key;
        std::hint::black_box(positions.iter().map(key_at_home).max());
    }

    pub fn entries(&self) -> impl Iterator<Item = (Position, T)> + '_ {
        self.slots.iter().filter_map(|&slot| slot.entry())
    }

    pub fn discard(self, meter: &mut Meter) {
        meter.discard(self.slots);
    }
}
