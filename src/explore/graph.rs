//! A game's graph, in layers, with few crossings.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::explain::Worth;
use crate::base::words::joined;
use crate::base::{Diagnostic, Fallible, Meter, Stop};
use crate::eval::Machine;
use crate::typing::Convention;
use crate::value::{P, Position, Shape, Type};

/// Beyond this many positions, a refusal does not count them all.
const MOST_COUNTED: usize = 200_000;
/// What an arrow takes in the graph, in its layout and in the finished picture.
const ARROW_BYTES: usize = 600;

pub struct GameGraph {
    pub title: String,
    /// Whether it holds only what settles the outcome, since the whole may be infinite.
    pub is_partial: bool,
    pub convention: Convention,
    pub nodes: Vec<GraphNode>,
    /// From the root down, each in its order across the page. Only an arrow that closes a cycle leads
    /// to no later layer.
    pub layers: Vec<Vec<usize>>,
}

pub struct GraphNode {
    pub position: String,
    /// Its arguments alone, if every position is of one game.
    pub label: String,
    /// `None` in a blank graph.
    pub worth: Option<Worth>,
    pub options: Vec<usize>,
}

impl GraphNode {
    pub fn is_p(&self) -> bool {
        self.worth.is_some_and(|worth| worth.outcome == P)
    }
}

impl GameGraph {
    /// The answers leave the data itself, so that no format can give one away.
    pub fn erase_answers(&mut self) -> Result<(), Diagnostic> {
        if self.is_partial {
            let message = "this game seems infinite, and the part that settles it would give its winning moves away";
            return Err(
                Diagnostic::new(message).help("leave out --blank, or bound the game's moves")
            );
        }
        self.nodes.iter_mut().for_each(|node| node.worth = None);
        Ok(())
    }

    pub fn is_blank(&self) -> bool {
        self.nodes.iter().all(|node| node.worth.is_none())
    }

    pub fn arrows(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.nodes
            .iter()
            .enumerate()
            .flat_map(|(from, node)| node.options.iter().map(move |&to| (from, to)))
    }

    /// Moves each node towards the mean place of its neighbours, a few times over.
    fn untangle(&mut self, meter: &Meter) -> Fallible<()> {
        let mut neighbours = vec![Vec::new(); self.nodes.len()];
        for (from, to) in self.arrows() {
            neighbours[from].push(to);
            neighbours[to].push(from);
        }
        let mut places = vec![0.0_f64; self.nodes.len()];
        for sweep in 0..8 {
            meter.check_clock()?;
            for layer in &mut self.layers {
                let mean = |node: &usize| {
                    neighbours[*node]
                        .iter()
                        .map(|&other| places[other])
                        .sum::<f64>()
                        / neighbours[*node].len().max(1) as f64
                };
                if sweep > 0 {
                    layer.sort_by_cached_key(|node| (mean(node) * 1e6) as i64);
                }
                for place in 0..layer.len() {
                    places[layer[place]] = place as f64 - (layer.len() - 1) as f64 / 2.0;
                }
            }
        }
        Ok(())
    }
}

/// A node's layer is the longest play that leads to it, without the moves that close a cycle.
fn layers(nodes: &[GraphNode], root: usize) -> Vec<Vec<usize>> {
    let mut finished = Vec::new();
    let mut is_seen = vec![false; nodes.len()];
    let mut path = vec![(root, nodes[root].options.iter())];
    is_seen[root] = true;
    while let Some((node, options)) = path.last_mut() {
        match options.find(|&&option| !std::mem::replace(&mut is_seen[option], true)) {
            Some(&option) => path.push((option, nodes[option].options.iter())),
            None => {
                finished.push(*node);
                path.pop();
            }
        }
    }
    // In the reverse of this order, every move goes forwards unless it closes a cycle.
    let mut depths = vec![0; nodes.len()];
    let mut is_placed = vec![false; nodes.len()];
    let mut layers: Vec<Vec<usize>> = Vec::new();
    for node in finished.into_iter().rev() {
        is_placed[node] = true;
        for &option in nodes[node]
            .options
            .iter()
            .filter(|&&option| !is_placed[option])
        {
            depths[option] = depths[option].max(depths[node] + 1);
        }
        layers.resize(layers.len().max(depths[node] + 1), Vec::new());
        layers[depths[node]].push(node);
    }
    for layer in layers.iter_mut() {
        layer.sort_unstable();
    }
    layers
}

fn deciding_positions(
    root: Position,
    most: usize,
    machine: &mut Machine,
) -> Fallible<Vec<Position>> {
    let mut found = IndexSet::from([root]);
    let mut next = 0;
    while let Some(&position) = found.get_index(next)
        && found.len() <= most
    {
        found.extend(machine.deciding_options(position)?);
        next += 1;
    }
    Ok(found.into_iter().collect())
}

/// The graph, or if it has more than `most` positions, a lower bound on their number and whether that is exact.
pub fn game_graph(
    root: Position,
    convention: Convention,
    most: usize,
    machine: &mut Machine,
) -> Fallible<Result<GameGraph, (usize, bool)>> {
    let counted = most.max(MOST_COUNTED);
    let followers = machine.with_scratch(|machine| machine.followers(root, counted));
    let may_be_infinite = machine.may_draw(root) && convention == Convention::Normal;
    let is_partial = may_be_infinite
        && match &followers {
            Ok(positions) => positions.len() > counted,
            Err(stop) => matches!(**stop, Stop::Overflow(_)),
        };
    let mut positions = if is_partial {
        deciding_positions(root, counted, machine)?
    } else {
        followers?
    };
    if positions.len() > most {
        return Ok(Err((
            positions.len().min(counted),
            positions.len() <= counted,
        )));
    }
    positions.sort_by(|a, b| machine.store.compare(b.0, a.0, &Type::Position));
    let index: FxHashMap<Position, usize> = positions.iter().copied().zip(0..).collect();
    let first_shape = machine.store.shape(machine.store.parts(root)[0]);
    let is_one_game = matches!(first_shape, Shape::Game(_))
        && positions
            .iter()
            .flat_map(|&each| machine.store.parts(each))
            .all(|part| machine.store.shape(part) == first_shape);
    let mut nodes = Vec::new();
    let has_values = !machine.may_draw(root)
        || !is_partial
            && positions
                .iter()
                .all(|&each| machine.keeps_normal_ending(each));
    Worth::of(root, convention, machine)?;
    for &position in &positions {
        let options = if is_partial {
            machine.deciding_options(position)?
        } else {
            machine.options(position)?
        };
        let worth = if has_values {
            Worth::of(position, convention, machine)?
        } else {
            Worth {
                outcome: machine.outcome(position, convention)?,
                value: None,
            }
        };
        machine.store.meter.claim(ARROW_BYTES * options.len())?;
        let text = machine.store.keep_text(position)?;
        let store = &machine.store;
        let label = joined(
            store.parts(position).into_iter().map(|part| {
                if is_one_game {
                    store.show_arguments(part)
                } else {
                    store.show_position(part)
                }
            }),
            " + ",
        );
        nodes.push(GraphNode {
            position: text,
            label,
            worth: Some(worth),
            options: options.iter().map(|option| index[option]).collect(),
        });
    }
    let layers = layers(&nodes, index[&root]);
    let mut graph = GameGraph {
        title: machine.store.show_position(root),
        is_partial,
        convention,
        nodes,
        layers,
    };
    graph.untangle(&machine.store.meter)?;
    Ok(Ok(graph))
}
