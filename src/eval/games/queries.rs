//! The language's functions of positions.

use rustc_hash::{FxHashMap, FxHashSet};

use super::shortcuts::heap_rule;
use crate::base::words::shortened;
use crate::base::{Fallible, Limit, Metered, cost, fault};
use crate::eval::runtime::{Machine, Play};
use crate::file::Basis;
use crate::solve::period::Period;
use crate::typing::{Convention, GameOp};
use crate::value::{D, Native, P, Position, Shape, Store, Type, Word};

/// A position in a list and in a hash set, each with room to double.
const FOLLOWER_BYTES: usize = 48;

impl Machine {
    /// `ty` is the type of the first operand.
    pub(super) fn query(&mut self, op: GameOp, operands: &[Word], ty: &Type) -> Fallible<Word> {
        let position = Position(operands[0]);
        let mark = self.store.stage_mark();
        match op {
            GameOp::Grundy(convention) => Ok(self.value(position, convention)? as Word),
            GameOp::Outcome(convention) => self.outcome(position, convention),
            GameOp::Remoteness => self.finite_remoteness(position),
            GameOp::Birthday => Ok(self.solve(position, Play::Birthday)? as Word),
            GameOp::IsTerminal => Ok(self.is_terminal(position)?.into()),
            GameOp::Options => self.option_set(position),
            GameOp::WinningMoves => {
                let moves = self.winning_moves(position, Convention::Normal)?;
                self.list_of(&moves)
            }
            GameOp::MisereWinningMoves => {
                let moves = self.winning_moves(position, Convention::Misere)?;
                self.list_of(&moves)
            }
            GameOp::DrawingMoves => {
                let moves = self.drawing_moves(position, Convention::Normal)?;
                self.list_of(&moves)
            }
            GameOp::Followers => {
                for follower in self.followers(position, usize::MAX)? {
                    self.store.stage(follower.0)?;
                }
                self.store.finish_set(mark, &Type::Position)
            }
            GameOp::Parts => self.list_of(&self.store.parts(position)),
            GameOp::State => {
                self.store.stage_state(position)?;
                self.store.finish_list(mark)
            }
            GameOp::Unordered => Ok(self.unordered(position)?.0),
            GameOp::Add => Ok(self.store.add(position, Position(operands[1]))?.0),
            GameOp::FromOptions => {
                self.store.stage_items(operands[0])?;
                Ok(self.store.finish_options(mark)?.0)
            }
            GameOp::Period => Ok(self.period_of(operands[0], ty)?.period as Word),
            GameOp::Preperiod => Ok(self.period_of(operands[0], ty)?.preperiod as Word),
        }
    }

    fn list_of(&mut self, positions: &[Position]) -> Fallible<Word> {
        self.store.list(positions.iter().map(|each| each.0))
    }

    fn positions_in(&self, list: Word) -> impl Iterator<Item = Position> + '_ {
        self.store.items(list).iter().copied().map(Position)
    }

    fn finite_remoteness(&mut self, position: Position) -> Fallible<Word> {
        if let Some(moves) = self.remoteness(position)? {
            return Ok(moves.into());
        }
        let name = shortened(&self.store.show_position(position), 200);
        let message = format!("{name} is a draw, and has no remoteness");
        fault(message, "guard it with `outcome(G) != D`")
    }

    /// Of a subtraction set or an octal code.
    fn period_of(&mut self, rule: Word, ty: &Type) -> Fallible<Period> {
        let rule = heap_rule(&self.store, rule, ty)?;
        if rule.splits() && self.basis() == Basis::Definition {
            // It rests on the sum theorem, so no amount of work from the definition finds it.
            return Err(Limit::NeedsTheorems.into());
        }
        if rule.window().is_some()
            && let (Some(period), _) = self.period(rule, usize::MAX)?
        {
            return Ok(period);
        }
        let message = "periods are proved only for codes with the digits 0 to 7";
        fault(message, "`mexcheck period` shows what is observed")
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
            let set = machine.option_set(position)?;
            Ok(machine.positions_in(set).collect())
        })
    }

    pub(super) fn options_with_value(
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
            if self.outcome(position, convention)? == outcome {
                found.push(position);
            }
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
        let has_only_outcomes = self.may_draw(position)
            || self.is_p_by_theorem(position, convention)?.is_some()
            || self.has_outcome_by_law(position, convention)?;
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
        let mut found = vec![root];
        let mut seen = FxHashSet::from_iter([root]);
        let (mut next, mut bytes) = (0, 0);
        while let Some(&position) = found.get(next)
            && found.len() <= most
        {
            let count = found.len();
            self.with_scratch(|machine| {
                let options = machine.deeper(|machine| machine.listed_options(position))?;
                let work = cost::FOLLOWER + cost::FOLLOWER_OPTION * Store::len(options) as u64;
                found.extend(
                    machine
                        .positions_in(options)
                        .filter(|&option| seen.insert(option)),
                );
                machine.store.meter.spend(work)
            })?;
            Store::check_length(found.len() as u128)?;
            let new_bytes = FOLLOWER_BYTES.saturating_mul(found.len() - count);
            self.store.meter.claim(new_bytes)?;
            bytes += new_bytes;
            next += 1;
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
            self.refuse_other_results(position, "form as a `game([…])`")?;
            by_height.push((self.solve(position, Play::Birthday)?, position));
        }
        by_height.sort_unstable();
        let mut trees: FxHashMap<Position, Position> = FxHashMap::default();
        for (_, position) in by_height {
            let options = self.options(position)?;
            let mark = self.store.stage_mark();
            for option in &options {
                self.store.stage(trees[option].0)?;
            }
            trees.insert(position, self.store.finish_options(mark)?);
        }
        Ok(trees[&root])
    }

    /// The options that are worth `target`, found without listing the moves of nim or of a sum's other parts.
    pub fn options_worth(&mut self, position: Position, target: u64) -> Fallible<Vec<Position>> {
        let mut found = Vec::new();
        if let (Shape::Game(nim), Some(Native::Nim)) =
            (self.store.shape(position), self.store.native(position))
        {
            let heaps = self.store.argument(position, 0);
            let change = self.value(position, Convention::Normal)? ^ target;
            for index in 0..Store::len(heaps) {
                let heap = self.store.items(heaps)[index];
                if heap ^ (change as Word) < heap {
                    let lowered = self.store.replace(heaps, index, heap ^ change as Word)?;
                    found.push(self.make(nim, &[lowered])?);
                }
            }
        } else if self.store.shape(position) == Shape::Sum {
            let parts = self.store.parts(position);
            let change = self.value(position, Convention::Normal)? ^ target;
            for (index, &part) in parts.iter().enumerate() {
                let part_target = self.value(part, Convention::Normal)? ^ change;
                for option in self.options_worth(part, part_target)? {
                    found.push(self.store.sum_after_move(&parts, index, option)?);
                }
            }
        } else {
            return self.options_with_value(position, target, Convention::Normal);
        }
        Ok(found)
    }
}
