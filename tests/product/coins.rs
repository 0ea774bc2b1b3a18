//! Games that turn coins: what the rule proves, and each way in which a game can fall outside it.

use quickcheck::Gen;

use crate::support::{Folder, assert_has, assert_rows, check_with_effort, gist};

const EFFORT: f64 = 0.3;
/// Enough for the rule, and little for the other methods to spend on a false claim.
const LOW_EFFORT: f64 = 0.05;
const SEED: u64 = 7;

/// A row is the game's keys, joined by ` ; `, then ` :: `, the variables, ` :: ` and the claim.
fn file_of(row: &str) -> String {
    let [keys, variables, claim] = Vec::from_iter(row.split(" :: "))[..] else {
        panic!("`{row}` needs three parts");
    };
    let keys = keys.replace(" ; ", "\n    ");
    format!(
        "games:\n  g(H):\n    {keys}\nlemmas:\n  - name: it\n    for: {{{variables}}}\n    \
         claim: {claim}\n    samples: 0\n"
    )
}

fn verdict(row: &str, effort: f64) -> String {
    gist(&check_with_effort(&file_of(row), effort))
}

fn is_unproved(verdict: &str) -> bool {
    verdict.starts_with("tested") || verdict.starts_with("refuted")
}

/// The values are those of Winning Ways, chapter 14.
#[test]
fn classical_games_are_proved_however_they_are_worded() {
    let table = "
        moves: ; - g(H - {h}) for h in H ; - g((H - {h}) xor {m}) for h in H for m in 1..h-1 :: H: subsets(1..) :: grundy(g(H)) == xor(H) ==> proved induction
        moves: g(H xor {h} xor T) for h in H for T in subsets(0..h-1, 0..1) :: H: subsets(0..) :: grundy(g(H)) == xor(h + 1 for h in H) ==> proved induction
        moves: g({a, b} xor H) for b in H for a in 1..b-1 :: H: subsets(1..) :: outcome(g(H)) == P iff xor(x - 1 for x in H) == 0 ==> proved induction
        moves: g(H xor {h, a, b}) for h in H for a in 0..h-1 for b in 0..a-1 :: n: 2.. :: grundy(g({n})) in {2*n - 4, 2*n - 3} ==> proved induction
        moves: g(H xor set(range(a, h + 1))) for h in H for a in 0..h :: H: subsets(0..) :: grundy(g(H)) == xor(low_bit(h + 1) for h in H) ==> proved induction
        requires: all(h >= 1 for h in H) ; moves: g(H xor (a..h)) for h in H for a in 1..h :: k: 0.. :: outcome(g({4*k + 1, 4*k + 3})) == P ==> proved induction
        moves: g((H xor {h - d}) - {h}) for d in 1..2 for h in H if d <= h :: H: subsets(0..) :: grundy(g(H)) == xor(h % 3 for h in H) ==> proved induction
        moves: g(H xor (a..h)) for h in H for a in 1..h :: n: 1.. :: outcome(g(set(1..n))) == N ==> proved induction
        moves: g(H xor {h} xor T) for h in H for T in subsets(1..h-1, 0..1) :: n: 1.. :: outcome(g({1..n})) == P iff n % 4 == 3 ==> proved induction";
    assert_rows(
        table,
        |row| verdict(row, EFFORT),
        |found, wanted| found == wanted,
    );
}

/// Each claim is true of all small sets, and the right side is a case where it is false or undefined.
#[test]
fn a_game_that_breaks_a_side_condition_far_out_is_not_proved() {
    let table = "
        moves: g(H xor {h, m}) for h in H for m in 0..h-1 if m < 900 or m not in H :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> the loop reads another coin: {900, 901}
        moves: g(H xor {h, m if len(H) < 900 else h}) for h in H for m in 0..h-1 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> T reads H: 900 heads
        moves: g((H xor {h, m}) - {900}) for h in H for m in 0..h-1 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> a coin is removed, not turned: {901}
        moves: ; - g(H xor {h, m}) for h in H for m in 0..h-1 ; - g(H xor {h, h + 1}) for h in H if h == 900 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> T reaches above h, and play is endless: {900}
        moves: ; - g(H xor {h, m}) for h in H for m in 0..h-1 ; - g(H xor {1}) for h in H if h == 900 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> T lacks h, and play is endless: {900}
        moves: g(H xor {h, m}) for h in H for m in 0..h-1 if h != 900 or m != 17 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> a lower value is missed: {900}
        moves: ; - g(H xor {h, m}) for h in H for m in 0..h-1 ; - g(H xor {h, 512, 388}) for h in H if h == 900 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> its own value is reached: {900}
        moves: g(H xor {h, m}) for h in H for m in 0..h-1 if h != 900 or 1 // (h - 900) == 0 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> the rule fails: {900}
        moves: g(H xor (a..h)) for h in H for a in 1..h if h != 896 or a != h :: H: subsets(1..) :: grundy(g(H)) == xor(low_bit(h) for h in H) ==> a run is missed: {896}
        moves: g(H xor (a..h)) for h in H for a in 1..h if h != 896 or a != h :: n: 1.. :: grundy(g(set(1..n))) == n xor n // 2 ==> the same, in a row: 896
        requires: 900 not in H ; moves: g(H xor {h, m}) for h in H for m in 0..h-1 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> a place is barred: {900}
        requires: len(H) < 900 ; moves: g(H xor {h, m}) for h in H for m in 0..h-1 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> the requirement is on the whole set: 900 heads
        loses: 900 in H ; moves: g(H xor {h, m}) for h in H for m in 0..h-1 :: H: subsets(0..) :: grundy(g(H)) == xor(H) ==> it has an ending: {900}
        moves: g(H xor {h, m}) for h in H for m in 0..h-1 :: n: 900.. :: misere_outcome(g({n, n + 1})) == N ==> misere play: {900, 901}
        moves: g(H xor {h} xor T) for h in H for T in subsets(1..h-1, 0..1) :: n: 0.. :: grundy(g({0 if n == 10**9 else n + 1})) == (0 if n == 10**9 else n + 1) ==> a head is below the least place: 10**9";
    let is_open = |found: &str, _: &str| is_unproved(found) || found.starts_with("inconclusive");
    assert_rows(table, |row| verdict(row, LOW_EFFORT), is_open);
}

/// For each move, how far to the left of the head its other coins lie.
type Patterns = Vec<Vec<usize>>;

fn mex(values: &[usize]) -> usize {
    (0..).find(|value| !values.contains(value)).unwrap()
}

/// The values of all sets of the first places, as masks, by the mex rule alone.
fn by_brute_force(patterns: &Patterns, places: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for mask in 0..1_usize << places {
        let mut options = Vec::new();
        for head in (0..places).filter(|head| mask >> head & 1 == 1) {
            for pattern in patterns
                .iter()
                .filter(|each| each.iter().all(|&far| far <= head))
            {
                let turned: usize = pattern.iter().map(|far| 1 << (head - far)).sum();
                options.push(values[mask ^ 1 << head ^ turned]);
            }
        }
        values.push(mex(&options));
    }
    values
}

/// The values of lone heads. The first move is not allowed from the place `hole`.
fn lone_values(patterns: &Patterns, places: usize, hole: Option<usize>) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for head in 0..places {
        let allowed = patterns.iter().skip(usize::from(hole == Some(head)));
        let fitting = allowed.filter(|pattern| pattern.iter().all(|&far| far <= head));
        let rest =
            |pattern: &Vec<usize>| pattern.iter().fold(0, |sum, far| sum ^ values[head - far]);
        values.push(mex(&Vec::from_iter(fitting.map(rest))));
    }
    values
}

fn row_of(patterns: &Patterns, hole: Option<usize>, formula: &str) -> String {
    let mut keys = "moves:".to_owned();
    for (index, pattern) in patterns.iter().enumerate() {
        let coins = Vec::from_iter(pattern.iter().map(|far| format!(", h - {far}"))).concat();
        let reach = pattern.iter().max().unwrap_or(&0);
        keys += &format!(" ; - g(H xor {{h{coins}}}) for h in H if h >= {reach}");
        if let (0, Some(hole)) = (index, hole) {
            keys += &format!(" and h != {hole}");
        }
    }
    format!("{keys} :: H: subsets(0..) :: grundy(g(H)) == xor({formula} for h in H)")
}

#[test]
fn random_games_are_proved_just_when_brute_force_agrees() {
    const START: usize = 12;
    const FAR: usize = 700;
    let mut dice = Gen::from_size_and_seed(1, SEED);
    let (mut proved, mut spoilt) = (0, 0);
    for _ in 0..10 {
        let mut pattern =
            || Vec::from_iter((1..=3).filter(|_| *dice.choose(&[true, false]).unwrap()));
        let patterns: Patterns = vec![pattern(), pattern(), pattern()];
        let values = lone_values(&patterns, FAR + 50, None);
        for (mask, value) in by_brute_force(&patterns, 10).into_iter().enumerate() {
            let heads = (0..10).filter(|head| mask >> head & 1 == 1);
            assert_eq!(heads.fold(0, |sum, head| sum ^ values[head]), value);
        }
        let repeats = |period: &usize| (START..FAR).all(|at| values[at] == values[at + period]);
        let Some(period) = (1..=12).find(repeats) else {
            continue;
        };
        let table = &values[..START + period];
        let formula =
            format!("{table:?}[h if h < {START} else {START} + (h - {START}) % {period}]");
        let row = row_of(&patterns, None, &formula);
        assert_eq!(verdict(&row, EFFORT), "proved induction", "{row}");
        proved += 1;

        let changes = |hole: &usize| lone_values(&patterns, FAR + 50, Some(*hole)) != values;
        if let Some(hole) = (FAR..FAR + period).find(changes) {
            let row = row_of(&patterns, Some(hole), &formula);
            let found = verdict(&row, LOW_EFFORT);
            assert!(is_unproved(&found), "{found}: {row}");
            spoilt += 1;
        }
    }
    assert!(proved >= 5 && spoilt >= 3, "{proved} and {spoilt}");
}

const RUNS: &str = "moves: g(H xor (a..h)) for h in H for a in 1..h :: H: subsets(1..) :: \
                    grundy(g(H)) == xor(low_bit(h) for h in H)";

#[test]
fn the_proof_reads_as_steps_and_its_lemmas_are_proved_again() {
    let folder = Folder::with("runs.yaml", file_of(RUNS));
    let text = folder.run(&["proof", "runs.yaml"]).output();
    assert_has(&text, "running nim-sum");
    assert_has(&text, "lone head");
    let steps = folder
        .run(&["proof", "runs.yaml", "--format", "yaml"])
        .output();
    folder.write("steps.yaml", steps);
    folder
        .run(&["check", "steps.yaml", "--effort", "0.3"])
        .output();
}

#[test]
fn the_theorem_answers_a_large_position() {
    let folder = Folder::with("runs.yaml", file_of(RUNS));
    let position = "grundy(g({48, 100, 2**40}))";
    let ran = folder.run(&[
        "eval",
        position,
        "--with",
        "runs.yaml",
        "--max-memory",
        "200M",
    ]);
    assert_eq!(ran.output().trim(), (16 + 4 + (1_u64 << 40)).to_string());
}

/// A chained comparison binds a variable, which must not be taken for the parameter that is never read.
#[test]
fn an_argument_that_fails_far_out_is_not_dropped() {
    let file = |divisor: &str| {
        format!(
            "define:
  is_one(x): 0 < grundy(ruler({{2*x + 1}})) < 2
  ignoring(x, y): is_one(x)
for: {{n: 0..}}
claim: ignoring(n, {divisor})"
        )
    };
    let verdict = |divisor| gist(&check_with_effort(&file(divisor), EFFORT));
    assert_eq!(verdict("n + 1"), "proved induction");
    assert_eq!(verdict("1 // (7*n - 21 * 2**40)"), "tested");
}
