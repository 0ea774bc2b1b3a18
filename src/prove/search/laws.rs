//! Finds and proves the laws that a lemma asks for, and those that they need in turn.

use super::guesses::{Formulation, Goal, fitted, from_claim, nim_sum, stated_parameters};
use super::hints::hint_for;
use super::oracle::Oracle;
use super::rankings::find_termination;
use super::repairs::{Induction, MOST_MENDS};
use crate::base::Metered;
use crate::base::words::{joined, shortened};
use crate::eval::Machine;
use crate::prove::formula::{Formula, Relation, Term, Var};
use crate::prove::kernel::{
    Candidate, Termination, Theorem, law_by_period, laws_of, prove_by_structure,
};
use crate::prove::lower::{
    FamilyId, Law, LoweredLemma, Question, Subject, TOO_MANY_FORMS, Workspace, lower_lemma,
    moves_of,
};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Convention, FunctionId, Statement};
use crate::value::{Native, Type};

/// A law may let the claim state the next one, so the lemma is lowered again, up to this many times.
const MOST_PASSES: usize = 4;
const MOST_REACHABLE_FAMILIES: usize = 64;
const LONGEST_QUOTED_CLAIM: usize = 160;

#[derive(Clone, Copy, PartialEq)]
enum GuessSource {
    Claim,
    NimSum,
    Fit,
}

/// The lemma whose laws are being sought, as it is lowered without them.
struct Asker<'a> {
    lemma: &'a LoweredLemma,
    claim: &'a str,
}

pub struct LawSearch {
    pub theorems: Vec<Theorem<Law>>,
    /// Why the first law that was not found in full was not.
    pub obstacle: Option<Obstacle>,
    tried: Vec<(Subject, Question)>,
    oracle: Oracle,
}

/// Runs one guess on two thirds of the work that is left, so that a hopeless one leaves some for the others.
fn with_share<T>(
    workspace: &mut Workspace<'_>,
    guess: impl FnOnce(&mut Workspace<'_>) -> Attempt<T>,
) -> Attempt<T> {
    let work = workspace.meter().work_left() / 3 * 2;
    workspace.with_budget(work, guess)
}

impl LawSearch {
    pub fn new(oracle: Machine) -> LawSearch {
        LawSearch {
            theorems: Vec::new(),
            obstacle: None,
            tried: Vec::new(),
            oracle: Oracle::new(oracle),
        }
    }

    pub fn gather(&mut self, workspace: &mut Workspace<'_>, statement: &Statement) -> Attempt<()> {
        let claim = shortened(
            &joined(
                statement.claims.iter().map(|claim| claim.span.text()),
                "` with `",
            ),
            LONGEST_QUOTED_CLAIM,
        );
        for _ in 0..MOST_PASSES {
            let lemma = lower_lemma(workspace, &laws_of(&self.theorems), statement)?;
            let mut wanted = lemma.findings.wanted.clone();
            // The other hints are better once the sum has its law.
            if wanted.contains(&(Subject::Sum, Question::NORMAL_VALUE))
                && !self.tried.contains(&(Subject::Sum, Question::NORMAL_VALUE))
            {
                wanted.retain(|asked| asked.0 == Subject::Sum);
            }
            // A law for values serves for outcomes too.
            wanted.sort_by_key(|asked| asked.1.is_outcome);
            let proved_before = self.theorems.len();
            for (subject, question) in wanted {
                self.seek(
                    workspace,
                    &Asker {
                        lemma: &lemma,
                        claim: &claim,
                    },
                    subject,
                    question,
                )?;
            }
            if self.theorems.len() == proved_before {
                break;
            }
        }
        Ok(())
    }

    fn note(&mut self, obstacle: Obstacle) -> Attempt<()> {
        if obstacle.is_final() {
            return Err(obstacle);
        }
        self.obstacle.get_or_insert(obstacle);
        Ok(())
    }

    fn seek(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        subject: Subject,
        question: Question,
    ) -> Attempt<()> {
        if self.tried.contains(&(subject, question))
            || laws_of(&self.theorems)
                .relation(subject, question)
                .is_some()
        {
            return Ok(());
        }
        self.tried.push((subject, question));
        let result = match subject {
            Subject::Sum => self.seek_for_sum(workspace),
            Subject::Definition(id) => self.seek_for_definition(workspace, asker, id),
            Subject::Family(family) => self.seek_for_family(workspace, asker, family, question),
        };
        result.or_else(|obstacle| self.note(obstacle))
    }

    fn seek_for_sum(&mut self, workspace: &mut Workspace<'_>) -> Attempt<()> {
        let [left, right, result] = std::array::from_fn(|_| Var::fresh());
        let relation = Relation::new(
            [left, right, result],
            Term::from(left).xor(&right.into()).equals(result),
        );
        let step = "induction on the options of any games G and H: `grundy(G) xor grundy(H)` obeys the mex rule in G + H";
        let candidate = Candidate {
            relation,
            steps: vec![step.to_owned()],
        };
        let proved = prove_by_structure(
            workspace,
            &self.theorems,
            Subject::Sum,
            Question::NORMAL_VALUE,
            &candidate,
        )?;
        self.theorems.extend(proved.ok());
        Ok(())
    }

    fn definition_candidates(
        workspace: &Workspace<'_>,
        asker: &Asker<'_>,
        id: FunctionId,
    ) -> Vec<(Question, Candidate)> {
        let (function, subject) = (&workspace.program.functions[id.0], Subject::Definition(id));
        let value = Question::NORMAL_VALUE;
        let misere = Question {
            convention: Convention::Misere,
            ..value
        };
        let questions = match function.body.ty {
            Type::Position => vec![value, value.outcome(), misere, misere.outcome()],
            Type::Number => vec![value],
            _ => vec![value.outcome()],
        };
        let candidate = |relation: Relation, name: String| Candidate {
            relation,
            steps: vec![format!(
                "induction on the options of the games in `{}`: {name} obeys its definition",
                function.name
            )],
        };
        let mut candidates = Vec::new();
        for &question in &questions {
            let hints = hint_for(asker.lemma, subject, question)
                .into_iter()
                .flat_map(|hint| [hint.extended, hint.stated]);
            candidates.extend(hints.map(|relation| {
                (
                    question,
                    candidate(relation, format!("the claim's formula `{}`", asker.claim)),
                )
            }));
        }
        let (mut formals, mut sum) = (Vec::new(), Term::default());
        for ty in &function.parameters {
            let vars: Vec<Var> = (0..if *ty == Type::Position { 3 } else { 1 })
                .map(|_| Var::fresh())
                .collect();
            sum = if *ty == Type::Position {
                sum.xor(&vars[0].into())
            } else {
                sum
            };
            formals.extend(vars);
        }
        let result = Var::fresh();
        formals.push(result);
        let sum = if questions[0].is_outcome {
            sum.lesser(&1.into())
        } else {
            sum
        };
        let blind = candidate(
            Relation::new(formals, sum.equals(result)),
            "the xor of their values".to_owned(),
        );
        candidates.insert(0, (questions[0], blind));
        candidates
    }

    fn seek_for_definition(
        &mut self,
        workspace: &mut Workspace<'_>,
        asker: &Asker<'_>,
        id: FunctionId,
    ) -> Attempt<()> {
        let subject = Subject::Definition(id);
        let mut obstacle = Obstacle::NoFormula {
            subject: format!("`{}`", workspace.program.functions[id.0].name),
        };
        for (question, candidate) in Self::definition_candidates(workspace, asker, id) {
            let has_law = laws_of(&self.theorems)
                .relation(subject, question)
                .is_some();
            if has_law || !workspace.is_satisfiable(&candidate.relation.body)? {
                continue;
            }
            // A rejection may name other laws, with which the candidate gets a second try.
            for _ in 0..2 {
                match with_share(workspace, |workspace| {
                    prove_by_structure(workspace, &self.theorems, subject, question, &candidate)
                }) {
                    Ok(Ok(theorem)) => self.theorems.push(theorem),
                    Ok(Err(wanted)) if !wanted.is_empty() => {
                        wanted.into_iter().try_for_each(|(other, asked)| {
                            self.seek(workspace, asker, other, asked)
                        })?;
                        continue;
                    }
                    Ok(Err(_)) => {}
                    Err(other) if other.is_final() => return Err(other),
                    Err(other) if matches!(obstacle, Obstacle::NoFormula { .. }) => {
                        obstacle = other
                    }
                    Err(_) => {}
                }
                break;
            }
        }
        if self
            .theorems
            .iter()
            .any(|theorem| theorem.statement().subject == subject)
        {
            Ok(())
        } else {
            Err(obstacle)
        }
    }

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
        let (mut reachable, mut edges) = (vec![root], Vec::new());
        while let Some(&family) = reachable.get(edges.len()) {
            let (targets, splits) = self.successors(workspace, asker, family)?;
            for &target in &targets {
                reachable.extend((!reachable.contains(&target)).then_some(target));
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

    /// A formula for each family of the group, if there is one for all.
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
            found.push(
                match (
                    source,
                    hint_for(asker.lemma, Subject::Family(*family), question),
                ) {
                    (GuessSource::Claim, Some(hint)) => {
                        from_claim(workspace, &mut self.oracle, &goal, &hint, asker.claim)?
                    }
                    (GuessSource::NimSum, _) => nim_sum(workspace, &goal)?,
                    _ => None,
                },
            );
        }
        if source != GuessSource::Fit && found.iter().all(Option::is_none) {
            return Ok(None);
        }
        let mut whole = Vec::new();
        for (own, (family, region)) in found.into_iter().zip(&termination.regions) {
            let fit = || {
                fitted(
                    workspace,
                    &mut self.oracle,
                    &Goal {
                        family: *family,
                        region,
                        question,
                    },
                )
            };
            let Some(formulation) = own.map_or_else(fit, |own| Ok(Some(own)))? else {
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

    fn seek_for_family(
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
        let mut sources = [GuessSource::Claim, GuessSource::NimSum, GuessSource::Fit];
        if workspace.program.signatures[workspace.family(family).game.0 as usize].native
            == Some(Native::Nim)
        {
            sources.swap(0, 1);
        }
        let mut guesses: Vec<(GuessSource, Question)> = sources
            .iter()
            .flat_map(|&source| questions.iter().map(move |&question| (source, question)))
            .collect();
        // Where values are asked for, outcomes are a last resort.
        guesses.sort_by_key(|(_, question)| question.is_outcome && !asked.is_outcome);

        let (mut partial, mut obstacle) = (Vec::new(), None);
        for (source, question) in guesses {
            let most_mends = if source == GuessSource::NimSum {
                0
            } else {
                MOST_MENDS
            };
            let attempt = with_share(workspace, |workspace| {
                let Some(formulations) =
                    self.formulations(workspace, asker, termination.statement(), question, source)?
                else {
                    return Ok(None);
                };
                Induction {
                    known: &self.theorems,
                    termination: &termination,
                    question,
                }
                .prove_with_repairs(workspace, formulations, most_mends)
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
        if asked.is_outcome && !splits {
            let induction = Induction {
                known: &self.theorems,
                termination: &termination,
                question: asked,
            };
            let unfolded =
                with_share(workspace, |workspace| induction.unfold(workspace)).unwrap_or_default();
            // Where it gives all that the claim states, it is the plainer proof.
            if Self::covers_claim(workspace, asker, &unfolded)? {
                partial.clear();
            }
            partial.extend(unfolded);
        }
        self.theorems.extend(partial);
        Err(obstacle.unwrap_or_else(|| Obstacle::NoFormula {
            subject: workspace.family(family).title.clone(),
        }))
    }
}
