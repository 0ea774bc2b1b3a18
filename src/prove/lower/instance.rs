//! One real case of a scope: a number for each variable, and a list or a game for each abstract one.
//!
//! It keeps only values that are true of that case. A term or a formula that depends on any other variable cannot be
//! read at it, so an unknown is never taken for whatever number a sample happened to give it.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::abstractions::{AbstractGame, ListVariable};
use super::witness::Witness;
use super::workspace::Workspace;
use crate::prove::automata::Point;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::obstacle::Attempt;

#[derive(Clone, Default)]
pub struct Instance {
    point: Point,
    known: BTreeSet<Var>,
    pub(super) lists: Vec<RealList>,
    pub(super) games: Vec<(Rc<AbstractGame>, Witness)>,
}

#[derive(Clone)]
pub(super) struct RealList {
    pub variable: Rc<ListVariable>,
    pub items: Vec<Witness>,
    /// The number that stands for each item. For a game, that is its value.
    pub values: Vec<i128>,
}

impl Instance {
    /// The point's values of the `known` variables are taken as true.
    pub fn at(point: Point, known: impl IntoIterator<Item = Var>) -> Instance {
        Instance {
            point,
            known: known.into_iter().collect(),
            ..Instance::default()
        }
    }

    pub(super) fn knows(&self, var: Var) -> bool {
        self.known.contains(&var)
    }

    pub(super) fn assign(
        &mut self,
        workspace: &mut Workspace<'_>,
        var: Var,
        value: i128,
    ) -> Attempt<()> {
        workspace.decider().assign(&mut self.point, var, value)?;
        self.known.insert(var);
        Ok(())
    }

    pub(super) fn number(
        &self,
        workspace: &mut Workspace<'_>,
        term: &Term,
    ) -> Attempt<Option<i128>> {
        let support = workspace.decider().support_of_term(term)?;
        if !support.into_iter().all(|var| self.knows(var)) {
            return Ok(None);
        }
        workspace.decider().value_at(term, &self.point)
    }

    pub(super) fn truth(
        &self,
        workspace: &mut Workspace<'_>,
        formula: &Formula,
    ) -> Attempt<Option<bool>> {
        let support = workspace.decider().support(formula)?;
        if !support.into_iter().all(|var| self.knows(var)) {
            return Ok(None);
        }
        workspace.decider().holds_at(formula, &self.point).map(Some)
    }

    pub(super) fn list(&self, variable: &Rc<ListVariable>) -> Option<&RealList> {
        let mut lists = self.lists.iter();
        lists.find(|list| Rc::ptr_eq(&list.variable, variable))
    }

    pub(super) fn game(&self, game: &Rc<AbstractGame>) -> Option<&Witness> {
        let found = self.games.iter().find(|(own, _)| Rc::ptr_eq(own, game));
        found.map(|(_, real)| real)
    }
}
