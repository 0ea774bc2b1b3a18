//! Reads a game that is given as a graph. A vertex that reads two ways is refused.

use std::sync::Arc;

use indexmap::IndexSet;

use super::document::Content;
use super::format::NameEntry;
use super::model::Graph;
use super::quote::Place;
use super::vertex::{Declared, Doubt, Reading, Target, VertexMoves};
use super::vertex_key::Reached;
use crate::base::{Diagnostic, Source, Span, find_cycle};

/// The graph, and where each vertex's moves are given.
pub fn read_graph(
    source: &Arc<Source>,
    moves: &VertexMoves,
    at: &Place<'_>,
    warnings: &mut Vec<Diagnostic>,
) -> Result<(Graph, Vec<Span>), Diagnostic> {
    let span = |place: &Place<'_>| Span::new(source, place.key.bytes.clone());
    let report = |Doubt { message, help }: Doubt, place: &Place<'_>| {
        Diagnostic::at(&span(place), message).help(help)
    };
    let declared = Declared::new(moves);
    let mut vertices: IndexSet<&str> = IndexSet::new();
    let mut rows = Vec::new();
    let mut reached: Vec<&str> = Vec::new();
    for (from, targets) in moves {
        let row = &at.fields[from];
        if from.is_empty() {
            return Err(Diagnostic::at(&span(row), "expected a vertex").help("give it a name"));
        }
        let from = vertices.insert_full(from).0;
        let mut successors = Vec::new();
        for (NameEntry(name), place) in targets.items().iter().zip(&row.items) {
            let is_in_list = !std::ptr::eq(place.node, row.node);
            match read_target(name, place, is_in_list, &declared) {
                Reading::Vertex => {}
                Reading::Doubtful(doubt) => warnings.push(report(doubt, place)),
                Reading::NoMove => continue,
                Reading::Refused(doubt) => return Err(report(doubt, place)),
            }
            reached.push(name);
            successors.push(vertices.insert_full(name).0);
        }
        rows.push((from, successors, span(row)));
    }
    let reached = Reached::new(moves, &reached);
    let is_unquoted = |(_, row): &(&String, &Place<'_>)| row.key.plain_text().is_some();
    for (key, row) in at.fields.iter().filter(is_unquoted) {
        match reached.read_key(key) {
            Reading::Vertex | Reading::NoMove => {}
            Reading::Doubtful(doubt) => warnings.push(report(doubt, row)),
            Reading::Refused(doubt) => return Err(report(doubt, row)),
        }
    }
    let mut graph = Graph {
        numbers: vertices.iter().map(|name| as_number(name)).collect(),
        indices: Arc::new(
            vertices
                .iter()
                .map(|&name| name.to_owned())
                .zip(0..)
                .collect(),
        ),
        successors: vec![Vec::new(); vertices.len()],
        vertices: vertices.into_iter().map(str::to_owned).collect(),
    };
    let mut places = vec![span(at); graph.vertices.len()];
    for (from, successors, place) in rows {
        (graph.successors[from], places[from]) = (successors, place);
    }
    Ok((graph, places))
}

fn read_target(
    name: &str,
    place: &Place<'_>,
    is_in_list: bool,
    declared: &Declared<'_>,
) -> Reading {
    let is_empty_set = matches!(&place.node.content, Content::Map(pairs) if pairs.is_empty());
    if is_empty_set && !is_in_list {
        return Reading::NoMove;
    }
    let is_collection = place.node.is_flow;
    if name.is_empty() || is_collection || !is_in_list && name.contains([',', ' ']) {
        return Reading::Refused(Doubt {
            message: "expected a vertex".to_owned(),
            help: "list the vertices in brackets, as in `a: [b, c]`, or write `[]` for no move"
                .to_owned(),
        });
    }
    declared.read(&Target {
        name,
        is_quoted: place.node.plain_text().is_none(),
        is_in_list,
    })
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
