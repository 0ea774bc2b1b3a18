//! Splits a loop by a guard that reads the loop's variable only through remainders, however it is written.
//!
//! **It keeps** the guard's truth in each round of one period, from the ordinary code.
//!
//! **It forgets** the later rounds.
//!
//! **That is safe** because each dividend is linear in the round and overflows in none, and each modulus is fixed. So a
//! period later the guard sees the same numbers, and gives the same truth. It asks about no game. A fault in the first
//! period leaves the guard to the other paths.

use super::linear::{Linear, Progression};
use crate::base::width::narrow;
use crate::eval::compile::{Compiler, asks_of_games};
use crate::eval::ops::numbers;
use crate::eval::runtime::{Code, Machine};
use crate::typing::{Arithmetic, Clause, Expr, Function, Kind, Loop, Op, Slot};
use crate::value::Word;

const LONGEST_PERIOD: Word = 128;
/// Shorter classes are not worth setting up.
const FEWEST_IN_A_CLASS: usize = 8;
const MOST_REMAINDERS: usize = 64;
/// In nodes. Bindings and arguments that read each other grow quickly as they are written out.
pub const LARGEST_GUARD: usize = 1_000;

pub struct Residues {
    slot: Slot,
    guard: Code,
    /// Each dividend, and its modulus.
    remainders: Vec<[Linear; 2]>,
}

impl Compiler<'_> {
    pub(super) fn residues(&mut self, guard: &Expr, slot: Slot) -> Option<Residues> {
        let mut remainders = Vec::new();
        self.remainders(guard, slot, &[], &mut remainders)?;
        (!self.program.leads_to(guard, &asks_of_games)).then(|| Residues {
            slot,
            guard: self.charged(guard),
            remainders,
        })
    }

    /// `None` if `expr` reads `slot` in some other way. `inner` are the variables that the guard binds round it.
    fn remainders(
        &mut self,
        expr: &Expr,
        slot: Slot,
        inner: &[Slot],
        found: &mut Vec<[Linear; 2]>,
    ) -> Option<()> {
        if !expr.reads(slot) {
            return Some(());
        }
        // An argument may double with each definition that is opened.
        let is_too_large = found.len() > MOST_REMAINDERS || expr.node_count() > LARGEST_GUARD;
        if matches!(expr.kind, Kind::Slot(_)) || is_too_large {
            return None;
        }
        let mut linear = |part: &Expr| {
            let is_constant = |named: &Function| named.parameters.is_empty();
            let part = &self.program.inlined(part, &is_constant);
            // The variables of a definition's body have no room in the rule's frame.
            let binds = |each: &Expr| matches!(each.kind, Kind::Let(..) | Kind::Fold(..));
            let is_outer = !part.contains(&binds) && !inner.iter().any(|&bound| part.reads(bound));
            is_outer.then(|| self.linear(part, slot))?
        };
        // `gcd(k, m)` depends only on `k % m`.
        if let Kind::Op(Op::Arithmetic(Arithmetic::Remainder | Arithmetic::Gcd), operands) =
            &expr.kind
            && !operands[1].reads(slot)
            && let Some(pair) = linear(&operands[0]).zip(linear(&operands[1]))
        {
            found.push(pair.into());
            return Some(());
        }
        let (body, rounds);
        let mut parts = expr.children();
        let mut bound = inner.to_vec();
        if let Kind::Let(variable, _) = &expr.kind {
            bound.push(*variable);
        } else if let Kind::Fold(_, looped) = &expr.kind {
            let targets = looped.clauses.iter().flat_map(Clause::targets);
            bound.extend(targets.map(|target| target.slot));
            if let Some(each) = looped.rounds_over_constants() {
                rounds = each;
                parts = rounds.iter().flat_map(Loop::exprs).collect();
            }
        } else if let Kind::Call(id, arguments) = &expr.kind {
            // A linear argument is followed into the body. As a remainder by 1, it is still checked for overflow.
            let count = found.len();
            parts.retain(|part| {
                let dividend = linear(part).filter(|_| part.reads(slot));
                let pair = dividend.zip(linear(&Expr::number(1, &part.span)));
                pair.map(|pair| found.push(pair.into())).is_none()
            });
            let function = &self.program.functions[id.0];
            if found.len() > count {
                body = (!function.is_recursive).then(|| function.body.applied(arguments))?;
                parts.push(&body);
            }
        }
        parts
            .into_iter()
            .try_for_each(|part| self.remainders(part, slot, &bound, found))
    }
}

impl Residues {
    /// The progressions that pass the guard, of these rounds, of which there are some.
    pub fn classes(&self, rounds: Progression, machine: &mut Machine) -> Option<Vec<Progression>> {
        let mut period = 1;
        for [dividend, modulus] in &self.remainders {
            dividend.over(rounds, machine)?;
            let modulus = modulus.over(rounds, machine)?.first;
            period = match period {
                _ if modulus < 1 => return None,
                1 => modulus,
                _ => numbers::arithmetic(Arithmetic::Lcm, period, modulus).ok()?,
            };
        }
        if period > LONGEST_PERIOD || rounds.count < FEWEST_IN_A_CLASS * narrow::<usize>(period) {
            return None;
        }
        let mut classes = Vec::new();
        for at in 0..narrow::<usize>(period) {
            machine.set(self.slot, rounds.at(at));
            let holds = machine.with_scratch(|machine| self.guard.run(machine));
            if holds.ok()? != 0 {
                classes.push(rounds.every(at, narrow(period)));
            }
        }
        Some(classes)
    }
}
