//! YAML nodes to declarations, lemmas and tables. Every error is recorded, and reading goes on.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use saphyr_parser::ScalarStyle;

use super::document::{Content, YamlNode};
use super::model::*;
use super::scalar::expression_source;
use crate::base::{Diagnostic, Source, Span, limits, nearest};
use crate::syntax::{Header, Name, Tree, parse_expression, parse_generator, parse_header};

const FORMAT: u64 = 1;
const FILE_KEYS: &[&str] = &["format", "title", "about", "source", "import", "games", "define", "lemmas", "tables"];
#[rustfmt::skip]
const LEMMA_KEYS: &[&str] = &[
    "name", "says", "source", "for", "where", "given", "claim", "from", "exhaustive", "random", "samples", "expect",
    "counterexample", "uses",
];
const TABLE_KEYS: &[&str] = &["name", "for", "where", "given", "from", "columns", "cell"];
const GAME_KEYS: &[&str] = &["moves", "graph", "start", "about", "requires", "example"];

pub struct Reader<'a> {
    pub source: &'a Arc<Source>,
    pub errors: &'a mut Vec<Diagnostic>,
}

/// A file whose imports are not loaded yet.
#[derive(Default)]
pub struct Unlinked {
    pub file: LemmaFile,
    pub module: Module,
    pub imports: Vec<Name>,
}

type Fields<'n> = FxHashMap<&'n str, &'n YamlNode>;

impl Reader<'_> {
    fn span(&self, node: &YamlNode) -> Span {
        Span::new(self.source, node.bytes.clone())
    }

    fn refuse<T>(&mut self, node: &YamlNode, message: impl Into<String>, help: impl Into<String>) -> Option<T> {
        if !matches!(node.content, Content::Broken) {
            self.errors.push(Diagnostic::at(&self.span(node), message).help(help));
        }
        None
    }

    fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|error| self.errors.push(error)).ok()
    }

    fn entries<'n>(&mut self, node: &'n YamlNode, example: &str) -> Vec<(&'n str, &'n YamlNode, &'n YamlNode)> {
        let Content::Map(pairs) = &node.content else {
            let help = format!("write indented `key: value` lines, such as `{example}`");
            if !node.is_empty() {
                self.refuse::<()>(node, "expected keys and their values", help);
            }
            return Vec::new();
        };
        let mut seen = FxHashSet::default();
        let entry = |(key, value): &'n (YamlNode, YamlNode)| match &key.content {
            Content::Scalar(text, _) if seen.insert(text) => Some((text.as_str(), key, value)),
            Content::Scalar(text, _) => self.refuse(key, format!("duplicate key `{text}`"), "keep one of them"),
            _ => self.refuse(key, "a key must be plain text", "put it in quotes"),
        };
        pairs.iter().filter_map(entry).collect()
    }

    fn fields<'n>(&mut self, node: &'n YamlNode, known: &[&'static str], example: &str) -> Fields<'n> {
        let mut fields = Fields::default();
        for (text, key, value) in self.entries(node, example) {
            if !known.contains(&text) {
                let error = Diagnostic::at(&self.span(key), format!("unknown key `{text}`"));
                let keys = format!("the keys here are {}", known.join(", "));
                self.errors.push(error.suggest(text, known.iter().copied(), &keys));
            }
            // Under its likely name, a misspelt key is not reported as missing too.
            if let Some(name) = nearest(text, known.iter().copied()) {
                fields.entry(name).or_insert(value);
            }
        }
        fields
    }

    fn text(&mut self, node: &YamlNode) -> Option<String> {
        match &node.content {
            Content::Scalar(text, _) => Some(text.trim().to_owned()),
            _ if node.is_flow => Some(self.span(node).text()),
            _ => self.refuse(node, "expected text", "put it on one line, in quotes"),
        }
    }

    fn prose(&mut self, fields: &Fields<'_>, key: &str) -> Option<String> {
        self.text(fields.get(key)?).filter(|text| !text.is_empty())
    }

    fn whole_number(&mut self, node: &YamlNode) -> Option<u64> {
        let number = self.text(node)?.replace('_', "").parse().ok();
        number.or_else(|| self.refuse(node, "expected a whole number", "write digits only, such as `1`"))
    }

    fn choice<T: Copy + Default>(&mut self, node: Option<&&YamlNode>, choices: &[(&str, T)]) -> T {
        let Some((node, text)) = node.and_then(|node| Some((node, self.text(node)?))) else { return T::default() };
        let names = choices.iter().map(|choice| choice.0);
        choices.iter().find(|choice| choice.0 == text).map(|choice| choice.1).unwrap_or_else(|| {
            let all = format!("write one of {}", names.clone().collect::<Vec<_>>().join(", "));
            self.errors
                .push(Diagnostic::at(&self.span(node), format!("unknown choice `{text}`")).suggest(&text, names, &all));
            T::default()
        })
    }

    fn parse<T>(&mut self, node: &YamlNode, parse: fn(&Arc<Source>) -> Result<T, Diagnostic>) -> Option<T> {
        if matches!(node.content, Content::Broken) {
            return None;
        }
        self.keep(expression_source(self.source, node).and_then(|source| parse(&source)))
    }

    /// One item, or a block list of them. A list in brackets is one expression.
    fn several<T>(&mut self, node: &YamlNode, parse: fn(&Arc<Source>) -> Result<T, Diagnostic>) -> Option<Vec<T>> {
        let nodes = match &node.content {
            Content::List(items) if !node.is_flow => items,
            _ => std::slice::from_ref(node),
        };
        let parsed: Vec<Option<T>> = nodes.iter().map(|node| self.parse(node, parse)).collect();
        parsed.into_iter().collect()
    }

    fn bindings(&mut self, node: Option<&&YamlNode>, example: &str) -> Vec<Binding> {
        let Some(node) = node else { return Vec::new() };
        let entries = self.entries(node, example);
        if node.is_empty() || entries.len() > limits::VARIABLES {
            let help =
                format!("put from 1 to the limit of {} entries under it, such as `{example}`", limits::VARIABLES);
            return self.refuse(node, "this key has no entries, or too many", help).unwrap_or_default();
        }
        let binding = |(_, key, value): (&str, &YamlNode, &YamlNode)| {
            let (header, value) = (self.parse(key, parse_header), self.parse(value, parse_expression));
            match header? {
                Header { name, parameters } if parameters.is_empty() => Some(Binding { name, value: value? }),
                _ => self.refuse(key, "expected a plain name", "put definitions with parameters under `define`"),
            }
        };
        entries.into_iter().filter_map(binding).collect()
    }

    pub fn file(&mut self, root: &YamlNode, default_name: &str) -> Unlinked {
        let mut read = Unlinked::default();
        let keys: Vec<(&str, &YamlNode)> = match &root.content {
            Content::Map(pairs) => pairs.iter().filter_map(|(key, value)| Some((scalar_text(key)?, value))).collect(),
            _ => Vec::new(),
        };
        if let Some(&(_, node)) = keys.iter().find(|key| key.0 == "format")
            && let Some(format) = self.whole_number(node).filter(|&format| format != FORMAT)
        {
            let message = if format > FORMAT { "this file needs a newer mexcheck" } else { "there is no format 0" };
            self.refuse::<()>(node, message, format!("this version reads format {FORMAT}"));
            return read;
        }
        let has = |wanted: &[&str]| keys.iter().any(|key| wanted.contains(&key.0) && key.0 != "source");
        let is_one_lemma = has(LEMMA_KEYS) && !has(&["lemmas"]);
        let known = if is_one_lemma { [FILE_KEYS, LEMMA_KEYS].concat() } else { FILE_KEYS.to_vec() };
        let fields = self.fields(root, &known, "claim: 1 + 1 == 2");
        read.file.title = self.prose(&fields, "title");
        read.file.about = self.prose(&fields, "about");
        read.file.source = self.prose(&fields, "source");
        for node in fields.get("import").map_or(&[][..], |node| items_or_one(node)) {
            read.imports.extend(self.text(node).map(|text| Name { text, span: self.span(node) }));
        }
        self.declarations(&fields, &mut read.module);
        if is_one_lemma {
            read.file.lemmas.extend(self.lemma(root, &fields, Some(default_name)));
        }
        let mut names = FxHashSet::default();
        for (node, fields) in self.named_items(fields.get("lemmas"), LEMMA_KEYS, &mut names) {
            read.file.lemmas.extend(self.lemma(node, &fields, None));
        }
        for (node, fields) in self.named_items(fields.get("tables"), TABLE_KEYS, &mut names) {
            read.file.tables.extend(self.table(node, &fields));
        }
        read
    }

    fn named_items<'n>(
        &mut self,
        list: Option<&&'n YamlNode>,
        keys: &[&'static str],
        names: &mut FxHashSet<&'n str>,
    ) -> Vec<(&'n YamlNode, Fields<'n>)> {
        let Some(list) = list.filter(|list| !list.is_empty()) else { return Vec::new() };
        let Content::List(items) = &list.content else {
            return self.refuse(list, "expected a list", "start each item with `- name: …`").unwrap_or_default();
        };
        let item = |node: &'n YamlNode| {
            let fields = self.fields(node, keys, "name: first");
            if let Some(name) = fields.get("name")
                && let Some(text) = scalar_text(name).filter(|text| !names.insert(text))
            {
                self.refuse::<()>(name, format!("the name `{text}` is used twice in this file"), "rename one of them");
            }
            (node, fields)
        };
        items.iter().map(item).collect()
    }

    fn declarations(&mut self, fields: &Fields<'_>, module: &mut Module) {
        for (section, example) in [("games", "take(n):"), ("define", "g(n): grundy(kayles(n))")] {
            for (_, key, value) in fields.get(section).map_or(Vec::new(), |node| self.entries(node, example)) {
                let Some(header) = self.parse(key, parse_header) else { continue };
                let declaration = if section == "games" {
                    self.game(header, key, value)
                } else {
                    Declaration::new(header, self.parse(value, parse_expression).map_or(Body::Broken, Body::Definition))
                };
                self.keep(module.declare(declaration));
            }
        }
    }

    fn game(&mut self, header: Header, key: &YamlNode, node: &YamlNode) -> Declaration {
        let fields = self.fields(node, GAME_KEYS, "moves: take(n - 1) if n > 0");
        let body = match ["moves", "graph", "start"].map(|key| fields.get(key)) {
            [Some(moves), None, None] => self.several(moves, parse_generator).map(Body::Moves),
            [None, Some(_), None] if !header.parameters.is_empty() || fields.contains_key("requires") => {
                self.refuse(key, "a game given by `graph` has no parameters and no `requires`", "write its name alone")
            }
            [None, Some(graph), None] => self.graph(graph).map(Body::Graph),
            [None, None, Some(start)] => self.parse(start, parse_expression).map(Body::Start),
            _ => self.refuse(key, "a game needs just one of `moves`, `graph` and `start`", "put `moves:` under it"),
        };
        let mut optional = |key: &str| self.parse(fields.get(key)?, parse_expression);
        let (requires, example) = (optional("requires"), optional("example"));
        Declaration {
            about: self.prose(&fields, "about"),
            requires,
            example,
            header,
            body: body.unwrap_or(Body::Broken),
        }
    }

    fn graph(&mut self, node: &YamlNode) -> Option<Graph> {
        let mut graph = Graph::default();
        let mut places: Vec<&YamlNode> = Vec::new();
        let mut indices = FxHashMap::default();
        for (_, from, targets) in self.entries(node, "a: [b, c]") {
            let mut vertices = Vec::new();
            for vertex in [from].into_iter().chain(items_or_one(targets)) {
                let is_unbracketed = |text: &str| std::ptr::eq(vertex, targets) && text.contains([',', ' ']);
                let Some(text) = scalar_text(vertex).filter(|text| !text.is_empty() && !is_unbracketed(text)) else {
                    return self.refuse(
                        vertex,
                        "expected a vertex",
                        "list the vertices in brackets, as in `a: [b, c]`",
                    );
                };
                vertices.push(*indices.entry(text).or_insert_with(|| {
                    graph.vertices.push(text.to_owned());
                    graph.successors.push(Vec::new());
                    places.push(vertex);
                    places.len() - 1
                }));
            }
            places[vertices[0]] = from;
            graph.successors[vertices[0]] = vertices.split_off(1);
        }
        let number =
            |text: &String| text.parse::<i64>().ok().filter(|number| *number >= 0 && number.to_string() == *text);
        graph.numbers = graph.vertices.iter().map(number).collect();
        let Some(cycle) = find_cycle(&graph.successors) else { return Some(graph) };
        let names: Vec<&str> = cycle.iter().map(|&vertex| graph.vertices[vertex].as_str()).collect();
        let message = format!("this graph has a cycle: {} -> {}", names.join(" -> "), names[0]);
        self.refuse(places[cycle[0]], message, "remove one of these moves, so that every play ends")
    }

    fn scope(&mut self, fields: &Fields<'_>) -> Scope {
        let variables = self.bindings(fields.get("for"), "n: 1..");
        let premises = fields.get("given").and_then(|node| self.several(node, parse_expression)).unwrap_or_default();
        Scope {
            premises: premises.into_iter().map(|premise| (variables.len(), premise)).collect(),
            variables,
            abbreviations: self.bindings(fields.get("where"), "s: xor(heaps)"),
            basis: self.choice(fields.get("from"), &[("definition", Basis::Definition), ("theorems", Basis::Theorems)]),
        }
    }

    fn name(&mut self, node: &YamlNode, fields: &Fields<'_>, default: Option<&str>) -> Option<String> {
        let name = self.prose(fields, "name").or(default.map(str::to_owned));
        name.or_else(|| self.refuse(node, "this item has no name", "add `name: …`"))
    }

    fn lemma(&mut self, node: &YamlNode, fields: &Fields<'_>, default_name: Option<&str>) -> Option<Lemma> {
        let errors_before = self.errors.len();
        let expectations = [("holds", Expect::Holds), ("proved", Expect::Proved), ("refuted", Expect::Refuted)];
        let claims = match fields.get("claim") {
            Some(claims) => self.several(claims, parse_expression),
            None => self.refuse(node, "this lemma has no claim", "add `claim: …`"),
        };
        let lemma = Lemma {
            name: self.name(node, fields, default_name).unwrap_or_default(),
            says: self.prose(fields, "says"),
            source: self.prose(fields, "source"),
            scope: self.scope(fields),
            exhaustive: self.bindings(fields.get("exhaustive"), "n: 1..100"),
            random: self.bindings(fields.get("random"), "n: 100..1000"),
            samples: fields.get("samples").and_then(|node| self.whole_number(node)),
            expect: self.choice(fields.get("expect"), &expectations),
            counterexample: self.bindings(fields.get("counterexample"), "n: 4"),
            used_names: (fields.get("uses").map_or(&[][..], |node| items_or_one(node)).iter())
                .filter_map(|node| Some(Name { text: self.text(node)?, span: self.span(node) }))
                .collect(),
            uses: Vec::new(),
            claims: claims?,
        };
        if let Some(stated) = fields.get("counterexample").filter(|_| lemma.expect != Expect::Refuted)
            && self.errors.len() == errors_before
        {
            self.refuse::<()>(
                stated,
                "`counterexample` goes with `expect: refuted`",
                "add `expect: refuted`, or remove it",
            );
        }
        (self.errors.len() == errors_before && !fields.values().any(|node| is_broken(node))).then_some(lemma)
    }

    fn table(&mut self, node: &YamlNode, fields: &Fields<'_>) -> Option<Table> {
        let errors_before = self.errors.len();
        let (name, scope) = (self.name(node, fields, None), self.scope(fields));
        let columns: Vec<(String, Tree)> = match (fields.get("columns"), fields.get("cell")) {
            (Some(columns), None) if !columns.is_empty() => {
                let entries = self.entries(columns, "value: grundy(kayles(n))").into_iter();
                entries
                    .filter_map(|(heading, _, value)| Some((heading.to_owned(), self.parse(value, parse_expression)?)))
                    .collect()
            }
            (None, Some(cell)) if scope.variables.len() != 2 && self.errors.len() == errors_before => {
                self.refuse(cell, "`cell` needs two variables in `for`", "add the other variable, or use `columns`")?
            }
            (None, Some(cell)) => self.parse(cell, parse_expression).map(|tree| vec![(tree.span.text(), tree)])?,
            _ => self.refuse(node, "a table needs either `columns` or `cell`", "give just one of them")?,
        };
        let table = Table { name: name?, scope, columns, is_grid: fields.contains_key("cell") };
        (self.errors.len() == errors_before && !fields.values().any(|node| is_broken(node))).then_some(table)
    }
}

fn is_broken(node: &YamlNode) -> bool {
    match &node.content {
        Content::Broken => true,
        Content::Scalar(..) => false,
        Content::List(items) => items.iter().any(is_broken),
        Content::Map(pairs) => pairs.iter().any(|pair| is_broken(&pair.1)),
    }
}

fn scalar_text(node: &YamlNode) -> Option<&str> {
    match &node.content {
        Content::Scalar(text, ScalarStyle::Plain | ScalarStyle::SingleQuoted | ScalarStyle::DoubleQuoted) => Some(text),
        _ => None,
    }
}

fn items_or_one(node: &YamlNode) -> &[YamlNode] {
    match &node.content {
        Content::List(items) => items,
        _ if node.is_empty() => &[],
        _ => std::slice::from_ref(node),
    }
}

fn find_cycle(successors: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut edges_tried = vec![0; successors.len()];
    let mut is_on_path = vec![false; successors.len()];
    for root in 0..successors.len() {
        let mut path = vec![root];
        while let Some(&vertex) = path.last() {
            let next = successors[vertex].get(edges_tried[vertex]);
            is_on_path[vertex] = next.is_some();
            edges_tried[vertex] += 1;
            match next {
                Some(&next) if is_on_path[next] => {
                    return Some(path.into_iter().skip_while(|&on| on != next).collect());
                }
                Some(&next) => path.push(next),
                None => drop(path.pop()),
            }
        }
    }
    None
}
