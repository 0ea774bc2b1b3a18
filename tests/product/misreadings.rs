//! Wherever YAML could give another claim than the one typed, the file is read as meant or refused.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::support::{Folder, assert_gist, assert_has, errors, run};

fn graph(rows: &str, claim: &str) -> String {
    format!(
        "games:\n  m:\n    graph:\n      {}\nclaim: '{claim}'",
        rows.replace("; ", "\n      ")
    )
}

#[test]
fn a_word_for_nothing_is_no_vertex() {
    for nothing in ["null", "~", "None", "NULL", "none", "∅", "[]", ""] {
        assert_gist(
            &graph(&format!("a: [b]; b: {nothing}"), r#"grundy(m("a")) == 1"#),
            "proved exhaustion",
        );
    }
    for rows in ["a: [b]; b: [null]", "a: null; null: [b]", "a: [None, b]"] {
        assert_has(
            &errors(&graph(rows, "true")),
            "may be a vertex, or mean that there is no move",
        );
    }
    for (rows, vertex) in [
        (r#"a: ["null"]"#, "null"),
        ("a: [null]; null: []", "null"),
        ("a: [yes]; no: a", "yes"),
        ("a: [1.10]", "1.10"),
    ] {
        assert_gist(
            &graph(rows, &format!(r#"m("{vertex}") in options(m("a"))"#)),
            "proved exhaustion",
        );
    }
}

#[test]
fn vertices_keep_their_commas_and_spaces() {
    for rows in ["a: [b c]", "a: [left right]; left: []", "a: [b;c]"] {
        assert_has(
            &errors(&graph(rows, "true")),
            "may be one vertex or several",
        );
    }
    for rows in [
        "a: [game over]",
        r#"a: ["b c"]"#,
        "a: [(1, 2)]",
        "a: [b c]; b c: []",
    ] {
        assert_gist(
            &graph(rows, r#"len(options(m("a"))) == 1"#),
            "proved exhaustion",
        );
    }
    assert_has(
        &errors("games:\n  m: {graph: {a: b, c}}\nclaim: true"),
        "at the comma",
    );
    assert_has(
        &errors("games:\n  m: {graph: {a:b}}\nclaim: true"),
        "space after the `:`",
    );
}

#[test]
fn lines_that_look_like_two_items_are_never_joined() {
    let rules = |second: &str| {
        format!(
            "games:\n  g(n):\n    moves: |\n      g(n - 1) if n > 1\n      {second}\nclaim: true"
        )
    };
    for second in [
        "*0 if n > 1",
        "* 0 if n > 1",
        "*(n - 1) if n > 1",
        "(g(0) + g(1)) if n > 1",
    ] {
        assert_has(&errors(&rules(second)), "would join the one above");
    }
    for claim in [
        "|\n  1 == 3\n  xor(2) == 1",
        ">\n  [1] == [[1]]\n  [0] == [1]",
        "'2 == 1\n  *2 == 2'",
    ] {
        assert_has(
            &errors(&format!("claim: {claim}")),
            "would join the one above",
        );
    }
    for claim in [
        "|\n  6 == 2\n    *3",
        "|\n  6 == 2\n  * 3",
        "|\n  1 == 1 and\n  (2 == 2)",
        "|\n  (6 == 2\n  *3)",
    ] {
        assert_gist(&format!("claim: {claim}"), "proved exhaustion");
    }
}

#[test]
fn commas_inside_a_call_belong_to_it() {
    assert_gist(
        "for: {xs: lists(0..3, 2), n: 0..gcd(4, 6, 8)}\nclaim: len(xs) + n < 4",
        "refuted xs=[0, 0] n=2",
    );
    assert_gist(
        "define: {f(a, b): max(a, min(b, 9)), c: 2}\nclaim: f(c, 11) == 9",
        "proved exhaustion",
    );
    assert_has(&errors("for: {n: 1, 2}\nclaim: n < 2"), "at the comma");
    assert_has(
        &errors("for: {xs: lists(0..3, [1, 2])}\nclaim: true"),
        "inside `{…}`",
    );
    for rules in [
        "[g(n - 1) if n > 0, g(n - 2) if n > 1]",
        "g(n - 1) if n > 0, g(n - 2) if n > 1",
    ] {
        assert_has(
            &errors(&format!("games:\n  g(n):\n    moves: {rules}\nclaim: true")),
            "use a block list",
        );
    }
    assert_has(
        &errors("define:\n  xs: [\n    1,\n    3\n]\nclaim: true"),
        "bracket to be indented",
    );
}

#[test]
fn a_hash_that_cuts_prose_earns_a_warning() {
    let ran = Folder::with(
        "a.yaml",
        "name: Exercise #3\nsays: fine # a remark\nclaim: true",
    )
    .run(&["check", "a.yaml"]);
    ran.assert_ends(0, "put the text in quotes");
    assert_eq!(ran.err.matches("warning").count(), 1);
}

#[test]
fn text_with_no_byte_order_mark_opens() {
    let text = "name: Café\nclaim: true\n";
    let utf16 =
        |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    for bytes in [
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        b"name: Caf\xe9\nclaim: true".to_vec(),
    ] {
        Folder::with("a.yaml", bytes)
            .run(&["check", "a.yaml"])
            .assert_ends(0, "Café");
    }
}

#[test]
fn every_reproduce_line_reproduces() {
    for yaml in [
        "name: -dash\nfor: {n: 0..}\nclaim: n < 3",
        "name: |\n  two $lines\n  it's\nfor: {n: -9..0}\nclaim: n > -2",
        "games:\n  nim(n): {moves: nim(n - 1) if n > 0}\nfor:\n  G: '[*2, *3]'\nclaim: grundy(G) < 3",
        "define:\n  deep(n): game([]) if n == 0 else game([deep(n - 1)])\nfor:\n  G: '[deep(101)]'\nclaim: birthday(G) < 101",
        "define:\n  P: 1\nfor:\n  o: '[outcome(*0)]'\nclaim: o == N",
        "for:\n  s: |\n    ['a \"b\"', \"it's\"]\nclaim: len(chars(s)) == 5",
        "for:\n  xs: '[[7] * 50000]'\nclaim: len(xs) == 1",
        "claim: 1 == 2",
    ] {
        let folder = Folder::with("-a.yaml", yaml);
        let first = folder.run(&["check", "--", "-a.yaml"]);
        let (_, command) = first
            .out
            .split_once("reproduce: ")
            .unwrap_or_else(|| panic!("{first:?}"));
        let (command, _) = command.split_once("\n\n").unwrap();
        let again = folder.shell(&format!("{command} --json"));
        assert_eq!(again.status, 1, "{command}\n{again:?}");
        let expected = folder.run(&["check", "./-a.yaml", "--json"]).json();
        assert_eq!(
            again.json()["lemmas"][0]["counterexample"],
            expected["lemmas"][0]["counterexample"]
        );
    }
}

fn yaml_files(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                yaml_files(&path)
            } else {
                vec![fs::read_to_string(path).unwrap()]
            }
        })
        .collect()
}

/// Checks YAML against `mexcheck schema`, as an editor would.
pub fn schema_test() -> impl Fn(&str) -> Result<(), String> {
    let schema = run(&["schema"]).json();
    let mut compiler = boon::Compiler::new();
    let mut schemas = boon::Schemas::new();
    compiler.add_resource("urn:mexcheck", schema).unwrap();
    let index = compiler.compile("urn:mexcheck", &mut schemas).unwrap();
    move |yaml: &str| {
        let mut file: serde_yaml::Value = serde_yaml::from_str(yaml).unwrap();
        stringify_keys(&mut file);
        schemas
            .validate(&serde_json::to_value(file).unwrap(), index)
            .map_err(|error| format!("{error:#}"))
    }
}

#[test]
fn the_schema_accepts_every_lemma_file_and_describes_every_key() {
    let validate = schema_test();
    let files = yaml_files(Path::new("lemmas"));
    assert!(files.len() > 10);
    for yaml in files.iter() {
        assert_eq!(validate(yaml), Ok(()), "{yaml}");
    }
    for wrong in [
        "clam: true",
        "expect: true",
        "lemmas: [{samples: many}]",
        "games: {g: {move: g}}",
    ] {
        assert!(validate(wrong).is_err(), "{wrong}");
    }
    assert_described(&run(&["schema"]).json());
}

/// JSON has only strings for keys.
fn stringify_keys(value: &mut serde_yaml::Value) {
    match value {
        serde_yaml::Value::Sequence(items) => items.iter_mut().for_each(stringify_keys),
        serde_yaml::Value::Mapping(map) => {
            map.values_mut().for_each(stringify_keys);
            let text = |key: serde_yaml::Value| {
                key.as_str()
                    .map_or_else(|| format!("{key:?}"), str::to_owned)
            };
            *map = std::mem::take(map)
                .into_iter()
                .map(|(key, value)| (text(key).into(), value))
                .collect();
        }
        _ => {}
    }
}

fn assert_described(schema: &Value) {
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        assert!(
            property["description"].is_string(),
            "`{key}` has no description"
        );
    }
    for (_, inner) in schema.as_object().into_iter().flatten() {
        assert_described(inner);
    }
}
