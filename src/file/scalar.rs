//! Recovers the text of an expression from the YAML node that holds it, and refuses what YAML would change.

use std::ops::Range;
use std::sync::Arc;

use saphyr_parser::ScalarStyle;

use super::document::{Content, QUOTE_IT, YamlNode};
use crate::base::{Diagnostic, Source, Span};

pub fn expression_source(file: &Arc<Source>, node: &YamlNode) -> Result<Arc<Source>, Diagnostic> {
    let refuse =
        |message: &str, help: &str| Err(Diagnostic::at(&Span::new(file, node.bytes.clone()), message).help(help));
    let after = file.text.get(node.bytes.end..).unwrap_or_default().split('\n').next().unwrap_or_default();
    match &node.content {
        Content::Scalar(text, _) if text.trim().is_empty() => {
            let help = "write one here; YAML reads a leading `#` as a comment, so write `len(xs)` for a size";
            refuse("this expression is empty", help)
        }
        Content::Scalar(text, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted) => Ok(quoted(file, node, text)),
        Content::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded) => {
            let header = file.text[node.bytes.clone()].find('\n').unwrap_or(0);
            verbatim(file, node.bytes.start + header..node.bytes.end)
        }
        Content::List(_) if !node.is_flow => refuse("expected one expression, found a list", "remove the `- `"),
        Content::Map(_) if !node.is_flow => {
            refuse("YAML reads the `: ` in this expression as the end of a key", QUOTE_IT)
        }
        _ if after
            .trim_start()
            .strip_prefix('#')
            .is_some_and(|rest| rest.starts_with(|c: char| !c.is_whitespace())) =>
        {
            let hash = node.bytes.end + after.len() - after.trim_start().len();
            let message = "YAML would drop everything after this `#`";
            Err(Diagnostic::at(&Span::new(file, hash..hash + 1), message)
                .help(format!("for a comment, put a space after the `#`; otherwise {QUOTE_IT}")))
        }
        _ => verbatim(file, node.bytes.clone()),
    }
}

/// Whether a `-` that opens a line may be meant for a new item, but would subtract from the text above.
fn starts_like_an_item(line: &str, above: &str) -> bool {
    let above = above.trim_end();
    let last_word = above.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("");
    let awaits_operand = above.ends_with(['+', '-', '*', '/', '%', '=', '<', '>', '.'])
        || ["and", "or", "not", "if", "else", "in", "implies", "iff"].contains(&last_word);
    !awaits_operand && (line.starts_with("- ") || line.starts_with('-') && !above.is_empty())
}

/// The text as it was typed, with its comments blanked.
fn verbatim(file: &Arc<Source>, bytes: Range<usize>) -> Result<Arc<Source>, Diagnostic> {
    let mut text = String::new();
    let mut open_brackets = 0;
    for line in file.text[bytes.clone()].split_inclusive('\n') {
        let start = bytes.start + text.len();
        let content = line.trim_start();
        if open_brackets <= 0 && starts_like_an_item(content, &text) {
            let dash = start + line.len() - content.len();
            return Err(Diagnostic::at(&Span::new(file, dash..dash + 1), "this `-` would be read as a minus sign").help(
                "line it up with the other `- ` items, outside any `|`; for a subtraction, end the line above with the `-`",
            ));
        }
        let code = &line[..comment_start(line, &mut open_brackets)];
        text.push_str(code);
        text.extend(line[code.len()..].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
    }
    let offsets = (bytes.start as u32..=bytes.end as u32).collect();
    Ok(Source::excerpt(file, text, offsets))
}

fn comment_start(line: &str, open_brackets: &mut i64) -> usize {
    let mut quote = None;
    let mut previous = ' ';
    for (at, c) in line.char_indices() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (None, '(' | '[' | '{') => *open_brackets += 1,
            (None, ')' | ']' | '}') => *open_brackets -= 1,
            (None, '#')
                if previous.is_whitespace() && line[at + 1..].chars().next().is_none_or(char::is_whitespace) =>
            {
                return at;
            }
            (Some(closing), _) if c == closing && previous != '\\' => quote = None,
            _ => {}
        }
        previous = c;
    }
    line.len()
}

/// Walks the value and the text between the quotes together, to find where each character was typed.
fn quoted(file: &Arc<Source>, node: &YamlNode, value: &str) -> Arc<Source> {
    let typed = &file.text[node.bytes.clone()];
    // `code: "0.77"` can only mean the string, since the language has no decimals.
    let is_code = value.matches('.').count() == 1
        && value.split('.').next().is_some_and(|first| first.len() <= 1 && first.chars().all(|c| c.is_ascii_digit()))
        && value.chars().all(|c| c == '.' || c.is_ascii_hexdigit());
    if is_code {
        let offsets = (0..=value.len() + 2).map(|index| (node.bytes.start + index) as u32).collect();
        return Source::excerpt(file, format!("\"{value}\""), offsets);
    }
    let is_double = typed.starts_with('"');
    let mut rest = typed.get(1..).unwrap_or_default();
    let mut offsets = Vec::new();
    for c in value.chars() {
        if !c.is_whitespace() {
            rest = rest.trim_start();
        }
        offsets.extend(std::iter::repeat_n((node.bytes.end - rest.len()) as u32, c.len_utf8()));
        let length = match rest.as_bytes() {
            [b'\'', b'\'', ..] if !is_double && c == '\'' => 2,
            [b'\\', b'x', ..] if is_double => 4,
            [b'\\', b'u', ..] if is_double => 6,
            [b'\\', b'U', ..] if is_double => 10,
            [b'\\', ..] if is_double => 2,
            _ if rest.starts_with(c) => c.len_utf8(),
            _ => 0,
        };
        rest = rest.get(length..).unwrap_or(rest);
    }
    offsets.push((node.bytes.end - rest.len()) as u32);
    Source::excerpt(file, value.to_owned(), offsets)
}
