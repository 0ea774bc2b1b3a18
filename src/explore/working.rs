//! The working of an answer key: the steps that earn marks, with the position's own numbers put in.
//!
//! The answer never rests on it. A piece of working that is too long, or cannot be done, is left out.

use super::explain::{NamedMove, named};
use super::hackenbush::{self, Joint};
use super::steps::{
    Bindings, Step, Worker, attempt, chained, spelled, spelled_position, with_values,
};
use crate::base::Fallible;
use crate::base::words::joined;
use crate::eval::Machine;
use crate::file::{Basis, TheoremKind};
use crate::typing::{Arithmetic, Convention, Expr, Slot, Target};
use crate::value::{P, Position, Shape, Type, Word};

/// For a period, or for an option of a given value.
const SEARCH_WORK: u64 = 30_000_000;
/// A period is sought among so many heaps, unless more are known.
const HEAPS_FOR_PERIOD: usize = 2_000;
const LONGEST_TABLE: usize = 102;
const MOST_WORKED_PARTS: usize = 8;
const MOST_BALANCED_PARTS: usize = 64;

#[derive(Default)]
pub struct Working {
    /// A sum of simpler positions that has the same value, where the parts are those.
    pub stand_in: Option<String>,
    /// How the position, or each of its parts, gets its value or its outcome.
    pub parts: Vec<Worked>,
    pub balance: Option<Balance>,
    /// The same for what the first winning move leaves, where there is no balance.
    pub after_move: Vec<Worked>,
}

pub struct Worked {
    pub position: String,
    pub method: Method,
}

pub enum Method {
    Law(Box<AppliedLaw>),
    Heap(HeapTable),
    Hackenbush(Vec<Joint>),
}

pub enum Authority {
    Theorem(&'static str),
    Lemma(String),
}

pub struct AppliedLaw {
    pub authority: Authority,
    /// It reads the variables of `bindings`.
    pub statement: Expr,
    pub bindings: Bindings,
    pub steps: Vec<Step>,
    /// What the statement comes to. It has no variables.
    pub conclusion: Expr,
}

/// The values of a heap game.
pub struct HeapTable {
    /// The game, with the heap in slot 0.
    pub game: Expr,
    /// With a period, they go by the heap's remainder. Without one, by the heap.
    pub values: Vec<u32>,
    pub period: Option<Repetition>,
    pub value: u64,
}

pub struct Repetition {
    pub preperiod: usize,
    pub period: usize,
    pub remainder: Vec<Step>,
}

/// How to bring a nim-sum to 0.
pub struct Balance {
    pub nim_sum: Vec<Step>,
    /// Empty if it is 0 already.
    pub changes: Vec<Change>,
}

/// What one part would have to become.
pub struct Change {
    /// `None` for a heap of nim.
    pub part: Option<String>,
    pub value: Word,
    pub target: Word,
    pub steps: Vec<Step>,
    pub option: Sought,
}

pub enum Sought {
    Found(NamedMove),
    Absent,
    Unknown,
}

/// A condition on the value and the outcome of `subject`, which it reads from the two `unknowns`.
struct Law {
    authority: Authority,
    subject: Expr,
    condition: Expr,
    unknowns: [Slot; 2],
    variables: Vec<Target>,
    values: Vec<Word>,
}

impl Law {
    fn of_theorem(position: Position, convention: Convention, machine: &Machine) -> Option<Law> {
        let name = machine.theorem_of(position, convention)?;
        let Shape::Game(game) = machine.store.shape(position) else {
            return None;
        };
        let program = machine.program();
        let typed = &program.games[game.0 as usize];
        let theorem = typed.theorem.as_ref()?;
        let types = &machine.store.signature(game).parameters;
        let parameter =
            |slot: Slot| Target::new(&typed.parameter_names[slot], slot, types[slot].clone());
        let variables: Vec<Target> = (0..types.len()).map(parameter).collect();
        let unknowns = [typed.frame, typed.frame + 1];
        let given = match theorem.gives {
            TheoremKind::IsP => {
                Expr::slot(unknowns[1], Type::Outcome).equals(Expr::outcome_constant(P))
            }
            _ => Expr::slot(unknowns[0], Type::Number),
        };
        let argument = |slot: Slot| machine.store.argument(position, slot);
        Some(Law {
            authority: Authority::Theorem(name),
            subject: Expr::position(game, variables.iter().map(Target::read).collect()),
            condition: given.equals(&theorem.formula),
            unknowns,
            values: (0..types.len()).map(argument).collect(),
            variables,
        })
    }

    fn of_lemmas(
        position: Position,
        convention: Convention,
        machine: &mut Machine,
    ) -> Fallible<Vec<Law>> {
        let mut laws = Vec::new();
        for (law, values) in machine.used_laws_at(position, convention)? {
            let subject = law
                .summands
                .into_iter()
                .reduce(|sum, part| sum.beside(part));
            laws.extend(subject.map(|subject| Law {
                authority: Authority::Lemma(law.lemma),
                subject,
                condition: law.condition,
                unknowns: [law.variables, law.variables + 1],
                variables: law.targets,
                values,
            }));
        }
        Ok(laws)
    }

    fn apply(self, convention: Convention, machine: &mut Machine) -> Fallible<AppliedLaw> {
        let mut bindings = Bindings::new();
        for (variable, value) in self.variables.into_iter().zip(self.values) {
            let value = spelled(machine, value, &variable.ty)?;
            bindings.push((variable, value));
        }
        let [value, outcome] = self.unknowns.map(|slot| Target::new("", slot, Type::Never));
        let questions = [
            (value, self.subject.grundy(convention)),
            (outcome, self.subject.outcome(convention)),
        ];
        let mut worker = Worker::new(machine);
        let rest = worker.narrow(&with_values(&self.condition, &bindings), self.unknowns)?;
        Ok(AppliedLaw {
            authority: self.authority,
            statement: with_values(&self.condition, &questions),
            conclusion: with_values(&with_values(&rest, &questions), &bindings),
            steps: worker.steps,
            bindings,
        })
    }
}

/// The number that an expression comes to, and the steps to it.
fn worked_number(expr: &Expr, machine: &mut Machine) -> Fallible<(Word, Vec<Step>)> {
    let mut worker = Worker::new(machine);
    let number = worker.settle(expr)?.constant().unwrap_or_default();
    Ok((number, worker.steps))
}

/// A small heap that stands alone has none, since the mex of its options says more.
fn heap_table(
    position: Position,
    is_alone: bool,
    machine: &mut Machine,
) -> Fallible<Option<HeapTable>> {
    let Some((rule, heap)) = machine.as_heap(position)? else {
        return Ok(None);
    };
    let value = machine.value(position, Convention::Normal)?;
    let spelled = spelled_position(machine, position)?;
    let size = Expr::from(heap);
    let game = spelled.with_children(|argument| match argument.ty {
        Type::Number => Expr::slot(0, Type::Number),
        _ => argument.clone(),
    });
    machine.if_in_reach(SEARCH_WORK, |machine| {
        machine.period(rule.clone(), HEAPS_FOR_PERIOD).map(drop)
    })?;
    let (found, known) = machine.period(rule, 0)?;
    let heap = usize::try_from(heap).unwrap_or(usize::MAX);
    let Some(found) = found.filter(|found| heap >= found.preperiod.max(found.period)) else {
        let is_wanted = !is_alone && heap < LONGEST_TABLE;
        let values = is_wanted.then(|| known.get(..=heap)).flatten();
        return Ok(values.map(|values| HeapTable {
            game,
            values: values.to_vec(),
            period: None,
            value,
        }));
    };
    let (preperiod, period) = (found.preperiod, found.period);
    let mut values = Vec::new();
    if period <= LONGEST_TABLE {
        values.extend_from_slice(&known[preperiod..preperiod + period]);
        values.rotate_right(preperiod % period);
    }
    let (_, remainder) = worked_number(&size.with(Arithmetic::Remainder, period as Word), machine)?;
    let period = Some(Repetition {
        preperiod,
        period,
        remainder,
    });
    Ok(Some(HeapTable {
        game,
        values,
        period,
        value,
    }))
}

fn methods(
    position: Position,
    convention: Convention,
    is_alone: bool,
    machine: &mut Machine,
) -> Fallible<Vec<Method>> {
    if machine.theorem_of(position, convention) == Some(hackenbush::THEOREM) {
        let joints = hackenbush::joints(position, machine)?;
        return Ok(Vec::from_iter(joints.map(Method::Hackenbush)));
    } else if convention == Convention::Normal
        && let Some(table) = heap_table(position, is_alone, machine)?
    {
        return Ok(vec![Method::Heap(table)]);
    }
    let laws = match Law::of_theorem(position, convention, machine) {
        Some(law) => vec![law],
        None => Law::of_lemmas(position, convention, machine)?,
    };
    let mut applied: Vec<Method> = Vec::new();
    for law in laws {
        let law = law.apply(convention, machine)?;
        let is_repeat =
            |old: &Method| matches!(old, Method::Law(old) if old.conclusion == law.conclusion);
        // A law may say nothing of this position, or nothing new.
        if law.conclusion.as_truth().is_none() && !applied.iter().any(is_repeat) {
            applied.push(Method::Law(Box::new(law)));
        }
    }
    Ok(applied)
}

/// The summands, each split further where no formula covers it whole.
fn pieces(position: Position, machine: &mut Machine) -> Fallible<Vec<Position>> {
    let mut pieces = Vec::new();
    for summand in machine.store.parts(position) {
        if machine.theorem_of(summand, Convention::Normal).is_some() {
            pieces.push(summand);
        } else {
            pieces.extend(machine.parts_by_theorem(summand)?);
        }
    }
    Ok(pieces)
}

fn titled(position: Position, methods: Vec<Method>, machine: &Machine) -> Vec<Worked> {
    let titled = |method: Method| Worked {
        position: machine.store.show_position(position),
        method,
    };
    methods.into_iter().map(titled).collect()
}

fn worked_parts(
    position: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Working> {
    let mut parts = vec![position];
    if convention == Convention::Normal && !machine.may_draw(position) {
        parts = pieces(position, machine)?;
    }
    let is_alone = parts == [position];
    let stand_in = (parts != machine.store.parts(position) && !is_alone).then(|| {
        let texts = parts.iter().map(|&part| machine.store.show_position(part));
        joined(texts, " + ")
    });
    let distinct: indexmap::IndexSet<Position> = parts.into_iter().collect();
    let mut worked = Vec::new();
    for part in distinct.into_iter().take(MOST_WORKED_PARTS) {
        let found = attempt(methods(part, convention, is_alone, machine))?;
        worked.extend(titled(part, found.unwrap_or_default(), machine));
    }
    Ok(Working {
        stand_in: stand_in.filter(|_| !worked.is_empty()),
        parts: worked,
        ..Working::default()
    })
}

fn option_worth(part: Position, target: Word, machine: &mut Machine) -> Fallible<Sought> {
    let found = machine.if_in_reach(SEARCH_WORK, |machine| {
        let options = machine.options_worth(part, target as u64)?;
        Ok(named(part, &options[..options.len().min(1)], machine)?.pop())
    });
    Ok(match attempt(found)?.flatten() {
        Some(Some(option)) => Sought::Found(option),
        Some(None) => Sought::Absent,
        None => Sought::Unknown,
    })
}

fn balance(position: Position, machine: &mut Machine) -> Fallible<Option<Balance>> {
    let mut parts: Vec<(Option<Position>, Word)> = Vec::new();
    for summand in machine.store.parts(position) {
        match machine.nim_heaps(summand) {
            Some(heaps) => parts.extend(heaps.iter().map(|&heap| (None, heap))),
            None => {
                let value = machine.value(summand, Convention::Normal)?;
                parts.push((Some(summand), value as Word));
            }
        }
    }
    if !(2..=MOST_BALANCED_PARTS).contains(&parts.len()) {
        return Ok(None);
    }
    let values = parts.iter().map(|part| Expr::from(part.1));
    let sum = chained(Arithmetic::Xor, values).unwrap_or(Expr::from(0));
    let (sum, nim_sum) = worked_number(&sum, machine)?;
    let distinct: indexmap::IndexSet<(Option<Position>, Word)> = parts.into_iter().collect();
    let mut changes = Vec::new();
    for (part, value) in distinct.into_iter().filter(|_| sum != 0) {
        let (target, steps) =
            worked_number(&Expr::from(value).with(Arithmetic::Xor, sum), machine)?;
        changes.push(Change {
            part: part.map(|part| machine.store.show_position(part)),
            option: match part {
                Some(part) => option_worth(part, target, machine)?,
                None => Sought::Unknown,
            },
            value,
            target,
            steps,
        });
    }
    Ok(Some(Balance { nim_sum, changes }))
}

/// `is_sum` says that the sum theorem gave the position its value.
pub(super) fn working(
    position: Position,
    convention: Convention,
    is_sum: bool,
    winning_option: Option<Position>,
    machine: &mut Machine,
) -> Fallible<Working> {
    if machine.basis() == Basis::Definition {
        return Ok(Working::default());
    }
    let mut working = attempt(worked_parts(position, convention, machine))?.unwrap_or_default();
    if is_sum {
        working.balance = attempt(balance(position, machine))?.flatten();
    }
    let needs_check = working.balance.is_none() && !working.parts.is_empty();
    if let Some(option) = winning_option.filter(|_| needs_check) {
        let found = attempt(methods(option, convention, true, machine))?;
        working.after_move = titled(option, found.unwrap_or_default(), machine);
    }
    Ok(working)
}
