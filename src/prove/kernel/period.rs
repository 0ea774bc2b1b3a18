//! The rule of periods: a heap game whose values repeat over a long enough window repeats for ever.
//!
//! If a whole claim then repeats in one variable from some point on, the cases up to the end of its first period
//! stand for all, and they are run. Other variables must be finite, and are taken value by value.

use super::decide::Decision;
use super::theorem::{Method, Theorem};
use super::trends::{Affine, Cycle, NO_REPEAT, Trend, TrendFinder, periodic_rule, proved_period};
use crate::base::words::{counted, joined};
use crate::domain::{Domain, Extent, Numbers, Walk};
use crate::eval::{Assumption, Conditions, Judgement, Machine};
use crate::file::Basis;
use crate::prove::formula::{Relation, Term, Var};
use crate::prove::lower::{FamilyId, Law, Question, Subject, Witness, Workspace};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{DomainOp, Kind, Op, Slot, Statement, Variable};
use crate::value::{Position, Type, Word};

const MOST_CASES: i128 = 1 << 22;
const MOST_ASSIGNMENTS: usize = 1 << 16;
/// Automata for longer tables cost more than a lemma's budget.
const LONGEST_TABLE: usize = 2_000;
const MOST_PERIODS_SHOWN: usize = 3;

/// The law of a family that is one heap of a library game with a period. `None` for any other family.
pub fn law_by_period(workspace: &mut Workspace<'_>, id: FamilyId) -> Attempt<Option<Theorem<Law>>> {
    let family = workspace.family(id);
    let empty = workspace.member_of(id, &[0]);
    let title = family.title.clone();
    let is_one_heap = family.is_one_heap();
    let machine = &mut workspace.machine;
    let Some(empty) = empty.filter(|_| is_one_heap && machine.basis() == Basis::Theorems) else {
        return Ok(None);
    };
    let Ok(empty) = machine.with_scratch(|machine| empty.to_word(&Type::Position, machine)) else {
        return Ok(None);
    };
    let Some(rule) = periodic_rule(machine, Position(empty))? else {
        return Ok(None);
    };
    let (found, values, step) = proved_period(machine, rule, &title)?;
    if values.len() > LONGEST_TABLE {
        return Err(Obstacle::TooLarge(
            "the period of a game in it is too long for automata",
        ));
    }
    let heap = Var::fresh();
    let result = Var::fresh();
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
) -> Attempt<Option<Theorem<Decision>>> {
    let games = &statement.program.signatures;
    let has_library_game = games.iter().any(|game| game.native.is_some());
    if statement.basis == Basis::Definition || !has_library_game {
        return Ok(None);
    }
    let Some(repeating) = repeating_variable(statement) else {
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
    let (steps, uses_sums) = (finder.steps, finder.uses_sums);
    let Some(decision) = run_first_periods(&first_periods, statement, repeating, machine)? else {
        return Ok(None);
    };
    let mut assumes = machine.assumptions.listed();
    if uses_sums {
        assumes.insert(Assumption::SumTheorem);
    }
    // The periods are part of this proof, not premises of it.
    assumes.remove(&Assumption::ProvedPeriod);
    let steps = steps_of(steps, &first_periods, statement, repeating);
    let theorem = Theorem::new(decision, Method::Period, steps);
    Ok(Some(theorem.assuming(assumes)))
}
