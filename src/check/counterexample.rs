//! Shows why a case fails: the claim, and the values of its sides.

use super::cases::Cases;
use super::report::{Assignment, Counterexample};
use crate::base::words::shortened;
use crate::base::{Fallible, Metered};
use crate::eval::{Judgement, Machine};
use crate::typing::{CollectionOp, Expr, Fold, Kind, Op};
use crate::value::{Type, Word};

const LONGEST_VALUE: usize = 300;
/// Each `where` may take this fraction of the work.
const ABBREVIATION_FRACTION: u64 = 16;

pub fn describe(cases: &Cases<'_>, values: &[Word], work: u64, machine: &mut Machine) -> Counterexample {
    let judgement = machine.with_budget(work, |machine| cases.run(values, false, machine));
    let claims = &cases.statement.claims;
    let claim = if let Ok(Some(Judgement::Fails(index))) = judgement {
        Some(&claims[index])
    } else {
        (claims.len() == 1).then(|| &claims[0])
    };
    let mut found =
        Counterexample { case: cases.shown(cases.count(), machine), was_evaluated: true, ..Counterexample::default() };
    if let Some(claim) = claim {
        found.claim = claim.span.text();
        // What cannot be worked out in time is left out.
        let _ = machine.within(work, |machine| explain(&claim.conclusion, &mut found.sides, machine));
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
    sides.push((label, shortened(&machine.store.show(value, &expr.ty), LONGEST_VALUE)));
    Ok(())
}

/// Follows a condition down to the comparisons that settle it.
fn explain(expr: &Expr, sides: &mut Assignment, machine: &mut Machine) -> Fallible<()> {
    match &expr.kind {
        Kind::Constant(_) => {}
        Kind::Let(slot, parts) => {
            let value = machine.evaluate(&parts[0])?;
            machine.set(*slot, value);
            explain(&parts[1], sides, machine)?;
        }
        Kind::If(parts) => {
            let holds = machine.evaluate(&parts[0])? != 0;
            let (taken, other) = if holds { (&parts[1], &parts[2]) } else { (&parts[2], &parts[1]) };
            if taken.constant().is_some() || other.constant() == Some(1) {
                explain(&parts[0], sides, machine)?;
            }
            explain(taken, sides, machine)?;
        }
        Kind::Op(Op::Compare(_) | Op::In | Op::Collection(CollectionOp::Subset), operands) => {
            for operand in operands.iter().filter(|operand| operand.ty != Type::Truth || operand.constant().is_none()) {
                let _ = show(operand.span.text(), operand, sides, machine);
                if operand.ty == Type::Truth
                    && !matches!(
                        operand.kind,
                        Kind::Call(..) | Kind::Slot(_) | Kind::Op(Op::Measure(_) | Op::Game(_), _)
                    )
                {
                    explain(operand, sides, machine)?;
                }
            }
        }
        Kind::Fold(Fold::All, looped) if machine.evaluate(expr)? == 0 => {
            // The loop stopped at the item that fails, and its variables still hold it.
            let targets: Vec<_> = looped.clauses.iter().flat_map(|clause| clause.targets()).collect();
            if targets.iter().all(|target| target.ty.is_scalar() && !target.name.is_empty()) {
                sides.extend(
                    targets
                        .iter()
                        .map(|target| (target.name.clone(), machine.store.show(machine.get(target.slot), &target.ty))),
                );
                explain(&looped.element, sides, machine)?;
            }
        }
        _ => show(expr.span.text(), expr, sides, machine)?,
    }
    Ok(())
}
