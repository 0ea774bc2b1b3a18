//! An error with its source line, a caret and the fix.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::Diagnostic;
use crate::base::words::shortened;

/// Characters of a long line that are shown before the caret, and after it.
const CONTEXT: usize = 100;

pub fn render(diagnostic: &Diagnostic) -> String {
    let message = shortened(&diagnostic.message, 600);
    let mut group = Group::with_title(Level::ERROR.primary_title(message));
    if let Some(span) = &diagnostic.span {
        let place = span.location();
        let line = place.line_text;
        let start = line[..place.marked.start].char_indices().rev().nth(CONTEXT).map_or(0, |(at, _)| at);
        let end = line[place.marked.start..]
            .char_indices()
            .nth(CONTEXT)
            .map_or(line.len(), |(at, _)| place.marked.start + at);
        let marked = place.marked.start - start..place.marked.end.min(end) - start;
        let snippet =
            Snippet::source(&line[start..end]).line_start(place.line).annotation(AnnotationKind::Primary.span(marked));
        // A snippet works out the column for itself, which would be wrong in a line that is cut.
        group = match start {
            0 => group.element(snippet.path(place.file)),
            _ => group.element(Origin::path(place.file).line(place.line).char_column(place.column)).element(snippet),
        };
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(shortened(help, 400)));
    }
    Renderer::styled().term_width(3 * CONTEXT).render(&[group]) + "\n"
}
