//! Refuses what parses, but may not mean what its writer meant.

use super::{Binary, Comparison, Node, Tree};
use crate::base::Diagnostic;

pub fn refuse_two_readings(tree: &Tree) -> Result<(), Diagnostic> {
    let spellings = match &tree.node {
        Node::Binary(operator, left, right) => loose_mod(*operator, left, right),
        Node::Chain(first, links) => {
            refuse_chain(tree, links)?;
            congruence(first, links)
        }
        _ => None,
    };
    match spellings {
        Some([one, other]) => Err(Diagnostic::at(&tree.span, "this `mod` reads two ways")
            .help(format!("write `{one}` or `{other}`"))),
        None => Ok(()),
    }
}

fn mod_operands(tree: &Tree) -> Option<(&Tree, &Tree)> {
    match &tree.node {
        Node::Binary(Binary::Mod, value, modulus) => Some((value, modulus)),
        _ => None,
    }
}

/// In mathematics `mod` may take in a whole sum on either side, where `%` takes one factor.
fn loose_mod(operator: Binary, left: &Tree, right: &Tree) -> Option<[String; 2]> {
    if matches!(
        operator,
        Binary::Iff | Binary::Implies | Binary::Or | Binary::And
    ) {
        return None;
    }
    mod_operands(left).or(mod_operands(right))?;
    let symbol = left.span.gap_before(&right.span).text();
    if let Some((value, modulus)) = mod_operands(right) {
        let left = left.span.text();
        let value = value.span.text();
        let modulus = modulus.span.text();
        return Some([
            format!("({left} {symbol} {value}) % {modulus}"),
            format!("{left} {symbol} ({value} % {modulus})"),
        ]);
    }
    let (value, modulus) = mod_operands(left)?;
    let value = value.span.text();
    let modulus = modulus.span.text();
    let right = right.span.text();
    Some([
        format!("({value} % {modulus}) {symbol} {right}"),
        format!("{value} % ({modulus} {symbol} {right})"),
    ])
}

/// `a == b mod m` is either a congruence or an equation with a remainder.
fn congruence(first: &Tree, links: &[(Comparison, Tree)]) -> Option<[String; 2]> {
    let lefts = [first].into_iter().chain(links.iter().map(|link| &link.1));
    lefts.zip(links).find_map(|(left, (comparison, right))| {
        let symbol = match comparison {
            Comparison::Equal => "==",
            Comparison::NotEqual => "!=",
            _ => return None,
        };
        let (value, modulus) = mod_operands(right)?;
        let modulus = modulus.span.text();
        if mod_operands(left).is_some_and(|(_, other)| other.span.text() == modulus) {
            return None;
        }
        let factor = if matches!(left.node, Node::Binary(..)) {
            format!("({})", left.span.text())
        } else {
            left.span.text()
        };
        let right = format!("{} % {modulus}", value.span.text());
        Some([
            format!("{factor} % {modulus} {symbol} {right}"),
            format!("{} {symbol} {right}", left.span.text()),
        ])
    })
}

fn refuse_chain(whole: &Tree, links: &[(Comparison, Tree)]) -> Result<(), Diagnostic> {
    let refuse = |help: &str| {
        Err(Diagnostic::at(&whole.span, "this chain of comparisons reads two ways").help(help))
    };
    let is_equation =
        |link: &(Comparison, Tree)| matches!(link.0, Comparison::Equal | Comparison::NotEqual);
    let is_membership =
        |link: &(Comparison, Tree)| matches!(link.0, Comparison::In | Comparison::NotIn);
    let middles = &links[..links.len() - 1];
    if middles.iter().any(|link| {
        matches!(
            link.1.node,
            Node::Binary(Binary::Xor | Binary::BitOr | Binary::BitAnd, ..)
        )
    }) {
        return refuse(
            "add parentheses: `(x == 1) xor (y == 2)` joins two conditions, `x == (1 xor y) == 2` is a chain",
        );
    }
    if links
        .iter()
        .filter(|link| link.0 == Comparison::NotEqual)
        .count()
        > 1
    {
        return refuse(
            "add parentheses, as in `(a != b) != c`, or write `a != b and b != c and a != c`",
        );
    }
    let equates_conditions = links.windows(3).any(|three| {
        is_equation(&three[1])
            && (three[1].0 == Comparison::NotEqual
                || !is_equation(&three[0]) && !is_equation(&three[2]))
    });
    if equates_conditions
        || links
            .windows(2)
            .any(|two| is_membership(&two[0]) && is_equation(&two[1]))
    {
        return refuse("add parentheses round each condition, or join them with `iff` or `and`");
    }
    Ok(())
}
