//! Text to tokens. Every spelling that people type by habit becomes its plain token here.

use std::ops::Range;
use std::sync::Arc;

use super::strings::{closing_quote, read_string};
use crate::base::literal::{is_fragile, string_literal};
use crate::base::{Diagnostic, Source, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Number(i64),
    Text(String),
    Name(String),
    /// Punctuation or a reserved word, in its plain spelling.
    Symbol(&'static str),
    End,
}

/// Words that cannot be names. `xor`, `mod`, `implies` and `iff` are operators only after an operand.
const RESERVED: [&str; 7] = ["if", "else", "for", "in", "not", "and", "or"];

/// Longer spellings come before their prefixes.
#[rustfmt::skip]
const SPELLINGS: &[(&str, &str)] = &[
    ("<==>", "iff"), ("<=>", "iff"), ("⇔", "iff"), ("⟺", "iff"), ("↔", "iff"),
    ("==>", "implies"), ("=>", "implies"), ("⇒", "implies"), ("⟹", "implies"),
    ("&&", "and"), ("∧", "and"), ("||", "or"), ("∨", "or"), ("¬", "not"),
    ("==", "=="), ("=\u{338}", "!="), ("\u{338}=", "!="), ("=", "=="), ("!=", "!="), ("≠", "!="),
    ("<<", "<<"), (">>", ">>"), ("<=", "<="), ("≤", "<="), ("⩽", "<="), ("⊆", "<="),
    (">=", ">="), ("≥", ">="), ("⩾", ">="), ("⊇", ">="), ("<", "<"), (">", ">"),
    ("∈\u{338}", "not in"), ("∈", "in"), ("∉", "not in"), ("⊕", "xor"), ("⨁", "xor"),
    ("|", "|"), ("∪", "|"), ("&", "&"), ("∩", "&"), ("+", "+"), ("-", "-"), ("−", "-"), ("–", "-"),
    ("**", "**"), ("*", "*"), ("∗", "*"), ("×", "*"), ("·", "*"), ("⋅", "*"),
    ("//", "//"), ("/", "/"), ("%", "%"), ("..", ".."), (",", ","), (":", ":"),
    ("(", "("), (")", ")"), ("[", "["), ("]", "]"), ("{", "{"), ("}", "}"),
];

/// Spellings with no single meaning, and what to write. They are tried before `SPELLINGS`.
const REFUSED: &[(&str, &str)] = &[
    ("^", "write `**` for a power or `xor` for the nim-sum"),
    ("...", "write a range with two dots, as in `1..n`"),
    ("…", "write a range with two dots, as in `1..n`"),
    ("<->", "write `iff`"),
    ("->", "write `implies`"),
    ("=<", "write `<=`"),
    ("<>", "write `!=`"),
    ("≡", "write a congruence as `(a - b) % m == 0`"),
    ("∣", "for “d divides n”, write `n % d == 0`"),
    ("∤", "for “d does not divide n”, write `n % d != 0`"),
    (
        "~",
        "for the bits of a that are not in b, write `(a - (a & b))`; for a condition, `not`; for equivalent games, `grundy(G) == grundy(H)`",
    ),
    (
        "√",
        "there are no floats: `floor_phi(n)` is n·φ rounded down; a square root that is rounded down at once is `isqrt(n)`",
    ),
    (
        "#",
        "write `len(xs)` for a size; a comment needs a space on each side of its `#`, outside quotes",
    ),
    ("⌊", "write `floor(…)`"),
    ("⌈", "write `ceil(…)`"),
    ("⊗", "write `nim_product(a, b)`"),
    ("∞", "write `1..` for a range with no end"),
    ("∅", "write `{}`"),
    (";", "join conditions with `and`"),
];

pub fn tokenize(source: &Arc<Source>) -> Result<Vec<(Token, Span)>, Diagnostic> {
    let text = &source.text;
    let mut tokens = Vec::new();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        if first.is_whitespace() || matches!(first, '\u{200b}' | '\u{feff}' | '\u{2061}') {
            start += first.len_utf8();
            continue;
        }
        let span = |bytes: Range<usize>| Span::new(source, start + bytes.start..start + bytes.end);
        let rest = &text[start..];
        let (token, length) = if let Some(closing) = closing_quote(first) {
            let (string, length) = read_string(rest, [first, closing], &span)?;
            (Token::Text(string), length)
        } else {
            next_token(rest, first, &|length| span(0..length))?
        };
        tokens.push((token, span(0..length)));
        start += length;
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, Span::new(source, end..end)));
    Ok(tokens)
}

/// The bytes of each string literal, with its quotes.
pub fn string_places(expression: &str) -> Vec<Range<usize>> {
    let tokens = tokenize(&Source::new("", expression.to_owned())).unwrap_or_default();
    let is_string = |(token, _): &&(Token, Span)| matches!(token, Token::Text(_));
    let strings = tokens.iter().filter(is_string);
    strings.map(|(_, span)| span.bytes()).collect()
}

/// The expression, with escapes for whatever in its strings would not survive in a file.
pub fn with_sturdy_strings(expression: &str) -> String {
    let mut text = expression.to_owned();
    let tokens = tokenize(&Source::new("", text.clone())).unwrap_or_default();
    for (token, span) in tokens.iter().rev() {
        if let Token::Text(string) = token
            && expression[span.bytes()].contains(is_fragile)
        {
            text.replace_range(span.bytes(), &string_literal(string));
        }
    }
    text
}

type Lexed = Result<(Token, usize), Diagnostic>;

fn next_token(rest: &str, first: char, span: &dyn Fn(usize) -> Span) -> Lexed {
    if first.is_ascii_digit()
        || (first == '.' && rest[1..].starts_with(|c: char| c.is_ascii_digit()))
    {
        return number(rest, span);
    }
    if starts_name(first) {
        return Ok(word(rest));
    }
    if let Some((typed, help)) = REFUSED.iter().find(|(typed, _)| rest.starts_with(typed)) {
        return Err(Diagnostic::at(
            &span(typed.len()),
            format!("`{typed}` is not an operator here"),
        )
        .help(*help));
    }
    if let Some((typed, plain)) = SPELLINGS.iter().find(|(typed, _)| rest.starts_with(typed)) {
        return Ok((Token::Symbol(plain), typed.len()));
    }
    let help = match first {
        '!' | '~' => "write `not` to negate a condition",
        '.' => "write functions first, as in `len(xs)`, and ranges with two dots",
        _ if is_superscript(first) => "write a power as `n**2`",
        _ => "remove it, or spell it in plain characters",
    };
    let message = format!("unexpected character `{}`", first.escape_debug());
    Err(Diagnostic::at(&span(first.len_utf8()), message).help(help))
}

fn is_superscript(c: char) -> bool {
    matches!(c, '²' | '³' | '¹' | '\u{2070}'..='\u{207f}' | '\u{1d2c}'..='\u{1d61}')
}

fn starts_name(c: char) -> bool {
    c == '_' || (c.is_alphabetic() && !is_superscript(c))
}

fn continues_name(c: char) -> bool {
    let is_accent = matches!(c, '\u{300}'..='\u{336}');
    starts_name(c) || c.is_ascii_digit() || is_accent || matches!(c, '₀'..='₉')
}

fn name_length(rest: &str) -> usize {
    rest.find(|c| !continues_name(c)).unwrap_or(rest.len())
}

/// PDFs set variables in the italic letters of Unicode's mathematical alphabets.
fn plain_letter(c: char) -> char {
    const LETTERS: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    match c {
        '\u{1d400}'..='\u{1d49b}' => char::from(LETTERS[(c as usize - 0x1d400) % 52]),
        'ℎ' => 'h',
        _ => c,
    }
}

fn word(rest: &str) -> (Token, usize) {
    let length = name_length(rest);
    let name: String = rest[..length].chars().map(plain_letter).collect();
    let token = RESERVED
        .iter()
        .find(|word| **word == name)
        .map_or(Token::Name(name), |word| Token::Symbol(word));
    (token, length)
}

fn number(rest: &str, span: &dyn Fn(usize) -> Span) -> Lexed {
    let length = name_length(rest);
    let (typed, after) = rest.split_at(length);
    if after.starts_with('.') && !after.starts_with("..") {
        let decimal = &rest[..length + 1 + name_length(&after[1..])];
        let help = format!("write the code in quotes, `\"{decimal}\"`, or a fraction as `a/b`");
        return Err(
            Diagnostic::at(&span(decimal.len()), "there are no decimal numbers").help(help),
        );
    }
    let refuse =
        |message: &str, help: String| Err(Diagnostic::at(&span(length), message).help(help));
    let (radix, digits) = match typed.get(..2) {
        Some("0b" | "0B") => (2, &typed[2..]),
        Some("0o" | "0O") => (8, &typed[2..]),
        Some("0x" | "0X") => (16, &typed[2..]),
        _ => (10, typed),
    };
    if radix == 10
        && let Some(letter) = typed.find(|c: char| !c.is_ascii_digit() && c != '_')
    {
        let (factor, name) = typed.split_at(letter);
        return match name
            .strip_prefix(['e', 'E'])
            .filter(|power| power.parse::<u32>().is_ok())
        {
            Some(power) => refuse(
                "there are no floating-point numbers",
                format!("write `{factor}*10**{power}`"),
            ),
            None => refuse(
                "a product needs its `*`",
                format!("write `{factor}*{name}`"),
            ),
        };
    }
    let digits = digits.replace('_', "");
    if digits.is_empty() || !digits.chars().all(|c| c.is_digit(radix)) {
        return refuse(
            "this is not a number",
            "write numbers as `12`, `1_000` or `0b1010`".to_owned(),
        );
    }
    if radix == 10 && digits.len() > 1 && digits.starts_with('0') {
        return refuse(
            "a number cannot start with 0",
            "write thousands as `1_000` and binary as `0b011`".to_owned(),
        );
    }
    match i64::from_str_radix(&digits, radix) {
        Ok(value) => Ok((Token::Number(value), length)),
        Err(_) => refuse(
            "this number does not fit in 64 bits",
            "keep numbers below the limit of 2**63".to_owned(),
        ),
    }
}
