//! Finds the positions that a statement asks about and that an equation may stand for.

use crate::prove::kernel::{position_asked, summands_of, with_questions_shown};
use crate::typing::{Expr, Kind, Statement};

/// The summands, each once, of the positions whose value or outcome it asks, if they lead to a game on a collection.
pub fn positions_on_collections(statement: &Statement) -> Vec<Expr> {
    let program = &statement.program;
    let holds_collection = |expr: &Expr| match &expr.kind {
        Kind::Make(_, arguments) => arguments.iter().any(|each| each.ty.item().is_some()),
        _ => false,
    };
    let mut found: Vec<Expr> = Vec::new();
    for expr in statement.own_exprs() {
        if !program.leads_to(expr, &holds_collection) {
            continue;
        }
        let opened = with_questions_shown(program, expr);
        let asked = opened.descendants().into_iter().filter_map(position_asked);
        for summand in asked.flat_map(summands_of) {
            if program.leads_to(summand, &holds_collection) && !found.contains(summand) {
                found.push(summand.clone());
            }
        }
    }
    found
}
