//! Typing writes an operation on a string as one on the list of its characters. These need no such list.

use super::compiler::Compiler;
use crate::eval::ops::collections::slice_bounds;
use crate::eval::ops::strings;
use crate::eval::runtime::{Code, uses_fast_paths};
use crate::typing::{CollectionOp, Expr, Kind, Op};
use crate::value::Word;

fn as_collection_op(expr: &Expr) -> Option<(CollectionOp, &[Expr])> {
    let Kind::Op(Op::Collection(op), operands) = &expr.kind else {
        return None;
    };
    Some((*op, operands))
}

/// The string whose characters this lists.
fn string_of(list: &Expr) -> Option<&Expr> {
    let (CollectionOp::Chars, [string]) = as_collection_op(list)? else {
        return None;
    };
    Some(string)
}

/// The operands, with the string in place of the first, if that lists a string's characters.
fn with_string(operands: &[Expr]) -> Option<Vec<Expr>> {
    let (list, others) = operands.split_first()?;
    Some([std::slice::from_ref(string_of(list)?), others].concat())
}

impl Compiler<'_> {
    /// `None` leaves the expression to the general path.
    pub(super) fn on_string(&mut self, expr: &Expr) -> Option<Code> {
        if !uses_fast_paths() {
            return None;
        }
        if let Kind::Op(Op::In, operands) = &expr.kind {
            return self.among_characters(&operands[0], &operands[1]);
        }
        match as_collection_op(expr)? {
            (CollectionOp::Len, operands) => Some(self.with_operands(
                &with_string(operands)?,
                expr.span.clone(),
                |machine, [string]| Ok(machine.store.characters(string).length() as Word),
            )),
            (CollectionOp::Index, operands) => Some(self.with_operands(
                &with_string(operands)?,
                expr.span.clone(),
                |machine, [string, index]| strings::character(string, index, &mut machine.store),
            )),
            (CollectionOp::Join, [list]) => self.joined(list),
            _ => None,
        }
    }

    /// The string that the items of `list` join to.
    fn joined(&mut self, list: &Expr) -> Option<Code> {
        match as_collection_op(list)? {
            (CollectionOp::Slice(written), operands) => Some(self.with_operands::<4>(
                &with_string(operands)?,
                list.span.clone(),
                move |machine, words| {
                    strings::slice(words[0], slice_bounds(written, &words), &mut machine.store)
                },
            )),
            (CollectionOp::Replace, operands) => Some(self.with_operands(
                &with_string(operands)?,
                list.span.clone(),
                |machine, [string, index, piece]| {
                    strings::replace(string, index, piece, &mut machine.store)
                },
            )),
            _ => None,
        }
    }

    fn among_characters(&mut self, item: &Expr, list: &Expr) -> Option<Code> {
        let string = string_of(list)?;
        let operands = [item.clone(), string.clone()];
        Some(
            self.with_operands(&operands, list.span.clone(), |machine, [item, string]| {
                let is_one_character = machine.store.characters(item).length() == 1;
                Ok(
                    (is_one_character && strings::contains(string, item, &mut machine.store)?)
                        .into(),
                )
            }),
        )
    }
}
