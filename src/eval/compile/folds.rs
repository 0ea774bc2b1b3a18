//! Reduces the elements of a loop to one value.

use std::cmp::Ordering;

use super::compiler::{Compiler, weight};
use super::loops::LoopMode;
use crate::base::width::narrow;
use crate::base::{Fallible, cost, fault};
use crate::eval::ops::{fractions, numbers};
use crate::eval::runtime::{Code, Games, Machine};
use crate::solve::mex;
use crate::typing::{Arithmetic, Expr, Fold, FractionOp, Kind, Loop};
use crate::value::{Position, Store, Type, Word};

impl Compiler<'_> {
    /// `take` folds an element into the machine's accumulator, and says whether to go on.
    fn folding(
        &mut self,
        looped: &Loop,
        expr: &Expr,
        start: impl Fn(&mut Machine) -> Fallible<Word> + 'static,
        take: impl Fn(&mut Machine, Word) -> Fallible<bool> + 'static,
        finish: impl Fn(&mut Machine, Word) -> Fallible<Word> + 'static,
    ) -> Code {
        let element = self.expr(&looped.element);
        let span = expr.span.clone();
        let innermost = Box::new(move |machine: &mut Machine| {
            element.run(machine).and_then(|value| take(machine, value))
        });
        let may_stop_early = matches!(
            expr.kind,
            Kind::Fold(Fold::All | Fold::Any | Fold::First, _)
        );
        let may_be_infinite = matches!(expr.kind, Kind::Fold(Fold::First, _));
        let mode = LoopMode {
            frees: looped.element.ty.is_scalar(),
            may_stop_early,
            may_be_infinite,
        };
        let run = self.clauses(
            &looped.clauses,
            innermost,
            cost::CLAUSE + weight(&looped.element),
            mode,
        );
        Code::new(move |machine| {
            let start = start(machine)?;
            let outer = std::mem::replace(&mut machine.accumulator, start);
            let ran = run(machine);
            let result = std::mem::replace(&mut machine.accumulator, outer);
            ran.and_then(|_| finish(machine, result))
                .map_err(|stop| stop.at(&span))
        })
    }

    /// Stages every element, and gives `finish` the mark where they begin.
    fn staging(
        &mut self,
        looped: &Loop,
        expr: &Expr,
        finish: impl Fn(&mut Store, usize) -> Fallible<Word> + 'static,
    ) -> Code {
        let take = |machine: &mut Machine, element: Word| {
            Store::check_length(machine.store.staged(narrow(machine.accumulator)).len() as u128)?;
            machine.store.stage(element).map(|()| true)
        };
        let start = |machine: &mut Machine| Ok(machine.store.stage_mark() as Word);
        self.folding(looped, expr, start, take, move |machine, mark| {
            finish(&mut machine.store, narrow(mark))
        })
    }

    fn combining(&mut self, looped: &Loop, expr: &Expr, operator: Arithmetic, start: Word) -> Code {
        let take = move |machine: &mut Machine, element: Word| {
            machine.accumulator = numbers::arithmetic(operator, machine.accumulator, element)?;
            Ok(true)
        };
        self.folding(
            looped,
            expr,
            move |_| Ok(start),
            take,
            |_, result| Ok(result),
        )
    }

    pub fn fold(&mut self, fold: Fold, looped: &Loop, expr: &Expr) -> Code {
        let item = looped.element.ty.clone();
        match fold {
            Fold::List => self.staging(looped, expr, Store::finish_list),
            Fold::Set => self.staging(looped, expr, move |store, mark| {
                store.finish_set(mark, &item)
            }),
            Fold::Mex => self.staging(looped, expr, |store, mark| {
                let least = mex(
                    store.staged(mark).iter().map(|&value| value as u64),
                    &mut Vec::new(),
                );
                store.unstage(mark);
                Ok(least as Word)
            }),
            Fold::Sum if expr.ty == Type::Position => self.staging(looped, expr, |store, mark| {
                let summands = store.finish_list(mark)?;
                (0..Store::len(summands)).try_for_each(|index| {
                    store.stage_summands(Position(store.items(summands)[index]))
                })?;
                Ok(store.finish_sum(mark)?.0)
            }),
            Fold::Sum if expr.ty == Type::Fraction => {
                let take = |machine: &mut Machine, element: Word| {
                    machine.accumulator = fractions::apply(
                        FractionOp::Exact(Arithmetic::Add),
                        &[machine.accumulator, element],
                        &mut machine.store,
                    )?;
                    Ok(true)
                };
                self.folding(
                    looped,
                    expr,
                    |machine| machine.store.list([0, 1]),
                    take,
                    |_, sum| Ok(sum),
                )
            }
            Fold::Sum => self.combining(looped, expr, Arithmetic::Add, 0),
            Fold::Combine(operator, start) => self.combining(looped, expr, operator, start),
            Fold::Min => self.extreme(looped, expr, Ordering::Less),
            Fold::Max => self.extreme(looped, expr, Ordering::Greater),
            Fold::Any => {
                let take = |machine: &mut Machine, element: Word| {
                    machine.accumulator = element;
                    Ok(element == 0)
                };
                self.folding(looped, expr, |_| Ok(0), take, |_, result| Ok(result))
            }
            Fold::All => self.all(looped, expr),
            Fold::First => {
                let take = |machine: &mut Machine, element: Word| {
                    machine.store.stage(element).map(|()| false)
                };
                self.one_staged(
                    looped,
                    expr,
                    take,
                    "`first` found no item",
                    "add a premise that there is one, or an item to fall back on",
                )
            }
            Fold::WinsBy => self.wins_by(looped, expr),
        }
    }

    fn wins_by(&mut self, looped: &Loop, expr: &Expr) -> Code {
        let slot = looped.clauses[0].targets()[0].slot;
        let start = self.expr(looped.clauses[0].expr());
        let strategy = self.expr(&looped.element);
        let span = expr.span.clone();
        Code::new(move |machine| {
            let start = Position(start.run(machine)?);
            let choose = |machine: &mut Machine, position: Position| {
                machine.set(slot, position.0);
                strategy.run(machine).map(Position)
            };
            machine.defeat = machine
                .try_strategy(start, choose)
                .map_err(|stop| stop.at(&span))?;
            Ok(machine.defeat.is_none().into())
        })
    }

    fn all(&mut self, looped: &Loop, expr: &Expr) -> Code {
        const NO_ITEMS: Word = 2;

        let is_watched = self.watches_all && !expr.span.is_in_library();
        let index = self.universals.add(&expr.span, is_watched);
        let take = |machine: &mut Machine, element: Word| {
            machine.accumulator = element;
            Ok(element != 0)
        };
        self.folding(
            looped,
            expr,
            |_| Ok(NO_ITEMS),
            take,
            move |machine, result| {
                machine.universals.record(index, result != NO_ITEMS);
                Ok((result != 0).into())
            },
        )
    }

    /// The best element so far is the only one staged.
    fn extreme(&mut self, looped: &Loop, expr: &Expr, better: Ordering) -> Code {
        let item = looped.element.ty.clone();
        let take = move |machine: &mut Machine, element: Word| {
            let store = &mut machine.store;
            let mark: usize = narrow(machine.accumulator);
            if store
                .staged(mark)
                .first()
                .is_none_or(|&best| store.partial_compare(element, best, &item) == Some(better))
            {
                store.unstage(mark);
                store.stage(element)?;
            }
            Ok(true)
        };
        self.one_staged(
            looped,
            expr,
            take,
            "`min` and `max` of nothing are not defined",
            "add a premise that there is at least one item",
        )
    }

    /// The one element that `take` leaves staged. If there is none, that is a fault.
    fn one_staged(
        &mut self,
        looped: &Loop,
        expr: &Expr,
        take: impl Fn(&mut Machine, Word) -> Fallible<bool> + 'static,
        message: &'static str,
        help: &'static str,
    ) -> Code {
        let finish = move |machine: &mut Machine, mark: Word| {
            let chosen = machine.store.staged(narrow(mark)).first().copied();
            machine.store.unstage(narrow(mark));
            chosen.map_or_else(|| fault(message, help), Ok)
        };
        self.folding(
            looped,
            expr,
            |machine| Ok(machine.store.stage_mark() as Word),
            take,
            finish,
        )
    }
}
