//! What a lemma file declares.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::{Diagnostic, Span};
use crate::syntax::{ClauseTree, Generator, Header, Name, Tree};

#[derive(Debug, Default)]
pub struct LemmaFile {
    pub path: String,
    pub title: Option<String>,
    pub order: Option<u64>,
    pub about: Option<String>,
    pub source: Option<String>,
    pub module: Arc<Module>,
    pub lemmas: Vec<Lemma>,
    pub tables: Vec<Table>,
    /// What may have been meant otherwise than it was read, here or in an imported file.
    pub warnings: Vec<Diagnostic>,
}

/// A file's games and definitions, and the files that it imports.
#[derive(Debug, Default)]
pub struct Module {
    pub declarations: Vec<Arc<Declaration>>,
    pub imports: Vec<Arc<Module>>,
    index: FxHashMap<String, usize>,
}

#[derive(Debug)]
pub struct Declaration {
    pub header: Header,
    pub about: Option<String>,
    pub requires: Option<Tree>,
    /// A position of the game. It fixes the types of the parameters.
    pub example: Option<Tree>,
    pub body: Body,
    pub theorem: Option<GameTheorem<Tree, Generator>>,
    pub endings: Endings<Tree>,
    /// For each rule of `moves`.
    pub move_names: Vec<Option<MoveName>>,
}

/// The ways in which play can end, other than for want of a move.
#[derive(Clone, Debug)]
pub struct Endings<E> {
    /// Whether play may go on for ever, which is a draw.
    pub is_endless: bool,
    pub wins: Option<E>,
    pub loses: Option<E>,
    pub draws: Option<E>,
}

impl<E> Default for Endings<E> {
    fn default() -> Endings<E> {
        Endings {
            is_endless: false,
            wins: None,
            loses: None,
            draws: None,
        }
    }
}

impl<E> Endings<E> {
    pub fn map<T>(&self, mut change: impl FnMut(&E) -> T) -> Endings<T> {
        let [wins, loses, draws] = [&self.wins, &self.loses, &self.draws]
            .map(|condition| condition.as_ref().map(&mut change));
        Endings {
            is_endless: self.is_endless,
            wins,
            loses,
            draws,
        }
    }

    /// Each condition, with its key.
    pub fn conditions(&self) -> impl Iterator<Item = (&'static str, &E)> {
        let keyed = [
            ("wins", &self.wins),
            ("loses", &self.loses),
            ("draws", &self.draws),
        ];
        keyed
            .into_iter()
            .filter_map(|(key, condition)| Some((key, condition.as_ref()?)))
    }

    /// Whether a finished play can be anything but a loss for the player to move.
    pub fn has_other_results(&self) -> bool {
        self.wins.is_some() || self.draws.is_some()
    }
}

#[derive(Clone, Debug)]
pub struct MoveName {
    pub typed: String,
    /// Its plain text, as strings, and the expressions between.
    pub pieces: Vec<Tree>,
}

/// What the library knows of one of its games, as expressions `E` and rules `R` in the game's parameters.
#[derive(Clone, Debug)]
pub struct GameTheorem<E, R> {
    pub name: &'static str,
    pub function: String,
    pub gives: TheoremKind,
    pub formula: E,
    /// Options, among which is every winning move.
    pub tries: Option<R>,
    /// Positions whose values add up to this one's.
    pub parts: Option<R>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TheoremKind {
    Grundy,
    MisereGrundy,
    IsP,
    /// A position with the same value.
    Worth,
}

#[derive(Debug)]
pub enum Body {
    Definition(Tree),
    Moves(Vec<Generator>),
    /// Another name for a position of some other game.
    Start(Tree),
    Graph(Arc<Graph>),
    /// Rules written in Rust, by their place in the run's list of such games.
    Foreign(usize),
    /// It had an error, which is reported already. Its uses are not errors too.
    Broken,
}

#[derive(Clone, Debug, Default)]
pub struct Graph {
    pub vertices: Vec<String>,
    /// Each vertex's index, by its name.
    pub indices: Arc<FxHashMap<String, usize>>,
    pub successors: Vec<Vec<usize>>,
    /// The vertices as numbers, if every one is a number.
    pub numbers: Option<Vec<i64>>,
}

#[derive(Clone, Debug)]
pub struct Binding {
    pub name: Name,
    pub value: Tree,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    Definition,
    #[default]
    Theorems,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Expect {
    #[default]
    Holds,
    Proved,
    Refuted,
}

/// The cases that a lemma or a table is about.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub variables: Vec<Binding>,
    pub abbreviations: Vec<Binding>,
    /// Each premise, with the number of variables that are bound before it is tried.
    pub premises: Vec<(usize, Tree)>,
    pub basis: Basis,
}

#[derive(Clone, Debug, Default)]
pub struct Lemma {
    pub name: String,
    pub says: Option<String>,
    pub source: Option<String>,
    pub scope: Scope,
    pub claims: Vec<Tree>,
    pub exhaustive: Vec<Binding>,
    pub random: Vec<Binding>,
    pub samples: Option<u64>,
    /// The names under `uses`, which loading resolves.
    pub used_names: Vec<Name>,
    pub expect: Expect,
    pub counterexample: Vec<Binding>,
    pub uses: Vec<Arc<UsedLemma>>,
}

/// An earlier lemma, and the module whose names it sees.
#[derive(Debug)]
pub struct UsedLemma {
    pub lemma: Lemma,
    pub module: Arc<Module>,
}

impl Lemma {
    /// The lemmas that it uses, directly or not. Each comes once, and after those that it uses itself.
    pub fn all_used(&self) -> Vec<&UsedLemma> {
        fn add<'a>(lemma: &'a Lemma, found: &mut Vec<&'a UsedLemma>) {
            for used in &lemma.uses {
                if !found.iter().any(|&earlier| std::ptr::eq(earlier, &**used)) {
                    add(&used.lemma, found);
                    found.push(used);
                }
            }
        }
        let mut found = Vec::new();
        add(self, &mut found);
        found
    }
}

#[derive(Clone, Debug)]
pub struct Table {
    pub name: String,
    pub scope: Scope,
    pub columns: Vec<(String, Tree)>,
    pub is_grid: bool,
}

impl Module {
    pub fn own(&self, name: &str) -> Option<&Arc<Declaration>> {
        self.index.get(name).map(|&index| &self.declarations[index])
    }

    /// The declaration that `name` means here, and the module whose names its body sees.
    pub fn find(self: &Arc<Module>, name: &str) -> Option<(Arc<Declaration>, Arc<Module>)> {
        [self]
            .into_iter()
            .chain(&self.imports)
            .find_map(|module| Some((module.own(name)?.clone(), module.clone())))
    }

    pub fn declare(&mut self, declaration: Declaration) -> Result<(), Diagnostic> {
        let name = &declaration.header.name;
        if self.index.contains_key(&name.text) {
            return Err(
                Diagnostic::at(&name.span, format!("`{}` is defined twice", name.text))
                    .help("rename one of them"),
            );
        }
        self.index
            .insert(name.text.clone(), self.declarations.len());
        self.declarations.push(Arc::new(declaration));
        Ok(())
    }
}

impl Declaration {
    pub fn new(header: Header, body: Body) -> Declaration {
        Declaration {
            header,
            about: None,
            requires: None,
            example: None,
            body,
            theorem: None,
            endings: Endings::default(),
            move_names: Vec::new(),
        }
    }

    pub fn name(&self) -> &str {
        &self.header.name.text
    }

    pub fn span(&self) -> &Span {
        &self.header.name.span
    }

    /// `name` or `name(a, b)`.
    pub fn heading(&self) -> String {
        let parameters: Vec<&str> = self
            .header
            .parameters
            .iter()
            .map(|name| name.text.as_str())
            .collect();
        if parameters.is_empty() {
            self.name().to_owned()
        } else {
            format!("{}({})", self.name(), parameters.join(", "))
        }
    }
}

impl Scope {
    /// The variables that an abbreviation mentions, itself or through other abbreviations.
    pub fn variables_behind(&self, abbreviation: &str) -> Vec<&str> {
        let mut mentioned = FxHashSet::default();
        let mut unread = vec![abbreviation];
        while let Some(name) = unread.pop() {
            if mentioned.insert(name) {
                let abbreviations = self.abbreviations.iter();
                for binding in abbreviations.filter(|each| each.name.text == name) {
                    binding.value.collect_names(&mut unread);
                }
            }
        }
        let names = self.variables.iter().map(|each| each.name.text.as_str());
        names.filter(|name| mentioned.contains(name)).collect()
    }

    /// The scope that the clauses of `EXPR for n in D if c` describe.
    pub fn from_clauses(clauses: Vec<ClauseTree>, basis: Basis) -> Result<Scope, Diagnostic> {
        let mut scope = Scope {
            basis,
            ..Scope::default()
        };
        for clause in clauses {
            match clause {
                ClauseTree::If(premise) => scope.premises.push((scope.variables.len(), premise)),
                ClauseTree::For(names, _) if names.len() > 1 => {
                    let help =
                        "give each variable its own `for`, as in `for a in 0.. for b in 0..`";
                    return Err(Diagnostic::at(
                        &names[1].span,
                        "one `for` takes one variable here",
                    )
                    .help(help));
                }
                ClauseTree::For(mut names, value) => scope.variables.push(Binding {
                    name: names.remove(0),
                    value,
                }),
            }
        }
        Ok(scope)
    }
}
