//! Figures that are being put together. A sketch stands on the line y = 0, with its labels below.

use super::datum::Datum;
use super::scene::{Figure, Outline, Point, Role, bounds, text_width};
use crate::value::Word;

pub const LINE_HEIGHT: f64 = 16.0;

/// What a figure stands for, within one summand.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Spot {
    /// The summand as a whole.
    Whole,
    /// A heap of an argument, and the number of chips under this one.
    Chip(usize, Word),
    /// The number of a heap.
    Heap(usize),
    Pin(Word),
    /// A row and a column.
    Place(usize, usize),
    Member(Datum),
}

/// A spot, in the summand and the panel of these indices.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Address {
    pub part: usize,
    pub panel: usize,
    pub spot: Spot,
}

#[derive(Default)]
pub struct Sketch {
    pub figures: Vec<(Figure, Option<Address>)>,
}

impl Sketch {
    pub fn of_words(text: &str, spot: Option<Spot>) -> Sketch {
        let mut sketch = Sketch::default();
        sketch.label(Role::Label, [0.0, -0.7 * LINE_HEIGHT], text, spot);
        sketch
    }

    pub fn add(&mut self, role: Role, outline: Outline, text: &str, spot: Option<Spot>) {
        let figure = Figure {
            role,
            outline,
            text: text.to_owned(),
            moves: Vec::new(),
            is_moved: false,
        };
        let address = spot.map(|spot| Address {
            part: 0,
            panel: 0,
            spot,
        });
        self.figures.push((figure, address));
    }

    pub fn label(&mut self, role: Role, centre: Point, text: &str, spot: Option<Spot>) {
        let outline = Outline::Box(centre, [text_width(text), LINE_HEIGHT]);
        self.add(role, outline, text, spot);
    }

    /// A label under all that there is so far.
    pub fn caption(&mut self, text: &str) {
        let [low, high] = self.corners();
        let centre = [
            (low[0] + high[0]) / 2.0,
            high[1].max(1.2 * LINE_HEIGHT) + 0.6 * LINE_HEIGHT,
        ];
        self.label(Role::Label, centre, text, None);
    }

    pub fn addresses(&mut self) -> impl Iterator<Item = &mut Address> {
        self.figures
            .iter_mut()
            .filter_map(|(_, address)| address.as_mut())
    }

    pub fn corners(&self) -> [Point; 2] {
        bounds(
            self.figures
                .iter()
                .flat_map(|(figure, _)| figure.outline.corners()),
        )
    }

    pub fn shift(&mut self, by: Point) {
        for (figure, _) in &mut self.figures {
            figure.outline = figure.outline.shifted(by);
        }
    }

    /// Puts another sketch to the right of this one.
    pub fn append(&mut self, gap: f64, mut other: Sketch) {
        let right = self.corners()[1][0];
        other.shift([right + gap - other.corners()[0][0], 0.0]);
        self.figures.append(&mut other.figures);
    }
}
