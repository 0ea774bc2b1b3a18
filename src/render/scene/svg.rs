//! Each figure is a group with the class of its role, and its moves in `data-moves`. Colours are attributes, which any
//! rule of a page's style sheet overrides.

use std::fmt::Write;

use super::{Colour, FAINT_INK, look};
use crate::base::words::joined;
use crate::explore::picture::{Figure, Outline, Point, Role, Scene};
use crate::render::escape::xml;
use crate::render::graph::arrowhead;

/// A thin line is hard to hit, so an unseen one this wide lies over it.
const TARGET_WIDTH: u32 = 12;

fn paint(colour: Option<Colour>) -> String {
    colour.map_or("none".to_owned(), |colour| format!("#{colour:06x}"))
}

/// An element, up to its last attributes.
fn opened(outline: Outline, corner_radius: f64) -> String {
    match outline {
        Outline::Disc([x, y], radius) => {
            format!("<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"")
        }
        Outline::Box(_, [width, height]) => {
            let [x, y] = outline.corners()[0];
            format!(
                "<rect x=\"{x:.1}\" y=\"{y:.1}\" width=\"{width:.1}\" height=\"{height:.1}\" rx=\"{corner_radius}\""
            )
        }
        Outline::Curve(points) => {
            let [start, one, other, end] = points.map(|[x, y]: Point| format!("{x:.1} {y:.1}"));
            format!("<path d=\"M{start}C{one} {other} {end}\" stroke-linecap=\"round\"")
        }
    }
}

fn group(figure: &Figure) -> String {
    let look = look(figure);
    let is_tied = !figure.moves.is_empty();
    let mut svg = format!(
        "<g class=\"{}{}\"",
        look.name,
        if figure.is_moved { " moved" } else { "" }
    );
    if is_tied {
        let _ = write!(
            svg,
            " data-moves=\"{}\" pointer-events=\"all\"",
            joined(&figure.moves, " ")
        );
    }
    svg.push('>');
    let shape = opened(figure.outline, look.corner_radius);
    if look.line.is_some() {
        let _ = write!(
            svg,
            "{shape} class=\"shape\" fill=\"{}\" stroke=\"{}\" stroke-width=\"{}\"{}{}/>",
            paint(look.fill),
            paint(look.line),
            look.line_width,
            if look.is_dashed {
                " stroke-dasharray=\"3 3\""
            } else {
                ""
            },
            if figure.role == Role::Arrow {
                " marker-end=\"url(#arrowhead)\""
            } else {
                ""
            }
        );
    }
    if is_tied && look.fill.is_none() {
        let _ = write!(
            svg,
            "{shape} class=\"target\" fill=\"none\" stroke-width=\"{TARGET_WIDTH}\"/>"
        );
    }
    if !figure.text.is_empty() {
        let [x, y] = figure.outline.centre();
        let _ = write!(
            svg,
            "<text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"{}\" fill=\"{}\">{}</text>",
            y + 0.35 * look.font_size,
            look.font_size,
            paint(Some(look.ink)),
            xml(&figure.text)
        );
    }
    svg + "</g>\n"
}

pub fn svg(scene: &Scene) -> String {
    let [width, height] = scene.size;
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" class=\"scene\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" \
         role=\"img\" font-family=\"sans-serif\" text-anchor=\"middle\">\n<title>{}</title>\n\
         <rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"white\"/>\n",
        xml(&scene.title)
    );
    if scene
        .figures
        .iter()
        .any(|figure| figure.role == Role::Arrow)
    {
        let _ = writeln!(
            svg,
            "<defs>{}</defs>",
            arrowhead("arrowhead", &paint(Some(FAINT_INK)))
        );
    }
    svg.extend(scene.figures.iter().map(group));
    svg + "</svg>\n"
}
