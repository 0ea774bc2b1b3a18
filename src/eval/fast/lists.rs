//! Runs a rule such as `game(replace(xs, i, xs[i] - k)) for k in 1..xs[i]` without building each list.
//!
//! **It keeps** the list of the first round and that of the last, as exact keys, and every option in its order. The
//! solver gets only the value of one that is solved.
//!
//! **It forgets** the lists between them, and does not check a position that it finds.
//!
//! **That is safe** because the length of the list is fixed, and each item is linear in the loop's variable. So an item
//! lies between its two ends, where it fits its field of the key, and the keys are a progression. An exact key belongs to
//! one position, which was checked when it was made. A key that is not found, a hashed key, or a fault at either end
//! leaves the round to the ordinary code.

use std::ops::Range;

use super::linear::{Linear, attempt, is_linear};
use crate::base::{Fallible, cost};
use crate::eval::compile::{Compiler, Round, weight};
use crate::eval::ops::collections::place;
use crate::eval::runtime::{Code, Games, Machine, Play, Sink, Step};
use crate::typing::{Clause, CollectionOp, DomainOp, Expr, Kind, Op, Slot};
use crate::value::{GameId, Line, LineEnds, Type, Word};

const MOST_TAKEN_AT_ONCE: usize = 64;

struct ListLoop {
    slot: Slot,
    game: GameId,
    /// The list within all its outer `replace`s.
    list: Code,
    /// The index and the item of each of those, from the innermost. They are made in the keys, and copy no list.
    replacements: Vec<(Code, Linear)>,
    round: Round,
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for`, over `slot`, and what follows it. `None` if the rule is not of this kind.
    pub fn list_loop(&mut self, slot: Slot, clauses: &[Clause], element: &Expr) -> Option<Step> {
        let ends = clauses[0].expr().operands_of(Op::Domain(DomainOp::Range))?;
        let ([_], [low, high], Kind::Make(game, arguments)) = (clauses, ends, &element.kind) else {
            return None;
        };
        let parameters = &self.program.signatures[game.0 as usize].parameters;
        if *parameters != [Type::list(Type::Number)] || !is_linear(&arguments[0], slot) {
            return None;
        }
        let (mut list, mut replacements) = (&arguments[0], Vec::new());
        while let Some([inner, index, item]) =
            list.operands_of(Op::Collection(CollectionOp::Replace))
            && let Some(item) = self.linear(item, slot)
        {
            replacements.insert(0, (self.expr(index), item));
            list = inner;
        }
        let round_work = cost::LIST_LINE_MISS + weight(element);
        let plan = ListLoop {
            slot,
            game: *game,
            list: self.expr(list),
            replacements,
            round: self.round_of_rule(clauses, element, round_work),
        };
        let (low, high) = (self.expr(low), self.expr(high));
        Some(Box::new(move |machine| {
            plan.run(low.run(machine)?, high.run(machine)?, machine)
        }))
    }
}

impl ListLoop {
    fn run(&self, low: Word, high: Word, machine: &mut Machine) -> Fallible<bool> {
        if high < low {
            return Ok(true);
        }
        let (sink, mut line) = (machine.solving.sink, None);
        if sink != Sink::Probe && !machine.auditing.is_running() {
            machine.store.meter.spend(self.round.work)?;
            line = self.line([low, high], machine);
        }
        let mut steps = 0..high.abs_diff(low).saturating_add(1);
        loop {
            if let (Some(line), Sink::Solver(play)) = (line, sink) {
                steps.start += take_solved(line, steps.clone(), play, machine)?;
            }
            let Some(step) = steps.next() else {
                return Ok(true);
            };
            let found = line.and_then(|line| machine.store.on_line(line, step));
            let goes_on = if let Some(option) = found {
                machine.store.meter.spend(cost::LIST_LINE_HIT)?;
                machine.give_option(option)?
            } else {
                self.round.run(machine, low.wrapping_add_unsigned(step))?
            };
            if !goes_on {
                return Ok(false);
            }
        }
    }

    #[inline(always)]
    fn line(&self, [low, high]: [Word; 2], machine: &mut Machine) -> Option<Line> {
        machine.set(self.slot, low);
        let first = attempt(&self.list, machine)?;
        machine.set(self.slot, high);
        let last = attempt(&self.list, machine)?;
        let mut ends = LineEnds::new(self.game, [first, last], &machine.store)?;
        for (index, item) in &self.replacements {
            let place = place(first, attempt(index, machine)?).ok()?;
            ends.replace(place, item.ends([low, high], machine)?)?;
        }
        ends.line(high.abs_diff(low))
    }
}

/// Gives the solver the values of the first few options, as far as they are solved, and says how many.
fn take_solved(line: Line, steps: Range<u64>, play: Play, machine: &mut Machine) -> Fallible<u64> {
    let (store, solving) = (&mut machine.store, &mut machine.solving);
    let table = &solving.tables[play as usize];
    let values = &mut solving.solver.options.values;
    store.meter.reserve(values, MOST_TAKEN_AT_ONCE)?;
    let before = values.len();
    let solved = steps.map_while(|step| table.value(store.on_line(line, step)?));
    values.extend(solved.take(MOST_TAKEN_AT_ONCE));
    let count = (values.len() - before) as u64;
    store.meter.spend(cost::LIST_LINE_HIT * count)?;
    Ok(count)
}
