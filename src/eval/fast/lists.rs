//! Runs a rule such as `game(replace(xs, i, xs[i] - k)) for k in 1..xs[i]` without building each list.
//!
//! **It keeps** the list of the first round and that of the last, as exact keys, and every option in its order.
//!
//! **It forgets** the lists between them, and does not check a position that it finds.
//!
//! **That is safe** because the length of the list is fixed, and each item is linear in the loop's variable. So an item
//! lies between its two ends, where it fits its field of the key, and the keys are a progression. An exact key belongs to
//! one position, which was checked when it was made. A key that is not found, a hashed key, or a fault at either end
//! leaves the round to the ordinary code.

use super::linear::is_linear;
use crate::base::{Fallible, cost};
use crate::eval::compile::{Compiler, Round, weight};
use crate::eval::runtime::{Code, Games, Machine, Sink, Step};
use crate::typing::{Clause, DomainOp, Expr, Kind, Op, Slot};
use crate::value::{GameId, Line, Type, Word};

struct ListLoop {
    slot: Slot,
    game: GameId,
    list: Code,
    round: Round,
    round_work: u64,
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for` and what follows it. `None` if the rule is not of this kind.
    pub fn list_loop(&mut self, clauses: &[Clause], element: &Expr) -> Option<Step> {
        let ([Clause::For(targets, source)], Kind::Make(game, arguments)) =
            (clauses, &element.kind)
        else {
            return None;
        };
        let Kind::Op(Op::Domain(DomainOp::Range), ends) = &source.kind else {
            return None;
        };
        let ([target], [list], [low, high]) = (&targets[..], &arguments[..], &ends[..]) else {
            return None;
        };
        if self.program.signatures[game.0 as usize].parameters != [Type::list(Type::Number)]
            || !is_linear(list, target.slot)
        {
            return None;
        }
        let round_work = cost::LIST_LINE_MISS + weight(element);
        let plan = ListLoop {
            slot: target.slot,
            game: *game,
            list: self.expr(list),
            round: self.round_of_rule(clauses, element, round_work),
            round_work,
        };
        let low = self.expr(low);
        let high = self.expr(high);
        Some(Box::new(move |machine| {
            plan.run(low.run(machine)?, high.run(machine)?, machine)
        }))
    }
}

impl ListLoop {
    fn run(&self, low: Word, high: Word, machine: &mut Machine) -> Fallible<bool> {
        let is_long = high.saturating_sub(low) >= 2 && machine.solving.sink != Sink::Probe;
        let line = (is_long && !machine.auditing.is_running())
            .then(|| machine.with_scratch(|machine| self.line(low, high, machine)))
            .and_then(|line| line.ok()?);
        for round in low..=high {
            let found = line.and_then(|line| machine.store.on_line(line, round.abs_diff(low)));
            let goes_on = if let Some(option) = found {
                machine.store.meter.spend(cost::LIST_LINE_HIT)?;
                machine.give_option(option)?
            } else {
                self.round.run(machine, round)?
            };
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn line(&self, low: Word, high: Word, machine: &mut Machine) -> Fallible<Option<Line>> {
        machine.store.meter.spend(2 * self.round_work)?;
        machine.set(self.slot, low);
        let first = self.list.run(machine)?;
        machine.set(self.slot, high);
        let last = self.list.run(machine)?;
        let steps = high.abs_diff(low);
        Ok(machine.store.line(self.game, [first, last], steps))
    }
}
