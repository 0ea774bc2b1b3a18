//! The outcomes of games that may be drawn, or that a condition ends.
//!
//! A search stops as soon as its question is answered: to see that a position is not P, a move to a draw is enough. So
//! what is remembered of a position is a pair of bounds, each of which follows from its options' bounds or its ending.
//!
//! Pruning skips the options that cannot change the answer. Those may hide a faulty move, so it is a shortcut, and what
//! it finds is kept apart from what the definition gives.

use super::region::{Region, Sought, outcome_without_a_move};
use crate::base::{Fallible, Limit, Metered, cost};
use crate::eval::runtime::{Account, Cutoff, Machine, Path, Play, Sink, uses_fast_paths};
use crate::file::Basis;
use crate::solve::retrograde::tighten_bounds;
use crate::solve::{Bounds, PositionMap};
use crate::typing::Convention;
use crate::value::{N, P, Position, Shape, Word};

/// How many options of a position a pruned search lists at first, where play may be endless.
pub(super) const FIRST_WIDTH: usize = 4_096;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Question {
    WhichOutcome,
    Whether(Word),
}

impl Question {
    pub(super) fn is_answered_by(self, bounds: Bounds) -> bool {
        match self {
            Question::WhichOutcome => bounds.is_exact(),
            Question::Whether(outcome) => bounds.decide(outcome),
        }
    }
}

impl Machine {
    fn prunes(&self) -> bool {
        self.basis() == Basis::Theorems && uses_fast_paths()
    }

    /// Whether it belongs to a user's ordinary game that `loses` cuts short, where pruning gains the most.
    /// Games on numbers are left to the fast paths for values, and so are games of which a law is proved.
    #[inline]
    pub(super) fn ends_suddenly(&self, position: Position) -> bool {
        if position.is_packed() || self.compiled.program.has_draws {
            return false;
        }
        let Shape::Game(game) = self.store.shape(position) else {
            return false;
        };
        let code = &self.compiled.games[game.0 as usize];
        code.endings.loses.is_some()
            && !code.is_numeric
            && !code.has_shortcut
            && self.laws.proved.is_empty()
            && self.prunes()
    }

    /// Whether its outcome comes from these searches, and not from its value.
    pub(super) fn is_searched_for_outcome(&mut self, position: Position) -> bool {
        self.may_draw(position) || self.ends_suddenly(position)
    }

    /// In normal play. The value is used where it is known, or a board of bits gives it.
    pub(super) fn outcome_of_sudden_end(&mut self, position: Position) -> Fallible<Word> {
        let mut value = self.remembered_value(position, Convention::Normal);
        let is_settled = self.known_bounds(position, Convention::Normal).is_exact();
        if value.is_none() && !is_settled && !self.auditing.is_running() {
            value = self.deeper(|machine| machine.solve_as_board(position, Play::Theorems))?;
        }
        match value {
            Some(0) => Ok(P),
            Some(_) => Ok(N),
            None => self.outcome_with_draws(position, Convention::Normal),
        }
    }

    fn bounds_table(&self, convention: Convention) -> &PositionMap<Bounds> {
        &self.solving.bounds[usize::from(self.prunes())][convention as usize]
    }

    pub(super) fn known_bounds(&self, position: Position, convention: Convention) -> Bounds {
        let known = self.bounds_table(convention).get(position);
        known.unwrap_or(Bounds::UNKNOWN)
    }

    /// Adds to what is known, and returns all of that.
    pub(super) fn remember_bounds(
        &mut self,
        position: Position,
        convention: Convention,
        bounds: Bounds,
    ) -> Fallible<Bounds> {
        let is_pruned = usize::from(self.prunes());
        let table = &mut self.solving.bounds[is_pruned][convention as usize];
        table.reserve(1, &mut self.store.meter)?;
        Ok(table.update(position, |old| bounds.and(old.unwrap_or_default())))
    }

    /// All or none, so that no bound is kept without those that it follows from.
    fn remember_region(&mut self, region: &Region, convention: Convention) -> Fallible<()> {
        let is_pruned = usize::from(self.prunes());
        let table = &mut self.solving.bounds[is_pruned][convention as usize];
        let found = region.bounds.iter().filter(|&&its| its != Bounds::UNKNOWN);
        table.reserve(found.count(), &mut self.store.meter)?;
        for (position, vertex) in region.index.entries() {
            let bounds = region.bounds[vertex as usize];
            if bounds != Bounds::UNKNOWN {
                table.update(position, |old| bounds.and(old.unwrap_or_default()));
            }
        }
        Ok(())
    }

    pub(super) fn bounds_by_ending(&mut self, position: Position) -> Fallible<Bounds> {
        let ending = self.ending(position)?;
        Ok(ending.map_or(Bounds::UNKNOWN, Bounds::exactly))
    }

    /// What is remembered of a position, or else what its ending says. Nothing is searched.
    fn bounds_at_sight(&mut self, position: Position, convention: Convention) -> Fallible<Bounds> {
        if let Some(known) = self.bounds_table(convention).get(position) {
            return Ok(known);
        } else if convention == Convention::Misere {
            return Ok(Bounds::UNKNOWN);
        }
        let bounds = self.bounds_by_ending(position)?;
        // The conditions on a board are dear, and those on a few numbers are not.
        if bounds.is_exact() || !position.is_packed() {
            self.remember_bounds(position, convention, bounds)?;
        }
        Ok(bounds)
    }

    /// As `bounds_at_sight`, but a position of any other kind of game goes to the solver for values.
    pub(super) fn bounds_without_options(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Bounds> {
        if convention == Convention::Misere {
            self.refuse_other_results(position, "misère play")?;
        }
        let bounds = self.bounds_at_sight(position, convention)?;
        if bounds.is_exact() || self.is_searched_for_outcome(position) {
            return Ok(bounds);
        }
        let outcome = self.outcome(position, convention)?;
        self.remember_bounds(position, convention, Bounds::exactly(outcome))
    }

    /// Stages an option, and says whether the search wants more.
    #[inline(never)]
    pub(super) fn offer_to_search(&mut self, option: Position, cutoff: Cutoff) -> Fallible<bool> {
        let option = self.with_sorted_summands(option)?;
        let bounds = self.bounds_at_sight(option, cutoff.convention)?;
        self.store.stage(option.0)?;
        let is_enough = bounds == Bounds::exactly(P) || cutoff.is_draw_enough && !bounds.allows(N);
        Ok(!is_enough && self.store.stage_mark() < cutoff.stage_height as usize)
    }

    /// What follows from the first options, as they are known at sight. It settles most rows of a table.
    fn bounds_by_first_options(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Bounds> {
        let mark = self.store.stage_mark();
        let cutoff = Cutoff::new(convention, N, mark + FIRST_WIDTH);
        let has_all = self.stage_sorted_options(position, Sink::Search(cutoff))?;
        let count = self.store.staged(mark).len();
        let work = cost::SOLVE_POSITION + cost::EXPLORE_MOVE * count as u64;
        self.store.meter.spend(work)?;
        let options = self.store.staged(mark).iter();
        let bounds = options
            .map(|&option| self.known_bounds(Position(option), convention))
            .fold(Bounds::NO_OPTION, Bounds::with_option);
        Ok(match (has_all, count) {
            (true, 0) => Bounds::exactly(outcome_without_a_move(convention)),
            (true, _) => bounds,
            (false, _) => bounds.with_unseen_options(),
        })
    }

    /// The searches that need no region. They may leave the question open.
    fn search_directly(
        &mut self,
        root: Position,
        convention: Convention,
        question: Question,
    ) -> Fallible<()> {
        if self.bounds_without_options(root, convention)?.is_exact() {
            return Ok(());
        } else if convention == Convention::Normal && !self.is_endless(root) {
            return self.search_depth_first(root, question);
        }
        let bounds = self.bounds_by_first_options(root, convention)?;
        self.remember_bounds(root, convention, bounds).map(drop)
    }

    fn search_breadth_first(
        &mut self,
        root: Position,
        convention: Convention,
        question: Question,
    ) -> Fallible<()> {
        let mut region = Region::new(Sought::Outcome(convention), self.prunes());
        let searched = self.explore(root, &mut region, |_, region| {
            let is_complete = |vertex: usize| region.is_complete(vertex);
            let tightened = tighten_bounds(&region.moves, &region.bounds, is_complete);
            for (vertex, bounds) in tightened.into_iter().enumerate() {
                region.set_bounds(vertex, bounds);
            }
            Ok(question.is_answered_by(region.bounds[0]).then_some(()))
        });
        // What a search has found stays true when it meets a limit.
        let remembered = self.remember_region(&region, convention);
        region.discard(&mut self.store.meter);
        searched.and(remembered)
    }

    /// Bounds that answer the question.
    fn bounds_for(
        &mut self,
        position: Position,
        convention: Convention,
        question: Question,
    ) -> Fallible<Bounds> {
        let root = self.with_sorted_summands(position)?;
        self.store.meter.spend(cost::ASK_VALUE)?;
        let known = self.known_bounds(root, convention);
        if question.is_answered_by(known) {
            return Ok(known);
        } else if self.auditing.is_running() {
            return Err(Limit::Effort.into());
        }
        let start = self.store.meter.work();
        if self.prunes() {
            self.deeper(|machine| {
                machine.with_scratch(|machine| machine.search_directly(root, convention, question))
            })?;
        }
        if !question.is_answered_by(self.known_bounds(root, convention)) {
            self.search_breadth_first(root, convention, question)?;
        }
        if self.credit(Path::Retrograde, start, Account::Asked) {
            self.audit_bounds(root, convention)?;
        }
        Ok(self.known_bounds(root, convention))
    }

    pub(super) fn outcome_with_draws(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Word> {
        let bounds = self.bounds_for(position, convention, Question::WhichOutcome)?;
        bounds.outcome().ok_or_else(|| Limit::Unsettled.into())
    }

    pub(super) fn has_outcome_with_draws(
        &mut self,
        position: Position,
        convention: Convention,
        outcome: Word,
    ) -> Fallible<bool> {
        let bounds = self.bounds_for(position, convention, Question::Whether(outcome))?;
        Ok(bounds.outcome() == Some(outcome))
    }

    /// An outcome may be ruled out where the true one is beyond reach.
    pub(super) fn has_outcome(
        &mut self,
        position: Position,
        convention: Convention,
        outcome: Word,
    ) -> Fallible<bool> {
        if !self.may_draw(position) {
            return Ok(self.outcome(position, convention)? == outcome);
        } else if self.may_use_laws() {
            return self.has_outcome_with_laws(position, convention, outcome);
        }
        self.has_outcome_with_draws(position, convention, outcome)
    }
}
