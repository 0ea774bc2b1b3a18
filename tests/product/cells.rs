//! Games that remove cells: what stealing, the mirror and splitting prove, and each way to fall outside them.

use std::collections::HashMap;

use quickcheck::Gen;

use crate::support::{Folder, assert_has, assert_rows, check_with_effort, gist};

const EFFORT: f64 = 0.3;
const SEED: u64 = 11;
const BOARD: &str = "board(r, c): '{[x, y] for x in 1..r for y in 1..c}'";

/// A row is the keys of a game on S, joined by ` ; `, then ` :: `, the variables, ` :: ` and the claim.
/// The tests are kept to one case, so that it is the prover that speaks.
fn file_of(row: &str) -> String {
    let [keys, variables, claim] = Vec::from_iter(row.split(" :: "))[..] else {
        panic!("`{row}` needs three parts");
    };
    let keys = keys.replace(" ; ", "\n    ");
    format!(
        "games:\n  g(S):\n    {keys}\ndefine:\n  {BOARD}\nlemmas:\n  - name: it\n    for: {{{variables}}}\n    \
         claim: {claim}\n    samples: 0\n    exhaustive: {{n: [1]}}\n"
    )
}

fn verdict(row: &str) -> String {
    gist(&check_with_effort(&file_of(row), EFFORT))
}

fn is_unproved(verdict: &str) -> bool {
    verdict.starts_with("tested") || verdict.starts_with("refuted")
}

#[test]
fn classical_games_are_proved_however_they_are_worded() {
    let table = "
        moves: g({[x, y] for x, y in S if x > a or y > b}) for a, b in S :: n: 1.. :: outcome(g(board(n, 5) - {[n, 5]})) != P ==> stealing, from the other corner
        moves: g(S - {m for m in 1..k if k % m == 0}) for k in S :: n: 0.. :: grundy(g(set(1..n))) > 0 iff n > 0 ==> striking out divisors
        moves: g(S - B) for x, y in S for B in [{[x, y], [x + 1, y], [x, y + 1], [x + 1, y + 1]}] if B <= S :: n: 1.. :: outcome(g(board(2*n, 2*n))) == N ==> a square in the middle
        moves: g(S - {[x, y], [x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]}) for x, y in S :: n: 0.. :: outcome(g(board(2*n + 1, 2*n + 1))) == N ==> Node Kayles on a grid
        moves: g(S - set(x..x+k-1)) for x in S for k in 1..2 if all(x + i in S for i in 0..k-1) :: n: 0.. :: outcome(g(set(1..n))) == P iff n == 0 ==> Kayles, by parity
        moves: g(S - {x, x + 1}) for x in S if x + 1 in S :: n: 0.. :: n < 53 or grundy(g(set(1..n + 34))) == grundy(g(set(1..n))) ==> a period
        moves: g(S - {x, x + 1, x + 2}) for x in S if {x + 1, x + 2} <= S :: n: 0.. :: grundy(g(set(1..n))) == grundy(octal('0.007', n)) ==> a code with no known period
        moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(1..2*n + 1)) + *1) == P ==> in a sum
        moves: g(S) if false :: n: 1.., c: 1.. :: outcome(chomp(n, c)) == N iff n + c > 2 ==> the library's Chomp
        moves: g(S) if false :: n: 0.. :: grundy(cram(1, n)) == grundy(dawsons_kayles(n)) ==> one row of Cram";
    let at_full_effort = |row: &str| gist(&check_with_effort(&file_of(row), 1.0));
    assert_rows(table, at_full_effort, |found, _| {
        found == "proved induction"
    });
}

/// With FAR at a place that no board has, each claim is proved. With FAR at 60 it is false or undefined, at the n on
/// the right, though every board that the search sees still follows the argument.
#[test]
fn a_game_that_breaks_one_condition_far_out_is_not_proved() {
    let table = "
        moves: ; - g({m for m in S if m != x}) for x in S ; - g(S - {x, FAR}) for x in S if x == 1 and FAR in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30: a move meets its own image
        moves: g({m for m in S if m != x}) for x in S if x != FAR :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30: a move has no answer
        moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(1..2*n) - {FAR})) == P ==> 30: the mirror does not keep the start
        moves: g({m for m in S if m != x}) for x in S if x != FAR :: n: 0.. :: outcome(g(set(1..2*n + 1))) == N ==> 30: one cell may not be taken
        moves: g({m for m in S if m < k or (k <= FAR and m > FAR)}) for k in S :: n: 1.. :: outcome(g(set(1..n))) == N ==> 120: a reply spares the stolen cell
        moves: g({m for m in S if m != x}) for x in S if x != FAR :: n: 0.. :: grundy(g(set(1..n))) == n % 2 ==> 60: a block of the code is no move
        moves: ; - g({m for m in S if m != x}) for x in S ; - g(S - {x, x + 1}) for x in S if x == FAR and x + 1 in S :: n: 0.. :: grundy(g(set(1..n))) == n % 2 ==> 61: a move is no block of the code
        moves: ; - g({m for m in S if m != x}) for x in S ; - g(S - {0}) for x in S if x == FAR :: n: 0.. :: grundy(g(set(1..n))) == n % 2 ==> 60: a move removes nothing, and play is endless
        moves: ; - g(S - {x}) for x in S ; - g(S - {x, x + 1, x + 2}) for x in S if x + 2 in S and x + 1 in S ; - g(S - {x, x + 1, x + 2}) for x in S if x == FAR and x + 2 in S :: n: 0.. :: grundy(g(set(1..n))) == n % 2 ==> 62: a move joins two runs
        moves: g({m for m in S if m != x}) for x in S if x != FAR or 1 // 0 > 0 :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30: a rule fails
        requires: FAR not in S ; moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30: the start is no position";
    let pair = |row: &str| {
        ["(-7)", "60"]
            .map(|far| verdict(&row.replace("FAR", far)))
            .join(" / ")
    };
    assert_rows(table, pair, |found, _| {
        found
            .strip_prefix("proved induction / ")
            .is_some_and(is_unproved)
    });
}

/// From 60 pins on, two may fall at once. The middle two are their own image, so that move has no answer.
#[test]
fn a_move_must_leave_what_its_answer_needs() {
    let verdict = |guard: &str| {
        let yaml = format!(
            "games:
  g(S, n):
    moves:
      - g(S - {{x}}, n) for x in S
      - g(S - {{x, x + 1}}, n) for x in S if {guard} and x + 1 in S
for: {{n: 0..}}
samples: 0
claim: outcome(g(set(1..2*n), n)) == P"
        );
        gist(&check_with_effort(&yaml, 0.5))
    };
    assert_eq!(verdict("n < 0"), "proved induction");
    assert!(is_unproved(&verdict("n >= 30")));
}

/// Each claim is false or undefined, at the n on the right.
#[test]
fn a_game_of_another_form_is_not_proved() {
    let table = "
        moves: g({m for m in S if m != x}) for x in S if len(S) != 61 :: n: 0.. :: outcome(g(set(1..2*n + 1))) == N ==> 30
        moves: g({m for m in S if m != x}) for x in S if 60 not in S :: n: 0.. :: outcome(g(set(1..2*n + 1))) == N ==> 30
        moves: g({m for m in S if m != x}) for x in S if x < 60 or 1 in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30
        moves: g(S - {x, x if max(S) < 60 else max(S)}) for x in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30
        moves: g((S - {x}) | {m for m in [0] if x == 60}) for x in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30
        requires: 59 in S or 60 not in S ; moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30
        wins: 60 in S ; moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(1..2*n))) == P ==> 30
        loses: 61 in S ; moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(1..2*n + 1))) == N ==> 30
        moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: outcome(g(set(60 - 2*n..59))) == P ==> 31
        moves: g({m for m in S if m != x}) for x in S :: n: 0.. :: n == 1 or misere_outcome(g(set(1..2*n))) == P ==> 0
        moves: g({m for m in S if m != x}) for x in S for d in 1..2 if x + d in S :: n: 0.. :: n == 1 or grundy(g(set(1..n))) == grundy(octal('0.6', n)) ==> a move joins two runs
        moves: g(S) if false :: n: 0.. :: outcome(chomp(n, 3)) == N ==> 0
        moves: g(S) if false :: n: 1.. :: n == 1 or grundy(chomp(n, 2)) == 1 ==> an outcome is no value: 2";
    assert_rows(table, verdict, |found, _| is_unproved(found));
}

#[test]
fn stealing_needs_a_move_at_every_size() {
    let yaml = "
games:
  chain(S, size):
    moves: chain({m for m in S if m < k}, size) for k in S if size != FAR
lemmas:
  - name: it
    for: {n: 1..}
    exhaustive: {n: [1]}
    samples: 0
    claim: outcome(chain(set(1..n), n)) == N";
    let verdict = |far: &str| gist(&check_with_effort(&yaml.replace("FAR", far), EFFORT));
    assert_eq!(verdict("0"), "proved induction");
    assert!(is_unproved(&verdict("60")));
}

#[test]
fn a_game_of_ones_own_does_not_borrow_the_librarys_description() {
    let yaml = "
games:
  chomp(r, c):
    requires: r >= 1 and c >= 1
    start: pile(set(1..2*r*c))
  pile(S):
    moves: pile(S - {x}) for x in S
lemmas:
  - name: it
    for: {r: 20.., c: 20..}
    claim: outcome(chomp(r, c)) == N";
    assert_ne!(check_with_effort(yaml, 0.1)["verdict"], "proved");
}

#[test]
fn a_proof_names_the_first_move_and_the_symmetry() {
    let yaml = "
lemmas:
  - name: stolen
    for: {r: 2.., c: 2..}
    claim: outcome(chomp(r, c)) == N
  - name: mirrored
    for: {k: 1..}
    claim: outcome(node_kayles(2*k + 1, path(2*k + 1))) == N";
    let folder = Folder::with("boards.yaml", yaml);
    let text = folder.run(&["proof", "boards.yaml"]).output();
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    assert_has(&text, "the first move that takes just {[r - 1, c - 1]}");
    assert_has(&text, "The first player takes {k - 1, k, k + 1}");
    assert_has(&text, "takes the cell x to 2*k - x");
}

/// A move at x needs x and the cells at these distances, and removes x and the cells at those.
struct StripRule {
    needs: Vec<i32>,
    removes: Vec<i32>,
    /// It is no move at this cell.
    gap: i32,
}

impl StripRule {
    fn random(dice: &mut Gen) -> StripRule {
        let shapes: [&[i32]; 8] = [&[], &[], &[1], &[1], &[-1, 1], &[1, 2], &[2], &[15]];
        let needs = dice.choose(&shapes).unwrap().to_vec();
        let other = dice.choose(&shapes).unwrap().to_vec();
        StripRule {
            removes: dice
                .choose(&[needs.clone(), needs.clone(), other])
                .unwrap()
                .clone(),
            needs,
            gap: *dice.choose(&[0, 0, 0, 15]).unwrap(),
        }
    }

    fn written(&self) -> String {
        let cells =
            |steps: &[i32]| String::from_iter(steps.iter().map(|step| format!(", x + ({step})")));
        let (removed, needed) = (cells(&self.removes), cells(&self.needs));
        format!(
            " ; - g(S - {{x{removed}}}) for x in S if {{x{needed}}} <= S and x != {}",
            self.gap
        )
    }
}

/// By the definition. Bit x of `cells` stands for the cell x.
fn value(rules: &[StripRule], cells: u64, known: &mut HashMap<u64, usize>) -> usize {
    if let Some(&value) = known.get(&cells) {
        return value;
    }
    let mut reached = Vec::new();
    for rule in rules {
        for x in (1..=LONGEST_STRIP).filter(|&x| x != rule.gap) {
            let mask = |steps: &[i32]| {
                steps
                    .iter()
                    .fold(1 << x, |mask: u64, step| mask | 1 << (x + step))
            };
            if mask(&rule.needs) & !cells == 0 {
                reached.push(value(rules, cells & !mask(&rule.removes), known));
            }
        }
    }
    let mex = (0..).find(|value| !reached.contains(value)).unwrap();
    known.insert(cells, mex);
    mex
}

/// The search sees strips of up to 13 cells, and a fault shows at 15 or 16.
const LONGEST_STRIP: i32 = 17;

#[test]
fn random_strips_agree_with_brute_force() {
    let mut dice = Gen::from_size_and_seed(10, SEED);
    let (mut proofs, mut false_claims) = (0, 0);
    for _ in 0..24 {
        let count = *dice.choose(&[1, 1, 2]).unwrap();
        let rules = Vec::from_iter((0..count).map(|_| StripRule::random(&mut dice)));
        let moves = String::from_iter(rules.iter().map(StripRule::written));
        let mut known = HashMap::new();
        let mut is_p = |length: i32| value(&rules, (2 << length) - 2, &mut known) == 0;
        for last in [12, 13] {
            let seen = is_p(last);
            let holds = (last..=LONGEST_STRIP)
                .step_by(2)
                .all(|length| is_p(length) == seen);
            let outcome = if seen { "P" } else { "N" };
            let claim = format!(
                "n < 6 or outcome(g(set(1..2*n + {}))) == {outcome}",
                last % 2
            );
            let row = format!("moves:{moves} :: n: 0.. :: {claim}");
            let found = gist(&check_with_effort(&file_of(&row), 0.1));
            let is_proved = found.starts_with("proved");
            assert!(
                is_proved && holds || is_unproved(&found),
                "{row} is {found}"
            );
            proofs += usize::from(is_proved);
            false_claims += usize::from(!holds);
        }
    }
    assert!(
        proofs >= 5 && false_claims >= 5,
        "{proofs} proofs, {false_claims} false claims"
    );
}
