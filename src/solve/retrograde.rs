//! Outcomes, remoteness and Smith's values on a graph that may have cycles, worked backwards from the ends.
//!
//! A position is N if some option is P, and P if every option is N. Whatever these two rules never label is a draw.
//! Each move is looked at once, so the time is linear.

use std::collections::VecDeque;

use crate::base::width::narrow;
use crate::value::{D, N, P, Word};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Label {
    pub outcome: Word,
    /// The length of the play when the winner hurries and the loser delays.
    pub remoteness: u32,
}

impl Label {
    pub const DRAW: Label = Label::at_end(D);

    pub const fn at_end(outcome: Word) -> Label {
        Label {
            outcome,
            remoteness: 0,
        }
    }
}

/// For each vertex in turn, a run of other vertices.
pub struct Adjacency {
    starts: Vec<usize>,
    targets: Vec<u32>,
}

impl Default for Adjacency {
    fn default() -> Adjacency {
        Adjacency {
            starts: vec![0],
            targets: Vec::new(),
        }
    }
}

impl Adjacency {
    pub fn push(&mut self, targets: impl IntoIterator<Item = u32>) {
        self.targets.extend(targets);
        self.starts.push(self.targets.len());
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn of(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.targets[self.starts[vertex]..self.starts[vertex + 1]]
            .iter()
            .map(|&target| target as usize)
    }

    pub fn reversed(&self) -> Adjacency {
        let mut starts = vec![0; self.len() + 1];
        for &target in &self.targets {
            starts[target as usize + 1] += 1;
        }
        for vertex in 0..self.len() {
            starts[vertex + 1] += starts[vertex];
        }
        let mut next_free = starts.clone();
        let mut targets = vec![0; self.targets.len()];
        for from in 0..self.len() {
            for to in self.of(from) {
                targets[next_free[to]] = narrow(from);
                next_free[to] += 1;
            }
        }
        Adjacency { starts, targets }
    }
}

/// The labelled vertices whose predecessors have yet to hear of them. Each queue is in order of remoteness.
struct Agenda {
    given: VecDeque<(usize, Label)>,
    found: VecDeque<(usize, Label)>,
}

impl Agenda {
    fn new(labels: &[Option<Label>]) -> Agenda {
        let labelled = |(vertex, label): (usize, &Option<Label>)| Some((vertex, (*label)?));
        let mut given: Vec<(usize, Label)> =
            labels.iter().enumerate().filter_map(labelled).collect();
        given.sort_by_key(|(_, label)| label.remoteness);
        Agenda {
            given: given.into(),
            found: VecDeque::new(),
        }
    }

    fn take_least_remote(&mut self) -> Option<(usize, Label)> {
        match (self.given.front(), self.found.front()) {
            (Some((_, given)), Some((_, found))) if found.remoteness < given.remoteness => {
                self.found.pop_front()
            }
            (Some(_), _) => self.given.pop_front(),
            (None, _) => self.found.pop_front(),
        }
    }
}

/// Labels all that follows from the labels that are given. A vertex with a label, or an unknown one, has no moves.
pub fn label_backwards(moves: &Adjacency, predecessors: &Adjacency, labels: &mut [Option<Label>]) {
    let mut agenda = Agenda::new(labels);
    let mut options_not_n: Vec<u32> = (0..moves.len())
        .map(|vertex| narrow(moves.of(vertex).len()))
        .collect();
    // In order of remoteness, the first P option is the nearest and the last N option the farthest.
    while let Some((option, its)) = agenda.take_least_remote() {
        for vertex in predecessors.of(option) {
            if labels[vertex].is_some() {
                continue;
            }
            if its.outcome == N {
                options_not_n[vertex] -= 1;
            }
            let outcome = match its.outcome {
                P => N,
                N if options_not_n[vertex] == 0 => P,
                _ => continue,
            };
            let label = Label {
                outcome,
                remoteness: its.remoteness + 1,
            };
            labels[vertex] = Some(label);
            agenda.found.push_back((vertex, label));
        }
    }
}

/// Labels as a draw each unlabelled vertex from which no path of unlabelled ones leads to an unknown vertex.
pub fn label_draws(
    predecessors: &Adjacency,
    unknown: impl Iterator<Item = usize>,
    labels: &mut [Option<Label>],
) {
    let mut waiting: Vec<usize> = unknown.collect();
    let mut is_in_doubt = vec![false; labels.len()];
    while let Some(vertex) = waiting.pop() {
        if labels[vertex].is_none() && !is_in_doubt[vertex] {
            is_in_doubt[vertex] = true;
            waiting.extend(predecessors.of(vertex));
        }
    }
    for (label, is_in_doubt) in labels.iter_mut().zip(is_in_doubt) {
        if label.is_none() && !is_in_doubt {
            *label = Some(Label::DRAW);
        }
    }
}

/// Smith's values of a whole graph. `None` is infinite.
///
/// A vertex has the value k if its options have all smaller values, and each option that has no smaller value can
/// be answered by a move to the value k. One that neither has the value k nor can move to it is infinite.
pub fn generalised_values<E>(
    moves: &Adjacency,
    mut before_each_value: impl FnMut() -> Result<(), E>,
) -> Result<Vec<Option<u32>>, E> {
    let predecessors = moves.reversed();
    let mut values = vec![None; moves.len()];
    let mut is_candidate = vec![true; moves.len()];
    for value in 0.. {
        if !is_candidate.contains(&true) {
            break;
        }
        before_each_value()?;
        let unvalued_options = |vertex: usize| {
            moves
                .of(vertex)
                .filter(|&option| values[option].is_none())
                .count()
        };
        let mut unanswered: Vec<usize> = (0..moves.len()).map(unvalued_options).collect();
        let mut reaches_value = vec![false; moves.len()];
        let mut ready: Vec<usize> = (0..moves.len())
            .filter(|&vertex| is_candidate[vertex] && unanswered[vertex] == 0)
            .collect();
        while let Some(vertex) = ready.pop() {
            values[vertex] = Some(value);
            for option in predecessors.of(vertex) {
                if values[option].is_some() || reaches_value[option] {
                    continue;
                }
                reaches_value[option] = true;
                for earlier in predecessors.of(option) {
                    unanswered[earlier] -= 1;
                    if is_candidate[earlier] && unanswered[earlier] == 0 {
                        ready.push(earlier);
                    }
                }
            }
        }
        for (stays, reaches) in is_candidate.iter_mut().zip(reaches_value) {
            *stays &= reaches;
        }
    }
    Ok(values)
}
