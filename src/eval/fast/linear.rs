//! Expressions that are linear in a loop's variable, over rounds that are equally spaced.
//!
//! **It keeps** an expression's value in the first round and in the last, as the ordinary code gives it.
//!
//! **It forgets** the rounds between them.
//!
//! **That is safe** because every part of the expression is linear too, or the same in all rounds. So each part lies
//! between its two ends, and fails in no round if it fails at neither. The values are equally spaced.

use crate::eval::compile::{Compiler, is_plain};
use crate::eval::runtime::{Code, Machine};
use crate::typing::{Arithmetic, CollectionOp, Expr, Kind, Op, Slot};
use crate::value::{Type, Word};

/// Equally spaced numbers. Each fits in a word.
#[derive(Clone, Copy)]
pub struct Progression {
    pub first: Word,
    pub step: Word,
    pub count: usize,
}

impl Progression {
    #[inline(always)]
    pub fn at(self, index: usize) -> Word {
        let rise = self.step.wrapping_mul(index as Word);
        self.first.wrapping_add(rise)
    }

    #[inline(always)]
    pub fn last(self) -> Word {
        self.at(self.count.saturating_sub(1))
    }

    pub fn listed(self) -> Vec<Word> {
        (0..self.count).map(|index| self.at(index)).collect()
    }

    /// At most `most` of the numbers, from the one at `start`.
    pub fn piece(self, start: usize, most: usize) -> Progression {
        let rest = self.every(start, 1);
        let count = rest.count.min(most);
        Progression { count, ..rest }
    }

    /// Every `stride`th number, from the one at `start`.
    pub fn every(self, start: usize, stride: usize) -> Progression {
        Progression {
            first: self.at(start),
            step: self.step.wrapping_mul(stride as Word),
            count: self.count.saturating_sub(start).div_ceil(stride),
        }
    }
}

/// `dividend / divisor`, without the time of a division where a line has a usual slope.
#[inline(always)]
pub fn quotient(dividend: Word, divisor: Word) -> Word {
    match divisor {
        1 => dividend,
        _ if dividend == 0 || dividend == divisor || dividend == -divisor => dividend.signum(),
        _ => dividend / divisor,
    }
}

/// Whether a number, or each item of a list, is linear in `slot`, and a list's length does not depend on it.
pub fn is_linear(expr: &Expr, slot: Slot) -> bool {
    use Arithmetic::{Add, Multiply, Subtract};
    use CollectionOp::{Concatenate, Literal, Replace};
    let Kind::Op(op, operands) = &expr.kind else {
        return matches!(expr.kind, Kind::Slot(_)) || !expr.reads(slot);
    };
    let keeps_lines = match (op, &operands[..]) {
        (Op::Arithmetic(Add | Subtract) | Op::Collection(Literal | Concatenate), _) => true,
        (Op::Arithmetic(Multiply), [left, right]) => !left.reads(slot) || !right.reads(slot),
        (Op::Collection(Replace), [_, index, _]) => !index.reads(slot),
        _ => false,
    };
    !expr.reads(slot) || keeps_lines && operands.iter().all(|each| is_linear(each, slot))
}

pub enum Linear {
    /// `offset + sign * k`, where the sign is 1, 0 or -1. The offset is run once for both ends.
    Shifted {
        offset: Code,
        sign: Word,
    },
    Any {
        code: Code,
        slot: Slot,
    },
}

impl Compiler<'_> {
    /// `slot` is the loop's variable. `None` unless the expression is a linear number, and plain.
    pub(super) fn linear(&mut self, expr: &Expr, slot: Slot) -> Option<Linear> {
        let shifted = |operator: Arithmetic| {
            let sides = expr.operands_of(Op::Arithmetic(operator))?;
            (!sides[0].reads(slot) && sides[1].kind == Kind::Slot(slot)).then_some(&sides[0])
        };
        let (offset, sign) = match (shifted(Arithmetic::Add), shifted(Arithmetic::Subtract)) {
            _ if !is_plain_number(expr) || !is_linear(expr, slot) => return None,
            _ if !expr.reads(slot) => (self.expr(expr), 0),
            (Some(offset), _) => (self.expr(offset), 1),
            (_, Some(offset)) => (self.expr(offset), -1),
            (None, None) => {
                let code = self.expr(expr);
                return Some(Linear::Any { code, slot });
            }
        };
        Some(Linear::Shifted { offset, sign })
    }
}

impl Linear {
    /// Its value in two rounds. `None` if it may fail in either.
    #[inline(always)]
    pub fn ends(&self, rounds: [Word; 2], machine: &mut Machine) -> Option<[Word; 2]> {
        match self {
            Linear::Shifted { offset, sign } => {
                let offset = attempt(offset, machine)?;
                let value_in = |round: Word| offset.checked_add(sign.checked_mul(round)?);
                Some([value_in(rounds[0])?, value_in(rounds[1])?])
            }
            Linear::Any { code, slot } => {
                machine.set(*slot, rounds[0]);
                let first = attempt(code, machine)?;
                machine.set(*slot, rounds[1]);
                Some([first, attempt(code, machine)?])
            }
        }
    }

    /// Its value in each of the rounds, of which there are some. `None` also if its ends are too far apart.
    #[inline(always)]
    pub fn over(&self, rounds: Progression, machine: &mut Machine) -> Option<Progression> {
        let [first, last] = self.ends([rounds.first, rounds.last()], machine)?;
        let count = rounds.count;
        let step = quotient(last.checked_sub(first)?, count as Word - 1);
        Some(Progression { first, step, count })
    }
}

/// The ordinary code may never meet a fault that this does, so nothing of it may stay.
#[inline(always)]
pub fn attempt(code: &Code, machine: &mut Machine) -> Option<Word> {
    let (staged, slots) = (machine.store.stage_mark(), machine.frames.slots.len());
    let value = code.run(machine).ok();
    if value.is_none() {
        machine.store.unstage(staged);
        machine.frames.slots.truncate(slots);
    }
    value
}

/// Numbers, truths and outcomes are ordered as their words are. A string is not. A plain expression calls no definition
/// and touches no game, so it has no effect but its value or its fault.
pub fn is_plain_number(expr: &Expr) -> bool {
    matches!(expr.ty, Type::Number | Type::Truth | Type::Outcome) && is_plain(expr)
}
