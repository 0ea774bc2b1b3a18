//! The variables of the calls under way.

use crate::typing::Slot;
use crate::value::Word;

pub struct Frames {
    /// One frame after another.
    pub slots: Vec<Word>,
    /// Where the newest frame begins.
    pub base: usize,
}

impl Frames {
    pub fn new(outermost_size: usize) -> Frames {
        Frames {
            slots: vec![0; outermost_size],
            base: 0,
        }
    }

    #[inline(always)]
    pub fn get(&self, slot: Slot) -> Word {
        self.slots[self.base + slot]
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, value: Word) {
        self.slots[self.base + slot] = value;
    }

    pub fn arguments(&self, count: usize) -> &[Word] {
        &self.slots[self.base..][..count]
    }
}
