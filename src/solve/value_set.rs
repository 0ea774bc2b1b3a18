//! A set of small numbers, as bits, in which a long run of members is quickly passed.

use crate::base::width::narrow;
use crate::base::{Fallible, Meter};

const WORD_BITS: usize = u64::BITS as usize;
const BLOCK_WORDS: usize = 8;
pub const BLOCK_BITS: usize = WORD_BITS * BLOCK_WORDS;

/// The members in one stretch of `BLOCK_BITS` numbers.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Block([u64; BLOCK_WORDS]);

impl Block {
    const FULL: Block = Block([u64::MAX; BLOCK_WORDS]);

    #[inline]
    pub fn insert(&mut self, offset: usize) {
        self.0[offset / WORD_BITS] |= 1 << (offset % WORD_BITS);
    }

    #[inline]
    pub fn unite(&mut self, other: Block) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }

    #[inline]
    pub fn first_missing(&self) -> Option<usize> {
        let index = self.0.iter().position(|&word| word != u64::MAX)?;
        Some(index * WORD_BITS + self.0[index].trailing_ones() as usize)
    }

    /// All the offsets below `end`.
    fn below(end: usize) -> Block {
        Block(std::array::from_fn(|index| {
            let bits = end.saturating_sub(index * WORD_BITS);
            u64::MAX.unbounded_shr(narrow(WORD_BITS.saturating_sub(bits)))
        }))
    }
}

#[derive(Default)]
pub struct ValueSet {
    /// Always whole blocks.
    words: Vec<u64>,
    /// The indices of the blocks that are full.
    full_blocks: Option<Box<ValueSet>>,
}

impl ValueSet {
    #[inline]
    pub fn block(&self, index: usize) -> Block {
        let (blocks, _) = self.words.as_chunks();
        blocks.get(index).copied().map(Block).unwrap_or_default()
    }

    pub fn clear(&mut self) {
        self.words.clear();
        if let Some(full) = &mut self.full_blocks {
            full.clear();
        }
    }

    #[inline(always)]
    pub fn insert(&mut self, value: usize, meter: &mut Meter) -> Fallible<()> {
        let index = value / WORD_BITS;
        if self.words.len() <= index {
            self.grow_to_hold(index, meter)?;
        }
        self.words[index] |= 1 << (value % WORD_BITS);
        if self.words[index] == u64::MAX {
            self.note_if_full(value / BLOCK_BITS, meter)?;
        }
        Ok(())
    }

    #[cold]
    fn grow_to_hold(&mut self, word: usize, meter: &mut Meter) -> Fallible<()> {
        let length = (word + 1).next_multiple_of(BLOCK_WORDS);
        let missing = length - self.words.len();
        meter.reserve(&mut self.words, missing)?;
        self.words.resize(length, 0);
        Ok(())
    }

    #[inline(never)]
    fn note_if_full(&mut self, block: usize, meter: &mut Meter) -> Fallible<()> {
        if self.block(block) != Block::FULL {
            return Ok(());
        }
        self.full_blocks
            .get_or_insert_default()
            .insert(block, meter)
    }

    pub fn remove(&mut self, value: usize) {
        let Some(word) = self.words.get_mut(value / WORD_BITS) else {
            return;
        };
        *word &= !(1 << (value % WORD_BITS));
        if let Some(full) = &mut self.full_blocks {
            full.remove(value / BLOCK_BITS);
        }
    }

    /// The first block from this one on that is not full.
    #[inline]
    pub fn skip_full_blocks(&self, index: usize) -> usize {
        match &self.full_blocks {
            Some(full) if full.contains(index) => full.first_missing_from(index),
            _ => index,
        }
    }

    #[inline]
    fn contains(&self, value: usize) -> bool {
        let word = self.words.get(value / WORD_BITS);
        word.is_some_and(|word| (word >> (value % WORD_BITS)) & 1 == 1)
    }

    fn first_missing_from(&self, value: usize) -> usize {
        let index = value / BLOCK_BITS;
        let mut block = self.block(index);
        block.unite(Block::below(value % BLOCK_BITS));
        match block.first_missing() {
            Some(offset) => index * BLOCK_BITS + offset,
            None => self.first_missing_from(self.skip_full_blocks(index + 1) * BLOCK_BITS),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = u64> + '_ {
        self.words.iter().enumerate().flat_map(|(index, &word)| {
            let without_lowest = |rest: &u64| Some(rest & rest.wrapping_sub(1));
            std::iter::successors(Some(word), without_lowest)
                .take_while(|&rest| rest != 0)
                .map(move |rest| (index * WORD_BITS) as u64 + u64::from(rest.trailing_zeros()))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Limits;

    #[test]
    fn full_blocks_are_skipped_up_to_the_first_gap() {
        let mut meter = Meter::new(&Limits::default());
        let mut set = ValueSet::default();
        let end = 3 * BLOCK_BITS * BLOCK_BITS + 700;
        for value in 0..end {
            assert!(set.insert(value, &mut meter).is_ok());
        }
        assert_eq!(set.skip_full_blocks(0), end / BLOCK_BITS);
        for gap in [2 * BLOCK_BITS * BLOCK_BITS, 70 * BLOCK_BITS - 1, 3] {
            let next_gap = set.skip_full_blocks(0);
            set.remove(gap);
            assert_eq!(set.skip_full_blocks(0), gap / BLOCK_BITS);
            assert_eq!(set.skip_full_blocks(gap / BLOCK_BITS + 1), next_gap);
        }
    }
}
