//! Strings as the language writes them.

use std::fmt::Write;

/// Marks that take no room on a screen.
pub fn is_invisible(c: char) -> bool {
    matches!(
        c,
        '\u{ad}'
            | '\u{34f}'
            | '\u{61c}'
            | '\u{180e}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}'
            | '\u{fe00}'..='\u{fe0f}'
            | '\u{feff}'
    )
}

/// Whether a character would be lost or changed on its way through a screen, a clipboard or a lemma file.
pub fn is_fragile(c: char) -> bool {
    let is_odd_space = c.is_whitespace() && c != ' ';
    let is_ligature = matches!(c, 'ﬀ'..='ﬄ');
    c.is_control() || is_odd_space || is_ligature || is_invisible(c)
}

/// A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first.
pub fn spreadsheet_cell(text: &str) -> String {
    let is_number = text.replacen(['.', ','], "", 1).parse::<i64>().is_ok();
    if text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

/// In double quotes, and with the escapes that make it read back.
pub fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for c in text.chars() {
        match c {
            '\\' | '"' | '\n' | '\r' | '\t' => literal.extend(c.escape_default()),
            _ if is_fragile(c) => drop(write!(literal, "\\u{:04x}", u32::from(c))),
            _ => literal.push(c),
        }
    }
    literal.push('"');
    literal
}
