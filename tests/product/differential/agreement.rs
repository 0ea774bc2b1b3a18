//! One value, computed in ways that must agree: with and without the shortcuts, and with and without a wrapper.

use super::generate::Generator;
use super::grammar::Sample;
use super::repeat;
use crate::support::{Folder, MEXCHECK, Ran};

#[derive(Clone, Copy, Debug)]
enum Way {
    Usual,
    WithoutFastPaths,
    FromTheDefinition,
}

#[derive(Debug, PartialEq)]
enum Answer {
    Value(String),
    Undefined,
    OutOfReach,
}

/// The answer, and all that a failure should print.
fn evaluate(declarations: &str, expression: &str, way: Way) -> (Answer, String) {
    let folder = Folder::with("a.yaml", declarations);
    let bracketed = format!("({expression})");
    let mut command = folder.command(MEXCHECK, &["eval", &bracketed]);
    command.args(["--timeout", "0.25", "--max-memory", "200M"]);
    if !declarations.is_empty() {
        command.args(["--with", "a.yaml"]);
    }
    match way {
        Way::Usual => command.env_remove("MEXCHECK_FAST_PATHS"),
        Way::WithoutFastPaths => command.env("MEXCHECK_FAST_PATHS", "off"),
        Way::FromTheDefinition => command.args(["--from", "definition"]),
    };
    let Ran { status, out, err } = Ran::of(command);
    let context = format!("{declarations}{expression}\n{way:?}: {out}{err}");
    assert!(!err.contains("INTERNAL"), "{context}");
    let answer = match status {
        0 => Answer::Value(out),
        2 if !err.contains("overflow") => Answer::Undefined,
        2 | 3 => Answer::OutOfReach,
        _ => panic!("exit status {status}, for\n{context}"),
    };
    (answer, context)
}

/// The expressions, each evaluated in its way, have one value or none.
fn agree(declarations: &str, evaluations: &[(&str, Way)]) -> String {
    let (expression, way) = evaluations[0];
    let (expected, first_context) = evaluate(declarations, expression, way);
    if expected == Answer::OutOfReach {
        return "out of reach".to_owned();
    }
    for &(expression, way) in &evaluations[1..] {
        let (answer, context) = evaluate(declarations, expression, way);
        if answer == Answer::OutOfReach {
            return "out of reach".to_owned();
        }
        assert!(answer == expected, "{first_context}\n{context}");
    }
    match expected {
        Answer::Value(_) => "equal".to_owned(),
        _ => "undefined".to_owned(),
    }
}

fn agree_without_shortcuts(generator: &mut Generator, wanted: &str, depth: u32) -> String {
    let Sample { text, declarations } = Sample::new(generator, wanted, depth);
    let ways = [Way::Usual, Way::WithoutFastPaths, Way::FromTheDefinition];
    agree(&declarations, &ways.map(|way| (&text[..], way)))
}

#[test]
fn shortcuts_change_no_value_of_any_type() {
    let experiment = |generator: &mut Generator| agree_without_shortcuts(generator, "value", 3);
    repeat(150, experiment, &[("equal", 50)]);
}

#[test]
fn shortcuts_change_no_value_of_a_large_position() {
    let experiment = |generator: &mut Generator| agree_without_shortcuts(generator, "large", 2);
    repeat(80, experiment, &[("equal", 40)]);
}

#[test]
fn a_wrapped_position_is_played_as_the_bare_one() {
    let experiment = |generator: &mut Generator| {
        let sample = Sample::new(generator, "wrapping", 2);
        let [bare, wrapped, question] = sample.parts();
        let [bare, wrapped] =
            [bare, wrapped].map(|position| format!("[{question} for G in [{position}]]"));
        let evaluations = [(&bare[..], Way::Usual), (&wrapped[..], Way::Usual)];
        agree(&sample.declarations, &evaluations)
    };
    repeat(100, experiment, &[("equal", 40), ("undefined", 3)]);
}
