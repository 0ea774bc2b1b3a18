//! How an expression in one variable n behaves for large n: constant, linear, or repeating.
//!
//! An expression whose inputs all repeat does so too, since it is a function of them. The other cases are few, and
//! each stands in `combine` with its reason.

use crate::base::words::joined;
use crate::base::{Limit, Metered, cost, with_stack};
use crate::eval::Machine;
use crate::eval::numbers::gcd;
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::solve::HeapRule;
use crate::solve::period::Period;
use crate::typing::*;
use crate::value::{GameId, Native, Store, Word};

const LONGEST_PERIOD: i128 = 1 << 26;
const LONGEST_WINDOW: usize = 1 << 26;
pub const NO_REPEAT: Obstacle = Obstacle::TooLarge("the claim does not repeat");

#[derive(Clone, Copy)]
pub enum Trend {
    Constant(Word),
    /// `slope * n + offset`, where the slope is not 0.
    Line {
        slope: i128,
        offset: i128,
    },
    Repeats(Cycle),
    /// A position whose value in normal play repeats.
    Heaps(Cycle),
}

/// From `start` on, n and `n + period` give the same result, or fail alike.
#[derive(Clone, Copy)]
pub struct Cycle {
    pub start: i128,
    pub period: i128,
}

const STEADY: Cycle = Cycle {
    start: i128::MIN,
    period: 1,
};

pub struct TrendFinder<'a> {
    pub program: &'a Program,
    pub machine: &'a mut Machine,
    /// The periods that were used, in words.
    pub steps: Vec<String>,
    pub uses_sums: bool,
}

/// A rule that takes a huge number of chips has a window that no run could fill, and is left to induction.
pub fn may_prove_period(rule: &HeapRule) -> bool {
    rule.window()
        .is_some_and(|window| window.end(0, 1) <= LONGEST_WINDOW)
}

/// A rule's period, its values up to the end of the first, and the step that tells a reader.
pub fn proved_period(
    machine: &mut Machine,
    rule: HeapRule,
    title: &str,
) -> Attempt<(Period, Vec<i128>, String)> {
    match machine.period(rule.clone(), usize::MAX) {
        Ok((Some(found), values)) => {
            let values = values[..found.preperiod + found.period]
                .iter()
                .map(|&value| value.into())
                .collect();
            let step = format!(
                "{title} has period {} from {}: {}",
                found.period,
                found.preperiod,
                found.describe_window()
            );
            Ok((found, values, step))
        }
        Err(stop) if stop.limit() != Some(Limit::Effort) => Err(stop.into()),
        _ => {
            let heaps = machine
                .beyond_budget(|machine| machine.period(rule, 0).map(|(_, values)| values.len()))?;
            Err(Obstacle::NoPeriod {
                game: title.to_owned(),
                heaps: heaps as u64,
            })
        }
    }
}

impl Cycle {
    /// One that both have.
    pub fn with(self, other: Cycle) -> Attempt<Cycle> {
        let period =
            self.period / gcd(self.period as u128, other.period as u128) as i128 * other.period;
        if period > LONGEST_PERIOD {
            Err(NO_REPEAT)
        } else {
            Ok(Cycle {
                start: self.start.max(other.start),
                period,
            })
        }
    }

    /// From where a line is beyond `bound` for good.
    fn past(slope: i128, offset: i128, bound: i128) -> Cycle {
        Cycle {
            start: ((bound - offset) * slope.signum()).div_euclid(slope.abs()) + 1,
            period: 1,
        }
    }
}

impl Trend {
    pub fn cycle(self) -> Attempt<Cycle> {
        match self {
            Trend::Constant(_) => Ok(STEADY),
            Trend::Repeats(cycle) => Ok(cycle),
            Trend::Line { .. } | Trend::Heaps(_) => Err(NO_REPEAT),
        }
    }

    /// Of a position: the cycle of its value.
    fn cycle_of_value(self) -> Attempt<Cycle> {
        if let Trend::Heaps(cycle) = self {
            Ok(cycle)
        } else {
            self.cycle()
        }
    }

    fn as_line(self) -> Option<(i128, i128)> {
        match self {
            Trend::Constant(constant) => Some((0, constant.into())),
            Trend::Line { slope, offset } => Some((slope, offset)),
            Trend::Repeats(_) | Trend::Heaps(_) => None,
        }
    }

    fn line(slope: i128, offset: i128) -> Attempt<Trend> {
        match (Word::try_from(slope), Word::try_from(offset)) {
            (Ok(0), Ok(constant)) => Ok(Trend::Constant(constant)),
            (Ok(_), Ok(_)) => Ok(Trend::Line { slope, offset }),
            _ => Err(NO_REPEAT),
        }
    }
}

fn together(trends: impl IntoIterator<Item = Trend>) -> Attempt<Cycle> {
    trends
        .into_iter()
        .try_fold(STEADY, |cycle, trend| cycle.with(trend.cycle()?))
}

impl TrendFinder<'_> {
    pub fn trend(&mut self, expr: &Expr, frame: &mut Vec<Trend>) -> Attempt<Trend> {
        self.machine.meter().spend(cost::LOWER)?;
        let inputs: Vec<Slot> = expr
            .free_slots()
            .into_iter()
            .map(|(slot, _)| slot)
            .collect();
        let constant = |&slot: &Slot| {
            if let Trend::Constant(word) = frame[slot] {
                Some((slot, word))
            } else {
                None
            }
        };
        if let Some(slots) = inputs.iter().map(constant).collect::<Option<Vec<_>>>() {
            let evaluate = |machine: &mut Machine| {
                let word = machine.evaluate_with(expr, frame.len(), &slots)?;
                machine.store.persist(word, &expr.ty)
            };
            return Ok(Trend::Constant(self.machine.with_scratch(evaluate)?));
        }
        if let Ok(cycle) = together(inputs.iter().map(|&slot| frame[slot])) {
            return Ok(Trend::Repeats(cycle));
        }
        with_stack(|| match &expr.kind {
            Kind::Slot(slot) => Ok(frame[*slot]),
            Kind::Let(slot, parts) => {
                frame[*slot] = self.trend(&parts[0], frame)?;
                let bound = if frame[*slot].as_line().is_some() {
                    STEADY
                } else {
                    frame[*slot].cycle()?
                };
                bound
                    .with(self.trend(&parts[1], frame)?.cycle()?)
                    .map(Trend::Repeats)
            }
            Kind::Fold(_, looped) => self
                .repeating_loop(&looped.clauses, &looped.element, frame)
                .map(Trend::Repeats),
            _ => {
                let trends: Vec<Trend> = expr
                    .children()
                    .into_iter()
                    .map(|child| self.trend(child, frame))
                    .collect::<Attempt<_>>()?;
                together(trends.iter().copied())
                    .map(Trend::Repeats)
                    .or_else(|_| self.combine(expr, &trends))
            }
        })
    }

    fn repeating_loop(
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
                (0..Store::len(list)).try_fold(STEADY, |cycle, index| {
                    frame[targets[0].slot] = Trend::Constant(self.machine.store.items(list)[index]);
                    cycle.with(self.repeating_loop(later, element, frame)?)
                })
            }
            (Clause::Let(target, _), bound @ (Trend::Line { .. } | Trend::Constant(_))) => {
                frame[target.slot] = bound;
                self.repeating_loop(later, element, frame)
            }
            (_, source) => {
                let cycle = source.cycle()?;
                clause
                    .targets()
                    .iter()
                    .for_each(|target| frame[target.slot] = Trend::Repeats(cycle));
                cycle.with(self.repeating_loop(later, element, frame)?)
            }
        }
    }

    /// An operation with some operand that does not repeat.
    fn combine(&mut self, expr: &Expr, trends: &[Trend]) -> Attempt<Trend> {
        let lines: Option<Vec<(i128, i128)>> = trends.iter().map(|trend| trend.as_line()).collect();
        match (&expr.kind, lines.as_deref()) {
            (Kind::Call(id, _), _) if !self.program.functions[id.0].is_recursive => {
                self.call(*id, trends)
            }
            (Kind::Op(Op::Arithmetic(operator), _), Some(&[(a, b), (c, d)])) => match operator {
                Arithmetic::Add => Trend::line(a + c, b + d),
                Arithmetic::Subtract => Trend::line(a - c, b - d),
                Arithmetic::Multiply if a == 0 || c == 0 => Trend::line(a * d + b * c, b * d),
                Arithmetic::Remainder if c == 0 && d != 0 => STEADY
                    .with(Cycle {
                        period: d.abs(),
                        ..STEADY
                    })
                    .map(Trend::Repeats),
                _ => Err(NO_REPEAT),
            },
            // Two lines cross at most once.
            (Kind::Op(Op::Compare(_), _), Some(&[(a, b), (c, d)])) => {
                Ok(Trend::Repeats(if a == c {
                    STEADY
                } else {
                    Cycle::past(a - c, b, d)
                }))
            }
            // A line leaves a finite collection for good.
            (Kind::Op(Op::In, _), Some(&[(slope, offset), (0, list)])) => {
                let past = |&member: &Word| Cycle::past(slope, offset, member.into());
                self.machine
                    .store
                    .items(list as Word)
                    .iter()
                    .map(past)
                    .try_fold(STEADY, Cycle::with)
                    .map(Trend::Repeats)
            }
            (Kind::Make(game, _), Some([rule @ .., (slope @ 1.., offset)]))
                if rule.iter().all(|line| line.0 == 0) =>
            {
                self.heap(
                    *game,
                    rule.iter().map(|line| line.1 as Word).collect(),
                    *slope,
                    *offset,
                )
            }
            // By the sum theorem, the value of a sum is a function of the values of its parts.
            (Kind::Op(Op::Game(GameOp::Add), _), _) => {
                self.uses_sums = true;
                trends[0]
                    .cycle_of_value()?
                    .with(trends[1].cycle_of_value()?)
                    .map(Trend::Heaps)
            }
            (
                Kind::Op(
                    Op::Game(
                        GameOp::Grundy(Convention::Normal) | GameOp::Outcome(Convention::Normal),
                    ),
                    _,
                ),
                _,
            ) => trends[0].cycle_of_value().map(Trend::Repeats),
            _ => Err(NO_REPEAT),
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &[Trend]) -> Attempt<Trend> {
        let function = &self.program.functions[id.0];
        let mut frame = arguments.to_vec();
        frame.resize(function.frame, Trend::Constant(0));
        // An argument that the body ignores is still evaluated, and may fail. A line never does.
        let of_arguments = arguments
            .iter()
            .filter_map(|trend| trend.cycle_of_value().ok())
            .try_fold(STEADY, Cycle::with)?;
        match self.trend(&function.body, &mut frame)? {
            Trend::Heaps(cycle) => cycle.with(of_arguments).map(Trend::Heaps),
            line @ Trend::Line { .. }
                if arguments
                    .iter()
                    .all(|argument| argument.as_line().is_some()) =>
            {
                Ok(line)
            }
            other => other.cycle()?.with(of_arguments).map(Trend::Repeats),
        }
    }

    fn heap(
        &mut self,
        game: GameId,
        rule_arguments: Vec<Word>,
        slope: i128,
        offset: i128,
    ) -> Attempt<Trend> {
        let signature = &self.program.signatures[game.0 as usize];
        if !matches!(
            signature.native,
            Some(Native::Subtraction | Native::Octal | Native::Named(_))
        ) {
            return Err(NO_REPEAT);
        }
        let shown = rule_arguments
            .iter()
            .zip(&signature.parameters)
            .map(|(&word, ty)| self.machine.store.show(word, ty));
        let title = format!(
            "{}({})",
            signature.name,
            joined(shown.chain(["n".to_owned()]), ", ")
        );
        let empty = self
            .machine
            .make(game, &[rule_arguments, vec![0]].concat())?;
        let (rule, _) = self
            .machine
            .as_heap(empty)?
            .filter(|heap| may_prove_period(&heap.0))
            .ok_or(NO_REPEAT)?;
        let (found, _, step) = proved_period(self.machine, rule, &title)?;
        if !self.steps.contains(&step) {
            self.steps.push(step);
        }
        let in_period = Cycle::past(slope, offset, found.preperiod as i128 - 1);
        in_period
            .with(Cycle {
                period: found.period as i128,
                ..STEADY
            })
            .map(Trend::Heaps)
    }
}
