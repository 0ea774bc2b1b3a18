//! Writes a lemma file that needs no other file.

use std::sync::Arc;

use super::format::*;
use super::model::{Body, Declaration, MoveName, Scope};
use crate::syntax::{Generator, Tree, with_sturdy_strings};

pub struct LemmaSketch<'a> {
    pub says: &'a str,
    pub scope: &'a Scope,
    pub claim: &'a str,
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
        file.games
            .extend(game(declaration).map(|game| (declaration.heading(), game)));
        if let Body::Definition(tree) = &declaration.body {
            file.define.insert(declaration.heading(), expression(tree));
        }
    }
    serde_yaml::to_string(&file).expect("maps and lists of strings are always YAML")
}
