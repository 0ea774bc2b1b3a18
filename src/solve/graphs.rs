//! The rules of Node Kayles and of graph Chomp, on a graph that fits in one word.
//!
//! In both, a move picks a cell and removes it with some of its neighbours. So it stays within one connected part.

use std::sync::LazyLock;

use super::parts::{Cells, Ruleset, each_cell, first_connected};
use super::plain::mex;
use crate::base::width::narrow;

/// The cells are the vertices.
#[derive(Default)]
pub struct NodeKayles {
    /// No vertex is its own neighbour.
    pub neighbours: Vec<Cells>,
}

/// The values of Node Kayles on paths, by the number of vertices.
static PATH_VALUES: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut values: Vec<u8> = Vec::new();
    for length in 0..=Cells::BITS as usize {
        let beside = |vertices: usize| u64::from(values[vertices.saturating_sub(1)]);
        let of_options = (0..length).map(|vertex| beside(vertex) ^ beside(length - 1 - vertex));
        let value = mex(of_options, &mut Vec::new());
        values.push(narrow(value));
    }
    values
});

impl Ruleset for NodeKayles {
    fn options(&self, cells: Cells) -> impl Iterator<Item = Cells> {
        each_cell(cells).map(move |vertex| cells & !(1u128 << vertex | self.neighbours[vertex]))
    }

    fn first_part(&self, cells: Cells) -> Cells {
        first_connected(cells, &self.neighbours)
    }

    /// A connected graph is a path if no degree is above 2, and one is below.
    fn value_by_formula(&self, part: Cells) -> Option<u8> {
        let mut has_end = false;
        for vertex in each_cell(part) {
            let degree = (self.neighbours[vertex] & part).count_ones();
            if degree > 2 {
                return None;
            }
            has_end |= degree < 2;
        }
        has_end.then(|| PATH_VALUES[part.count_ones() as usize])
    }
}

/// The cells are the vertices and the edges. A position has both ends of each of its edges.
#[derive(Default)]
pub struct GraphChomp {
    pub vertices: Cells,
    /// The edges at a vertex, and the ends of an edge.
    pub neighbours: Vec<Cells>,
}

impl Ruleset for GraphChomp {
    fn options(&self, cells: Cells) -> impl Iterator<Item = Cells> {
        each_cell(cells).map(move |cell| {
            let edges_at_cell = self.neighbours[cell] & !self.vertices;
            cells & !(1u128 << cell | edges_at_cell)
        })
    }

    fn first_part(&self, cells: Cells) -> Cells {
        first_connected(cells, &self.neighbours)
    }

    /// The library's theorem: a tree is worth 1 or 2, by the parity of its vertices.
    fn value_by_formula(&self, part: Cells) -> Option<u8> {
        let vertices = (part & self.vertices).count_ones();
        let edges = (part & !self.vertices).count_ones();
        (edges + 1 == vertices).then_some(if vertices % 2 == 1 { 1 } else { 2 })
    }
}
