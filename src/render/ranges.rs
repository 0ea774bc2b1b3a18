//! Writes long runs of consecutive numbers as ranges, as the language allows inside a set.

use crate::base::words::joined;

const SHORTEST_RANGE: usize = 5;

/// `0, 1, 2, 3, 4, 7` as `0..4, 7`. The numbers ascend.
pub fn with_ranges(numbers: &[u64]) -> String {
    let runs = numbers.chunk_by(|one, next| one + 1 == *next);
    let text = |run: &[u64]| match run {
        [first, .., last] if run.len() >= SHORTEST_RANGE => format!("{first}..{last}"),
        short => joined(short, ", "),
    };
    joined(runs.map(text), ", ")
}

/// The text of a position, with ranges in its sets of numbers. One that holds a string stays as it is.
pub fn position_with_ranges(position: &str) -> String {
    if position.contains('"') {
        return position.to_owned();
    }
    let shorten = |after_brace: &str| {
        let (members, rest) = after_brace.split_once('}')?;
        let numbers: Result<Vec<u64>, _> = members.split(", ").map(str::parse).collect();
        Some(format!("{}}}{rest}", with_ranges(&numbers.ok()?)))
    };
    let pieces = position.split('{');
    joined(
        pieces.map(|piece| shorten(piece).unwrap_or_else(|| piece.to_owned())),
        "{",
    )
}
