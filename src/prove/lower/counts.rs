//! The size of a collection that cannot be added up, compared with a small constant.
//!
//! A collection has at least one item if any is in it. A set has at least k members if k different ones are in it: each
//! is named by its own quantifier, over a new lowering of the collection. Only membership and equality are used, so it
//! does not matter that repeats and order are forgotten. Where those two are only bounded, so is the result.
//!
//! A list may repeat an item, so it is only asked whether it is empty. A `count(…)` is the size of a set only if it has
//! one `for`, with one variable, over a set or a range, since then each value of that variable is one round. Any other
//! use of such a size is refused.

use std::rc::Rc;

use super::condition::Condition;
use super::lowerer::Lowerer;
use super::symbolic::{Collection, Count, Frame, Symbolic};
use crate::prove::obstacle::{Attempt, Obstacle, Unsupported, unsupported};
use crate::typing::{Clause, Expr, Kind, Loop};
use crate::value::Type;

/// Each member is one more nested quantifier.
const MOST_MEMBERS_NAMED: i128 = 4;

impl Count {
    /// `len(collection)`
    pub fn of_items(collection: &Symbolic, item: &Type) -> Count {
        let has_no_repeats = |collection: &Collection| {
            let is_of_moves = matches!(
                collection,
                Collection::Options(_) | Collection::WinningMoves(_)
            );
            collection.is_set() || is_of_moves
        };
        Count {
            collection: collection.clone(),
            member: collection
                .as_collection()
                .is_some_and(has_no_repeats)
                .then(|| item.clone()),
        }
    }

    /// `count(…)`. If its one variable runs over a set, it is the size of the set of the values that pass.
    pub fn of_truths(looped: &Loop, frame: &Frame) -> Count {
        let is_for = |clause: &&Clause| matches!(clause, Clause::For(..));
        let loops: Vec<&Clause> = looped.clauses.iter().filter(is_for).collect();
        let variable = match loops[..] {
            [Clause::For(targets, source)] => match (&targets[..], &source.ty) {
                ([only], Type::Set(_) | Type::Range) => Some(only),
                _ => None,
            },
            _ => None,
        };
        let span = &looped.element.span;
        let element = match variable {
            Some(target) => Expr::new(Kind::Slot(target.slot), target.ty.clone(), span),
            None => Expr::new(Kind::Constant(0), Type::Number, span),
        };
        let mut clauses = looped.clauses.clone();
        clauses.push(Clause::If(looped.element.clone()));
        let passing = Collection::Loop {
            looped: Loop { clauses, element },
            frame: frame.clone(),
            is_set: variable.is_some(),
        };
        Count {
            collection: passing.into(),
            member: variable.map(|target| target.ty.clone()),
        }
    }

    /// The count as a number, if it could be added up, and otherwise as it stands.
    pub fn unless_added_up(self, total: Attempt<Symbolic>) -> Attempt<Symbolic> {
        match total {
            Err(Obstacle::Unsupported {
                reason: Unsupported::VariableCount,
                ..
            }) => Ok(Symbolic::Count(Rc::new(self))),
            other => other,
        }
    }
}

impl Lowerer<'_, '_> {
    /// Whether the count is at least `bound + offset`.
    pub fn count_reaches(
        &mut self,
        count: &Count,
        bound: &Symbolic,
        offset: i128,
    ) -> Attempt<Condition> {
        let most = if count.member.is_some() {
            MOST_MEMBERS_NAMED
        } else {
            1
        };
        match bound.as_constant().map(|bound| bound + offset) {
            Some(wanted) if wanted <= most => self.has_more(count, &[], wanted),
            _ => unsupported(Unsupported::VariableCount),
        }
    }

    /// Whether there are `wanted` different members beside the `named` ones.
    fn has_more(&mut self, count: &Count, named: &[Symbolic], wanted: i128) -> Attempt<Condition> {
        if wanted <= 0 {
            return Ok(true.into());
        }
        let members = self.members(&count.collection)?;
        self.any(&members, |lowerer, member| {
            let mut conditions = Vec::new();
            for earlier in named {
                let ty = count
                    .member
                    .as_ref()
                    .expect("only a set has two members named");
                conditions.push(lowerer.equal(member, earlier, ty)?.negated());
            }
            let named = [named, std::slice::from_ref(member)].concat();
            conditions.push(lowerer.has_more(count, &named, wanted - 1)?);
            Ok(Condition::all(conditions))
        })
    }
}
