//! Evaluates the typed form on every case at once.
//!
//! Wherever the evaluator might fail, the cases that could get there are added to `faults`. The value of an
//! expression is right on all other cases, and a proof needs `faults` to be empty.

use std::collections::BTreeSet;

use super::automaton::{Automaton, Var};
use super::hints::Hint;
use super::induction::Laws;
use super::logic::{Logic, Term};
use super::values::{NO_VALUE, Value, from_word};
use super::{Attempt, Obstacle, outside};
use crate::base::words::shortened;
use crate::base::{Stop, with_stack};
use crate::eval::{Assumption, Machine};
use crate::typing::{DomainOp, Expr, FunctionId, Kind, Op, Program, Slot};
use crate::value::{Store, Word};

/// Recursion is unrolled only while its lists get shorter.
const DEEPEST_CALL: usize = 200;
const DEEPEST_RULE: usize = 6;
const MOST_ALTERNATIVES: usize = 256;

pub type Frame = Vec<Value>;

/// What is being decided: a claim, or the rules of one game.
pub struct Context {
    /// The variables that make up a case.
    pub roots: Vec<Var>,
    /// The conditions under which the current expression is reached.
    pub path: Vec<Automaton>,
    pub faults: Automaton,
}

pub struct Prover<'a> {
    pub program: &'a Program,
    pub logic: Logic,
    pub context: Context,
    pub laws: Laws,
    pub hints: Vec<Hint>,
    pub assumes: BTreeSet<Assumption>,
    /// The calls being unrolled, and the total length of each one's lists.
    calls: Vec<(FunctionId, usize)>,
    nesting: usize,
}

impl Context {
    pub fn new(roots: Vec<Var>, path: Vec<Automaton>) -> Context {
        Context { roots, path, faults: Automaton::constant(false) }
    }
}

pub fn not_covered<T>(expr: &Expr, why: &str) -> Attempt<T> {
    outside(format!("`{}` {why}", shortened(&expr.span.text(), 60)))
}

impl<'a> Prover<'a> {
    pub fn new(program: &'a Program, machine: Machine) -> Prover<'a> {
        let context = Context::new(Vec::new(), Vec::new());
        Prover {
            program,
            logic: Logic::new(machine),
            context,
            laws: Laws::default(),
            hints: Vec::new(),
            assumes: BTreeSet::new(),
            calls: Vec::new(),
            nesting: 0,
        }
    }

    pub fn store(&mut self) -> &mut Store {
        &mut self.logic.machine.store
    }

    /// Runs `body` in another context, and returns the faults that it found.
    pub fn within<T>(
        &mut self,
        context: Context,
        body: impl FnOnce(&mut Self) -> Attempt<T>,
    ) -> Attempt<(T, Automaton)> {
        let outer = std::mem::replace(&mut self.context, context);
        let result = body(self);
        let faults = std::mem::replace(&mut self.context, outer).faults;
        Ok((result?, faults))
    }

    pub fn under<T>(&mut self, condition: &Automaton, body: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        self.context.path.push(condition.clone());
        let result = body(self);
        self.context.path.pop();
        result
    }

    /// The part of a set in which the current expression is reached.
    pub fn reached(&mut self, set: &Automaton) -> Attempt<Automaton> {
        self.context.path.iter().rev().try_fold(set.clone(), |set, condition| self.logic.and(&set, condition))
    }

    pub fn fault_if(&mut self, condition: &Automaton) -> Attempt<()> {
        let reached = self.reached(condition)?;
        let inner: Vec<Var> =
            reached.tracks().iter().copied().filter(|var| !self.context.roots.contains(var)).collect();
        let cases = self.logic.exists(&inner, &reached, &Automaton::constant(true))?;
        self.context.faults = self.logic.or(&self.context.faults, &cases)?;
        Ok(())
    }

    pub fn fault(&mut self) -> Attempt<Value> {
        self.fault_if(&Automaton::constant(true)).map(|()| NO_VALUE)
    }

    pub fn condition(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Automaton> {
        self.value(expr, frame)?.set()
    }

    pub fn value(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Value> {
        self.store().meter.spend(500)?;
        with_stack(|| match &expr.kind {
            Kind::Constant(word) => from_word(self.store(), *word, &expr.ty),
            Kind::Text(text) => Ok(Value::Text(text.clone())),
            Kind::Slot(slot) => Ok(frame[*slot].clone()),
            Kind::Fail(_) => self.fault(),
            Kind::Let(slot, parts) => {
                frame[*slot] = self.listed(&parts[0], frame)?;
                self.value(&parts[1], frame)
            }
            Kind::If(parts) => self.conditional(parts, frame),
            Kind::Fold(fold, looped) => {
                self.concretely(expr, frame)?.map_or_else(|| self.fold(*fold, looped, expr, frame), Ok)
            }
            Kind::Op(_, operands) | Kind::Call(_, operands) | Kind::Make(_, operands) => {
                // A constant game is best left whole: its positions may have forms that are not covered.
                if expr.ty.is_scalar()
                    && matches!(expr.kind, Kind::Op(Op::Game(_), _))
                    && let Some(value) = self.concretely(expr, frame)?
                {
                    return Ok(value);
                }
                let takes_domains = matches!(expr.kind, Kind::Op(Op::In | Op::Domain(_), _));
                let lower = if takes_domains { Self::value } else { Self::listed };
                let values = operands.iter().map(|operand| lower(self, operand, frame)).collect::<Attempt<Vec<_>>>()?;
                self.for_each_choice(values, &mut |prover, values| prover.apply(expr, operands, values))
            }
        })
    }

    /// The evaluator lists a domain that is used as a value, and fails if it is infinite.
    fn listed(&mut self, expr: &Expr, frame: &mut Frame) -> Attempt<Value> {
        let value = self.value(expr, frame)?;
        if value.is_infinite() { self.fault() } else { Ok(value) }
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3], frame: &mut Frame) -> Attempt<Value> {
        let condition = self.condition(condition, frame)?;
        if let Some(truth) = condition.as_constant() {
            return self.listed(if truth { then } else { otherwise }, frame);
        }
        let then = self.under(&condition, |prover| prover.listed(then, frame))?;
        let otherwise = self.under(&condition.not(), |prover| prover.listed(otherwise, frame))?;
        self.merge(&condition, then, otherwise)
    }

    pub fn merge(&mut self, condition: &Automaton, then: Value, otherwise: Value) -> Attempt<Value> {
        Ok(match (then, otherwise) {
            (Value::Choice(none), other) | (other, Value::Choice(none)) if none.is_empty() => other,
            (Value::Number(a), Value::Number(b)) => Value::Number(self.logic.choose(condition, &a, &b)?),
            (Value::Truth(a), Value::Truth(b)) => Value::Truth(self.logic.select(condition, &a, &b)?),
            (Value::Fraction(a, below_a), Value::Fraction(b, below_b)) => {
                let below = Term::from(below_a).times(below_b)?.as_constant().unwrap_or(1);
                Value::Fraction(self.logic.choose(condition, &a.times(below_b)?, &b.times(below_a)?)?, below)
            }
            (then, otherwise) => {
                let mut alternatives = Vec::new();
                for (side, value) in [(condition.clone(), then), (condition.not(), otherwise)] {
                    let inner =
                        if let Value::Choice(inner) = value { inner } else { vec![(Automaton::constant(true), value)] };
                    for (guard, value) in inner {
                        let guard = self.logic.and(&guard, &side)?;
                        if !self.reached(&guard)?.is_empty() {
                            alternatives.push((guard, value));
                        }
                    }
                }
                if alternatives.len() > MOST_ALTERNATIVES {
                    return outside("it splits into too many cases");
                }
                Value::Choice(alternatives)
            }
        })
    }

    /// Applies an operation to each alternative of each operand that is a choice, and merges the results.
    pub fn for_each_choice(
        &mut self,
        values: Vec<Value>,
        operation: &mut dyn FnMut(&mut Self, Vec<Value>) -> Attempt<Value>,
    ) -> Attempt<Value> {
        let choice = values
            .iter()
            .enumerate()
            .find_map(|(place, value)| if let Value::Choice(each) = value { Some((place, each)) } else { None });
        let Some((place, alternatives)) = choice else { return operation(self, values) };
        let mut result = NO_VALUE;
        for (guard, alternative) in alternatives {
            let mut values = values.clone();
            values[place] = alternative.clone();
            let value = self.under(guard, |prover| prover.for_each_choice(values, operation))?;
            result = self.merge(guard, value, result)?;
        }
        Ok(result)
    }

    /// The value by the ordinary evaluator, if every variable that the expression reads is a constant.
    fn concretely(&mut self, expr: &Expr, frame: &Frame) -> Attempt<Option<Value>> {
        let mut slots: Vec<(Slot, Word)> = Vec::new();
        for (slot, ty) in expr.free_slots() {
            let Some(word) = self.constant_word(&frame[slot], &ty)? else { return Ok(None) };
            slots.push((slot, word));
        }
        let result = self.logic.machine.with_scratch(|machine| {
            let word = machine.evaluate_with(expr, frame.len(), &slots)?;
            Ok(from_word(&machine.store, word, &expr.ty))
        });
        match result {
            Ok(value) => value.map(Some),
            Err(stop) if matches!(*stop, Stop::Fault(_)) => self.fault().map(Some),
            Err(stop) => Err(Obstacle::Stopped(stop)),
        }
    }

    fn apply(&mut self, expr: &Expr, operands: &[Expr], values: Vec<Value>) -> Attempt<Value> {
        let slots = || {
            operands
                .iter()
                .enumerate()
                .map(|(slot, operand)| Expr::new(Kind::Slot(slot), operand.ty.clone(), &operand.span))
                .collect()
        };
        let on_slots = match &expr.kind {
            Kind::Op(Op::Domain(DomainOp::Range | DomainOp::Stepped | DomainOp::Lists), _) => None,
            Kind::Op(op, _) => Some(Kind::Op(*op, slots())),
            Kind::Call(id, _) if self.program.functions[id.0].is_recursive => Some(Kind::Call(*id, slots())),
            _ => None,
        };
        if let Some(kind) = on_slots
            && !(operands.is_empty() && matches!(kind, Kind::Op(Op::Domain(_), _)))
            && let Some(value) = self.concretely(&Expr::new(kind, expr.ty.clone(), &expr.span), &values)?
        {
            return Ok(value);
        }
        match &expr.kind {
            Kind::Call(id, _) => self.call(*id, values, expr),
            Kind::Make(game, _) => self.make(*game, values),
            Kind::Op(op, _) => self.operation(*op, &values, operands, expr),
            _ => unreachable!("only these kinds have operands"),
        }
    }

    /// Runs a game's own expressions, which may ask about the same game again without end.
    pub fn nested<T>(&mut self, body: impl FnOnce(&mut Self) -> Attempt<T>) -> Attempt<T> {
        if self.nesting > DEEPEST_RULE {
            return outside("the rules of a game refer to themselves");
        }
        self.nesting += 1;
        let result = body(self);
        self.nesting -= 1;
        result
    }

    pub fn frame_for(values: Vec<Value>, size: usize) -> Frame {
        values.into_iter().chain(std::iter::repeat(NO_VALUE)).take(size).collect()
    }

    fn call(&mut self, id: FunctionId, arguments: Vec<Value>, expr: &Expr) -> Attempt<Value> {
        let function = &self.program.functions[id.0];
        let length = |value: &Value| if let Value::List(items) = value { items.len() } else { 0 };
        let size = arguments.iter().map(length).sum();
        let is_shrinking = self.calls.iter().rfind(|call| call.0 == id).is_none_or(|outer| size < outer.1);
        if !is_shrinking || self.calls.len() > DEEPEST_CALL {
            return not_covered(expr, "is recursive");
        }
        self.calls.push((id, size));
        let value = self.value(&function.body, &mut Prover::frame_for(arguments, function.frame));
        self.calls.pop();
        value
    }
}
