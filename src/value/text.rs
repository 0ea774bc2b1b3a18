//! A string in which a character is found by its place, in constant time.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Fallible, Meter};

const CHARACTERS_BETWEEN_MARKS: usize = 32;
/// Beside its bytes and its marks: a string's headers, and its entry in the store's index.
const BYTES_PER_TEXT: usize = 128;

pub struct Text {
    whole: Arc<str>,
    /// In characters.
    length: usize,
    /// The bytes at which evenly spaced characters start. Empty if each character is one byte.
    marks: Box<[usize]>,
}

impl Text {
    pub(super) fn new(text: &str, meter: &mut Meter) -> Fallible<Text> {
        meter.claim(BYTES_PER_TEXT + text.len())?;
        let length = text.chars().count();
        let mut marks = Vec::new();
        if length < text.len() {
            meter.spend(text.len() as u64)?;
            meter.claim(size_of::<u64>() * length.div_ceil(CHARACTERS_BETWEEN_MARKS))?;
            let starts = text.char_indices().map(|(start, _)| start);
            marks.extend(starts.step_by(CHARACTERS_BETWEEN_MARKS));
        }
        Ok(Text {
            whole: text.into(),
            length,
            marks: marks.into(),
        })
    }

    pub fn whole(&self) -> &Arc<str> {
        &self.whole
    }

    pub fn length(&self) -> usize {
        self.length
    }

    /// The characters at these places.
    pub fn part(&self, places: Range<usize>) -> &str {
        &self.whole[self.first_byte(places.start)..self.first_byte(places.end)]
    }

    fn first_byte(&self, place: usize) -> usize {
        if self.marks.is_empty() {
            return place;
        } else if place == self.length {
            return self.whole.len();
        }
        let mark = self.marks[place / CHARACTERS_BETWEEN_MARKS];
        let passed = self.whole[mark..]
            .chars()
            .take(place % CHARACTERS_BETWEEN_MARKS);
        mark + passed.map(char::len_utf8).sum::<usize>()
    }
}
