//! Values by theorem and by kernel. Only play under `from: theorems` comes here.

use crate::base::{Fallible, cost, fault};
use crate::eval::runtime::{Assumption, Machine, uses_fast_paths};
use crate::file::TheoremKind;
use crate::solve::period::Period;
use crate::solve::{ChompTable, Combine, CramTable, HeapRule, HeapValues, Move, OctalCode};
use crate::value::{Native, Position, Shape, Store, Type, Word};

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
            .map(|&take| take as usize)
            .collect(),
    ))
}

impl Machine {
    /// False for a position of a user's own game, which is the commonest case.
    #[inline]
    pub(in crate::eval) fn may_have_shortcut(&self, position: Position) -> bool {
        match self.store.shape(position) {
            Shape::Game(game) => self.compiled.games[game.0 as usize].has_shortcut,
            Shape::Sum | Shape::Unordered | Shape::Options => true,
        }
    }

    pub(in crate::eval) fn shortcut(&mut self, position: Position) -> Fallible<Option<Combine>> {
        let parts = match self.store.shape(position) {
            Shape::Sum => self.store.parts(position),
            Shape::Unordered => vec![self.store.inside(position)],
            _ if let Some(value) = self.known_value(position)? => {
                return Ok(Some(Combine::Known(value)));
            }
            _ if let Some(sum) = self.by_theorem(position, TheoremKind::Worth)? => {
                vec![Position(sum)]
            }
            _ => return Ok(None),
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

    pub(in crate::eval) fn known_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        match self.store.native(position) {
            None | Some(Native::Moore | Native::Laskers | Native::TwoHeaps) => Ok(self
                .by_theorem(position, TheoremKind::Grundy)?
                .map(|value| value as u64)),
            Some(Native::Cram) => self.cram_value(position),
            Some(Native::Nim) => {
                self.assumptions.insert(Assumption::NimTheorem);
                Ok(Some(
                    self.store
                        .items(self.store.argument(position, 0))
                        .iter()
                        .fold(0, |sum, &heap| sum ^ heap as u64),
                ))
            }
            Some(Native::Chomp) => self.chomp_value(position),
            Some(_) => {
                let Some((index, heap)) = self.heap_game(position)? else {
                    return Ok(None);
                };
                let (value, used_period) =
                    self.kernels.heaps[index].value(heap, &mut self.store.meter)?;
                if self.kernels.heaps[index].rule().splits() {
                    self.assumptions.insert(Assumption::SumTheorem);
                }
                if used_period {
                    self.assumptions.insert(Assumption::ProvedPeriod);
                }
                Ok(Some(value.into()))
            }
        }
    }

    fn cram_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        let columns = self.store.argument(position, 0);
        let free = self.store.items(self.store.argument(position, 1));
        let cells: Vec<[Word; 2]> = free
            .iter()
            .map(|cell| [cell / columns, cell % columns])
            .collect();
        let Some(board) = CramTable::board(&cells).filter(|_| uses_fast_paths()) else {
            return Ok(None);
        };
        self.assumptions.insert(Assumption::SumTheorem);
        self.assumptions
            .insert(Assumption::OfGame("connected parts"));
        self.kernels
            .cram
            .value(board, &mut self.store.meter)
            .map(|value| Some(value.into()))
    }

    fn chomp_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        let rows = self.store.items(self.store.argument(position, 0)).to_vec();
        if let Some(value) = self
            .kernels
            .chomp
            .as_ref()
            .and_then(|table| table.value(&rows))
        {
            return Ok(Some(value));
        }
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
                self.kernels.heaps.push(HeapValues::new(rule.clone()));
                self.kernels.heaps.len() - 1
            }))
    }

    /// For one heap of a library heap game: its entry in `heaps`, and its size.
    fn heap_game(&mut self, position: Position) -> Fallible<Option<(usize, usize)>> {
        let (Shape::Game(game), Some(native)) =
            (self.store.shape(position), self.store.native(position))
        else {
            return Ok(None);
        };
        let (rule, heap) = match native {
            Native::Subtraction | Native::Octal => (
                self.store.argument(position, 0),
                self.store.argument(position, 1),
            ),
            Native::Named(_) | Native::GrundysGame => (0, self.store.argument(position, 0)),
            _ => return Ok(None),
        };
        if let Some(&index) = self.kernels.heap_of_game.get(&(game.0, rule)) {
            return Ok(Some((index, heap as usize)));
        }
        let heap_rule = match native {
            Native::Named(code) => HeapRule::octal(&OctalCode::parse(code)?),
            Native::GrundysGame => HeapRule::grundys_game(),
            Native::Subtraction if self.store.items(rule).first() > Some(&LARGEST_DENSE_TAKE) => {
                return Ok(None);
            }
            _ => heap_rule(&self.store, rule, &self.store.signature(game).parameters[0])?,
        };
        let index = self.heap_entry(heap_rule)?;
        self.kernels.heap_of_game.insert((game.0, rule), index);
        Ok(Some((index, heap as usize)))
    }

    /// The rule and the size of one heap of a library heap game.
    pub fn as_heap(&mut self, position: Position) -> Fallible<Option<(HeapRule, usize)>> {
        Ok(self
            .heap_game(position)?
            .map(|(index, heap)| (self.kernels.heaps[index].rule().clone(), heap)))
    }

    /// The least period of a rule's values, if the first `heaps` of them prove it, and the values so far.
    pub fn period(&mut self, rule: HeapRule, heaps: usize) -> Fallible<(Option<Period>, &[u32])> {
        if rule.splits() {
            self.assumptions.insert(Assumption::SumTheorem);
        }
        let index = self.heap_entry(rule)?;
        Ok((
            self.kernels.heaps[index].period(heaps, &mut self.store.meter)?,
            self.kernels.heaps[index].known(),
        ))
    }
}
