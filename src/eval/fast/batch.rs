//! Runs a rule's innermost loop over numbers many rounds at a time.
//!
//! It only reads values that are solved already. A solved position was checked when it was made, so no check is
//! skipped. Every other round, and every loop that might fail or overflow, goes to the ordinary code.

use super::lanes::{Column, LaneExpr, Rounds};
use super::lines::LineRule;
use crate::base::{Fallible, cost};
use crate::domain::{Domain, Extent};
use crate::eval::compile::{Compiler, LoopMode, summands, weight};
use crate::eval::runtime::{Assumption, Machine, Play, Sink, Step};
use crate::solve::Grid;
use crate::typing::{Clause, DomainOp, Expr, Kind, Op, Slot};
use crate::value::{GameId, Packed, Word};

/// Shorter loops are not worth setting up.
const FEWEST_ROUNDS: u64 = 12;
const MOST_ROUNDS: u64 = 1 << 31;
/// The rounds that are listed at once. Their columns stay in the first-level cache.
const LISTED_ROUNDS: usize = 1_024;

struct Batch {
    slot: Slot,
    guards: Vec<LaneExpr>,
    /// Each summand's game and arguments.
    parts: Vec<(GameId, Vec<LaneExpr>)>,
    /// The ordinary code for one round, and its work.
    round: Step,
    round_work: u64,
    line: Option<LineRule>,
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for` and what follows it. `ordinary` runs them one round at a time.
    pub fn batched(&mut self, clauses: &[Clause], element: &Expr, ordinary: Step) -> Step {
        let Some(Clause::For(_, source)) = clauses.first() else {
            return ordinary;
        };
        let (Kind::Op(Op::Domain(DomainOp::Range | DomainOp::Stepped), _), Some(plan)) =
            (&source.kind, self.plan(clauses, element))
        else {
            return ordinary;
        };
        let domain = self.domain(source);
        let whole_line = match &source.kind {
            Kind::Op(Op::Domain(DomainOp::Range), ends) if plan.guards.is_empty() => {
                self.each(ends)
            }
            _ => Vec::new(),
        };
        Box::new(move |machine| {
            let Sink::Solver(play) = machine.solving.sink else {
                return ordinary(machine);
            };
            if let (Some(line), [low, high]) = (&plan.line, &whole_line[..]) {
                let (low, high) = (low.run(machine)?, high.run(machine)?);
                let last = high.saturating_sub(low).max(0) as u64;
                if (FEWEST_ROUNDS..MOST_ROUNDS).contains(&last)
                    && line.take([low, low + 1, high], last, play, machine)?
                {
                    return Ok(true);
                }
            }
            let domain = domain.run(machine)?;
            match (&domain, domain.extent()) {
                (Domain::Numbers(numbers), Extent::UpTo(last @ FEWEST_ROUNDS..MOST_ROUNDS))
                    if plan.parts.len() == 1 || play == Play::Theorems =>
                {
                    plan.run(
                        Rounds::progression(numbers.low, numbers.step, last as usize + 1),
                        &plan.guards,
                        play,
                        machine,
                    )
                    .map(|()| true)
                }
                _ => ordinary(machine),
            }
        })
    }

    fn plan(&mut self, clauses: &[Clause], element: &Expr) -> Option<Batch> {
        let [target] = clauses[0].targets() else {
            return None;
        };
        let mut bound = vec![(target.slot, None)];
        let mut guards = Vec::new();
        for clause in &clauses[1..] {
            match clause {
                Clause::Let(target, value) => {
                    // As a guard that always holds, it is still evaluated, so that its errors are not lost.
                    guards.push(LaneExpr::Always(Box::new(self.formula(value, &bound)?)));
                    bound.push((target.slot, Some(value)));
                }
                _ => self.guard(clause.expr(), &bound, &mut guards)?,
            }
        }
        let mut parts = Vec::new();
        for part in summands(element) {
            let Kind::Make(game, arguments) = &part.kind else {
                return None;
            };
            if !self.program.signatures[game.0 as usize].is_numeric()
                || !(1..=Packed::MOST).contains(&arguments.len())
            {
                return None;
            }
            parts.push((
                *game,
                arguments
                    .iter()
                    .map(|argument| self.formula(argument, &bound))
                    .collect::<Option<_>>()?,
            ));
        }
        let emit = self.emit(element);
        let round_work = cost::BATCH_FALLBACK
            + weight(element)
            + clauses[1..]
                .iter()
                .map(|clause| weight(clause.expr()))
                .sum::<u64>();
        let is_line = bound.len() == 1
            && parts.len() == 1
            && parts
                .iter()
                .flat_map(|part: &(GameId, Vec<LaneExpr>)| &part.1)
                .all(LaneExpr::is_linear);
        Some(Batch {
            line: is_line
                .then(|| self.line_rule(target.slot, element))
                .flatten(),
            slot: target.slot,
            guards,
            parts,
            round: self.clauses(&clauses[1..], emit, 0, LoopMode::OF_RULES),
            round_work,
        })
    }
}

impl Batch {
    fn run(
        &self,
        mut rounds: Rounds,
        mut guards: &[LaneExpr],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<()> {
        machine.store.meter.spend(cost::BATCH)?;
        while let [guard, rest @ ..] = guards {
            if rounds.narrow(guard, machine) {
                guards = rest;
            } else if let Some(classes) = rounds.residue_classes(guard, machine) {
                return classes
                    .into_iter()
                    .try_for_each(|class| self.run(class, rest, play, machine));
            } else {
                break;
            }
        }
        if let Some(line) = self
            .line
            .as_ref()
            .filter(|_| guards.is_empty() && rounds.len() as u64 > FEWEST_ROUNDS)
        {
            let last = rounds.len() - 1;
            if line.take(
                [0, 1, last].map(|index| rounds.at(index)),
                last as u64,
                play,
                machine,
            )? {
                return Ok(());
            }
        }
        let is_strided = guards.is_empty()
            && self
                .parts
                .iter()
                .flat_map(|part| &part.1)
                .all(LaneExpr::is_linear);
        let most = if is_strided { 1 << 16 } else { LISTED_ROUNDS };
        for start in (0..rounds.len()).step_by(most) {
            let mut piece = rounds.piece(start, most);
            let values = machine.solving.solver.options.values.len();
            let mut unsolved = Vec::new();
            if self
                .look_up(&mut piece, guards, play, machine, &mut unsolved)?
                .is_none()
            {
                machine.solving.solver.options.values.truncate(values);
                unsolved = rounds.piece(start, most).iter().collect();
            }
            piece.recycle(machine);
            for round in unsolved {
                machine.store.meter.spend(self.round_work)?;
                machine.set(self.slot, round);
                (self.round)(machine)?;
            }
        }
        Ok(())
    }

    /// Gives the solver the values of the solved options, and lists the other rounds. `None` if it cannot tell.
    fn look_up(
        &self,
        rounds: &mut Rounds,
        guards: &[LaneExpr],
        play: Play,
        machine: &mut Machine,
        unsolved: &mut Vec<Word>,
    ) -> Fallible<Option<()>> {
        for guard in guards {
            machine
                .store
                .meter
                .spend(rounds.len() as u64 * guard.work() / 4)?;
            if rounds.filter(guard, machine).is_none() {
                return Ok(None);
            }
        }
        let count = rounds.len();
        let start = machine.solving.solver.options.values.len();
        machine.store.meter.spend(
            count as u64
                * (cost::LANE
                    + self
                        .parts
                        .iter()
                        .flat_map(|part| &part.1)
                        .map(LaneExpr::work)
                        .sum::<u64>())
                / 2,
        )?;
        machine
            .store
            .meter
            .reserve(&mut machine.solving.solver.options.values, count)?;
        machine
            .solving
            .solver
            .options
            .values
            .resize(start + count, 0);
        let mut flags = 0;
        for (game, arguments) in self.parts.iter().filter(|_| count > 0) {
            let Some(widths) = machine.solving.tables[play as usize]
                .grid(*game)
                .map(|grid| grid.widths)
            else {
                return Ok(None);
            };
            let Some(cells) = rounds.cell_indices(arguments, widths, machine) else {
                return Ok(None);
            };
            let grid = machine.solving.tables[play as usize]
                .grid(*game)
                .map_or(&[][..], |grid| &grid.cells);
            if grid.is_empty() {
                return Ok(None);
            }
            flags |= gather(
                &cells,
                grid,
                &mut machine.solving.solver.options.values[start..],
            );
            cells.recycle(machine);
        }
        if flags >= UNSOLVED {
            let values = &mut machine.solving.solver.options.values;
            let mut kept = start;
            for (at, round) in (start..).zip(rounds.iter()) {
                values[kept] = values[at];
                if values[at] >= UNSOLVED {
                    unsolved.push(round)
                } else {
                    kept += 1
                }
            }
            values.truncate(kept);
        }
        if self.parts.len() > 1 && count > 0 {
            machine.assumptions.insert(Assumption::SumTheorem);
        }
        Ok(Some(()))
    }
}

/// Values from here up mark an option with a part that is not solved.
const UNSOLVED: u64 = 1 << 32;

/// Xors each cell's value into `values`, and returns the bits of all of them together.
fn gather(cells: &Column, grid: &[u32], values: &mut [u64]) -> u64 {
    let mut flags = 0;
    // A mark is below the bias, so it wraps round and sets the high bits, which later parts must not clear.
    let mut take = |value: &mut u64, cell: u32| {
        let part = u64::from(cell).wrapping_sub(Grid::BIAS.into());
        *value = (*value ^ part) | (*value & UNSOLVED);
        flags |= part;
    };
    match *cells {
        Column::Linear { first, step: 1 } => values
            .iter_mut()
            .zip(&grid[first as usize..])
            .for_each(|(value, &cell)| take(value, cell)),
        Column::Linear { first, step: -1 } => {
            let cells = &grid[first as usize + 1 - values.len()..=first as usize];
            values
                .iter_mut()
                .zip(cells.iter().rev())
                .for_each(|(value, &cell)| take(value, cell));
        }
        Column::Linear { first, step } => values
            .iter_mut()
            .zip(0..)
            .for_each(|(value, at)| take(value, grid[(first + at * step) as usize])),
        Column::Listed { ref numbers, .. } => {
            values
                .iter_mut()
                .zip(numbers)
                .for_each(|(value, &at)| take(value, grid.get(at as usize).copied().unwrap_or(0)));
        }
    }
    flags
}
