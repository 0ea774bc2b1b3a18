//! Finds what a name stands for, and types calls.

use super::builtins::BUILTIN_NAMES;
use super::typer::Typer;
use super::*;
use crate::base::words::counted;
use crate::base::{Diagnostic, Span, nearest};
use crate::file::{Body, Declaration, Module};
use crate::syntax::{Name, Tree};
use crate::value::{D, N, P, Type};
use std::sync::Arc;

const CONSTANTS: [&str; 6] = ["true", "false", "True", "False", "N", "P"];
/// Each suggestion looks at every name, so a file full of errors would take quadratic time.
const MOST_ERRORS_WITH_SUGGESTIONS: usize = 200;

impl Typer<'_> {
    pub fn declaration(&self, name: &str) -> Option<(Arc<Declaration>, Arc<Module>)> {
        self.frame
            .module
            .find(name)
            .or_else(|| self.library.find(name).filter(|_| !name.starts_with('_')))
    }

    pub(super) fn name(&mut self, name: &str, span: &Span) -> Expr {
        if let Some(local) = self.frame.locals.iter().rfind(|local| local.name == name) {
            return Expr::new(Kind::Slot(local.slot), local.ty.clone(), span);
        }
        if let Some(scope) = self.frame.scope {
            if let Some(binding) = scope
                .abbreviations
                .iter()
                .find(|binding| binding.name.text == name)
            {
                return self.abbreviation(binding, span);
            }
            if scope
                .variables
                .iter()
                .any(|variable| variable.name.text == name)
            {
                let help = "a domain may use only the variables above it: reorder `for`";
                return self.refuse(span, format!("`{name}` is not bound yet"), help);
            }
        }
        match (self.declaration(name), name) {
            (Some(found), _) => self.call_declared(&found, &[], span),
            (None, "true" | "True" | "false" | "False") => {
                Expr::truth(name.eq_ignore_ascii_case("true"), span)
            }
            (None, "P" | "N") => Expr::new(
                Kind::Constant(if name == "P" { P } else { N }),
                Type::Outcome,
                span,
            ),
            (None, "D") => {
                self.program.has_draws = true;
                Expr::new(Kind::Constant(D), Type::Outcome, span)
            }
            _ if BUILTIN_NAMES.contains(&name) => self.refuse(
                span,
                format!("`{name}` is a function"),
                format!("call it: `{name}(…)`"),
            ),
            _ => self.unknown(name, "name", span),
        }
    }

    /// The names that may be used here.
    fn known_names(&self) -> Vec<&str> {
        let mut names: Vec<&str> = Vec::new();
        names.extend(self.frame.locals.iter().map(|local| local.name.as_str()));
        if let Some(scope) = self.frame.scope {
            names.extend(
                scope
                    .abbreviations
                    .iter()
                    .map(|each| each.name.text.as_str()),
            );
        }
        for outer in [&self.frame.module, self.library] {
            for module in std::iter::once(outer).chain(&outer.imports) {
                names.extend(module.declarations.iter().map(|each| each.name()));
            }
        }
        names.extend(BUILTIN_NAMES.iter().copied());
        names.extend(CONSTANTS);
        names.retain(|name| !name.starts_with('_'));
        names
    }

    fn unknown(&mut self, name: &str, noun: &str, span: &Span) -> Expr {
        let known = if self.errors.len() < MOST_ERRORS_WITH_SUGGESTIONS {
            self.known_names()
        } else {
            Vec::new()
        };
        let error = Diagnostic::at(span, format!("unknown {noun} `{name}`"));
        let error = if let Some(hint) = hints::for_unknown_name(name) {
            error.help(hint)
        } else if noun != "name" {
            let help = "add it under `define` or `games`; `mexcheck games` lists the library";
            error.suggest(name, known, help)
        } else if name.chars().count() == 1 {
            // One letter is more often a variable that lacks its `for` than a slip for another letter.
            let mut help = format!("give it a domain, as in `for {name} in 0..`");
            if let Some(near) = nearest(name, known) {
                help += &format!("; or did you mean `{near}`?");
            }
            error.help(help)
        } else {
            let help = format!(
                "bind it with `for`, `where` or `define`; for a string, write `\"{name}\"` inside the expression"
            );
            error.suggest(name, known, &help)
        };
        self.report(error, span)
    }

    pub(super) fn call(&mut self, name: &Name, arguments: &[Tree], span: &Span) -> Expr {
        let text = name.text.as_str();
        if let Some(found) = self.declaration(text) {
            return self.call_declared(&found, arguments, span);
        }
        if BUILTIN_NAMES.contains(&text) {
            return self.builtin(text, arguments, span);
        }
        for argument in arguments.iter() {
            drop(self.value(argument));
        }
        let is_abbreviation = self.frame.scope.is_some_and(|scope| {
            scope
                .abbreviations
                .iter()
                .any(|each| each.name.text == text)
        });
        if is_abbreviation || self.frame.locals.iter().any(|local| local.name == text) {
            return self.refuse(
                &name.span,
                format!("`{text}` is a value, not a function"),
                format!("for a product, write `{text}*(…)`"),
            );
        }
        self.unknown(text, "function", &name.span)
    }

    fn call_declared(
        &mut self,
        found: &(Arc<Declaration>, Arc<Module>),
        arguments: &[Tree],
        span: &Span,
    ) -> Expr {
        let declaration = &found.0;
        if Self::takes_spread_list(declaration) && span.text().ends_with(')') {
            let list = self.spread(arguments, span);
            return self.apply(found, vec![list], span);
        }
        let typed: Vec<Expr> = arguments
            .iter()
            .map(|argument| self.whole(argument))
            .collect();
        let (wanted, usage) = match declaration.body {
            Body::Graph(_) => (1, format!("{}(vertex)", declaration.name())),
            _ => (declaration.header.parameters.len(), declaration.heading()),
        };
        if typed.len() != wanted && !matches!(declaration.body, Body::Broken) {
            return self.wrong_count(
                &usage,
                &counted(wanted as u64, "argument"),
                typed.len(),
                span,
            );
        }
        self.apply(found, typed, span)
    }

    pub fn wrong_count(&mut self, usage: &str, wanted: &str, found: usize, span: &Span) -> Expr {
        let name = usage.split('(').next().unwrap_or(usage);
        self.refuse(
            span,
            format!("`{name}` takes {wanted}, but has {found} here"),
            format!("write `{usage}`"),
        )
    }
}
