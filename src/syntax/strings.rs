//! String literals, with Python's escapes.

use std::ops::Range;

use crate::base::{Diagnostic, Span};

const MOST_OCTAL_DIGITS: usize = 3;
const PLAIN_BACKSLASH: &str = "for a backslash, write `\\\\`";

/// The mark that ends a string, if `opening` starts one.
pub fn closing_quote(opening: char) -> Option<char> {
    match opening {
        '“' => Some('”'),
        '‘' => Some('’'),
        '"' | '\'' | '”' | '’' => Some(opening),
        _ => None,
    }
}

/// The string that starts `typed`, and its length as typed.
pub fn read_string(
    typed: &str,
    [opening, closing]: [char; 2],
    span: &dyn Fn(Range<usize>) -> Span,
) -> Result<(String, usize), Diagnostic> {
    let mut text = String::new();
    let mut at = opening.len_utf8();
    while let Some(c) = typed[at..].chars().next().filter(|&c| c != '\n') {
        let start = at;
        at += c.len_utf8();
        if c == closing {
            return Ok((text, at));
        }
        if c != '\\' {
            text.push(c);
            continue;
        }
        let (meant, length) = escape(&typed[at..]).map_err(|(message, help)| {
            Diagnostic::at(&span(start..at + 1), message).help(format!("{help}; {PLAIN_BACKSLASH}"))
        })?;
        text.push(meant);
        at += length;
    }
    let unclosed = Diagnostic::at(&span(0..opening.len_utf8()), "this string never ends");
    Err(unclosed.help(format!("close it with `{closing}`")))
}

/// A character and the length of its escape, or else what is wrong and the fix.
type Escaped = Result<(char, usize), (String, &'static str)>;

/// Reads what follows a backslash.
fn escape(rest: &str) -> Escaped {
    let meant = match rest.chars().next() {
        Some(itself @ ('\\' | '"' | '\'')) => itself,
        Some('a') => '\u{7}',
        Some('b') => '\u{8}',
        Some('t') => '\t',
        Some('n') => '\n',
        Some('v') => '\u{b}',
        Some('f') => '\u{c}',
        Some('r') => '\r',
        Some('0'..='7') => {
            let digits = rest.chars().take(MOST_OCTAL_DIGITS);
            let length = digits.take_while(|c| c.is_digit(8)).count();
            return Ok((character(&rest[..length], 8)?, length));
        }
        Some('x') => return hexadecimal(rest, 2),
        Some('u') => return hexadecimal(rest, 4),
        Some('U') => return hexadecimal(rest, 8),
        Some('N') => {
            let message = "`\\N` cannot name a character here".to_owned();
            return Err((message, "type the character, or its code, as in `\\u25cb`"));
        }
        Some('\n') => {
            let message = "a string cannot go on in the next line".to_owned();
            return Err((message, "join two strings with `+`"));
        }
        // As in Python, any other backslash stands for itself.
        _ => return Ok(('\\', 0)),
    };
    Ok((meant, 1))
}

/// `rest` starts with the escape's letter.
fn hexadecimal(rest: &str, count: usize) -> Escaped {
    let is_number = |digits: &&str| digits.chars().all(|c| c.is_ascii_hexdigit());
    let Some(digits) = rest.get(1..=count).filter(is_number) else {
        let message = format!("`\\{}` needs {count} hexadecimal digits", &rest[..1]);
        return Err((message, "write them all, with leading zeros"));
    };
    Ok((character(digits, 16)?, 1 + count))
}

fn character(digits: &str, radix: u32) -> Result<char, (String, &'static str)> {
    let code = u32::from_str_radix(digits, radix).ok();
    code.and_then(char::from_u32).ok_or_else(|| {
        let message = format!("no character has the code {digits}");
        (message, "type the character itself")
    })
}
