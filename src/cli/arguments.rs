//! The commands and their flags.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Parser, Subcommand, ValueEnum};

use super::terminal::note;
use crate::commands::MOST_GRAPH_POSITIONS;
use crate::render::key::ProseFormat;
use crate::render::table::Format;

/// Checks claims about impartial games: a proof, a smallest counterexample, or an exact account of what was tested.
#[derive(Parser)]
#[command(
    name = "mexcheck",
    version,
    after_help = "Example:\n  mexcheck new first && mexcheck check\n\n\
Exit status: 0 all as expected; 1 a lemma is not; 2 bad input or an error; 3 inconclusive or a limit; 130 interrupted."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Check lemma files, or folders of them
    #[command(after_help = "Example:\n  mexcheck check lemmas --effort 10")]
    Check {
        #[arg(default_value = "lemmas", value_name = "PATH")]
        paths: Vec<PathBuf>,
        #[command(flatten)]
        mode: CheckMode,
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        output: CheckOutput,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Check one claim
    #[command(after_help = "Example:\n  mexcheck try 'outcome(kayles(n)) == N for n in 1..'")]
    Try {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        output: CheckOutput,
    },
    /// Check lemma files or one claim, and print each proof in full
    #[command(
        after_help = "Example:\n  mexcheck proof 'outcome(nim(a, b)) == P iff a == b for a in 0.. for b in 0..' --format latex"
    )]
    Proof {
        #[command(flatten)]
        flags: ProofFlags,
        #[command(flatten)]
        mode: CheckMode,
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        output: CheckOutput,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Print the value of an expression
    #[command(after_help = "Example:\n  mexcheck eval 'grundy(kayles(10**18))'")]
    Eval(Input),
    /// Tabulate an expression, or print a file's tables
    #[command(
        after_help = "Example:\n  mexcheck table 'grundy(wythoff(a, b)) for a in 0..9 for b in 0..9' --format csv"
    )]
    Table {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        flags: TableFlags,
    },
    /// Print the answer key for a position, or mark a move
    #[command(after_help = "Example:\n  mexcheck explain 'nim(8, 7, 6, 10)'")]
    Explain {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        flags: ExplainFlags,
    },
    /// Mark a class's answers, from a CSV file
    #[command(
        after_help = "Example:\n  mexcheck mark answers.csv --position 'nim(a, b, c)' -o marked.csv"
    )]
    Mark(MarkFlags),
    /// Play a position against the computer
    #[command(after_help = "Example:\n  mexcheck play 'nim(3, 4, 5)'")]
    Play {
        #[command(flatten)]
        input: Input,
        /// The last player to move loses
        #[arg(long)]
        misere: bool,
        /// Let the computer move first
        #[arg(long)]
        second: bool,
    },
    /// Draw the game graph of a position
    #[command(after_help = "Example:\n  mexcheck graph 'chomp(2, 3)' -o chomp.svg")]
    Graph {
        #[command(flatten)]
        input: Input,
        /// A file that ends in .svg, .dot or .tex
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        /// The last player to move loses
        #[arg(long)]
        misere: bool,
        /// Leave out values, outcomes and winning moves, with room to write them in
        #[arg(long)]
        blank: bool,
        /// Refuse a graph with more positions
        #[arg(long, value_name = "N", default_value_t = MOST_GRAPH_POSITIONS)]
        max_positions: usize,
    },
    /// Draw one position: heaps, a board, a row of coins or a graph
    #[command(after_help = "Example:\n  mexcheck draw 'chomp(3, 4) + nim(2, 5)' -o position.svg")]
    Draw {
        #[command(flatten)]
        input: Input,
        /// A file that ends in .svg or .tex
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
    },
    /// Find the period of an expression in n, and prove it where a theorem applies
    #[command(after_help = "Example:\n  mexcheck period 'grundy(kayles(n))'")]
    Period {
        #[command(flatten)]
        input: Input,
        /// Look at this many values, whatever the effort
        #[arg(long, value_name = "N")]
        limit: Option<usize>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Guess a formula, and print a lemma file that states it
    #[command(after_help = "Example:\n  mexcheck guess 'grundy(laskers_nim(n)) for n in 0..'")]
    Guess(Input),
    /// Check lemma files, and write one HTML page about them
    #[command(after_help = "Example:\n  mexcheck report lemmas -o report.html")]
    Report {
        #[arg(default_value = "lemmas", value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The page to write
        #[arg(short, long, value_name = "FILE")]
        output: PathBuf,
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Check lemma files, and write a Lake project in which Lean checks the proofs
    #[command(after_help = "Example:\n  mexcheck lean lemmas -o certificate")]
    Lean {
        #[arg(default_value = "lemmas", value_name = "PATH")]
        paths: Vec<PathBuf>,
        /// The folder of the project
        #[arg(short, long, value_name = "DIR")]
        output: PathBuf,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        run: RunFlags,
        #[command(flatten)]
        limits: LimitFlags,
    },
    /// Write lemmas/NAME.yaml, a starter that passes
    #[command(after_help = "Example:\n  mexcheck new first")]
    New {
        /// Letters, digits, `-` and `_`, with `/` for a subfolder
        name: String,
    },
    /// List the games that come with mexcheck, with their rules
    #[command(after_help = "Example:\n  mexcheck games")]
    Games,
    /// Print the JSON Schema of a lemma file, for editors
    #[command(after_help = "Example:\n  mexcheck schema > mexcheck.schema.json")]
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  mexcheck completions bash")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum From {
    /// Every value comes from the mex rule
    Definition,
    /// The sum theorem, the nim theorem and proved periods may be used
    Theorems,
}

#[derive(Args)]
pub struct Input {
    /// In the lemma language; put it in single quotes
    #[arg(allow_hyphen_values = true)]
    pub expression: String,
    /// Use the games and definitions of this file, or of the files in this folder
    #[arg(long, value_name = "PATH")]
    pub with: Option<PathBuf>,
    /// Where values come from
    #[arg(long, value_enum, default_value = "theorems")]
    pub from: From,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Args)]
pub struct MarkFlags {
    /// As a spreadsheet saves it, with commas, semicolons or tabs
    #[arg(value_name = "ANSWERS.csv")]
    pub file: PathBuf,
    /// Write the marked rows here, and not to standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// The heading of the column of answers
    #[arg(long, value_name = "COLUMN", default_value = "answer")]
    pub answers: String,
    /// The position that was set, in the names of columns [default: the column `position`]
    #[arg(long, value_name = "EXPR")]
    pub position: Option<String>,
    /// Mark a value or an outcome against this, in place of a move
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub value: Option<String>,
    /// The last player to move loses
    #[arg(long)]
    pub misere: bool,
    /// Use the games and definitions of this file, or of the files in this folder
    #[arg(long, value_name = "PATH")]
    pub with: Option<PathBuf>,
    /// Where values come from
    #[arg(long, value_enum, default_value = "theorems")]
    pub from: From,
    #[command(flatten)]
    pub limits: LimitFlags,
}

#[derive(Args)]
pub struct LimitFlags {
    /// Times the default amount of work, which is about a second for a lemma
    #[arg(long, value_name = "X", default_value = "1", value_parser = positive)]
    pub effort: f64,
    /// Such as 512M or 4GiB
    #[arg(long, value_name = "SIZE", default_value = "2GiB", value_parser = size)]
    pub max_memory: usize,
    /// The time for each lemma, table or expression
    #[arg(long, value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    pub timeout: Duration,
    /// Threads to use [default: the number of cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
}

#[derive(Args)]
pub struct RunFlags {
    /// Check only the lemmas with this name, or if there are none, with this in their name; repeat it for several
    #[arg(long, value_name = "NAME")]
    pub only: Vec<String>,
    /// A number, or `random`
    #[arg(long, value_name = "N", default_value = "1", value_parser = seed)]
    pub seed: Seed,
}

#[derive(Args)]
pub struct CheckMode {
    /// Rewrite the tables' snapshots, in place of comparing them
    #[arg(long)]
    pub update_snapshots: bool,
    /// Check a file again whenever it, or one that it imports, is saved
    #[arg(long)]
    pub watch: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum ProofFormat {
    Text,
    Markdown,
    /// Compiles alone, or can be read in by \input
    Latex,
    /// A lemma file with one lemma for each step
    Yaml,
}

#[derive(Args)]
pub struct ProofFlags {
    /// Lemma files or folders, or one claim in single quotes
    #[arg(default_value = "lemmas", value_name = "PATH|CLAIM")]
    pub inputs: Vec<PathBuf>,
    #[arg(long, value_enum, default_value = "text", conflicts_with = "json")]
    pub format: ProofFormat,
    /// For a claim: use the games and definitions of this file, or of the files in this folder
    #[arg(long, value_name = "PATH")]
    pub with: Option<PathBuf>,
    /// For a claim: where values come from [default: theorems]
    #[arg(long, value_enum)]
    pub from: Option<From>,
}

impl Arguments {
    /// What follows `--across` is the table, if the line can be read so. Otherwise a number there is the width.
    pub fn of_this_process() -> Arguments {
        Arguments::try_parse().unwrap_or_else(|_| {
            let mut words: Vec<std::ffi::OsString> = std::env::args_os().collect();
            let is_number = |word: &str| word.parse::<i64>().is_ok();
            let has_width = |pair: &[std::ffi::OsString]| {
                pair[0] == "--across" && pair[1].to_str().is_some_and(is_number)
            };
            if let Some(at) = words.windows(2).position(has_width) {
                let width = words.remove(at + 1);
                words[at].push("=");
                words[at].push(width);
            }
            Arguments::parse_from(words)
        })
    }
}

#[derive(Args)]
pub struct TableFlags {
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Also draw a scatter plot (one variable) or a heat map (two)
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    /// Of a file's tables, print only this one
    #[arg(long, value_name = "NAME")]
    pub only: Option<String>,
    /// Put the variable along the top, in bands of this many columns
    #[arg(long, value_name = "WIDTH", require_equals = true, value_parser = clap::value_parser!(u16).range(1..))]
    pub across: Option<Option<u16>>,
    /// Draw this many different rows at random
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub sample: Option<u32>,
    /// For --sample: a number, or `random`
    #[arg(long, value_name = "N", default_value = "1", value_parser = seed)]
    pub seed: Seed,
    /// Number a b-file's values from here
    #[arg(long, value_name = "I", allow_negative_numbers = true)]
    pub terms_from: Option<i64>,
}

#[derive(Args)]
pub struct ExplainFlags {
    /// The last player to move loses
    #[arg(long)]
    pub misere: bool,
    /// Mark this answer: a move as a student writes it, the position that it leaves, or `none`
    #[arg(long = "move", value_name = "ANSWER")]
    pub answer: Option<String>,
    /// Print only the outcome, the value and the winning moves
    #[arg(long)]
    pub brief: bool,
    #[arg(long, value_enum, default_value = "text")]
    pub format: ProseFormat,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct CheckOutput {
    /// Run just this case of one lemma; give it once for each variable
    #[arg(long, value_name = "NAME=VALUE")]
    pub case: Vec<String>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Also write JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Give the full account of every lemma: each step of its proof, what was tested, seeds and skipped cases
    #[arg(short, long)]
    pub verbose: bool,
    /// Set by `proof`, which prints proofs in place of verdicts.
    #[arg(skip)]
    pub proofs: Option<ProofFormat>,
}

#[derive(Clone, Copy)]
pub enum Seed {
    Fixed(u64),
    Random,
}

impl Seed {
    /// A random seed is printed, so that the run can be repeated.
    pub fn number(self) -> u64 {
        if let Seed::Fixed(seed) = self {
            return seed;
        }
        let seed = RandomState::new().hash_one(0) >> 32;
        note(&format!("seed {seed}\n"));
        seed
    }
}

fn positive(text: &str) -> Result<f64, String> {
    text.parse()
        .ok()
        .filter(|number: &f64| *number > 0.0 && number.is_finite())
        .ok_or("write a positive number, such as 0.5 or 10".to_owned())
}

fn seconds(text: &str) -> Result<Duration, String> {
    positive(text).map(|seconds| Duration::from_secs_f64(seconds.min(1e9)))
}

fn seed(text: &str) -> Result<Seed, String> {
    if text == "random" {
        Ok(Seed::Random)
    } else {
        text.parse()
            .map(Seed::Fixed)
            .map_err(|_| "write a whole number, or `random`".to_owned())
    }
}

fn size(text: &str) -> Result<usize, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let power = ["", "k", "m", "g", "t"].iter().position(|prefix| {
        *prefix
            == unit
                .to_lowercase()
                .trim_end_matches('b')
                .trim_end_matches('i')
    });
    let bytes = positive(number.trim())
        .ok()
        .zip(power)
        .map(|(number, power)| (number * 1024_f64.powi(power as i32)) as usize);
    bytes
        .filter(|&bytes| bytes >= 1 << 20)
        .ok_or("write a size of at least 1M, such as 512M or 4GiB".to_owned())
}
