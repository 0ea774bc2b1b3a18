//! The wording and the places of error messages.

use crate::support::{assert_has, errors};

#[test]
fn errors_point_at_the_line_and_column() {
    for (yaml, place) in [
        ("claim: 1 == nope", "1:13"),
        ("claim: '1 == nope'", "1:14"),
        ("claim: '''a'' == nope'", "1:18"),
        ("claim: \"\\\"a\\\" == nope\"", "1:18"),
        ("claim: |\n  1 == 1 and\n    2 == nope", "3:10"),
        ("claim: > # a remark\n  1 == 1 and\n  2 == nope", "3:8"),
        ("claim: 1 == 1 and\n  2 == nope", "2:8"),
        ("title: Übung\nclaim: 1 ⊕ 2 ≤ nope", "2:16"),
    ] {
        assert_has(&errors(yaml), &format!("test.yaml:{place}\n"));
    }
}

#[test]
fn all_of_a_files_errors_come_in_one_run() {
    let yaml = r#"
titel: Mistakes
games:
  take(n):
    moves: n - 1
lemmas:
  - name: syntax
    claim: grundy(nim(1, 2) == 3
  - name: misspelt
    claim: grundi(kayles(3)) == 3
  - name: habit
    for: {k: 0..}
    claim: 2k == 2^k
  - name: types
    claim: outcome(*1) == 0
  - name: positions
    claim: nim(1, 2) == nim(3)
  - name: arguments
    claim: grundy(wythoff(1)) == 0
  - name: later-variable
    for: {a: 0..b, b: 0..}
    claim: a <= b
"#;
    insta::assert_snapshot!(errors(yaml));
}

#[test]
fn yaml_errors_give_the_fix() {
    let files = [
        "where:\n  G: *3\nclaim: true",
        "claim: {1} == {1}",
        "claim: len(xs) == 1 #xs",
        "claim:\n\t- true",
    ];
    insta::assert_snapshot!(files.map(errors).concat());
}
