//! Lemma files, as people save and type them.

use crate::support::{Folder, assert_gist, assert_has, errors, gist};

const CLEAN: &str = "# Übung 3\ntitle: Café\nfor:\n  n: 0..\nclaim: |\n  n ⊕ 1 ≠ 6 and\n  n ≥ 0\n";

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}")
            .encode_utf16()
            .flat_map(bytes)
            .collect()
    };
    let variants: [Vec<u8>; 9] = [
        CLEAN.into(),
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        CLEAN.replace('\n', "\r").into(),
        CLEAN.replace('\n', "  \n").into(),
        CLEAN.trim_end().into(),
        format!("---\n{CLEAN}...\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (bytes, name) in variants
        .iter()
        .zip(["lemmas/a.yaml", "lemmas/a.yml"].iter().cycle())
    {
        let ran = Folder::with(name, bytes).run(&["check", "--json"]);
        assert_eq!(gist(&ran.json()["lemmas"][0]), "refuted n=7", "{ran:?}");
    }
}

#[test]
fn an_expression_is_its_source_text() {
    assert_gist(
        "where:\n  S: {1, 3, 4}\n  xs: [gcd(4, 6), 3]\n  n: 1_0 # ten\n  o: N\nclaim: S == {4, 3, 1} and xs == [2, 3] and n == 10 and o != P",
        "proved exhaustion",
    );
    assert_gist("for:\n  n: [1, 2]\nclaim: n < 2", "refuted n=2");
    assert_gist("claim: >\n  1 +\n  1 == 2", "proved exhaustion");
    assert_gist("claim: 1 +\n  1 == 3", "refuted");
}

#[test]
fn what_yaml_would_change_is_refused_wherever_an_expression_stands() {
    let places = [
        "claim: @",
        "claim:\n  - true\n  - @",
        "claim: true\ngiven: @",
        "claim: true\nwhere:\n  x: @",
        "claim: true\nfor:\n  x: @",
        "claim: true\ndefine:\n  f(n): @",
        "claim: true\ngames:\n  g(n):\n    moves: @",
        "claim: true\ngames:\n  g(n):\n    moves: g(0) if n > 0\n    requires: @",
        "claim: true\nfor: {x: 0..1}\nexhaustive:\n  x: @",
        "claim: true\nfor: {x: 0..1}\nrandom:\n  x: @",
        "claim: true\nfor: {x: 0..1}\nexpect: refuted\ncounterexample:\n  x: @",
        "tables:\n  - name: t\n    for: {x: 0..1}\n    columns:\n      c: @",
    ];
    let expressions = [
        "*3",
        "! true",
        "&a true",
        "#x == 1",
        "{1} == {1}",
        "[1, 2][0: 1] == [1]",
        "1 == 1 #2",
        "!!str true",
        "",
    ];
    for (place, expression) in places
        .iter()
        .flat_map(|place| expressions.map(|expression| (place, expression)))
    {
        let refusal = errors(&place.replace('@', expression));
        assert_has(&refusal, &format!("test.yaml:{}:", place.lines().count()));
        assert_has(&refusal, "help:");
    }
}

#[test]
fn a_malformed_file_is_refused_with_the_reason() {
    for (yaml, reason) in [
        ("claim:\n  - 1 == 1\n    - 1 == 2", "line it up"),
        ("claim: true\nclaim: false", "claim"),
        ("claim: true\nexhuastive: {}", "exhaustive"),
        ("format: 2\nclaim: true", "this file needs a newer mexcheck"),
        ("claim: true\nexpect: prooved", "proved"),
        ("claim: true\n---\nclaim: false", "document"),
        (
            "lemmas:\n  - {name: a, claim: true}\n  - {name: a, claim: true}",
            "`a`",
        ),
        ("claim: [1 == 1, 1 == 2]", "list"),
        ("for: {n: 0..}", "claim"),
        ("claim: 1", "number"),
        ("claim: n > 0", "for n in 0.."),
        (
            "claim: all(n > 0 for all n in 1..9)",
            "the name and then its domain",
        ),
        ("claim: for n in 1..9, n > 0", "put the claim first"),
        ("claim:\n  - 1 >= 0\n   -1 < 5", "minus sign"),
        ("claim:\n  - 1 >= 0\n    - 1 < 5", "minus sign"),
        ("```yaml\nclaim: true\n```", "Markdown"),
        ("define:\n  f(n): n\nclaim: f(1, 2) == 1", "argument"),
        ("define:\n  unused(n): m\nclaim: true", "`m`"),
        ("define:\n  f(n): n", "no lemma"),
    ] {
        assert_has(&errors(yaml), reason);
    }
}

#[test]
fn imports_bring_a_files_own_names_only() {
    let course = Folder::with("shared/base.yaml", "define:\n  one: 1");
    course.write(
        "shared/middle.yaml",
        "import: base.yaml\ndefine:\n  two: one + one",
    );
    let check = |rest: &str| {
        course.write(
            "lemmas/a.yaml",
            format!("import: ../shared/middle.yaml\n{rest}"),
        );
        course.run(&["check"])
    };
    check("claim: two == 2").assert_ends(0, "proved");
    check("define:\n  one: 5\nclaim: two == 2 and one == 5").assert_ends(0, "proved");
    check("claim: one == 1").assert_ends(2, "`one`");
    check("define:\n  two: 3\nclaim: true").assert_ends(2, "`two`");
    course.write("shared/middle.yaml", "import: gone.yaml");
    check("claim: true").assert_ends(2, "middle.yaml:1:9");
}

#[test]
fn definitions_are_generic_recursive_and_in_any_order() {
    assert_gist(
        "define:\n  f(n): n if n < 2 else f(n - 1) + twice(f(n - 2)) // 2\n  twice(x): x + x\n\
         claim: f(80) == fib(80) and twice([1]) == [1, 1] and grundy(twice(*3)) == 0",
        "proved exhaustion",
    );
    assert_gist("define:\n  f(n): 1 + f(n)\nclaim: f(1) == 0", "error");
}

#[test]
fn a_bad_file_does_not_stop_the_others() {
    let course = Folder::with("lemmas/a.yaml", "claim: (");
    course.write("lemmas/b.yaml", "claim: true");
    let ran = course.run(&["check", "--json"]);
    assert_eq!(
        (ran.status, &ran.json()["lemmas"][0]["verdict"]),
        (2, &"proved".into())
    );
    course
        .run(&["check", "missing.yaml"])
        .assert_ends(2, "missing.yaml");
}
