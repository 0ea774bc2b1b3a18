//! The library's Chomp, Cram and Node Kayles on a path, described again as games that remove cells.
//!
//! Their own rules use row lengths, numbered squares and edges. These descriptions are trusted. Before one is used it is
//! compared with those rules: on small boards it must have the same start, and every follower the same options.

use crate::prove::kernel::equation::count_confirmed;
use crate::prove::lower::Workspace;
use crate::prove::obstacle::Attempt;
use crate::typing::{
    Arithmetic, Clause, CollectionOp, Expr, Fold, FunctionId, GameOp, Kind, Op, Program, Slot,
    Target,
};
use crate::value::{Type, Word};

use super::combined;

/// The rows and columns of the boards on which a description is compared. A path is as long as the second.
const SMALL_BOARDS: [[Word; 2]; 4] = [[1, 1], [1, 6], [2, 3], [3, 2]];
/// The sizes take the first two slots, and S the third.
const SET: Slot = 2;

/// A game that removes cells.
pub(super) struct Description {
    pub is_defined: Expr,
    pub start: Expr,
    /// Each is a list, over the moves of one rule, of the set that is left of S.
    pub rules: Vec<Expr>,
}

/// A description in the first three slots, and the cells of a position, from its `state` in the fourth.
struct Redescribed(Description, Expr);

fn numbers<const COUNT: usize>(names: [&str; COUNT], first: Slot) -> [Target; COUNT] {
    std::array::from_fn(|place| Target::new(names[place], first + place, Type::Number))
}

fn sizes() -> [Expr; 2] {
    [0, 1].map(|slot| Expr::slot(slot, Type::Number))
}

fn state() -> Expr {
    Expr::slot(SET + 1, Type::list(Type::Number))
}

fn pair(x: Expr, y: Expr) -> Expr {
    Expr::list([x, y], Type::Number)
}

fn pair_type() -> Type {
    Type::list(Type::Number)
}

fn below(variable: &Target, end: &Expr) -> Clause {
    Clause::For(vec![variable.clone()], Expr::range(0, Some(end.minus(1))))
}

fn set_of(clauses: Vec<Clause>, member: Expr) -> Expr {
    let ty = Type::set(member.ty.clone());
    Expr::fold(Fold::Set, clauses, member, ty)
}

fn rule(clauses: Vec<Clause>, left: Expr) -> Expr {
    let ty = Type::list(left.ty.clone());
    Expr::fold(Fold::List, clauses, left, ty)
}

fn without(cells: &Expr, removed: Vec<Expr>) -> Expr {
    let item = removed[0].ty.clone();
    combined(cells, Arithmetic::Subtract, &Expr::set(removed, item))
}

/// The cells `[x, y]` of so many rows. `length` gives that of row x.
fn rows(count: &Expr, length: impl Fn(Expr) -> Expr) -> Expr {
    let [x, y] = numbers(["x", "y"], SET + 2);
    let clauses = vec![below(&x, count), below(&y, &length(x.read()))];
    set_of(clauses, pair(x.read(), y.read()))
}

fn length_of_state() -> Expr {
    Expr::of(Op::Collection(CollectionOp::Len), [state()], Type::Number)
}

fn chomp() -> Redescribed {
    let ([r, c], cells) = (sizes(), Expr::slot(SET, Type::set(pair_type())));
    let [a, b, x, y] = numbers(["a", "b", "x", "y"], SET + 2);
    let is_spared = x.read().is_below(a.read()).or(y.read().is_below(b.read()));
    let cell = pair(x.read(), y.read());
    let each_cell = Clause::For(vec![x, y], cells.clone());
    let left = set_of(vec![each_cell, Clause::If(is_spared)], cell);
    let unpoisoned = |board: Expr| without(&board, vec![pair(0.into(), 0.into())]);
    let description = Description {
        is_defined: r.at_least(1).and(c.at_least(1)),
        start: unpoisoned(rows(&r, |_| c.clone())),
        rules: vec![rule(vec![Clause::For(vec![a, b], cells)], left)],
    };
    let by_lengths = rows(&length_of_state(), |row| state().item(row));
    Redescribed(description, unpoisoned(by_lengths))
}

fn cram() -> Redescribed {
    let ([r, c], cells) = (sizes(), Expr::slot(SET, Type::set(pair_type())));
    let [x, y, place] = numbers(["x", "y", "i"], SET + 2);
    let domino = |other: Expr| {
        let each_cell = Clause::For(vec![x.clone(), y.clone()], cells.clone());
        let clauses = vec![each_cell, Clause::If(other.is_in(cells.clone()))];
        rule(
            clauses,
            without(&cells, vec![pair(x.read(), y.read()), other]),
        )
    };
    let neighbours = [
        pair(x.read(), y.read().plus(1)),
        pair(x.read().plus(1), y.read()),
    ];
    let description = Description {
        is_defined: r.at_least(0).and(c.at_least(0)),
        start: rows(&r, |_| c.clone()),
        rules: neighbours.map(domino).into(),
    };
    // The state is the number of columns, and then the free squares.
    let square = state().item(place.read().plus(1));
    let [row, column] = [Arithmetic::Divide, Arithmetic::Remainder].map(|op| square.with(op, &c));
    let places = below(&place, &length_of_state().minus(1));
    Redescribed(description, set_of(vec![places], pair(row, column)))
}

fn node_kayles_on_a_path() -> Redescribed {
    let ([_, n], cells) = (sizes(), Expr::slot(SET, Type::set(Type::Number)));
    let [v] = numbers(["v"], SET + 2);
    let near = vec![v.read().minus(1), v.read(), v.read().plus(1)];
    let description = Description {
        is_defined: n.at_least(0),
        start: set_of(vec![below(&v, &n)], v.read()),
        rules: vec![rule(
            vec![Clause::For(vec![v.clone()], cells.clone())],
            without(&cells, near),
        )],
    };
    // The state is the vertices, and then the ends of the edges between them.
    let vertices = set_of(vec![Clause::For(vec![v.clone()], state())], v.read());
    Redescribed(description, vertices)
}

impl Redescribed {
    /// That it agrees with the rules of this position, whose sizes are in the first two slots.
    fn agrees_with(&self, position: &Expr) -> Expr {
        let Redescribed(description, cells_of_state) = self;
        let cells_of = |position: &Expr| {
            let numbers = Expr::of(Op::Game(GameOp::State), [position.clone()], state().ty);
            cells_of_state.with_value(SET + 1, &numbers)
        };
        let first_free = position.frame().max(SET + 2);
        let [follower, option] = [0, 1].map(|at| Target::new("G", first_free + at, Type::Position));
        let each_option = Clause::For(vec![option.clone()], follower.read().options());
        let by_rules = set_of(vec![each_option], cells_of(&option.read()));
        let options = description.rules.iter().map(|rule| {
            let listed = rule.with_value(SET, &cells_of(&follower.read()));
            Expr::of(
                Op::Collection(CollectionOp::ToSet),
                [listed],
                by_rules.ty.clone(),
            )
        });
        let none = Expr::set(Vec::<Expr>::new(), description.start.ty.clone());
        let described = options.fold(none, |all, more| combined(&all, Arithmetic::Or, &more));
        let ty = Type::set(Type::Position);
        let followers = Expr::of(Op::Game(GameOp::Followers), [position.clone()], ty);
        let each_follower = Clause::For(vec![follower], followers);
        let moves_agree = Expr::for_all(&[each_follower], by_rules.equals(described));
        cells_of(position)
            .equals(&description.start)
            .and(moves_agree)
    }
}

/// The name and the arguments of a call of the library's own definition.
fn library_call<'a>(program: &'a Program, expr: &'a Expr) -> Option<(&'a str, &'a [Expr])> {
    let Kind::Call(FunctionId(id), arguments) = &expr.kind else {
        return None;
    };
    let function = &program.functions[*id];
    // A definition with a requirement has the place of its first call, so its first part is asked.
    let place = &function.body.children().first()?.span;
    let is_the_librarys = place.is_in_library() && !place.is_nowhere();
    is_the_librarys.then_some((function.name.as_str(), &arguments[..]))
}

/// The description of a position, if it is one of the library's three. The slot `set` stands for S.
pub(super) fn description_of(
    workspace: &mut Workspace<'_>,
    position: &Expr,
    set: Slot,
) -> Attempt<Option<Description>> {
    let program = workspace.program;
    let with_arguments = |call: &Expr, new: &[Expr]| {
        let mut new = new.iter();
        call.with_children(|old| new.next().unwrap_or(old).clone())
    };
    let of_sizes = with_arguments(position, &sizes());
    let (redescribed, [r, c], general) = match library_call(program, position) {
        Some(("chomp", [r, c])) => (chomp(), [r, c], of_sizes),
        Some(("cram", [r, c])) => (cram(), [r, c], of_sizes),
        Some(("node_kayles", [n, edges]))
            if library_call(program, edges) == Some(("path", std::slice::from_ref(n))) =>
        {
            let [_, length] = sizes();
            let path = with_arguments(edges, std::slice::from_ref(&length));
            let general = with_arguments(position, &[length, path]);
            (node_kayles_on_a_path(), [n, n], general)
        }
        _ => return Ok(None),
    };
    let boards = SMALL_BOARDS.map(|sizes| Vec::from(sizes.map(Expr::from)));
    let agrees = redescribed.agrees_with(&general);
    let confirmed = count_confirmed(workspace, &true.into(), &agrees, &boards)?;
    let Description {
        is_defined,
        start,
        rules,
    } = redescribed.0;
    let arguments = [r.clone(), c.clone(), Expr::slot(set, start.ty.clone())];
    Ok((confirmed == boards.len() as u64).then(|| Description {
        is_defined: is_defined.applied(&arguments),
        start: start.applied(&arguments),
        rules: rules.iter().map(|rule| rule.applied(&arguments)).collect(),
    }))
}
