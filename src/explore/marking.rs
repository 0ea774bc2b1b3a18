//! Marks a student's move.

use super::answers::{Reading, read_answer};
use super::choices::winning_option;
use super::explain::{NamedMove, named};
use super::vast_moves;
use crate::base::{Fallible, Limit, fault};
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
    /// The answer is that no move wins, and the position is P.
    RightlyNone,
    WronglyNone,
}

pub struct Marking {
    pub answer: String,
    pub verdict: MoveVerdict,
    /// The move that the answer stands for.
    pub meant: Option<NamedMove>,
    /// A winning reply to a losing move, unless that move has ended the play.
    pub reply: Option<NamedMove>,
    /// What is wrong with an illegal move that is written in words or numbers.
    pub fault: Option<String>,
}

impl Marking {
    pub fn illegal(answer: String) -> Marking {
        Marking {
            answer,
            verdict: MoveVerdict::Illegal,
            meant: None,
            reply: None,
            fault: None,
        }
    }

    pub fn is_right(&self) -> bool {
        matches!(
            self.verdict,
            MoveVerdict::Winning | MoveVerdict::RightlyNone
        )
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
pub fn options_with_sizes(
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
    judge(position, option, answer, convention, machine)
}

/// Marks an answer as a student writes it. One that cannot be read is a fault.
pub fn mark_written(
    position: Position,
    answer: &str,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Marking> {
    let unmatched = Marking::illegal(answer.trim().to_owned());
    let help = "write a move such as `take 2 from heap 1` or `12 -> 8`, or an expression for the position that it leaves";
    match read_answer(position, answer, convention, machine)? {
        Reading::Move(option) => {
            let text = machine.store.keep_text(option)?;
            judge(position, option, text, convention, machine)
        }
        Reading::NoWinningMove => Ok(Marking {
            verdict: match machine.outcome(position, convention)? {
                P => MoveVerdict::RightlyNone,
                _ => MoveVerdict::WronglyNone,
            },
            ..unmatched
        }),
        Reading::Illegal(reason) | Reading::NotWinning(reason) => Ok(Marking {
            fault: Some(reason),
            ..unmatched
        }),
        Reading::Blank => fault("the answer is empty", help),
        Reading::Unreadable(reason) => fault(
            format!("cannot mark `{}`: {reason}", unmatched.answer),
            help,
        ),
    }
}

fn judge(
    position: Position,
    option: Position,
    answer: String,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Marking> {
    let (verdict, reply) = match machine.outcome(option, convention)? {
        P => (MoveVerdict::Winning, None),
        D => (MoveVerdict::Drawing, None),
        _ => (
            MoveVerdict::Losing,
            winning_option(option, convention, machine)?,
        ),
    };
    Ok(Marking {
        answer,
        verdict,
        meant: named(position, &[option], machine)?.pop(),
        reply: named(option, reply.as_slice(), machine)?.pop(),
        fault: None,
    })
}
