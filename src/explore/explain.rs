//! The answer key for a position.

use crate::base::{Fallible, Limit, Stop, cost};
use crate::eval::Machine;
use crate::file::Basis;
use crate::typing::Convention;
use crate::value::{D, N, P, Position, Shape, Word};

/// The working is shown only if it takes less than this.
const WORKING_WORK: u64 = 30_000_000;
/// Nim with more chips than this has too many options to list.
const MOST_CHIPS_LISTED: u128 = 100_000;

pub struct AnswerKey {
    pub position: String,
    pub convention: Convention,
    pub worth: Worth,
    /// Only for a game that may be drawn.
    pub remoteness: Option<u32>,
    /// `None` if there are too many options to search.
    pub winning_moves: Option<Vec<NamedMove>>,
    /// The options that no finite part of an endless game was found to settle. They may win too.
    pub unsettled_options: u64,
    /// Only for a position that is D.
    pub drawing_moves: Vec<NamedMove>,
    /// The name of a theorem that settles it, the game that it is about, and its formula.
    pub theorem: Option<[String; 3]>,
    /// The heaps or summands whose values add up to the whole. Empty if no theorem says that they do.
    pub parts: Vec<(String, u64)>,
    /// `None` if there are too many to list.
    pub options: Option<Vec<(NamedMove, Worth)>>,
    /// How many options there are, where that is known.
    pub option_count: Option<u128>,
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
            let found = machine.within(WORKING_WORK / 10, |machine| {
                machine.value(position, convention)
            });
            found.or_else(|stop| if has_none(&stop) { Ok(None) } else { Err(stop) })?
        } else if outcome == P {
            Some(0)
        } else if machine.is_p_by_theorem(position, convention)?.is_some() {
            machine.within(WORKING_WORK * 10, |machine| {
                machine.value(position, convention)
            })?
        } else {
            Some(machine.value(position, convention)?)
        };
        Ok(Worth { outcome, value })
    }
}

pub fn named(
    position: Position,
    options: &[Position],
    machine: &mut Machine,
) -> Fallible<Vec<NamedMove>> {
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

fn valued_parts(position: Position, machine: &mut Machine) -> Fallible<Vec<(String, u64)>> {
    let mut valued = Vec::new();
    for summand in machine.store.parts(position) {
        for part in machine.parts_by_theorem(summand)? {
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

/// The search for winning moves may take `work` more than the value did.
pub fn explain(
    position: Position,
    convention: Convention,
    work: u64,
    machine: &mut Machine,
) -> Fallible<AnswerKey> {
    let (worth, may_draw) = (
        Worth::of(position, convention, machine)?,
        machine.may_draw(position),
    );
    let work = work + machine.store.meter.work();
    let mut unsettled_options = 0;
    let winning_moves = match worth.outcome {
        N if may_draw => {
            let (options, mut winning) = (machine.options(position)?, Vec::new());
            for &option in &options {
                let outcome = machine.if_settled(work / options.len() as u64, |machine| {
                    machine.outcome(option, convention)
                })?;
                winning.extend((outcome == Some(P)).then_some(option));
                unsettled_options += u64::from(outcome.is_none());
            }
            Some(winning)
        }
        N => machine.within(work, |machine| machine.winning_moves(position, convention))?,
        _ => Some(Vec::new()),
    };
    let drawing_moves = if worth.outcome == D {
        machine.drawing_moves(position, convention)?
    } else {
        Vec::new()
    };
    let is_normal = convention == Convention::Normal;
    let remoteness = if may_draw && is_normal {
        machine.if_settled(WORKING_WORK, |machine| machine.remoteness(position))?
    } else {
        None
    };
    let adds_up =
        machine.basis() == Basis::Theorems && is_normal && !may_draw && worth.value.is_some();
    let parts = if adds_up {
        machine.within(work, |machine| valued_parts(position, machine))?
    } else {
        None
    };

    let summands = machine.store.parts(position);
    let chips = |part: &Position| {
        Some(
            machine
                .nim_heaps(*part)?
                .iter()
                .map(|&heap| heap as u128)
                .sum::<u128>(),
        )
    };
    let nim_moves = summands
        .iter()
        .map(chips)
        .sum::<Option<u128>>()
        .filter(|_| machine.store.shape(position) != Shape::Unordered);
    let listing_work = if summands.iter().filter_map(chips).sum::<u128>() > MOST_CHIPS_LISTED {
        0
    } else {
        WORKING_WORK
    };
    let options = machine.if_settled(listing_work, |machine| {
        listed_options(position, convention, worth.value.is_some(), machine)
    })?;
    Ok(AnswerKey {
        position: machine.store.keep_text(position)?,
        convention,
        worth,
        remoteness: remoteness.flatten(),
        winning_moves: winning_moves
            .map(|moves| named(position, &moves, machine))
            .transpose()?,
        unsettled_options,
        drawing_moves: named(position, &drawing_moves, machine)?,
        theorem: machine.theorem_of(position, convention),
        parts: parts.unwrap_or_default(),
        option_count: options
            .as_ref()
            .map(|options| options.len() as u128)
            .or(nim_moves),
        options,
    })
}
