//! Hands formulas to the kernel, and mends them where they first fail.
//!
//! At the failures of least rank every option is right, so the defining rule gives the true result there. A formula
//! that cannot be mended for good is cut off at that rank, and still proved below it.

use super::guesses::Formulation;
use super::rankings::{describe, is_ranked_below, least_rank, numeric_rank};
use crate::base::words::joined;
use crate::prove::formula::Formula;
use crate::prove::kernel::{
    Candidate, Rejection, Termination, Theorem, laws_of, prove_by_induction,
};
use crate::prove::lower::{FamilyId, Law, Question, Subject, Workspace, mex_rule, moves_of};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::Convention;

pub const MOST_MENDS: usize = 12;
/// How many moves deep a game is unfolded, where no formula is found.
const UNFOLDED_MOVES: usize = 3;

/// The part of a law search that stays the same from one formula to the next.
pub struct Induction<'a> {
    pub known: &'a [Theorem<Law>],
    pub termination: &'a Theorem<Termination>,
    pub question: Question,
}

pub struct Repaired {
    pub theorems: Vec<Theorem<Law>>,
    /// Where the laws end, if they do.
    pub end: Option<Obstacle>,
    /// Whether a value that the claim states had to be mended.
    pub contradicts_claim: bool,
}

fn position_text(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    set: &Formula,
) -> Attempt<String> {
    let terms = workspace.family(family).terms();
    let names = workspace.family(family).names.clone();
    let numbers = workspace.decider().minimise(&mut set.clone(), &terms)?;
    Ok(joined(
        names
            .iter()
            .zip(numbers)
            .map(|(name, number)| format!("{name} = {number}")),
        ", ",
    ))
}

impl Induction<'_> {
    fn families(&self) -> impl Iterator<Item = FamilyId> {
        self.termination
            .statement()
            .regions
            .iter()
            .map(|region| region.0)
    }

    fn check(
        &self,
        workspace: &mut Workspace<'_>,
        formulations: &[Formulation],
    ) -> Attempt<Result<Vec<Theorem<Law>>, Vec<Rejection>>> {
        let rule = match (self.question.is_outcome, self.question.convention) {
            (false, Convention::Normal) => "the mex rule",
            (false, Convention::Misere) => "the misère mex rule",
            (true, Convention::Normal) => "the rule for outcomes",
            (true, Convention::Misere) => "the rule for misère outcomes",
        };
        let candidate = |(family, formulation): (FamilyId, &Formulation)| {
            let family = workspace.family(family);
            let measure = describe(&self.termination.statement().ranking, family);
            let step = format!(
                "induction on {}, where every move lowers {measure}: {} obeys {rule}",
                family.title, formulation.name
            );
            let mends = formulation.mends.first().map(|first| {
                let last = formulation
                    .mends
                    .last()
                    .filter(|&last| last != first)
                    .map(|last| format!(" to {last}"));
                format!(
                    "except where the rule mends it, from {first}{}",
                    last.unwrap_or_default()
                )
            });
            let lines = formulation
                .lines
                .iter()
                .chain(&mends)
                .map(|line| format!("  {line}"));
            Candidate {
                relation: formulation.relation.clone(),
                steps: [step].into_iter().chain(lines).collect(),
            }
        };
        let candidates: Vec<Candidate> = self.families().zip(formulations).map(candidate).collect();
        prove_by_induction(
            workspace,
            self.known,
            self.termination,
            self.question,
            &candidates,
        )
    }

    /// Each formulation's relation is in its family's own formals.
    pub fn prove_with_repairs(
        &self,
        workspace: &mut Workspace<'_>,
        mut formulations: Vec<Formulation>,
        most_mends: usize,
    ) -> Attempt<Option<Repaired>> {
        let ranking = &self.termination.statement().ranking;
        let mut end = None;
        let mut contradicts_claim = false;
        for mends in 1..=most_mends + 2 {
            let rejections = match self.check(workspace, &formulations)? {
                Ok(theorems) => {
                    return Ok(Some(Repaired {
                        theorems,
                        end,
                        contradicts_claim,
                    }));
                }
                Err(rejections) => rejections,
            };
            let failing: Vec<_> = self
                .families()
                .zip(&rejections)
                .map(|(family, rejection)| (family, rejection.failing.clone()))
                .collect();
            let is_mendable = most_mends > 0 && end.is_none();
            let first = if is_mendable {
                least_rank(workspace, ranking, &failing)?
            } else {
                None
            };
            let Some((bound, place)) = first else { break };
            let (family, failing) = &failing[place];
            let Some(rank) = numeric_rank(workspace, ranking, *family) else {
                break;
            };
            let wrong = failing.and(&Formula::all(
                rank.iter()
                    .zip(&bound)
                    .map(|(own, &least)| own.equals(least)),
            ));
            let position = position_text(workspace, *family, &wrong)?;
            let mended = &mut formulations[place];
            let by_the_rule = rejections[place]
                .by_the_rule
                .at(mended.relation.formals.clone());
            mended.relation.body = wrong.select(&by_the_rule, &mended.relation.body);
            mended.mends.push(position.clone());

            let is_claimed = workspace.is_satisfiable(&wrong.and(&mended.claimed))?;
            // A claim that is wrong in one place may be right elsewhere, so it gets one more round.
            if contradicts_claim || mends >= most_mends {
                end = Some(Obstacle::FormulaEnds {
                    subject: workspace.family(*family).title.clone(),
                    position,
                });
                self.cut_off_above(workspace, &mut formulations, &bound);
            }
            contradicts_claim |= is_claimed;
        }
        Ok(None)
    }

    fn cut_off_above(
        &self,
        workspace: &Workspace<'_>,
        formulations: &mut [Formulation],
        bound: &[i128],
    ) {
        let mut next = bound.to_vec();
        if let Some(last) = next.last_mut() {
            *last += 1;
        }
        for (family, formulation) in self.families().zip(formulations) {
            let rank = numeric_rank(workspace, &self.termination.statement().ranking, family)
                .unwrap_or_default();
            formulation.relation.body = formulation
                .relation
                .body
                .and(&is_ranked_below(&rank, &next));
        }
    }

    /// The outcomes that a few moves settle: the defining rule, applied again and again to nothing.
    pub fn unfold(&self, workspace: &mut Workspace<'_>) -> Attempt<Vec<Theorem<Law>>> {
        let known = laws_of(self.known);
        let mut settled = Vec::new();
        for _ in 0..=UNFOLDED_MOVES {
            let laws = known.with(&std::mem::take(&mut settled));
            for family in self.families() {
                let (moves, _) = moves_of(workspace, &known, family)?;
                let relation =
                    mex_rule(workspace, &laws, family, &moves, self.question)?.as_relation();
                settled.push(Law {
                    subject: Subject::Family(family),
                    question: self.question,
                    relation,
                });
            }
        }
        let name =
            format!("marking the positions that are won or lost within {UNFOLDED_MOVES} moves");
        let formulation = |law: Law| Formulation::new(law.relation, name.clone());
        let formulations: Vec<Formulation> = settled.into_iter().map(formulation).collect();
        Ok(self.check(workspace, &formulations)?.unwrap_or_default())
    }
}
