//! The symbol or the name that each operation has in the language.

use super::form::*;

/// How tightly a text holds together, loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Conditional,
    Iff,
    Implies,
    Or,
    And,
    Not,
    Comparison,
    Range,
    /// The bit operators. Few readers know their order, so no other operator stands bare beside one.
    Bits,
    Sum,
    Product,
    Prefix,
    Power,
    Atom,
}

/// The symbol of an operator, or the name of a function.
pub(super) fn spelling(operator: Arithmetic) -> (&'static str, Binding) {
    match operator {
        Arithmetic::Add => ("+", Binding::Sum),
        Arithmetic::Subtract => ("-", Binding::Sum),
        Arithmetic::Multiply => ("*", Binding::Product),
        Arithmetic::Divide => ("//", Binding::Product),
        Arithmetic::Remainder => ("%", Binding::Product),
        Arithmetic::Power => ("**", Binding::Power),
        Arithmetic::Or => ("|", Binding::Bits),
        Arithmetic::Xor => ("xor", Binding::Bits),
        Arithmetic::And => ("&", Binding::Bits),
        Arithmetic::ShiftLeft => ("<<", Binding::Bits),
        Arithmetic::ShiftRight => (">>", Binding::Bits),
        Arithmetic::Min => ("min", Binding::Atom),
        Arithmetic::Max => ("max", Binding::Atom),
        Arithmetic::Gcd => ("gcd", Binding::Atom),
        Arithmetic::Lcm => ("lcm", Binding::Atom),
        Arithmetic::Bit => ("bit", Binding::Atom),
        Arithmetic::Valuation => ("valuation", Binding::Atom),
        Arithmetic::NimProduct => ("nim_product", Binding::Atom),
    }
}

impl Comparison {
    pub fn symbol(self) -> &'static str {
        match self {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            Comparison::Less => "<",
            Comparison::LessOrEqual => "<=",
            Comparison::Greater => ">",
            Comparison::GreaterOrEqual => ">=",
            Comparison::In => "in",
            Comparison::NotIn => "not in",
        }
    }
}

impl Arithmetic {
    /// Its symbol, or the name of its function.
    pub fn name(self) -> &'static str {
        spelling(self).0
    }
}

impl CollectionOp {
    /// The function that it is written as. Where the language has a sign for it, this is a word for readers.
    pub fn name(self) -> &'static str {
        match self {
            CollectionOp::Literal => "list",
            CollectionOp::ToSet | CollectionOp::ToSetExactly => "set",
            CollectionOp::Concatenate => "concatenate",
            CollectionOp::Repeat => "repeat",
            CollectionOp::SetAlgebra(operator) => operator.name(),
            CollectionOp::Subset => "is_subset",
            CollectionOp::Substring => "is_substring",
            CollectionOp::StandardCode => "code",
            CollectionOp::Index => "item",
            CollectionOp::Slice(_) => "slice",
            CollectionOp::Replace => "replace",
            CollectionOp::Len => "len",
            CollectionOp::Sorted => "sorted",
            CollectionOp::Reversed => "reversed",
            CollectionOp::Components => "components",
            CollectionOp::Chars => "chars",
            CollectionOp::Join => "join",
            CollectionOp::Binary => "binary",
            CollectionOp::Digits => "digits",
            CollectionOp::Divisors => "divisors",
            CollectionOp::PrimeFactors => "prime_factors",
            CollectionOp::Zeckendorf => "zeckendorf",
            CollectionOp::CodeDigits => "code_digits",
        }
    }
}

impl DomainOp {
    pub fn name(self) -> &'static str {
        match self {
            DomainOp::Range => "..",
            DomainOp::Stepped => "range",
            DomainOp::Lists => "lists",
            DomainOp::Subsets => "subsets",
            DomainOp::Partitions => "partitions",
            DomainOp::Games => "games",
            DomainOp::Graphs => "graphs",
        }
    }

    /// The operands, without a length that may be anything.
    pub fn written(self, operands: &[Expr]) -> &[Expr] {
        let has_any_length = matches!(self, DomainOp::Lists | DomainOp::Subsets)
            && operands[1] == Expr::range(0, None);
        if has_any_length {
            &operands[..1]
        } else {
            operands
        }
    }
}

impl Measure {
    pub fn name(self) -> &'static str {
        match self {
            Measure::Abs => "abs",
            Measure::Isqrt => "isqrt",
            Measure::BitLength => "bit_length",
            Measure::Popcount => "popcount",
            Measure::TopBit => "top_bit",
            Measure::LowBit => "low_bit",
            Measure::Fib => "fib",
            Measure::FloorPhi => "floor_phi",
            Measure::IsPrime => "is_prime",
            Measure::IsSquare => "is_square",
            Measure::IsFibonacci => "is_fibonacci",
        }
    }
}

impl GameOp {
    pub fn name(self) -> &'static str {
        match self {
            GameOp::Grundy(Convention::Normal) => "grundy",
            GameOp::Grundy(Convention::Misere) => "misere_grundy",
            GameOp::Outcome(Convention::Normal) => "outcome",
            GameOp::Outcome(Convention::Misere) => "misere_outcome",
            GameOp::Options => "options",
            GameOp::WinningMoves => "winning_moves",
            GameOp::MisereWinningMoves => "misere_winning_moves",
            GameOp::DrawingMoves => "drawing_moves",
            GameOp::Remoteness => "remoteness",
            GameOp::Followers => "followers",
            GameOp::IsTerminal => "is_terminal",
            GameOp::Birthday => "birthday",
            GameOp::Parts => "parts",
            GameOp::State => "state",
            GameOp::Unordered => "unordered",
            GameOp::Add => "sum",
            GameOp::FromOptions => "game",
            GameOp::Period => "period",
            GameOp::Preperiod => "preperiod",
        }
    }
}
