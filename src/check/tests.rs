//! What becomes of a finding of the prover, true or false. A false one is had by proving some other claim.

use super::lemma::run;
use super::trial::Trial;
use super::verdict::{CaseRun, Evidence, ProverEvidence};
use super::*;
use crate::base::platform::Instant;
use crate::base::{Limits, Source, UNLIMITED};
use crate::eval::Environment;
use crate::file::load_source;
use crate::library::library;
use crate::prove::{Case, Decision, Finding, Obstacle, Problem};

fn settings() -> Settings {
    let environment = Environment {
        library: library(),
        foreign: Vec::new(),
        limits: Limits::default(),
    };
    Settings {
        environment,
        seed: 1,
        effort: 0.002,
        explains: false,
    }
}

fn about_n(rest: &str) -> Prepared {
    let source = Source::new("a.yaml", format!("for: {{n: 0..}}\n{rest}"));
    prepare(load_source(&source), &library()).unwrap_or_else(|errors| panic!("{errors:?}"))
}

fn finding(claim: &str) -> Finding {
    let prepared = about_n(&format!("claim: {claim}"));
    let environment = settings().environment;
    let problem = Problem {
        statement: &prepared.lemma(0),
        used: &[],
        environment: &environment,
        work: UNLIMITED / 4,
        started: Instant::now(),
    };
    problem.solve()
}

/// The counterexample to a claim that is false, and its proof.
fn refutation(claim: &str) -> (Case, Proof) {
    let Finding::Decided(proof) = finding(claim) else {
        panic!("`{claim}` is linear")
    };
    let Decision::Fails { case, .. } = proof.decision().clone() else {
        panic!("`{claim}` is false")
    };
    (case, proof)
}

fn suspecting(suspects: &[Case]) -> Finding {
    Finding::Open {
        obstacle: Obstacle::TooLarge("a gap"),
        suspects: suspects.to_vec(),
    }
}

fn unknown() -> Finding {
    suspecting(&[])
}

fn check_by(
    rest: &str,
    settings: &Settings,
    gather: impl FnOnce(&mut Trial<'_>) -> Evidence,
) -> Checked {
    let prepared = about_n(rest);
    run(
        "a.yaml",
        &prepared.file.lemmas[0],
        &prepared.lemma(0),
        settings,
        Instant::now(),
        || None,
        |trial, _| gather(trial),
    )
}

fn check_told(rest: &str, told: Finding) -> Checked {
    check_by(rest, &settings(), |trial| trial.gather(Some(told)))
}

/// The counterexample and its origin, or "disagreement", or else the verdict.
fn gist(checked: Checked) -> String {
    match (&checked.counterexample, &checked.trouble) {
        (Some(found), _) => {
            format!(
                "n={} {:?}{}",
                found.case[0].1,
                found.origin,
                if found.is_smallest { " smallest" } else { "" }
            )
        }
        (_, Some(trouble)) if trouble.diagnostic.message.starts_with("INTERNAL ERROR") => {
            assert_eq!(
                (checked.verdict, checked.status()),
                (Verdict::Error, Status::BadInput)
            );
            "disagreement".to_owned()
        }
        _ => checked.verdict.as_str().to_owned(),
    }
}

#[test]
fn a_false_finding_is_an_internal_error() {
    for (rest, told) in [
        ("claim: n != 3", "n >= 0"),
        ("claim: n < 2**40", "n >= 0"),
        ("claim: 9 // (n - 3) < 99", "n >= 0"),
        (
            "claim: n != 123456789\nexpect: refuted\ncounterexample: {n: 123456789}",
            "n >= 0",
        ),
        ("claim: n >= 0", "n < 0 implies false"),
        ("claim: n >= 0", "n != 3"),
        ("claim: n != 3", "n != 4"),
        (
            "claim: 9 // (n - 123456789) < 99\nsamples: 0",
            "n != 123456789",
        ),
    ] {
        assert_eq!(
            gist(check_told(rest, finding(told))),
            "disagreement",
            "{rest}, told of {told}"
        );
    }
}

#[test]
fn a_true_finding_stands() {
    for (claim, expected) in [
        ("n >= 0", "proved"),
        ("n < 0 implies false", "inconclusive"),
        ("n != 3", "n=3 Search smallest"),
        ("n < 2**40", "n=1099511627776 Prover smallest"),
        ("n != 123456789", "n=123456789 Prover smallest"),
    ] {
        assert_eq!(
            gist(check_told(&format!("claim: {claim}"), finding(claim))),
            expected,
            "{claim}"
        );
    }
}

#[test]
fn a_counterexample_that_may_not_be_least_gives_way_to_one_that_was_found() {
    // The gap at 7 hides whether an earlier case fails.
    let (_, proof) = refutation("n != 2**50 and (n != 7 or 1 // 0 == 0)");
    let told = |claim: &str| gist(check_told(claim, Finding::Decided(proof.clone())));
    assert_eq!(told("claim: n < 3"), "n=3 Search smallest");
    assert_eq!(told("claim: n < 2**40"), "n=1099511627776 Random");
    assert_eq!(
        told("claim: n - 2**49 != 2**49"),
        "n=1125899906842624 Prover"
    );
}

#[test]
fn a_suspect_is_run_and_not_believed() {
    let (case, _) = refutation("n != 123456789");
    let suspecting = |claim: &str| {
        let checked = check_told(
            &format!("{claim}\nsamples: 0"),
            suspecting(std::slice::from_ref(&case)),
        );
        (checked.obstacle.is_some(), gist(checked))
    };
    assert_eq!(
        suspecting("claim: n != 123456789"),
        (false, "n=123456789 Prover".to_owned())
    );
    assert_eq!(
        suspecting("claim: n != 3 and n != 123456789"),
        (false, "n=3 Search smallest".to_owned())
    );
    assert_eq!(
        suspecting("claim: 9 // (n - 123456789) < 99"),
        (false, "error".to_owned())
    );
    assert_eq!(suspecting("claim: n >= 0"), (true, "tested".to_owned()));
    assert_eq!(
        suspecting("claim: n != 123456789 or n**3 > 0"),
        (true, "tested".to_owned())
    );
}

#[test]
fn a_counterexample_in_a_required_range_is_traced_to_the_smallest() {
    let found = |rest: &str| gist(check_told(rest, unknown()));
    assert_eq!(
        found("claim: n % 1000 != 903\nexhaustive: {n: 5900..5910}"),
        "n=903 Search smallest"
    );
    assert_eq!(
        found("claim: n < 10**9\nexhaustive: {n: 10**10..10**10}"),
        "n=10000000000 Search"
    );
    assert_eq!(
        found("claim: n < 10**9\nexhaustive: {n: 0..5}"),
        "n=1000000000 Random"
    );
}

#[test]
fn trouble_that_says_nothing_of_the_claim_is_no_disagreement() {
    for rest in [
        "claim: 2**n > n\nexhaustive: {n: 0..70}",
        "claim: n >= 0\nexhaustive: {n: 0..1 // 0}",
    ] {
        assert_eq!(gist(check_told(rest, finding("n >= 0"))), "error", "{rest}");
    }
}

#[test]
fn an_error_keeps_its_case_and_drops_the_proof() {
    let checked = check_told(
        "claim: n != 123456789\nexpect: refuted\ncounterexample: {n: 123456789}",
        finding("n >= 0"),
    );
    assert!(checked.proof.is_none());
    assert_eq!(
        checked.trouble.unwrap().case,
        [("n".to_owned(), "123456789".to_owned())]
    );
    let outside = check_told(
        "claim: n >= 0\nexpect: refuted\ncounterexample: {n: 0 - 4}",
        unknown(),
    )
    .trouble
    .unwrap();
    assert_eq!(
        (
            &*outside.diagnostic.span.unwrap().text(),
            &*outside.case[0].1
        ),
        ("0 - 4", "-4")
    );
}

#[test]
fn samples_include_the_constants_of_the_claim_and_the_rules() {
    let found = |rest: &str| gist(check_told(rest, unknown()));
    assert_eq!(found("claim: n != 10**15 + 7"), "n=1000000000000007 Random");
    assert_eq!(found("claim: n - 1 != 123456789"), "n=123456790 Random");
    let game = "games: {g(n): {moves: g(0) if n > 0 and n != 7**15}}";
    assert_eq!(
        found(&format!("{game}\nclaim: is_terminal(g(n)) iff n == 0")),
        "n=4747561509943 Random"
    );
}

#[test]
fn either_phase_is_enough_for_tested() {
    let searched = check_told("claim: n >= 0\nsamples: 0", unknown());
    assert_eq!(
        (searched.verdict, searched.random.has_run),
        (Verdict::Tested, false)
    );
    let sampled = check_told("given: n > 10**9\nclaim: n >= 0", unknown());
    assert_eq!(
        (sampled.verdict, sampled.exhaustive.cases),
        (Verdict::Tested, 0)
    );
}

#[test]
fn an_interrupted_replay_is_not_taken_for_one_out_of_reach() {
    let (case, proof) = refutation("n != 3");
    let settings = settings();
    let checked = check_by(
        "claim: sum(k % 7 for k in n..10**7) < 0",
        &settings,
        |trial| {
            settings
                .environment
                .limits
                .interrupted
                .store(true, std::sync::atomic::Ordering::Relaxed);
            let replay = Some(trial.run_provers_case(&case, true, 50));
            Evidence {
                prover: ProverEvidence::Fails {
                    proof,
                    counterexample: Counterexample::default(),
                    replay,
                },
                ..Evidence::default()
            }
        },
    );
    assert_eq!(checked.status(), Status::Interrupted);
}

#[test]
fn a_case_from_the_prover_is_run_only_within_the_effort() {
    let rest = |rounds: u32| {
        format!("claim: n != 123456789 or sum(k % 7 for k in n..n+{rounds}) < 0\nsamples: 0")
    };
    let (case, _) = refutation("n != 123456789");
    for (rounds, is_in_reach) in [(100, true), (9_000_000, false)] {
        let found = check_told(&rest(rounds), finding("n != 123456789"))
            .counterexample
            .unwrap();
        assert_eq!(
            (found.was_evaluated, found.origin, found.is_smallest),
            (is_in_reach, Origin::Prover, true)
        );
        assert_eq!(
            (
                &*found.case[0].1,
                format!("claim: {}\nsamples: 0", found.claim)
            ),
            ("123456789", rest(rounds))
        );
        let suspicion = suspecting(std::slice::from_ref(&case));
        assert_eq!(
            check_told(&rest(rounds), suspicion)
                .counterexample
                .is_some(),
            is_in_reach
        );
    }
}

#[test]
fn more_effort_brings_a_costly_case_from_the_prover_into_reach() {
    let (case, _) = refutation("n != 3");
    for (effort, is_in_reach) in [(0.002, false), (10.0, true)] {
        check_by(
            "claim: sum(k % 7 for k in n..4*10**6) < 0",
            &Settings {
                effort,
                ..settings()
            },
            |trial| {
                assert_eq!(
                    matches!(trial.run_provers_case(&case, true, 5), CaseRun::Fails(_)),
                    is_in_reach
                );
                Evidence::default()
            },
        )
        .trouble
        .inspect(|trouble| assert_eq!(trouble.diagnostic.message, "no case met the premises"));
    }
}

#[test]
fn a_stated_case_is_run_but_does_not_replace_a_smaller_one() {
    let stating = |claim: &str, n: u64| {
        let checked = check_told(
            &format!("claim: {claim}\nexpect: refuted\ncounterexample: {{n: {n}}}"),
            unknown(),
        );
        (checked.status(), gist(checked))
    };
    assert_eq!(
        stating("n < 3", 9),
        (Status::Met, "n=3 Search smallest".to_owned())
    );
    assert_eq!(
        stating("n < 3", 2),
        (Status::Unmet, "n=3 Search smallest".to_owned())
    );
    assert_eq!(
        stating("n - 123456700 != 89", 123_456_789),
        (Status::Met, "n=123456789 Stated".to_owned())
    );
}

#[test]
fn the_definition_runs_first_just_where_a_shortcut_could_be_used() {
    let own = "games: {g(n): {moves: g(n - 1) if n > 0}}";
    for (rest, expected) in [
        ("claim: n + n >= 0".to_owned(), false),
        ("claim: sum(k for k in 0..n) >= 0".to_owned(), false),
        (format!("{own}\nclaim: grundy(g(n)) < 2"), false),
        (format!("{own}\nclaim: grundy(g(n) + g(n)) == 0"), true),
        (
            format!("{own}\nclaim: grundy(g(n) + g(n)) == 0\nfrom: definition"),
            false,
        ),
        ("claim: grundy(*n) == n".to_owned(), true),
    ] {
        assert_eq!(
            check_told(&rest, unknown()).from_definition.is_some(),
            expected,
            "{rest}"
        );
    }
}
