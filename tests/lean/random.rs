//! Seeded random games and expressions. `MEXCHECK_TEST_SEED=N` gives others.

use std::fs;

use quickcheck::Gen;
use tempfile::TempDir;

use crate::project::{Project, mexcheck};

struct Dice(Gen);

/// What stands for `{name}` in a pattern. A choice may hold further names.
const CHOICES: &[(&str, &[&str])] = &[
    ("{c}", &["1", "2", "3", "4", "5"]),
    ("{m}", &["2", "3", "4"]),
    (
        "{play}",
        &[
            "grundy",
            "outcome",
            "outcome",
            "misere_outcome",
            "misere_grundy",
        ],
    ),
    (
        "{guard}",
        &[
            "k % {m} == 1",
            "k % 2 == n % 2",
            "k <= {c}",
            "2*k <= n",
            "k == top_bit(k)",
            "k & 1 == 1",
            "k in [{c}, {c}, 6]",
        ],
    ),
    (
        "{heap move}",
        &[
            "g(n - k) for k in 1..n if {guard}",
            "g(n - k) for k in 1..min(n, {c})",
            "g(n - k) for k in [{c}, {c}] if k <= n",
            "g(n - 2) if n % {m} == 0 and n > 0",
            "g(0) if n % {m} == 1",
        ],
    ),
    (
        "{board move}",
        &[
            "g(x - k, y) for k in 1..min(x, {c})",
            "g(x, y - k) for k in 1..min(y, {c})",
            "g(x, m) for m in 0..y-1",
            "g(x - 1, y - 1) if x > 0 and y > 0",
            "g(x - 2, y + 1) if x > 1",
            "g(y, x - 1) if x > y",
        ],
    ),
    (
        "{ending}",
        &[
            "about: No ending.",
            "about: No ending.",
            "loses: n == {c}",
            "wins: n == 0",
            "draws: n == {c}",
        ],
    ),
    ("{atom}", &["x", "y", "{c}", "(x - {c})", "(1 - {m})"]),
    (
        "{number}",
        &[
            "{atom}",
            "{atom}",
            "({number} - {number})",
            "({number} * {atom})",
            "({number} // {m})",
            "({number} % {m})",
            "({number} // (2*y - 3))",
            "({number} % (2*x - 3))",
            "(abs({number}) xor x)",
            "(y | {c} & x)",
            "(x << {m} >> y)",
            "min({number}, {atom})",
            "({atom} if {truth} else {number})",
            "{list}[-1]",
            "sum({list})",
            "max({list})",
            "mex({list})",
            "len(set({list}))",
            "ceil({number} / {m})",
            "count(k > {atom} for k in {list})",
            "gcd({atom}, {atom})",
            "popcount(x + {c})",
            "low_bit(y + {c})",
            "bit_length(x)",
            "isqrt(x*y)",
            "{atom}**{m}",
        ],
    ),
    (
        "{truth}",
        &[
            "{number} < {atom}",
            "{atom} <= {atom} != {atom}",
            "{atom} in {list}",
            "not {truth}",
            "{list} < {list}",
            "({truth} or {truth})",
            "({truth} implies x == y)",
            "all(k != {atom} for k in {atom}..{atom})",
            "set({list}) <= set({list})",
        ],
    ),
    (
        "{list}",
        &[
            "[{atom}, {number}]",
            "({list} + [{atom}])",
            "sorted({list})",
            "reversed({list})",
            "[k - x for k in 0..y]",
            "([x] + {list}[{atom}:{atom}])",
            "replace({list}, 0, {atom})",
            "sorted(set({list}) | set(x..y))",
        ],
    ),
];

impl Dice {
    fn new() -> Dice {
        let seed = std::env::var("MEXCHECK_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
        Dice(Gen::from_size_and_seed(1, seed))
    }

    /// Past a few choices it takes only the first of each kind, so that it comes to an end.
    fn fill(&mut self, pattern: &str) -> String {
        const FREE_CHOICES: usize = 14;
        let mut text = pattern.to_owned();
        for made in 0.. {
            let first = CHOICES
                .iter()
                .filter_map(|each| Some((text.find(each.0)?, each)))
                .min();
            let Some((_, (name, choices))) = first else {
                break;
            };
            let may_nest = choices.iter().any(|choice| choice.contains(name));
            let open = if may_nest && made > FREE_CHOICES {
                &choices[..1]
            } else {
                choices
            };
            text = text.replacen(name, self.0.choose(open).unwrap(), 1);
        }
        text
    }
}

const HEAP_GAME: &str =
    "games:\n  g(n):\n    moves:\n      - {heap move}\n      - {heap move}\n    {ending}\n";
const BOARD_GAME: &str =
    "games:\n  g(x, y):\n    moves:\n      - {board move}\n      - {board move}\n";

/// What mexcheck prints, if it succeeds.
fn printed(arguments: &[&str]) -> Option<String> {
    let output = mexcheck(arguments);
    output
        .status
        .success()
        .then(|| String::from_utf8(output.stdout).unwrap())
}

#[test]
fn lean_accepts_the_laws_of_random_games() {
    let (mut dice, folder) = (Dice::new(), TempDir::new().unwrap());
    let lemmas = folder.path().join("lemmas");
    fs::create_dir(&lemmas).unwrap();
    for index in 0..24 {
        let (game, question) = match index % 3 {
            0 => (BOARD_GAME, "{play}(g(x, y)) for x in 0.. for y in 0.."),
            _ => (HEAP_GAME, "{play}(g(n)) for n in 0.."),
        };
        let path = folder.path().join(format!("game-{index}.yaml"));
        fs::write(&path, dice.fill(game)).unwrap();
        let guess = [
            "guess",
            &dice.fill(question),
            "--with",
            path.to_str().unwrap(),
        ];
        let lemma = lemmas.join(format!("guess-{index}.yaml"));
        // A guess may be false far out.
        if let Some(guessed) = printed(&guess) {
            fs::write(&lemma, guessed).unwrap();
            if printed(&["check", lemma.to_str().unwrap(), "--effort", "0.2"]).is_none() {
                fs::remove_file(&lemma).unwrap();
            }
        }
    }
    let project = Project::export(&[lemmas.to_str().unwrap(), "--effort", "0.2"]);
    assert!(project.theorems().len() >= 10, "{:#?}", project.reasons());
    project.accepted();
}

/// This tests the translation: Lean computes each value from the exported text, and must find mexcheck's.
#[test]
fn lean_computes_the_values_that_mexcheck_does() {
    let (mut dice, folder) = (Dice::new(), TempDir::new().unwrap());
    let mut count = 0;
    let mut write = |name: String, games: String, lists: Vec<String>| {
        let path = folder.path().join(name);
        fs::write(&path, &games).unwrap();
        let mut text = games + "lemmas:\n";
        for list in lists {
            // A game with `wins` has no value, and a list may have no last item.
            if let Some(values) = printed(&["eval", &list, "--with", path.to_str().unwrap()]) {
                count += 1;
                text += &format!(
                    "  - name: values-{count}\n    claim: '{list} == {}'\n",
                    values.trim()
                );
            }
        }
        fs::write(&path, text).unwrap();
    };
    let plays = ["grundy", "outcome", "misere_grundy", "misere_outcome"];
    for index in 0..4 {
        let of_heaps = plays.map(|play| format!("[{play}(g(n)) for n in 0..14]"));
        write(
            format!("heap-{index}.yaml"),
            dice.fill(HEAP_GAME),
            of_heaps.into(),
        );
        let of_sums =
            plays.map(|play| format!("[{play}(g(x, y) + g(1, 1)) for x in 0..3 for y in 0..2]"));
        write(
            format!("board-{index}.yaml"),
            dice.fill(BOARD_GAME),
            of_sums.into(),
        );
    }
    let over_a_grid = [
        "[{number} for x in 0..2 for y in 0..2]",
        "[{truth} for x in 0..2 for y in 0..2]",
    ];
    let expressions = (0..60)
        .map(|index| dice.fill(over_a_grid[index % 2]))
        .collect();
    write(
        "expressions.yaml".to_owned(),
        dice.fill(HEAP_GAME),
        expressions,
    );

    let project = Project::export(&[folder.path().to_str().unwrap()]);
    assert_eq!(project.reasons(), [""; 0]);
    assert!(project.theorems().len() >= 70);
    project.accepted();
}
