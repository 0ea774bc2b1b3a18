//! Places a game graph on the page, for SVG and TikZ alike.
//!
//! Nodes stand in horizontal bands. An arrow crosses a band only upright, through a gap between its nodes, and bends
//! only between bands. So no arrow can pass behind a node.

use std::collections::BTreeMap;

use unicode_width::UnicodeWidthStr;

use crate::base::{Fallible, Meter};
use crate::explore::GameGraph;

pub const NODE_HEIGHT: f64 = 38.0;
const LEAST_NODE_WIDTH: f64 = 62.0;
const CHARACTER_WIDTH: f64 = 7.4;
const PADDING: f64 = 18.0;
const GAP: f64 = 44.0;
const MARGIN: f64 = 16.0;
/// How near an arrow may come to a node that it passes, or to a corner of its own.
const CLEARANCE: f64 = 9.0;
/// The distance between arrows that pass outside a band.
const LANE_WIDTH: f64 = 7.0;
const LOOP_HEIGHT: f64 = 30.0;

pub type PagePoint = [f64; 2];

pub struct Layout {
    /// The centre and the width of each node.
    pub nodes: Vec<(PagePoint, f64)>,
    pub arrows: Vec<Arrow>,
    pub size: PagePoint,
}

pub struct Arrow {
    pub start: PagePoint,
    /// Cubic curves: two control points and an end.
    pub curves: Vec<[PagePoint; 3]>,
    pub is_winning: bool,
}

/// Where an arrow crosses each band between its ends.
struct Route {
    from: usize,
    to: usize,
    crossings: Vec<PagePoint>,
}

pub fn node_width(label: &str) -> f64 {
    (label.width() as f64 * CHARACTER_WIDTH + PADDING).max(LEAST_NODE_WIDTH)
}

pub fn layer_width(graph: &GameGraph, layer: &[usize]) -> f64 {
    layer
        .iter()
        .map(|&node| node_width(&graph.nodes[node].label) + GAP)
        .sum()
}

impl Layout {
    /// `top` is left free for a title, and the picture is at least `least_width` wide.
    pub fn new(
        graph: &GameGraph,
        top: f64,
        least_width: f64,
        meter: &mut Meter,
    ) -> Fallible<Layout> {
        let widest_layer = graph.layers.iter().map(Vec::len).max().unwrap_or(1) as f64;
        let pitch = NODE_HEIGHT + (38.0 + 4.0 * widest_layer).min(130.0);
        let mut nodes: Vec<(PagePoint, f64)> = graph
            .nodes
            .iter()
            .map(|node| ([0.0; 2], node_width(&node.label)))
            .collect();
        let mut depths = vec![0; nodes.len()];
        for (depth, layer) in graph.layers.iter().enumerate() {
            let mut x = -layer_width(graph, layer) / 2.0;
            for &node in layer {
                nodes[node].0 = [
                    x + (nodes[node].1 + GAP) / 2.0,
                    top + NODE_HEIGHT / 2.0 + pitch * depth as f64,
                ];
                (x, depths[node]) = (x + nodes[node].1 + GAP, depth);
            }
        }
        let routes = routes(graph, &nodes, &depths, meter)?;
        let mut arrows: Vec<Arrow> = Vec::with_capacity(routes.len());
        for route in &routes {
            meter.check_clock()?;
            arrows.push(arrow(route, &nodes, graph.nodes[route.to].is_p()));
        }
        // Winning moves are drawn last, over the rest.
        arrows.sort_by_key(|arrow| arrow.is_winning);

        let edges = nodes
            .iter()
            .flat_map(|([x, _], width)| [x - width / 2.0, x + width / 2.0]);
        let extent = edges.chain(
            routes
                .iter()
                .flat_map(|route| &route.crossings)
                .map(|point| point[0]),
        );
        let (left, right) = extent.fold((0.0_f64, 0.0_f64), |(left, right), x| {
            (left.min(x), right.max(x))
        });
        let width = (right - left + 2.0 * MARGIN).max(least_width).ceil();
        let on_arrows = arrows
            .iter_mut()
            .flat_map(|arrow| arrow.curves.iter_mut().flatten().chain([&mut arrow.start]));
        for point in nodes.iter_mut().map(|node| &mut node.0).chain(on_arrows) {
            point[0] += (width - left - right) / 2.0;
        }
        let height = top + pitch * (graph.layers.len() - 1) as f64 + NODE_HEIGHT + LOOP_HEIGHT;
        Ok(Layout {
            nodes,
            arrows,
            size: [width, height],
        })
    }
}

/// Each arrow takes the gap that is nearest to its straight line, and the arrows in one gap share it evenly.
fn routes(
    graph: &GameGraph,
    nodes: &[(PagePoint, f64)],
    depths: &[usize],
    meter: &mut Meter,
) -> Fallible<Vec<Route>> {
    const CROSSING_BYTES: usize = 300;
    // For each layer, and the number of its nodes to the left: the routes there, and which of their crossings it is.
    let mut gaps: BTreeMap<(usize, usize), Vec<(usize, usize)>> = BTreeMap::new();
    let mut routes = Vec::new();
    for (index, (from, to)) in graph.arrows().enumerate() {
        meter.check_clock()?;
        let start = nodes[from].0;
        let end = nodes[to].0;
        let span = depths[from].abs_diff(depths[to]);
        meter.claim(CROSSING_BYTES * span)?;
        // Arrows along the middle pass on the two sides in turn.
        let nudge = if span.is_multiple_of(2) { 0.01 } else { -0.01 };
        let crossing = |step: usize| {
            let share = step as f64 / span as f64;
            let point = [
                start[0] + share * (end[0] - start[0]) + nudge,
                start[1] + share * (end[1] - start[1]),
            ];
            let depth = if depths[from] < depths[to] {
                depths[from] + step
            } else {
                depths[from] - step
            };
            let gap = graph.layers[depth].partition_point(|&node| nodes[node].0[0] < point[0]);
            gaps.entry((depth, gap))
                .or_default()
                .push((index, step - 1));
            point
        };
        routes.push(Route {
            from,
            to,
            crossings: (1..span).map(crossing).collect(),
        });
    }
    for ((depth, gap), mut crossings) in gaps {
        meter.check_clock()?;
        let side =
            |node: &usize, sign: f64| nodes[*node].0[0] + sign * (nodes[*node].1 / 2.0 + CLEARANCE);
        let left = graph.layers[depth][..gap]
            .last()
            .map(|node| side(node, 1.0));
        let right = graph.layers[depth].get(gap).map(|node| side(node, -1.0));
        // Outside a band, longer arrows keep further out.
        let outwards = f64::from(i8::from(right.is_none()) - i8::from(left.is_none()));
        let order = |&(route, place): &(usize, usize)| {
            routes[route].crossings[place][0] + outwards * routes[route].crossings.len() as f64
        };
        crossings.sort_by(|one, other| order(one).total_cmp(&order(other)));
        let count = crossings.len() as f64;
        if left.is_none() {
            crossings.reverse();
        }
        let mut nearest_free = left.or(right).unwrap_or(0.0);
        for (rank, (route, place)) in crossings.into_iter().enumerate() {
            let x = &mut routes[route].crossings[place][0];
            *x = match (left, right) {
                (Some(left), Some(right)) => left + (right - left) * (rank as f64 + 0.5) / count,
                (Some(_), None) => x.max(nearest_free),
                _ => x.min(nearest_free),
            };
            nearest_free = *x + outwards * LANE_WIDTH;
        }
    }
    Ok(routes)
}

fn arrow(route: &Route, nodes: &[(PagePoint, f64)], is_winning: bool) -> Arrow {
    let from = nodes[route.from];
    let to = nodes[route.to];
    if route.from == route.to {
        let [x, y] = [from.0[0] + from.1 / 2.0 - 2.0 * CLEARANCE, from.0[1]];
        let bottom = NODE_HEIGHT / 2.0;
        let [below, edge] = [y + bottom + LOOP_HEIGHT, y + bottom];
        let curve = [
            [x - 3.0 * CLEARANCE, below],
            [x + 3.0 * CLEARANCE, below],
            [x + CLEARANCE, edge],
        ];
        return Arrow {
            start: [x - CLEARANCE, edge],
            curves: vec![curve],
            is_winning,
        };
    }
    let half = (to.0[1] - from.0[1]).signum() * NODE_HEIGHT / 2.0;
    // Arrows fan out along the edge of a node, each towards where it is going. Those that go up keep to one side.
    let port = |([x, y], width): (PagePoint, f64), towards: PagePoint, side: f64| {
        let shift = (towards[0] - x) / 3.0 + if half < 0.0 { 2.0 * CLEARANCE } else { 0.0 };
        [
            x + shift.clamp(CLEARANCE - width / 2.0, width / 2.0 - CLEARANCE),
            y + side,
        ]
    };
    let start = port(from, *route.crossings.first().unwrap_or(&to.0), half);
    let end = port(to, *route.crossings.last().unwrap_or(&from.0), -half);
    // An arrow is straight at a node, so that its head points the way that it came.
    let between = |one: PagePoint, other: PagePoint, are_upright: [bool; 2]| {
        let control = |near: PagePoint, far: PagePoint, is_upright: bool| {
            [
                if is_upright {
                    near[0]
                } else {
                    near[0] + (far[0] - near[0]) / 3.0
                },
                near[1] + (far[1] - near[1]) * 0.4,
            ]
        };
        [
            control(one, other, are_upright[0]),
            control(other, one, are_upright[1]),
            other,
        ]
    };
    let mut curves = Vec::with_capacity(2 * route.crossings.len() + 1);
    let mut at = start;
    for &[x, y] in &route.crossings {
        curves.push(between(at, [x, y - half], [at != start, true]));
        at = [x, y + half];
        curves.push(between([x, y - half], at, [true; 2]));
    }
    curves.push(between(at, end, [at != start, false]));
    Arrow {
        start,
        curves,
        is_winning,
    }
}
