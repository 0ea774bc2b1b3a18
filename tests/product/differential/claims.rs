//! Random arithmetic.

use super::generate::{Generator, operator};
use super::naive::Expr;
use super::{check, counterexample, repeat, verdict};
use crate::support::gist;

const NAMES: [&str; 2] = ["a", "b"];
const SIDE: i128 = 6;

fn square(start: i128, side: i128) -> impl Iterator<Item = [i128; 2]> {
    (start..start + side).flat_map(move |a| (start..start + side).map(move |b| [a, b]))
}

/// Claims that a term has the naive values on a square, as a lemma over all numbers, so that the prover must
/// reproduce each of them. A quarter have one wrong value planted.
fn compare_on_a_square(generator: &mut Generator, start: i128, effort: f64) -> String {
    let depth = generator.between(2, 3) as u32;
    let term = generator.number(2, depth);
    let last = start + SIDE - 1;
    let values: Option<Vec<i128>> = square(start, SIDE).map(|case| term.value(&case)).collect();
    let mut table = values.clone().unwrap_or(vec![0; (SIDE * SIDE) as usize]);
    let planted = generator
        .one_in(4)
        .then(|| generator.between(0, SIDE * SIDE - 1));
    if let Some(place) = planted {
        table[place as usize] += 1;
    }
    let right = match values {
        Some(_) => format!("{table:?}[{SIDE}*(a - {start}) + b - {start}]"),
        None => term.text(&NAMES),
    };
    let yaml = format!(
        "for:\n  a: {start}..\n  b: {start}..\ngiven: a <= {last} and b <= {last}\nclaim: |\n  {} == {right}\n\
             exhaustive:\n  a: {start}..{last}\n  b: {start}..{last}\nsamples: 0",
        term.text(&NAMES)
    );
    let (lemma, context) = check(&yaml, effort);
    match (values, planted) {
        (None, _) => assert_eq!(gist(&lemma), "error", "{context}"),
        (_, Some(place)) => {
            assert_eq!(
                gist(&lemma),
                format!(
                    "refuted a={} b={}",
                    start + place / SIDE,
                    start + place % SIDE
                ),
                "{context}"
            )
        }
        _ => assert!(
            matches!(&gist(&lemma)[..], "proved automata" | "tested"),
            "{context}"
        ),
    }
    verdict(&lemma)
}

#[test]
fn the_prover_has_the_naive_values() {
    repeat(
        1_000,
        |generator| compare_on_a_square(generator, 0, 0.03),
        &[("proved", 50), ("refuted", 15)],
    );
}

#[test]
fn the_prover_has_the_naive_values_across_2_to_the_40() {
    let experiment = |generator: &mut Generator| {
        generator.has_folds = false;
        compare_on_a_square(generator, (1 << 40) - 3, 0.3)
    };
    repeat(16, experiment, &[("proved", 40)]);
}

#[test]
fn the_evaluator_has_the_naive_values_beyond_linear_arithmetic() {
    let experiment = |generator: &mut Generator| {
        generator.is_linear = false;
        compare_on_a_square(generator, 0, 0.03)
    };
    repeat(500, experiment, &[("refuted", 15)]);
}

#[test]
fn unbounded_claims_are_decided_as_brute_force_finds() {
    repeat(1_000, unbounded_claim, &[("proved", 20), ("refuted", 20)]);
}

fn unbounded_claim(generator: &mut Generator) -> String {
    generator.is_total = !generator.one_in(4);
    // Most random conditions are false at once. These fail later, or never.
    let is_small = operator(
        "<",
        operator("+", Expr::Variable(0), Expr::Variable(1)),
        Expr::Number(generator.between(0, 20)),
    );
    let claim = operator(
        "or",
        is_small,
        operator("or", generator.truth(2, 2), generator.truth(2, 1)),
    );
    let yaml = format!(
        "for:\n  a: 0..\n  b: 0..\nclaim: |\n  {}\nsamples: 0",
        claim.text(&NAMES)
    );
    let (lemma, context) = check(&yaml, 0.01);
    let holds_below =
        |side: i128| square(0, side.min(24)).all(|case| claim.value(&case) == Some(1));
    match lemma["verdict"].as_str().unwrap() {
        "proved" => assert!(holds_below(24), "{context}"),
        "refuted" => {
            let case = counterexample(&lemma);
            assert_eq!(claim.value(&case), Some(0), "{context}");
            assert!(
                lemma["failure"]["smallest"] == false || holds_below(case[0].max(case[1])),
                "{context}"
            );
        }
        "error" => assert!(!generator.is_total, "{context}"),
        _ => {}
    }
    verdict(&lemma)
}
