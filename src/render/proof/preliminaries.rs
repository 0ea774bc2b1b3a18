//! The users' own games and definitions that a proof speaks of.

use std::cell::RefCell;

use crate::render::mathematics::{Math, Notation, row};
use crate::render::prose::{ListItem, ProseBlock};
use crate::typing::{
    Clause, Expr, Function, FunctionId, Kind, Loop, Program, Rules, Statement, Target,
};
use crate::value::{GameId, Type};

fn parameters(names: &[String], types: &[Type]) -> Vec<Target> {
    let target =
        |(slot, (name, ty)): (usize, (&String, &Type))| Target::new(name, slot, ty.clone());
    names.iter().zip(types).enumerate().map(target).collect()
}

/// "take(n − k), for 1 ≤ k ≤ 3, if k ≤ n"
pub fn rule(notation: &Notation<'_>, clauses: &[Clause], option: &Expr) -> Math {
    let targets: Vec<Target> = clauses.iter().flat_map(Clause::targets).cloned().collect();
    let notation = notation.with(&targets);
    let conditions = (!clauses.is_empty()).then(|| row![", ", notation.clauses(clauses)]);
    row![notation.part(option), conditions]
}

fn game(program: &Program, id: GameId) -> Option<Math> {
    let (typed, signature) = (
        &program.games[id.0 as usize],
        &program.signatures[id.0 as usize],
    );
    let Rules::Moves(rules) = &typed.rules else {
        return None;
    };
    if rules.first()?.1.is_in_library() {
        return None;
    }
    let variables = parameters(&typed.parameter_names, &signature.parameters);
    let notation = Notation::new(program, &variables);
    let position = Expr::position(id, variables.iter().map(Target::read).collect());
    let requires = typed
        .requires
        .as_ref()
        .map(|each| row![", where ", notation.condition(each), ","]);
    // Each rule starts with a condition for each ending, that play is not over.
    let endings = typed.endings.conditions().count();
    let option = |each: &Loop| {
        row![
            "to ",
            rule(&notation, &each.clauses[endings..], &each.element)
        ]
    };
    let options = Math::joined(rules.iter().map(|each| option(&each.0)), "; or ");
    let ending = |(key, condition): (&str, &Expr)| {
        row![
            " If ",
            notation.condition(condition),
            format!(", play is over and the player to move {key}.")
        ]
    };
    let endings = Math::Row(typed.endings.conditions().map(ending).collect());
    let endless = typed
        .endings
        .is_endless
        .then(|| " Endless play is a draw.".into());
    Some(row![
        "From ",
        notation.formula(&position),
        requires,
        " a move leads ",
        options,
        ".",
        endings,
        endless
    ])
}

fn definition(program: &Program, id: FunctionId) -> Option<Math> {
    let function: &Function = &program.functions[id.0];
    if function.is_hidden || function.body.span.is_in_library() {
        return None;
    }
    let variables = parameters(&function.parameter_names, &function.parameters);
    let notation = Notation::new(program, &variables);
    let arguments = variables.iter().map(Target::read).collect();
    let call = Expr::made(Kind::Call(id, arguments), function.body.ty.clone());
    let verb = if call.ty == Type::Truth {
        " means that "
    } else {
        " is "
    };
    Some(row![
        notation.formula(&call),
        verb,
        notation.formula(&function.body),
        "."
    ])
}

/// One line for each that the statements lead to.
pub fn declarations(statements: &[&Statement]) -> Option<ProseBlock> {
    let mut lines: Vec<Math> = Vec::new();
    for statement in statements {
        let program = &statement.program;
        let (games, functions) = (RefCell::new(Vec::new()), RefCell::new(Vec::new()));
        let note = |expr: &Expr| {
            match expr.kind {
                Kind::Make(id, _) => games.borrow_mut().push(id),
                Kind::Call(id, _) => functions.borrow_mut().push(id),
                _ => {}
            }
            false
        };
        for expr in statement.own_exprs() {
            program.leads_to(expr, &note);
        }
        let (mut games, mut functions) = (games.into_inner(), functions.into_inner());
        games.sort_by_key(|id| id.0);
        games.dedup();
        functions.sort_by_key(|id| id.0);
        functions.dedup();
        let games = games.into_iter().filter_map(|id| game(program, id));
        let functions = functions
            .into_iter()
            .filter_map(|id| definition(program, id));
        for line in games.chain(functions) {
            if !lines.contains(&line) {
                lines.push(line);
            }
        }
    }
    let text = match lines.len() {
        0 => return None,
        1 => lines.remove(0),
        _ => Math::Row(Vec::new()),
    };
    Some(ProseBlock::Remark("Definitions.", ListItem { text, lines }))
}
