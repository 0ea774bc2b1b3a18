//! The answer key for a position.

use std::sync::Arc;

use super::picture::{Scene, before_and_after};
use super::vast_moves;
use super::working::{Working, working};
use crate::base::{Fallible, Limit, Stop, cost};
use crate::eval::Machine;
use crate::file::Basis;
use crate::typing::{Convention, Program};
use crate::value::{D, N, P, Position, Shape, Word};

/// The working is shown only if it takes less than this.
const WORKING_WORK: u64 = 30_000_000;
/// Where a theorem gives only the outcome, the value is sought for this long.
const VALUE_WORK: u64 = 100_000_000;
/// And for this long in a game with draws, where there may be none.
const SMITH_VALUE_WORK: u64 = 3_000_000;
/// Nim with more chips than this has too many options to list.
const MOST_CHIPS_LISTED: u128 = 100_000;
/// What a move or a part takes in the key and in its finished text, beside its position.
const ENTRY_BYTES: usize = 1_000;

pub struct AnswerKey {
    pub position: String,
    pub convention: Convention,
    pub worth: Worth,
    /// Only for a game that may be drawn.
    pub remoteness: Option<u32>,
    /// `None` if there are too many options to search.
    pub winning_moves: Option<Vec<NamedMove>>,
    /// Whether there may be other winning moves, among options that are too many to try.
    pub may_miss_moves: bool,
    /// The options that no finite part of an endless game was found to settle. They may win too.
    pub unsettled_options: u64,
    /// Only for a position that is D.
    pub drawing_moves: Vec<NamedMove>,
    /// The name of a theorem that settles it.
    pub theorem: Option<&'static str>,
    /// The lemmas whose laws settle it.
    pub uses: Vec<String>,
    /// The heaps or summands whose values add up to the whole. Empty if no theorem says that they do.
    pub parts: Vec<(String, u64)>,
    /// `None` if there are too many to list.
    pub options: Option<Vec<(NamedMove, Worth)>>,
    /// How many options there are, where that is known.
    pub option_count: Option<u128>,
    pub working: Working,
    /// It names what the expressions of the working call.
    pub program: Arc<Program>,
    /// The position, and the option after its first winning move.
    pub pictures: Vec<Scene>,
}

#[derive(Clone, Copy)]
pub struct Worth {
    pub outcome: Word,
    /// `None` where there is no finite value, or only the outcome is within reach.
    pub value: Option<u64>,
}

pub struct NamedMove {
    pub name: String,
    pub option: String,
}

impl Worth {
    pub fn of(
        position: Position,
        convention: Convention,
        machine: &mut Machine,
    ) -> Fallible<Worth> {
        let outcome = machine.outcome(position, convention)?;
        let value = if machine.may_draw(position) {
            let has_none = |stop: &Stop| !stop.limit().is_some_and(Limit::ends_the_run);
            let found = machine.within(SMITH_VALUE_WORK, |machine| {
                machine.value(position, convention)
            });
            found.or_else(|stop| if has_none(&stop) { Ok(None) } else { Err(stop) })?
        } else if outcome == P {
            Some(0)
        } else if machine.is_p_by_theorem(position, convention)?.is_some() {
            machine.within(VALUE_WORK, |machine| machine.value(position, convention))?
        } else {
            match machine.value(position, convention) {
                Err(stop) if stop.limit() == Some(Limit::OnlyOutcome) => None,
                value => Some(value?),
            }
        };
        Ok(Worth { outcome, value })
    }
}

pub fn named(
    position: Position,
    options: &[Position],
    machine: &mut Machine,
) -> Fallible<Vec<NamedMove>> {
    let entries = ENTRY_BYTES.saturating_mul(options.len());
    machine.store.meter.claim(entries)?;
    let names = machine.describe_moves(position, options)?;
    names
        .into_iter()
        .zip(options)
        .map(|(name, &option)| {
            Ok(NamedMove {
                name,
                option: machine.store.keep_text(option)?,
            })
        })
        .collect()
}

/// `has_values` is false where the options' values would be asked for in vain.
fn listed_options(
    position: Position,
    convention: Convention,
    has_values: bool,
    machine: &mut Machine,
) -> Fallible<Vec<(NamedMove, Worth)>> {
    let options = machine.options(position)?;
    machine
        .store
        .meter
        .spend(cost::LIST_OPTION * options.len() as u64)?;
    let mut worths = Vec::new();
    for &option in &options {
        worths.push(if has_values {
            Worth::of(option, convention, machine)?
        } else {
            Worth {
                outcome: machine.outcome(option, convention)?,
                value: None,
            }
        });
    }
    Ok(named(position, &options, machine)?
        .into_iter()
        .zip(worths)
        .collect())
}

/// A law may give a P-position its value, and its options only their outcomes.
fn options_by_law(
    position: Position,
    convention: Convention,
    has_value: bool,
    machine: &mut Machine,
) -> Fallible<Option<Vec<(NamedMove, Worth)>>> {
    let mut list = |has_values: bool| {
        machine.if_in_reach(WORKING_WORK, |machine| {
            listed_options(position, convention, has_values, machine)
        })
    };
    match list(has_value)? {
        None if has_value => list(false),
        listed => Ok(listed),
    }
}

fn valued_parts(position: Position, machine: &mut Machine) -> Fallible<Vec<(String, u64)>> {
    let mut valued = Vec::new();
    for summand in machine.store.parts(position) {
        for part in machine.parts_by_theorem(summand)? {
            let entries = machine.nim_heaps(part).map_or(1, <[Word]>::len);
            machine
                .store
                .meter
                .claim(ENTRY_BYTES.saturating_mul(entries))?;
            match machine.nim_heaps(part) {
                Some(heaps) => {
                    valued.extend(heaps.iter().map(|&heap| (format!("*{heap}"), heap as u64)))
                }
                None => valued.push((
                    machine.store.show_position(part),
                    machine.value(part, Convention::Normal)?,
                )),
            }
        }
    }
    Ok(if valued.len() > 1 { valued } else { Vec::new() })
}

/// The winning moves, unless the work runs out, and the number of options that could not be settled.
fn winning_moves(
    position: Position,
    convention: Convention,
    work: u64,
    machine: &mut Machine,
) -> Fallible<(Option<Vec<Position>>, u64)> {
    if !machine.may_draw(position) {
        let moves = machine.within(work, |machine| machine.winning_moves(position, convention))?;
        return Ok((moves, 0));
    }
    let options = machine.options(position)?;
    let (mut winning, mut unsettled) = (Vec::new(), 0);
    for &option in &options {
        let share = work / options.len() as u64;
        match machine.if_settled(share, |machine| machine.outcome(option, convention))? {
            Some(P) => winning.push(option),
            Some(_) => {}
            None => unsettled += 1,
        }
    }
    Ok((Some(winning), unsettled))
}

/// For each summand that is a position of nim, its number of chips, which is its number of options.
fn chips_in_parts(position: Position, machine: &Machine) -> Vec<Option<u128>> {
    let chips = |heaps: &[Word]| heaps.iter().map(|&heap| heap as u128).sum();
    let of_part = |part: Position| machine.nim_heaps(part).map(chips);
    machine
        .store
        .parts(position)
        .into_iter()
        .map(of_part)
        .collect()
}

/// The search for winning moves may take `work` more than the value did.
pub fn explain(
    position: Position,
    convention: Convention,
    work: u64,
    machine: &mut Machine,
) -> Fallible<AnswerKey> {
    let worth = Worth::of(position, convention, machine)?;
    let may_draw = machine.may_draw(position);
    let is_normal = convention == Convention::Normal;
    let work = work + machine.store.meter.work();

    let is_by_law = !machine.lemmas_used().is_empty();
    let mut may_miss_moves = false;
    let (winning, unsettled_options) = match worth.outcome {
        N if is_by_law => {
            let found = vast_moves::winning_moves(position, convention, work, machine)?;
            may_miss_moves = !found.is_complete;
            let is_known = found.is_complete || !found.options.is_empty();
            (is_known.then_some(found.options), 0)
        }
        N => winning_moves(position, convention, work, machine)?,
        _ => (Some(Vec::new()), 0),
    };
    let drawing = match worth.outcome {
        D if is_by_law => machine
            .if_in_reach(WORKING_WORK, |machine| {
                machine.drawing_moves(position, convention)
            })?
            .unwrap_or_default(),
        D => machine.drawing_moves(position, convention)?,
        _ => Vec::new(),
    };
    let mut remoteness = None;
    if may_draw && is_normal && !is_by_law {
        remoteness = machine.if_settled(WORKING_WORK, |machine| machine.remoteness(position))?;
    }
    let mut parts = None;
    if machine.basis() == Basis::Theorems && is_normal && !may_draw && worth.value.is_some() {
        parts = machine.within(work, |machine| valued_parts(position, machine))?;
    }

    let chips = chips_in_parts(position, machine);
    let mut options = None;
    let has_few_chips = chips.iter().flatten().sum::<u128>() <= MOST_CHIPS_LISTED;
    if has_few_chips && is_by_law {
        options = options_by_law(position, convention, worth.value.is_some(), machine)?;
    } else if has_few_chips {
        options = machine.if_settled(WORKING_WORK, |machine| {
            listed_options(position, convention, worth.value.is_some(), machine)
        })?;
    }
    let option_count = match &options {
        Some(options) => Some(options.len() as u128),
        None if machine.store.shape(position) == Shape::Unordered => None,
        None => chips.into_iter().sum(),
    };
    let uses = machine.lemmas_used().to_vec();
    let parts = parts.unwrap_or_default();
    let first_win = winning.as_ref().and_then(|moves| moves.first().copied());
    let working = working(position, convention, !parts.is_empty(), first_win, machine)?;
    Ok(AnswerKey {
        working,
        program: machine.program(),
        pictures: before_and_after(position, first_win, machine)?,
        position: machine.store.keep_text(position)?,
        convention,
        worth,
        remoteness: remoteness.flatten(),
        winning_moves: winning
            .map(|moves| named(position, &moves, machine))
            .transpose()?,
        may_miss_moves,
        unsettled_options,
        drawing_moves: named(position, &drawing, machine)?,
        theorem: machine.theorem_of(position, convention),
        uses,
        parts,
        option_count,
        options,
    })
}
