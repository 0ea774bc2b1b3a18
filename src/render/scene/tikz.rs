//! A scene as a `tikzpicture`, with a style for each look that it uses.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Colour, Look, look};
use crate::base::words::joined;
use crate::explore::picture::{Outline, Point, Role, Scene};
use crate::render::escape::latex;
use crate::render::graph::{LONGEST_TEX_LENGTH, shrunk_to_fit};

/// Points for each pixel of a scene.
const UNIT: f64 = 0.75;
/// The line of text runs this many pixels above the floor of a scene.
const BASELINE_HEIGHT: f64 = 8.0;

fn paint(colour: Option<Colour>) -> String {
    colour.map_or("none".to_owned(), |colour| {
        let [_, red, green, blue] = colour.to_be_bytes();
        format!("{{rgb,255:red,{red};green,{green};blue,{blue}}}")
    })
}

fn style(look: &Look, role: Role) -> String {
    format!(
        "draw={}, fill={}, text={}, line width={:.2}pt, rounded corners={:.1}pt, font=\\normalfont{}{}{}",
        paint(look.line),
        paint(look.fill),
        paint(Some(look.ink)),
        look.line_width * UNIT,
        look.corner_radius * UNIT,
        if role == Role::Index {
            "\\scriptsize"
        } else {
            "\\small"
        },
        if look.is_dashed {
            ", dash pattern=on 2pt off 1.5pt"
        } else {
            ", line cap=round"
        },
        if role == Role::Arrow {
            ", -stealth"
        } else {
            ""
        }
    )
}

/// Pictures in one line have their floors level. It takes at most `longest` points each way.
fn picture(scene: &Scene, longest: f64) -> String {
    let unit = UNIT.min(longest / scene.size[0].max(scene.size[1]));
    let at = |[x, y]: Point| format!("({:.1}pt,{:.1}pt)", x * unit, -y * unit);
    let mut styles: BTreeMap<String, String> = BTreeMap::new();
    let mut paths = String::new();
    for figure in scene
        .figures
        .iter()
        .filter(|figure| figure.role != Role::Part)
    {
        let look = look(figure);
        // TikZ has keys of its own called `label` and `edge`.
        let name = format!(
            "{} {}",
            if figure.is_moved { "moved" } else { "plain" },
            look.name
        );
        let shape = match figure.outline {
            _ if look.line.is_none() => String::new(),
            Outline::Disc(centre, radius) => {
                format!(" {} circle[radius={:.1}pt]", at(centre), radius * unit)
            }
            Outline::Box(..) => {
                format!(" {}", figure.outline.corners().map(at).join(" rectangle "))
            }
            Outline::Curve(points) => {
                let [start, one, other, end] = points.map(at);
                format!(" {start} .. controls {one} and {other} .. {end}")
            }
        };
        let text = match figure.text.as_str() {
            "" => String::new(),
            text => format!(" {} node {{{}}}", at(figure.outline.centre()), latex(text)),
        };
        let _ = writeln!(paths, "  \\path[{name}]{shape}{text};");
        styles
            .entry(name)
            .or_insert_with(|| style(&look, figure.role));
    }
    let styles = styles
        .iter()
        .map(|(name, style)| format!(",\n  {name}/.style={{{style}}}"));
    format!(
        "\\begin{{tikzpicture}}[baseline={:.1}pt, inner sep=0pt{}]\n  \\path (0,0) rectangle {};\n{paths}\\end{{tikzpicture}}",
        (BASELINE_HEIGHT - scene.floor) * unit,
        joined(styles, ""),
        at(scene.size)
    )
}

pub fn tikz(scene: &Scene) -> String {
    let picture = shrunk_to_fit(&picture(scene, LONGEST_TEX_LENGTH));
    format!("% Needs \\usepackage{{tikz}}.\n\\noindent{picture}\n")
}

/// A position and the option after its winning move. A key needs no package, so they show only where TikZ is loaded.
pub fn key_pictures(scenes: &[Scene]) -> String {
    if !scenes.first().is_some_and(Scene::has_pieces) {
        return String::new();
    }
    let pictures = scenes
        .iter()
        .map(|scene| picture(scene, LONGEST_TEX_LENGTH / 2.0));
    let pictures = shrunk_to_fit(&joined(pictures, "\\quad$\\longrightarrow$\\quad\n"));
    format!(
        "% With \\usepackage{{tikz}}, the key has pictures.\n\\ifdefined\\tikzpicture\n\\begin{{center}}\\leavevmode\n{pictures}\n\\end{{center}}\n\\fi\n"
    )
}
