//! What is wrong with an input, where, and how to fix it.

use super::Span;

#[derive(Clone, Debug)]
pub struct Diagnostic {
    pub message: String,
    pub help: Option<String>,
    pub span: Option<Span>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            message: message.into(),
            help: None,
            span: None,
        }
    }

    pub fn at(span: &Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            span: Some(span.clone()),
            ..Diagnostic::new(message)
        }
    }

    pub fn help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            help: Some(help.into()),
            ..self
        }
    }

    /// Suggests the known name nearest to `typed`, or else gives the `otherwise` help.
    pub fn suggest<'a>(
        self,
        typed: &str,
        known: impl IntoIterator<Item = &'a str>,
        otherwise: &str,
    ) -> Diagnostic {
        match nearest(typed, known) {
            Some(name) => self.help(format!("did you mean `{name}`?")),
            None => self.help(otherwise),
        }
    }

    /// Orders diagnostics as they stand in their files, and drops repeats.
    pub fn tidy(diagnostics: &mut Vec<Diagnostic>) {
        let key = |diagnostic: &Diagnostic| {
            let place = diagnostic.span.as_ref().map(Span::location);
            (
                place.map(|place| (place.file.to_owned(), place.line, place.column)),
                diagnostic.message.clone(),
            )
        };
        const MOST_SHOWN: usize = 500;
        diagnostics.truncate(MOST_SHOWN);
        diagnostics.sort_by_cached_key(key);
        diagnostics.dedup_by_key(|diagnostic| key(diagnostic));
    }
}

pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = typed.to_lowercase();
    let length = typed.chars().count();
    let tolerance = if length < 3 { 0 } else { (length / 3).min(4) };
    known
        .into_iter()
        .filter(|name| name.chars().count().abs_diff(length) <= tolerance && length < 100)
        .map(|name| (strsim::osa_distance(&typed, &name.to_lowercase()), name))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, name)| name)
}
