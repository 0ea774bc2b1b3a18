//! Writes a lemma file that needs no other file.

use std::sync::Arc;

use serde_yaml::{Mapping, Value};

use super::{Basis, Body, Declaration, Scope};

pub struct LemmaSketch<'a> {
    pub says: &'a str,
    pub scope: &'a Scope,
    pub claim: &'a str,
}

fn mapping<K: Into<Value>>(entries: impl IntoIterator<Item = (K, Option<Value>)>) -> Option<Value> {
    let entries: Mapping = entries.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect();
    (!entries.is_empty()).then_some(Value::Mapping(entries))
}

fn list(items: impl Iterator<Item = String>) -> Option<Value> {
    let items: Vec<String> = items.collect();
    (!items.is_empty()).then(|| items.into())
}

fn game(declaration: &Declaration) -> Option<Value> {
    let rules = match &declaration.body {
        Body::Moves(rules) => ("moves", list(rules.iter().map(|rule| rule.span.text()))),
        Body::Start(start) => ("start", Some(start.span.text().into())),
        Body::Graph(graph) => {
            let targets = |successors: &Vec<usize>| successors.iter().map(|&to| graph.vertices[to].as_str()).collect();
            ("graph", mapping(graph.vertices.iter().cloned().zip(graph.successors.iter().map(targets).map(Some))))
        }
        Body::Definition(_) | Body::Foreign(_) | Body::Broken => return None,
    };
    mapping([
        ("about", declaration.about.clone().map(Value::from)),
        ("requires", declaration.requires.as_ref().map(|tree| tree.span.text().into())),
        ("example", declaration.example.as_ref().map(|tree| tree.span.text().into())),
        rules,
    ])
}

pub fn standalone_file(declarations: &[Arc<Declaration>], lemma: &LemmaSketch<'_>) -> String {
    let definition = |declaration: &Declaration| match &declaration.body {
        Body::Definition(tree) => Some(tree.span.text().into()),
        _ => None,
    };
    let section =
        |body: fn(&Declaration) -> Option<Value>| mapping(declarations.iter().map(|each| (each.heading(), body(each))));
    let variables = lemma.scope.variables.iter();
    let file = mapping([
        ("games", section(game)),
        ("define", section(definition)),
        ("says", Some(lemma.says.into())),
        ("from", (lemma.scope.basis == Basis::Definition).then(|| "definition".into())),
        (
            "for",
            mapping(variables.map(|variable| (variable.name.text.clone(), Some(variable.value.span.text().into())))),
        ),
        ("given", list(lemma.scope.premises.iter().map(|premise| premise.1.span.text()))),
        ("claim", Some(lemma.claim.into())),
    ]);
    serde_yaml::to_string(&file).expect("maps and lists of strings are always YAML")
}
