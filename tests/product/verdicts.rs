//! How cases are chosen, and what each verdict means.

use serde_json::json;

use crate::support::{
    Folder, assert_gist, assert_has, assert_tries, check, check_with_effort, gist, run,
};

#[test]
fn near_misses_are_refuted() {
    assert_tries(
        &["--from", "definition"],
        "grundy(nim(a, b)) == a + b for a in 0.. for b in 0.. ==> refuted a=1 b=1
         grundy(nim(a, b)) == a | b for a in 0.. for b in 0.. ==> refuted a=1 b=1
         grundy(nim(heaps)) == sum(heaps) for heaps in lists(0..) ==> refuted heaps=[1, 1]
         outcome(G + G + G) == P for G in games() ==> refuted G=game([game([])])
         grundy(G + H) == grundy(G) + grundy(H) for G in games() for H in games() ==> refuted G=game([game([])]) H=game([game([])])",
    );
    // From (2, 3, 4) only the 4 wins, but from (3, 4, 5) only the 3 does.
    let lemma = check(
        "for: {a: 0.., b: a.., c: b..}\ngiven: outcome(nim(a, b, c)) == N\nclaim: any(outcome(nim(a, b, m)) == P for m in 0..c-1)",
    );
    let heap = |name: &str| {
        lemma["counterexample"][name]
            .as_str()
            .unwrap()
            .parse::<u64>()
            .unwrap()
    };
    assert!(heap("a") ^ heap("b") > heap("c"), "{lemma}");
}

#[test]
fn a_finite_domain_is_proved_only_if_all_of_it_ran() {
    let lemma = check("for: {a: 1..3, b: 1..a}\nclaim: a * b > 0");
    assert_eq!(
        (gist(&lemma), &lemma["exhaustive"]["cases"]),
        ("proved exhaustion".to_owned(), &json!(6))
    );
    assert_gist("for: {n: 1..10**9}\nclaim: isqrt(n) <= n", "tested");
    assert_gist("for: {n: 0..70}\nclaim: 3**n > n", "tested");
    assert_gist(
        "for: {n: 0..20}\nclaim: isqrt(n) <= n\nexhaustive: {n: 0..5}\nsamples: 0",
        "tested",
    );
}

#[test]
fn a_skipped_case_is_counted_and_lies_in_no_exhaustive_range() {
    let lemma = check("for: {n: 0..70}\nclaim: 2**n > n");
    assert_eq!(
        lemma["exhaustive"],
        json!({"cases": 63, "range": "n in 0..62", "beyond": 0, "skipped": 8})
    );
    assert_has(
        &run(&["try", "2**n > n for n in 0..70", "--verbose"]).output(),
        "8 skipped, first n = 63 (overflow)",
    );
    let after_a_gap = check("for: {n: 0..}\nclaim: n * n != 49 and 2**(70 if n == 3 else 0) > 0");
    assert_eq!(
        (gist(&after_a_gap), &after_a_gap["failure"]["smallest"]),
        ("refuted n=7".to_owned(), &json!(false))
    );
}

#[test]
fn a_required_range_must_finish() {
    assert_gist(
        "for: {n: 0..}\nclaim: 2**n > n\nexhaustive: {n: 0..70}",
        "error",
    );
    assert_gist(
        "for: {n: 0..5}\nclaim: n * n >= 0\nexhaustive: {n: 10..20}",
        "error",
    );
    let lemma = check("for: {n: 1..}\nclaim: n * n > 0\nexhaustive: {n: 0..2_000_000}");
    assert_eq!(lemma["exhaustive"]["range"], "n in 1..2000000");
    let slow = Folder::with(
        "a.yaml",
        "for: {n: 0..}\nclaim: isqrt(n) <= n\nexhaustive: {n: 0..10**15}",
    );
    slow.run(&["check", "a.yaml", "--timeout", "0.2"])
        .assert_ends(3, "--timeout");
}

#[test]
fn cases_that_fail_a_premise_do_not_count() {
    assert_eq!(
        check("for: {n: 0..9}\ngiven: n > 2\nclaim: n % 2 == 0 implies n > 3")["exhaustive"]["cases"],
        3
    );
    for vacuous in [
        "given: n < 0\nclaim: false",
        "claim: n < 0 implies false",
        "given: n * n == 2\nclaim: false",
    ] {
        assert_gist(&format!("for: {{n: 0..}}\n{vacuous}"), "inconclusive");
    }
    assert_gist("for: {n: 5..1}\nclaim: true", "inconclusive");
}

#[test]
fn an_all_that_is_always_empty_gets_a_warning() {
    assert_has(
        &check("for: {n: 0..5}\nclaim: all(false for k in n..n-1)")["warnings"].to_string(),
        "checked nothing",
    );
    assert_eq!(
        check("for: {n: 0..5}\nclaim: all(true for k in 1..n)")["warnings"],
        json!([])
    );
}

#[test]
fn an_error_names_its_case() {
    let lemma = check("for: {n: 0..}\nclaim: 10 // (n - 7) < 99");
    assert_eq!(
        (&lemma["verdict"], &lemma["trouble"]["case"]),
        (&json!("error"), &json!({"n": "7"}))
    );
}

#[test]
fn a_counterexample_shows_the_failed_claim_and_its_sides() {
    let lemma = check(
        "for: {n: 0..}\nwhere:\n  m: n + 1\n  unused: 1 // 0\nclaim:\n  - n >= 0\n  - m * m < 2 * n + 10",
    );
    assert_eq!(lemma["failure"]["claim"], "m * m < 2 * n + 10");
    assert_eq!(
        lemma["failure"]["values"],
        json!({"m * m": "16", "2 * n + 10": "16"})
    );
    assert_eq!(
        (
            &lemma["failure"]["where"]["m"],
            &lemma["failure"]["smallest"]
        ),
        (&json!("4"), &json!(true))
    );
}

/// `isqrt` keeps the prover out, so these are the random phase's own.
#[test]
fn random_counterexamples_shrink_to_the_boundary() {
    assert_tries(
        &["--effort", "0.2"],
        "n + 0 * isqrt(n) < 10**12 for n in 0.. ==> refuted n=1000000000000
         n + 0 * isqrt(n) < 10**12 for n in 7..10**15 ==> refuted n=1000000000000
         all(x < 10**9 for x in xs) for xs in lists(0..) ==> refuted xs=[1000000000]
         all(x < 10**9 for x in S) for S in subsets(0..) ==> refuted S={1000000000}
         len(xs) < 20 or sum(xs) < 0 for xs in lists(0..9) ==> refuted xs=[0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]
         n < 10**12 for n in 0.. ==> refuted n=1000000000000",
    );
    let lemma = check("for: {n: 0..}\nclaim: n + 0 * isqrt(n) < 10**12");
    assert_eq!(lemma["failure"]["smallest"], false);
    assert_gist(
        "for: {G: games()}\nclaim: birthday(G) < 9",
        "refuted G=game([game([game([game([game([game([game([game([game([game([])])])])])])])])])])",
    );
}

#[test]
fn samples_keep_to_for_and_to_random() {
    let lemma = check(
        "for: {n: 10**6..}\nclaim: isqrt(n) > 0 and 10**6 <= n < 10**9\nrandom: {n: 0..10**8}\nsamples: 50",
    );
    assert_eq!(
        (gist(&lemma), &lemma["random"]["cases"]),
        ("tested".to_owned(), &json!(50))
    );
}

#[test]
fn more_samples_bring_their_own_work() {
    // With no `random` key the samples are bounded by work, and these are too costly for all to run.
    let finished = |samples: u32| {
        let yaml = format!(
            "for: {{n: 0..}}\nclaim: sum(k % 7 for k in n..n+9999) > 0\nsamples: {samples}"
        );
        check(&yaml)["random"]["cases"].as_u64().unwrap()
    };
    let few = finished(200);
    let many = finished(2_000);
    assert!(
        (1..200).contains(&few) && many > 5 * few,
        "{few} and {many}"
    );
}

#[test]
fn late_failures_are_found_with_no_bounds_given() {
    assert_tries(
        &[],
        r#"outcome(grundys_game(n)) == N for n in 933.. ==> refuted n=1222
         grundy(octal("0.161", n)) == grundy(octal("0.36", n)) for n in 0.. ==> refuted n=519"#,
    );
}

#[test]
fn a_game_that_explodes_stops_with_an_honest_range() {
    let lemma = check("for: {n: 2..}\nclaim: grundy(chomp(n, n)) < n * n");
    assert_eq!(gist(&lemma), "tested");
    assert_eq!(
        lemma["exhaustive"]["range"],
        format!(
            "n in 2..{}",
            lemma["exhaustive"]["cases"].as_u64().unwrap() + 1
        )
    );
}

#[test]
fn assumptions_are_those_that_were_used() {
    let assumes =
        |rest: &str| check(&format!("for: {{G: games(2), n: 0..}}\n{rest}"))["assumes"].to_string();
    assert_eq!(
        assumes("claim: grundy(G + *n) == grundy(G) xor n"),
        r#"["sum theorem","nim theorem"]"#
    );
    assert_eq!(
        assumes("claim: grundy(G + *n) == grundy(G) xor n\nfrom: definition"),
        "[]"
    );
    assert_eq!(assumes("claim: misere_grundy(G + *n) >= 0"), "[]");
    let lemma = check("for: {heaps: lists(0..)}\nclaim: grundy(nim(heaps)) == xor(heaps)");
    assert!(
        lemma["definition"]["cases"].as_u64().unwrap() > 50,
        "{lemma}"
    );
    assert_eq!(
        check("for: {n: 0..3}\nclaim: grundy(*n + *n) == 0")["assumes"],
        json!([])
    );
}

#[test]
fn a_stated_counterexample_is_checked() {
    let course = Folder::new();
    let check = |case: &str| {
        let lemma = "for: {n: 1..}\ngiven: n != 5\nclaim: n * n != 123456789**2\nexpect: refuted";
        course.write("a.yaml", format!("{lemma}\ncounterexample: {{n: {case}}}"));
        course.run(&["check", "a.yaml", "--effort", "0.01"])
    };
    check("123456789").assert_ends(0, "as stated");
    check("4").assert_ends(1, "the claim holds there");
    check("0").assert_ends(2, "is not in `for`");
    check("5").assert_ends(2, "does not meet the premises");
}

#[test]
fn the_exit_status_follows_expect() {
    let [proved, tested, refuted, inconclusive, error] = [
        "n >= 0",
        "isqrt(n) >= 0",
        "n < 3",
        "n < 0 implies true",
        "1 // n > 0",
    ];
    let status = |lemmas: &[(&str, &str)]| {
        let lemma = |(at, (claim, expect)): (usize, &(&str, &str))| {
            format!("  - {{name: n{at}, for: {{n: 0..}}, claim: {claim}, expect: {expect}}}\n")
        };
        let yaml = format!(
            "lemmas:\n{}",
            lemmas.iter().enumerate().map(lemma).collect::<String>()
        );
        Folder::with("a.yaml", yaml)
            .run(&["check", "a.yaml", "--effort", "0.01"])
            .status
    };
    for (expect, statuses) in [
        ("holds", [0, 0, 1, 3, 2]),
        ("proved", [0, 1, 1, 3, 2]),
        ("refuted", [1, 1, 0, 3, 2]),
    ] {
        assert_eq!(
            [proved, tested, refuted, inconclusive, error].map(|claim| status(&[(claim, expect)])),
            statuses,
            "{expect}"
        );
    }
    assert_eq!(status(&[(inconclusive, "holds"), (refuted, "holds")]), 1);
    assert_eq!(status(&[(refuted, "holds"), (error, "holds")]), 2);
}

#[test]
fn a_report_depends_on_the_seed_but_not_on_the_threads() {
    let course = Folder::with(
        "lemmas/a.yaml",
        "lemmas:\n  - {name: a, for: {n: 0..}, claim: grundy(grundys_game(n)) < 999}\n  - {name: b, for: {G: games()}, claim: outcome(G + G) == P}",
    );
    let report = |flags: &[&str]| {
        course
            .run(&[&["check", "--json", "--effort", "0.2"], flags].concat())
            .output()
    };
    assert_eq!(report(&["--jobs", "1"]), report(&["--jobs", "4"]));
    assert_has(&report(&["--seed", "77"]), r#""seed": 77"#);
}

#[test]
fn more_effort_reaches_further() {
    let cases = |effort: f64| {
        check_with_effort("for: {n: 0..}\nclaim: isqrt(n) <= n", effort)["exhaustive"]["cases"]
            .as_u64()
            .unwrap()
    };
    assert!((9..=11).contains(&(cases(0.1) / cases(0.01))));
}
