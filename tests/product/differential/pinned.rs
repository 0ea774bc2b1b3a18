//! Pins a random expression to its values in a window that no search reaches, and asks the prover.
//!
//! The values come from the evaluator, which is the definition that the lowering must match.

use super::generate::Generator;
use super::grammar::Sample;
use super::{check, counterexample, repeat, verdict};
use crate::support::Folder;

const SIDE: i128 = 3;

fn pin(generator: &mut Generator, sample: &Sample, start: i128, effort: f64) -> String {
    let Sample {
        text: expression,
        declarations,
    } = sample;
    let window = format!("{start}..{}", start + SIDE - 1);
    let premise = generator.pick(&["true", "a != b", "w % 3 != 0"]);
    let rows = format!(
        "tables:\n- name: t\n  for: {{a: {window}, b: {window}}}\n  where: {{w: b + 1}}\n  columns:\n    v: |\n      {expression}"
    );
    let table = Folder::with("a.yaml", format!("{declarations}{rows}")).run(&[
        "table",
        "a.yaml",
        "--format",
        "csv",
        "--timeout",
        "0.05",
    ]);
    assert!(
        !table.err.contains("INTERNAL"),
        "{declarations}{rows}\n{}",
        table.err
    );
    if table.status == 3 || table.err.contains("overflow") {
        return "out of reach".to_owned();
    }
    let values = table
        .out
        .lines()
        .skip(1)
        .map(|row| row.rsplit(',').next().unwrap().parse().unwrap());
    let mut values: Vec<i128> = values.collect();
    let is_defined = table.status == 0;
    let planted =
        (is_defined && generator.one_in(4)).then(|| generator.between(0, SIDE * SIDE - 1));
    if let Some(place) = planted {
        values[place as usize] ^= 1;
    }
    let (given, pinned) = if is_defined {
        (
            premise,
            format!("{values:?}[{SIDE}*(a - {start}) + b - {start}]"),
        )
    } else {
        ("true", expression.to_owned())
    };
    let yaml = format!(
        "{declarations}for: {{a: 0.., b: 0..}}\nwhere: {{w: b + 1}}\ngiven: {given}\nsamples: 0\n\
         exhaustive: {{a: 0..1, b: 0..1}}\n\
         claim: |\n  not (a in {window} and b in {window}) or {expression} == {pinned}"
    );
    let (lemma, context) = check(&yaml, effort);
    let wrong_case = planted.map(|place| vec![start + place / SIDE, start + place % SIDE]);
    let wrong_case = wrong_case.filter(|case| match given {
        "a != b" => case[0] != case[1],
        other => other == "true" || (case[1] + 1) % 3 != 0,
    });
    match &verdict(&lemma)[..] {
        "proved" => assert!(
            is_defined && wrong_case.is_none(),
            "{context}\n{}",
            table.err
        ),
        "refuted" => assert_eq!(Some(counterexample(&lemma)), wrong_case, "{context}"),
        "error" => assert!(!is_defined, "{context}"),
        other => assert_eq!(other, "tested", "{context}"),
    }
    verdict(&lemma)
}

#[test]
fn the_prover_has_the_evaluators_values_far_out() {
    let experiment = |generator: &mut Generator| {
        let start = (1 << generator.between(20, 62)) - generator.between(1, 4);
        let depth = generator.between(1, 3) as u32;
        let sample = Sample::new(generator, "pinned", depth);
        pin(generator, &sample, start, 0.1)
    };
    repeat(
        150,
        experiment,
        &[("proved", 15), ("refuted", 1), ("error", 4)],
    );
}

#[test]
fn the_prover_has_the_evaluators_values_in_zeckendorf_digits() {
    let experiment = |generator: &mut Generator| {
        let start = generator.pick(&[987, 1_597, 1 << 10]) - generator.between(0, 2);
        let sample = Sample::new(generator, "pinned in zeckendorf digits", 2);
        pin(generator, &sample, start, 1.0)
    };
    repeat(4, experiment, &[("proved", 15)]);
}
