//! Bytes, as any editor saved them, to clean text with `\n` line ends.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

pub struct Decoded {
    pub text: String,
    /// If the bytes were read as Windows-1252: where in `text` the first of them stands that is not UTF-8.
    pub first_stray: Option<usize>,
    pub changes: Vec<Change>,
    pub encoding: &'static Encoding,
}

/// A character that the clean-up replaced or dropped.
pub struct Change {
    /// Where it would stand in the clean text.
    pub offset: usize,
    pub saved: char,
}

/// `None` if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<Decoded> {
    let utf8_error = str::from_utf8(bytes).err();
    // Format 1 also opens UTF-16 and Windows-1252 with no byte order mark, which no library call covers.
    let unmarked = match bytes {
        [1..=255, 0, _, 0, ..] => UTF_16LE,
        [0, 1..=255, 0, ..] => UTF_16BE,
        _ if utf8_error.is_some() => WINDOWS_1252,
        _ => UTF_8,
    };
    let (text, encoding, is_malformed) = unmarked.decode(bytes);
    if is_malformed {
        return None;
    }
    let first_stray = utf8_error
        .filter(|_| encoding == WINDOWS_1252)
        .and_then(|error| as_typed(&encoding.decode(&bytes[..error.valid_up_to()]).0))
        .map(|(before, _)| before.len());
    let (text, changes) = as_typed(&text)?;
    Some(Decoded {
        text,
        first_stray,
        changes,
        encoding,
    })
}

/// Undoes what word processors and PDF readers do to pasted text.
fn as_typed(text: &str) -> Option<(String, Vec<Change>)> {
    const END_OF_FILE: char = '\u{1a}';
    const LIGATURES: [&str; 5] = ["ff", "fi", "fl", "ffi", "ffl"];
    let mut clean = String::with_capacity(text.len());
    let mut changes = Vec::new();
    for c in text
        .trim_end_matches(END_OF_FILE)
        .replace("\r\n", "\n")
        .chars()
    {
        let offset = clean.len();
        match c {
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => clean.push('\n'),
            '\n' | '\t' => clean.push(c),
            '\u{feff}' | '\u{200b}' | '\u{ad}' => {}
            'ﬀ'..='ﬄ' => clean.push_str(LIGATURES[c as usize - 'ﬀ' as usize]),
            '\u{80}'..='\u{9f}' => clean.push(char::REPLACEMENT_CHARACTER),
            _ if c.is_whitespace() => clean.push(' '),
            _ if c.is_control() => return None,
            _ => clean.push(c),
        }
        if !c.is_ascii() && !clean[offset..].starts_with(c) {
            changes.push(Change { offset, saved: c });
        }
    }
    Some((clean, changes))
}
