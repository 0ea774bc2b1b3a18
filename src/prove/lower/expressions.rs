//! Lowers one expression: the walk over the typed form, and calls of definitions.
//!
//! It follows the evaluator. Operands are lowered whether or not they are used, and each branch of an `if` under its
//! own condition, so a gap covers the cases that may reach the fault. An operand of several forms is split into cases
//! before an operation sees it, but only at the top: the items of a list may still be `Cases`.
//!
//! A call is replaced by its body, which forgets nothing. A recursive one is unrolled only while its lists get shorter,
//! and is otherwise refused. So a lowering that ends has followed every call that a case can make, and the evaluator
//! ends too. A recursion on games goes by a law instead. The probes are copies for the guard, and change no value.

use super::condition::Condition;
use super::constants::from_word;
use super::guard::Probe;
use super::lowerer::{Lowerer, frame_of};
use super::symbolic::{Frame, Symbolic};
use crate::base::{Metered, cost, with_stack};
use crate::prove::obstacle::{Attempt, Unsupported, unsupported};
use crate::typing::{Expr, FunctionId, Kind, Op};
use crate::value::Type;

const DEEPEST_CALL: usize = 200;
/// Of the expressions that are copied for the guard, in all.
const MOST_PROBED_NODES: usize = 100_000;
/// An unrolled loop lowers one expression many times.
const MOST_PROBES_OF_ONE_EXPRESSION: usize = 3;

impl Lowerer<'_, '_> {
    pub fn condition(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Condition> {
        self.value(expr, frame)?.condition()
    }

    pub fn value(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Symbolic> {
        self.workspace.meter().spend(cost::LOWER)?;
        match with_stack(|| self.node(expr, frame)) {
            Ok(value) => {
                self.make_room_for(value.size())?;
                self.keep_probe(expr, frame, &value);
                Ok(value)
            }
            Err(obstacle) if expr.span.is_in_library() => Err(obstacle),
            Err(obstacle) => Err(obstacle.in_expression(|| expr.span.text())),
        }
    }

    fn keep_probe(&mut self, expr: &Expr, frame: &Frame, value: &Symbolic) {
        let is_constant = value.as_constant().is_some()
            || matches!(value, Symbolic::Truth(condition) if condition.as_constant().is_some());
        let is_plain = is_constant && expr.free_slots().is_empty();
        let findings = &mut self.findings;
        let is_leaf = matches!(
            expr.kind,
            Kind::Constant(_) | Kind::Text(_) | Kind::Slot(_) | Kind::Fail(..)
        );
        if is_leaf || is_plain || findings.probed_nodes > MOST_PROBED_NODES {
            return;
        }
        let copies = findings
            .probe_counts
            .entry(expr.span.identity())
            .or_default();
        *copies += 1;
        if *copies > MOST_PROBES_OF_ONE_EXPRESSION && !expr.span.is_nowhere() {
            return;
        }
        findings.probed_nodes += expr.node_count() + frame.len();
        findings.probes.push(Probe {
            expr: expr.clone(),
            frame: frame.clone(),
            value: value.clone(),
            scope: self.scope.clone(),
        });
    }

    fn node(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Symbolic> {
        match &expr.kind {
            Kind::Constant(word) => from_word(&self.workspace.machine.store, *word, &expr.ty),
            Kind::Text(text) => Ok(Symbolic::Text(text.clone())),
            Kind::Slot(slot) => Ok(frame[*slot].clone()),
            Kind::Fail(..) => self.gap(),
            Kind::Let(slot, parts) => {
                frame[*slot] = self.value(&parts[0], frame)?;
                self.value(&parts[1], frame)
            }
            Kind::If(parts) => self.conditional(parts, frame),
            Kind::Op(Op::Domain(_), _) => self.finite_domain(expr, frame),
            Kind::Op(Op::In, operands) => {
                let both = vec![
                    self.value(&operands[0], frame)?,
                    self.domain(&operands[1], frame, false)?,
                ];
                let item = operands[1].ty.item().unwrap_or(&Type::Never);
                self.for_each_case(both, &mut |lowerer, both| {
                    lowerer
                        .is_member(&both[0], &both[1], item)
                        .map(Symbolic::Truth)
                })
            }
            Kind::Fold(fold, looped) => match self.by_evaluator(expr, frame)? {
                Some(value) => Ok(value),
                None => self.fold(*fold, looped, &expr.ty, frame),
            },
            Kind::Op(_, operands) | Kind::Call(_, operands) | Kind::Make(_, operands) => {
                // A constant game is best left whole: its positions may have forms that are not covered.
                let asks_about_game =
                    matches!(expr.kind, Kind::Op(Op::Game(_), _)) && expr.ty.is_scalar();
                if asks_about_game && let Some(value) = self.by_evaluator(expr, frame)? {
                    return Ok(value);
                }
                let values = self.values(operands, frame)?;
                self.for_each_case(values, &mut |lowerer, values| {
                    lowerer.apply(expr, operands, values)
                })
            }
        }
    }

    pub fn values(&mut self, exprs: &[Expr], frame: &mut Frame) -> Attempt<Vec<Symbolic>> {
        exprs.iter().map(|expr| self.value(expr, frame)).collect()
    }

    fn conditional(
        &mut self,
        [condition, then, otherwise]: &[Expr; 3],
        frame: &mut Frame,
    ) -> Attempt<Symbolic> {
        let condition = self.condition(condition, frame)?;
        if let Some(truth) = condition.as_constant() {
            return self.value(if truth { then } else { otherwise }, frame);
        }
        let then = self.under(condition.clone(), |lowerer| lowerer.value(then, frame))?;
        let otherwise = self.under(condition.negated(), |lowerer| {
            lowerer.value(otherwise, frame)
        })?;
        self.merge(&condition, then, otherwise)
    }

    fn apply(
        &mut self,
        expr: &Expr,
        operands: &[Expr],
        values: Vec<Symbolic>,
    ) -> Attempt<Symbolic> {
        let as_slot = |(slot, operand): (usize, &Expr)| {
            Expr::new(Kind::Slot(slot), operand.ty.clone(), &operand.span)
        };
        let slots = || operands.iter().enumerate().map(as_slot).collect();
        let on_slots = match &expr.kind {
            Kind::Op(op, _) => Some(Kind::Op(*op, slots())),
            Kind::Call(id, _) if self.workspace.program.functions[id.0].is_recursive => {
                Some(Kind::Call(*id, slots()))
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Fold(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => None,
        };
        if let Some(kind) = on_slots
            && let Some(value) =
                self.by_evaluator(&Expr::new(kind, expr.ty.clone(), &expr.span), &values)?
        {
            return Ok(value);
        }
        match expr.kind {
            Kind::Call(id, _) => self.call(id, values),
            Kind::Make(game, _) => self.make(game, values),
            Kind::Op(Op::Arithmetic(operator), _) => {
                self.arithmetic(operator, &values[0], &values[1])
            }
            Kind::Op(Op::Measure(measure), _) => self.measure(measure, &values[0].term()?),
            Kind::Op(Op::Fraction(op), _) => self.fraction(op, &values),
            Kind::Op(Op::Compare(comparison), _) => self
                .compare(comparison, &values[0], &values[1], &operands[0].ty)
                .map(Symbolic::Truth),
            Kind::Op(Op::Collection(op), _) => self.collection(
                op,
                values,
                operands
                    .first()
                    .and_then(|first| first.ty.item())
                    .unwrap_or(&Type::Never),
            ),
            Kind::Op(Op::Game(op), _) => self.game_operation(op, &values),
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Fold(..)
            | Kind::Fail(..) => unreachable!("`node` lowers the other kinds"),
        }
    }

    /// A recursion on games or numbers needs a law. Any other is unrolled, for as long as its lists get shorter.
    fn call(&mut self, id: FunctionId, arguments: Vec<Symbolic>) -> Attempt<Symbolic> {
        let function = &self.workspace.program.functions[id.0];
        let types = &function.parameters;
        let needs_law =
            types.contains(&Type::Position) || types.iter().all(|ty| *ty == Type::Number);
        if function.is_recursive && needs_law {
            return self.call_by_law(id, &arguments);
        }
        let length = |value: &Symbolic| {
            if let Symbolic::Items(items) = value {
                items.len()
            } else {
                0
            }
        };
        let size = arguments.iter().map(length).sum();
        let is_shrinking = self
            .calls
            .iter()
            .rfind(|call| call.0 == id)
            .is_none_or(|outer| size < outer.1);
        if !is_shrinking || self.calls.len() > DEEPEST_CALL {
            return unsupported(Unsupported::Recursion);
        }
        self.calls.push((id, size));
        let value = self.value(&function.body, &mut frame_of(arguments, function.frame));
        self.calls.pop();
        value
    }
}
