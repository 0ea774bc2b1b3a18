//! What a key, a table or a proof leaves out, to be fit to hand out.

use crate::support::{assert_has, run};

fn latex(command: &str, subject: &str) -> String {
    run(&[command, subject, "--format", "latex"]).output()
}

#[test]
fn a_printed_key_with_working_lists_only_a_few_options() {
    assert!(!latex("explain", "nim(5, 6, 9)").contains("20 options"));
    assert_has(&run(&["explain", "nim(5, 6, 9)"]).output(), "20 options");
    assert_has(&latex("explain", "nim(2, 3)"), "5 options");
    assert_has(&latex("explain", "chomp(3, 4)"), "11 options");
}

#[test]
fn hackenbush_adds_its_stalks_once() {
    let key = run(&["explain", "hackenbush([[0, 1], [1, 2], [0, 3]])"]).output();
    assert_has(&key, "2 xor 1 = 3");
    assert!(!key.contains("in binary"), "{key}");
}

#[test]
fn a_wide_table_is_fitted_to_its_line() {
    let table = "grundy(kayles(n)) for n in 0..23";
    let wide = run(&["table", table, "--across", "12", "--format", "latex"]).output();
    assert_has(&wide, r"\linewidth");
}

#[test]
fn a_proof_explains_only_the_notation_that_it_uses() {
    let normal = latex(
        "proof",
        "grundy(subtraction({1, 2}, n)) == n % 3 for n in 0..",
    );
    assert_has(&normal, "is the Grundy value of");
    let law = latex(
        "proof",
        "outcome(nim(a, b)) == P iff a == b for a in 0.. for b in 0..",
    );
    assert_has(&law, "(automata");
    assert_has(&law, "A step marked");
    assert!(
        !normal.contains("misère") && !normal.contains("is the nim"),
        "{normal}"
    );
    let misere = latex("proof", "misere_grundy(nim(1)) xor 1 == 1");
    assert_has(&misere, "A raised minus");
    assert_has(&misere, "is the nim");
    let plain = run(&["proof", "1 + 1 == 2", "--format", "markdown"]).output();
    assert!(!plain.contains("Notation"), "{plain}");
}
