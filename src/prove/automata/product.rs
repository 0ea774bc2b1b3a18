//! `and`, `or` and `iff`: two automata run side by side, and a connective joins their answers.

use rustc_hash::FxHashMap;

use super::automaton::{Automaton, Draft};
use super::diagram::{DiagramNode, NodeId, Steps, first_tested};
use crate::base::Meter;
use crate::prove::obstacle::Attempt;

pub type Connective = fn(bool, bool) -> bool;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ProductState {
    Running([u32; 2]),
    /// One side has an answer that will never change, and that settles the whole.
    Settled(bool),
}

struct Product<'a> {
    sides: [&'a Automaton; 2],
    connective: Connective,
    known: FxHashMap<[NodeId; 2], NodeId>,
}

impl Product<'_> {
    fn settled(&self, nodes: [DiagramNode; 2]) -> Option<bool> {
        let possible_answers = |side: usize| match nodes[side] {
            DiagramNode::Leaf(state) => self.sides[side]
                .settled(state)
                .map_or([false, true], |answer| [answer; 2]),
            DiagramNode::Test(..) => [false, true],
        };
        let left = possible_answers(0);
        let right = possible_answers(1);
        let first = (self.connective)(left[0], right[0]);
        let is_alone = left.iter().all(|&left| {
            right
                .iter()
                .all(|&right| (self.connective)(left, right) == first)
        });
        is_alone.then_some(first)
    }

    fn pair(
        &mut self,
        ids: [NodeId; 2],
        draft: &mut Draft<ProductState>,
        steps: &mut Steps<'_>,
    ) -> Attempt<NodeId> {
        if let Some(&known) = self.known.get(&ids) {
            return Ok(known);
        }
        steps.take()?;
        let nodes = [0, 1].map(|side| self.sides[side].nodes[ids[side].index()]);
        let node = match (self.settled(nodes), nodes, first_tested(nodes)) {
            (Some(answer), ..) => draft.leaf(ProductState::Settled(answer)),
            (_, _, Some(var)) => {
                let [left, right] = [0, 1].map(|side| nodes[side].branches(ids[side], var));
                let zero = self.pair([left[0], right[0]], draft, steps)?;
                let one = self.pair([left[1], right[1]], draft, steps)?;
                draft.diagram.test(var, [zero, one])
            }
            (_, [DiagramNode::Leaf(left), DiagramNode::Leaf(right)], _) => {
                draft.leaf(ProductState::Running([left, right]))
            }
            _ => unreachable!("a node that tests nothing is a leaf"),
        };
        self.known.insert(ids, node);
        Ok(node)
    }
}

impl Automaton {
    pub fn product(
        &self,
        other: &Automaton,
        connective: Connective,
        meter: &mut Meter,
    ) -> Attempt<Automaton> {
        if let Some(truth) = self.as_constant() {
            return Ok(other.answering([false, true].map(|answer| connective(truth, answer))));
        }
        if let Some(truth) = other.as_constant() {
            return Ok(self.answering([false, true].map(|answer| connective(answer, truth))));
        }
        let sides = [self, other];
        let mut product = Product {
            sides,
            connective,
            known: FxHashMap::default(),
        };
        let transition =
            |draft: &mut Draft<_>, state: ProductState, steps: &mut Steps<'_>| match state {
                ProductState::Running(states) => product.pair(
                    [0, 1].map(|side| sides[side].transitions[states[side] as usize]),
                    draft,
                    steps,
                ),
                ProductState::Settled(_) => Ok(draft.leaf(state)),
            };
        let accepts = |state: &ProductState| match *state {
            ProductState::Running([left, right]) => connective(
                self.accepting[left as usize],
                other.accepting[right as usize],
            ),
            ProductState::Settled(answer) => answer,
        };
        Draft::explore(
            ProductState::Running([0, 0]),
            &mut Steps::new(meter),
            transition,
            accepts,
        )
    }

    pub fn and(&self, other: &Automaton, meter: &mut Meter) -> Attempt<Automaton> {
        self.product(other, |left, right| left && right, meter)
    }

    /// The automaton that gives these answers where this one rejects, and where it accepts.
    fn answering(&self, answers: [bool; 2]) -> Automaton {
        match answers {
            [false, true] => self.clone(),
            [true, false] => self.complement(),
            [always, _] => Automaton::constant(always),
        }
    }
}
