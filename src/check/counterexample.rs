//! Shows why a case fails: the claim, and the values of its sides.

use super::cases::Cases;
use super::report::{Assignment, Counterexample};
use crate::base::words::shortened;
use crate::base::{Fallible, Metered};
use crate::eval::{Judgement, Machine};
use crate::typing::{CollectionOp, Expr, Fold, Kind, Op};
use crate::value::{Position, Type, Word};

const LONGEST_VALUE: usize = 300;
/// Each `where` may take this fraction of the work.
const ABBREVIATION_FRACTION: u64 = 16;

pub fn describe(
    cases: &Cases<'_>,
    values: &[Word],
    work: u64,
    machine: &mut Machine,
) -> Counterexample {
    let judgement = machine.with_budget(work, |machine| cases.run(values, false, machine));
    let claims = &cases.statement.claims;
    let claim = if let Ok(Some(Judgement::Fails(index))) = judgement {
        Some(&claims[index])
    } else {
        (claims.len() == 1).then(|| &claims[0])
    };
    let mut found = Counterexample {
        case: cases.shown(cases.count(), machine),
        was_evaluated: true,
        ..Counterexample::default()
    };
    if let Some(claim) = claim {
        found.claim = claim.span.text();
        // What cannot be worked out in time is left out.
        machine.defeat = None;
        let _ = machine.within(work, |machine| {
            explain(&claim.conclusion, &mut found, machine)
        });
        let defeat = machine
            .within(work, Machine::take_defeat)
            .ok()
            .flatten()
            .flatten();
        found.remarks.extend(defeat);
    }
    for (name, expr) in &cases.statement.abbreviations {
        let _ = machine.within(work / ABBREVIATION_FRACTION, |machine| {
            show(name.clone(), expr, &mut found.abbreviations, machine)
        });
    }
    found
}

fn show(label: String, expr: &Expr, sides: &mut Assignment, machine: &mut Machine) -> Fallible<()> {
    let value = machine.evaluate(expr)?;
    sides.push((
        label,
        shortened(&machine.store.show(value, &expr.ty), LONGEST_VALUE),
    ));
    Ok(())
}

fn first_difference([left, right]: &[Expr; 2], machine: &mut Machine) -> Fallible<Option<String>> {
    /// In shorter lists it is plain to see.
    const SHORTEST: usize = 8;
    let Type::List(item) = &left.ty else {
        return Ok(None);
    };
    let lists = [machine.evaluate(left)?, machine.evaluate(right)?];
    let store = &machine.store;
    let [one, other] = lists.map(|list| machine.store.items(list));
    let same = one
        .iter()
        .zip(other)
        .take_while(|&(&one, &other)| store.equal(one, other, item))
        .count();
    let longest = one.len().max(other.len());
    let [one, other] = [one, other].map(|list| {
        list.get(same).map_or("the end".to_owned(), |&each| {
            shortened(&store.show(each, item), LONGEST_VALUE)
        })
    });
    Ok((longest >= SHORTEST && same < longest)
        .then(|| format!("they first differ at index {same}: {one} against {other}")))
}

fn in_another_order(
    [item, collection]: &[Expr; 2],
    machine: &mut Machine,
) -> Fallible<Option<String>> {
    if item.ty != Type::Position || matches!(collection.kind, Kind::Op(Op::Domain(_), _)) {
        return Ok(None);
    }
    let position = Position(machine.evaluate(item)?);
    let members = machine.evaluate(collection)?;
    let members: Vec<Position> = machine
        .store
        .items(members)
        .iter()
        .copied()
        .map(Position)
        .collect();
    let Some(alike) = machine
        .find_alike(position, &members)?
        .filter(|&alike| alike != position)
    else {
        return Ok(None);
    };
    let mut remark = format!(
        "it is there in another order, as {}",
        machine.store.show_position(alike)
    );
    if machine.store.nim.is_none()
        || machine.store.unordered(alike)? == machine.store.unordered(position)?
    {
        let item = item.span.text();
        let collection = collection.span.text();
        remark += &format!(
            "; to allow that, write `unordered({item}) in {{unordered(g) for g in {collection}}}`"
        );
    }
    Ok(Some(remark))
}

/// Follows a condition down to the comparisons that settle it.
fn explain(expr: &Expr, found: &mut Counterexample, machine: &mut Machine) -> Fallible<()> {
    let sides = &mut found.sides;
    match &expr.kind {
        Kind::Constant(_) => {}
        Kind::Let(slot, parts) => {
            let value = machine.evaluate(&parts[0])?;
            machine.set(*slot, value);
            explain(&parts[1], found, machine)?;
        }
        Kind::If(parts) => {
            let holds = machine.evaluate(&parts[0])? != 0;
            let (taken, other) = if holds {
                (&parts[1], &parts[2])
            } else {
                (&parts[2], &parts[1])
            };
            if taken.constant().is_some() || other.constant() == Some(1) {
                explain(&parts[0], found, machine)?;
            }
            explain(taken, found, machine)?;
        }
        Kind::Op(
            op @ (Op::Compare(_) | Op::In | Op::Collection(CollectionOp::Subset)),
            operands,
        ) => {
            for operand in operands
                .iter()
                .filter(|operand| operand.ty != Type::Truth || operand.constant().is_none())
            {
                let _ = show(operand.span.text(), operand, &mut found.sides, machine);
                if operand.ty == Type::Truth
                    && !matches!(
                        operand.kind,
                        Kind::Call(..) | Kind::Slot(_) | Kind::Op(Op::Measure(_) | Op::Game(_), _)
                    )
                {
                    explain(operand, found, machine)?;
                }
            }
            match (op, operands.first_chunk()) {
                (Op::Compare(_), Some(pair)) => {
                    found.remarks.extend(first_difference(pair, machine)?)
                }
                (Op::In, Some(pair)) => found.remarks.extend(in_another_order(pair, machine)?),
                _ => {}
            }
        }
        Kind::Fold(Fold::All, looped) if machine.evaluate(expr)? == 0 => {
            // The loop stopped at the item that fails, and its variables still hold it.
            let targets: Vec<_> = looped
                .clauses
                .iter()
                .flat_map(|clause| clause.targets())
                .collect();
            if targets
                .iter()
                .all(|target| target.ty.is_scalar() && !target.name.is_empty())
            {
                sides.extend(targets.iter().map(|target| {
                    (
                        target.name.clone(),
                        machine.store.show(machine.get(target.slot), &target.ty),
                    )
                }));
                explain(&looped.element, found, machine)?;
            }
        }
        _ => show(expr.span.text(), expr, sides, machine)?,
    }
    Ok(())
}
