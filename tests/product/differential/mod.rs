//! Random claims, games and domains, on which the prover, the evaluator, the shortcuts and brute force must all agree.
//!
//! mexcheck runs its prover and its evaluator on every lemma, and a disagreement between them is an error. So one
//! comparison with brute force tests all three. `MEXCHECK_TEST_SEED` gives other cases, and `MEXCHECK_TEST_SCALE`
//! that many times as many.

mod agreement;
mod beyond;
mod claims;
mod domains;
mod far_out;
mod games;
mod generate;
mod grammar;
mod methods;
mod naive;
mod pinned;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use quickcheck::{Gen, QuickCheck};
use serde_json::Value;

use self::generate::Generator;
use crate::support::check_with_effort;

/// Makes up one input, checks it, and says what became of it.
type Experiment = fn(&mut Generator) -> String;

thread_local! {
    // quickcheck takes a plain function, which can capture nothing.
    static EXPERIMENT: Cell<Experiment> = Cell::new(|_| String::new());
    static OUTCOMES: RefCell<BTreeMap<String, u64>> = RefCell::default();
}

fn setting(name: &str) -> u64 {
    std::env::var(name).map_or(1, |number| number.parse().unwrap())
}

/// Runs an experiment many times. A failure is shrunk. Each outcome that is named must make up its percentage of the
/// runs, so that the experiment cannot pass by deciding nothing.
fn repeat(count: u64, experiment: Experiment, least_percentages: &[(&str, u64)]) {
    fn property(mut generator: Generator) {
        let outcome = EXPERIMENT.get()(&mut generator);
        OUTCOMES.with_borrow_mut(|outcomes| *outcomes.entry(outcome).or_default() += 1);
    }
    let seed = setting("MEXCHECK_TEST_SEED");
    let count = count * setting("MEXCHECK_TEST_SCALE");
    println!("seed {seed}");
    EXPERIMENT.set(experiment);
    QuickCheck::new()
        .rng(Gen::from_size_and_seed(100, seed))
        .tests(count)
        .max_tests(count)
        .quickcheck(property as fn(Generator));
    let outcomes = OUTCOMES.take();
    println!("{outcomes:?}");
    for (outcome, percentage) in least_percentages {
        assert!(
            outcomes
                .get(*outcome)
                .is_some_and(|found| 100 * found >= percentage * count),
            "too few are {outcome}: {outcomes:?}"
        );
    }
}

/// A lemma's JSON, and all that a failure should print.
fn check(yaml: &str, effort: f64) -> (Value, String) {
    let lemma = check_with_effort(yaml, effort);
    let context = format!("{yaml}\n{lemma:#}");
    assert!(!context.contains("INTERNAL"), "{context}");
    (lemma, context)
}

fn verdict(lemma: &Value) -> String {
    lemma["verdict"].as_str().unwrap().to_owned()
}

fn counterexample(lemma: &Value) -> Vec<i128> {
    let values = lemma["counterexample"].as_object().unwrap().values();
    values
        .map(|value| value.as_str().unwrap().parse().unwrap())
        .collect()
}
