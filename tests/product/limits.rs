//! Input past a limit is refused by name, and deep but honest work succeeds.

use crate::support::{Folder, Ran, assert_gist, assert_has, check_with_effort, eval, run};

fn check_file(contents: impl AsRef<[u8]>) -> Ran {
    Folder::with("a.yaml", contents).run(&["check", "a.yaml", "--max-memory", "200M"])
}

#[track_caller]
fn assert_brief(ran: Ran, status: i32, message: &str) {
    assert!(ran.out.len() + ran.err.len() < 2_000, "{}", ran.err.len());
    ran.assert_ends(status, message);
}

#[test]
fn deep_nesting_is_refused() {
    let nested =
        |open: &str, close: &str| format!("{}1{}", open.repeat(100_000), close.repeat(100_000));
    assert_brief(
        check_file(format!("claim: |\n  {} == 1", nested("(", ")"))),
        2,
        "200",
    );
    assert_brief(
        check_file(format!("title: {}", nested("[", "]"))),
        2,
        "limit",
    );
    assert_brief(
        check_file(format!("title:\n  {}", nested("- ", ""))),
        2,
        "64",
    );
    for chain in [
        nested("not ", ""),
        nested("1 + ", ""),
        nested("-", ""),
        nested("2 ** ", ""),
        nested("", "[0]"),
        nested("1 if true else ", ""),
    ] {
        assert_brief(check_file(format!("claim: |\n  {chain}")), 2, "limit");
    }
    assert_brief(
        check_file("define:\n  f(x): f([x])\nclaim: f(1)"),
        2,
        "limit",
    );
}

#[test]
fn what_is_no_lemma_file_is_refused() {
    assert_brief(check_file("#".repeat(5 << 20)), 2, "4 MiB");
    assert_brief(
        check_file((0..=255).cycle().take(9_999).collect::<Vec<u8>>()),
        2,
        "text",
    );
    assert_brief(check_file(""), 2, "a.yaml");
    assert_brief(check_file("import: a.yaml\nclaim: true"), 2, "itself");
    let level = |at: usize| {
        format!(
            "a{}: &a{0} [{}]\n",
            at + 1,
            vec![format!("*a{at}"); 9].join(", ")
        )
    };
    assert_brief(
        check_file(format!(
            "a0: &a0 [x]\n{}",
            (0..30).map(level).collect::<String>()
        )),
        2,
        "anchor",
    );
}

#[test]
fn work_that_is_too_large_is_refused() {
    for (expression, status, limit) in [
        ("[0] * 10**12", 3, "50,000,000 items"),
        ("9**9**9", 2, "overflow"),
        ("sum(n % 2 for n in 0..10**18)", 3, "rounds"),
        ("len([G for G in games(5)])", 3, "limit"),
        ("grundy(chomp(40, 40))", 3, "--max-memory"),
    ] {
        assert_brief(
            run(&["eval", expression, "--max-memory", "20M"]),
            status,
            limit,
        );
    }
    assert_brief(
        run(&["eval", "all(n >= 0 for n in 0..10**17)", "--timeout", "0.2"]),
        3,
        "--timeout",
    );
}

#[test]
fn what_never_ends_is_stopped() {
    assert_brief(
        check_file("games:\n  g(n):\n    moves: g(n + 1)\nclaim: grundy(g(0)) == 0"),
        3,
        "limit",
    );
    assert_brief(
        check_file("define:\n  f(n): 1 + f(n + 1)\nclaim: f(0) == 0"),
        3,
        "200,000 calls",
    );
    assert_brief(
        check_file("games:\n  g(n):\n    moves: g((n + 1) % 9999)\nclaim: grundy(g(0)) == 0"),
        2,
        "cycle",
    );
}

#[test]
fn deep_work_succeeds() {
    assert_gist(
        "games:\n  g(n):\n    moves: g(n - 1) if n > 0\nclaim: grundy(g(5_000_001)) == 1",
        "proved exhaustion",
    );
    assert_gist(
        "define:\n  f(n): 0 if n == 0 else 1 + f(n - 1)\nclaim: f(50_000) == 50_000",
        "proved exhaustion",
    );
    assert_eq!(
        eval(&format!("{}1{}", "(".repeat(150), ")".repeat(150))),
        "1"
    );
}

#[test]
fn a_folder_of_a_thousand_files_is_checked() {
    let course = Folder::new();
    for at in 0..1_000 {
        course.write(
            &format!("lemmas/{at}.yaml"),
            format!("claim: grundy(*{at}) == {at}"),
        );
    }
    assert_has(
        &course.run(&["check"]).output(),
        "1,000 lemmas: 1,000 proved",
    );
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_is_known() {
    use std::io::{BufRead, BufReader, Read};
    use std::process::Stdio;

    let endless =
        "{name: endless, for: {n: 0..}, claim: isqrt(n) <= n, exhaustive: {n: 0..10**15}}";
    let course = Folder::with(
        "lemmas/a.yaml",
        format!("lemmas:\n  - {{name: quick, claim: true}}\n  - {endless}"),
    );
    let mut child = course
        .command(crate::support::MEXCHECK, &["check"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    let mut text = String::new();
    while !text.contains("quick") {
        assert!(output.read_line(&mut text).unwrap() > 0);
    }
    // Time for the second lemma to start.
    std::thread::sleep(std::time::Duration::from_secs(1));
    course
        .command("sh", &["-c", &format!("kill -INT {}", child.id())])
        .status()
        .unwrap();
    output.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_has(&text, "cases with n in 0..");
}

#[test]
fn comparing_tall_games_costs_effort() {
    // Heap n has n options, and a comparison of two of them goes about n/2 levels deep. So n heaps take n^3/6 steps.
    let yaml = "define:\n  heap(n): game([heap(k) for k in 0..n-1])\nfor: {n: 0..}\nclaim: grundy(heap(n)) == n";
    let lemma = check_with_effort(yaml, 0.1);
    let heaps = lemma["exhaustive"]["cases"].as_u64().unwrap();
    assert!((50..500).contains(&heaps), "{lemma}");
}
