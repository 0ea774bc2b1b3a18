//! Tables in LaTeX with no package. A `tabular` cannot break, so one that would not fit a page is cut into several.
//!
//! Widths are in hundredths of an em, and err on the large side.

use std::ops::Range;

use super::escape::latex;
use super::mathematics::{Math, Notation, row};
use super::table::{Cells, Emit};
use crate::base::words::joined;
use crate::base::{Meter, Stop};
use crate::explore::Sheet;
use crate::file::Table;
use crate::typing::Statement;
use crate::value::Type;

/// The text width of the class `article`.
const PAGE_WIDTH: usize = 3_400;
/// A narrower table fits in a list, or after an indent, as it is.
const NARROW_WIDTH: usize = 2_400;
/// A wider heading is set as a paragraph.
const WIDEST_HEADING: usize = 1_400;
/// A cell with more characters goes on in the next row.
const LONGEST_CELL: usize = 44;
/// A table with more rows than the first is cut into blocks with as many as the second.
const MOST_ROWS: usize = 32;
const BLOCK_ROWS: usize = 20;
/// What a cell takes beside its text.
const CELL_BYTES: usize = 100;

struct Size {
    commands: &'static str,
    /// The width of its characters, in hundredths of the normal.
    scale: usize,
    /// Between two columns.
    gap: usize,
}

#[rustfmt::skip]
const SIZES: [Size; 4] = [
    Size { commands: "", scale: 100, gap: 120 },
    Size { commands: r"\tabcolsep=4pt ", scale: 100, gap: 80 },
    Size { commands: r"\small\tabcolsep=3pt ", scale: 93, gap: 60 },
    Size { commands: r"\scriptsize\tabcolsep=2pt ", scale: 80, gap: 40 },
];

#[derive(Clone, Default)]
struct Cell {
    latex: String,
    width: usize,
}

fn text_width(text: &str) -> usize {
    let width = |c: char| match c {
        '0'..='9' | '{' | '}' => 50,
        ' ' | ',' | '.' | '[' | ']' | 'i' | 'l' => 30,
        '(' | ')' | 'f' | 'j' | 'r' | 's' | 't' => 40,
        'm' | 'w' => 85,
        'a'..='z' => 56,
        'M' | 'W' => 105,
        _ => 80,
    };
    text.chars().map(width).sum()
}

impl Cell {
    fn of(math: &Math) -> Cell {
        let html = math.html();
        let shown = html
            .split('<')
            .map(|piece| piece.rsplit('>').next().unwrap_or(piece));
        Cell {
            latex: math.latex(),
            width: shown.map(text_width).sum(),
        }
    }

    fn heading(math: &Math) -> Cell {
        let cell = Cell::of(math);
        if cell.width <= WIDEST_HEADING {
            return cell;
        }
        let (width, text) = (WIDEST_HEADING, cell.latex);
        let latex = format!(
            r"\parbox[b]{{{}}}{{\raggedright\strut {text}\strut}}",
            ems(width)
        );
        Cell { latex, width }
    }

    /// The lines of a value.
    fn lines(text: &str, ty: &Type) -> Vec<Cell> {
        let line = |line: &str| {
            if *ty == Type::Text || line.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                let (latex, width) = (latex(line), text_width(line));
                Cell { latex, width }
            } else {
                Cell::of(&Math::value(line))
            }
        };
        if text.len() <= LONGEST_CELL {
            return vec![line(text)];
        }
        let lines = textwrap::wrap(text, LONGEST_CELL);
        lines.iter().map(|own| line(own)).collect()
    }
}

fn ems(width: usize) -> String {
    format!("{}.{:02}em", width / 100, width % 100)
}

/// The first row holds the headings, and the first `keys` columns say what a row is about. Both are repeated.
struct Layout {
    rows: Vec<Vec<Cell>>,
    keys: usize,
    is_numeric: Vec<bool>,
    /// Whether the headings of the other columns are values of a variable. Those columns are equally wide.
    is_grid: bool,
}

impl Layout {
    /// Each cell of `rows` is a list of lines.
    fn rows_of(rows: Vec<Vec<Vec<Cell>>>) -> Vec<Vec<Cell>> {
        let mut lines = Vec::new();
        for row in rows {
            for line in 0..row.iter().map(Vec::len).max().unwrap_or(0) {
                let cell = |cell: &Vec<Cell>| cell.get(line).cloned().unwrap_or_default();
                lines.push(row.iter().map(cell).collect());
            }
        }
        lines
    }

    fn widths(&self) -> Vec<usize> {
        let widest = |column: usize| self.rows.iter().map(|row| row[column].width).max();
        let mut widths: Vec<usize> = (0..self.is_numeric.len()).filter_map(widest).collect();
        if self.is_grid {
            let widest = widths[self.keys..].iter().max().copied();
            widths[self.keys..].fill(widest.unwrap_or(0));
        }
        widths
    }

    /// The columns after the keys, in bands that fit the page or have `count` columns.
    fn bands(
        &self,
        widths: &[usize],
        size: &Size,
        count: Option<usize>,
    ) -> (Vec<Range<usize>>, bool) {
        let room = |width: &usize| width * size.scale / 100 + size.gap;
        let for_keys: usize = widths[..self.keys].iter().map(room).sum();
        let (mut bands, mut fits) = (Vec::new(), true);
        let (mut start, mut used) = (self.keys, for_keys);
        for (column, width) in widths.iter().enumerate().skip(self.keys) {
            let is_full = match count {
                Some(count) => column - start == count,
                None => column > start && used + room(width) > PAGE_WIDTH,
            };
            if is_full {
                bands.push(start..column);
                (start, used) = (column, for_keys);
            }
            used += room(width);
            fits &= used <= PAGE_WIDTH;
        }
        bands.push(start..widths.len());
        (bands, fits)
    }

    /// The commands for a size. For a wide table, they also narrow the gaps as far as the line needs, as in a list.
    fn commands(&self, widths: &[usize], size: &Size, bands: &[Range<usize>]) -> String {
        let measure = |band: &Range<usize>| {
            let own = widths[..self.keys].iter().chain(&widths[band.clone()]);
            (own.sum::<usize>(), self.keys + band.len())
        };
        let measures = Vec::from_iter(bands.iter().map(measure));
        let room = |&(text, columns): &(usize, usize)| text + columns * size.gap;
        let mut wide = Vec::from_iter(
            measures
                .into_iter()
                .filter(|band| room(band) > NARROW_WIDTH),
        );
        wide.sort_unstable();
        wide.dedup();
        let narrowing = |(text, columns): (usize, usize)| {
            // TeX cannot hold a much greater length.
            let (text, gaps) = (ems(text.min(10 * PAGE_WIDTH)), 2 * columns);
            format!(
                r"\dimen0=\dimexpr(\linewidth-{text}-1pt)/{gaps}\relax\ifdim\dimen0<1pt \dimen0=1pt \fi\ifdim\dimen0<\tabcolsep\tabcolsep=\dimen0 \fi"
            )
        };
        size.commands.to_owned() + &joined(wide.into_iter().map(narrowing), "")
    }

    /// With `widths`, the columns line up with those of the other pieces.
    fn tabular(&self, band: &Range<usize>, rows: &[Vec<Cell>], widths: Option<&[usize]>) -> String {
        let columns = || (0..self.keys).chain(band.clone());
        let side = |column: usize| if self.is_numeric[column] { "r" } else { "l" };
        let rule = |column: usize| if self.is_grid && column == 0 { "|" } else { "" };
        let sides = joined(
            columns().map(|column| format!("{}{}", side(column), rule(column))),
            "",
        );
        let heading = |column: usize| {
            let text = &self.rows[0][column].latex;
            match widths {
                Some(widths) => format!(
                    r"\makebox[{}][{}]{{{text}}}",
                    ems(widths[column]),
                    side(column)
                ),
                None => text.clone(),
            }
        };
        let line =
            |row: &Vec<Cell>| joined(columns().map(|column| &row[column].latex), " & ") + " \\\\\n";
        let (headings, body) = (
            joined(columns().map(heading), " & "),
            joined(rows.iter().map(line), ""),
        );
        let place = if widths.is_some() { "[t]" } else { "" };
        format!(
            "\\begin{{tabular}}{place}{{{sides}}}\n\\hline\n{headings} \\\\\n\\hline\n{body}\\hline\n\\end{{tabular}}"
        )
    }

    /// `count` is the number of columns in a band, if the user chose it. A table that `shrinks` does so to stay whole.
    fn write<E: From<Box<Stop>>>(
        &self,
        count: Option<usize>,
        shrinks: bool,
        meter: &mut Meter,
        emit: &mut Emit<'_, E>,
    ) -> Result<(), E> {
        let widths = self.widths();
        let suits = |size: &&Size| {
            let (bands, fits) = self.bands(&widths, size, count);
            fits && (count.is_some() || bands.len() == 1)
        };
        let sizes = if shrinks || count.is_some() {
            &SIZES[..]
        } else {
            &SIZES[..2]
        };
        let fallback = if count.is_some() {
            &SIZES[3]
        } else {
            &SIZES[1]
        };
        let size = sizes.iter().find(suits).unwrap_or(fallback);
        let (bands, _) = self.bands(&widths, size, count);
        let commands = self.commands(&widths, size, &bands);
        let body = &self.rows[1..];
        if bands.len() == 1 && body.len() <= MOST_ROWS {
            let whole = self.tabular(&bands[0], body, self.is_grid.then_some(&widths[..]));
            return match commands.as_str() {
                "" => emit(&format!("{whole}\n"), meter),
                commands => emit(&format!("{{{commands}\\noindent\n{whole}}}\n"), meter),
            };
        }
        let height = if body.len() <= MOST_ROWS {
            MOST_ROWS
        } else {
            BLOCK_ROWS
        };
        let opening = format!("\\begin{{flushleft}}{commands}\\lineskip=\\bigskipamount\n");
        emit(&opening, meter)?;
        for band in &bands {
            // Blocks of rows stand side by side, as far as there is room.
            for start in (0..body.len().max(1)).step_by(height) {
                meter.check_clock()?;
                let rows = &body[start..body.len().min(start + height)];
                emit(
                    &(self.tabular(band, rows, Some(&widths[..])) + "\\hskip1em\n"),
                    meter,
                )?;
            }
            emit("\\par\n", meter)?;
        }
        emit("\\end{flushleft}\n", meter)
    }
}

/// A column with no name of its own is headed by its formula.
fn headings(table: &Table, statement: &Statement) -> Vec<Math> {
    let notation = Notation::of(statement);
    let variables = statement.variables.iter();
    let columns = table.columns.iter().zip(&statement.columns);
    let columns = columns.map(|((name, tree), expr)| {
        if *name == tree.span.text() {
            notation.formula(expr)
        } else {
            Math::prose(name)
        }
    });
    variables
        .map(|own| Math::Variable(own.name.clone()))
        .chain(columns)
        .collect()
}

/// With `across`, rows and columns are exchanged, and it may hold the number of columns in a band.
pub fn write<E: From<Box<Stop>>>(
    sheet: &Sheet,
    (table, statement): (&Table, &Statement),
    across: Option<Option<usize>>,
    meter: &mut Meter,
    emit: &mut Emit<'_, E>,
) -> Result<(), E> {
    let cells = Cells::of(sheet, meter)?;
    let names = headings(table, statement);
    let type_of = |column: usize| match (sheet.is_grid, column) {
        (true, 1..) => &sheet.types[2],
        _ => &sheet.types[column],
    };
    let mut top: Vec<Vec<Cell>> = names.iter().map(|name| vec![Cell::heading(name)]).collect();
    if sheet.is_grid {
        let [down, along] = if across.is_some() { [1, 0] } else { [0, 1] };
        let corner = row![
            names[down].clone(),
            Math::Symbol("\\"),
            names[along].clone()
        ];
        let values = cells.headings[1..].iter();
        top = vec![vec![Cell::of(&corner)]];
        top.extend(values.map(|value| Cell::lines(value, &sheet.types[1])));
    }
    let mut rows = vec![top];
    for row in &cells.rows {
        meter.check_clock()?;
        meter.claim(
            row.iter()
                .map(|text| 2 * CELL_BYTES + 16 * text.len())
                .sum(),
        )?;
        let lines = |(column, text): (usize, &&str)| Cell::lines(text, type_of(column));
        rows.push(row.iter().enumerate().map(lines).collect());
    }
    let is_grid = sheet.is_grid || across.is_some();
    let mut is_numeric = cells.is_numeric.clone();
    if across.is_some() {
        is_numeric = (0..rows.len()).map(|place| place > 0).collect();
        let turned = |column: usize| Vec::from_iter(rows.iter().map(|row| row[column].clone()));
        rows = (0..cells.headings.len()).map(turned).collect();
    }
    let layout = Layout {
        rows: Layout::rows_of(rows),
        keys: if is_grid { 1 } else { sheet.variables },
        is_numeric,
        is_grid,
    };
    let shrinks = across.is_none() || sheet.is_grid;
    layout.write(across.flatten(), shrinks, meter, emit)
}
