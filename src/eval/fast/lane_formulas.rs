//! The expressions of a rule that can be worked out for all the rounds of its loop at once.
//!
//! **It keeps** the arithmetic, comparisons and conditionals that depend on the loop's variable. A part that does not
//! depend on it stays ordinary code, and is run once.
//!
//! **It forgets** types, and how often each part would be evaluated.
//!
//! **That is safe** because only numbers, truths and outcomes are let in, whose order is that of their words. A string's
//! is not. No part calls a definition or touches a game, so it has no effect but its value or its fault.

use crate::base::cost;
use crate::eval::compile::{Compiler, is_plain};
use crate::eval::ops::numbers;
use crate::eval::runtime::Code;
use crate::typing::{Arithmetic, Comparison, Expr, Kind, Measure, Op, Slot};
use crate::value::Type;

pub enum LaneExpr {
    Round,
    /// The same in every round.
    Fixed(Code),
    Arithmetic(Arithmetic, Box<[LaneExpr; 2]>),
    Compare(Comparison, Box<[LaneExpr; 2]>),
    Measure(Measure, Box<LaneExpr>),
    If(Box<[LaneExpr; 3]>),
}

impl Compiler<'_> {
    /// `slot` is the loop's variable.
    pub(super) fn formula(&mut self, expr: &Expr, slot: Slot) -> Option<LaneExpr> {
        let is_ordered_as_a_word = matches!(expr.ty, Type::Number | Type::Truth | Type::Outcome);
        if !is_ordered_as_a_word || !is_plain(expr) {
            return None;
        } else if !expr.reads(slot) {
            return Some(LaneExpr::Fixed(self.charged(expr)));
        }
        let mut pair = |operands: &[Expr]| {
            let left = self.formula(&operands[0], slot)?;
            Some(Box::new([left, self.formula(&operands[1], slot)?]))
        };
        Some(match &expr.kind {
            Kind::Slot(_) => LaneExpr::Round,
            Kind::Op(Op::Arithmetic(operator), operands) => {
                LaneExpr::Arithmetic(*operator, pair(operands)?)
            }
            Kind::Op(Op::Compare(comparison), operands) => {
                LaneExpr::Compare(*comparison, pair(operands)?)
            }
            Kind::Op(Op::Measure(measure), operands) => {
                LaneExpr::Measure(*measure, Box::new(self.formula(&operands[0], slot)?))
            }
            Kind::If(parts) => {
                let [condition, then] = *pair(&parts[..2])?;
                let otherwise = self.formula(&parts[2], slot)?;
                LaneExpr::If(Box::new([condition, then, otherwise]))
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
            LaneExpr::Arithmetic(..)
            | LaneExpr::Compare(..)
            | LaneExpr::Measure(..)
            | LaneExpr::If(_) => false,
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
            LaneExpr::Round | LaneExpr::Fixed(_) => cost::LANE,
        }
    }
}
