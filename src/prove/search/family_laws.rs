//! Finds and proves the law of one family of positions, together with those that play leads to and back from.

use super::claims::{Mention, mentions};
use super::formulas::{Formulation, Goal, fitted, from_claim, from_library, has_exponent, nim_sum};
use super::laws::{Guide, LawSearch, with_share};
use super::measures::find_termination;
use super::oracle::misses;
use super::regions::{
    Proposal, closed_within, kept_by_play, stated_parameters, without_standstills,
};
use super::relations;
use super::repairs::{Induction, MOST_MENDS, Repaired};
use super::windows::law_by_window;
use crate::prove::kernel::{ProvedLaw, Termination, law_by_period, laws_of, prove_strategy};
use crate::prove::lower::{
    FamilyId, Question, Scale, Subject, TOO_MANY_FORMS, Workspace, moves_of,
};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Arithmetic, Convention, Expr, FunctionId, Kind, Op};
use crate::value::Native;

const MOST_REACHABLE_FAMILIES: usize = 64;

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Claim,
    /// What the claim says by way of other variables. It makes a poor formula to read.
    RoundaboutClaim,
    Library,
    NimSum,
    Fit,
    Window,
}

/// The families that play can reach from one family, itself first.
struct Reach {
    families: Vec<FamilyId>,
    /// For each, those that one move can lead to.
    targets: Vec<Vec<FamilyId>>,
    splits: Vec<bool>,
}

/// Families that can all reach each other, and what the lemma says of each.
struct Group {
    families: Vec<FamilyId>,
    mentions: Vec<Vec<Mention>>,
    splits: bool,
    asked: Question,
}

/// What the guesses have come to, while none has covered its whole region.
#[derive(Default)]
struct Progress {
    partial: Vec<ProvedLaw>,
    obstacle: Option<Obstacle>,
    contradicts_claim: bool,
}

impl Progress {
    /// Keeps an obstacle for the report, unless it ends the search.
    fn survive<T: Default>(&mut self, attempt: Attempt<T>) -> Attempt<T> {
        attempt.or_else(|obstacle| {
            if obstacle.is_final() {
                return Err(obstacle);
            }
            self.obstacle.get_or_insert(obstacle);
            Ok(T::default())
        })
    }
}

impl Reach {
    /// The places of the families from which play leads back to the first.
    fn leading_back(&self) -> Vec<usize> {
        let mut group = vec![0];
        let leads_in = |group: &[usize], place: usize| {
            group
                .iter()
                .any(|&inner| self.targets[place].contains(&self.families[inner]))
        };
        while let Some(place) = (0..self.families.len())
            .find(|place| !group.contains(place) && leads_in(&group, *place))
        {
            group.push(place);
        }
        group
    }
}

impl Group {
    /// The outcome of a sum needs the values of its parts. Where values are asked for, outcomes are a last resort.
    fn questions(&self, workspace: &Workspace<'_>) -> Vec<Question> {
        let asked = self.asked;
        let mut questions = match (self.splits, asked.is_outcome()) {
            (true, _) => vec![asked.value()],
            (false, true) => vec![asked, asked.value()],
            (false, false) => vec![asked, asked.outcome()],
        };
        let position = &workspace.family(self.families[0]).typical.position;
        questions.retain(|&question| {
            question == asked || workspace.require_answer(position, question).is_ok()
        });
        questions
    }
}

impl LawSearch<'_> {
    /// It also seeks the laws that the rules themselves ask for.
    fn reach(&mut self, workspace: &mut Workspace<'_>, root: FamilyId) -> Attempt<Reach> {
        let mut reach = Reach {
            families: vec![root],
            targets: Vec::new(),
            splits: Vec::new(),
        };
        while let Some(&family) = reach.families.get(reach.targets.len()) {
            for (subject, question) in moves_of(workspace, &laws_of(&self.known), family)?.1 {
                self.seek(workspace, subject, question)?;
            }
            let (moves, _) = moves_of(workspace, &laws_of(&self.known), family)?;
            let targets: Vec<FamilyId> = moves.targets().map(|target| target.family).collect();
            for &target in &targets {
                if !reach.families.contains(&target) {
                    reach.families.push(target);
                }
            }
            reach.targets.push(targets);
            reach.splits.push(moves.splits());
            if reach.families.len() > MOST_REACHABLE_FAMILIES {
                return Err(TOO_MANY_FORMS);
            }
        }
        Ok(reach)
    }

    /// The group of a family, once the laws of all that play leads out to have been sought.
    fn group_of(
        &mut self,
        workspace: &mut Workspace<'_>,
        root: FamilyId,
        asked: Question,
    ) -> Attempt<Group> {
        let reach = self.reach(workspace, root)?;
        let places = reach.leading_back();
        let families: Vec<FamilyId> = places.iter().map(|&place| reach.families[place]).collect();
        let splits = places.iter().any(|&place| reach.splits[place]);
        if splits {
            self.seek(workspace, Subject::Sum, Question::NORMAL_VALUE)?;
        }
        for &target in places.iter().flat_map(|&place| &reach.targets[place]) {
            if !families.contains(&target) {
                self.seek(
                    workspace,
                    Subject::Family(target),
                    if splits { asked.value() } else { asked },
                )?;
            }
        }
        let of_family =
            |&family: &FamilyId| mentions(workspace, self.statement, Subject::Family(family));
        let mentions = families.iter().map(of_family).collect::<Attempt<_>>()?;
        Ok(Group {
            families,
            mentions,
            splits,
            asked,
        })
    }

    /// Where to prove a law: for the parameters that the lemma speaks of, and then for as few positions as will do.
    fn proposals(&self, workspace: &mut Workspace<'_>, group: &Group) -> Attempt<Vec<Proposal>> {
        let (mut wide, mut narrow) = (Vec::new(), Vec::new());
        for (&family, mentions) in group.families.iter().zip(&group.mentions) {
            wide.push((
                family,
                stated_parameters(workspace.family(family), mentions),
            ));
            narrow.push((
                family,
                kept_by_play(workspace, &self.known, family, mentions)?,
            ));
        }
        let mut proposals = vec![wide, narrow];
        proposals.dedup();
        Ok(proposals)
    }

    fn termination_within(
        &self,
        workspace: &mut Workspace<'_>,
        proposal: &Proposal,
        is_last: bool,
    ) -> Attempt<Option<Termination>> {
        let Some(closed) = closed_within(workspace, &self.known, proposal)? else {
            return Ok(None);
        };
        match find_termination(workspace, &closed)? {
            None if is_last => without_standstills(workspace, &self.known, &closed),
            found => Ok(found),
        }
    }

    fn sources(&self, workspace: &Workspace<'_>, group: &Group) -> Vec<Source> {
        use Source::*;
        let game = workspace.family(group.families[0]).parts[0].game;
        match (
            self.guide,
            workspace.program.signatures[game.0 as usize].native,
        ) {
            (Guide::Library, _) => vec![Library, NimSum, Fit],
            (Guide::Claim, Some(Native::Nim)) => vec![NimSum, Claim, Library, Fit],
            // A table of values makes large automata where it meets the nim-sum.
            (Guide::Claim, _) if group.splits => vec![Window, Claim, NimSum, Fit, RoundaboutClaim],
            (Guide::Claim, _) => vec![Claim, NimSum, Fit, Window, RoundaboutClaim],
        }
    }

    /// A formula for each family of the group, if the source has one for some and the others can be fitted.
    fn formulations(
        &self,
        workspace: &mut Workspace<'_>,
        group: &Group,
        induction: &Induction<'_>,
        source: Source,
    ) -> Attempt<Option<Vec<Formulation>>> {
        let mut found = Vec::new();
        for (region, mentions) in induction.termination.regions().iter().zip(&group.mentions) {
            let typical = workspace.family(region.family).typical.clone();
            let goal = Goal {
                family: region.family,
                typical,
                region: &region.condition,
                question: induction.question,
            };
            let formulation = match source {
                Source::Claim | Source::RoundaboutClaim => {
                    let is_of_source = |mention: &&Mention| {
                        mention.is_roundabout == (source == Source::RoundaboutClaim)
                    };
                    let own: Vec<Mention> = mentions.iter().filter(is_of_source).cloned().collect();
                    from_claim(workspace, &laws_of(&self.known), &goal, &own)?
                }
                Source::Library => {
                    from_library(workspace, goal.family, goal.question).map(Formulation::from)
                }
                Source::NimSum => nim_sum(workspace, &goal),
                Source::Fit | Source::Window => None,
            };
            found.push((goal, formulation));
        }
        if source != Source::Fit && found.iter().all(|(_, formulation)| formulation.is_none()) {
            return Ok(None);
        }
        let or_fitted = |(goal, formulation): (Goal<'_>, Option<Formulation>)| match formulation {
            None => fitted(workspace, &goal),
            found => Ok(found),
        };
        found.into_iter().map(or_fitted).collect()
    }

    fn try_source(
        &self,
        workspace: &mut Workspace<'_>,
        group: &Group,
        induction: &Induction<'_>,
        source: Source,
    ) -> Attempt<Option<Repaired>> {
        if source == Source::Window {
            if induction.question != Question::NORMAL_VALUE {
                return Ok(None);
            }
            let law = law_by_window(workspace, &self.known, induction.termination)?;
            return Ok(law.map(|law| Repaired {
                laws: vec![law],
                end: None,
                contradicts_claim: false,
            }));
        }
        let Some(formulations) = self.formulations(workspace, group, induction, source)? else {
            return Ok(None);
        };
        let most_mends = if matches!(source, Source::Claim | Source::Fit) {
            MOST_MENDS
        } else {
            0
        };
        induction.prove_with_repairs(workspace, formulations, most_mends)
    }

    /// Formulas for the whole of the regions, if some source has them.
    fn formulas(
        &self,
        workspace: &mut Workspace<'_>,
        group: &Group,
        termination: &Termination,
        progress: &mut Progress,
    ) -> Attempt<Option<Vec<ProvedLaw>>> {
        let questions = group.questions(workspace);
        let mut guesses = Vec::new();
        for source in self.sources(workspace, group) {
            guesses.extend(questions.iter().map(|&question| (source, question)));
        }
        guesses.sort_by_key(|(_, question)| question.is_outcome() && !group.asked.is_outcome());
        for (source, question) in guesses {
            // Outcomes do not answer a question on values, so the claim itself goes before them.
            let is_last_resort = question.is_outcome() && !group.asked.is_outcome();
            if progress.contradicts_claim
                || is_last_resort && !progress.partial.is_empty() && source != Source::Claim
            {
                break;
            }
            let induction = Induction {
                known: &self.known,
                termination,
                question,
            };
            let attempt = with_share(workspace, |workspace| {
                self.try_source(workspace, group, &induction, source)
            });
            match progress.survive(attempt)? {
                Some(Repaired {
                    laws, end: None, ..
                }) if !is_last_resort => return Ok(Some(laws)),
                Some(Repaired {
                    laws,
                    end,
                    contradicts_claim,
                }) => {
                    progress.obstacle = end.or(progress.obstacle.take());
                    progress.partial.extend(laws);
                    progress.contradicts_claim |= contradicts_claim;
                }
                None => {}
            }
        }
        Ok(None)
    }

    /// A law that is no formula, and yet says all that the lemma does.
    fn relation(
        &self,
        workspace: &mut Workspace<'_>,
        group: &Group,
        termination: &Termination,
    ) -> Attempt<Option<Vec<ProvedLaw>>> {
        let question = group.questions(workspace)[0];
        let region = &termination.regions()[0];
        let typical = workspace.family(region.family).typical.clone();
        for law in relations::from_claim(&typical, question, &group.mentions[0]) {
            if misses(workspace, &typical, &region.condition, &law)? > 0 {
                continue;
            }
            let is_power =
                |inner: &Expr| matches!(inner.kind, Kind::Op(Op::Arithmetic(Arithmetic::Power), _));
            let may_be_coded = !question.is_outcome()
                && (has_exponent(workspace, &law) || law.contains(&is_power));
            let mut laws = vec![Expr::from(true); group.families.len()];
            laws[0] = law;
            for scale in may_be_coded
                .then_some(Scale::Power)
                .into_iter()
                .chain([question.scale])
            {
                let induction = Induction {
                    known: &self.known,
                    termination,
                    question: question.in_scale(scale),
                };
                match with_share(workspace, |workspace| induction.prove(workspace, &laws)) {
                    Ok(Ok(proved)) => return Ok(Some(proved)),
                    Err(obstacle) if obstacle.is_final() => return Err(obstacle),
                    Ok(Err(_)) | Err(_) => {}
                }
            }
        }
        Ok(None)
    }

    fn unfolded(
        &self,
        workspace: &mut Workspace<'_>,
        group: &Group,
        termination: &Termination,
    ) -> Attempt<Vec<ProvedLaw>> {
        let of_family = |&family: &FamilyId| {
            relations::unfolded(&workspace.family(family).typical, group.asked.convention)
        };
        let laws: Vec<Expr> = group.families.iter().map(of_family).collect();
        let induction = Induction {
            known: &self.known,
            termination,
            question: group.asked,
        };
        Ok(
            with_share(workspace, |workspace| induction.prove(workspace, &laws))?
                .unwrap_or_default(),
        )
    }

    pub(super) fn seek_for_family(
        &mut self,
        workspace: &mut Workspace<'_>,
        family: FamilyId,
        asked: Question,
    ) -> Attempt<()> {
        if asked.convention == Convention::Normal
            && let Some(law) = law_by_period(workspace, family)?
        {
            self.known.push(law);
            return Ok(());
        }
        let group = self.group_of(workspace, family, asked)?;
        let mut progress = Progress::default();
        let mut terminations = Vec::new();
        let proposals = self.proposals(workspace, &group)?;
        for (place, proposal) in proposals.iter().enumerate() {
            let is_last = place + 1 == proposals.len() && terminations.is_empty();
            let found = with_share(workspace, |workspace| {
                self.termination_within(workspace, proposal, is_last)
            });
            let Some(termination) = progress.survive(found)? else {
                continue;
            };
            if let Some(laws) = self.formulas(workspace, &group, &termination, &mut progress)? {
                self.known.extend(laws);
                return Ok(());
            }
            terminations.push(termination);
        }
        let title = workspace.family(family).title.clone();
        let Some(widest) = terminations.first() else {
            return Err(progress
                .obstacle
                .unwrap_or(Obstacle::NoTermination { game: title }));
        };
        for termination in terminations.iter().filter(|_| !progress.contradicts_claim) {
            if let Some(laws) = self.relation(workspace, &group, termination)? {
                self.known.extend(laws);
                return Err(Obstacle::NoFormula { subject: title });
            }
        }
        if asked.is_outcome() && !group.splits && !progress.contradicts_claim {
            let unfolded = self.unfolded(workspace, &group, widest);
            let unfolded = Progress::default().survive(unfolded)?;
            progress.partial.extend(unfolded);
        }
        self.known.extend(progress.partial);
        Err(progress
            .obstacle
            .unwrap_or(Obstacle::NoFormula { subject: title }))
    }

    /// The strategy is checked wherever the outcomes have a law.
    pub(super) fn seek_for_strategy(
        &mut self,
        workspace: &mut Workspace<'_>,
        strategy: FunctionId,
        root: FamilyId,
    ) -> Attempt<()> {
        let mut proposal = Vec::new();
        for family in self.reach(workspace, root)?.families {
            self.seek(
                workspace,
                Subject::Family(family),
                Question::NORMAL_VALUE.outcome(),
            )?;
            let own = self
                .known
                .iter()
                .find(|known| known.law().subject == Subject::Family(family));
            let law = own.and_then(|own| own.derivation().law());
            proposal.push((family, law.map_or(false.into(), |law| law.region.clone())));
        }
        let laws = match closed_within(workspace, &self.known, &proposal)? {
            Some(closed) => prove_strategy(workspace, &self.known, &closed, strategy)?,
            None => Vec::new(),
        };
        if laws.is_empty() {
            return Err(Obstacle::NoStrategy {
                name: workspace.program.functions[strategy.0].name.clone(),
            });
        }
        self.known.extend(laws);
        Ok(())
    }
}
