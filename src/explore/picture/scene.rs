//! A picture as plain data. Lengths are in pixels, and y grows downwards.

use unicode_width::UnicodeWidthStr;

pub type Point = [f64; 2];

/// Text is set in one size, in which a character is at most about this wide.
const CHARACTER_WIDTH: f64 = 7.2;

pub struct Scene {
    /// The position, for a screen reader.
    pub title: String,
    pub size: Point,
    /// The y of the line that it stands on.
    pub floor: f64,
    /// From the back to the front.
    pub figures: Vec<Figure>,
}

pub struct Figure {
    pub role: Role,
    pub outline: Outline,
    /// It stands at the centre.
    pub text: String,
    /// What a click on it means: indices into `Machine::options`, in ascending order.
    pub moves: Vec<usize>,
    /// Whether the move that the scene shows changes it.
    pub is_moved: bool,
}

#[derive(Clone, Copy)]
pub enum Outline {
    /// A centre and a radius.
    Disc(Point, f64),
    /// A centre and a size.
    Box(Point, Point),
    /// A start, two control points and an end.
    Curve([Point; 4]),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Invisible, behind one summand. It takes the moves that change nothing that is drawn.
    Part,
    Label,
    /// A small label, such as the number of a square.
    Index,
    Ground,
    Chip,
    /// A heap that is shown as its number.
    Heap,
    /// A member of a set, or a leaf of a tree, with its name.
    Counter,
    Cell,
    Poison,
    /// Where a cell is missing or covered.
    Gap,
    /// A place for a letter or a coin.
    Square,
    Head,
    Tail,
    Vertex,
    Edge,
    Arrow,
}

pub fn text_width(text: &str) -> f64 {
    text.width() as f64 * CHARACTER_WIDTH
}

pub fn distance(one: Point, other: Point) -> f64 {
    (one[0] - other[0]).hypot(one[1] - other[1])
}

pub fn between(start: Point, end: Point, share: f64) -> Point {
    [0, 1].map(|axis| start[axis] + share * (end[axis] - start[axis]))
}

/// The top left and the bottom right of a box round the points.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> [Point; 2] {
    let widen = |[low, high]: [Point; 2], [x, y]: Point| {
        [
            [low[0].min(x), low[1].min(y)],
            [high[0].max(x), high[1].max(y)],
        ]
    };
    let mut points = points.into_iter();
    let first = points.next().unwrap_or_default();
    points.fold([first; 2], widen)
}

impl Scene {
    /// False if it holds only words and numbers, which a sentence gives as well.
    pub fn has_pieces(&self) -> bool {
        let is_words = |role: Role| matches!(role, Role::Part | Role::Label | Role::Heap);
        self.figures.iter().any(|figure| !is_words(figure.role))
    }
}

impl Outline {
    pub fn line(start: Point, end: Point) -> Outline {
        Outline::Curve([start, start, end, end])
    }

    pub fn centre(self) -> Point {
        let [low, high] = self.corners();
        between(low, high, 0.5)
    }

    pub fn corners(self) -> [Point; 2] {
        match self {
            Outline::Disc([x, y], radius) => [-radius, radius].map(|by| [x + by, y + by]),
            Outline::Box([x, y], [width, height]) => {
                [-0.5, 0.5].map(|share| [x + share * width, y + share * height])
            }
            Outline::Curve(points) => {
                // The halves of a curve lie within these points, which are closer than its own.
                let [first, middle, last] =
                    [0, 1, 2].map(|at| between(points[at], points[at + 1], 0.5));
                let inner = [first, last].map(|outer| between(outer, middle, 0.5));
                bounds([points[0], first, inner[0], inner[1], last, points[3]])
            }
        }
    }

    pub fn shifted(self, by: Point) -> Outline {
        let shift = |[x, y]: Point| [x + by[0], y + by[1]];
        match self {
            Outline::Disc(centre, radius) => Outline::Disc(shift(centre), radius),
            Outline::Box(centre, size) => Outline::Box(shift(centre), size),
            Outline::Curve(points) => Outline::Curve(points.map(shift)),
        }
    }
}
