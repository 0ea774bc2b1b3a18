//! Small boards of a game that removes cells, with their moves as masks, and each argument tried on them.

use crate::eval::Machine;
use crate::prove::kernel::CellGame;
use crate::prove::lower::Workspace;
use crate::solve::OctalCode;
use crate::typing::{Expr, Fold, Kind};
use crate::value::{Store, Type, Word};

const WORK_ON_A_BOARD: u64 = 2_000_000;

/// A set of a board's cells, by their places.
pub type Mask = u128;
pub type Coordinates = Vec<Word>;

#[derive(Clone, Copy)]
pub struct Move {
    pub needs: Mask,
    pub removes: Mask,
}

pub struct Board {
    /// In ascending order.
    pub cells: Vec<Coordinates>,
    pub moves: Vec<Move>,
}

/// What `read` makes of the value of an expression at these numbers. `None` if it fails, or takes too long.
pub fn evaluated<T>(
    workspace: &mut Workspace<'_>,
    expr: &Expr,
    numbers: &[Word],
    read: impl FnOnce(&Store, Word) -> T,
) -> Option<T> {
    let expr = expr.applied(&Vec::from_iter(numbers.iter().copied().map(Expr::from)));
    let evaluate = |solver: &mut Machine| {
        let word = solver.evaluate_with(&expr, expr.frame(), &[])?;
        Ok(read(&solver.store, word))
    };
    let found = workspace.with_solver(|solver| solver.within(WORK_ON_A_BOARD, evaluate));
    found.ok()?
}

pub fn holds_at(workspace: &mut Workspace<'_>, condition: &Expr, numbers: &[Word]) -> bool {
    evaluated(workspace, condition, numbers, |_, truth| truth != 0) == Some(true)
}

fn cells_in(store: &Store, list: Word, dimension: usize) -> Vec<Coordinates> {
    let coordinates = |&cell: &Word| match dimension {
        1 => vec![cell],
        _ => store.items(cell).to_vec(),
    };
    store.items(list).iter().map(coordinates).collect()
}

pub fn cells_at(
    workspace: &mut Workspace<'_>,
    game: &CellGame,
    cells: &Expr,
    numbers: &[Word],
) -> Option<Vec<Coordinates>> {
    let read = |store: &Store, list: Word| cells_in(store, list, game.dimension());
    evaluated(workspace, cells, numbers, read)
}

/// For each rule, a list over its moves from the start: of the cells that are left, and then those that are needed.
pub fn listings_of_moves(game: &CellGame) -> Vec<Expr> {
    let start = game.fresh("S", game.start().ty.clone());
    let mut listings = Vec::new();
    for rule in game.moves_in(&start.read()) {
        let collections = [vec![rule.after], rule.needed].concat();
        let entry = Expr::list(collections, Type::list(game.cell_type()));
        let ty = Type::list(entry.ty.clone());
        let listing = Expr::fold(Fold::List, rule.clauses, entry, ty.clone());
        let parts = Box::new([game.start().clone(), listing]);
        listings.push(Expr::made(Kind::Let(start.slot, parts), ty));
    }
    listings
}

fn places(mask: Mask) -> impl Iterator<Item = usize> {
    let lowest_dropped = |&rest: &Mask| Some(rest & rest.wrapping_sub(1));
    let rests = std::iter::successors(Some(mask), lowest_dropped).take_while(|&rest| rest != 0);
    rests.map(|rest| rest.trailing_zeros() as usize)
}

fn only(place: usize) -> Mask {
    1 << place
}

fn first_places(count: usize) -> Mask {
    (0..count).map(only).sum()
}

impl Board {
    /// `None` if it is too large, or its cells have another number of coordinates.
    pub fn at(
        workspace: &mut Workspace<'_>,
        game: &CellGame,
        listings: &[Expr],
        numbers: &[Word],
    ) -> Option<Board> {
        let cells = cells_at(workspace, game, game.start(), numbers)?;
        let fits = |cell: &Coordinates| cell.len() == game.dimension();
        if cells.len() > Mask::BITS as usize || !cells.iter().all(fits) {
            return None;
        }
        let mut board = Board {
            cells,
            moves: Vec::new(),
        };
        for listing in listings {
            let moves = evaluated(workspace, listing, numbers, |store, list| {
                let mask = |&cells: &Word| board.mask_of(&cells_in(store, cells, game.dimension()));
                let read = |&entry: &Word| {
                    let (left, needed) = store.items(entry).split_first()?;
                    Some(Move {
                        needs: needed
                            .iter()
                            .try_fold(0, |all, cells| Some(all | mask(cells)?))?,
                        removes: board.all() & !mask(left)?,
                    })
                };
                store
                    .items(list)
                    .iter()
                    .map(read)
                    .collect::<Option<Vec<Move>>>()
            });
            board.moves.extend(moves??);
        }
        Some(board)
    }

    pub fn all(&self) -> Mask {
        first_places(self.cells.len())
    }

    pub fn place_of(&self, cell: &Coordinates) -> Option<usize> {
        self.cells.binary_search(cell).ok()
    }

    pub fn mask_of(&self, cells: &[Coordinates]) -> Option<Mask> {
        let add = |mask: Mask, cell: &Coordinates| Some(mask | only(self.place_of(cell)?));
        cells.iter().try_fold(0, add)
    }

    pub fn cells_of(&self, mask: Mask) -> Vec<&Coordinates> {
        places(mask).map(|place| &self.cells[place]).collect()
    }

    fn moves_in(&self, cells: Mask) -> impl Iterator<Item = &Move> {
        self.moves
            .iter()
            .filter(move |each| each.needs & !cells == 0)
    }

    pub fn has_move_taking(&self, taken: Mask) -> bool {
        self.moves.iter().any(|each| each.removes == taken)
    }

    pub fn is_swallowed(&self, taken: Mask) -> bool {
        let mut replies = self.moves_in(self.all() & !taken);
        replies.all(|reply| taken & !reply.removes == 0)
    }

    /// `images` has the place of each cell's image, if that is on the board.
    pub fn is_mirrored(&self, taken: Mask, images: &[Option<usize>]) -> bool {
        let cells = self.all() & !taken;
        let image = |mask: Mask| -> Option<Mask> {
            places(mask).map(|place| images[place].map(only)).sum()
        };
        let has_answer = |played: &Move| {
            let needs = image(played.needs).unwrap_or(0) & !played.removes;
            let removes = image(played.removes & cells);
            self.moves_in(needs)
                .any(|answer| Some(answer.removes & cells) == removes)
        };
        image(cells) == Some(cells) && self.moves_in(cells).all(has_answer)
    }

    /// The octal code that the first cells follow, for each number of them. `None` if a move takes no single block.
    pub fn code(&self) -> Option<OctalCode> {
        let mut digits: Vec<u8> = vec![0];
        for length in 1..=self.cells.len() {
            let run = first_places(length);
            for played in self.moves_in(run) {
                let block: Vec<usize> = places(played.removes & run).collect();
                let (&low, &high) = (block.first()?, block.last()?);
                if high - low + 1 != block.len() {
                    return None;
                }
                digits.resize(digits.len().max(block.len() + 1), 0);
                digits[block.len()] |= 1 << (u8::from(low > 0) + u8::from(high + 1 < length));
            }
        }
        Some(OctalCode { digits })
    }
}
