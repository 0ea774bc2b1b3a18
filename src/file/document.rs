//! YAML text to a tree of nodes that remember where they stand and how they were written.

use std::ops::Range;
use std::sync::Arc;

use saphyr_parser::{Event, Parser, ScalarStyle};

use super::bullets::{bullet_to_blame, refuse_bullet};
use crate::base::{Diagnostic, Source, Span, limits};

pub const QUOTE_IT: &str =
    "put the expression in single quotes, or on its own line after `claim: |`";
const MOST_REPAIRS: usize = 20;

#[derive(Debug)]
pub struct YamlNode {
    pub content: Content,
    pub bytes: Range<usize>,
    /// Whether a list or a map was written in brackets.
    pub is_flow: bool,
}

#[derive(Debug)]
pub enum Content {
    Scalar(String, ScalarStyle),
    List(Vec<YamlNode>),
    Map(Vec<(YamlNode, YamlNode)>),
    /// It had an error, which is reported already.
    Broken,
}

impl YamlNode {
    pub fn is_empty(&self) -> bool {
        self.plain_text() == Some("")
    }

    pub fn is_broken(&self) -> bool {
        matches!(self.content, Content::Broken)
    }

    /// The text of a scalar that has no quotes.
    pub fn plain_text(&self) -> Option<&str> {
        if let Content::Scalar(text, ScalarStyle::Plain) = &self.content {
            Some(text)
        } else {
            None
        }
    }
}

/// Why YAML was refused, and the offsets whose lines may be to blame.
struct Refusal {
    message: String,
    help: Option<&'static str>,
    offset: usize,
    last_good_offset: usize,
}

/// A YAML parser stops at its first error. To find the rest, the value to blame is blanked and the text read again.
pub fn parse(source: &Arc<Source>, errors: &mut Vec<Diagnostic>) -> Option<YamlNode> {
    if source.text.starts_with("```") {
        let fence = Diagnostic::at(&Span::new(source, 0..3), "this line is Markdown, not YAML");
        errors.push(fence.help("remove the ``` lines around the text"));
        return None;
    }
    let mut text = source.text.clone();
    let mut blanked = Vec::new();
    let mut has_anchor = false;
    loop {
        let refusal = match build(&text, &blanked) {
            Ok(root) => return Some(root),
            Err(refusal) => refusal,
        };
        if refusal.help.is_none()
            && let Some((offset, bullet)) =
                bullet_to_blame(&text, refusal.last_good_offset, refusal.offset)
        {
            errors.push(refuse_bullet(source, offset, bullet));
            return None;
        }
        if let Some(closing) = bracket_at_margin(&text, &refusal) {
            let message = "YAML needs this bracket to be indented further than its key";
            let help = "indent it, or move it to the end of the line above";
            errors
                .push(Diagnostic::at(&Span::new(source, closing..closing + 1), message).help(help));
            return None;
        }
        let candidates =
            [refusal.last_good_offset, refusal.offset].map(|offset| value_on_line(&text, offset));
        let blamed = candidates
            .into_iter()
            .find(|value| refusal.help.is_none() && upsets_yaml(&text[value.clone()]));
        let Some(value) = blamed.filter(|_| blanked.len() < MOST_REPAIRS) else {
            let span = Span::new(source, refusal.offset..refusal.offset + 1);
            let help = "indent with spaces, line up the keys of one item, and put a space after each key's `:`";
            errors.push(Diagnostic::at(&span, refusal.message).help(refusal.help.unwrap_or(help)));
            return None;
        };
        errors.push(explain(
            &Span::new(source, value.clone()),
            &text[value.clone()],
        ));
        // One `&` may be a slip. A file built on anchors would give an error for every line.
        if text[value.clone()].starts_with('&') && std::mem::replace(&mut has_anchor, true) {
            return None;
        }
        text.replace_range(value.clone(), &"_".repeat(value.len()));
        blanked.push(value.start);
    }
}

/// The offset of a closing bracket that starts the refused line.
fn bracket_at_margin(text: &str, refusal: &Refusal) -> Option<usize> {
    let start = text[..refusal.offset].rfind('\n')? + 1;
    let line = text[start..].trim_start_matches(' ');
    (refusal.help.is_none() && line.starts_with([']', '}', ')'])).then_some(text.len() - line.len())
}

/// What follows the dashes and the key on the line that holds `offset`.
fn value_on_line(text: &str, offset: usize) -> Range<usize> {
    let start = text[..offset].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[start..]
        .split('\n')
        .next()
        .unwrap_or_default()
        .trim_end();
    let mut value = line.trim_start();
    while let Some(rest) = value.strip_prefix("- ") {
        value = rest.trim_start();
    }
    if let Some((key, rest)) = value.split_once(": ")
        && !key.contains(['[', '{', '"', '\''])
    {
        value = rest.trim_start();
    }
    start + line.len() - value.len()..start + line.len()
}

/// Whether YAML refuses this value even when it stands alone.
fn upsets_yaml(value: &str) -> bool {
    !value.ends_with(':') && build(&format!("key: {value}"), &[]).is_err()
}

fn explain(span: &Span, value: &str) -> Diagnostic {
    let first_key = value
        .strip_prefix('{')
        .and_then(|inside| inside.split_once(": "))
        .map(|(key, _)| key);
    if first_key.is_some_and(|key| !key.contains(['{', '[', '}'])) {
        let message =
            "inside `{…}`, YAML gives commas, brackets and a leading `*` meanings of its own";
        return Diagnostic::at(span, message)
            .help("put each value in quotes, or each key on its own line with no braces");
    }
    let message = match value.chars().next().unwrap_or(' ') {
        '*' => "YAML reads a leading `*` as an alias, and aliases are not allowed".to_owned(),
        '&' => "YAML reads a leading `&` as an anchor, and anchors are not allowed".to_owned(),
        '!' => {
            "YAML reads a leading `!` as a tag, and tags are not allowed (to negate, write `not`)"
                .to_owned()
        }
        first @ ('[' | '{' | '"' | '\'' | '|' | '>' | '%' | '@' | '`' | '-' | '?') => {
            format!(
                "YAML gives a leading `{first}` a meaning of its own, and cannot read this value"
            )
        }
        _ => "YAML reads the `: ` inside this value as the end of a key".to_owned(),
    };
    Diagnostic::at(span, message).help(QUOTE_IT)
}

fn build(text: &str, blanked: &[usize]) -> Result<YamlNode, Refusal> {
    // Spans count bytes. A parser of characters counts characters, but one of a `str` counts some of each.
    let offsets: Vec<u32> = text
        .char_indices()
        .map(|(offset, _)| offset as u32)
        .collect();
    let byte = |index: usize| {
        offsets
            .get(index)
            .map_or(text.len(), |&offset| offset as usize)
    };
    let mut open: Vec<(usize, bool, Vec<YamlNode>)> = vec![(0, false, Vec::new())];
    let mut last_good_offset = 0;
    for event in Parser::new_from_iter(text.chars()) {
        let refuse = |offset: usize, message: String, help: Option<&'static str>| Refusal {
            message,
            help,
            offset,
            last_good_offset,
        };
        let too_deep = |offset: usize| {
            let message = format!("YAML nests past the limit of {} levels", limits::YAML_DEPTH);
            refuse(
                offset,
                message,
                Some("flatten it, with `define` or `where`"),
            )
        };
        let (event, span) =
            event.map_err(|error| match (byte(error.marker().index()), error.info()) {
                (offset, "recursion limit exceeded") => too_deep(offset),
                (offset, why) => refuse(offset, format!("this is not YAML: {why}"), None),
            })?;
        let mut bytes = byte(span.start.index())..byte(span.end.index());
        if let Event::Scalar(_, ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted, ..) = event {
            let length = text.get(bytes.clone()).and_then(quoted_length);
            bytes.end = length.map_or(bytes.end, |length| bytes.start + length);
        }
        let node = match event {
            Event::Alias(_)
            | Event::Scalar(_, _, 1.., _)
            | Event::Scalar(.., Some(_))
            | Event::SequenceStart(1.., _)
            | Event::SequenceStart(_, Some(_))
            | Event::MappingStart(1.., _)
            | Event::MappingStart(_, Some(_)) => {
                let mark = text[last_good_offset..]
                    .find(['&', '!', '*'])
                    .map_or(bytes.start, |at| last_good_offset + at);
                let value = &text[value_on_line(text, mark)];
                let help = (!value.starts_with(['&', '!', '*']))
                    .then_some("write the value out, with no `&`, `*` or `!`");
                return Err(refuse(
                    mark,
                    "tags, anchors and aliases are not allowed".to_owned(),
                    help,
                ));
            }
            Event::DocumentStart(_) if !open[0].2.is_empty() => {
                let message = "a lemma file holds one YAML document".to_owned();
                return Err(refuse(
                    bytes.start,
                    message,
                    Some("remove this `---`, or split the file"),
                ));
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                if open.len() > limits::YAML_DEPTH {
                    return Err(too_deep(bytes.start));
                }
                let opening = if matches!(event, Event::SequenceStart(..)) {
                    '['
                } else {
                    '{'
                };
                open.push((
                    bytes.start,
                    !bytes.is_empty() && text[bytes.start..].starts_with(opening),
                    Vec::new(),
                ));
                last_good_offset = bytes.start;
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some((start, is_flow, items)) = open.pop() else {
                    continue;
                };
                let is_map = event == Event::MappingEnd;
                let items = if is_flow {
                    rejoin_calls(text, items, is_map)
                } else {
                    items
                };
                let content = if is_map {
                    Content::Map(pairs(items))
                } else {
                    Content::List(items)
                };
                let closing = if is_flow {
                    text[bytes.start..].find([']', '}'])
                } else {
                    None
                };
                YamlNode {
                    content,
                    bytes: start..closing.map_or(start + 1, |at| bytes.start + at + 1),
                    is_flow,
                }
            }
            Event::Scalar(ref value, style, ..)
                if !spells(text.get(bytes.clone()), value, style) =>
            {
                let message = "mexcheck lost its place in the file, at or before this value";
                let help = "remove any unusual characters above it, and report this file as a bug";
                return Err(refuse(bytes.start, message.to_owned(), Some(help)));
            }
            Event::Scalar(..) if blanked.contains(&bytes.start) => YamlNode {
                content: Content::Broken,
                bytes,
                is_flow: false,
            },
            Event::Scalar(value, style, ..) => {
                let value =
                    if bytes.is_empty() || !text[bytes.start..].starts_with('~') && value == "~" {
                        ""
                    } else {
                        &value
                    };
                YamlNode {
                    content: Content::Scalar(value.to_owned(), style),
                    bytes,
                    is_flow: false,
                }
            }
            _ => continue,
        };
        if !node.is_empty() && (node.is_flow || matches!(node.content, Content::Scalar(..))) {
            last_good_offset = node.bytes.end.min(text.len());
        }
        if let Some((_, _, items)) = open.last_mut() {
            items.push(node);
        }
    }
    let empty = YamlNode {
        content: Content::Map(Vec::new()),
        bytes: 0..0,
        is_flow: false,
    };
    Ok(open
        .pop()
        .and_then(|(_, _, mut roots)| roots.pop())
        .unwrap_or(empty))
}

/// The parser's offsets run on past a closing quote, over spaces and a comment.
fn quoted_length(cut: &str) -> Option<usize> {
    let bytes = cut.as_bytes();
    let mut at = 1;
    loop {
        at += match (*bytes.first()?, bytes.get(at..)?) {
            (b'"', [b'\\', ..]) | (b'\'', [b'\'', b'\'', ..]) => 2,
            (quote, [closing, ..]) if *closing == quote => return Some(at + 1),
            _ => 1,
        };
    }
}

/// Whether the text between the parser's offsets is the scalar that it read there. Expressions are cut out by them.
fn spells(cut: Option<&str>, value: &str, style: ScalarStyle) -> bool {
    let Some(cut) = cut else {
        return false;
    };
    // YAML folds lines and drops indentation.
    let is_value = |typed: &str| {
        let is_seen = |c: &char| !c.is_whitespace();
        typed
            .chars()
            .filter(is_seen)
            .eq(value.chars().filter(is_seen))
    };
    let between = |quote: char| cut.strip_prefix(quote)?.strip_suffix(quote);
    match style {
        // A missing value has no text of its own.
        ScalarStyle::Plain => matches!(value, "" | "~") || is_value(cut),
        ScalarStyle::SingleQuoted => {
            between('\'').is_some_and(|typed| is_value(&typed.replace("''", "'")))
        }
        // Where it has escapes, the expression is the parser's own value.
        ScalarStyle::DoubleQuoted => {
            between('"').is_some_and(|typed| typed.contains('\\') || is_value(typed))
        }
        ScalarStyle::Literal | ScalarStyle::Folded => {
            let (header, lines) = cut.split_once('\n').unwrap_or((cut, ""));
            header.starts_with(['|', '>']) && is_value(lines)
        }
    }
}

/// In brackets, YAML splits `lists(0..3, 2)` at its comma. A `(` that is closed later can only mean one value.
fn rejoin_calls(text: &str, nodes: Vec<YamlNode>, is_map: bool) -> Vec<YamlNode> {
    let mut joined: Vec<YamlNode> = Vec::new();
    // The place in `joined` of the value with an open parenthesis, and how many it has open.
    let mut unclosed: Option<(usize, i64)> = None;
    let mut drops_empty_value = false;
    for (index, node) in nodes.into_iter().enumerate() {
        if std::mem::take(&mut drops_empty_value) && node.is_empty() {
            continue;
        }
        let is_after_colon = is_map && index % 2 == 1 && !node.is_empty();
        let opened = node
            .plain_text()
            .map(|piece| piece.matches('(').count() as i64 - piece.matches(')').count() as i64);
        unclosed = match (unclosed, opened) {
            (Some((first, open)), Some(opened)) if !is_after_colon => Some((first, open + opened)),
            (_, Some(opened @ 1..)) => Some((joined.len(), opened)),
            _ => None,
        };
        match unclosed {
            Some((first, ..=0)) => {
                let bytes = joined[first].bytes.start..node.bytes.end;
                let content = Content::Scalar(text[bytes.clone()].to_owned(), ScalarStyle::Plain);
                joined.truncate(first);
                joined.push(YamlNode {
                    content,
                    bytes,
                    is_flow: false,
                });
                (unclosed, drops_empty_value) = (None, is_map && first % 2 == 1);
            }
            _ => joined.push(node),
        }
    }
    joined
}

fn pairs(items: Vec<YamlNode>) -> Vec<(YamlNode, YamlNode)> {
    let mut items = items.into_iter();
    std::iter::from_fn(|| Some((items.next()?, items.next()?))).collect()
}
