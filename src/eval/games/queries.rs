//! The language's functions of positions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shortcuts::heap_rule;
use crate::base::words::shortened;
use crate::base::{Fallible, Metered, cost, fault};
use crate::eval::runtime::{Machine, Play};
use crate::file::Basis;
use crate::typing::{Convention, GameOp};
use crate::value::{D, Native, P, Position, Shape, Store, Type, Word};

impl Machine {
    /// `ty` is the type of the first operand.
    pub(in crate::eval) fn query(
        &mut self,
        op: GameOp,
        operands: &[Word],
        ty: &Type,
    ) -> Fallible<Word> {
        let (position, mark) = (Position(operands[0]), self.store.stage_mark());
        match op {
            GameOp::Grundy(convention) => Ok(self.value(position, convention)? as Word),
            GameOp::Outcome(convention) => self.outcome(position, convention),
            GameOp::Remoteness => match self.remoteness(position)? {
                Some(moves) => Ok(moves.into()),
                None => {
                    let message = format!(
                        "{} is a draw, and has no remoteness",
                        shortened(&self.store.show_position(position), 200)
                    );
                    fault(message, "guard it with `outcome(G) != D`")
                }
            },
            GameOp::Birthday => Ok(self.solve(position, Play::Birthday)? as Word),
            GameOp::IsTerminal => Ok(self.is_terminal(position)?.into()),
            GameOp::Options => self.option_set(position),
            GameOp::WinningMoves | GameOp::MisereWinningMoves | GameOp::DrawingMoves => {
                let moves = match op {
                    GameOp::WinningMoves => self.winning_moves(position, Convention::Normal)?,
                    GameOp::MisereWinningMoves => {
                        self.winning_moves(position, Convention::Misere)?
                    }
                    _ => self.drawing_moves(position, Convention::Normal)?,
                };
                self.store.list(moves.iter().map(|each| each.0))
            }
            GameOp::Followers => {
                self.followers(position, usize::MAX)?
                    .into_iter()
                    .try_for_each(|follower| self.store.stage(follower.0))?;
                self.store.finish_set(mark, &Type::Position)
            }
            GameOp::Parts => self
                .store
                .list(self.store.parts(position).into_iter().map(|part| part.0)),
            GameOp::State => self
                .store
                .stage_state(position)
                .and_then(|()| self.store.finish_list(mark)),
            GameOp::Unordered => Ok(self.store.unordered(position)?.0),
            GameOp::Add => Ok(self.store.add(position, Position(operands[1]))?.0),
            GameOp::FromOptions => self
                .store
                .stage_items(operands[0])
                .and_then(|()| Ok(self.store.finish_options(mark)?.0)),
            GameOp::Period | GameOp::Preperiod => {
                let rule = heap_rule(&self.store, operands[0], ty)?;
                if rule.splits() && self.basis() == Basis::Definition {
                    // It rests on the sum theorem, so no amount of work from the definition finds it.
                    return Err(crate::base::Limit::NeedsTheorems.into());
                }
                let heaps = if rule.window().is_some() {
                    usize::MAX
                } else {
                    0
                };
                match self.period(rule, heaps)?.0 {
                    Some(found) => Ok(if op == GameOp::Period {
                        found.period
                    } else {
                        found.preperiod
                    } as Word),
                    None => fault(
                        "periods are proved only for codes with the digits 0 to 7",
                        "`mexcheck period` shows what is observed",
                    ),
                }
            }
        }
    }

    fn option_set(&mut self, position: Position) -> Fallible<Word> {
        let options = self.deeper(|machine| machine.listed_options(position))?;
        let mark = self.store.stage_mark();
        self.store.stage_items(options)?;
        self.store.finish_set(mark, &Type::Position)
    }

    /// The distinct options, in ascending order.
    pub fn options(&mut self, position: Position) -> Fallible<Vec<Position>> {
        self.with_scratch(|machine| {
            machine.option_set(position).map(|set| {
                machine
                    .store
                    .items(set)
                    .iter()
                    .copied()
                    .map(Position)
                    .collect()
            })
        })
    }

    pub(in crate::eval) fn options_with_value(
        &mut self,
        position: Position,
        target: u64,
        convention: Convention,
    ) -> Fallible<Vec<Position>> {
        // Solving the whole first finds any cycle through it, and lets one run of a kernel serve every option.
        self.value(position, convention)?;
        let mut found = Vec::new();
        for option in self.options(position)? {
            if self.value(option, convention)? == target {
                found.push(option);
            }
        }
        Ok(found)
    }

    fn with_outcome(
        &mut self,
        positions: Vec<Position>,
        outcome: Word,
        convention: Convention,
    ) -> Fallible<Vec<Position>> {
        let mut found = Vec::new();
        for position in positions {
            found.extend((self.outcome(position, convention)? == outcome).then_some(position));
        }
        Ok(found)
    }

    fn options_with_outcome(
        &mut self,
        position: Position,
        outcome: Word,
        convention: Convention,
    ) -> Fallible<Vec<Position>> {
        // Solving the whole first finds any fault in it.
        self.outcome(position, convention)?;
        let options = self.options(position)?;
        self.with_outcome(options, outcome, convention)
    }

    /// The options that are D, in ascending order.
    pub fn drawing_moves(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Vec<Position>> {
        if self.may_draw(position) {
            return self.options_with_outcome(position, D, convention);
        }
        self.outcome(position, convention).map(|_| Vec::new())
    }

    /// The options that are P, in ascending order.
    pub fn winning_moves(
        &mut self,
        position: Position,
        convention: Convention,
    ) -> Fallible<Vec<Position>> {
        let has_only_outcomes =
            self.may_draw(position) || self.is_p_by_theorem(position, convention)?.is_some();
        let mut moves = if let Some(tries) = self.tries(position, convention)? {
            self.with_outcome(tries, P, convention)?
        } else if has_only_outcomes {
            self.options_with_outcome(position, P, convention)?
        } else if (convention, self.basis()) == (Convention::Normal, Basis::Theorems) {
            self.options_worth(position, 0)?
        } else {
            self.options_with_value(position, 0, convention)?
        };
        moves.sort_by(|a, b| self.store.compare(a.0, b.0, &Type::Position));
        moves.dedup();
        Ok(moves)
    }

    /// Every reachable position, or more than `most` of them if there are that many.
    pub fn followers(&mut self, root: Position, most: usize) -> Fallible<Vec<Position>> {
        let (mut found, mut seen) = (vec![root], FxHashSet::from_iter([root]));
        let (mut next, mut bytes) = (0, 0);
        while let Some(&position) = found.get(next).filter(|_| found.len() <= most) {
            let count = found.len();
            self.with_scratch(|machine| {
                let options = machine.deeper(|machine| machine.listed_options(position))?;
                machine
                    .store
                    .meter
                    .spend(cost::FOLLOWER + cost::FOLLOWER_OPTION * Store::len(options) as u64)?;
                found.extend(
                    machine
                        .store
                        .items(options)
                        .iter()
                        .copied()
                        .map(Position)
                        .filter(|&option| seen.insert(option)),
                );
                Ok(())
            })?;
            Store::check_length(found.len() as u128)?;
            self.store.meter.claim(48 * (found.len() - count))?;
            (next, bytes) = (next + 1, bytes + 48 * (found.len() - count));
        }
        self.store.meter.release(bytes);
        if found.len() <= most {
            // A cycle is an error here too.
            self.solve(root, Play::Acyclic)?;
        }
        Ok(found)
    }

    /// The same game, built from `game([…])` alone, as `games()` holds it.
    pub fn as_tree(&mut self, root: Position) -> Fallible<Position> {
        let mut by_height = Vec::new();
        for position in self.followers(root, usize::MAX)? {
            by_height.push((self.solve(position, Play::Birthday)?, position));
        }
        by_height.sort_unstable();
        let mut trees: FxHashMap<Position, Position> = FxHashMap::default();
        for (_, position) in by_height {
            let (options, mark) = (self.options(position)?, self.store.stage_mark());
            options
                .iter()
                .try_for_each(|option| self.store.stage(trees[option].0))?;
            trees.insert(position, self.store.finish_options(mark)?);
        }
        Ok(trees[&root])
    }

    /// The options that are worth `target`, found without listing the moves of nim or of a sum's other parts.
    pub(in crate::eval) fn options_worth(
        &mut self,
        position: Position,
        target: u64,
    ) -> Fallible<Vec<Position>> {
        let mut found = Vec::new();
        if let (Shape::Game(nim), Some(Native::Nim)) =
            (self.store.shape(position), self.store.native(position))
        {
            let (heaps, change) = (
                self.store.argument(position, 0),
                self.value(position, Convention::Normal)? ^ target,
            );
            for index in 0..Store::len(heaps) {
                let heap = self.store.items(heaps)[index];
                if heap ^ (change as Word) < heap {
                    let lowered = self.store.replace(heaps, index, heap ^ change as Word)?;
                    found.push(self.make(nim, &[lowered])?);
                }
            }
        } else if self.store.shape(position) == Shape::Sum {
            let (parts, change) = (
                self.store.parts(position),
                self.value(position, Convention::Normal)? ^ target,
            );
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
