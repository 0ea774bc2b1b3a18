//! Decides a claim in one variable from the proved periods of the heap games in it.
//!
//! Each expression is classed by how it behaves for large n. If the whole claim repeats from some point on, then
//! the cases up to the end of its first period stand for all.

use super::{Attempt, Case, Finding, Obstacle, Proof, outside};
use crate::base::words::grouped;
use crate::base::{Limit, with_stack};
use crate::domain::{Domain, Numbers};
use crate::eval::numbers::gcd;
use crate::eval::{Assumption, Conditions, Judgement, Machine};
use crate::file::Basis;
use crate::solve::HeapRule;
use crate::solve::period::Period;
use crate::typing::*;
use crate::value::{GameId, Native, Store, Type, Word};

const LONGEST_PERIOD: i128 = 1 << 26;
const LONGEST_WINDOW: usize = 1 << 26;
const MOST_CASES: i128 = 1 << 22;

#[derive(Clone, Copy)]
enum Trend {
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
struct Cycle {
    start: i128,
    period: i128,
}

const STEADY: Cycle = Cycle { start: i128::MIN, period: 1 };

struct Analysis<'a> {
    program: &'a Program,
    machine: &'a mut Machine,
    details: Vec<String>,
    uses_sums: bool,
    /// Whether the search for a period failed, which no other method would get past.
    lacks_period: bool,
}

/// A rule that takes a huge number of chips has a window that no run could fill, and is left to induction.
pub fn may_prove_period(rule: &HeapRule) -> bool {
    rule.window().is_some_and(|window| window.end(0, 1) <= LONGEST_WINDOW)
}

/// A rule's period, and its values up to the end of the first.
pub fn proved_period(machine: &mut Machine, rule: HeapRule, title: &str) -> Attempt<(Period, Vec<i64>)> {
    match machine.period(rule.clone(), usize::MAX) {
        Ok((Some(period), values)) => {
            Ok((period, values[..period.preperiod + period.period].iter().map(|&value| value.into()).collect()))
        }
        Err(stop) if stop.limit() != Some(Limit::Effort) => Err(stop.into()),
        _ => {
            machine.store.meter.allow(10_000);
            let heaps = machine.period(rule, 0)?.1.len() as u64;
            outside(format!("the first {} values of {title} prove no period (--effort looks further)", grouped(heaps)))
        }
    }
}

pub fn describe_period(title: &str, found: Period) -> String {
    format!("{title} has period {} from {}: {}", found.period, found.preperiod, found.describe_window())
}

fn unfit<T>() -> Attempt<T> {
    outside("the claim does not repeat")
}

impl Cycle {
    fn with(self, other: Cycle) -> Attempt<Cycle> {
        let period = self.period / gcd(self.period as u128, other.period as u128) as i128 * other.period;
        if period > LONGEST_PERIOD { unfit() } else { Ok(Cycle { start: self.start.max(other.start), period }) }
    }

    /// From where a line is beyond `bound` for good.
    fn past(slope: i128, offset: i128, bound: i128) -> Cycle {
        Cycle { start: ((bound - offset) * slope.signum()).div_euclid(slope.abs()) + 1, period: 1 }
    }
}

impl Trend {
    fn cycle(self) -> Attempt<Cycle> {
        match self {
            Trend::Constant(_) => Ok(STEADY),
            Trend::Repeats(cycle) => Ok(cycle),
            _ => unfit(),
        }
    }

    fn line(self) -> Option<(i128, i128)> {
        match self {
            Trend::Constant(constant) => Some((0, constant.into())),
            Trend::Line { slope, offset } => Some((slope, offset)),
            _ => None,
        }
    }
}

fn together(trends: &[Trend]) -> Attempt<Cycle> {
    trends.iter().try_fold(STEADY, |cycle, trend| cycle.with(trend.cycle()?))
}

impl Analysis<'_> {
    fn trend(&mut self, expr: &Expr, frame: &mut Vec<Trend>) -> Attempt<Trend> {
        self.machine.store.meter.spend(500)?;
        let inputs: Vec<(Slot, Trend)> = expr.free_slots().into_iter().map(|(slot, _)| (slot, frame[slot])).collect();
        let constant =
            |&(slot, trend): &(Slot, Trend)| if let Trend::Constant(word) = trend { Some((slot, word)) } else { None };
        if let Some(slots) = inputs.iter().map(constant).collect::<Option<Vec<_>>>() {
            let evaluate = |machine: &mut Machine| {
                machine.evaluate_with(expr, frame.len(), &slots).and_then(|word| machine.store.persist(word, &expr.ty))
            };
            return Ok(Trend::Constant(self.machine.with_scratch(evaluate)?));
        } else if let Ok(cycle) = together(&inputs.iter().map(|input| input.1).collect::<Vec<_>>()) {
            return Ok(Trend::Repeats(cycle));
        }
        with_stack(|| match &expr.kind {
            Kind::Slot(slot) => Ok(frame[*slot]),
            Kind::Let(slot, parts) => {
                frame[*slot] = self.trend(&parts[0], frame)?;
                let bound = if frame[*slot].line().is_some() { STEADY } else { frame[*slot].cycle()? };
                let body = self.trend(&parts[1], frame)?;
                Ok(Trend::Repeats(bound.with(body.cycle()?)?))
            }
            Kind::Fold(_, looped) => self.repeating_loop(&looped.clauses, &looped.element, frame).map(Trend::Repeats),
            _ => {
                let trends =
                    expr.children().into_iter().map(|child| self.trend(child, frame)).collect::<Attempt<Vec<_>>>()?;
                together(&trends).map(Trend::Repeats).or_else(|_| self.combine(expr, &trends))
            }
        })
    }

    fn repeating_loop(&mut self, clauses: &[Clause], element: &Expr, frame: &mut Vec<Trend>) -> Attempt<Cycle> {
        let Some((clause, rest)) = clauses.split_first() else { return self.trend(element, frame)?.cycle() };
        match (clause, self.trend(clause.expr(), frame)?) {
            (Clause::If(_), Trend::Constant(0)) => Ok(STEADY),
            (Clause::For(targets, _), Trend::Constant(list)) if targets.len() == 1 => {
                (0..Store::len(list)).try_fold(STEADY, |cycle, index| {
                    frame[targets[0].slot] = Trend::Constant(self.machine.store.items(list)[index]);
                    cycle.with(self.repeating_loop(rest, element, frame)?)
                })
            }
            (Clause::Let(target, _), line @ Trend::Line { .. }) => {
                frame[target.slot] = line;
                self.repeating_loop(rest, element, frame)
            }
            (_, source) => {
                let cycle = source.cycle()?;
                clause.targets().iter().for_each(|target| frame[target.slot] = Trend::Repeats(cycle));
                cycle.with(self.repeating_loop(rest, element, frame)?)
            }
        }
    }

    /// An operation with some operand that does not repeat.
    fn combine(&mut self, expr: &Expr, trends: &[Trend]) -> Attempt<Trend> {
        let lines: Option<Vec<(i128, i128)>> = trends.iter().map(|trend| trend.line()).collect();
        let line = |slope: i128, offset: i128| match (Word::try_from(slope), Word::try_from(offset)) {
            (Ok(0), Ok(constant)) => Ok(Trend::Constant(constant)),
            (Ok(_), Ok(_)) => Ok(Trend::Line { slope, offset }),
            _ => unfit(),
        };
        let valued = |trend: &Trend| if let Trend::Heaps(cycle) = trend { Ok(*cycle) } else { trend.cycle() };
        match (&expr.kind, lines.as_deref()) {
            (Kind::Call(id, _), _) if !self.program.functions[id.0].is_recursive => {
                let function = &self.program.functions[id.0];
                let mut frame =
                    trends.iter().copied().chain(std::iter::repeat(Trend::Constant(0))).take(function.frame).collect();
                // An argument that the body ignores is still evaluated, and may fail.
                let arguments = trends.iter().filter_map(|trend| valued(trend).ok()).try_fold(STEADY, Cycle::with)?;
                match self.trend(&function.body, &mut frame)? {
                    Trend::Heaps(cycle) => cycle.with(arguments).map(Trend::Heaps),
                    line @ Trend::Line { .. } if lines.is_some() => Ok(line),
                    other => other.cycle()?.with(arguments).map(Trend::Repeats),
                }
            }
            (Kind::Op(Op::Arithmetic(operator), _), Some(&[(a, b), (c, d)])) => match operator {
                Arithmetic::Add => line(a + c, b + d),
                Arithmetic::Subtract => line(a - c, b - d),
                Arithmetic::Multiply if a == 0 || c == 0 => line(a * d + b * c, b * d),
                Arithmetic::Remainder if c == 0 && d != 0 => {
                    STEADY.with(Cycle { period: d.abs(), ..STEADY }).map(Trend::Repeats)
                }
                _ => unfit(),
            },
            (Kind::Op(Op::Compare(_), _), Some(&[(a, b), (c, d)])) => {
                Ok(Trend::Repeats(if a == c { STEADY } else { Cycle::past(a - c, b, d) }))
            }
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
            (Kind::Make(game, _), Some([rule @ .., (slope @ 1.., offset)])) if rule.iter().all(|line| line.0 == 0) => {
                self.heap(*game, rule.iter().map(|line| line.1 as Word).collect(), *slope, *offset)
            }
            (Kind::Op(Op::Game(GameOp::Add), _), _) => {
                self.uses_sums = true;
                valued(&trends[0])?.with(valued(&trends[1])?).map(Trend::Heaps)
            }
            (Kind::Op(Op::Game(GameOp::Grundy(Convention::Normal) | GameOp::Outcome(Convention::Normal)), _), _) => {
                valued(&trends[0]).map(Trend::Repeats)
            }
            _ => unfit(),
        }
    }

    fn heap(&mut self, game: GameId, mut arguments: Vec<Word>, slope: i128, offset: i128) -> Attempt<Trend> {
        let signature = &self.program.signatures[game.0 as usize];
        if !matches!(signature.native, Some(Native::Subtraction | Native::Octal | Native::Named(_))) {
            return unfit();
        }
        arguments.push(0);
        let empty = self.machine.make(game, &arguments)?;
        let Some((rule, _)) = self.machine.as_heap(empty)?.filter(|heap| may_prove_period(&heap.0)) else {
            return unfit();
        };
        let title = self.machine.store.show_position(empty).replace("0)", "n)");
        let (period, _) = proved_period(self.machine, rule, &title).inspect_err(|_| self.lacks_period = true)?;
        let detail = describe_period(&title, period);
        self.details.extend((!self.details.contains(&detail)).then_some(detail));
        Cycle::past(slope, offset, period.preperiod as i128 - 1)
            .with(Cycle { period: period.period as i128, ..STEADY })
            .map(Trend::Heaps)
    }

    /// The first and the last case that need to be run.
    fn window(&mut self, statement: &Statement) -> Attempt<(Word, Word)> {
        let [variable] = &statement.variables[..] else { return unfit() };
        let domain = self.machine.compile_domain(&variable.domain).run(self.machine)?;
        let Domain::Numbers(Numbers { low, high, step: 1 }) = domain else { return unfit() };
        let mut frame = vec![Trend::Line { slope: 1, offset: 0 }; statement.frame];
        let claims = statement.claims.iter().flat_map(|claim| claim.premise.iter().chain([&claim.conclusion]));
        let mut cycle = Cycle { start: low.into(), period: 1 };
        for condition in statement.premises.iter().map(|premise| &premise.1).chain(claims) {
            cycle = cycle.with(self.trend(condition, &mut frame)?.cycle()?)?;
        }
        let last = (cycle.start + cycle.period - 1).min(high.map_or(i128::MAX, i128::from));
        if self.details.is_empty() || last - i128::from(low) > MOST_CASES {
            return unfit();
        }
        self.details.push(format!(
            "so the claim repeats with period {} from {}, and is decided by the cases up to {last}",
            cycle.period, cycle.start
        ));
        Word::try_from(last).map_or_else(|_| unfit(), |last| Ok((low, last)))
    }
}

/// `None` if the method does not apply.
pub fn decide(statement: &Statement, machine: &mut Machine) -> Option<Finding> {
    if statement.basis == Basis::Definition {
        return None;
    }
    let mut analysis =
        Analysis { program: &statement.program, machine, details: Vec::new(), uses_sums: false, lacks_period: false };
    let (first, last) = match analysis.window(statement) {
        Ok(window) => window,
        Err(obstacle) => return analysis.lacks_period.then(|| obstacle.into()),
    };
    let Analysis { details, uses_sums, .. } = analysis;
    let conditions = Conditions::compile(statement, machine);
    let case = |n: Word| Case {
        shown: vec![n.to_string()],
        values: Some(vec![Expr::new(Kind::Constant(n), Type::Number, &statement.variables[0].span)]),
    };
    let (mut has_case, mut failure) = (false, None);
    for n in first..=last {
        machine.set(0, n);
        match conditions.judge(0, machine) {
            Ok(Judgement::NotCounted) => {}
            Ok(Judgement::Holds) => has_case = true,
            Ok(Judgement::Fails(_)) => {
                failure = Some(n);
                break;
            }
            Err(stop) => {
                return Some(Finding::Unknown { obstacle: Obstacle::Stopped(stop).into(), suspect: Some(case(n)) });
            }
        }
    }
    let mut assumes = machine.assumptions.listed();
    assumes.extend(uses_sums.then_some(Assumption::SumTheorem));
    // The periods are part of this proof, not premises of it.
    assumes.remove(&Assumption::ProvedPeriod);
    let proof = Proof { method: "period", details, assumes };
    Some(match failure {
        Some(n) => Finding::Refuted { case: case(n), is_least: true, proof },
        None if has_case => Finding::Proved(proof),
        None => Finding::Vacuous,
    })
}
