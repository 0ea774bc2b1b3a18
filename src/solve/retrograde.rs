//! Outcomes, remoteness and Smith's values on a graph that may have cycles, worked backwards from the ends.
//!
//! A position is N if some option is P, and P if every option is N. Whatever these two rules never label is a draw.
//! Each move is looked at once, so the time is linear.

use std::collections::VecDeque;

use super::Bounds;
use crate::base::pages;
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

#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    length: u32,
}

/// For each vertex, a run of other vertices. There are fewer than 2^32 in all the runs.
#[derive(Default)]
pub struct Adjacency {
    runs: Vec<Run>,
    targets: Vec<u32>,
}

impl Adjacency {
    /// Adds vertices with no targets, until there are `count`.
    pub fn extend_to(&mut self, count: usize) {
        self.runs.resize(count, Run::default());
    }

    pub fn set(&mut self, vertex: usize, targets: impl IntoIterator<Item = u32>) {
        let start = self.targets.len();
        self.targets.extend(targets);
        self.runs[vertex] = Run {
            start: narrow(start),
            length: narrow(self.targets.len() - start),
        };
    }

    pub fn clear(&mut self, vertex: usize) {
        self.runs[vertex].length = 0;
    }

    pub fn len(&self) -> usize {
        self.runs.len()
    }

    /// The number of targets, with those of runs that were replaced or cleared.
    pub fn stored(&self) -> usize {
        self.targets.len()
    }

    #[inline]
    pub fn of(&self, vertex: usize) -> impl ExactSizeIterator<Item = usize> + '_ {
        let Run { start, length } = self.runs[vertex];
        self.targets[start as usize..][..length as usize]
            .iter()
            .map(|&target| target as usize)
    }

    pub fn reversed(&self) -> Adjacency {
        let mut runs: Vec<Run> = filled(self.len());
        for from in 0..self.len() {
            for to in self.of(from) {
                runs[to].length += 1;
            }
        }
        let mut total = 0;
        for run in &mut runs {
            run.start = total;
            total += std::mem::take(&mut run.length);
        }
        let mut targets: Vec<u32> = filled(total as usize);
        for from in 0..self.len() {
            for to in self.of(from) {
                let run = &mut runs[to];
                targets[(run.start + run.length) as usize] = narrow(from);
                run.length += 1;
            }
        }
        Adjacency { runs, targets }
    }

    fn degrees(&self) -> Vec<u32> {
        self.runs.iter().map(|run| run.length).collect()
    }
}

/// An array that will be read and written in no order.
fn filled<T: Clone + Default>(length: usize) -> Vec<T> {
    let mut array = Vec::with_capacity(length);
    pages::prefer_large(&mut array);
    array.resize(length, T::default());
    array
}

/// Whether the two rules have called a vertex P, and whether N.
#[derive(Clone, Copy, Default)]
struct Marks {
    is_p: bool,
    is_n: bool,
}

/// Applies the two rules until nothing follows, from the marks that are `given`. They add only marks that are `allowed`.
fn spread(
    moves: &Adjacency,
    predecessors: &Adjacency,
    given: impl Fn(usize) -> Marks,
    allowed: impl Fn(usize) -> Marks,
) -> Vec<Marks> {
    let mut marks: Vec<Marks> = (0..moves.len()).map(given).collect();
    let marked = |has_mark: fn(&Marks) -> bool| -> VecDeque<u32> {
        let vertices = (0..marks.len()).filter(|&vertex| has_mark(&marks[vertex]));
        vertices.map(narrow).collect()
    };
    let (mut new_p, mut new_n) = (marked(|its| its.is_p), marked(|its| its.is_n));
    let mut options_not_n = moves.degrees();
    while !new_p.is_empty() || !new_n.is_empty() {
        for option in new_p.drain(..) {
            for vertex in predecessors.of(option as usize) {
                if !marks[vertex].is_n && allowed(vertex).is_n {
                    marks[vertex].is_n = true;
                    new_n.push_back(narrow(vertex));
                }
            }
        }
        for option in new_n.drain(..) {
            for vertex in predecessors.of(option as usize) {
                options_not_n[vertex] -= 1;
                if options_not_n[vertex] == 0 && !marks[vertex].is_p && allowed(vertex).is_p {
                    marks[vertex].is_p = true;
                    new_p.push_back(narrow(vertex));
                }
            }
        }
    }
    marks
}

/// All that follows from the `known` bounds, in a graph where a vertex that is not complete may have further moves.
/// A complete vertex with no moves must have exact bounds.
///
/// The rules run twice. With nothing assumed of the missing moves, they find what is surely P or N. With those moves
/// taken to be whatever suits, they find all that may be P or N. So the rest is not.
pub fn tighten_bounds(
    moves: &Adjacency,
    known: &[Bounds],
    is_complete: impl Fn(usize) -> bool,
) -> Vec<Bounds> {
    let predecessors = moves.reversed();
    let exact = |vertex: usize| Marks {
        is_p: known[vertex] == Bounds::exactly(P),
        is_n: known[vertex] == Bounds::exactly(N),
    };
    let allowed = |vertex: usize| Marks {
        is_p: known[vertex].allows(P),
        is_n: known[vertex].allows(N),
    };
    let provable = |vertex: usize| Marks {
        is_p: is_complete(vertex),
        is_n: true,
    };
    let hoped = |vertex: usize| {
        let is_open = !is_complete(vertex);
        let has_no_moves = moves.of(vertex).len() == 0;
        Marks {
            is_p: exact(vertex).is_p || is_open && has_no_moves && allowed(vertex).is_p,
            is_n: exact(vertex).is_n || is_open && allowed(vertex).is_n,
        }
    };
    let sure = spread(moves, &predecessors, exact, provable);
    let possible = spread(moves, &predecessors, hoped, allowed);
    let bounds = |(sure, possible): (Marks, Marks)| match (possible.is_p, possible.is_n) {
        _ if sure.is_p => Bounds::exactly(P),
        _ if sure.is_n => Bounds::exactly(N),
        (true, true) => Bounds::UNKNOWN,
        (true, false) => Bounds::NOT_N,
        (false, true) => Bounds::NOT_P,
        (false, false) => Bounds::exactly(D),
    };
    sure.into_iter().zip(possible).map(bounds).collect()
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
    let mut options_not_n = moves.degrees();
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

/// What is known of a vertex's value beforehand.
#[derive(Clone, Copy, PartialEq)]
pub enum Given {
    Nothing,
    /// It has no moves in the graph, and plays as a nim heap of this size.
    Finite(u32),
    /// The graph holds its moves to finite values.
    Infinite,
}

/// Smith's values of the vertices of which nothing is given. `None` is infinite.
///
/// A vertex has the value k if its options have all smaller values, and each option that has no smaller value can
/// be answered by a move to the value k. One that neither has the value k nor can move to it is infinite.
pub fn generalised_values<E>(
    moves: &Adjacency,
    given: &[Given],
    mut before_each_value: impl FnMut() -> Result<(), E>,
) -> Result<Vec<Option<u32>>, E> {
    let predecessors = moves.reversed();
    let mut values = vec![None; moves.len()];
    let mut is_candidate: Vec<bool> = given.iter().map(|&its| its == Given::Nothing).collect();
    for value in 0.. {
        if !is_candidate.contains(&true) {
            break;
        }
        before_each_value()?;
        let is_larger_heap =
            |vertex: usize| matches!(given[vertex], Given::Finite(size) if size > value);
        let needs_answer = |&option: &usize| values[option].is_none() && !is_larger_heap(option);
        let options_to_answer = |vertex: usize| moves.of(vertex).filter(needs_answer).count();
        let mut unanswered: Vec<usize> = (0..moves.len()).map(options_to_answer).collect();
        let mut reaches_value = vec![false; moves.len()];
        let is_ready = |&vertex: &usize| {
            given[vertex] == Given::Finite(value) || is_candidate[vertex] && unanswered[vertex] == 0
        };
        let mut ready: Vec<usize> = (0..moves.len()).filter(is_ready).collect();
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
