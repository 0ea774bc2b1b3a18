//! The entries of a file to lemmas and tables. Every error is recorded, and reading goes on.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::bullets::{leading_bullet, refuse_bullet, starts_its_line};
use super::decode::Change;
use super::document::YamlNode;
use super::format::*;
use super::model::*;
use super::quote::{Place, Quoter};
use super::scalar::{Typed, expression_text, refuse_comma_list};
use super::schema::{FILE_SHAPE, LIBRARY_SHAPE};
use crate::base::{Diagnostic, Source, Span, limits};
use crate::syntax::{Header, Name, Tree, parse_expression, parse_header, string_places};

/// The keys that belong to the file itself. Any other key at the top belongs to its only lemma.
pub(super) const FILE_KEYS: [&str; 10] = [
    "format", "title", "order", "about", "source", "import", "games", "define", "lemmas", "tables",
];

pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    /// In the order of their offsets.
    pub changes: &'a [Change],
    pub errors: &'a mut Vec<Diagnostic>,
    pub warnings: &'a mut Vec<Diagnostic>,
}

/// A file whose imports are not loaded yet.
#[derive(Default)]
pub struct Unlinked {
    pub file: LemmaFile,
    pub module: Module,
    pub imports: Vec<Name>,
}

pub(super) type Parse<T> = fn(&Arc<Source>) -> Result<T, Diagnostic>;

pub(super) fn prose(Prose(text): &Prose) -> Option<String> {
    (!text.is_empty()).then(|| text.clone())
}

/// The places of the items under a key.
pub(super) fn items_under<'p, 'n>(at: &'p Place<'n>, key: &str) -> &'p [Place<'n>] {
    at.fields.get(key).map_or(&[], |list| &list.items)
}

/// The places of the entries under a key.
pub(super) fn entries_under<'p, 'n>(
    at: &'p Place<'n>,
    key: &str,
) -> impl Iterator<Item = &'p Place<'n>> + use<'p, 'n> {
    at.fields
        .get(key)
        .into_iter()
        .flat_map(|map| map.fields.values())
}

impl Reader<'_> {
    pub fn file(&mut self, root: &YamlNode, default_name: &str) -> Unlinked {
        let mut read = Unlinked::default();
        let errors_before = self.errors.len();
        let mut quoter = Quoter {
            source: self.source,
            errors: self.errors,
            warnings: self.warnings,
            yaml: String::new(),
        };
        let at = quoter.value(
            root,
            if self.source.is_library {
                &LIBRARY_SHAPE
            } else {
                &FILE_SHAPE
            },
        );
        let entry: FileEntry = match serde_yaml::from_str(&quoter.yaml) {
            Ok(entry) => entry,
            Err(error) => {
                return self
                    .refuse(root, error.to_string(), "see `mexcheck schema`")
                    .unwrap_or(read);
            }
        };
        if let Some(format) = entry.format.filter(|&format| format != FORMAT) {
            // The keys of another format are no errors.
            self.errors.truncate(errors_before);
            let message = if format > FORMAT {
                "this file needs a newer mexcheck"
            } else {
                "there is no format 0"
            };
            let help = format!("this version reads format {FORMAT}");
            return self
                .refuse(at.fields["format"].node, message, help)
                .unwrap_or(read);
        }
        if !self.source.is_library {
            self.question_stray_keys(&at, &FILE_SHAPE, &at);
        }
        read.file.title = prose(&entry.title);
        read.file.order = entry.order;
        read.file.about = prose(&entry.about);
        read.file.source = prose(&entry.only_lemma.source);
        read.imports = self.names(&entry.import, items_under(&at, "import"));
        self.declarations(&entry, &at, &mut read.module);
        read.file
            .lemmas
            .extend(self.only_lemma(&entry.only_lemma, &at, default_name));
        for (lemma, at) in entry.lemmas.iter().zip(items_under(&at, "lemmas")) {
            read.file.lemmas.extend(self.lemma(lemma, at, None));
        }
        for (table, at) in entry.tables.iter().zip(items_under(&at, "tables")) {
            read.file.tables.extend(self.table(table, at));
        }
        self.refuse_repeated_names(&entry, &at);
        read
    }

    pub(super) fn span(&self, node: &YamlNode) -> Span {
        Span::new(self.source, node.bytes.clone())
    }

    pub(super) fn refuse<T>(
        &mut self,
        node: &YamlNode,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Option<T> {
        if !node.is_broken() {
            self.errors
                .push(Diagnostic::at(&self.span(node), message).help(help));
        }
        None
    }

    pub(super) fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn excerpt(&mut self, Expression(text): &Expression, at: &Place<'_>) -> Option<Arc<Source>> {
        if at.has_error {
            return None;
        }
        if !self.changes.is_empty() {
            self.warn_of_changed_strings(text, &at.offsets);
        }
        Some(Source::excerpt(
            self.source,
            text.clone(),
            at.offsets.clone(),
        ))
    }

    /// Elsewhere the clean-up of pasted text is harmless, but a string may be meant to hold the very character.
    fn warn_of_changed_strings(&mut self, expression: &str, offsets: &[u32]) {
        for bytes in string_places(expression) {
            let [opening, closing] = [bytes.start, bytes.end - 1].map(|at| offsets[at] as usize);
            let before = self
                .changes
                .partition_point(|change| change.offset <= opening);
            let inside = self
                .changes
                .get(before)
                .filter(|change| change.offset <= closing);
            let Some(change) = inside else {
                continue;
            };
            let code = u32::from(change.saved);
            let message = format!(
                "this string holds U+{code:04X}, which is replaced or dropped when a file is read"
            );
            let help = format!(
                "write `\\u{code:04x}` to keep it, or type the string again in plain characters"
            );
            let span = Span::new(self.source, opening..closing + 1);
            self.warnings
                .push(Diagnostic::at(&span, message).help(help));
        }
    }

    pub(super) fn expression(&mut self, expression: &Expression, at: &Place<'_>) -> Option<Tree> {
        let source = self.excerpt(expression, at)?;
        self.keep(parse_expression(&source))
    }

    pub(super) fn optional(
        &mut self,
        expression: &Expression,
        at: &Place<'_>,
        key: &str,
    ) -> Option<Tree> {
        self.expression(expression, at.fields.get(key)?)
    }

    /// One of several expressions or rules.
    pub(super) fn item<T>(
        &mut self,
        expression: &Expression,
        at: &Place<'_>,
        parse: Parse<T>,
    ) -> Option<T> {
        let source = self.excerpt(expression, at)?;
        self.keep(
            parse(&source).map_err(|error| refuse_comma_list(&source, parse).unwrap_or(error)),
        )
    }

    fn conditions(
        &mut self,
        conditions: &OneOrMany<Expression>,
        places: &[Place<'_>],
    ) -> Option<Vec<Tree>> {
        let each = conditions.items().iter().zip(places);
        let parsed: Vec<Option<Tree>> = each
            .map(|(text, at)| self.item(text, at, parse_expression))
            .collect();
        parsed.into_iter().collect()
    }

    pub(super) fn header(&mut self, at: &Place<'_>) -> Option<Header> {
        let Typed { text, offsets } = self.keep(expression_text(self.source, at.key))?;
        self.keep(parse_header(&Source::excerpt(self.source, text, offsets)))
    }

    fn names(&mut self, labels: &OneOrMany<NameEntry>, places: &[Place<'_>]) -> Vec<Name> {
        let each = labels.items().iter().zip(places);
        let mut names = Vec::new();
        for (NameEntry(text), at) in each.filter(|(_, at)| !at.has_error) {
            let start = at.node.bytes.start;
            let is_item =
                at.node.plain_text().is_some() && starts_its_line(&self.source.text, start);
            match leading_bullet(text).filter(|_| is_item) {
                Some(bullet) => self.errors.push(refuse_bullet(self.source, start, bullet)),
                None => names.push(Name {
                    text: text.clone(),
                    span: self.span(at.node),
                }),
            }
        }
        names
    }

    fn bindings(&mut self, values: &Expressions, at: &Place<'_>, key: &str) -> Vec<Binding> {
        let Some(at) = at.fields.get(key) else {
            return Vec::new();
        };
        if at.node.is_empty() || values.len() > limits::VARIABLES {
            let help = format!(
                "put from 1 to the limit of {} `name: value` lines under it",
                limits::VARIABLES
            );
            return self
                .refuse(at.node, "this key has no entries, or too many", help)
                .unwrap_or_default();
        }
        let binding = |(value, at): (&Expression, &Place<'_>)| {
            let header = self.header(at);
            let value = self.expression(value, at);
            match header? {
                Header { name, parameters } if parameters.is_empty() => Some(Binding {
                    name,
                    value: value?,
                }),
                _ => self.refuse(
                    at.key,
                    "expected a plain name",
                    "put definitions with parameters under `define`",
                ),
            }
        };
        values
            .values()
            .zip(at.fields.values())
            .filter_map(binding)
            .collect()
    }

    fn refuse_repeated_names(&mut self, file: &FileEntry, at: &Place<'_>) {
        let lemmas = file
            .lemmas
            .iter()
            .map(|lemma| &lemma.name)
            .zip(items_under(at, "lemmas"));
        let tables = file
            .tables
            .iter()
            .map(|table| &table.name)
            .zip(items_under(at, "tables"));
        let mut seen = FxHashSet::default();
        for (Prose(name), at) in lemmas.chain(tables) {
            if !name.is_empty() && !seen.insert(name) {
                let message = format!("the name `{name}` is used twice in this file");
                self.refuse::<()>(at.fields["name"].node, message, "rename one of them");
            }
        }
    }

    fn scope(&mut self, scope: &ScopeEntry, at: &Place<'_>) -> Scope {
        let variables = self.bindings(&scope.variables, at, "for");
        let premises = self
            .conditions(&scope.given, items_under(at, "given"))
            .unwrap_or_default();
        Scope {
            premises: premises
                .into_iter()
                .map(|premise| (variables.len(), premise))
                .collect(),
            variables,
            abbreviations: self.bindings(&scope.abbreviations, at, "where"),
            basis: scope.from,
        }
    }

    pub(super) fn name(
        &mut self,
        name: &Prose,
        at: &Place<'_>,
        default: Option<&str>,
    ) -> Option<String> {
        let name = prose(name).or(default.map(str::to_owned));
        name.or_else(|| self.refuse(at.node, "this item has no name", "add `name: …`"))
    }

    fn only_lemma(
        &mut self,
        lemma: &LemmaEntry,
        at: &Place<'_>,
        default_name: &str,
    ) -> Option<Lemma> {
        let (key, place) = at
            .fields
            .iter()
            .find(|(key, _)| !FILE_KEYS.contains(&key.as_str()))?;
        if at.fields.contains_key("lemmas") {
            let message = format!(
                "`{key}` belongs to a lemma, and this file lists its lemmas under `lemmas`"
            );
            return self.refuse(place.key, message, "indent it under one of them");
        }
        self.lemma(lemma, at, Some(default_name))
    }

    fn lemma(
        &mut self,
        entry: &LemmaEntry,
        at: &Place<'_>,
        default_name: Option<&str>,
    ) -> Option<Lemma> {
        let errors_before = self.errors.len();
        let claims = match at.fields.get("claim") {
            Some(claims) => self.conditions(&entry.claim, &claims.items),
            None => self.refuse(at.node, "this lemma has no claim", "add `claim: …`"),
        };
        let lemma = Lemma {
            name: self.name(&entry.name, at, default_name).unwrap_or_default(),
            says: prose(&entry.says),
            source: prose(&entry.source),
            scope: self.scope(&entry.scope, at),
            exhaustive: self.bindings(&entry.exhaustive, at, "exhaustive"),
            random: self.bindings(&entry.random, at, "random"),
            samples: entry.samples,
            expect: entry.expect,
            counterexample: self.bindings(&entry.counterexample, at, "counterexample"),
            used_names: self.names(&entry.uses, items_under(at, "uses")),
            uses: Vec::new(),
            claims: claims?,
        };
        let is_own = |key: &str| !FILE_KEYS.contains(&key);
        if self.errors.len() > errors_before
            || at
                .fields
                .iter()
                .any(|(key, at)| at.has_error && is_own(key))
        {
            return None;
        }
        match at
            .fields
            .get("counterexample")
            .filter(|_| lemma.expect != Expect::Refuted)
        {
            Some(stated) => {
                let help = "add `expect: refuted`, or remove it";
                self.refuse(
                    stated.node,
                    "`counterexample` goes with `expect: refuted`",
                    help,
                )
            }
            None => Some(lemma),
        }
    }

    fn table(&mut self, entry: &TableEntry, at: &Place<'_>) -> Option<Table> {
        let errors_before = self.errors.len();
        let name = self.name(&entry.name, at, None);
        let scope = self.scope(&entry.scope, at);
        let is_sound = |reader: &Self| reader.errors.len() == errors_before && !at.has_error;
        let columns: Vec<(String, Tree)> = match (at.fields.get("columns"), at.fields.get("cell")) {
            (Some(columns), None) if !columns.node.is_empty() => {
                let each = entry.columns.iter().zip(columns.fields.values());
                each.filter_map(|((heading, value), at)| {
                    Some((heading.clone(), self.expression(value, at)?))
                })
                .collect()
            }
            (None, Some(cell)) if scope.variables.len() != 2 && is_sound(self) => {
                let help = "add the other variable, or use `columns`";
                self.refuse(cell.node, "`cell` needs two variables in `for`", help)?
            }
            (None, Some(cell)) => self
                .expression(&entry.cell, cell)
                .map(|tree| vec![(tree.span.text(), tree)])?,
            _ => self.refuse(
                at.node,
                "a table needs either `columns` or `cell`",
                "give just one of them",
            )?,
        };
        let table = Table {
            name: name?,
            scope,
            columns,
            is_grid: at.fields.contains_key("cell"),
        };
        is_sound(self).then_some(table)
    }
}
