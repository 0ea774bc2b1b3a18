//! Operations on a string that need no list of its characters. Each costs only what it reads and what it makes.

use super::collections::{place_among, slice_plan};
use crate::base::width::narrow;
use crate::base::{Fallible, cost};
use crate::value::{Store, Word};

/// Up to this many bytes, `contains` is much quicker than `find`, which says how far it has read.
const SHORT_STRING: usize = 64;

pub fn character(string: Word, index: Word, store: &mut Store) -> Fallible<Word> {
    store.meter.spend(cost::CHARACTER)?;
    let text = store.characters(string);
    let place = place_among(text.length(), index)?;
    let character = text.part(place..place + 1);
    if let &[byte] = character.as_bytes() {
        return store.intern_byte(byte);
    }
    let character = character.to_owned();
    store.intern_text(&character)
}

pub fn slice(string: Word, bounds: [Option<Word>; 3], store: &mut Store) -> Fallible<Word> {
    let (start, count, step) = slice_plan(store.characters(string).length(), bounds)?;
    // With step 1 the characters make one run.
    let (runs, run_length) = if step == 1 { (1, count) } else { (count, 1) };
    store.meter.spend(cost::CHARACTER * runs as u64)?;
    let text = store.characters(string);
    let run = |index: Word| {
        let first: usize = narrow(start + index * step);
        text.part(first..first + run_length)
    };
    let sliced: String = (0..runs as Word).map(run).collect();
    store.intern_text(&sliced)
}

pub fn replace(string: Word, index: Word, piece: Word, store: &mut Store) -> Fallible<Word> {
    store.meter.spend(cost::CHARACTER)?;
    let text = store.characters(string);
    let place = place_among(text.length(), index)?;
    let pieces: [&str; 3] = [
        text.part(0..place),
        store.text(piece),
        text.part(place + 1..text.length()),
    ];
    let length = Store::check_length(pieces.iter().map(|piece| piece.len() as u128).sum())?;
    let mut replaced = String::with_capacity(length);
    for piece in pieces {
        replaced.push_str(piece);
    }
    store.intern_text(&replaced)
}

/// Whether `part` stands within `string`.
pub fn contains(string: Word, part: Word, store: &mut Store) -> Fallible<bool> {
    let (string, part): (&str, &str) = (store.text(string), store.text(part));
    if string.len() <= SHORT_STRING {
        let work = (part.len() + string.len()) as u64;
        let is_found = string.contains(part);
        return store.meter.spend(work).map(|()| is_found);
    }
    let found = string.find(part);
    let bytes_read = part.len() + found.unwrap_or(string.len());
    store.meter.spend(bytes_read as u64)?;
    Ok(found.is_some())
}
