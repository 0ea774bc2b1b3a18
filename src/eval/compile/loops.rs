//! Compiles `for` and `if` clauses into nested loops round an innermost step.

use super::compiler::{Compiler, weight};
use crate::base::{Fallible, Limit, Span, Stop, cost, fault, limits, with_stack};
use crate::domain::Walk;
use crate::eval::runtime::{Machine, Step};
use crate::typing::{Clause, DomainOp, Expr, Kind, Op, Slot, Target};
use crate::value::{Store, Word};

/// What the innermost step allows its loops to do.
#[derive(Clone, Copy)]
pub struct LoopMode {
    /// Whether the collections made in a round are dead at its end.
    pub frees: bool,
    pub may_stop_early: bool,
    pub may_be_infinite: bool,
}

impl LoopMode {
    pub const OF_RULES: LoopMode = LoopMode {
        frees: true,
        may_stop_early: true,
        may_be_infinite: false,
    };
}

/// What each round of a loop does besides binding its variables.
pub struct Round {
    slots: Vec<Slot>,
    inner: Step,
    pub work: u64,
    mode: LoopMode,
    span: Span,
}

impl Round {
    #[inline(always)]
    pub fn run(&self, machine: &mut Machine, item: Word) -> Fallible<bool> {
        machine.store.meter.spend(self.work)?;
        match self.slots[..] {
            [slot] => machine.set(slot, item),
            _ => self.unpack(machine, item)?,
        }
        let mark = machine.store.scratch_mark();
        let goes_on = (self.inner)(machine)?;
        if self.mode.frees {
            machine.store.free_scratch(mark);
        }
        Ok(goes_on)
    }

    fn unpack(&self, machine: &mut Machine, list: Word) -> Fallible<()> {
        if Store::len(list) != self.slots.len() {
            let message = format!(
                "cannot unpack {} items into {} names",
                Store::len(list),
                self.slots.len()
            );
            return fault(message, "give one name for each item")
                .map_err(|stop| stop.at(&self.span));
        }
        for (index, &slot) in self.slots.iter().enumerate() {
            machine.set(slot, machine.store.items(list)[index]);
        }
        Ok(())
    }
}

/// An `if` after the first clause, a `for`, that uses none of the variables bound since. It may be meant to guard
/// the domain of that `for`.
fn late_guard(clauses: &[Clause]) -> Option<&Expr> {
    let bound: Vec<Slot> = clauses
        .iter()
        .flat_map(Clause::targets)
        .map(|target| target.slot)
        .collect();
    let is_independent = |condition: &&Expr| {
        condition
            .free_slots()
            .iter()
            .all(|(slot, _)| !bound.contains(slot))
    };
    clauses
        .iter()
        .filter(|clause| matches!(clause, Clause::If(_)))
        .map(Clause::expr)
        .find(is_independent)
}

fn blaming_guard(looping: Step, domain: Span, guard: String) -> Step {
    Box::new(move |machine| {
        looping(machine).map_err(|mut stop| {
            if let Stop::Fault(fault) = &mut *stop
                && fault
                    .span
                    .as_ref()
                    .is_some_and(|span| domain.contains(span))
            {
                fault.help = Some(format!(
                    "clauses run from left to right: move `if {guard}` before this `for`"
                ));
            }
            stop
        })
    })
}

impl Compiler<'_> {
    /// `work` is the cost of `innermost`.
    pub fn clauses(
        &mut self,
        clauses: &[Clause],
        innermost: Step,
        mut work: u64,
        mode: LoopMode,
    ) -> Step {
        let mut step = innermost;
        for (index, clause) in clauses.iter().enumerate().rev() {
            let inner = step;
            step = match clause {
                Clause::If(condition) => {
                    work = cost::CLAUSE + weight(condition) + work * 3 / 4;
                    let condition = self.expr(condition);
                    Box::new(move |machine| {
                        if condition.run(machine)? == 0 {
                            Ok(true)
                        } else {
                            inner(machine)
                        }
                    })
                }
                Clause::Let(Target { slot, .. }, value) => {
                    work += cost::CLAUSE + weight(value);
                    let (slot, value) = (*slot, self.expr(value));
                    Box::new(move |machine| {
                        let value = value.run(machine)?;
                        machine.set(slot, value);
                        inner(machine)
                    })
                }
                Clause::For(targets, source) => {
                    let slots = targets.iter().map(|target| target.slot).collect();
                    let round = Round {
                        slots,
                        inner,
                        work: cost::ROUND + work,
                        mode,
                        span: source.span.clone(),
                    };
                    work = weight(source);
                    let looping = with_stack(|| self.for_clause(source, round));
                    match late_guard(&clauses[index..]) {
                        Some(guard) => {
                            blaming_guard(looping, source.span.clone(), guard.span.text())
                        }
                        None => looping,
                    }
                }
            };
        }
        step
    }

    /// One round of a rule's loop, at this cost, for a fast path to fall back on. `clauses` begin with its `for`.
    pub fn round_of_rule(&mut self, clauses: &[Clause], element: &Expr, work: u64) -> Round {
        let (emit, mode) = (self.emit(element), LoopMode::OF_RULES);
        Round {
            slots: clauses[0]
                .targets()
                .iter()
                .map(|target| target.slot)
                .collect(),
            inner: self.clauses(&clauses[1..], emit, 0, mode),
            work,
            mode,
            span: clauses[0].expr().span.clone(),
        }
    }

    fn for_clause(&mut self, source: &Expr, round: Round) -> Step {
        if let Kind::Op(Op::Domain(DomainOp::Range), ends) = &source.kind
            && let [low, high] = &ends[..]
        {
            let low = self.expr(low);
            let high = self.expr(high);
            return Box::new(move |machine| {
                let low = low.run(machine)?;
                let high = high.run(machine)?;
                if high.saturating_sub(low) >= limits::LOOP_ROUNDS as Word
                    && !round.mode.may_stop_early
                {
                    return Err(Limit::LoopRounds.into());
                }
                for item in low..=high {
                    if !round.run(machine, item)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            });
        }
        if self.program.is_domain(source) {
            let domain = self.domain(source);
            return Box::new(move |machine| {
                let domain = if round.mode.may_be_infinite {
                    domain.run(machine)?
                } else {
                    domain.run_finite(machine, &round.span)?
                };
                Walk {
                    frees: round.mode.frees,
                }
                .all(&domain, machine, &mut |machine, item| {
                    round.run(machine, item)
                })
            });
        }
        let list = self.expr(source);
        Box::new(move |machine| {
            let list = list.run(machine)?;
            for index in 0..Store::len(list) {
                if !round.run(machine, machine.store.items(list)[index])? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
