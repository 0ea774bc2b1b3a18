//! Values as the language writes them, so that `eval` reads them back.

use std::fmt::Write;

use rustc_hash::FxHashMap;

use super::{Native, Position, Shape, Signature, Store, Type, Word};
use crate::base::literal::string_literal;
use crate::base::{Fallible, Limit, Stop, with_stack};

/// A game graph written out as a tree can be exponentially long. Past this, shared positions get names.
const LONGEST_TREE: usize = 4_000;
const BYTES_BETWEEN_CLOCK_READINGS: usize = 1 << 16;
/// A growing string doubles, and its old bytes live on while they are copied.
const MEMORY_PER_BYTE: usize = 3;

struct Printer<'a> {
    store: &'a Store,
    text: String,
    /// When the first `game([…])` began, if one is being written as a tree.
    tree_start: Option<usize>,
    names: FxHashMap<Position, usize>,
    next_clock_reading: usize,
    /// The limit that cut the text short.
    cut_by: Option<Box<Stop>>,
}

impl Store {
    /// For a message. If a limit is reached, the text is cut short with `…`.
    pub fn show(&self, value: Word, kind: &Type) -> String {
        self.print(value, kind).text
    }

    /// For a result: all of the text, or the limit that was reached.
    pub fn show_whole(&self, value: Word, kind: &Type) -> Fallible<String> {
        let Printer { text, cut_by, .. } = self.print(value, kind);
        cut_by.map_or(Ok(text), Err)
    }

    fn print(&self, value: Word, kind: &Type) -> Printer<'_> {
        let mut printer = Printer {
            store: self,
            text: String::new(),
            tree_start: None,
            names: FxHashMap::default(),
            next_clock_reading: BYTES_BETWEEN_CLOCK_READINGS,
            cut_by: None,
        };
        printer.value(value, kind);
        printer
    }

    pub fn show_position(&self, position: Position) -> String {
        self.show(position.0, &Type::Position)
    }

    /// A position's whole text, with the memory claimed for keeping it and for writing it out.
    pub fn keep_text(&mut self, position: Position) -> Fallible<String> {
        let text = self.show_whole(position.0, &Type::Position)?;
        self.meter.check_clock()?;
        let bytes = text.len().saturating_mul(MEMORY_PER_BYTE);
        self.meter
            .claim(bytes.saturating_add(size_of::<String>()))?;
        Ok(text)
    }

    /// A position without the name of its game or the argument that picks its rules, for a picture.
    pub fn show_arguments(&self, position: Position) -> String {
        let Shape::Game(game) = self.shape(position) else {
            return self.show_position(position);
        };
        let signature = self.signature(game);
        let shown = signature.parameters.iter().enumerate().skip(usize::from(
            signature.native.is_some_and(Native::has_rule_argument),
        ));
        let texts: Vec<String> = shown
            .map(|(index, ty)| {
                if *ty == Type::Text {
                    self.text(self.argument(position, index)).to_string()
                } else {
                    self.show(self.argument(position, index), ty)
                }
            })
            .collect();
        if let [only] = &texts[..] {
            only.clone()
        } else {
            format!("({})", texts.join(", "))
        }
    }

    /// A position that may not exist, for a message.
    pub fn show_call(&self, signature: &Signature, arguments: &[Word]) -> String {
        let mut shown: Vec<String> = arguments
            .iter()
            .zip(&signature.parameters)
            .map(|(&word, kind)| self.show(word, kind))
            .collect();
        if signature.native.is_some_and(Native::is_spread)
            && let [only] = &mut shown[..]
        {
            *only = only[1..only.len() - 1].to_owned();
        }
        format!("{}({})", signature.name, shown.join(", "))
    }
}

impl Printer<'_> {
    fn value(&mut self, value: Word, kind: &Type) {
        let store = self.store;
        match kind {
            // Its digits alone would be too large to read back.
            Type::Number if value == Word::MIN => drop(write!(self.text, "{} - 1", value + 1)),
            Type::Never | Type::Number => drop(write!(self.text, "{value}")),
            Type::Fraction => match store.items(value) {
                [whole, 1] => drop(write!(self.text, "{whole}")),
                parts => drop(write!(self.text, "{}/{}", parts[0], parts[1])),
            },
            Type::Truth | Type::Outcome => self.text.extend(kind.word_for(value)),
            Type::Text => self.text.push_str(&string_literal(store.text(value))),
            Type::Position => with_stack(|| self.position(Position(value))),
            Type::Range => self.items(value, &Type::Number, ["[", ", ", "]"]),
            Type::List(item) => self.items(value, item, ["[", ", ", "]"]),
            Type::Set(item) => self.items(value, item, ["{", ", ", "}"]),
        }
    }

    fn is_too_long(&mut self) -> bool {
        if self.cut_by.is_none() && self.text.len() > self.next_clock_reading {
            self.next_clock_reading = self.text.len() + BYTES_BETWEEN_CLOCK_READINGS;
            let meter = &self.store.meter;
            let is_out_of_memory = self.text.len() > meter.bytes_left() / MEMORY_PER_BYTE;
            self.cut_by = if is_out_of_memory {
                Some(Limit::Memory.into())
            } else {
                meter.check_clock().err()
            };
        }
        self.cut_by.is_some()
            || self
                .tree_start
                .is_some_and(|start| self.text.len() > start + LONGEST_TREE)
    }

    fn items(&mut self, list: Word, item: &Type, [opening, separator, closing]: [&str; 3]) {
        self.text.push_str(opening);
        for (index, &value) in self.store.items(list).iter().enumerate() {
            if self.is_too_long() {
                self.text.push('…');
                break;
            }
            self.text.push_str(if index > 0 { separator } else { "" });
            self.value(value, item);
        }
        self.text.push_str(closing);
    }

    fn position(&mut self, position: Position) {
        let store = self.store;
        if let Some(name) = self.names.get(&position) {
            let _ = write!(self.text, "g{name}");
            return;
        }
        match store.shape(position) {
            Shape::Game(game) => {
                let signature = store.signature(game);
                let arguments: Vec<Word> = (0..signature.parameters.len())
                    .map(|index| store.argument(position, index))
                    .collect();
                self.text.push_str(&store.show_call(signature, &arguments));
            }
            Shape::Sum => self.items(store.members(position), &Type::Position, ["", " + ", ""]),
            Shape::Unordered => self.items(
                store.members(position),
                &Type::Position,
                ["unordered(", "", ")"],
            ),
            Shape::Options if self.tree_start.is_some() => self.options(position),
            Shape::Options => {
                let start = self.text.len();
                self.tree_start = Some(start);
                self.options(position);
                let is_too_long = self.is_too_long();
                self.tree_start = None;
                if is_too_long {
                    self.text.truncate(start);
                    self.graph(position);
                }
            }
        }
    }

    fn options(&mut self, position: Position) {
        self.items(
            self.store.members(position),
            &Type::Position,
            ["game([", ", ", "])"],
        );
    }

    /// `[g for g0 in [game([])] for g1 in [game([g0])] … for g in [g1]][0]`
    fn graph(&mut self, root: Position) {
        self.text.push_str("[g");
        self.name(root);
        let _ = write!(self.text, " for g in [g{}]][0]", self.names[&root]);
        self.names.clear();
    }

    fn name(&mut self, position: Position) {
        let shape = self.store.shape(position);
        if matches!(shape, Shape::Game(_)) || self.names.contains_key(&position) {
            return;
        }
        for &member in self.store.items(self.store.members(position)) {
            with_stack(|| self.name(Position(member)));
        }
        if shape == Shape::Options {
            let _ = write!(self.text, " for g{} in [", self.names.len());
            self.options(position);
            self.text.push(']');
            self.names.insert(position, self.names.len());
        }
    }
}
