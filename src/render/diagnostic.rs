//! An error with its source line, a caret and the fix.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

use crate::base::Diagnostic;
use crate::base::words::shortened;

/// Characters of a long line that are shown before the caret, and after it.
const CONTEXT: usize = 80;

pub fn render(diagnostic: &Diagnostic) -> String {
    render_as(Level::ERROR, diagnostic)
}

pub fn render_warning(diagnostic: &Diagnostic) -> String {
    render_as(Level::WARNING, diagnostic)
}

fn render_as(level: Level<'_>, diagnostic: &Diagnostic) -> String {
    let mut group = Group::with_title(level.primary_title(shortened(&diagnostic.message, 600)));
    let mut correction = None;
    if let Some(span) = &diagnostic.span {
        let place = span.location();
        let (before, after) = place.line_text.split_at(place.marked.start);
        let start = before
            .char_indices()
            .rev()
            .nth(CONTEXT)
            .map_or(0, |(at, _)| at);
        let end = before.len()
            + after
                .char_indices()
                .nth(CONTEXT)
                .map_or(after.len(), |(at, _)| at);
        let marked =
            AnnotationKind::Primary.span(before.len() - start..place.marked.end.min(end) - start);
        let snippet = Snippet::source(&place.line_text[start..end]).line_start(place.line);
        group = group.element(snippet.path(place.file).annotation(marked));
        // A snippet works out the column for itself, which is wrong in a line that is cut.
        let origin = |column: usize| format!(":{}:{column}\n", place.line);
        correction = Some((
            origin(before[start..].chars().count() + 1),
            origin(place.column),
        ));
    }
    if let Some(help) = &diagnostic.help {
        group = group.element(Level::HELP.message(shortened(help, 400)));
    }
    let text = Renderer::styled().term_width(4 * CONTEXT).render(&[group]) + "\n";
    correction.map_or_else(
        || text.clone(),
        |(shown, real)| text.replacen(&shown, &real, 1),
    )
}
