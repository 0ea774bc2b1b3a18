//! Decision diagrams: functions from the next digit of each variable to a number, such as the next state.
//!
//! Variables are tested in ascending order, no test has equal branches, and no node is stored twice. So two
//! functions in one diagram are equal just when their nodes are. A node comes after both of its branches.

use rustc_hash::FxHashMap;

use crate::base::width::narrow;
use crate::base::{Meter, cost};
use crate::prove::formula::Var;
use crate::prove::obstacle::Attempt;

/// A node, its entry in a hash table, and an entry in the memo table of an operation, with room to double.
const BYTES_PER_STEP: usize = 120;
const CACHED_BYTES: usize = 16 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct NodeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum DiagramNode {
    Leaf(u32),
    /// The branches for the digits 0 and 1.
    Test(Var, [NodeId; 2]),
}

#[derive(Default)]
pub struct Diagram {
    pub nodes: Vec<DiagramNode>,
    ids: FxHashMap<DiagramNode, NodeId>,
}

/// Charges the steps of one operation, and gives their memory back when it ends.
pub struct Steps<'a> {
    pub meter: &'a mut Meter,
    claimed: usize,
}

impl NodeId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl DiagramNode {
    pub fn tested(self) -> Option<Var> {
        if let DiagramNode::Test(var, _) = self {
            Some(var)
        } else {
            None
        }
    }

    /// The branches of the node `id` for a variable that nothing below it tests.
    pub fn branches(self, id: NodeId, var: Var) -> [NodeId; 2] {
        match self {
            DiagramNode::Test(own, branches) if own == var => branches,
            DiagramNode::Test(..) | DiagramNode::Leaf(_) => [id; 2],
        }
    }
}

/// The first variable that any of the nodes tests.
pub fn first_tested(nodes: [DiagramNode; 2]) -> Option<Var> {
    nodes.into_iter().filter_map(DiagramNode::tested).min()
}

impl Diagram {
    pub fn node(&self, id: NodeId) -> DiagramNode {
        self.nodes[id.index()]
    }

    fn intern(&mut self, node: DiagramNode) -> NodeId {
        *self.ids.entry(node).or_insert_with(|| {
            self.nodes.push(node);
            NodeId(narrow(self.nodes.len() - 1))
        })
    }

    pub fn leaf(&mut self, value: u32) -> NodeId {
        self.intern(DiagramNode::Leaf(value))
    }

    /// The branches must test only later variables.
    pub fn test(&mut self, var: Var, branches: [NodeId; 2]) -> NodeId {
        if branches[0] == branches[1] {
            branches[0]
        } else {
            self.intern(DiagramNode::Test(var, branches))
        }
    }

    /// Becomes a copy of `nodes` with other leaves, and returns the copy of each node.
    pub fn relabel(&mut self, nodes: &[DiagramNode], label: impl Fn(u32) -> u32) -> Vec<NodeId> {
        self.nodes.clear();
        self.ids.clear();
        let mut copies: Vec<NodeId> = Vec::with_capacity(nodes.len());
        for &node in nodes {
            copies.push(match node {
                DiagramNode::Leaf(value) => self.leaf(label(value)),
                DiagramNode::Test(var, branches) => {
                    self.test(var, branches.map(|branch| copies[branch.index()]))
                }
            });
        }
        copies
    }
}

impl<'a> Steps<'a> {
    pub fn new(meter: &'a mut Meter) -> Steps<'a> {
        Steps { meter, claimed: 0 }
    }

    #[inline]
    pub fn take(&mut self) -> Attempt<()> {
        let work = if self.claimed < CACHED_BYTES {
            cost::DIAGRAM_STEP
        } else {
            cost::LARGE_DIAGRAM_STEP
        };
        self.take_with(work, BYTES_PER_STEP)
    }

    #[inline]
    pub fn take_with(&mut self, work: u64, bytes: usize) -> Attempt<()> {
        self.meter.spend(work)?;
        self.meter.claim(bytes)?;
        self.claimed += bytes;
        Ok(())
    }
}

impl Drop for Steps<'_> {
    fn drop(&mut self) {
        self.meter.release(self.claimed);
    }
}
