//! Each fast path and each library theorem gives what the plain solver gives.

use quickcheck::Gen;

use crate::support::{Folder, MEXCHECK, Ran, assert_has, assert_values};

const SEED: u64 = 7;

/// Fills each `«a¦b¦c»` with one of its choices.
fn fill(template: &str, dice: &mut Gen) -> String {
    let Some((before, rest)) = template.split_once('«') else {
        return template.to_owned();
    };
    let (choices, after) = rest.split_once('»').unwrap();
    let choices: Vec<&str> = choices.split('¦').collect();
    let choice = *dice.choose(&choices).unwrap();
    format!("{before}{choice}{}", fill(after, dice))
}

/// Returns how many of the games had values, and so compared more than two errors.
pub fn compare_with_plain_solver(
    count: usize,
    heading: &str,
    rules: &[&str],
    question: &str,
) -> usize {
    let mut dice = Gen::from_size_and_seed(1, SEED);
    let compare = |_: &usize| {
        let rule_count = *dice.choose(&[1, 2, 2, 3]).unwrap();
        let rules: String = (0..rule_count)
            .map(|_| format!("\n      - {}", fill(dice.choose(rules).unwrap(), &mut dice)))
            .collect();
        let yaml = format!("games:\n  {heading}:\n    moves:{rules}");
        let question = fill(question, &mut dice);
        let folder = Folder::with("a.yaml", &yaml);
        let [fast, plain] = ["on", "off"].map(|switch| {
            let mut command = folder.command(MEXCHECK, &["eval", &question, "--with", "a.yaml"]);
            command.env("MEXCHECK_FAST_PATHS", switch);
            Ran::of(command)
        });
        assert_eq!(
            (fast.status, &fast.out),
            (plain.status, &plain.out),
            "{yaml}\n{question}\n{}{}",
            fast.err,
            plain.err
        );
        fast.status == 0
    };
    (0..count).filter(compare).count()
}

#[test]
fn lines_of_one_heap() {
    let rules = [
        "t(n - k) for k in «1¦2¦n // 3 + 1»..«n¦n // 2¦n - 1¦min(n, 70)¦n + 1»",
        "t(n - k) for k in 1..n if «k¦k * n¦k + n¦k * k» % «2¦3¦7» «== 0¦< 2¦!= 1»",
        "t(n - k) for k in 1..n if «k != 40¦k % 2 == 0 or k == 77¦k % (3 + n // 150) == 1¦2*k < n»",
        "t(m) for m in range(n % «1¦5», n, «1¦3»)",
        "t(n - d*k) for d in 1..2 for k in 1..n // «2¦5»",
        "t(n - «1¦3») if n > 2",
        "t(n // 2) + t(n // 3) if n > 0",
        "t(n + 1) if n == «200¦900»",
    ];
    let question = "«[grundy(t(n)) for n in 0..400]¦[grundy(t(n * 37 % 401)) for n in 1..400]¦[grundy(t(400 - n)) for n in 0..400]»";
    assert!(compare_with_plain_solver(60, "t(n)", &rules, question) >= 35);
}

#[test]
fn formulas_that_are_not_linear() {
    let rules = [
        "t(n - k * k) for k in 1..«n¦isqrt(n)¦20» if k * k «<=¦<¦!=» n",
        "t(n - k) for k in 1..n if «n % k == 0¦k & n == 0¦popcount(k) == 2¦is_square(k)¦n // (k - 50) > 1»",
        "t(n - k) for k in 1..n if «k == 7 or n % (k - 7) == 0¦(k * k * 2**40) % 7 < 3¦k**14 % 5 == 1»",
        "t(«k // 2¦k % 17¦min(k, 30) - 1») + t((n - k) // «2¦3») for k in 1..n-1",
        "t(k // 2 if k % 3 == 0 else «n - k¦abs(k - 1)¦k - 2») for k in 1..n",
    ];
    let question = "[«grundy¦grundy¦birthday»(t(«n¦n * 37 % 61¦60 - n»)) for n in 0..«24¦30»]";
    assert!(compare_with_plain_solver(50, "t(n)", &rules, question) >= 15);
}

#[test]
fn lines_of_lists() {
    let rules = [
        "t(replace(xs, «i¦i - 3¦i + 1», m)) for i in indices(xs) for m in «0¦xs[i] // 2»..xs[i]-1",
        "t(replace(replace(xs, i, xs[i] - k), i - 1, xs[i - 1] + «k¦2 * k¦0»)) for i in 1..2 for k in 1..xs[i]",
        "t(replace(replace(xs, 0, «-k¦2**20 * k¦2**62 * k»), 0, xs[0] - k)) for k in 1..xs[0]",
        "t(replace([xs[0] - k] + xs[1:], -1, xs[2] - «k¦0»)) for k in 1..min(xs[0], xs[2]) + «0¦0¦1»",
        "t(xs[:i] + [xs[i] - k] + xs[i+1:]) for i in indices(xs) for k in 1..min(xs[i], «1¦2¦9»)",
    ];
    let question = "[«grundy¦misere_grundy»(t([a, 3, 5 - a])) for a in 0..5]";
    assert!(compare_with_plain_solver(50, "t(xs)", &rules, question) >= 15);
    // An item outgrows its field of the key along the line.
    let wide = ["t(replace(replace(xs, 0, xs[0] - k), 1, xs[1] + k)) for k in 1..xs[0]"];
    let question = "[grundy(t([9, 2**«16¦25» - a] + «[]¦[0]»)) for a in 0..12]";
    assert_eq!(compare_with_plain_solver(8, "t(xs)", &wide, question), 8);
}

/// The sum theorem gives no misère value and no birthday, so these sums are played out.
#[test]
fn sums_of_two_games() {
    let rules = [
        "t(n - k) for k in «1..n¦{1, 3}¦2..3» if k <= n",
        "t(a) + t(n - «1¦2» - a) for a in 0..n-2",
        "«nim(n // 2)¦game([*1, t(n - 1)])¦unordered(*2 + t(n // 3))» if n > 0",
        "t(n + 1) if n == «5¦50¦50¦50»",
    ];
    let question =
        "[«misere_grundy¦birthday»(t(a) + «t(b)¦*b¦t(a)¦t(b) + *1») for a in 0..7 for b in 0..5]";
    assert!(compare_with_plain_solver(40, "t(n)", &rules, question) >= 20);
}

#[test]
fn sums_of_two_games_from_the_definition() {
    let claim = "all(grundy(G + H) == grundy(G) xor grundy(H) for G in games(3) for H in [*40, kayles(6), G])";
    let ran = Folder::new().run(&["eval", claim, "--from", "definition"]);
    assert_has(&ran.output(), "true");
    let yaml = "games:\n  t(n): {moves: t(3 - n)}";
    let question = ["eval", "misere_grundy(t(1) + t(1))", "--with", "a.yaml"];
    let ran = Folder::with("a.yaml", yaml).run(&question);
    assert_has(
        &ran.err,
        "the game has a cycle: t(1) + t(1) -> t(1) + t(2) ->",
    );
}

#[test]
fn takes_from_a_list() {
    let rules = [
        "t(n - d) for d in digits(n, «10¦3») if «d > 0¦0 < d¦d != 0¦1 <= d and d <= 7¦d == 2¦d >= 0»",
        "t(n - k) for k in «{1, 3, 4}¦[5, 2, 2]¦[70, 1]» if «k <= n¦n >= k¦k < n¦n > k¦k != n»",
        "t(n - k) for k in «divisors(n + 1)¦[-1, 2]¦[2, -2**62 - 2**62]» if k <= n if «k > 0¦k != 1¦k < 9»",
        "t(m - k) for m in [n // 2] for k in [1, 2] if k <= m",
        "t(n - k) for k in [j * j for j in 1..isqrt(n)]",
    ];
    let question = "[«grundy¦misere_grundy¦birthday»(t(«n¦n * 37 % 401¦400 - n»)) for n in 0..400]";
    assert!(compare_with_plain_solver(60, "t(n)", &rules, question) >= 30);
}

#[test]
fn lines_in_the_plane() {
    let rules = [
        "t(a - k, b) for k in 1..«a¦a // 2¦min(a, b)»",
        "t(a, m) for m in «0¦b // 2»..b-1",
        "t(a - k, b - «k¦2*k») for k in 1..min(a, b // «1¦2»)",
        "t(a - k, b + k) for k in 1..a if b + k < «45¦60»",
        "t(a - 1, m) for m in 0..«b¦30» if a > 0",
    ];
    let question =
        "[«grundy¦misere_grundy»(t(«a¦40 - a», «b¦40 - b»)) for a in 0..40 for b in 0..40]";
    assert!(compare_with_plain_solver(40, "t(a, b)", &rules, question) >= 25);
}

#[test]
fn boards_that_are_sets() {
    let rules = [
        "t(S - {x, x + «1¦4¦5»}, w) for x in S if x + «1¦4» in S",
        "t(S - T, w) for x in 0..70 for T in [{x, x + 1, x + w}] if T <= S",
        "t(S - {x}, w) for x in S if «x - 1 not in S¦all(x + d in S for d in [1, 2])¦len(S) % 2 == 0¦12 % (x - 3) == 0»",
        "t(S xor {x, x - «1¦w»}, w) for x in S if x >= «0¦4» and x % 3 == 0",
        "t((S - {x}) | {x + 1}, w) for x in S if x + 1 not in S and x < «2¦13»",
        "t(S - {x, x + 1, x + 2}, «w¦w - w % 2») for x in S if x + 2 in S",
    ];
    let question = "«grundy¦misere_grundy»(t(set(«0..12¦1..12¦58..69¦range(0, 24, 2)»), 4))";
    assert!(compare_with_plain_solver(70, "t(S, w)", &rules, question) >= 40);
    // The set is too large for a word, and each move takes many members.
    let long = ["t(S - set(x..x+20), w) for x in S if x + 20 in S and x % 8 == 0"];
    assert_eq!(
        compare_with_plain_solver(2, "t(S, w)", &long, "grundy(t(set(0..«63¦64¦70»), 4))"),
        2
    );
}

#[test]
fn boards_that_are_lists() {
    let rules = [
        "t(xs[:i] + [0, «0¦1¦xs[i - 1] // 2»] + xs[i+2:]) for i in 0..len(xs)-2 if xs[i] «== 1¦>= 1¦== xs[i + 1] == 1»",
        "t(replace(xs, i, xs[i] - 1)) for i in indices(xs) if «xs[i] > 0 and xs[i - 1] == 0¦xs[i:i+2] == [1, 1]¦xs[i + 1] > 0¦i == 3»",
        "t(replace(replace(xs, i, 0), i - 1, m)) for i in 1..len(xs)-1 if xs[i] > 0 and xs[i - 1] > 0 for m in 0..xs[i - 1]-1",
        "t(xs[:i] + xs[i+1:i+3] + [«0¦xs[i]»] + xs[i+3:]) for i in 0..len(xs)-3 if xs[i] > xs[i + 1] + xs[i + 2]",
        "t(xs[:i] + xs[i+2:]) for i in 0..3 if xs[i:i+2] == [1, 1]",
        "t(replace(xs, i, 0)) for i, x in enumerate(xs) if x > 0 and i % 4 == 0",
    ];
    let question = "«grundy¦misere_grundy»(t(«[1] * 12¦[1, 1, 0] * 4¦[2, 1, 1, 0, 1, 1] * 2»))";
    assert!(compare_with_plain_solver(70, "t(xs)", &rules, question) >= 35);
}

#[test]
fn a_broken_requirement_is_still_reported() {
    let yaml = "games:\n  t(n):\n    requires: n != 33\n    moves: t(n - k) for k in 1..n // 2";
    let ran = Folder::with("a.yaml", yaml).run(&["eval", "grundy(t(500))", "--with", "a.yaml"]);
    assert_has(&ran.err, "t(33) is not a position");
}

#[test]
fn theorems_give_the_values_and_the_winning_moves_of_the_definition() {
    for (position, cases) in [
        ("nim(xs)", "for xs in lists(0..4, 0..3)"),
        ("*a + nim(b, 1)", "for a in 0..3 for b in 0..3"),
        ("laskers_nim(n)", "for n in 0..12"),
        ("wythoff(a, b)", "for a in 0..40 for b in 0..40"),
        ("euclid(a, b)", "for a in 1..30 for b in 1..30"),
        ("fibonacci_nim(n, q)", "for n in 0..40 for q in 0..n+1"),
        (
            "moore_nim(k, xs)",
            "for k in 1..3 for xs in lists(0..3, 0..4)",
        ),
        ("staircase_nim(xs)", "for xs in lists(0..3, 0..4)"),
        ("welter(S)", "for S in subsets(0..7)"),
        ("turning_turtles(S) + *1", "for S in subsets(1..6)"),
        ("mock_turtles(S)", "for S in subsets(1..7)"),
        ("ruler(S)", "for S in subsets(1..7)"),
        (
            "cram_on(c, S)",
            "for c in [1, 3, 4] for S in subsets(0..10, 7..)",
        ),
        ("cram_on(c, {x * 3 // 2 for x in 0..13})", "for c in 1..20"),
        (
            "cram_on(17, {0, 15, 16, 17, 18, 33, 34, 35} | {x, x + 17})",
            "for x in 0..150",
        ),
        ("node_kayles(5, E)", "for E in graphs(5)"),
        (
            "node_kayles(3, set(E))",
            "for E in lists(lists(0..2, 2), 0..3)",
        ),
        (
            "graph_chomp(3, set(E))",
            "for E in lists(lists(0..2, 2), 0..3)",
        ),
        ("hackenbush(E)", "for E in lists(lists(0..3, 2), 0..3)"),
    ] {
        let question = format!(
            "G, grundy(G), outcome(G), winning_moves(G), misere_grundy(G), misere_winning_moves(G) {cases}"
        );
        let question = question
            .replace("(G)", &format!("({position})"))
            .replacen('G', position, 1);
        let [by_theorem, by_definition] = ["theorems", "definition"].map(|basis| {
            Folder::new()
                .run(&["table", &question, "--from", basis])
                .output()
        });
        let differs = by_theorem
            .lines()
            .zip(by_definition.lines())
            .find(|(one, other)| one != other);
        assert_eq!(differs, None, "{position}");
    }
}

#[test]
fn exam_sized_positions_have_their_textbook_values() {
    assert_values(
        "grundy(mock_turtles({18})) ==> 35
        grundy(ruler({2, 5, 9, 24})) ==> 10
        grundy(staircase_nim([30, 20, 40, 10, 25])) ==> 47
        grundy(hackenbush([[i, i + 1] for i in 0..199])) ==> 200
        grundy(hackenbush([[i, (i + 1) % 41] for i in 0..40])) ==> 1
        grundy(cram(1, 200)) == grundy(dawsons_kayles(200)) ==> true
        grundy(cram(4, 5)) ==> 2
        misere_outcome(nim(10**9, 10**9)) ==> P
        outcome(wythoff(618033988, 999999999)) ==> P",
    );
}

#[test]
fn a_theorem_is_named_and_never_used_from_the_definition() {
    let claim = "grundy(ruler({1000})) == 8";
    assert_has(
        &Folder::new().run(&["try", claim]).output(),
        "assumes coin-turning theorem",
    );
    assert_eq!(
        Folder::new()
            .run(&["try", claim, "--from", "definition", "--timeout", "0.3"])
            .status,
        3
    );
    assert_has(
        &crate::support::errors(
            "games:\n  t(n): {moves: t(0) if n > 0, theorem: {grundy: 7}}\nclaim: true",
        ),
        "unknown key `theorem`",
    );
}

/// Only the first few hundred games have their positions packed into a word.
#[test]
fn the_last_of_many_games_is_a_game_like_the_first() {
    for count in [512, 513, 1024, 1025] {
        let rules = (0..count).map(|i| format!("  g{i}(n): {{moves: g{i}(n - 1) if n > 0}}\n"));
        let ends = Vec::from_iter((0..count).map(|i| format!("g{i}(0)"))).join(", ");
        let sum = format!("g0(2) + g{}(3)", count - 1);
        let yaml = format!(
            "games:\n{}from: definition\nclaim:\n  - len([{ends}]) == {count}\n  \
             - len(parts({sum})) == 2\n  - grundy({sum}) == 1\n",
            String::from_iter(rules)
        );
        assert_eq!(crate::support::check(&yaml)["verdict"], "proved");
    }
}
