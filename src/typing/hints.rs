//! What to write for what people type by habit. A hint, when followed, must give what was meant.

use super::form::{Arithmetic, Expr, Kind, Op};

/// Names from other books and languages. They come before near spellings, which may mean something else.
const HABITS: &[(&[&str], &str)] = &[
    (
        &["sqrt", "phi", "golden_ratio"],
        "there are no floats: `floor_phi(n)` is n·φ rounded down, for the golden ratio φ; \
         a square root that is rounded down at once is `isqrt(n)`",
    ),
    (
        &["nimber"],
        "write `grundy(G)` for the value of a position, or `*n` for a nim heap",
    ),
    (
        &[
            "sg",
            "SG",
            "nim_value",
            "nimvalue",
            "sprague_grundy",
            "grundy_value",
            "grundy_number",
        ],
        "write `grundy(G)`",
    ),
    (&["nim_sum", "nimsum", "nim_add"], "write `xor(a, b)`"),
    (
        &["nim_mul", "nim_mult", "nim_times", "nimmul"],
        "write `nim_product(a, b)`",
    ),
    (&["moves", "successors", "children"], "write `options(G)`"),
    (&["pow", "power"], "write `(a)**(b)`"),
    (&["bin"], "write `binary(n)`"),
    (
        &["log", "log2", "lg"],
        "there are no floats: `(bit_length(n) - 1)` is the logarithm to base 2, rounded down",
    ),
    (
        &["int", "round"],
        "say which way to round, with `floor(x)` or `ceil(x)`",
    ),
    (&["sort"], "write `sorted(xs)`"),
    (&["size", "length"], "write `len(xs)`"),
    (&["is_even", "even"], "write `(n % 2 == 0)`"),
    (&["is_odd", "odd"], "write `(n % 2 == 1)`"),
    (&["is_p", "is_P", "is_losing"], "write `(outcome(G) == P)`"),
    (&["is_n", "is_N", "is_winning"], "write `(outcome(G) == N)`"),
];

pub fn for_unknown_name(name: &str) -> Option<&'static str> {
    HABITS
        .iter()
        .find(|(names, _)| names.contains(&name))
        .map(|(_, hint)| *hint)
}

/// The expression as typed, in parentheses unless it is one word.
fn as_operand(expr: &Expr) -> String {
    let text = expr.span.text();
    if text.chars().all(|c| c.is_alphanumeric() || c == '_') {
        text
    } else {
        format!("({text})")
    }
}

pub fn for_number_as_truth(number: &Expr) -> String {
    let nonzero = format!("{} != 0", as_operand(number));
    match &number.kind {
        Kind::Op(Op::Arithmetic(Arithmetic::Or), operands) => {
            let [divisor, multiple] = [0, 1].map(|side| as_operand(&operands[side]));
            format!("`|` is the bitwise or; for “divides”, write `{multiple} % {divisor} == 0`")
        }
        _ => format!("compare it, as in `{nonzero}`"),
    }
}

/// For a comparison of an outcome with something else, whose sides are typed as these texts.
pub fn for_outcome_comparison(sides: [&Expr; 2]) -> String {
    let hides_outcome = |side: &&&Expr| {
        side.constant().is_none() && ["N", "P", "D"].contains(&side.span.text().as_str())
    };
    match sides
        .iter()
        .find(hides_outcome)
        .map(|side| side.span.text())
    {
        Some(name) => {
            format!(
                "your own `{name}` hides the outcome {name}: rename it, to `{}` say",
                name.to_lowercase()
            )
        }
        None => "an outcome is `N`, `P` or `D`, with no quotes; `grundy` gives a number".to_owned(),
    }
}
