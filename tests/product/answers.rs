//! Answers as students write them, in `explain --move`, `mark` and `play`.

use std::fs;

use crate::support::{Folder, Ran, assert_has, assert_rows, run};

const GAMES: &str = r#"
games:
  flip(s):
    moves:
      - move: flip(s[:i] + ".." + s[i+2:]) for i in 0..len(s)-2 if s[i:i+2] == "xx"
        name: clear {i + 1}
  half(n):
    moves:
      - move: half(n - k) for k in 1..n//2
        name: take {k}
  lopsided(a, b):
    moves:
      - lopsided(a - 1, b) if a >= 1
      - lopsided(a, b - k) for k in 1..2 if k <= b
  share(x, y):
    moves:
      - share(x - 2*k, y + k) for k in 1..x//2
      - share(x + k, y - 2*k) for k in 1..y//2
  exact(n):
    moves: exact(n - k) for k in 1..2 if k <= n
    wins: n == 0
  tie(n):
    moves: tie(n - k) for k in 1..2 if k <= n
    draws: n == 1
  ring:
    endless: draw
    graph: {a: [b, y], b: [a], y: [z], d: [e, y], e: [d]}
  ebb:
    endless: draw
    graph: {a: [b, y], b: [a], y: []}
  maze:
    endless: draw
    graph: {c: [b, z], b: [c]}
lemmas:
  - name: halves
    for: {n: 1..}
    claim: outcome(half(n)) == P iff n + 1 == top_bit(n + 1)
"#;

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

fn marked(file: impl AsRef<[u8]>, flags: &[&str]) -> Ran {
    let folder = Folder::with("games.yaml", GAMES);
    folder.write("class.csv", file);
    folder.run(&[&["mark", "class.csv", "--with", "games.yaml"], flags].concat())
}

fn column(text: &str, heading: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let place = reader
        .headers()
        .unwrap()
        .iter()
        .position(|each| each == heading);
    let cell = |row: csv::Result<csv::StringRecord>| row.unwrap()[place.unwrap()].to_owned();
    reader.records().map(cell).collect()
}

fn verdicts(file: &str, flags: &[&str]) -> String {
    column(&marked(file, flags).output(), "verdict").join(" ")
}

/// Each row is `POSITION | ANSWER ==> VERDICT`, and may go on with `: PART OF THE REASON`.
#[track_caller]
pub fn assert_marks(flags: &[&str], table: &str) {
    let mark = |row: &str| {
        let (position, answer) = row.split_once(" | ").unwrap();
        let file = format!("position,answer\n{},{}\n", quoted(position), quoted(answer));
        let out = marked(file, flags).output();
        format!(
            "{}: {}",
            column(&out, "verdict")[0],
            column(&out, "reason")[0]
        )
    };
    assert_rows(table, mark, |actual, expected| {
        let (verdict, reason) = expected.split_once(": ").unwrap_or((expected, ""));
        actual.starts_with(verdict) && actual.contains(reason)
    });
}

#[test]
fn one_move_has_many_spellings() {
    // 12 xor 19 xor 27 = 4, so the only winning move lowers 12 to 8.
    let spellings = "nim(8, 19, 27)|Nim(8,19,27)|(8, 19, 27)|[8,19,27]|8 19 27|27, 8, 19.|8.0;19.0;27.0|8-19-27|\
        8\u{a0}19\u{202f}27|“8, 19, 27”|'8 19 27|=NIM(8,19,27)|*8 + *19 + *27|0 8 19 27|（８，１９，２７）|\
        take 4 from heap 1|  TAKE 4 FROM HEAP 1. |I remove 4 chips from the first pile|heap 1: take 4|\
        take 4 from the 1st heap|take 4 from 12|take 4 from the heap of 12|12 -> 8|12→8|12 to 8|12 => 8|12>8|take four from heap one|\
        \
        reduce heap 1 to 8|(12,19,27) -> (8,19,27)|move to 8 19 27|take 4 from heap 1 (8, 19, 27)|\
        take 4 from heap 1, which leaves nim(8, 19, 27)";
    let rows = spellings
        .split('|')
        .map(|answer| format!("nim(12, 19, 27) | {answer} ==> right\n"));
    assert_marks(&[], &String::from_iter(rows));
}

#[test]
fn a_reason_gives_the_reply_or_the_rule_that_was_broken() {
    assert_marks(
        &[],
        "nim(3, 4, 5) | 3 4 ==> wrong: reply: take 1 from heap 2, which leaves nim(3, 3, 0)
        nim(3, 4, 5) | none ==> wrong: a winning move: take 2 from heap 1
        nim(3, 4, 5) | 2 2 5 ==> wrong: changes 2 heaps
        nim(3, 4, 5) | 3 4 7 ==> wrong: raises a heap from 5 to 7
        nim(3, 4, 5) | 3 4 5 ==> wrong: as it is
        nim(3, 4, 5) | nim(-1, 4, 5) ==> wrong: below 0
        nim(3, 4, 5) | take 4 from heap 1 ==> wrong: heap 1 has only 3
        nim(3, 4, 5) | take 1 from heap 7 ==> wrong: no heap 7
        nim(3, 4, 5) | take 0 from heap 1 ==> wrong: at least 1
        nim(3, 4, 5) | 9 -> 1 ==> wrong: no heap of 9
        nim(3, 4, 1) | take 2 from heap 3 ==> wrong: heap 3 has only 1
        subtraction({1, 3, 4}, 9) | take 2 ==> wrong: the moves are
        nim(1, 4, 5) | take 1 from heap 1 ==> wrong: P-position
        nim(1, 4, 5) | P ==> right
        nim(1, 4, 5) | None. ==> right
        nim(1, 4, 5) | There is no winning move, it's a P-position ==> right
        nim(1, 4, 5) | not a P-position ==> unreadable
        nim(1, 4, 5) | no idea ==> unreadable
        nim(1, 4, 5) | - ==> missing",
    );
}

#[test]
fn nothing_is_guessed_or_computed() {
    assert_marks(
        &[],
        "nim(3, 4, 5) | take 2 ==> unreadable: more than one move
        nim(3, 4, 5) | heap 3 to 1 ==> unreadable: more than one move
        nim(3, 4, 5) | first(winning_moves(nim(3, 4, 5))) ==> unreadable
        nim(3, 4, 5) | nim(3 xor 2, 4, 5) ==> unreadable
        nim(3, 4, 5) | nim(3 - 2, 4, 5) ==> unreadable
        nim(3, 4, 5) | 1.5 4 5 ==> unreadable
        nim(3, 4, 5) | 1 4 5 or 3 4 ==> unreadable
        nim(3, 4, 5) | do not take 2 from heap 1 ==> unreadable
        nim(3, 4, 5) | take 2 from heap 1, leaving 3 4 ==> unreadable
        lopsided(2, 2) | 2 -> 1 ==> wrong
        lopsided(2, 2) | 2 -> 0 ==> right
        lopsided(1, 1) | 1 -> 0 ==> wrong
        lopsided(2, 2) | 0 2 ==> wrong: illegal
        kayles(3) + *3 | 3 -> 2 ==> wrong
        kayles(4) + *4 | 4 -> 1 ==> right
        staircase_nim([1, 1, 0]) | 0 1 0 ==> right
        staircase_nim([1, 1, 0]) | 0 0 1 ==> wrong: illegal",
    );
}

#[test]
fn every_kind_of_position_is_read() {
    assert_marks(
        &[],
        r#"subtraction({1, 3, 4}, 15) | 14 ==> right
        subtraction({1, 3, 4}, 15) | 14.0 ==> right
        subtraction({1, 3, 4}, 15) | subtraction({1,3,4}, 14) ==> right
        subtraction({1, 3, 4}, 15) | take 1 ==> right
        subtraction({1, 3, 4}, 15) | 12 ==> wrong: reply
        subtraction({1, 2}, 1003) | 1,002 ==> right
        kayles(5) | 2 + 2 ==> right
        kayles(5) | 5 -> 2 + 2 ==> right
        kayles(5) | knock down 1 and leave rows of 2 and 2 ==> right
        kayles(4) + *2 | *2 + Kayles(2) ==> right
        kayles(4) + *2 | in part 2, take 1 from heap 1 ==> right
        octal("0.77", 3) | octal("0.77", 1) + octal("0.77", 1) ==> right
        wythoff(3, 6) | (5, 3) ==> right
        wythoff(4, 6) | take 1 from both piles ==> right
        fibonacci_nim(4, 3) | 4 -> 3 ==> right
        fibonacci_nim(4, 3) | 3 ==> unreadable
        chomp(3, 3) | 3 1 1 ==> right
        chomp(3, 3) | (2, 3) ==> wrong: reply
        euclid(7, 19) | take 2 x 7 from 19 ==> right
        nim(4, 4, 5) | take all from heap 3 ==> right
        chomp(3, 3) | Row 2, col 2 ==> right
        chomp(3, 3) | chomp(2, 3) ==> wrong: reply
        turning_turtles({2, 5}) | {} ==> right
        turning_turtles({2, 5}) | turn 5 and 2 ==> right
        turning_turtles({2, 5}) | turn 5 ==> wrong
        welter({0, 7}) | 7 -> 1 ==> right
        flip("xxxx") | x..x ==> right
        flip("xxxx") | “X..X”. ==> right
        flip("xxxx") | flip('x..x') ==> right
        flip("xxxx") | clear 2 ==> right
        flip("xxxx") | xx.. ==> wrong: reply
        flip("xxxx") | x.x. ==> wrong: illegal
        ring("d") | E ==> right: keeps the draw
        ring("d") | move to y ==> wrong: reply
        ring("d") | none ==> wrong: draw
        nim(10**18, 7) | 7 7 ==> right
        nim(10**18, 7) | take 999999999999999993 from heap 1 ==> right
        nim(10**18, 7) | 7 8 ==> wrong: leaves nim(7, 7)
        wythoff(10**12, 10**12) | 0 0 ==> right
        wythoff(10**12, 5) | take 999,999,999,997 from heap 1 ==> right
        wythoff(10**12, 5) | 4 4 ==> wrong
        half(10**15) | 562949953421311 ==> right
        half(10**15) | take 1 ==> wrong: half(562949953421311)
        half(10**15) | 3 ==> wrong"#,
    );
    assert_marks(
        &["--misere"],
        "nim(1, 5) | 1 0 ==> right
        nim(1, 5) | 1 1 ==> wrong
        nim(1, 1, 10**15) | take 999999999999999 from heap 3 ==> right",
    );
}

#[test]
fn explain_reads_the_same_answers() {
    let explained = |position: &str, answer: &str| run(&["explain", position, "--move", answer]);
    explained("nim(3, 4, 5)", "3 -> 1")
        .assert_ends(0, "nim(1, 4, 5) (take 2 from heap 1) is a winning move");
    explained("nim(3, 4, 5)", "first(winning_moves(nim(3, 4, 5)))")
        .assert_ends(0, "is a winning move");
    explained("nim(3, 4, 5)", "[4, 3]").assert_ends(1, "it loses");
    explained("nim(3, 4, 5)", "2 2 5").assert_ends(1, "is illegal: it changes 2 heaps");
    explained("nim(3, 4, 5)", "P").assert_ends(1, "is wrong");
    explained("nim(1, 4, 5)", "none").assert_ends(0, "is right");
    explained("nim(3, 4, 5)", "take 2").assert_ends(2, "more than one move");
}

#[test]
fn every_option_of_small_nim_is_marked_by_its_nim_sum() {
    let (mut file, mut expected) = ("a,b,c,answer\n".to_owned(), Vec::new());
    for (a, b, c) in (0..216).map(|n| (n % 6, n / 6 % 6, n / 36)) {
        for left in 0..b {
            let verdict = if a ^ left ^ c == 0 { "right" } else { "wrong" };
            for answer in [
                format!("{c} {a} {left}"),
                format!("take {} from heap 2", b - left),
                format!("{b} to {left}"),
            ] {
                file += &format!("{a},{b},{c},{answer}\n");
                expected.push(verdict);
            }
        }
    }
    assert_eq!(
        verdicts(&file, &["--position", "nim(a, b, c)"]),
        expected.join(" ")
    );
}

#[test]
fn values_and_outcomes_are_marked() {
    // Kayles begins 0, 1, 2, 3, 1, 4.
    let file = "N,Answer\n5,4\n5.0,*4\n4,g(4) = 1.\n4,2\n4,\n4,grundy(kayles(4))\nfour,1\n";
    assert_eq!(
        verdicts(file, &["--value", "grundy(kayles(n))"]),
        "right right right wrong missing unreadable unreadable"
    );
    let file = "position,answer\n*0,p\n*1,N-position\n*1,second player wins\n*1,1\n";
    assert_eq!(
        verdicts(file, &["--value", "outcome(position)"]),
        "right right wrong unreadable"
    );
}

#[test]
fn one_bad_row_stops_no_other() {
    let file = "name,position,answer\n\
        a,nim(3,1\n\
        b,nmi(3),0\n\
        c,nim(-1),0\n\
        d,\"nim(3),0\n\
        e,Nim(1, 2),nim(1, 1)\n\
        f,\"nim(1, 2)\",1,1\n\
        g,nim(3)\n\
        ,,\n\
        h,nim(3),\"0\n\"\n";
    assert_eq!(
        verdicts(file, &[]),
        "unreadable unreadable unreadable unreadable right unreadable missing  right"
    );
    let rounded = marked("a,answer\n1.23E+14,0\n", &["--position", "nim(a)"]).output();
    assert_has(&rounded, "has `1.23E+14`, not a whole number");
    let file = "position,answer\n\"chomp(40, 40)\",1\nnim(2),0\n";
    assert_eq!(verdicts(file, &["--effort", "0.001"]), "unreadable right");
}

#[test]
fn the_result_is_saved_as_the_answers_were() {
    let utf16 = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let mark = "right|the answer is 1";
    for (before, delimiter, end) in [
        ("\u{feff}", ",", "\r\n"),
        ("sep=;\n", ";", "\n"),
        ("Answer\n", "\t", "\n"),
    ] {
        let saved = |text: &str| {
            format!(
                "{before}{}",
                text.replace('|', delimiter).replace('\n', end)
            )
        };
        let answers = saved("Name| ANSWER \nZoë|1\n");
        let expected = saved(&format!("Name| ANSWER |verdict|reason\nZoë|1|{mark}\n"));
        let latin = |text: &str| Vec::from_iter(text.chars().filter_map(|c| u8::try_from(c).ok()));
        let wide = |text: &str| utf16(&format!("\u{feff}{}", text.trim_start_matches('\u{feff}')));
        let plain = |text: &str| text.as_bytes().to_vec();
        for encode in [&plain as &dyn Fn(&str) -> Vec<u8>, &wide, &latin] {
            let folder = Folder::with("class.csv", encode(&answers));
            folder
                .run(&["mark", "class.csv", "--value", "1", "-o", "out.csv"])
                .output();
            assert_eq!(
                fs::read(folder.path("out.csv")).unwrap(),
                encode(&expected),
                "{answers:?}"
            );
        }
    }
}

#[test]
fn no_cell_runs_and_no_column_or_file_is_lost() {
    let out = marked("name,score,answer\n@ann,-2.5,=1+1\n", &["--position", "*1"]).output();
    assert_has(&out, "'@ann,-2.5,'=1+1,wrong");
    assert_eq!(marked(&out, &["--position", "*1"]).output(), out);
    let own = marked("verdict,answer\nlate,0\n", &["--position", "*1"]).output();
    assert_has(&own, "verdict,answer,verdict 2,reason 2\nlate,0,right");
    marked("answer\n0\n", &["--position", "*1", "-o", "./class.csv"])
        .assert_ends(2, "would be replaced");
    marked("answer,answer\n0,1\n", &["--position", "*1"]).assert_ends(2, "columns 1 and 2");
    marked("name,reply\na,0\n", &[]).assert_ends(2, "--answers; the headings are `name`, `reply`");
    marked("name,answer\na,0\n", &[]).assert_ends(2, "--position");
    marked("a,answer\n1,0\n", &["--position", "nim(a, b)"]).assert_ends(2, "`b`");
}

fn played(arguments: &str, lines: &str) -> String {
    let folder = Folder::with("games.yaml", GAMES);
    folder.write("typed", lines.replace("; ", "\n"));
    folder
        .shell(&format!(
            "mexcheck play {arguments} --with games.yaml < typed"
        ))
        .output()
}

#[test]
fn the_computer_wins_what_can_be_won_and_delays_the_rest() {
    assert_rows(
        r#"'nim(1, 2)' | 1 1; 0 ==> You win.
        'nim(1, 2)' | 0 2 ==> The game was lost at your move 1, in nim(1, 2). A winning move there: take 1 from heap 2
        'nim(1, 1)' | 0 1 ==> lost from the start
        'nim(1, 2)' --misere | 1 0 ==> You win.
        'nim(1, 2)' --misere --second | 0 ==> The computer wins.
        'nim(0)' --misere | quit ==> You win.
        'nim(3, 3)' --second | quit ==> Computer: take 1 from
        'nim(3, 3)' --second --misere | quit ==> Computer: take 1 from
        'nim(10**18, 5)' --second | quit ==> nim(5, 5)
        'nim(10**18, 10**18)' --second | moves ==> Computer: take 1 from
        'half(10**15)' --second | take 1 ==> half(281474976710655)
        'kayles(10**15)' --second | quit ==> Computer: knock down
        'exact(3)' --second | 0 ==> The computer wins.
        'tie(3)' | 1 ==> The game is a draw.
        'maze("c")' --second | quit ==> The computer wins.
        'ring("a")' --second --misere | z ==> The computer wins.
        'ebb("a")' --second | quit ==> The computer wins.
        'ring("d")' --second | d; d ==> Computer: move to ring("e")
        'nim(3, 4, 5)' | hint ==> take 2 from heap 1
        'nim(3, 4, 5)' | moves ==> take 5 from heap 3
        'nim(3, 4, 5)' | 3 4; undo; 3 -> 1 ==> You: take 2 from heap 1, which leaves nim(1, 4, 5).
        'nim(3, 4, 5)' | 9 9; first(winning_moves(nim(3, 4, 5))) ==> Try again"#,
        |row| {
            let (arguments, lines) = row.split_once(" | ").unwrap();
            played(arguments, lines)
        },
        |actual, expected| actual.contains(expected),
    );
}
