//! A set of small numbers, as bits, in which a long run of members is quickly passed.

use crate::base::{Fallible, Meter};

const BITS: usize = u64::BITS as usize;

#[derive(Default)]
pub struct ValueSet {
    words: Vec<u64>,
    /// The indices of the words that are full.
    full_words: Option<Box<ValueSet>>,
}

impl ValueSet {
    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.words.get(index).copied().unwrap_or(0)
    }

    pub fn clear(&mut self) {
        self.words.clear();
        self.full_words.iter_mut().for_each(|full| full.clear());
    }

    #[inline]
    pub fn insert(&mut self, value: usize, meter: &mut Meter) -> Fallible<()> {
        let index = value / BITS;
        if self.words.len() <= index {
            let missing = index + 1 - self.words.len();
            meter.reserve(&mut self.words, missing)?;
            self.words.resize(index + 1, 0);
        }
        self.words[index] |= 1 << (value % BITS);
        if self.words[index] == u64::MAX {
            self.note_full(index, meter)
        } else {
            Ok(())
        }
    }

    #[inline(never)]
    fn note_full(&mut self, index: usize, meter: &mut Meter) -> Fallible<()> {
        self.full_words.get_or_insert_default().insert(index, meter)
    }

    pub fn remove(&mut self, value: usize) {
        let Some(word) = self.words.get_mut(value / BITS) else {
            return;
        };
        *word &= !(1 << (value % BITS));
        self.full_words
            .iter_mut()
            .for_each(|full| full.remove(value / BITS));
    }

    /// The first word from this one on that is not full.
    #[inline]
    pub fn skip_full_words(&self, index: usize) -> usize {
        match &self.full_words {
            Some(full) if self.word(index) == u64::MAX => full.first_missing_from(index),
            _ => index,
        }
    }

    fn first_missing_from(&self, value: usize) -> usize {
        let below = (1 << (value % BITS)) - 1;
        let (mut index, mut word) = (value / BITS, self.word(value / BITS) | below);
        if word == u64::MAX {
            index = self.skip_full_words(index + 1);
            word = self.word(index);
        }
        index * BITS + word.trailing_ones() as usize
    }

    pub fn members(&self) -> impl Iterator<Item = u64> + '_ {
        let bits_of = |word: u64| {
            std::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)))
                .take_while(|&rest| rest != 0)
        };
        let each_word = self.words.iter().enumerate();
        each_word.flat_map(move |(index, &word)| {
            bits_of(word).map(move |rest| (index * BITS) as u64 + u64::from(rest.trailing_zeros()))
        })
    }
}
