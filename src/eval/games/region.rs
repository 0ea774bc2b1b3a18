//! Explores a game breadth first, for the retrograde solver.
//!
//! Infinitely many positions may be within reach. So the nearest are explored, and then more, round after round, until
//! the answer does not depend on the rest.
//!
//! A pruned search lists only the first options of a position, more of them in each round, and none after a winning
//! move. Nor does it go on from a position that is settled. Whatever it leaves out is marked as unknown, and the solver
//! assumes nothing of that.

use std::collections::VecDeque;

use super::outcomes::FIRST_WIDTH;
use crate::base::width::narrow;
use crate::base::{Fallible, Limit, Meter, Metered, Stop, cost};
use crate::eval::runtime::{Cutoff, Machine, Play, Sink};
use crate::solve::retrograde::Adjacency;
use crate::solve::{Bounds, PositionMap};
use crate::typing::Convention;
use crate::value::{N, P, Position, Word};

const FIRST_ROUND_WORK: u64 = 20_000;
/// A round may do this many times the work of all those before it.
const GROWTH: u64 = 3;
/// Options are looked up about this many at a time, so that their cache misses overlap.
const BATCH: usize = 64;
const MOVE_BYTES: usize = 10;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sought {
    Outcome(Convention),
    Remoteness,
    Value,
}

impl Sought {
    fn convention(self) -> Convention {
        match self {
            Sought::Outcome(convention) => convention,
            Sought::Remoteness | Sought::Value => Convention::Normal,
        }
    }

    /// What a position takes while it is explored and solved, beside its place in the index.
    fn position_bytes(self) -> usize {
        match self {
            Sought::Outcome(_) => 50,
            Sought::Remoteness | Sought::Value => 100,
        }
    }
}

/// How many of a vertex's moves the region holds.
#[derive(Clone, Copy, PartialEq)]
enum Listed {
    /// Perhaps none.
    FirstFew,
    /// None, for they overflow. The answer may not need them.
    Overflow,
    /// All that matter: a vertex that is solved already needs none.
    All,
}

/// Positions within reach of the first, as the vertices of a graph. Without pruning they stand nearest first.
pub(super) struct Region {
    pub positions: Vec<Position>,
    pub index: PositionMap<u32>,
    pub moves: Adjacency,
    pub bounds: Vec<Bounds>,
    sought: Sought,
    listed: Vec<Listed>,
    queue: VecDeque<u32>,
    was_queued: Vec<bool>,
    /// In a pruned search, the most options of one position that this round lists.
    width: Option<usize>,
    was_too_narrow: bool,
    bytes: usize,
}

impl Region {
    pub fn new(sought: Sought, is_pruned: bool) -> Region {
        Region {
            positions: Vec::new(),
            index: PositionMap::default(),
            moves: Adjacency::default(),
            bounds: Vec::new(),
            sought,
            listed: Vec::new(),
            queue: VecDeque::new(),
            was_queued: Vec::new(),
            width: is_pruned.then_some(FIRST_WIDTH),
            was_too_narrow: false,
            bytes: 0,
        }
    }

    pub fn discard(self, meter: &mut Meter) {
        meter.release(self.bytes);
        self.index.discard(meter);
    }

    pub fn is_complete(&self, vertex: usize) -> bool {
        self.listed[vertex] == Listed::All
    }

    /// The vertices that may have moves which the region lacks.
    pub fn unknown(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.positions.len()).filter(|&vertex| !self.is_complete(vertex))
    }

    /// A vertex whose outcome is known needs its moves no longer.
    pub fn set_bounds(&mut self, vertex: usize, bounds: Bounds) {
        self.bounds[vertex] = bounds;
        if bounds.is_exact() && self.width.is_some() {
            self.listed[vertex] = Listed::All;
            self.moves.clear(vertex);
        }
    }

    /// The vertex of each position, which may be new.
    fn vertices(&mut self, positions: &[Word], meter: &mut Meter) -> Fallible<Vec<u32>> {
        let before = self.positions.len();
        if u32::try_from(before.max(self.moves.stored()) + positions.len()).is_err() {
            return Err(Limit::Memory.into());
        }
        self.index.reserve(positions.len(), meter)?;
        self.index.prefetch(positions);
        let vertex_of = |&position: &Word| {
            let new_vertex = || {
                self.positions.push(Position(position));
                narrow::<u32>(self.positions.len() - 1)
            };
            self.index
                .update(Position(position), |old| old.unwrap_or_else(new_vertex))
        };
        let vertices = positions.iter().map(vertex_of).collect();
        let count = self.positions.len();
        self.moves.extend_to(count);
        self.bounds.resize(count, Bounds::UNKNOWN);
        self.listed.resize(count, Listed::FirstFew);
        self.was_queued.resize(count, false);
        let bytes = (self.sought.position_bytes().saturating_mul(count - before))
            .saturating_add(MOVE_BYTES.saturating_mul(positions.len()));
        meter.claim(bytes)?;
        self.bytes += bytes;
        Ok(vertices)
    }

    fn queue_options(&mut self, vertex: usize) {
        for option in self.moves.of(vertex) {
            if !std::mem::replace(&mut self.was_queued[option], true) {
                self.queue.push_back(narrow(option));
            }
        }
    }

    /// The walk from the root passes no vertex that is settled, and so comes only to those that may still matter.
    fn start_from_the_root(&mut self) {
        self.was_queued.fill(false);
        self.was_queued[0] = true;
        self.queue.clear();
        self.queue.push_back(0);
        self.was_too_narrow = false;
    }
}

impl Machine {
    /// Whether a vertex is solved without its options. What is known of its outcome goes into its bounds.
    fn is_leaf(&mut self, region: &mut Region, vertex: usize) -> Fallible<bool> {
        let position = region.positions[vertex];
        region.bounds[vertex] = match region.sought {
            Sought::Value => {
                self.refuse_other_results(position, "value")?;
                let known = self.solving.generalised_values.get(&position);
                return Ok(known.is_some_and(Option::is_some));
            }
            Sought::Remoteness if self.solving.labels.contains_key(&position) => return Ok(true),
            Sought::Remoteness => self.bounds_by_ending(position)?,
            Sought::Outcome(convention) => {
                let known = self.bounds_without_options(position, convention)?;
                known.and(region.bounds[vertex])
            }
        };
        Ok(region.bounds[vertex].is_exact())
    }

    /// Stages the options that a vertex needs, and says how many of its moves those are.
    fn stage_moves(&mut self, region: &mut Region, vertex: usize) -> Fallible<Listed> {
        if self.is_leaf(region, vertex)? {
            return Ok(Listed::All);
        }
        let position = region.positions[vertex];
        self.refuse_forbidden_cycles(position)?;
        let convention = region.sought.convention();
        let mark = self.store.stage_mark();
        let sink = region.width.map_or(Sink::Stage, |width| {
            Sink::Search(Cutoff::new(convention, N, mark.saturating_add(width)))
        });
        let has_all = match self.stage_sorted_options(position, sink) {
            Err(stop) if matches!(*stop, Stop::Overflow(_)) && vertex > 0 => {
                self.store.unstage(mark);
                return Ok(Listed::Overflow);
            }
            has_all => has_all?,
        };
        let count = self.store.staged(mark).len();
        let work = cost::EXPLORE_POSITION + cost::EXPLORE_MOVE * count as u64;
        self.store.meter.spend(work)?;
        let Some(&last) = self.store.staged(mark).last() else {
            region.bounds[vertex] = Bounds::exactly(outcome_without_a_move(convention));
            return Ok(Listed::All);
        };
        if region.sought == Sought::Value {
            self.drop_needless_options(position, mark);
        }
        if has_all {
            return Ok(Listed::All);
        }
        if self.known_bounds(Position(last), convention) == Bounds::exactly(P) {
            self.store.unstage(mark);
            region.bounds[vertex] = Bounds::exactly(N);
            return Ok(Listed::All);
        }
        region.was_too_narrow = true;
        Ok(Listed::FirstFew)
    }

    /// Of a position that is known to be infinite, only the finite options matter.
    fn drop_needless_options(&mut self, position: Position, mark: usize) {
        let known = &self.solving.generalised_values;
        if !known.contains_key(&position) {
            return;
        }
        for index in (0..self.store.staged(mark).len()).rev() {
            if known.get(&Position(self.store.staged(mark)[index])) == Some(&None) {
                self.store.unstage_one(mark + index);
            }
        }
    }

    /// The retrograde solver would take any cycle for a draw.
    fn refuse_forbidden_cycles(&mut self, position: Position) -> Fallible<()> {
        if position.is_packed() && self.is_endless(position) {
            return Ok(());
        }
        for part in self.components(position) {
            if !self.is_endless(part) {
                self.solve(part, Play::Acyclic)?;
            }
        }
        Ok(())
    }

    /// Stages the options, with their summands sorted. False if the sink stopped them.
    pub(super) fn stage_sorted_options(
        &mut self,
        position: Position,
        sink: Sink,
    ) -> Fallible<bool> {
        let (mark, scratch) = (self.store.stage_mark(), self.store.scratch_mark());
        let has_all = self.send_options(position, sink)?;
        self.store.free_scratch(scratch);
        let is_sum = |&option: &Word| Position(option).is_sum();
        if self.store.staged(mark).iter().any(is_sum) {
            let options = self.store.staged(mark).to_vec();
            self.store.unstage(mark);
            for option in options {
                let sorted = self.with_sorted_summands(Position(option))?;
                self.store.stage(sorted.0)?;
            }
        }
        Ok(has_all)
    }

    /// Takes some vertices off the queue, while the meter is below `goal`, and queues their options.
    fn explore_batch(&mut self, region: &mut Region, goal: u64) -> Fallible<()> {
        let mark = self.store.stage_mark();
        let mut move_counts: Vec<(usize, usize)> = Vec::with_capacity(BATCH / 2);
        while self.store.staged(mark).len() + move_counts.len() < BATCH
            && self.store.meter.work() < goal
            && let Some(vertex) = region.queue.pop_front()
        {
            let vertex = vertex as usize;
            if region.listed[vertex] == Listed::FirstFew {
                let before = self.store.stage_mark();
                region.listed[vertex] = self.stage_moves(region, vertex)?;
                move_counts.push((vertex, self.store.stage_mark() - before));
            } else {
                region.queue_options(vertex);
                let steps = 1 + region.moves.of(vertex).len() as u64;
                self.store.meter.spend(cost::SOLVE_OPTION * steps)?;
            }
        }
        let (options, meter) = self.store.staged_and_meter(mark);
        let mut targets = region.vertices(options, meter)?.into_iter();
        for (vertex, count) in move_counts {
            region.moves.set(vertex, targets.by_ref().take(count));
            region.queue_options(vertex);
        }
        Ok(())
    }

    /// Explores ever more of what lies beyond `root`, which is vertex 0, until `conclude` has an answer.
    pub(super) fn explore<T>(
        &mut self,
        root: Position,
        region: &mut Region,
        mut conclude: impl FnMut(&mut Machine, &mut Region) -> Fallible<Option<T>>,
    ) -> Fallible<T> {
        if self.auditing.is_running() {
            return Err(Limit::Effort.into());
        }
        let start = self.store.meter.work();
        region.vertices(&[root.0], &mut self.store.meter)?;
        region.start_from_the_root();
        self.deeper(|machine| {
            loop {
                let now = machine.store.meter.work();
                let goal = now + FIRST_ROUND_WORK.max(GROWTH * (now - start));
                while !region.queue.is_empty() && machine.store.meter.work() < goal {
                    machine.with_scratch(|machine| machine.explore_batch(region, goal))?;
                }
                if let Some(answer) = conclude(machine, region)? {
                    return Ok(answer);
                } else if region.queue.is_empty() && !region.was_too_narrow {
                    return Err(Limit::Unsettled.into());
                }
                if let Some(width) = region.width {
                    let factor = if region.was_too_narrow { 2 } else { 1 };
                    region.width = Some(width.saturating_mul(factor));
                    region.start_from_the_root();
                }
            }
        })
    }
}

pub(super) fn outcome_without_a_move(convention: Convention) -> Word {
    match convention {
        Convention::Normal => P,
        Convention::Misere => N,
    }
}
