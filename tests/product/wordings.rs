//! A rule gives the same values, within the same effort, however it is worded.

use crate::fast_paths::compare_with_plain_solver;
use crate::support::check_with_effort;

const DEFINITIONS: &str = "
define:
  allowed(k): k % 3 != 0
  is_legal(k, n): k <= n and k % 3 != 0
  three: 3
  modulus: three
  is_off_beat(k): k % modulus != 0
  divides(d, k): k % d == 0
  cleared(xs, i): xs[:i] + [0, 0] + xs[i+2:]
  is_pair(xs, i): xs[i] == 1 and xs[i + 1] == 1
";

/// The effort is too little for the plain solver, at the sizes that are asked.
#[track_caller]
fn assert_value(rule: &str, start: &str, value: u32) {
    let game = format!("games:\n  t(x):\n    moves: |\n      {rule}");
    // No effort bounds a single fact, so the claim has a variable.
    let claim = format!("grundy(t({start} if m >= 0 else {start})) == {value}");
    let lemma =
        format!("  - name: a\n    from: definition\n    for: {{m: 0..1}}\n    claim: {claim}");
    let checked = check_with_effort(&format!("{DEFINITIONS}{game}\nlemmas:\n{lemma}"), 0.2);
    assert_eq!(checked["verdict"], "proved", "{rule}\n{checked:#}");
}

/// A move changes the remainder by 3, and can reach each smaller one. So the value is that remainder.
#[test]
fn guards_that_read_a_remainder() {
    let guards = "
        k % 3 != 0
        k % 3 in {1, 2}
        k % 3 == 1 or k % 6 == 2 or k % 6 == 5
        not k % 3 == 0
        0 < k % 3 < 3
        [false, true, true][k % 3]
        any(k % 3 == r for r in 1..2)
        allowed(k)
        is_legal(k, x)
        k % three != 0
        is_off_beat(k)
        is_off_beat(k + 3)
        gcd(k, 9) == 1
        all(k % m != 0 for m in [3, 6])
        not divides(3, 2*k + 3)
        (x - k) % 3 != x % 3
    ";
    for guard in guards.trim().lines().map(str::trim) {
        assert_value(&format!("t(x - k) for k in 1..x if {guard}"), "20000", 2);
    }
}

/// Every take passes, so it is nim, and each of the three lines holds a third of the values.
#[test]
fn values_that_are_spread_over_several_lines() {
    let rule = "t(x - k) for k in 1..x if k % 3 in {0, 1, 2}";
    assert_value(rule, "30000", 30000);
}

/// A row of n is the heap n of Dawson's Kayles, 0.07 (OEIS A002187), whose value at 26 is 2.
#[test]
fn local_moves_on_a_board() {
    let lists = [
        "t(x[:i] + [0, 0] + x[i+2:]) for i in 0..len(x)-2 if x[i] == 1 and x[i + 1] == 1",
        "t([0 if j in {i, i + 1} else x[j] for j in indices(x)]) for i in 0..len(x)-2 if x[i:i+2] == [1, 1]",
        "t([c - (1 if i <= j <= i + 1 else 0) for j, c in enumerate(x)]) for i in 0..len(x)-2 if sum(x[i:i+2]) == 2",
        "t(cleared(x, i)) for i in 0..len(x)-2 if is_pair(x, i)",
        "t(y) for i, c in enumerate(x[:-1]) if c == 1 == x[i + 1] for y in [cleared(x, i)]",
    ];
    let strings = [
        "t(x[:i] + '..' + x[i+2:]) for i in 0..len(x)-2 if x[i:i+2] == 'éé'",
        "t(replace(replace(x, i, '.'), i + 1, '.')) for i in 0..len(x)-2 if x[i] == x[i + 1] == 'é'",
        "t(join(['.' if j in {i, i + 1} else c for j, c in enumerate(x)])) for i in indices(x) if 'éé' in x[i:i+2]",
    ];
    let sets = [
        "t({c for c in x if c != i and c != i + 1}) for i in x if i + 1 in x",
        "t(set(c for c in x if c not in {i, i + 1})) for i in x if i + 1 in x",
        "t(x - {i, i + 1}) for i in sorted(x) if i + 1 in x",
        "t(x - {i, i + 1}) for i in reversed(sorted(x)) if i + 1 in x",
        "t(x - {i, i + 1}) for i in 0..25 if len(x & {i, i + 1}) == 2",
    ];
    for (rules, board) in [
        (&lists[..], "[1] * 26"),
        (&strings, "'é' * 26"),
        (&sets, "set(1..26)"),
    ] {
        for rule in rules {
            assert_value(rule, board, 2);
        }
    }
}

#[test]
fn random_guards_agree_with_the_plain_solver() {
    let rules = [
        "t(n - k) for k in 1..«n¦n // 2» if «k¦k + n¦5 - 2*k¦k * k¦k // 2» % «3¦4¦n % 5 + 1¦-3» in «{1, 2}¦[0]¦1..n % 3»",
        "t(n - k) for k in 1..n if k % «2¦3» == 1 «or¦and¦and not» «k % 5 == 0¦k == 150¦k > n // 2¦n % 2 == 0»",
        "t(n - k) for k in range(«1¦2», n, «1¦2¦3») if [true, false, n > 200, true][k % «4¦4¦3¦5»]",
        "t(n - k) for k in 1..n if any(«k % 4 == r¦gcd(k - 90, r) > 1¦k % r == 1¦(k + r) % 7 == 0» for r in [2, 3])",
        "t(n - «k¦k¦r - 1») for k in 1..n for r in [«k % 3¦k - 1¦k * k % 5»] if r in {0, 2}",
        "t(n - k) for k in 1..n if (k * 2**«3¦50¦55») % 3 in {1}",
    ];
    let question = "«[grundy(t(n)) for n in 0..300]¦[misere_grundy(t(n * 37 % 301)) for n in 1..300]¦[grundy(t(300 - n)) for n in 0..300]»";
    assert!(compare_with_plain_solver(60, "t(n)", &rules, question) >= 30);
}

#[test]
fn random_lists_agree_with_the_plain_solver() {
    let rules = [
        "t([«0¦x[j] // 2¦x[j] * x[j - 1] // 2» if j in {i, i + «1¦2»} else x[j] for j in indices(x)]) for i in 0..4 if x[i:i+2] == [1, 1]",
        "t([c * («0¦0¦c // 2» if j == i else «1¦1¦c % 2») for j, c in enumerate(x)]) for i, d in enumerate(x) if i < 6 and d > 0 and x[i - «1¦d»] > 0",
        "t(replace(«x¦x[:4][::-1] + x[4:]¦x[1:4] + x[:1] + x[4:]», i, 0)) for i in «0..3¦[0]» if x[i] > 0 and «true¦x[-1] > 0»",
        "t(y) for i in 1..len(x)-1 for y in [replace(x, i, 0)] if «x[i] > y[i - 1]¦y[i] < x[i]¦x[i] // x[i - 1] > 0» if i % 3 == 0",
        "t(x[:i] + [0] * x[i] + x[i+«1¦x[i]»:]) for i in range(0, len(x) - 2, 4) if x[i] > 0",
    ];
    let question = "«grundy¦misere_grundy»(t(«[1] * 12¦[1, 1, 0] * 4¦[2, 1, 1, 0] * 3»))";
    assert!(compare_with_plain_solver(50, "t(x)", &rules, question) >= 25);
}

#[test]
fn random_strings_agree_with_the_plain_solver() {
    let rules = [
        "t(x[:i] + «'..'¦'.o'¦'.'¦'.' + x[i + 1]¦x[i + 1] + '.'» + x[i+2:]) for i in 0..4 if x[i:i+2] == «'xx'¦'xo'»",
        "t(replace(x, i, «'.'¦'o'¦''¦'..'»)) for i in «[0, 3, 6]¦[0, 5]» if x[i:i+1] == 'x' and «x[i - 1] < x[i]¦'o' not in x[i:i+3]¦len(x) < 14»",
        "t(join([«'.'¦'é'» if j == i else c for j, c in enumerate(x)])) for i, d in enumerate(x) if i < 6 and d «== 'x'¦in 'xo'» and x[i - 1] == d",
    ];
    let question = "«grundy¦misere_grundy»(t(«'x' * 12¦'xxo' * 4¦'xo.x' * 3»))";
    assert!(compare_with_plain_solver(40, "t(x)", &rules, question) >= 25);
}

#[test]
fn random_sets_agree_with_the_plain_solver() {
    let rules = [
        "t({y for y in S if «y != x¦y not in {x, x + 1}¦y < x or y > x + 2¦y != x and (y != 3 or 4 in S)»}) for x in S if x + «1¦2» in S",
        "t(«{x, x + 1} xor S¦(S - {x, x + 1}) | ({x + 1} & S)¦S & set(0..x-1)») for x in 0..11 if «{x, x + 1} <= S¦len({x, x + 1} - S) == 0»",
    ];
    let question = "«grundy¦misere_grundy»(t(set(«0..11¦1..12»)))";
    assert!(compare_with_plain_solver(30, "t(S)", &rules, question) >= 25);
}

/// Every heap but 0 has the one option 0.
#[test]
fn an_option_that_ignores_the_loop_lies_on_no_line() {
    assert_value("t(0) for k in 1..x", "100", 1);
}

/// The guard holds of the multiples of 3, so the value is a third of the heap.
#[test]
fn a_guard_that_doubles_with_each_definition_is_not_opened_for_ever() {
    let doubling = |level: usize| format!("  f{level}(a): f{}(a + a)\n", level + 1);
    let definitions: String = (0..40).map(doubling).collect();
    let yaml = format!(
        "define:\n{definitions}  f40(a): a % 3 == 0
games:\n  t(n): {{moves: t(n - k) for k in 1..n if f0(k)}}\nclaim: grundy(t(7)) == 2"
    );
    assert_eq!(check_with_effort(&yaml, 0.2)["verdict"], "proved");
}
