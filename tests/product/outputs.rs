//! What commands leave behind: exit statuses, files and snapshots, when pipes close, writes fail and limits are hit.

use std::fs;
use std::io::{BufRead, BufReader, Lines};
use std::os::unix::fs::symlink;
use std::process::{Child, ChildStdout, ExitCode, Stdio};

use mexcheck::Checker;

use crate::support::{Folder, MEXCHECK, Ran, assert_has, assert_rows, run};

const TWO_TABLES: &str = "tables:
  - {name: squares, for: {n: 1..3}, columns: {c: n * n}}
  - {name: cubes, for: {n: 1..3}, columns: {c: n ** 3}}";

/// Makes every write to a file fail, as a full disk does.
const FULL_DISK: &str = "trap '' XFSZ; ulimit -f 0";

#[test]
fn a_closed_pipe_keeps_every_status() {
    let course = Folder::with("lemmas/a.yaml", "claim: 1 == 2");
    let status = |line: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let script = format!("exec \"$0\" {line}");
        let mut command = course.command("sh", &["-c", &script, MEXCHECK]);
        command.stdout(writer);
        Ran::of(command).status.to_string()
    };
    let table = "
        check ==> 1
        check --json ==> 1
        report -o r.html ==> 1
        try '2 < 1' ==> 1
        explain 'nim(2, 5)' --move 'nim(2, 2)' ==> 0
        explain 'nim(2, 5)' --move 'nim(2, 3)' ==> 1
        explain 'nim(2, 5)' --move 'nim(7)' --json ==> 1
        explain 'kayles(10**18)' --effort 0.01 ==> 3
        period 'isqrt(n) * n' --limit 500 ==> 3
        table '1 // (5000 - n) for n in 0..5000' ==> 2
        eval '1 + 1' ==> 0";
    assert_rows(table, status, |actual, expected| actual == expected);
}

#[test]
fn a_sparse_grid_meets_the_memory_limit() {
    let diagonal = "tables:\n  - {name: t, for: {a: 0..9000, b: '[2 * a]'}, cell: a + b}";
    let course = Folder::with("lemmas/a.yaml", diagonal);
    for command in [
        "check",
        "check --update-snapshots",
        "report -o r.html",
        "table lemmas/a.yaml",
        "table lemmas/a.yaml --across --format csv",
    ] {
        course
            .shell(&format!("mexcheck {command} --max-memory 50M"))
            .assert_ends(3, "--max-memory");
    }
}

#[test]
fn the_memory_limit_covers_formulas_and_answer_keys() {
    for command in [
        "guess 'grundy(wythoff(a, b)) for a in 0.. for b in 0..' --effort 100 --max-memory 2M",
        "explain 'nim([2] * 40_000)' --json --max-memory 20M",
    ] {
        Folder::new()
            .shell(&format!("mexcheck {command}"))
            .assert_ends(3, "--max-memory");
    }
}

#[test]
fn the_time_limit_covers_layout_and_spares_the_old_file() {
    let folder = Folder::with("g.svg", "old");
    for command in [
        "graph 'nim(260)' -o g.svg",
        "table 'a for a in 0..9000 for b in [a]'",
        "period 'n == 1_100_000' --limit 2000000",
    ] {
        let ran = folder.shell(&format!("mexcheck {command} --timeout 0.2 > /dev/null"));
        ran.assert_ends(3, "--timeout");
    }
    assert_eq!(folder.read("g.svg"), "old");
}

#[test]
fn a_graph_that_tex_cannot_hold_is_refused() {
    let folder = Folder::with("g.tex", "old");
    folder
        .run(&["graph", "nim(70)", "-o", "g.tex"])
        .assert_ends(3, "2,485 moves");
    assert_eq!(folder.read("g.tex"), "old");
}

#[test]
fn tables_alone_are_something_to_check() {
    let course = Folder::with("lemmas/a.yaml", TWO_TABLES);
    assert_has(&course.run(&["check"]).output(), "cubes");
    course.run(&["report", "-o", "r.html"]).output();
    assert_has(&course.read("r.html"), ">27<");
}

#[test]
fn output_that_would_mislead_is_refused() {
    let course = Folder::with("lemmas/a.yaml", TWO_TABLES);
    let refusal = |line: &str| {
        let ran = course.shell(&format!("mexcheck {line}"));
        format!("{} {}{}", ran.status, ran.out, ran.err)
    };
    let table = "
        table lemmas/a.yaml --format csv ==> --only
        table lemmas/a.yaml --format bfile ==> --only
        table lemmas/a.yaml --terms-from 0 ==> --format bfile
        table 'n for n in 0..99' --sample 4 --terms-from 0 --format bfile ==> at random
        table 'n for n in 0..99' --sample 4 --format bfile ==> at random
        table 'n for n in 0..9' --plot p.png ==> .svg
        report -o r.PDF ==> .html
        report -o lemmas/a.yaml ==> .html
        check --junit j.json ==> .xml
        try true --junit lemmas/a.yaml ==> .xml";
    assert_rows(table, refusal, |actual, expected| {
        actual.starts_with("2 error") && actual.contains(expected)
    });
    assert_eq!(course.read("lemmas/a.yaml"), TWO_TABLES);
    course.run(&["report", "-o", "page"]).output();
}

#[test]
fn a_failed_write_leaves_nothing_and_is_an_error() {
    let course = Folder::new();
    let on_a_full_disk = |line: &str| course.shell(&format!("{FULL_DISK}; mexcheck {line}"));
    on_a_full_disk("new week/one").assert_ends(2, "cannot write");
    assert_eq!(fs::read_dir(course.path("")).unwrap().count(), 0);
    course.run(&["new", "week/one"]).output();

    course.write("lemmas/week/one.yaml", TWO_TABLES);
    on_a_full_disk("check --update-snapshots").assert_ends(2, "could not be saved");
    assert!(!course.path("snapshots").exists());
}

#[test]
fn tables_that_differ_in_case_have_files_that_differ_in_more() {
    let yaml = TWO_TABLES.replace("squares", "g").replace("cubes", "G");
    let course = Folder::with("lemmas/a.yaml", yaml);
    course.run(&["check", "--update-snapshots"]).output();
    assert_has(&course.read("snapshots/a__g.snap"), "3  9");
    assert_has(&course.read("snapshots/a__%47.snap"), "3  27");
    course.run(&["check"]).output();

    // Where the system tells them apart, snapshots under the plain names stay in use.
    let plain = course.path("snapshots/a__G.snap");
    if !plain.exists() {
        fs::rename(course.path("snapshots/a__%47.snap"), plain).unwrap();
        course.run(&["check"]).output();
    }
}

#[test]
#[ignore = "`cargo_test` runs it in a course's folder"]
fn as_a_course() {
    let status = Checker::new().load("lemmas").run_as_tests();
    assert_eq!(status, ExitCode::SUCCESS);
}

/// Runs the test of the table `squares`, as `cargo test` would in a course. It takes two filters, one for each harness.
fn cargo_test(course: &Folder) -> Ran {
    let this = std::env::current_exe().unwrap();
    let flags = ["--include-ignored", "--no-capture"];
    let mut command = course.command(this.to_str().unwrap(), &flags);
    command.args(["as_a_course", "a::squares"]);
    command.env("CARGO_MANIFEST_DIR", course.path(""));
    for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("INSTA_")) {
        command.env_remove(name);
    }
    command.env_remove("CI").env_remove("TF_BUILD");
    Ran::of(command)
}

#[test]
fn insta_judges_the_computed_table_as_check_does() {
    let course = Folder::with("lemmas/a.yaml", TWO_TABLES);
    course.run(&["check", "--update-snapshots"]).output();
    let (snapshot, pending) = ("snapshots/a__squares.snap", "snapshots/a__squares.snap.new");
    let clean = course.read(snapshot);
    let from_notepad = format!("\u{feff}{}", clean.replace('\n', " \r\n"));
    let from_powershell = from_notepad.encode_utf16().flat_map(u16::to_le_bytes);
    let from_powershell: Vec<u8> = from_powershell.collect();
    for saved in [clean.as_bytes(), &from_powershell, from_notepad.as_bytes()] {
        course.write(snapshot, saved);
        course.run(&["check"]).output();
        cargo_test(&course).assert_ends(0, "1 passed; 0 failed; 0 ignored; 0 measured; 2 filtered");
    }

    course.write("lemmas/a.yaml", TWO_TABLES.replace("n * n", "n + n"));
    course.run(&["check"]).assert_ends(1, "differs");
    cargo_test(&course).assert_ends(101, "cargo insta review");
    assert_has(&course.read(pending), "source: lemmas/a.yaml");
    fs::rename(course.path(pending), course.path(snapshot)).unwrap();
    course.run(&["check"]).output();
    cargo_test(&course).output();

    // The course's own settings hold.
    course.write("lemmas/a.yaml", TWO_TABLES);
    course.write("insta.yaml", "behavior:\n  update: always");
    cargo_test(&course).output();
    assert_has(&course.read(snapshot), "3  9");
}

struct Watching {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Watching {
    fn start(course: &Folder, flags: &str) -> Watching {
        let script = format!("exec timeout 60 \"$0\" check --watch {flags} 2>&1");
        let mut command = course.command("sh", &["-c", &script, MEXCHECK]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        Watching { child, lines }
    }

    fn next_run(&mut self) -> String {
        let lines = self.lines.by_ref().map(Result::unwrap);
        lines
            .take_while(|line| !line.starts_with("Watching"))
            .collect()
    }
}

impl Drop for Watching {
    fn drop(&mut self) {
        Folder::new().shell(&format!("kill {}", self.child.id()));
        let _ = self.child.wait();
    }
}

#[test]
fn a_watch_follows_folders_and_links_that_come_and_go() {
    let lemma = "import: ../shared/base.yaml\nclaim: one == 1";
    let course = Folder::with("lemmas/a.yaml", lemma);
    let mut watching = Watching::start(&course, "");
    assert_has(&watching.next_run(), "cannot import");

    course.write("right.yaml", "define: {one: 1}");
    course.write("wrong.yaml", "define: {one: 2}");
    fs::create_dir(course.path("shared")).unwrap();
    for (target, verdict) in [("right.yaml", "1 proved"), ("wrong.yaml", "1 refuted")] {
        symlink(course.path(target), course.path("link")).unwrap();
        fs::rename(course.path("link"), course.path("shared/base.yaml")).unwrap();
        assert_has(&watching.next_run(), verdict);
    }

    fs::remove_dir_all(course.path("lemmas")).unwrap();
    assert_has(&watching.next_run(), "cannot read lemmas");
    course.write("lemmas/b.yaml", "claim: true");
    assert_has(&watching.next_run(), "1 proved");
}

#[test]
fn a_watch_keeps_the_whole_course_in_view_beside_a_busy_file() {
    let course = Folder::new();
    for name in ["first-a", "first-b", "second"] {
        course.write(&format!("lemmas/{name}.yaml"), "claim: true");
    }
    let mut watching = Watching::start(&course, "--only first --junit j.xml");
    watching.next_run();
    course.write("lemmas/second.yaml", "claim: false");
    assert_eq!(watching.next_run(), "");

    course.write("lemmas/first-b.yaml", "claim: false");
    std::thread::scope(|scope| {
        let run = scope.spawn(|| watching.next_run());
        while !run.is_finished() {
            course.write("lemmas/busy.log", "more");
            std::thread::sleep(std::time::Duration::from_millis(10));
        }
        assert_has(&run.join().unwrap(), "1 lemma: 1 refuted");
    });
    assert_has(&course.read("j.xml"), "tests=\"2\" failures=\"1\"");

    fs::remove_file(course.path("lemmas/first-b.yaml")).unwrap();
    watching.next_run();
    assert!(!course.read("j.xml").contains("first-b"));
}

#[test]
fn the_report_keeps_the_meaning_of_every_operator() {
    let definitions =
        "define: {a: 5, b: 3, c: 2, S: '{1}', T: '{2}', xs: '[1]', w: '\"ab\"', p: true, q: false}";
    let sentence = |claim: &str| {
        let yaml = format!("{definitions}\nwhere: {{U: S | T}}\nclaim: |\n  {claim}");
        let folder = Folder::with("a.yaml", yaml);
        let ran = folder.run(&["report", "a.yaml", "-o", "r.html", "--effort", "0.01"]);
        assert!(ran.status < 2, "{ran:?}");
        let page = folder.read("r.html").replace("<i>", "").replace("</i>", "");
        let (_, rest) = page.split_once("class=\"statement\">").unwrap();
        let (claim, _) = rest.split_once(", where U = S ∪ T.").unwrap();
        claim.to_owned()
    };
    let table = "
        S <= U ==> S ⊆ U
        1 in S < U >= T > {} ==> 1 ∈ S ⊊ U ⊇ T ⊋ ∅
        S | T & U == U - S xor T ==> S ∪ (T ∩ U) = (U ∖ S) △ T
        xs + 2 * xs <= [0, 2..8] ==> xs ++ repeat(xs, 2) ≤<sub>lex</sub> [0, 2..8]
        w in w + w ==> w occurs in w ++ w
        grundy(*a + *b) <= a - b + c * a ==> 𝒢(∗a + ∗b) ≤ a − b + c · a
        (a + c) % 3 * b < 1 ==> ((a + c) mod 3) · b &lt; 1
        a + b % c == -a % b ==> a + (b mod c) = ((−a) mod b)
        a / b * c > a * b // c ==> (a / b) · c &gt; ⌊a · b / c⌋
        a | b xor c + 1 > 0 ==> a bitor (b ⊕ (c + 1)) &gt; 0
        a + b << c > a >> b - 1 ==> (a + b) · 2<sup>c</sup> &gt; ⌊a / 2<sup>b − 1</sup>⌋
        [xs][0][0] > 0 ==> [xs][0][0] &gt; 0
        not p and q or p ==> ((not p) and q) or p
        p or q implies q implies p ==> (p or q) ⇒ (q ⇒ p)
        max(a if p else b, c) > 0 ==> max((a if p, else b), c) &gt; 0";
    assert_rows(table, sentence, |actual, expected| actual == expected);
}

#[test]
fn the_manual_lists_every_theorem_that_may_be_assumed() {
    let manual = fs::read_to_string("docs/commands.md").unwrap();
    let library = fs::read_to_string("src/library/games.yaml").unwrap();
    let theorems = library.split("theorem:\n").skip(1);
    let names: Vec<&str> = theorems
        .filter_map(|theorem| theorem.lines().next()?.trim().strip_prefix("name: "))
        .collect();
    let assumed = run(&["try", "outcome(wythoff(10**9, 7)) == N", "--json"]).json();
    assert!(names.contains(&assumed["lemmas"][0]["assumes"][0].as_str().unwrap()));
    for name in names {
        assert_has(&manual, &format!("`\"{name}\"`"));
    }
}
