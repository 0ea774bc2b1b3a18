//! Marks a student's move.

use super::explain::{NamedMove, named};
use super::vast_moves;
use crate::base::{Fallible, Limit};
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{D, P, Position, Shape};

/// The work in which the winning moves are looked at first, since they may be few where the options are countless.
const FIRST_LOOK_WORK: u64 = 30_000_000;

#[derive(Clone, Copy, PartialEq)]
pub enum MoveVerdict {
    Winning,
    Drawing,
    Losing,
    Illegal,
}

pub struct Marking {
    pub answer: String,
    pub verdict: MoveVerdict,
    /// The move that the answer stands for.
    pub meant: Option<NamedMove>,
    /// A winning reply to a losing move, unless that move has ended the play.
    pub reply: Option<NamedMove>,
}

impl Marking {
    pub fn illegal(answer: String) -> Marking {
        Marking {
            answer,
            verdict: MoveVerdict::Illegal,
            meant: None,
            reply: None,
        }
    }
}

/// The sizes of an answer's nim heaps, and 0, which it may leave out.
fn heap_sizes(answer: Position, machine: &Machine) -> Vec<i64> {
    let mut sizes = vec![0];
    for part in machine.store.parts(answer) {
        sizes.extend_from_slice(machine.nim_heaps(part).unwrap_or_default());
    }
    sizes
}

/// The options that could have the answer's heaps. A nim heap may be huge, but can only have become one of those.
fn candidates(
    position: Position,
    answer: Position,
    machine: &mut Machine,
) -> Fallible<Vec<Position>> {
    let parts = machine.store.parts(position);
    if parts.iter().all(|&part| machine.nim_heaps(part).is_none()) {
        return machine.options(position);
    }
    let sizes = heap_sizes(answer, machine);
    let mut found = Vec::new();
    for (index, &part) in parts.iter().enumerate() {
        for option in options_with_sizes(part, &sizes, machine)? {
            found.push(vast_moves::after_move(position, index, option, machine)?);
        }
    }
    Ok(found)
}

/// In nim, the options that lower a heap to one of these sizes. In any other game, all of them.
fn options_with_sizes(
    part: Position,
    sizes: &[i64],
    machine: &mut Machine,
) -> Fallible<Vec<Position>> {
    let (Some(heaps), Shape::Game(nim)) = (machine.nim_heaps(part), machine.store.shape(part))
    else {
        return machine.options(part);
    };
    let heaps = heaps.to_vec();
    let mut options = Vec::new();
    for (place, &heap) in heaps.iter().enumerate() {
        for &size in sizes.iter().filter(|&&size| size < heap) {
            let list = machine.store.argument(part, 0);
            let lowered = machine.store.replace(list, place, size)?;
            options.push(machine.make(nim, &[lowered])?);
        }
    }
    Ok(options)
}

/// The option that an answer stands for, where the options may be too many to list.
fn meant_among_many(
    position: Position,
    answer: Position,
    machine: &mut Machine,
) -> Fallible<Option<Position>> {
    let parts = machine.store.parts(position);
    let sizes = heap_sizes(answer, machine);
    let (mut found, mut is_complete) = (Vec::new(), true);
    for (index, &part) in parts.iter().enumerate() {
        let options = if machine.nim_heaps(part).is_some() {
            options_with_sizes(part, &sizes, machine)?
        } else {
            let moves = vast_moves::options_towards(&parts, index, answer, machine)?;
            is_complete &= moves.is_complete;
            moves.options
        };
        for option in options {
            found.push(vast_moves::after_move(position, index, option, machine)?);
        }
    }
    match machine.find_alike(answer, &found)? {
        None if !is_complete && machine.is_vast(position) => Err(Limit::Effort.into()),
        None if !is_complete => {
            let options = candidates(position, answer, machine)?;
            machine.find_alike(answer, &options)
        }
        meant => Ok(meant),
    }
}

/// The option that an answer stands for.
fn meant_option(
    position: Position,
    answer: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Option<Position>> {
    if machine.may_use_laws() {
        // Only now is it known whether the position needs a law.
        machine.outcome(position, convention)?;
    }
    if !machine.lemmas_used().is_empty() {
        return meant_among_many(position, answer, machine);
    }
    let winning = machine
        .if_settled(FIRST_LOOK_WORK, |machine| {
            machine.winning_moves(position, convention)
        })?
        .unwrap_or_default();
    let mut meant = winning.contains(&answer).then_some(answer);
    if meant.is_none() {
        let options = machine.within(FIRST_LOOK_WORK, |machine| {
            candidates(position, answer, machine)
        })?;
        meant = machine.find_alike(answer, options.as_ref().unwrap_or(&winning))?;
        if meant.is_none() && options.is_none() {
            let options = candidates(position, answer, machine)?;
            meant = machine.find_alike(answer, &options)?;
        }
    }
    Ok(meant)
}

pub fn mark(
    position: Position,
    answer: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Marking> {
    let meant = meant_option(position, answer, convention, machine)?;
    let answer = machine.store.keep_text(answer)?;
    let Some(option) = meant else {
        return Ok(Marking::illegal(answer));
    };
    let (verdict, replies) = match machine.outcome(option, convention)? {
        P => (MoveVerdict::Winning, Vec::new()),
        D => (MoveVerdict::Drawing, Vec::new()),
        _ if !machine.lemmas_used().is_empty() => {
            let replies = vast_moves::winning_moves(option, convention, FIRST_LOOK_WORK, machine)?;
            (MoveVerdict::Losing, replies.options)
        }
        _ if machine.may_draw(option) && convention == Convention::Normal => {
            (MoveVerdict::Losing, machine.deciding_options(option)?)
        }
        _ => (
            MoveVerdict::Losing,
            machine.winning_moves(option, convention)?,
        ),
    };
    let reply = named(option, &replies[..replies.len().min(1)], machine)?.pop();
    Ok(Marking {
        answer,
        verdict,
        meant: named(position, &[option], machine)?.pop(),
        reply,
    })
}
