//! Games that may be drawn, or end with a win for the player to move: explores them for the retrograde solver.
//!
//! Infinitely many positions may be within reach. So the nearest are explored, and then more, until the answer
//! does not depend on the rest.

use rustc_hash::FxHashMap;

use crate::base::width::narrow;
use crate::base::{Fallible, Limit, Metered, Stop, cost};
use crate::eval::runtime::{Account, Machine, Path, Play};
use crate::solve::Label;
use crate::solve::retrograde::{Adjacency, generalised_values, label_backwards, label_draws};
use crate::typing::Convention;
use crate::value::{D, N, P, Position, Store, Word};

const FIRST_POSITIONS: usize = 64;
const GROWTH: usize = 4;
/// What a position and a move take while they are explored and labelled.
const POSITION_BYTES: usize = 120;
const MOVE_BYTES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Sought {
    Outcome,
    MisereOutcome,
    Remoteness,
    Value,
}

impl Sought {
    pub(super) fn convention(self) -> Convention {
        match self {
            Sought::MisereOutcome => Convention::Misere,
            Sought::Outcome | Sought::Remoteness | Sought::Value => Convention::Normal,
        }
    }
}

/// The positions within reach of the first, nearest first. Those beyond `labels` are not explored yet.
#[derive(Default)]
struct Region {
    positions: Vec<Position>,
    depths: Vec<u32>,
    index: FxHashMap<Position, u32>,
    moves: Vec<u32>,
    move_counts: Vec<u32>,
    labels: Vec<Option<Label>>,
    /// The vertices whose moves overflow. They stay unknown, but the answer may not need them.
    overflowing: Vec<usize>,
    bytes: usize,
}

impl Region {
    fn vertex(&mut self, position: Position, depth: u32) -> u32 {
        *self.index.entry(position).or_insert_with(|| {
            self.positions.push(position);
            self.depths.push(depth);
            narrow(self.positions.len() - 1)
        })
    }

    /// The vertices whose moves are not known, nearest first.
    fn unknown(&self) -> impl Iterator<Item = usize> + '_ {
        self.overflowing
            .iter()
            .copied()
            .chain(self.labels.len()..self.positions.len())
    }

    fn adjacency(&self) -> Adjacency {
        let mut adjacency = Adjacency::default();
        let mut moves = self.moves.iter().copied();
        for vertex in 0..self.positions.len() {
            adjacency.push(
                moves.by_ref().take(
                    self.move_counts
                        .get(vertex)
                        .map_or(0, |&count| count as usize),
                ),
            );
        }
        adjacency
    }
}

impl Machine {
    /// The label of a position whose options need not be explored.
    fn known_label(&mut self, position: Position, wanted: Sought) -> Fallible<Option<Label>> {
        match wanted {
            Sought::Value => return self.refuse_other_results(position, "value").map(|()| None),
            Sought::MisereOutcome => self.refuse_other_results(position, "misère play")?,
            Sought::Outcome | Sought::Remoteness => {}
        }
        if let Some(&label) = self.solving.labels[wanted as usize].get(&position) {
            return Ok(Some(label));
        }
        let convention = wanted.convention();
        if wanted != Sought::Remoteness && !self.may_draw(position) {
            return Ok(Some(Label::at_end(self.outcome(position, convention)?)));
        }
        let ending = if convention == Convention::Normal {
            self.ending(position)?
        } else {
            None
        };
        Ok(ending.map(Label::at_end))
    }

    pub(super) fn with_sorted_summands(&mut self, position: Position) -> Fallible<Position> {
        if !position.is_sum() {
            return Ok(position);
        }
        let mark = self.store.stage_mark();
        self.store.stage_summands(position)?;
        self.store.finish_sorted_sum(mark)
    }

    fn explore_next(&mut self, region: &mut Region, wanted: Sought) -> Fallible<()> {
        let position = region.positions[region.labels.len()];
        let depth = region.depths[region.labels.len()];
        let mut label = self.known_label(position, wanted)?;
        let positions_before = region.positions.len();
        let moves_before = region.moves.len();
        if label.is_none() {
            for part in self.components(position) {
                if !self.is_endless(part) {
                    self.solve(part, Play::Acyclic)?;
                }
            }
            let options = match self.listed_options(position) {
                Err(stop) if matches!(*stop, Stop::Overflow(_)) && depth > 0 => {
                    region.overflowing.push(region.labels.len());
                    region.move_counts.push(0);
                    region.labels.push(None);
                    return Ok(());
                }
                options => options?,
            };
            for index in 0..Store::len(options) {
                let option =
                    self.with_sorted_summands(Position(self.store.items(options)[index]))?;
                let vertex = region.vertex(option, depth + 1);
                region.moves.push(vertex);
            }
            let without_a_move = if wanted == Sought::MisereOutcome {
                N
            } else {
                P
            };
            label = (Store::len(options) == 0).then_some(Label::at_end(without_a_move));
        }
        let moves = region.moves.len() - moves_before;
        region.move_counts.push(narrow(moves));
        region.labels.push(label);
        let bytes = POSITION_BYTES
            .saturating_mul(region.positions.len() - positions_before)
            .saturating_add(MOVE_BYTES.saturating_mul(moves));
        self.store.meter.claim(bytes)?;
        region.bytes += bytes;
        self.store
            .meter
            .spend(cost::EXPLORE_POSITION + cost::EXPLORE_MOVE * moves as u64)
    }

    /// Explores ever more of what lies beyond `root`, until `conclude` has an answer.
    fn explore<T>(
        &mut self,
        root: Position,
        wanted: Sought,
        mut conclude: impl FnMut(&mut Machine, &Region) -> Fallible<Option<T>>,
    ) -> Fallible<T> {
        if self.auditing.is_running() {
            return Err(Limit::Effort.into());
        }
        let mut region = Region::default();
        region.vertex(root, 0);
        let mut search = |machine: &mut Machine| loop {
            let goal = FIRST_POSITIONS.max(GROWTH * region.labels.len());
            while region.labels.len() < goal.min(region.positions.len()) {
                machine.with_scratch(|machine| machine.explore_next(&mut region, wanted))?;
            }
            if let Some(answer) = conclude(machine, &region)? {
                return Ok(answer);
            } else if region.labels.len() == region.positions.len() {
                return Err(Limit::Unsettled.into());
            }
        };
        let answer = self.deeper(&mut search);
        self.store.meter.release(region.bytes);
        answer
    }

    fn label(&mut self, position: Position, wanted: Sought) -> Fallible<Label> {
        let root = self.with_sorted_summands(position)?;
        self.store.meter.spend(cost::ASK_VALUE)?;
        if let Some(&label) = self.solving.labels[wanted as usize].get(&root) {
            return Ok(label);
        }
        let start = self.store.meter.work();
        let label = self.explore(root, wanted, |machine, region| {
            let moves = region.adjacency();
            let mut labels = region.labels.clone();
            let predecessors = moves.reversed();
            labels.resize(region.positions.len(), None);
            label_backwards(&moves, &predecessors, &mut labels);
            label_draws(&predecessors, region.unknown(), &mut labels);
            // A quicker win could pass through an unexplored position, unless that lies too far away.
            let nearest_unknown = region
                .unknown()
                .next()
                .filter(|_| wanted == Sought::Remoteness);
            let horizon = nearest_unknown.map(|vertex| region.depths[vertex]);
            let known = &mut machine.solving.labels[wanted as usize];
            for ((&position, depth), label) in
                region.positions.iter().zip(&region.depths).zip(labels)
            {
                let is_exact = |label: &Label| {
                    label.outcome == D
                        || horizon.is_none_or(|horizon| depth + label.remoteness < horizon)
                };
                if let Some(label) = label.filter(is_exact) {
                    machine.store.meter.before_insert(
                        known.len(),
                        known.capacity(),
                        size_of::<(Position, Label)>(),
                    )?;
                    known.insert(position, label);
                }
            }
            Ok(known.get(&root).copied())
        })?;
        if self.credit(Path::Retrograde, start, Account::Asked) {
            self.audit_label(root, wanted)?;
        }
        Ok(label)
    }

    pub(in crate::eval) fn outcome_with_draws(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Word> {
        let wanted = if convention == Convention::Misere {
            Sought::MisereOutcome
        } else {
            Sought::Outcome
        };
        Ok(self.label(position, wanted)?.outcome)
    }

    /// `None` for a draw.
    pub fn remoteness(&mut self, position: Position) -> Fallible<Option<u32>> {
        let label = self.label(position, Sought::Remoteness)?;
        Ok((label.outcome != D).then_some(label.remoteness))
    }

    /// The options that show why a position has its outcome: a quickest winning move, or else all of them.
    pub fn deciding_options(&mut self, position: Position) -> Fallible<Vec<Position>> {
        let label = self.label(position, Sought::Remoteness)?;
        let options = self.options(position)?;
        if label.outcome != N {
            return Ok(options);
        }
        for &option in &options {
            let sorted = self.with_sorted_summands(option)?;
            let known = self.solving.labels[Sought::Remoteness as usize].get(&sorted);
            if known.is_some_and(|next| next.outcome == P && next.remoteness < label.remoteness) {
                return Ok(vec![option]);
            }
        }
        Ok(options)
    }

    /// As `within`, but also `None` where the answer lies beyond the numbers.
    pub fn if_settled<T>(
        &mut self,
        work: u64,
        step: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        match self.within(work, step) {
            Err(stop) if stop.limit() == Some(Limit::Unsettled) => Ok(None),
            result => result,
        }
    }

    /// Smith's value, or `None` where that is infinite.
    pub(in crate::eval) fn generalised_value(
        &mut self,
        position: Position,
    ) -> Fallible<Option<u32>> {
        let root = self.with_sorted_summands(position)?;
        if let Some(&known) = self.solving.generalised_values.get(&root) {
            return Ok(known);
        } else if self.outcome_with_draws(root, Convention::Normal)? == D
            && self.keeps_normal_ending(root)
        {
            return Ok(None);
        }
        let start = self.store.meter.work();
        let value = self.explore(root, Sought::Value, |machine, region| {
            if region.unknown().next().is_some() {
                return Ok(None);
            }
            let work = cost::SOLVE_OPTION * (region.moves.len() + region.positions.len()) as u64;
            let values =
                generalised_values(&region.adjacency(), || machine.store.meter.spend(work))?;
            let known = &mut machine.solving.generalised_values;
            for (&position, &value) in region.positions.iter().zip(&values) {
                machine.store.meter.before_insert(
                    known.len(),
                    known.capacity(),
                    size_of::<(Position, Option<u32>)>(),
                )?;
                known.insert(position, value);
            }
            Ok(Some(values[0]))
        })?;
        if self.credit(Path::Retrograde, start, Account::Asked) {
            self.audit_generalised_value(root)?;
        }
        Ok(value)
    }
}
