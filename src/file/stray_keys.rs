//! A key that is indented too far lands among the user's own names, where any word would do.

use super::quote::Place;
use super::read::Reader;
use super::scalar::expression_text;
use super::schema::ValueShape;
use crate::base::Diagnostic;

/// They cannot stand beside `graph`, so under it they are vertices.
const KINDS_OF_GAME: [&str; 3] = ["moves", "graph", "start"];

impl Reader<'_> {
    /// Looks under each key of the format, in `at` and below, for a name that is one of its fellow keys.
    pub(super) fn question_stray_keys(
        &mut self,
        at: &Place<'_>,
        shape: &ValueShape,
        file: &Place<'_>,
    ) {
        match shape {
            ValueShape::List(item) => {
                for inner in &at.items {
                    self.question_stray_keys(inner, item, file);
                }
            }
            ValueShape::Entries { value, .. } => {
                for inner in at.fields.values() {
                    self.question_stray_keys(inner, value, file);
                }
            }
            ValueShape::Fields { keys, .. } => {
                for (section, inner) in &at.fields {
                    self.question_stray_keys(inner, &keys[section], file);
                    for name in inner.fields.keys() {
                        // A second `claim` would add to the first, but a second `name` means nothing.
                        let would_fit = |shape: &ValueShape| {
                            !at.fields.contains_key(name)
                                || matches!(shape, ValueShape::OneOrMany(_))
                        };
                        if keys.get(name).is_some_and(would_fit) {
                            self.question_name(name, section, at, file);
                        }
                    }
                }
            }
            _ => {}
        }
    }

    /// `name` stands under `section`, and both are keys that `owner` may have.
    fn question_name(&mut self, name: &str, section: &str, owner: &Place<'_>, file: &Place<'_>) {
        let entries = &owner.fields[section].fields;
        let entry = &entries[name];
        let is_used = if section == "graph" {
            let mut targets = entries.values().flat_map(|row| &row.items);
            KINDS_OF_GAME.contains(&name)
                || entry.items.is_empty()
                || targets
                    .any(|target| self.span(target.node).text().trim_matches(['"', '\'']) == name)
                || self.mentions(file, name)
        } else {
            self.mentions(owner, name)
        };
        if is_used || entry.key.plain_text().is_none() {
            return;
        }
        let message =
            format!("`{name}` is indented under `{section}`, where it is a name that nothing uses");
        let help = format!("line it up with `{section}`; to keep the name, write `\"{name}\":`");
        let doubt = Diagnostic::at(&self.span(entry.key), message).help(help);
        // These would change the verdict. A definition may be there for the files that import it.
        match (section, name) {
            ("for" | "where", "claim" | "given") | ("graph", "wins" | "loses" | "draws") => {
                self.errors.push(doubt);
            }
            _ => self.warnings.push(doubt),
        }
    }

    /// Whether the word stands in an expression, at `at` or below.
    fn mentions(&self, at: &Place<'_>, word: &str) -> bool {
        let is_expression = !at.offsets.is_empty();
        if !is_expression {
            let mut inside = at.fields.values().chain(&at.items);
            return inside.any(|inner| self.mentions(inner, word));
        }
        let ends_word = |c: char| !c.is_alphanumeric() && c != '_';
        expression_text(self.source, at.node)
            .is_ok_and(|typed| typed.text.split(ends_word).any(|each| each == word))
    }
}
