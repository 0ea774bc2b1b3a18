//! Green Hackenbush as it is done by hand: fuse the cycles, and then go down the tree by the colon principle.

use std::collections::BTreeSet;

use super::steps::{Step, Worker, chained};
use crate::base::Fallible;
use crate::eval::Machine;
use crate::typing::{Arithmetic, Expr};
use crate::value::{Position, Word};

pub const THEOREM: &str = "colon and fusion principles";
const GROUND: Word = 0;
const MOST_EDGES: usize = 64;

type Edge = [Word; 2];

/// The vertices that the fusion principle makes one.
pub struct Joint {
    /// In ascending order. The least names the joint.
    pub vertices: Vec<Word>,
    /// The edges among them, which become loops.
    pub loops: usize,
    /// The joints that one edge leads up to.
    pub above: Vec<Word>,
    /// The value of all that stands on it. There is no step where nothing is to be worked out.
    pub step: Option<Step>,
    pub value: Word,
}

fn reached(start: Word, edges: &[Edge]) -> BTreeSet<Word> {
    let mut found = BTreeSet::from([start]);
    let leaves = |found: &BTreeSet<Word>, [a, b]: Edge| found.contains(&a) != found.contains(&b);
    while let Some(edge) = edges.iter().find(|&&edge| leaves(&found, edge)) {
        found.extend(edge);
    }
    found
}

struct Drawing {
    /// The edges that lie on no cycle.
    bridges: Vec<Edge>,
    on_cycles: Vec<Edge>,
}

impl Drawing {
    fn of(edges: &[Edge]) -> Drawing {
        let (mut bridges, mut on_cycles) = (Vec::new(), Vec::new());
        for (place, &[a, b]) in edges.iter().enumerate() {
            let others = [&edges[..place], &edges[place + 1..]].concat();
            if reached(a, &others).contains(&b) {
                on_cycles.push([a, b]);
            } else {
                bridges.push([a, b]);
            }
        }
        Drawing { bridges, on_cycles }
    }

    /// Adds the joint of a vertex, after those above it. `below` is where the bridge to it comes from.
    fn climb(
        &self,
        vertex: Word,
        below: Option<Word>,
        joints: &mut Vec<Joint>,
        machine: &mut Machine,
    ) -> Fallible<()> {
        let vertices = reached(vertex, &self.on_cycles);
        let is_inside = |edge: &&Edge| vertices.contains(&edge[0]);
        let loops = self.on_cycles.iter().filter(is_inside).count();
        let (mut above, mut terms) = (Vec::new(), Vec::new());
        if loops > 0 {
            terms.push(Expr::from(loops as Word).with(Arithmetic::Remainder, 2));
        }
        for [near, far] in self.bridges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]) {
            if vertices.contains(&near) && Some(far) != below {
                self.climb(far, Some(near), joints, machine)?;
                let top = &joints[joints.len() - 1];
                above.push(top.vertices[0]);
                terms.push(Expr::from(1).plus(top.value));
            }
        }
        let mut worker = Worker::new(machine);
        let sum = chained(Arithmetic::Xor, terms).unwrap_or(Expr::from(0));
        let value = worker.settle(&sum)?.constant().unwrap_or_default();
        joints.push(Joint {
            vertices: Vec::from_iter(vertices),
            loops,
            above,
            step: worker.steps.pop(),
            value,
        });
        Ok(())
    }
}

/// From the top down, so the ground comes last. `None` if the drawing is too large to go through.
pub fn joints(position: Position, machine: &mut Machine) -> Fallible<Option<Vec<Joint>>> {
    let store = &machine.store;
    let ends = |&edge: &Word| [store.items(edge)[0], store.items(edge)[1]];
    let listed = store.items(store.argument(position, 0));
    if listed.len() > MOST_EDGES {
        return Ok(None);
    }
    let edges: Vec<Edge> = listed.iter().map(ends).collect();
    let mut joints = Vec::new();
    Drawing::of(&edges).climb(GROUND, None, &mut joints, machine)?;
    Ok(Some(joints))
}
