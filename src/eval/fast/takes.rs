//! Runs a take-away rule, `game(n - k) for k in … if k <= n`, over any list or set of takes, in one tight loop.
//!
//! **It keeps** the takes, from the ordinary code, and the value of each option that is solved already.
//!
//! **It forgets** which positions those options were. It does not make them, so it does not check them.
//!
//! **That is safe** because the solver wants only the values, and no other sink comes here. The heap and the bounds are
//! constants or other variables, so they cannot fail or change. A solved position was checked when it was made. A take that
//! overflows, leaves a negative heap or is not solved goes to the ordinary code, with its guards.

use crate::base::{Fallible, cost};
use crate::eval::compile::{Compiler, LoopMode, weight};
use crate::eval::ops::numbers;
use crate::eval::runtime::{Code, Frames, Machine, Play, Sink, Step};
use crate::solve::Grid;
use crate::typing::{Arithmetic, Clause, Expr, Kind, Op, Slot};
use crate::value::{GameId, Store, Type, Word};

/// A number that costs nothing to find, cannot fail, and is the same for every take.
enum Fixed {
    Constant(Word),
    Slot(Slot),
}

/// A comparison of the take with a bound.
struct Guard {
    /// Whether it holds for a take below the bound, at it, and above it.
    holds: [bool; 3],
    bound: Fixed,
}

struct TakeAway {
    game: GameId,
    heap: Fixed,
    takes: Code,
    slot: Slot,
    guards: Vec<Guard>,
    /// The ordinary code for one take, and its work.
    round: Step,
    round_work: u64,
}

impl Fixed {
    fn of(expr: &Expr, take: Slot) -> Option<Fixed> {
        let Kind::Slot(slot) = expr.kind else {
            return expr.constant().map(Fixed::Constant);
        };
        (slot != take).then_some(Fixed::Slot(slot))
    }

    #[inline(always)]
    fn value(&self, frames: &Frames) -> Word {
        match *self {
            Fixed::Constant(number) => number,
            Fixed::Slot(slot) => frames.get(slot),
        }
    }
}

impl Guard {
    #[inline(always)]
    fn allows(&self, take: Word, frames: &Frames) -> bool {
        let order = take.cmp(&self.bound.value(frames));
        self.holds[(order as isize + 1) as usize]
    }

    fn of(condition: &Expr, take: Slot) -> Option<Guard> {
        let Kind::Op(Op::Compare(comparison), sides) = &condition.kind else {
            return None;
        };
        let (bound, orders) = match &sides[..] {
            [left, right] if left.kind == Kind::Slot(take) => (right, [-1, 0, 1]),
            [left, right] if right.kind == Kind::Slot(take) => (left, [1, 0, -1]),
            _ => return None,
        };
        Some(Guard {
            holds: orders.map(|order| numbers::compare(*comparison, order, 0)),
            bound: Fixed::of(bound, take)?,
        })
    }
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for` and what follows it. `None` if the rule is not of this kind.
    pub fn take_away(&mut self, clauses: &[Clause], element: &Expr) -> Option<Step> {
        let rule = self.take_away_rule(clauses, element)?;
        let ordinary = self.plain_rule(clauses, element);
        Some(Box::new(move |machine| match machine.solving.sink {
            Sink::Solver(play) => rule.run(play, machine).map(|()| true),
            Sink::Stage | Sink::Probe | Sink::Audit(_) | Sink::Search(_) => ordinary(machine),
        }))
    }

    fn take_away_rule(&mut self, clauses: &[Clause], element: &Expr) -> Option<TakeAway> {
        let [Clause::For(targets, source), conditions @ ..] = clauses else {
            return None;
        };
        let ([target], Kind::Make(game, arguments)) = (&targets[..], &element.kind) else {
            return None;
        };
        let is_one_heap = self.program.signatures[game.0 as usize].parameters == [Type::Number];
        if !is_one_heap || self.program.is_domain(source) {
            return None;
        }
        let Kind::Op(Op::Arithmetic(Arithmetic::Subtract), operands) = &arguments[0].kind else {
            return None;
        };
        if operands[1].kind != Kind::Slot(target.slot) {
            return None;
        }
        let heap = Fixed::of(&operands[0], target.slot)?;
        let mut guards = Vec::new();
        for clause in conditions {
            let Clause::If(condition) = clause else {
                return None;
            };
            for part in condition.conjuncts() {
                guards.push(Guard::of(part, target.slot)?);
            }
        }
        let emit = self.emit(element);
        Some(TakeAway {
            game: *game,
            heap,
            takes: self.expr(source),
            slot: target.slot,
            guards,
            round: self.clauses(conditions, emit, 0, LoopMode::OF_RULES),
            round_work: cost::BATCH_FALLBACK + weight(element),
        })
    }
}

impl TakeAway {
    fn run(&self, play: Play, machine: &mut Machine) -> Fallible<()> {
        let takes = self.takes.run(machine)?;
        let count = Store::len(takes);
        machine.store.meter.spend(cost::TAKE * count as u64)?;
        let mut next = 0;
        while let Some(unsolved) = self.look_up(takes, next, play, machine)? {
            machine.store.meter.spend(self.round_work)?;
            machine.set(self.slot, machine.store.items(takes)[unsolved]);
            (self.round)(machine)?;
            next = unsolved + 1;
        }
        Ok(())
    }

    /// Gives the solver the values of the takes from index `first`, up to one that is not solved. Returns its index.
    #[inline(always)]
    fn look_up(
        &self,
        takes: Word,
        first: usize,
        play: Play,
        machine: &mut Machine,
    ) -> Fallible<Option<usize>> {
        let (store, frames, solving) = (&mut machine.store, &machine.frames, &mut machine.solving);
        let values = &mut solving.solver.options.values;
        store.meter.reserve(values, Store::len(takes) - first)?;
        let grid = solving.tables[play as usize].grid(self.game);
        let cells = grid.map_or(&[][..], |grid| &grid.cells);
        let heap = self.heap.value(frames);
        for (index, &take) in store.items(takes).iter().enumerate().skip(first) {
            if !self.guards.iter().all(|guard| guard.allows(take, frames)) {
                continue;
            }
            let left = heap.checked_sub(take);
            match left.and_then(|left| Grid::value_in(cells, left)) {
                Some(value) => values.push(value),
                None => return Ok(Some(index)),
            }
        }
        Ok(None)
    }
}
