//! "There is a value of this variable such that…", by the subset construction.
//!
//! The new automaton keeps the set of states that some digits of the variable could have led to. The witness may be
//! longer than every other number. So a state counts as accepting if more digits of the witness, beside zeros on
//! every other track, lead from it to acceptance.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Draft};
use super::diagram::{Diagram, DiagramNode, NodeId, Steps, first_tested};
use crate::base::width::narrow;
use crate::base::{Meter, cost};
use crate::prove::formula::Var;
use crate::prove::obstacle::Attempt;

/// Diagrams whose leaves number sets of states.
#[derive(Default)]
struct Subsets {
    diagram: Diagram,
    sets: Vec<Vec<u32>>,
    numbers: FxHashMap<Vec<u32>, u32>,
    unions: FxHashMap<[NodeId; 2], NodeId>,
    /// The state that accepts everything. A set that holds it needs no other member.
    full: Option<u32>,
}

impl Subsets {
    fn number(&mut self, mut set: Vec<u32>, steps: &mut Steps<'_>) -> Attempt<u32> {
        steps.take_with(
            cost::STATE_WORD * set.len() as u64,
            2 * size_of_val(&set[..]),
        )?;
        set.sort_unstable();
        set.dedup();
        if let Some(full) = self.full.filter(|full| set.contains(full)) {
            set = vec![full];
        }
        Ok(*self.numbers.entry(set).or_insert_with_key(|new| {
            self.sets.push(new.clone());
            narrow(self.sets.len() - 1)
        }))
    }

    fn leaf(&mut self, set: Vec<u32>, steps: &mut Steps<'_>) -> Attempt<NodeId> {
        let number = self.number(set, steps)?;
        Ok(self.diagram.leaf(number))
    }

    fn union(&mut self, one: NodeId, other: NodeId, steps: &mut Steps<'_>) -> Attempt<NodeId> {
        let ids = [one.min(other), one.max(other)];
        if one == other {
            return Ok(one);
        } else if let Some(&known) = self.unions.get(&ids) {
            return Ok(known);
        }
        steps.take()?;
        let nodes = ids.map(|id| self.diagram.node(id));
        let union = match (nodes, first_tested(nodes)) {
            (_, Some(var)) => {
                let [left, right] = [0, 1].map(|side| nodes[side].branches(ids[side], var));
                let branches = [
                    self.union(left[0], right[0], steps)?,
                    self.union(left[1], right[1], steps)?,
                ];
                self.diagram.test(var, branches)
            }
            ([DiagramNode::Leaf(left), DiagramNode::Leaf(right)], _) => self.leaf(
                [&self.sets[left as usize][..], &self.sets[right as usize]].concat(),
                steps,
            )?,
            _ => unreachable!("a node that tests nothing is a leaf"),
        };
        self.unions.insert(ids, union);
        Ok(union)
    }
}

impl Automaton {
    /// Whether each state can reach acceptance by digits of `var` alone.
    fn accepting_after_padding(&self, var: Var, meter: &mut Meter) -> Attempt<Vec<bool>> {
        let mut sources = vec![Vec::new(); self.state_count()];
        for state in 0..narrow::<u32>(self.state_count()) {
            for digit in 0..2 {
                let next = self.step(state, |track| if track == var { digit } else { 0 });
                sources[next as usize].push(state as usize);
            }
        }
        meter.spend(cost::DIAGRAM_STEP * sources.len() as u64)?;
        let mut accepting = self.accepting.to_vec();
        let mut waiting: Vec<usize> = (0..accepting.len())
            .filter(|&state| accepting[state])
            .collect();
        while let Some(state) = waiting.pop() {
            for &source in &sources[state] {
                if !std::mem::replace(&mut accepting[source], true) {
                    waiting.push(source);
                }
            }
        }
        Ok(accepting)
    }

    pub(super) fn project(&self, var: Var, meter: &mut Meter) -> Attempt<Automaton> {
        if !self.tracks().contains(&var) {
            return Ok(self.clone());
        }
        let accepting = self.accepting_after_padding(var, meter)?;
        let steps = &mut Steps::new(meter);
        let full =
            (0..narrow::<u32>(self.state_count())).find(|&state| self.settled(state) == Some(true));
        let mut subsets = Subsets {
            full,
            ..Subsets::default()
        };
        let mut projected: Vec<NodeId> = Vec::with_capacity(self.nodes.len());
        for &node in self.nodes.iter() {
            steps.take()?;
            projected.push(match node {
                DiagramNode::Leaf(state) if self.settled(state) == Some(false) => {
                    subsets.leaf(Vec::new(), steps)?
                }
                DiagramNode::Leaf(state) => subsets.leaf(vec![state], steps)?,
                DiagramNode::Test(tested, branches) => {
                    let [zero, one] = branches.map(|branch| projected[branch.index()]);
                    if tested == var {
                        subsets.union(zero, one, steps)?
                    } else {
                        subsets.diagram.test(tested, [zero, one])
                    }
                }
            });
        }
        let start = subsets.number(vec![0], steps)?;
        let nowhere = subsets.leaf(Vec::new(), steps)?;
        let subsets = std::cell::RefCell::new(subsets);
        let mut copies = FxHashMap::default();
        let transition = |draft: &mut Draft<u32>, set: u32, steps: &mut Steps<'_>| {
            let mut subsets = subsets.borrow_mut();
            let members = subsets.sets[set as usize].clone();
            let mut diagrams = members
                .iter()
                .map(|&state| projected[self.transitions[state as usize].index()]);
            let mut union = diagrams.next().unwrap_or(nowhere);
            for diagram in diagrams {
                union = subsets.union(union, diagram, steps)?;
            }
            Ok(draft.copy(&subsets.diagram.nodes, union, &mut copies))
        };
        let accepts = |&set: &u32| {
            subsets.borrow().sets[set as usize]
                .iter()
                .any(|&state| accepting[state as usize])
        };
        Draft::explore(start, steps, transition, accepts)
    }
}
