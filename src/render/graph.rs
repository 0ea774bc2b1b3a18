//! A game graph as SVG, DOT and TikZ. P-positions have a double border and a P, and winning moves are heavy.

use std::fmt::Write;

use super::escape::{dot as dot_text, latex, xml};
use super::layout::{Layout, NODE_HEIGHT, Point};
use crate::base::words::shortened;
use crate::base::{Fallible, Meter};
use crate::explore::GameGraph;
use crate::typing::Convention;

const WINNING: &str = "#c2352b";
const P_FILL: &str = "#dcecfb";
const KEY: &str = "Double border: P-position. Heavy arrow: winning move.";

fn value_label(value: u64) -> String {
    if value == 0 { "g = 0 (P)".to_owned() } else { format!("g = {value}") }
}

fn title(graph: &GameGraph) -> String {
    format!("{}{}", shortened(&graph.title, 40), if graph.convention == Convention::Misere { ", misère" } else { "" })
}

pub fn svg(graph: &GameGraph, meter: &Meter) -> Fallible<String> {
    let layout = Layout::new(graph, 60.0, 400.0, meter)?;
    let [width, height] = layout.size;
    let marker = |id: &str, colour: &str| {
        format!(
            "<marker id=\"{id}\" viewBox=\"0 0 10 10\" refX=\"9\" refY=\"5\" markerWidth=\"9\" markerHeight=\"9\" markerUnits=\"userSpaceOnUse\" orient=\"auto\"><path d=\"M0 1L10 5L0 9z\" fill=\"{colour}\"/></marker>"
        )
    };
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" role=\"img\" \
         font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\" fill=\"#222\">\n<title>{}</title>\n<defs>{}{}</defs>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n<text x=\"50%\" y=\"22\" font-size=\"15\" font-weight=\"bold\">{}</text>\n\
         <text x=\"50%\" y=\"41\" fill=\"#555\">{KEY}</text>\n",
        xml(&graph.title),
        marker("move", "#888"),
        marker("win", WINNING),
        xml(&title(graph))
    );
    for arrow in &layout.arrows {
        let [start, control, end] = arrow.points.map(|[x, y]| format!("{x:.1} {y:.1}"));
        let (class, colour, weight) = if arrow.is_winning { ("win", WINNING, 2.4) } else { ("move", "#999", 1.0) };
        let _ = writeln!(
            svg,
            "<path class=\"{class}\" d=\"M{start}Q{control} {end}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{weight}\" marker-end=\"url(#{class})\"/>"
        );
    }
    for (node, &([x, y], width)) in graph.nodes.iter().zip(&layout.nodes) {
        let border = |inset: f64, fill: &str| {
            let (width, height) = (width - 2.0 * inset, NODE_HEIGHT - 2.0 * inset);
            format!(
                "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"{}\" fill=\"{fill}\" stroke=\"#333\"/>",
                x - width / 2.0,
                y - height / 2.0,
                7.0 - inset
            )
        };
        let borders = if node.value == 0 { border(0.0, "white") + &border(3.0, P_FILL) } else { border(0.0, "white") };
        let _ = writeln!(
            svg,
            "<g class=\"position\"><title>{}</title>{borders}<text x=\"{x:.1}\" y=\"{:.1}\" font-family=\"monospace\">{}</text><text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"10\">{}</text></g>",
            xml(&node.position),
            y - 3.0,
            xml(&node.label),
            y + 11.0,
            value_label(node.value)
        );
    }
    Ok(svg + "</svg>\n")
}

pub fn dot(graph: &GameGraph) -> String {
    let mut dot = format!(
        "digraph game {{\n  label=\"{}\";\n  labelloc=t;\n  node [shape=box, style=rounded];\n",
        dot_text(&title(graph))
    );
    for (index, node) in graph.nodes.iter().enumerate() {
        let style = if node.value == 0 {
            format!(", peripheries=2, style=\"rounded,filled\", fillcolor=\"{P_FILL}\"")
        } else {
            String::new()
        };
        let _ = writeln!(dot, "  n{index} [label=\"{}\\n{}\"{style}];", dot_text(&node.label), value_label(node.value));
    }
    for layer in graph.layers.iter().filter(|layer| layer.len() > 1) {
        let _ =
            writeln!(dot, "  {{ rank=same;{} }}", layer.iter().map(|node| format!(" n{node};")).collect::<String>());
    }
    for (from, to) in graph.arrows() {
        let style = if graph.nodes[to].value == 0 {
            format!("color=\"{WINNING}\", penwidth=2.4")
        } else {
            "color=gray55".to_owned()
        };
        let _ = writeln!(dot, "  n{from} -> n{to} [{style}];");
    }
    dot + "}\n"
}

pub fn tikz(graph: &GameGraph, meter: &Meter) -> Fallible<String> {
    /// TeX has no length beyond 16,383 pt.
    const LARGEST: f64 = 12_000.0;
    let layout = Layout::new(graph, 0.0, 0.0, meter)?;
    let unit = 0.7_f64.min(LARGEST / layout.size[0].max(layout.size[1]));
    let at = |[x, y]: Point| format!("({:.1}pt,{:.1}pt)", x * unit, -y * unit);
    let mut tikz = format!(
        "% Needs \\usepackage{{tikz}}. {KEY}\n\\begin{{tikzpicture}}[>=stealth,\n  position/.style={{draw, rounded corners, fill=white, align=center, \
         font=\\scriptsize, inner sep=2pt, minimum height={:.1}pt}},\n  P/.style={{position, double, fill=blue!10}},\n  \
         move/.style={{->, gray}},\n  win/.style={{->, very thick, red!75!black}}]\n",
        NODE_HEIGHT * unit
    );
    for arrow in &layout.arrows {
        let [start, control, end] = arrow.points;
        let cubic = |near: Point| at([0, 1].map(|axis| (near[axis] + 2.0 * control[axis]) / 3.0));
        let _ = writeln!(
            tikz,
            "  \\draw[{}] {} .. controls {} and {} .. {};",
            if arrow.is_winning { "win" } else { "move" },
            at(start),
            cubic(start),
            cubic(end),
            at(end)
        );
    }
    for (node, &(centre, width)) in graph.nodes.iter().zip(&layout.nodes) {
        let style = if node.value == 0 { "P" } else { "position" };
        let _ = writeln!(
            tikz,
            "  \\node[{style}, minimum width={:.1}pt] at {} {{{}\\\\{}}};",
            width * unit,
            at(centre),
            latex(&node.label),
            value_label(node.value)
        );
    }
    Ok(tikz + "\\end{tikzpicture}\n")
}
