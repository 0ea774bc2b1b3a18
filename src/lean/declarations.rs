//! The games, definitions and laws of one Lean file. Each lemma is typed on its own, so they are merged as they come.

use std::ops::Range;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};

use super::names;
use super::needs::{Need, Needs, each_of};
use super::sugar::unsugared;
use super::term::{Binding, Exported, Term, lean_type};
use super::writer::{Scope, Writer};
use crate::base::width::narrow;
use crate::base::words::joined;
use crate::file::Graph;
use crate::solve::OctalCode;
use crate::typing::{Clause, Expr, Fold, FunctionId, Kind, Loop, Program, Rules, Target};
use crate::value::{D, GameId, N, Native, P, Type, Word};

/// A game's name, its types, and where its rules stand.
type Identity = (String, Vec<Type>, (usize, Range<usize>));

/// Lemmas may type a game differently. They share it only if they also agree on every game that its rules lead to.
type GameKey = (Identity, Vec<Identity>);

fn identity_of(program: &Program, game: GameId) -> Identity {
    let signature = &program.signatures[game.0 as usize];
    let origin = match &program.games[game.0 as usize].rules {
        Rules::Moves(rules) => rules.first().map(|(_, span)| span.identity()),
        Rules::Graph(graph) => Some((Arc::as_ptr(graph) as usize, 0..0)),
        Rules::Foreign(_) => None,
    };
    let types = signature.parameters.clone();
    (signature.name.clone(), types, origin.unwrap_or_default())
}

fn key_of(program: &Program, game: GameId) -> GameKey {
    let start = Expr::position(game, Vec::new());
    let is_reached = |other: &GameId| {
        let makes_it = |expr: &Expr| matches!(expr.kind, Kind::Make(made, _) if made == *other);
        program.leads_to(&start, &makes_it)
    };
    let games = (0..program.games.len()).map(|index| GameId(narrow(index)));
    let reached = games.filter(is_reached);
    let mut reached = Vec::from_iter(reached.map(|other| identity_of(program, other)));
    reached.sort_by(|one, other| one.0.cmp(&other.0));
    (identity_of(program, game), reached)
}

#[derive(Clone, Default)]
pub struct Game {
    pub name: String,
    pub about: Option<String>,
    /// Each with its type.
    pub parameters: Vec<(String, String)>,
    pub moves: Vec<Term>,
    pub is_legal: Vec<Term>,
    pub ending: Option<String>,
    /// `None` if it has other arguments than numbers and lists of them.
    pub state: Option<String>,
    pub is_nim: bool,
}

#[derive(Clone)]
pub struct Definition {
    pub name: String,
    /// Whether it must come after the rules.
    pub asks_about_play: bool,
    is_unordered: bool,
}

#[derive(Default)]
pub struct Declarations {
    names: IndexSet<String>,
    pub games: IndexMap<GameKey, Game>,
    /// By the user's name, and all that follows it in Lean.
    pub definitions: IndexMap<(String, String), (Definition, &'static str)>,
    /// The name and the proof of each law, by its statement.
    pub laws: IndexMap<String, (String, String)>,
    pub has_state: bool,
    /// Whether the lemma that is being written may meet a sum, or a game that is given by its options.
    pub has_compound_positions: bool,
}

impl Declarations {
    pub fn claim_name(&mut self, wanted: &str) -> String {
        let name = names::global(wanted, |name| self.names.contains(name));
        self.names.insert(name.clone());
        name
    }

    /// Leaves nothing behind of an attempt that fails.
    pub fn attempt<T>(&mut self, declare: impl FnOnce(&mut Self) -> Exported<T>) -> Exported<T> {
        let (names, games) = (self.names.len(), self.games.len());
        let (definitions, laws) = (self.definitions.len(), self.laws.len());
        let has_state = self.has_state;
        declare(self).inspect_err(|_| {
            self.names.truncate(names);
            self.games.truncate(games);
            self.definitions.truncate(definitions);
            self.laws.truncate(laws);
            self.has_state = has_state;
        })
    }

    /// The name of the theorem that has this statement.
    pub fn law(&mut self, wanted: &str, statement: String, proof: String) -> String {
        if let Some((name, _)) = self.laws.get(&statement) {
            return name.clone();
        }
        let name = self.claim_name(wanted);
        self.laws.insert(statement, (name.clone(), proof));
        name
    }
}

fn parameters_of(program: &Program, game: GameId) -> Vec<Target> {
    let names = &program.games[game.0 as usize].parameter_names;
    let target = |(slot, ty): (usize, &Type)| {
        let name = names.get(slot).map_or("vertex", String::as_str);
        Target::new(name, slot, ty.clone())
    };
    let signature = &program.signatures[game.0 as usize];
    let mut types = signature.parameters.clone();
    // Lean's kernel is slow with strings, so an octal code is the list of its digits.
    if signature.native == Some(Native::Octal) {
        types[0] = Type::list(Type::Number);
    }
    types.iter().enumerate().map(target).collect()
}

fn vertices_of(graph: &Graph) -> Vec<Expr> {
    let text = |name: &String| Expr::made(Kind::Text(name.as_str().into()), Type::Text);
    match &graph.numbers {
        Some(numbers) => numbers.iter().copied().map(Expr::from).collect(),
        None => graph.vertices.iter().map(text).collect(),
    }
}

/// A game's move rules. A graph has one for each edge.
pub fn rules_of(program: &Program, game: GameId) -> Exported<Vec<Loop>> {
    let graph = match &program.games[game.0 as usize].rules {
        Rules::Moves(rules) => return Ok(rules.iter().map(|(rule, _)| rule.clone()).collect()),
        Rules::Foreign(_) => return Err("one of its games is written in Rust".to_owned()),
        Rules::Graph(graph) => graph,
    };
    let vertices = vertices_of(graph);
    let here = parameters_of(program, game)[0].read();
    let edge = |from: &Expr, to: usize| Loop {
        clauses: vec![Clause::If(here.equals(from))],
        element: Expr::position(game, vec![vertices[to].clone()]),
    };
    let edges = vertices.iter().zip(&graph.successors);
    let edges = edges.flat_map(|(from, ends)| ends.iter().map(move |&to| edge(from, to)));
    Ok(edges.collect())
}

/// That no number in it is negative.
fn all_natural(value: &Expr) -> Expr {
    match &value.ty {
        Type::Number => Expr::from(0).at_most(value),
        ty if *ty.innermost() == Type::Number => {
            let (each, item) = each_of(value);
            Expr::for_all(&[each], all_natural(&item))
        }
        _ => true.into(),
    }
}

/// Conditions under which a position exists, and its rules run without a fault.
pub struct Legality {
    pub needs: Vec<Need>,
    /// Whether they ask more than mexcheck does, of a loop that may stop early.
    pub may_be_stricter: bool,
}

pub fn legality(program: &Program, game: GameId) -> Exported<Legality> {
    use Need::Holds;
    let typed = &program.games[game.0 as usize];
    let mut finder = Needs::new(program);
    let mut needs = Vec::new();
    for parameter in parameters_of(program, game) {
        let is_natural = all_natural(&parameter.read());
        needs.extend(is_natural.conjuncts().into_iter().cloned().map(Holds));
        finder.assume_natural(parameter.slot);
        if let Rules::Graph(graph) = &typed.rules {
            let vertices = Expr::list(vertices_of(graph), parameter.ty.clone());
            needs.push(Holds(parameter.read().is_in(vertices)));
        }
    }
    if let Some(requires) = &typed.requires {
        for part in requires.conjuncts() {
            // An `all` that holds has run to its end.
            needs.extend(match &part.kind {
                Kind::Fold(Fold::All, looped) => finder.of_loop(Fold::All, looped)?,
                _ => finder.of(part)?,
            });
        }
        needs.push(Holds(requires.clone()));
    }
    if let (Some(wins), Some(loses)) = (&typed.endings.wins, &typed.endings.loses) {
        needs.push(Holds(wins.and(loses).opposite()));
    }
    for rule in rules_of(program, game)? {
        needs.extend(finder.of_loop(Fold::List, &rule)?);
    }
    let is_users = program.signatures[game.0 as usize].native.is_none();
    Ok(Legality {
        needs,
        may_be_stricter: is_users && finder.has_passed_an_exit,
    })
}

/// The numbers of a position of the game, as `state` lists them: its arguments, each as a list.
pub fn state_parts(program: &Program, game: GameId, arguments: &[Expr]) -> Option<Vec<Expr>> {
    let native = program.signatures[game.0 as usize].native;
    let of_the_rules = usize::from(native.is_some_and(Native::has_rule_argument));
    let listed = |argument: &Expr| match (&argument.ty, argument.ty.item()) {
        (Type::Number, _) => Some(Expr::list([argument.clone()], Type::Number)),
        (_, Some(Type::Number | Type::Never)) => Some(argument.clone()),
        _ => None,
    };
    arguments[of_the_rules..].iter().map(listed).collect()
}

impl Writer<'_> {
    /// Writes with no variable bound, and says whether the result needs the rules of the games.
    fn apart<T>(&mut self, write: impl FnOnce(&mut Self) -> Exported<T>) -> Exported<(T, bool)> {
        let asked_before = std::mem::take(&mut self.asks_about_play);
        let written = self.nested(|writer| {
            writer.scope = Scope::default();
            write(writer)
        });
        let asks = std::mem::replace(&mut self.asks_about_play, asked_before);
        Ok((written?, asks))
    }

    fn bind_all(&mut self, targets: &[Target]) -> Exported<Vec<(String, String)>> {
        let typed = |target: &Target| Ok((self.bind(target), lean_type(&target.ty)?.text));
        targets.iter().map(typed).collect()
    }

    pub fn declare_state(&mut self) -> Exported<()> {
        for index in 0..self.program.games.len() {
            let game = GameId(narrow(index));
            let arguments = parameters_of(self.program, game);
            let arguments: Vec<Expr> = arguments.iter().map(Target::read).collect();
            if state_parts(self.program, game, &arguments).is_none() {
                return Err(
                    "it takes the `state` of a position that holds more than numbers".into(),
                );
            }
        }
        self.file.has_state = true;
        Ok(())
    }

    pub fn position(&mut self, game: GameId, arguments: &[Expr]) -> Exported<Term> {
        let mut arguments = arguments.to_vec();
        if self.program.signatures[game.0 as usize].native == Some(Native::Octal)
            && let Kind::Text(code) = unsugared(&arguments[0])
                .unwrap_or(arguments[0].clone())
                .kind
            && let Ok(code) = OctalCode::parse(&code)
        {
            let digits = code.digits.iter().map(|&digit| Word::from(digit).into());
            arguments[0] = Expr::list(Vec::from_iter(digits), Type::Number);
        }
        Ok(Term::call(&self.game(game)?, self.values(&arguments)?))
    }

    /// The game's name in Lean.
    fn game(&mut self, game: GameId) -> Exported<String> {
        if let Some(name) = self.games.get(&game) {
            return Ok(name.clone());
        }
        let name = self.declare_game(game)?;
        self.games.insert(game, name.clone());
        Ok(name)
    }

    /// Adds the game to the file, unless it is there already.
    fn declare_game(&mut self, game: GameId) -> Exported<String> {
        let signature = &self.program.signatures[game.0 as usize];
        let key = key_of(self.program, game);
        if let Some(declared) = self.file.games.get(&key) {
            return Ok(declared.name.clone());
        }
        // Its rules lead to itself, so it needs its name first.
        let name = self.file.claim_name(&signature.name);
        let named = Game {
            name: name.clone(),
            ..Game::default()
        };
        self.file.games.insert(key.clone(), named);
        let (declared, asks_about_play) = self.apart(|writer| writer.rules(game, &name))?;
        if asks_about_play {
            return Err(format!("the rules of `{}` ask about play", signature.name));
        }
        self.file.games.insert(key, declared);
        Ok(name)
    }

    fn rules(&mut self, game: GameId, name: &str) -> Exported<Game> {
        let program = self.program;
        let signature = &program.signatures[game.0 as usize];
        let targets = parameters_of(program, game);
        let parameters = self.bind_all(&targets)?;
        let mut moves = Vec::new();
        for rule in rules_of(program, game)? {
            moves.push(self.nested(|writer| writer.comprehension(&rule, Self::items))?);
        }
        let arguments: Vec<Expr> = targets.iter().map(Target::read).collect();
        let state = match state_parts(program, game, &arguments) {
            Some(parts) => Some(concatenated(&self.values(&parts)?, " ")),
            None => None,
        };
        let mut declared = program.declarations.iter();
        let declared = declared.find(|each| each.header.name.text == signature.name);
        Ok(Game {
            name: name.to_owned(),
            about: declared.and_then(|each| each.about.clone()),
            parameters,
            moves,
            is_legal: self.conditions(&legality(program, game)?.needs)?,
            ending: self.ending(game)?,
            state,
            is_nim: signature.native == Some(Native::Nim),
        })
    }

    /// The result for a player with no move, unless it is always a loss.
    fn ending(&mut self, game: GameId) -> Exported<Option<String>> {
        let endings = &self.program.games[game.0 as usize].endings;
        if !endings.has_other_results() {
            return Ok(None);
        }
        let mut result = Expr::outcome_constant(P);
        for (condition, outcome) in [(&endings.draws, D), (&endings.loses, P), (&endings.wins, N)] {
            if let Some(condition) = condition {
                result = condition.select(Expr::outcome_constant(outcome), result);
            }
        }
        Ok(Some(self.term(&result)?.text))
    }

    pub fn call(&mut self, id: FunctionId, arguments: &[Expr]) -> Exported<Term> {
        if let Some((_, name)) = self.scope.abbreviations.iter().find(|own| own.0 == id) {
            return Ok(name.clone());
        }
        let function = &self.program.functions[id.0];
        if function.is_recursive {
            return Err(format!("the definition `{}` is recursive", function.name));
        }
        // A `where` that no statement binds, or a helper of the library, has no name to keep.
        if function.is_hidden {
            return self.term(&function.body.applied(arguments));
        }
        let definition = match self.definitions.get(&id) {
            Some(known) => known.clone(),
            None => self.define(id)?,
        };
        self.asks_about_play |= definition.asks_about_play;
        let call = Term::call(&definition.name, self.values(arguments)?);
        Ok(call.unordered_if(definition.is_unordered))
    }

    fn define(&mut self, id: FunctionId) -> Exported<Definition> {
        let function = &self.program.functions[id.0];
        let named = function.parameter_names.iter().zip(&function.parameters);
        let target =
            |(slot, (name, ty)): (usize, (&String, &Type))| Target::new(name, slot, ty.clone());
        let targets: Vec<Target> = named.enumerate().map(target).collect();
        let ((parameters, body), asks_about_play) =
            self.apart(|writer| Ok((writer.bind_all(&targets)?, writer.term(&function.body)?)))?;
        // Lean looks inside an `abbrev` for how to decide it.
        let (keyword, result) = match &function.body.ty {
            Type::Truth => ("abbrev", "Prop".to_owned()),
            ty => ("def", lean_type(ty)?.text),
        };
        let rest = format!("{} : {result} :=\n  {}", binders(&parameters), body.text);
        let key = (function.name.clone(), rest);
        if !self.file.definitions.contains_key(&key) {
            let definition = Definition {
                name: self.file.claim_name(&function.name),
                asks_about_play,
                is_unordered: body.is_unordered,
            };
            self.file
                .definitions
                .insert(key.clone(), (definition, keyword));
        }
        let definition = self.file.definitions[&key].0.clone();
        self.definitions.insert(id, definition.clone());
        Ok(definition)
    }
}

/// ` (a : Int) (b : Int)`
pub fn binders(parameters: &[(String, String)]) -> String {
    joined(
        parameters
            .iter()
            .map(|(name, ty)| format!(" ({name} : {ty})")),
        "",
    )
}

/// The lists joined by `++`, with this after each sign.
pub fn concatenated(lists: &[Term], gap: &str) -> String {
    match lists {
        [] => "[]".to_owned(),
        _ => joined(
            lists.iter().map(|list| list.above(Binding::Sum)),
            &format!(" ++{gap}"),
        ),
    }
}
