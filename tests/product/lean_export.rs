//! What `mexcheck lean` writes. `tests/lean/` has the tests that run Lean on it.

use std::fs;
use std::path::Path;

use serde_json::json;

use crate::support::{Folder, assert_has};

const SMALL: &str = "lemmas:\n  - {name: doubles, for: {n: 0..}, claim: 2*n % 2 == 0}\n";

/// The text of the modules for a lemma file of this repository, at a light effort.
fn exported(path: &str, only: &[&str]) -> String {
    let (folder, path) = (Folder::new(), Path::new(path).canonicalize().unwrap());
    let mut arguments = vec![
        "lean",
        path.to_str().unwrap(),
        "-o",
        "out",
        "--effort",
        "0.2",
    ];
    arguments.extend(only.iter().flat_map(|name| ["--only", name]));
    folder.run(&arguments).output();
    let modules = fs::read_dir(folder.path("out/Certificate")).unwrap();
    modules
        .map(|module| fs::read_to_string(module.unwrap().path()).unwrap())
        .collect()
}

#[test]
fn a_game_of_the_notes() {
    let only = [
        "terminal-piles",
        "first-values",
        "even-piles",
        "step-for-odd-piles",
    ];
    insta::assert_snapshot!(exported("lemmas/notes/even-odd.yaml", &only));
}

#[test]
fn the_nim_theorem_and_the_sum_theorem() {
    let nim = [
        "value-is-nim-sum",
        "smaller-sums-are-reached",
        "own-sum-is-not-reached",
        "the-construction",
    ];
    let nim = exported("lemmas/notes/nim.yaml", &nim);
    insta::assert_snapshot!(nim + &exported("lemmas/notes/sums.yaml", &["sum-theorem"]));
}

#[test]
fn finite_facts_and_refutations() {
    insta::assert_snapshot!(exported("tests/lean/lemmas/finite.yaml", &[]));
}

#[test]
fn periods_and_endings() {
    let periods = exported(
        "tests/lean/lemmas/periods.yaml",
        &["with-a-preperiod", "an-octal-code"],
    );
    let only = ["with-draws", "in-a-region", "partners"];
    insta::assert_snapshot!(periods + &exported("tests/lean/lemmas/inductions.yaml", &only));
}

#[test]
fn names_and_prose_stay_text() {
    insta::assert_snapshot!(exported("tests/lean/lemmas/2-names.yaml", &[]));
}

#[test]
fn statements_that_lean_could_take_for_others() {
    insta::assert_snapshot!(exported("tests/lean/lemmas/misreadings.yaml", &[]));
}

#[test]
fn what_lean_would_reject_has_a_reason() {
    let lemmas = "games:
  lazy(n):
    moves: lazy(n - 1) if n > 0 and any(n % k == 0 for k in [1, 0])
  early(n):
    moves: early(n - 1) if n > 0 and any([1, 2][k] == 1 for k in 0..2)
define: {none: '[]'}
lemmas:
  - {name: a, claim: grundy(lazy(3)) == 1}
  - {name: b, for: {n: 0..}, claim: grundy(early(n)) == n % 2}
  - {name: c, claim: 'none + [[1]] == [[1]]'}
  - {name: d, for: {n: 0..}, claim: '(n > 0) in [true, false]'}
  - {name: e, for: {k: 1.., n: 0..}, claim: 'grundy(subtraction(1..k, n)) == n % (k + 1)'}
";
    let folder = Folder::with("a.yaml", lemmas);
    let ran = folder.run(&["lean", "a.yaml", "-o", "out", "--json"]);
    let causes = [
        "if it ran to its end",
        "if it ran to its end",
        "the type of an empty list",
        "beyond the arithmetic",
        "`n % (k + 1)` is beyond the arithmetic",
    ];
    for (index, cause) in causes.into_iter().enumerate() {
        let lemma = &ran.json()["lemmas"][index];
        assert_has(&lemma["reason"].to_string(), cause);
    }
}

#[test]
fn each_lemma_has_a_theorem_or_a_reason() {
    let lemmas = "lemmas:
  - {name: fails, for: {n: 0..}, claim: n < 3}
  - {name: only tested, for: {n: 1..}, claim: n**n % n == 0}
  - {name: golden, for: {n: 1..}, claim: floor_phi(n) >= n}
  - {name: costly, claim: grundy(kayles(10**6)) == 1}
";
    let folder = Folder::with("a.yaml", lemmas);
    folder.write("b/A.yaml", SMALL);
    let ran = folder.run(&[
        "lean", "a.yaml", "b", "-o", "out", "--json", "--effort", "0.1",
    ]);
    assert_eq!(ran.status, 1);
    let report = ran.json();
    let lemmas = report["lemmas"].as_array().unwrap().iter();
    let fates =
        lemmas.map(|each| json!([each["file"], each["name"], each["theorem"], each["reason"]]));
    let expected = json!([
        ["a.yaml", "fails", "Certificate.A.fails_is_false", null],
        ["a.yaml", "only tested", null, "it is only tested"],
        [
            "a.yaml",
            "golden",
            null,
            "the export has no translation of `floor_phi(n)`"
        ],
        [
            "a.yaml",
            "costly",
            null,
            "Lean would need more than 400,000 steps to compute it"
        ],
        ["b/A.yaml", "doubles", "Certificate.A_2.doubles", null],
    ]);
    assert_eq!(json!(Vec::from_iter(fates)), expected);
    assert_has(
        &folder.read("out/Certificate/A.lean"),
        "¬ ∀ n : Int, 0 ≤ n →\n    n < 3 :=",
    );
    assert_has(
        &folder.read("out/Certificate.lean"),
        "import Certificate.A\nimport Certificate.A_2\n",
    );
}

#[test]
fn it_never_says_that_lean_has_checked() {
    let out = Folder::with("a.yaml", SMALL)
        .run(&["lean", "a.yaml", "-o", "out"])
        .output();
    assert_has(&out, "Wrote 1 theorem to out. Lean has checked nothing yet");
}

#[test]
fn it_overwrites_only_its_own_files() {
    for stranger in [
        "lakefile.toml",
        "lakefile.lean",
        "lean-toolchain",
        "Certificate/A.lean",
        "Mexcheck/Play.lean",
    ] {
        let folder = Folder::with("a.yaml", SMALL);
        folder.write(&format!("out/{stranger}"), "mine");
        let ran = folder.run(&["lean", "a.yaml", "-o", "out"]);
        assert_eq!(ran.status, 2);
        assert_has(&ran.err, "was not written by mexcheck");
        assert_eq!(folder.read(&format!("out/{stranger}")), "mine");
        assert!(!folder.path("out/Certificate.lean").exists());
    }
}

#[test]
fn a_second_export_replaces_the_first_unless_a_file_is_broken() {
    let folder = Folder::with("a.yaml", SMALL);
    folder.write("b.yaml", SMALL);
    folder.write("broken.yaml", "claim: 1 +");
    folder.write("out/Certificate/Mine.lean", "mine");
    folder.run(&["lean", "a.yaml", "-o", "out"]).output();
    assert_eq!(
        folder
            .run(&["lean", "b.yaml", "broken.yaml", "-o", "out"])
            .status,
        2
    );
    assert!(folder.path("out/Certificate/A.lean").exists());
    folder.run(&["lean", "b.yaml", "-o", "out"]).output();
    let exists = |module: &str| {
        folder
            .path(&format!("out/Certificate/{module}.lean"))
            .exists()
    };
    assert_eq!(["A", "B", "Mine"].map(exists), [false, true, true]);
}

#[test]
fn the_whole_library_is_written_and_has_no_gap() {
    let folder = Folder::with("a.yaml", SMALL);
    folder.run(&["lean", "a.yaml", "-o", "out"]).output();
    let library = Path::new("src/lean/library");
    let mut waiting = vec![library.to_owned()];
    while let Some(path) = waiting.pop() {
        if path.is_dir() {
            waiting.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
            continue;
        }
        let source = fs::read_to_string(&path).unwrap();
        let place = Path::new("out").join(path.strip_prefix(library).unwrap());
        assert!(folder.read(place.to_str().unwrap()).ends_with(&source));
        let has = |word: &str| {
            source
                .lines()
                .any(|line| line.trim_start().starts_with(word))
        };
        assert!(
            !["sorry", "axiom ", "unsafe ", "@[implemented_by"]
                .into_iter()
                .any(has)
        );
    }
}

#[test]
fn the_readmes_theorem_is_the_tools_own() {
    let module = exported("lemmas/notes/even-odd.yaml", &["even-piles"]);
    for page in ["README.md", "docs/lean.md"] {
        let text = fs::read_to_string(page).unwrap();
        let shown = text
            .split("```lean\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap();
        shown
            .split("\n\n")
            .for_each(|block| assert_has(&module, block));
    }
}
