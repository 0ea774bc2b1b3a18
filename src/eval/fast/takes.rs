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
use crate::eval::compile::{Compiler, Round, weight};
use crate::eval::ops::numbers;
use crate::eval::runtime::{Code, Machine, Play, Sink, Step};
use crate::solve::Grid;
use crate::typing::{Arithmetic, Clause, Expr, Kind, Op, Slot};
use crate::value::{GameId, Store, Type, Word};

const MOST_GUARDS: usize = 4;

struct TakeAway {
    game: GameId,
    heap: Code,
    takes: Code,
    /// Each guard's bound, and whether the guard holds for a take below the bound, at it, and above it.
    guards: Vec<(Code, [bool; 3])>,
    round: Round,
}

impl Compiler<'_> {
    /// `clauses` are a rule's last `for`, over `take`, and what follows it. `None` if the rule is not of this kind.
    pub fn take_away(&mut self, take: Slot, clauses: &[Clause], element: &Expr) -> Option<Step> {
        let (source, conditions) = (clauses[0].expr(), &clauses[1..]);
        let Kind::Make(game, arguments) = &element.kind else {
            return None;
        };
        let is_take = |expr: &Expr| expr.kind == Kind::Slot(take);
        let is_leaf = |expr: &Expr| matches!(expr.kind, Kind::Constant(_) | Kind::Slot(_));
        let is_fixed = |expr: &Expr| is_leaf(expr) && !is_take(expr);
        let is_one_heap = self.program.signatures[game.0 as usize].parameters == [Type::Number];
        let option = arguments.first()?;
        let sides = option.operands_of(Op::Arithmetic(Arithmetic::Subtract))?;
        let is_take_away = is_one_heap && is_fixed(&sides[0]) && is_take(&sides[1]);
        let is_guard = |clause: &Clause| matches!(clause, Clause::If(_));
        if !is_take_away || self.program.is_domain(source) || !conditions.iter().all(is_guard) {
            return None;
        }
        let mut guards = Vec::new();
        for guard in conditions.iter().flat_map(|each| each.expr().conjuncts()) {
            let Kind::Op(Op::Compare(comparison), compared) = &guard.kind else {
                return None;
            };
            let (bound, orders) = match &compared[..] {
                [left, right] if is_take(left) && is_fixed(right) => (right, [-1, 0, 1]),
                [left, right] if is_take(right) && is_fixed(left) => (left, [1, 0, -1]),
                _ => return None,
            };
            let holds = orders.map(|order| numbers::compare(*comparison, order, 0));
            guards.push((self.expr(bound), holds));
        }
        let rule = (guards.len() <= MOST_GUARDS).then(|| TakeAway {
            game: *game,
            heap: self.expr(&sides[0]),
            takes: self.expr(source),
            guards,
            round: self.round_of_rule(clauses, element, cost::BATCH_FALLBACK + weight(element)),
        })?;
        let ordinary = self.plain_rule(clauses, element);
        Some(Box::new(move |machine| match machine.solving.sink {
            Sink::Solver(play) => rule.run(play, machine).map(|()| true),
            Sink::Stage | Sink::Probe | Sink::Audit(_) | Sink::Search(_) => ordinary(machine),
        }))
    }
}

impl TakeAway {
    fn run(&self, play: Play, machine: &mut Machine) -> Fallible<()> {
        let takes = self.takes.run(machine)?;
        let count = Store::len(takes) as u64;
        machine.store.meter.spend(cost::TAKE * count)?;
        let mut next = 0;
        while let Some(unsolved) = self.look_up(takes, next, play, machine)? {
            let take = machine.store.items(takes)[unsolved];
            self.round.run(machine, take)?;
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
        let heap = self.heap.run(machine)?;
        let mut bounds = [0; MOST_GUARDS];
        for (bound, (code, _)) in bounds.iter_mut().zip(&self.guards) {
            *bound = code.run(machine)?;
        }
        let (store, solving) = (&mut machine.store, &mut machine.solving);
        let values = &mut solving.solver.options.values;
        store.meter.reserve(values, Store::len(takes) - first)?;
        let cells = solving.tables[play as usize].cells(self.game);
        for (index, &take) in store.items(takes).iter().enumerate().skip(first) {
            let mut guards = self.guards.iter().zip(&bounds);
            if !guards.all(|((_, holds), bound)| holds[(take.cmp(bound) as isize + 1) as usize]) {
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
