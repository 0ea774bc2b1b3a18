//! One search for every game whose moves only remove cells, in normal play, after Lemoine and Viennot.
//!
//! G has the value k exactly if G + *k is a P-position. One option with the value k refutes that, so most options are
//! never solved. A position is the sum of its connected parts. All but the hardest are solved, and the hardest is only
//! asked whether it has the one value that would complete the sum.
//!
//! **It keeps**, for each shape of a connected part, its value or else some values that its options have.
//!
//! **It forgets** where a part lies, and the cells that no move can use.
//!
//! **That is safe** by the sum theorem, which the caller must record, and by what a [`Ruleset`] promises. Only settled
//! facts are kept, so a search that was cut short can be asked again. The order of the options changes no value.

use rustc_hash::FxHashMap;

use crate::base::{Fallible, Meter, cost};

/// The cells that are left, one to a bit.
pub type Cells = u128;

/// The indices of the cells, from the lowest.
pub fn each_cell(mut cells: Cells) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (cells != 0).then(|| cells.trailing_zeros() as usize)?;
        cells &= cells - 1;
        Some(cell)
    })
}

/// The cells that can be reached from the first, by steps to a neighbour.
pub(super) fn first_connected(cells: Cells, neighbours: &[Cells]) -> Cells {
    let mut part = cells & cells.wrapping_neg();
    let mut newest = part;
    while newest != 0 && part != cells {
        let around = each_cell(newest).fold(0, |around, cell| around | neighbours[cell]);
        newest = around & cells & !part;
        part |= newest;
    }
    part
}

pub trait Ruleset {
    /// Each option has fewer cells, and no new ones.
    fn options(&self, cells: Cells) -> impl Iterator<Item = Cells>;

    /// Some of the cells, with the first among them. No move, now or later, needs or removes both these and others.
    fn first_part(&self, cells: Cells) -> Cells;

    /// The position without cells that no move will ever need.
    fn playable(&self, cells: Cells) -> Cells {
        cells
    }

    /// A part that is the same game, and stands for all that are symmetric to it.
    fn shape(&self, part: Cells) -> Cells {
        part
    }

    /// If it gives a part's value, it gives the values of the parts of its options.
    fn value_by_formula(&self, _part: Cells) -> Option<u8> {
        None
    }

    /// A guess at how hard a part is: about two for each cell.
    fn difficulty(&self, part: Cells) -> u32 {
        2 * part.count_ones()
    }

    /// The work of making one option, and looking up its parts.
    fn work_per_option(&self) -> u64 {
        cost::SEARCHED_OPTION
    }
}

/// Some of the values below `ValueBits::LIMIT`.
#[derive(Clone, Copy, Default)]
struct ValueBits(u32);

impl ValueBits {
    const LIMIT: u8 = 32;

    fn contains(self, value: u8) -> bool {
        value < Self::LIMIT && self.0 >> value & 1 == 1
    }

    fn insert(&mut self, value: u8) {
        self.0 |= 1u32.checked_shl(value.into()).unwrap_or(0);
    }
}

/// What is known of a shape. A move removes a cell, so no value is above 128.
#[derive(Clone, Copy, Default)]
struct Facts {
    value: Option<u8>,
    of_options: ValueBits,
}

/// What is known of a position, with no search.
#[derive(Clone, Copy, Default)]
pub struct Knowledge {
    /// The nim-sum of the parts that are solved.
    solved: u8,
    unsolved: Cells,
    /// If just one part is unsolved, values that it cannot have.
    excluded: ValueBits,
    /// That of the hardest unsolved part.
    difficulty: u32,
}

impl Knowledge {
    pub fn value(&self) -> Option<u8> {
        (self.unsolved == 0).then_some(self.solved)
    }

    pub fn rules_out(&self, value: u8) -> bool {
        match self.value() {
            Some(own) => own != value,
            None => self.excluded.contains(value ^ self.solved),
        }
    }

    pub fn is_blank(&self) -> bool {
        self.unsolved != 0 && self.excluded.0 == 0
    }

    /// Small options go first, and so do those that have few values left to choose from.
    fn rank(&self) -> u32 {
        const WORTH_OF_EXCLUSION: u32 = 4;
        self.difficulty + WORTH_OF_EXCLUSION * self.excluded.0.count_zeros()
    }
}

#[derive(Default)]
pub struct PartSearch<R> {
    pub rules: R,
    /// By the shape, as two halves: a `u128` would be padded.
    facts: FxHashMap<[u64; 2], Facts>,
    claimed_bytes: usize,
    /// The options still to be tried, of each part on the path of the search.
    waiting: Vec<Knowledge>,
}

#[expect(clippy::cast_possible_truncation, reason = "both halves are kept")]
fn halves(shape: Cells) -> [u64; 2] {
    [shape as u64, (shape >> u64::BITS) as u64]
}

impl<R: Ruleset> PartSearch<R> {
    pub fn new(rules: R) -> PartSearch<R> {
        PartSearch {
            rules,
            facts: FxHashMap::default(),
            claimed_bytes: 0,
            waiting: Vec::new(),
        }
    }

    pub fn discard(self, meter: &mut Meter) {
        meter.release(self.claimed_bytes);
        meter.discard(self.waiting);
    }

    pub fn value(&mut self, cells: Cells, meter: &mut Meter) -> Fallible<u8> {
        self.waiting.clear();
        meter.spend(self.rules.work_per_option())?;
        let known = self.knowledge(cells);
        let (others, hardest) = self.solve_all_but_hardest(known, meter)?;
        Ok(others ^ hardest.map_or(Ok(0), |shape| self.value_up_to(shape, u8::MAX, meter))?)
    }

    pub fn knowledge(&self, cells: Cells) -> Knowledge {
        let mut known = Knowledge::default();
        let mut rest = self.rules.playable(cells);
        while rest != 0 {
            let part = self.rules.first_part(rest);
            rest ^= part;
            if let Some(value) = self.rules.value_by_formula(part) {
                known.solved ^= value;
                continue;
            }
            let facts = self.facts_of(self.rules.shape(part));
            if let Some(value) = facts.value {
                known.solved ^= value;
                continue;
            }
            known.excluded = match known.unsolved {
                0 => facts.of_options,
                _ => ValueBits::default(),
            };
            known.unsolved |= part;
            known.difficulty = known.difficulty.max(self.rules.difficulty(part));
        }
        known
    }

    fn facts_of(&self, shape: Cells) -> Facts {
        self.facts.get(&halves(shape)).copied().unwrap_or_default()
    }

    fn facts_to_extend(&mut self, shape: Cells, meter: &mut Meter) -> Fallible<&mut Facts> {
        let (len, capacity) = (self.facts.len(), self.facts.capacity());
        let bytes_left = meter.bytes_left();
        meter.before_insert(len, capacity, size_of::<([u64; 2], Facts)>())?;
        self.claimed_bytes += bytes_left - meter.bytes_left();
        // The table grows now, as it was paid for, even if the shape is in it.
        self.facts.reserve(1);
        Ok(self.facts.entry(halves(shape)).or_default())
    }

    /// The nim-sum of the other parts, and the shape of the hardest unsolved one.
    fn solve_all_but_hardest(
        &mut self,
        known: Knowledge,
        meter: &mut Meter,
    ) -> Fallible<(u8, Option<Cells>)> {
        let (mut others, mut rest) = (known.solved, known.unsolved);
        let mut hardest = None;
        while rest != 0 {
            let part = self.rules.first_part(rest);
            rest ^= part;
            let shape = self.rules.shape(part);
            if hardest.is_none() && self.rules.difficulty(part) == known.difficulty {
                hardest = Some(shape);
            } else {
                others ^= self.value_up_to(shape, u8::MAX, meter)?;
            }
        }
        Ok((others, hardest))
    }

    /// The mex rule. No option may have the value `bound`.
    fn value_up_to(&mut self, shape: Cells, bound: u8, meter: &mut Meter) -> Fallible<u8> {
        if let Some(value) = self.facts_of(shape).value {
            return Ok(value);
        }
        let mut value = 0;
        while value < bound && self.has_option_worth(shape, value, meter)? {
            value += 1;
        }
        self.facts_to_extend(shape, meter)?.value = Some(value);
        Ok(value)
    }

    fn is_worth(&mut self, known: Knowledge, value: u8, meter: &mut Meter) -> Fallible<bool> {
        let (others, hardest) = self.solve_all_but_hardest(known, meter)?;
        let wanted = value ^ others;
        let Some(shape) = hardest else {
            return Ok(wanted == 0);
        };
        if let Some(value) = self.facts_of(shape).value {
            return Ok(value == wanted);
        }
        if wanted >= ValueBits::LIMIT {
            // There is no room to remember a refutation, so the value is found.
            return Ok(self.value_up_to(shape, u8::MAX, meter)? == wanted);
        }
        Ok(!self.has_option_worth(shape, wanted, meter)?
            && self.value_up_to(shape, wanted, meter)? == wanted)
    }

    fn has_option_worth(&mut self, shape: Cells, value: u8, meter: &mut Meter) -> Fallible<bool> {
        let mut of_options = self.facts_of(shape).of_options;
        if of_options.contains(value) {
            return Ok(true);
        }
        let first = self.waiting.len();
        let mut is_found = self.look_up_options(shape, value, &mut of_options, meter)?;
        if !is_found {
            self.waiting[first..].sort_by_key(Knowledge::rank);
        }
        let mut next = first;
        while !is_found && next < self.waiting.len() {
            is_found = self.is_worth(self.waiting[next], value, meter)?;
            next += 1;
        }
        self.waiting.truncate(first);
        if is_found {
            of_options.insert(value);
        }
        self.facts_to_extend(shape, meter)?.of_options = of_options;
        Ok(is_found)
    }

    /// Whether an option is known to have the value. If none is, those that may have it are left `waiting`.
    fn look_up_options(
        &mut self,
        shape: Cells,
        value: u8,
        of_options: &mut ValueBits,
        meter: &mut Meter,
    ) -> Fallible<bool> {
        for option in self.rules.options(shape) {
            meter.spend(self.rules.work_per_option())?;
            let known = self.knowledge(option);
            match known.value() {
                Some(solved) if solved == value => return Ok(true),
                Some(solved) => of_options.insert(solved),
                None if known.rules_out(value) => {}
                None => meter.push(&mut self.waiting, known)?,
            }
        }
        Ok(false)
    }
}
