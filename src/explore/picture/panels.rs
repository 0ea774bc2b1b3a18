//! How each argument of a game is drawn: by what is known of a library game, and otherwise by its type.

use std::sync::Arc;

use super::datum::{Datum, LONGEST_WORDS};
use crate::base::words::shortened;
use crate::eval::Machine;
use crate::file::Graph;
use crate::typing::Rules;
use crate::value::{GameId, Position, Type, Word};

/// Pairs are cells if their parameter's name holds one of the first words, and edges if one of the second.
const CELL_WORDS: [&str; 6] = ["cell", "board", "square", "free", "grid", "tile"];
const EDGE_WORDS: [&str; 5] = ["edge", "graph", "arc", "link", "tree"];

#[derive(Clone)]
pub enum Style {
    /// It picks the rules, and is written under the picture.
    Rule,
    Heaps,
    /// Heaps that the rules may put in order, so that a heap is known only by its size.
    LooseHeaps,
    Staircase,
    Pins,
    Chomp,
    /// The free cells of a board with this many columns.
    Cram(Word),
    /// Pairs of a row and a column.
    Cells,
    /// The places of the heads, from 1.
    Coins,
    /// The squares that hold a coin, from 0.
    Strip,
    /// A string, a truth, or a list of truths.
    Row,
    /// A list of rows.
    Grid,
    Counters,
    Network(Network),
    /// The vertex that play has reached in a graph that was given by hand.
    Token(Arc<Graph>),
}

/// The edges are the panel's value, or with a panel of vertices, its second item.
#[derive(Clone, Copy, PartialEq)]
pub enum Network {
    Edges,
    Hackenbush,
    Graph,
    /// A move takes a vertex with its neighbours.
    NodeKayles,
    Poset,
}

pub struct Panel {
    /// The parameter's name, in a game of the user's.
    pub name: Option<String>,
    pub style: Style,
    pub value: Datum,
}

impl Network {
    pub fn has_vertices(self) -> bool {
        !matches!(self, Network::Edges | Network::Hackenbush)
    }
}

fn library_styles(name: &str, arguments: &[Datum]) -> Option<Vec<Style>> {
    use Style::*;
    Some(match name {
        "nim" | "grundys_game" | "laskers_nim" => vec![Heaps],
        "subtraction" | "octal" | "moore_nim" => vec![Rule, Heaps],
        "wythoff" | "euclid" => vec![Heaps, Heaps],
        "fibonacci_nim" => vec![Heaps, Rule],
        "staircase_nim" => vec![Staircase],
        "kayles" | "dawsons_chess" | "dawsons_kayles" => vec![Pins],
        "chomp_rows" => vec![Chomp],
        "cram_on" => vec![Rule, Cram(arguments.first()?.number()?)],
        "divisor_chomp_on" => vec![Counters],
        "welter" => vec![Strip],
        "turning_turtles" | "mock_turtles" | "ruler" => vec![Coins],
        "hackenbush" => vec![Network(self::Network::Hackenbush)],
        "poset_chomp" => vec![Network(self::Network::Poset)],
        "node_kayles_on" => vec![Network(self::Network::NodeKayles)],
        "graph_chomp_on" => vec![Network(self::Network::Graph)],
        _ => return None,
    })
}

fn are_cells(name: &str, pairs: &[[Word; 2]]) -> bool {
    let name = name.to_lowercase();
    let holds = |words: &[&str]| words.iter().any(|word| name.contains(word));
    // The edges of `graphs()`, `path(n)` and the like have their lower end first.
    holds(&CELL_WORDS) || !holds(&EDGE_WORDS) && pairs.iter().any(|[a, b]| a >= b)
}

fn style_by_type(name: &str, ty: &Type, value: &Datum) -> Style {
    let is_set = matches!(ty, Type::Set(_));
    match (ty.item(), value.pairs()) {
        (None, _) if *ty == Type::Number => Style::Heaps,
        (None, _) => Style::Row,
        (Some(Type::Number), _) if is_set => Style::Strip,
        (Some(Type::Number), _) => Style::LooseHeaps,
        (Some(item), Some(pairs)) if item.item() == Some(&Type::Number) => {
            if !matches!(item, Type::Set(_)) && are_cells(name, &pairs) {
                Style::Cells
            } else {
                Style::Network(Network::Edges)
            }
        }
        _ if is_set => Style::Counters,
        (Some(Type::Truth), _) => Style::Row,
        _ => Style::Grid,
    }
}

/// A set of numbers, and then edges between them, are one graph.
fn user_styles(names: &[String], types: &[Type], arguments: &[Datum]) -> Vec<Style> {
    let style = |at: usize| style_by_type(&names[at], &types[at], &arguments[at]);
    let styles: Vec<Style> = (0..arguments.len()).map(style).collect();
    match styles[..] {
        [Style::Strip, Style::Network(_)] => vec![Style::Network(Network::Graph)],
        _ => styles,
    }
}

fn arguments(game: GameId, position: Position, machine: &Machine) -> Vec<Datum> {
    let store = &machine.store;
    let types = store.signature(game).parameters.iter().enumerate();
    let argument = |(at, ty): (usize, &Type)| Datum::of(store.argument(position, at), ty, store);
    types.map(argument).collect()
}

/// What each of a game's panels holds at a position: an argument each, or all of them in one.
pub fn values(game: GameId, position: Position, panels: usize, machine: &Machine) -> Vec<Datum> {
    let arguments = arguments(game, position, machine);
    if arguments.len() == panels {
        arguments
    } else {
        vec![Datum::Items(arguments)]
    }
}

fn is_users(game: GameId, machine: &Machine) -> bool {
    let name = &machine.store.signature(game).name;
    let program = machine.program();
    program.declarations.iter().any(|own| own.name() == name)
}

/// The library's games are called as in books, and not by the form of their positions.
pub fn game_name(game: GameId, machine: &Machine) -> &str {
    let name = machine.store.signature(game).name.as_str();
    if is_users(game, machine) {
        name
    } else {
        name.trim_end_matches("_on").trim_end_matches("_rows")
    }
}

pub fn panels(game: GameId, position: Position, machine: &Machine) -> Vec<Panel> {
    let (program, store) = (machine.program(), &machine.store);
    let (typed, signature) = (&program.games[game.0 as usize], store.signature(game));
    let arguments = arguments(game, position, machine);
    let known = match &typed.rules {
        Rules::Graph(graph) => Some(vec![Style::Token(graph.clone())]),
        Rules::Moves(_) if !is_users(game, machine) => library_styles(&signature.name, &arguments),
        _ => None,
    };
    let has_names = known.is_none();
    let names = &typed.parameter_names;
    let styles = known.unwrap_or_else(|| user_styles(names, &signature.parameters, &arguments));
    let has_names = has_names && styles.len() > 1;
    let values = values(game, position, styles.len(), machine);
    let panel = |(at, (style, value)): (usize, (Style, Datum))| {
        let value = if matches!(style, Style::Rule) {
            let shown = store.show(store.argument(position, at), &signature.parameters[at]);
            let shown = shortened(shown.trim_matches('"'), LONGEST_WORDS);
            Datum::Words(format!("{} = {shown}", names[at]))
        } else {
            value
        };
        let name = has_names.then(|| names[at].clone());
        Panel { name, style, value }
    };
    styles
        .into_iter()
        .zip(values)
        .enumerate()
        .map(panel)
        .collect()
}
