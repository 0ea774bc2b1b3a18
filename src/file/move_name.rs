//! Reads the name of a move: text, with expressions in braces.

use std::sync::Arc;

use super::document::YamlNode;
use super::model::MoveName;
use crate::base::{Diagnostic, Source, Span};
use crate::syntax::{Node, Tree, parse_expression};

/// As in Python, `{{` and `}}` stand for single braces.
pub fn read_move_name(
    file: &Arc<Source>,
    name: &str,
    node: &YamlNode,
) -> Result<MoveName, Diagnostic> {
    let span = Span::new(file, node.bytes.clone());
    let words = |text: &str| Tree {
        node: Node::Text(text.replace("}}", "}")),
        span: span.clone(),
        height: 1,
    };
    let (mut pieces, mut rest) = (Vec::new(), name);
    while let Some((before, after)) = rest.split_once('{') {
        pieces.push(words(before));
        if let Some(after) = after.strip_prefix('{') {
            pieces.push(words("{"));
            rest = after;
            continue;
        }
        let unclosed = || {
            Diagnostic::at(&span, "a `{` in this name is never closed")
                .help("add `}`, or write `{{` for a brace")
        };
        let length = closing_brace(after).ok_or_else(unclosed)?;
        pieces.push(parse_expression(&excerpt(file, node, &after[..length]))?);
        rest = &after[length + 1..];
    }
    pieces.push(words(rest));
    Ok(MoveName {
        typed: name.to_owned(),
        pieces,
    })
}

fn closing_brace(text: &str) -> Option<usize> {
    let mut open = 1;
    text.find(|c: char| {
        open += i32::from(c == '{') - i32::from(c == '}');
        open == 0
    })
}

/// Where escapes or line breaks hide the expression in the file, its errors point to the start of the name.
fn excerpt(file: &Arc<Source>, node: &YamlNode, expression: &str) -> Arc<Source> {
    let found = file.text[node.bytes.clone()].find(&format!("{{{expression}}}"));
    let offset =
        |index: usize| (node.bytes.start + found.map_or(0, |brace| brace + 1 + index)) as u32;
    Source::excerpt(
        file,
        expression.to_owned(),
        (0..=expression.len()).map(offset).collect(),
    )
}
