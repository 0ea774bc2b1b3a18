//! Pins a random expression to its values in a window that no search reaches, and asks the prover.
//!
//! The values come from the evaluator, which is the definition that the lowering must match.

use super::generate::Generator;
use super::{check, counterexample, repeat, verdict};
use crate::support::Folder;

const DECLARATIONS: &str = "games:
  step(n): {moves: step(n - k) for k in 1..2 if k <= n}
  ping(n): {moves: pong(n % 3) if n > 2}
  pong(n):
    moves:
      - ping(n - 1) if 0 < n < 3
      - ping(0) + pong(n % 2) if n > 2
  flagged(n, on):
    requires: n != 5
    moves: flagged(n - 1, not on) if on and n > 6
define:
  twice(x): x + x
  within(x, D): x in D
  last(xs): xs[0] if len(xs) == 1 else last(xs[1:])
  upto(x): x - 2..x
";

/// The first three rows of each name use no other row but `var` and `small`.
const GRAMMAR: &str = "
    var: a
    var: b
    var: w
    small: 2
    small: 3
    small: -3
    small: 0
    small: 1
    small: 4
    num: <<var>>
    num: (<<var>> % 5)
    num: <<small>>
    num: (<<num>> + <<num>>)
    num: (<<num>> - <<num>>)
    num: (<<num>> * <<small>>)
    num: (<<num>> // <<small>>)
    num: (<<num>> % <<small>>)
    num: (<<num>> xor <<num>>)
    num: (<<num>> & <<num>>)
    num: (<<num>> | <<num>>)
    num: (<<num>> >> <<small>>)
    num: (<<num>> % low_bit(<<num>>))
    num: (<<num>> % (b % 4 + 1))
    num: abs(<<num>>)
    num: top_bit(<<num>>)
    num: bit(<<num>>, <<small>>)
    num: bit(<<num>>, <<exponent>>)
    num: 2**<<exponent>>
    num: (<<exponent>> % 3)
    num: (popcount(<<num>>) % 3)
    num: (<<num>> if <<truth>> else <<num>>)
    num: floor(<<fraction>>)
    num: ceil(<<fraction>>)
    num: (0 | <<fraction>>)
    num: twice(<<num>>)
    num: last(<<list>>)
    num: <<list>>[<<num>>]
    num: <<list>>[<<small>>]
    num: list(<<set>>)[<<small>>]
    num: <<fold>>(<<list>>)
    num: <<fold>>(<<set>>)
    num: count(<<truth>> or k % 2 == 0 for k in <<list>>)
    num: sum(k - m for k, m in [<<list>>, [a, 1]])
    num: grundy(<<position>>)
    fold: len
    fold: sum
    fold: min
    fold: max
    fold: mex
    fold: xor
    exponent: bit_length(<<var>>)
    exponent: valuation(<<var>>, 2)
    exponent: (bit_length(<<var>> % 8) - 1)
    fraction: (<<var>> / 2)
    fraction: (<<var>> / -3)
    fraction: (1 / 2)
    fraction: (<<num>> / <<small>>)
    fraction: (<<fraction>> - <<fraction>>)
    fraction: abs(<<fraction>> * <<small>>)
    fraction: max(<<fraction>>, <<num>>)
    fraction: sum(k / 2 for k in <<list>>)
    truth: (a < b)
    truth: (<<var>> % 2 == 0)
    truth: true
    truth: (<<num>> <= <<num>> < <<num>>)
    truth: (<<num>> == <<num>>)
    truth: (<<fraction>> > <<fraction>>)
    truth: (<<exponent>> <= <<exponent>>)
    truth: (<<exponent>> < <<num>>)
    truth: (popcount(<<num>>) <= <<small>>)
    truth: (<<truth>> and not <<truth>>)
    truth: (<<truth>> implies <<truth>>)
    truth: (<<truth>> iff <<truth>>)
    truth: (<<num>> in <<domain>>)
    truth: within(<<num>>, <<domain>>)
    truth: (<<list>> in lists(<<domain>>, 0..2))
    truth: (<<set>> in subsets(<<set>>, 1..2))
    truth: (<<list>> == <<list>>)
    truth: (<<set>> == <<set>>)
    truth: (<<set>> < <<set>>)
    truth: all(k != <<num>> for k in <<domain>>)
    truth: any(2**k == low_bit(<<num>>) for k in 1..<<exponent>>)
    truth: same(<<position>>, <<position>>)
    truth: is_terminal(<<position>>)
    truth: (len(options(<<position>>)) > 1)
    truth: (len(<<set>>) == 2)
    truth: (count(k % 3 == 0 for k in <<domain>>) <= 1)
    truth: (outcome(<<position>>) == P)
    truth: (misere_outcome(<<position>>) == P)
    truth: (<<position>> in options(<<position>>))
    truth: any(len(parts(g)) > 1 for g in winning_moves(<<position>>))
    domain: upto(<<var>>)
    domain: (<<var>>..)
    domain: range(<<var>>, b + 4, <<small>>)
    domain: <<list>>
    domain: <<set>>
    domain: ((<<var>>..) if <<truth>> else [])
domain: (upto(<<var>>) if <<truth>> else <<list>>)
    list: [a, b]
    list: [<<var>>]
    list: [k for k in [a] if k < 0]
    list: [<<num>>, <<num>>, <<num>>]
    list: (<<list>> + <<list>>)
    list: (<<list>> * <<small>>)
    list: <<list>>[<<small>>:]
    list: <<list>>[:<<small>>:-1]
    list: sorted(<<list>>)
    list: reversed(<<list>>)
    list: sorted(<<set>>)
    list: list(a..b)
    list: replace(<<list>>, <<num>>, <<num>>)
    list: [k + 1 for k in <<list>> if k % 2 == 0]
    list: (<<list>> if <<truth>> else <<list>>)
    list: state(<<position>>)
    set: {a, b}
    set: set(a..b)
    set: {<<var>> % 3, 1}
    set: set(<<list>>)
    set: (<<set>> | <<set>>)
    set: (<<set>> - <<set>>)
    set: (<<set>> xor <<set>>)
    set: (<<set>> & <<set>>)
    set: {k // 2 for k in <<set>>}
    position: ping(<<var>>)
    position: step(<<var>> % 7)
    position: pong(<<var>>)
    position: *(<<num>> % 4)
    position: flagged(<<num>>, <<truth>>)
    position: subtraction({1, 2}, <<num>>)
    position: (<<position>> + <<position>>)
    position: sum(pong(k) for k in <<list>>)
    position: game([<<position>>, <<position>>])
    position: game(options(<<position>>))
    position: parts(<<position>>)[-1]
    position: (<<position>> if <<truth>> else <<position>>)
";

const ZECKENDORF_GRAMMAR: &str = "
    num: a
    num: b
    num: 3
    num: floor_phi(<<num>>)
    num: floor_phi(a - b)
    num: (<<num>> - <<num>>)
    num: (<<num>> % 2)
    num: min(zeckendorf(<<num>>))
    num: zeckendorf(<<num>>)[-1]
    num: (<<num>> if is_fibonacci(<<num>>) else 0)
";

const SIDE: i128 = 3;

fn pin(generator: &mut Generator, expression: &str, start: i128, effort: f64) -> String {
    let window = format!("{start}..{}", start + SIDE - 1);
    let premise = generator.pick(&["true", "a != b", "w % 3 != 0"]);
    let rows = format!(
        "tables:\n- name: t\n  for: {{a: {window}, b: {window}}}\n  where: {{w: b + 1}}\n  columns:\n    v: |\n      {expression}"
    );
    let table = Folder::with("a.yaml", format!("{DECLARATIONS}{rows}")).run(&[
        "table",
        "a.yaml",
        "--format",
        "csv",
        "--timeout",
        "0.05",
    ]);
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
        "{DECLARATIONS}for: {{a: 0.., b: 0..}}\nwhere: {{w: b + 1}}\ngiven: {given}\nsamples: 0\n\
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
        let template = generator.pick(&["<<num>>", "(1 if <<truth>> else 0)"]);
        let depth = generator.between(1, 3) as u32;
        let expression = generator.expand(template, GRAMMAR, depth, 3);
        pin(generator, &expression, start, 0.1)
    };
    repeat(
        50,
        experiment,
        &[("proved", 20), ("refuted", 3), ("error", 4)],
    );
}

#[test]
fn the_prover_has_the_evaluators_values_in_zeckendorf_digits() {
    let experiment = |generator: &mut Generator| {
        let start = generator.pick(&[987, 1_597, 1 << 10]) - generator.between(0, 2);
        let expression = generator.expand("(floor_phi(a) - <<num>>)", ZECKENDORF_GRAMMAR, 2, 3);
        pin(generator, &expression, start, 1.0)
    };
    repeat(4, experiment, &[("proved", 15)]);
}
