//! Sets of tuples of natural numbers, as finite automata that read digits, lowest first.
//!
//! Invariant: trailing zeros never change whether a word is accepted, so an automaton is a set of numbers and
//! not just of spellings. Every automaton is minimal, and so has no track that it ignores.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::diagram::{Diagram, DiagramNode, NodeId, Steps, first_tested};
use crate::base::width::narrow;
use crate::base::{Meter, cost};
use crate::prove::formula::Var;
use crate::prove::obstacle::{Attempt, Obstacle};

const MOST_STATES: usize = 1 << 22;

#[derive(Clone, Debug)]
pub struct Automaton {
    pub(super) nodes: Rc<[DiagramNode]>,
    /// For each state, the diagram of its next state. State 0 is the start.
    pub(super) transitions: Rc<[NodeId]>,
    pub(super) accepting: Rc<[bool]>,
    /// The variables that it reads, in ascending order.
    tracks: Rc<[Var]>,
}

/// An automaton whose states are being found, from the start outwards.
pub(super) struct Draft<S> {
    pub diagram: Diagram,
    states: Vec<S>,
    numbers: FxHashMap<S, u32>,
}

impl<S: Clone + Eq + Hash> Draft<S> {
    /// The diagram that always leads to this state.
    pub fn leaf(&mut self, state: S) -> NodeId {
        let number = *self.numbers.entry(state).or_insert_with_key(|new| {
            self.states.push(new.clone());
            narrow(self.states.len() - 1)
        });
        self.diagram.leaf(number)
    }

    /// Finds every state that can be reached, and then merges those that accept the same words.
    pub fn explore(
        start: S,
        steps: &mut Steps<'_>,
        mut transition: impl FnMut(&mut Draft<S>, S, &mut Steps<'_>) -> Attempt<NodeId>,
        accepts: impl Fn(&S) -> bool,
    ) -> Attempt<Automaton> {
        let mut draft = Draft {
            diagram: Diagram::default(),
            states: Vec::new(),
            numbers: FxHashMap::default(),
        };
        draft.leaf(start);
        let mut transitions = Vec::new();
        while let Some(state) = draft.states.get(transitions.len()).cloned() {
            if transitions.len() > MOST_STATES {
                return Err(Obstacle::TooLarge("its automata grow too large"));
            }
            steps.take()?;
            transitions.push(transition(&mut draft, state, steps)?);
        }
        let accepting: Vec<bool> = draft.states.iter().map(accepts).collect();
        minimal(&draft.diagram.nodes, &transitions, &accepting, steps.meter)
    }
}

impl Draft<u32> {
    /// Copies a diagram whose leaves are states. `copies` remembers what has been copied.
    pub fn copy(
        &mut self,
        nodes: &[DiagramNode],
        id: NodeId,
        copies: &mut FxHashMap<NodeId, NodeId>,
    ) -> NodeId {
        if let Some(&copy) = copies.get(&id) {
            return copy;
        }
        let copy = match nodes[id.index()] {
            DiagramNode::Leaf(state) => self.leaf(state),
            DiagramNode::Test(var, branches) => {
                let branches = branches.map(|branch| self.copy(nodes, branch, copies));
                self.diagram.test(var, branches)
            }
        };
        copies.insert(id, copy);
        copy
    }
}

/// Moore's refinement: states stay in one class until some letter leads them to different classes.
fn minimal(
    nodes: &[DiagramNode],
    transitions: &[NodeId],
    accepting: &[bool],
    meter: &mut Meter,
) -> Attempt<Automaton> {
    let mut class: Vec<u32> = accepting
        .iter()
        .map(|&accepts| u32::from(accepts != accepting[0]))
        .collect();
    let mut class_count = 1 + usize::from(class.contains(&1));
    let mut by_class = Diagram::default();
    let mut numbers = FxHashMap::default();
    loop {
        meter.spend(cost::AUTOMATON + cost::MINIMISE_NODE * (nodes.len() + class.len()) as u64)?;
        let copies = by_class.relabel(nodes, |state| class[state as usize]);
        let mut representatives = Vec::new();
        numbers.clear();
        let mut refine = |state: usize| {
            *numbers
                .entry((class[state], copies[transitions[state].index()]))
                .or_insert_with(|| {
                    representatives.push(state);
                    narrow::<u32>(representatives.len() - 1)
                })
        };
        class = (0..transitions.len()).map(&mut refine).collect();
        // Classes are numbered by their first members, so with no new class the numbers are as they were.
        if representatives.len() == class_count {
            let mut tracks: Vec<Var> = by_class
                .nodes
                .iter()
                .filter_map(|node| node.tested())
                .collect();
            tracks.sort_unstable();
            tracks.dedup();
            return Ok(Automaton {
                nodes: by_class.nodes.into(),
                transitions: representatives
                    .iter()
                    .map(|&state| copies[transitions[state].index()])
                    .collect(),
                accepting: representatives
                    .iter()
                    .map(|&state| accepting[state])
                    .collect(),
                tracks: tracks.into(),
            });
        }
        class_count = representatives.len();
    }
}

/// A state machine that reads a letter one digit at a time. `None` is the state that never accepts.
pub(super) trait DigitReader {
    type State: Clone + Eq + Hash;

    fn read(&self, state: &Self::State, place: usize, digit: usize) -> Self::State;
    fn end_letter(&self, state: &Self::State) -> Option<Self::State>;
    fn accepts(&self, state: &Self::State) -> bool;

    /// The words of memory that a state holds beyond itself.
    fn size(&self, _: &Self::State) -> usize {
        0
    }
}

struct Reading<'a, R: DigitReader> {
    reader: &'a R,
    vars: &'a [Var],
    known: FxHashMap<(usize, R::State), NodeId>,
}

impl<R: DigitReader> Reading<'_, R> {
    /// The diagram of the next state, once the digits before `place` have been read.
    fn rest(
        &mut self,
        place: usize,
        state: R::State,
        draft: &mut Draft<Option<R::State>>,
        steps: &mut Steps<'_>,
    ) -> Attempt<NodeId> {
        let size = self.reader.size(&state);
        steps.take_with(cost::STATE_WORD * size as u64, size * size_of::<u64>())?;
        let Some(&var) = self.vars.get(place) else {
            return Ok(draft.leaf(self.reader.end_letter(&state)));
        };
        let key = (place, state);
        if let Some(&known) = self.known.get(&key) {
            return Ok(known);
        }
        steps.take()?;
        let [zero, one] = [0, 1].map(|digit| self.reader.read(&key.1, place, digit));
        let branches = [
            self.rest(place + 1, zero, draft, steps)?,
            self.rest(place + 1, one, draft, steps)?,
        ];
        let node = draft.diagram.test(var, branches);
        self.known.insert(key, node);
        Ok(node)
    }
}

impl Automaton {
    pub fn constant(truth: bool) -> Automaton {
        let mut diagram = Diagram::default();
        let transitions = Rc::new([diagram.leaf(0)]);
        Automaton {
            nodes: diagram.nodes.into(),
            transitions,
            accepting: Rc::new([truth]),
            tracks: Rc::new([]),
        }
    }

    /// `vars` ascend, and the reader's places count them.
    pub(super) fn of_reader<R: DigitReader>(
        vars: &[Var],
        start: R::State,
        reader: &R,
        meter: &mut Meter,
    ) -> Attempt<Automaton> {
        assert!(
            vars.is_sorted_by(|one, next| one < next),
            "diagrams test variables in ascending order"
        );
        let mut reading = Reading {
            reader,
            vars,
            known: FxHashMap::default(),
        };
        let transition =
            |draft: &mut Draft<_>, state: Option<R::State>, steps: &mut Steps<'_>| match state {
                Some(state) => reading.rest(0, state, draft, steps),
                None => Ok(draft.leaf(None)),
            };
        let accepts =
            |state: &Option<R::State>| state.as_ref().is_some_and(|state| reader.accepts(state));
        Draft::explore(Some(start), &mut Steps::new(meter), transition, accepts)
    }

    pub fn as_constant(&self) -> Option<bool> {
        self.tracks.is_empty().then(|| self.accepting[0])
    }

    pub fn tracks(&self) -> &[Var] {
        &self.tracks
    }

    pub fn state_count(&self) -> usize {
        self.accepting.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.transitions) + self.accepting.len()
    }

    /// The next state, given the next digit of each variable.
    pub(super) fn step(&self, state: u32, digit: impl Fn(Var) -> usize) -> u32 {
        let mut node = self.transitions[state as usize];
        loop {
            match self.nodes[node.index()] {
                DiagramNode::Leaf(next) => return next,
                DiagramNode::Test(var, branches) => node = branches[digit(var)],
            }
        }
    }

    /// Whether a state accepts, if it can never be left.
    pub(super) fn settled(&self, state: u32) -> Option<bool> {
        let is_sink =
            self.nodes[self.transitions[state as usize].index()] == DiagramNode::Leaf(state);
        is_sink.then(|| self.accepting[state as usize])
    }

    pub fn complement(&self) -> Automaton {
        Automaton {
            accepting: self.accepting.iter().map(|accepts| !accepts).collect(),
            ..self.clone()
        }
    }

    /// Replaces variables, all at once. Two may become one.
    pub fn renamed(&self, rename: impl Fn(Var) -> Var, meter: &mut Meter) -> Attempt<Automaton> {
        let tracks: Rc<[Var]> = self.tracks.iter().copied().map(&rename).collect();
        meter.spend(cost::AUTOMATON + self.nodes.len() as u64)?;
        if tracks.is_sorted_by(|one, next| one < next) {
            let renamed = |&node: &DiagramNode| match node {
                DiagramNode::Test(var, branches) => DiagramNode::Test(rename(var), branches),
                DiagramNode::Leaf(_) => node,
            };
            return Ok(Automaton {
                nodes: self.nodes.iter().map(renamed).collect(),
                tracks,
                ..self.clone()
            });
        }
        let mut steps = Steps::new(meter);
        let mut reordering = Reordering::default();
        let mut renamed = Vec::<NodeId>::new();
        for &node in self.nodes.iter() {
            renamed.push(match node {
                DiagramNode::Leaf(state) => reordering.diagram.leaf(state),
                DiagramNode::Test(var, branches) => reordering.test(
                    rename(var),
                    branches.map(|branch| renamed[branch.index()]),
                    &mut steps,
                )?,
            });
        }
        let mut copies = FxHashMap::default();
        let transition = |draft: &mut Draft<u32>, state: u32, _: &mut Steps<'_>| {
            Ok(draft.copy(
                &reordering.diagram.nodes,
                renamed[self.transitions[state as usize].index()],
                &mut copies,
            ))
        };
        Draft::explore(0, &mut steps, transition, |&state| {
            self.accepting[state as usize]
        })
    }
}

/// Builds tests on a variable that need not come before those of its branches.
#[derive(Default)]
struct Reordering {
    diagram: Diagram,
    known: FxHashMap<(Var, [NodeId; 2]), NodeId>,
}

impl Reordering {
    fn test(&mut self, var: Var, branches: [NodeId; 2], steps: &mut Steps<'_>) -> Attempt<NodeId> {
        if let Some(&known) = self.known.get(&(var, branches)) {
            return Ok(known);
        }
        steps.take()?;
        let nodes = branches.map(|branch| self.diagram.node(branch));
        let first = first_tested(nodes).map_or(var, |first| first.min(var));
        let [zero, one] = [0, 1].map(|side| nodes[side].branches(branches[side], first));
        let split = if first == var {
            [zero[0], one[1]]
        } else {
            [
                self.test(var, [zero[0], one[0]], steps)?,
                self.test(var, [zero[1], one[1]], steps)?,
            ]
        };
        let node = self.diagram.test(first, split);
        self.known.insert((var, branches), node);
        Ok(node)
    }
}
