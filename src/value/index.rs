//! Finds a record by its contents.
//!
//! A look-up's cost is its cache misses. So a short record of small numbers is its own key, and is found in one
//! slot, with no visit to the record. A general hash table, which takes three, was twice as slow.

use super::{Position, Word};
use crate::base::{Fallible, Meter, pages};

/// A record's offset, and above that its serial number if it is a position.
pub type RecordId = u64;

/// Never 0. With the top bit set it is only a hash, and otherwise it is exact.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Key(u64);

#[derive(Default)]
pub struct Index {
    /// Open addressing. The length is a power of two.
    slots: Vec<(Key, RecordId)>,
    count: usize,
}

const SCATTER: u64 = 0x9e37_79b9_7f4a_7c15;
/// The bits that each word of an exact key may take, by their number.
const WIDTHS: [u32; 16] = [0, 50, 25, 16, 12, 10, 8, 7, 6, 5, 5, 4, 4, 3, 3, 3];

impl Key {
    #[inline(always)]
    pub fn of(kind: u32, words: &[Word], are_positions: bool) -> Key {
        // The kinds that are not games count down from the largest `u32`.
        let tag = u64::from(kind.wrapping_add(5));
        if let Some(&width) = WIDTHS.get(words.len()).filter(|_| tag < 512) {
            let (mut payload, mut all_bits) = (0, 0);
            for &word in words.iter().rev() {
                let small = if are_positions {
                    Position(word).compact()
                } else {
                    word as u64
                };
                (payload, all_bits) = (payload << width | small, all_bits | small);
            }
            if all_bits >> width == 0 {
                return Key(tag << 54 | (words.len() as u64) << 50 | payload);
            }
        }
        Key(words.iter().fold(tag, |state, &word| {
            (state ^ word as u64).wrapping_mul(SCATTER).rotate_left(29)
        }) | 1 << 63)
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.0 >> 63 == 0
    }

    /// For exact keys of lists that are `steps` equal steps apart, item by item: what each step adds to the key.
    #[inline]
    pub fn step_to(self, last: Key, steps: u64) -> Option<i64> {
        let steps = i64::try_from(steps)
            .ok()
            .filter(|_| self.is_exact() && last.is_exact())?;
        (last.0 as i64 - self.0 as i64).checked_div(steps)
    }

    #[inline]
    pub fn plus(self, step: i64, times: u64) -> Key {
        Key(self.0.wrapping_add_signed(step * times as i64))
    }

    /// Keys that differ only in their lowest bits, as neighbouring positions do, share a cache line.
    #[inline]
    fn home(self) -> usize {
        let product = u128::from(self.0 >> 2) * u128::from(SCATTER);
        ((((product >> 64) as u64 ^ product as u64).wrapping_mul(SCATTER) >> 24) ^ (self.0 & 3))
            as usize
    }
}

impl Index {
    /// `is_same` is asked only about an entry whose key is the same hash.
    #[inline(always)]
    pub fn find(&self, key: Key, is_same: impl Fn(RecordId) -> bool) -> Option<RecordId> {
        let mut at = key.home();
        loop {
            let &(found, entry) = self.slots.get(at & self.slots.len().wrapping_sub(1))?;
            if found == key && (key.is_exact() || is_same(entry)) {
                return Some(entry);
            } else if found == Key::default() {
                return None;
            }
            at += 1;
        }
    }

    pub fn insert(&mut self, key: Key, entry: RecordId, meter: &mut Meter) -> Fallible<()> {
        if 5 * self.count >= 3 * self.slots.len() {
            let (mut larger, length) = (Vec::new(), (2 * self.slots.len()).max(64));
            meter.reserve(&mut larger, length)?;
            pages::prefer_large(&mut larger);
            larger.resize(length, Default::default());
            let old = std::mem::replace(&mut self.slots, larger);
            old.iter()
                .filter(|slot| slot.0 != Key::default())
                .for_each(|&slot| self.place(slot));
            meter.discard(old);
        }
        self.place((key, entry));
        self.count += 1;
        Ok(())
    }

    #[inline]
    fn place(&mut self, slot: (Key, RecordId)) {
        let mask = self.slots.len() - 1;
        let mut at = slot.0.home() & mask;
        while self.slots[at].0 != Key::default() {
            at = (at + 1) & mask;
        }
        self.slots[at] = slot;
    }
}
