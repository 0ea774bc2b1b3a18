//! What becomes of a finding of the prover, true or false. A false one is had by proving some other claim.

use super::*;
use crate::base::{Limits, Source};
use crate::check::{Prepared, Status, prepare};
use crate::file::load_source;
use crate::library::library;

fn settings() -> Settings {
    let environment = Environment { library: library(), foreign: Vec::new(), limits: Limits::default() };
    Settings { environment, seed: 1, effort: 0.002 }
}

fn about_n(rest: &str) -> Prepared {
    let source = Source::new("a.yaml", format!("for: {{n: 0..}}\n{rest}"));
    prepare(load_source(&source), &library()).unwrap_or_else(|errors| panic!("{errors:?}"))
}

fn finding(claim: &str) -> Finding {
    prove(&about_n(&format!("claim: {claim}")).lemmas[0], &settings().environment, UNLIMITED / 4, Instant::now())
}

fn check_told(rest: &str, finding: Finding) -> Checked {
    let Prepared { file, lemmas, .. } = about_n(rest);
    run("a.yaml", &file.lemmas[0], &lemmas[0], &settings(), Instant::now(), |run| run.everything(Some(finding)))
}

/// The verdict and the counterexample, or the start of what went wrong.
fn gist(checked: Checked) -> String {
    match (&checked.counterexample, &checked.trouble) {
        (Some(found), _) => {
            format!("n={} {:?}{}", found.case[0].1, found.origin, if found.is_smallest { " smallest" } else { "" })
        }
        (_, Some(trouble)) if trouble.diagnostic.message.starts_with("INTERNAL ERROR") => {
            assert_eq!((checked.verdict, checked.status()), (Verdict::Error, Status::BadInput));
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
        ("claim: n != 123456789\nexpect: refuted\ncounterexample: {n: 123456789}", "n >= 0"),
        ("claim: n >= 0", "n < 0 implies false"),
        ("claim: n >= 0", "n != 3"),
        ("claim: n != 3", "n != 4"),
        ("claim: 9 // (n - 123456789) < 99", "n != 123456789"),
    ] {
        assert_eq!(gist(check_told(rest, finding(told))), "disagreement", "{rest}, told of {told}");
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
        assert_eq!(gist(check_told(&format!("claim: {claim}"), finding(claim))), expected, "{claim}");
    }
}

#[test]
fn a_counterexample_that_may_not_be_least_gives_way_to_one_that_was_found() {
    let Finding::Refuted { case, proof, .. } = finding("n != 2**50") else { panic!("it is false") };
    let told = |claim: &str| {
        gist(check_told(claim, Finding::Refuted { case: case.clone(), is_least: false, proof: proof.clone() }))
    };
    assert_eq!(told("claim: n < 3"), "n=3 Search smallest");
    assert_eq!(told("claim: n < 2**40"), "n=1099511627776 Random");
    assert_eq!(told("claim: n != 2**50"), "n=1125899906842624 Prover");
}

#[test]
fn a_suspect_is_run_and_not_believed() {
    let Finding::Refuted { case, .. } = finding("n != 123456789") else { panic!("it is false") };
    let suspecting = |claim: &str| {
        let checked = check_told(claim, Finding::Unknown { obstacle: "a gap".to_owned(), suspect: Some(case.clone()) });
        (checked.obstacle.is_some(), gist(checked))
    };
    assert_eq!(suspecting("claim: n != 123456789"), (false, "n=123456789 Prover".to_owned()));
    assert_eq!(suspecting("claim: n != 3 and n != 123456789"), (false, "n=3 Search smallest".to_owned()));
    assert_eq!(suspecting("claim: 9 // (n - 123456789) < 99"), (false, "error".to_owned()));
    assert_eq!(suspecting("claim: n >= 0"), (true, "tested".to_owned()));
    assert_eq!(suspecting("claim: n != 123456789 or n**3 > 0"), (true, "tested".to_owned()));
}

#[test]
fn a_counterexample_in_a_required_range_is_traced_to_the_smallest() {
    let found = |rest: &str| gist(check_told(rest, finding("popcount(n) >= 0")));
    assert_eq!(found("claim: n % 10 != 3\nexhaustive: {n: 50..60}"), "n=3 Search smallest");
    assert_eq!(found("claim: n < 10**9\nexhaustive: {n: 10**10..10**10}"), "n=10000000000 Search");
    assert_eq!(found("claim: n < 10**9\nexhaustive: {n: 0..5}"), "n=1000000000 Random");
}
