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
use crate::eval::compile::Compiler;
use crate::eval::ops::numbers;
use crate::eval::runtime::Machine;
use crate::typing::{Arithmetic, Expr, Kind, Op, Slot};
use crate::value::Word;

/// From the rounds to the formula's value in each.
pub type Lanes = Box<dyn Fn(&[Word], &mut Machine) -> Option<Vec<Word>>>;

impl Compiler<'_> {
    /// `slot` is the loop's variable.
    pub(super) fn lanes(&mut self, expr: &Expr, slot: Slot) -> Option<Lanes> {
        if !is_plain_number(expr) {
            return None;
        } else if !expr.reads(slot) {
            let code = self.charged(expr);
            return Some(Box::new(move |rounds, machine| {
                let value = machine.with_scratch(|machine| code.run(machine));
                Some(vec![value.ok()?; rounds.len()])
            }));
        }
        let mut part = |index: usize| self.lanes(expr.children()[index], slot);
        Some(match expr.kind {
            Kind::Slot(_) => Box::new(|rounds, _| Some(rounds.to_vec())),
            Kind::Op(Op::Arithmetic(operator), _) => arithmetic(operator, part(0)?, part(1)?),
            Kind::Op(Op::Compare(comparison), _) => {
                let [less, equal, greater] =
                    [-1, 0, 1].map(|order| numbers::compare(comparison, order, 0));
                combined(part(0)?, part(1)?, move |a, b| {
                    Some(((a < b) & less | (a == b) & equal | (a > b) & greater).into())
                })
            }
            Kind::Op(Op::Measure(measure), _) => {
                let operand = part(0)?;
                Box::new(move |rounds, machine| {
                    let mut column = operand(rounds, machine)?;
                    for number in &mut column {
                        *number = numbers::measure(measure, *number).ok()?;
                    }
                    Some(column)
                })
            }
            Kind::If(_) => {
                let (condition, then, otherwise) = (part(0)?, part(1)?, part(2)?);
                Box::new(move |rounds, machine| {
                    let mut column = condition(rounds, machine)?;
                    let (then, otherwise) = (then(rounds, machine)?, otherwise(rounds, machine)?);
                    for (holds, (&a, &b)) in column.iter_mut().zip(then.iter().zip(&otherwise)) {
                        *holds = if *holds != 0 { a } else { b };
                    }
                    Some(column)
                })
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

fn arithmetic(operator: Arithmetic, left: Lanes, right: Lanes) -> Lanes {
    // A loop of its own lets each common operator be inlined.
    macro_rules! specialised {
        ($($common:ident)*) => {
            match operator {
                $(Arithmetic::$common => combined(left, right, |a, b| {
                    numbers::arithmetic(Arithmetic::$common, a, b).ok()
                }),)*
                _ => combined(left, right, move |a, b| numbers::arithmetic(operator, a, b).ok()),
            }
        };
    }
    specialised!(Add Subtract Multiply Divide Remainder Xor And Or Min Max)
}

fn combined(
    left: Lanes,
    right: Lanes,
    operation: impl Fn(Word, Word) -> Option<Word> + 'static,
) -> Lanes {
    Box::new(move |rounds, machine| {
        let mut column = left(rounds, machine)?;
        for (a, b) in column.iter_mut().zip(right(rounds, machine)?) {
            *a = operation(*a, b)?;
        }
        Some(column)
    })
}
