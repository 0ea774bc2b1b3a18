//! Runs a rule's innermost loop over numbers many rounds at a time.
//!
//! **It keeps** the value of each option that is solved already, read from its game's grid.
//!
//! **It forgets** which positions those options were, and the order of the rounds. It does not make them, so it does not
//! check them.
//!
//! **That is safe** because:
//! - The solver wants only the set of the values, and no other sink comes here.
//! - A position in a grid was checked when it was made. A cell that is not solved holds a mark, and that round goes to
//!   the ordinary code, with all its clauses.
//! - Guards are applied in their order, each to the rounds that passed those before it. A binding is written out where
//!   it is read, and counts as the guard `x <= x`, so its faults are not lost.
//! - If any formula may fail in any round, all those rounds go to the ordinary code.
//! - The xor of several summands is taken only under the sum theorem, which is then recorded.
//! - The last round less the first fits in a word, so every step between two rounds does.

use std::ops::Range;

use super::lane_formulas::LaneExpr;
use super::lanes::{Column, Rounds};
use super::lines::{LineRule, Stretch};
use super::residues::Residues;
use crate::base::width::narrow;
use crate::base::{Fallible, cost};
use crate::domain::{Domain, Extent};
use crate::eval::compile::{Compiler, LoopMode, summands, weight};
use crate::eval::runtime::{Assumption, Code, Machine, Play, Sink, Step};
use crate::solve::Grid;
use crate::typing::{Clause, Comparison, DomainOp, Expr, Kind, Loop, Op, Slot};
use crate::value::{GameId, Packed, Type, Word};

/// The steps from a loop's first round to its last. Shorter loops are not worth setting up.
const SUITABLE_STEPS: Range<Word> = 12..1 << 31;
/// The rounds that are listed at once. Their columns stay in the first-level cache.
const LISTED_ROUNDS: usize = 1_024;
/// The rounds that are read at once where no column need be listed.
const STRIDED_ROUNDS: usize = 1 << 16;
/// In nodes. Bindings that read each other grow quickly as they are written out.
pub(super) const LARGEST_GUARD: usize = 1_000;
/// Values from here up mark an option with a part that is not solved.
const UNSOLVED: u64 = 1 << 32;

struct Summand {
    game: GameId,
    arguments: Vec<LaneExpr>,
}

/// A condition, in each form that it has. It has at least one.
struct Guard {
    lanes: Option<LaneExpr>,
    residues: Option<Residues>,
}

struct Batch {
    slot: Slot,
    guards: Vec<Guard>,
    summands: Vec<Summand>,
    /// Whether every argument is linear in the loop's variable.
    is_linear: bool,
    /// The work of the arguments in one round.
    lane_work: u64,
    /// The ordinary code for one round, and its work.
    round: Step,
    round_work: u64,
    line: Option<LineRule>,
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for` and what follows it. `None` if the rule is not of this kind.
    pub fn batched(&mut self, clauses: &[Clause], element: &Expr) -> Option<Step> {
        let Some(Clause::For(_, source)) = clauses.first() else {
            return None;
        };
        let Kind::Op(Op::Domain(kind @ (DomainOp::Range | DomainOp::Stepped)), ends) = &source.kind
        else {
            return None;
        };
        let batch = self.batch(clauses, element)?;
        let ordinary = self.plain_rule(clauses, element);
        let is_plain_range = matches!(kind, DomainOp::Range) && batch.guards.is_empty();
        let plain_ends = if is_plain_range {
            self.each(ends)
        } else {
            Vec::new()
        };
        let domain = self.domain(source);
        Some(Box::new(move |machine| {
            let Sink::Solver(play) = machine.solving.sink else {
                return ordinary(machine);
            };
            if batch.take_whole_range(&plain_ends, play, machine)? {
                return Ok(true);
            }
            let domain = domain.run(machine)?;
            let (Domain::Numbers(numbers), Extent::UpTo(steps)) = (&domain, domain.extent()) else {
                return ordinary(machine);
            };
            let needs_sum_theorem = batch.summands.len() > 1;
            if !SUITABLE_STEPS.contains(&(steps as Word))
                || numbers.step.checked_mul(steps as Word).is_none()
                || needs_sum_theorem && play != Play::Theorems
            {
                return ordinary(machine);
            }
            let rounds = Rounds::progression(numbers.low, numbers.step, narrow(steps + 1));
            batch.run(rounds, &batch.guards, play, machine)?;
            Ok(true)
        }))
    }

    fn batch(&mut self, clauses: &[Clause], element: &Expr) -> Option<Batch> {
        let ([target], later_clauses) = (clauses[0].targets(), &clauses[1..]) else {
            return None;
        };
        let mut guards = Vec::new();
        let mut written_out = Loop {
            clauses: later_clauses.to_vec(),
            element: element.clone(),
        };
        for index in 0..later_clauses.len() {
            let condition = match written_out.clauses[index].clone() {
                Clause::If(condition) => condition,
                Clause::Let(name, value) if matches!(value.ty, Type::Number | Type::Truth) => {
                    written_out = written_out.replaced(&Expr::slot(name.slot, name.ty), &value);
                    let (always, span) = (Op::Compare(Comparison::LessOrEqual), value.span.clone());
                    Expr::op(always, [value.clone(), value], Type::Truth, &span)
                }
                Clause::Let(..) | Clause::For(..) => return None,
            };
            let condition = self.program.with_simple_calls_opened(&condition);
            for part in condition.conjuncts() {
                let lanes = self.formula(part, target.slot);
                let residues = self.residues(part, target.slot);
                if lanes.is_none() && residues.is_none() || part.node_count() > LARGEST_GUARD {
                    return None;
                }
                guards.push(Guard { lanes, residues });
            }
        }
        let summands: Vec<Summand> = summands(&written_out.element)
            .into_iter()
            .map(|summand| self.summand(summand, target.slot))
            .collect::<Option<_>>()?;
        let arguments = || summands.iter().flat_map(|summand| &summand.arguments);
        let is_linear = arguments().all(LaneExpr::is_linear);
        let is_line = is_linear && summands.len() == 1;
        let clause_work: u64 = later_clauses
            .iter()
            .map(|clause| weight(clause.expr()))
            .sum();
        let emit = self.emit(element);
        Some(Batch {
            slot: target.slot,
            guards,
            is_linear,
            lane_work: arguments().map(LaneExpr::work).sum(),
            summands,
            round: self.clauses(later_clauses, emit, 0, LoopMode::OF_RULES),
            round_work: cost::BATCH_FALLBACK + weight(element) + clause_work,
            line: self
                .line_rule(target.slot, &written_out.element)
                .filter(|_| is_line),
        })
    }

    /// `None` unless it is a position of a few numbers.
    fn summand(&mut self, summand: &Expr, slot: Slot) -> Option<Summand> {
        let Kind::Make(game, arguments) = &summand.kind else {
            return None;
        };
        let is_numeric = self.program.signatures[game.0 as usize].is_numeric();
        if !is_numeric || !(1..=Packed::MOST).contains(&arguments.len()) {
            return None;
        }
        let formulas = arguments
            .iter()
            .map(|argument| self.formula(argument, slot));
        Some(Summand {
            game: *game,
            arguments: formulas.collect::<Option<_>>()?,
        })
    }
}

impl Batch {
    /// Takes `low..high` as one stretch of a line, if it can be done. That spares the making of a domain.
    #[inline(always)]
    fn take_whole_range(&self, ends: &[Code], play: Play, machine: &mut Machine) -> Fallible<bool> {
        let (Some(line), [low, high]) = (&self.line, ends) else {
            return Ok(false);
        };
        let first = low.run(machine)?;
        let last = high.run(machine)?;
        let steps = last.saturating_sub(first);
        if !SUITABLE_STEPS.contains(&steps) {
            return Ok(false);
        }
        let rounds = Rounds::progression(first, 1, narrow(steps + 1));
        self.take_along(line, &rounds, play, machine).map(|()| true)
    }

    /// The line takes a run of solved options, and those on either side of it are looked up.
    #[inline(always)]
    fn take_along(
        &self,
        line: &LineRule,
        rounds: &Rounds,
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<()> {
        let count = rounds.len();
        let (first, last, steps) = (rounds.at(0), rounds.at(count - 1), count as Word - 1);
        let taken = line.take(Stretch { first, last, steps }, play, machine)?;
        if taken.len() < count {
            self.take_each(&rounds.piece(0, taken.start), &[], play, machine)?;
            self.take_each(&rounds.piece(taken.end, count), &[], play, machine)?;
        }
        Ok(())
    }

    /// `rounds` are a progression, and `guards` those that they have yet to pass.
    fn run(
        &self,
        mut rounds: Rounds,
        mut guards: &[Guard],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<()> {
        machine.store.meter.spend(cost::BATCH)?;
        while let [guard, rest @ ..] = guards {
            let (lanes, residues) = (guard.lanes.as_ref(), guard.residues.as_ref());
            if let Some(narrowed) = lanes.and_then(|lanes| rounds.narrowed(lanes, machine)) {
                (rounds, guards) = (narrowed, rest);
            } else if let Some(classes) = residues.and_then(|each| each.classes(&rounds, machine)) {
                return classes
                    .into_iter()
                    .try_for_each(|class| self.run(class, rest, play, machine));
            } else {
                break;
            }
        }
        let is_long = SUITABLE_STEPS.contains(&(rounds.len() as Word - 1));
        match &self.line {
            Some(line) if is_long && guards.is_empty() => {
                self.take_along(line, &rounds, play, machine)
            }
            _ => self.take_each(&rounds, guards, play, machine),
        }
    }

    fn take_each(
        &self,
        rounds: &Rounds,
        guards: &[Guard],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<()> {
        let is_strided = guards.is_empty() && self.is_linear;
        let at_once = if is_strided {
            STRIDED_ROUNDS
        } else {
            LISTED_ROUNDS
        };
        for start in (0..rounds.len()).step_by(at_once) {
            let values_before = machine.solving.solver.options.values.len();
            let mut piece = rounds.piece(start, at_once);
            let unsolved = self.look_up(&mut piece, guards, play, machine)?;
            piece.recycle(machine);
            let left_over = unsolved.unwrap_or_else(|| {
                let values = &mut machine.solving.solver.options.values;
                values.truncate(values_before);
                rounds.piece(start, at_once).iter().collect()
            });
            for round in left_over {
                machine.store.meter.spend(self.round_work)?;
                machine.set(self.slot, round);
                (self.round)(machine)?;
            }
        }
        Ok(())
    }

    /// Gives the solver the values of the solved options, and returns the other rounds. `None` if it cannot tell.
    fn look_up(
        &self,
        rounds: &mut Rounds,
        guards: &[Guard],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<Option<Vec<Word>>> {
        for guard in guards {
            let Some(guard) = &guard.lanes else {
                return Ok(None);
            };
            let work = rounds.len() as u64 * guard.work() / cost::GUARD_SPEED_UP;
            machine.store.meter.spend(work)?;
            if rounds.filter(guard, machine).is_none() {
                return Ok(None);
            }
        }
        let count = rounds.len();
        if count == 0 {
            return Ok(Some(Vec::new()));
        }
        let work = count as u64 * (cost::LANE + self.lane_work) / cost::ARGUMENT_SPEED_UP;
        machine.store.meter.spend(work)?;
        let values = &mut machine.solving.solver.options.values;
        let start = values.len();
        machine.store.meter.reserve(values, count)?;
        values.resize(start + count, 0);
        let mut all_bits = 0;
        for summand in &self.summands {
            let Some(bits) = summand.add_values(rounds, start, play, machine) else {
                return Ok(None);
            };
            all_bits |= bits;
        }
        if self.summands.len() > 1 {
            machine.assumptions.insert(Assumption::SumTheorem);
        }
        let values = &mut machine.solving.solver.options.values;
        Ok(Some(if all_bits >= UNSOLVED {
            remove_unsolved(values, start, rounds)
        } else {
            Vec::new()
        }))
    }
}

impl Summand {
    /// Xors its value in each round into the solver's values from `start`, and returns the bits of them all together.
    fn add_values(
        &self,
        rounds: &Rounds,
        start: usize,
        play: Play,
        machine: &mut Machine,
    ) -> Option<u64> {
        let widths = machine.solving.tables[play as usize]
            .grid(self.game)?
            .widths;
        let indices = rounds.cell_indices(&self.arguments, widths, machine)?;
        let cells = &machine.solving.tables[play as usize].grid(self.game)?.cells;
        if cells.is_empty() {
            return None;
        }
        let values = &mut machine.solving.solver.options.values[start..];
        let all_bits = gather(&indices, cells, values);
        indices.recycle(machine);
        Some(all_bits)
    }
}

/// Drops the marked values from `start` on, and returns their rounds.
fn remove_unsolved(values: &mut Vec<u64>, start: usize, rounds: &Rounds) -> Vec<Word> {
    let mut unsolved = Vec::new();
    let mut kept = start;
    for (at, round) in (start..).zip(rounds.iter()) {
        if values[at] >= UNSOLVED {
            unsolved.push(round);
        } else {
            values[kept] = values[at];
            kept += 1;
        }
    }
    values.truncate(kept);
    unsolved
}

/// Xors each cell's value into `values`, and returns the bits of all of them together.
fn gather(indices: &Column, cells: &[u32], values: &mut [u64]) -> u64 {
    let mut all_bits = 0;
    // A mark is below the bias, so it wraps round and sets the high bits, which later parts must not clear.
    let mut add = |value: &mut u64, cell: u32| {
        let part = u64::from(cell).wrapping_sub(Grid::BIAS.into());
        *value = (*value ^ part) | (*value & UNSOLVED);
        all_bits |= part;
    };
    match *indices {
        Column::Linear { first, step: 1 } => {
            for (value, &cell) in values.iter_mut().zip(&cells[narrow::<usize>(first)..]) {
                add(value, cell);
            }
        }
        Column::Linear { first, step: -1 } => {
            let last: usize = narrow(first);
            let cells = &cells[last + 1 - values.len()..=last];
            for (value, &cell) in values.iter_mut().zip(cells.iter().rev()) {
                add(value, cell);
            }
        }
        Column::Linear { first, step } => {
            for (value, at) in values.iter_mut().zip(0..) {
                let index: Word = first + at * step;
                add(value, cells[narrow::<usize>(index)]);
            }
        }
        Column::Listed { ref numbers, .. } => {
            for (value, &at) in values.iter_mut().zip(numbers) {
                add(value, cells.get(at as usize).copied().unwrap_or(0));
            }
        }
    }
    all_bits
}
