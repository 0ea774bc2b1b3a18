//! Where the vertices of a graph stand, in units of about one edge. Vertices are numbered from 0.

use std::f64::consts::TAU;

use super::scene::{Point, between, bounds, distance};

pub type Link = [usize; 2];

/// The vertices within reach of `root`, nearest first, each with the vertex before it and its distance.
pub fn search(root: usize, links: &[Link]) -> Vec<(usize, usize, usize)> {
    let mut found = vec![(root, root, 0)];
    let mut next = 0;
    while let Some(&(vertex, _, depth)) = found.get(next) {
        for &[a, b] in links.iter().filter(|link| link.contains(&vertex)) {
            let neighbour = a + b - vertex;
            if found.iter().all(|known| known.0 != neighbour) {
                found.push((neighbour, vertex, depth + 1));
            }
        }
        next += 1;
    }
    found
}

/// The place across the page of each vertex of a forest, where parents come before their children. Each subtree
/// stands in the middle of a band as wide as its leaves.
pub fn spread(parents: &[Option<usize>]) -> Vec<f64> {
    let mut widths = vec![0.0_f64; parents.len()];
    for (vertex, parent) in parents.iter().enumerate().rev() {
        widths[vertex] = widths[vertex].max(1.0);
        if let Some(parent) = *parent {
            widths[parent] += widths[vertex];
        }
    }
    let mut free_from = vec![0.0; parents.len()];
    let mut free_of_roots = 0.0;
    let mut places = Vec::new();
    for (vertex, parent) in parents.iter().enumerate() {
        let free = parent.map_or(&mut free_of_roots, |parent| &mut free_from[parent]);
        let left = *free;
        *free += widths[vertex];
        free_from[vertex] = left;
        places.push(left + widths[vertex] / 2.0);
    }
    places
}

/// Grows upwards from vertex 0, the ground. What does not touch the ground has no place.
pub fn grounded(count: usize, links: &[Link]) -> Vec<Option<Point>> {
    // The legs of one figure stand together.
    let above: Vec<Link> = links
        .iter()
        .copied()
        .filter(|link| !link.contains(&0))
        .collect();
    let figure = |[a, b]: &Link| search(*a.max(b), &above).iter().map(|found| found.0).min();
    let mut legs_first: Vec<Link> = links
        .iter()
        .copied()
        .filter(|link| link.contains(&0))
        .collect();
    legs_first.sort_by_cached_key(figure);
    legs_first.extend(&above);
    let found = search(0, &legs_first);
    let rank = |vertex: usize| found.iter().position(|known| known.0 == vertex);
    let parent =
        |&(vertex, before, _): &(usize, usize, usize)| rank(before).filter(|_| vertex != 0);
    let across = spread(&found.iter().map(parent).collect::<Vec<_>>());
    let mut places: Vec<Option<Point>> = vec![None; count];
    for (&(vertex, _, depth), &x) in found.iter().zip(&across) {
        places[vertex] = Some([x, -(depth as f64)]);
    }
    // A vertex on several legs moves over their middle, if there is room, and takes its branches along.
    for &(vertex, _, depth) in found.iter().filter(|known| known.2 > 1) {
        let y = -(depth as f64);
        let neighbours = links.iter().filter(|link| link.contains(&vertex));
        let legs = neighbours
            .filter_map(|[a, b]| places[a + b - vertex])
            .filter(|leg| leg[1] > y);
        let [low, high] = bounds(legs);
        let shift = (low[0] + high[0]) / 2.0 - places[vertex].unwrap_or_default()[0];
        let mut branch = vec![vertex];
        for &(other, before, _) in &found {
            if branch.contains(&before) {
                branch.push(other);
            }
        }
        let mut moved = places.clone();
        for &each in &branch {
            moved[each] = places[each].map(|[x, y]| [x + shift, y]);
        }
        let is_clear = |&each: &usize| {
            let place = moved[each].unwrap_or_default();
            let near = moved
                .iter()
                .flatten()
                .filter(|&&other| distance(place, other) < 0.9);
            near.count() == 1
        };
        if low[0] < high[0] && branch.iter().all(is_clear) {
            places = moved;
        }
    }
    places
}

/// In layers, so that every link leads down the page. `None` if the links have a cycle.
pub fn layered(count: usize, links: &[Link]) -> Option<Vec<Point>> {
    let mut depths = vec![0_usize; count];
    while let Some(&[from, to]) = links.iter().find(|&&[from, to]| depths[to] <= depths[from]) {
        depths[to] = depths[from] + 1;
        (depths[to] < count).then_some(())?;
    }
    let mut places = vec![[0.0; 2]; count];
    for depth in 0..count {
        let mean_above = |vertex: usize| {
            let above = links.iter().filter(|link| link[1] == vertex);
            let [low, high] = bounds(above.map(|link| places[link[0]]));
            between(low, high, 0.5)[0]
        };
        let in_layer = (0..count).filter(|&vertex| depths[vertex] == depth);
        let mut layer: Vec<(f64, usize)> = in_layer
            .map(|vertex| (mean_above(vertex), vertex))
            .collect();
        layer.sort_by(|one, other| one.0.total_cmp(&other.0));
        for (rank, &(_, vertex)) in layer.iter().enumerate() {
            places[vertex] = [rank as f64 - (layer.len() - 1) as f64 / 2.0, depth as f64];
        }
    }
    Some(places)
}

/// Stress majorisation, from a circle: distances on the page come near to those in the graph.
fn relaxed(apart: &[Vec<f64>]) -> Vec<Point> {
    const ROUNDS: usize = 400;
    let count = apart.len();
    let on_circle = |vertex: usize| {
        let angle = TAU * (vertex as f64 - 0.5) / count as f64;
        let radius = 0.55 / (TAU / 2.0 / count.max(2) as f64).sin();
        [radius * angle.sin(), -radius * angle.cos()]
    };
    let mut places: Vec<Point> = (0..count).map(on_circle).collect();
    let diameter = apart.iter().flatten().copied().fold(0.0, f64::max);
    if diameter <= 1.0 {
        return places;
    }
    // A path would straighten only slowly.
    let is_end_of_path = |row: &&Vec<f64>| row.contains(&((count - 1) as f64));
    if let Some(from_end) = apart.iter().find(is_end_of_path) {
        return from_end.iter().map(|&x| [x, 0.0]).collect();
    }
    for vertex in (0..count).cycle().take(ROUNDS * count) {
        let (mut sum, mut weights) = ([0.0; 2], 0.0);
        for other in (0..count).filter(|&other| other != vertex) {
            let wanted = apart[vertex][other];
            let now = distance(places[other], places[vertex]).max(1e-6);
            let target = between(places[other], places[vertex], wanted / now);
            let weight = wanted.powi(-2);
            sum = [0, 1].map(|axis| sum[axis] + weight * target[axis]);
            weights += weight;
        }
        places[vertex] = sum.map(|total| total / weights);
    }
    places
}

/// Turned so that one of the links is level and the whole is as low as may be, and widened if it is crowded.
fn levelled(places: &[Point], links: &[Link]) -> Vec<Point> {
    const LEAST_GAP: f64 = 0.75;
    const MOST_WIDENING: f64 = 3.0;
    let gaps = (0..places.len()).flat_map(|a| (0..a).map(move |b| distance(places[a], places[b])));
    let scale = (LEAST_GAP / gaps.fold(LEAST_GAP, f64::min)).min(MOST_WIDENING);
    let turned = |&[a, b]: &Link| -> Vec<Point> {
        let angle = (places[b][1] - places[a][1]).atan2(places[b][0] - places[a][0]);
        let (sin, cos) = angle.sin_cos();
        let turn = |&[x, y]: &Point| [scale * (x * cos + y * sin), scale * (y * cos - x * sin)];
        places.iter().map(turn).collect()
    };
    let height = |places: &Vec<Point>| {
        let [low, high] = bounds(places.iter().copied());
        ((high[1] - low[1]) * 20.0).round() as i64
    };
    links
        .iter()
        .map(turned)
        .min_by_key(height)
        .unwrap_or_else(|| places.to_vec())
}

/// The connected parts stand side by side.
pub fn sprung(count: usize, links: &[Link]) -> Vec<Point> {
    let mut places: Vec<Option<Point>> = vec![None; count];
    let mut left = 0.0;
    while let Some(root) = places.iter().position(Option::is_none) {
        let mut part: Vec<usize> = search(root, links).iter().map(|found| found.0).collect();
        part.sort_unstable();
        let rank = |vertex: usize| part.binary_search(&vertex).ok();
        let inner = |&[a, b]: &Link| Some([rank(a)?, rank(b)?]).filter(|_| a != b);
        let inner: Vec<Link> = links.iter().filter_map(inner).collect();
        let mut apart = vec![vec![0.0; part.len()]; part.len()];
        for (vertex, row) in apart.iter_mut().enumerate() {
            for (other, _, depth) in search(vertex, &inner) {
                row[other] = depth as f64;
            }
        }
        let own = levelled(&relaxed(&apart), &inner);
        let [low, high] = bounds(own.iter().copied());
        for (&vertex, [x, y]) in part.iter().zip(own) {
            places[vertex] = Some([left + x - low[0], y - (low[1] + high[1]) / 2.0]);
        }
        left += high[0] - low[0] + 1.0;
    }
    places.into_iter().flatten().collect()
}
