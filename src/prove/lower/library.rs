//! The formula that the library states for a game, at the positions of one family.
//!
//! It is only a guess, like any other, until the kernel proves it. So it may forget what no other lowering may: its
//! gaps are dropped, and of an inexact condition it takes one side. A wrong formula then fails the induction, and one
//! that depends on more than the family's formals is refused. The totals that it asks for are only proposed as
//! features, and any choice of those is sound.

use super::abstractions::Share;
use super::families::{FamilyId, Laws, Question};
use super::lowerer::{Lowerer, frame_of};
use super::scope::LoweringScope;
use super::workspace::Workspace;
use crate::file::TheoremKind;
use crate::prove::formula::Term;
use crate::prove::obstacle::Attempt;
use crate::typing::Convention;

pub struct LibraryFormula {
    pub name: &'static str,
    /// In the family's formals. If the theorem gives only outcomes, it is 0 or 1.
    pub value: Term,
    /// The totals of the position's list that the formula needs.
    pub shares: Vec<Share>,
}

/// `None` unless the game has a theorem that answers the question.
pub fn library_formula(
    workspace: &mut Workspace<'_>,
    family: FamilyId,
    question: Question,
) -> Attempt<Option<LibraryFormula>> {
    let game = &workspace.program.games[workspace.family(family).game.0 as usize];
    let Some(theorem) = &game.theorem else {
        return Ok(None);
    };
    let is_answered = match (theorem.gives, question.convention) {
        (TheoremKind::Grundy, Convention::Normal) => true,
        (TheoremKind::MisereGrundy, Convention::Misere) => true,
        (TheoremKind::IsP, Convention::Normal) => question.is_outcome,
        _ => false,
    };
    if !is_answered {
        return Ok(None);
    }
    let no_laws = Laws::default();
    let mut lowerer = Lowerer::new(workspace, &no_laws, LoweringScope::new());
    let arguments = lowerer.enter_family(family)?;
    let formula = lowerer.value(&theorem.formula, &mut frame_of(arguments, game.frame))?;
    let value = match theorem.gives {
        TheoremKind::IsP => Term::indicator(&!formula.condition()?.surely),
        TheoremKind::Grundy | TheoremKind::MisereGrundy | TheoremKind::Worth => formula.term()?,
    };
    let mut shares = Vec::new();
    for list in lowerer.scope.lists() {
        shares.extend(list.shares());
    }
    Ok(Some(LibraryFormula {
        name: theorem.name,
        value,
        shares,
    }))
}
