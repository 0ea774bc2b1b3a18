//! Computes the values of small positions, for guesses to be fitted to.

use crate::base::width::narrow;
use crate::base::{Metered, cost};
use crate::eval::Machine;
use crate::file::Basis;
use crate::prove::formula::Formula;
use crate::prove::lower::{FamilyId, Question, Workspace};
use crate::prove::obstacle::Attempt;
use crate::value::{Position, Type};

/// The samples may take this fraction of the work that is left.
const WORK_FRACTION: u64 = 8;

/// A position's numbers, and its value or outcome.
pub type Observation = (Vec<i128>, i64);

/// It has a machine of its own, so that its shortcuts are no assumptions of the proof.
pub struct Oracle(Machine);

impl Oracle {
    pub fn new(mut machine: Machine) -> Oracle {
        machine.set_basis(Basis::Theorems);
        Oracle(machine)
    }

    /// The positions of a region whose numbers are below `side`, smallest first, as far as the work allows.
    pub fn observe(
        &mut self,
        workspace: &mut Workspace<'_>,
        family: FamilyId,
        region: &Formula,
        question: Question,
        side: i128,
    ) -> Attempt<Vec<Observation>> {
        let formals = workspace.family(family).formals.clone();
        let arity: u32 = narrow(formals.len());
        let digits = |index: i128| {
            (0..arity)
                .map(|place| index / side.pow(place) % side)
                .collect()
        };
        let mut tuples: Vec<Vec<i128>> = (0..side.pow(arity)).map(digits).collect();
        tuples.sort_by_key(|numbers| numbers.iter().max().copied());
        let is_everything = workspace.decider().automaton(region)?.as_constant() == Some(true);
        let work = workspace.meter().work_left() / WORK_FRACTION;
        let mut observations = Vec::new();
        let result = workspace.with_budget(work, |workspace| {
            for numbers in tuples {
                let is_inside = is_everything || {
                    let point = workspace.decider().point(&formals, &numbers)?;
                    workspace.decider().holds_at(region, &point)?
                };
                if is_inside
                    && let Some(value) = self.value(workspace, family, &numbers, question)?
                {
                    observations.push((numbers, value));
                }
            }
            Attempt::Ok(())
        });
        match result {
            Err(obstacle) if obstacle.is_final() => Err(obstacle),
            _ => Ok(observations),
        }
    }

    /// `None` if the position has no value.
    fn value(
        &mut self,
        workspace: &mut Workspace<'_>,
        family: FamilyId,
        numbers: &[i128],
        question: Question,
    ) -> Attempt<Option<i64>> {
        let Some(member) = workspace.member_of(family, numbers) else {
            return Ok(None);
        };
        // The two machines share one meter, and so one budget and one limit on memory.
        std::mem::swap(self.0.meter(), workspace.meter());
        let value = self.0.with_scratch(|machine| {
            machine.meter().spend(cost::CASE)?;
            let position = Position(member.to_word(&Type::Position, machine)?);
            machine.value(position, question.convention)
        });
        std::mem::swap(self.0.meter(), workspace.meter());
        match value {
            Ok(value) => Ok(Some(if question.is_outcome {
                value.min(1)
            } else {
                value
            } as i64)),
            Err(stop) if stop.limit().is_some() => Err(stop.into()),
            Err(_) => Ok(None),
        }
    }
}
