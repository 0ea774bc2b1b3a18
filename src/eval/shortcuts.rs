//! Values by theorem and by kernel. Only play under `from: theorems` comes here.

use super::machine::{Assumption, Machine};
use crate::base::{Fallible, fault};
use crate::solve::period::Period;
use crate::solve::{ChompTable, Code, Combine, HeapRule, HeapValues, Move};
use crate::typing::Convention;
use crate::value::{Native, Position, Shape, Store, Type, Word};

/// A subtraction set whose members are all beyond this visits few of the heaps below it, so the solver does better.
const LARGEST_DENSE_TAKE: Word = 1 << 22;

/// The rule that a subtraction set or an octal code stands for.
pub fn heap_rule(store: &Store, rule: Word, ty: &Type) -> Fallible<HeapRule> {
    if *ty == Type::Text {
        return Ok(HeapRule::octal(&Code::parse(store.text(rule))?));
    }
    if store.items(rule).first().is_some_and(|&least| least < 1) {
        return fault("a subtraction set holds positive numbers", "remove 0 and the negative numbers");
    }
    Ok(HeapRule::subtraction(store.items(rule).iter().map(|&take| take as usize).collect()))
}

impl Machine {
    pub(super) fn shortcut(&mut self, position: Position) -> Fallible<Option<Combine>> {
        let parts = match self.store.shape(position) {
            Shape::Sum => self.store.parts(position),
            Shape::Unordered => vec![self.store.inside(position)],
            _ => return Ok(self.known_value(position)?.map(Combine::Known)),
        };
        if parts.len() > 1 {
            self.assume(Assumption::SumTheorem);
        }
        parts
            .into_iter()
            .try_for_each(|part| self.store.meter.push(&mut self.solver.options.moves, Move(part, None)))?;
        Ok(Some(Combine::Xor))
    }

    pub(super) fn known_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        match self.store.native(position) {
            None | Some(Native::Moore | Native::Laskers) => Ok(None),
            Some(Native::Nim) => {
                self.assume(Assumption::NimTheorem);
                Ok(Some(
                    self.store.items(self.store.argument(position, 0)).iter().fold(0, |sum, &heap| sum ^ heap as u64),
                ))
            }
            Some(Native::Chomp) => self.chomp_value(position),
            Some(_) => {
                let Some((index, heap)) = self.heap_game(position)? else { return Ok(None) };
                let (value, used_period) = self.heaps[index].value(heap, &mut self.store.meter)?;
                if self.heaps[index].rule().splits() {
                    self.assume(Assumption::SumTheorem);
                }
                if used_period {
                    self.assume(Assumption::ProvedPeriod);
                }
                Ok(Some(value.into()))
            }
        }
    }

    fn chomp_value(&mut self, position: Position) -> Fallible<Option<u64>> {
        let rows = self.store.items(self.store.argument(position, 0)).to_vec();
        if let Some(value) = self.chomp.as_ref().and_then(|table| table.value(&rows)) {
            return Ok(Some(value));
        }
        if !ChompTable::suits(&rows) {
            return Ok(None);
        }
        self.chomp.take().into_iter().for_each(|old| old.discard(&mut self.store.meter));
        Ok(self.chomp.insert(ChompTable::solve(&rows, &mut self.store.meter)?).value(&rows))
    }

    fn heap_entry(&mut self, rule: HeapRule) -> Fallible<usize> {
        self.store.meter.spend(1_000)?;
        self.store.meter.claim(2_000)?;
        Ok(*self.heap_index.entry(rule).or_insert_with_key(|rule| {
            self.heaps.push(HeapValues::new(rule.clone()));
            self.heaps.len() - 1
        }))
    }

    /// For one heap of a library heap game: its entry in `heaps`, and its size.
    fn heap_game(&mut self, position: Position) -> Fallible<Option<(usize, usize)>> {
        let (Shape::Game(game), Some(native)) = (self.store.shape(position), self.store.native(position)) else {
            return Ok(None);
        };
        let (rule, heap) = match native {
            Native::Subtraction | Native::Octal => (self.store.argument(position, 0), self.store.argument(position, 1)),
            Native::Named(_) | Native::GrundysGame => (0, self.store.argument(position, 0)),
            _ => return Ok(None),
        };
        if let Some(&index) = self.heap_of_game.get(&(game.0, rule)) {
            return Ok(Some((index, heap as usize)));
        }
        let heap_rule = match native {
            Native::Named(code) => HeapRule::octal(&Code::parse(code)?),
            Native::GrundysGame => HeapRule::grundys_game(),
            Native::Subtraction if self.store.items(rule).first() > Some(&LARGEST_DENSE_TAKE) => return Ok(None),
            _ => heap_rule(&self.store, rule, &self.store.signature(game).parameters[0])?,
        };
        let index = self.heap_entry(heap_rule)?;
        self.heap_of_game.insert((game.0, rule), index);
        Ok(Some((index, heap as usize)))
    }

    /// The rule and the size of one heap of a library heap game.
    pub fn as_heap(&mut self, position: Position) -> Fallible<Option<(HeapRule, usize)>> {
        Ok(self.heap_game(position)?.map(|(index, heap)| (self.heaps[index].rule().clone(), heap)))
    }

    /// The least period of a rule's values, if the first `heaps` of them prove it, and the values so far.
    pub fn period(&mut self, rule: HeapRule, heaps: usize) -> Fallible<(Option<Period>, &[u32])> {
        if rule.splits() {
            self.assume(Assumption::SumTheorem);
        }
        let index = self.heap_entry(rule)?;
        Ok((self.heaps[index].period(heaps, &mut self.store.meter)?, self.heaps[index].known()))
    }

    /// The options that are worth `target`, found without listing the moves of nim or of a sum's other parts.
    pub(super) fn options_worth(&mut self, position: Position, target: u64) -> Fallible<Vec<Position>> {
        let mut found = Vec::new();
        if let (Shape::Game(nim), Some(Native::Nim)) = (self.store.shape(position), self.store.native(position)) {
            let (heaps, change) =
                (self.store.argument(position, 0), self.value(position, Convention::Normal)? ^ target);
            for index in 0..Store::len(heaps) {
                let heap = self.store.items(heaps)[index];
                if heap ^ (change as Word) < heap {
                    let lowered = self.store.replace(heaps, index, heap ^ change as Word)?;
                    found.push(self.make(nim, &[lowered])?);
                }
            }
        } else if self.store.shape(position) == Shape::Sum {
            let (parts, change) = (self.store.parts(position), self.value(position, Convention::Normal)? ^ target);
            for (index, &part) in parts.iter().enumerate() {
                let part_target = self.value(part, Convention::Normal)? ^ change;
                for option in self.options_worth(part, part_target)? {
                    let mark = self.store.stage_mark();
                    parts[..index]
                        .iter()
                        .chain([&option])
                        .chain(&parts[index + 1..])
                        .try_for_each(|&each| self.store.stage_summands(each))?;
                    found.push(self.store.finish_sum(mark)?);
                }
            }
        } else {
            return self.options_with_value(position, target, Convention::Normal);
        }
        Ok(found)
    }
}
