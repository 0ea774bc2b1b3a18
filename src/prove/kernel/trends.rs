//! How an expression in one variable n behaves for large n: constant, linear, or repeating.
//!
//! An expression whose inputs all repeat does so too, since it is a function of them. The other cases are few, and
//! each stands in `combine` with its reason.

use std::sync::Arc;

use super::derivation::{Derivation, Rule};
use super::window::{is_in_reach, no_period, periodic_rule, prove_period};
use crate::base::{Metered, cost, with_stack};
use crate::eval::Machine;
use crate::eval::numbers::gcd;
use crate::prove::lower::Witness;
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::solve::period::Period;
use crate::typing::{
    Arithmetic, Clause, Convention, Expr, FunctionId, GameOp, Kind, Op, Program, Slot, Target,
};
use crate::value::{GameId, HeapMoves, Method, Native, Store, Type, Word};

const LONGEST_PERIOD: i128 = 1 << 26;
const MOST_WINDOWS_RECALLED: usize = 64;
pub const NO_REPEAT: Obstacle = Obstacle::TooLarge("the claim does not repeat");

#[derive(Clone, Copy)]
pub enum Trend {
    Constant(Word),
    /// Its slope is not 0.
    Linear(Affine),
    Repeats(Cycle),
    /// A position whose value in normal play repeats.
    Heaps(Cycle),
}

/// `slope * n + offset`
#[derive(Clone, Copy)]
pub struct Affine {
    slope: i128,
    offset: i128,
}

/// From `start` on, n and `n + period` give the same result, or fail alike.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub start: i128,
    pub period: i128,
}

const STEADY: Cycle = Cycle::steady_from(i128::MIN);

pub struct TrendFinder<'a> {
    pub program: &'a Arc<Program>,
    pub machine: &'a mut Machine,
    /// The proofs of the periods that were used.
    pub windows: Vec<Arc<Derivation>>,
    pub uses_sums: bool,
}

impl Cycle {
    pub const fn steady_from(start: i128) -> Cycle {
        Cycle { start, period: 1 }
    }

    /// One that both have.
    pub fn with(self, other: Cycle) -> Attempt<Cycle> {
        let common = gcd(self.period as u128, other.period as u128) as i128;
        let period = self.period / common * other.period;
        if period > LONGEST_PERIOD {
            return Err(NO_REPEAT);
        }
        let start = self.start.max(other.start);
        Ok(Cycle { start, period })
    }

    fn with_period(self, period: i128) -> Attempt<Cycle> {
        self.with(Cycle { period, ..self })
    }
}

impl Affine {
    pub const IDENTITY: Affine = Affine {
        slope: 1,
        offset: 0,
    };

    fn is_constant(self) -> bool {
        self.slope == 0
    }

    fn plus_times(self, other: Affine, factor: i128) -> Affine {
        Affine {
            slope: self.slope + factor * other.slope,
            offset: self.offset + factor * other.offset,
        }
    }

    fn times(self, factor: i128) -> Affine {
        Affine {
            slope: factor * self.slope,
            offset: factor * self.offset,
        }
    }

    /// From where it stays on one side of `bound`.
    fn past(self, bound: i128) -> Cycle {
        if self.is_constant() {
            return STEADY;
        }
        let distance = (bound - self.offset) * self.slope.signum();
        Cycle::steady_from(distance.div_euclid(self.slope.abs()) + 1)
    }

    fn as_trend(self) -> Attempt<Trend> {
        match (Word::try_from(self.slope), Word::try_from(self.offset)) {
            (Ok(0), Ok(constant)) => Ok(Trend::Constant(constant)),
            (Ok(_), Ok(_)) => Ok(Trend::Linear(self)),
            _ => Err(NO_REPEAT),
        }
    }

    fn arithmetic(self, operator: Arithmetic, right: Affine) -> Attempt<Trend> {
        match (operator, self.is_constant(), right.is_constant()) {
            (Arithmetic::Add, ..) => self.plus_times(right, 1).as_trend(),
            (Arithmetic::Subtract, ..) => self.plus_times(right, -1).as_trend(),
            (Arithmetic::Multiply, true, _) => right.times(self.offset).as_trend(),
            (Arithmetic::Multiply, _, true) => self.times(right.offset).as_trend(),
            (Arithmetic::Remainder, _, true) if right.offset != 0 => {
                STEADY.with_period(right.offset.abs()).map(Trend::Repeats)
            }
            _ => Err(NO_REPEAT),
        }
    }
}

impl Trend {
    pub fn cycle(self) -> Attempt<Cycle> {
        match self {
            Trend::Constant(_) => Ok(STEADY),
            Trend::Repeats(cycle) => Ok(cycle),
            Trend::Linear(_) | Trend::Heaps(_) => Err(NO_REPEAT),
        }
    }

    /// Of a position: the cycle of its value.
    fn cycle_of_value(self) -> Attempt<Cycle> {
        match self {
            Trend::Heaps(cycle) => Ok(cycle),
            Trend::Constant(_) | Trend::Linear(_) | Trend::Repeats(_) => self.cycle(),
        }
    }

    fn as_constant(self) -> Option<Word> {
        match self {
            Trend::Constant(word) => Some(word),
            Trend::Linear(_) | Trend::Repeats(_) | Trend::Heaps(_) => None,
        }
    }

    fn as_affine(self) -> Option<Affine> {
        match self {
            Trend::Constant(constant) => Some(Affine {
                slope: 0,
                offset: constant.into(),
            }),
            Trend::Linear(affine) => Some(affine),
            Trend::Repeats(_) | Trend::Heaps(_) => None,
        }
    }
}

fn together(trends: impl IntoIterator<Item = Trend>) -> Attempt<Cycle> {
    let mut cycle = STEADY;
    for trend in trends {
        cycle = cycle.with(trend.cycle()?)?;
    }
    Ok(cycle)
}

impl TrendFinder<'_> {
    pub fn trend(&mut self, expr: &Expr, frame: &mut Vec<Trend>) -> Attempt<Trend> {
        self.machine.meter().spend(cost::LOWER)?;
        let inputs: Vec<Slot> = expr.free_slots().iter().map(|&(slot, _)| slot).collect();
        let constant = |&slot: &Slot| Some((slot, frame[slot].as_constant()?));
        if let Some(constants) = inputs.iter().map(constant).collect::<Option<Vec<_>>>() {
            let evaluate = |machine: &mut Machine| {
                let word = machine.evaluate_with(expr, frame.len(), &constants)?;
                machine.store.persist(word, &expr.ty)
            };
            return Ok(Trend::Constant(self.machine.with_scratch(evaluate)?));
        }
        if let Ok(cycle) = together(inputs.iter().map(|&slot| frame[slot])) {
            return Ok(Trend::Repeats(cycle));
        }
        with_stack(|| self.trend_of_parts(expr, frame))
    }

    /// An expression with some input that does not repeat.
    fn trend_of_parts(&mut self, expr: &Expr, frame: &mut Vec<Trend>) -> Attempt<Trend> {
        match &expr.kind {
            Kind::Slot(slot) => Ok(frame[*slot]),
            Kind::Let(slot, parts) => {
                let bound = self.trend(&parts[0], frame)?;
                frame[*slot] = bound;
                // The bound value is evaluated even if the body ignores it, and may fail. A linear one never does.
                let of_bound = match bound {
                    Trend::Linear(_) => STEADY,
                    Trend::Constant(_) | Trend::Repeats(_) | Trend::Heaps(_) => bound.cycle()?,
                };
                let of_body = self.trend(&parts[1], frame)?.cycle()?;
                Ok(Trend::Repeats(of_bound.with(of_body)?))
            }
            Kind::Fold(_, looped) => {
                let cycle = self.cycle_of_loop(&looped.clauses, &looped.element, frame)?;
                Ok(Trend::Repeats(cycle))
            }
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::If(_)
            | Kind::Op(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => {
                let mut operands = Vec::new();
                for child in expr.children() {
                    operands.push(self.trend(child, frame)?);
                }
                match together(operands.iter().copied()) {
                    Ok(cycle) => Ok(Trend::Repeats(cycle)),
                    Err(_) => self.combine(expr, &operands),
                }
            }
        }
    }

    fn cycle_of_loop(
        &mut self,
        clauses: &[Clause],
        element: &Expr,
        frame: &mut Vec<Trend>,
    ) -> Attempt<Cycle> {
        let Some((clause, later)) = clauses.split_first() else {
            return self.trend(element, frame)?.cycle();
        };
        match (clause, self.trend(clause.expr(), frame)?) {
            (Clause::If(_), Trend::Constant(0)) => Ok(STEADY),
            (Clause::For(targets, _), Trend::Constant(list)) if targets.len() == 1 => {
                let mut cycle = STEADY;
                for index in 0..Store::len(list) {
                    frame[targets[0].slot] = Trend::Constant(self.machine.store.items(list)[index]);
                    cycle = cycle.with(self.cycle_of_loop(later, element, frame)?)?;
                }
                Ok(cycle)
            }
            (Clause::Let(target, _), bound @ (Trend::Linear(_) | Trend::Constant(_))) => {
                frame[target.slot] = bound;
                self.cycle_of_loop(later, element, frame)
            }
            (_, source) => {
                let cycle = source.cycle()?;
                for target in clause.targets() {
                    frame[target.slot] = Trend::Repeats(cycle);
                }
                cycle.with(self.cycle_of_loop(later, element, frame)?)
            }
        }
    }

    /// An operation with some operand that does not repeat.
    fn combine(&mut self, expr: &Expr, operands: &[Trend]) -> Attempt<Trend> {
        let affine = |place: usize| operands[place].as_affine().ok_or(NO_REPEAT);
        let op = match &expr.kind {
            Kind::Call(id, _) => return self.call(*id, operands),
            Kind::Make(game, _) => return self.heap(*game, operands),
            Kind::Op(op, _) => *op,
            Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Fold(..)
            | Kind::Fail(..) => return Err(NO_REPEAT),
        };
        match op {
            Op::Arithmetic(operator) => affine(0)?.arithmetic(operator, affine(1)?),
            // Two lines cross at most once.
            Op::Compare(_) => {
                let difference = affine(0)?.plus_times(affine(1)?, -1);
                Ok(Trend::Repeats(difference.past(0)))
            }
            // A line leaves a finite collection for good.
            Op::In => {
                let line = affine(0)?;
                let collection = operands[1].as_constant().ok_or(NO_REPEAT)?;
                let mut cycle = STEADY;
                for &member in self.machine.store.items(collection) {
                    cycle = cycle.with(line.past(member.into()))?;
                }
                Ok(Trend::Repeats(cycle))
            }
            // By the sum theorem, the value of a sum is a function of the values of its parts.
            Op::Game(GameOp::Add) => {
                self.uses_sums = true;
                let left = operands[0].cycle_of_value()?;
                let right = operands[1].cycle_of_value()?;
                Ok(Trend::Heaps(left.with(right)?))
            }
            Op::Game(GameOp::Grundy(Convention::Normal) | GameOp::Outcome(Convention::Normal)) => {
                Ok(Trend::Repeats(operands[0].cycle_of_value()?))
            }
            Op::Measure(_) | Op::Fraction(_) | Op::Collection(_) | Op::Domain(_) | Op::Game(_) => {
                Err(NO_REPEAT)
            }
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Trend]) -> Attempt<Trend> {
        let function = &self.program.functions[id.0];
        if function.is_recursive {
            return Err(NO_REPEAT);
        }
        let mut frame = arguments.to_vec();
        frame.resize(function.frame, Trend::Constant(0));
        // An argument that the body ignores is still evaluated, and may fail. A linear one never does.
        let mut of_arguments = STEADY;
        for argument in arguments {
            if argument.as_affine().is_none() {
                of_arguments = of_arguments.with(argument.cycle_of_value()?)?;
            }
        }
        let none_can_fail = arguments.iter().all(|each| each.as_affine().is_some());
        match self.trend(&function.body, &mut frame)? {
            Trend::Heaps(cycle) => Ok(Trend::Heaps(cycle.with(of_arguments)?)),
            linear @ Trend::Linear(_) if none_can_fail => Ok(linear),
            Trend::Linear(_) => Err(NO_REPEAT),
            Trend::Constant(_) => Ok(Trend::Repeats(of_arguments)),
            Trend::Repeats(cycle) => Ok(Trend::Repeats(cycle.with(of_arguments)?)),
        }
    }

    fn period_of(&mut self, position: &Expr, heap: Target) -> Attempt<Period> {
        let period_in = |derivation: &Arc<Derivation>| {
            let Rule::Window { window, .. } = derivation.rule() else {
                return None;
            };
            (window.position == *position).then_some(window.found)
        };
        // The latest is the likeliest, and there may be one for each of many assignments.
        if let Some(found) = self
            .windows
            .iter()
            .rev()
            .take(MOST_WINDOWS_RECALLED)
            .find_map(period_in)
        {
            return Ok(found);
        }
        let rule = periodic_rule(self.machine, position)?
            .filter(is_in_reach)
            .ok_or(NO_REPEAT)?;
        match prove_period(self.program, self.machine, position, usize::MAX).map_err(Obstacle::from)
        {
            Ok(Some(derivation)) => {
                let found = period_in(&derivation).ok_or(NO_REPEAT);
                self.windows.push(derivation);
                found
            }
            Err(obstacle) if !obstacle.is_lack_of_effort() => Err(obstacle),
            Ok(None) | Err(_) => Err(no_period(
                self.machine,
                rule,
                &self.program.print(position, &[heap]),
            )),
        }
    }

    /// A heap that grows with n, in a library game whose rule is fixed.
    fn heap(&mut self, game: GameId, arguments: &[Trend]) -> Attempt<Trend> {
        let signature = &self.program.signatures[game.0 as usize];
        let is_heap_game = matches!(
            signature.native.map(Native::method),
            Some(Method::Heap(
                HeapMoves::GivenTakes | HeapMoves::GivenCode | HeapMoves::Code(_)
            ))
        );
        let [rule_arguments @ .., Trend::Linear(size)] = arguments else {
            return Err(NO_REPEAT);
        };
        if !is_heap_game || size.slope < 0 {
            return Err(NO_REPEAT);
        }
        let heap = Target::new("n", 0, Type::Number);
        let mut fixed = Vec::new();
        for (argument, ty) in rule_arguments.iter().zip(&signature.parameters) {
            let word = argument.as_constant().ok_or(NO_REPEAT)?;
            let witness = Witness::of_plain(&self.machine.store, word, ty);
            fixed.push(
                witness
                    .and_then(|witness| witness.to_expr(ty))
                    .ok_or(NO_REPEAT)?,
            );
        }
        let found = self.period_of(
            &Expr::position(game, [fixed, vec![heap.read()]].concat()),
            heap,
        )?;
        let in_period = size.past(found.preperiod as i128 - 1);
        Ok(Trend::Heaps(in_period.with_period(found.period as i128)?))
    }
}
