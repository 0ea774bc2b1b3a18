//! Remoteness and Smith's values, by the retrograde solver. Neither is pruned.

use super::region::{Region, Sought};
use crate::base::width::narrow;
use crate::base::{Fallible, Limit, Metered, cost};
use crate::eval::runtime::{Account, Machine, Path, Sink};
use crate::solve::retrograde::{Given, generalised_values, label_backwards, label_draws};
use crate::solve::{Label, mex};
use crate::typing::Convention;
use crate::value::{D, N, P, Position, Word};

/// The least number of moves to each vertex. They stand nearest first.
fn depths(region: &Region) -> Vec<u32> {
    let mut depths = vec![u32::MAX; region.positions.len()];
    depths[0] = 0;
    for vertex in 0..depths.len() {
        for option in region.moves.of(vertex) {
            depths[option] = depths[option].min(depths[vertex] + 1);
        }
    }
    depths
}

impl Machine {
    pub(super) fn with_sorted_summands(&mut self, position: Position) -> Fallible<Position> {
        if !position.is_sum() {
            return Ok(position);
        }
        let mark = self.store.stage_mark();
        self.store.stage_summands(position)?;
        self.store.finish_sorted_sum(mark)
    }

    fn explore_fully<T>(
        &mut self,
        root: Position,
        sought: Sought,
        conclude: impl FnMut(&mut Machine, &mut Region) -> Fallible<Option<T>>,
    ) -> Fallible<T> {
        let mut region = Region::new(sought, false);
        let answer = self.explore(root, &mut region, conclude);
        region.discard(&mut self.store.meter);
        answer
    }

    /// Remembers the labels that do not depend on what is unexplored, and returns that of the root.
    fn label_region(&mut self, region: &mut Region) -> Fallible<Option<Label>> {
        let known = &mut self.solving.labels;
        let given = |vertex: usize| {
            let at_end = region.bounds[vertex].outcome().map(Label::at_end);
            at_end.or_else(|| known.get(&region.positions[vertex]).copied())
        };
        let mut labels: Vec<Option<Label>> = (0..region.positions.len()).map(given).collect();
        let predecessors = region.moves.reversed();
        label_backwards(&region.moves, &predecessors, &mut labels);
        label_draws(&predecessors, region.unknown(), &mut labels);
        // A quicker win could pass through an unexplored position, unless that lies too far away.
        let depths = depths(region);
        let horizon = region.unknown().next().map(|vertex| depths[vertex]);
        for ((&position, depth), label) in region.positions.iter().zip(depths).zip(labels) {
            let is_exact = |label: &Label| {
                label.outcome == D
                    || horizon.is_none_or(|horizon| depth + label.remoteness < horizon)
            };
            if let Some(label) = label.filter(is_exact) {
                let bytes = size_of::<(Position, Label)>();
                self.store
                    .meter
                    .before_insert(known.len(), known.capacity(), bytes)?;
                known.insert(position, label);
            }
        }
        Ok(known.get(&region.positions[0]).copied())
    }

    fn label(&mut self, position: Position) -> Fallible<Label> {
        let root = self.with_sorted_summands(position)?;
        self.store.meter.spend(cost::ASK_VALUE)?;
        if let Some(&label) = self.solving.labels.get(&root) {
            return Ok(label);
        }
        let start = self.store.meter.work();
        let label = self.explore_fully(root, Sought::Remoteness, Machine::label_region)?;
        if self.credit(Path::Retrograde, start, Account::Asked) {
            self.audit_label(root)?;
        }
        Ok(label)
    }

    /// `None` for a draw.
    pub fn remoteness(&mut self, position: Position) -> Fallible<Option<u32>> {
        let label = self.label(position)?;
        Ok((label.outcome != D).then_some(label.remoteness))
    }

    /// The options that show why a position has its outcome: a quickest winning move, or else all of them.
    pub fn deciding_options(&mut self, position: Position) -> Fallible<Vec<Position>> {
        let label = self.label(position)?;
        let options = self.options(position)?;
        if label.outcome != N {
            return Ok(options);
        }
        for &option in &options {
            let sorted = self.with_sorted_summands(option)?;
            let known = self.solving.labels.get(&sorted);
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

    fn remember_value(&mut self, position: Position, value: Option<u32>) -> Fallible<()> {
        let known = &mut self.solving.generalised_values;
        let bytes = size_of::<(Position, Option<u32>)>();
        self.store
            .meter
            .before_insert(known.len(), known.capacity(), bytes)?;
        known.insert(position, value);
        Ok(())
    }

    /// Remembers the values of a region that lacks no move, and returns that of the root.
    fn value_region(&mut self, region: &mut Region) -> Fallible<Option<Option<u32>>> {
        if region.unknown().next().is_some() {
            return Ok(None);
        }
        let given = |position: &Position| match self.solving.generalised_values.get(position) {
            None => Given::Nothing,
            Some(&Some(value)) => Given::Finite(value),
            Some(None) => Given::Infinite,
        };
        let given: Vec<Given> = region.positions.iter().map(given).collect();
        // A rule may itself have asked for a value since its position was explored.
        for (vertex, its) in given.iter().enumerate() {
            if matches!(its, Given::Finite(_)) {
                region.moves.clear(vertex);
            }
        }
        let work = cost::SOLVE_OPTION * (region.moves.stored() + region.positions.len()) as u64;
        let values = generalised_values(&region.moves, &given, || self.store.meter.spend(work))?;
        for (vertex, value) in values.into_iter().enumerate() {
            if given[vertex] == Given::Nothing {
                self.remember_value(region.positions[vertex], value)?;
            }
        }
        Ok(self
            .solving
            .generalised_values
            .get(&region.positions[0])
            .copied())
    }

    /// The mex, if every option is known to have a finite value. It settles most rows of a table.
    fn value_by_known_options(&mut self, position: Position) -> Fallible<Option<u32>> {
        let mark = self.store.stage_mark();
        self.stage_sorted_options(position, Sink::Stage)?;
        let count = self.store.staged(mark).len() as u64;
        self.store
            .meter
            .spend(cost::SOLVE_POSITION + cost::EXPLORE_MOVE * count)?;
        let known = &self.solving.generalised_values;
        let finite_value = |&option: &Word| (*known.get(&Position(option))?).map(u64::from);
        let values: Option<Vec<u64>> = self.store.staged(mark).iter().map(finite_value).collect();
        Ok(values.map(|values| narrow(mex(values.iter().copied(), &mut Vec::new()))))
    }

    /// Smith's value, or `None` where that is infinite. The position has no `wins` or `draws`.
    pub(super) fn generalised_value(&mut self, position: Position) -> Fallible<Option<u32>> {
        let root = self.with_sorted_summands(position)?;
        if let Some(&known) = self.solving.generalised_values.get(&root) {
            return Ok(known);
        } else if self.auditing.is_running() {
            return Err(Limit::Effort.into());
        }
        let start = self.store.meter.work();
        let mut value = self.deeper(|machine| {
            machine.with_scratch(|machine| machine.value_by_known_options(root))
        })?;
        if value.is_some() {
            self.remember_value(root, value)?;
        } else if self.has_outcome_with_draws(root, Convention::Normal, D)? {
            return Ok(None);
        } else {
            value = self.explore_fully(root, Sought::Value, Machine::value_region)?;
        }
        if self.credit(Path::Retrograde, start, Account::Asked) {
            self.audit_generalised_value(root)?;
        }
        Ok(value)
    }
}
