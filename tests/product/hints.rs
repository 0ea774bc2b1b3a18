//! A hint, when followed, gives what was meant.

use crate::support::{Folder, assert_has, assert_tries, run};

/// The first piece of code in the help that follows this word.
fn advice(claim: &str, after: &str) -> String {
    let ran = run(&["try", claim]);
    let help = ran
        .err
        .split_once("help: ")
        .unwrap_or_else(|| panic!("{ran:?}"))
        .1;
    help.split_once(after)
        .unwrap_or_else(|| panic!("{help}"))
        .1
        .split('`')
        .nth(1)
        .unwrap()
        .to_owned()
}

#[test]
fn the_advised_code_makes_a_true_claim_hold() {
    // The claim with a gap, what is typed there, and the word of the help that its advice follows.
    let pair = "for a in 1..6 for b in 1..6";
    for (claim, typed, after) in [
        (
            "outcome(wythoff(@, @ + n)) == P for n in 0..30",
            "floor(n * (1 + sqrt(5)) / 2)",
            "floats",
        ),
        (
            "outcome(subtraction({1, 2}, n)) == P iff @ for n in 0..30",
            "3 | n",
            "write",
        ),
        (
            "outcome(subtraction({1, 2}, n + 3)) == P iff @ for n in 0..30",
            "2 + 1 | n + 3",
            "write",
        ),
        (
            "outcome(subtraction({1, 2}, n)) == N iff @ for n in 0..30",
            "n % 3",
            "as in",
        ),
        ("(@) iff n > 2 for n in 0..9", "1 if n > 2 else 0", "as in"),
        (
            "(@) iff n % 3 == 0 for n in 0..9 for d in [3]",
            "d ∣ n",
            "write",
        ),
        ("@ == 3 for G in [nim(1, 2)]", "nimber(G)", "write"),
        ("@ == 3 for G in [nim(1, 2)]", "sg(G)", "write"),
        ("@ == 3 for G in [nim(1, 2)]", "nim_value(G)", "write"),
        ("len(@) == 3 for G in [nim(1, 2)]", "moves(G)", "write"),
        (
            &format!("@ == grundy(*a + *b) {pair}"),
            "nim_sum(a, b)",
            "write",
        ),
        ("@ == 3 for a in [2] for b in [2]", "nim_mul(a, b)", "write"),
        ("@ == 8 for a in [2] for b in [3]", "pow(a, b)", "write"),
        ("@ == \"101\" for n in [5]", "bin(n)", "write"),
        ("@ == 3 for a in [7] for b in [4]", "a & ~b", "write"),
        ("@ == 3 for n in 8..15", "log2(n)", "floats"),
        ("@ for G in [nim(1, 2)]", "outcome(G)", "write"),
        ("@ for G in [nim(1, 2)]", "G != *2", "write"),
    ] {
        let followed = claim.replace('@', &advice(&claim.replace('@', typed), after));
        assert_tries(&[], &format!("{followed} ==> proved exhaustion"));
    }
}

#[test]
fn a_variable_that_hides_an_outcome_is_renamed() {
    let name = advice("outcome(kayles(N)) == N for N in 1..", "rename it");
    assert_tries(
        &[],
        &format!("outcome(kayles({name})) == N for {name} in 1..20 ==> proved exhaustion"),
    );
}

#[test]
fn a_guard_that_comes_too_late_is_moved() {
    let check = |rule: &str| {
        let yaml = format!("games:\n  t(n):\n    moves: t(n - d) {rule}\nclaim: grundy(t(4)) == 3");
        Folder::with("a.yaml", yaml).run(&["check", "a.yaml"])
    };
    assert_has(
        &check("for d in divisors(n) if n > 0").err,
        "move `if n > 0` before this `for`",
    );
    check("if n > 0 for d in divisors(n)").assert_ends(0, "proved");
}
