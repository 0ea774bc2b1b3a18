//! What moves are called, and plays in words.

#![deny(clippy::cast_possible_truncation, clippy::wildcard_enum_match_arm)]

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::compile::{Compiler, LoopMode, weight};
use super::runtime::{Defeat, DefeatEnd, Machine, Step};
use crate::base::words::{joined, shortened};
use crate::base::{Fallible, cost};
use crate::typing::{Expr, Loop, Rules};
use crate::value::{Position, Shape, Type, Word};

/// Past this, a move is shown as what it changes.
const NAMING_WORK: u64 = 100_000_000;
const MOST_MOVES_SHOWN: usize = 40;

/// The options that have no name yet, and the names of the others.
#[derive(Default)]
struct Naming {
    unnamed: FxHashSet<Position>,
    names: FxHashMap<Position, String>,
}

impl Compiler<'_> {
    fn naming_rule(&mut self, rule: &Loop, pieces: &[Expr], naming: Rc<RefCell<Naming>>) -> Step {
        let option = self.expr(&rule.element);
        let pieces: Vec<_> = pieces
            .iter()
            .map(|piece| (self.expr(piece), piece.ty.clone()))
            .collect();
        let name = move |machine: &mut Machine| {
            let option = Position(option.run(machine)?);
            let mut naming = naming.borrow_mut();
            if naming.unnamed.remove(&option) {
                let mut name = String::new();
                for (code, ty) in &pieces {
                    let value = code.run(machine)?;
                    name += &machine.piece_of_name(value, ty);
                }
                naming.names.insert(option, name);
            }
            Ok(!naming.unnamed.is_empty())
        };
        self.clauses(
            &rule.clauses,
            Box::new(name),
            cost::EMIT + weight(&rule.element),
            LoopMode::OF_RULES,
        )
    }
}

/// Which of `parts` an option moves in, and the summands that this part becomes.
pub fn changed_part<'a>(
    parts: &[Position],
    option: &'a [Position],
) -> Option<(usize, &'a [Position])> {
    let extra = option.len().checked_sub(parts.len())?;
    let index = parts
        .iter()
        .zip(option)
        .take(parts.len() - 1)
        .take_while(|(old, new)| old == new)
        .count();
    (parts[index + 1..] == option[index + 1 + extra..])
        .then(|| (index, &option[index..=index + extra]))
}

impl Machine {
    pub(super) fn piece_of_name(&self, value: Word, ty: &Type) -> String {
        if *ty == Type::Text {
            self.store.text(value).to_string()
        } else {
            self.store.show(value, ty)
        }
    }

    /// The names that a game's own rules give to these options of one of its positions.
    fn names_by_rules(
        &mut self,
        position: Position,
        options: &[Position],
    ) -> Fallible<FxHashMap<Position, String>> {
        let (Shape::Game(game), program) =
            (self.store.shape(position), self.compiled.program.clone())
        else {
            return Ok(FxHashMap::default());
        };
        let typed = &program.games[game.0 as usize];
        let mut naming = Naming::default();
        for &option in options {
            if let Some(known) = self.laws.move_names.get(&[position, option]) {
                naming
                    .names
                    .extend(known.clone().map(|name| (option, name)));
            } else {
                naming.unnamed.insert(option);
            }
        }
        let naming = Rc::new(RefCell::new(naming));
        let rules = if let Rules::Moves(rules) = &typed.rules {
            &rules[..]
        } else {
            &[]
        };
        for ((rule, _), pieces) in rules
            .iter()
            .zip(&typed.move_names)
            .filter(|(_, pieces)| !pieces.is_empty())
        {
            let step = self.with_compiler(false, |compiler| {
                compiler.naming_rule(rule, pieces, naming.clone())
            });
            self.within(NAMING_WORK, |machine| {
                machine.at_position(game, position, step)
            })?;
        }
        Ok(naming.take().names)
    }

    /// Nim's heaps may be huge, so its moves are named without a search. In a sum, heaps are numbered throughout.
    fn nim_move_name(&self, parts: &[Position], index: usize, after: Position) -> Option<String> {
        let heaps: Vec<&[i64]> = parts
            .iter()
            .filter_map(|&part| self.nim_heaps(part))
            .collect();
        let old = self.nim_heaps(parts[index])?;
        let new = self.nim_heaps(after)?;
        let heap = old.iter().zip(new).position(|(old, new)| old != new)?;
        let taken = old[heap] - new[heap];
        Some(if heaps.len() == parts.len() {
            format!(
                "take {taken} from heap {}",
                heaps[..index].concat().len() + heap + 1
            )
        } else {
            format!("in part {}, take {taken} from heap {}", index + 1, heap + 1)
        })
    }

    /// What the move to each option is called. A move that has no name is described by what it changes.
    pub fn describe_moves(
        &mut self,
        position: Position,
        options: &[Position],
    ) -> Fallible<Vec<String>> {
        let names = self.move_names(position, options)?;
        let store = &self.store;
        let parts = self.store.parts(position);
        let show =
            |parts: &[Position]| joined(parts.iter().map(|&part| store.show_position(part)), " + ");
        let change = |option: Position| match changed_part(&parts, &store.parts(option)) {
            Some((index, after)) if parts.len() > 1 && position.is_sum() => {
                format!("in part {}, move to {}", index + 1, show(after))
            }
            _ => format!("move to {}", store.show_position(option)),
        };
        Ok(names
            .into_iter()
            .zip(options)
            .map(|(name, &option)| name.unwrap_or_else(|| change(option)))
            .collect())
    }

    /// What the move to each option is called, if the rules name it.
    pub fn move_names(
        &mut self,
        position: Position,
        options: &[Position],
    ) -> Fallible<Vec<Option<String>>> {
        if self.store.shape(position) == Shape::Unordered {
            return self.unordered_move_names(self.store.inside(position), options);
        }
        let parts = self.store.parts(position);
        let mut names = vec![None; options.len()];
        let mut moves_in_part: Vec<Vec<(usize, Position)>> = vec![Vec::new(); parts.len()];
        for (place, &option) in options.iter().enumerate() {
            let summands = self.store.parts(option);
            let Some((index, after)) = changed_part(&parts, &summands) else {
                continue;
            };
            let mark = self.store.stage_mark();
            after.iter().try_for_each(|part| self.store.stage(part.0))?;
            let after = self.store.finish_sum(mark)?;
            match self.nim_move_name(&parts, index, after) {
                Some(name) => names[place] = Some(name),
                None => moves_in_part[index].push((place, after)),
            }
        }
        for (index, moves) in moves_in_part
            .into_iter()
            .enumerate()
            .filter(|(_, moves)| !moves.is_empty())
        {
            let named = self.names_by_rules(
                parts[index],
                &Vec::from_iter(moves.iter().map(|&(_, after)| after)),
            )?;
            let part = if parts.len() > 1 {
                format!("in part {}, ", index + 1)
            } else {
                String::new()
            };
            for (place, after) in moves.iter() {
                names[*place] = named.get(after).map(|name| format!("{part}{name}"));
            }
        }
        Ok(names)
    }

    fn unordered_move_names(
        &mut self,
        inside: Position,
        options: &[Position],
    ) -> Fallible<Vec<Option<String>>> {
        let mut ordered = FxHashMap::default();
        for option in self
            .if_in_reach(NAMING_WORK, |machine| machine.options(inside))?
            .unwrap_or_default()
        {
            ordered
                .entry(self.store.unordered(option)?)
                .or_insert(option);
        }
        let originals: Vec<Position> = options
            .iter()
            .map(|option| ordered.get(option).copied().unwrap_or(inside))
            .collect();
        self.move_names(inside, &originals)
    }

    /// The play in which the strategy of the latest `wins_by` was beaten, in words.
    pub fn take_defeat(&mut self) -> Fallible<Option<String>> {
        let Some(Defeat { play, end }) = self.defeat.take() else {
            return Ok(None);
        };
        let show = |machine: &Machine, position: Position| {
            shortened(&machine.store.show_position(position), 100)
        };
        let mut steps = Vec::new();
        for (index, step) in play.windows(2).enumerate().take(MOST_MOVES_SHOWN) {
            let name = self
                .move_names(step[0], &step[1..])?
                .remove(0)
                .map(|name| format!(" ({name})"))
                .unwrap_or_default();
            steps.push(format!(
                "{} moves to {}{name}",
                ["the strategy", "the opponent"][index % 2],
                show(self, step[1])
            ));
        }
        let last = show(self, play[play.len() - 1]);
        steps.extend(
            play.len()
                .checked_sub(MOST_MOVES_SHOWN + 2)
                .map(|more| format!("{} more moves lead to {last}", more + 1)),
        );
        steps.push(match end {
            DefeatEnd::Lost => "the strategy has lost".to_owned(),
            DefeatEnd::Drawn => "the play is drawn".to_owned(),
            DefeatEnd::Repeats => "this can go on for ever".to_owned(),
            DefeatEnd::Illegal(choice) => {
                format!(
                    "in {last} the strategy makes an illegal move, to {}",
                    show(self, choice)
                )
            }
        });
        Ok(Some(format!(
            "the strategy is beaten from {}: {}",
            show(self, play[0]),
            joined(steps, "; ")
        )))
    }
}
