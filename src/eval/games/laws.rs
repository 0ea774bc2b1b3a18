//! Answers by the laws of a file's lemmas, where a search would take too long.
//!
//! A short search comes first, so a small position pays for no proof. Then the lemmas that may concern the position
//! are proved one by one, until a law fixes the answer. If none does, the search goes on, and uses them further down.

use std::rc::Rc;
use std::sync::Arc;

use super::law_reading::{Fixed, outcome_of_value};
use crate::base::words::shortened;
use crate::base::{Fallible, Limit, Metered, Stop, internal_error};
use crate::eval::runtime::{
    Account, Assumption, LawSource, Machine, Path, Play, PositionLaw, Thoroughness, Topic,
};
use crate::file::Basis;
use crate::typing::{Clause, Convention, Expr, Program, Rules, Slot};
use crate::value::{GameId, N, P, Position, Shape, Store, Type, Word};

/// Before each round of proofs, the search gets this fraction of the effort. A vast position gets the first each time.
const ROUNDS: [(u64, Thoroughness); 2] = [(16, Thoroughness::Quick), (4, Thoroughness::Full)];
/// The fraction of the effort for the value of a vast position whose outcome is known.
const VAST_VALUE_FRACTION: u64 = 4;
/// No search could visit every number up to this one.
const VAST: Word = 1_000_000_000;
/// For an outcome that laws settle a few moves down.
const DESCENT_WORK: u64 = 20_000_000;
const DEEPEST_DESCENT: usize = 200;

fn has_vast_number(store: &Store, value: Word, ty: &Type) -> bool {
    match ty.item() {
        Some(item) => store
            .items(value)
            .iter()
            .any(|&each| has_vast_number(store, each, item)),
        None => *ty == Type::Number && value >= VAST,
    }
}

/// Whether it says only that the work was too large for this way of doing it.
fn is_out_of_reach(stop: &Stop) -> bool {
    match stop {
        Stop::Fault(_) => false,
        Stop::Overflow(_) => true,
        Stop::Limit(limit) => !limit.ends_the_run(),
    }
}

impl Machine {
    /// From the definition, no law is used.
    pub fn use_laws_of(&mut self, source: Rc<dyn LawSource>) {
        self.laws.source = (self.basis() == Basis::Theorems).then_some(source);
    }

    #[inline]
    pub fn may_use_laws(&self) -> bool {
        self.laws.source.is_some() && self.basis() == Basis::Theorems && !self.auditing.is_running()
    }

    pub fn program(&self) -> Arc<Program> {
        self.compiled.program.clone()
    }

    pub fn law_source(&self) -> Option<Rc<dyn LawSource>> {
        self.laws.source.clone()
    }

    pub fn proved_laws(&self) -> impl Iterator<Item = &PositionLaw> {
        self.laws.proved.iter().map(|code| &code.law)
    }

    /// The lemmas whose laws have given an answer.
    pub fn lemmas_used(&self) -> &[String] {
        &self.laws.used
    }

    /// As `within`, but also `None` where the step is too large for the memory, or for 64 bits.
    pub fn if_in_reach<T>(
        &mut self,
        work: u64,
        step: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Fallible<Option<T>> {
        match self.within(work, step) {
            Err(stop) if is_out_of_reach(&stop) => Ok(None),
            result => result,
        }
    }

    pub fn is_vast(&self, position: Position) -> bool {
        self.store.parts(position).into_iter().any(|part| {
            let Shape::Game(game) = self.store.shape(part) else {
                return false;
            };
            let mut types = self.store.signature(game).parameters.iter().enumerate();
            types.any(|(at, ty)| has_vast_number(&self.store, self.store.argument(part, at), ty))
        })
    }

    #[cold]
    pub(super) fn contradict_laws(&self, position: Position) -> ! {
        let place = shortened(&self.store.show_position(position), 200);
        internal_error(format!("the proved laws allow no result at {place}"))
    }

    fn topic(&self, position: Position, convention: Convention) -> Topic {
        let mut games = Vec::new();
        for part in self.store.parts(position) {
            match self.store.shape(part) {
                Shape::Game(game) => games.push(game),
                Shape::Sum | Shape::Options | Shape::Unordered => {
                    let every = (0..).map(GameId);
                    games.extend(every.take(self.compiled.games.len()));
                }
            }
        }
        Topic {
            games,
            is_vast: self.is_vast(position),
            convention,
        }
    }

    fn audited_by_laws(&mut self, position: Position, convention: Convention) -> Fallible<Fixed> {
        let start = self.store.meter.work();
        let fixed = self.fixed_by_laws(position, convention, false)?;
        if fixed.outcome.is_some()
            && !self.may_draw(position)
            && self.credit(Path::Laws, start, Account::Asked)
        {
            self.audit_laws(position, convention)?;
        }
        Ok(fixed)
    }

    /// Short searches and proofs, in turn, until one of them gives the answer or no lemma is left.
    fn by_search_or_law<T>(
        &mut self,
        topic: &Topic,
        by_search: impl Fn(&mut Machine) -> Fallible<T>,
        by_law: impl Fn(&mut Machine) -> Fallible<Option<T>>,
    ) -> Fallible<Option<T>> {
        let (known, source) = (by_law(self)?, self.law_source());
        let Some(source) = source.filter(|_| known.is_none()) else {
            return Ok(known);
        };
        for (fraction, thoroughness) in ROUNDS {
            if !source.has_untried(topic, thoroughness) {
                continue;
            }
            let fraction = if topic.is_vast { ROUNDS[0].0 } else { fraction };
            if let Some(found) = self.if_in_reach(source.work() / fraction, &by_search)? {
                return Ok(Some(found));
            }
            self.require_work_left()?;
            while source.has_untried(topic, thoroughness) {
                let laws = source.prove_next(topic, thoroughness);
                self.store.meter.check_clock()?;
                if laws.is_empty() {
                    continue;
                }
                laws.into_iter().for_each(|law| self.adopt(law));
                if let Some(found) = by_law(self)? {
                    return Ok(Some(found));
                }
            }
        }
        Ok(None)
    }

    /// After a step that failed: it may be the caller's budget that ran out, and not the step's.
    fn require_work_left(&self) -> Fallible<()> {
        if self.store.meter.work_left() == 0 {
            return Err(Limit::Effort.into());
        }
        Ok(())
    }

    /// The summands, if the sum theorem covers the position and it has several.
    fn separate_parts(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Option<Vec<Position>> {
        let is_covered = convention == Convention::Normal && !self.may_draw(position);
        let parts =
            Some(self.store.parts(position)).filter(|parts| is_covered && parts.len() > 1)?;
        self.assumptions.insert(Assumption::SumTheorem);
        Some(parts)
    }

    pub(super) fn value_with_laws(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<u64> {
        if let Some(parts) = self.separate_parts(position, convention) {
            let add = |sum: u64, part: Position| self.value(part, convention).map(|own| sum ^ own);
            return parts.into_iter().try_fold(0, add);
        }
        let search = |machine: &mut Machine| machine.searched_value(position, convention);
        let by_law =
            |machine: &mut Machine| Ok(machine.audited_by_laws(position, convention)?.value);
        let topic = self.topic(position, convention);
        if let Some(value) = self.by_search_or_law(&topic, search, by_law)? {
            return Ok(value);
        }
        match self.outcome_by_laws(position, convention)? {
            None => search(self),
            Some(P) if !self.may_draw(position) => Ok(0),
            Some(_) => {
                let source = self.law_source().filter(|_| self.is_vast(position));
                let work = source.map_or(u64::MAX, |source| source.work() / VAST_VALUE_FRACTION);
                if let Some(value) = self.if_in_reach(work, search)? {
                    return Ok(value);
                }
                self.require_work_left()?;
                Err(Limit::OnlyOutcome.into())
            }
        }
    }

    pub(super) fn outcome_with_laws(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Word> {
        if let Some(parts) = self.separate_parts(position, convention) {
            // A P-position adds nothing to a sum, so one other part needs no value.
            let mut unbalanced = 0;
            for part in parts {
                unbalanced += usize::from(self.outcome(part, convention)? != P);
            }
            let is_p = unbalanced == 0 || unbalanced > 1 && self.value(position, convention)? == 0;
            return Ok(if is_p { P } else { N });
        }
        let search = |machine: &mut Machine| machine.searched_outcome(position, convention);
        let by_law = |machine: &mut Machine| machine.outcome_by_laws(position, convention);
        let topic = self.topic(position, convention);
        let found = self.by_search_or_law(&topic, search, by_law)?;
        found.map_or_else(|| search(self), Ok)
    }

    /// For a position that may be drawn.
    pub(super) fn has_outcome_with_laws(
        &mut self,
        position: Position,
        convention: Convention,
        outcome: Word,
    ) -> Fallible<bool> {
        let search =
            |machine: &mut Machine| machine.has_outcome_with_draws(position, convention, outcome);
        let by_law = |machine: &mut Machine| {
            let own = machine.outcome_by_laws(position, convention)?;
            Ok(own.map(|own| own == outcome))
        };
        let topic = self.topic(position, convention);
        let found = self.by_search_or_law(&topic, search, by_law)?;
        found.map_or_else(|| search(self), Ok)
    }

    /// Whether its outcome may rest on a law that gives no values, and it is not a sum that the sum theorem covers.
    pub(super) fn has_outcome_by_law(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<bool> {
        if !self.may_use_laws() || self.separate_parts(position, convention).is_some() {
            return Ok(false);
        }
        self.outcome(position, convention)?;
        Ok(self.has_law_without_formula(convention) && self.nim_heaps(position).is_none())
    }

    fn has_law_without_formula(&self, convention: Convention) -> bool {
        let mut laws = self.proved_laws();
        laws.any(|law| law.convention == convention && law.formula.is_none())
    }

    /// By a law of the position itself or, where the search for values could not use them, by laws of its followers.
    fn outcome_by_laws(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Option<Word>> {
        let own = self.audited_by_laws(position, convention)?.outcome;
        if own.is_some()
            || !self.has_law_without_formula(convention)
            || self.may_draw(position)
            || self.remembered_value(position, convention).is_some()
        {
            return Ok(own);
        }
        let descend = |machine: &mut Machine| machine.is_p_below(position, convention, 0);
        let is_p = self.if_in_reach(DESCENT_WORK, descend)?;
        Ok(is_p.map(|is_p| if is_p { P } else { N }))
    }

    /// The rule for outcomes, down to the laws. Every option is settled, so that no fault or cycle is passed over.
    fn is_p_below(
        &mut self,
        position: Position,
        convention: Convention,
        depth: usize,
    ) -> Fallible<bool> {
        if let Some(&is_p) = self.laws.is_p_by_options.get(&(position, convention)) {
            return Ok(is_p);
        }
        let remembered = self.remembered_value(position, convention);
        let outcome = match remembered {
            Some(value) => Some(outcome_of_value(value as Word)),
            None => self.fixed_by_laws(position, convention, true)?.outcome,
        };
        if let Some(outcome) = outcome {
            return Ok(outcome == P);
        } else if depth == DEEPEST_DESCENT {
            return Err(Limit::Effort.into());
        }
        let options = self.options(position)?;
        let mut is_p = !options.is_empty() || convention == Convention::Normal;
        for option in options {
            is_p &= !self.deeper(|machine| machine.is_p_below(option, convention, depth + 1))?;
        }
        self.laws
            .is_p_by_options
            .insert((position, convention), is_p);
        Ok(is_p)
    }

    /// For a position that a search has reached.
    #[cold]
    pub(super) fn value_by_law(&mut self, position: Position, play: Play) -> Fallible<Option<u64>> {
        let convention = match play {
            Play::Theorems => Convention::Normal,
            Play::Misere if self.basis() == Basis::Theorems => Convention::Misere,
            Play::Misere | Play::Definition | Play::Birthday | Play::Acyclic => return Ok(None),
        };
        let position = self.as_written(position)?;
        Ok(self.fixed_by_laws(position, convention, true)?.value)
    }

    /// The option that one rule gives, with these numbers for its `for` variables. `None` if that is no move.
    pub fn move_by_rule(
        &mut self,
        position: Position,
        rule: usize,
        numbers: &[Word],
    ) -> Fallible<Option<Position>> {
        let program = self.compiled.program.clone();
        let Shape::Game(game) = self.store.shape(position) else {
            return Ok(None);
        };
        let typed = &program.games[game.0 as usize];
        let Rules::Moves(rules) = &typed.rules else {
            return Ok(None);
        };
        let parameters = 0..typed.parameter_names.len();
        let mut slots: Vec<(Slot, Word)> = parameters
            .map(|slot| (slot, self.store.argument(position, slot)))
            .collect();
        let mut run =
            |expr: &Expr, slots: &[(Slot, Word)]| self.evaluate_with(expr, typed.frame, slots);
        let mut numbers = numbers.iter();
        for clause in &rules[rule].0.clauses {
            let is_met = match clause {
                Clause::For(targets, domain) => match (&targets[..], numbers.next()) {
                    ([target], Some(&number)) if target.ty == Type::Number => {
                        slots.push((target.slot, number));
                        run(&target.read().is_in(domain.clone()), &slots)? != 0
                    }
                    ([..], Some(_) | None) => false,
                },
                Clause::Let(target, value) => {
                    let value = run(value, &slots)?;
                    slots.push((target.slot, value));
                    true
                }
                Clause::If(test) => run(test, &slots)? != 0,
            };
            if !is_met {
                return Ok(None);
            }
        }
        let option = Position(run(&rules[rule].0.element, &slots)?);
        let mut name = None::<String>;
        for piece in &typed.move_names[rule] {
            let value = self.evaluate_with(piece, typed.frame, &slots)?;
            *name.get_or_insert_default() += &self.piece_of_name(value, &piece.ty);
        }
        self.laws
            .move_names
            .entry([position, option])
            .or_insert(name);
        Ok(Some(option))
    }
}
