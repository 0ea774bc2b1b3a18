//! Hackenbush, graphs, orders and game trees. Each function gives `None` for what is too large to draw.

use std::collections::{BTreeMap, BTreeSet};

use super::datum::Datum;
use super::panels::Network;
use super::placing::{Link, grounded, layered, spread, sprung};
use super::scene::{Outline, Point, Role, between, bounds, distance, text_width};
use super::sketch::{LINE_HEIGHT, Sketch, Spot};
use crate::base::words::shortened;
use crate::file::Graph;
use crate::value::{Position, Shape, Store, Word};

const MOST_VERTICES: usize = 80;
const MOST_EDGES: usize = 400;
const LONGEST_NAME: usize = 20;
const EDGE_LENGTH: f64 = 42.0;
const RADIUS: f64 = 9.0;
/// How far apart the control points of parallel edges are.
const BEND: f64 = 16.0;

fn radius(name: &str) -> f64 {
    RADIUS.max(text_width(name) / 2.0 + 2.0)
}

/// Places in pixels, with room for the names, and the lowest vertex standing on y = 0.
fn on_the_page(places: &[Point], names: &[String]) -> Vec<Point> {
    let widest = names.iter().map(|name| radius(name)).fold(RADIUS, f64::max);
    let unit = EDGE_LENGTH + 3.0 * (widest - RADIUS);
    let lowest = bounds(places.iter().copied())[1][1];
    let place = |&[x, y]: &Point| [x * unit, (y - lowest) * unit - widest];
    places.iter().map(place).collect()
}

/// The edge with this rank among `count` parallel ones. It bends round any vertex that is in its way.
fn edge(ends: [Point; 2], [rank, count]: [usize; 2], vertices: &[Point]) -> [Point; 4] {
    let [start, end] = ends;
    if start == end {
        let reach = 34.0 + 12.0 * rank as f64;
        let control = |side: f64| [start[0] + side * 0.7 * reach, start[1] - reach];
        return [start, control(-1.0), control(1.0), end];
    }
    let length = distance(start, end);
    let is_in_the_way = |&vertex: &Point| {
        let foot = between(start, end, (distance(start, vertex) / length).min(1.0));
        !ends.contains(&vertex) && distance(foot, vertex) < RADIUS + 3.0
    };
    let bend = if vertices.iter().any(is_in_the_way) {
        BEND * (rank as f64 + 0.8 + length / EDGE_LENGTH / 4.0)
    } else {
        BEND * (rank as f64 - (count - 1) as f64 / 2.0)
    };
    let normal = [start[1] - end[1], end[0] - start[0]].map(|part| part / length);
    let control = |share: f64| {
        let [x, y] = between(start, end, share);
        [x - bend * normal[0], y - bend * normal[1]]
    };
    [start, control(0.25), control(0.75), end]
}

/// For each link, its rank among those between the same two vertices, and their number.
fn parallels(links: &[Link]) -> Vec<[usize; 2]> {
    let among = |links: &[Link], [a, b]: Link| {
        links
            .iter()
            .filter(|&&other| other == [a, b] || other == [b, a])
            .count()
    };
    let of_link = |at: usize| [among(&links[..at], links[at]), among(links, links[at])];
    (0..links.len()).map(of_link).collect()
}

pub fn vertices_and_edges(kind: Network, value: &Datum) -> Option<(Vec<Word>, Vec<[Word; 2]>)> {
    if !kind.has_vertices() {
        let edges = value.pairs()?;
        return Some((edges.concat(), edges));
    }
    let [vertices, edges] = value.items() else {
        return None;
    };
    let (mut vertices, mut edges) = (vertices.numbers()?, edges.pairs()?);
    if kind == Network::Poset {
        edges.retain(|[a, b]| a != b && vertices.contains(a) && vertices.contains(b));
    }
    vertices.extend(edges.concat());
    Some((vertices, edges))
}

/// What is left of an earlier graph keeps its place.
pub fn network(kind: Network, value: &Datum, earlier: &Datum) -> Option<Sketch> {
    let is_hackenbush = kind == Network::Hackenbush;
    let (present, edges) = vertices_and_edges(kind, value)?;
    let (mut all, mut all_edges) = vertices_and_edges(kind, earlier)?;
    all.extend(&present);
    all.extend(is_hackenbush.then_some(0));
    all_edges.extend(&edges);
    let all: Vec<Word> = BTreeSet::from_iter(all).into_iter().collect();
    (all.len() <= MOST_VERTICES && edges.len() <= MOST_EDGES).then_some(())?;
    let link = |pair: &[Word; 2]| pair.map(|end| all.partition_point(|&vertex| vertex < end));
    let frame: Vec<Link> = BTreeSet::from_iter(all_edges.iter().map(link))
        .into_iter()
        .collect();
    let names: Vec<String> = all.iter().map(Word::to_string).collect();
    let mut is_shown: Vec<bool> = all.iter().map(|vertex| present.contains(vertex)).collect();

    let places: Vec<Point> = match kind {
        Network::Hackenbush => {
            let places = grounded(all.len(), &frame);
            for (is_shown, place) in is_shown.iter_mut().zip(&places) {
                *is_shown &= place.is_some();
            }
            places.into_iter().map(Option::unwrap_or_default).collect()
        }
        Network::Poset => layered(all.len(), &frame)?
            .into_iter()
            .map(|[x, y]| [x, -y])
            .collect(),
        _ => sprung(all.len(), &frame),
    };
    let places = on_the_page(&places, &names);
    let drawn = (usize::from(is_hackenbush)..all.len()).filter(|&vertex| is_shown[vertex]);
    let obstacles: Vec<Point> = drawn.clone().map(|vertex| places[vertex]).collect();

    let mut sketch = Sketch::default();
    let links: Vec<Link> = edges.iter().map(link).collect();
    let [low, mut high] = bounds(places.iter().copied());
    for ((pair, &[a, b]), parallel) in edges.iter().zip(&links).zip(parallels(&links)) {
        let (mut ends, mut parallel) = ([a.min(b), a.max(b)].map(|end| places[end]), parallel);
        // The ground is everywhere: each leg has its own foot, and each loop its own room.
        if is_hackenbush && [a, b] == [0, 0] {
            high[0] += EDGE_LENGTH;
            (ends, parallel) = ([high; 2], [0, 1]);
        } else if is_hackenbush && a.min(b) == 0 {
            ends[0][0] = ends[1][0];
        }
        if is_shown[a] {
            let curve = Outline::Curve(edge(ends, parallel, &obstacles));
            let spot = (kind != Network::Poset).then(|| Spot::Member(Datum::of_pair(*pair)));
            sketch.add(Role::Edge, curve, "", spot);
        }
    }
    if is_hackenbush {
        let [left, right] = [low[0] - EDGE_LENGTH / 2.0, high[0] + EDGE_LENGTH / 2.0];
        sketch.add(
            Role::Ground,
            Outline::line([left, high[1]], [right, high[1]]),
            "",
            None,
        );
        let below = [(left + right) / 2.0, high[1] + 0.6 * LINE_HEIGHT];
        sketch.label(Role::Index, below, "0", None);
    }
    for vertex in drawn {
        let spot = Spot::Member(Datum::Number(all[vertex]));
        let disc = Outline::Disc(places[vertex], radius(&names[vertex]));
        sketch.add(Role::Vertex, disc, &names[vertex], Some(spot));
    }
    Some(sketch)
}

/// A graph that was given by hand, with a coin on the vertex that play has reached.
pub fn token(graph: &Graph, reached: &Datum) -> Option<Sketch> {
    let count = graph.vertices.len();
    let arrows = graph.successors.iter().enumerate();
    let links: Vec<Link> = arrows
        .flat_map(|(from, all)| all.iter().map(move |&to| [from, to]))
        .collect();
    (count <= MOST_VERTICES && links.len() <= MOST_EDGES).then_some(())?;
    let names: Vec<String> = graph
        .vertices
        .iter()
        .map(|name| shortened(name, LONGEST_NAME))
        .collect();
    let places = layered(count, &links).unwrap_or_else(|| sprung(count, &links));
    let places = on_the_page(&places, &names);
    let mut sketch = Sketch::default();
    for (&[from, to], parallel) in links.iter().zip(parallels(&links)) {
        let mut curve = edge(
            [places[from.min(to)], places[from.max(to)]],
            parallel,
            &places,
        );
        if from > to {
            curve.reverse();
        }
        // The head of the arrow stops at the rim.
        let rim = (radius(&names[to]) + 1.0) / distance(curve[3], curve[2]).max(1.0);
        let tip = between(curve[3], curve[2], rim);
        curve[2] = between(curve[3], curve[2], (rim + 0.2).max(1.0));
        curve[3] = tip;
        sketch.add(Role::Arrow, Outline::Curve(curve), "", None);
    }
    for (vertex, name) in graph.vertices.iter().enumerate() {
        let own = match &graph.numbers {
            Some(numbers) => Datum::Number(numbers[vertex]),
            None => Datum::Items(name.chars().map(Datum::Letter).collect()),
        };
        let role = if own == *reached {
            Role::Head
        } else {
            Role::Vertex
        };
        let disc = Outline::Disc(places[vertex], radius(&names[vertex]));
        sketch.add(role, disc, &names[vertex], Some(Spot::Member(own)));
    }
    Some(sketch)
}

/// The tree of a `game([…])`, as deep as there is room for. The root's options are the places of row 0.
pub fn tree(root: Position, store: &Store) -> Sketch {
    const DOT: f64 = 4.0;
    const LEVEL: f64 = 30.0;
    const LEAF_WIDTH: f64 = 20.0;
    let options = |position: Position| match store.shape(position) {
        Shape::Options => store.items(store.members(position)),
        _ => &[],
    };
    let mut nodes: Vec<(Position, Option<usize>, usize)> = vec![(root, None, 0)];
    let mut texts: BTreeMap<usize, String> = BTreeMap::new();
    let mut next = 0;
    while let Some(&(position, _, depth)) = nodes.get(next) {
        if store.shape(position) != Shape::Options {
            texts.insert(
                next,
                shortened(&store.show_position(position), LONGEST_NAME),
            );
        } else if nodes.len() + options(position).len() > MOST_VERTICES {
            texts.insert(next, "…".to_owned());
        } else {
            let child = |&option: &Word| (Position(option), Some(next), depth + 1);
            nodes.extend(options(position).iter().map(child));
        }
        next += 1;
    }
    let pitch = texts
        .values()
        .map(|text| text_width(text) + 12.0)
        .fold(LEAF_WIDTH, f64::max);
    let across = spread(&nodes.iter().map(|node| node.1).collect::<Vec<_>>());
    let deepest = nodes[nodes.len() - 1].2;
    let place = |at: usize| {
        [
            across[at] * pitch,
            -DOT - (deepest - nodes[at].2) as f64 * LEVEL,
        ]
    };
    let spot = |at: usize| (nodes[at].1 == Some(0)).then(|| Spot::Place(0, at - 1));
    let mut sketch = Sketch::default();
    for (at, parent) in nodes
        .iter()
        .enumerate()
        .filter_map(|(at, node)| Some((at, node.1?)))
    {
        sketch.add(
            Role::Edge,
            Outline::line(place(parent), place(at)),
            "",
            spot(at),
        );
    }
    for at in 0..nodes.len() {
        match texts.get(&at) {
            Some(text) => {
                let outline = Outline::Box(place(at), [text_width(text) + 6.0, LINE_HEIGHT]);
                sketch.add(Role::Counter, outline, text, spot(at));
            }
            None => sketch.add(Role::Vertex, Outline::Disc(place(at), DOT), "", spot(at)),
        }
    }
    sketch
}
