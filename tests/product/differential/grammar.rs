//! Writes random well-typed text from a table of productions, so that any form can stand in any hole of its type.
//!
//! `forms.txt` has the productions for the language's types, and explains the notation. `questions.txt` has those
//! that each experiment starts from.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use super::generate::Generator;

/// Relative to the package, where cargo runs tests.
const TABLES: [&str; 2] = [
    "tests/product/differential/forms.txt",
    "tests/product/differential/questions.txt",
];
const ITEM_TYPES: [&str; 5] = ["num", "truth", "outcome", "text", "position"];
const FREE_TYPES: [&str; 3] = ["U", "A", "O"];
const SEPARATOR: &str = " ==> ";
/// A hole that could go deeper takes a simple production once in this many times.
const SIMPLE_ODDS: i128 = 6;

static PRODUCTIONS: LazyLock<Vec<Production>> = LazyLock::new(|| {
    let read = |path: &&str| parse(&std::fs::read_to_string(path).unwrap());
    TABLES.iter().flat_map(read).collect()
});

struct Production {
    weight: usize,
    result: String,
    /// Whether it spends no depth.
    is_simple: bool,
    text: String,
    /// The games and definitions that the text calls, as YAML.
    declarations: Vec<String>,
}

#[derive(Clone)]
struct Variable {
    name: String,
    ty: String,
}

/// A random text, and what a file must declare for it.
pub struct Sample {
    pub text: String,
    /// The keys `games` and `define`, where they are needed.
    pub declarations: String,
}

struct Writer<'a> {
    generator: &'a mut Generator,
    declarations: BTreeSet<String>,
    productions_used: usize,
}

/// One use of a production.
#[derive(Default)]
struct Instance {
    /// What `$` stands for, so that its names are its own.
    serial: usize,
    /// What `T` and the free types stand for.
    types: BTreeMap<String, String>,
    /// The text of each hole so far.
    holes: Vec<String>,
}

fn parse(table: &str) -> Vec<Production> {
    let mut productions: Vec<Production> = Vec::new();
    let is_row = |line: &&str| !line.is_empty() && !line.starts_with('#');
    for line in table.lines().filter(is_row) {
        if !line.starts_with(' ') {
            productions.push(Production::new(line));
            continue;
        }
        let last = productions.last_mut().unwrap();
        if let Some((_, part)) = line.split_once(SEPARATOR) {
            last.text += &format!("{SEPARATOR}{part}");
        } else if line.starts_with("   ") {
            *last.declarations.last_mut().unwrap() += &format!("{line}\n");
        } else {
            last.declarations.push(format!("{line}\n"));
        }
    }
    productions
}

fn is_item_type(ty: &str) -> bool {
    match ty.split_once(' ') {
        Some(("list" | "set", item)) => is_item_type(item),
        _ => ITEM_TYPES.contains(&ty),
    }
}

impl Production {
    fn new(row: &str) -> Production {
        let (head, rest) = row.split_at(row.find([':', '=']).unwrap());
        let (weight, result) = head.split_once(' ').unwrap();
        Production {
            weight: weight.parse().unwrap(),
            result: result.trim().to_owned(),
            is_simple: rest.starts_with('='),
            text: rest[1..].trim().to_owned(),
            declarations: Vec::new(),
        }
    }

    /// What `T` stands for, if this gives the type that is wanted, and the variables that it needs are in scope.
    fn fit<'a>(&self, wanted: &'a str, scope: &[Variable]) -> Option<&'a str> {
        let rest = match self.result.strip_suffix('T') {
            Some("") => is_item_type(wanted).then_some(wanted)?,
            Some(prefix) => wanted.strip_prefix(prefix)?,
            None => (self.result == wanted).then_some(wanted)?,
        };
        let is_in_scope = |hole: &str| {
            let ty = hole.split_once('»').unwrap().0.replace('T', rest);
            scope.iter().any(|variable| variable.ty == ty)
        };
        let mut variable_holes = self.text.split("«var ").skip(1);
        variable_holes.all(is_in_scope).then_some(rest)
    }
}

impl Sample {
    /// Productions nest up to `depth` levels, not counting simple ones.
    pub fn new(generator: &mut Generator, wanted: &str, depth: u32) -> Sample {
        let mut writer = Writer {
            generator,
            declarations: BTreeSet::new(),
            productions_used: 0,
        };
        let text = writer.write(wanted, &[], depth);
        // A definition has one line, and a game has more.
        let (definitions, games): (Vec<String>, Vec<String>) = writer
            .declarations
            .into_iter()
            .partition(|declaration| declaration.lines().count() == 1);
        let mut declarations = String::new();
        for (key, entries) in [("games", games), ("define", definitions)] {
            if !entries.is_empty() {
                declarations += &format!("{key}:\n{}", entries.concat());
            }
        }
        Sample { text, declarations }
    }

    /// The pieces of the text, between its arrows.
    pub fn parts<const COUNT: usize>(&self) -> [&str; COUNT] {
        let parts: Vec<&str> = self.text.split(SEPARATOR).collect();
        parts.try_into().unwrap()
    }
}

impl Writer<'_> {
    fn write(&mut self, wanted: &str, scope: &[Variable], depth: u32) -> String {
        let (production, rest) = self.choose(wanted, scope, depth);
        let depth = depth.saturating_sub(u32::from(!production.is_simple));
        self.productions_used += 1;
        let mut instance = Instance {
            serial: self.productions_used,
            ..Instance::default()
        };
        instance.types.insert("T".to_owned(), rest.to_owned());
        let text = self.fill(&production.text, &mut instance, scope, depth);
        for declaration in &production.declarations {
            let declaration = self.fill(declaration, &mut instance, &[], depth);
            self.declarations.insert(declaration);
        }
        text
    }

    fn choose<'a>(
        &mut self,
        wanted: &'a str,
        scope: &[Variable],
        depth: u32,
    ) -> (&'static Production, &'a str) {
        let (simple, deeper): (Vec<_>, Vec<_>) = PRODUCTIONS
            .iter()
            .filter_map(|production| Some((production, production.fit(wanted, scope)?)))
            .partition(|(production, _)| production.is_simple);
        let stops = depth == 0 || deeper.is_empty() || self.generator.between(1, SIMPLE_ODDS) == 1;
        let fitting = if stops && !simple.is_empty() {
            simple
        } else {
            deeper
        };
        let tickets: Vec<(&'static Production, &str)> = fitting
            .into_iter()
            .flat_map(|fit| std::iter::repeat_n(fit, fit.0.weight))
            .collect();
        assert!(!tickets.is_empty(), "no production gives `{wanted}`");
        self.generator.pick(&tickets)
    }

    fn fill(
        &mut self,
        template: &str,
        instance: &mut Instance,
        scope: &[Variable],
        depth: u32,
    ) -> String {
        let template = template.replace('$', &instance.serial.to_string());
        let mut pieces = template.split('«');
        let mut text = pieces.next().unwrap().to_owned();
        for piece in pieces {
            let (hole, after) = piece.split_once('»').unwrap();
            let filled = self.fill_hole(hole, instance, scope, depth);
            text += &format!("{filled}{after}");
            instance.holes.push(filled);
        }
        text
    }

    fn fill_hole(
        &mut self,
        hole: &str,
        instance: &mut Instance,
        scope: &[Variable],
        depth: u32,
    ) -> String {
        if hole.contains('¦') {
            let choices: Vec<&str> = hole.split('¦').collect();
            return self.generator.pick(&choices).to_owned();
        }
        if let Ok(earlier) = hole.parse::<usize>() {
            return instance.holes[earlier - 1].clone();
        }
        let mut fields = hole.split(", ");
        let wanted = self.resolve(fields.next().unwrap(), instance);
        if let Some(ty) = wanted.strip_prefix("var ") {
            let fitting = scope.iter().filter(|variable| variable.ty == ty);
            let fitting: Vec<&Variable> = fitting.collect();
            return self.generator.pick(&fitting).name.clone();
        }
        let mut scope = scope.to_vec();
        for binding in fields {
            let (name, ty) = binding.split_once(": ").unwrap();
            scope.push(Variable {
                name: name.to_owned(),
                ty: self.resolve(ty, instance),
            });
        }
        self.write(&wanted, &scope, depth)
    }

    /// A type with its last word spelled out. A free type is drawn where its production first names it.
    fn resolve(&mut self, ty: &str, instance: &mut Instance) -> String {
        let last = ty.rsplit(' ').next().unwrap();
        if FREE_TYPES.contains(&last) && !instance.types.contains_key(last) {
            let drawn = self.write(last, &[], 0);
            instance.types.insert(last.to_owned(), drawn);
        }
        match instance.types.get(last) {
            Some(spelled) => ty.replace(last, spelled),
            None => ty.to_owned(),
        }
    }
}
