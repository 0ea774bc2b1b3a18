//! Printed values as mathematics: numbers, lists, sets and positions.

use super::Math;
use super::terms::function_name;

/// The text of a sign, and its symbol.
const SIGNS: &[(&str, &str)] = &[
    ("..", ".."),
    ("(", "("),
    (")", ")"),
    ("[", "["),
    ("]", "]"),
    ("{", "{"),
    ("}", "}"),
    ("/", "/"),
    ("-", "−"),
    ("*", "∗"),
];

/// The length of the string literal that the text begins with.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let mut closes = |c: char| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && c == '\\';
        !was_escaped && c == '"'
    };
    let end = text.char_indices().skip(1).find(|own| closes(own.1));
    end.map_or(text.len(), |own| own.0 + 1)
}

/// The first token of the text, and its length.
fn token(text: &str, first: char) -> (Math, usize) {
    let is_in_name = |c: char| c.is_alphanumeric() || c == '_';
    if let Some((sign, symbol)) = SIGNS.iter().find(|own| text.starts_with(own.0)) {
        (Math::Symbol(symbol), sign.len())
    } else if text.starts_with(", ") {
        (Math::Comma, 2)
    } else if text.starts_with(" + ") {
        (Math::infix("+"), 3)
    } else if first == '"' {
        let literal = &text[..string_length(text)];
        let inside = literal[1..]
            .strip_suffix('"')
            .filter(|own| !own.contains('\\'));
        let math = inside.map_or(Math::Code(literal.to_owned()), |own| {
            Math::Text(own.to_owned())
        });
        (math, literal.len())
    } else if is_in_name(first) {
        let (name, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
        let math = if rest.starts_with('(') {
            function_name(name)
        } else {
            Math::Name(name.to_owned())
        };
        (math, name.len())
    } else {
        (first.to_string().into(), first.len_utf8())
    }
}

impl Math {
    /// A value as `eval` prints it, or a piece of one.
    pub fn value(text: &str) -> Math {
        let (mut parts, mut rest) = (Vec::new(), text.trim());
        while let Some(first) = rest.chars().next() {
            let (part, length) = token(rest, first);
            parts.push(part);
            rest = &rest[length..];
        }
        Math::Written(text.to_owned(), Box::new(Math::Row(parts)))
    }
}
