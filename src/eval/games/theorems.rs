//! Applies the theorems that stand beside the library's games.

use crate::base::words::shortened;
use crate::base::{Diagnostic, Fallible, Metered, Stop};
use crate::eval::runtime::{Account, Assumption, Code, Machine, Path, Sink, Step};
use crate::file::{Basis, GameTheorem, TheoremKind};
use crate::typing::Convention;
use crate::value::{Native, Position, Shape, Word};

type CompiledTheorem = GameTheorem<Code, Step>;

impl<E, R> GameTheorem<E, R> {
    fn convention(&self) -> Convention {
        if self.gives == TheoremKind::MisereGrundy {
            Convention::Misere
        } else {
            Convention::Normal
        }
    }
}

impl Machine {
    /// Runs a piece of the position's theorem. There is none `from: definition`.
    fn with_theorem<T>(
        &mut self,
        position: Position,
        apply: impl FnOnce(&CompiledTheorem, &mut Machine) -> Fallible<Option<T>>,
    ) -> Fallible<Option<T>> {
        let (Shape::Game(game), Basis::Theorems) = (self.store.shape(position), self.basis())
        else {
            return Ok(None);
        };
        if self.compiled.games[game.0 as usize].theorem.is_none() {
            return Ok(None);
        }
        let compiled = self.compiled.clone();
        let Some(theorem) = &compiled.games[game.0 as usize].theorem else {
            return Ok(None);
        };
        let run = |machine: &mut Machine| {
            machine.at_position(game, position, |machine| apply(theorem, machine))
        };
        match self.with_scratch(|machine| machine.deeper(run)) {
            Err(stop) if matches!(*stop, Stop::Overflow(_)) => {
                Err(self.overflow_in(theorem.name, position))
            }
            result => result,
        }
    }

    /// No search could finish where the numbers are this large.
    #[cold]
    fn overflow_in(&self, theorem: &str, position: Position) -> Box<Stop> {
        let position = shortened(&self.store.show_position(position), 200);
        let message = format!(
            "overflow: at {position}, the library's theorem ({theorem}) needs a number that does not fit in 64 bits"
        );
        let help = "use smaller numbers; `mexcheck games` shows the formula";
        Box::new(Stop::Overflow(Diagnostic::new(message).help(help)))
    }

    /// For a theorem that gives outcomes, or misère values. `known_value` audits the others.
    pub(super) fn by_audited_theorem(
        &mut self,
        position: Position,
        kind: TheoremKind,
    ) -> Fallible<Option<Word>> {
        let start = self.store.meter.work();
        let result = self.by_theorem(position, kind)?;
        if result.is_some() && self.credit(Path::Theorems, start, Account::Asked) {
            self.audit_formula(position, kind)?;
        }
        Ok(result)
    }

    /// The value of the formula, if the position has a theorem of this kind.
    pub(super) fn by_theorem(
        &mut self,
        position: Position,
        kind: TheoremKind,
    ) -> Fallible<Option<Word>> {
        self.with_theorem(position, |theorem, machine| {
            if theorem.gives != kind {
                return Ok(None);
            }
            let value = theorem.formula.run(machine)?;
            // That a position is worth itself says nothing.
            if kind == TheoremKind::Worth && value == position.0 {
                return Ok(None);
            }
            machine.assumptions.insert(Assumption::OfGame(theorem.name));
            Ok(Some(value))
        })
    }

    fn listed_by(&mut self, rule: &Step) -> Fallible<Vec<Position>> {
        let outer = std::mem::replace(&mut self.solving.sink, Sink::Stage);
        let mark = self.store.stage_mark();
        let ran = rule(self);
        self.solving.sink = outer;
        ran.map(|_| {
            self.store
                .staged(mark)
                .iter()
                .copied()
                .map(Position)
                .collect()
        })
    }

    /// A few options, among which is every winning move.
    pub(super) fn tries(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Option<Vec<Position>>> {
        let start = self.store.meter.work();
        let found = self.with_theorem(position, |theorem, machine| {
            let Some(rule) = theorem
                .tries
                .as_ref()
                .filter(|_| theorem.convention() == convention)
            else {
                return Ok(None);
            };
            machine.assumptions.insert(Assumption::OfGame(theorem.name));
            Ok(Some((machine.listed_by(rule)?, theorem.gives)))
        })?;
        let Some((tries, kind)) = found else {
            return Ok(None);
        };
        if self.credit(Path::Theorems, start, Account::Asked) {
            self.audit_tries(position, kind, &tries)?;
        }
        Ok(Some(tries))
    }

    /// Positions whose values add up to this one's: the position itself, if no theorem splits it.
    pub fn parts_by_theorem(&mut self, position: Position) -> Fallible<Vec<Position>> {
        if let Some(sum) = self.by_theorem(position, TheoremKind::Worth)? {
            return Ok(self.store.parts(Position(sum)));
        }
        let listed = |theorem: &CompiledTheorem, machine: &mut Machine| {
            theorem
                .parts
                .as_ref()
                .map(|rule| machine.listed_by(rule))
                .transpose()
        };
        Ok(self
            .with_theorem(position, listed)?
            .unwrap_or(vec![position]))
    }

    /// The name of the theorem whose formula settles a position.
    pub fn theorem_of(&self, position: Position, convention: Convention) -> Option<&'static str> {
        let (Shape::Game(game), Basis::Theorems) = (self.store.shape(position), self.basis())
        else {
            return None;
        };
        let typed = &self.compiled.program.games[game.0 as usize];
        let theorem = typed.theorem.as_ref().filter(|theorem| {
            theorem.convention() == convention && theorem.gives != TheoremKind::Worth
        })?;
        Some(theorem.name)
    }

    /// A sum of nim positions is one nim position.
    pub(super) fn as_one_nim(&mut self, parts: &[Position]) -> Fallible<Option<Position>> {
        if self.basis() == Basis::Definition
            || parts
                .iter()
                .any(|&part| self.store.native(part) != Some(Native::Nim))
        {
            return Ok(None);
        }
        let mark = self.store.stage_mark();
        parts
            .iter()
            .try_for_each(|&part| self.store.stage_items(self.store.argument(part, 0)))?;
        self.store.finish_nim(mark).map(Some)
    }
}
