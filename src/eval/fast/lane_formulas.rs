//! The expressions of a rule that can be worked out for all the rounds of its loop at once.

use crate::base::cost;
use crate::eval::compile::{Compiler, is_plain};
use crate::eval::ops::numbers;
use crate::eval::runtime::Code;
use crate::typing::{Arithmetic, Comparison, Expr, Kind, Measure, Op, Slot};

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
                let [condition, then] = *pair(&parts[..2])?;
                let otherwise = self.formula(&parts[2], bound)?;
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
