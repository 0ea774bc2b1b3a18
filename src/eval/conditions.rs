//! A statement's premises and claims, ready to run on the case in the machine's first slots.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use super::runtime::{Code, Machine};
use crate::base::Fallible;
use crate::typing::Statement;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Judgement {
    /// A premise is false.
    NotCounted,
    Holds,
    /// The claim with this index is false.
    Fails(usize),
}

pub struct Conditions {
    premises: Vec<(usize, Code)>,
    /// Each claim's own premise, and its conclusion.
    claims: Vec<(Code, Code)>,
}

impl Conditions {
    pub fn compile(statement: &Statement, machine: &mut Machine) -> Conditions {
        let premises = statement
            .premises
            .iter()
            .map(|(bound, premise)| (*bound, machine.compile(premise)))
            .collect();
        let claims = statement.claims.iter().map(|claim| {
            (
                claim
                    .premise
                    .as_ref()
                    .map_or(Code::Constant(1), |premise| machine.compile(premise)),
                machine.compile(&claim.conclusion),
            )
        });
        Conditions {
            premises,
            claims: claims.collect(),
        }
    }

    /// Whether the premises hold that are tried once `bound` variables have values.
    #[inline]
    pub fn admits(&self, bound: usize, machine: &mut Machine) -> Fallible<bool> {
        self.premises_hold(|due| due == bound, machine)
    }

    #[inline]
    fn premises_hold(
        &self,
        is_due: impl Fn(usize) -> bool,
        machine: &mut Machine,
    ) -> Fallible<bool> {
        for (_, premise) in self.premises.iter().filter(|premise| is_due(premise.0)) {
            if machine.with_scratch(|machine| premise.run(machine))? == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Tries the premises that need at least `bound` variables, and then the claims.
    #[inline]
    pub fn judge(&self, bound: usize, machine: &mut Machine) -> Fallible<Judgement> {
        let mut judgement = Judgement::NotCounted;
        if !self.premises_hold(|due| due >= bound, machine)? {
            return Ok(judgement);
        }
        machine.with_scratch(|machine| {
            for (index, (premise, conclusion)) in self.claims.iter().enumerate() {
                if premise.run(machine)? != 0 {
                    if conclusion.run(machine)? == 0 {
                        return Ok(Judgement::Fails(index));
                    }
                    judgement = Judgement::Holds;
                }
            }
            Ok(judgement)
        })
    }
}
