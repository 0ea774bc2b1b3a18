//! Runs every example in the README and in `docs/`.
//!
//! A `yaml` block is saved under the name in its first line. In a `console` block, each `$ ` line is run, and must
//! print the lines after it. There, `…` stands for any text. It must end with status 0, unless a comment says
//! `# exit status N`. A `rust` block must come from a test.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Folder, Ran, assert_has, run};

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
}

fn matches(pattern: &str, text: &str) -> bool {
    match pattern.split_once('…') {
        None => pattern == text,
        Some((start, rest)) => text.strip_prefix(start).is_some_and(|text| {
            (0..=text.len()).any(|at| text.get(at..).is_some_and(|end| matches(rest, end)))
        }),
    }
}

/// The number of commands that were run.
fn run_examples(page: &Path) -> usize {
    let folder = Folder::new();
    let text = fs::read_to_string(page).unwrap();
    let mut commands = 0;
    for (language, block) in text
        .split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
    {
        if language == "yaml" {
            folder.write(
                block
                    .lines()
                    .next()
                    .unwrap()
                    .strip_prefix("# ")
                    .expect("it starts with a file name"),
                block,
            );
        } else if language == "rust" {
            let programs = [
                include_str!("../lemmas.rs"),
                include_str!("../../examples/course/main.rs"),
            ];
            assert!(
                programs.iter().any(|program| program.contains(block)),
                "no test runs\n{block}"
            );
        } else if language == "console" {
            for example in format!("\n{block}").split("\n$ ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                let Ran {
                    status,
                    out: printed,
                    ..
                } = folder.shell(&format!("exec 2>&1; {command}"));
                let stated = command
                    .split_once("# exit status ")
                    .map_or(0, |(_, status)| status.parse().unwrap());
                assert_eq!(status, stated, "{}: `{command}`", page.display());
                assert!(
                    matches(expected.trim_end(), printed.trim_end()),
                    "{}: `{command}` prints\n{printed}",
                    page.display()
                );
                commands += 1;
            }
        }
    }
    commands
}

#[test]
fn every_example_prints_what_it_shows() {
    let pages =
        files_in("docs").filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    assert!(
        pages
            .chain(["README.md".into()])
            .map(|page| run_examples(&page))
            .sum::<usize>()
            > 25
    );
}

#[test]
fn the_readmes_picture_is_the_tools_own() {
    let folder = Folder::new();
    folder
        .run(&["graph", "chomp(2, 3)", "-o", "chomp.svg"])
        .output();
    assert!(folder.read("chomp.svg") == fs::read_to_string("docs/chomp.svg").unwrap());
}

#[test]
fn the_map_of_the_notes_names_every_lemma() {
    let map = fs::read_to_string("docs/notes.md").unwrap();
    for file in files_in("lemmas/notes").map(|path| fs::read_to_string(path).unwrap()) {
        let lemmas = file.split("\ntables:").next().unwrap();
        for name in lemmas
            .lines()
            .filter_map(|line| line.strip_prefix("  - name: "))
        {
            assert_has(&map, &format!("`{name}`"));
        }
    }
}

#[test]
fn the_reference_names_every_library_game() {
    let reference = fs::read_to_string("docs/language.md").unwrap();
    let listing = run(&["games"]).output();
    let names: Vec<&str> = listing
        .lines()
        .filter(|line| !line.starts_with([' ', '_']))
        .filter_map(|line| Some(line.split_once('(')?.0))
        .collect();
    assert!(names.len() > 20);
    assert_eq!(
        names
            .into_iter()
            .find(|name| !reference.contains(&format!("`{name}"))),
        None
    );
}
