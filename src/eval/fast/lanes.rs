//! Arithmetic on all the rounds of a loop at once.
//!
//! A column that is linear in the round stays a formula. Any other is listed as 32-bit numbers, with bounds that
//! show beforehand whether an operation can overflow or fail. If it might, the answer is `None`.

use crate::base::cost;
use crate::eval::compile::{Compiler, is_plain};
use crate::eval::ops::numbers;
use crate::eval::runtime::{Code, Machine};
use crate::typing::{Arithmetic, Comparison, Expr, Kind, Measure, Op, Slot};
use crate::value::{Packed, Word};

pub enum LaneExpr {
    Round,
    /// The same in every round.
    Fixed(Code),
    Arithmetic(Arithmetic, Box<[LaneExpr; 2]>),
    Compare(Comparison, Box<[LaneExpr; 2]>),
    Measure(Measure, Box<LaneExpr>),
    If(Box<[LaneExpr; 3]>),
    /// True, if the formula has a value.
    Always(Box<LaneExpr>),
}

/// The loop's variable, and those that later clauses define from it.
type Bound<'a> = [(Slot, Option<&'a Expr>)];

impl Compiler<'_> {
    pub(super) fn formula(&mut self, expr: &Expr, bound: &Bound<'_>) -> Option<LaneExpr> {
        const MOST_DEFINED: usize = 4;
        let binding = |slot: Slot| bound.iter().find(|each| each.0 == slot);
        if bound.len() > MOST_DEFINED || !expr.ty.is_scalar() || !is_plain(expr) {
            return None;
        } else if !expr
            .free_slots()
            .iter()
            .any(|(slot, _)| binding(*slot).is_some())
        {
            return Some(LaneExpr::Fixed(self.charged(expr)));
        }
        let mut pair = |operands: &[Expr]| {
            Some(Box::new([
                self.formula(&operands[0], bound)?,
                self.formula(&operands[1], bound)?,
            ]))
        };
        Some(match &expr.kind {
            Kind::Slot(slot) => binding(*slot)?
                .1
                .map_or(Some(LaneExpr::Round), |value| self.formula(value, bound))?,
            Kind::Op(Op::Arithmetic(operator), operands) => {
                LaneExpr::Arithmetic(*operator, pair(operands)?)
            }
            Kind::Op(Op::Compare(comparison), operands) => {
                LaneExpr::Compare(*comparison, pair(operands)?)
            }
            Kind::Op(Op::Measure(measure), operands) => {
                LaneExpr::Measure(*measure, Box::new(self.formula(&operands[0], bound)?))
            }
            Kind::If(parts) => {
                let ([condition, then], otherwise) =
                    (*pair(&parts[..2])?, self.formula(&parts[2], bound)?);
                LaneExpr::If(Box::new([condition, then, otherwise]))
            }
            _ => return None,
        })
    }

    /// Adds a condition to `guards`, as several if it is an `and`.
    pub(super) fn guard(
        &mut self,
        condition: &Expr,
        bound: &Bound<'_>,
        guards: &mut Vec<LaneExpr>,
    ) -> Option<()> {
        match &condition.kind {
            Kind::If(parts) if parts[2].constant() == Some(0) => parts[..2]
                .iter()
                .try_for_each(|part| self.guard(part, bound, guards)),
            _ => self
                .formula(condition, bound)
                .map(|guard| guards.push(guard)),
        }
    }
}

impl LaneExpr {
    pub fn is_linear(&self) -> bool {
        match self {
            LaneExpr::Round | LaneExpr::Fixed(_) => true,
            LaneExpr::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, operands) => {
                operands.iter().all(LaneExpr::is_linear)
            }
            LaneExpr::Arithmetic(Arithmetic::Multiply, operands) => {
                operands.iter().all(LaneExpr::is_linear)
                    && operands
                        .iter()
                        .any(|operand| matches!(operand, LaneExpr::Fixed(_)))
            }
            _ => false,
        }
    }

    /// The work of one round.
    pub fn work(&self) -> u64 {
        match self {
            _ if self.is_linear() => 0,
            LaneExpr::Arithmetic(operator, operands) => {
                numbers::arithmetic_work(*operator) - 1
                    + operands.iter().map(LaneExpr::work).sum::<u64>()
            }
            LaneExpr::Compare(_, operands) => {
                cost::LANE_COMPARISON + operands.iter().map(LaneExpr::work).sum::<u64>()
            }
            LaneExpr::Measure(measure, operand) => {
                2 * numbers::measure_work(*measure) + operand.work()
            }
            LaneExpr::If(parts) => cost::LANE + parts.iter().map(LaneExpr::work).sum::<u64>(),
            _ => cost::LANE,
        }
    }
}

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
                numbers.extend(
                    (0..count as i32)
                        .map(|at| (first as i32).wrapping_add(at.wrapping_mul(step as i32))),
                );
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
    fn every(&self, start: usize, stride: usize, most: usize) -> Rounds {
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

    fn linear(&self, formula: &LaneExpr, machine: &mut Machine) -> Option<(Word, Word)> {
        match formula
            .is_linear()
            .then(|| self.column(formula, machine))??
        {
            Column::Linear { first, step } => Some((first, step)),
            Column::Listed { .. } => None,
        }
    }

    /// Applies a guard to a progression, if what it leaves is a progression too.
    pub fn narrow(&mut self, guard: &LaneExpr, machine: &mut Machine) -> bool {
        self.narrowed(guard, machine)
            .map(|narrowed| *self = narrowed)
            .is_some()
    }

    /// The progressions that pass a guard which compares a remainder of something linear with something fixed.
    pub fn residue_classes(&self, guard: &LaneExpr, machine: &mut Machine) -> Option<Vec<Rounds>> {
        const LONGEST_PERIOD: Word = 64;
        /// Shorter classes are not worth setting up.
        const FEWEST_IN_A_CLASS: usize = 8;
        let LaneExpr::Compare(comparison, sides) = guard else {
            return None;
        };
        let [LaneExpr::Arithmetic(Arithmetic::Remainder, operands), right] = &**sides else {
            return None;
        };
        let ((first, step), (modulus @ 1..=LONGEST_PERIOD, 0), (target, 0)) = (
            self.linear(&operands[0], machine)?,
            self.linear(&operands[1], machine)?,
            self.linear(right, machine)?,
        ) else {
            return None;
        };
        let rest = |at: Word| (first.rem_euclid(modulus) + at * step.rem_euclid(modulus)) % modulus;
        let passing = (0..modulus).filter(|&at| numbers::compare(*comparison, rest(at), target));
        let classes: Vec<Rounds> = passing
            .map(|at| self.every(at as usize, modulus as usize, self.count))
            .collect();
        (classes.len() <= 1 || self.count >= FEWEST_IN_A_CLASS * modulus as usize)
            .then_some(classes)
    }

    fn narrowed(&self, guard: &LaneExpr, machine: &mut Machine) -> Option<Rounds> {
        let (comparison, [left, right]) = match guard {
            LaneExpr::Compare(comparison, operands) => (*comparison, &**operands),
            LaneExpr::Always(value) => {
                return self
                    .linear(value, machine)
                    .map(|_| self.piece(0, self.count));
            }
            _ => return None,
        };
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
        for (run, passes) in passes
            .chunks(16)
            .enumerate()
            .filter(|(_, passes)| passes.iter().fold(0, |any, pass| any | pass) != 0)
        {
            for (at, &pass) in (16 * run..).zip(passes) {
                numbers[kept] = numbers[at];
                kept += pass as usize;
            }
        }
        numbers.truncate(kept);
        machine.kernels.spare_lists.push(passes);
        std::mem::replace(
            self,
            Rounds {
                column: listed(numbers),
                count: kept,
            },
        )
        .recycle(machine);
        Some(())
    }

    /// Where each round's position lies in a grid of these widths, if they all lie in it.
    pub fn cell_indices(
        &self,
        arguments: &[LaneExpr],
        widths: [u32; Packed::MOST],
        machine: &mut Machine,
    ) -> Option<Column> {
        let mut index = Column::Linear { first: 0, step: 0 };
        for (argument, width) in arguments.iter().zip(widths) {
            let column = self.column(argument, machine)?;
            column
                .bounds(self.count)
                .filter(|&(low, high)| low >= 0 && high >> width == 0)?;
            let shifted = self.combine(
                Arithmetic::Multiply,
                index,
                Column::Linear {
                    first: 1 << width,
                    step: 0,
                },
                machine,
            )?;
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
                linear => linear.clone(),
            }),
            LaneExpr::Fixed(code) => Some(Column::Linear {
                first: machine.with_scratch(|machine| code.run(machine)).ok()?,
                step: 0,
            }),
            LaneExpr::Always(value) => self
                .column(value, machine)
                .map(|_| Column::Linear { first: 1, step: 0 }),
            LaneExpr::Arithmetic(operator, operands) => {
                let (left, right) = (
                    self.column(&operands[0], machine)?,
                    self.column(&operands[1], machine)?,
                );
                self.combine(*operator, left, right, machine)
            }
            LaneExpr::Compare(comparison, operands) => {
                let (left, right) = (list(&operands[0], machine)?, list(&operands[1], machine)?);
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
                    *number = numbers::measure(*measure, (*number).into())
                        .ok()?
                        .try_into()
                        .ok()?;
                }
                Some(listed(numbers))
            }
            LaneExpr::If(parts) => {
                let (mut chosen, then, otherwise) = (
                    list(&parts[0], machine)?,
                    list(&parts[1], machine)?,
                    list(&parts[2], machine)?,
                );
                chosen
                    .iter_mut()
                    .zip(then.iter().zip(&otherwise))
                    .for_each(|(holds, (&a, &b))| *holds = if *holds != 0 { a } else { b });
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
        use Arithmetic::{Add, And, Divide, Max, Min, Multiply, Or, Remainder, Subtract, Xor};
        let exact = |a: Word, b: Word| numbers::arithmetic(operator, a, b).ok();
        if let (
            &Column::Linear {
                first: a,
                step: a_step,
            },
            &Column::Linear {
                first: b,
                step: b_step,
            },
        ) = (&left, &right)
        {
            let step = match (operator, a_step, b_step) {
                (_, 0, 0) => Some(0),
                (Add | Subtract, ..) => exact(a_step, b_step),
                (Multiply, _, 0) => exact(a_step, b),
                (Multiply, 0, _) => exact(a, b_step),
                _ => None,
            };
            if let Some(step) = step {
                return Some(Column::Linear {
                    first: exact(a, b)?,
                    step,
                })
                .filter(|column| column.bounds(self.count).is_some());
            }
        }
        let ((a_low, a_high), (b_low, b_high)) =
            (left.bounds(self.count)?, right.bounds(self.count)?);
        let (mut left, right) = (
            left.into_list(self.count, machine)?,
            right.into_list(self.count, machine)?,
        );
        let corners = [
            (a_low, b_low),
            (a_low, b_high),
            (a_high, b_low),
            (a_high, b_high),
        ];
        let is_safe = || corners.iter().all(|&(a, b)| exact(a, b).is_some_and(fits));
        let is_natural = a_low >= 0 && b_low >= 0;
        // A float quotient of 31-bit numbers is never rounded up to the next whole number.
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
            _ => {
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
    left.iter_mut()
        .zip(&right)
        .for_each(|(a, &b)| *a = operation(*a, b));
    machine.kernels.spare_lists.push(right);
    left
}
