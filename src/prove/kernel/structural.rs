//! The rule of structural induction: a law of the sum of two games, or of a definition that recurses on options.
//!
//! The body is lowered on arbitrary games, with the candidate standing for its results on smaller ones. Games end,
//! so "smaller" has no endless descent. If the body is then defined, and surely gives what the candidate says, the
//! candidate holds of all games. Every other law that the body uses is a theorem already, so no two laws assume each
//! other.

use super::induction::{Candidate, require_closed};
use super::theorem::{Method, Theorem, laws_of};
use crate::prove::lower::{Law, Question, Subject, WantedLaws, Workspace, structural_rule};
use crate::prove::obstacle::Attempt;

/// If the candidate is rejected, the result lists the other laws that might have helped.
pub fn prove_by_structure(
    workspace: &mut Workspace<'_>,
    known: &[Theorem<Law>],
    subject: Subject,
    question: Question,
    candidate: &Candidate,
) -> Attempt<Result<Theorem<Law>, WantedLaws>> {
    require_closed(workspace, &candidate.relation)?;
    let law = Law {
        subject,
        question,
        relation: candidate.relation.clone(),
    };
    let rule = structural_rule(workspace, &laws_of(known), &law)?;
    if workspace.is_satisfiable(&rule.failing(&law.relation))? {
        return Ok(Err(rule.wanted));
    }
    let theorem = Theorem::new(law, Method::Induction, candidate.steps.clone());
    Ok(Ok(theorem.resting_on(rule.translation)))
}
