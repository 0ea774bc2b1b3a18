//! The mex rule at one heap, written out, for the audit of the values that kernels and periods give.

use super::HeapValues;
use crate::base::{Fallible, Meter, cost};
use crate::solve::mex;

impl HeapValues {
    /// The mex of the values of the options. The smaller heaps must be computed, or the period proved.
    pub fn value_by_definition(&mut self, heap: usize, meter: &mut Meter) -> Fallible<u64> {
        let mut options = Vec::new();
        for (parts, takes) in self.rule.takes.clone().into_iter().enumerate() {
            meter.spend(cost::AUDIT_OPTION * takes.len() as u64)?;
            for left in takes.into_iter().filter_map(|take| heap.checked_sub(take)) {
                self.add_splits(left, parts, 1, 0, &mut options, meter)?;
            }
        }
        Ok(mex(options.into_iter(), &mut Vec::new()))
    }

    /// Adds each way to leave `chips` in `parts` heaps of `least` or more, beside heaps that are worth `beside`.
    fn add_splits(
        &mut self,
        chips: usize,
        parts: usize,
        least: usize,
        beside: u32,
        options: &mut Vec<u64>,
        meter: &mut Meter,
    ) -> Fallible<()> {
        let smallest_parts = match parts {
            0 => {
                options.extend((chips == 0).then_some(u64::from(beside)));
                return Ok(());
            }
            1 => chips.max(least)..=chips,
            _ => least..=chips / parts,
        };
        for part in smallest_parts {
            meter.spend(cost::AUDIT_OPTION)?;
            let (value, _) = self.value(part, meter)?;
            let next = part + usize::from(self.rule.is_unequal);
            self.add_splits(
                chips - part,
                parts - 1,
                next,
                beside ^ value,
                options,
                meter,
            )?;
        }
        Ok(())
    }
}

#[cfg(test)]
impl HeapValues {
    /// Plants a wrong value.
    pub fn corrupt(&mut self, heap: usize) {
        self.values[heap] ^= 1;
    }
}
