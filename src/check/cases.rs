//! A lemma's domains and conditions, compiled, and what every phase does with a case.

use std::borrow::Cow;

use super::report::{Assignment, Trouble};
use crate::base::{Diagnostic, Fallible, Metered, Span, Stop};
use crate::domain::{Domain, Extent};
use crate::eval::{Conditions, DomainCode, Judgement, Machine};
use crate::typing::{Expr, Statement};
use crate::value::{Position, Word};

/// A domain is evaluated once, unless it depends on earlier variables.
pub enum DomainSource {
    Fixed(Domain),
    Dependent(DomainCode),
}

pub struct Sources {
    pub scope: DomainSource,
    pub exhaustive: Option<DomainSource>,
    /// Whether `exhaustive` is known to lie within `for`, so that its members need no test.
    pub is_exhaustive_inside: bool,
    /// Whether `exhaustive` holds all of `for`, if neither depends on earlier variables.
    pub is_scope_inside: Option<bool>,
    pub random: Option<DomainSource>,
}

pub struct Cases<'a> {
    pub statement: &'a Statement,
    pub conditions: Conditions,
    pub sources: Vec<Sources>,
}

/// A value for each variable, persisted.
pub type Values = Vec<Word>;

/// Why a phase ended early.
pub enum Ending {
    Fails(Values),
    Trouble(Trouble),
}

impl DomainSource {
    fn new(expr: &Expr, machine: &mut Machine) -> Fallible<DomainSource> {
        let source = DomainSource::Dependent(machine.compile_domain(expr));
        Ok(if expr.free_slots().is_empty() {
            DomainSource::Fixed(source.domain(machine)?.into_owned())
        } else {
            source
        })
    }

    #[inline]
    pub fn domain(&self, machine: &mut Machine) -> Fallible<Cow<'_, Domain>> {
        match self {
            DomainSource::Fixed(domain) => Ok(Cow::Borrowed(domain)),
            DomainSource::Dependent(code) => {
                Ok(Cow::Owned(code.run(machine)?.sorted(&mut machine.store)?))
            }
        }
    }
}

pub fn shares_no_case(key: &str, span: &Span) -> Diagnostic {
    Diagnostic::at(
        span,
        format!("this `{key}` domain shares no case with `for`"),
    )
    .help("make it a part of the variable's domain in `for`")
}

impl<'a> Cases<'a> {
    pub fn new(statement: &'a Statement, machine: &mut Machine) -> Fallible<Cases<'a>> {
        let mut sources = Vec::new();
        for variable in &statement.variables {
            let scope = DomainSource::new(&variable.domain, machine)?;
            let mut narrower = |key: &str, given: &Option<(Expr, Span)>| {
                let Some((expr, span)) = given else {
                    return Ok(None);
                };
                let source = DomainSource::new(expr, machine)?;
                if let (DomainSource::Fixed(own), DomainSource::Fixed(scope)) = (&source, &scope)
                    && own.clone().narrowed(scope).extent() == Extent::Empty
                {
                    return Err(Box::new(Stop::Fault(shares_no_case(key, span))));
                }
                Ok(Some(source))
            };
            let exhaustive = narrower("exhaustive", &variable.exhaustive)?;
            let random = narrower("random", &variable.random)?;
            let mut is_exhaustive_inside = false;
            let mut is_scope_inside = None;
            if let (Some(DomainSource::Fixed(own)), DomainSource::Fixed(scope)) =
                (&exhaustive, &scope)
            {
                is_exhaustive_inside = own.is_within(scope, &mut machine.store)?;
                is_scope_inside = Some(scope.is_within(own, &mut machine.store)?);
            }
            sources.push(Sources {
                scope,
                exhaustive,
                is_exhaustive_inside,
                is_scope_inside,
                random,
            });
        }
        Ok(Cases {
            statement,
            conditions: Conditions::compile(statement, machine),
            sources,
        })
    }

    pub fn count(&self) -> usize {
        self.sources.len()
    }

    /// The first `bound` variables, as they stand in the machine.
    pub fn shown(&self, bound: usize, machine: &Machine) -> Assignment {
        let variables = self.statement.variables.iter().take(bound).enumerate();
        variables
            .map(|(slot, variable)| {
                (
                    variable.name.clone(),
                    machine.store.show(machine.get(slot), &variable.ty),
                )
            })
            .collect()
    }

    pub fn trouble(&self, stop: Stop, bound: usize, machine: &Machine) -> Trouble {
        Trouble::of(stop, self.shown(bound, machine))
    }

    pub fn keep(&self, machine: &mut Machine) -> Fallible<Values> {
        machine.beyond_budget(|machine| self.persist(machine))
    }

    pub fn persist(&self, machine: &mut Machine) -> Fallible<Values> {
        self.statement
            .variables
            .iter()
            .enumerate()
            .map(|(slot, variable)| machine.store.persist(machine.get(slot), &variable.ty))
            .collect()
    }

    /// Runs one case. `None` if it is outside `for`. With `adjusts`, numbers are first moved into their ranges.
    pub fn run(
        &self,
        values: &[Word],
        adjusts: bool,
        machine: &mut Machine,
    ) -> Fallible<Option<Judgement>> {
        for (slot, &value) in values.iter().enumerate() {
            machine.set(slot, value);
        }
        for (slot, sources) in self.sources.iter().enumerate() {
            if !self.conditions.admits(slot, machine)? {
                return Ok(Some(Judgement::NotCounted));
            }
            let is_inside = machine.with_scratch(|machine| {
                let domain = sources.scope.domain(machine)?;
                machine.set(
                    slot,
                    if adjusts {
                        domain.nearest(values[slot])
                    } else {
                        values[slot]
                    },
                );
                let value = machine.get(slot);
                domain.contains(&mut machine.store, value)
            });
            if !is_inside? {
                return Ok(None);
            }
        }
        self.conditions.judge(self.count(), machine).map(Some)
    }

    /// The values of expressions, one for each variable.
    pub fn evaluate<'e>(
        &self,
        exprs: impl Iterator<Item = &'e Expr>,
        machine: &mut Machine,
    ) -> Fallible<Values> {
        for (slot, expr) in exprs.enumerate() {
            let mut value = machine.evaluate(expr)?;
            if matches!(*self.sources[slot].scope.domain(machine)?, Domain::Games(_)) {
                value = machine.as_tree(Position(value))?.0;
            }
            machine.set(slot, value);
        }
        self.keep(machine)
    }
}
