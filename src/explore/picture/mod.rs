//! A position as a scene: heaps as chips, boards, rows and graphs, with a sum side by side.
//!
//! Each summand is read as panels (`panels.rs`), which are sketched (`pieces.rs`, `networks.rs`). A figure has the
//! address of what it stands for, and so does each difference between the position and an option (`changes.rs`).
//! That ties figures to moves. The size of a scene is bounded, whatever the position.

mod changes;
mod datum;
mod networks;
mod panels;
mod pieces;
mod placing;
mod scene;
mod sketch;

use rustc_hash::{FxHashMap, FxHashSet};

use self::changes::{changes, pointed_at};
use self::datum::{Datum, LONGEST_WORDS};
use self::panels::{Panel, Style, game_name, panels, values};
pub use self::scene::{Figure, Outline, Point, Role, Scene};
use self::sketch::{Address, Sketch, Spot};
use crate::base::Fallible;
use crate::base::words::{grouped, shortened};
use crate::eval::{Machine, changed_part};
use crate::value::{Position, Shape, Store, Word};

const MOST_PARTS: usize = 24;
/// This many fit in TeX's memory.
const MOST_FIGURES: usize = 2_000;
/// Figures are tied to moves only if the options are this few, and are found with this much work.
const MOST_TIED_OPTIONS: usize = 5_000;
const TYING_WORK: u64 = 10_000_000;
const LONGEST_TITLE: usize = 300;
const PART_GAP: f64 = 12.0;
const MARGIN: f64 = 4.0;

/// A position, read for drawing.
pub struct Picture {
    position: Position,
    parts: Vec<Position>,
    /// For each of the summands that are drawn.
    panels: Vec<Vec<Panel>>,
    sketch: Sketch,
}

fn summands(position: Position, store: &Store) -> Vec<Position> {
    let outer = store.parts(position).into_iter();
    outer.flat_map(|part| store.parts(part)).collect()
}

fn sketch_panel(panel: &Panel, earlier: &Datum) -> Option<Sketch> {
    let value = &panel.value;
    let as_counters = || pieces::counters(value.items());
    match &panel.style {
        _ if matches!(value, Datum::Words(_)) => None,
        Style::Rule => None,
        Style::Heaps | Style::LooseHeaps => pieces::heaps(&value.numbers()?, false),
        Style::Staircase => pieces::heaps(&value.numbers()?, true),
        Style::Pins => {
            pieces::pins(value.number()?).or_else(|| pieces::heaps(&value.numbers()?, false))
        }
        Style::Chomp => pieces::chomp(&value.numbers()?, &earlier.numbers()?),
        Style::Cram(columns) => pieces::cram(*columns, &value.numbers()?, &earlier.numbers()?),
        Style::Cells => pieces::cells(&value.pairs()?, &earlier.pairs()?).or_else(as_counters),
        style @ (Style::Coins | Style::Strip) => {
            let is_strip = matches!(style, Style::Strip);
            pieces::coins(&value.numbers()?, &earlier.numbers()?, is_strip).or_else(as_counters)
        }
        Style::Row => pieces::row(value.items()),
        Style::Grid => pieces::grid(value.items()),
        Style::Counters => as_counters(),
        Style::Network(kind) => networks::network(*kind, value, earlier),
        Style::Token(graph) => networks::token(graph, value),
    }
}

/// `None` if no panel can be drawn. `earlier` is empty, or has a panel for each of these.
fn sketch_panels(panels: &[Panel], earlier: &[Panel]) -> Option<Sketch> {
    let mut whole = Sketch::default();
    let mut has_drawing = false;
    for (at, panel) in panels.iter().enumerate() {
        if matches!(panel.style, Style::Rule) {
            continue;
        }
        let drawn = sketch_panel(panel, &earlier.get(at).unwrap_or(panel).value);
        has_drawing |= drawn.is_some();
        let mut sketch = match drawn {
            Some(sketch) if sketch.figures.is_empty() => Sketch::of_words("empty", None),
            Some(sketch) => sketch,
            None => Sketch::of_words(&shortened(&panel.value.text(), LONGEST_WORDS), None),
        };
        sketch.addresses().for_each(|address| address.panel = at);
        if let Some(name) = &panel.name {
            sketch.caption(&shortened(name, LONGEST_WORDS));
        }
        whole.append(pieces::HEAP_GAP, sketch);
    }
    // A board shows its own width.
    if let [
        Panel {
            style: Style::Rule,
            value,
            ..
        },
        Panel {
            style: Style::Heaps,
            ..
        },
    ]
    | [
        _,
        Panel {
            style: Style::Rule,
            value,
            ..
        },
    ] = panels
    {
        whole.caption(&value.text());
    }
    has_drawing.then_some(whole)
}

impl Picture {
    /// What is left of an `earlier` picture keeps its style and its place, so that play can be followed by eye.
    pub fn new(position: Position, earlier: Option<&Picture>, machine: &Machine) -> Picture {
        let store = &machine.store;
        let parts = summands(position, store);
        let earlier = earlier.filter(|earlier| earlier.parts.len() == parts.len());
        let is_mixed = parts
            .iter()
            .any(|&part| store.shape(part) != store.shape(parts[0]));
        let (mut all_panels, mut whole) = (Vec::new(), Sketch::default());
        for (at, &part) in parts.iter().enumerate().take(MOST_PARTS) {
            let shape = store.shape(part);
            let mut own = match shape {
                Shape::Game(game) => panels(game, part, machine),
                _ => Vec::new(),
            };
            let before = earlier
                .filter(|earlier| store.shape(earlier.parts[at]) == shape)
                .map(|earlier| &earlier.panels[at][..])
                .filter(|before| before.len() == own.len())
                .unwrap_or_default();
            for (panel, old) in own.iter_mut().zip(before) {
                if matches!(old.style, Style::Cells | Style::Network(_)) {
                    panel.style = old.style.clone();
                }
            }
            let drawn = match shape {
                Shape::Options => Some(networks::tree(part, store)),
                _ => sketch_panels(&own, before),
            };
            let fits = |drawn: &Sketch| whole.figures.len() + drawn.figures.len() <= MOST_FIGURES;
            let mut sketch = match (drawn.filter(fits), shape) {
                (Some(mut sketch), Shape::Game(game)) if is_mixed => {
                    sketch.caption(&shortened(game_name(game, machine), LONGEST_WORDS));
                    sketch
                }
                (Some(sketch), _) => sketch,
                (None, _) => {
                    Sketch::of_words(&shortened(&store.show_position(part), LONGEST_WORDS), None)
                }
            };
            let [low, high] = sketch.corners();
            let size = [high[0] - low[0], high[1] - low[1]];
            let backdrop = Outline::Box(scene::between(low, high, 0.5), size);
            sketch.add(Role::Part, backdrop, "", Some(Spot::Whole));
            sketch.figures.rotate_right(1);
            sketch.addresses().for_each(|address| address.part = at);
            if at > 0 {
                whole.append(PART_GAP, Sketch::of_words("+", None));
            }
            whole.append(PART_GAP, sketch);
            all_panels.push(own);
        }
        if parts.len() > MOST_PARTS {
            let rest = format!("+ {} more", grouped((parts.len() - MOST_PARTS) as u64));
            whole.append(PART_GAP, Sketch::of_words(&rest, None));
        }
        Picture {
            position,
            parts,
            panels: all_panels,
            sketch: whole,
        }
    }

    /// The summand that the move to an option is made in, and what it changes there. `select` picks from each panel.
    fn changed(
        &self,
        option: Position,
        select: fn(&Panel, Vec<Spot>) -> Vec<Spot>,
        machine: &Machine,
    ) -> (usize, Vec<Address>) {
        let store = &machine.store;
        let left = summands(option, store);
        let Some((part, after)) =
            changed_part(&self.parts, &left).filter(|found| found.0 < MOST_PARTS)
        else {
            return (0, Vec::new());
        };
        let (before, panels) = (self.parts[part], &self.panels[part]);
        let mut addresses = Vec::new();
        match store.shape(before) {
            Shape::Game(game) => {
                let alike = after
                    .iter()
                    .filter(|&&each| store.shape(each) == Shape::Game(game));
                let after: Vec<Vec<Datum>> = alike
                    .map(|&each| values(game, each, panels.len(), machine))
                    .collect();
                for (panel, own) in panels.iter().enumerate() {
                    let after: Vec<Datum> =
                        after.iter().map(|values| values[panel].clone()).collect();
                    let spots = select(own, changes(own, &after).unwrap_or_default());
                    addresses.extend(spots.into_iter().map(|spot| Address { part, panel, spot }));
                }
            }
            Shape::Options => {
                let is_chosen = |&member: &Word| summands(Position(member), store) == after;
                let chosen = store
                    .items(store.members(before))
                    .iter()
                    .position(is_chosen);
                let spot = chosen.map(|at| Spot::Place(0, at));
                addresses.extend(spot.map(|spot| Address {
                    part,
                    panel: 0,
                    spot,
                }));
            }
            Shape::Sum | Shape::Unordered => {}
        }
        (part, addresses)
    }

    /// Marks the figures that the move to this option changes.
    pub fn show_move(&mut self, option: Position, machine: &mut Machine) -> Fallible<()> {
        let mut option = option;
        if machine.store.shape(self.position) == Shape::Unordered {
            let forms = self.ordered_options(machine)?;
            let Some(&(_, ordered)) = forms.iter().find(|form| form.0 == option) else {
                return Ok(());
            };
            option = ordered;
        }
        let (_, changed) = self.changed(option, |_, spots| spots, machine);
        // Of parallel edges, a move cuts only one.
        let mut changed: FxHashSet<Address> = changed.into_iter().collect();
        for (figure, address) in self.sketch.figures.iter_mut().rev() {
            figure.is_moved = address
                .as_ref()
                .is_some_and(|address| changed.remove(address));
        }
        Ok(())
    }

    /// Each option, with a form of it in which the heaps and summands keep their places. An option of `unordered(…)`
    /// may have several. Empty if there are too many.
    fn ordered_options(&self, machine: &mut Machine) -> Fallible<Vec<(Position, Position)>> {
        let is_unordered = machine.store.shape(self.position) == Shape::Unordered;
        let inside = if is_unordered {
            machine.store.inside(self.position)
        } else {
            self.position
        };
        let options = machine.if_in_reach(TYING_WORK, |machine| machine.options(inside))?;
        let options = options.filter(|options| options.len() <= MOST_TIED_OPTIONS);
        let mut forms = Vec::new();
        for ordered in options.unwrap_or_default() {
            let option = if is_unordered {
                machine.store.unordered(ordered)?
            } else {
                ordered
            };
            forms.push((option, ordered));
        }
        Ok(forms)
    }

    /// Gives each figure its moves, unless the options are too many. Every move gets at least one figure.
    ///
    /// A click means the smallest of the moves that change a piece: the bite at a cell of Chomp, and not the larger
    /// ones that take the cell along. A move that is nowhere the smallest belongs to all the pieces that it changes.
    pub fn tie_to_moves(&mut self, machine: &mut Machine) -> Fallible<()> {
        let forms = self.ordered_options(machine)?;
        if forms.is_empty() {
            return Ok(());
        }
        let indices: FxHashMap<Position, usize> = machine
            .options(self.position)?
            .into_iter()
            .zip(0..)
            .collect();
        let drawn: FxHashSet<Address> = self
            .sketch
            .addresses()
            .map(|address| address.clone())
            .collect();
        // A pin falls only if it is aimed at, so no move in a row is larger than another.
        let size = |changed: &[Address]| {
            changed
                .iter()
                .filter(|each| !matches!(each.spot, Spot::Pin(_)))
                .count()
        };
        let mut moves: Vec<(usize, Vec<Address>)> = Vec::new();
        let mut smallest: FxHashMap<Address, usize> = FxHashMap::default();
        for (option, ordered) in forms {
            machine.store.meter.check_clock()?;
            let (part, mut changed) = self.changed(ordered, pointed_at, machine);
            changed.retain(|address| drawn.contains(address));
            if changed.is_empty() {
                let spot = Spot::Whole;
                changed.push(Address {
                    part,
                    panel: 0,
                    spot,
                });
            }
            let own_size = size(&changed);
            for address in &changed {
                let least = smallest.entry(address.clone()).or_insert(own_size);
                *least = own_size.min(*least);
            }
            moves.extend(indices.get(&option).map(|&index| (index, changed)));
        }
        let mut tied: FxHashMap<&Address, Vec<usize>> = FxHashMap::default();
        for (index, changed) in &moves {
            let own_size = size(changed);
            let is_own = |address: &Address| smallest[address] == own_size;
            let has_own = changed.iter().any(is_own);
            for address in changed.iter().filter(|address| !has_own || is_own(address)) {
                tied.entry(address).or_default().push(*index);
            }
        }
        for (figure, address) in &mut self.sketch.figures {
            let own = address.as_ref().and_then(|address| tied.get(address));
            figure.moves = own.cloned().unwrap_or_default();
            figure.moves.sort_unstable();
            figure.moves.dedup();
        }
        Ok(())
    }

    pub fn into_scene(mut self, store: &Store) -> Scene {
        let [low, high] = self.sketch.corners();
        self.sketch.shift([MARGIN - low[0], MARGIN - low[1]]);
        Scene {
            title: shortened(&store.show_position(self.position), LONGEST_TITLE),
            size: [0, 1].map(|axis| (high[axis] - low[axis] + 2.0 * MARGIN).ceil()),
            floor: MARGIN - low[1],
            figures: self
                .sketch
                .figures
                .into_iter()
                .map(|(figure, _)| figure)
                .collect(),
        }
    }
}

/// The position, and if a move is given, the option after it. What the move changes is marked in the first.
pub fn before_and_after(
    position: Position,
    option: Option<Position>,
    machine: &mut Machine,
) -> Fallible<Vec<Scene>> {
    let mut before = Picture::new(position, None, machine);
    let mut after = None;
    if let Some(option) = option {
        before.show_move(option, machine)?;
        after = Some(Picture::new(option, Some(&before), machine));
    }
    let pictures = [before].into_iter().chain(after);
    Ok(pictures
        .map(|picture| picture.into_scene(&machine.store))
        .collect())
}
