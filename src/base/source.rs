//! Texts, and places in them.

use std::ops::Range;
use std::sync::Arc;

use super::words::one_line;

/// A file, a command-line argument, or one expression cut out of a file.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    pub is_library: bool,
    origin: Option<Excerpt>,
}

/// Where an excerpt lies in its file. Quotes and escapes make the mapping uneven.
#[derive(Debug)]
struct Excerpt {
    file: Arc<Source>,
    /// The file offset of each byte of the excerpt, and of its end.
    offsets: Vec<u32>,
}

impl Source {
    pub fn new(name: &str, text: String) -> Arc<Source> {
        Arc::new(Source {
            name: name.to_owned(),
            text,
            is_library: false,
            origin: None,
        })
    }

    pub fn library(text: &str) -> Arc<Source> {
        Arc::new(Source {
            name: "<library>".to_owned(),
            text: text.to_owned(),
            is_library: true,
            origin: None,
        })
    }

    pub fn excerpt(file: &Arc<Source>, text: String, offsets: Vec<u32>) -> Arc<Source> {
        debug_assert_eq!(offsets.len(), text.len() + 1);
        let origin = Some(Excerpt {
            file: file.clone(),
            offsets,
        });
        Arc::new(Source {
            name: String::new(),
            text,
            is_library: file.is_library,
            origin,
        })
    }
}

#[derive(Clone, Debug)]
pub struct Span {
    source: Arc<Source>,
    start: u32,
    end: u32,
}

/// A span as a reader finds it. Lines and columns count from 1, and columns count characters.
pub struct Location<'a> {
    pub file: &'a str,
    pub line: usize,
    pub column: usize,
    pub line_text: &'a str,
    /// The bytes of `line_text` that the span covers.
    pub marked: Range<usize>,
}

impl Span {
    pub fn new(source: &Arc<Source>, bytes: Range<usize>) -> Span {
        Span {
            source: source.clone(),
            start: super::width::narrow(bytes.start),
            end: super::width::narrow(bytes.end),
        }
    }

    pub fn whole(source: &Arc<Source>) -> Span {
        Span::new(source, 0..source.text.len())
    }

    /// From the start of this span to the end of a later one in the same source.
    pub fn to(&self, last: &Span) -> Span {
        Span {
            source: self.source.clone(),
            start: self.start,
            end: last.end.max(self.start),
        }
    }

    pub fn gap_before(&self, later: &Span) -> Span {
        Span {
            source: self.source.clone(),
            start: self.end,
            end: later.start,
        }
    }

    pub fn contains(&self, inner: &Span) -> bool {
        Arc::ptr_eq(&self.source, &inner.source)
            && self.start <= inner.start
            && inner.end <= self.end
    }

    pub fn bytes(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// What was typed, on one line.
    pub fn text(&self) -> String {
        one_line(self.source.text.get(self.bytes()).unwrap_or_default())
    }

    /// Equal for two spans just when they mark the same text in the same place.
    pub fn identity(&self) -> (usize, Range<usize>) {
        (Arc::as_ptr(&self.source) as usize, self.bytes())
    }

    pub fn is_in_library(&self) -> bool {
        self.source.is_library
    }

    pub fn location(&self) -> Location<'_> {
        let (file, start, end) = match &self.source.origin {
            Some(origin) => (
                &origin.file,
                origin.offsets[self.start as usize],
                origin.offsets[self.end as usize],
            ),
            None => (&self.source, self.start, self.end),
        };
        let text = &file.text;
        let boundary = |offset: u32| {
            (0..=text.len().min(offset as usize)).rfind(|&at| text.is_char_boundary(at))
        };
        let start = boundary(start).unwrap_or(0);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let line_end = text[start..]
            .find('\n')
            .map_or(text.len(), |newline| start + newline);
        let end = boundary(end).unwrap_or(0).clamp(start, line_end);
        Location {
            file: &file.name,
            line: text[..start].bytes().filter(|&byte| byte == b'\n').count() + 1,
            column: text[line_start..start].chars().count() + 1,
            line_text: &text[line_start..line_end],
            marked: start - line_start..end - line_start,
        }
    }
}
