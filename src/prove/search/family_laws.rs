//! Finds and proves the law of one family of positions, together with those that play leads to and back from.

use super::guesses::{
    Formulation, Goal, fitted, from_claim, from_library, nim_sum, stated_parameters, within_claim,
};
use super::hints::hint_for;
use super::laws::{Asker, Guide, LawSearch, with_share};
use super::rankings::find_termination;
use super::repairs::{Induction, MOST_MENDS, Repaired};
use crate::prove::formula::Formula;
use crate::prove::kernel::{Termination, Theorem, law_by_period, laws_of};
use crate::prove::lower::{FamilyId, Law, Question, Subject, TOO_MANY_FORMS, Workspace, moves_of};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::Convention;
use crate::value::Native;

const MOST_REACHABLE_FAMILIES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum GuessSource {
    Claim,
    WithinClaim,
    Library,
    NimSum,
    Fit,
}

impl LawSearch {
    /// The families that one move can lead to, once the laws that its rules ask for have been sought.
    fn successors(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        family: FamilyId,
    ) -> Attempt<(Vec<FamilyId>, bool)> {
        for (subject, question) in moves_of(workspace, &laws_of(&self.theorems), family)?.1 {
            self.seek(workspace, asker, subject, question)?;
        }
        let (moves, _) = moves_of(workspace, &laws_of(&self.theorems), family)?;
        Ok((
            moves.targets().map(|target| target.family).collect(),
            moves.splits(),
        ))
    }

    /// The families that play can reach from this one and lead back from, itself first; those that they lead out to;
    /// and whether any of their moves splits.
    fn group_of(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        root: FamilyId,
    ) -> Attempt<(Vec<FamilyId>, Vec<FamilyId>, bool)> {
        let mut reachable = vec![root];
        let mut edges = Vec::new();
        while let Some(&family) = reachable.get(edges.len()) {
            let (targets, splits) = self.successors(workspace, asker, family)?;
            for &target in &targets {
                if !reachable.contains(&target) {
                    reachable.push(target);
                }
            }
            edges.push((family, targets, splits));
            if reachable.len() > MOST_REACHABLE_FAMILIES {
                return Err(TOO_MANY_FORMS);
            }
        }
        let mut group = vec![root];
        while let Some(edge) = edges.iter().find(|(family, targets, _)| {
            !group.contains(family) && targets.iter().any(|target| group.contains(target))
        }) {
            group.push(edge.0);
        }
        edges.retain(|edge| group.contains(&edge.0));
        let outside = edges
            .iter()
            .flat_map(|edge| &edge.1)
            .copied()
            .filter(|target| !group.contains(target))
            .collect();
        Ok((group, outside, edges.iter().any(|edge| edge.2)))
    }

    /// For all parameters if it can be had, and otherwise for those of which the claim speaks.
    fn termination(
        &self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        group: &[FamilyId],
        question: Question,
    ) -> Attempt<Theorem<Termination>> {
        let everywhere: Vec<(FamilyId, Formula)> =
            group.iter().map(|&family| (family, true.into())).collect();
        let mut found = find_termination(workspace, &self.theorems, &everywhere)?;
        if found.is_none() && !workspace.family(group[0]).parameters.is_empty() {
            let region = |&family: &FamilyId| {
                let hint = hint_for(asker.lemma, Subject::Family(family), question.outcome());
                (
                    family,
                    hint.map_or(true.into(), |hint| {
                        stated_parameters(workspace, family, &hint)
                    }),
                )
            };
            let stated: Vec<(FamilyId, Formula)> = group.iter().map(region).collect();
            found = find_termination(workspace, &self.theorems, &stated)?;
        }
        found.ok_or_else(|| Obstacle::NoTermination {
            game: workspace.family(group[0]).title.clone(),
        })
    }

    /// A formula for each family of the group, if the source has one for some and the others can be fitted.
    fn formulations(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        termination: &Termination,
        question: Question,
        source: GuessSource,
    ) -> Attempt<Option<Vec<Formulation>>> {
        let mut found = Vec::new();
        for (family, region) in &termination.regions {
            let goal = Goal {
                family: *family,
                region,
                question,
            };
            let hint = hint_for(asker.lemma, Subject::Family(*family), question);
            let formulation = match (source, hint) {
                (GuessSource::Claim, Some(hint)) => {
                    from_claim(workspace, &mut self.oracle, &goal, &hint, asker.claim)?
                }
                (GuessSource::WithinClaim, Some(hint)) => {
                    within_claim(workspace, &goal, &hint, asker.claim)?
                }
                (GuessSource::Library, _) => from_library(workspace, &goal)?,
                (GuessSource::NimSum, _) => nim_sum(workspace, &goal)?,
                _ => None,
            };
            found.push((goal, formulation));
        }
        let has_none = found.iter().all(|(_, formulation)| formulation.is_none());
        if has_none && source != GuessSource::Fit {
            return Ok(None);
        }
        let mut whole = Vec::new();
        for (goal, mut formulation) in found {
            if formulation.is_none() {
                formulation = fitted(workspace, &mut self.oracle, &goal)?;
            }
            let Some(formulation) = formulation else {
                return Ok(None);
            };
            whole.push(formulation);
        }
        Ok(Some(whole))
    }

    fn covers_claim(
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        theorems: &[Theorem<Law>],
    ) -> Attempt<bool> {
        let Some(law) = theorems.first().map(Theorem::statement) else {
            return Ok(false);
        };
        let Some(hint) = hint_for(asker.lemma, law.subject, law.question) else {
            return Ok(false);
        };
        let stated = hint.stated.at(law.relation.formals.clone());
        Ok(workspace.is_satisfiable(&stated)?
            && !workspace.is_satisfiable(&stated.and(&!&law.relation.body))?)
    }

    pub(super) fn seek_for_family(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        family: FamilyId,
        asked: Question,
    ) -> Attempt<()> {
        if asked.convention == Convention::Normal
            && let Some(theorem) = law_by_period(workspace, family)?
        {
            self.theorems.push(theorem);
            return Ok(());
        }
        let (group, outside, splits) = self.group_of(workspace, asker, family)?;
        // The outcome of a sum needs the values of its parts.
        let questions = match (splits, asked.is_outcome) {
            (true, _) => vec![asked.value()],
            (false, true) => vec![asked, asked.value()],
            (false, false) => vec![asked, asked.outcome()],
        };
        if splits {
            self.seek(workspace, asker, Subject::Sum, Question::NORMAL_VALUE)?;
        }
        for target in outside {
            self.seek(workspace, asker, Subject::Family(target), questions[0])?;
        }
        let termination = self.termination(workspace, asker, &group, asked)?;
        let mut guesses = Vec::new();
        for source in self.sources(workspace, family) {
            guesses.extend(questions.iter().map(|&question| (source, question)));
        }
        // Where values are asked for, outcomes are a last resort.
        guesses.sort_by_key(|(_, question)| question.is_outcome && !asked.is_outcome);

        let mut partial = Vec::new();
        let mut obstacle = None;
        for (source, question) in guesses {
            let attempt = with_share(workspace, |workspace| {
                self.try_guess(workspace, asker, &termination, question, source)
            });
            match attempt {
                Ok(Some(repaired)) if repaired.end.is_none() => {
                    self.theorems.extend(repaired.theorems);
                    return Ok(());
                }
                Ok(Some(repaired)) => {
                    obstacle = repaired.end.or(obstacle);
                    partial.extend(repaired.theorems);
                    if repaired.contradicts_claim {
                        break;
                    }
                }
                Ok(None) => {}
                Err(other) if other.is_final() => return Err(other),
                Err(other) => obstacle = obstacle.or(Some(other)),
            }
        }
        // Where a last resort gives all that the claim states, it is the plainer proof.
        let mut last_resort = with_share(workspace, |workspace| {
            self.try_guess(
                workspace,
                asker,
                &termination,
                questions[0],
                GuessSource::WithinClaim,
            )
        })
        .unwrap_or_default()
        .map_or(Vec::new(), |proved| proved.theorems);
        if last_resort.is_empty() && asked.is_outcome && !splits {
            let induction = Induction {
                known: &self.theorems,
                termination: &termination,
                question: asked,
            };
            last_resort =
                with_share(workspace, |workspace| induction.unfold(workspace)).unwrap_or_default();
        }
        if Self::covers_claim(workspace, asker, &last_resort)? {
            partial.clear();
        }
        self.theorems.extend(partial);
        self.theorems.extend(last_resort);
        Err(obstacle.unwrap_or_else(|| Obstacle::NoFormula {
            subject: workspace.family(family).title.clone(),
        }))
    }

    fn sources(&self, workspace: &Workspace<'_>, family: FamilyId) -> [GuessSource; 3] {
        use GuessSource::{Claim, Fit, Library, NimSum};
        let game = &workspace.program.signatures[workspace.family(family).game.0 as usize];
        match (self.guide, game.native) {
            (Guide::Library, _) => [Library, NimSum, Fit],
            (Guide::Claim, Some(Native::Nim)) => [NimSum, Claim, Fit],
            (Guide::Claim, _) => [Claim, NimSum, Fit],
        }
    }

    fn try_guess(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        termination: &Theorem<Termination>,
        question: Question,
        source: GuessSource,
    ) -> Attempt<Option<Repaired>> {
        let regions = termination.statement();
        let Some(formulations) = self.formulations(workspace, asker, regions, question, source)?
        else {
            return Ok(None);
        };
        let most_mends = match source {
            GuessSource::Claim | GuessSource::Fit => MOST_MENDS,
            GuessSource::WithinClaim | GuessSource::Library | GuessSource::NimSum => 0,
        };
        let induction = Induction {
            known: &self.theorems,
            termination,
            question,
        };
        induction.prove_with_repairs(workspace, formulations, most_mends)
    }
}
