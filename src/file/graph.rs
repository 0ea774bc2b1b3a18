//! Reads a game that is given as a graph. A vertex that reads two ways is refused.

use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::format::{NameEntry, OneOrMany};
use super::model::Graph;
use super::quote::Place;
use crate::base::{Diagnostic, Source, Span, find_cycle};

/// What people write for a vertex with no moves, in any case.
const WORDS_FOR_NOTHING: [&str; 5] = ["null", "~", "none", "nil", "∅"];
/// A word this short is taken for a vertex's name, even if it stands nowhere else.
const SHORT_NAME: usize = 2;

type VertexMoves = IndexMap<String, OneOrMany<NameEntry>>;

/// The graph, and where each vertex's moves are given.
pub fn read_graph(
    source: &Arc<Source>,
    moves: &VertexMoves,
    at: &Place<'_>,
) -> Result<(Graph, Vec<Span>), Diagnostic> {
    let span = |place: &Place<'_>| Span::new(source, place.key.bytes.clone());
    let mut vertices: IndexSet<&str> = IndexSet::new();
    let mut rows = Vec::new();
    for (from, targets) in moves {
        let row = &at.fields[from];
        if from.is_empty() {
            return Err(Diagnostic::at(&span(row), "expected a vertex").help("give it a name"));
        }
        let from = vertices.insert_full(from).0;
        let mut successors = Vec::new();
        for (NameEntry(name), place) in targets.items().iter().zip(&row.items) {
            let is_bracketed = !std::ptr::eq(place.node, row.node);
            let target = read_target(name, place, is_bracketed, moves)
                .map_err(|(message, help)| Diagnostic::at(&span(place), message).help(help))?;
            successors.extend(target.map(|name| vertices.insert_full(name).0));
        }
        rows.push((from, successors, span(row)));
    }
    let mut graph = Graph {
        numbers: vertices.iter().map(|name| as_number(name)).collect(),
        successors: vec![Vec::new(); vertices.len()],
        vertices: vertices.into_iter().map(str::to_owned).collect(),
    };
    let mut places = vec![span(at); graph.vertices.len()];
    for (from, successors, place) in rows {
        (graph.successors[from], places[from]) = (successors, place);
    }
    Ok((graph, places))
}

/// The vertex that a move leads to, or none if the text says that there is no move.
fn read_target<'a>(
    name: &'a str,
    place: &Place<'_>,
    is_bracketed: bool,
    moves: &VertexMoves,
) -> Result<Option<&'a str>, (String, String)> {
    let is_plain = place.node.plain_text().is_some();
    let is_declared = moves.contains_key(name);
    let is_collection = place.node.is_flow;
    if name.is_empty() || is_collection || !is_bracketed && name.contains([',', ' ']) {
        return Err((
            "expected a vertex".to_owned(),
            "list the vertices in brackets, as in `a: [b, c]`".to_owned(),
        ));
    }
    if is_plain && WORDS_FOR_NOTHING.contains(&name.to_lowercase().as_str()) {
        return match (is_bracketed, is_declared) {
            (false, false) => Ok(None),
            (true, true) => Ok(Some(name)),
            _ => Err((
                format!("`{name}` may be a vertex, or mean that there is no move"),
                format!("write `[]` for no move, or `[\"{name}\"]` for the vertex"),
            )),
        };
    }
    let words: Vec<&str> = name
        .split([' ', ';'])
        .filter(|word| !word.is_empty())
        .collect();
    let is_name = |word: &&str| moves.contains_key(*word) || word.chars().count() <= SHORT_NAME;
    let has_vertex = words.iter().any(|word| moves.contains_key(*word));
    if is_plain
        && !is_declared
        && !name.contains('(')
        && words.len() > 1
        && (has_vertex || words.iter().all(is_name))
    {
        let help = format!(
            "write `{}` for several, or `\"{name}\"` for one",
            words.join(", ")
        );
        return Err((format!("`{name}` may be one vertex or several"), help));
    }
    Ok(Some(name))
}

fn as_number(name: &str) -> Option<i64> {
    name.parse()
        .ok()
        .filter(|number: &i64| *number >= 0 && number.to_string() == name)
}

pub fn refuse_cycle(graph: &Graph, places: &[Span]) -> Result<(), Diagnostic> {
    let Some(cycle) = find_cycle(&graph.successors) else {
        return Ok(());
    };
    let names: Vec<&str> = cycle
        .iter()
        .map(|&vertex| graph.vertices[vertex].as_str())
        .collect();
    let message = format!(
        "this graph has a cycle: {} -> {}",
        names.join(" -> "),
        names[0]
    );
    Err(Diagnostic::at(&places[cycle[0]], message)
        .help("remove one of these moves, so that every play ends, or add `endless: draw`"))
}
