//! What word processors put where YAML wants `- `.

use std::sync::Arc;

use crate::base::{Diagnostic, Source, Span};

pub const HYPHENS: &str = "start each item with a plain hyphen and a space, `- `";
/// The last four are Word's own, from its symbol fonts.
const BULLETS: &str = "•·‣◦⁃∙⋅・･●○▪▫■□◆◇►▸➢➤✓\u{f0b7}\u{f0a7}\u{f0d8}\u{f02d}";
/// The dashes that an expression reads as a minus sign.
pub const MINUS_SIGNS: [char; 3] = ['-', '−', '–'];

pub fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐'..='―' | '−' | '─' | '﹘' | '﹣' | '－' | 'ー')
}

/// The mark that starts the line, if it may stand for YAML's `-`.
pub fn leading_bullet(line: &str) -> Option<char> {
    let is_bullet = |&c: &char| c != '-' && (is_dash(c) || BULLETS.contains(c));
    line.chars().next().filter(is_bullet)
}

pub fn starts_its_line(text: &str, offset: usize) -> bool {
    let before = text[..offset].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
}

pub fn refuse_bullet(file: &Arc<Source>, offset: usize, bullet: char) -> Diagnostic {
    let span = Span::new(file, offset..offset + bullet.len_utf8());
    Diagnostic::at(
        &span,
        format!("`{bullet}` does not start an item of a list"),
    )
    .help(HYPHENS)
}

/// A bullet that may have upset YAML between these offsets: on one of their lines, or on a line that they are under.
pub fn bullet_to_blame(text: &str, last_good: usize, refused: usize) -> Option<(usize, char)> {
    let mut end = text[refused..]
        .find('\n')
        .map_or(text.len(), |newline| refused + newline);
    let mut least_indent = usize::MAX;
    let mut found = None;
    for line in text[..end].rsplit('\n') {
        let content = line.trim_start();
        let indent = line.len() - content.len();
        let is_suspect = end >= last_good || indent < least_indent;
        if is_suspect && !content.is_empty() {
            least_indent = least_indent.min(indent);
            let bullet = leading_bullet(content).map(|bullet| (end - content.len(), bullet));
            found = bullet.or(found);
        }
        end = end.saturating_sub(line.len() + 1);
    }
    found
}
