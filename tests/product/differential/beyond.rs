//! Random claims about all numbers, lists, sets, graphs and games. The tests get only a trivial case, so the prover
//! stands alone. What it says is then held against far cases: big numbers, long lists, and games of high value.

use serde_json::Value;

use super::generate::Generator;
use super::grammar::Sample;
use super::{repeat, verdict};
use crate::support::Folder;

/// The effort bounds the prover, so this much time is never needed, even on a busy machine.
const FOR_THE_PROVER: &str = "--timeout=30";
/// Nothing else stops a far case that runs away.
const FOR_A_FAR_CASE: &str = "--timeout=2";

/// A lemma's JSON, and all that a failure should print. Only the command has limits for a case that runs away.
fn check(yaml: &str, timeout: &str) -> (Value, String) {
    let ran = Folder::with("a.yaml", yaml).run(&[
        "check",
        "a.yaml",
        "--json",
        "--effort=0.1",
        timeout,
        "--max-memory=200M",
    ]);
    let context = format!("{yaml}\n{}{}", ran.out, ran.err);
    let lemma = ran.json()["lemmas"][0].take();
    assert!(
        !lemma.is_null() && !context.contains("INTERNAL"),
        "{context}"
    );
    (lemma, context)
}

fn over_everything(sample: &Sample) -> (Value, String) {
    let [everything, near, _, claim] = sample.parts();
    let yaml = format!(
        "{}for: {{{everything}}}\nexhaustive: {{{near}}}\nsamples: 0\nclaim: |\n  {claim}",
        sample.declarations
    );
    check(&yaml, FOR_THE_PROVER)
}

fn over_far_cases(sample: &Sample) -> (Value, String) {
    let [_, _, far, claim] = sample.parts();
    let yaml = format!(
        "{}for: {{{far}}}\nsamples: 0\nclaim: |\n  {claim}",
        sample.declarations
    );
    check(&yaml, FOR_A_FAR_CASE)
}

/// A proof also shows that the claim is defined, though over numbers that cannot overflow.
fn confirm_far_out(sample: &Sample, proof_context: &str) -> String {
    let (far, context) = over_far_cases(sample);
    let has_overflowed = far["trouble"].to_string().contains("overflow");
    match &verdict(&far)[..] {
        "proved" => "confirmed".to_owned(),
        "tested" | "inconclusive" => "out of reach".to_owned(),
        "error" if has_overflowed => "out of reach".to_owned(),
        _ => panic!("{proof_context}\n{context}"),
    }
}

/// A refutation needs no check here: mexcheck replays it, and a replay that holds is an INTERNAL ERROR.
fn claim_of_kind(generator: &mut Generator, wanted: &str) -> String {
    let depth = generator.between(2, 3) as u32;
    let sample = Sample::new(generator, wanted, depth);
    let (lemma, context) = over_everything(&sample);
    match &verdict(&lemma)[..] {
        "proved" => confirm_far_out(&sample, &context),
        other => other.to_owned(),
    }
}

#[test]
fn what_is_proved_of_all_lists_holds_of_long_ones() {
    let experiment = |generator: &mut Generator| claim_of_kind(generator, "on lists claim");
    repeat(200, experiment, &[("confirmed", 5), ("refuted", 5)]);
}

#[test]
fn what_is_proved_of_all_games_holds_of_games_with_higher_options() {
    let experiment = |generator: &mut Generator| claim_of_kind(generator, "on games claim");
    repeat(60, experiment, &[("confirmed", 5), ("refuted", 5)]);
}

#[test]
fn what_is_proved_of_other_domains_holds_of_their_large_members() {
    let experiment = |generator: &mut Generator| claim_of_kind(generator, "on others claim");
    repeat(120, experiment, &[("confirmed", 5), ("refuted", 5)]);
}

#[test]
fn a_rule_that_changes_only_in_long_lists_is_noticed() {
    let experiment = |generator: &mut Generator| claim_of_kind(generator, "late rule");
    repeat(16, experiment, &[("confirmed", 20), ("tested", 20)]);
}

#[test]
fn a_rule_that_changes_only_in_long_inner_lists_is_noticed() {
    let experiment = |generator: &mut Generator| claim_of_kind(generator, "late inner rule");
    repeat(32, experiment, &[("tested", 20)]);
}

#[test]
fn a_value_that_is_used_inside_itself_is_one_value() {
    let experiment =
        |generator: &mut Generator| claim_of_kind(generator, "on lists self-reference");
    repeat(150, experiment, &[("confirmed", 1), ("refuted", 5)]);
}

/// A law is true wherever it is defined, whatever stands in its holes.
#[test]
fn no_law_is_refuted() {
    let experiment = |generator: &mut Generator| {
        let wanted = generator.pick(&["on others law", "on lists law", "on games law"]);
        let sample = Sample::new(generator, wanted, 2);
        let (lemma, context) = over_everything(&sample);
        assert_ne!(verdict(&lemma), "refuted", "{context}");
        if verdict(&lemma) == "proved" {
            return confirm_far_out(&sample, &context);
        }
        let (far, context) = over_far_cases(&sample);
        assert_ne!(verdict(&far), "refuted", "{context}");
        format!("{} far out", verdict(&far))
    };
    repeat(
        100,
        experiment,
        &[("confirmed", 10), ("proved far out", 10)],
    );
}
