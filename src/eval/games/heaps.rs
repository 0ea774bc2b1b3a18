//! A position as a student sees it: heaps on a table, in no order.

use crate::base::Fallible;
use crate::eval::runtime::Machine;
use crate::value::{Heaps, Native, Position, Shape, Word};

impl Machine {
    pub fn nim_heaps(&self, position: Position) -> Option<&[Word]> {
        (self.store.native(position) == Some(Native::Nim))
            .then(|| self.store.items(self.store.argument(position, 0)))
    }

    /// Two positions give the same list just when they differ at most in the order of their heaps and summands, in
    /// empty heaps, and in how nim heaps are grouped.
    pub fn heaps_on_the_table(&mut self, position: Position) -> Fallible<Vec<Position>> {
        let mut heaps = Vec::new();
        for part in self.store.parts(position) {
            let Shape::Game(game) = self.store.shape(part) else {
                if !self.is_terminal(part)? {
                    heaps.push(part);
                }
                continue;
            };
            let count = self.store.signature(game).parameters.len();
            let mut arguments: Vec<Word> = (0..count)
                .map(|index| self.store.argument(part, index))
                .collect();
            match self.store.native(part).map(Native::heaps) {
                Some(Heaps::Separate) => {
                    for heap in self
                        .store
                        .items(arguments[0])
                        .to_vec()
                        .into_iter()
                        .filter(|&heap| heap > 0)
                    {
                        let alone = self.store.list([heap])?;
                        heaps.push(self.make(game, &[alone])?);
                    }
                    continue;
                }
                Some(Heaps::Together) => {
                    let mut sizes = self.store.items(arguments[1]).to_vec();
                    sizes.retain(|&size| size > 0);
                    sizes.sort_unstable();
                    arguments[1] = self.store.list(sizes)?;
                }
                Some(Heaps::Two) => arguments.sort_unstable(),
                Some(Heaps::One | Heaps::Absent) | None => {}
            }
            let is_zero = arguments == [0] && self.store.signature(game).is_numeric();
            let is_empty = self.store.is_empty_heap(part)
                || is_zero && !self.may_draw(part) && self.is_terminal(part)?;
            if !is_empty {
                heaps.push(self.make(game, &arguments)?);
            }
        }
        heaps.sort_unstable();
        Ok(heaps)
    }

    /// The first of the candidates that is `position`, or else the first that has the same heaps.
    pub fn find_alike(
        &mut self,
        position: Position,
        candidates: &[Position],
    ) -> Fallible<Option<Position>> {
        if candidates.contains(&position) {
            return Ok(Some(position));
        }
        let heaps = self.heaps_on_the_table(position)?;
        for &candidate in candidates {
            if self.with_scratch(|machine| machine.heaps_on_the_table(candidate))? == heaps {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }
}
