//! The period of an expression in one variable: proved where a theorem applies, and otherwise observed.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Fallible, Limit, Meter, Metered, Source, Stop, UNLIMITED, fault};
use crate::check::{Checked, Proof, Settings, Verdict, check_lemma};
use crate::domain::{Domain, Numbers};
use crate::eval::{Assumption, Machine};
use crate::file::{Lemma, Module, Table};
use crate::fit;
use crate::prove::{periodic_rule, prove_period};
use crate::solve::Pattern;
use crate::syntax::parse_expression;
use crate::typing::{
    Convention, Expr, GameOp, Op, Program, Request, Statement, Target, type_statement,
};
use crate::value::{Type, Word};

/// How many values are looked at where no theorem applies, unless a limit is given.
const OBSERVED_VALUES: usize = 1 << 14;

pub struct FoundPeriod {
    /// The preperiod counts from `first`.
    pub pattern: Option<Pattern>,
    pub first: Word,
    pub proof: Option<Proof>,
    pub assumes: BTreeSet<Assumption>,
    pub values: Vec<i64>,
    pub ty: Type,
    program: Arc<Program>,
}

/// The first values of the statement's column, until `count` or the end of the work allowed. Also the first n.
pub(super) fn sequence(
    statement: &Statement,
    count: usize,
    machine: &mut Machine,
) -> Fallible<(Word, Vec<i64>)> {
    let variable = &statement.variables[0];
    let Domain::Numbers(numbers @ Numbers { step: 1, .. }) =
        machine.compile_domain(&variable.domain).run(machine)?
    else {
        return fault(
            "this needs a variable that runs over a range",
            "write a range such as `0..`",
        )
        .map_err(|stop| stop.at(&variable.span));
    };
    let code = machine.compile(&statement.columns[0]);
    let mut values = Vec::new();
    for n in (0..count as u64).map_while(|index| numbers.nth(index)) {
        machine.set(0, n);
        match machine.with_scratch(|machine| code.run(machine)) {
            Ok(value) => machine.store.meter.push(&mut values, value)?,
            Err(stop)
                if stop.limit() == Some(Limit::Effort)
                    || matches!(*stop, Stop::Overflow(_)) && !values.is_empty() =>
            {
                break;
            }
            Err(stop) => return Err(stop),
        }
    }

    Ok((numbers.low, values))
}

/// As `Pattern::observe`, within the time limit. One late exception makes it take quadratic time.
pub(super) fn observe(values: &[i64], meter: &Meter) -> Fallible<Option<Pattern>> {
    for period in Pattern::periods_to_try(values) {
        meter.check_clock()?;
        if let Some(pattern) = Pattern::with_period(values, period) {
            return Ok(Some(pattern));
        }
    }
    Ok(None)
}

/// The position, if the expression is the value of one, directly or through definitions.
fn valued_position(statement: &Statement) -> Option<Expr> {
    let value = statement.program.inlined(&statement.columns[0], &|_| true);
    Some(value.operands_of(Op::Game(GameOp::Grundy(Convention::Normal)))?[0].clone())
}

/// With a `limit` it looks at that many values, whatever they cost. Without one it spends `work`.
pub fn find_period(
    statement: &Statement,
    limit: Option<usize>,
    work: u64,
    machine: &mut Machine,
) -> Fallible<FoundPeriod> {
    let position = valued_position(statement);
    let rule = position
        .as_ref()
        .map(|position| periodic_rule(machine, position))
        .transpose()?
        .flatten();
    let starts_at_zero = sequence(statement, 0, machine)?.0 == 0;
    let allowance = |share: u64| {
        if limit.is_some() {
            UNLIMITED
        } else {
            work / share
        }
    };
    if let Some((rule, position)) = rule.zip(position).filter(|_| starts_at_zero) {
        machine.within(allowance(1), |machine| {
            machine
                .period(rule.clone(), limit.unwrap_or(usize::MAX))
                .map(drop)
        })?;
        let count = machine.period(rule.clone(), 0)?.1.len();
        machine.store.meter.claim(count * size_of::<i64>())?;
        let (proof, values) = machine.period(rule.clone(), 0)?;
        let values: Vec<i64> = values.iter().map(|&value| value.into()).collect();
        let proved = proof.map(|found| Pattern {
            preperiod: found.preperiod,
            period: found.period,
            steps: vec![0],
        });
        return Ok(FoundPeriod {
            pattern: match proved {
                None => observe(&values, &machine.store.meter)?,
                proved => proved,
            },
            first: 0,
            proof: prove_period(&statement.program, machine, &position, 0)?,
            assumes: rule
                .splits()
                .then_some(Assumption::SumTheorem)
                .into_iter()
                .collect(),
            values,
            ty: Type::Number,
            program: statement.program.clone(),
        });
    }
    let count = limit.unwrap_or(OBSERVED_VALUES);
    let (first, values) =
        machine.with_budget(allowance(10), |machine| sequence(statement, count, machine))?;
    let pattern = observe(&values, &machine.store.meter)?;
    let ty = statement.columns[0].ty.clone();
    Ok(FoundPeriod {
        pattern,
        first,
        proof: None,
        assumes: machine.assumptions.listed(),
        values,
        ty,
        program: statement.program.clone(),
    })
}

impl FoundPeriod {
    /// Checks an observed pattern as a lemma, which may prove it, or refute it beyond the values that were seen.
    ///
    /// A pattern that is proved is the least: a shorter one would have the same preperiod, so it would have been seen.
    pub fn settle(
        &mut self,
        table: &Table,
        module: &Arc<Module>,
        settings: &Settings,
    ) -> Option<Checked> {
        let pattern = self.pattern.as_ref().filter(|_| self.proof.is_none())?;
        let formula = fit::of_pattern(&self.values, self.first, pattern, false)?;
        let variable = Target::new(&table.scope.variables[0].name.text, 0, Type::Number);
        let formula = self.program.print(&formula, &[variable]);
        let subject = table.columns[0].1.span.text();
        let claim = match self.ty {
            Type::Number => format!("({subject}) == ({formula})"),
            Type::Outcome => format!("({subject}) == P iff ({formula}) == 0"),
            _ => format!("({subject}) iff ({formula}) == 1"),
        };
        let claims = vec![parse_expression(&Source::new("<pattern>", claim)).ok()?];
        let lemma = Lemma {
            name: "pattern".to_owned(),
            scope: table.scope.clone(),
            claims,
            ..Lemma::default()
        };
        let statement = type_statement(
            Request::lemma(&lemma),
            module,
            &settings.environment.library,
        )
        .ok()?;
        let checked = check_lemma("", &lemma, &statement, settings);
        match (checked.verdict, checked.argument()) {
            (Verdict::Proved, Some(proof)) => {
                (self.proof, self.assumes) = (Some(proof.clone()), proof.assumes().clone());
            }
            (Verdict::Refuted, _) => self.pattern = None,
            _ => {}
        }
        Some(checked)
    }
}
