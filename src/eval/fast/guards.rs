//! Sorts the guards of a loop by how the rounds that pass them can be found.
//!
//! **It keeps** each guard in every form that it has: as an order between two lines, as residues, or as lanes.
//!
//! **It forgets** the bindings. Each is written out where it is read.
//!
//! **That is safe** because a binding counts as the guard `x <= x`, so its faults are not lost, and the guards keep their
//! order. An order between two lines changes at most once, so the rounds that pass it are a run at one end.

use super::lanes::Lanes;
use super::linear::{Linear, Progression};
use super::residues::{LARGEST_GUARD, Residues};
use crate::base::{Fallible, cost};
use crate::eval::compile::{Compiler, weight};
use crate::eval::ops::numbers;
use crate::eval::runtime::Machine;
use crate::typing::{Clause, Comparison, Expr, Kind, Loop, Op, Slot};
use crate::value::{Type, Word};

/// It has lanes or residues, at least.
pub struct Guard {
    pub order: Option<Order>,
    pub residues: Option<Residues>,
    lanes: Option<Lanes>,
    /// Of one round.
    work: u64,
}

pub struct Order {
    comparison: Comparison,
    sides: [Linear; 2],
}

impl Compiler<'_> {
    /// The guards of the clauses that follow the loop over `slot`, and the option with its bindings written out.
    pub(super) fn guards(&mut self, mut rule: Loop, slot: Slot) -> Option<(Vec<Guard>, Expr)> {
        let mut guards = Vec::new();
        for index in 0..rule.clauses.len() {
            let condition = match rule.clauses[index].clone() {
                Clause::If(condition) => condition,
                Clause::Let(name, value) if matches!(value.ty, Type::Number | Type::Truth) => {
                    rule = rule.replaced(&Expr::slot(name.slot, name.ty), &value);
                    let (always, span) = (Op::Compare(Comparison::LessOrEqual), value.span.clone());
                    Expr::op(always, [value.clone(), value], Type::Truth, &span)
                }
                Clause::Let(..) | Clause::For(..) => return None,
            };
            let condition = self.program.with_simple_calls_opened(&condition);
            for part in condition.conjuncts() {
                let guard = Guard {
                    order: self.order(part, slot),
                    residues: self.residues(part, slot),
                    lanes: self.lanes(part, slot),
                    work: weight(part),
                };
                let has_no_form = guard.lanes.is_none() && guard.residues.is_none();
                if has_no_form || part.node_count() > LARGEST_GUARD {
                    return None;
                }
                guards.push(guard);
            }
        }
        Some((guards, rule.element))
    }

    fn order(&mut self, guard: &Expr, slot: Slot) -> Option<Order> {
        use Comparison::{Greater, GreaterOrEqual, Less, LessOrEqual};
        let Kind::Op(Op::Compare(comparison), sides) = &guard.kind else {
            return None;
        };
        let is_order = matches!(comparison, Less | LessOrEqual | Greater | GreaterOrEqual);
        if !is_order || !guard.reads(slot) {
            return None;
        }
        Some(Order {
            comparison: *comparison,
            sides: [self.linear(&sides[0], slot)?, self.linear(&sides[1], slot)?],
        })
    }
}

impl Guard {
    /// Keeps the rounds that pass. False if the guard has no lanes, or may fail.
    pub fn filter(&self, rounds: &mut Vec<Word>, machine: &mut Machine) -> Fallible<bool> {
        let work = rounds.len() as u64 * self.work / cost::GUARD_SPEED_UP;
        machine.store.meter.spend(work)?;
        let Some(passes) = self.lanes.as_ref().and_then(|lanes| lanes(rounds, machine)) else {
            return Ok(false);
        };
        let mut passes = passes.iter();
        rounds.retain(|_| passes.next() != Some(&0));
        Ok(true)
    }
}

impl Order {
    /// The rounds that pass, of these, of which there are some.
    pub fn passing(&self, rounds: Progression, machine: &mut Machine) -> Option<Progression> {
        let left = self.sides[0].over(rounds, machine)?;
        let right = self.sides[1].over(rounds, machine)?;
        let holds = |at: usize| numbers::compare(self.comparison, left.at(at), right.at(at));
        let (mut same, mut changed) = (0, rounds.count);
        while same + 1 < changed {
            let middle = (same + changed) / 2;
            if holds(middle) == holds(0) {
                same = middle
            } else {
                changed = middle
            }
        }
        Some(if holds(0) {
            rounds.piece(0, changed)
        } else {
            rounds.piece(changed, rounds.count)
        })
    }
}
