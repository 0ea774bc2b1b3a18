//! Compares each lowered expression with the evaluator, at points where it is reached.
//!
//! The points are drawn from the automaton of the path. So an expression behind `n != 10**15 or …` is tried at
//! n = 10**15. A condition is tried both where it holds and where it does not.

use super::symbolic::Symbolic;
use super::workspace::{Probe, Workspace};
use crate::base::words::shortened;
use crate::base::{Metered, Stop};
use crate::domain::Dice;
use crate::prove::automata::Point;
use crate::prove::formula::Formula;
use crate::prove::obstacle::{Attempt, Obstacle};

/// The digits of each number of a point.
const LENGTHS: [u32; 4] = [2, 5, 20, 58];
/// The work of one evaluation. A far point of a loop or a game costs more, and is left out.
const EVALUATION_WORK: u64 = 20_000;
/// One expression may take this fraction of the work that is left.
const WORK_FRACTION: u64 = 4;

/// `defined` holds the cases that have no gap. It goes on for as long as the budget lasts.
pub fn compare_with_evaluator(
    workspace: &mut Workspace<'_>,
    probes: &[Probe],
    defined: &Formula,
) -> Attempt<()> {
    let mut dice = Dice::new(1);
    for probe in probes {
        let work = workspace.meter().work_left() / WORK_FRACTION;
        match workspace.with_budget(work, |workspace| {
            try_probe(workspace, probe, defined, &mut dice)
        }) {
            Err(obstacle) if is_fatal(&obstacle) => return Err(obstacle),
            _ => {}
        }
    }
    Ok(())
}

/// An expression that the proof did not need may be in the other numeration.
fn is_fatal(obstacle: &Obstacle) -> bool {
    obstacle.is_final() && !matches!(obstacle, Obstacle::WrongNumeration)
}

fn try_probe(
    workspace: &mut Workspace<'_>,
    probe: &Probe,
    defined: &Formula,
    dice: &mut Dice,
) -> Attempt<()> {
    let (support, sides) = match &probe.value {
        Symbolic::Truth(condition) => {
            let support = [
                workspace.decider().support(&condition.surely)?,
                workspace.decider().support(&condition.possibly)?,
            ];
            (
                support.concat(),
                vec![condition.surely.clone(), !&condition.possibly],
            )
        }
        Symbolic::Number(term) | Symbolic::Fraction(term, _) => (
            workspace.decider().support_of_term(term)?,
            vec![true.into()],
        ),
        Symbolic::Exponent(_)
        | Symbolic::Ones(_)
        | Symbolic::Items(_)
        | Symbolic::Position(_)
        | Symbolic::Cases(_) => (probe.vars.clone(), vec![true.into()]),
        Symbolic::Extreme { .. }
        | Symbolic::Count(_)
        | Symbolic::Text(_)
        | Symbolic::Collection(_)
        | Symbolic::AnyLength(_) => {
            return Ok(());
        }
    };
    if support.iter().any(|var| probe.unknowns.contains(var)) {
        return Ok(());
    }
    let reached = probe.path.and(defined);
    for side in sides {
        for point in workspace
            .decider()
            .sample(&reached.and(&side), &probe.vars, &LENGTHS, dice)?
        {
            match workspace.with_budget(EVALUATION_WORK * 10, |workspace| {
                compare_at(workspace, probe, &point)
            }) {
                Err(obstacle) if is_fatal(&obstacle) => return Err(obstacle),
                _ => {}
            }
        }
    }
    Ok(())
}

fn compare_at(workspace: &mut Workspace<'_>, probe: &Probe, point: &Point) -> Attempt<()> {
    let Probe { expr, frame, .. } = probe;
    let Some(slots) = workspace.slot_words(expr, frame, Some(point))? else {
        return Ok(());
    };
    let Some(lowered) = workspace.witness(&probe.value, Some(point))? else {
        return Ok(());
    };
    let machine = &mut workspace.machine;
    let evaluated = machine.with_budget(EVALUATION_WORK, |machine| {
        machine.with_scratch(|machine| {
            let value = machine.evaluate_with(expr, frame.len(), &slots)?;
            machine.store.persist(value, &expr.ty)
        })
    });
    let found = match evaluated {
        Ok(word) if machine.with_scratch(|machine| lowered.to_word(&expr.ty, machine))? == word => {
            return Ok(());
        }
        Ok(word) => machine.store.show(word, &expr.ty),
        Err(stop) if matches!(*stop, Stop::Fault(_)) => {
            format!("the error \"{}\"", stop.into_diagnostic().message)
        }
        Err(stop) => return Err(stop.into()),
    };
    let types = expr.free_slots().into_iter().map(|slot| slot.1);
    let inputs: Vec<String> = slots
        .iter()
        .zip(types)
        .map(|((_, word), ty)| machine.store.show(*word, &ty))
        .collect();
    let mut message = format!(
        "with its variables at {}, `{}` is {} for the prover, but {found} for the evaluator",
        inputs.join(", "),
        expr.span.text(),
        lowered.text(&expr.ty, machine)
    );
    if let Symbolic::Truth(condition) = &probe.value {
        message += &format!(
            " (lowered to {})",
            shortened(&condition.surely.to_string(), 200)
        );
    }
    Err(Obstacle::Disagreement(message))
}
