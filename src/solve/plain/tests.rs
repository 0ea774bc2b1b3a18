//! The solver on graphs that are given outright, against plain recursion.

use quickcheck::Gen;

use super::*;
use crate::base::{Diagnostic, Limits};
use crate::value::GameId;

/// For each vertex its options, each the sum of one or two vertices.
type Edges = Vec<Vec<Vec<usize>>>;

struct Graph {
    edges: Edges,
    combine: Combine,
    solver: Solver,
    table: ValueTable,
    meter: Meter,
    expanded: Vec<usize>,
    cycle: Vec<usize>,
    /// Listing the options of the first vertex asks for the value of the second.
    question: Option<(usize, usize)>,
}

fn position(vertex: usize) -> Position {
    Position::pack(GameId(0), &[vertex as i64]).unwrap()
}

fn vertex(position: Position) -> usize {
    usize::try_from(position.unpack().unwrap().numbers[0]).unwrap()
}

impl Expander for Graph {
    fn expand(&mut self, at: Position) -> Fallible<Combine> {
        self.expanded.push(vertex(at));
        let options = self.edges[vertex(at)]
            .iter()
            .map(|sum| Move(position(sum[0]), sum.get(1).copied().map(position)));
        self.solver.options.moves.extend(options);
        if let Some((_, asked)) = self.question.filter(|question| question.0 == vertex(at)) {
            self.solve(asked)?;
        }
        let is_a_lone_heap =
            matches!(self.combine, Combine::Xor) && self.edges[vertex(at)].is_empty();
        Ok(if is_a_lone_heap {
            Combine::Known(vertex(at) as u64 + 7)
        } else {
            self.combine
        })
    }

    fn parts(&mut self) -> (&mut Solver, &mut ValueTable, &mut Meter) {
        (&mut self.solver, &mut self.table, &mut self.meter)
    }

    fn cycle(&mut self, positions: &[Position]) -> Box<Stop> {
        self.cycle = positions.iter().copied().map(vertex).collect();
        Box::new(Stop::Fault(Diagnostic::new("a cycle")))
    }
}

impl Graph {
    fn new(edges: Edges, combine: Combine) -> Graph {
        let solver = Solver::default();
        let table = ValueTable::default();
        let meter = Meter::new(&Limits::default());
        Graph {
            edges,
            combine,
            solver,
            table,
            meter,
            expanded: Vec::new(),
            cycle: Vec::new(),
            question: None,
        }
    }

    fn of_single_moves(targets: &[&[usize]]) -> Graph {
        Graph::new(
            targets
                .iter()
                .map(|own| own.iter().map(|&target| vec![target]).collect())
                .collect(),
            Combine::Mex,
        )
    }

    fn solve(&mut self, vertex: usize) -> Fallible<u64> {
        Solver::solve(self, position(vertex))
    }
}

/// Every option lies below its vertex.
fn random_edges(source: &mut Gen, vertices: usize) -> Edges {
    let mut below = |bound: usize| *source.choose(&(0..bound).collect::<Vec<_>>()).unwrap();
    let mut options = |vertex: usize| -> Vec<Vec<usize>> {
        (0..below(vertex + 1))
            .map(|_| (0..=below(2)).map(|_| below(vertex)).collect())
            .collect()
    };
    (0..vertices).map(&mut options).collect()
}

#[test]
fn each_way_to_combine_agrees_with_its_definition() {
    let mut source = Gen::from_size_and_seed(1, 1);
    for combine in [
        Combine::Mex,
        Combine::MisereMex,
        Combine::Height,
        Combine::Xor,
        Combine::Known(1 << 40),
    ]
    .repeat(10)
    {
        let mut graph = Graph::new(random_edges(&mut source, 60), combine);
        let mut expected: Vec<u64> = Vec::new();
        for options in &graph.edges {
            let values: Vec<u64> = options
                .iter()
                .map(|sum| sum.iter().fold(0, |xor, &part| xor ^ expected[part]))
                .collect();
            expected.push(match combine {
                Combine::MisereMex if values.is_empty() => 1,
                Combine::Mex | Combine::MisereMex => {
                    (0..).find(|value| !values.contains(value)).unwrap()
                }
                Combine::Height => (0..)
                    .find(|height| values.iter().all(|value| value < height))
                    .unwrap(),
                Combine::Xor => values
                    .into_iter()
                    .reduce(|a, b| a ^ b)
                    .unwrap_or(expected.len() as u64 + 7),
                Combine::Known(value) => value,
                Combine::Again => unreachable!("it gives no value"),
            });
        }
        for vertex in (0..60).rev() {
            assert_eq!(graph.solve(vertex).unwrap(), expected[vertex]);
        }
        assert_eq!(graph.expanded.len(), 60, "each position is expanded once");
    }
}

#[test]
fn a_cycle_is_named_without_the_way_to_it_and_leaves_no_trace() {
    let mut graph = Graph::of_single_moves(&[&[], &[2, 0], &[3, 0], &[4], &[2], &[0]]);
    for _ in 0..2 {
        assert!(graph.solve(1).is_err());
        assert_eq!(graph.cycle, [2, 3, 4]);
    }
    assert!(graph.solver.options.moves.is_empty() && graph.solver.options.values.is_empty());
    assert_eq!(graph.solve(5).unwrap(), 1);
}

#[test]
fn rules_may_ask_for_values_but_not_for_their_own() {
    let asking = |asked: usize| Graph {
        question: Some((2, asked)),
        ..Graph::of_single_moves(&[&[], &[0], &[0, 1]])
    };
    assert_eq!(asking(1).solve(2).unwrap(), 2);
    let mut circular = asking(2);
    assert!(circular.solve(2).is_err() && circular.cycle == [2]);
}

#[test]
fn many_options_are_solved_from_the_smallest_up() {
    let mut nim = Graph::new(
        (0..=50)
            .map(|heap| (0..heap).map(|left| vec![left]).collect())
            .collect(),
        Combine::Mex,
    );
    assert_eq!(nim.solve(50).unwrap(), 50);
    assert!(nim.expanded[1..].is_sorted());
    assert_eq!(nim.solver.options.values.len(), 0);
    let options = 50 * 51 / 2;
    assert!(
        (51 * cost::SOLVE_POSITION + options * cost::SOLVE_OPTION..20_000)
            .contains(&nim.meter.work()),
        "{}",
        nim.meter.work()
    );
}
