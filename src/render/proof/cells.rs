//! A game that removes cells: the first move to steal from, the mirror, or the octal game that a run of cells plays.

use std::sync::Arc;

use super::{item, mark, paragraph, side_condition};
use crate::prove::{CellArgument, Derivation, Splitting, Symmetry};
use crate::render::mathematics::{Math, Notation, row};
use crate::render::prose::{ListItem, ProseBlock};
use crate::typing::Expr;

const ENDS: &str =
    "The start and its moves are defined, and each move removes a cell that it needs, so play ends";
const FIRST_MOVE: &str = "That is a move";

/// The sentences before the steps, what each step says, and the sentences after them.
struct Wording {
    opening: Math,
    steps: Vec<&'static str>,
    closing: Math,
}

fn stealing(notation: &Notation<'_>, taken: &Expr) -> Wording {
    Wording {
        opening: row![
            "We steal a strategy. Consider the first move that takes just ",
            notation.formula(taken),
            "."
        ],
        steps: vec![ENDS, FIRST_MOVE, "Every reply would have taken that too"],
        closing: "If this move leaves a P-position, it wins. If not, it has a winning reply. The first player can make \
                  that reply at once, and it leaves the same cells. Either way the start is an N-position."
            .into(),
    }
}

fn mirror(notation: &Notation<'_>, taken: Option<&Expr>, symmetry: &Symmetry) -> Wording {
    let of_cells = notation.with(&symmetry.coordinates);
    let [cell, image] = symmetry.as_values().map(|each| of_cells.formula(&each));
    let opening = match taken {
        Some(taken) => row![
            "The first player takes ",
            notation.formula(taken),
            ", and then answers each move with its mirror image."
        ],
        None => "The second player answers each move with its mirror image.".into(),
    };
    let mut steps = vec![ENDS];
    steps.extend(taken.map(|_| FIRST_MOVE));
    steps.extend([
        "The mirror maps the cells in play to themselves, and twice over it changes nothing",
        "Each move has an answer that removes the mirror image, and needs only images of needed cells that the move leaves",
    ]);
    Wording {
        opening: row![opening, " The mirror takes the cell ", cell, " to ", image, "."],
        steps,
        closing: "So each answer is legal, and leaves symmetric cells again. The player who answers always has a move, \
                  and so makes the last."
            .into(),
    }
}

fn splitting(notation: &Notation<'_>, splitting: &Splitting) -> Wording {
    let values = splitting.period.map(|found| {
        format!(
            " Those values have period {} from {}, by the theorem of Guy and Smith, since {}.",
            found.period,
            found.preperiod,
            found.describe_window()
        )
    });
    Wording {
        opening: row![
            format!(
                "A run of cells plays as a heap of the octal game {}. The start has the length ",
                splitting.code
            ),
            notation.formula(&splitting.length),
            "."
        ],
        steps: vec![
            ENDS,
            "The start is such a run",
            "In any run within it, each move removes one block of cells, as the code allows",
            "Each block that the code allows is removed by some move, or else the block as far from the other end is",
            "No later move joins the two runs that a block leaves",
        ],
        closing: row![
            "So a move leaves the sum of at most two shorter runs. By induction and the sum theorem, a run and the heap \
             of its length have options of the same values, and so the same value.",
            values.unwrap_or_default()
        ],
    }
}

pub fn argument(step: &Derivation, argument: &CellArgument) -> Vec<ProseBlock> {
    let notation = Notation::of(step.statement());
    let wording = match argument {
        CellArgument::Stealing { taken } => stealing(&notation, taken),
        CellArgument::Mirror { taken, symmetry } => mirror(&notation, taken.as_ref(), symmetry),
        CellArgument::Splitting(split) => splitting(&notation, split),
    };
    let checked = |(says, premise): (&str, &Arc<Derivation>)| ListItem {
        lines: side_condition(premise),
        ..item(row![says.to_owned(), mark(premise.method()), "."])
    };
    let steps = wording.steps.into_iter().zip(step.premises());
    vec![
        paragraph(wording.opening),
        ProseBlock::Steps(steps.map(checked).collect()),
        paragraph(wording.closing),
    ]
}
