//! `eval`, `explain`, `graph`, `draw`, `period` and `guess`.

use super::{Done, Failure, Query};
use crate::base::platform::Instant;
use crate::base::words::{counted, grouped};
use crate::base::{Diagnostic, Fallible, work_for_effort};
use crate::check::{Settings, Status};
use crate::eval::Machine;
use crate::explore::picture::{Picture, Scene};
use crate::explore::{self, AnswerKey, FoundPeriod, GameGraph, Marking, machine_with_laws};
use crate::render::graph;
use crate::render::verdict::assignment;
use crate::typing::{Convention, Statement};
use crate::value::{Position, Type};

/// Times a lemma's effort. Some known periods begin only after millions of heaps.
const PERIOD_EFFORT: f64 = 20.0;

/// A larger graph cannot be read.
pub const MOST_GRAPH_POSITIONS: usize = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum GraphFormat {
    Svg,
    Dot,
    Tikz,
}

pub fn convention(is_misere: bool) -> Convention {
    if is_misere {
        Convention::Misere
    } else {
        Convention::Normal
    }
}

fn too_many_positions(count: usize, is_exact: bool, most: usize) -> Diagnostic {
    let message = format!(
        "this graph has {}{} positions, too many to read (the limit is {most})",
        if is_exact { "" } else { "more than " },
        grouped(count as u64)
    );
    let help = format!(
        "allow it with --max-positions {count}{}; `unordered(…)` merges positions that differ only in order",
        if is_exact { "" } else { " or more" }
    );
    Diagnostic::new(message).help(help)
}

impl Query<'_> {
    pub fn working<T>(
        &self,
        statement: &Statement,
        work: impl FnOnce(&mut Machine) -> Fallible<T>,
    ) -> Done<T> {
        let _spinner = self.host.spinner(&self.environment.limits);
        let mut machine = machine_with_laws(statement, &self.environment, self.effort);
        Ok(work(&mut machine)?)
    }

    /// The position of the input, and after it the second one if there is one.
    pub fn positions_in(&self, second: Option<&str>) -> Done<Statement> {
        let statement = self.single(second)?;
        if let Some(expr) = statement
            .columns
            .iter()
            .find(|expr| !matches!(expr.ty, Type::Position | Type::Never))
        {
            let help = "write a position such as `nim(1, 4, 7)` or `kayles(5) + *3`";
            return Err(Diagnostic::at(
                &expr.span,
                format!("expected a position, found {}", expr.ty),
            )
            .help(help)
            .into());
        }
        Ok(statement)
    }

    pub fn on_positions<T>(
        &self,
        second: Option<&str>,
        work: impl FnOnce(&[Position], &mut Machine) -> Fallible<T>,
    ) -> Done<T> {
        let statement = self.positions_in(second)?;
        self.working(&statement, |machine| {
            let mut positions = vec![Position(machine.evaluate(&statement.columns[0])?)];
            match statement
                .columns
                .get(1)
                .map(|answer| machine.evaluate(answer))
            {
                // An answer that is no position at all is an illegal move.
                Some(Err(stop)) if stop.limit().is_none() => self
                    .host
                    .note(&format!("{}\n", stop.into_diagnostic().message)),
                answer => positions.extend(answer.transpose()?.map(Position)),
            }
            work(&positions, machine)
        })
    }

    pub fn eval(&self) -> Done<String> {
        let statement = self.single(None)?;
        let expr = &statement.columns[0];
        self.working(&statement, |machine| {
            let value = machine.evaluate(expr)?;
            let is_false = expr.ty == Type::Truth && value == 0;
            if let Some(play) = machine.take_defeat()?
                && is_false
            {
                self.host.note(&format!("{play}\n"));
            }
            machine.store.show_whole(value, &expr.ty)
        })
    }

    /// The key, and the marking of an answer if there is one.
    pub fn explain(
        &self,
        convention: Convention,
        answer: Option<&str>,
    ) -> Done<(AnswerKey, Option<Marking>)> {
        let work = work_for_effort(self.effort);
        self.positions_in(None)?;
        let is_expression = |answer: &&str| self.positions_in(Some(answer)).is_ok();
        let expression = answer.filter(is_expression);
        self.on_positions(expression, |positions, machine| {
            let key = explore::explain(positions[0], convention, work, machine)?;
            let marking = match (positions.get(1), answer) {
                (Some(&answer), _) => {
                    Some(explore::mark(positions[0], answer, convention, machine)?)
                }
                (None, Some(answer)) if expression.is_none() => Some(explore::mark_written(
                    positions[0],
                    answer,
                    convention,
                    machine,
                )?),
                (None, answer) => answer.map(str::to_owned).map(Marking::illegal),
            };
            Ok((key, marking))
        })
    }

    /// The picture, and the graph that it shows. It has at most `most` positions.
    pub fn graph(
        &self,
        convention: Convention,
        format: GraphFormat,
        is_blank: bool,
        most: usize,
    ) -> Done<(String, GameGraph)> {
        let draw = match format {
            GraphFormat::Svg => graph::svg,
            GraphFormat::Dot => graph::dot,
            GraphFormat::Tikz => graph::tikz,
        };
        let drawn = self.on_positions(None, |positions, machine| {
            let mut drawn = match explore::game_graph(positions[0], convention, most, machine)? {
                Ok(drawn) => drawn,
                Err((count, is_exact)) => {
                    return Ok(Err(too_many_positions(count, is_exact, most)));
                }
            };
            if is_blank && let Err(refusal) = drawn.erase_answers() {
                return Ok(Err(refusal));
            }
            if format == GraphFormat::Tikz
                && let Some(refusal) = graph::tex_refusal(&drawn)
            {
                return Ok(Err(refusal));
            }
            Ok(Ok((draw(&drawn, &mut machine.store.meter)?, drawn)))
        })?;
        drawn.map_err(|refusal| Failure {
            errors: vec![refusal],
            status: Status::Limited,
        })
    }

    /// The picture of the position. If it `ties_moves`, each piece knows the moves that touch it.
    pub fn draw(&self, ties_moves: bool) -> Done<Scene> {
        self.on_positions(None, |positions, machine| {
            let mut picture = Picture::new(positions[0], None, machine);
            if ties_moves {
                picture.tie_to_moves(machine)?;
            }
            Ok(picture.into_scene(&machine.store))
        })
    }

    /// `limit` is the most values to compute.
    pub fn period(&self, limit: Option<usize>) -> Done<FoundPeriod> {
        let (table, statement) = self.sequence()?;
        if statement.variables.len() != 1
            || !statement.premises.is_empty()
            || !matches!(
                statement.columns[0].ty,
                Type::Number | Type::Outcome | Type::Truth
            )
        {
            let help = "write it as in `grundy(kayles(n))`, or `grundy(kayles(k)) for k in 0..`";
            return Err(Diagnostic::at(
                &self.span(),
                "`period` takes a number or an outcome, in one variable",
            )
            .help(help)
            .into());
        }
        let started = Instant::now();
        let mut found = self.working(&statement, |machine| {
            explore::find_period(
                &statement,
                limit,
                work_for_effort(PERIOD_EFFORT * self.effort),
                machine,
            )
        })?;
        let mut environment = self.environment.clone();
        environment.limits.timeout = self
            .environment
            .limits
            .timeout
            .saturating_sub(started.elapsed());
        let settings = Settings {
            environment,
            seed: 1,
            effort: self.effort,
            explains: false,
        };
        if let Some(checked) = found.settle(&table, &self.module()?, &settings) {
            match (checked.status(), &checked.counterexample, checked.trouble) {
                (_, Some(failure), _) => self.host.note(&format!(
                    "the pattern of the first values fails at {}\n",
                    assignment(&failure.case)
                )),
                (status @ (Status::BadInput | Status::Interrupted), _, Some(trouble)) => {
                    return Err(Failure {
                        errors: vec![trouble.diagnostic],
                        status,
                    });
                }
                (_, _, Some(trouble)) => self.host.note(&format!(
                    "the pattern was not checked further: {}\n",
                    trouble.diagnostic.message
                )),
                _ => {}
            }
        }
        Ok(found)
    }

    /// A lemma file that states the pattern of the first values, if they have one.
    pub fn guess(&self) -> Done<Option<String>> {
        let (table, statement) = self.sequence()?;
        let (scope, subject) = (&table.scope, &table.columns[0].1);
        let work = work_for_effort(self.effort);
        let found = self.working(&statement, |machine| {
            explore::guess(&statement, scope, subject, work, machine)
        })?;
        let explain_why = |count: &usize| {
            self.host.note(&format!(
            "found nothing: no pattern that mexcheck knows fits the first {} (--effort tries more formulas)\n",
            counted(*count as u64, "value")
        ))
        };
        Ok(found.inspect_err(explain_why).ok())
    }
}
