//! Marks a student's move.

use super::explain::{NamedMove, named};
use crate::base::Fallible;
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
    let answers_heaps = machine
        .store
        .parts(answer)
        .into_iter()
        .filter_map(|part| machine.nim_heaps(part));
    let sizes: Vec<i64> = answers_heaps.flatten().copied().chain([0]).collect();
    let mut found = Vec::new();
    for (index, &part) in parts.iter().enumerate() {
        let mut options = Vec::new();
        if let (Some(heaps), Shape::Game(nim)) = (
            machine.nim_heaps(part).map(<[i64]>::to_vec),
            machine.store.shape(part),
        ) {
            for (place, &heap) in heaps.iter().enumerate() {
                for &size in sizes.iter().filter(|&&size| size < heap) {
                    let lowered =
                        machine
                            .store
                            .replace(machine.store.argument(part, 0), place, size)?;
                    options.push(machine.make(nim, &[lowered])?);
                }
            }
        } else {
            options = machine.options(part)?;
        }
        for option in options {
            let (mark, store) = (machine.store.stage_mark(), &mut machine.store);
            parts[..index]
                .iter()
                .chain([&option])
                .chain(&parts[index + 1..])
                .try_for_each(|&each| store.stage_summands(each))?;
            let sum = store.finish_sum(mark)?;
            found.push(if store.shape(position) == Shape::Unordered {
                store.unordered(sum)?
            } else {
                sum
            });
        }
    }
    Ok(found)
}

pub fn mark(
    position: Position,
    answer: Position,
    convention: Convention,
    machine: &mut Machine,
) -> Fallible<Marking> {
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
    let answer = machine.store.keep_text(answer)?;
    let Some(option) = meant else {
        return Ok(Marking::illegal(answer));
    };
    let (verdict, replies) = match machine.outcome(option, convention)? {
        P => (MoveVerdict::Winning, Vec::new()),
        D => (MoveVerdict::Drawing, Vec::new()),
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
