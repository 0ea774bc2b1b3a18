//! Tests of mexcheck through its command and its public interface. One binary, since each takes long to link.

mod commands;
mod course;
mod differential;
#[cfg(unix)]
mod docs;
mod draws;
mod escaping;
mod fast_paths;
mod handouts;
mod promises;
mod expressions;
mod files;
mod games;
mod general_proofs;
mod hints;
mod limits;
mod messages;
mod misreadings;
mod proofs;
mod properties;
#[path = "../seeded/mod.rs"]
mod seeded;
mod soundness;
mod support;
mod verdicts;
