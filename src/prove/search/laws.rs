//! Finds and proves the laws that a lemma asks for, and those that they need in turn.

use std::sync::Arc;

use crate::base::Metered;
use crate::prove::kernel::{Derivation, ProvedLaw, laws_of, prove_law_of_sum, recall};
use crate::prove::lower::{Part, Question, Scale, Subject, Workspace, lower_lemma};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::Statement;

/// A law may bring more of the claim within reach, so the lemma is lowered again, up to this many times.
const MOST_PASSES: usize = 4;

/// Where the guesses of one attempt come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Guide {
    Claim,
    /// The library's formulas and the nim-sum. They need only a few totals, whatever others the claim has.
    Library,
}

pub struct LawSearch<'s> {
    /// The lemma whose laws are sought.
    pub(super) statement: &'s Statement,
    pub known: Vec<ProvedLaw>,
    /// Why the first law that was not found in full was not.
    pub obstacle: Option<Obstacle>,
    tried: Vec<(Subject, Question)>,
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

/// The laws that are found without the claim's help come first, since the claim may state others by them.
fn urgency(workspace: &Workspace<'_>, (subject, question): (Subject, Question)) -> (u8, bool) {
    let rank = match subject {
        Subject::Sum | Subject::SumWithStar(_) => 0,
        Subject::Family(family) => {
            let is_native = |part: &Part| {
                workspace.program.signatures[part.game.0 as usize]
                    .native
                    .is_some()
            };
            if workspace.family(family).only_part().is_some_and(is_native) {
                1
            } else {
                2
            }
        }
        Subject::Definition(_) => 3,
        Subject::Strategy(..) => 4,
    };
    // A law for values serves for outcomes too.
    (rank, question.is_outcome())
}

impl<'s> LawSearch<'s> {
    pub fn new(statement: &'s Statement, guide: Guide) -> LawSearch<'s> {
        LawSearch {
            statement,
            guide,
            known: Vec::new(),
            obstacle: None,
            tried: Vec::new(),
        }
    }

    /// Takes over the laws of a lemma that is proved already.
    pub fn take_over(
        &mut self,
        workspace: &mut Workspace<'_>,
        lemma: &Arc<Derivation>,
    ) -> Attempt<()> {
        for step in lemma.steps() {
            if !self
                .known
                .iter()
                .any(|known| Arc::ptr_eq(known.derivation(), step))
            {
                let law = recall(workspace, &self.known, step)?;
                self.known.extend(law);
            }
        }
        Ok(())
    }

    pub fn gather(&mut self, workspace: &mut Workspace<'_>) -> Attempt<()> {
        for _ in 0..MOST_PASSES {
            let mut wanted = lower_lemma(workspace, &laws_of(&self.known), self.statement)?
                .findings
                .wanted;
            wanted.sort_by_key(|&asked| urgency(workspace, asked));
            let proved_before = self.known.len();
            for &(subject, question) in &wanted {
                self.seek(workspace, subject, question)?;
            }
            if self.known.len() == proved_before {
                break;
            }
            // The claim may state one game's values by another's, whose law was found later.
            let is_of_last = |law: &ProvedLaw| {
                wanted
                    .last()
                    .is_some_and(|last| last.0 == law.law().subject)
            };
            if self.known[proved_before..].iter().any(is_of_last) {
                let has_law =
                    |subject: Subject| self.known.iter().any(|law| law.law().subject == subject);
                self.tried
                    .retain(|asked| !wanted.contains(asked) || has_law(asked.0));
            }
        }
        Ok(())
    }

    pub(super) fn note(&mut self, obstacle: Obstacle) -> Attempt<()> {
        if obstacle.is_final() {
            return Err(obstacle);
        }
        self.obstacle.get_or_insert(obstacle);
        Ok(())
    }

    pub(super) fn has_formula(&self, subject: Subject, question: Question) -> bool {
        let laws = laws_of(&self.known);
        let in_powers = question.in_scale(Scale::Power);
        laws.function(subject, question)
            .or_else(|| laws.function(subject, in_powers))
            .is_some()
    }

    pub(super) fn seek(
        &mut self,
        workspace: &mut Workspace<'_>,
        subject: Subject,
        question: Question,
    ) -> Attempt<()> {
        if self.tried.contains(&(subject, question)) || self.has_formula(subject, question) {
            return Ok(());
        }
        self.tried.push((subject, question));
        let result = match subject {
            Subject::Sum | Subject::SumWithStar(_) => {
                self.seek_for_sum(workspace, subject, question.value())
            }
            Subject::Definition(id) => self.seek_for_definition(workspace, id),
            Subject::Family(family) => {
                let title = workspace.family(family).title.clone();
                self.seek_for_family(workspace, family, question)
                    .map_err(|obstacle| obstacle.in_expression(|| title))
            }
            Subject::Strategy(strategy, family) => {
                self.seek_for_strategy(workspace, strategy, family)
            }
        };
        result.or_else(|obstacle| self.note(obstacle))
    }

    fn seek_for_sum(
        &mut self,
        workspace: &mut Workspace<'_>,
        subject: Subject,
        question: Question,
    ) -> Attempt<()> {
        let proved = prove_law_of_sum(workspace, &self.known, (subject, question))?;
        self.known.extend(proved);
        Ok(())
    }
}
