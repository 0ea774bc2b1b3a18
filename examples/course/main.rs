//! A course's lemma folder as tests, with a game whose rules are written in Rust.

use mexcheck::{Checker, Game};

/// Take a power of two from one heap.
struct Powers;

impl Game for Powers {
    fn name(&self) -> &str {
        "powers"
    }

    fn options(&self, position: &[i64]) -> Vec<Vec<i64>> {
        let heap = position[0];
        (0..63)
            .map(|power| heap - (1 << power))
            .filter(|&left| left >= 0)
            .map(|left| vec![left])
            .collect()
    }
}

fn main() -> std::process::ExitCode {
    Checker::new()
        .game(Powers)
        .load("examples/course/lemmas")
        .run_as_tests()
}
