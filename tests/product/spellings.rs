//! Odd spellings, as word processors and other keyboards make them, are read as meant or refused with the fix.

use mexcheck::Checker;

use crate::support::{
    Folder, assert_gist, assert_has, assert_refusals, assert_values, errors, eval, gist,
};

const BULLETS: [char; 12] = [
    '–', '—', '−', '‐', '－', '•', '·', '⋅', '‣', '◦', '▪', '\u{f0b7}',
];

/// The verdict of a file's first lemma, and the file's warnings with their lines.
fn verdict_and_warnings(folder: &Folder) -> (String, String) {
    let ran = folder.run(&["check", "a.yaml", "--json"]);
    (gist(&ran.json()["lemmas"][0]), ran.err)
}

fn graph(rows: &[&str], claim: &str) -> String {
    let rows = rows.join("\n      ");
    format!("games:\n  m:\n    graph:\n      {rows}\nclaim: |\n  {claim}")
}

#[test]
fn a_bullet_is_never_an_operator() {
    let files = [
        ("claim:\n  @ 5 < 3", 2),
        ("claim:\n  @\t5 < 3", 2),
        ("claim: |\n  @ 5 < 3", 2),
        ("claim:\n  - 1 < 5\n    @ 2 < 9", 3),
        ("claim:\n  - 1 < 5\n  @ 2 < 9\nsays: two", 3),
        ("claim: 1 < 5\n  @2 < 9", 2),
        ("for: {n: 0..}\ngiven:\n  @ n < 3\nclaim: true", 3),
        ("for:\n  @ n: 0..\nclaim: true", 2),
        ("games:\n  g(n):\n    moves:\n      @ g(0) if n > 0", 4),
        (
            "games:\n  g(n):\n    moves:\n      @ move: g(0) if n > 0",
            4,
        ),
        ("lemmas:\n  @ name: a\n    claim: true", 2),
        ("lemmas:\n  @ name: a", 2),
        (
            "lemmas:\n  - {name: a, claim: true}\n  @ name: b\n    claim: true",
            3,
        ),
        ("import:\n  @ a.yaml\nclaim: true", 2),
        ("uses:\n  @ first\nclaim: true", 2),
    ];
    for (yaml, line) in files {
        for bullet in BULLETS {
            let refusal = errors(&yaml.replace('@', &bullet.to_string()));
            assert_has(&refusal, &format!("test.yaml:{line}:"));
            assert_has(&refusal, "a plain hyphen and a space");
        }
    }
    assert_has(&errors("claim:\n  –abs(5) < 3"), "a plain hyphen");
    let (verdict, warnings) = verdict_and_warnings(&Folder::with("a.yaml", "claim:\n  -5 < 3"));
    assert_eq!(verdict, "proved exhaustion");
    assert_has(&warnings, "read as a minus sign");
}

#[test]
fn a_dash_that_can_only_be_a_sign_is_one() {
    for yaml in [
        "claim: − 5 < 3",
        "claim:\n  - –5 < 3",
        "claim:\n  '– 5 < 3'",
        "claim: |\n  −5 < 3 and\n  – 5 < 3",
        "claim: |\n  (5\n  – 3) == 2",
        "about: |\n  • one\n  – two\nclaim: 2 · 3 == 6",
    ] {
        assert_gist(yaml, "proved exhaustion");
    }
    assert_has(&errors("claim: |\n  6 == 2\n  ∗3"), "would join");
}

#[test]
fn nothing_above_an_expression_shifts_it() {
    for above in [
        "%Théorème\n---\n",
        "%NOTES ○●○ é\n---\n",
        "%YAML 1.2 # é\n---\n",
        "title: 'it''s é' # é\n",
        "title: \"\\\"é\\\\\"   # \"é\n",
        "about: >- # é\n  é\n\n    🎲\n# é\n",
    ] {
        assert_gist(&format!("{above}claim: 22 == 2"), "refuted");
        assert_gist(&format!("{above}claim: 22 == 22"), "proved exhaustion");
    }
    assert_gist("claim: '1 +\n  1 == 2' # é", "proved exhaustion");
}

#[test]
fn an_odd_spelling_makes_no_vertex() {
    let refusal = |row: &str| errors(&graph(&[row, "p: [q]", "é: []", "(1, 2): []"], "true"));
    for nothing in ["—", "–", "--", "Ø", "()", "（）", "[—]", "(none)", "none."] {
        assert_has(&refusal(&format!("s: {nothing}")), "write `[]` for no move");
    }
    for twin in [
        "[“p”]",
        "‘p’",
        "[«p»]",
        "[p;]",
        "p.",
        "[ｐ]",
        "[p\u{2060}]",
        "[\"\u{200e}p\"]",
        "[→p]",
        "[• p]",
        "-p",
        "[e\u{301}]",
        "[(1,2)]",
    ] {
        assert_has(&refusal(&format!("s: {twin}")), "another spelling of");
    }
    for several in [
        "[p，q]",
        "left、right",
        "[p→q]",
        "[p->q]",
        "[p\tq]",
        "[(1, 2) (0, 1)]",
    ] {
        assert_has(&refusal(&format!("s: {several}")), "one vertex or several");
    }
    assert_has(&refusal("s: [“x, y”]"), "straight quotes");
    for key in ["“t”", "– t", "•t"] {
        let rows = ["s: [t]", &format!("{key}: [u]")];
        assert_has(&errors(&graph(&rows, "true")), "another spelling of");
    }
    let no_move = graph(&["s: [t]", "t: {}"], r#"grundy(m("s")) == 1"#);
    assert_gist(&no_move, "proved exhaustion");
}

#[test]
fn a_vertex_that_is_meant_stays_one() {
    let has_one_move = r#"len(options(m("s"))) == 1"#;
    for rows in [
        &["s: —", "—: []"][..],
        &["s: [Ø]", "Ø: []"],
        &["s: [“t”]", "“t”: []", "t: []"],
        &["s: [p，q]", "p，q: []"],
        &["s: [\"—\"]"],
        &["s: [s']"],
        &["s: [-1]", "1: []"],
        &["s: [x.]", "x: []", ".x: []"],
        &["s: [○]", "● ○: []"],
        &["s: [()]", "(1): []"],
    ] {
        assert_gist(&graph(rows, has_one_move), "proved exhaustion");
    }
    for row in ["s: nothing", "s: N/A", "s: [T]", "s: [t/t]"] {
        let folder = Folder::with("a.yaml", graph(&[row, "t: []"], has_one_move));
        let (verdict, warnings) = verdict_and_warnings(&folder);
        assert_eq!(verdict, "proved exhaustion");
        assert_has(&warnings, "a.yaml:4:");
    }
}

/// The warnings of a file whose first lemma is proved.
#[track_caller]
fn warnings_beside_a_proof(yaml: &str) -> String {
    let (verdict, warnings) = verdict_and_warnings(&Folder::with("a.yaml", yaml));
    assert!(verdict.starts_with("proved"), "{verdict} in\n{yaml}");
    warnings
}

#[test]
fn a_slip_in_a_key_leaves_no_vertex_without_its_moves() {
    let start = "s: [p, q, 4, 6, (0,1), (1,0)]";
    for key in [
        "p, q",
        "q,p",
        "p q",
        "p/q",
        "p, s",
        "4..6",
        "4-6",
        "p;",
        "q。",
        "p →",
        "p=>",
        "-q",
        "4.",
        "(0,1), (1,0)",
    ] {
        let refusal = errors(&graph(&[start, &format!("{key}: [z]")], "true"));
        assert_has(&refusal, "test.yaml:5:");
        assert_has(&refusal, "a vertex that no move reaches");
        let quoted = graph(&[start, &format!("'{key}': [z]")], r#"grundy(m("s")) == 1"#);
        assert_eq!(warnings_beside_a_proof(&quoted), "");
    }
    let partly = graph(&[start, "p and q: [z]"], "true");
    assert_has(&warnings_beside_a_proof(&partly), "no move reaches");
}

#[test]
fn a_move_is_to_one_vertex_in_one_spelling() {
    let lines = ["p: [z]", "q: [z]", "K: [z]", "7: [z]", "w2: [z]", "w4: [z]"];
    let with_move = |item: &str| {
        let start = format!("s:\n        - {item}");
        graph(&[&[start.as_str()], &lines[..]].concat(), "true")
    };
    for (item, help) in [
        ("p,q", "write `[p, q]`"),
        ("p, q", "write `[p, q]`"),
        ("(3,4),(4,3)", "write `[(3,4), (4,3)]`"),
        ("w2..w4", "a range"),
        ("5…7", "a range"),
    ] {
        assert_has(&errors(&with_move(item)), help);
    }
    for (item, doubt) in [
        ("k", "spelling of `K`"),
        ("007", "spelling of `7`"),
        ("W02", "spelling of `w2`"),
        ("w2-w4", "a range"),
        ("left,right", "or several"),
    ] {
        assert_has(&warnings_beside_a_proof(&with_move(item)), doubt);
    }
}

#[test]
fn names_of_heaps_and_boards_are_not_questioned() {
    for rows in [
        &["2,0:\n        - 1,0\n        - 0,0", "1,0:\n        - 0,0"][..],
        &["2 0: ['1 0', 0]", "1 0: [0]"],
        &["2-0: [1-0, 0-0]", "1-0: [0-0]"],
        &["x..o: [x.o, xo]", "x.o: [xo]"],
        &["-1: [0, 1]", "0: [1]", "unused: []"],
        &["start: [wins, z]", "wins: [z]", "draws: []"],
    ] {
        let (root, _) = rows[0].split_once(':').unwrap();
        let yaml = graph(rows, &format!("grundy(m(\"{root}\")) == 2"));
        assert_eq!(warnings_beside_a_proof(&yaml), "", "{yaml}");
    }
}

#[test]
fn a_key_that_is_indented_too_far_is_no_name() {
    for yaml in [
        "for:\n  k: 1..4\nclaim: k > 0\nwhere:\n  claim: k > 9",
        "for:\n  k: 1..4\nclaim: k > 0\nwhere:\n  given: k > 9",
        "claim: |\n  true # given\nfor:\n  k: 1..4\n  given: [k > 2]",
        "lemmas:\n- name: a\n  claim: true\n  where:\n    claim: false",
        "games:\n  m:\n    graph:\n      p: [q]\n      wins: q\nclaim: true",
    ] {
        let refusal = errors(yaml);
        assert_has(&refusal, "test.yaml:5:");
        assert_has(&refusal, "is indented under");
    }
    for yaml in [
        "claim: true\ndefine:\n  claim: false",
        "claim: true\nwhere:\n  samples: 5",
        "claim: true\ntables:\n- name: t\n  for: {k: 0..3}\n  columns:\n    k: k\n    given: k > 1",
        "claim: true\ngames:\n  m:\n    graph:\n      p: [q]\n      endless: draw",
    ] {
        assert_has(&warnings_beside_a_proof(yaml), "is indented under");
    }
    for yaml in [
        "where: {given: 3, claim: given + 1}\nclaim: claim == 4",
        "where: {'given': 3}\nclaim: true",
        "define: {order: 3}\nlemmas: [{name: a, claim: order == 3}]",
        "claim: true\ntables: [{name: t, for: {k: 0..3}, columns: {name: k, moves: k}}]",
    ] {
        assert_eq!(warnings_beside_a_proof(yaml), "", "{yaml}");
    }
}

#[test]
fn a_string_that_the_clean_up_changes_earns_a_warning() {
    for (typed, escape, length) in [
        ("x\u{2003}y", "\\u2003", 3),
        ("ﬄ", "\\ufb04", 3),
        ("\u{200b}x", "\\u200b", 1),
        ("x\u{ad}", "\\u00ad", 1),
    ] {
        for form in ["len(\"@\") == #", "'len(''@'') == #'", "|\n  len(“@”) == #"] {
            let claim = form.replace('@', typed).replace('#', &length.to_string());
            let warnings = warnings_beside_a_proof(&format!("says: ﬁne\r\nclaim: {claim}"));
            assert_has(&warnings, escape);
        }
    }
    let outside = "claim: len(\u{200b}\"x\"\u{200b})\u{a0}== len(\"\\u00a0\") # \"ﬁ\"";
    assert_eq!(warnings_beside_a_proof(outside), "");
}

#[test]
fn a_file_that_is_read_as_windows_1252_says_so() {
    let stray = [
        "# é\r\ndefine: {s: '\"é\"'}\r\n# na".as_bytes(),
        b"\xefve\n",
    ]
    .concat();
    let folder = Folder::with("b.yaml", &stray);
    for (contents, place) in [
        ([&stray[..], b"claim: len(s) == 1"].concat(), "a.yaml:3:5"),
        (b"import: b.yaml\nclaim: len(s) == 1".to_vec(), "b.yaml:3:5"),
    ] {
        folder.write("a.yaml", contents);
        let (_, warnings) = verdict_and_warnings(&folder);
        for part in ["warning", "Windows-1252", place, "save the file as UTF-8"] {
            assert_has(&warnings, part);
        }
    }
    let evaluated = folder.run(&["eval", "s", "--with", "b.yaml"]);
    evaluated.assert_ends(0, "Windows-1252");
    folder.write("a.yaml", "claim: len('é') == 1");
    assert_eq!(verdict_and_warnings(&folder).1, "");
}

#[test]
fn strings_have_pythons_escapes() {
    assert_values(
        r#"
        len("\t\r\n\a\b\f\v\0\\\'\"") ==> 11
        "\x41\101\u0041\U00000041\1011" ==> "AAAAA1"
        "\u25cb" ==> "○"
        chars("\d\8") ==> ["\\", "d", "\\", "8"]
        "\11\x0d\xa0\33" ==> "\t\r\u00a0\u001b"
        "#,
    );
    assert_refusals(
        r#"
        "\x4" ==> needs 2 hexadecimal digits
        "\u+041" ==> needs 4 hexadecimal digits
        "\ud800" ==> no character has the code
        "\U00110000" ==> no character has the code
        "\N{BULLET}" ==> type the character
        "a\ ==> never ends
        "#,
    );
    for yaml in [
        r#"claim: len("\t") == 1"#,
        r#"claim: 'len("\t") == 1'"#,
        r#"claim: "len('\t') + len('\\t') == 2""#,
        "claim: |\n  len(\"\\\\\") == 1 # a backslash\n  and len(“a # b”) == 5",
    ] {
        assert_gist(yaml, "proved exhaustion");
    }
}

#[test]
fn a_printed_string_reads_back_from_a_file_and_a_shell() {
    let codes = (0..=0xff).chain([0x200b, 0x2028, 0xfb01, 0xfeff]);
    let escapes: String = codes.map(|code: u32| format!("\\u{code:04x}")).collect();
    let printed = eval(&format!("\"{escapes}\""));
    let yaml = format!("for:\n  s: |\n    [\"{escapes}\"]\nclaim: |\n  s != {printed}");
    let folder = Folder::with("a.yaml", yaml);
    let report = folder.run(&["check", "a.yaml"]).out;
    let (_, command) = report.split_once("reproduce: ").expect(&report);
    let command = command.lines().next().unwrap();
    assert_has(command, "--case");
    assert_eq!(folder.shell(command).status, 1, "{command}");
}

#[test]
fn files_that_share_an_import_each_get_its_names_and_its_errors() {
    let course = Folder::with("base.yaml", "define: {one: 1}");
    course.write("middle.yaml", "import: base.yaml\ndefine: {two: one + 1}");
    course.write("lemmas/a.yaml", "import: ../middle.yaml\nclaim: two == 2");
    let both = "import: [../middle.yaml, ../base.yaml]\nclaim: two == 2 * one";
    course.write("lemmas/b.yaml", both);
    course.run(&["check"]).assert_ends(0, "2 proved");
    course.write("base.yaml", "define: {one: 1}\ntitel: x");
    let ran = course.run(&["check"]);
    assert_eq!((ran.status, ran.err.matches("unknown key").count()), (2, 2));
}

#[test]
fn each_of_many_claims_is_tried_only_where_the_earlier_ones_hold() {
    let many: String = (1..=300).map(|k| format!("  - n + {k} > 0\n")).collect();
    let lemma = |last: &str| format!("for: {{n: 0..}}\nclaim:\n{many}{last}");
    assert_gist(&lemma(""), "proved automata");
    assert_gist(&lemma("  - n != 7\n  - 1 // (n - 7) < 2"), "refuted n=7");
}

#[test]
fn the_schema_accepts_just_the_files_that_load() {
    let is_valid = crate::misreadings::schema_test();
    let loads = |yaml: &str| Checker::new().load_text("a.yaml", yaml).errors().is_empty();
    let game = |entry: &str| format!("claim: true\ngames: {{{entry}}}");
    let good = [
        "for: {xs: lists(0..3, 2), n: 0..gcd(4, 6, 8)}\nclaim: true".to_owned(),
        "{claim: gcd(4, gcd(6, 8)) == 2}".to_owned(),
        "claim: true\ntables:\ngames:\ndefine:\nimport:".to_owned(),
        "format: '1'\nsamples: 1_000\nwhere: {S: {1, 2}}\nclaim: true".to_owned(),
        "lemmas: [{name: a, claim: max(1, 2) == 2}]".to_owned(),
        game("g(a, b): {moves: g(a - 1, b) if a > 0}"),
        game("g(a, b, c): {start: nim(a, b, c)}"),
        game("g(a): {moves: {move: nim(a, a), name: split}}"),
        game("g: {graph: {a: [b], b: , c: {}}, endless: draw}"),
    ];
    for yaml in good {
        assert!(loads(&yaml), "{yaml}");
        assert_eq!(is_valid(&yaml), Ok(()), "{yaml}");
    }
    let bad = [
        "for: {n: 0..}",
        "claim:",
        "claim: {a: b}",
        "claim: true\nformat: 2",
        "claim: true\nsamples:",
        "claim: true\nfor:\n  n:",
        "claim: true\ndefine:\n  f(n):",
        "claim: true\nfor: {n: 0..}\ncounterexample: {n: 1}",
        "claim: true\nlemmas: [{name: a, claim: true}]",
        "claim: true\ntables: [{name: t, for: {n: 0..1}}]",
        "claim: true\ntables: [{for: {n: 0..1}, columns: {c: n}}]",
        "lemmas: [{name: a}]",
        "lemmas: [{claim: true}]",
        "lemmas: [{name: a, claim: max(1, 2) == 2, expct: proved}]",
        "claim: true\ngames:\n  g(n):\n    moves:\n      - mov: g(0) if n > 0",
        "claim: true\ngames:\n  g(n):\n    moves:\n      - name: pass",
    ];
    let bad_games = [
        "g(n): ",
        "g(n): {about: none}",
        "g(n): {moves: {mov: g(0) if n > 0}}",
        "g(n): {moves: g(0) if n > 0, start: nim(n)}",
        "g: {graph: {a: b}, start: nim(1)}",
        "g: {graph: {a: b}, wins: true}",
        "g(n): {start: nim(n), endless: draw}",
    ];
    for yaml in bad
        .map(str::to_owned)
        .into_iter()
        .chain(bad_games.map(game))
    {
        assert!(!loads(&yaml), "{yaml}");
        assert!(is_valid(&yaml).is_err(), "{yaml}");
    }
}
