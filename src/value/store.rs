//! Where collections, strings and positions live.
//!
//! A new collection goes on the scratch stack, which loops cut back after each round, so temporary lists cost
//! no lasting memory. What must outlive its round is interned for good by [`Store::persist`].

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::{Index, Key, RecordId};
use super::position::{MOST_POSITIONS, holds_positions};
use super::{GameId, Position, Signature, Text, Type, Word};
use crate::base::width::{low_half, narrow};
use crate::base::{Fallible, Limit, Meter, Metered, cost, limits};

/// A collection's handle holds its offset in the low 32 bits, then its length, then these flags.
const IS_LASTING: Word = 1 << 62;
const IS_INTERNED: Word = 1 << 61;
const LENGTH_MASK: Word = (1 << 28) - 1;
const EMPTY: Word = 0;
const ASCII_CHARACTERS: usize = 128;

/// The kind of record that holds an interned collection. Positions have the other kinds.
const COLLECTION: u32 = u32::MAX;

pub struct Store {
    pub meter: Meter,
    pub signatures: Vec<Signature>,
    /// The game `nim` of the library, if the program uses it.
    pub nim: Option<GameId>,
    /// The first games in the order of `games()`, as far as they have been built.
    pub numbered_games: Vec<Position>,
    scratch: Vec<Word>,
    /// Items on their way into a collection or a record. Builders nest, so it is a stack.
    pub(super) staged: Vec<Word>,
    /// Each record is a header of its kind and length, and then its words.
    records: Vec<Word>,
    pub(super) index: Index,
    position_count: u64,
    texts: Vec<Text>,
    text_index: FxHashMap<Arc<str>, Word>,
    /// The strings of one byte, by that byte, as far as `intern_byte` has met them.
    one_byte_texts: Vec<Option<Word>>,
}

#[inline(always)]
fn start_of(list: Word) -> usize {
    low_half(list as u64) as usize
}

fn handle(offset: usize, length: usize, flags: Word) -> Word {
    if length == 0 {
        EMPTY
    } else {
        offset as Word | (length as Word) << 32 | flags
    }
}

impl Metered for Store {
    #[inline]
    fn meter(&mut self) -> &mut Meter {
        &mut self.meter
    }
}

impl AsMut<Store> for Store {
    fn as_mut(&mut self) -> &mut Store {
        self
    }
}

impl Store {
    pub fn new(signatures: Vec<Signature>, meter: Meter) -> Store {
        Store {
            meter,
            nim: signatures
                .iter()
                .position(|game| game.native == Some(super::Native::Nim))
                .map(|id| GameId(narrow(id))),
            signatures,
            numbered_games: Vec::new(),
            scratch: Vec::new(),
            staged: Vec::new(),
            records: Vec::new(),
            index: Index::default(),
            position_count: 0,
            texts: Vec::new(),
            text_index: FxHashMap::default(),
            one_byte_texts: vec![None; ASCII_CHARACTERS],
        }
    }

    pub fn text(&self, word: Word) -> &Arc<str> {
        self.characters(word).whole()
    }

    pub fn characters(&self, word: Word) -> &Text {
        &self.texts[narrow::<usize>(word)]
    }

    pub fn intern_text(&mut self, text: &str) -> Fallible<Word> {
        self.meter.spend(cost::LOOKUP + text.len() as u64)?;
        if let Some(&word) = self.text_index.get(text) {
            return Ok(word);
        }
        let text = Text::new(text, &mut self.meter)?;
        self.text_index
            .insert(text.whole().clone(), self.texts.len() as Word);
        self.texts.push(text);
        Ok(self.texts.len() as Word - 1)
    }

    /// As `intern_text` for one ASCII character, at the same charge, but with no hashing.
    #[inline]
    pub fn intern_byte(&mut self, byte: u8) -> Fallible<Word> {
        if let Some(word) = self.one_byte_texts[usize::from(byte)] {
            return self.meter.spend(cost::LOOKUP + 1).map(|()| word);
        }
        let word = self.intern_text(&char::from(byte).to_string())?;
        self.one_byte_texts[usize::from(byte)] = Some(word);
        Ok(word)
    }

    #[inline]
    pub fn len(list: Word) -> usize {
        narrow(list >> 32 & LENGTH_MASK)
    }

    #[inline]
    pub fn items(&self, list: Word) -> &[Word] {
        let words = if list & IS_LASTING == 0 {
            &self.scratch
        } else {
            &self.records
        };
        &words[start_of(list)..][..Store::len(list)]
    }

    /// A view of part of a list, with no copy.
    pub fn part(list: Word, start: usize, length: usize) -> Word {
        handle(start_of(list) + start, length, list & IS_LASTING)
    }

    #[inline]
    pub fn scratch_mark(&self) -> usize {
        self.scratch.len()
    }

    /// Frees every collection that was made since `mark` and not persisted.
    #[inline]
    pub fn free_scratch(&mut self, mark: usize) {
        self.scratch.truncate(mark);
    }

    /// Refuses a collection of this length before any time goes into it.
    #[inline]
    pub fn check_length(length: u128) -> Fallible<usize> {
        if length > limits::COLLECTION_ITEMS as u128 {
            Err(Limit::CollectionSize.into())
        } else {
            Ok(narrow(length))
        }
    }

    #[inline]
    fn make_room(&mut self, length: usize) -> Fallible<Word> {
        self.meter.spend(cost::NEW_LIST + length as u64)?;
        Store::check_length(length as u128)?;
        if self.scratch.len() + length > u32::MAX as usize {
            return Err(Limit::Memory.into());
        }
        self.meter.reserve(&mut self.scratch, length)?;
        Ok(handle(self.scratch.len(), length, 0))
    }

    pub fn list(
        &mut self,
        items: impl IntoIterator<Item = Word, IntoIter: ExactSizeIterator>,
    ) -> Fallible<Word> {
        let items = items.into_iter();
        let list = self.make_room(items.len())?;
        self.scratch.extend(items);
        Ok(list)
    }

    #[inline]
    fn append_copy(&mut self, list: Word) {
        let range = start_of(list)..start_of(list) + Store::len(list);
        if list & IS_LASTING == 0 {
            self.scratch.extend_from_within(range)
        } else {
            self.scratch.extend_from_slice(&self.records[range])
        }
    }

    pub fn concatenate(&mut self, left: Word, right: Word) -> Fallible<Word> {
        let list = self.make_room(Store::len(left) + Store::len(right))?;
        self.append_copy(left);
        self.append_copy(right);
        Ok(list)
    }

    /// A copy of a list with the item at `index` changed.
    #[inline]
    pub fn replace(&mut self, list: Word, index: usize, item: Word) -> Fallible<Word> {
        let copy = self.make_room(Store::len(list))?;
        // Word by word: lists are short, and a wide load after a narrow store would stall.
        let start = start_of(list);
        let is_lasting = list & IS_LASTING != 0;
        for at in 0..Store::len(list) {
            let old = if is_lasting {
                self.records[start + at]
            } else {
                self.scratch[start + at]
            };
            self.scratch.push(if at == index { item } else { old });
        }
        Ok(copy)
    }

    #[inline]
    pub fn stage_mark(&self) -> usize {
        self.staged.len()
    }

    #[inline]
    pub fn stage(&mut self, item: Word) -> Fallible<()> {
        self.meter.push(&mut self.staged, item)
    }

    #[inline]
    pub fn stage_items(&mut self, list: Word) -> Fallible<()> {
        self.meter.reserve(&mut self.staged, Store::len(list))?;
        let words = if list & IS_LASTING == 0 {
            &self.scratch
        } else {
            &self.records
        };
        self.staged
            .extend_from_slice(&words[start_of(list)..][..Store::len(list)]);
        Ok(())
    }

    #[inline]
    pub fn staged(&self, mark: usize) -> &[Word] {
        &self.staged[mark..]
    }

    pub fn staged_and_meter(&mut self, mark: usize) -> (&[Word], &mut Meter) {
        (&self.staged[mark..], &mut self.meter)
    }

    #[inline]
    pub fn unstage(&mut self, mark: usize) {
        self.staged.truncate(mark);
    }

    /// Drops one staged item, and moves the last into its place.
    pub fn unstage_one(&mut self, at: usize) {
        self.staged.swap_remove(at);
    }

    /// The list of what was staged since `mark`.
    pub fn finish_list(&mut self, mark: usize) -> Fallible<Word> {
        let list = self.make_room(self.staged.len() - mark)?;
        self.scratch.extend(self.staged.drain(mark..));
        Ok(list)
    }

    pub fn finish_set(&mut self, mark: usize, item: &Type) -> Fallible<Word> {
        self.sort_staged(mark, item, true)?;
        self.finish_list(mark)
    }

    /// The same value, safe from `free_scratch`. Equal values persist as equal words.
    #[inline]
    pub fn persist(&mut self, value: Word, kind: &Type) -> Fallible<Word> {
        if kind.is_scalar() || value == EMPTY || value & IS_INTERNED != 0 {
            Ok(value)
        } else {
            self.intern_list(value, kind)
        }
    }

    fn intern_list(&mut self, list: Word, kind: &Type) -> Fallible<Word> {
        let mark = self.begin_record()?;
        self.stage_persisted_items(list, kind.item().unwrap_or(&Type::Number))?;
        let entry = match self.find_record(mark, COLLECTION)? {
            Some(entry) => entry,
            None => self.insert_record(mark)?,
        };
        Ok(handle(
            low_half(entry) as usize + 1,
            Store::len(list),
            IS_LASTING | IS_INTERNED,
        ))
    }

    #[inline]
    pub(super) fn stage_persisted_items(&mut self, list: Word, item: &Type) -> Fallible<()> {
        let start = self.stage_mark();
        self.stage_items(list)?;
        if !item.is_scalar() {
            for at in start..self.staged.len() {
                self.staged[at] = self.persist(self.staged[at], item)?;
            }
        }
        Ok(())
    }

    /// Stages room for a header. The record's words follow it.
    #[inline]
    pub(super) fn begin_record(&mut self) -> Fallible<usize> {
        self.stage(0)?;
        Ok(self.staged.len() - 1)
    }

    /// Looks up the record staged at `mark`. It stays staged only if it is new.
    #[inline(always)]
    pub(super) fn find_record(&mut self, mark: usize, kind: u32) -> Fallible<Option<RecordId>> {
        let length = Store::check_length((self.staged.len() - mark - 1) as u128)?;
        self.meter
            .spend(cost::LOOKUP + cost::PER_INTERNED_WORD * length as u64)?;
        self.staged[mark] = (length as Word) << 32 | Word::from(kind);
        let record = &self.staged[mark..];
        let is_same =
            |entry: RecordId| self.records[low_half(entry) as usize..].starts_with(record);
        let found = self
            .index
            .find(Key::of(kind, &record[1..], holds_positions(kind)), is_same);
        if found.is_some() {
            self.unstage(mark);
        }
        Ok(found)
    }

    pub(super) fn insert_record(&mut self, mark: usize) -> Fallible<RecordId> {
        let length = self.staged.len() - mark;
        if self.records.len() + length > u32::MAX as usize || self.position_count >= MOST_POSITIONS
        {
            return Err(Limit::Memory.into());
        }
        self.meter
            .spend(cost::INSERT + cost::PER_INTERNED_WORD * length as u64)?;
        self.meter.reserve(&mut self.records, length)?;
        let entry = self.position_count << 32 | self.records.len() as u64;
        let kind = low_half(self.staged[mark] as u64);
        self.index.insert(
            Key::of(kind, &self.staged[mark + 1..], holds_positions(kind)),
            entry,
            &mut self.meter,
        )?;
        self.position_count += u64::from(kind != COLLECTION);
        self.records.extend(self.staged.drain(mark..));
        Ok(entry)
    }

    /// A record's kind, and its words as a list.
    #[inline]
    pub(super) fn record(&self, offset: u32) -> (u32, Word) {
        let header = self.records[offset as usize];
        (
            low_half(header as u64),
            handle(
                offset as usize + 1,
                low_half((header >> 32) as u64) as usize,
                IS_LASTING,
            ),
        )
    }
}
