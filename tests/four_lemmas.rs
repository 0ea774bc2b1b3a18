//! Start here: the four lemmas of the notes, as quickcheck properties.
//!
//! They rest on the mex rule below, and on nothing in mexcheck. Then mexcheck's values are compared with them.

mod seeded;

use std::collections::BTreeSet;

use mexcheck::{Checker, Verdict};
use quickcheck::{Arbitrary, Gen};
use quickcheck_macros::quickcheck;
use seeded::Seeded;

fn mex(values: BTreeSet<usize>) -> usize {
    (0..).find(|value| !values.contains(value)).unwrap()
}

#[derive(Clone, Debug)]
struct Nim(Vec<usize>);

impl Nim {
    fn sum(&self) -> usize {
        self.0.iter().fold(0, |sum, heap| sum ^ heap)
    }

    fn options(&self) -> impl Iterator<Item = Nim> {
        let lowered = |index: usize, size: usize| {
            Nim([&self.0[..index], &[size], &self.0[index + 1..]].concat())
        };
        (0..self.0.len())
            .flat_map(move |index| (0..self.0[index]).map(move |size| lowered(index, size)))
    }

    fn can_reach(&self, sum: usize) -> bool {
        self.options().any(|option| option.sum() == sum)
    }
}

/// Each vertex lists the lower vertices that it moves to. Play starts at the last.
#[derive(Clone, Debug)]
struct Graph(Vec<Vec<usize>>);

impl Graph {
    fn grundy(&self) -> usize {
        let mut values: Vec<usize> = Vec::new();
        for options in &self.0 {
            values.push(mex(options.iter().map(|&option| values[option]).collect()));
        }
        values[self.0.len() - 1]
    }

    /// A move in a sum is a move in one of its parts.
    fn plus(&self, other: &Graph) -> Graph {
        let vertex = |g: usize, h: usize| g * other.0.len() + h;
        let options = |g: usize, h: usize| {
            let in_self = self.0[g].iter().map(|&to| vertex(to, h));
            let in_other = other.0[h].iter().map(|&to| vertex(g, to));
            in_self.chain(in_other).collect()
        };
        Graph(
            (0..self.0.len())
                .flat_map(|g| (0..other.0.len()).map(move |h| options(g, h)))
                .collect(),
        )
    }
}

#[quickcheck]
fn every_smaller_nim_sum_is_reachable(nim: Seeded<Nim>) -> bool {
    (0..nim.0.sum()).all(|smaller| nim.0.can_reach(smaller))
}

#[quickcheck]
fn the_same_nim_sum_is_not(nim: Seeded<Nim>) -> bool {
    !nim.0.can_reach(nim.0.sum())
}

#[quickcheck]
fn the_value_of_a_sum_is_the_xor_of_the_values(g: Seeded<Graph>, h: Seeded<Graph>) -> bool {
    g.0.plus(&h.0).grundy() == g.0.grundy() ^ h.0.grundy()
}

#[quickcheck]
fn a_game_plus_itself_is_p(g: Seeded<Graph>) -> bool {
    g.0.plus(&g.0).grundy() == 0
}

/// Each lemma, bent a little. quickcheck must find that these fail, or the properties above would show nothing.
mod near_misses {
    use super::*;

    #[quickcheck]
    #[should_panic(expected = "TEST FAILED")]
    fn the_next_larger_nim_sum_is_reachable(nim: Seeded<Nim>) -> bool {
        nim.0.sum() == 0 || nim.0.can_reach(nim.0.sum() + 1)
    }

    #[quickcheck]
    #[should_panic(expected = "TEST FAILED")]
    fn no_larger_nim_sum_is_reachable(nim: Seeded<Nim>) -> bool {
        nim.0.options().all(|option| option.sum() < nim.0.sum())
    }

    #[quickcheck]
    #[should_panic(expected = "TEST FAILED")]
    fn the_value_of_a_sum_is_the_sum_of_the_values(g: Seeded<Graph>, h: Seeded<Graph>) -> bool {
        g.0.plus(&h.0).grundy() == g.0.grundy() + h.0.grundy()
    }

    #[quickcheck]
    #[should_panic(expected = "TEST FAILED")]
    fn three_copies_of_a_game_are_p(g: Seeded<Graph>) -> bool {
        g.0.plus(&g.0).plus(&g.0).grundy() == 0
    }
}

fn mexcheck_proves(lemma: &str) -> bool {
    let report = Checker::new()
        .effort(0.1)
        .load_text("lemma.yaml", &format!("from: definition\n{lemma}"))
        .check();
    report
        .lemmas()
        .iter()
        .map(|lemma| lemma.verdict())
        .eq([Verdict::Proved])
}

#[quickcheck]
fn mexcheck_has_the_same_values_for_nim(nim: Seeded<Nim>) -> bool {
    mexcheck_proves(&format!(
        "claim: grundy(nim({:?})) == {}",
        nim.0.0,
        nim.0.sum()
    ))
}

#[quickcheck]
fn mexcheck_has_the_same_values_for_sums(g: Seeded<Graph>, h: Seeded<Graph>) -> bool {
    let (Seeded(g), Seeded(h)) = (g, h);
    let moves = |graph: &Graph| {
        let rows = graph
            .0
            .iter()
            .enumerate()
            .map(|(vertex, options)| format!("{vertex}: {options:?}"));
        rows.collect::<Vec<_>>().join(", ")
    };
    let games = format!(
        "games:\n  g: {{graph: {{{}}}}}\n  h: {{graph: {{{}}}}}",
        moves(&g),
        moves(&h)
    );
    let sum = format!("g({}) + h({})", g.0.len() - 1, h.0.len() - 1);
    mexcheck_proves(&format!(
        "{games}\nclaim: grundy({sum}) == {}",
        g.plus(&h).grundy()
    ))
}

fn below(dice: &mut Gen, bound: usize) -> usize {
    *dice.choose(&Vec::from_iter(0..bound)).unwrap()
}

impl Arbitrary for Nim {
    fn arbitrary(dice: &mut Gen) -> Nim {
        Nim((0..below(dice, 5)).map(|_| below(dice, 12)).collect())
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Nim>> {
        Box::new(self.0.shrink().map(Nim))
    }
}

impl Arbitrary for Graph {
    fn arbitrary(dice: &mut Gen) -> Graph {
        let vertices = 1 + below(dice, dice.size());
        Graph(
            (0..vertices)
                .map(|vertex| (0..vertex).filter(|_| bool::arbitrary(dice)).collect())
                .collect(),
        )
    }

    /// The games that start at earlier vertices.
    fn shrink(&self) -> Box<dyn Iterator<Item = Graph>> {
        let moves = self.0.clone();
        Box::new((1..moves.len()).map(move |vertices| Graph(moves[..vertices].to_vec())))
    }
}
