//! Nothing in a printed proof is unchecked: its steps are proved as lemmas, and its laws run against brute force.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use quickcheck::Gen;
use serde_json::Value;

use crate::support::{Folder, assert_has, check_all};

/// Enough to prove the examples. The tests beside each proof take a share of it.
const EFFORT: f64 = 0.05;
const LEAST_EFFORT: f64 = 0.002;
const SEED: u64 = 19;
const RANDOM_GAMES: usize = 16;

fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("{value} is no string"))
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// An expression in pieces, of which each name is one.
fn pieces(expression: &str) -> Vec<&str> {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    let pieces = expression
        .as_bytes()
        .chunk_by(|a, b| is_in_name(a) == is_in_name(b));
    pieces
        .map(|piece| std::str::from_utf8(piece).unwrap())
        .collect()
}

fn variables_of(position: &str) -> Vec<&str> {
    let pieces = pieces(position);
    let is_variable =
        |pair: &&[&str]| pair[0].starts_with(char::is_alphabetic) && !pair[1].starts_with('(');
    pieces
        .windows(2)
        .filter(is_variable)
        .map(|pair| pair[0])
        .collect()
}

/// The expression, in the variables of an option.
fn after_move(expression: &str, variables: &[&str]) -> String {
    let renamed = |piece: &str| match variables.iter().position(|name| *name == piece) {
        Some(place) => format!("state(part)[{place} - {}]", variables.len()),
        None => piece.to_owned(),
    };
    pieces(expression).into_iter().map(renamed).collect()
}

/// What a law of the JSON promises of each position in its region.
fn promises(law: &Value, variables: &[&str]) -> Vec<String> {
    let position = text(&law["position"]);
    let mut promises = vec![text(&law["law"]).to_owned()];

    let places: Vec<&str> = items(&law["measure"]).iter().map(text).collect();
    let measure = format!("[{}]", places.join(", "));
    let [later, twin, stays] =
        [&measure, position, text(&law["region"])].map(|each| after_move(each, variables));
    let is_alike =
        format!("len(state(part)) == len(state({position})) and same(part, {twin}) and ({stays})");
    promises.push(format!(
        "all({later} < {measure} for option in options({position}) for part in parts(option) if {is_alike})"
    ));

    let outcome = if text(&law["law"]).contains("misere_") {
        "misere_outcome"
    } else {
        "outcome"
    };
    let before = |later: String, case: &Value| {
        let (when, to) = (text(&case["when"]), text(&case["to"]));
        format!(
            "(({to}) in options({position}) and {outcome}({to}) == P) if ({when}) else ({later})"
        )
    };
    if !law["moves"].is_null() {
        let wins = items(&law["moves"])
            .iter()
            .rev()
            .fold(format!("is_terminal({position})"), before);
        promises.push(format!("{outcome}({position}) == N implies ({wins})"));
    }
    promises
}

/// Runs a law, its measure and its moves on all small positions, by the mex rule alone.
fn assert_law_is_right(folder: &Folder, file: &str, law: &Value) {
    let position = text(&law["position"]);
    let variables = variables_of(position);
    // Sums are solved whole, so their heaps stay small.
    let side = [0, 16, 12, 5, 3][variables.len().min(4)];
    let loops: Vec<String> = variables
        .iter()
        .map(|name| format!("for {name} in 0..{side}"))
        .collect();
    let exists = match position.starts_with("chomp_rows") {
        true => format!("{} > 0", variables.join(" >= ")),
        false => "true".to_owned(),
    };
    let cases = format!(
        "{} if {exists} if ({})",
        loops.join(" "),
        text(&law["region"])
    );
    for promise in promises(law, &variables) {
        let failures = format!("[[{}] {cases} if not ({promise})]", variables.join(", "));
        let ran = folder.run(&["eval", &failures, "--with", file, "--from", "definition"]);
        assert_eq!(ran.out.trim(), "[]", "{promise}\n{law:#}\n{}", ran.err);
    }
}

/// Checks all that `proof` prints of a file, and returns the laws.
fn checked_laws(folder: &Folder, file: &str, effort: f64) -> Vec<Value> {
    let flag = format!("--effort={effort}");
    let report = folder.run(&["check", file, &flag, "--json"]).json();
    assert!(!report.to_string().contains("INTERNAL"), "{report:#}");
    let is_proved = |lemma: &&Value| lemma["verdict"] == "proved";
    let proved: Vec<&Value> = items(&report["lemmas"]).iter().filter(is_proved).collect();
    if proved.is_empty() {
        return Vec::new();
    }

    let steps = folder.run(&["proof", file, &flag, "--format", "yaml"]).out;
    // Most steps need little work, and the tests beside each proof would take all that they are given.
    let checked = check_all(&steps, LEAST_EFFORT);
    folder.write("steps.yaml", &steps);
    for step in checked.iter().filter(|step| !is_proved(step)) {
        let ran = folder.run(&["check", "steps.yaml", &flag, "--only", text(&step["name"])]);
        assert_eq!(ran.status, 0, "{}\nin\n{steps}", ran.out);
    }
    assert_eq!(steps.matches("expect: proved").count(), checked.len());
    for lemma in &proved {
        assert!(
            checked.iter().any(|step| step["name"] == lemma["name"]),
            "{lemma}"
        );
    }

    let mut seen = BTreeSet::new();
    let laws = proved
        .iter()
        .flat_map(|lemma| items(&lemma["proof"]["laws"]));
    let laws: Vec<Value> = laws
        .filter(|law| seen.insert(law.to_string()))
        .cloned()
        .collect();
    for law in &laws {
        assert_law_is_right(folder, file, law);
    }
    laws
}

fn lemma_files(folder: &str) -> Vec<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("lemmas")
        .join(folder);
    let paths = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file()).collect()
}

fn laws_in(folder: &str) -> Vec<Value> {
    let of_file = |path: &PathBuf| checked_laws(&Folder::new(), path.to_str().unwrap(), EFFORT);
    lemma_files(folder).iter().flat_map(of_file).collect()
}

#[test]
fn the_steps_of_the_classics_are_proved() {
    assert!(
        laws_in("classics")
            .iter()
            .any(|law| law["moves"].is_array())
    );
}

#[test]
fn the_steps_of_the_notes_are_proved() {
    assert!(!laws_in("notes").is_empty());
}

/// The laws of one game, which is given by its heading and its keys.
fn laws_of(heading: &str, keys: &str, claim: &str, effort: f64) -> Vec<Value> {
    let domains: Vec<String> = variables_of(heading)
        .iter()
        .map(|name| format!("{name}: 0.."))
        .collect();
    let yaml = format!(
        "games:\n  {heading}:\n    {keys}\nfor: {{{}}}\nclaim: {claim}\n",
        domains.join(", ")
    );
    println!("{yaml}");
    checked_laws(&Folder::with("game.yaml", yaml), "game.yaml", effort)
}

#[test]
fn the_games_of_a_course_have_short_strategies() {
    let games = [
        (
            "g(n)",
            "moves: g(n - k) for k in {1, 3, 4} if k <= n",
            "outcome(g(n)) == P iff n % 7 in {0, 2}",
            3,
        ),
        (
            "g(n, k)",
            "moves: g(n - j, k) for j in 1..min(n, k)",
            "outcome(g(n, k)) == P iff n % (k + 1) == 0",
            1,
        ),
        (
            "g(n)",
            "moves: g(n - k) for k in 1..min(n, 3)",
            "misere_outcome(g(n)) == P iff n % 4 == 1",
            1,
        ),
        (
            "g(n)",
            "moves: g(n + k) for k in 1..3\n    wins: n >= 12",
            "outcome(g(n)) == P iff n < 12 and n % 4 == 3",
            1,
        ),
        (
            "g(a, b)",
            "moves:\n      - g(k, a - k) for k in 1..a-1\n      - g(k, b - k) for k in 1..b-1",
            "a == 0 or b == 0 or (outcome(g(a, b)) == P iff a % 2 == 1 and b % 2 == 1)",
            2,
        ),
        (
            "g(n, q)",
            "moves: g(n - k, k) for k in 1..min(n, q)",
            "outcome(g(n, q)) == P iff n == 0 or q < low_bit(n)",
            1,
        ),
        (
            "g(x, y)",
            "moves:\n      - g(x - 2*k, y + k) for k in 1..x//2\n      - g(x + k, y - 2*k) for k in 1..y//2",
            "outcome(g(x, y)) == P iff abs(x - y) <= 1",
            2,
        ),
    ];
    for (heading, keys, claim, most_cases) in games {
        let laws = laws_of(heading, keys, claim, 0.3);
        let cases = items(&laws.last().expect("the claim is proved")["moves"]).len();
        assert!((1..=most_cases).contains(&cases), "{laws:#?}");
    }
}

#[test]
fn the_classical_games_have_their_strategies() {
    let claims = [
        (
            "outcome(nim(a, b, c)) == P iff a xor b xor c == 0 for a in 0.. for b in 0.. for c in 0..",
            3,
        ),
        (
            "outcome(chomp_rows(a, b)) == P iff a == b + 1 for a in 1.. for b in 1..a",
            3,
        ),
        (
            "outcome(fibonacci_nim(n, q)) == P iff q < min(zeckendorf(n)) for n in 1.. for q in 1..",
            1,
        ),
        (
            "outcome(wythoff(a, b)) == P iff a == floor_phi(b - a) for b in 0.. for a in 0..b",
            5,
        ),
    ];
    let folder = Folder::with("empty.yaml", "claim: 1 == 1");
    for (claim, most_cases) in claims {
        let report = folder
            .run(&["try", claim, "--from=definition", "--json"])
            .json();
        let laws = items(&report["lemmas"][0]["proof"]["laws"]);
        let law = laws.last().expect("the claim is proved");
        assert!(
            (1..=most_cases).contains(&items(&law["moves"]).len()),
            "{law:#}"
        );
        assert_law_is_right(&folder, "empty.yaml", law);
    }
}

#[test]
fn the_steps_of_random_games_are_proved() {
    let mut dice = Gen::from_size_and_seed(8, SEED);
    let mut pick = |choices: &[usize]| *dice.choose(choices).unwrap();
    let mut strategies = 0;
    for _ in 0..RANDOM_GAMES {
        let (least, spread, kept) = (pick(&[1, 2, 3]), pick(&[0, 1, 2, 3]), pick(&[0, 0, 1, 2]));
        let most = least + spread;
        let guard = ["", " if n % 2 == 0 or k % 2 == 1", " if k != 2"][pick(&[0, 0, 1, 2])];
        let keys = format!("moves: g(n - k) for k in {least}..{most} if n - k >= {kept}{guard}");
        let result = [
            "outcome(g(n)) == P",
            "misere_outcome(g(n)) == P",
            "grundy(g(n)) == 0",
        ][pick(&[0, 1, 2])];
        // A winning move is one to a P-position, so this holds of every game, and its proof needs the game's law.
        let claim = format!(
            "({result}) iff all(not {} for option in options(g(n)))",
            result.replace("g(n)", "option")
        );
        let claim = match result.starts_with("misere") {
            true => format!("is_terminal(g(n)) or ({claim})"),
            false => claim,
        };
        let laws = laws_of("g(n)", &keys, &format!("'{claim}'"), EFFORT);
        strategies += laws.iter().filter(|law| law["moves"].is_array()).count();
    }
    assert!(
        2 * strategies >= RANDOM_GAMES,
        "only {strategies} strategies with seed {SEED}"
    );
}

#[test]
fn nim_has_its_witness() {
    let folder = Folder::new();
    let claim = "grundy(nim(heaps)) == xor(heaps) for heaps in lists(0..)";
    let steps = folder.run(&[
        "proof",
        claim,
        "--from=definition",
        "--effort=0.05",
        "--format=yaml",
    ]);
    assert_has(&steps.output(), "heaps[i] & top_bit(xor(heaps) xor t) != 0");
}

#[test]
fn files_share_their_steps_unless_a_name_has_two_meanings() {
    let file = |name: &str, most: u32| {
        format!(
            "games:\n  {name}(n):\n    moves: {name}(n - k) for k in 1..min(n, {most})\n\
             name: law\nfor: {{n: 0..}}\nclaim: grundy({name}(n)) == n % {}\n",
            most + 1
        )
    };
    let folder = Folder::with("a.yaml", file("take", 2));
    folder.write("same.yaml", file("take", 2));
    folder.write("other.yaml", file("grab", 3));
    folder.write("clash.yaml", file("take", 3));
    let steps =
        |other: &str| folder.run(&["proof", "a.yaml", other, "--effort=0.05", "--format=yaml"]);
    for other in ["same.yaml", "other.yaml"] {
        let checked = check_all(&steps(other).output(), EFFORT);
        assert!(checked.len() >= 10 && checked.iter().all(|step| step["verdict"] == "proved"));
    }
    steps("clash.yaml").assert_ends(2, "`take` has two meanings");
}
