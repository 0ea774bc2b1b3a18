//! Finds a cycle in a small graph.

/// The vertices of a cycle, in order, if there is one.
pub fn find_cycle(successors: &[Vec<usize>]) -> Option<Vec<usize>> {
    let mut edges_tried = vec![0; successors.len()];
    let mut is_on_path = vec![false; successors.len()];
    for root in 0..successors.len() {
        let mut path = vec![root];
        while let Some(&vertex) = path.last() {
            let next = successors[vertex].get(edges_tried[vertex]);
            is_on_path[vertex] = next.is_some();
            edges_tried[vertex] += 1;
            match next {
                Some(&next) if is_on_path[next] => {
                    return Some(path.into_iter().skip_while(|&on| on != next).collect());
                }
                Some(&next) => path.push(next),
                None => drop(path.pop()),
            }
        }
    }
    None
}
