//! The values of a game on one heap, in order of size, under the sum theorem.

use super::dense::DenseKernel;
use super::period::{self, Period, Window};
use super::sparse::SparseKernel;
use super::vectors::Vectors;
use super::{OctalCode, mex};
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

    /// `takes` are positive and ascending.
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
        let shorter = self.takes[1]
            .iter()
            .take_while(move |&&take| take < heap)
            .map(move |take| values[heap - take]);
        self.takes[0]
            .binary_search(&heap)
            .ok()
            .map(|_| 0)
            .into_iter()
            .chain(shorter)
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
            next_period_search: 64,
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

    /// The value of a heap, and whether it came from the period.
    pub fn value(&mut self, heap: usize, meter: &mut Meter) -> Fallible<(u32, bool)> {
        while heap >= self.values.len() {
            if let Some(Period {
                preperiod, period, ..
            }) = self.period
            {
                return Ok((self.values[preperiod + (heap - preperiod) % period], true));
            }
            // A little extra, so that callers who count upwards still get whole blocks.
            self.advance(heap.saturating_add(1 + (heap / 16).min(4_096)), meter)?;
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
            self.next_period_search = count + 64 + count / 16;
        }
        Ok(())
    }

    fn extend(&mut self, heaps: usize, meter: &mut Meter) -> Fallible<()> {
        if heaps > u32::MAX as usize {
            return Err(Limit::Memory.into());
        }
        let missing = heaps.saturating_sub(self.values.len());
        meter.reserve(&mut self.values, missing)?;
        let has_kernel = !self.rule.takes[2].is_empty() && self.rule.takes[3].is_empty();
        let (mut options, mut seen) = (Vec::new(), Vec::new());
        while self.values.len() < heaps {
            if has_kernel && self.values.len() >= self.next_sparse_search {
                self.next_sparse_search = 2 * self.values.len();
                self.sparse
                    .take()
                    .into_iter()
                    .for_each(|outdated| outdated.discard(meter));
                self.sparse =
                    SparseKernel::best_for(&self.rule, &self.values, self.vectors, meter)?;
            }
            if let Some(sparse) = &mut self.sparse {
                if !sparse.extend(
                    &self.rule,
                    &mut self.values,
                    heaps.min(self.next_sparse_search),
                    meter,
                )? {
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
        let (values, heap) = (&self.values, self.values.len());
        let pairs = |(total, most): (usize, usize)| {
            (1..=most).map(move |part| values[part] ^ values[total - part])
        };
        options.clear();
        options.extend(self.rule.unsplit_options(values, heap));
        self.rule
            .split_totals(heap)
            .for_each(|split| options.extend(pairs(split)));
        if !self.rule.takes[3].is_empty() {
            while self.pair_values.len() < heap {
                let total = self.pair_values.len();
                let mut distinct: Vec<u32> = pairs((total, total / 2)).collect();
                distinct.sort_unstable();
                distinct.dedup();
                distinct.shrink_to_fit();
                meter.spend(cost::HEAP_PAIR * total as u64)?;
                meter.claim(size_of_val(&distinct[..]))?;
                self.pair_values.push(distinct);
            }
            for total in self.rule.takes[3]
                .iter()
                .filter_map(|&take| heap.checked_sub(take))
            {
                for (smallest, value) in values.iter().enumerate().skip(1).take(total / 3) {
                    meter.reserve(options, self.pair_values[total - smallest].len())?;
                    options.extend(
                        self.pair_values[total - smallest]
                            .iter()
                            .map(|pair| pair ^ value),
                    );
                }
            }
        }
        meter.spend(cost::HEAP + cost::HEAP_OPTION * options.len() as u64)?;
        self.values
            .push(mex(options.iter().map(|&value| u64::from(value)), seen) as u32);
        Ok(())
    }
}

#[cfg(test)]
mod tests;
