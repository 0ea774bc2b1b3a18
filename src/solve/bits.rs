//! The mex rule for a game whose positions are words of bits, and whose moves are one fixed table.

use rustc_hash::FxHashMap;

use super::parts::{Knowledge, PartSearch};
use super::plain::mex;
use super::removals::Removals;
use crate::base::width::narrow;
use crate::base::{Fallible, Meter, cost};

/// Where the bits of `mask` are those of `pattern`, flipping those of `flip` is a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct BitMove {
    pub mask: u64,
    pub pattern: u64,
    pub flip: u64,
}

const ON_PATH: u32 = u32::MAX;
/// With fewer playable cells, every option is solved. That is quick, and assumes nothing.
const FEWEST_CELLS_TO_PRUNE: u32 = 16;

pub struct BitGame {
    moves: Vec<BitMove>,
    /// For normal play, and for misère play.
    values: [FxHashMap<u64, u32>; 2],
    /// For normal play, if the moves only remove cells.
    search: Option<PartSearch<Removals>>,
}

/// A position that is being solved. Its options begin at `first_option`, and those before `next` are solved.
struct OpenPosition {
    position: u64,
    first_option: usize,
    next: usize,
}

impl BitGame {
    pub fn new(mut moves: Vec<BitMove>) -> BitGame {
        moves.sort_unstable();
        moves.dedup();
        BitGame {
            search: Removals::of(&moves).map(PartSearch::new),
            moves,
            values: Default::default(),
        }
    }

    pub fn options(&self, position: u64) -> Vec<u64> {
        let mut options = Vec::new();
        append_options(&self.moves, position, &mut options);
        options
    }

    pub fn solved(&self, position: u64, is_misere: bool) -> Option<u64> {
        let value = self.values[usize::from(is_misere)].get(&position);
        value.copied().map(u64::from)
    }

    /// The value in normal play, by the sum theorem. `None` if the game or the position does not suit that search.
    pub fn value_by_parts(&mut self, position: u64, meter: &mut Meter) -> Fallible<Option<u64>> {
        let is_solved = self.solved(position, false).is_some();
        let Some(search) = self.search.as_mut().filter(|_| !is_solved) else {
            return Ok(None);
        };
        let cells = search.rules.cells(position);
        if cells.count_ones() < FEWEST_CELLS_TO_PRUNE {
            return Ok(None);
        }
        Ok(Some(search.value(cells, meter)?.into()))
    }

    /// What `value_by_parts` has found out.
    pub fn knowledge(&self, position: u64) -> Option<Knowledge> {
        let search = self.search.as_ref()?;
        Some(search.knowledge(search.rules.cells(position)))
    }

    /// `None` if play can go round in a cycle. After that, or an error, the game must not be asked again.
    pub fn value(
        &mut self,
        root: u64,
        is_misere: bool,
        meter: &mut Meter,
    ) -> Fallible<Option<u64>> {
        let values = &mut self.values[usize::from(is_misere)];
        // Each option is replaced by its value. The root is the one option of a visit that is never finished.
        let mut options = vec![root];
        let mut seen = Vec::new();
        let mut visit = OpenPosition {
            position: root,
            first_option: 0,
            next: 0,
        };
        let mut path = Vec::new();
        loop {
            let Some(&option) = options.get(visit.next) else {
                let Some(parent) = path.pop() else {
                    return Ok(Some(options[0]));
                };
                let is_terminal = visit.first_option == options.len();
                let value = if is_misere && is_terminal {
                    1
                } else {
                    mex(options.drain(visit.first_option..), &mut seen)
                };
                values.insert(visit.position, narrow(value));
                visit = parent;
                options[visit.next] = value;
                visit.next += 1;
                continue;
            };
            match values.get(&option) {
                Some(&ON_PATH) => return Ok(None),
                Some(&value) => {
                    options[visit.next] = value.into();
                    visit.next += 1;
                }
                None => {
                    meter.before_insert(
                        values.len(),
                        values.capacity(),
                        size_of::<(u64, u32)>(),
                    )?;
                    values.insert(option, ON_PATH);
                    let first_option = options.len();
                    meter.reserve(&mut options, self.moves.len())?;
                    append_options(&self.moves, option, &mut options);
                    let found = (options.len() - first_option) as u64;
                    meter.spend(
                        cost::BOARD_POSITION + self.moves.len() as u64 + cost::BOARD_MOVE * found,
                    )?;
                    meter.push(&mut path, visit)?;
                    visit = OpenPosition {
                        position: option,
                        first_option,
                        next: first_option,
                    };
                }
            }
        }
    }
}

/// Every move is written, and kept only if it is legal: a branch here would be mispredicted half of the time.
fn append_options(moves: &[BitMove], position: u64, options: &mut Vec<u64>) {
    let mut end = options.len();
    options.resize(end + moves.len(), 0);
    for each in moves {
        options[end] = position ^ each.flip;
        end += usize::from(position & each.mask == each.pattern);
    }
    options.truncate(end);
}
