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
//! - Guards are applied in their order, each to the rounds that passed those before it.
//! - If any formula may fail in any round, all those rounds go to the ordinary code.
//! - The xor of several summands is taken only under the sum theorem, which is then recorded.
//! - The last round less the first fits in a word, so every step between two rounds does.

use std::borrow::Cow;
use std::ops::Range;

use super::guards::Guard;
use super::lanes::Lanes;
use super::linear::{Linear, Progression, is_linear};
use super::lines::LineRule;
use crate::base::width::narrow;
use crate::base::{Fallible, cost};
use crate::domain::{Domain, Extent};
use crate::eval::compile::{Compiler, Round, summands, weight};
use crate::eval::runtime::{Assumption, Code, DomainCode, Machine, Play, Sink, Step};
use crate::solve::Grid;
use crate::typing::{Clause, DomainOp, Expr, Kind, Loop, Op, Slot};
use crate::value::{GameId, Packed, Word};

/// The steps from a loop's first round to its last. Shorter loops are not worth setting up.
const SUITABLE_STEPS: Range<Word> = 12..1 << 31;
/// The columns of this many rounds stay in the first-level cache.
const ROUNDS_AT_ONCE: usize = 1_024;
/// Values from here up mark an option with a part that is not solved.
const UNSOLVED: u64 = 1 << 32;

struct Summand {
    game: GameId,
    arguments: Vec<Lanes>,
    /// The same, if they are all linear.
    linear: Option<Vec<Linear>>,
}

struct Batch {
    guards: Vec<Guard>,
    summands: Vec<Summand>,
    /// The work of the arguments in one round.
    lane_work: u64,
    round: Round,
    line: Option<LineRule>,
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for`, over `slot`, and what follows it. `None` if the rule is not of this kind.
    pub fn batched(&mut self, slot: Slot, clauses: &[Clause], element: &Expr) -> Option<Step> {
        let source = clauses[0].expr();
        let Kind::Op(Op::Domain(kind @ (DomainOp::Range | DomainOp::Stepped)), ends) = &source.kind
        else {
            return None;
        };
        let batch = self.batch(slot, clauses, element)?;
        let ordinary = self.plain_rule(clauses, element);
        let is_range = matches!(kind, DomainOp::Range);
        let ends = self.each(if is_range { ends } else { &[] });
        let domain = self.domain(source);
        Some(Box::new(move |machine| {
            let needs_sum_theorem = batch.summands.len() > 1;
            if let Sink::Solver(play) = machine.solving.sink
                && (play == Play::Theorems || !needs_sum_theorem)
                && let Some(rounds) = suitable_rounds(&ends, &domain, machine)?
            {
                batch.run(rounds, &batch.guards, play, machine)?;
                return Ok(true);
            }
            ordinary(machine)
        }))
    }

    fn batch(&mut self, slot: Slot, clauses: &[Clause], element: &Expr) -> Option<Batch> {
        let rule = Loop {
            clauses: clauses[1..].to_vec(),
            element: element.clone(),
        };
        let (guards, option) = self.guards(rule, slot)?;
        let line = self.summand(&option, slot);
        let parts = summands(&option);
        let arguments = parts.iter().flat_map(|part| part.children());
        let listed_arguments = arguments.filter(|each| !is_linear(each, slot));
        let summands = parts.iter().map(|part| self.summand(part, slot));
        let summands = summands.collect::<Option<_>>()?;
        let clause_work = clauses[1..].iter().map(|clause| weight(clause.expr()));
        let round_work = cost::BATCH_FALLBACK + weight(element) + clause_work.sum::<u64>();
        Some(Batch {
            guards,
            lane_work: listed_arguments.map(weight).sum(),
            summands,
            round: self.round_of_rule(clauses, element, round_work),
            line: line.and_then(|only| LineRule::new(only.game, only.linear?)),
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
        let lanes = arguments.iter().map(|each| self.lanes(each, slot));
        let lanes = lanes.collect::<Option<_>>()?;
        let linear = arguments.iter().map(|each| self.linear(each, slot));
        Some(Summand {
            game: *game,
            arguments: lanes,
            linear: linear.collect(),
        })
    }
}

/// The rounds of a loop, unless they are too few or too many. The `ends` of `low..high` spare the making of a domain.
#[inline(always)]
fn suitable_rounds(
    ends: &[Code],
    domain: &DomainCode,
    machine: &mut Machine,
) -> Fallible<Option<Progression>> {
    let (first, step, steps) = if let [low, high] = ends {
        let first = low.run(machine)?;
        (first, 1, high.run(machine)?.saturating_sub(first))
    } else {
        let domain = domain.run(machine)?;
        let (Domain::Numbers(numbers), Extent::UpTo(steps)) = (&domain, domain.extent()) else {
            return Ok(None);
        };
        (numbers.low, numbers.step, steps as Word)
    };
    if !SUITABLE_STEPS.contains(&steps) || step.checked_mul(steps).is_none() {
        return Ok(None);
    }
    let count = narrow(steps + 1);
    Ok(Some(Progression { first, step, count }))
}

impl Batch {
    /// `guards` are those that the rounds have yet to pass.
    fn run(
        &self,
        mut rounds: Progression,
        mut guards: &[Guard],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<()> {
        if self.line.is_none() || !self.guards.is_empty() {
            machine.store.meter.spend(cost::BATCH)?;
        }
        while let [guard, rest @ ..] = guards
            && rounds.count > 0
        {
            let (order, residues) = (guard.order.as_ref(), guard.residues.as_ref());
            if let Some(passing) = order.and_then(|order| order.passing(rounds, machine)) {
                (rounds, guards) = (passing, rest);
            } else if let Some(classes) = residues.and_then(|each| each.classes(rounds, machine)) {
                let run = |class: Progression| self.run(class, rest, play, machine);
                return classes.into_iter().try_for_each(run);
            } else {
                break;
            }
        }
        let is_long = SUITABLE_STEPS.contains(&(rounds.count as Word - 1));
        let Some(line) = self.line.as_ref().filter(|_| is_long && guards.is_empty()) else {
            return self.take_each(rounds, guards, play, machine);
        };
        // The line takes a run of solved options, and those on either side of it are looked up.
        let taken = line.take(rounds, play, machine)?;
        if taken.len() < rounds.count {
            self.take_each(rounds.piece(0, taken.start), &[], play, machine)?;
            self.take_each(rounds.piece(taken.end, rounds.count), &[], play, machine)?;
        }
        Ok(())
    }

    fn take_each(
        &self,
        rounds: Progression,
        guards: &[Guard],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<()> {
        for start in (0..rounds.count).step_by(ROUNDS_AT_ONCE) {
            let values_before = machine.solving.solver.options.values.len();
            let piece = rounds.piece(start, ROUNDS_AT_ONCE);
            let unsolved = self.look_up(piece, guards, play, machine)?;
            let left_over = unsolved.unwrap_or_else(|| {
                let values = &mut machine.solving.solver.options.values;
                values.truncate(values_before);
                piece.listed()
            });
            for round in left_over {
                self.round.run(machine, round)?;
            }
        }
        Ok(())
    }

    /// Gives the solver the values of the solved options, and returns the other rounds. `None` if it cannot tell.
    fn look_up(
        &self,
        piece: Progression,
        guards: &[Guard],
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<Option<Vec<Word>>> {
        let mut rounds = Numbers::Spaced(piece);
        for guard in guards {
            let mut passing = rounds.listed().into_owned();
            if !passing.is_empty() && !guard.filter(&mut passing, machine)? {
                return Ok(None);
            }
            rounds = Numbers::Listed(passing);
        }
        let count = rounds.count();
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
            let Some(indices) = summand.indices(&rounds, play, machine) else {
                return Ok(None);
            };
            let cells = machine.solving.tables[play as usize].cells(summand.game);
            let values = &mut machine.solving.solver.options.values[start..];
            all_bits |= gather(&indices, cells, values);
        }
        if self.summands.len() > 1 {
            machine.assumptions.insert(Assumption::SumTheorem);
        }
        if all_bits < UNSOLVED {
            return Ok(Some(Vec::new()));
        }
        let values = &mut machine.solving.solver.options.values;
        let found: Vec<u64> = values.drain(start..).collect();
        values.extend(found.iter().filter(|&&value| value < UNSOLVED));
        let unsolved = |(&round, value): (&Word, u64)| (value >= UNSOLVED).then_some(round);
        let rounds = rounds.listed();
        Ok(Some(
            rounds.iter().zip(found).filter_map(unsolved).collect(),
        ))
    }
}

/// Some rounds, or the cells of their positions.
enum Numbers {
    Spaced(Progression),
    Listed(Vec<Word>),
}

impl Numbers {
    fn count(&self) -> usize {
        match self {
            Numbers::Spaced(numbers) => numbers.count,
            Numbers::Listed(numbers) => numbers.len(),
        }
    }

    fn listed(&self) -> Cow<'_, [Word]> {
        match self {
            Numbers::Spaced(numbers) => numbers.listed().into(),
            Numbers::Listed(numbers) => numbers[..].into(),
        }
    }
}

impl Summand {
    /// Where each round's position lies in its game's grid, if they all lie in it.
    fn indices(&self, rounds: &Numbers, play: Play, machine: &mut Machine) -> Option<Numbers> {
        let grid = machine.solving.tables[play as usize].grid(self.game)?;
        let widths = (!grid.cells.is_empty()).then_some(grid.widths)?;
        if let (Numbers::Spaced(rounds), Some(arguments)) = (rounds, &self.linear) {
            let (mut first, mut step, count) = (0, 0, rounds.count);
            for (argument, width) in arguments.iter().zip(widths) {
                let numbers = argument.over(*rounds, machine)?;
                if (numbers.first | numbers.last()) >> width != 0 {
                    return None;
                }
                first = (first << width) + numbers.first;
                step = (step << width) + numbers.step;
            }
            return Some(Numbers::Spaced(Progression { first, step, count }));
        }
        let (mut indices, rounds) = (vec![0; rounds.count()], rounds.listed());
        for (argument, width) in self.arguments.iter().zip(widths) {
            let numbers = argument(&rounds, machine)?;
            if numbers.iter().fold(0, |bits, number| bits | number) >> width != 0 {
                return None;
            }
            for (index, number) in indices.iter_mut().zip(numbers) {
                *index = (*index << width) + number;
            }
        }
        Some(Numbers::Listed(indices))
    }
}

/// Xors each cell's value into `values`, and returns the bits of all of them together.
fn gather(indices: &Numbers, cells: &[u32], values: &mut [u64]) -> u64 {
    let mut all_bits = 0;
    // A mark is below the bias, so it wraps round and sets the high bits, which later parts must not clear.
    let mut add = |value: &mut u64, cell: u32| {
        let part = u64::from(cell).wrapping_sub(Grid::BIAS.into());
        *value = (*value ^ part) | (*value & UNSOLVED);
        all_bits |= part;
    };
    match indices {
        Numbers::Spaced(run) if run.step == 1 => {
            for (value, &cell) in values.iter_mut().zip(&cells[narrow::<usize>(run.first)..]) {
                add(value, cell);
            }
        }
        Numbers::Spaced(run) if run.step == -1 => {
            let cells = &cells[narrow::<usize>(run.last())..=narrow::<usize>(run.first)];
            for (value, &cell) in values.iter_mut().zip(cells.iter().rev()) {
                add(value, cell);
            }
        }
        Numbers::Spaced(_) | Numbers::Listed(_) => {
            for (value, &index) in values.iter_mut().zip(indices.listed().iter()) {
                add(value, cells[narrow::<usize>(index)]);
            }
        }
    }
    all_bits
}
