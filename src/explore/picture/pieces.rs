//! Heaps, boards and rows. Each function gives `None` for what is too large to draw in its way.

use std::collections::BTreeSet;

use super::datum::Datum;
use super::scene::{Outline, Point, Role, text_width};
use super::sketch::{LINE_HEIGHT, Sketch, Spot};
use crate::value::Word;

pub const MOST_CHIPS: Word = 40;
const MOST_HEAPS: usize = 40;
/// Of a row of coins or letters.
const MOST_PLACES: usize = 100;
const PLACES_IN_A_LINE: usize = 20;
/// Of a board.
const LONGEST_SIDE: usize = 40;
const LONGEST_ENTRY: f64 = 120.0;

const CELL: f64 = 22.0;
const COIN_RADIUS: f64 = 9.0;
const CHIP: Point = [26.0, 6.0];
const CHIP_PITCH: f64 = 7.0;
/// Chips stand in fives, to be counted at a glance.
const GAP_AFTER_FIVE: f64 = 3.0;
pub const HEAP_GAP: f64 = 12.0;
const STEP_RISE: f64 = 14.0;
const PADDING: f64 = 8.0;

fn counter(sketch: &mut Sketch, bottom_left: Point, text: &str, spot: Spot) -> f64 {
    let [left, bottom] = bottom_left;
    let width = CHIP[0].max(text_width(text) + PADDING);
    let outline = Outline::Box(
        [left + width / 2.0, bottom - CELL / 2.0 - 1.0],
        [width, CELL],
    );
    let role = if matches!(spot, Spot::Heap(_)) {
        Role::Heap
    } else {
        Role::Counter
    };
    sketch.add(role, outline, text, Some(spot));
    width
}

pub fn heaps(sizes: &[Word], is_staircase: bool) -> Option<Sketch> {
    (sizes.len() <= MOST_HEAPS).then_some(())?;
    let rise = if is_staircase { STEP_RISE } else { 0.0 };
    let mut sketch = Sketch::default();
    let mut left = 0.0;
    for (heap, &size) in sizes.iter().enumerate() {
        let floor = -rise * heap as f64;
        let (number, spot) = (size.to_string(), Spot::Heap(heap));
        let mut width = CHIP[0];
        if size > MOST_CHIPS {
            width = counter(&mut sketch, [left, floor], &number, spot);
        } else {
            let middle = left + width / 2.0;
            for under in 0..size {
                let height =
                    (under as f64 + 0.7) * CHIP_PITCH + (under / 5) as f64 * GAP_AFTER_FIVE;
                let chip = Outline::Box([middle, floor - height], CHIP);
                sketch.add(Role::Chip, chip, "", Some(Spot::Chip(heap, under)));
            }
            let below = [middle, floor + 0.7 * LINE_HEIGHT];
            sketch.label(Role::Label, below, &number, Some(spot));
        }
        let overhang = if is_staircase { HEAP_GAP / 2.0 } else { 2.0 };
        let (start, end) = ([left - overhang, floor], [left + width + overhang, floor]);
        if is_staircase {
            let riser = Outline::line([start[0], floor + rise], start);
            sketch.add(Role::Ground, riser, "", None);
        }
        if is_staircase || size <= MOST_CHIPS {
            sketch.add(Role::Ground, Outline::line(start, end), "", None);
        }
        left += width + HEAP_GAP;
    }
    Some(sketch)
}

pub fn pins(count: Word) -> Option<Sketch> {
    const PITCH: f64 = 16.0;
    const RADIUS: f64 = 6.0;
    (1..=MOST_CHIPS).contains(&count).then_some(())?;
    let mut sketch = Sketch::default();
    for pin in 0..count {
        let outline = Outline::Disc([pin as f64 * PITCH, -CELL / 2.0], RADIUS);
        sketch.add(Role::Chip, outline, "", Some(Spot::Pin(pin)));
    }
    let below = [(count - 1) as f64 * PITCH / 2.0, 0.7 * LINE_HEIGHT];
    sketch.label(Role::Label, below, &count.to_string(), Some(Spot::Heap(0)));
    Some(sketch)
}

/// A board of these many rows and columns, where `square` says what stands at each row and column, if anything.
fn board(
    [rows, columns]: [usize; 2],
    width: f64,
    square: impl Fn(usize, usize) -> Option<(Role, String, Spot)>,
) -> Option<Sketch> {
    (rows.max(columns) <= LONGEST_SIDE).then_some(())?;
    let mut sketch = Sketch::default();
    for (row, column) in (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column))) {
        if let Some((role, text, spot)) = square(row, column) {
            let centre = [
                column as f64 * width,
                (row as f64 + 0.5 - rows as f64) * CELL,
            ];
            sketch.add(role, Outline::Box(centre, [width, CELL]), &text, Some(spot));
        }
    }
    // Gaps go behind, so that their faint borders do not cover those of cells.
    sketch
        .figures
        .sort_by_key(|(figure, _)| figure.role != Role::Gap);
    Some(sketch)
}

fn count_to(last: Option<Word>) -> Option<usize> {
    last.map_or(Some(0), |last| usize::try_from(last).ok()?.checked_add(1))
}

fn cell_or_gap(is_there: bool, spot: Spot) -> Option<(Role, String, Spot)> {
    let role = if is_there { Role::Cell } else { Role::Gap };
    Some((role, String::new(), spot))
}

pub fn chomp(rows: &[Word], earlier: &[Word]) -> Option<Sketch> {
    let columns = usize::try_from(*rows.iter().chain(earlier).max()?).ok()?;
    board(
        [rows.len().max(earlier.len()), columns],
        CELL,
        |row, column| {
            let is_in = |rows: &[Word]| {
                rows.get(row)
                    .is_some_and(|&length| (column as Word) < length)
            };
            let spot = Spot::Place(row, column);
            if (row, column) == (0, 0) {
                return Some((Role::Poison, "×".to_owned(), spot));
            }
            cell_or_gap(is_in(rows), spot).filter(|_| is_in(rows) || is_in(earlier))
        },
    )
}

pub fn cram(columns: Word, free: &[Word], earlier: &[Word]) -> Option<Sketch> {
    let last = free.iter().chain(earlier).max();
    let rows = count_to(last.and_then(|last| last.checked_div(columns)))?;
    board(
        [rows, usize::try_from(columns).ok()?],
        CELL,
        |row, column| {
            let cell = row as Word * columns + column as Word;
            cell_or_gap(free.contains(&cell), Spot::Member(Datum::Number(cell)))
        },
    )
}

pub fn cells(cells: &[[Word; 2]], earlier: &[[Word; 2]]) -> Option<Sketch> {
    let along = |axis: usize| cells.iter().chain(earlier).map(move |cell| cell[axis]);
    let first = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
    let count = |axis: usize| count_to(along(axis).max().map(|last| last - first[axis]));
    let [rows, columns] = [count(0)?, count(1)?];
    let present: BTreeSet<&[Word; 2]> = cells.iter().collect();
    let mut sketch = board([rows, columns], CELL, |row, column| {
        let cell = [first[0] + row as Word, first[1] + column as Word];
        cell_or_gap(present.contains(&cell), Spot::Member(Datum::of_pair(cell)))
    })?;
    for row in 0..rows {
        let number = (first[0] + row as Word).to_string();
        let x = -(CELL + text_width(&number) + PADDING) / 2.0;
        let centre = [x, (row as f64 + 0.5 - rows as f64) * CELL];
        sketch.label(Role::Index, centre, &number, None);
    }
    for column in 0..columns {
        let centre = [column as f64 * CELL, LINE_HEIGHT / 2.0];
        sketch.label(
            Role::Index,
            centre,
            &(first[1] + column as Word).to_string(),
            None,
        );
    }
    Some(sketch)
}

pub fn grid(rows: &[Datum]) -> Option<Sketch> {
    let entry = |item: &Datum| match item {
        Datum::Truth(truth) => if *truth { "•" } else { "" }.to_owned(),
        other => other.text(),
    };
    let entries = rows.iter().flat_map(Datum::items);
    let widths = entries.map(|item| text_width(&entry(item)) + PADDING);
    let width = widths.fold(CELL, f64::max);
    (width <= LONGEST_ENTRY).then_some(())?;
    let columns = rows.iter().map(|row| row.items().len()).max().unwrap_or(0);
    board([rows.len(), columns], width, |row, column| {
        let item = rows[row].items().get(column)?;
        Some((Role::Square, entry(item), Spot::Place(row, column)))
    })
}

/// The centres of a row of places, which goes on in further lines if it is long.
fn places(count: usize) -> Option<impl Iterator<Item = Point>> {
    const LINE_PITCH: f64 = CELL + LINE_HEIGHT + 4.0;
    let lines = count.div_ceil(PLACES_IN_A_LINE);
    let centre = move |place: usize| {
        let lines_below = lines - 1 - place / PLACES_IN_A_LINE;
        let x = (place % PLACES_IN_A_LINE) as f64 * CELL;
        [x, -CELL / 2.0 - lines_below as f64 * LINE_PITCH]
    };
    (count <= MOST_PLACES).then(|| (0..count).map(centre))
}

fn coin(sketch: &mut Sketch, centre: Point, is_head: bool, text: &str, spot: Option<Spot>) {
    let role = if is_head { Role::Head } else { Role::Tail };
    sketch.add(role, Outline::Disc(centre, COIN_RADIUS), text, spot);
}

/// Heads and tails at the places from 1, or coins on a strip of squares from 0.
pub fn coins(members: &[Word], earlier: &[Word], is_strip: bool) -> Option<Sketch> {
    let first = Word::from(!is_strip);
    let last = members.iter().chain(earlier).max();
    let mut sketch = Sketch::default();
    for (centre, place) in places(count_to(last.map(|last| last - first))?)?.zip(first..) {
        let is_member = members.contains(&place);
        let spot = Some(Spot::Member(Datum::Number(place)));
        if is_strip {
            sketch.add(
                Role::Square,
                Outline::Box(centre, [CELL; 2]),
                "",
                spot.clone(),
            );
            if is_member {
                sketch.add(
                    Role::Chip,
                    Outline::Disc(centre, COIN_RADIUS - 1.5),
                    "",
                    spot,
                );
            }
        } else {
            coin(
                &mut sketch,
                centre,
                is_member,
                if is_member { "H" } else { "T" },
                spot,
            );
        }
        let below = [centre[0], centre[1] + (CELL + LINE_HEIGHT) / 2.0];
        sketch.label(Role::Index, below, &place.to_string(), None);
    }
    Some(sketch)
}

/// Truths are lamps, a string of H and T is coins, and other letters stand in squares.
pub fn row(items: &[Datum]) -> Option<Sketch> {
    let are_coins = items
        .iter()
        .all(|item| matches!(item, Datum::Letter('H' | 'T')));
    let mut sketch = Sketch::default();
    for (place, (centre, item)) in places(items.len())?.zip(items).enumerate() {
        let (text, spot) = (item.text(), Some(Spot::Place(0, place)));
        match *item {
            Datum::Truth(truth) => coin(
                &mut sketch,
                centre,
                truth,
                if truth { "1" } else { "0" },
                spot,
            ),
            Datum::Letter(letter) if are_coins => {
                coin(&mut sketch, centre, letter == 'H', &text, spot)
            }
            Datum::Letter(_) => {
                sketch.add(Role::Square, Outline::Box(centre, [CELL; 2]), &text, spot)
            }
            _ => return None,
        }
    }
    Some(sketch)
}

pub fn counters(members: &[Datum]) -> Option<Sketch> {
    const GAP: f64 = 6.0;
    const LINE_WIDTH: f64 = PLACES_IN_A_LINE as f64 * CELL;
    (members.len() <= MOST_PLACES).then_some(())?;
    let mut sketch = Sketch::default();
    let mut left = 0.0;
    for member in members {
        let text = member.text();
        (text_width(&text) <= LINE_WIDTH).then_some(())?;
        if left + text_width(&text) > LINE_WIDTH {
            sketch.shift([0.0, -CELL - GAP]);
            left = 0.0;
        }
        left += GAP
            + counter(
                &mut sketch,
                [left, 0.0],
                &text,
                Spot::Member(member.clone()),
            );
    }
    Some(sketch)
}
