//! Each operator of the language, as Lean or `Operators.lean` has it.

use super::needs::{constant_members, indexed_by, item_type};
use super::term::{Binding, Exported, Term};
use super::writer::{Writer, has_order};
use crate::typing::{
    Arithmetic, CollectionOp, Comparison, Convention, DomainOp, Expr, Fold, GameOp, Kind, Measure,
    Op, Program,
};
use crate::value::Type;

/// Whether some game of the program can end in a win or a draw for the player to move.
pub fn has_endings(program: &Program) -> bool {
    let mut games = program.games.iter();
    games.any(|game| game.endings.has_other_results())
}

pub fn makes_compound_position(expr: &Expr) -> bool {
    match expr.kind {
        Kind::Op(Op::Game(GameOp::Add | GameOp::FromOptions) | Op::Domain(DomainOp::Games), _) => {
            true
        }
        Kind::Fold(Fold::Sum, _) => expr.ty == Type::Position,
        _ => false,
    }
}

/// Lean's `/` and `%` round as Python's do only where the divisor is positive.
fn is_evidently_positive(divisor: &Expr) -> bool {
    let base = divisor.operands_of(Op::Arithmetic(Arithmetic::Power));
    let constant = base.map_or(divisor, |operands| &operands[0]).constant();
    constant.is_some_and(|constant| constant > 0)
}

impl Writer<'_> {
    pub fn operation(&mut self, expr: &Expr, op: Op, operands: &[Expr]) -> Exported<Term> {
        // A string is only ever passed on, or compared.
        let reads_a_string = operands.first().is_some_and(|first| first.ty == Type::Text);
        match op {
            Op::Arithmetic(operator) => self.arithmetic(expr, operator, operands),
            Op::Measure(
                measure @ (Measure::Abs
                | Measure::Isqrt
                | Measure::BitLength
                | Measure::Popcount
                | Measure::TopBit
                | Measure::LowBit),
            ) => Ok(Term::call(measure.name(), self.values(operands)?)),
            Op::Compare(comparison) => self.comparison(expr, comparison, operands),
            Op::In => self.membership(" ∈ ", operands),
            // The library's octal game has the digits for its argument already.
            Op::Collection(CollectionOp::CodeDigits) if expr.span.is_in_library() => {
                self.value(&operands[0])
            }
            Op::Collection(CollectionOp::Literal) => Ok(Term::list(&self.values(operands)?)),
            Op::Collection(op) if !reads_a_string => self.collection(expr, op, operands),
            Op::Domain(DomainOp::Range) if operands.len() == 2 => match indexed_by(expr) {
                Some(list) if list.ty != Type::Text => {
                    Ok(Term::call("indices", [self.counted_items(list)?]))
                }
                _ => self.infix(" ..= ", Binding::Range, operands),
            },
            Op::Domain(DomainOp::Lists) => {
                let [items, lengths] =
                    [&operands[0], &operands[1]].map(|each| self.typed_value(each));
                Ok(Term::call("lists", [items?, lengths?]).unordered_if(true))
            }
            Op::Game(op) => self.game_operation(expr, op, operands),
            _ => Err(self.lacks(expr)),
        }
    }

    fn infix(&mut self, symbol: &str, binding: Binding, sides: &[Expr]) -> Exported<Term> {
        let left = self.value(&sides[0])?;
        Ok(left.infix(symbol, binding, &self.value(&sides[1])?))
    }

    fn arithmetic(&mut self, expr: &Expr, operator: Arithmetic, sides: &[Expr]) -> Exported<Term> {
        let is_positive = is_evidently_positive(&sides[1]);
        let function = match operator {
            Arithmetic::Subtract if sides[0].constant() == Some(0) => {
                let operand = self.value(&sides[1])?;
                let text = format!("-{}", operand.above(Binding::Prefix));
                return Ok(Term::new(text, Binding::Prefix).typed_if(operand.is_typed));
            }
            Arithmetic::Add => return self.infix(" + ", Binding::Sum, sides),
            Arithmetic::Subtract => return self.infix(" - ", Binding::Sum, sides),
            Arithmetic::Multiply => return self.infix(" * ", Binding::Product, sides),
            Arithmetic::Divide if is_positive => return self.infix(" / ", Binding::Product, sides),
            Arithmetic::Remainder if is_positive => {
                return self.infix(" % ", Binding::Product, sides);
            }
            Arithmetic::Xor => return self.infix(" ^^^ ", Binding::Bits, sides),
            Arithmetic::And => return self.infix(" &&& ", Binding::Bits, sides),
            Arithmetic::Or => return self.infix(" ||| ", Binding::Bits, sides),
            Arithmetic::Divide => "Int.fdiv",
            Arithmetic::Remainder => "Int.fmod",
            Arithmetic::Power => "power",
            Arithmetic::Gcd => "gcd",
            Arithmetic::Min | Arithmetic::Max => {
                let name = if operator == Arithmetic::Min {
                    "min"
                } else {
                    "max"
                };
                return Ok(Term::call(name, self.alike(&sides[0], &sides[1])?));
            }
            _ => return Err(self.lacks(expr)),
        };
        Ok(Term::call(function, self.values(sides)?))
    }

    /// Two values of one type, of which at least one shows it.
    fn alike(&mut self, left: &Expr, right: &Expr) -> Exported<[Term; 2]> {
        let other = self.value(right)?;
        let one = self.value(left)?;
        let one = if other.is_typed {
            one
        } else {
            one.typed(&left.ty)?
        };
        Ok([one, other])
    }

    /// mexcheck's sums are flat and its options are sets, so it takes for one some positions that differ in Lean.
    pub fn require_equality(&self, ty: &Type) -> Exported<()> {
        if *ty.innermost() == Type::Position && self.file.has_compound_positions {
            return Err("it asks whether two positions are the same, and they may be sums".into());
        }
        Ok(())
    }

    fn comparison(
        &mut self,
        expr: &Expr,
        comparison: Comparison,
        sides: &[Expr],
    ) -> Exported<Term> {
        let ty = sides[0].ty.join(&sides[1].ty).unwrap_or(Type::Never);
        self.require_equality(&ty)?;
        let symbol = match comparison {
            Comparison::Equal | Comparison::NotEqual
                if matches!(ty, Type::Truth | Type::Set(_) | Type::Range) =>
            {
                let [left, right] = [self.items(&sides[0])?, self.items(&sides[1])?];
                let same = match ty {
                    Type::Truth => left.infix(" ↔ ", Binding::Iff, &right),
                    _ => left.infix(" ≃ ", Binding::Comparison, &right),
                };
                let is_equal = comparison == Comparison::Equal;
                return Ok(if is_equal { same } else { same.negated() });
            }
            Comparison::Equal => " = ",
            Comparison::NotEqual => " ≠ ",
            Comparison::Less if has_order(&ty) => " < ",
            Comparison::LessOrEqual if has_order(&ty) => " ≤ ",
            Comparison::Greater if has_order(&ty) => " > ",
            Comparison::GreaterOrEqual if has_order(&ty) => " ≥ ",
            _ => return Err(self.lacks(expr)),
        };
        let [left, right] = self.alike(&sides[0], &sides[1])?;
        Ok(left.infix(symbol, Binding::Comparison, &right))
    }

    pub fn membership(&mut self, symbol: &str, sides: &[Expr]) -> Exported<Term> {
        let item = self.typed_value(&sides[0])?;
        let collection = self.items(&sides[1])?;
        self.require_equality(&sides[0].ty)?;
        Ok(item.infix(symbol, Binding::Comparison, &collection))
    }

    fn collection(&mut self, expr: &Expr, op: CollectionOp, operands: &[Expr]) -> Exported<Term> {
        let first = &operands[0];
        let function = match op {
            CollectionOp::ToSet | CollectionOp::ToSetExactly => {
                if let Some(members) = constant_members(first) {
                    let members: Vec<Term> = members.into_iter().map(Term::number).collect();
                    return Ok(Term::list(&members));
                }
                let items = self.items(first)?;
                let is_ascending = first.ty == Type::Range;
                return Ok(if is_ascending {
                    items
                } else {
                    self.set_of(items, expr)
                });
            }
            CollectionOp::Concatenate => {
                let [left, right] = [self.items(first)?, self.items(&operands[1])?];
                let is_unordered = left.is_unordered || right.is_unordered;
                // A list that was made from such a set has lost its length as well.
                if is_unordered && !matches!(expr.ty, Type::Set(_)) {
                    return Err(self.lacks(expr));
                }
                let joined = left.infix(" ++ ", Binding::Sum, &right);
                return Ok(joined.unordered_if(is_unordered));
            }
            CollectionOp::Subset => {
                self.require_equality(&first.ty)?;
                let [left, right] = [self.items(first)?, self.items(&operands[1])?];
                return Ok(left.infix(" ⊆ ", Binding::Comparison, &right));
            }
            CollectionOp::Len => return Ok(Term::call("len", [self.counted_items(first)?])),
            CollectionOp::Slice([has_start, has_stop, false]) => {
                return self.slice(operands, has_start, has_stop);
            }
            CollectionOp::Divisors => return Ok(Term::call("divisors", self.values(operands)?)),
            CollectionOp::Index => "item",
            CollectionOp::Replace => "replace",
            CollectionOp::Repeat => "repeated",
            CollectionOp::Reversed => "List.reverse",
            CollectionOp::Sorted if has_order(&item_type(first)) => "sorted",
            _ => return Err(self.lacks(expr)),
        };
        let arguments = [vec![self.typed_value(first)?], self.values(&operands[1..])?];
        let result = Term::call(function, arguments.concat());
        Ok(Self::read(result, &expr.ty))
    }

    fn slice(&mut self, operands: &[Expr], has_start: bool, has_stop: bool) -> Exported<Term> {
        let list = self.typed_value(&operands[0])?;
        Ok(match (has_start, has_stop) {
            (false, false) => list,
            (false, true) => Term::call("before", [list, self.value(&operands[2])?]),
            (true, false) => Term::call("onwards", [list, self.value(&operands[1])?]),
            (true, true) => Term::call(
                "between",
                [vec![list], self.values(&operands[1..3])?].concat(),
            ),
        })
    }

    fn game_operation(&mut self, expr: &Expr, op: GameOp, operands: &[Expr]) -> Exported<Term> {
        let position = &operands[0];
        match op {
            GameOp::Outcome(Convention::Normal) if has_endings(self.program) => {
                self.about_play("outcome_with_endings", position)
            }
            GameOp::Grundy(_) | GameOp::Outcome(_) => self.about_play(op.name(), position),
            GameOp::Options => Ok(self.about_play("options", position)?.unordered_if(true)),
            GameOp::IsTerminal => {
                let options = self.about_play("options", position)?;
                Ok(options.infix(" = ", Binding::Comparison, &Term::atom("[]")))
            }
            GameOp::State => {
                self.declare_state()?;
                Ok(Term::call("state", self.values(operands)?))
            }
            GameOp::Add => self.infix(" + ", Binding::Sum, operands),
            GameOp::FromOptions => {
                let game = Term::call("Position.game", [self.items(position)?]);
                game.typed_if(false).typed(&Type::Position)
            }
            _ => Err(self.lacks(expr)),
        }
    }
}
