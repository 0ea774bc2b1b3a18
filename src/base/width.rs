//! Conversions that give no other value where `usize` has 32 bits than where it has 64.

use super::{Fallible, Limit};

/// A number as an index, unless it is negative or beyond every array.
#[inline(always)]
pub fn index(number: impl TryInto<usize>) -> Option<usize> {
    number.try_into().ok()
}

/// A number of items that are to be stored. More than can be addressed are more than memory holds.
#[inline(always)]
pub fn room(count: impl TryInto<usize>) -> Fallible<usize> {
    index(count).ok_or_else(|| Limit::Memory.into())
}

/// A count that is only compared with lengths, or caps one. No array is as long as the result for a huge count.
#[inline(always)]
pub fn saturated(count: u64) -> usize {
    index(count).unwrap_or(usize::MAX)
}

/// A number that the caller has bounded, in a narrower type. Panics if the bound was wrong.
#[inline(always)]
#[track_caller]
pub fn narrow<T>(number: impl TryInto<T>) -> T {
    match number.try_into() {
        Ok(narrowed) => narrowed,
        Err(_) => panic!("a number is beyond its bound"),
    }
}

/// The low half of a hash, or of a word that packs two halves.
#[inline(always)]
#[expect(clippy::cast_possible_truncation, reason = "that is its purpose")]
pub const fn low_half(word: u64) -> u32 {
    word as u32
}
