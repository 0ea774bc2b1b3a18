//! Arithmetic on all the rounds of a loop at once.
//!
//! **It keeps** a formula's value in every round, by the evaluator's own arithmetic. A part that does not depend on the
//! loop's variable stays ordinary code, and is run once.
//!
//! **It forgets** which round would fail and why, and that only one branch of an `if` runs.
//!
//! **That is safe** because the answer is either exact in every round, or `None`. A fault in a branch that would not run
//! gives `None` too, which costs only time. Every part is a plain number, so running it has no other effect.

use super::linear::is_plain_number;
use crate::base::cost;
use crate::eval::compile::Compiler;
use crate::eval::ops::numbers;
use crate::eval::runtime::{Code, Machine};
use crate::typing::{Arithmetic, Comparison, Expr, Kind, Measure, Op, Slot};
use crate::value::Word;

pub enum Lanes {
    Round,
    /// The same in every round.
    Fixed(Code),
    Arithmetic(Arithmetic, Box<[Lanes; 2]>),
    Compare(Comparison, Box<[Lanes; 2]>),
    Measure(Measure, Box<Lanes>),
    If(Box<[Lanes; 3]>),
}

impl Compiler<'_> {
    /// `slot` is the loop's variable.
    pub(super) fn lanes(&mut self, expr: &Expr, slot: Slot) -> Option<Lanes> {
        if !is_plain_number(expr) {
            return None;
        } else if !expr.reads(slot) {
            return Some(Lanes::Fixed(self.charged(expr)));
        }
        let mut part = |part: &Expr| self.lanes(part, slot);
        Some(match &expr.kind {
            Kind::Slot(_) => Lanes::Round,
            Kind::Op(Op::Arithmetic(operator), sides) => {
                Lanes::Arithmetic(*operator, Box::new([part(&sides[0])?, part(&sides[1])?]))
            }
            Kind::Op(Op::Compare(comparison), sides) => {
                Lanes::Compare(*comparison, Box::new([part(&sides[0])?, part(&sides[1])?]))
            }
            Kind::Op(Op::Measure(measure), operands) => {
                Lanes::Measure(*measure, Box::new(part(&operands[0])?))
            }
            Kind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(part);
                Lanes::If(Box::new([condition?, then?, otherwise?]))
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Let(..)
            | Kind::Op(..)
            | Kind::Fold(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => return None,
        })
    }
}

impl Lanes {
    /// The work of one round.
    pub fn work(&self) -> u64 {
        let of_all = |parts: &[Lanes]| parts.iter().map(Lanes::work).sum::<u64>();
        match self {
            Lanes::Round | Lanes::Fixed(_) => 0,
            Lanes::Arithmetic(operator, sides) => {
                numbers::arithmetic_work(*operator) - 1 + of_all(&sides[..])
            }
            Lanes::Compare(_, sides) => cost::LANE_COMPARISON + of_all(&sides[..]),
            Lanes::Measure(measure, operand) => {
                2 * numbers::measure_work(*measure) + operand.work()
            }
            Lanes::If(parts) => cost::LANE + of_all(&parts[..]),
        }
    }

    /// Keeps the rounds that pass this guard.
    pub fn filter(&self, rounds: &mut Vec<Word>, machine: &mut Machine) -> Option<()> {
        let passes = self.column(rounds, machine)?;
        let mut kept = 0;
        // Each round is written, and kept only if it passes: a branch here would often be mispredicted.
        for (at, &pass) in passes.iter().enumerate() {
            rounds[kept] = rounds[at];
            kept += usize::from(pass != 0);
        }
        rounds.truncate(kept);
        Some(())
    }

    /// Its value in each of the rounds.
    pub fn column(&self, rounds: &[Word], machine: &mut Machine) -> Option<Vec<Word>> {
        match self {
            Lanes::Round => Some(rounds.to_vec()),
            Lanes::Fixed(code) => Some(vec![fixed_value(code, machine)?; rounds.len()]),
            Lanes::Arithmetic(operator, sides) => {
                // A loop of its own lets each common operator be inlined.
                macro_rules! specialised {
                    ($($common:ident)*) => {
                        match *operator {
                            $(Arithmetic::$common => combined(sides, rounds, machine, |a, b| {
                                numbers::arithmetic(Arithmetic::$common, a, b).ok()
                            }),)*
                            other => combined(sides, rounds, machine, |a, b| {
                                numbers::arithmetic(other, a, b).ok()
                            }),
                        }
                    };
                }
                specialised!(Add Subtract Multiply Divide Remainder Xor And Or Min Max)
            }
            Lanes::Compare(comparison, sides) => {
                let [less, equal, greater] =
                    [-1, 0, 1].map(|order| numbers::compare(*comparison, order, 0));
                combined(sides, rounds, machine, |a, b| {
                    Some(((a < b) & less | (a == b) & equal | (a > b) & greater).into())
                })
            }
            Lanes::Measure(measure, operand) => {
                let mut column = operand.column(rounds, machine)?;
                for number in &mut column {
                    *number = numbers::measure(*measure, *number).ok()?;
                }
                Some(column)
            }
            Lanes::If(parts) => {
                let mut column = parts[0].column(rounds, machine)?;
                let then = parts[1].column(rounds, machine)?;
                let otherwise = parts[2].column(rounds, machine)?;
                for (holds, (&a, &b)) in column.iter_mut().zip(then.iter().zip(&otherwise)) {
                    *holds = if *holds != 0 { a } else { b };
                }
                Some(column)
            }
        }
    }
}

fn fixed_value(code: &Code, machine: &mut Machine) -> Option<Word> {
    machine.with_scratch(|machine| code.run(machine)).ok()
}

#[inline(always)]
fn combined(
    [left, right]: &[Lanes; 2],
    rounds: &[Word],
    machine: &mut Machine,
    operation: impl Fn(Word, Word) -> Option<Word>,
) -> Option<Vec<Word>> {
    let mut column = left.column(rounds, machine)?;
    if let Lanes::Fixed(code) = right {
        let b = fixed_value(code, machine)?;
        for a in &mut column {
            *a = operation(*a, b)?;
        }
    } else {
        for (a, b) in column.iter_mut().zip(right.column(rounds, machine)?) {
            *a = operation(*a, b)?;
        }
    }
    Some(column)
}
