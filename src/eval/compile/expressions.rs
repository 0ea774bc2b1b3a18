//! Compiles constants, conditionals and operators.

use super::compiler::{Compiler, is_plain, summands, weight};
use crate::base::{Fallible, Span, fault, with_stack};
use crate::eval::ops::{collections, fractions, numbers};
use crate::eval::runtime::{Code, Games, Machine};
use crate::typing::*;
use crate::value::{Position, Store, Type, Word};

impl Compiler<'_> {
    pub fn charged(&mut self, expr: &Expr) -> Code {
        let code = self.expr(expr);
        let work = weight(expr);
        Code::new(move |machine| {
            machine
                .store
                .meter
                .spend(work)
                .and_then(|()| code.run(machine))
        })
    }

    pub fn each(&mut self, exprs: &[Expr]) -> Vec<Code> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub fn expr(&mut self, expr: &Expr) -> Code {
        let code = with_stack(|| self.node(expr));
        let is_worth_keeping = !expr.ty.is_scalar() || matches!(expr.kind, Kind::Text(_));
        if !is_worth_keeping || !expr.free_slots().is_empty() || !is_plain(expr) {
            return code;
        }
        let index = self.constants.len();
        let ty = expr.ty.clone();
        self.constants.push(None);
        Code::new(move |machine| match machine.constants[index] {
            Some(value) => Ok(value),
            None => {
                let value = code.run(machine)?;
                Ok(*machine.constants[index].insert(machine.store.persist(value, &ty)?))
            }
        })
    }

    fn node(&mut self, expr: &Expr) -> Code {
        if let Some(code) = self.on_string(expr) {
            return code;
        }
        let span = expr.span.clone();
        match &expr.kind {
            Kind::Constant(value) => Code::Constant(*value),
            Kind::Slot(slot) => Code::Slot(*slot),
            Kind::Text(text) => {
                let text = text.clone();
                Code::new(move |machine| machine.store.intern_text(&text))
            }
            Kind::Fail(message, help) => {
                let (message, help) = (message.clone(), *help);
                Code::new(move |_| fault(message.clone(), help).map_err(|stop| stop.at(&span)))
            }
            Kind::Let(slot, parts) => {
                let slot = *slot;
                let [value, body] = parts.each_ref().map(|part| self.expr(part));
                Code::new(move |machine| {
                    let value = value.run(machine)?;
                    machine.set(slot, value);
                    body.run(machine)
                })
            }
            Kind::If(parts) => {
                let [condition, then, otherwise] = parts.each_ref().map(|part| self.expr(part));
                Code::new(move |machine| {
                    if condition.run(machine)? != 0 {
                        then.run(machine)
                    } else {
                        otherwise.run(machine)
                    }
                })
            }
            Kind::Fold(fold, looped) => self.fold(*fold, looped, expr),
            Kind::Call(function, arguments) => self.call(*function, arguments, span),
            Kind::Make(game, arguments) => self.make(*game, arguments, span),
            Kind::Op(Op::Arithmetic(operator), operands) => {
                self.arithmetic(*operator, operands, span)
            }
            Kind::Op(Op::Compare(comparison), operands) => self
                .outcome_test(*comparison, operands)
                .unwrap_or_else(|| self.compare(*comparison, operands)),
            Kind::Op(Op::In, operands) => self.membership(&operands[0], &operands[1]),
            Kind::Op(Op::Domain(_), _) => self.listed_domain(expr),
            Kind::Op(Op::Measure(measure), operands) => {
                let measure = *measure;
                self.with_operands(operands, span, move |_, [n]| numbers::measure(measure, n))
            }
            Kind::Op(Op::Fraction(op), operands) => {
                let op = *op;
                self.with_any_operands(operands, span, move |machine, words| {
                    fractions::apply(op, words, &mut machine.store)
                })
            }
            Kind::Op(Op::Collection(op), operands) => self.collection(*op, operands, expr),
            Kind::Op(Op::Game(op), operands) => self.query(*op, operands, span),
        }
    }

    fn query(&mut self, op: GameOp, operands: &[Expr], span: Span) -> Code {
        let parts = summands(&operands[0]);
        if let GameOp::Grundy(convention) | GameOp::Outcome(convention) = op
            && parts.len() > 1
            && !self.program.has_draws
        {
            // The sum is never made in its written order.
            let parts: Vec<Code> = parts.iter().map(|part| self.expr(part)).collect();
            return Code::new(move |machine| {
                let mark = machine.stage_parts(&parts)?;
                let answer = if matches!(op, GameOp::Outcome(_)) {
                    machine.outcome_of_sum(mark, convention)
                } else {
                    machine.value_of_sum(mark, convention)
                };
                answer.map_err(|stop| stop.at(&span))
            });
        }
        let ty = operands[0].ty.clone();
        self.with_any_operands(operands, span, move |machine, words| {
            machine.ask(op, words, &ty)
        })
    }

    /// Evaluates the operands in order, applies `operation`, and points its errors at `span`.
    #[inline]
    pub(super) fn with_operands<const N: usize>(
        &mut self,
        operands: &[Expr],
        span: Span,
        operation: impl Fn(&mut Machine, [Word; N]) -> Fallible<Word> + 'static,
    ) -> Code {
        let codes: [Code; N] = std::array::from_fn(|index| self.expr(&operands[index]));
        Code::new(move |machine| {
            let mut words = [0; N];
            for (word, code) in words.iter_mut().zip(&codes) {
                *word = code.run(machine)?;
            }
            operation(machine, words).map_err(|stop| stop.at(&span))
        })
    }

    fn with_any_operands(
        &mut self,
        operands: &[Expr],
        span: Span,
        operation: impl Fn(&mut Machine, &[Word]) -> Fallible<Word> + 'static,
    ) -> Code {
        match operands.len() {
            1 => self.with_operands::<1>(operands, span, move |machine, words| {
                operation(machine, &words)
            }),
            2 => self.with_operands::<2>(operands, span, move |machine, words| {
                operation(machine, &words)
            }),
            _ => self.with_operands::<4>(operands, span, move |machine, words| {
                operation(machine, &words)
            }),
        }
    }

    fn arithmetic(&mut self, operator: Arithmetic, operands: &[Expr], span: Span) -> Code {
        if let [Some(left), Some(right)] = [operands[0].constant(), operands[1].constant()]
            && let Ok(value) = numbers::arithmetic(operator, left, right)
        {
            return Code::Constant(value);
        }
        // A closure of its own lets each common operator be inlined.
        macro_rules! specialised {
            ($($common:ident)*) => {
                match operator {
                    $(Arithmetic::$common => self.with_operands(operands, span, |_, [a, b]| {
                        numbers::arithmetic(Arithmetic::$common, a, b)
                    }),)*
                    _ => self.with_operands(operands, span, move |_, [a, b]| {
                        numbers::arithmetic(operator, a, b)
                    }),
                }
            };
        }
        specialised!(Add Subtract Multiply Divide Remainder Xor And Min Max)
    }

    /// `outcome(G) == P` and the like, which may be answered where the outcome itself is beyond reach.
    fn outcome_test(&mut self, comparison: Comparison, operands: &[Expr]) -> Option<Code> {
        let is_equality = matches!(comparison, Comparison::Equal | Comparison::NotEqual);
        if !is_equality || !self.program.has_draws {
            return None;
        }
        let (query, outcome) = match operands[0].constant() {
            Some(outcome) => (&operands[1], outcome),
            None => (&operands[0], operands[1].constant()?),
        };
        let Kind::Op(Op::Game(GameOp::Outcome(convention)), position) = &query.kind else {
            return None;
        };
        let convention = *convention;
        Some(
            self.with_operands(position, query.span.clone(), move |machine, [position]| {
                let is_equal = machine.is_outcome(Position(position), convention, outcome)?;
                Ok((is_equal == (comparison == Comparison::Equal)).into())
            }),
        )
    }

    fn compare(&mut self, comparison: Comparison, operands: &[Expr]) -> Code {
        let ty = operands[0].ty.clone();
        let span = operands[0].span.clone();
        match comparison {
            _ if !ty.is_scalar()
                || ty == Type::Text
                    && !matches!(comparison, Comparison::Equal | Comparison::NotEqual) =>
            {
                self.with_operands(operands, span, move |machine, [a, b]| {
                    machine
                        .store
                        .meter
                        .spend(machine.store.comparison_work(a, &ty))?;
                    let holds = match machine.store.partial_compare(a, b, &ty) {
                        Some(order) => numbers::compare(comparison, order as Word, 0),
                        None => comparison == Comparison::NotEqual,
                    };
                    Ok(holds.into())
                })
            }
            Comparison::Equal => {
                self.with_operands(operands, span, |_, [a, b]| Ok((a == b).into()))
            }
            Comparison::NotEqual
            | Comparison::Less
            | Comparison::LessOrEqual
            | Comparison::Greater
            | Comparison::GreaterOrEqual
            | Comparison::In
            | Comparison::NotIn => self.with_operands(operands, span, move |_, [a, b]| {
                Ok(numbers::compare(comparison, a, b).into())
            }),
        }
    }

    fn collection(&mut self, op: CollectionOp, operands: &[Expr], expr: &Expr) -> Code {
        use CollectionOp::*;
        let span = expr.span.clone();
        match op {
            Literal => {
                let items = self.each(operands);
                Code::new(move |machine| {
                    let mark = machine.store.stage_mark();
                    for item in &items {
                        let item = item.run(machine)?;
                        machine.store.stage(item)?;
                    }
                    machine.store.finish_list(mark)
                })
            }
            Len => self.with_operands(operands, span, |_, [list]| Ok(Store::len(list) as Word)),
            Index => self.with_operands(operands, span, |machine, [list, index]| {
                Ok(machine.store.items(list)[collections::place(list, index)?])
            }),
            Replace => self.with_operands(operands, span, |machine, [list, index, item]| {
                machine
                    .store
                    .replace(list, collections::place(list, index)?, item)
            }),
            ToSet | ToSetExactly | Concatenate | Repeat | Slice(_) | Sorted | Reversed
            | SetAlgebra(_) | Subset | Components | Chars | Join | Substring | Binary | Digits
            | Divisors | PrimeFactors | Zeckendorf | CodeDigits | StandardCode => {
                let item = operands[0].ty.item().cloned().unwrap_or(Type::Never);
                self.with_any_operands(operands, span, move |machine, words| {
                    collections::apply(op, words, &item, &mut machine.store)
                })
            }
        }
    }
}
