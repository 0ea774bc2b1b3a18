//! From flags to what the commands take.

use super::arguments::{From, Input, LimitFlags};
use super::terminal::{Terminal, interrupt_flag};
use crate::base::Limits;
use crate::commands::Query;
use crate::eval::Environment;
use crate::file::Basis;
use crate::library::library;

impl LimitFlags {
    pub fn environment(&self) -> Environment {
        let mut environment = self.environment_without_interrupt();
        environment.limits.interrupted = interrupt_flag();
        environment
    }

    pub fn environment_without_interrupt(&self) -> Environment {
        let mut limits = Limits::default();
        (limits.memory_bytes, limits.timeout) = (self.max_memory, self.timeout);
        limits.threads = self.jobs.map_or(limits.threads, usize::from);
        Environment {
            library: library(),
            foreign: Vec::new(),
            limits,
        }
    }
}

impl Input {
    pub fn basis(&self) -> Basis {
        if self.from == From::Definition {
            Basis::Definition
        } else {
            Basis::Theorems
        }
    }

    pub fn query(&self) -> Query<'_> {
        self.query_in(self.limits.environment())
    }

    pub fn query_in(&self, environment: Environment) -> Query<'_> {
        Query {
            expression: &self.expression,
            with: self.with.as_deref(),
            basis: self.basis(),
            environment,
            effort: self.limits.effort,
            host: &Terminal,
            loaded: Default::default(),
        }
    }
}
