//! Games whose rule changes only far out, and claims that the period method decides.

use super::generate::Generator;
use super::naive::mex;
use super::{check, counterexample, repeat, verdict};

fn takes(generator: &mut Generator) -> Vec<usize> {
    let members = generator.between(1, 31);
    (1..=5)
        .filter(|take| members >> (take - 1) & 1 == 1)
        .collect()
}

/// The values of the heaps below `count`, where `takes` lists what a move may take from a heap.
fn values(count: usize, takes: impl Fn(usize) -> Vec<usize>) -> Vec<i128> {
    let mut values: Vec<i128> = Vec::new();
    for heap in 0..count {
        values.push(mex(takes(heap)
            .iter()
            .filter(|&&take| take <= heap)
            .map(|take| values[heap - take])));
    }
    values
}

/// The first game is purely periodic from `START` on. So a change to its rule does the same at any heap that is a
/// multiple of the period further out, and brute force on a near change tells what a far one does.
fn late_change(generator: &mut Generator) -> String {
    const START: usize = 40;
    const CHECKED: usize = 2_000;
    let early = takes(generator);
    let late = takes(generator);
    let unchanged = values(CHECKED, |_| early.clone());
    let period = (1..)
        .find(|&period| (START..200).all(|heap| unchanged[heap] == unchanged[heap + period]))
        .unwrap();
    let near = 100 + generator.between(0, 30) as usize;
    let shift = (2 * period as i128) << generator.between(20, 50);
    let (condition, is_late): (&str, fn(usize, usize) -> bool) = match generator.between(0, 2) {
        0 => ("n == T", |heap, near| heap == near),
        1 => ("n >= T", |heap, near| heap >= near),
        _ => ("n > T and n % 2 == 0", |heap, near| {
            heap > near && heap % 2 == 0
        }),
    };
    let changed = values(CHECKED, |heap| {
        if is_late(heap, near) {
            late.clone()
        } else {
            early.clone()
        }
    });
    let first_wrong = (0..CHECKED)
        .find(|&heap| changed[heap] != unchanged[heap])
        .map(|heap| heap as i128 + shift);
    let yaml = format!(
        "games:\n  g(n):\n    moves: g(n - k) for k in ({late:?} if {condition} else {early:?}) if k <= n\n\
         define: {{T: {}}}\nfor: {{n: {START}..}}\nsamples: 0\nclaim: grundy(g(n)) == {:?}[(n - {START}) % {period}]",
        near as i128 + shift,
        &unchanged[START..START + period]
    );
    let (lemma, context) = check(&yaml, 0.2);
    match &verdict(&lemma)[..] {
        "proved" => assert_eq!(first_wrong, None, "{context}"),
        "refuted" => assert_eq!(Some(counterexample(&lemma)[0]), first_wrong, "{context}"),
        other => assert_eq!(other, "tested", "{context}"),
    }
    verdict(&lemma)
}

#[test]
fn a_rule_that_changes_far_out_is_noticed() {
    repeat(16, late_change, &[("proved", 3), ("refuted", 40)]);
}

fn periodic_claim(generator: &mut Generator) -> String {
    const CHECKED: usize = 4_000;
    let sets = [takes(generator), takes(generator)];
    let lines = [(); 2].map(|()| {
        (
            generator.between(1, 3) as usize,
            generator.between(0, 9) as usize,
        )
    });
    let tables = sets
        .each_ref()
        .map(|takes| values(4 * CHECKED, |_| takes.clone()));
    let value = |side: usize, n: usize| tables[side][lines[side].0 * n + lines[side].1];
    let [left, right] = [0, 1].map(|side| {
        format!(
            "subtraction({:?}, {}*n + {})",
            sets[side], lines[side].0, lines[side].1
        )
    });
    let modulus = generator.between(2, 7) as usize;
    let threshold = 10 * generator.between(0, 200) as usize;
    let (escape, escapes): (String, &dyn Fn(usize) -> bool) = match generator.between(0, 3) {
        0 => (format!("n < {threshold}"), &|n| n < threshold),
        1 => (
            format!("{threshold} - n > -n + 5 or n % {modulus} == 1"),
            &|n| threshold > 5 || n % modulus == 1,
        ),
        2 => (format!("2*n not in {{{threshold}, 7}}"), &|n| {
            2 * n != threshold
        }),
        _ => (
            format!("-n >= -{threshold} or (3 - n) % -{modulus} != 0"),
            &|n| n <= threshold || n % modulus != 3 % modulus,
        ),
    };
    let (statement, holds): (String, &dyn Fn(usize) -> bool) = match generator.between(0, 2) {
        0 => (format!("grundy({left}) <= grundy({right}) + 1"), &|n| {
            value(0, n) <= value(1, n) + 1
        }),
        1 => (format!("grundy({left} + {right}) != 3"), &|n| {
            value(0, n) ^ value(1, n) != 3
        }),
        _ => (
            format!("any(grundy({left}) + k == grundy({right}) for k in -1..1)"),
            &|n| (value(0, n) - value(1, n)).abs() <= 1,
        ),
    };
    let (lemma, context) = check(
        &format!("for: {{n: 0..}}\nsamples: 0\nclaim: |\n  {escape} or {statement}"),
        0.005,
    );
    match (0..CHECKED).find(|&n| !escapes(n) && !holds(n)) {
        Some(first) => assert_eq!(counterexample(&lemma), [first as i128], "{context}"),
        None => assert_eq!(lemma["proof"]["method"], "period", "{context}"),
    }
    verdict(&lemma)
}

#[test]
fn the_period_method_agrees_with_brute_force() {
    repeat(100, periodic_claim, &[("proved", 20), ("refuted", 10)]);
}
