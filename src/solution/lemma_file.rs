//! Writes solutions as a lemma file that stands alone, with a lemma for each step.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::prover::needs_laws;
use super::{Role, Section, Solution};
use crate::file::{Basis, Declaration, ProvedSketch, file_of_lemmas};
use crate::prove::{Decision, Derivation, GameLaw, Rule};
use crate::typing::{Expr, Statement};

/// A step's word in its lemma's name, and what it says.
fn described(role: &Role) -> (&'static str, String) {
    let (word, says) = match role {
        Role::Falls(rule) | Role::Stays(rule) | Role::Avoids(rule) => {
            let (word, does) = match role {
                Role::Falls(_) => ("falls", "lowers the measure"),
                Role::Stays(_) => ("stays", "stays in the region"),
                _ => ("avoids", "avoids what the law forbids"),
            };
            return (
                word,
                format!("Every move by rule {} {does}.", rule.index + 1),
            );
        }
        Role::Ending => ("ending", "The law is right where play is over."),
        Role::Reaches { smaller: None, .. } | Role::Wins(_) => (
            "wins",
            "In this case, this move is legal and leads to a P-position.",
        ),
        Role::Reaches { .. } => (
            "reaches",
            "In this case, this move is legal and leads to the smaller value.",
        ),
        Role::SomeMoveReaches { smaller: None } => ("wins", "Some move leads to a P-position."),
        Role::SomeMoveReaches { .. } => ("reaches", "Some move leads to the smaller value."),
        Role::Window => ("window", "The values repeat within the window."),
        Role::HasTopDigit => (
            "has-digit",
            "Some part has the top digit of the change in the nim-sum.",
        ),
        Role::LowersTopDigit => (
            "lowers",
            "A part with that digit can be lowered to make the change.",
        ),
        Role::ChangesNimSum => ("changes", "A move in one part changes the nim-sum."),
    };
    (word, says.to_owned())
}

/// Laws that were proved in one induction need each other, so one lemma states them all.
fn with_partners(statement: &Statement, law: &GameLaw, partners: &[GameLaw]) -> Option<Statement> {
    let laws = || [law].into_iter().chain(partners);
    if partners.is_empty() || !laws().all(|each| each.typical.is_numeric()) {
        return None;
    }
    let widest = laws().max_by_key(|each| each.typical.variables.len())?;
    let claim = Expr::all_of(laws().map(|each| each.cases().implies(&each.law)));
    Some(
        widest
            .typical
            .statement(&statement.program, &true.into(), &claim),
    )
}

fn conclusion(derivation: &Derivation) -> Statement {
    let statement = derivation.statement();
    let stated = match derivation.rule() {
        Rule::Induction { law, partners } => with_partners(statement, law, partners),
        _ => None,
    };
    stated.unwrap_or_else(|| statement.clone())
}

#[derive(Default)]
struct Writer {
    lemmas: Vec<ProvedSketch>,
    taken: FxHashSet<String>,
    /// The lemma that states each derivation's conclusion.
    names: FxHashMap<*const Derivation, String>,
}

impl Writer {
    fn add(
        &mut self,
        wanted: &str,
        says: String,
        statement: &Statement,
        basis: Basis,
        uses: &[String],
    ) -> String {
        let numbered = (2..).map(|number| format!("{wanted}-{number}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let name = names.find(|name| self.taken.insert(name.clone()));
        let name = name.expect("there is no end of names");
        let variables = statement.variables.iter();
        let premises = statement.premises.iter();
        let claims = statement.claims.iter();
        self.lemmas.push(ProvedSketch {
            name: name.clone(),
            says,
            basis,
            variables: variables
                .map(|each| (each.name.clone(), statement.print(&each.domain)))
                .collect(),
            premises: premises
                .map(|(_, premise)| statement.print(premise))
                .collect(),
            claims: claims
                .map(|claim| statement.print(&claim.whole()))
                .collect(),
            uses: uses.to_vec(),
        });
        name
    }

    /// A lemma for each step, and then one for the conclusion.
    fn add_section(&mut self, name: &str, section: &Section, basis: Basis) {
        let derivation = &section.derivation;
        let mut uses: Vec<String> = Vec::new();
        for premise in derivation.premises() {
            let stated = self.names.get(&Arc::as_ptr(premise));
            uses.extend(stated.filter(|name| !uses.contains(name)).cloned());
        }
        for step in &section.steps {
            let (word, says) = described(&step.role);
            let (basis, uses) = match step.role {
                Role::Window => (Basis::Theorems, &[][..]),
                _ if needs_laws(&step.statement) => (basis, &uses[..]),
                _ => (basis, &[][..]),
            };
            self.add(
                &format!("{name}-{word}"),
                says,
                &step.statement,
                basis,
                uses,
            );
        }
        let stated = match (derivation.rule(), derivation.decision()) {
            (Rule::Lemma { .. }, _) => uses.pop(),
            (_, Decision::Holds { .. }) => {
                Some(self.add(name, String::new(), &conclusion(derivation), basis, &uses))
            }
            (_, Decision::Vacuous | Decision::Fails { .. }) => None,
        };
        self.names
            .extend(stated.map(|name| (Arc::as_ptr(derivation), name)));
    }

    fn add_solution(&mut self, name: &str, solution: &Solution) {
        let Some((claim, earlier)) = solution.sections.split_last() else {
            return;
        };
        let basis = claim.derivation.statement().basis;
        for (place, section) in earlier.iter().enumerate() {
            self.add_section(&format!("{name}-{}", place + 1), section, basis);
        }
        self.add_section(name, claim, basis);
    }
}

/// Each solution comes with its lemma's name. The error says why they cannot share a file, and what to do.
pub fn lemma_file(solutions: &[(&str, &Solution)]) -> Result<String, String> {
    let mut writer = Writer::default();
    let mut declarations: Vec<Vec<Arc<Declaration>>> = Vec::new();
    let mut library_names = Vec::new();
    for (name, solution) in solutions {
        writer.add_solution(name, solution);
        if let Some(claim) = solution.sections.last() {
            let program = &claim.derivation.statement().program;
            let is_own = |name: &str| program.declarations.iter().any(|own| own.name() == name);
            let games = program.signatures.iter().map(|game| &game.name);
            let functions = program
                .functions
                .iter()
                .filter(|function| !function.is_hidden);
            let names = games.chain(functions.map(|function| &function.name));
            library_names.extend(names.filter(|name| !is_own(name)).cloned());
            declarations.push(program.declarations.clone());
        }
    }
    file_of_lemmas(&declarations.concat(), &library_names, &writer.lemmas)
}
