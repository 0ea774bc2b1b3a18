//! Finds and proves the laws that a lemma asks for, and those that they need in turn.

use super::hints::hint_for;
use super::oracle::Oracle;
use crate::base::Metered;
use crate::base::words::{joined, shortened};
use crate::eval::Machine;
use crate::prove::formula::{Relation, Term, Var};
use crate::prove::kernel::{Candidate, Theorem, laws_of, prove_by_structure};
use crate::prove::lower::{Law, LoweredLemma, Question, Subject, Workspace, lower_lemma};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Convention, FunctionId, Statement};
use crate::value::Type;

/// A law may let the claim state the next one, so the lemma is lowered again, up to this many times.
const MOST_PASSES: usize = 4;
const LONGEST_QUOTED_CLAIM: usize = 160;

/// Where the guesses of one attempt come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Guide {
    Claim,
    /// The library's formulas and the nim-sum. They need only a few totals, whatever others the claim has.
    Library,
}

/// The lemma whose laws are being sought, as it is lowered without them.
pub(super) struct Asker<'a> {
    pub lemma: &'a LoweredLemma,
    pub claim: &'a str,
}

pub struct LawSearch {
    pub theorems: Vec<Theorem<Law>>,
    /// Why the first law that was not found in full was not.
    pub obstacle: Option<Obstacle>,
    tried: Vec<(Subject, Question)>,
    pub(super) oracle: Oracle,
    pub(super) guide: Guide,
}

/// Runs one guess on two thirds of the work that is left, so that a hopeless one leaves some for the others.
pub(super) fn with_share<T>(
    workspace: &mut Workspace<'_>,
    guess: impl FnOnce(&mut Workspace<'_>) -> Attempt<T>,
) -> Attempt<T> {
    let work = workspace.meter().work_left() / 3 * 2;
    workspace.with_budget(work, guess)
}

impl LawSearch {
    pub fn new(oracle: Machine, guide: Guide) -> LawSearch {
        LawSearch {
            guide,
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

    pub(super) fn seek(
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
        let function = &workspace.program.functions[id.0];
        let subject = Subject::Definition(id);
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
        let mut formals = Vec::new();
        let mut sum = Term::default();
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
}
