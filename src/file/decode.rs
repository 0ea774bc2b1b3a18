//! Bytes, as any editor saved them, to clean text with `\n` line ends.

/// What Windows-1252 has at 0x80 to 0x9f. Everywhere else it agrees with Unicode.
const WINDOWS_1252: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";

/// `None` if the bytes are not text.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let text = match bytes {
        [0xff, 0xfe, ..] | [1..=255, 0, _, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, 1..=255, 0, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| bytes.iter().map(windows_1252).collect()),
    };
    let mut clean = String::with_capacity(text.len());
    for c in text.trim_end_matches('\u{1a}').replace("\r\n", "\n").chars() {
        match c {
            '\r' | '\u{85}' | '\u{2028}' | '\u{2029}' => clean.push('\n'),
            '\n' | '\t' => clean.push(c),
            '\u{feff}' | '\u{200b}' | '\u{ad}' => {}
            'ﬀ'..='ﬄ' => clean.push_str(["ff", "fi", "fl", "ffi", "ffl"][c as usize - 'ﬀ' as usize]),
            _ if c.is_whitespace() => clean.push(' '),
            _ if c.is_control() => return None,
            _ => clean.push(c),
        }
    }
    Some(clean)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Option<String> {
    let (pairs, []) = bytes.as_chunks::<2>() else { return None };
    char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<_, _>>().ok()
}

fn windows_1252(byte: &u8) -> char {
    usize::from(*byte).checked_sub(0x80).and_then(|index| WINDOWS_1252.chars().nth(index)).unwrap_or(char::from(*byte))
}
