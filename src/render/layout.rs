//! Places a game graph on the page, for SVG and TikZ alike.

use unicode_width::UnicodeWidthStr;

use crate::base::{Fallible, Meter};
use crate::explore::GameGraph;

pub const NODE_HEIGHT: f64 = 38.0;
const CHARACTER_WIDTH: f64 = 7.4;
const GAP: f64 = 44.0;
const MARGIN: f64 = 16.0;

pub type Point = [f64; 2];

pub struct Layout {
    /// The centre and the width of each node.
    pub nodes: Vec<(Point, f64)>,
    pub arrows: Vec<Arrow>,
    pub size: Point,
}

/// A quadratic curve: its start, its control point and its end.
pub struct Arrow {
    pub points: [Point; 3],
    pub is_winning: bool,
}

fn along([start, control, end]: [Point; 3], t: f64) -> Point {
    [0, 1].map(|axis| (1.0 - t) * (1.0 - t) * start[axis] + 2.0 * t * (1.0 - t) * control[axis] + t * t * end[axis])
}

impl Layout {
    /// `top` is left free for a title, and the picture is at least `least_width` wide.
    pub fn new(graph: &GameGraph, top: f64, least_width: f64, meter: &Meter) -> Fallible<Layout> {
        let widest_layer = graph.layers.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let pitch = NODE_HEIGHT + (34.0 + 2.0 * widest_layer).min(110.0);
        let mut nodes: Vec<(Point, f64)> = graph
            .nodes
            .iter()
            .map(|node| ([0.0; 2], (node.label.width() as f64 * CHARACTER_WIDTH + 18.0).max(62.0)))
            .collect();
        let mut depths = vec![0; nodes.len()];
        for (depth, layer) in graph.layers.iter().enumerate() {
            let mut x = -layer.iter().map(|&node| nodes[node].1 + GAP).sum::<f64>() / 2.0;
            for &node in layer {
                nodes[node].0 = [x + (nodes[node].1 + GAP) / 2.0, top + NODE_HEIGHT / 2.0 + pitch * depth as f64];
                (x, depths[node]) = (x + nodes[node].1 + GAP, depth);
            }
        }
        let arrow = |(from, to): (usize, usize)| {
            let between = &graph.layers[depths[from] + 1..depths[to]];
            meter.check_clock()?;
            Ok(Arrow { points: route(&nodes, from, to, between), is_winning: graph.nodes[to].value == 0 })
        };
        let mut arrows: Vec<Arrow> = graph.arrows().map(arrow).collect::<Fallible<_>>()?;
        // Winning moves are drawn last, over the rest.
        arrows.sort_by_key(|arrow| arrow.is_winning);
        let edges = nodes.iter().flat_map(|([x, _], width)| [x - width / 2.0, x + width / 2.0]);
        let extent = edges.chain(arrows.iter().flat_map(|arrow| [0.3, 0.5, 0.7].map(|t| along(arrow.points, t)[0])));
        let (left, right) = extent.fold((0.0_f64, 0.0_f64), |(left, right), x| (left.min(x), right.max(x)));
        let width = (right - left + 2.0 * MARGIN).max(least_width).ceil();
        let points =
            nodes.iter_mut().map(|node| &mut node.0).chain(arrows.iter_mut().flat_map(|arrow| &mut arrow.points));
        points.for_each(|point| point[0] += (width - left - right) / 2.0);
        Ok(Layout {
            nodes,
            arrows,
            size: [width, top + pitch * (graph.layers.len() - 1) as f64 + NODE_HEIGHT + MARGIN],
        })
    }
}

/// The least bent curve that misses the nodes in the layers between, or else the one that hits the fewest.
fn route(nodes: &[(Point, f64)], from: usize, to: usize, between: &[Vec<usize>]) -> [Point; 3] {
    let ((start, start_width), (end, end_width)) = (nodes[from], nodes[to]);
    let outwards = if start[0] + end[0] == 0.0 { [1.0, -1.0][between.len() % 2] } else { (start[0] + end[0]).signum() };
    let curve = |step: u32| {
        let bend = f64::from(step.div_ceil(2))
            * (28.0 + 4.0 * between.len().min(20) as f64)
            * if step % 2 == 1 { outwards } else { -outwards };
        let control = [(start[0] + end[0]) / 2.0 + bend, (start[1] + end[1]) / 2.0];
        // Arrows fan out along the edge of a node, each towards where it is going.
        let port = |centre: Point, width: f64, side: f64| {
            let lean = (control[0] - centre[0]) / (control[1] - centre[1]).abs();
            [
                centre[0] + (lean * 22.0).clamp(4.0 - width / 2.0, width / 2.0 - 4.0),
                centre[1] + side * NODE_HEIGHT / 2.0,
            ]
        };
        [port(start, start_width, 1.0), control, port(end, end_width, -1.0)]
    };
    let hits = |points: [Point; 3]| {
        let blocks = |layer: &&Vec<usize>| {
            let [one, other] = [-0.55, 0.55].map(|side| {
                along(
                    points,
                    (nodes[layer[0]].0[1] + side * NODE_HEIGHT - points[0][1]) / (points[2][1] - points[0][1]),
                )[0]
            });
            layer.iter().any(|&node| {
                (nodes[node].0[0] - (one + other) / 2.0).abs() < (nodes[node].1 + (one - other).abs()) / 2.0 + 5.0
            })
        };
        between.iter().take(6).chain(between.iter().skip(6).rev().take(6)).filter(blocks).count()
    };
    (0..if between.is_empty() { 1 } else { 21 }).map(curve).min_by_key(|&points| hits(points)).unwrap_or(curve(0))
}
