//! Answer keys, marking, tables, figures, the report and the terminal.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Folder, MEXCHECK, assert_has, assert_rows, run};

#[test]
fn moves_are_marked_whatever_the_order_of_the_heaps() {
    let mark = |row: &str| {
        let (position, answer) = row.split_once(" to ").unwrap();
        let ran = run(&["explain", position, "--move", answer, "--json"]);
        let marked = &ran.json()["move"];
        format!("{} {} {}", ran.status, marked["verdict"], marked["reply"]).replace('"', "")
    };
    assert_rows(
        "nim(3, 4, 5) to nim(1, 4, 5) ==> 0 winning null
        nim(3, 4, 5) to *5 + nim(0, 1) + *4 ==> 0 winning null
        nim(3, 4, 5) to nim(4, 3) ==> 1 losing nim(3, 3, 0)
        nim(3, 4, 5) to nim(3, 4, 5) ==> 1 illegal null
        nim(3, 4, 5) to nim(2, 2, 5) ==> 1 illegal null
        nim(3, 4, 5) to nim(-1, 4, 5) ==> 1 illegal null
        nim(10**12, 7) to nim(7, 8) ==> 1 losing nim(7, 7)
        kayles(5) to kayles(2) + kayles(2) + kayles(0) ==> 0 winning null
        kayles(4) + *2 to *2 + kayles(2) ==> 0 winning null
        wythoff(3, 6) to wythoff(5, 3) ==> 0 winning null",
        mark,
        |actual, expected| actual == expected,
    );
    let refuted = run(&["try", "nim(5, 4, 1) in winning_moves(nim(3, 4, 5))"]).out;
    let (_, advice) = refuted
        .split_once("in another order, as nim(1, 4, 5)")
        .unwrap();
    run(&["try", advice.split('`').nth(1).unwrap()]).assert_ends(0, "proved");
}

#[test]
fn a_key_names_its_moves_and_gives_them_first() {
    let key = run(&["explain", "nim(20, 30, 8)", "--misere"]).output();
    assert_has(
        &key.lines().take(5).collect::<String>(),
        "take 2 from heap 2",
    );
    let cards = "games:\n  cards(total):\n    moves:\n      - move: cards(total + v) for v in 1..6 if total + v <= 31\n        name: play a {v} {{now}}";
    let ran = Folder::with("course/cards.yaml", cards).run(&[
        "explain",
        "cards(19)",
        "--with",
        "course",
        "--json",
    ]);
    assert_eq!(ran.json()["winning_move_names"], json!(["play a 5 {now}"]));
}

#[test]
fn every_library_game_names_its_moves() {
    let listing = run(&["games"]).output();
    let examples: Vec<&str> = listing
        .lines()
        .filter_map(|line| line.trim().strip_prefix("example"))
        .collect();
    assert!(examples.len() > 20);
    for example in examples {
        let key = run(&["explain", example.trim(), "--json"]).json();
        let mut names = key["options"]
            .as_array()
            .unwrap()
            .iter()
            .map(|option| option["name"].as_str().unwrap());
        assert_eq!(
            names.find(|name| name.starts_with("move to")),
            None,
            "{example}"
        );
    }
}

#[test]
fn tables_take_columns_layouts_and_samples() {
    let csv =
        |arguments: &[&str]| run(&[&["table", "--format", "csv"], arguments].concat()).output();
    assert_eq!(
        csv(&["n * n, n % 2 for n in 1..3", "--across"]),
        "n,1,2,3\nn * n,1,4,9\nn % 2,1,0,1\n"
    );
    for domain in ["1..6", "1..10**9"] {
        let table = format!("a + b for a in {domain} for b in {domain} if a < b");
        let [one, again, other] =
            ["1", "1", "2"].map(|seed| csv(&[&table, "--sample", "12", "--seed", seed]));
        assert!(one == again && one != other);
        let rows: std::collections::BTreeSet<Vec<u64>> = one
            .lines()
            .skip(1)
            .map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect())
            .collect();
        assert!(
            rows.len() == 12
                && rows
                    .iter()
                    .all(|row| row[0] < row[1] && row[0] + row[1] == row[2])
        );
    }
    run(&["table", "n for n in 1..3", "--sample", "4"]).assert_ends(2, "only 3 rows");
    let sevens = [
        "table",
        "n for n in 0..20 if n % 7 == 0",
        "--format",
        "bfile",
    ];
    run(&sevens).assert_ends(2, "--terms-from");
    assert_eq!(
        run(&[&sevens[..], &["--terms-from", "1"]].concat()).output(),
        "1 0\n2 7\n3 14\n"
    );
    run(&["try", "list(1..500) == [n + n // 400 for n in 1..500]"])
        .assert_ends(1, "differ at index 399: 400 against 401");
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    tag.split_once(&format!(" {name}=\""))
        .unwrap()
        .1
        .split('"')
        .next()
        .unwrap()
}

#[test]
fn no_arrow_passes_behind_a_node() {
    let folder = Folder::with(
        "a.yaml",
        "games:\n  ring(n):\n    endless: draw\n    moves: ring(m % 9) for m in [n + 1, 2*n, n + 4] if n != 7",
    );
    for position in [
        "hackenbush([[0,1],[1,2],[1,3],[0,4]])",
        "kayles(6)",
        "nim(2, 3, 2)",
        "chomp(3, 3)",
        "ring(1)",
    ] {
        folder
            .run(&["graph", position, "--with", "a.yaml", "-o", "g.svg"])
            .output();
        let svg = folder.read("g.svg");
        let corners = |line: &str| {
            ["x", "y", "width", "height"].map(|name| attribute(line, name).parse::<f64>().unwrap())
        };
        let nodes: Vec<[f64; 4]> = svg
            .lines()
            .filter(|line| line.contains("class=\"position\""))
            .map(corners)
            .collect();
        let arrows: Vec<&str> = svg
            .lines()
            .filter(|line| line.contains("marker-end"))
            .collect();
        assert!(arrows.len() > nodes.len() && nodes.len() > 5);
        for arrow in arrows {
            let numbers: Vec<f64> = attribute(arrow, "d")
                .split(['M', 'C', ' '])
                .filter_map(|number| number.parse().ok())
                .collect();
            for (curve, step) in numbers
                .windows(8)
                .step_by(6)
                .flat_map(|curve| (1..20).map(move |step| (curve, step)))
            {
                let t = f64::from(step) / 20.0;
                let u = 1.0 - f64::from(step) / 20.0;
                let weights = [u * u * u, 3.0 * u * u * t, 3.0 * u * t * t, t * t * t];
                let [x, y] = [0, 1].map(|axis| {
                    (0..4)
                        .map(|point| weights[point] * curve[2 * point + axis])
                        .sum::<f64>()
                });
                let is_inside = |[left, top, width, height]: &[f64; 4]| {
                    (*left..left + width).contains(&x)
                        && (top + 0.2..top + height - 0.2).contains(&y)
                };
                assert!(!nodes.iter().any(is_inside), "{position}: {arrow}");
            }
        }
    }
}

#[test]
fn latex_is_ascii_or_latin_and_says_misere() {
    let folder = Folder::with(
        "a.yaml",
        "tables:\n  - {name: t, for: {n: 1..2}, columns: {α₁ ⊗ ⌊∅⌋ é 漢: n}}",
    );
    let table = folder
        .run(&["table", "a.yaml", "--format", "latex"])
        .output();
    assert_has(
        &table,
        "$\\alpha${}${}_1$ $\\otimes$ $\\lfloor${}$\\emptyset${}$\\rfloor$ é \\texttt{U+6F22}",
    );
    folder
        .run(&["graph", "nim(1, 2)", "--misere", "-o", "g.tex"])
        .output();
    assert_has(&folder.read("g.tex"), "misère");
    folder
        .run(&["graph", "kayles(5)", "-o", "g.tex"])
        .assert_ends(0, "unordered");
}

#[test]
fn the_report_reads_as_mathematics_in_a_teaching_order() {
    let theorem = "title: Theorem\norder: 1\nfor: {G: games(), H: games()}\nclaim: grundy(G + H) == grundy(G) xor grundy(H)";
    let course = Folder::with("lemmas/z.yaml", theorem);
    course.write(
        "lemmas/a.yaml",
        "title: Corollary\nsays: see `this`\nclaim: true",
    );
    course
        .run(&["report", "-o", "r.html", "--effort", "0.1"])
        .output();
    let page = course.read("r.html").replace("<i>", "").replace("</i>", "");
    assert_has(&page, "For all games G and H, 𝒢(G + H) = 𝒢(G) ⊕ 𝒢(H).");
    assert!(page.find("Theorem") < page.find("Corollary") && !page.contains('`'));
}

#[test]
fn several_files_get_one_line_for_each_lemma_that_is_as_expected() {
    let course = Folder::with(
        "lemmas/v1.2/a.yaml",
        "for: {n: 0..}\nclaim: grundy(*n) == n",
    );
    course.write("lemmas/b.yaml", "for: {n: 0..}\nclaim: n < 5");
    let brief = course
        .run(&["check", "--effort", "0.1", "--junit", "j.xml"])
        .out;
    assert!(
        brief.contains("reproduce") && !brief.contains("also tested"),
        "{brief}"
    );
    assert_has(&course.read("j.xml"), "classname=\"lemmas.v1_2.a\"");
    let narrow = course
        .shell("COLUMNS=50; export COLUMNS; mexcheck check --verbose --effort 0.1")
        .out;
    assert_has(&narrow, "also tested");
    assert!(
        narrow.lines().all(|line| line.chars().count() <= 50
            || line.contains("reproduce")
            || line.contains("lemmas:")),
        "{narrow}"
    );
}

#[test]
fn watching_survives_renames_and_broken_files() {
    let course = Folder::with(
        "lemmas/a.yaml",
        "import: ../shared/base.yaml\nclaim: one == 1",
    );
    course.write("lemmas/b.yaml", "claim: true");
    course.write("shared/base.yaml", "define: {one: 1}");
    let mut command = course.command(
        "sh",
        &["-c", "exec timeout 60 \"$0\" check --watch 2>&1", MEXCHECK],
    );
    let mut watching = command.stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(watching.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let mut next_run = || {
        lines
            .by_ref()
            .take_while(|line| !line.starts_with("Watching"))
            .collect::<String>()
    };
    assert_has(&next_run(), "2 lemmas: 2 proved");
    for (text, expected) in [
        ("define: {one: 2}", "1 lemma: 1 refuted"),
        ("define: {one: (}", "error"),
        ("define: {one: 1}", "1 lemma: 1 proved"),
    ] {
        course.write("shared/.saving", text);
        std::fs::rename(
            course.path("shared/.saving"),
            course.path("shared/base.yaml"),
        )
        .unwrap();
        assert_has(&next_run(), expected);
    }
    course.shell(&format!("kill {}", watching.id()));
    watching.wait().unwrap();
}

#[test]
fn a_key_writes_runs_of_cells_as_ranges_that_can_be_typed_back() {
    let key = run(&["explain", "cram(1, 12)", "--brief"]).output();
    assert_has(&key, "cram_on(12, {0..11}) is an N-position");
    assert_has(&key, "cram_on(12, {0..4, 7..11})");
    let answer = "cram_on(12, {0..4, 7..11})";
    run(&["explain", "cram(1, 12)", "--move", answer]).assert_ends(0, "is a winning move");
}
