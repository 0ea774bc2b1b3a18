//! Recovers the text of an expression from the YAML node that holds it, and refuses what YAML would change.

use std::ops::Range;
use std::sync::Arc;

use saphyr_parser::ScalarStyle;

use super::bullets::{HYPHENS, MINUS_SIGNS, leading_bullet, refuse_bullet, starts_its_line};
use super::document::{Content, QUOTE_IT, YamlNode};
use crate::base::{Diagnostic, Source, Span};
use crate::syntax::closing_quote;

const OPERATOR_WORDS: [&str; 11] = [
    "and", "or", "not", "if", "else", "for", "in", "implies", "iff", "xor", "mod",
];
const BLOCK_LIST: &str = "give each one its own line, after a `- `";

/// The text of an expression, and the file offset of each of its bytes and of its end.
#[derive(Default)]
pub struct Typed {
    pub text: String,
    pub offsets: Vec<u32>,
}

pub fn expression_text(file: &Arc<Source>, node: &YamlNode) -> Result<Typed, Diagnostic> {
    let refuse = |message: &str, help: &str| {
        Err(Diagnostic::at(&Span::new(file, node.bytes.clone()), message).help(help))
    };
    match &node.content {
        Content::Scalar(text, _) if text.trim().is_empty() => {
            let help = "write one here; YAML reads a leading `#` as a comment, so write `len(xs)` for a size";
            refuse("this expression is empty", help)
        }
        Content::Scalar(text, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted) => {
            if file.text[node.bytes.clone()].contains('\n') {
                // Lines join inside quotes too.
                verbatim(file, node.bytes.start + 1..node.bytes.end - 1)?;
            }
            Ok(quoted(file, node, text))
        }
        Content::Scalar(_, ScalarStyle::Literal | ScalarStyle::Folded) => {
            let header = file.text[node.bytes.clone()].find('\n').unwrap_or(0);
            verbatim(file, node.bytes.start + header..node.bytes.end)
        }
        Content::List(_) if !node.is_flow => {
            refuse("expected one expression, found a list", "remove the `- `")
        }
        Content::Map(_) if !node.is_flow => refuse(
            "YAML reads the `: ` in this expression as the end of a key",
            QUOTE_IT,
        ),
        _ if let Some(hash) = dropped_hash(file, node) => {
            Err(
                Diagnostic::at(&hash, "YAML would drop everything after this `#`").help(format!(
                    "for a comment, put a space after the `#`; otherwise {QUOTE_IT}"
                )),
            )
        }
        _ => verbatim(file, node.bytes.clone()),
    }
}

/// A `#` after the node that starts a comment to YAML, but has no space after it as a comment would.
pub fn dropped_hash(file: &Arc<Source>, node: &YamlNode) -> Option<Span> {
    let after = file.text.get(node.bytes.end..)?;
    let comment = after.trim_start_matches([' ', '\t']);
    let hash = node.bytes.end + after.len() - comment.len();
    let is_joined = comment
        .strip_prefix('#')?
        .starts_with(|c: char| !c.is_whitespace());
    is_joined.then(|| Span::new(file, hash..hash + 1))
}

/// The error for text that failed to parse, if it is several items with commas between them.
pub fn refuse_comma_list<T>(
    source: &Arc<Source>,
    parse: fn(&Arc<Source>) -> Result<T, Diagnostic>,
) -> Option<Diagnostic> {
    let text = source.text.trim();
    let inside = text
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'))
        .unwrap_or(text);
    let mut open_brackets = 0;
    let is_separator = |c: char| {
        open_brackets += i64::from("([{".contains(c)) - i64::from(")]}".contains(c));
        c == ',' && open_brackets == 0
    };
    let items: Vec<&str> = inside
        .split(is_separator)
        .filter(|item| !item.trim().is_empty())
        .collect();
    let all_parse = items
        .iter()
        .all(|item| parse(&Source::new("", (*item).to_owned())).is_ok());
    let error = Diagnostic::at(
        &Span::whole(source),
        "commas do not separate rules or conditions",
    );
    (items.len() > 1 && all_parse).then(|| error.help(format!("use a block list: {BLOCK_LIST}")))
}

/// Whether an expression could end here.
fn is_complete(text: &str) -> bool {
    let text = text.trim_end();
    let last_word = text
        .rsplit(|c: char| !c.is_alphanumeric() && c != '_')
        .next()
        .unwrap_or("");
    text.ends_with(|c: char| c.is_alphanumeric() || "_)]}\"'”’".contains(c))
        && !OPERATOR_WORDS.contains(&last_word)
}

/// The mark that starts a line, if it may be a bullet as well as an operator, and the fix.
fn doubtful_bullet(line: &str, above: &str) -> Option<(char, &'static str)> {
    let bullet = leading_bullet(line)?;
    if is_complete(above) {
        return Some((bullet, "for an operator, end the line above with it"));
    }
    let is_spaced = line[bullet.len_utf8()..].starts_with(char::is_whitespace);
    let is_sign = MINUS_SIGNS.contains(&bullet) && !is_spaced;
    let is_first = above.trim().is_empty();
    (is_first && !is_sign).then_some((bullet, "for a minus sign, put the expression in quotes"))
}

/// Why a line that looks like a new item would join the text above it, and the fix.
fn silent_join(line: &str, above: &str, is_indented: bool) -> Option<(String, String)> {
    if line.starts_with("- ") && above.trim().is_empty()
        || line.starts_with('-') && is_complete(above)
    {
        let help = "line it up with the other `- ` items, outside any `|`; for a subtraction, end the line above with the `-`";
        return Some((
            "this `-` would be read as a minus sign".to_owned(),
            help.to_owned(),
        ));
    }
    let is_nim_heap = line.strip_prefix(['*', '∗']).is_some_and(|rest| {
        !rest.starts_with(['*', ' ']) || rest.split(' ').any(|word| word == "if" || word == "for")
    });
    let starts_an_item = is_nim_heap || line.starts_with(['[', '(']) || line.starts_with("xor(");
    let message = "this line would join the one above, as one expression";
    let help = format!("if they are two, {BLOCK_LIST}; if they are one, indent this line further");
    (starts_an_item && !is_indented && is_complete(above)).then(|| (message.to_owned(), help))
}

/// The text as it was typed, with its comments blanked.
fn verbatim(file: &Arc<Source>, bytes: Range<usize>) -> Result<Typed, Diagnostic> {
    let typed = &file.text[bytes.clone()];
    let column = |offset: usize| file.text[..offset].rsplit('\n').next().map_or(0, str::len);
    let first_offset = bytes.end - typed.trim_start().len();
    let first_column = if typed.contains('\n') {
        column(first_offset)
    } else {
        0
    };
    let mut text = String::new();
    let mut open_brackets = 0;
    for line in typed.split_inclusive('\n') {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        let start = bytes.start + text.len() + indent;
        if open_brackets <= 0 && !content.is_empty() {
            if starts_its_line(&file.text, start)
                && let Some((bullet, otherwise)) = doubtful_bullet(content, &text)
            {
                let help = format!("{HYPHENS}; {otherwise}");
                return Err(refuse_bullet(file, start, bullet).help(help));
            }
            if let Some((message, help)) = silent_join(content, &text, indent > first_column) {
                return Err(Diagnostic::at(&Span::new(file, start..start + 1), message).help(help));
            }
        }
        let code = &line[..comment_start(line, &mut open_brackets)];
        text.push_str(code);
        text.extend(
            line[code.len()..]
                .bytes()
                .map(|byte| if byte == b'\n' { '\n' } else { ' ' }),
        );
    }
    let offsets = (bytes.start as u32..=bytes.end as u32).collect();
    Ok(Typed { text, offsets })
}

fn comment_start(line: &str, open_brackets: &mut i64) -> usize {
    let mut quote = None;
    let mut previous = ' ';
    let mut is_escaped = false;
    for (at, c) in line.char_indices() {
        match (quote, c) {
            (None, '(' | '[' | '{') => *open_brackets += 1,
            (None, ')' | ']' | '}') => *open_brackets -= 1,
            (None, '#')
                if previous.is_whitespace()
                    && line[at + 1..]
                        .chars()
                        .next()
                        .is_none_or(char::is_whitespace) =>
            {
                return at;
            }
            (None, _) => quote = closing_quote(c),
            (Some(closing), _) if c == closing && !is_escaped => quote = None,
            (Some(_), _) => {}
        }
        is_escaped = c == '\\' && !is_escaped;
        previous = c;
    }
    line.len()
}

/// Walks the value and the text between the quotes together, to find where each character was typed.
fn quoted(file: &Arc<Source>, node: &YamlNode, value: &str) -> Typed {
    let typed = &file.text[node.bytes.clone()];
    // `code: "0.77"` can only mean the string, since the language has no decimals.
    let is_code = value.matches('.').count() == 1
        && value
            .split('.')
            .next()
            .is_some_and(|first| first.len() <= 1 && first.chars().all(|c| c.is_ascii_digit()))
        && value.chars().all(|c| c == '.' || c.is_ascii_hexdigit());
    if is_code {
        let offsets = (0..=value.len() + 2)
            .map(|index| (node.bytes.start + index) as u32)
            .collect();
        return Typed {
            text: format!("\"{value}\""),
            offsets,
        };
    }
    let is_double = typed.starts_with('"');
    let mut rest = typed.get(1..).unwrap_or_default();
    let mut offsets = Vec::new();
    for c in value.chars() {
        if !c.is_whitespace() {
            rest = rest.trim_start();
        }
        offsets.extend(std::iter::repeat_n(
            (node.bytes.end - rest.len()) as u32,
            c.len_utf8(),
        ));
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
    Typed {
        text: value.to_owned(),
        offsets,
    }
}
