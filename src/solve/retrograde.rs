//! Outcomes, remoteness and Smith's values on a graph that may have cycles, worked backwards from the ends.
//!
//! A position is N if some option is P, and P if every option is N. Whatever these two rules never label is a draw.
//! Each move is looked at once, so the time is linear.

use std::collections::VecDeque;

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
        self.targets
            .iter()
            .for_each(|&target| starts[target as usize + 1] += 1);
        (0..self.len()).for_each(|vertex| starts[vertex + 1] += starts[vertex]);
        let (mut next, mut targets) = (starts.clone(), vec![0; self.targets.len()]);
        for from in 0..self.len() {
            for to in self.of(from) {
                targets[next[to]] = from as u32;
                next[to] += 1;
            }
        }
        Adjacency { starts, targets }
    }
}

/// Labels all that follows from the labels that are given. A vertex with a label, or an unknown one, has no moves.
pub fn label_backwards(moves: &Adjacency, predecessors: &Adjacency, labels: &mut [Option<Label>]) {
    let with_remoteness = |(vertex, label): (usize, &Option<Label>)| Some((vertex, (*label)?));
    let mut given: Vec<(usize, Label)> = labels
        .iter()
        .enumerate()
        .filter_map(with_remoteness)
        .collect();
    given.sort_by_key(|(_, label)| label.remoteness);
    let (mut given, mut found) = (VecDeque::from(given), VecDeque::<(usize, Label)>::new());
    let mut options_not_n: Vec<u32> = (0..moves.len())
        .map(|vertex| moves.of(vertex).len() as u32)
        .collect();
    loop {
        // In order of remoteness, the first P option is the nearest and the last N option the farthest.
        let remoteness = |queue: &VecDeque<(usize, Label)>| {
            queue.front().map_or(u32::MAX, |next| next.1.remoteness)
        };
        let queue = if remoteness(&given) <= remoteness(&found) {
            &mut given
        } else {
            &mut found
        };
        let Some((vertex, label)) = queue.pop_front() else {
            return;
        };
        for earlier in predecessors.of(vertex) {
            options_not_n[earlier] -= u32::from(label.outcome == N);
            let outcome = match label.outcome {
                _ if labels[earlier].is_some() => continue,
                P => N,
                N if options_not_n[earlier] == 0 => P,
                _ => continue,
            };
            found.push_back((
                earlier,
                *labels[earlier].insert(Label {
                    outcome,
                    remoteness: label.remoteness + 1,
                }),
            ));
        }
    }
}

/// Labels as a draw each unlabelled vertex from which no path of unlabelled ones leads to an unknown vertex.
pub fn label_draws(
    predecessors: &Adjacency,
    unknown: impl Iterator<Item = usize>,
    labels: &mut [Option<Label>],
) {
    let (mut waiting, mut is_in_doubt): (Vec<usize>, _) =
        (unknown.collect(), vec![false; labels.len()]);
    while let Some(vertex) = waiting.pop() {
        if labels[vertex].is_none() && !std::mem::replace(&mut is_in_doubt[vertex], true) {
            waiting.extend(predecessors.of(vertex));
        }
    }
    for (label, is_in_doubt) in labels.iter_mut().zip(is_in_doubt) {
        *label = label.or((!is_in_doubt).then_some(Label::DRAW));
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
    let (predecessors, mut values) = (moves.reversed(), vec![None; moves.len()]);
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
                if values[option].is_some() || std::mem::replace(&mut reaches_value[option], true) {
                    continue;
                }
                for earlier in predecessors.of(option) {
                    unanswered[earlier] -= 1;
                    ready.extend(
                        (is_candidate[earlier] && unanswered[earlier] == 0).then_some(earlier),
                    );
                }
            }
        }
        is_candidate
            .iter_mut()
            .zip(reaches_value)
            .for_each(|(stays, reaches)| *stays &= reaches);
    }
    Ok(values)
}
