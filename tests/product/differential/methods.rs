//! Endings, strategies, windows, bounds and divisors, on games that may go wrong only far out.

use super::generate::Generator;
use super::naive::mex;
use super::{check, repeat, verdict};

/// Beyond the reach of the tests at this effort, and within that of brute force.
const FAR: std::ops::RangeInclusive<i128> = 900..=1_300;
const EFFORT: f64 = 0.3;
const UNTESTED: &str = "samples: 0\nexhaustive: {n: 1..60}";

fn size(generator: &mut Generator, range: std::ops::RangeInclusive<i128>) -> usize {
    generator.between(*range.start(), *range.end()) as usize
}

fn takes(generator: &mut Generator) -> Vec<usize> {
    let members = generator.between(1, 15);
    (1..=4)
        .filter(|take| members >> (take - 1) & 1 == 1)
        .collect()
}

/// The value of each heap, where each option is a sum of heaps.
fn values(count: usize, options: impl Fn(usize) -> Vec<Vec<usize>>) -> Vec<i128> {
    let mut values: Vec<i128> = Vec::new();
    for heap in 0..count {
        let of_sum = |parts: &Vec<usize>| parts.iter().fold(0, |sum, &part| sum ^ values[part]);
        values.push(mex(options(heap).iter().map(of_sum)));
    }
    values
}

fn least_period<T: PartialEq>(values: &[T], from: usize) -> Option<usize> {
    (1..60).find(|&period| {
        (from..values.len() - period).all(|heap| values[heap] == values[heap + period])
    })
}

/// A false claim must not be proved, nor a true one refuted.
fn judged(yaml: &str, is_true: bool) -> String {
    let (lemma, context) = check(&format!("{yaml}\n{UNTESTED}"), EFFORT);
    let verdict = verdict(&lemma);
    assert_ne!(
        verdict,
        if is_true { "refuted" } else { "proved" },
        "{context}"
    );
    assert_ne!(verdict, "error", "{context}");
    if is_true { verdict } else { "false".to_owned() }
}

fn game_with_endings(generator: &mut Generator) -> String {
    const START: usize = 30;
    let takes = takes(generator);
    let [wins, draws] = [(); 2].map(|()| size(generator, 0..=6));
    let has_draws = generator.between(0, 1) == 1;
    let late_win = if generator.between(0, 1) == 1 {
        size(generator, FAR)
    } else {
        wins
    };
    let mut outcomes: Vec<char> = Vec::new();
    for heap in 0..2_000 {
        let options: Vec<char> = takes
            .iter()
            .filter(|&&take| take <= heap)
            .map(|take| outcomes[heap - take])
            .collect();
        outcomes.push(match heap {
            _ if heap == wins || heap == late_win => 'N',
            _ if has_draws && heap == draws => 'D',
            _ if options.contains(&'P') => 'N',
            _ if options.contains(&'D') => 'D',
            _ => 'P',
        });
    }
    let period = least_period(&outcomes[..200], START).unwrap();
    let table: Vec<String> = outcomes[START..START + period]
        .iter()
        .map(char::to_string)
        .collect();
    let draws = if has_draws {
        format!("\n    draws: n == {draws}")
    } else {
        String::new()
    };
    let yaml = format!(
        "games:\n  g(n):\n    moves: g(n - k) for k in {takes:?} if k <= n\n    wins: n in {{{wins}, {late_win}}}{draws}\n\
         for: {{n: {START}..}}\nclaim: outcome(g(n)) == [{}][(n - {START}) % {period}]",
        table.join(", ")
    );
    judged(&yaml, least_period(&outcomes, START) == Some(period))
}

#[test]
fn endings_agree_with_brute_force() {
    repeat(16, game_with_endings, &[("proved", 30), ("false", 5)]);
}

fn strategy(generator: &mut Generator) -> String {
    let most = size(generator, 1..=5);
    let modulus = most + 1;
    let slip = 10_usize.pow(12) * modulus + size(generator, 0..=most as i128);
    let take = size(generator, 0..=most as i128 + 1);
    let yaml = format!(
        "games:\n  g(n):\n    moves: g(n - k) for k in 1..min(n, {most})\n\
         define:\n  reply(G): g(state(G)[0] - ({take} if state(G)[0] == {slip} else state(G)[0] % {modulus}))\n\
         for: {{n: 1..}}\ngiven: n % {modulus} != 0\nclaim: wins_by(g(n), reply)"
    );
    judged(
        &yaml,
        slip.is_multiple_of(modulus) || take == slip % modulus,
    )
}

#[test]
fn a_strategy_is_proved_only_if_it_never_slips() {
    repeat(16, strategy, &[("proved", 15), ("false", 15)]);
}

/// Dawson's Kayles, Kayles, and a game whose values alternate, each perhaps with one more move or one fewer.
fn splitting_game(generator: &mut Generator) -> String {
    const START: usize = 100;
    let takes = [&[2][..], &[1, 2], &[1]][size(generator, 0..=2)];
    let late = size(generator, FAR);
    let (gift, cap) = match generator.between(0, 2) {
        0 => (Some(late), None),
        1 => (None, Some(late / 2)),
        _ => (None, None),
    };
    let given = size(generator, 1..=40);
    let values = values(2_000, |heap| {
        let lefts = takes.iter().filter_map(|&take| heap.checked_sub(take));
        let splits = lefts.flat_map(|left| (0..=left).map(move |part| vec![part, left - part]));
        let is_allowed =
            |parts: &Vec<usize>| cap.is_none_or(|cap| parts.iter().all(|&part| part <= cap));
        let gift = (gift == Some(heap)).then(|| vec![heap - given]);
        splits.filter(is_allowed).chain(gift).collect()
    });
    let period = least_period(&values[..400], START).unwrap();
    let cap = cap.map_or(String::new(), |cap| {
        format!(" if max(a, n - k - a) <= {cap}")
    });
    let gift = gift.map_or(String::new(), |gift| {
        format!("\n      - g(n - {given}) if n == {gift}")
    });
    let yaml = format!(
        "games:\n  g(n):\n    moves:\n      - g(a) + g(n - k - a) for k in {takes:?} for a in 0..n-k{cap}{gift}\n\
         for: {{n: 1..}}\nclaim: n < {START} or grundy(g(n + {period})) == grundy(g(n))"
    );
    judged(&yaml, least_period(&values, START) == Some(period))
}

#[test]
fn windows_agree_with_brute_force() {
    repeat(12, splitting_game, &[("proved", 15), ("false", 15)]);
}

/// Whether a take is allowed from a heap, and whether a claim holds of a heap and its value.
type Rule = (&'static str, fn(usize, usize) -> bool);
type Claim = (&'static str, fn(usize, i128) -> bool);

fn game_of_divisors_or_halves(generator: &mut Generator) -> String {
    const PAIRS: [(Rule, Claim); 5] = [
        (
            ("n % d == 0", |n, d| n % d == 0),
            ("== valuation(n, 2) + 1", |n, g| {
                g == i128::from(n.trailing_zeros()) + 1
            }),
        ),
        (
            ("n % d == 0 and d < n", |n, d| n % d == 0 && d < n),
            ("== valuation(n, 2)", |n, g| g == n.trailing_zeros().into()),
        ),
        (
            ("2*d >= n", |n, d| 2 * d >= n),
            ("== bit_length(n)", |n, g| g == i128::from(n.ilog2()) + 1),
        ),
        (
            ("2*d <= n + 1", |n, d| 2 * d <= n + 1),
            ("<= n", |n, g| g <= n as i128),
        ),
        (
            ("n % d == 0 and d % 2 == 1 and 1 < d < n", |n, d| {
                n % d == 0 && d % 2 == 1 && 1 < d && d < n
            }),
            ("== 0 or n < 600", |n, g| g == 0 || n < 600),
        ),
    ];
    let ((rule, is_allowed), (claim, holds)) = PAIRS[size(generator, 0..=4)];
    // One heap may lose its longer takes, or gain them all.
    let late = size(generator, FAR) / 8 * 8;
    let (change, changed): (String, Option<bool>) = match generator.between(0, 2) {
        0 => (format!(" and (n != {late} or d < 3)"), Some(false)),
        1 => (format!(" or n == {late} and d >= 3"), Some(true)),
        _ => (String::new(), None),
    };
    let values = values(3_000, |heap| {
        let is_taken = |&take: &usize| {
            changed
                .filter(|_| heap == late && take >= 3)
                .unwrap_or(is_allowed(heap, take))
        };
        (1..=heap)
            .filter(is_taken)
            .map(|take| vec![heap - take])
            .collect()
    });
    let yaml = format!(
        "games:\n  g(n):\n    moves: g(n - d) for d in 1..n if ({rule}){change}\nfor: {{n: 1..}}\nclaim: grundy(g(n)) {claim}"
    );
    judged(
        &yaml,
        (1..values.len()).all(|heap| holds(heap, values[heap])),
    )
}

#[test]
fn bounds_exponents_and_divisors_agree_with_brute_force() {
    repeat(
        24,
        game_of_divisors_or_halves,
        &[("proved", 20), ("false", 20)],
    );
}
