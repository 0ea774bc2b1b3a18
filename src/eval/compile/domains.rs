//! Evaluates an expression as a domain, without listing it.

use super::compiler::Compiler;
use crate::base::{Fallible, Metered, fault, with_stack};
use crate::domain::{Domain, Extent, Lengths, Numbers, Walk};
use crate::eval::ops::numbers::natural;
use crate::eval::runtime::{Code, DomainCode};
use crate::typing::{DomainOp, Expr, Kind, Op};
use crate::value::{Store, Type, Word};

impl Compiler<'_> {
    pub fn domain(&mut self, expr: &Expr) -> DomainCode {
        let span = expr.span.clone();
        match &expr.kind {
            Kind::Op(Op::Domain(op @ (DomainOp::Lists | DomainOp::Subsets)), operands) => {
                let is_lists = *op == DomainOp::Lists;
                let items = self.domain(&operands[0]);
                let lengths = self.domain(&operands[1]);
                let item = operands[0].ty.item().cloned().unwrap_or(Type::Never);
                DomainCode::new(move |machine| {
                    let items = Box::new(items.run(machine)?.sorted(&mut machine.store)?);
                    let lengths = as_lengths(lengths.run(machine)?, &mut machine.store)
                        .map_err(|stop| stop.at(&span))?;
                    Ok(if is_lists {
                        Domain::Lists(items, lengths)
                    } else {
                        Domain::Subsets(items, lengths, item.clone())
                    })
                })
            }
            Kind::Op(Op::Domain(op), operands) => {
                let (op, operands) = (*op, self.each(operands));
                DomainCode::new(move |machine| {
                    let mut bounds = [None; 3];
                    for (bound, operand) in bounds.iter_mut().zip(&operands) {
                        *bound = Some(operand.run(machine)?);
                    }
                    bounded(op, bounds, &mut machine.store).map_err(|stop| stop.at(&span))
                })
            }
            Kind::Call(id, arguments) if self.program.is_domain(expr) => {
                let function = &self.program.functions[id.0];
                let frame = function.frame;
                let arguments = self.each(arguments);
                let body = with_stack(|| self.domain(&function.body));
                DomainCode::new(move |machine| {
                    let base = machine.push_arguments(&arguments)?;
                    machine.in_frame(base, frame, |machine| {
                        machine.deeper(|machine| body.run(machine))
                    })
                })
            }
            Kind::Op(
                Op::Arithmetic(_)
                | Op::Measure(_)
                | Op::Fraction(_)
                | Op::Compare(_)
                | Op::In
                | Op::Collection(_)
                | Op::Game(_),
                _,
            )
            | Kind::Constant(_)
            | Kind::Text(_)
            | Kind::Slot(_)
            | Kind::Let(..)
            | Kind::If(_)
            | Kind::Fold(..)
            | Kind::Call(..)
            | Kind::Make(..)
            | Kind::Fail(..) => {
                let list = self.charged(expr);
                let ty = expr.ty.clone();
                DomainCode::new(move |machine| Ok(Domain::Items(list.run(machine)?, ty.clone())))
            }
        }
    }

    /// A domain that is used as a value.
    pub fn listed_domain(&mut self, expr: &Expr) -> Code {
        let domain = self.domain(expr);
        let span = expr.span.clone();
        Code::new(move |machine| {
            let domain = domain.run_finite(machine, &span)?;
            let store = &mut machine.store;
            if let (Domain::Numbers(numbers), Extent::UpTo(last)) = (&domain, domain.extent()) {
                let count = Store::check_length(u128::from(last) + 1)?;
                return store.list((0..count).map(|index| {
                    numbers
                        .low
                        .wrapping_add((index as Word).wrapping_mul(numbers.step))
                }));
            }
            let mark = store.stage_mark();
            Walk { frees: false }.all(&domain, store, &mut |store, member| {
                Store::check_length(store.staged(mark).len() as u128)?;
                store.stage(member).map(|()| true)
            })?;
            store.finish_list(mark)
        })
    }

    pub fn membership(&mut self, item: &Expr, collection: &Expr) -> Code {
        let item = self.expr(item);
        if self.program.is_domain(collection) {
            let domain = self.domain(collection);
            return Code::new(move |machine| {
                let item = item.run(machine)?;
                Ok(domain
                    .run(machine)?
                    .contains(&mut machine.store, item)?
                    .into())
            });
        }
        let ty = collection.ty.clone();
        let collection = self.expr(collection);
        Code::new(move |machine| {
            let item = item.run(machine)?;
            let collection = collection.run(machine)?;
            Ok(machine.store.contains(collection, &ty, item)?.into())
        })
    }
}

fn bounded(op: DomainOp, bounds: [Option<Word>; 3], store: &mut Store) -> Fallible<Domain> {
    let size = |index: usize| {
        bounds[index]
            .map(|bound| natural("this domain", bound))
            .transpose()
    };
    Ok(match (op, bounds) {
        (DomainOp::Range, [Some(low), high, _]) => Domain::Numbers(Numbers::between(low, high)),
        (DomainOp::Stepped, [_, _, Some(0)]) => {
            return fault(
                "a range cannot have step 0",
                "use a positive or a negative step",
            );
        }
        (DomainOp::Stepped, [Some(low), Some(stop), Some(step @ 1..)]) if low < stop => {
            Domain::Numbers(Numbers {
                low,
                high: Some(stop - 1),
                step,
            })
        }
        (DomainOp::Stepped, [Some(start), Some(stop), Some(step)]) => {
            let distance = if step < 0 && stop < start {
                start.abs_diff(stop)
            } else {
                0
            };
            let count = Store::check_length(distance.div_ceil(step.unsigned_abs()).into())?;
            let list = store.list(
                (0..count).map(|index| start.wrapping_add((index as Word).wrapping_mul(step))),
            )?;
            Domain::Items(list, Type::list(Type::Number))
        }
        (DomainOp::Partitions, _) => Domain::Partitions {
            rows: size(0)?,
            columns: size(1)?,
        },
        (DomainOp::Games, _) => Domain::Games(size(0)?),
        (DomainOp::Graphs, _) => Domain::Graphs(size(0)?),
        (DomainOp::Range | DomainOp::Stepped, _) => unreachable!("typing gives a range its ends"),
        (DomainOp::Lists | DomainOp::Subsets, _) => unreachable!("their operands are domains"),
    })
}

/// Negative lengths belong to no list, so they are dropped.
fn as_lengths(domain: Domain, store: &mut Store) -> Fallible<Lengths> {
    let domain = domain.sorted(store)?;
    if let Domain::Numbers(Numbers {
        low,
        high: high @ (None | Some(0..)),
        step: 1,
    }) = domain
    {
        return Ok(Lengths::Between(
            low.max(0) as u64,
            high.map(|high| high as u64),
        ));
    }
    let mut lengths = Vec::new();
    Walk::freeing().all(&domain, store, &mut |_, length| {
        lengths.extend(u64::try_from(length));
        Store::check_length(lengths.len() as u128).map(|_| true)
    })?;
    Ok(Lengths::Among(lengths))
}
