//! The listing of `mexcheck games`.

use std::fmt::Write;

use super::verdict::{BOLD, DIM, RESET};
use crate::base::words::one_line;
use crate::file::{Body, Declaration, Module, TheoremKind};

fn game(declaration: &Declaration) -> Option<String> {
    let rules: Vec<(&str, String)> = match &declaration.body {
        Body::Moves(rules) => rules
            .iter()
            .map(|rule| ("move", rule.span.text()))
            .collect(),
        Body::Start(start) => vec![("start", start.span.text())],
        Body::Definition(tree) if declaration.name().starts_with('_') => {
            return Some(format!(
                "{DIM}{}: {}{RESET}\n",
                declaration.heading(),
                tree.span.text()
            ));
        }
        _ => return None,
    };
    let mut text = format!(
        "{BOLD}{}{RESET}\n  {}\n",
        declaration.heading(),
        one_line(declaration.about.as_deref().unwrap_or_default())
    );
    let extras = [
        ("requires", &declaration.requires),
        ("example", &declaration.example),
    ];
    for (label, line) in rules.into_iter().chain(
        extras
            .iter()
            .filter_map(|(label, tree)| Some((*label, tree.as_ref()?.span.text()))),
    ) {
        let _ = writeln!(text, "  {DIM}{label:<8}{RESET} {line}");
    }
    if let Some(theorem) = &declaration.theorem {
        let heading = declaration
            .heading()
            .replacen(declaration.name(), &theorem.function, 1);
        let meaning = match theorem.gives {
            TheoremKind::Grundy => "its value is",
            TheoremKind::MisereGrundy => "its misère value is",
            TheoremKind::IsP => "it is P just when",
            TheoremKind::Worth => "it has the value of",
        };
        let _ = writeln!(
            text,
            "  {DIM}theorem{RESET}  {}: {meaning} {heading}, which is",
            theorem.name
        );
        let _ = writeln!(text, "           {}", theorem.formula.span.text());
    }
    Some(text + "\n")
}

/// Each game with its rules, and then the helpers that the rules use.
pub fn games(library: &Module) -> String {
    library
        .declarations
        .iter()
        .filter_map(|declaration| game(declaration))
        .collect()
}
