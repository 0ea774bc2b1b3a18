//! The trusted core: the value of a position from the values of its options, on an explicit stack.

use super::table::{Entry, ValueTable};
use crate::base::width::saturated;
use crate::base::{Fallible, Limit, Meter, Stop, cost, limits};
use crate::value::Position;

const LAST_BIT: u64 = 63;
const FEWEST_SORTED_OPTIONS: usize = 33;

/// An option. It has a second part only under the sum theorem, and is then worth the xor of the two.
#[derive(Clone, Copy)]
pub struct Move(pub Position, pub Option<Position>);

/// How a position's value follows from the values of its options.
#[derive(Clone, Copy)]
pub enum Combine {
    Mex,
    /// The mex, but 1 if there are no options.
    MisereMex,
    /// One more than the greatest: the length of the longest play.
    Height,
    /// The "options" are the parts of a sum.
    Xor,
    /// A shortcut gave the value.
    Known(u64),
    /// Once these options are solved, the position is to be expanded again.
    Again,
}

/// The options of the positions being solved, one run after another.
#[derive(Default)]
pub struct Options {
    pub moves: Vec<Move>,
    /// The values of options that are solved already.
    pub values: Vec<u64>,
}

pub trait Expander {
    /// Appends the options of `position` to the solver's.
    fn expand(&mut self, position: Position) -> Fallible<Combine>;
    fn parts(&mut self) -> (&mut Solver, &mut ValueTable, &mut Meter);
    /// Whether positions like this one tend to be smaller when their words are. It decides only the order of the work.
    fn is_sized_by_word(&self, position: Position) -> bool {
        position.is_packed()
    }
    /// The error for positions that each lead to the next, and the last to the first.
    fn cycle(&mut self, positions: &[Position]) -> Box<Stop>;
}

struct PathStep {
    position: Position,
    combine: Combine,
    moves_start: usize,
    values_start: usize,
}

#[derive(Default)]
pub struct Solver {
    pub options: Options,
    path: Vec<PathStep>,
    seen: Vec<bool>,
}

enum Next {
    Solve(Position),
    Cycle(Position),
    Done,
}

impl Solver {
    /// Rules may call this again while they list options.
    pub fn solve(rules: &mut impl Expander, root: Position) -> Fallible<u64> {
        let depth = rules.parts().0.path.len();
        let value = Solver::descend(rules, root, depth);
        if value.is_err() {
            let (solver, table, _) = rules.parts();
            solver.abandon(depth, table);
        }
        value
    }

    /// Takes the positions beyond `depth` off the path, unsolved.
    fn abandon(&mut self, depth: usize, table: &mut ValueTable) {
        for frame in self.path.drain(depth..).rev() {
            table.forget(frame.position);
            self.options.moves.truncate(frame.moves_start);
            self.options.values.truncate(frame.values_start);
        }
    }

    /// `depth` is the length of the path that leads to the root.
    fn descend(rules: &mut impl Expander, root: Position, depth: usize) -> Fallible<u64> {
        let mut next = match rules.parts().1.get(root) {
            Entry::Value(value) => return Ok(value),
            Entry::OnPath => Next::Cycle(root),
            Entry::Unknown => Next::Solve(root),
        };
        loop {
            match next {
                Next::Solve(position) => Solver::enter(rules, position)?,
                Next::Cycle(repeated) => {
                    let cycle = rules.parts().0.path_from(repeated);
                    return Err(rules.cycle(&cycle));
                }
                Next::Done => {
                    let (solver, table, meter) = rules.parts();
                    if let Some(step) = solver.path.last()
                        && matches!(step.combine, Combine::Again)
                    {
                        next = Next::Solve(step.position);
                        solver.abandon(solver.path.len() - 1, table);
                        continue;
                    }
                    let value = solver.leave(table, meter)?;
                    if solver.path.len() == depth {
                        return Ok(value);
                    }
                }
            }
            let (solver, table, meter) = rules.parts();
            next = solver.advance(table, meter)?;
        }
    }

    fn path_from(&self, start: Position) -> Vec<Position> {
        let path: Vec<Position> = self.path.iter().map(|step| step.position).collect();
        let first = path.iter().rposition(|&position| position == start);
        path[first.unwrap_or(0)..].to_vec()
    }

    fn enter(rules: &mut impl Expander, position: Position) -> Fallible<()> {
        let (solver, table, meter) = rules.parts();
        let index = solver.path.len();
        if index >= limits::PLAY_DEPTH {
            return Err(Limit::PlayDepth.into());
        }
        let moves_start = solver.options.moves.len();
        let step = PathStep {
            position,
            combine: Combine::Mex,
            moves_start,
            values_start: solver.options.values.len(),
        };
        meter.push(&mut solver.path, step)?;
        table.set(position, Entry::OnPath, meter)?;
        let combine = rules.expand(position)?;
        let moves = &rules.parts().0.options.moves[moves_start..];
        let first_of_many = (moves.len() >= FEWEST_SORTED_OPTIONS).then(|| moves[0].0);
        let is_sortable = first_of_many.is_some_and(|first| rules.is_sized_by_word(first));
        let (solver, _, meter) = rules.parts();
        solver.path[index].combine = combine;
        let moves = &mut solver.options.moves[moves_start..];
        // Small options first: then the large ones find theirs solved, and the stack stays short.
        if is_sortable {
            moves.sort_unstable_by_key(|option| {
                std::cmp::Reverse(option.1.map_or(option.0, |second| second.max(option.0)))
            });
        }
        meter.spend(cost::SOLVE_POSITION + cost::SOLVE_OPTION * moves.len() as u64)
    }

    /// Turns the last position's options into values, up to the first that is not solved.
    fn advance(&mut self, table: &ValueTable, meter: &mut Meter) -> Fallible<Next> {
        let Options { moves, values } = &mut self.options;
        let start = self.path.last().map_or(0, |frame| frame.moves_start);
        meter.reserve(values, moves.len() - start)?;
        while let Some(&Move(first, second)) = moves[start..].last() {
            let mut value = match table.get(first) {
                Entry::Value(value) => value,
                Entry::OnPath => return Ok(Next::Cycle(first)),
                Entry::Unknown => return Ok(Next::Solve(first)),
            };
            // A loop over the two parts would go through memory, and take several times as long.
            if let Some(second) = second {
                match table.get(second) {
                    Entry::Value(other) => value ^= other,
                    Entry::OnPath => return Ok(Next::Cycle(second)),
                    Entry::Unknown => return Ok(Next::Solve(second)),
                }
            }
            values.push(value);
            moves.pop();
        }
        Ok(Next::Done)
    }

    /// Finds the value of the last position, whose options all have theirs.
    fn leave(&mut self, table: &mut ValueTable, meter: &mut Meter) -> Fallible<u64> {
        let frame = self.path.last().expect("a position was entered");
        let values = &self.options.values[frame.values_start..];
        let value = match frame.combine {
            Combine::MisereMex if values.is_empty() => 1,
            Combine::Mex | Combine::MisereMex => mex(values.iter().copied(), &mut self.seen),
            Combine::Height => values.iter().max().map_or(0, |height| height + 1),
            Combine::Xor => values.iter().fold(0, |sum, value| sum ^ value),
            Combine::Known(value) => value,
            Combine::Again => unreachable!("such a position is entered again, and not left"),
        };
        table.set(frame.position, Entry::Value(value), meter)?;
        self.options.values.truncate(frame.values_start);
        self.path.pop();
        Ok(value)
    }
}

/// The least number that is not among `values`. `seen` is working space.
pub fn mex(values: impl ExactSizeIterator<Item = u64>, seen: &mut Vec<bool>) -> u64 {
    let count = values.len();
    // The mex is at most the count, so larger values can share the last bit or cell.
    if (count as u64) < LAST_BIT {
        let bits = values.fold(0_u64, |bits, value| bits | 1 << value.min(LAST_BIT));
        return bits.trailing_ones().into();
    }
    seen.clear();
    seen.resize(count + 1, false);
    for value in values {
        seen[saturated(value).min(count)] = true;
    }
    seen[..count]
        .iter()
        .position(|&is_seen| !is_seen)
        .unwrap_or(count) as u64
}

#[cfg(test)]
mod tests;
