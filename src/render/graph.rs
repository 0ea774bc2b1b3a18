//! A game graph as SVG, DOT and TikZ. P-positions have a double border and a P, and winning moves are heavy.
//! A blank graph has the same layout, and none of these marks.

use std::fmt::Write;

use super::escape::{dot as dot_text, latex, xml};
use super::layout::{Layout, NODE_HEIGHT, PagePoint, layer_width, node_width};
use crate::base::words::{counted, joined, shortened};
use crate::base::{Diagnostic, Fallible, Meter};
use crate::explore::{GameGraph, Worth};
use crate::typing::Convention;
use crate::value::{D, P, outcome_name};

const WINNING: &str = "#c2352b";
const P_FILL: &str = "#dcecfb";
const KEY: &str = "Double border: P-position. Heavy arrow: winning move.";

const DRAW_FILL: &str = "#ececec";
/// Points in TikZ for each unit of the layout.
const TIKZ_UNIT: f64 = 0.7;

/// TeX has no length beyond 16,383 pt.
pub(super) const LONGEST_TEX_LENGTH: f64 = 12_000.0;

pub(super) fn arrowhead(id: &str, colour: &str) -> String {
    format!(
        "<marker id=\"{id}\" viewBox=\"0 0 10 10\" refX=\"9\" refY=\"5\" markerWidth=\"9\" markerHeight=\"9\" markerUnits=\"userSpaceOnUse\" orient=\"auto\"><path d=\"M0 1L10 5L0 9z\" fill=\"{colour}\"/></marker>"
    )
}

/// Shrinks pictures to the width and then to the height of the text, if they need that. They are set in a box first,
/// since a macro's argument is copied several times in TeX's memory.
pub(super) fn shrunk_to_fit(pictures: &str) -> String {
    const SHRINK: &str = "\\resizebox*{!}{\\ifdim\\totalheight>.95\\textheight .95\\textheight\\else\\totalheight\\fi}{%\n\
        \\resizebox{\\ifdim\\width>.99\\linewidth .99\\linewidth\\else\\width\\fi}{!}{\\box0}}";
    format!("{{\\setbox0\\hbox{{%\n{pictures}}}%\n{SHRINK}}}")
}

fn key(graph: &GameGraph) -> &'static str {
    if graph.is_blank() { "" } else { KEY }
}

fn value_label(worth: Option<Worth>) -> String {
    let Some(worth) = worth else {
        return String::new();
    };
    match worth.value {
        Some(0) => "g = 0 (P)".to_owned(),
        Some(value) => format!("g = {value}"),
        None => outcome_name(worth.outcome).to_owned(),
    }
}

pub fn is_wider_than_a_page(graph: &GameGraph) -> bool {
    /// In points, for LaTeX's `article`.
    const TEXT_WIDTH: f64 = 345.0;
    graph
        .layers
        .iter()
        .any(|layer| layer_width(graph, layer) * TIKZ_UNIT > TEXT_WIDTH)
}

fn title(graph: &GameGraph) -> String {
    format!(
        "{}{}",
        shortened(&graph.title, 40),
        if graph.convention == Convention::Misere {
            ", misère"
        } else if graph.is_partial {
            ", the part that settles it"
        } else {
            ""
        }
    )
}

pub fn svg(graph: &GameGraph, meter: &mut Meter) -> Fallible<String> {
    let layout = Layout::new(graph, 60.0, 400.0, meter)?;
    let [width, height] = layout.size;
    let winning_head = if graph.is_blank() {
        String::new()
    } else {
        arrowhead("win", WINNING)
    };
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" height=\"{height}\" role=\"img\" \
         font-family=\"sans-serif\" font-size=\"12\" text-anchor=\"middle\" fill=\"#222\">\n<title>{}</title>\n<defs>{}{}</defs>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n<text x=\"50%\" y=\"22\" font-size=\"15\" font-weight=\"bold\">{}</text>\n\
         <text x=\"50%\" y=\"41\" fill=\"#555\">{}</text>\n",
        xml(&graph.title),
        arrowhead("move", "#888"),
        winning_head,
        xml(&title(graph)),
        key(graph)
    );
    for arrow in &layout.arrows {
        meter.check_clock()?;
        let at = |[x, y]: PagePoint| format!("{x:.1} {y:.1}");
        let start = at(arrow.start);
        let curves = joined(
            arrow.curves.iter().map(|curve| curve.map(at).join(" ")),
            " ",
        );
        let (class, colour, weight) = if arrow.is_winning {
            ("win", WINNING, 2.4)
        } else {
            ("move", "#999", 1.0)
        };
        let _ = writeln!(
            svg,
            "<path class=\"{class}\" d=\"M{start}C{curves}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"{weight}\" marker-end=\"url(#{class})\"/>"
        );
    }
    for (node, &([x, y], width)) in graph.nodes.iter().zip(&layout.nodes) {
        meter.check_clock()?;
        let border = |inset: f64, fill: &str| {
            let width = width - 2.0 * inset;
            let height = NODE_HEIGHT - 2.0 * inset;
            format!(
                "<rect x=\"{:.1}\" y=\"{:.1}\" width=\"{width:.1}\" height=\"{height}\" rx=\"{}\" fill=\"{fill}\" stroke=\"#333\"/>",
                x - width / 2.0,
                y - height / 2.0,
                7.0 - inset
            )
        };
        let borders = match node.worth.map(|worth| worth.outcome) {
            Some(P) => border(0.0, "white") + &border(3.0, P_FILL),
            Some(D) => border(0.0, DRAW_FILL),
            _ => border(0.0, "white"),
        };
        let _ = writeln!(
            svg,
            "<g class=\"position\"><title>{}</title>{borders}<text x=\"{x:.1}\" y=\"{:.1}\" font-family=\"monospace\">{}</text><text x=\"{x:.1}\" y=\"{:.1}\" font-size=\"10\">{}</text></g>",
            xml(&node.position),
            y - 3.0,
            xml(&node.label),
            y + 11.0,
            value_label(node.worth)
        );
    }
    Ok(svg + "</svg>\n")
}

pub fn dot(graph: &GameGraph, meter: &mut Meter) -> Fallible<String> {
    const POINTS_PER_INCH: f64 = 72.0;
    /// Graphviz draws a second border this far outside the first.
    const BORDER_GAP: f64 = 4.0;
    let mut dot = format!(
        "digraph game {{\n  label=\"{}\";\n  labelloc=t;\n  node [shape=box, style=rounded, fixedsize=true, fontsize=12];\n",
        dot_text(&title(graph))
    );
    for (index, node) in graph.nodes.iter().enumerate() {
        meter.check_clock()?;
        let style = if node.is_p() {
            format!(", peripheries=2, style=\"rounded,filled\", fillcolor=\"{P_FILL}\"")
        } else {
            String::new()
        };
        // A node takes the same room whatever its value, so that Graphviz lays out a blank graph as it does the key.
        let borders = if node.is_p() { 2.0 * BORDER_GAP } else { 0.0 };
        let size = [node_width(&node.label).ceil(), NODE_HEIGHT];
        let [width, height] =
            size.map(|length| (length + 2.0 * BORDER_GAP - borders) / POINTS_PER_INCH);
        let _ = writeln!(
            dot,
            "  n{index} [label=\"{}\\n{:1}\", width={width:.4}, height={height:.4}{style}];",
            dot_text(&node.label),
            value_label(node.worth)
        );
    }
    for layer in graph.layers.iter().filter(|layer| layer.len() > 1) {
        let _ = writeln!(
            dot,
            "  {{ rank=same;{} }}",
            layer
                .iter()
                .map(|node| format!(" n{node};"))
                .collect::<String>()
        );
    }
    for (from, to) in graph.arrows() {
        meter.check_clock()?;
        let style = if graph.nodes[to].is_p() {
            format!("color=\"{WINNING}\", penwidth=2.4")
        } else {
            "color=gray55".to_owned()
        };
        let _ = writeln!(dot, "  n{from} -> n{to} [{style}];");
    }
    Ok(dot + "}\n")
}

/// Why TeX could not set the picture, if it could not.
pub fn tex_refusal(graph: &GameGraph) -> Option<Diagnostic> {
    /// TeX has 5,000,000 words of memory, of which LaTeX and TikZ take nearly two fifths.
    const FREE_WORDS: usize = 2_500_000;
    /// These are a little above what pdfTeX uses.
    const NODE_WORDS: usize = 1_000;
    const LETTER_WORDS: usize = 10;
    const ARROW_WORDS: usize = 100;
    const WORDS_FOR_EACH_LAYER_SPANNED: usize = 160;
    /// A longer one may be wider than any length in TeX.
    const LONGEST_LABEL: usize = 1_000;
    let mut depths = vec![0_usize; graph.nodes.len()];
    for (depth, layer) in graph.layers.iter().enumerate() {
        layer.iter().for_each(|&node| depths[node] = depth);
    }
    let letters = || graph.nodes.iter().map(|node| latex(&node.label).len());
    let of_nodes = letters().map(|letters| NODE_WORDS + LETTER_WORDS * letters);
    let spans = graph
        .arrows()
        .map(|(from, to)| depths[from].abs_diff(depths[to]));
    let of_arrows = spans.map(|span| ARROW_WORDS + WORDS_FOR_EACH_LAYER_SPANNED * span);
    let message = if of_nodes.chain(of_arrows).fold(0, usize::saturating_add) > FREE_WORDS {
        format!(
            "this graph has {} between {}, too many for TeX's memory",
            counted(graph.arrows().count() as u64, "move"),
            counted(graph.nodes.len() as u64, "position")
        )
    } else if letters().any(|letters| letters > LONGEST_LABEL) {
        "a position of this graph is too long for TeX to set on one line".to_owned()
    } else {
        return None;
    };
    Some(Diagnostic::new(message).help("draw a smaller position, or write .svg or .dot"))
}

pub fn tikz(graph: &GameGraph, meter: &mut Meter) -> Fallible<String> {
    let layout = Layout::new(graph, 0.0, 0.0, meter)?;
    let unit = TIKZ_UNIT.min(LONGEST_TEX_LENGTH / layout.size[0].max(layout.size[1]));
    let at = |[x, y]: PagePoint| format!("({:.1}pt,{:.1}pt)", x * unit, -y * unit);
    let answer_styles = if graph.is_blank() {
        ""
    } else {
        ",\n  P/.style={position, double, fill=blue!10},\n  win/.style={->, very thick, red!75!black}"
    };
    // The unseen rectangle holds the heavy lines of the key, so that a blank graph is shrunk by as much.
    let mut tikz = format!(
        "\\begin{{tikzpicture}}[>=stealth,\n  position/.style={{draw, rounded corners, fill=white, align=center, \
         font=\\scriptsize, inner sep=2pt, minimum height={:.1}pt}},\n  move/.style={{->, gray}}{answer_styles}]\n  \
         \\path (0,0) rectangle {};\n",
        NODE_HEIGHT * unit,
        at(layout.size)
    );
    let _ = writeln!(
        tikz,
        "  \\node[above, font=\\small] at {} {{{}}};",
        at([layout.size[0] / 2.0, -4.0]),
        latex(&title(graph))
    );
    for arrow in &layout.arrows {
        meter.check_clock()?;
        let curve = |curve: &[PagePoint; 3]| {
            format!(
                "\n    .. controls {} and {} .. {}",
                at(curve[0]),
                at(curve[1]),
                at(curve[2])
            )
        };
        let style = if arrow.is_winning { "win" } else { "move" };
        let curves = String::from_iter(arrow.curves.iter().map(curve));
        let _ = writeln!(tikz, "  \\draw[{style}] {}{curves};", at(arrow.start));
    }
    for (node, &(centre, width)) in graph.nodes.iter().zip(&layout.nodes) {
        let style = if node.is_p() { "P" } else { "position" };
        let _ = writeln!(
            tikz,
            "  \\node[{style}, minimum width={:.1}pt] at {} {{\\strut{{}}{}\\\\\\strut{{}}{}}};",
            width * unit,
            at(centre),
            latex(&node.label),
            value_label(node.worth)
        );
    }
    let picture = shrunk_to_fit(&(tikz + "\\end{tikzpicture}"));
    Ok(format!(
        "% Needs \\usepackage{{tikz}}. {}\n\\noindent{picture}\n",
        key(graph)
    ))
}
