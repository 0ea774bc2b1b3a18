//! On random claims and games, a naive evaluator, the compiled one, the shortcuts and the prover must all agree.
//!
//! mexcheck runs its prover and its evaluator on every lemma, and a disagreement between them is an error. So one
//! comparison with the naive evaluator tests all three. `MEXCHECK_TEST_SEED` gives other cases.

mod claims;
mod games;
mod generate;
mod naive;

use std::ops::Range;

use serde_json::Value;

use crate::support::check_with_effort;

fn seeds(count: u64) -> Range<u64> {
    let first = std::env::var("MEXCHECK_TEST_SEED").map_or(0, |seed| seed.parse::<u64>().unwrap() * count);
    first..first + count
}

/// A lemma's JSON, and all that a failure should print.
fn check(yaml: &str, effort: f64, seed: u64) -> (Value, String) {
    let lemma = check_with_effort(yaml, effort);
    let context = format!("seed {seed}:\n{yaml}\n{lemma:#}");
    assert!(!context.contains("INTERNAL"), "{context}");
    (lemma, context)
}

fn counterexample(lemma: &Value) -> Vec<i128> {
    lemma["counterexample"]
        .as_object()
        .unwrap()
        .values()
        .map(|value| value.as_str().unwrap().parse().unwrap())
        .collect()
}
