//! Values by theorem and by kernel. Only play under `from: theorems` comes here.

use crate::base::width::saturated;
use crate::base::{Fallible, cost, fault};
use crate::eval::runtime::{Account, Assumption, HeapGame, Machine, Path, Play};
use crate::file::TheoremKind;
use crate::solve::period::Period;
use crate::solve::{ChompTable, Combine, HeapRule, HeapValues, Move, OctalCode};
use crate::value::{GameId, HeapMoves, Method, Position, Shape, Store, Type, Word};

/// A subtraction set whose members are all beyond this visits few of the heaps below it, so the solver does better.
const LARGEST_DENSE_TAKE: Word = 1 << 22;

/// The rule that a subtraction set or an octal code stands for.
pub fn heap_rule(store: &Store, rule: Word, ty: &Type) -> Fallible<HeapRule> {
    if *ty == Type::Text {
        return Ok(HeapRule::octal(&OctalCode::parse(store.text(rule))?));
    }
    if store.items(rule).first().is_some_and(|&least| least < 1) {
        return fault(
            "a subtraction set holds positive numbers",
            "remove 0 and the negative numbers",
        );
    }
    Ok(HeapRule::subtraction(
        store
            .items(rule)
            .iter()
            .map(|&take| saturated(take as u64))
            .collect(),
    ))
}

impl Machine {
    /// False for a position of a user's own game, which is the commonest case.
    #[inline]
    pub(super) fn may_have_shortcut(&self, position: Position) -> bool {
        match self.store.shape(position) {
            Shape::Game(game) => self.compiled.games[game.0 as usize].has_shortcut,
            Shape::Sum | Shape::Unordered | Shape::Options => true,
        }
    }

    /// The positions whose values add up to this one's, if it is a sum or a theorem splits it.
    pub(super) fn parts_of_equal_worth(
        &mut self,
        position: Position,
    ) -> Fallible<Option<Vec<Position>>> {
        Ok(match self.store.shape(position) {
            Shape::Sum => Some(self.store.parts(position)),
            Shape::Unordered => Some(vec![self.store.inside(position)]),
            Shape::Options => None,
            Shape::Game(_) => self
                .by_theorem(position, TheoremKind::Worth)?
                .map(|sum| vec![Position(sum)]),
        })
    }

    pub(super) fn shortcut(&mut self, position: Position) -> Fallible<Option<Combine>> {
        if let Some(value) = self.known_value(position)? {
            return Ok(Some(Combine::Known(value)));
        }
        let Some(parts) = self.parts_of_equal_worth(position)? else {
            return Ok(None);
        };
        if parts.len() > 1 {
            self.assumptions.insert(Assumption::SumTheorem);
        }
        parts.into_iter().try_for_each(|part| {
            self.store
                .meter
                .push(&mut self.solving.solver.options.moves, Move(part, None))
        })?;
        Ok(Some(Combine::Xor))
    }

    pub(super) fn known_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        let mut start = self.store.meter.work();
        let (path, value) = match self.store.method(position) {
            Method::Cells(_) => return self.value_on_cells(position),
            Method::Heap(_) => {
                let value = self.heap_value(position)?;
                // It has credited its own work.
                start = self.store.meter.work();
                (Path::Heaps, value)
            }
            Method::Chomp => (Path::Chomp, self.chomp_value(position)?),
            Method::Formula | Method::NimSum => (Path::Theorems, self.value_at_hand(position)?),
        };
        let Some(value) = value else {
            return Ok(None);
        };
        // A value that is only looked up costs the path nothing on the meter.
        self.auditing.allowance(path).earn(cost::ASK_VALUE);
        if self.credit(path, start, Account::Asked) {
            self.audit_value(path, position, Play::Theorems, value)?;
        }
        Ok(Some(value))
    }

    /// As `known_value`, but it computes no heaps and no table of Chomp, and searches no cells.
    pub(super) fn value_at_hand(&mut self, position: Position) -> Fallible<Option<u64>> {
        match self.store.method(position) {
            Method::Formula => Ok(self
                .by_theorem(position, TheoremKind::Grundy)?
                .map(|value| value as u64)),
            Method::NimSum => {
                self.assumptions.insert(Assumption::NimTheorem);
                let heaps = self.store.items(self.store.argument(position, 0));
                Ok(Some(heaps.iter().fold(0, |sum, &heap| sum ^ heap as u64)))
            }
            Method::Cells(_) => Ok(None),
            Method::Chomp => {
                let rows = self.store.items(self.store.argument(position, 0));
                let table = self.kernels.chomp.as_ref();
                Ok(table.and_then(|table| table.value(rows)))
            }
            Method::Heap(_) => self.computed_heap_value(position),
        }
    }

    fn heap_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        let Some((index, heap)) = self.heap_game(position)? else {
            return Ok(None);
        };
        let start = self.store.meter.work();
        let values = &mut self.kernels.heaps[index].values;
        let (value, used_period) = values.value(heap, &mut self.store.meter)?;
        if values.rule().splits() {
            self.assumptions.insert(Assumption::SumTheorem);
        }
        if used_period {
            self.assumptions.insert(Assumption::ProvedPeriod);
        }
        if self.store.meter.work() > start && self.credit(Path::Heaps, start, Account::Samples) {
            self.audit_heaps(index)?;
        }
        Ok(Some(value.into()))
    }

    fn computed_heap_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        let Some((game, rule, heap)) = self.heap_arguments(position) else {
            return Ok(None);
        };
        let Some(&index) = self.kernels.heap_of_game.get(&(game.0, rule)) else {
            return Ok(None);
        };
        let values = &mut self.kernels.heaps[index].values;
        let meter = &mut self.store.meter;
        if heap >= values.known().len() as Word && values.period(0, meter)?.is_none() {
            return Ok(None);
        }
        Ok(Some(values.value(heap, meter)?.0.into()))
    }

    fn chomp_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        if let Some(value) = self.value_at_hand(position)? {
            return Ok(Some(value));
        }
        let rows = self.store.items(self.store.argument(position, 0)).to_vec();
        if !ChompTable::suits(&rows) {
            return Ok(None);
        }
        if let Some(old) = self.kernels.chomp.take() {
            old.discard(&mut self.store.meter);
        }
        Ok(self
            .kernels
            .chomp
            .insert(ChompTable::solve(&rows, &mut self.store.meter)?)
            .value(&rows))
    }

    fn heap_entry(&mut self, rule: HeapRule) -> Fallible<usize> {
        self.store.meter.spend(cost::NEW_HEAP_RULE)?;
        self.store.meter.claim(2_000)?;
        Ok(*self
            .kernels
            .heap_index
            .entry(rule)
            .or_insert_with_key(|rule| {
                self.kernels.heaps.push(HeapGame {
                    values: HeapValues::new(rule.clone()),
                    example: None,
                    audited: 0,
                });
                self.kernels.heaps.len() - 1
            }))
    }

    /// For one heap of a library heap game: the game, the argument that picks its rule or else 0, and the size.
    #[inline]
    fn heap_arguments(&self, position: Position) -> Option<(GameId, Word, Word)> {
        let Shape::Game(game) = self.store.shape(position) else {
            return None;
        };
        let argument = |index: usize| self.store.argument(position, index);
        let native = self.store.signature(game).native?;
        match native.method() {
            Method::Heap(_) if native.has_rule_argument() => Some((game, argument(0), argument(1))),
            Method::Heap(_) => Some((game, 0, argument(0))),
            Method::Formula | Method::NimSum | Method::Chomp | Method::Cells(_) => None,
        }
    }

    /// A heap of another size, in the same game.
    pub(super) fn heap_like(&mut self, example: Position, heap: Word) -> Fallible<Position> {
        let Some((game, rule, _)) = self.heap_arguments(example) else {
            unreachable!("an example is a heap")
        };
        let count = self.store.signature(game).parameters.len();
        self.make(game, &[rule, heap][2 - count..])
    }

    /// For one heap of a library heap game: its entry in `heaps`, and its size.
    fn heap_game(&mut self, position: Position) -> Fallible<Option<(usize, Word)>> {
        let Some((game, rule, heap)) = self.heap_arguments(position) else {
            return Ok(None);
        };
        if let Some(&index) = self.kernels.heap_of_game.get(&(game.0, rule)) {
            return Ok(Some((index, heap)));
        }
        let Method::Heap(moves) = self.store.method(position) else {
            return Ok(None);
        };
        let heap_rule = match moves {
            HeapMoves::Code(code) => HeapRule::octal(&OctalCode::parse(code)?),
            HeapMoves::UnequalSplits => HeapRule::grundys_game(),
            HeapMoves::GivenTakes if self.store.items(rule).first() > Some(&LARGEST_DENSE_TAKE) => {
                return Ok(None);
            }
            HeapMoves::GivenTakes | HeapMoves::GivenCode => {
                heap_rule(&self.store, rule, &self.store.signature(game).parameters[0])?
            }
        };
        let index = self.heap_entry(heap_rule)?;
        self.kernels.heaps[index].example = Some(position);
        self.kernels.heap_of_game.insert((game.0, rule), index);
        Ok(Some((index, heap)))
    }

    /// The rule and the size of one heap of a library heap game.
    pub fn as_heap(&mut self, position: Position) -> Fallible<Option<(HeapRule, Word)>> {
        Ok(self
            .heap_game(position)?
            .map(|(index, heap)| (self.kernels.heaps[index].values.rule().clone(), heap)))
    }

    /// The least period of a rule's values, if the first `heaps` of them prove it, and the values so far.
    pub fn period(&mut self, rule: HeapRule, heaps: usize) -> Fallible<(Option<Period>, &[u32])> {
        if rule.splits() {
            self.assumptions.insert(Assumption::SumTheorem);
        }
        let index = self.heap_entry(rule)?;
        let start = self.store.meter.work();
        let period = self.kernels.heaps[index]
            .values
            .period(heaps, &mut self.store.meter);
        // Values that were computed before a limit stay, and a later call audits them.
        if self.credit(Path::Heaps, start, Account::Samples) && period.is_ok() {
            self.audit_heaps(index)?;
        }
        Ok((period?, self.kernels.heaps[index].values.known()))
    }
}
