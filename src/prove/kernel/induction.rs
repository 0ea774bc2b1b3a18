//! The rule of induction on play: a formula that obeys the defining rule gives a game's values.
//!
//! Play from the region ends, so take a position at which the formula gives a wrong result, but at none of whose
//! followers it does. The defining rule, fed with the formula's results one move down, gives the true result there.
//! The check shows that the formula agrees with that, so there is no such position.
//!
//! The formula may be silent at some positions. The defining rule then uses only what it does say.

use super::termination::Termination;
use super::theorem::{Method, Theorem, laws_of};
use crate::prove::formula::{Formula, Relation, Var};
use crate::prove::lower::{Law, Question, Subject, Workspace, mex_rule};
use crate::prove::obstacle::{Attempt, Obstacle};

/// A guess at a law.
#[derive(Clone)]
pub struct Candidate {
    /// Of the subject's arguments, and then the result.
    pub relation: Relation,
    /// What a reader is told, if it is proved.
    pub steps: Vec<String>,
}

/// For one family: where its candidate may disobey the defining rule, and what that rule gives.
pub struct Rejection {
    pub failing: Formula,
    pub by_the_rule: Relation,
}

/// A candidate's relation must be a property of its arguments alone.
pub(super) fn require_closed(workspace: &mut Workspace<'_>, relation: &Relation) -> Attempt<()> {
    let is_closed = workspace.is_closed(&relation.body, &relation.formals)?;
    is_closed.then_some(()).ok_or(Obstacle::TooLarge(
        "a guessed formula depends on more than a position",
    ))
}

/// There is one candidate for each family of the termination theorem, in its order.
pub fn prove_by_induction(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    termination: &Theorem<Termination>,
    question: Question,
    candidates: &[Candidate],
) -> Attempt<Result<Vec<Theorem<Law>>, Vec<Rejection>>> {
    let regions = &termination.statement().regions;
    let rules = &termination.statement().rules;
    assert_eq!(candidates.len(), regions.len());
    let mut hypotheses = Vec::new();
    for ((family, region), candidate) in regions.iter().zip(candidates) {
        let mut formals = workspace.family(*family).formals.clone();
        formals.push(Var::fresh());
        let within_region = candidate.relation.at(formals.clone()).and(region);
        let relation = Relation::new(formals, within_region);
        require_closed(workspace, &relation)?;
        hypotheses.push(Law {
            subject: Subject::Family(*family),
            question,
            relation,
        });
    }

    let laws = laws_of(known).with(&hypotheses);
    let mut rejections = Vec::new();
    for (place, &(family, _)) in regions.iter().enumerate() {
        let rule = mex_rule(workspace, &laws, family, &rules[place], question)?;
        rejections.push(Rejection {
            failing: rule.failing(&hypotheses[place].relation),
            by_the_rule: rule.as_relation(),
        });
    }
    let failing = Formula::any(rejections.iter().map(|rejection| rejection.failing.clone()));
    if workspace.is_satisfiable(&failing)? {
        return Ok(Err(rejections));
    }

    let mut theorems = Vec::new();
    for (place, law) in hypotheses.into_iter().enumerate() {
        let theorem = Theorem::new(law, Method::Induction, candidates[place].steps.clone());
        theorems.push(theorem.resting_on(rules[place].translation.clone()));
    }
    Ok(Ok(theorems))
}
