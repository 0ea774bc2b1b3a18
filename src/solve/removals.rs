//! Reads a table of moves on bits as a game in which each move needs some cells, and removes some.
//!
//! Each step of the reading keeps the options of every word. A table that does not reach that form is refused.

use std::collections::BTreeSet;

use super::bits::BitMove;
use super::parts::{Cells, Ruleset, each_cell, first_connected};
use crate::base::cost;
use crate::base::width::narrow;

/// Where all of `needs` are present and none of `forbids`, clearing `removes` is a move.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Removal {
    needs: u64,
    forbids: u64,
    removes: u64,
}

pub struct Removals {
    /// None forbids a cell, and each removes one that it needs.
    moves: Vec<Removal>,
    /// The bits that moves set. Such a cell is present while its bit is clear.
    inverted: u64,
    /// A cell that a move needs is a neighbour of all that the move needs or removes.
    neighbours: Vec<Cells>,
}

/// Joins each move that forbids the cell with its twin, which needs the cell and is otherwise the same.
fn without_forbidding(cell: u64, moves: BTreeSet<Removal>) -> Option<BTreeSet<Removal>> {
    let mut joined = Vec::new();
    let mut replaced = BTreeSet::new();
    for &each in moves.iter().filter(|each| each.forbids & cell != 0) {
        let twins = [each.removes | cell, each.removes].map(|removes| Removal {
            needs: each.needs | cell,
            forbids: each.forbids & !cell,
            removes,
        });
        let twin = twins.into_iter().find(|twin| moves.contains(twin))?;
        replaced.extend([each, twin]);
        joined.push(Removal {
            needs: each.needs,
            ..twin
        });
    }
    Some(moves.difference(&replaced).copied().chain(joined).collect())
}

impl Removals {
    pub fn of(table: &[BitMove]) -> Option<Removals> {
        let union =
            |bits: fn(&BitMove) -> u64| table.iter().fold(0u64, |all, each| all | bits(each));
        let inverted = union(|each| each.flip & !each.pattern);
        let cleared = union(|each| each.flip & each.pattern);
        let flipped_unread = union(|each| each.flip & !each.mask);
        if inverted & cleared != 0 || flipped_unread != 0 {
            return None;
        }
        let as_removal = |each: &BitMove| Removal {
            needs: each.mask & (each.pattern ^ inverted),
            forbids: each.mask & !(each.pattern ^ inverted),
            removes: each.flip,
        };
        let mut moves: BTreeSet<Removal> = table.iter().map(as_removal).collect();
        let forbidden = moves.iter().fold(0u64, |all, each| all | each.forbids);
        for cell in each_cell(forbidden.into()) {
            moves = without_forbidding(1 << cell, moves)?;
        }
        if moves.iter().any(|each| each.needs & each.removes == 0) {
            return None;
        }
        let mut neighbours: Vec<Cells> = vec![0; u64::BITS as usize];
        for each in &moves {
            let (needs, touches) = (
                Cells::from(each.needs),
                Cells::from(each.needs | each.removes),
            );
            each_cell(needs).for_each(|cell| neighbours[cell] |= touches);
            each_cell(touches).for_each(|cell| neighbours[cell] |= needs);
        }
        Some(Removals {
            moves: Vec::from_iter(moves),
            inverted,
            neighbours,
        })
    }

    pub fn cells(&self, word: u64) -> Cells {
        self.playable((word ^ self.inverted).into())
    }
}

impl Ruleset for Removals {
    fn options(&self, cells: Cells) -> impl Iterator<Item = Cells> {
        let word: u64 = narrow(cells);
        let legal = self
            .moves
            .iter()
            .filter(move |each| each.needs & !word == 0);
        legal.map(move |each| Cells::from(word & !each.removes))
    }

    fn first_part(&self, cells: Cells) -> Cells {
        first_connected(cells, &self.neighbours)
    }

    /// A move that is illegal stays so, since no cell comes back.
    fn playable(&self, cells: Cells) -> Cells {
        let word: u64 = narrow(cells);
        let if_legal = |each: &Removal| each.needs * u64::from(each.needs & !word == 0);
        let needed = self
            .moves
            .iter()
            .fold(0u64, |all, each| all | if_legal(each));
        Cells::from(needed)
    }

    fn work_per_option(&self) -> u64 {
        cost::SEARCHED_OPTION + self.moves.len() as u64
    }
}
