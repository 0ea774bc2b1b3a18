//! The rule of repetition: if a whole claim repeats in one variable from some point on, the cases up to the end of its
//! first period stand for all, and they are run. Other variables must be finite, and are taken value by value.

use std::sync::Arc;

use super::derivation::{self, Decision, Derivation, Repetition, Rule};
use super::trends::{Affine, Cycle, NO_REPEAT, Trend, TrendFinder};
use crate::domain::{Domain, Extent, Numbers, Walk};
use crate::eval::{Assumption, Conditions, Judgement, Machine};
use crate::file::Basis;
use crate::prove::lower::Witness;
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{DomainOp, Kind, Op, Slot, Statement, Variable};
use crate::value::{Type, Word};

const MOST_CASES: i128 = 1 << 22;
const MOST_ASSIGNMENTS: usize = 1 << 16;

/// The first variable whose range is written with no end, or else the last that is a number.
fn repeating_variable(statement: &Statement) -> Option<Slot> {
    let has_no_end = |variable: &Variable| matches!(&variable.domain.kind, Kind::Op(Op::Domain(DomainOp::Range), ends) if ends.len() == 1);
    let is_number = |variable: &Variable| variable.ty == Type::Number;
    let variables = &statement.variables;
    let first_endless = variables.iter().position(has_no_end);
    first_endless.or_else(|| variables.iter().rposition(is_number))
}

/// A value for each variable but the repeating one, whose slot holds 0, and the range that it then has.
struct OtherValues {
    values: Vec<Word>,
    range: Numbers,
}

impl OtherValues {
    fn bind(&self, machine: &mut Machine) {
        for (slot, &value) in self.values.iter().enumerate() {
            machine.set(slot, value);
        }
    }

    fn followed_by(&self, value: Word, range: Numbers) -> OtherValues {
        let values = [&self.values[..], &[value]].concat();
        OtherValues { values, range }
    }
}

fn assignments(
    statement: &Statement,
    repeating: Slot,
    machine: &mut Machine,
) -> Attempt<Vec<OtherValues>> {
    let mut found = vec![OtherValues {
        values: Vec::new(),
        range: Numbers::between(0, None),
    }];
    for (slot, variable) in statement.variables.iter().enumerate() {
        let inputs = variable.domain.free_slots();
        if inputs.iter().any(|&(input, _)| input == repeating) {
            return Err(NO_REPEAT);
        }
        let code = machine.compile_domain(&variable.domain);
        let mut longer = Vec::new();
        for earlier in found {
            earlier.bind(machine);
            let domain = code.run(machine)?;
            if slot == repeating {
                let Domain::Numbers(range @ Numbers { step: 1, .. }) = domain else {
                    return Err(NO_REPEAT);
                };
                longer.push(earlier.followed_by(0, range));
                continue;
            }
            let mut keep = |machine: &mut Machine, value: Word| {
                let value = machine.store.persist(value, &variable.ty)?;
                longer.push(earlier.followed_by(value, earlier.range));
                Ok(longer.len() <= MOST_ASSIGNMENTS)
            };
            let is_finite = domain.extent() != Extent::Infinite;
            if !is_finite || !Walk::freeing().all(&domain, machine, &mut keep)? {
                return Err(NO_REPEAT);
            }
        }
        found = longer;
    }
    Ok(found)
}

/// The cycle of all that the evaluator runs in a case.
fn cycle_of_case(
    finder: &mut TrendFinder<'_>,
    statement: &Statement,
    frame: &mut Vec<Trend>,
    mut cycle: Cycle,
) -> Attempt<Cycle> {
    for (_, premise) in &statement.premises {
        let trend = finder.trend(premise, frame)?;
        if let Trend::Constant(0) = trend {
            return Ok(cycle);
        }
        cycle = cycle.with(trend.cycle()?)?;
    }
    for claim in &statement.claims {
        if let Some(premise) = &claim.premise {
            let trend = finder.trend(premise, frame)?;
            if let Trend::Constant(0) = trend {
                continue;
            }
            cycle = cycle.with(trend.cycle()?)?;
        }
        cycle = cycle.with(finder.trend(&claim.conclusion, frame)?.cycle()?)?;
    }
    Ok(cycle)
}

/// The cases that stand for all those of one assignment.
struct FirstPeriod {
    others: OtherValues,
    cycle: Cycle,
    heaps: std::ops::RangeInclusive<Word>,
}

fn first_periods(
    finder: &mut TrendFinder<'_>,
    statement: &Statement,
    repeating: Slot,
) -> Attempt<Vec<FirstPeriod>> {
    let mut found = Vec::new();
    for others in assignments(statement, repeating, finder.machine)? {
        let Numbers { low, high, .. } = others.range;
        let mut frame: Vec<Trend> = others.values.iter().copied().map(Trend::Constant).collect();
        frame.resize(statement.frame, Trend::Constant(0));
        frame[repeating] = Trend::Linear(Affine::IDENTITY);
        let cycle = cycle_of_case(
            finder,
            statement,
            &mut frame,
            Cycle::steady_from(low.into()),
        )?;
        let end_of_period = cycle.start + cycle.period - 1;
        let last = high.map_or(end_of_period, |high| end_of_period.min(high.into()));
        if last - i128::from(low) > MOST_CASES {
            return Err(NO_REPEAT);
        }
        let last = Word::try_from(last).or(Err(NO_REPEAT))?;
        found.push(FirstPeriod {
            others,
            cycle,
            heaps: low..=last,
        });
    }
    Ok(found)
}

/// Runs the cases that stand for all. `None` if one fails whose values cannot be handed on.
fn run_first_periods(
    first_periods: &[FirstPeriod],
    statement: &Statement,
    repeating: Slot,
    machine: &mut Machine,
) -> Attempt<Option<Decision>> {
    let conditions = Conditions::compile(statement, machine);
    let mut decision = Decision::Vacuous;
    for FirstPeriod { others, heaps, .. } in first_periods {
        others.bind(machine);
        for heap in heaps.clone() {
            machine.set(repeating, heap);
            match conditions.judge(0, machine)? {
                Judgement::NotCounted => {}
                Judgement::Holds => decision = Decision::Holds { has_case: true },
                Judgement::Fails(_) => return Ok(failure_here(statement, machine)),
            }
        }
    }
    Ok(Some(decision))
}

fn failure_here(statement: &Statement, machine: &Machine) -> Option<Decision> {
    let mut case = Vec::new();
    for (slot, variable) in statement.variables.iter().enumerate() {
        case.push(Witness::of_plain(
            &machine.store,
            machine.get(slot),
            &variable.ty,
        )?);
    }
    let is_least = case.len() == 1;
    Some(Decision::Fails { case, is_least })
}

/// `None` if the method does not apply.
pub fn decide_by_periods(
    statement: &Statement,
    machine: &mut Machine,
) -> Attempt<Option<Arc<Derivation>>> {
    let games = &statement.program.signatures;
    let has_library_game = games.iter().any(|game| game.native.is_some());
    if statement.basis == Basis::Definition || !has_library_game || statement.program.has_draws {
        return Ok(None);
    }
    let Some(repeating) = repeating_variable(statement) else {
        return Ok(None);
    };
    let mut finder = TrendFinder {
        program: &statement.program,
        machine,
        windows: Vec::new(),
        uses_sums: false,
    };
    let first_periods = match first_periods(&mut finder, statement, repeating) {
        Err(obstacle @ Obstacle::NoPeriod { .. }) => return Err(obstacle),
        Ok(first_periods) if !finder.windows.is_empty() => first_periods,
        _ => return Ok(None),
    };
    let (windows, uses_sums) = (finder.windows, finder.uses_sums);
    let Some(decision) = run_first_periods(&first_periods, statement, repeating, machine)? else {
        return Ok(None);
    };
    let mut assumes = machine.assumptions.listed();
    if uses_sums {
        assumes.insert(Assumption::SumTheorem);
    }
    // The periods are part of this proof, not premises of it.
    assumes.remove(&Assumption::ProvedPeriod);
    let run = |FirstPeriod { cycle, heaps, .. }: &FirstPeriod| derivation::FirstPeriod {
        start: cycle.start,
        period: cycle.period,
        last: *heaps.end(),
    };
    let repetition = Repetition {
        variable: repeating,
        runs: first_periods.iter().map(run).collect(),
    };
    let derivation = Derivation::new(statement, Rule::Repetition(repetition), windows);
    Ok(Some(Arc::new(
        derivation.deciding(decision).assuming(assumes),
    )))
}
