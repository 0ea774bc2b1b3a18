//! Recognises a game of turning coins from its syntax. Whatever is worded in another way is refused.
//!
//! One argument is the set H of heads, and the others are constants that each move passes on. Each rule has one clause
//! `for h in H`, and leads to H xor T. Nothing else in it reads H, so what may be turned with h is the same in every
//! position. As h is in H, `(H xor T) - {h}` is H xor (T | {h}). The game has no endings, and its `requires` is a
//! condition on each head alone.

use crate::typing::{
    Arithmetic, Clause, CollectionOp, Expr, Fold, Kind, Loop, Op, Program, Rules, Slot, Target,
};
use crate::value::{GameId, Type};

#[derive(Clone)]
pub struct CoinGame {
    /// Any position, whose set of heads is in the first slot.
    pub position: Expr,
    pub heads: Target,
    /// Any one head. The rest is written in it, as the first slot, and leaves the second slot free.
    pub head: Target,
    pub requires: Expr,
    /// One for each of the game's rules.
    pub turns: Vec<Turn>,
}

/// For each way through the clauses, a move turns the coins of each piece in turn. So twice is not at all.
#[derive(Clone)]
pub struct Turn {
    pub clauses: Vec<Clause>,
    pub pieces: Vec<Expr>,
}

fn set_algebra(operator: Arithmetic) -> Op {
    Op::Collection(CollectionOp::SetAlgebra(operator))
}

fn combined(operator: Arithmetic, left: Expr, right: Expr) -> Expr {
    let ty = Type::set(Type::Number);
    Expr::of(set_algebra(operator), [left, right], ty)
}

/// The members of an odd number of the pieces. `None` if there is no piece.
pub fn turned(pieces: &[Expr]) -> Option<Expr> {
    let xor = |left: Expr, right: Expr| combined(Arithmetic::Xor, left, right);
    pieces.iter().cloned().reduce(xor)
}

/// The pieces of T, if the set is H xor T.
fn pieces_of(set: &Expr, heads: Slot, head: &Target) -> Option<Vec<Expr>> {
    if set.kind == Kind::Slot(heads) {
        return Some(Vec::new());
    }
    if let Some([left, right]) = set.operands_of(set_algebra(Arithmetic::Xor)) {
        let (changed, piece) = match left.reads(heads) {
            true => (left, right),
            false => (right, left),
        };
        return Some([pieces_of(changed, heads, head)?, vec![piece.clone()]].concat());
    }
    let [changed, removed] = set.operands_of(set_algebra(Arithmetic::Subtract))? else {
        return None;
    };
    let lone_head = Expr::set([head.read()], Type::Number);
    if *removed != lone_head {
        return None;
    }
    Some(vec![match turned(&pieces_of(changed, heads, head)?) {
        Some(earlier) => combined(Arithmetic::Or, earlier, lone_head),
        None => lone_head,
    }])
}

/// The variable, if the clause is `for h in H`.
fn head_of(clause: &Clause, heads: Slot) -> Option<&Target> {
    let Clause::For(targets, source) = clause else {
        return None;
    };
    (targets.len() == 1 && source.kind == Kind::Slot(heads)).then(|| &targets[0])
}

/// Reads a game's own expressions at one position, with the head as their only variable.
struct Reader<'a> {
    game: GameId,
    arguments: &'a [Expr],
    heads: Slot,
}

impl Reader<'_> {
    /// A loop over H, with another element, for one head. `None` if it reads H anywhere else.
    fn for_one_head(&self, looped: &Loop, element: Expr) -> Option<Loop> {
        let mut clauses = looped.clauses.clone();
        let is_over_heads = |clause: &Clause| head_of(clause, self.heads).is_some();
        let over_heads = clauses.remove(clauses.iter().position(is_over_heads)?);
        let ty = Type::list(element.ty.clone());
        let rest = Expr::fold(Fold::List, clauses, element, ty);
        if rest.reads(self.heads) {
            return None;
        }
        // The slots between the arguments and the head are bound in the loop, so what stands for them is never read.
        let mut arguments = self.arguments.to_vec();
        arguments.resize(over_heads.targets()[0].slot, 0.into());
        arguments.push(Expr::slot(0, Type::Number));
        let Kind::Fold(_, looped) = rest.applied(&arguments).kind else {
            return None;
        };
        Some(*looped)
    }

    fn turn(&self, rule: &Loop, option: &Expr) -> Option<(Target, Turn)> {
        let Kind::Make(game, next) = &option.kind else {
            return None;
        };
        let is_kept = |slot: Slot| slot == self.heads || next[slot].kind == Kind::Slot(slot);
        if *game != self.game || !(0..next.len()).all(is_kept) {
            return None;
        }
        let mut clauses = rule.clauses.iter();
        let head = clauses.find_map(|clause| head_of(clause, self.heads))?;
        let pieces = pieces_of(&next[self.heads], self.heads, head)?;
        let listed = Expr::list(pieces, Type::set(Type::Number));
        let Loop { clauses, element } = self.for_one_head(rule, listed)?;
        let pieces = element.children().into_iter().cloned().collect();
        let head = Target::new(&head.name, 0, Type::Number);
        Some((head, Turn { clauses, pieces }))
    }

    /// What `c not in H`, `all(… for h in H)` or a condition on the constants asks of each head.
    fn of_each_head(&self, condition: &Expr) -> Option<Expr> {
        if let Kind::Fold(Fold::All, looped) = &condition.kind
            && condition.reads(self.heads)
        {
            let Loop { clauses, element } = self.for_one_head(looped, looped.element.clone())?;
            return clauses.is_empty().then_some(element);
        }
        let constant =
            |expr: &Expr| (!expr.reads(self.heads)).then(|| expr.applied(self.arguments));
        if let Kind::If(parts) = &condition.kind
            && (parts[1].as_truth(), parts[2].as_truth()) == (Some(false), Some(true))
            && let Some([place, set]) = parts[0].operands_of(Op::In)
            && set.kind == Kind::Slot(self.heads)
        {
            let head = Expr::slot(0, Type::Number);
            return Some(head.equals(constant(place)?).opposite());
        }
        constant(condition)
    }
}

impl CoinGame {
    /// The game of a position, with any set of heads for the position's own.
    pub fn of(program: &Program, position: &Expr) -> Option<CoinGame> {
        let Kind::Make(game, arguments) = &position.kind else {
            return None;
        };
        let typed = &program.games[game.0 as usize];
        let parameters = &program.signatures[game.0 as usize].parameters;
        let places = Type::set(Type::Number);
        let slot = parameters.iter().rposition(|ty| *ty == places)?;
        let heads = Target::new(&typed.parameter_names[slot], 0, places);
        let mut arguments = arguments.clone();
        arguments[slot] = 0.into();
        let has_variable = arguments.iter().any(|each| !each.free_slots().is_empty());
        let has_ending = typed.endings.is_endless || typed.endings.conditions().next().is_some();
        let (Rules::Moves(rules), false) = (&typed.rules, has_variable || has_ending) else {
            return None;
        };
        let reader = Reader {
            game: *game,
            arguments: &arguments,
            heads: slot,
        };
        let turns = rules
            .iter()
            .map(|(rule, _)| reader.turn(rule, &program.opened(&rule.element)));
        let (names, turns): (Vec<Target>, Vec<Turn>) = turns.collect::<Option<_>>()?;
        let conditions = typed.requires.iter().flat_map(Expr::conjuncts);
        let requires: Option<Vec<Expr>> =
            conditions.map(|each| reader.of_each_head(each)).collect();
        arguments[slot] = heads.read();
        Some(CoinGame {
            position: Expr::position(*game, arguments),
            heads,
            head: names.into_iter().next()?,
            requires: Expr::all_of(requires?),
            turns,
        })
    }
}
