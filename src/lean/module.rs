//! The text of the Lean file for one lemma file: games, definitions, shared steps, and then the theorems.

use super::declarations::{Declarations, Game, binders, concatenated};
use super::names::{comment_text, doc_comment};
use super::term::Term;
use super::theorem::Theorem;
use crate::base::words::joined;
use crate::file::LemmaFile;

pub const ROOT: &str = "Certificate";

const LAWS_HEADING: &str =
    "/-! ## Steps of the proofs. The theorems mean the same without them. -/\n";

impl Game {
    /// `.name a b`
    fn pattern(&self) -> String {
        let arguments = self.parameters.iter().map(|(name, _)| format!(" {name}"));
        format!(".{}{}", self.name, joined(arguments, ""))
    }
}

/// A function on the games, by cases.
fn by_cases(games: &[&Game], header: &str, case: impl Fn(&Game) -> String) -> String {
    if games.is_empty() {
        return format!("def {header} := nofun\n");
    }
    let line = |game: &&Game| format!("  | {} => {}\n", game.pattern(), case(game));
    format!("def {header}\n{}", joined(games.iter().map(line), ""))
}

fn positions(games: &[&Game]) -> Vec<String> {
    let constructor = |game: &&Game| format!("  | {}{}\n", game.name, binders(&game.parameters));
    let constructors = joined(games.iter().map(constructor), "");
    let maker = |game: &&Game| {
        let about = doc_comment(game.about.as_deref());
        let (name, parameters) = (&game.name, binders(&game.parameters));
        format!(
            "{about}abbrev {name}{parameters} : Position Game := .named ({})\n",
            game.pattern()
        )
    };
    let names = format!("inductive Game\n{constructors}  deriving DecidableEq, Ord\n");
    [names].into_iter().chain(games.iter().map(maker)).collect()
}

fn state(games: &[&Game]) -> String {
    let case = |game: &&Game| {
        let numbers = game.state.as_deref().unwrap_or("[]");
        format!("  | .named ({}) => {numbers}\n", game.pattern())
    };
    let compound = "  | .sum G H => state G ++ state H\n  | .game _ => []\n";
    let cases = joined(games.iter().map(case), "");
    format!("def state : Position Game → List Int\n{cases}{compound}")
}

fn rules(games: &[&Game]) -> Vec<String> {
    let next_line = "\n      ";
    let moves = by_cases(games, "moves : Game → List (Position Game)", |game| {
        concatenated(&game.moves, next_line)
    });
    let is_legal = by_cases(games, "IsLegal : Game → Prop", |game| {
        Term::all_of(&game.is_legal, next_line).text
    });
    let mut blocks = vec![moves, is_legal];
    let mut fields = "moves, IsLegal".to_owned();
    if games.iter().any(|game| game.ending.is_some()) {
        let ending = |game: &Game| game.ending.clone().unwrap_or("P".to_owned());
        blocks.push(by_cases(games, "ending : Game → Outcome", ending));
        fields += ", ending";
    }
    blocks.push(format!("instance : Rules Game := {{ {fields} }}\n"));
    blocks
}

/// What lets the tactics use the library's nim theorem.
fn nim_theorem(nim: &Game) -> String {
    let name = &nim.name;
    format!(
        "theorem is_nim : IsNim Game.{name} := ⟨fun _ => rfl, fun _ => .rfl⟩\n\
         @[spelling high] theorem nim_options : type_of% is_nim.options := is_nim.options\n\
         set_option match.ignoreUnusedAlts true in\n\
         instance : Theorems Game := ⟨fun name => if let .{name} heaps := name then is_nim.value heaps else none⟩\n"
    )
}

fn theorem_text(name: &str, statement: &str, proof: &str) -> String {
    let gap = if proof.starts_with('\n') { "" } else { " " };
    format!("theorem {name} :\n    {statement} :={gap}{proof}\n")
}

/// A lemma's theorem, with its name in the file and what the lemma says.
pub struct Named<'a> {
    pub name: String,
    pub says: Option<&'a str>,
    pub theorem: &'a Theorem,
}

impl Declarations {
    fn definitions(&self, ask_about_play: bool) -> impl Iterator<Item = String> {
        let chosen = self.definitions.iter();
        let chosen = chosen.filter(move |(_, (own, _))| own.asks_about_play == ask_about_play);
        chosen.map(|((_, rest), (own, keyword))| format!("{keyword} {}{rest}\n", own.name))
    }

    /// Has `arithmetic` unfold all that the file defines, and lets `compute` run it.
    fn spelling(&self) -> String {
        let games = self.games.values().map(|game| game.name.as_str());
        let definitions = self.definitions.values().map(|(own, _)| own.name.as_str());
        let mut names = Vec::from_iter(games.chain(definitions).chain(["moves", "IsLegal"]));
        let has_ending = self.games.values().any(|game| game.ending.is_some());
        names.extend(has_ending.then_some("ending"));
        names.extend(self.has_state.then_some("state"));
        let decidable = "instance : DecidableRules Game := by decide_legality IsLegal";
        format!("attribute [spelling] {}\n{decidable}\n", names.join(" "))
    }

    fn blocks(&self) -> Vec<String> {
        let games: Vec<&Game> = self.games.values().collect();
        let mut blocks = positions(&games);
        blocks.extend(self.has_state.then(|| state(&games)));
        blocks.extend(self.definitions(false));
        blocks.extend(rules(&games));
        blocks.extend(self.definitions(true));
        blocks.extend([LAWS_HEADING.to_owned(), self.spelling()]);
        blocks.extend(
            games
                .iter()
                .find(|game| game.is_nim)
                .map(|nim| nim_theorem(nim)),
        );
        let laws = self.laws.iter();
        blocks.extend(laws.map(|(statement, (name, proof))| theorem_text(name, statement, proof)));
        blocks
    }
}

/// `left_out` has the name and the reason of each lemma that has no theorem.
pub fn module_text(
    module: &str,
    file: &LemmaFile,
    declarations: &Declarations,
    theorems: &[Named<'_>],
    left_out: &[(&str, &str)],
) -> String {
    let title = comment_text(file.title.as_ref().unwrap_or(&file.path));
    let mut blocks = vec![
        "import Mexcheck\n".to_owned(),
        format!("/-! # {title} -/\n"),
        format!("namespace {ROOT}.{module}\nopen Mexcheck\n"),
    ];
    if !theorems.is_empty() {
        blocks.extend(declarations.blocks());
        blocks.push("/-! ## The lemmas -/\n".to_owned());
    }
    for Named {
        name,
        says,
        theorem,
    } in theorems
    {
        let text = theorem_text(name, &theorem.statement, &theorem.proof);
        blocks.push(format!(
            "{}{text}#assert_axioms {name}\n",
            doc_comment(*says)
        ));
    }
    if !left_out.is_empty() {
        let line = |(name, reason): &(&str, &str)| {
            format!("* {}\n", comment_text(&format!("{name}: {reason}")))
        };
        let lines = joined(left_out.iter().map(line), "");
        blocks.push(format!(
            "/-!\n## Lemmas that have no theorem here\n\n{lines}-/\n"
        ));
    }
    blocks.push(format!("end {ROOT}.{module}\n"));
    blocks.join("\n")
}
