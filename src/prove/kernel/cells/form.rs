//! Reads, from its syntax alone, a game whose moves only remove cells from a set S. Any other use of S is refused.
//!
//! A rule may take a cell with `for … in S`, and ask for more with `… in S`, `… <= S` or `all(… in S for …)`. Those cells
//! are its *needs*. Its other clauses do not read S. It leads to the same game with the same other arguments, and with
//! S cut down by `-`, `&` or `{c for c in S if …}`. So a move that is allowed in a set is allowed in every larger one,
//! and whether it keeps a cell does not depend on the set. The game has no endings, and a requirement can only rule
//! cells out, so a subset of a position is one too.

use super::library::{Description, description_of};
use crate::prove::kernel::equation::is_natural;
use crate::prove::lower::Workspace;
use crate::prove::obstacle::Attempt;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Expr, Fold, Kind, Loop, Op, Program, Rules, Slot, Target,
};
use crate::value::Type;

const COORDINATE_NAMES: [&str; 3] = ["u", "v", "w"];

/// Its coordinates. A cell with one is a number, and any other is a list.
pub type Cell = Vec<Expr>;

pub struct CellGame {
    /// Numbers, in the first slots. The next slot stands for S.
    variables: Vec<Target>,
    position: Expr,
    dimension: usize,
    description: Description,
    /// Each quantifier takes slots of its own, so that none captures another's variable.
    next_slot: std::cell::Cell<Slot>,
}

/// One rule, among some cells. Its variables have slots of their own.
pub struct CellMove {
    /// They pass just for the moves that are allowed.
    pub clauses: Vec<Clause>,
    /// Collections of cells.
    pub needed: Vec<Expr>,
    /// The cells that are left.
    pub after: Expr,
    /// Whether the cell with these coordinates is left, if it was there.
    kept: (Vec<Target>, Expr),
}

pub(super) fn value_of(cell: &Cell) -> Expr {
    match &cell[..] {
        [number] => number.clone(),
        _ => Expr::list(cell.clone(), Type::Number),
    }
}

fn collection_op(expr: &Expr, op: CollectionOp) -> Option<&[Expr]> {
    expr.operands_of(Op::Collection(op))
}

fn loop_of(expr: &Expr, wanted: Fold) -> Option<&Loop> {
    let Kind::Fold(fold, looped) = &expr.kind else {
        return None;
    };
    (*fold == wanted).then_some(&**looped)
}

/// The items, without a conversion to a set.
fn unwrapped(collection: &Expr) -> &Expr {
    collection_op(collection, CollectionOp::ToSet).map_or(collection, |inner| unwrapped(&inner[0]))
}

/// Whether a condition that holds of a set holds of its subsets, by its form.
fn is_inherited(condition: &Expr, set: Slot) -> bool {
    let is_set = |expr: &Expr| expr.kind == Kind::Slot(set);
    let bars_a_cell = condition
        .opposite()
        .operands_of(Op::In)
        .is_some_and(|sides| !sides[0].reads(set) && is_set(&sides[1]));
    let is_of_each_cell = loop_of(condition, Fold::All).is_some_and(|looped| {
        matches!(looped.clauses.first(), Some(Clause::For(_, source)) if is_set(source))
            && !looped.exprs().skip(1).any(|expr| expr.reads(set))
    });
    !condition.reads(set) || bars_a_cell || is_of_each_cell
}

/// `divisors(n)` by remainders, which the lowering relates to those of the rules.
fn by_remainders(expr: Expr) -> Expr {
    let Some([number]) = collection_op(&expr, CollectionOp::Divisors) else {
        return expr;
    };
    let divisor = Target::new("d", number.frame(), Type::Number);
    let divides = number.with(Arithmetic::Remainder, divisor.read()).equals(0);
    let each = Clause::For(vec![divisor.clone()], Expr::range(1, Some(number.clone())));
    let clauses = vec![each, Clause::If(divides)];
    Expr::fold(Fold::List, clauses, divisor.read(), expr.ty.clone())
}

/// The start and the rules of a position, with the slot `set` for S.
fn described_by_rules(program: &Program, position: &Expr, set: Slot) -> Option<Description> {
    let may_hide_the_set = |call: &Expr| {
        let is_set = |argument: &&Expr| matches!(argument.ty, Type::Set(_));
        call.ty == Type::Position || call.children().iter().any(is_set)
    };
    let mut position = program.opened_where(position, &may_hide_the_set);
    let mut conditions = Vec::new();
    while let Kind::If(parts) = &position.kind
        && matches!(parts[2].kind, Kind::Fail(..))
    {
        conditions.push(parts[0].clone());
        position = parts[1].clone();
    }
    let Kind::Make(id, arguments) = &position.kind else {
        return None;
    };
    let game = &program.games[id.0 as usize];
    let types = &program.signatures[id.0 as usize].parameters;
    let place = types.iter().position(|ty| matches!(ty, Type::Set(_)))?;
    let Rules::Moves(rules) = &game.rules else {
        return None;
    };
    let mut requires = game.requires.iter().flat_map(Expr::conjuncts);
    if game.endings.is_endless
        || game.endings.conditions().next().is_some()
        || !requires.all(|each| is_inherited(each, place))
    {
        return None;
    }
    conditions.extend(arguments.iter().map(is_natural));
    conditions.extend(game.requires.iter().map(|each| each.applied(arguments)));

    let mut general = arguments.clone();
    general[place] = Expr::slot(set, types[place].clone());
    let as_sets = |(rule, _): &(Loop, _)| {
        let whole = Expr::made(Kind::Fold(Fold::List, Box::new(rule.clone())), Type::Never);
        let whole = program.opened_where(&whole, &may_hide_the_set);
        let Loop { clauses, element } = loop_of(&whole, Fold::List)?;
        let Kind::Make(next_game, next) = &element.kind else {
            return None;
        };
        let is_unchanged =
            |(slot, argument): (Slot, &Expr)| slot == place || argument.kind == Kind::Slot(slot);
        let left = Expr::fold(
            Fold::List,
            clauses.clone(),
            next.get(place)?.clone(),
            Type::Never,
        );
        (next_game == id && next.iter().enumerate().all(is_unchanged))
            .then(|| left.applied(&general))
    };
    Some(Description {
        is_defined: Expr::all_of(conditions),
        start: Expr {
            ty: types[place].clone(),
            ..arguments[place].rewritten(&mut by_remainders)
        },
        rules: rules.iter().map(as_sets).collect::<Option<_>>()?,
    })
}

impl CellGame {
    /// `None` unless the position has the form, with cells of so many coordinates.
    pub fn new(
        workspace: &mut Workspace<'_>,
        variables: &[Target],
        position: &Expr,
        dimension: usize,
    ) -> Attempt<Option<CellGame>> {
        let set = variables.len();
        let is_in_place = |(slot, own): (Slot, &Target)| own.slot == slot && own.ty == Type::Number;
        let is_closed = variables.iter().enumerate().all(is_in_place)
            && position.free_slots().iter().all(|free| free.0 < set);
        if !is_closed || !(1..=COORDINATE_NAMES.len()).contains(&dimension) {
            return Ok(None);
        }
        let described = description_of(workspace, position, set)?;
        let described = described.or_else(|| described_by_rules(workspace.program, position, set));
        let game = described.map(|description| CellGame {
            variables: variables.to_vec(),
            position: position.clone(),
            dimension,
            description,
            next_slot: (set + 1 + dimension).into(),
        });
        Ok(game.filter(|game| {
            let mut rules = game.description.rules.iter();
            game.start().ty == Type::set(game.cell_type())
                && rules.all(|rule| game.read(rule, game.start()).is_some())
        }))
    }

    pub fn variables(&self) -> &[Target] {
        &self.variables
    }

    pub fn position(&self) -> &Expr {
        &self.position
    }

    pub fn dimension(&self) -> usize {
        self.dimension
    }

    pub fn start(&self) -> &Expr {
        &self.description.start
    }

    /// Where this is defined and true, the start is a position.
    pub fn is_defined(&self) -> &Expr {
        &self.description.is_defined
    }

    pub fn cell_type(&self) -> Type {
        match self.dimension {
            1 => Type::Number,
            _ => Type::list(Type::Number),
        }
    }

    pub fn fresh(&self, name: &str, ty: Type) -> Target {
        Target::new(name, self.next_slot.replace(self.next_slot.get() + 1), ty)
    }

    fn fresh_cell(&self) -> Vec<Target> {
        let names = COORDINATE_NAMES[..self.dimension].iter();
        names.map(|name| self.fresh(name, Type::Number)).collect()
    }

    /// `None` if a cell has another number of coordinates.
    pub fn set_of(&self, cells: &[Cell]) -> Option<Expr> {
        let members = Vec::from_iter(cells.iter().map(value_of));
        let are_cells = cells.iter().all(|cell| cell.len() == self.dimension);
        are_cells.then(|| Expr::set(members, self.cell_type()))
    }

    pub fn holds(&self, cells: &Expr, cell: &Cell) -> Expr {
        value_of(cell).is_in(cells.clone())
    }

    /// The coordinates of a cell that is written out.
    fn written_cell(&self, value: &Expr) -> Option<Cell> {
        match self.dimension {
            1 => Some(vec![value.clone()]),
            count => Some(collection_op(value, CollectionOp::Literal)?.to_vec())
                .filter(|cell| cell.len() == count),
        }
    }

    /// A cell with another number of coordinates is an error.
    pub fn every_cell(&self, cells: &Expr, test: &dyn Fn(&Cell) -> Expr) -> Expr {
        let items = collection_op(unwrapped(cells), CollectionOp::Literal);
        let written: Option<Vec<Cell>> =
            items.and_then(|items| items.iter().map(|item| self.written_cell(item)).collect());
        if let Some(written) = written {
            return Expr::all_of(written.iter().map(test));
        }
        let targets = self.fresh_cell();
        let holds = test(&targets.iter().map(Target::read).collect());
        Expr::for_all(&[Clause::For(targets, cells.clone())], holds)
    }

    /// What a loop over S has in hand. `None` if it unpacks another number of coordinates.
    fn bound_cell(&self, targets: &[Target]) -> Option<Expr> {
        let cell: Cell = targets.iter().map(Target::read).collect();
        (cell.len() == 1 || cell.len() == self.dimension).then(|| value_of(&cell))
    }

    /// The cells that a condition asks to be in S, if it does nothing else.
    fn asked_for(&self, condition: &Expr) -> Option<Expr> {
        let set = self.variables.len();
        let beside_set =
            |sides: &[Expr]| (sides[1].kind == Kind::Slot(set)).then(|| sides[0].clone());
        let asked = if let Some(sides) = condition.operands_of(Op::In) {
            Expr::list([beside_set(sides)?], self.cell_type())
        } else if let Some(sides) = collection_op(condition, CollectionOp::Subset) {
            beside_set(sides)?
        } else {
            let Loop { clauses, element } = loop_of(condition, Fold::All)?;
            let cell = beside_set(element.operands_of(Op::In)?)?;
            Expr::fold(
                Fold::List,
                clauses.clone(),
                cell,
                Type::list(self.cell_type()),
            )
        };
        (!asked.reads(set)).then_some(asked)
    }

    /// Whether a cell of S is in `left`, if that is S cut down by tests that do not read S.
    fn is_left(&self, left: &Expr, cell: &Cell) -> Option<Expr> {
        let set = self.variables.len();
        let left = unwrapped(left);
        if left.kind == Kind::Slot(set) {
            return Some(true.into());
        }
        for (operator, is_shared) in [(Arithmetic::Subtract, false), (Arithmetic::And, true)] {
            if let Some([from, other]) = collection_op(left, CollectionOp::SetAlgebra(operator)) {
                let passes = self.holds(other, cell).select(is_shared, !is_shared);
                return (!other.reads(set)).then_some(self.is_left(from, cell)?.and(passes));
            }
        }
        let Loop { clauses, element } = loop_of(left, Fold::Set).or(loop_of(left, Fold::List))?;
        let (Clause::For(targets, from), tests) = clauses.split_first()? else {
            return None;
        };
        let is_test = |clause: &Clause| matches!(clause, Clause::If(test) if !test.reads(set));
        if *element != self.bound_cell(targets)? || !tests.iter().all(is_test) {
            return None;
        }
        let values = match targets.len() {
            1 => vec![value_of(cell)],
            _ => cell.clone(),
        };
        let passes = Expr::all_of(tests.iter().map(|test| test.expr().clone()));
        Some(self.is_left(from, cell)?.and(at(&passes, targets, &values)))
    }

    fn read(&self, rule: &Expr, cells: &Expr) -> Option<CellMove> {
        let set = self.variables.len();
        // Nothing reads this slot, so the copy only has its own variables renumbered above it.
        let rule = rule.with_value(self.fresh("", Type::Number).slot, &0.into());
        self.next_slot.set(self.next_slot.get().max(rule.frame()));
        let Loop { clauses, element } = loop_of(&rule, Fold::List)?;
        let mut needed = Vec::new();
        for clause in clauses.iter().filter(|clause| clause.expr().reads(set)) {
            match clause {
                Clause::For(targets, source) if source.kind == Kind::Slot(set) => {
                    needed.push(Expr::list([self.bound_cell(targets)?], self.cell_type()))
                }
                Clause::If(condition) => {
                    for part in condition.conjuncts().iter().filter(|part| part.reads(set)) {
                        needed.push(self.asked_for(part)?);
                    }
                }
                Clause::For(..) | Clause::Let(..) => return None,
            }
        }
        let coordinates = self.fresh_cell();
        let is_kept = self.is_left(element, &coordinates.iter().map(Target::read).collect())?;
        let among_cells = |clause: &Clause| clause.with_expr(clause.expr().with_value(set, cells));
        Some(CellMove {
            clauses: clauses.iter().map(among_cells).collect(),
            needed,
            after: element.with_value(set, cells),
            kept: (coordinates, is_kept),
        })
    }

    /// One for each rule, among cells of the start.
    pub fn moves_in(&self, cells: &Expr) -> Vec<CellMove> {
        let read = |rule: &Expr| self.read(rule, cells).expect("`new` has read each rule");
        self.description.rules.iter().map(read).collect()
    }

    pub(super) fn every_move(&self, cells: &Expr, test: &dyn Fn(&CellMove) -> Expr) -> Expr {
        let moves = self.moves_in(cells);
        Expr::all_of(
            moves
                .iter()
                .map(|each| Expr::for_all(&each.clauses, test(each))),
        )
    }

    pub(super) fn some_move(&self, cells: &Expr, test: &dyn Fn(&CellMove) -> Expr) -> Expr {
        let moves = self.moves_in(cells);
        Expr::any_of(
            moves
                .iter()
                .map(|each| Expr::for_some(&each.clauses, test(each))),
        )
    }

    /// It evaluates the start, unpacks each cell, and makes every option.
    pub(super) fn is_defined_and_ends(&self) -> Expr {
        let unpacks: Expr = match self.dimension {
            1 => true.into(),
            _ => self.every_cell(self.start(), &|cell| cell[0].at_least(0)),
        };
        let ends = self.every_move(self.start(), &|each| {
            let leaves_all = each.every_need(self, &|cell| self.holds(&each.after, cell));
            leaves_all.opposite()
        });
        self.is_defined().and(unpacks).and(ends)
    }
}

/// With values for these variables. No value reads any of them.
fn at(expr: &Expr, variables: &[Target], values: &[Expr]) -> Expr {
    let put =
        |expr: Expr, (variable, value): (&Target, &Expr)| expr.with_value(variable.slot, value);
    variables.iter().zip(values).fold(expr.clone(), put)
}

impl CellMove {
    pub(super) fn keeps(&self, cell: &Cell) -> Expr {
        at(&self.kept.1, &self.kept.0, cell)
    }

    pub(super) fn removes(&self, cell: &Cell) -> Expr {
        self.keeps(cell).opposite()
    }

    pub(super) fn needs(&self, game: &CellGame, cell: &Cell) -> Expr {
        Expr::any_of(self.needed.iter().map(|cells| game.holds(cells, cell)))
    }

    pub(super) fn every_need(&self, game: &CellGame, test: &dyn Fn(&Cell) -> Expr) -> Expr {
        Expr::all_of(self.needed.iter().map(|cells| game.every_cell(cells, test)))
    }
}
