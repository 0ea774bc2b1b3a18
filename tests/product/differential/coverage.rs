//! A form or a built-in function that no production makes fails here. Add a row for it to `forms.txt`.
//!
//! The typed form is private, so this is a module of `src/typing/`, and runs among the unit tests.

#![allow(dead_code, reason = "it uses only a part of the generators")]

mod generate;
mod grammar;
mod naive;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;

use quickcheck::{Arbitrary, Gen};

use self::generate::Generator;
use self::grammar::Sample;
use super::builtins::BUILTIN_NAMES;
use super::{Expr, GameOp, Kind, Loop, Op, Rules, Statement};
use crate::base::Source;
use crate::check::prepare;
use crate::file::load_source;
use crate::library::library;

const SAMPLES: usize = 5_000;
const DEPTH: u32 = 3;
/// A game in Rust cannot be written in a lemma file.
const UNWRITTEN: [&str; 1] = ["Rules::Foreign"];

/// The variants that were met, as `Enum::Variant`, by enum and discriminant.
#[derive(Default)]
struct Census(BTreeMap<(&'static str, String), String>);

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_')
}

/// Every variant of every enum in `form.rs`, as rustfmt lays them out.
fn declared_variants() -> BTreeSet<String> {
    let source = include_str!("../../../src/typing/form.rs");
    let mut variants = BTreeSet::new();
    for declaration in source.split("pub enum ").skip(1) {
        let name = words(declaration).next().unwrap();
        for line in declaration.lines().take_while(|line| *line != "}") {
            let line = line.strip_prefix("    ").unwrap_or_default();
            if line.starts_with(char::is_uppercase) {
                variants.insert(format!("{name}::{}", words(line).next().unwrap()));
            }
        }
    }
    variants
}

fn samples() -> impl Iterator<Item = Sample> {
    let mut dice = Gen::from_size_and_seed(1, 1);
    (0..SAMPLES).map(move |_| Sample::new(&mut Generator::arbitrary(&mut dice), "value", DEPTH))
}

fn typed(Sample { text, declarations }: &Sample) -> Statement {
    let yaml = format!("{declarations}claim: len([0 for v in [{text}]]) == 1");
    match prepare(
        load_source(&Source::new("a.yaml", yaml.clone())),
        &library(),
    ) {
        Ok(prepared) => prepared.lemma(0),
        Err(errors) => panic!("{}, in\n{yaml}", errors[0].message),
    }
}

impl Census {
    fn note<T: Debug>(&mut self, value: &T) {
        let name = std::any::type_name::<T>().rsplit("::").next().unwrap();
        let discriminant = format!("{:?}", std::mem::discriminant(value));
        self.0.entry((name, discriminant)).or_insert_with(|| {
            let printed = format!("{value:?}");
            format!("{name}::{}", words(&printed).next().unwrap())
        });
    }

    fn statement(&mut self, statement: &Statement) {
        for game in &statement.program.games {
            self.note::<Rules>(&game.rules);
        }
        // The library's own rules have many forms, and only in the places where they were written.
        let is_generated = |expr: &&Expr| !expr.span.is_in_library();
        for expr in statement.exprs().filter(is_generated) {
            self.expr(expr);
        }
    }

    fn expr(&mut self, expr: &Expr) {
        self.note(&expr.kind);
        match &expr.kind {
            Kind::Op(op, _) => self.op(op),
            Kind::Fold(fold, looped) => {
                self.note(fold);
                self.clauses(looped);
            }
            _ => {}
        }
        for child in expr.children() {
            self.expr(child);
        }
    }

    fn clauses(&mut self, looped: &Loop) {
        for clause in &looped.clauses {
            self.note(clause);
        }
    }

    fn op(&mut self, op: &Op) {
        self.note(op);
        match op {
            Op::Arithmetic(inner) => self.note(inner),
            Op::Measure(inner) => self.note(inner),
            Op::Fraction(inner) => self.note(inner),
            Op::Collection(inner) => self.note(inner),
            Op::Domain(inner) => self.note(inner),
            Op::Game(inner) => self.note(inner),
            _ => {}
        }
        if let Op::Game(GameOp::Grundy(convention) | GameOp::Outcome(convention)) = op {
            self.note(convention);
        }
    }
}

#[test]
fn the_generator_makes_every_form_and_only_well_typed_ones() {
    let mut census = Census::default();
    for sample in samples() {
        census.statement(&typed(&sample));
    }
    let mut made: BTreeSet<String> = census.0.into_values().collect();
    made.extend(UNWRITTEN.map(str::to_owned));
    let declared = declared_variants();
    let unread: Vec<&String> = made.difference(&declared).collect();
    assert!(unread.is_empty(), "not read from form.rs: {unread:?}");
    let missing: Vec<&String> = declared.difference(&made).collect();
    assert!(missing.is_empty(), "no production makes {missing:?}");
}

#[test]
fn the_generator_calls_every_built_in_function() {
    let mut missing: BTreeSet<&str> = BUILTIN_NAMES.iter().copied().collect();
    for Sample { text, declarations } in samples() {
        for before_bracket in (declarations + &text).split('(') {
            missing.remove(words(before_bracket).last().unwrap());
        }
    }
    assert!(missing.is_empty(), "no production calls {missing:?}");
}
