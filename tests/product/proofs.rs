//! What the prover must prove, and the traps in which it must not.

use crate::support::{assert_has, assert_tries, check, check_with_effort, gist, run};

/// The gist of a claim about every n, for a game `g(n)` with these rules.
fn about_game(rules: &[&str], claim: &str) -> String {
    let rules: String = rules
        .iter()
        .map(|rule| format!("      - {rule}\n"))
        .collect();
    let lemma = check_with_effort(
        &format!("games:\n  g(n):\n    moves:\n{rules}for: {{n: 0..}}\nclaim: {claim}"),
        0.3,
    );
    assert!(!lemma.to_string().contains("INTERNAL"), "{lemma:#}");
    gist(&lemma)
}

#[test]
fn arithmetic_is_decided_over_all_numbers() {
    assert_tries(
        &["--effort", "0.2"],
        "a + b == (a xor b) + 2 * (a & b) for a in 0.. for b in 0.. ==> proved automata
         any(m > n for m in 0..2*n+1) for n in 0.. ==> proved automata
         any(n == 3*a + 5*b for a in 0..n for b in 0..n) for n in 8.. ==> proved automata
         any(n == 3*a + 5*b for a in 0..n for b in 0..n) for n in 7.. ==> refuted n=7
         n - 5 + 5 == n for n in 0.. ==> proved automata
         n // 2 * 2 <= n for n in -9.. ==> proved automata
         xor(xs) <= sum(xs) for xs in lists(0.., 3) ==> proved automata
         xor(xs) <= sum(xs) for xs in lists(0..1) ==> proved automata
         n != 10**12 + 1 for n in 0.. ==> refuted n=1000000000001
         n % 7 != 3 or n < 2**50 for n in 0.. ==> refuted n=1125899906842630
         n // 4 <= 2**62 for n in 0.. ==> refuted n=18446744073709551620
         n != 2**40 for n in 0..2**40-1 ==> proved automata
         n != 2**40 for n in 0..2**40 ==> refuted n=1099511627776",
    );
}

#[test]
fn a_proof_shows_that_the_claim_is_defined() {
    assert_tries(
        &["--effort", "0.2"],
        "(1 // 0 if n == 2**41 + 5 else 0) == 0 for n in 0.. ==> error
         (2**41 - n) xor 1 >= 0 for n in 0.. ==> error
         [1, 2][n // 2**41] > 0 for n in 0.. ==> error
         grundy(nim(2**41 - n)) >= 0 for n in 0.. ==> error
         min(k for k in n..2**41 if k == n) >= 0 for n in 2**41.. ==> error",
    );
}

#[test]
fn an_endless_game_proves_nothing() {
    for claim in ["grundy(g(n)) == n % 2", "grundy(g(n)) == (n + 1) % 2"] {
        assert_eq!(about_game(&["g(n + 1)"], claim), "inconclusive");
    }
}

#[test]
fn a_rule_that_changes_beyond_2_to_the_40_is_noticed() {
    let step = "g(n - 1) if n > 0";
    let claim = "grundy(g(n)) == n % 2";
    assert_eq!(about_game(&[step], claim), "proved induction");
    assert_eq!(
        about_game(&[step, "g(n - 3) if n > 2**40"], claim),
        "proved induction"
    );
    assert_eq!(
        about_game(&[step, "g(n - 2) if n > 2**40"], claim),
        "refuted n=1099511627777"
    );
    assert_eq!(
        about_game(&["g(n - 1) if n > 0 and n != 2**40 + 1"], claim),
        "refuted n=1099511627777"
    );
    // These keep the formula true of the mex rule, but the game has no values out there.
    for broken in [
        "g(n + 1) if n > 2**40",
        "g(n + 1) if n == 2**40",
        "g(-1) if n == 2**40",
        "g(n - 1) if n == 2**40 and 1 // 0 == 0",
    ] {
        let verdict = about_game(&[step, broken], claim);
        assert!(
            matches!(&verdict[..], "tested" | "error"),
            "{broken}: {verdict}"
        );
    }
}

#[test]
fn the_counterexample_is_where_the_claim_fails_and_not_where_the_rule_does() {
    let take = ["g(n - k) for k in 1..2 if k <= n"];
    assert_eq!(
        about_game(&take, "grundy(g(n)) == (7 if n == 2**41 else n % 3)"),
        "refuted n=2199023255552"
    );
    assert_eq!(
        about_game(&take, "grundy(g(3*n + 1)) == 1"),
        "proved induction"
    );
    assert_eq!(
        about_game(&take, "misere_outcome(g(n)) == P iff n % 3 == 1"),
        "proved induction"
    );
    assert_eq!(
        about_game(&take, "misere_outcome(g(n)) == P iff n % 3 == 0"),
        "refuted n=0"
    );
}

#[test]
fn a_counterexample_that_was_not_replayed_says_so() {
    let lemma = check(
        "games:\n  g(n):\n    moves: g(n - 1) if n > 0\nfor: {n: 0..}\nclaim: grundy(g(n)) == n % 2 and n < 2**41",
    );
    assert_eq!(
        (gist(&lemma), &lemma["failure"]["replayed"]),
        ("refuted n=2199023255552".to_owned(), &false.into())
    );
}

#[test]
fn a_table_is_fitted_where_the_claim_states_no_formula() {
    let about_pairs = |rule: &str, claim: &str| {
        let yaml =
            format!("games:\n  g(a, b):\n    moves: {rule}\nfor: {{n: 1..}}\nclaim: {claim}");
        gist(&check_with_effort(&yaml, 1.0))
    };
    // Take one to three chips, but not as many as the last player did.
    let no_repeat = "g(a - k, k) for k in 1..3 if k <= a and k != b";
    assert_eq!(
        about_pairs(no_repeat, "outcome(g(n, 0)) == P iff n % 4 == 0"),
        "proved induction"
    );
    assert_eq!(
        about_pairs(
            &format!("{no_repeat} and a != 2**40 + 1"),
            "outcome(g(n, 0)) == P iff n % 4 == 0"
        ),
        "refuted n=1099511627777"
    );
    // Empty one box and divide the other. No sum of the two numbers falls with every move.
    let divide = "g(k, n - k) for n in [a, b] for k in 1..n-1";
    assert_eq!(
        about_pairs(divide, "outcome(g(2*n + 1, 1)) == P"),
        "proved induction"
    );
    assert_tries(
        &["--effort", "0.2"],
        "outcome(chomp(2, n)) == N for n in 1.. ==> proved induction",
    );
}

#[test]
fn the_law_of_the_sum_is_proved_and_not_assumed() {
    let laskers = "grundy(laskers_nim(4*k + 3)) == 4*k + 4 for k in 0..";
    let proof = &run(&["try", laskers, "--json"]).json()["lemmas"][0]["proof"];
    assert_eq!(proof["assumes"], serde_json::json!([]));
    assert_has(
        &proof["details"].to_string(),
        "induction on G + H: `grundy(G + H) == grundy(G) xor grundy(H)`",
    );
    assert_tries(
        &["--from", "definition", "--effort", "0.1"],
        &format!(
            "{laskers} ==> proved induction
             grundy(grundys_game(n)) < 999 for n in 1.. ==> tested
             misere_grundy(*a + *b) <= a + b + 1 + 0 * isqrt(a) for a in 0.. for b in 0.. ==> tested
             grundy(*a + *b) == a xor b for a in 0.. for b in 0.. ==> proved induction"
        ),
    );
}

#[test]
fn a_window_that_no_run_could_fill_is_left_to_induction() {
    assert_tries(
        &[],
        "grundy(subtraction({1, 2**41}, n)) == n % 2 for n in 0.. ==> refuted n=2199023255552",
    );
}

#[test]
fn periods_decide_claims_in_one_variable() {
    assert_tries(
        &["--effort", "0.2"],
        r#"grundy(kayles(n + 12)) == grundy(kayles(n)) for n in 71.. ==> proved period
         grundy(kayles(n + 12)) == grundy(kayles(n)) for n in 70.. ==> refuted n=70
         grundy(kayles(12*n + 1)) == 1 for n in 0.. ==> proved period
         grundy(kayles(n)) != 8 for n in 10**15.. ==> refuted n=1000000000000005
         grundy(kayles(n)) > 0 and n < 10**6 for n in 1.. ==> refuted n=1000000
         grundy(kayles(n) + dawsons_chess(n)) < 16 for n in 0.. ==> proved period
         grundy(subtraction({2}, n)) == 0 for n in 0.. ==> refuted n=2
         grundy(octal("0.4", n)) == 0 for n in 0.. ==> refuted n=3
         grundy(octal("0.04", n)) == 0 for n in 0.. ==> refuted n=4
         grundy(octal("4.0", n)) == 0 for n in 0.. ==> refuted n=2
         grundy(octal("0.6", n)) < 10**6 for n in 0.. ==> tested
         grundy(grundys_game(n)) < 10**6 for n in 0.. ==> tested"#,
    );
}

#[test]
fn a_prover_that_runs_out_says_so() {
    let lemma = check_with_effort(
        "for: {a: 0.., b: 0..}\nclaim: (a * 997 + b * 991) % 983 == (a * 14 + b * 8) % 983",
        0.01,
    );
    assert_eq!(gist(&lemma), "tested");
    assert_has(&lemma["obstacle"].to_string(), "--effort");
}
