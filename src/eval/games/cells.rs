//! The games that `solve/parts.rs` searches: Cram, Node Kayles, graph Chomp, and users' boards that lose cells.
//!
//! **It keeps** one search for all of Cram, and one for the latest graph of each game on graphs.
//!
//! **It forgets** the positions: only the one asked for is made, and none enters the solver's tables.
//!
//! **That is safe** because the library's moves keep the `requires` of these games, and users' boards have none. A
//! graph's search is used again only if what it knows is still true. What does not fit in a word gives `None`, and
//! the plain solver does the work. The search rests on the sum theorem, so only `Play::Theorems` comes to it.

use crate::base::{Fallible, Meter, cost};
use crate::eval::fast::take_board;
use crate::eval::runtime::{
    Account, Assumption, Machine, Path, Piece, Play, SearchedGraph, uses_fast_paths,
};
use crate::solve::{BitGame, Cells, Cram, GraphChomp, NodeKayles, PartSearch, Ruleset};
use crate::value::{CellGame, GameId, Method, Position, Shape, Store, Word};

const MOST_CELLS: usize = Cells::BITS as usize;
/// The plain solver does better on smaller graphs, since it shares their parts among all graphs.
const FEWEST_GRAPH_CELLS: usize = 8;

pub(super) enum Argument {
    Number(Word),
    /// Each member, with the cells that it needs in order to stay.
    Set(Vec<(Word, Cells)>),
}

/// How a library position lies on cells.
pub(super) struct Layout {
    pub game: GameId,
    pub arguments: [Argument; 2],
}

impl Layout {
    pub(super) fn cells(&self) -> Cells {
        let members = self.arguments.iter().flat_map(|argument| match argument {
            Argument::Number(_) => &[][..],
            Argument::Set(members) => &members[..],
        });
        members.fold(0, |all, member| all | member.1)
    }
}

/// Picks one of the machine's searches.
pub(super) type SearchOf<R> = fn(&mut Machine) -> (&mut PartSearch<R>, &mut Meter);

/// The two arguments of a game on a graph.
struct Graph {
    vertices: Vec<Word>,
    /// Each edge as a member of its set, and its ends.
    edges: Vec<(Word, [Word; 2])>,
}

fn bit(cell: usize) -> Cells {
    1 << cell
}

impl<R: Ruleset + Default> SearchedGraph<R> {
    fn forget(&mut self, meter: &mut Meter) {
        std::mem::take(self).search.discard(meter);
    }

    fn bit_of(&self, piece: Piece) -> Cells {
        bit(self.cell_of[&piece])
    }

    /// Gives a cell to the piece, unless it has one.
    fn place(&mut self, piece: Piece) -> usize {
        let next = self.cell_of.len();
        *self.cell_of.entry(piece).or_insert(next)
    }
}

impl SearchedGraph<NodeKayles> {
    /// By the cell. `None` if a vertex has no cell.
    fn neighbours_in(&self, graph: &Graph) -> Option<Vec<Cells>> {
        let cell = |vertex: Word| self.cell_of.get(&Piece::Vertex(vertex)).copied();
        let mut neighbours: Vec<Cells> = vec![0; self.cell_of.len()];
        for &(_, [one, other]) in graph.edges.iter().filter(|(_, ends)| ends[0] != ends[1]) {
            let (one, other) = (cell(one)?, cell(other)?);
            neighbours[one] |= bit(other);
            neighbours[other] |= bit(one);
        }
        Some(neighbours)
    }

    fn has_induced_subgraph(&self, graph: &Graph) -> bool {
        let cell = |&vertex: &Word| self.cell_of.get(&Piece::Vertex(vertex)).copied();
        let cells: Option<Vec<usize>> = graph.vertices.iter().map(cell).collect();
        let (Some(cells), Some(neighbours)) = (cells, self.neighbours_in(graph)) else {
            return false;
        };
        let present: Cells = cells.iter().map(|&cell| bit(cell)).sum();
        let known = &self.search.rules.neighbours;
        cells
            .iter()
            .all(|&cell| known[cell] & present == neighbours[cell])
    }

    fn lay_out(&mut self, graph: &Graph, meter: &mut Meter) -> [Argument; 2] {
        if !self.has_induced_subgraph(graph) {
            self.forget(meter);
            for &vertex in &graph.vertices {
                self.place(Piece::Vertex(vertex));
            }
            let neighbours = self.neighbours_in(graph);
            self.search.rules.neighbours = neighbours.expect("an edge joins two vertices");
        }
        let bit_of = |vertex: Word| self.bit_of(Piece::Vertex(vertex));
        graph.arguments(bit_of, |[one, other]| bit_of(one) | bit_of(other))
    }
}

impl SearchedGraph<GraphChomp> {
    /// New pieces get new cells. No position that is known has those, so nothing need be forgotten while they fit.
    fn lay_out(&mut self, graph: &Graph, meter: &mut Meter) -> [Argument; 2] {
        let vertices = graph.vertices.iter().map(|&vertex| Piece::Vertex(vertex));
        let pieces = vertices.chain(graph.edges.iter().map(|edge| Piece::Edge(edge.1)));
        let new_pieces = pieces
            .filter(|piece| !self.cell_of.contains_key(piece))
            .count();
        if self.cell_of.len() + new_pieces > MOST_CELLS {
            self.forget(meter);
        }
        self.search.rules.neighbours.resize(MOST_CELLS, 0);
        for &vertex in &graph.vertices {
            let cell = self.place(Piece::Vertex(vertex));
            self.search.rules.vertices |= bit(cell);
        }
        for &(_, ends) in &graph.edges {
            let edge = self.place(Piece::Edge(ends));
            for end in ends.map(|end| self.cell_of[&Piece::Vertex(end)]) {
                self.search.rules.neighbours[edge] |= bit(end);
                self.search.rules.neighbours[end] |= bit(edge);
            }
        }
        graph.arguments(
            |vertex| self.bit_of(Piece::Vertex(vertex)),
            |ends| self.bit_of(Piece::Edge(ends)),
        )
    }
}

impl Graph {
    fn of(store: &Store, vertices: Word, edges: Word) -> Graph {
        let with_ends = |&edge: &Word| (edge, [store.items(edge)[0], store.items(edge)[1]]);
        Graph {
            vertices: store.items(vertices).to_vec(),
            edges: store.items(edges).iter().map(with_ends).collect(),
        }
    }

    fn arguments(
        &self,
        of_vertex: impl Fn(Word) -> Cells,
        of_edge: impl Fn([Word; 2]) -> Cells,
    ) -> [Argument; 2] {
        let vertices = self
            .vertices
            .iter()
            .map(|&vertex| (vertex, of_vertex(vertex)));
        let edges = self.edges.iter().map(|&(edge, ends)| (edge, of_edge(ends)));
        [
            Argument::Set(vertices.collect()),
            Argument::Set(edges.collect()),
        ]
    }
}

impl Machine {
    /// The value of a user's position, if it can be solved as a board of bits.
    pub(super) fn solve_as_board(
        &mut self,
        position: Position,
        play: Play,
    ) -> Fallible<Option<u64>> {
        if !play.gives_values() {
            return Ok(None);
        }
        let start = self.store.meter.work();
        let Some((mut board, word)) = take_board(self, position)? else {
            return Ok(None);
        };
        let Some(value) = self.value_of_word(&mut board.bits, word, play)? else {
            *self.kernels.board_failures.entry(board.game).or_default() += 1;
            return Ok(None);
        };
        if self.credit(Path::Boards, start, Account::Asked) {
            self.audit_board(&board, position, play)?;
        }
        self.kernels.boards.push(board);
        Ok(Some(value))
    }

    /// `None` if play can go round in a cycle.
    fn value_of_word(
        &mut self,
        game: &mut BitGame,
        word: u64,
        play: Play,
    ) -> Fallible<Option<u64>> {
        if play == Play::Theorems
            && let Some(value) = game.value_by_parts(word, &mut self.store.meter)?
        {
            self.assumptions.insert(Assumption::SumTheorem);
            return Ok(Some(value));
        }
        game.value(word, play == Play::Misere, &mut self.store.meter)
    }

    /// The value of a library game on cells, if the position suits the search.
    pub(super) fn value_on_cells(&mut self, position: Position) -> Fallible<Option<u64>> {
        let (Shape::Game(game), Method::Cells(kind)) =
            (self.store.shape(position), self.store.method(position))
        else {
            return Ok(None);
        };
        // What an audit searched would be remembered, without the assumptions that it rests on.
        if !uses_fast_paths() || self.auditing.is_running() {
            return Ok(None);
        }
        let Some(arguments) = self.lay_out(position, kind)? else {
            return Ok(None);
        };
        let layout = Layout { game, arguments };
        let value = match kind {
            CellGame::Cram => self.search_cells::<Cram>(position, &layout, |machine| {
                (&mut machine.kernels.cram, &mut machine.store.meter)
            }),
            CellGame::NodeKayles => self.search_cells::<NodeKayles>(position, &layout, |machine| {
                (
                    &mut machine.kernels.node_kayles.search,
                    &mut machine.store.meter,
                )
            }),
            CellGame::GraphChomp => self.search_cells::<GraphChomp>(position, &layout, |machine| {
                (
                    &mut machine.kernels.graph_chomp.search,
                    &mut machine.store.meter,
                )
            }),
        };
        value.map(Some)
    }

    fn search_cells<R: Ruleset>(
        &mut self,
        position: Position,
        layout: &Layout,
        search_of: SearchOf<R>,
    ) -> Fallible<u64> {
        self.assumptions.insert(Assumption::SumTheorem);
        if let Some(theorem) = &self.compiled.program.games[layout.game.0 as usize].theorem {
            self.assumptions.insert(Assumption::OfGame(theorem.name));
        }
        let start = self.store.meter.work();
        let (search, meter) = search_of(self);
        let value = search.value(layout.cells(), meter)?;
        if self.credit(Path::Cells, start, Account::Asked) {
            self.audit_cells(position, value, layout, search_of)?;
        }
        Ok(value.into())
    }

    fn lay_out(&mut self, position: Position, kind: CellGame) -> Fallible<Option<[Argument; 2]>> {
        let [first, second] = [0, 1].map(|index| self.store.argument(position, index));
        self.store
            .meter
            .spend(cost::PLACE_CELL * Store::len(second) as u64)?;
        let (store, kernels) = (&mut self.store, &mut self.kernels);
        let suits = |cells: usize| (FEWEST_GRAPH_CELLS..=MOST_CELLS).contains(&cells);
        Ok(match kind {
            CellGame::Cram => lay_out_cram(first, store.items(second)),
            CellGame::NodeKayles => suits(Store::len(first)).then(|| {
                let graph = Graph::of(store, first, second);
                kernels.node_kayles.lay_out(&graph, &mut store.meter)
            }),
            CellGame::GraphChomp => suits(Store::len(first) + Store::len(second)).then(|| {
                let graph = Graph::of(store, first, second);
                kernels.graph_chomp.lay_out(&graph, &mut store.meter)
            }),
        })
    }
}

fn lay_out_cram(columns: Word, free: &[Word]) -> Option<[Argument; 2]> {
    let square = |cell: &Word| [cell.div_euclid(columns), cell.rem_euclid(columns)];
    let squares: Vec<[Word; 2]> = free.iter().map(square).collect();
    let members = free.iter().copied().zip(Cram::placed(&squares)?);
    Some([Argument::Number(columns), Argument::Set(members.collect())])
}
