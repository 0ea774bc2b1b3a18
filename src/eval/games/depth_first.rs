//! The pruned search for outcomes where every play must end: alpha-beta on P, D and N.
//!
//! A position is N if some option is P, and P if every option is N. So each of these two questions puts the other to the
//! options, and one answer can settle it. Options that end the game, or are known already, count before any is searched.
//!
//! It keeps the bounds of every position that it meets, and forgets only the options that it did not need. At a cycle or
//! an endless game it gives up, and leaves the question to the retrograde solver.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use super::outcomes::Question;
use crate::base::{Fallible, cost};
use crate::eval::runtime::{Cutoff, Machine, Sink};
use crate::solve::Bounds;
use crate::typing::Convention::Normal;
use crate::value::{N, P, Position, Word};

/// The history tells apart this many depths, and this many places in a list of options.
const HISTORY_SIDE: usize = 64;
/// A position in a hash set, with room to double.
const ON_PATH_BYTES: usize = 32;

/// The question for the options of a position of which it is asked whether it is `outcome`.
fn opposite(outcome: Word) -> Word {
    if outcome == N { P } else { N }
}

struct Frame {
    position: Position,
    /// P or N: whether the position has this outcome.
    asked: Word,
    /// By the options that have answered.
    bounds: Bounds,
    /// Where its other options begin in `waiting`.
    first_waiting: usize,
}

struct Waiting {
    option: Position,
    history_cell: usize,
}

#[derive(Default)]
struct Line {
    frames: Vec<Frame>,
    /// Each frame's most promising option is its last.
    waiting: Vec<Waiting>,
    on_path: FxHashSet<Position>,
    bytes: usize,
}

fn history_cell(depth: usize, place: usize, asked: Word) -> usize {
    let row = 2 * (depth % HISTORY_SIDE) + usize::from(asked == N);
    row * HISTORY_SIDE + place % HISTORY_SIDE
}

impl Machine {
    /// Lists the options of a position, and puts it at the end of the line.
    fn enter(&mut self, line: &mut Line, position: Position, asked: Word) -> Fallible<()> {
        let mark = self.store.stage_mark();
        let cutoff = Cutoff::new(Normal, asked, usize::MAX);
        let has_all = self.stage_sorted_options(position, Sink::Search(cutoff))?;
        let count = self.store.staged(mark).len();
        let work = cost::EXPLORE_POSITION + cost::EXPLORE_MOVE * count as u64;
        self.store.meter.spend(work)?;
        self.store.meter.reserve(&mut line.waiting, count)?;
        let first_waiting = line.waiting.len();
        let mut bounds = Bounds::NO_OPTION;
        for (place, &option) in self.store.staged(mark).iter().enumerate().rev() {
            let option = Position(option);
            let its = self.known_bounds(option, Normal);
            if its.decide(opposite(asked)) {
                bounds = bounds.with_option(its);
            } else {
                line.waiting.push(Waiting {
                    option,
                    history_cell: history_cell(line.frames.len(), place, asked),
                });
            }
        }
        self.store.unstage(mark);
        if has_all {
            // A move that has often settled its position at this depth is likely to do so again.
            let history = &self.solving.history;
            let rank = |each: &Waiting| (history[each.history_cell], Reverse(each.history_cell));
            line.waiting[first_waiting..].sort_unstable_by_key(rank);
        } else {
            bounds = bounds.with_unseen_options();
        }
        if line.bytes < ON_PATH_BYTES * line.frames.len() {
            self.store.meter.claim(ON_PATH_BYTES)?;
            line.bytes += ON_PATH_BYTES;
        }
        let frame = Frame {
            position,
            asked,
            bounds,
            first_waiting,
        };
        self.store.meter.push(&mut line.frames, frame)
    }

    /// Works out whether `root` has the outcome `asked`. False if it gave up.
    fn follow(&mut self, line: &mut Line, root: Position, asked: Word) -> Fallible<bool> {
        line.on_path.insert(root);
        self.enter(line, root, asked)?;
        while let Some(frame) = line.frames.last_mut() {
            let next = line.waiting[frame.first_waiting..].last();
            let so_far = match next {
                Some(_) => frame.bounds.with_unseen_options(),
                None => frame.bounds,
            };
            let Some(next) = next.filter(|_| !so_far.decide(frame.asked)) else {
                self.remember_bounds(frame.position, Normal, so_far)?;
                line.waiting.truncate(frame.first_waiting);
                line.on_path.remove(&frame.position);
                line.frames.pop();
                continue;
            };
            let (option, asked) = (next.option, opposite(frame.asked));
            let its = self.bounds_without_options(option, Normal)?;
            if its.decide(asked) {
                frame.bounds = frame.bounds.with_option(its);
                let is_cut_short = frame.bounds.with_unseen_options().decide(frame.asked);
                self.solving.history[next.history_cell] += if is_cut_short { 1 } else { -1 };
                line.waiting.pop();
            } else if self.is_endless(option) || !line.on_path.insert(option) {
                return Ok(false);
            } else {
                self.enter(line, option, asked)?;
            }
        }
        Ok(true)
    }

    /// In normal play, for a position where play is not over. The bounds that it finds are remembered.
    pub(super) fn search_depth_first(
        &mut self,
        root: Position,
        question: Question,
    ) -> Fallible<()> {
        let cells = 2 * HISTORY_SIDE * HISTORY_SIDE;
        self.solving.history.resize(cells, 0);
        let is_about_n = question == Question::Whether(N);
        for asked in if is_about_n { [N, P] } else { [P, N] } {
            let known = self.known_bounds(root, Normal);
            if question.is_answered_by(known) || known.decide(asked) {
                continue;
            }
            let mut line = Line::default();
            let has_finished = self.follow(&mut line, root, asked);
            self.store.meter.release(line.bytes);
            self.store.meter.discard(line.frames);
            self.store.meter.discard(line.waiting);
            if !has_finished? {
                break;
            }
        }
        Ok(())
    }
}
