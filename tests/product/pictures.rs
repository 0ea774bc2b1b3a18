//! `draw`, `graph --blank`, and the pictures in keys.

use std::collections::BTreeSet;

use crate::support::{Folder, assert_has, rows, run};

const GAMES: &str = r#"
games:
  piles(xs):
    moves: piles(sorted(replace(xs, i, m))) for i in indices(xs) for m in 0..xs[i]-1
  word(s):
    moves: word(s[:i] + "." + s[i+1:]) for i in 0..len(s)-1 if s[i] != "."
  lamps(on):
    moves: lamps(replace(on, i, false)) for i in indices(on) if on[i]
  pass_once(n, may_pass):
    moves:
      - pass_once(n - 1, may_pass) if n > 0
      - pass_once(n, false) if may_pass
  eat(cells):
    moves: eat(cells - {c}) for c in cells
  cut(edges):
    moves: cut(edges - {e}) for e in edges
  drop(S):
    moves: drop(S - {x}) for x in S
  change(n):
    moves: nim(n)
  climb(n):
    endless: draw
    moves:
      - climb(n + 1) if n > 0
      - climb(0) if n > 0
  map:
    graph: {a: [b, c], b: [c]}
"#;

fn written(arguments: &[&str], name: &str) -> String {
    let folder = Folder::with("games.yaml", GAMES);
    let flags = ["--with", "games.yaml", "-o", name];
    folder.run(&[arguments, &flags].concat()).output();
    folder.read(name)
}

fn svg(position: &str) -> String {
    written(&["draw", position], "p.svg")
}

fn value(expression: &str) -> String {
    let ran = Folder::with("games.yaml", GAMES).run(&["eval", expression, "--with", "games.yaml"]);
    ran.output().trim_end().to_owned()
}

/// The moves of each figure of a class, or with no class, of every figure.
fn moves_of(svg: &str, class: &str) -> Vec<Vec<usize>> {
    let opening = format!("<g class=\"{class}");
    let moves = |line: &str| -> Vec<usize> {
        let after = line.split_once("data-moves=\"").map_or("", |split| split.1);
        let listed = after.split('"').next().unwrap().split_whitespace();
        listed.map(|index| index.parse().unwrap()).collect()
    };
    let figures = svg.lines().filter(|line| line.starts_with(&opening));
    figures.map(moves).collect()
}

#[test]
fn a_picture_has_the_pieces_of_its_position() {
    let table = r#"
        nim(3, 0, 4) ==> 7 chip
        *5 + kayles(4) ==> 9 chip
        nim(2, 10**15) ==> 1 heap
        chomp_rows([4, 2, 1]) ==> 6 cell
        chomp(3, 3) ==> 1 poison
        cram_on(3, {0, 1, 5}) ==> 3 gap
        mock_turtles({2, 5}) ==> 3 tail
        welter({1, 4}) ==> 5 square
        divisor_chomp(12) ==> 5 counter
        hackenbush([[0, 1], [1, 0], [1, 1], [0, 0], [7, 8]]) ==> 4 edge
        node_kayles(6, cycle(5)) ==> 6 vertex
        graph_chomp(4, complete(4)) ==> 6 edge
        game([game([]), game([game([])])]) ==> 3 edge
        piles([1, 2, 3]) ==> 6 chip
        word("ab.") ==> 3 square
        word("HTH") ==> 2 head
        lamps([true, false, false]) ==> 2 tail
        eat({[0, 1], [1, 2]}) ==> 2 cell
        cut({[1, 0], [1, 2]}) ==> 2 edge
        drop({3, 10**9}) ==> 2 counter
        map("a") ==> 3 arrow"#;
    for (position, expected) in rows(table) {
        let class = expected.split_once(' ').unwrap().1;
        let count = moves_of(&svg(position), class).len();
        assert_eq!(format!("{count} {class}"), expected, "{position}");
    }
}

#[test]
fn every_option_is_tied_to_a_piece_in_every_library_game() {
    let library = include_str!("../../src/library/games.yaml");
    let examples = library
        .lines()
        .filter_map(|line| line.trim().strip_prefix("example: "));
    let others = [
        "kayles(5) + *2 + chomp(2, 2)",
        "unordered(nim(2, 2, 3))",
        "game([*1, *2 + *3, game([])])",
        "pass_once(2, true)",
        "piles([1, 3, 3])",
        "map(\"a\")",
    ];
    for position in examples.chain(others) {
        let count: usize = value(&format!("len(options({position}))")).parse().unwrap();
        let picture = svg(position);
        let tied: BTreeSet<usize> = moves_of(&picture, "").concat().into_iter().collect();
        assert_eq!(tied, (0..count).collect(), "{position}");
        assert_eq!(moves_of(&picture, "part").concat(), [0; 0], "{position}");
    }
    assert_eq!(moves_of(&svg("change(2)"), "part"), [[0]]);
}

/// The figures are counted from 0: chips from the bottom of the first heap, and cells row by row.
#[test]
fn a_click_means_the_move_that_a_player_would_expect() {
    let table = r#"
        nim(2, 3); chip; 3 ==> {nim(2, 1)}
        wythoff(2, 3); chip; 1 ==> {wythoff(1, 3), wythoff(1, 2)}
        *1 + *2; chip; 1 ==> {*1 + *0}
        unordered(nim(2, 2)); chip; 1 ==> {unordered(nim(1, 2))}
        kayles(4); chip; 3 ==> {kayles(3), kayles(2)}
        chomp(2, 3); cell; 0 ==> {chomp_rows([1, 1])}
        chomp(2, 3); cell; 4 ==> {chomp_rows([3, 2])}
        cram(1, 4); cell; 1 ==> {cram_on(4, {2, 3}), cram_on(4, {0, 3})}
        hackenbush([[0, 1], [1, 2], [2, 3]]); edge; 1 ==> {hackenbush([[0, 1]])}
        node_kayles(3, path(3)); vertex; 1 ==> {node_kayles_on({}, {})}
        divisor_chomp(4); counter; 1 ==> {divisor_chomp_on({2})}
        piles([2, 5]); chip; 3 ==> {piles([1, 2])}
        word("abc"); square; 1 ==> {word("a.c")}
        eat({[0, 0], [0, 1]}); cell; 1 ==> {eat({[0, 0]})}
        map("a"); vertex; 1 ==> {map("c")}"#;
    for (click, expected) in rows(table) {
        let [position, class, place] = click.split("; ").collect::<Vec<&str>>()[..] else {
            panic!("{click}");
        };
        let moves = &moves_of(&svg(position), class)[place.parse::<usize>().unwrap()];
        let meant = format!("{{sorted(options({position}))[i] for i in {moves:?}}}");
        assert_eq!(value(&meant), value(expected), "{click}");
    }
}

#[test]
fn empty_and_huge_positions_give_small_valid_pictures() {
    let positions = [
        "nim([])",
        "kayles(0)",
        "cram(0, 0)",
        "chomp(1, 1)",
        "hackenbush([])",
        "node_kayles(0, {})",
        "ruler({})",
        "game([])",
        "word(\"\")",
        "nim(10**18, 10**18)",
        "kayles(10**18)",
        "chomp(2, 10**12)",
        "cram(200, 200)",
        "welter({2**62})",
        "nim([30] * 10000)",
        "sum(*k for k in 1..500)",
        "graph_chomp(100, complete(100))",
        "eat({[0, 0], [2**62, 2**62]})",
    ];
    for position in positions {
        let picture = svg(position);
        assert_has(&picture, "<title>");
        assert!(
            picture.ends_with("</svg>\n") && picture.len() < 200_000,
            "{position}"
        );
        assert!(
            !picture.contains("NaN") && !picture.contains("inf"),
            "{position}"
        );
        assert_has(&written(&["draw", position], "p.tex"), "\\end{tikzpicture}");
    }
    assert_has(&svg("nim(3, 10**12)"), ">1000000000000</text>");
}

#[test]
fn users_text_stays_text() {
    let picture = svg(r#"drop({"<b>&", "x"})"#);
    assert_has(&picture, ">&lt;b&gt;&amp;</text>");
    assert!(!picture.contains("<b>"));
    let picture = written(&["draw", r#"drop({"\\fi%$"})"#], "p.tex");
    assert_has(&picture, r"\textbackslash{}fi\%\$");
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    run(&["draw", "*1", "-o", "p.png"]).assert_ends(2, "end its name in .svg or .tex");
    run(&["draw", "1 + 1", "-o", "p.svg"]).assert_ends(2, "expected a position");
    let blank = [
        "graph",
        "climb(1)",
        "--blank",
        "--with",
        "games.yaml",
        "-o",
        "g.svg",
    ];
    Folder::with("games.yaml", GAMES)
        .run(&blank)
        .assert_ends(3, "give its winning moves away");
}

/// Misère play has the same moves and other answers, so any trace of an answer would make the two differ.
#[test]
fn a_blank_graph_does_not_depend_on_the_answers() {
    for name in ["g.svg", "g.dot", "g.tex"] {
        let normal = written(&["graph", "nim(1, 1, 2)", "--blank"], name);
        let misere = written(&["graph", "nim(1, 1, 2)", "--blank", "--misere"], name);
        assert_eq!(normal, misere.replace(", misère", ""), "{name}");
        assert!(
            !normal.contains("g = ") && !normal.contains("win"),
            "{normal}"
        );
    }
}

#[test]
fn a_blank_graph_has_the_layout_of_its_key() {
    let [key, blank] = [&[][..], &["--blank"]].map(|flags| {
        let picture = written(&[&["graph", "chomp(2, 3)"], flags].concat(), "g.svg");
        let place = |line: &str| {
            let place = line.split_once(" d=\"M").or(line.split_once("<rect x="))?.1;
            Some(place.split(" fill").next()?.to_owned())
        };
        let drawn = picture.lines().filter(|line| !line.starts_with("<defs>"));
        drawn.filter_map(place).collect::<BTreeSet<String>>()
    });
    assert!(key.len() > 9, "there are 9 positions, and their moves");
    assert_eq!(key, blank);
}

#[test]
fn a_key_in_latex_shows_the_position_and_its_winning_move() {
    let key = |position: &str, flags: &[&str]| {
        run(&[&["explain", position, "--format", "latex"], flags].concat()).output()
    };
    let pictures = |key: &str| key.matches("\\begin{tikzpicture}").count();
    let won = key("nim(2, 5)", &[]);
    assert_has(&won, "\\ifdefined\\tikzpicture");
    assert_eq!(pictures(&won), 2);
    assert_eq!(won.matches("\\path[moved chip]").count(), 3);
    assert_eq!(won.matches("\\path[plain chip]").count(), 4 + 4);
    assert_eq!(pictures(&key("nim(2, 2)", &[])), 1);
    assert_eq!(pictures(&key("nim(2, 5)", &["--brief"])), 0);
    assert_eq!(pictures(&key("nim(200, 500)", &[])), 0);
}
