//! Compares each lowered expression with the evaluator, at real cases in which it is reached.
//!
//! The cases are drawn from the automaton of the path. So an expression behind `n != 10**15 or …` is tried at
//! n = 10**15. A condition is tried both where it surely holds and where it cannot. Lists of any length and arbitrary
//! games are replaced by real ones. This is a test and no part of the argument: it can only stop a proof.

use std::rc::Rc;

use super::instance::Instance;
use super::sampling::Sampler;
use super::scope::LoweringScope;
use super::symbolic::{Frame, Symbolic};
use super::workspace::Workspace;
use crate::base::words::{joined, shortened};
use crate::base::{Metered, Stop};
use crate::domain::Dice;
use crate::prove::formula::{Formula, Var};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::Expr;

/// The digits of each number of a case, round by round.
const DIGITS: [u32; 4] = [2, 5, 20, 58];
/// A list or a game has many more ways to be special than a number has.
const ROUNDS_WITH_LISTS_OR_GAMES: usize = 64;
/// The work of one evaluation. A far case of a loop or a game costs more, and is left out.
const EVALUATION_WORK: u64 = 100_000;
/// One round of one expression may take this fraction of the work that is left.
const WORK_FRACTION: u64 = 4;
const LONGEST_SHOWN: usize = 200;

/// A lowered expression, kept for comparing with the evaluator.
#[derive(Clone)]
pub struct Probe {
    pub(super) expr: Expr,
    pub(super) frame: Frame,
    pub(super) value: Symbolic,
    pub(super) scope: LoweringScope,
}

/// The expressions of one lowering, innermost first, and the cases in which it has no gap.
#[derive(Clone)]
pub struct Translation {
    pub probes: Rc<[Probe]>,
    pub defined: Formula,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Comparisons {
    pub made: u64,
    /// The expressions for which the work ended before a first comparison.
    pub out_of_reach: u64,
}

/// The comparisons of one expression.
struct Trial<'t> {
    probe: &'t Probe,
    defined: &'t Formula,
    /// Made in the first round.
    aim: Option<Aim>,
    made: u64,
    /// What ended its rounds early.
    obstacle: Option<Obstacle>,
}

struct Aim {
    /// In the expression's own variables alone.
    defined: Formula,
    /// The sets to draw cases from.
    wanted: Vec<Formula>,
}

/// Every expression has its first round before any has its second, and the outermost go first.
pub fn compare_with_evaluator(
    workspace: &mut Workspace<'_>,
    translations: &[Translation],
    constants: &[i128],
) -> Attempt<Comparisons> {
    let mut trials = Vec::new();
    for Translation { probes, defined } in translations {
        trials.extend(probes.iter().rev().map(|probe| Trial {
            probe,
            defined,
            aim: None,
            made: 0,
            obstacle: None,
        }));
    }
    let mut dice = Dice::new(1);
    for round in 0..ROUNDS_WITH_LISTS_OR_GAMES {
        for trial in trials.iter_mut().filter(|trial| trial.has_round(round)) {
            let work = workspace.meter().work_left() / WORK_FRACTION;
            let result = workspace.with_budget(work, |workspace| {
                trial.run_round(&mut Sampler {
                    workspace,
                    dice: &mut dice,
                    constants,
                    digits: DIGITS[round % DIGITS.len()],
                })
            });
            match result {
                Err(obstacle) if is_fatal(&obstacle) => return Err(obstacle),
                other => trial.obstacle = other.err(),
            }
        }
    }
    let is_out_of_reach = |trial: &&Trial<'_>| {
        let obstacle = trial.obstacle.as_ref();
        trial.made == 0 && obstacle.is_some_and(Obstacle::is_lack_of_effort)
    };
    Ok(Comparisons {
        made: trials.iter().map(|trial| trial.made).sum(),
        out_of_reach: trials.iter().filter(is_out_of_reach).count() as u64,
    })
}

/// An expression that the proof did not need may be in the other numeration.
fn is_fatal(obstacle: &Obstacle) -> bool {
    obstacle.is_final() && !matches!(obstacle, Obstacle::WrongNumeration)
}

impl Trial<'_> {
    fn has_round(&self, round: usize) -> bool {
        let has_more = round < DIGITS.len() || self.probe.scope.has_list_or_game();
        has_more && self.obstacle.is_none()
    }

    fn take_aim(&self, workspace: &mut Workspace<'_>) -> Attempt<Aim> {
        let scope = &self.probe.scope;
        let own = scope.case_vars();
        let mut others: Vec<Var> = workspace.decider().support(self.defined)?;
        others.retain(|var| !own.contains(var));
        let defined = Formula::for_all(&others, self.defined.clone());
        let reached = scope.path().and(&defined);
        let wanted = if let Symbolic::Truth(condition) = &self.probe.value {
            vec![
                reached.and(&condition.surely),
                reached.and(&!&condition.possibly),
            ]
        } else {
            vec![reached]
        };
        Ok(Aim { defined, wanted })
    }

    fn run_round(&mut self, sampler: &mut Sampler<'_, '_>) -> Attempt<()> {
        let aim = match self.aim.take() {
            Some(aim) => aim,
            None => self.take_aim(sampler.workspace)?,
        };
        for wanted in &aim.wanted {
            let Some(instance) = sampler.instance(&self.probe.scope, wanted)? else {
                continue;
            };
            if instance.truth(sampler.workspace, &aim.defined)? == Some(true) {
                self.made += u64::from(compare_at(sampler.workspace, self.probe, &instance)?);
            }
        }
        self.aim = Some(aim);
        Ok(())
    }
}

/// Says whether both the prover and the evaluator had an answer.
fn compare_at(workspace: &mut Workspace<'_>, probe: &Probe, instance: &Instance) -> Attempt<bool> {
    let Probe { expr, frame, .. } = probe;
    let Some(lowered) = workspace.witness(&probe.value, Some(instance))? else {
        return Ok(false);
    };
    let Some(slots) = workspace.slot_words(expr, frame, Some(instance))? else {
        return Ok(false);
    };
    let machine = &mut workspace.machine;
    let evaluated = machine.within(EVALUATION_WORK, |machine| {
        let value = machine.evaluate_with(expr, frame.len(), &slots)?;
        machine.store.persist(value, &expr.ty)
    });
    let found = match evaluated {
        Ok(None) => return Ok(false),
        Ok(Some(word)) => {
            if machine.with_scratch(|machine| lowered.to_word(&expr.ty, machine))? == word {
                return Ok(true);
            }
            machine.store.show(word, &expr.ty)
        }
        Err(stop) if matches!(*stop, Stop::Fault(_)) => {
            format!("the error \"{}\"", stop.into_diagnostic().message)
        }
        Err(stop) if matches!(*stop, Stop::Overflow(_)) => return Ok(false),
        Err(stop) => return Err(stop.into()),
    };
    let inputs = slots.iter().zip(expr.free_slots());
    let inputs = inputs.map(|((_, word), (_, ty))| machine.store.show(*word, &ty));
    let mut message = format!(
        "with its variables at {}, `{}` is {} for the prover, but {found} for the evaluator",
        shortened(&joined(inputs, ", "), LONGEST_SHOWN),
        expr.span.text(),
        lowered.text(&expr.ty, machine)
    );
    if let Symbolic::Truth(condition) = &probe.value {
        let formula = shortened(&condition.surely.to_string(), LONGEST_SHOWN);
        message += &format!(" (lowered to {formula})");
    }
    Err(Obstacle::Disagreement(message))
}
