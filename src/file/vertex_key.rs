//! What the key of a line in a graph names. A slip in it leaves the vertex that was meant without its moves.

use rustc_hash::{FxHashMap, FxHashSet};

use super::vertex::{
    Doubt, JOINERS, PUNCTUATION, Reading, VertexMoves, look, range_ends, visibly, words,
};

/// The vertices that some move reaches.
pub struct Reached<'a> {
    moves: &'a VertexMoves,
    by_look: FxHashMap<String, &'a str>,
    /// A mark that their names use is no stray punctuation.
    alphabet: FxHashSet<char>,
    /// Whether one of them has a name in several pieces, as `2,1` is.
    has_compound_names: bool,
}

impl<'a> Reached<'a> {
    pub fn new(moves: &'a VertexMoves, names: &[&'a str]) -> Reached<'a> {
        Reached {
            moves,
            by_look: names.iter().map(|&name| (look(name), name)).collect(),
            alphabet: names.iter().flat_map(|name| name.chars()).collect(),
            has_compound_names: names.iter().any(|name| pieces(name).len() > 1),
        }
    }

    /// The vertex that a piece of a key spells, with or without its punctuation.
    fn find(&self, piece: &str) -> Option<&'a str> {
        let look = look(piece);
        let is_number = look.parse::<i64>().is_ok();
        let bare = look.trim_matches(|c| PUNCTUATION.contains(c) || c == '-' && !is_number);
        let found = self.by_look.get(&look).or_else(|| self.by_look.get(bare));
        found.copied()
    }

    /// Reads a key that has no quotes.
    pub fn read_key(&self, key: &str) -> Reading {
        if self.by_look.contains_key(&look(key)) {
            return Reading::Vertex;
        }
        let pieces = pieces(key);
        let named: Vec<&str> = pieces.iter().filter_map(|piece| self.find(piece)).collect();
        let Some(&without_line) = named.iter().find(|&&name| !self.moves.contains_key(name)) else {
            return Reading::Vertex;
        };
        let is_vertex =
            |piece: &&str| self.find(piece).is_some() || self.moves.contains_key(*piece);
        let names_only_vertices = pieces.iter().all(is_vertex);
        let is_spelt_alike = if pieces.len() > 1 {
            self.has_compound_names
        } else {
            key.chars().all(|c| self.alphabet.contains(&c))
        };
        // As a list, `1, 1` would repeat itself, and `a b: [a]` would move from `a` to `a`.
        let has_repeat = named.iter().collect::<FxHashSet<_>>().len() < named.len();
        let own_targets = self.moves[key].items();
        let has_loop = own_targets.iter().any(|target| target.0 == without_line);
        let doubt = unreached(key, without_line);
        match (
            names_only_vertices,
            is_spelt_alike || has_repeat || has_loop,
        ) {
            (true, false) => Reading::Refused(doubt),
            (false, true) => Reading::Vertex,
            _ => Reading::Doubtful(doubt),
        }
    }
}

/// The names that a key may list.
fn pieces(key: &str) -> Vec<&str> {
    if let Some(ends) = range_ends(key) {
        return ends.to_vec();
    }
    let pieces = words(key).into_iter().flat_map(|word| word.split(JOINERS));
    pieces.filter(|piece| !piece.is_empty()).collect()
}

fn unreached(key: &str, without_line: &str) -> Doubt {
    let [key, vertex] = [key, without_line].map(visibly);
    Doubt {
        message: format!(
            "`{key}` may be a vertex that no move reaches, or give the moves of `{vertex}`"
        ),
        help: format!(
            "give each vertex a line of its own, as in `{vertex}: […]`, or write `\"{key}\":` for a new one"
        ),
    }
}
