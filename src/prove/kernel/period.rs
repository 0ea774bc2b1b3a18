//! The rule of periods: a heap game whose values repeat over a long enough window repeats for ever.
//!
//! If a whole claim then repeats in one variable from some point on, the cases up to the end of its first period
//! stand for all, and they are run. Other variables must be finite, and are taken value by value.

use super::decide::Decision;
use super::theorem::{Method, Theorem};
use super::trends::{Cycle, NO_REPEAT, Trend, TrendFinder, may_prove_period, proved_period};
use crate::base::words::{counted, joined};
use crate::domain::{Domain, Extent, Numbers, Walk};
use crate::eval::{Assumption, Conditions, Judgement, Machine};
use crate::file::Basis;
use crate::prove::formula::{Relation, Term, Var};
use crate::prove::lower::{FamilyId, Law, Question, Subject, Witness, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{DomainOp, Kind, Op, Slot, Statement};
use crate::value::{Position, Type, Word};

const MOST_CASES: i128 = 1 << 22;
const MOST_ASSIGNMENTS: usize = 1 << 16;
/// Automata for longer tables cost more than a lemma's budget.
const LONGEST_TABLE: usize = 2_000;
const MOST_PERIODS_SHOWN: usize = 3;

/// The law of a family that is one heap of a library game with a period. `None` for any other family.
pub fn law_by_period(workspace: &mut Workspace<'_>, id: FamilyId) -> Attempt<Option<Theorem<Law>>> {
    let (family, empty) = (workspace.family(id), workspace.member_of(id, &[0]));
    let (title, is_one_heap) = (family.title.clone(), family.is_one_heap());
    let machine = &mut workspace.machine;
    if !is_one_heap || machine.basis() == Basis::Definition {
        return Ok(None);
    }
    let Ok(empty) = machine.with_scratch(|machine| empty.to_word(&Type::Position, machine)) else {
        return Ok(None);
    };
    let Some((rule, _)) = machine
        .as_heap(Position(empty))?
        .filter(|heap| may_prove_period(&heap.0))
    else {
        return Ok(None);
    };
    let (found, values, step) = proved_period(machine, rule, &title)?;
    if values.len() > LONGEST_TABLE {
        return Err(Obstacle::TooLarge(
            "the period of a game in it is too long for automata",
        ));
    }
    let (heap, result) = (Var::fresh(), Var::fresh());
    let place =
        Term::from(heap).place_in_first_period(found.preperiod as i128, found.period as i128);
    let relation = Relation::new([heap, result], place.look_up(&values).equals(result));
    let law = Law {
        subject: Subject::Family(id),
        question: Question::NORMAL_VALUE,
        relation,
    };
    Ok(Some(Theorem::new(law, Method::Period, vec![step])))
}

/// The variable that runs over the longest range, going by how the ranges are written.
fn repeating_variable(statement: &Statement) -> Option<Slot> {
    let ends = |slot: &Slot| match &statement.variables[*slot].domain.kind {
        Kind::Op(Op::Domain(DomainOp::Range), ends) => Some(ends.len()),
        _ => None,
    };
    let slots = 0..statement.variables.len();
    slots.clone().find(|slot| ends(slot) == Some(1)).or(slots
        .rev()
        .find(|&slot| statement.variables[slot].ty == Type::Number))
}

/// Every assignment of the other variables, with the domain that the repeating one then has.
fn assignments(
    statement: &Statement,
    repeating: Slot,
    machine: &mut Machine,
) -> Attempt<Vec<(Vec<Word>, Numbers)>> {
    let mut found = vec![(Vec::new(), Numbers::between(0, None))];
    for (slot, variable) in statement.variables.iter().enumerate() {
        if variable
            .domain
            .free_slots()
            .iter()
            .any(|free| free.0 == repeating)
        {
            return Err(NO_REPEAT);
        }
        let (code, mut longer) = (machine.compile_domain(&variable.domain), Vec::new());
        for (values, range) in found {
            values
                .iter()
                .enumerate()
                .for_each(|(slot, &value)| machine.set(slot, value));
            match code.run(machine)? {
                Domain::Numbers(own @ Numbers { step: 1, .. }) if slot == repeating => {
                    longer.push(([values, vec![0]].concat(), own))
                }
                domain if slot == repeating || domain.extent() == Extent::Infinite => {
                    return Err(NO_REPEAT);
                }
                domain => {
                    let is_whole =
                        Walk::freeing().all(&domain, machine, &mut |machine, value| {
                            longer.push((
                                [&values[..], &[machine.store.persist(value, &variable.ty)?]]
                                    .concat(),
                                range,
                            ));
                            Ok(longer.len() <= MOST_ASSIGNMENTS)
                        })?;
                    is_whole.then_some(()).ok_or(NO_REPEAT)?;
                }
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
        match finder.trend(premise, frame)? {
            Trend::Constant(0) => return Ok(cycle),
            trend => cycle = cycle.with(trend.cycle()?)?,
        }
    }
    for claim in &statement.claims {
        let applies = claim
            .premise
            .as_ref()
            .map_or(Ok(Trend::Constant(1)), |premise| {
                finder.trend(premise, frame)
            })?;
        if !matches!(applies, Trend::Constant(0)) {
            cycle = cycle
                .with(applies.cycle()?)?
                .with(finder.trend(&claim.conclusion, frame)?.cycle()?)?;
        }
    }
    Ok(cycle)
}

/// The cases that stand for all those of one assignment.
struct FirstPeriod {
    values: Vec<Word>,
    cycle: Cycle,
    heaps: std::ops::RangeInclusive<Word>,
}

fn first_periods(
    finder: &mut TrendFinder<'_>,
    statement: &Statement,
    repeating: Slot,
) -> Attempt<Vec<FirstPeriod>> {
    let mut found = Vec::new();
    for (values, range) in assignments(statement, repeating, finder.machine)? {
        let mut frame: Vec<Trend> = values.iter().map(|&value| Trend::Constant(value)).collect();
        frame.resize(statement.frame, Trend::Constant(0));
        frame[repeating] = Trend::Line {
            slope: 1,
            offset: 0,
        };
        let cycle = cycle_of_case(
            finder,
            statement,
            &mut frame,
            Cycle {
                start: range.low.into(),
                period: 1,
            },
        )?;
        let last = (cycle.start + cycle.period - 1).min(range.high.map_or(i128::MAX, i128::from));
        let last = Word::try_from(last)
            .ok()
            .filter(|_| last - i128::from(range.low) <= MOST_CASES)
            .ok_or(NO_REPEAT)?;
        found.push(FirstPeriod {
            values,
            cycle,
            heaps: range.low..=last,
        });
    }
    Ok(found)
}

fn steps_of(
    mut periods: Vec<String>,
    first_periods: &[FirstPeriod],
    statement: &Statement,
    repeating: Slot,
) -> Vec<String> {
    let last_step = if let [FirstPeriod { cycle, heaps, .. }] = first_periods {
        format!(
            "so the claim repeats with period {} from {}, and is decided by the cases up to {}",
            cycle.period,
            cycle.start,
            heaps.end()
        )
    } else {
        let others = statement
            .variables
            .iter()
            .enumerate()
            .filter(|&(slot, _)| slot != repeating);
        format!(
            "so for each of the {} of {} the claim repeats in {}, and is decided by its first period",
            counted(first_periods.len() as u64, "value"),
            joined(others.map(|(_, variable)| &variable.name), ", "),
            statement.variables[repeating].name
        )
    };
    if periods.len() > MOST_PERIODS_SHOWN + 1 {
        let hidden = periods.split_off(MOST_PERIODS_SHOWN).len();
        periods.push(format!(
            "and likewise {}",
            counted(hidden as u64, "more game")
        ));
    }
    periods.push(last_step);
    periods
}

/// `None` if the method does not apply.
pub fn decide_by_periods(
    statement: &Statement,
    machine: &mut Machine,
) -> Attempt<Option<Theorem<Decision>>> {
    let has_heap_game = statement
        .program
        .signatures
        .iter()
        .any(|game| game.native.is_some());
    let Some(repeating) = repeating_variable(statement)
        .filter(|_| statement.basis == Basis::Theorems && has_heap_game)
    else {
        return Ok(None);
    };
    let mut finder = TrendFinder {
        program: &statement.program,
        machine,
        steps: Vec::new(),
        uses_sums: false,
    };
    let first_periods = match first_periods(&mut finder, statement, repeating) {
        Err(obstacle @ Obstacle::NoPeriod { .. }) => return Err(obstacle),
        Ok(first_periods) if !finder.steps.is_empty() => first_periods,
        _ => return Ok(None),
    };
    let TrendFinder {
        steps, uses_sums, ..
    } = finder;
    let conditions = Conditions::compile(statement, machine);
    let mut decision = Decision::Vacuous;
    'cases: for FirstPeriod { values, heaps, .. } in &first_periods {
        values
            .iter()
            .enumerate()
            .for_each(|(slot, &value)| machine.set(slot, value));
        for heap in heaps.clone() {
            machine.set(repeating, heap);
            match conditions.judge(0, machine)? {
                Judgement::NotCounted => {}
                Judgement::Holds => decision = Decision::Holds { has_case: true },
                Judgement::Fails(_) => {
                    let variables = statement.variables.iter().enumerate();
                    let case: Option<_> = variables
                        .map(|(slot, variable)| {
                            Witness::of_plain(&machine.store, machine.get(slot), &variable.ty)
                        })
                        .collect();
                    let Some(case) = case else { return Ok(None) };
                    decision = Decision::Fails {
                        case,
                        is_least: statement.variables.len() == 1,
                    };
                    break 'cases;
                }
            }
        }
    }
    let mut assumes = machine.assumptions.listed();
    assumes.extend(uses_sums.then_some(Assumption::SumTheorem));
    // The periods are part of this proof, not premises of it.
    assumes.remove(&Assumption::ProvedPeriod);
    Ok(Some(
        Theorem::new(
            decision,
            Method::Period,
            steps_of(steps, &first_periods, statement, repeating),
        )
        .assuming(assumes),
    ))
}
