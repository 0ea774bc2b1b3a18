//! A class's answers as a spreadsheet saved them, and the same file with marks.

use csv::{ReaderBuilder, Terminator, WriterBuilder};
use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};

use super::class::{Mark, Verdict};
use crate::base::Diagnostic;
use crate::base::literal::spreadsheet_cell;
use crate::base::words::{joined, shortened};
use crate::file::decode;

const DELIMITERS: [u8; 4] = *b"|\t;,";
const NEW_HEADINGS: [&str; 2] = ["verdict", "reason"];
const LONGEST_LIST_OF_HEADINGS: usize = 400;

type Cells = Vec<String>;

/// What a spreadsheet needs to find again, to open the result as it did the file.
struct Dialect {
    encoding: &'static Encoding,
    has_mark: bool,
    has_returns: bool,
    delimiter: u8,
    /// Excel's `sep=;`.
    states_delimiter: bool,
}

pub struct Gradebook {
    name: String,
    dialect: Dialect,
    titles: Vec<Cells>,
    pub headings: Cells,
    pub rows: Vec<Cells>,
}

/// A heading without its capitals, spaces and punctuation.
fn folded(heading: &str) -> String {
    let letters = heading
        .to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "");
    if letters.is_empty() {
        heading.trim().to_owned()
    } else {
        letters
    }
}

/// The number of cells up to the last that is not blank.
pub fn filled_length(cells: &[String]) -> usize {
    let last = cells.iter().rposition(|cell| !cell.trim().is_empty());
    last.map_or(0, |last| last + 1)
}

/// A quote that is never closed spoils only its own line.
fn records(text: &str, delimiter: u8) -> Vec<Cells> {
    let mut builder = ReaderBuilder::new();
    builder
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true);
    let (mut rows, mut rest) = (Vec::new(), text);
    'reading: loop {
        let mut reader = builder.from_reader(rest.as_bytes());
        let (mut record, mut start) = (csv::StringRecord::new(), 0);
        while reader.read_record(&mut record).unwrap_or(false) {
            let end = usize::try_from(reader.position().byte()).unwrap_or(rest.len());
            let saved = &rest[start..end];
            let is_closed = |cell: &str| {
                !cell.contains('\n')
                    || saved.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
            };
            if !record.iter().all(is_closed) {
                let from_here = rest[start..].trim_start_matches('\n');
                let (line, later) = from_here.split_once('\n').unwrap_or((from_here, ""));
                rows.push(
                    line.split(char::from(delimiter))
                        .map(str::to_owned)
                        .collect(),
                );
                rest = later;
                continue 'reading;
            }
            rows.push(record.iter().map(str::to_owned).collect());
            start = end;
        }
        return rows;
    }
}

/// Joins the cells that an unquoted `nim(1, 2)` was cut into.
fn with_whole_brackets(cells: Cells, delimiter: u8) -> Cells {
    let is_open =
        |cell: &str| cell.matches(['(', '[', '{']).count() > cell.matches([')', ']', '}']).count();
    let mut whole: Cells = Vec::new();
    for cell in &cells {
        match whole.last_mut().filter(|last| is_open(last)) {
            Some(last) => *last += &format!("{}{cell}", char::from(delimiter)),
            None => whole.push(cell.clone()),
        }
    }
    if whole.last().is_some_and(|last| is_open(last)) {
        cells
    } else {
        whole
    }
}

/// The row of headings. A title may be the same word, but stands alone.
fn header_in(rows: &[Cells], answers: &str) -> Option<usize> {
    let wanted = folded(answers);
    let has_heading = |row: &Cells| row.iter().any(|cell| folded(cell) == wanted);
    let wide = rows
        .iter()
        .position(|row| filled_length(row) > 1 && has_heading(row));
    wide.or_else(|| rows.iter().position(has_heading))
}

fn no_column(name: &str, wanted: &str, headings: &[String], flag: &str) -> Diagnostic {
    let headings = joined(
        headings.iter().map(|each| format!("`{}`", each.trim())),
        ", ",
    );
    let headings = shortened(&headings, LONGEST_LIST_OF_HEADINGS);
    Diagnostic::new(format!("{name} has no column `{wanted}`"))
        .help(format!("{flag}; the headings are {headings}"))
}

impl Gradebook {
    /// The header is the first row that has the heading `answers`.
    pub fn read(name: &str, bytes: &[u8], answers: &str) -> Result<Gradebook, Diagnostic> {
        let decoded = decode(bytes).ok_or_else(|| {
            Diagnostic::new(format!("{name} is a binary file, not text"))
                .help("in the spreadsheet, save it as CSV")
        })?;
        let (stated, text) = match decoded.text.split_once('\n') {
            Some((line, rest)) => match line.trim_matches('"').to_lowercase().as_bytes() {
                [b's', b'e', b'p', b'=', delimiter, ..] if delimiter.is_ascii() => {
                    (Some(*delimiter), rest)
                }
                _ => (None, &decoded.text[..]),
            },
            None => (None, &decoded.text[..]),
        };
        let delimiters = stated.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter]);
        let split = |delimiter: u8| {
            let rows = records(text, delimiter);
            (header_in(&rows, answers), rows, delimiter)
        };
        let widest = |rows: &[Cells]| {
            rows.iter()
                .rev()
                .max_by_key(|row| filled_length(row))
                .cloned()
        };
        let merit = |(header, rows, _): &(Option<usize>, Vec<Cells>, u8)| match header {
            Some(header) => (true, rows[*header].len()),
            None => (false, widest(rows).unwrap_or_default().len()),
        };
        let best = delimiters.into_iter().map(split).max_by_key(merit);
        let (header, mut titles, delimiter) = best.unwrap_or_default();
        let Some(header) = header else {
            return Err(match widest(&titles).filter(|row| filled_length(row) > 0) {
                Some(row) => no_column(
                    name,
                    answers,
                    &row,
                    "name the column of answers with --answers",
                ),
                None => Diagnostic::new(format!("{name} is empty"))
                    .help("it needs a row of headings, such as `name,position,answer`"),
            });
        };
        let rows = titles.split_off(header + 1);
        let headings = titles.remove(header);
        let mended = |row: Cells| {
            if headings.len() == 1 {
                vec![joined(&row, &char::from(delimiter).to_string())]
            } else if filled_length(&row) > filled_length(&headings) {
                with_whole_brackets(row, delimiter)
            } else {
                row
            }
        };
        Ok(Gradebook {
            name: name.to_owned(),
            dialect: Dialect {
                encoding: decoded.encoding,
                has_mark: Encoding::for_bom(bytes).is_some(),
                has_returns: bytes.contains(&b'\r'),
                delimiter,
                states_delimiter: stated.is_some(),
            },
            titles,
            rows: rows.into_iter().map(mended).collect(),
            headings,
        })
    }

    /// The column with just this heading, or else with one that differs only in case and punctuation.
    pub fn find_column(&self, wanted: &str) -> Result<Option<usize>, Diagnostic> {
        let places = 0..self.headings.len();
        let mut found =
            Vec::from_iter(places.filter(|&at| folded(&self.headings[at]) == folded(wanted)));
        if found.iter().any(|&at| self.headings[at].trim() == wanted) {
            found.retain(|&at| self.headings[at].trim() == wanted);
        }
        match found[..] {
            [one, other, ..] => Err(Diagnostic::new(format!(
                "in {}, columns {} and {} are both headed `{wanted}`",
                self.name,
                one + 1,
                other + 1
            ))
            .help("rename one of them")),
            _ => Ok(found.pop()),
        }
    }

    /// `flag` says how to do without this column.
    pub fn column(&self, wanted: &str, flag: &str) -> Result<usize, Diagnostic> {
        let found = self.find_column(wanted)?;
        found.ok_or_else(|| no_column(&self.name, wanted, &self.headings, flag))
    }

    /// Whether a row is a student's, and not blank or the headings again.
    pub fn is_entry(&self, row: &[String]) -> bool {
        filled_length(row) > 0 && row != self.headings
    }

    /// Where an earlier run has put its marks.
    fn earlier_marks(&self) -> Option<usize> {
        let place = self
            .headings
            .windows(2)
            .position(|pair| pair == NEW_HEADINGS)?;
        let is_mark =
            |cell: &String| cell.is_empty() || Verdict::ALL.iter().any(|each| each.name() == cell);
        let entries = self.rows.iter().filter(|row| self.is_entry(row));
        entries
            .filter_map(|row| row.get(place))
            .all(is_mark)
            .then_some(place)
    }

    /// `verdict` and `reason`, with a number if the file has such columns of its own.
    fn new_headings(&self) -> [String; 2] {
        let is_taken = |new: &String| self.headings.iter().any(|old| folded(old) == folded(new));
        let mut headings = NEW_HEADINGS.map(str::to_owned);
        for number in 2.. {
            if !headings.iter().any(is_taken) {
                break;
            }
            headings = NEW_HEADINGS.map(|heading| format!("{heading} {number}"));
        }
        headings
    }

    /// The file with a mark beside each row that has one.
    pub fn with_marks(&self, marks: &[Option<Mark>]) -> String {
        let lengths = self.rows.iter().map(|row| filled_length(row));
        let width = lengths.fold(self.headings.len(), usize::max);
        let (place, headings) = match self.earlier_marks() {
            Some(place) => (place, NEW_HEADINGS.map(str::to_owned)),
            None => (width, self.new_headings()),
        };
        let extended = |row: &Cells, new: Option<[String; 2]>| {
            let mut cells = row.clone();
            cells.resize(width.max(place + 2), String::new());
            if let Some(new) = new {
                cells[place..place + 2].clone_from_slice(&new);
            }
            cells
        };
        let cells_of = |mark: &Mark| [mark.verdict.name().to_owned(), mark.reason.clone()];
        let marked = self.rows.iter().zip(marks);
        let marked = marked.map(|(row, mark)| extended(row, mark.as_ref().map(cells_of)));
        let header = extended(&self.headings, Some(headings));
        self.dialect
            .text(self.titles.iter().cloned().chain([header]).chain(marked))
    }

    /// In the file's own encoding.
    pub fn encoded(&self, text: &str) -> Vec<u8> {
        let Dialect {
            encoding, has_mark, ..
        } = self.dialect;
        let text = format!("{}{text}", if has_mark { "\u{feff}" } else { "" });
        // The library reads UTF-16, but does not write it.
        if encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            encoding.encode(&text).0.into_owned()
        }
    }
}

impl Dialect {
    fn text(&self, rows: impl Iterator<Item = Cells>) -> String {
        let (terminator, line_end) = if self.has_returns {
            (Terminator::CRLF, "\r\n")
        } else {
            (Terminator::Any(b'\n'), "\n")
        };
        let mut bytes = Vec::new();
        if self.states_delimiter {
            bytes.extend(format!("sep={}{line_end}", char::from(self.delimiter)).bytes());
        }
        let mut builder = WriterBuilder::new();
        builder
            .delimiter(self.delimiter)
            .terminator(terminator)
            .flexible(true);
        let mut writer = builder.from_writer(bytes);
        for row in rows {
            let cells = row.iter().map(|cell| spreadsheet_cell(cell));
            writer
                .write_record(cells)
                .expect("memory takes rows of any length");
        }
        let bytes = writer.into_inner().expect("memory takes any bytes");
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
