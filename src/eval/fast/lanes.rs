//! Arithmetic on all the rounds of a loop at once.
//!
//! **It keeps** a formula's value in every round: as a first number and a step if it is linear in the round, and
//! otherwise as a list of 32-bit numbers with their bounds.
//!
//! **It forgets** which round would fail and why, and that only one branch of an `if` runs.
//!
//! **That is safe** because the answer is either exact in every round, or `None`:
//! - A linear column is monotone, so it overflows nowhere if it does not at its ends.
//! - A sum, difference or product of lists is extreme at the corners of their bounds, which must fit in 32 bits. Bit
//!   operations and divisions are quick only where no operand is negative, and no divisor 0. All else is worked out by
//!   the evaluator's own arithmetic, number by number.
//! - A fault in a branch that would not run gives `None` too, which costs only time.
//! - An order between two lines changes at most once. So such a guard leaves a progression.

use super::lane_formulas::LaneExpr;
use crate::base::width::{low_half, narrow};
use crate::eval::ops::numbers;
use crate::eval::runtime::Machine;
use crate::typing::{Arithmetic, Comparison};
use crate::value::{Packed, Word};

#[derive(Clone)]
pub enum Column {
    Linear {
        first: Word,
        step: Word,
    },
    Listed {
        numbers: Vec<i32>,
        low: Word,
        high: Word,
    },
}

/// The values that the loop's variable takes.
pub struct Rounds {
    column: Column,
    count: usize,
}

fn listed(numbers: Vec<i32>) -> Column {
    let (low, high) = numbers
        .iter()
        .fold((i32::MAX, i32::MIN), |(low, high), &n| {
            (low.min(n), high.max(n))
        });
    Column::Listed {
        numbers,
        low: low.into(),
        high: high.into(),
    }
}

fn fits(number: Word) -> bool {
    i32::try_from(number).is_ok()
}

impl Column {
    fn constant(number: Word) -> Column {
        Column::Linear {
            first: number,
            step: 0,
        }
    }

    /// Its first number and its step.
    fn as_linear(&self) -> Option<(Word, Word)> {
        match *self {
            Column::Linear { first, step } => Some((first, step)),
            Column::Listed { .. } => None,
        }
    }

    pub fn recycle(self, machine: &mut Machine) {
        if let Column::Listed { numbers, .. } = self {
            machine.kernels.spare_lists.push(numbers);
        }
    }

    /// `None` if a linear column would overflow.
    fn bounds(&self, count: usize) -> Option<(Word, Word)> {
        match *self {
            Column::Linear { first, step } => first
                .checked_add(step.checked_mul(count.max(1) as Word - 1)?)
                .map(|last| (first.min(last), first.max(last))),
            Column::Listed { low, high, .. } => Some((low, high)),
        }
    }

    fn into_list(self, count: usize, machine: &mut Machine) -> Option<Vec<i32>> {
        let (low, high) = self.bounds(count)?;
        match self {
            Column::Listed { numbers, .. } => Some(numbers),
            Column::Linear { first, step } => (fits(low) && fits(high)).then(|| {
                let mut numbers = machine.kernels.spare_lists.pop().unwrap_or_default();
                numbers.clear();
                // Every number fits, so arithmetic modulo 2^32 gives it.
                let [first, step] = [first, step].map(|number| low_half(number as u64) as i32);
                let places = 0..narrow::<i32>(count);
                numbers.extend(places.map(|at| first.wrapping_add(at.wrapping_mul(step))));
                numbers
            }),
        }
    }
}

impl Rounds {
    pub fn progression(first: Word, step: Word, count: usize) -> Rounds {
        Rounds {
            column: Column::Linear { first, step },
            count,
        }
    }

    pub fn len(&self) -> usize {
        self.count
    }

    pub fn recycle(self, machine: &mut Machine) {
        self.column.recycle(machine);
    }

    pub fn at(&self, index: usize) -> Word {
        match &self.column {
            Column::Linear { first, step } => first.wrapping_add(step.wrapping_mul(index as Word)),
            Column::Listed { numbers, .. } => numbers[index].into(),
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Word> + '_ {
        (0..self.count).map(|index| self.at(index))
    }

    /// Of a progression: at most `most` rounds, `stride` apart, from the one at `start`.
    pub fn every(&self, start: usize, stride: usize, most: usize) -> Rounds {
        let count = self.count.saturating_sub(start).div_ceil(stride).min(most);
        Rounds::progression(
            self.at(start),
            self.at(stride).wrapping_sub(self.at(0)),
            count,
        )
    }

    pub fn piece(&self, start: usize, most: usize) -> Rounds {
        self.every(start, 1, most)
    }

    /// The first number and the step of a linear formula that fails in no round.
    pub fn linear(&self, formula: &LaneExpr, machine: &mut Machine) -> Option<(Word, Word)> {
        if !formula.is_linear() {
            return None;
        }
        self.column(formula, machine)?.as_linear()
    }

    /// What a guard leaves of a progression, if that is a progression too.
    pub fn narrowed(&self, guard: &LaneExpr, machine: &mut Machine) -> Option<Rounds> {
        let LaneExpr::Compare(comparison, sides) = guard else {
            return None;
        };
        let (comparison, [left, right]) = (*comparison, &**sides);
        let (first, step) = self.linear(left, machine)?;
        let (target, target_step) = self.linear(right, machine)?;
        let holds = |at: usize| {
            numbers::compare(
                comparison,
                first + at as Word * step,
                target + at as Word * target_step,
            )
        };
        if matches!(comparison, Comparison::Equal | Comparison::NotEqual) || self.count == 0 {
            return None;
        }
        // An order between two lines changes at most once.
        let (mut same, mut changed) = (0, self.count);
        while same + 1 < changed {
            let middle = (same + changed) / 2;
            if holds(middle) == holds(0) {
                same = middle
            } else {
                changed = middle
            }
        }
        Some(if holds(0) {
            self.piece(0, changed)
        } else {
            self.piece(changed, self.count)
        })
    }

    /// Keeps the rounds that pass a guard.
    pub fn filter(&mut self, guard: &LaneExpr, machine: &mut Machine) -> Option<()> {
        const RUN: usize = 16;
        if self.count == 0 {
            return Some(());
        }
        let passes = self
            .column(guard, machine)?
            .into_list(self.count, machine)?;
        let mut numbers = self
            .column(&LaneExpr::Round, machine)?
            .into_list(self.count, machine)?;
        let mut kept = 0;
        for (run, passes) in passes.chunks(RUN).enumerate() {
            // Most guards fail for whole runs, which vectors see at once.
            if passes.iter().fold(0, |any, pass| any | pass) == 0 {
                continue;
            }
            for (at, &pass) in (RUN * run..).zip(passes) {
                numbers[kept] = numbers[at];
                kept += pass as usize;
            }
        }
        numbers.truncate(kept);
        machine.kernels.spare_lists.push(passes);
        self.count = kept;
        std::mem::replace(&mut self.column, listed(numbers)).recycle(machine);
        Some(())
    }

    /// Where each round's position lies in a grid of these widths, if they all lie in it.
    pub fn cell_indices(
        &self,
        arguments: &[LaneExpr],
        widths: [u32; Packed::MOST],
        machine: &mut Machine,
    ) -> Option<Column> {
        let mut index = Column::constant(0);
        for (argument, width) in arguments.iter().zip(widths) {
            let column = self.column(argument, machine)?;
            let (low, high) = column.bounds(self.count)?;
            if low < 0 || high >> width != 0 {
                return None;
            }
            let side = Column::constant(1 << width);
            let shifted = self.combine(Arithmetic::Multiply, index, side, machine)?;
            index = self.combine(Arithmetic::Add, shifted, column, machine)?;
        }
        Some(index)
    }

    fn column(&self, formula: &LaneExpr, machine: &mut Machine) -> Option<Column> {
        let list = |formula: &LaneExpr, machine: &mut Machine| {
            self.column(formula, machine)?
                .into_list(self.count, machine)
        };
        match formula {
            LaneExpr::Round => Some(match &self.column {
                Column::Listed { numbers, low, high } => {
                    let mut copy = machine.kernels.spare_lists.pop().unwrap_or_default();
                    copy.clone_from(numbers);
                    Column::Listed {
                        numbers: copy,
                        low: *low,
                        high: *high,
                    }
                }
                linear @ Column::Linear { .. } => linear.clone(),
            }),
            LaneExpr::Fixed(code) => {
                let value = machine.with_scratch(|machine| code.run(machine));
                value.ok().map(Column::constant)
            }
            LaneExpr::Arithmetic(operator, operands) => {
                let left = self.column(&operands[0], machine)?;
                let right = self.column(&operands[1], machine)?;
                self.combine(*operator, left, right, machine)
            }
            LaneExpr::Compare(comparison, operands) => {
                let left = list(&operands[0], machine)?;
                let right = list(&operands[1], machine)?;
                let [less, equal, greater] =
                    [-1, 0, 1].map(|order| numbers::compare(*comparison, order, 0));
                let numbers = zip_with(left, right, machine, |a, b| {
                    i32::from((a < b) & less | (a == b) & equal | (a > b) & greater)
                });
                Some(Column::Listed {
                    numbers,
                    low: 0,
                    high: 1,
                })
            }
            LaneExpr::Measure(measure, operand) => {
                let mut numbers = list(operand, machine)?;
                for number in &mut numbers {
                    let measured = numbers::measure(*measure, (*number).into()).ok()?;
                    *number = measured.try_into().ok()?;
                }
                Some(listed(numbers))
            }
            LaneExpr::If(parts) => {
                let mut chosen = list(&parts[0], machine)?;
                let then = list(&parts[1], machine)?;
                let otherwise = list(&parts[2], machine)?;
                for (holds, (&a, &b)) in chosen.iter_mut().zip(then.iter().zip(&otherwise)) {
                    *holds = if *holds != 0 { a } else { b }
                }
                machine.kernels.spare_lists.extend([then, otherwise]);
                Some(listed(chosen))
            }
        }
    }

    fn combine(
        &self,
        operator: Arithmetic,
        left: Column,
        right: Column,
        machine: &mut Machine,
    ) -> Option<Column> {
        use Arithmetic::*;
        let exact = |a: Word, b: Word| numbers::arithmetic(operator, a, b).ok();
        if let (Some((a, a_step)), Some((b, b_step))) = (left.as_linear(), right.as_linear()) {
            let step = match (operator, a_step, b_step) {
                (_, 0, 0) => Some(0),
                (Add | Subtract, ..) => exact(a_step, b_step),
                (Multiply, _, 0) => exact(a_step, b),
                (Multiply, 0, _) => exact(a, b_step),
                _ => None,
            };
            if let Some(step) = step {
                let first = exact(a, b)?;
                let column = Column::Linear { first, step };
                return column.bounds(self.count).map(|_| column);
            }
        }
        let (a_low, a_high) = left.bounds(self.count)?;
        let (b_low, b_high) = right.bounds(self.count)?;
        let mut left = left.into_list(self.count, machine)?;
        let right = right.into_list(self.count, machine)?;
        let corners = [
            (a_low, b_low),
            (a_low, b_high),
            (a_high, b_low),
            (a_high, b_high),
        ];
        let is_safe = || corners.iter().all(|&(a, b)| exact(a, b).is_some_and(fits));
        let is_natural = a_low >= 0 && b_low >= 0;
        // A float quotient of 31-bit numbers is never rounded up to the next whole number.
        #[expect(clippy::cast_possible_truncation, reason = "it rounds down")]
        let quotient = |a: i32, b: i32| (f64::from(a) / f64::from(b)) as i32;
        Some(listed(match operator {
            Add if is_safe() => zip_with(left, right, machine, i32::wrapping_add),
            Subtract if is_safe() => zip_with(left, right, machine, i32::wrapping_sub),
            Multiply if is_safe() => zip_with(left, right, machine, i32::wrapping_mul),
            Min => zip_with(left, right, machine, i32::min),
            Max => zip_with(left, right, machine, i32::max),
            And if is_natural => zip_with(left, right, machine, |a, b| a & b),
            Or if is_natural => zip_with(left, right, machine, |a, b| a | b),
            Xor if is_natural => zip_with(left, right, machine, |a, b| a ^ b),
            Divide if is_natural && b_low > 0 => zip_with(left, right, machine, quotient),
            Remainder if is_natural && b_low > 0 => zip_with(left, right, machine, |a, b| {
                a.wrapping_sub(quotient(a, b).wrapping_mul(b))
            }),
            Add | Subtract | Multiply | Divide | Remainder | Power | Or | Xor | And | ShiftLeft
            | ShiftRight | Gcd | Lcm | Bit | Valuation | NimProduct => {
                for (a, &b) in left.iter_mut().zip(&right) {
                    *a = exact((*a).into(), b.into())?.try_into().ok()?;
                }
                machine.kernels.spare_lists.push(right);
                left
            }
        }))
    }
}

#[inline(always)]
fn zip_with(
    mut left: Vec<i32>,
    right: Vec<i32>,
    machine: &mut Machine,
    operation: impl Fn(i32, i32) -> i32,
) -> Vec<i32> {
    for (a, &b) in left.iter_mut().zip(&right) {
        *a = operation(*a, b);
    }
    machine.kernels.spare_lists.push(right);
    left
}
