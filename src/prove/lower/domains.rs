//! Expressions in the places where the evaluator takes a domain, and does not list it.
//!
//! Those are a lemma's `for`, the right of `in`, and the operands of `lists` and `subsets`. Only there may a domain be
//! infinite. Anywhere else, one that may be infinite is a gap. A range keeps its members exactly, though a falling one
//! forgets its order. Short lists, and short sets of numbers, get a variable for each item. A negative length belongs
//! to no list, as in the evaluator.
//!
//! The domain of a lemma's variable may grow: `games(day)` forgets the day, `subsets` forgets that its items ascend,
//! and a long list is known only by its totals. Every real case is still a case, so a proof covers it. Under `in`, or
//! in a loop, more members could make a false claim true, so no domain grows there. Nor do the lengths of lists.

use super::lowerer::{Lowerer, frame_of};
use super::symbolic::{Collection, Frame, Progression, Symbolic};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{DomainOp, Expr, Kind, Op};
use crate::value::Type;

/// Lists up to this long get a variable for each item. Longer ones are known by their totals, if that may serve.
const LONGEST_TUPLE: usize = 8;
const LONGEST_SPLIT_TUPLE: usize = 64;

impl Lowerer<'_, '_> {
    /// A domain that is used as a value, or looped over. The evaluator fails there if it is infinite.
    pub fn finite_domain(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Symbolic> {
        let domain = self.domain(expr, frame, false)?;
        if domain.may_be_infinite() {
            self.gap()
        } else {
            Ok(domain)
        }
    }

    /// With `may_grow`, the result may hold more than the domain does. That suits only a lemma's variable.
    pub fn domain(&mut self, expr: &Expr, frame: &mut Frame, may_grow: bool) -> Attempt<Symbolic> {
        let program = self.workspace.program;
        let domain = match &expr.kind {
            Kind::Op(Op::Domain(op), operands) => {
                self.domain_operation(*op, operands, expr, frame, may_grow)
            }
            Kind::Call(id, arguments) if program.is_domain(expr) => {
                let function = &program.functions[id.0];
                let arguments = self.values(arguments, frame)?;
                self.domain(
                    &function.body,
                    &mut frame_of(arguments, function.frame),
                    may_grow,
                )
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Fold(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => self.value(expr, frame),
        };
        domain.map_err(|obstacle| {
            if expr.span.is_in_library() {
                obstacle
            } else {
                obstacle.in_expression(|| expr.span.text())
            }
        })
    }

    fn domain_operation(
        &mut self,
        op: DomainOp,
        operands: &[Expr],
        expr: &Expr,
        frame: &mut Frame,
        may_grow: bool,
    ) -> Attempt<Symbolic> {
        match op {
            DomainOp::Range => {
                let ends = self.values(operands, frame)?;
                self.for_each_case(ends, &mut |_, ends| {
                    let range = Progression {
                        low: ends[0].clone(),
                        high: ends.get(1).cloned(),
                        step: 1,
                        span: Some(expr.span.clone()),
                    };
                    Ok(Collection::Range(range).into())
                })
            }
            DomainOp::Stepped => {
                let bounds = self.values(operands, frame)?;
                self.stepped_range(&bounds)
            }
            DomainOp::Lists | DomainOp::Subsets => {
                self.collections(op, operands, expr, frame, may_grow)
            }
            DomainOp::Games if may_grow => {
                for day in self.values(operands, frame)? {
                    self.must_be_natural(&day.term()?);
                }
                Ok(Collection::AnyGame.into())
            }
            DomainOp::Games | DomainOp::Partitions | DomainOp::Graphs if operands.is_empty() => {
                unsupported(Unsupported::Domain)
            }
            DomainOp::Games | DomainOp::Partitions | DomainOp::Graphs => {
                self.listed_by_evaluator(expr, frame)
            }
        }
    }

    fn listed_by_evaluator(&mut self, expr: &Expr, frame: &Frame) -> Attempt<Symbolic> {
        self.by_evaluator(expr, frame)?
            .map_or(unsupported(Unsupported::Domain), Ok)
    }

    fn stepped_range(&mut self, bounds: &[Symbolic]) -> Attempt<Symbolic> {
        let start = bounds[0].term()?;
        let stop = bounds[1].term()?;
        match bounds[2].as_constant() {
            None => unsupported(Unsupported::Product),
            Some(0) => self.gap(),
            Some(step @ 1..) => {
                Ok(Collection::Range(Progression::between(start, &stop - 1, step)).into())
            }
            Some(step) => {
                let steps = (&(&start - stop) - 1).quotient(-step);
                let rising = Progression::between(&start + &steps * step, start, -step);
                Ok(Collection::Reordered(Collection::Range(rising).into()).into())
            }
        }
    }

    /// `lists(items, lengths)` or `subsets(items, lengths)`
    fn collections(
        &mut self,
        op: DomainOp,
        operands: &[Expr],
        expr: &Expr,
        frame: &mut Frame,
        may_grow: bool,
    ) -> Attempt<Symbolic> {
        let splits_cases = self.workspace.splits_cases;
        let item = operands[0].ty.item().unwrap_or(&Type::Never);
        let items = self.domain(&operands[0], frame, may_grow)?;
        let lengths = self.domain(&operands[1], frame, false)?;
        let longest = if may_grow && !splits_cases {
            LONGEST_TUPLE
        } else {
            LONGEST_SPLIT_TUPLE
        };
        let constants = lengths
            .short_items(longest + 1)
            .and_then(|each| each.iter().map(Symbolic::as_constant).collect());
        let constants = constants.filter(|constants: &Vec<i128>| {
            constants.iter().all(|&length| length <= longest as i128)
        });
        let ascend = op == DomainOp::Subsets;
        let is_listable = ascend && !items.may_be_infinite();
        let is_bounded = lengths.short_items(LONGEST_SPLIT_TUPLE + 1).is_some();
        self.workspace.could_split_cases |=
            may_grow && (is_listable || is_bounded && constants.is_none());
        match constants {
            _ if is_listable
                && splits_cases
                && let Some(listed) = self.by_evaluator(expr, frame)? =>
            {
                Ok(listed)
            }
            Some(constants) if !ascend || *item == Type::Number => {
                let lengths = constants
                    .into_iter()
                    .filter_map(|length| length.try_into().ok())
                    .collect();
                Ok(Collection::Tuples {
                    items,
                    lengths,
                    ascend,
                }
                .into())
            }
            // A set is a list that happens to ascend, so what holds of all lists holds of it.
            _ if may_grow && matches!(item, Type::Number | Type::Position) => {
                Ok(Collection::AnyList {
                    items,
                    lengths,
                    ascend,
                }
                .into())
            }
            _ if is_listable => self.listed_by_evaluator(expr, frame),
            _ => unsupported(Unsupported::Domain),
        }
    }
}
