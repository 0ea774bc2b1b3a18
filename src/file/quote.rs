//! Rewrites a YAML tree as text that serde_yaml cannot misread, and remembers where each value stood.
//!
//! Left alone, serde_yaml keeps the last of two equal keys and takes `0.10` for a float. So every value is
//! written as a quoted copy of its source text. What does not fit the format is reported here, where its place
//! is known, and a blank stands in for it, so that one run finds all of a file's errors.

use std::fmt::Write;
use std::sync::Arc;

use indexmap::IndexMap;
use saphyr_parser::ScalarStyle;

use super::bullets::{HYPHENS, MINUS_SIGNS, leading_bullet, refuse_bullet, starts_its_line};
use super::document::{Content, YamlNode};
use super::scalar::{Typed, dropped_hash, expression_text};
use super::schema::ValueShape;
use crate::base::{Diagnostic, Source, Span, nearest};

/// Where one value of the model was typed.
pub struct Place<'n> {
    pub node: &'n YamlNode,
    /// The key that it stands under, or else the node itself.
    pub key: &'n YamlNode,
    /// For an expression: the file offset of each of its bytes.
    pub offsets: Vec<u32>,
    pub fields: IndexMap<String, Place<'n>>,
    pub items: Vec<Place<'n>>,
    /// It, or something inside it, has an error that is reported already.
    pub has_error: bool,
}

pub struct Quoter<'a> {
    pub source: &'a Arc<Source>,
    pub errors: &'a mut Vec<Diagnostic>,
    pub warnings: &'a mut Vec<Diagnostic>,
    pub yaml: String,
}

type Pair = (YamlNode, YamlNode);

impl Quoter<'_> {
    pub fn value<'n>(&mut self, node: &'n YamlNode, shape: &ValueShape) -> Place<'n> {
        let errors_before = self.errors.len();
        let (offsets, fields, items) = Default::default();
        let mut place = Place {
            node,
            key: node,
            offsets,
            fields,
            items,
            has_error: false,
        };
        match shape {
            ValueShape::FieldsOrExpression(fields) if has_a_field(node, fields) => {
                return self.value(node, fields);
            }
            ValueShape::Expression | ValueShape::FieldsOrExpression(_) => {
                place.offsets = self.expression(node)
            }
            ValueShape::Prose | ValueShape::Name => {
                let text = self.text(node).unwrap_or_default();
                self.write_quoted(&text);
            }
            ValueShape::Number => self.number(node),
            ValueShape::Choice(words) => self.choice(node, words),
            ValueShape::Fields { keys, example } => place.fields = self.fields(node, keys, example),
            ValueShape::Entries { value, example } => {
                place.fields = self.entries(node, value, example)
            }
            ValueShape::List(item) => place.items = self.list(node, item),
            ValueShape::OneOrMany(item) => {
                if !matches!(**item, ValueShape::Name) {
                    self.question_tight_dash(node);
                }
                place.items = self.items(one_or_many(node, item), item);
            }
        }
        let has_inner_error = place
            .fields
            .values()
            .chain(&place.items)
            .any(|inner| inner.has_error);
        let is_broken = matches!(node.content, Content::Broken);
        Place {
            has_error: is_broken || has_inner_error || self.errors.len() > errors_before,
            ..place
        }
    }

    fn span(&self, node: &YamlNode) -> Span {
        Span::new(self.source, node.bytes.clone())
    }

    fn refuse(&mut self, node: &YamlNode, message: impl Into<String>, help: impl Into<String>) {
        if !matches!(node.content, Content::Broken) {
            self.errors
                .push(Diagnostic::at(&self.span(node), message).help(help));
        }
    }

    /// Under a key that takes a list, `-x` on its own line may be an item that lacks its space.
    fn question_tight_dash(&mut self, node: &YamlNode) {
        let Some(text) = node.plain_text() else {
            return;
        };
        let Some(rest) = text.strip_prefix(MINUS_SIGNS) else {
            return;
        };
        if rest.starts_with(char::is_whitespace)
            || !starts_its_line(&self.source.text, node.bytes.start)
        {
            return;
        }
        let dash = node.bytes.start..node.bytes.start + text.len() - rest.len();
        let doubt = Diagnostic::at(
            &Span::new(self.source, dash),
            "this dash would be read as a minus sign",
        )
        .help(format!(
            "{HYPHENS}; for a minus sign, put the expression in quotes"
        ));
        // A word processor makes an en dash of a bullet, and seldom of a sign.
        if text.starts_with('–') && !rest.starts_with(|c: char| c.is_ascii_digit()) {
            self.errors.push(doubt);
        } else {
            self.warnings.push(Diagnostic {
                message: "this dash is read as a minus sign".to_owned(),
                ..doubt
            });
        }
    }

    /// Whether a block starts with a bullet, which is then reported.
    fn refuses_bullet(&mut self, node: &YamlNode) -> bool {
        let start = match &node.content {
            Content::Map(pairs) => pairs
                .first()
                .map_or(node.bytes.start, |(key, _)| key.bytes.start),
            _ => node.bytes.start,
        };
        let bullet = leading_bullet(&self.source.text[start..]).filter(|_| !node.is_empty());
        self.errors
            .extend(bullet.map(|bullet| refuse_bullet(self.source, start, bullet)));
        bullet.is_some()
    }

    fn write_quoted(&mut self, text: &str) {
        self.yaml.push('"');
        for c in text.chars() {
            if matches!(c, ' '..='~') && !matches!(c, '"' | '\\') {
                self.yaml.push(c);
            } else {
                let _ = write!(self.yaml, "\\U{:08x}", u32::from(c));
            }
        }
        self.yaml.push('"');
    }

    fn expression(&mut self, node: &YamlNode) -> Vec<u32> {
        let typed = match node.content {
            Content::Broken => None,
            Content::Map(_) if self.refuses_bullet(node) => None,
            _ => expression_text(self.source, node)
                .map_err(|error| self.errors.push(error))
                .ok(),
        };
        let Typed { text, offsets } = typed.unwrap_or_default();
        self.write_quoted(&text);
        offsets
    }

    fn text(&mut self, node: &YamlNode) -> Option<String> {
        match &node.content {
            Content::Scalar(text, style) => {
                let hash = dropped_hash(self.source, node).filter(|_| *style == ScalarStyle::Plain);
                let help = "put the text in quotes; for a comment, put a space after the `#`";
                let warn = |hash: Span| {
                    Diagnostic::at(&hash, "YAML drops the text from this `#` on").help(help)
                };
                self.warnings.extend(hash.map(warn));
                Some(text.trim().to_owned())
            }
            _ if node.is_flow => Some(self.span(node).text()),
            _ => {
                self.refuse(node, "expected text", "put it on one line, in quotes");
                None
            }
        }
    }

    fn number(&mut self, node: &YamlNode) {
        let parsed = self
            .text(node)
            .map(|text| text.replace('_', "").parse::<u64>());
        if let Some(Err(_)) = parsed {
            self.refuse(
                node,
                "expected a whole number",
                "write digits only, such as `1`",
            );
        }
        self.yaml += &parsed
            .and_then(Result::ok)
            .map_or("null".to_owned(), |number| number.to_string());
    }

    fn choice(&mut self, node: &YamlNode, words: &[String]) {
        let text = self.text(node).unwrap_or_else(|| words[0].clone());
        if words.contains(&text) {
            return self.write_quoted(&text);
        }
        let error = Diagnostic::at(&self.span(node), format!("unknown choice `{text}`"));
        let all = format!("write one of {}", words.join(", "));
        self.errors
            .push(error.suggest(&text, words.iter().map(String::as_str), &all));
        self.write_quoted(&words[0]);
    }

    fn list<'n>(&mut self, node: &'n YamlNode, item: &ValueShape) -> Vec<Place<'n>> {
        if let Content::List(items) = &node.content {
            return self.items(items, item);
        }
        if !node.is_empty() && !self.refuses_bullet(node) {
            self.refuse(node, "expected a list", "start each item with `- name: …`");
        }
        self.items(&[], item)
    }

    fn items<'n>(&mut self, nodes: &'n [YamlNode], shape: &ValueShape) -> Vec<Place<'n>> {
        self.yaml.push('[');
        let item = |node: &'n YamlNode| {
            let place = self.value(node, shape);
            self.yaml.push_str(",\n");
            place
        };
        let places = nodes.iter().map(item).collect();
        self.yaml.push(']');
        places
    }

    /// The pairs of a map, by their keys.
    fn pairs<'n>(&mut self, node: &'n YamlNode, example: &str) -> IndexMap<&'n str, &'n Pair> {
        let mut found = IndexMap::new();
        let Content::Map(pairs) = &node.content else {
            if !node.is_empty() {
                let help = format!("write indented `key: value` lines, such as `{example}`");
                self.refuse(node, "expected keys and their values", help);
            }
            return found;
        };
        for (index, pair @ (key, _)) in pairs.iter().enumerate() {
            match &key.content {
                _ if node.is_flow && self.refuses_bare_key(&pairs[..index], key) => {}
                Content::Scalar(text, _) if found.contains_key(text.as_str()) => {
                    self.refuse(key, format!("duplicate key `{text}`"), "keep one of them");
                }
                Content::Scalar(text, _) => drop(found.insert(text.as_str(), pair)),
                _ => self.refuse(key, "a key must be plain text", "put it in quotes"),
            }
        }
        found
    }

    /// In braces, text with no `: ` after it is a key to YAML. It was more likely meant as part of a value.
    fn refuses_bare_key(&mut self, earlier: &[Pair], key: &YamlNode) -> bool {
        let after = self.source.text.get(key.bytes.end..).unwrap_or_default();
        let Some(text) = key
            .plain_text()
            .filter(|_| !after.trim_start().starts_with(':'))
        else {
            return false;
        };
        if text.contains(':') {
            self.refuse(
                key,
                "YAML reads this `:` as part of a key",
                "put a space after the `:`",
            );
        } else if earlier
            .last()
            .and_then(|pair| pair.1.plain_text())
            .is_some_and(|value| !value.is_empty())
        {
            let help = "put a list in brackets, and any other value that has a comma in quotes";
            self.refuse(
                key,
                "inside `{…}`, YAML ends a value at the comma before this",
                help,
            );
        } else {
            return false;
        }
        true
    }

    fn map<'n, 's>(
        &mut self,
        pairs: impl Iterator<Item = (&'s str, &'n Pair, &'s ValueShape)>,
    ) -> IndexMap<String, Place<'n>> {
        let mut places = IndexMap::new();
        self.yaml.push('{');
        for (name, (key, value), shape) in pairs {
            self.yaml.push_str("? ");
            self.write_quoted(name);
            self.yaml.push_str(": ");
            places.insert(
                name.to_owned(),
                Place {
                    key,
                    ..self.value(value, shape)
                },
            );
            self.yaml.push_str(",\n");
        }
        self.yaml.push('}');
        places
    }

    fn entries<'n>(
        &mut self,
        node: &'n YamlNode,
        shape: &ValueShape,
        example: &str,
    ) -> IndexMap<String, Place<'n>> {
        let pairs = self.pairs(node, example);
        self.map(pairs.into_iter().map(|(name, pair)| (name, pair, shape)))
    }

    fn fields<'n>(
        &mut self,
        node: &'n YamlNode,
        shapes: &IndexMap<String, ValueShape>,
        example: &str,
    ) -> IndexMap<String, Place<'n>> {
        let known: Vec<&str> = shapes.keys().map(String::as_str).collect();
        let mut meant: IndexMap<&str, &Pair> = IndexMap::new();
        for (typed, pair) in self.pairs(node, example) {
            if let Some((name, _)) = shapes.get_key_value(typed) {
                meant.insert(name, pair);
                continue;
            }
            let error = Diagnostic::at(&self.span(&pair.0), format!("unknown key `{typed}`"));
            let keys = format!("the keys here are {}", known.join(", "));
            self.errors
                .push(error.suggest(typed, known.iter().copied(), &keys));
            // Under its likely name, a misspelt key is not reported as missing too.
            if let Some(name) = nearest(typed, known.iter().copied()) {
                meant.entry(name).or_insert(pair);
            }
        }
        self.map(
            meant
                .into_iter()
                .map(|(name, pair)| (name, pair, &shapes[name])),
        )
    }
}

/// Any other map is a set, or an expression with a `: ` in it.
fn has_a_field(node: &YamlNode, shape: &ValueShape) -> bool {
    let (Content::Map(pairs), ValueShape::Fields { keys, .. }) = (&node.content, shape) else {
        return false;
    };
    pairs
        .iter()
        .any(|(key, _)| key.plain_text().is_some_and(|key| keys.contains_key(key)))
}

/// A list in brackets is one expression, but several names.
fn one_or_many<'n>(node: &'n YamlNode, item: &ValueShape) -> &'n [YamlNode] {
    let holds_names = matches!(item, ValueShape::Name);
    match &node.content {
        Content::List(items) if holds_names || !node.is_flow => items,
        _ if holds_names && node.is_empty() => &[],
        _ => std::slice::from_ref(node),
    }
}
