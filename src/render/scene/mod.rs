//! A scene as SVG and as TikZ. Both take their colours from one table, which also reads well in grey.

mod svg;
mod tikz;

pub use self::svg::svg;
pub use self::tikz::{key_pictures, tikz};
use crate::explore::picture::{Figure, Role};

/// As 0xRRGGBB.
type Colour = u32;

const INK: Colour = 0x222222;
const FAINT_INK: Colour = 0x666666;
const WHITE: Colour = 0xffffff;
const BLUE: Colour = 0xbcd8f3;
const DARK_BLUE: Colour = 0x27496d;
const MOVED_LINE: Colour = 0xc2352b;
const MOVED_FILL: Colour = 0xfbe3df;

struct Look {
    /// The class in SVG, and the style in TikZ.
    name: &'static str,
    fill: Option<Colour>,
    line: Option<Colour>,
    line_width: f64,
    corner_radius: f64,
    ink: Colour,
    font_size: f64,
    is_dashed: bool,
}

fn look_of_role(role: Role) -> Look {
    let (name, fill, line) = match role {
        Role::Part => ("part", None, None),
        Role::Label => ("label", None, None),
        Role::Index => ("index", None, None),
        Role::Ground => ("ground", None, Some(FAINT_INK)),
        Role::Chip => ("chip", Some(BLUE), Some(DARK_BLUE)),
        Role::Heap => ("heap", Some(BLUE), Some(DARK_BLUE)),
        Role::Counter => ("counter", Some(BLUE), Some(DARK_BLUE)),
        Role::Cell => ("cell", Some(BLUE), Some(DARK_BLUE)),
        Role::Poison => ("poison", Some(DARK_BLUE), Some(DARK_BLUE)),
        Role::Gap => ("gap", None, Some(0xcccccc)),
        Role::Square => ("square", Some(WHITE), Some(DARK_BLUE)),
        Role::Head => ("head", Some(DARK_BLUE), Some(DARK_BLUE)),
        Role::Tail => ("tail", Some(WHITE), Some(DARK_BLUE)),
        Role::Vertex => ("vertex", Some(WHITE), Some(INK)),
        Role::Edge => ("edge", None, Some(0x2b7a3d)),
        Role::Arrow => ("arrow", None, Some(FAINT_INK)),
    };
    Look {
        name,
        fill,
        line,
        line_width: match role {
            Role::Edge => 2.0,
            Role::Ground => 1.5,
            _ => 0.9,
        },
        corner_radius: if matches!(role, Role::Chip | Role::Heap | Role::Counter) {
            2.5
        } else {
            0.0
        },
        ink: match role {
            Role::Poison | Role::Head => WHITE,
            Role::Index => FAINT_INK,
            _ => INK,
        },
        font_size: if role == Role::Index { 9.0 } else { 12.0 },
        is_dashed: false,
    }
}

/// What a move changes is red, and dashed for a printer with no colour.
fn look(figure: &Figure) -> Look {
    let plain = look_of_role(figure.role);
    if !figure.is_moved {
        return plain;
    }
    Look {
        fill: plain.fill.map(|_| MOVED_FILL),
        line: plain.line.map(|_| MOVED_LINE),
        ink: INK,
        is_dashed: true,
        ..plain
    }
}
