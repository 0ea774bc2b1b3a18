//! The signatures of the built-in functions and domains.

use super::typer::Typer;
use super::*;
use crate::base::Span;
use crate::base::words::counted;
use crate::syntax::Tree;
use crate::value::Type;

#[rustfmt::skip]
pub const BUILTIN_NAMES: &[&str] = &[
    "grundy", "outcome", "misere_grundy", "misere_outcome", "options", "winning_moves", "followers", "is_terminal",
    "birthday", "same", "parts", "state", "unordered", "period", "preperiod", "game",
    "all", "any", "count", "len", "sum", "product", "min", "max", "mex", "xor", "sorted", "reversed", "list", "set",
    "indices", "replace", "chars", "range", "components", "first", "zip", "enumerate", "join",
    "drawing_moves", "misere_winning_moves", "remoteness", "wins_by",
    "abs", "gcd", "lcm", "isqrt", "floor", "ceil", "bit", "bit_length", "popcount", "top_bit", "low_bit", "binary",
    "digits", "divisors", "prime_factors", "is_prime", "is_square", "valuation", "is_fibonacci", "fib", "zeckendorf",
    "floor_phi", "nim_product", "code_digits",
    "lists", "subsets", "partitions", "games", "graphs",
];

/// A function whose types do not depend on its arguments: its parameters, their types, and its result.
fn fixed(name: &str) -> Option<(Op, &'static str, Vec<Type>, Type)> {
    use Type::{Number, Outcome, Position, Text, Truth};
    let numbers = || Type::list(Number);
    let of_game = |op: GameOp, result: Type| Some((Op::Game(op), "G", vec![Position], result));
    let measure = |op: Measure, result: Type| Some((Op::Measure(op), "n", vec![Number], result));
    let of_two = |op: Arithmetic, names: &'static str| {
        Some((Op::Arithmetic(op), names, vec![Number, Number], Number))
    };
    let of_number =
        |op: CollectionOp, result: Type| Some((Op::Collection(op), "n", vec![Number], result));
    match name {
        "grundy" => of_game(GameOp::Grundy(Convention::Normal), Number),
        "outcome" => of_game(GameOp::Outcome(Convention::Normal), Outcome),
        "misere_grundy" => of_game(GameOp::Grundy(Convention::Misere), Number),
        "misere_outcome" => of_game(GameOp::Outcome(Convention::Misere), Outcome),
        "options" => of_game(GameOp::Options, Type::set(Position)),
        "winning_moves" => of_game(GameOp::WinningMoves, Type::set(Position)),
        "misere_winning_moves" => of_game(GameOp::MisereWinningMoves, Type::set(Position)),
        "drawing_moves" => of_game(GameOp::DrawingMoves, Type::set(Position)),
        "remoteness" => of_game(GameOp::Remoteness, Number),
        "join" => Some((
            Op::Collection(CollectionOp::Join),
            "strings",
            vec![Type::list(Text)],
            Text,
        )),
        "followers" => of_game(GameOp::Followers, Type::set(Position)),
        "is_terminal" => of_game(GameOp::IsTerminal, Truth),
        "birthday" => of_game(GameOp::Birthday, Number),
        "parts" => of_game(GameOp::Parts, Type::list(Position)),
        "state" => of_game(GameOp::State, numbers()),
        "unordered" => of_game(GameOp::Unordered, Position),
        "same" => Some((
            Op::Compare(Comparison::Equal),
            "G, H",
            vec![Position, Position],
            Truth,
        )),
        "game" => Some((
            Op::Game(GameOp::FromOptions),
            "[G, H]",
            vec![Type::list(Position)],
            Position,
        )),
        "isqrt" => measure(Measure::Isqrt, Number),
        "bit_length" => measure(Measure::BitLength, Number),
        "popcount" => measure(Measure::Popcount, Number),
        "top_bit" => measure(Measure::TopBit, Number),
        "low_bit" => measure(Measure::LowBit, Number),
        "fib" => measure(Measure::Fib, Number),
        "floor_phi" => measure(Measure::FloorPhi, Number),
        "is_prime" => measure(Measure::IsPrime, Truth),
        "is_square" => measure(Measure::IsSquare, Truth),
        "is_fibonacci" => measure(Measure::IsFibonacci, Truth),
        "bit" => of_two(Arithmetic::Bit, "n, i"),
        "valuation" => of_two(Arithmetic::Valuation, "n, p"),
        "nim_product" => of_two(Arithmetic::NimProduct, "a, b"),
        "binary" => of_number(CollectionOp::Binary, Text),
        "divisors" => of_number(CollectionOp::Divisors, Type::Range),
        "prime_factors" => of_number(CollectionOp::PrimeFactors, numbers()),
        "zeckendorf" => of_number(CollectionOp::Zeckendorf, numbers()),
        "digits" => Some((
            Op::Collection(CollectionOp::Digits),
            "n, base",
            vec![Number, Number],
            numbers(),
        )),
        "chars" => Some((
            Op::Collection(CollectionOp::Chars),
            "s",
            vec![Text],
            Type::list(Text),
        )),
        "code_digits" => Some((
            Op::Collection(CollectionOp::CodeDigits),
            "code",
            vec![Text],
            numbers(),
        )),
        _ => None,
    }
}

/// Each built-in function, with its parameters where they are fixed.
pub fn builtins() -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
    let parameters = |name: &str| Some(fixed(name)?.1);
    BUILTIN_NAMES
        .iter()
        .map(move |&name| (name, parameters(name)))
}

impl Typer<'_> {
    pub fn builtin(&mut self, name: &str, arguments: &[Tree], span: &Span) -> Expr {
        if let Some((op, parameters, types, result)) = fixed(name) {
            if arguments.len() != types.len() {
                let wanted = counted(types.len() as u64, "argument");
                return self.wrong_count(
                    &format!("{name}({parameters})"),
                    &wanted,
                    arguments.len(),
                    span,
                );
            }
            if op == Op::Game(GameOp::Unordered) {
                // It sorts nim heaps, and writes the empty sum as `nim()`.
                let no_heaps = self.literal(&[], span);
                self.nim(no_heaps, span);
            }
            let operand = |(tree, ty): (&Tree, &Type)| {
                let operand = self.value(tree);
                self.convert(operand, ty)
            };
            return Expr::op(
                op,
                arguments
                    .iter()
                    .zip(&types)
                    .map(operand)
                    .collect::<Vec<_>>(),
                result,
                span,
            );
        }
        let (usage, wanted) = match (name, arguments) {
            ("sum" | "product" | "min" | "max" | "mex" | "xor" | "gcd" | "lcm", _)
            | ("all" | "any" | "count", [_]) => {
                return self.reduce(name, arguments, span);
            }
            ("set" | "list", []) => {
                let empty = self.literal(&[], span);
                return if name == "set" {
                    Self::to_set(empty, span)
                } else {
                    empty
                };
            }
            ("len" | "sorted" | "reversed" | "list" | "set" | "indices", [collection]) => {
                return self.reshape(name, collection, span);
            }
            ("abs" | "floor" | "ceil", [operand]) => return self.round(name, operand, span),
            ("period" | "preperiod", [rule]) => return self.period(name, rule, span),
            ("replace", [list, index, item]) => return self.replace(list, index, item, span),
            ("range", [_] | [_, _] | [_, _, _]) => return self.python_range(arguments, span),
            ("lists" | "subsets", [_] | [_, _])
            | ("partitions", [] | [_, _])
            | ("games" | "graphs", [] | [_]) => {
                return self.domain(name, arguments, span);
            }
            ("components", [vertices, edges]) => return self.components(vertices, edges, span),
            ("first", [items]) => return self.first(items, span),
            ("zip" | "enumerate", _) => return self.listed_pairs(name, arguments, span),
            ("wins_by", [start, strategy]) => return self.wins_by(start, strategy, span),
            ("wins_by", _) => ("G, strategy", "2 arguments"),
            ("components", _) => ("vertices, edges", "2 arguments"),
            ("replace", _) => ("xs, i, v", "3 arguments"),
            ("range", _) => ("start, stop, step", "1 to 3 arguments"),
            ("lists" | "subsets", _) => ("items, lengths", "1 or 2 arguments"),
            ("partitions", _) => ("rows, columns", "0 or 2 arguments"),
            ("games" | "graphs", _) => ("n", "0 or 1 arguments"),
            ("abs" | "floor" | "ceil", _) => ("x", "1 argument"),
            ("period" | "preperiod", _) => ("rule", "1 argument"),
            _ => ("xs", "1 argument"),
        };
        self.wrong_count(&format!("{name}({usage})"), wanted, arguments.len(), span)
    }

    fn reshape(&mut self, name: &str, tree: &Tree, span: &Span) -> Expr {
        let (collection, item) = self.collection(tree);
        let apply = |op: CollectionOp, collection: Expr, ty: Type| {
            Expr::op(Op::Collection(op), [collection], ty, span)
        };
        match name {
            "len" => apply(CollectionOp::Len, collection, Type::Number),
            "sorted" => apply(CollectionOp::Sorted, collection, Type::list(item)),
            "reversed" => apply(CollectionOp::Reversed, collection, Type::list(item)),
            "list" => Expr {
                ty: Type::list(item),
                ..collection
            },
            "set" => Self::to_set(collection, span),
            _ => Self::range_below(
                Expr::number(0, span),
                apply(CollectionOp::Len, collection, Type::Number),
                span,
            ),
        }
    }

    pub fn range_below(start: Expr, stop: Expr, span: &Span) -> Expr {
        let last = Expr::arithmetic(Arithmetic::Subtract, stop, Expr::number(1, span), span);
        Expr::op(
            Op::Domain(DomainOp::Range),
            [start, last],
            Type::Range,
            span,
        )
    }

    fn python_range(&mut self, arguments: &[Tree], span: &Span) -> Expr {
        let mut bounds: Vec<Expr> = arguments
            .iter()
            .map(|tree| self.expect(tree, &Type::Number))
            .collect();
        if let [_, _, step] = &bounds[..] {
            let ty = if step.constant().is_some_and(|step| step > 0) {
                Type::Range
            } else {
                Type::list(Type::Number)
            };
            return Expr::op(Op::Domain(DomainOp::Stepped), bounds, ty, span);
        }
        let stop = bounds.remove(bounds.len() - 1);
        Self::range_below(bounds.pop().unwrap_or(Expr::number(0, span)), stop, span)
    }

    fn round(&mut self, name: &str, tree: &Tree, span: &Span) -> Expr {
        let operand = self.value(tree);
        match (name, operand.ty == Type::Fraction) {
            ("abs", true) => Expr::op(
                Op::Fraction(FractionOp::Abs),
                [operand],
                Type::Fraction,
                span,
            ),
            ("floor", true) => Expr::op(
                Op::Fraction(FractionOp::Floor),
                [operand],
                Type::Number,
                span,
            ),
            (_, true) => Expr::op(
                Op::Fraction(FractionOp::Ceil),
                [operand],
                Type::Number,
                span,
            ),
            ("abs", false) => Expr::op(
                Op::Measure(Measure::Abs),
                [self.coerce(operand, &Type::Number)],
                Type::Number,
                span,
            ),
            (_, false) => self.coerce(operand, &Type::Number),
        }
    }

    fn period(&mut self, name: &str, tree: &Tree, span: &Span) -> Expr {
        let rule = self.value(tree);
        if rule.ty == Type::Position {
            return self.refuse(
                &tree.span,
                format!("`{name}` takes a rule, not a position"),
                "write a set such as `{1, 3, 4}` or a code such as `\"0.77\"`",
            );
        }
        let rule = if rule.ty == Type::Text {
            rule
        } else {
            self.convert(rule, &Type::set(Type::Number))
        };
        Expr::op(
            Op::Game(if name == "period" {
                GameOp::Period
            } else {
                GameOp::Preperiod
            }),
            [rule],
            Type::Number,
            span,
        )
    }

    fn replace(&mut self, list: &Tree, index: &Tree, item: &Tree, span: &Span) -> Expr {
        let (list, held, source) = self.list(list);
        let index = self.expect(index, &Type::Number);
        let item = self.whole(item);
        let joined = held.join(&item.ty).unwrap_or(held);
        let item = self.coerce(item, &joined);
        Self::like(
            &source,
            Expr::op(
                Op::Collection(CollectionOp::Replace),
                [list, index, item],
                Type::list(joined),
                span,
            ),
        )
    }

    fn components(&mut self, vertices: &Tree, edges: &Tree, span: &Span) -> Expr {
        let (vertices, vertex) = self.collection(vertices);
        let (edges, edge) = self.collection(edges);
        let end = if edge == Type::Never {
            Some(&edge)
        } else {
            edge.item()
        };
        let Some(vertex) = end.and_then(|end| end.join(&vertex)) else {
            let message = format!("expected pairs of vertices, found {}", edges.ty);
            return self.refuse(&edges.span, message, "write each edge as `[a, b]`");
        };
        let operands = [Self::to_set(vertices, span), edges];
        Expr::op(
            Op::Collection(CollectionOp::Components),
            operands,
            Type::list(Type::set(vertex)),
            span,
        )
    }

    fn domain(&mut self, name: &str, arguments: &[Tree], span: &Span) -> Expr {
        let (op, item) = match name {
            "partitions" => (DomainOp::Partitions, Type::list(Type::Number)),
            "games" => (DomainOp::Games, Type::Position),
            "graphs" => (DomainOp::Graphs, Type::set(Type::list(Type::Number))),
            _ => return self.collections(name == "lists", arguments, span),
        };
        let bounds: Vec<Expr> = arguments
            .iter()
            .map(|tree| self.expect(tree, &Type::Number))
            .collect();
        Expr::op(Op::Domain(op), bounds, Type::list(item), span)
    }

    fn collections(&mut self, is_lists: bool, arguments: &[Tree], span: &Span) -> Expr {
        let (items, item) = self.collection(&arguments[0]);
        let lengths = match arguments.get(1).map(|tree| self.whole(tree)) {
            None => Expr::op(
                Op::Domain(DomainOp::Range),
                [Expr::number(0, span)],
                Type::Range,
                span,
            ),
            Some(lengths) if lengths.ty.item() == Some(&Type::Number) => lengths,
            Some(length) => {
                let length = self.coerce(length, &Type::Number);
                Expr::op(
                    Op::Collection(CollectionOp::Literal),
                    [length],
                    Type::list(Type::Number),
                    span,
                )
            }
        };
        let (op, member) = if is_lists {
            (DomainOp::Lists, Type::list(item))
        } else {
            (DomainOp::Subsets, Type::set(item))
        };
        Expr::op(Op::Domain(op), [items, lengths], Type::list(member), span)
    }
}
