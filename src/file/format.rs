//! The format of a lemma file. Reading, writing and the JSON Schema are all derived from these types.
//!
//! The comments on the fields are the descriptions that editors show.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::model::{Basis, Expect};

pub const FORMAT: u64 = 1;

/// YAML may take an expression for any type: `[1, 2]` for a list, and `{1, 2}` for a map.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "expression", extend("type" = ["string", "number", "boolean", "array", "object"]))]
pub struct Expression(pub String);

/// Words, as they were typed.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "text", extend("type" = ["string", "number", "boolean", "array", "object", "null"]))]
pub struct Prose(pub String);

/// The name of a vertex, a file or a lemma.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(title = "name", extend("type" = ["string", "number", "boolean", "null"]))]
pub struct NameEntry(pub String);

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum OneOrMany<T> {
    Many(Vec<T>),
    One(T),
}

impl<T> OneOrMany<T> {
    pub fn items(&self) -> &[T] {
        match self {
            OneOrMany::Many(items) => items,
            OneOrMany::One(item) => std::slice::from_ref(item),
        }
    }
}

impl RuleEntry {
    pub fn rule(&self) -> &Expression {
        let (RuleEntry::Plain(rule) | RuleEntry::Named(NamedRuleEntry { rule, .. })) = self;
        rule
    }
}

impl<T> Default for OneOrMany<T> {
    fn default() -> OneOrMany<T> {
        OneOrMany::Many(Vec::new())
    }
}

pub type Expressions = IndexMap<String, Expression>;

fn is_absent<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Games, definitions, lemmas and tables. A file with one lemma may put that lemma's keys at the top.
#[derive(Debug, Default, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(title = "mexcheck lemma file", deny_unknown_fields, example = &"claim: 1 + 1 == 2")]
pub struct FileEntry {
    /// The version of the file format, which is 1.
    #[serde(skip_serializing_if = "is_absent")]
    pub format: Option<u64>,
    /// The heading of this file's section in the report.
    #[serde(skip_serializing_if = "is_absent")]
    pub title: Prose,
    /// This file's place in the report. Files without one come last, in the order of their paths.
    #[serde(skip_serializing_if = "is_absent")]
    pub order: Option<u64>,
    /// A paragraph for the report.
    #[serde(skip_serializing_if = "is_absent")]
    pub about: Prose,
    /// Files whose games, definitions and lemmas this one uses, by their paths from this file.
    #[serde(skip_serializing_if = "is_absent")]
    pub import: OneOrMany<NameEntry>,
    /// Games, each under its name and parameters.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"take(n):")]
    pub games: IndexMap<String, GameEntry>,
    /// Constants and functions, each under its name and parameters.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"g(n): grundy(kayles(n))")]
    pub define: Expressions,
    /// The claims to check.
    #[serde(skip_serializing_if = "is_absent")]
    pub lemmas: Vec<LemmaEntry>,
    /// Tables of values, which are compared with their snapshots.
    #[serde(skip_serializing_if = "is_absent")]
    pub tables: Vec<TableEntry>,
    #[serde(flatten)]
    pub only_lemma: LemmaEntry,
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, example = &"moves: take(n - 1) if n > 0")]
pub struct GameEntry {
    /// The rules in words.
    #[serde(skip_serializing_if = "is_absent")]
    pub about: Prose,
    /// A condition that every position meets.
    #[serde(skip_serializing_if = "is_absent")]
    pub requires: Expression,
    /// One position, which fixes the types of the parameters.
    #[serde(skip_serializing_if = "is_absent")]
    pub example: Expression,
    /// The options of a position: one rule, or a block list of rules.
    #[serde(skip_serializing_if = "is_absent")]
    pub moves: OneOrMany<RuleEntry>,
    /// With `draw`, positions may repeat, and a play that never ends is a draw.
    #[serde(skip_serializing_if = "is_absent")]
    pub endless: Option<Endless>,
    /// Where this holds, play is over and the player to move has won.
    #[serde(skip_serializing_if = "is_absent")]
    pub wins: Expression,
    /// Where this holds, play is over and the player to move has lost.
    #[serde(skip_serializing_if = "is_absent")]
    pub loses: Expression,
    /// Where this holds, and neither `wins` nor `loses` does, play is over and drawn.
    #[serde(skip_serializing_if = "is_absent")]
    pub draws: Expression,
    /// The game as a graph: each vertex, and the vertices that it moves to.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"a: [b, c]")]
    pub graph: IndexMap<String, OneOrMany<NameEntry>>,
    /// The position of another game that this name stands for.
    #[serde(skip_serializing_if = "is_absent")]
    pub start: Expression,
    /// What is known of the game. Only the library may say, since nothing here is checked when it is used.
    #[serde(skip_serializing_if = "is_absent")]
    pub theorem: TheoremEntry,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Endless {
    Draw,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum RuleEntry {
    Named(NamedRuleEntry),
    Plain(Expression),
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, example = &"move: take(n - 1) if n > 0")]
pub struct NamedRuleEntry {
    /// The rule.
    #[serde(rename = "move")]
    pub rule: Expression,
    /// What answer keys call the move. `{…}` holds an expression in the parameters and the rule's variables.
    pub name: Prose,
}

/// It has one of `grundy`, `misere_grundy`, `is_p` and `worth`.
#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct TheoremEntry {
    pub name: Prose,
    /// The name under which lemmas can call the formula, and so check it.
    pub function: Prose,
    pub grundy: Expression,
    pub misere_grundy: Expression,
    pub is_p: Expression,
    /// A position with the same value.
    pub worth: Expression,
    /// A rule that gives only options, and among them every winning move.
    pub tries: Expression,
    /// A rule that gives positions whose values add up to this one's, for an answer key.
    pub parts: Expression,
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, example = &"name: first")]
pub struct LemmaEntry {
    /// The name in reports and for `--only`. A file's only lemma is named after the file.
    #[serde(skip_serializing_if = "is_absent")]
    pub name: Prose,
    /// The claim in words.
    #[serde(skip_serializing_if = "is_absent")]
    pub says: Prose,
    /// Where it comes from, such as a page of the notes.
    #[serde(skip_serializing_if = "is_absent")]
    pub source: Prose,
    #[serde(flatten)]
    pub scope: ScopeEntry,
    /// What must hold in every case: one condition, or a block list of them.
    #[serde(skip_serializing_if = "is_absent")]
    pub claim: OneOrMany<Expression>,
    /// Finite domains in which every case must run.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"n: 1..100")]
    pub exhaustive: Expressions,
    /// The domains that random cases are drawn from.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"n: 100..1000")]
    pub random: Expressions,
    /// The number of random cases.
    #[serde(skip_serializing_if = "is_absent")]
    pub samples: Option<u64>,
    /// What counts as passing: no counterexample (holds), a proof, or a counterexample.
    #[serde(skip_serializing_if = "is_absent")]
    pub expect: Expect,
    /// A case where the claim fails. It goes with `expect: refuted`.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"n: 4")]
    pub counterexample: Expressions,
    /// Earlier lemmas that this one's proof may use.
    #[serde(skip_serializing_if = "is_absent")]
    pub uses: OneOrMany<NameEntry>,
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
#[schemars(deny_unknown_fields, example = &"name: first")]
pub struct TableEntry {
    /// The name in reports, and of the snapshot.
    pub name: Prose,
    #[serde(flatten)]
    pub scope: ScopeEntry,
    /// Each column's heading and expression.
    #[serde(skip_serializing_if = "is_absent")]
    #[schemars(example = &"value: grundy(kayles(n))")]
    pub columns: Expressions,
    /// The entry of a grid over two variables.
    #[serde(skip_serializing_if = "is_absent")]
    pub cell: Expression,
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default)]
pub struct ScopeEntry {
    /// Where values come from: the mex rule alone (definition), or theorems too.
    #[serde(skip_serializing_if = "is_absent")]
    pub from: Basis,
    /// Each variable and its domain. A domain may use the variables above it.
    #[serde(rename = "for", skip_serializing_if = "is_absent")]
    #[schemars(example = &"n: 1..")]
    pub variables: Expressions,
    /// Names for expressions in the variables.
    #[serde(rename = "where", skip_serializing_if = "is_absent")]
    #[schemars(example = &"s: xor(heaps)")]
    pub abbreviations: Expressions,
    /// Premises: a case that fails one is passed over.
    #[serde(skip_serializing_if = "is_absent")]
    pub given: OneOrMany<Expression>,
}
