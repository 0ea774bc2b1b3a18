//! The values of a game on one heap, in order of size, under the sum theorem.

use super::dense::DenseKernel;
use super::period::{self, Period, Window};
use super::sparse::SparseKernel;
use super::vectors::Vectors;
use super::{OctalCode, mex};
use crate::base::width::{narrow, saturated};
use crate::base::{Fallible, Limit, Meter, cost};

/// What each kind of move may take. Every heap that a move leaves is nonempty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct HeapRule {
    /// In ascending order, by the number of heaps that are left.
    pub(super) takes: [Vec<usize>; 4],
    /// Whether the two heaps of a split must differ.
    pub(super) is_unequal: bool,
    is_subtraction: bool,
}

impl HeapRule {
    pub fn octal(code: &OctalCode) -> HeapRule {
        HeapRule {
            takes: [0, 1, 2, 3].map(|heaps| code.takes_leaving(heaps)),
            ..HeapRule::default()
        }
    }

    /// `takes` are positive and ascending. One that is beyond every `usize` may be saturated: no computed heap is as large.
    pub fn subtraction(takes: Vec<usize>) -> HeapRule {
        HeapRule {
            takes: [takes.clone(), takes, Vec::new(), Vec::new()],
            is_unequal: false,
            is_subtraction: true,
        }
    }

    pub fn grundys_game() -> HeapRule {
        HeapRule {
            takes: [Vec::new(), Vec::new(), vec![0], Vec::new()],
            is_unequal: true,
            is_subtraction: false,
        }
    }

    pub fn splits(&self) -> bool {
        !self.takes[2].is_empty() || !self.takes[3].is_empty()
    }

    /// `None` if no periodicity theorem is known for the rule.
    pub fn window(&self) -> Option<Window> {
        let largest = self
            .takes
            .iter()
            .filter_map(|takes| takes.last())
            .max()
            .copied()
            .unwrap_or(0);
        if self.is_subtraction {
            return Some(Window::Subtraction(largest.max(1)));
        }
        (!self.is_unequal && self.takes[3].is_empty()).then_some(Window::Octal(largest))
    }

    /// The values of the options of `heap` that leave at most one heap.
    pub(super) fn unsplit_options<'a>(
        &'a self,
        values: &'a [u32],
        heap: usize,
    ) -> impl Iterator<Item = u32> + 'a {
        let may_take_all = self.takes[0].binary_search(&heap).is_ok();
        let partial_takes = self.takes[1].iter().take_while(move |&&take| take < heap);
        let shorter = partial_takes.map(move |take| values[heap - take]);
        may_take_all.then_some(0).into_iter().chain(shorter)
    }

    /// For each way to split `heap` in two: the chips that are left, and the largest size of the smaller heap.
    pub(super) fn split_totals(&self, heap: usize) -> impl Iterator<Item = (usize, usize)> + '_ {
        let totals = self.takes[2]
            .iter()
            .filter_map(move |&take| heap.checked_sub(take))
            .filter(|&total| total >= 2);
        totals.map(|total| (total, (total - usize::from(self.is_unequal)) / 2))
    }
}

/// Below this many heaps a kernel does not repay its set-up.
const KERNEL_START: usize = 512;
const FIRST_PERIOD_SEARCH: usize = 64;
/// The values grow by about this fraction between searches for a period.
const GROWTH_FRACTION: usize = 16;
const MOST_EXTRA_HEAPS: usize = 4_096;

pub struct HeapValues {
    rule: HeapRule,
    values: Vec<u32>,
    period: Option<Period>,
    next_period_search: usize,
    /// For each total, the distinct values of its splits in two. Only splits in three need them.
    pair_values: Vec<Vec<u32>>,
    dense: DenseKernel,
    sparse: Option<SparseKernel>,
    next_sparse_search: usize,
    vectors: Vectors,
}

impl HeapValues {
    pub fn new(rule: HeapRule) -> HeapValues {
        HeapValues {
            rule,
            values: Vec::new(),
            period: None,
            next_period_search: FIRST_PERIOD_SEARCH,
            pair_values: Vec::new(),
            dense: DenseKernel::default(),
            sparse: None,
            next_sparse_search: 2 * KERNEL_START,
            vectors: Vectors::best(),
        }
    }

    pub fn rule(&self) -> &HeapRule {
        &self.rule
    }

    /// The value of a heap of any natural size, and whether it came from the period.
    pub fn value(&mut self, heap: impl TryInto<u64>, meter: &mut Meter) -> Fallible<(u32, bool)> {
        let size: u64 = narrow(heap);
        let heap = saturated(size);
        while heap >= self.values.len() {
            if let Some(Period {
                preperiod, period, ..
            }) = self.period
            {
                let phase: usize = narrow((size - preperiod as u64) % period as u64);
                return Ok((self.values[preperiod + phase], true));
            }
            // A little extra, so that callers who count upwards still get whole blocks.
            let extra = (heap / GROWTH_FRACTION).min(MOST_EXTRA_HEAPS);
            self.advance(heap.saturating_add(1 + extra), meter)?;
        }
        Ok((self.values[heap], false))
    }

    /// The proved period, if the first `heaps` values show it.
    pub fn period(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<Option<Period>> {
        while self.period.is_none() && self.values.len() < heaps {
            self.next_period_search = self.next_period_search.min(heaps);
            self.advance(heaps, meter)?;
        }
        Ok(self.period)
    }

    pub fn known(&self) -> &[u32] {
        &self.values
    }

    /// Computes values towards `heaps`, as far as the next search for a period.
    fn advance(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<()> {
        self.extend(heaps.min(self.next_period_search), meter)?;
        let count = self.values.len();
        if count >= self.next_period_search {
            if let Some(window) = self.rule.window() {
                meter.spend(count as u64)?;
                self.period = period::prove(&self.values, window);
            }
            self.next_period_search = count + FIRST_PERIOD_SEARCH + count / GROWTH_FRACTION;
        }
        Ok(())
    }

    fn extend(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<()> {
        if u32::try_from(heaps).is_err() {
            return Err(Limit::Memory.into());
        }
        let missing = heaps.saturating_sub(self.values.len());
        meter.reserve(&mut self.values, missing)?;
        let has_kernel = !self.rule.takes[2].is_empty() && self.rule.takes[3].is_empty();
        let mut options = Vec::new();
        let mut seen = Vec::new();
        while self.values.len() < heaps {
            if has_kernel && self.values.len() >= self.next_sparse_search {
                self.next_sparse_search = 2 * self.values.len();
                if let Some(outdated) = self.sparse.take() {
                    outdated.discard(meter);
                }
                self.sparse =
                    SparseKernel::best_for(&self.rule, &self.values, self.vectors, meter)?;
            }
            if let Some(sparse) = &mut self.sparse {
                let end = heaps.min(self.next_sparse_search);
                if !sparse.extend(&self.rule, &mut self.values, end, meter)? {
                    self.next_sparse_search = 0;
                    self.push_plainly(&mut options, &mut seen, meter)?;
                }
            } else if has_kernel
                && self.values.len() >= KERNEL_START
                && self.dense.catch_up(&self.values, meter)?
            {
                let value = self
                    .dense
                    .next_value(&self.rule, &self.values, self.vectors, meter)?;
                self.values.push(value);
            } else {
                self.push_plainly(&mut options, &mut seen, meter)?;
            }
        }
        Ok(())
    }

    fn push_plainly(
        &mut self,
        options: &mut Vec<u32>,
        seen: &mut Vec<bool>,
        meter: &mut Meter,
    ) -> Fallible<()> {
        let heap = self.values.len();
        options.clear();
        options.extend(self.rule.unsplit_options(&self.values, heap));
        for (total, most) in self.rule.split_totals(heap) {
            options.extend(values_of_pairs(&self.values, total, most));
        }
        if !self.rule.takes[3].is_empty() {
            self.add_splits_in_three(options, meter)?;
        }
        meter.spend(cost::HEAP + cost::HEAP_OPTION * options.len() as u64)?;
        let value = mex(options.iter().map(|&value| u64::from(value)), seen);
        self.values.push(narrow(value));
        Ok(())
    }

    /// A split in three is its smallest part, and a split of the rest in two.
    fn add_splits_in_three(&mut self, options: &mut Vec<u32>, meter: &mut Meter) -> Fallible<()> {
        let heap = self.values.len();
        for total in self.pair_values.len()..heap {
            let mut distinct: Vec<u32> = values_of_pairs(&self.values, total, total / 2).collect();
            distinct.sort_unstable();
            distinct.dedup();
            distinct.shrink_to_fit();
            meter.spend(cost::HEAP_PAIR * total as u64)?;
            meter.claim(size_of_val(&distinct[..]))?;
            self.pair_values.push(distinct);
        }
        for &take in &self.rule.takes[3] {
            let total = heap.saturating_sub(take);
            for smallest in 1..=total / 3 {
                let pairs = &self.pair_values[total - smallest];
                meter.reserve(options, pairs.len())?;
                options.extend(pairs.iter().map(|pair| pair ^ self.values[smallest]));
            }
        }
        Ok(())
    }
}

/// The values of the splits of `total` whose smaller part is at most `most`.
fn values_of_pairs(values: &[u32], total: usize, most: usize) -> impl Iterator<Item = u32> {
    (1..=most).map(move |part| values[part] ^ values[total - part])
}

mod definition;
#[cfg(test)]
mod tests;
