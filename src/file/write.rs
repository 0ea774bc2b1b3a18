//! Writes a lemma file that needs no other file.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::format::*;
use super::model::{Basis, Body, Declaration, Expect, MoveName, Scope};
use crate::syntax::{Generator, Tree, with_sturdy_strings};

pub struct LemmaSketch<'a> {
    pub says: &'a str,
    pub scope: &'a Scope,
    pub claim: &'a str,
}

/// A lemma that is expected to be proved. Its expressions are in the language.
pub struct ProvedSketch {
    pub name: String,
    pub says: String,
    pub basis: Basis,
    /// Each with its domain.
    pub variables: Vec<(String, String)>,
    pub premises: Vec<String>,
    pub claims: Vec<String>,
    pub uses: Vec<String>,
}

fn written(text: &str) -> Expression {
    Expression(with_sturdy_strings(text))
}

fn expression(tree: &Tree) -> Expression {
    written(&tree.span.text())
}

fn optional(tree: &Option<Tree>) -> Expression {
    tree.as_ref().map(expression).unwrap_or_default()
}

fn rule((rule, name): (&Generator, &Option<MoveName>)) -> RuleEntry {
    let rule = written(&rule.span.text());
    match name {
        Some(name) => RuleEntry::Named(NamedRuleEntry {
            rule,
            name: Prose(name.typed.clone()),
        }),
        None => RuleEntry::Plain(rule),
    }
}

fn game(declaration: &Declaration) -> Option<GameEntry> {
    let mut game = GameEntry {
        about: Prose(declaration.about.clone().unwrap_or_default()),
        requires: optional(&declaration.requires),
        example: optional(&declaration.example),
        endless: declaration.endings.is_endless.then_some(Endless::Draw),
        wins: optional(&declaration.endings.wins),
        loses: optional(&declaration.endings.loses),
        draws: optional(&declaration.endings.draws),
        ..GameEntry::default()
    };
    match &declaration.body {
        Body::Moves(rules) => {
            game.moves = OneOrMany::Many(
                rules
                    .iter()
                    .zip(&declaration.move_names)
                    .map(rule)
                    .collect(),
            )
        }
        Body::Start(start) => game.start = expression(start),
        Body::Graph(graph) => {
            let label = |&vertex: &usize| NameEntry(graph.vertices[vertex].clone());
            let targets = graph
                .successors
                .iter()
                .map(|targets| OneOrMany::Many(targets.iter().map(label).collect()));
            game.graph = graph.vertices.iter().cloned().zip(targets).collect();
        }
        Body::Definition(_) | Body::Foreign(_) | Body::Broken => return None,
    }
    Some(game)
}

pub fn standalone_file(declarations: &[Arc<Declaration>], lemma: &LemmaSketch<'_>) -> String {
    let variables = lemma.scope.variables.iter();
    let scope = ScopeEntry {
        from: lemma.scope.basis,
        variables: variables
            .map(|variable| (variable.name.text.clone(), expression(&variable.value)))
            .collect(),
        given: OneOrMany::Many(
            lemma
                .scope
                .premises
                .iter()
                .map(|(_, premise)| expression(premise))
                .collect(),
        ),
        ..ScopeEntry::default()
    };
    let only_lemma = LemmaEntry {
        says: Prose(lemma.says.to_owned()),
        scope,
        claim: OneOrMany::One(written(lemma.claim)),
        ..LemmaEntry::default()
    };
    let mut file = FileEntry {
        only_lemma,
        ..FileEntry::default()
    };
    for declaration in declarations {
        declare(&mut file, declaration);
    }
    yaml(&file)
}

fn declare(file: &mut FileEntry, declaration: &Declaration) {
    file.games
        .extend(game(declaration).map(|game| (declaration.heading(), game)));
    if let Body::Definition(tree) = &declaration.body {
        file.define.insert(declaration.heading(), expression(tree));
    }
}

fn yaml(file: &FileEntry) -> String {
    serde_yaml::to_string(file).expect("maps and lists of strings are always YAML")
}

fn one_or_many<T>(mut items: Vec<T>) -> OneOrMany<T> {
    match items.len() {
        1 => OneOrMany::One(items.remove(0)),
        _ => OneOrMany::Many(items),
    }
}

fn proved(lemma: &ProvedSketch) -> LemmaEntry {
    let conditions =
        |texts: &[String]| one_or_many(texts.iter().map(|text| written(text)).collect());
    let variable = |(name, domain): &(String, String)| (name.clone(), written(domain));
    LemmaEntry {
        name: Prose(lemma.name.clone()),
        says: Prose(lemma.says.clone()),
        scope: ScopeEntry {
            from: lemma.basis,
            variables: lemma.variables.iter().map(variable).collect(),
            given: conditions(&lemma.premises),
            ..ScopeEntry::default()
        },
        claim: conditions(&lemma.claims),
        expect: Expect::Proved,
        uses: one_or_many(lemma.uses.iter().cloned().map(NameEntry).collect()),
        ..LemmaEntry::default()
    }
}

/// The declarations may come from several files. `library_names` are those that must keep the library's meaning.
/// The error says why one file cannot hold them all.
pub fn file_of_lemmas(
    declarations: &[Arc<Declaration>],
    library_names: &[String],
    lemmas: &[ProvedSketch],
) -> Result<String, String> {
    let alone = |declaration: &Declaration| {
        let mut file = FileEntry::default();
        declare(&mut file, declaration);
        yaml(&file)
    };
    let mut file = FileEntry {
        lemmas: lemmas.iter().map(proved).collect(),
        ..FileEntry::default()
    };
    let mut first_of_name: FxHashMap<&str, &Declaration> = FxHashMap::default();
    for declaration in declarations {
        let name = declaration.name();
        if matches!(declaration.body, Body::Foreign(_)) {
            return Err(format!(
                "`{name}` is written in Rust, so no lemma file can hold it; choose another format"
            ));
        }
        let first = *first_of_name.entry(name).or_insert(declaration);
        if alone(first) != alone(declaration) || library_names.iter().any(|other| other == name) {
            return Err(format!(
                "`{name}` has two meanings in these proofs, and one file can hold only one; \
                 rename one of them, or pick lemmas with `--only`"
            ));
        }
        declare(&mut file, declaration);
    }
    Ok(yaml(&file))
}
