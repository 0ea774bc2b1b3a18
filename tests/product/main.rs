//! Tests of mexcheck through its command and its public interface. One binary, since each takes long to link.

mod answers;
mod bit_boards;
mod cells;
mod coins;
mod commands;
mod course;
mod differential;
#[cfg(unix)]
mod docs;
mod doubtful_answers;
mod draws;
mod escaping;
mod expressions;
mod fail_closed;
mod fast_paths;
mod files;
mod games;
mod general_proofs;
mod guesses;
mod handouts;
mod hints;
mod homework;
mod large_positions;
mod lean_export;
mod limits;
mod messages;
mod misreadings;
#[cfg(unix)]
mod outputs;
mod partial_knowledge;
mod pictures;
mod printed_keys;
mod promises;
mod proof_pages;
mod proofs;
mod properties;
mod pruning;
#[path = "../seeded/mod.rs"]
mod seeded;
mod solutions;
mod soundness;
mod spellings;
mod strings;
mod support;
mod typesetting;
mod verdicts;
mod wide_numbers;
mod wordings;
mod worked_keys;
