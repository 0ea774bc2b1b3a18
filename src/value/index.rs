//! Finds a record by its contents.
//!
//! A look-up's cost is its cache misses. So a short record of small numbers is its own key, and is found in one
//! slot, with no visit to the record. A general hash table, which takes three, was twice as slow.

use super::{Position, Word};
use crate::base::width::{low_half, narrow};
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

/// From its lowest bit, an exact key holds the words, their number, and a tag for the kind of record.
const LENGTH_SHIFT: u32 = 50;
const TAG_SHIFT: u32 = 54;
const EXACT_TAGS: u64 = 1 << 9;
const IS_HASH: u64 = 1 << 63;
/// The kinds that are not games count down from the largest `u32`. Adding this gives each a small tag, and none 0.
const TAG_OFFSET: u32 = 5;
const FEWEST_SLOTS: usize = 64;
/// From one slot that is tried to the next. It is odd, so every slot is reached. It steps over a run of neighbours, who
/// would each be tried in turn by a stride of 1.
const STRIDE: usize = 5;

#[inline(always)]
fn tag_of(kind: u32) -> u64 {
    kind.wrapping_add(TAG_OFFSET).into()
}

impl Key {
    #[inline(always)]
    pub fn of(kind: u32, words: &[Word], are_positions: bool) -> Key {
        Key::exact(kind, words, are_positions).unwrap_or_else(|| Key::hashed(tag_of(kind), words))
    }

    #[inline(always)]
    pub fn exact(kind: u32, words: &[Word], are_positions: bool) -> Option<Key> {
        let tag = tag_of(kind);
        let width = *WIDTHS.get(words.len())?;
        let (mut payload, mut all_bits) = (0, 0);
        for &word in words.iter().rev() {
            let small = if are_positions {
                Position(word).compact()
            } else {
                word as u64
            };
            payload = (payload << width) | small;
            all_bits |= small;
        }
        let fits = all_bits >> width == 0 && tag < EXACT_TAGS;
        let heading = (tag << TAG_SHIFT) | ((words.len() as u64) << LENGTH_SHIFT);
        fits.then_some(Key(heading | payload))
    }

    #[inline(always)]
    fn hashed(tag: u64, words: &[Word]) -> Key {
        let mix =
            |state: u64, &word: &Word| (state ^ word as u64).wrapping_mul(SCATTER).rotate_left(29);
        Key(words.iter().fold(tag, mix) | IS_HASH)
    }

    #[inline]
    pub fn is_exact(self) -> bool {
        self.0 & IS_HASH == 0
    }

    /// For an exact key of numbers: that of the same record with another word in one place, if it is exact too.
    #[inline(always)]
    pub fn with_word(self, place: usize, word: Word) -> Option<Key> {
        let length: usize = narrow((self.0 % (1 << TAG_SHIFT)) >> LENGTH_SHIFT);
        let width = WIDTHS[length];
        if !self.is_exact() || place >= length || word as u64 >> width != 0 {
            return None;
        }
        let shift = place * width as usize;
        let field = ((1 << width) - 1) << shift;
        Some(Key((self.0 & !field) | ((word as u64) << shift)))
    }

    /// For exact keys of lists that are `steps` equal steps apart, item by item: what each step adds to the key.
    #[inline]
    pub fn step_to(self, last: Key, steps: u64) -> Option<i64> {
        if !self.is_exact() || !last.is_exact() {
            return None;
        }
        (last.0 as i64 - self.0 as i64).checked_div(i64::try_from(steps.max(1)).ok()?)
    }

    #[inline]
    pub fn plus(self, step: i64, times: u64) -> Key {
        Key(self.0.wrapping_add_signed(step * times as i64))
    }

    /// Keys that differ only in their lowest bits, as neighbouring positions do, share a cache line.
    #[inline]
    fn home(self) -> usize {
        let (line, place_in_line) = (self.0 / 4, self.0 % 4);
        let product = u128::from(line) * u128::from(SCATTER);
        #[expect(clippy::cast_possible_truncation, reason = "the two halves are folded")]
        let folded = (product >> 64) as u64 ^ product as u64;
        let scattered = folded.wrapping_mul(SCATTER) >> 24;
        low_half(scattered ^ place_in_line) as usize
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
            at = at.wrapping_add(STRIDE);
        }
    }

    pub fn insert(&mut self, key: Key, entry: RecordId, meter: &mut Meter) -> Fallible<()> {
        let is_crowded = 5 * self.count >= 3 * self.slots.len();
        if is_crowded {
            let mut larger = Vec::new();
            let length = (2 * self.slots.len()).max(FEWEST_SLOTS);
            meter.reserve(&mut larger, length)?;
            pages::prefer_large(&mut larger);
            larger.resize(length, Default::default());
            let old = std::mem::replace(&mut self.slots, larger);
            for &slot in old.iter().filter(|slot| slot.0 != Key::default()) {
                self.place(slot);
            }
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
            at = (at + STRIDE) & mask;
        }
        self.slots[at] = slot;
    }
}
