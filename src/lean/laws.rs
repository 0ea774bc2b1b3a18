//! Takes from a derivation the laws that a statement needs, and writes each with a fixed script that proves it anew.
//!
//! Only guesses cross over: a region, a measure, a law, the end of a window.

use std::sync::Arc;

use super::computing::Computer;
use super::fragment::{Fragment, Question};
use super::needs::Need;
use super::operators::has_endings;
use super::term::{Exported, Term, lean_type};
use super::writer::{Scope, Writer};
use crate::base::width::narrow;
use crate::base::words::joined;
use crate::prove::{Derivation, GameLaw, Rule, Scale, Window};
use crate::typing::{Clause, Convention, Expr, GameOp, Kind, Op, Program, Target};
use crate::value::{D, Native, Type, Word};

/// Automata for a longer table take Lean too long.
const LONGEST_TABLE: usize = 600;

/// The laws of one induction, or a window.
#[derive(Clone)]
enum Step<'a> {
    Induction(Vec<&'a GameLaw>),
    Window(&'a Window, Option<&'a GameLaw>),
}

/// The theorems that a tactic is given.
#[derive(Clone, Default)]
struct Facts(Vec<String>);

pub struct Laws<'a, 'w> {
    writer: &'w mut Writer<'a>,
    computer: &'w mut Computer<'a>,
    /// Each after those that it rests on.
    steps: Vec<Step<'a>>,
    written: Vec<Option<Facts>>,
}

impl Facts {
    fn add(&mut self, names: impl IntoIterator<Item = String>) {
        for name in names {
            if !self.0.contains(&name) {
                self.0.push(name);
            }
        }
    }

    fn listed(&self) -> String {
        format!("[{}]", self.0.join(", "))
    }
}

/// A family of positions, and what play from it lowers.
struct Family {
    variables: Vec<Target>,
    position: Expr,
    region: Expr,
    measure: Vec<Expr>,
}

impl Family {
    fn of(law: &GameLaw) -> Family {
        Family {
            variables: law.typical.variables.clone(),
            position: law.typical.position.clone(),
            region: law.cases(),
            measure: law.measure.clone(),
        }
    }
}

fn summands(position: &Expr) -> Vec<&Expr> {
    match position.operands_of(Op::Game(GameOp::Add)) {
        Some(parts) => parts.iter().flat_map(summands).collect(),
        None => vec![position],
    }
}

/// Whether the typical position, or argument, becomes the other when its variables are given values.
fn covers(typical: &Expr, other: &Expr) -> bool {
    let are_covered = |own: &[Expr], others: &[Expr]| {
        own.len() == others.len() && own.iter().zip(others).all(|(a, b)| covers(a, b))
    };
    match (&typical.kind, &other.kind) {
        (Kind::Slot(_), _) => true,
        (Kind::Make(one, own), Kind::Make(same, others)) => one == same && are_covered(own, others),
        (Kind::Op(one, own), Kind::Op(same, others)) => one == same && are_covered(own, others),
        (own, other) => own == other,
    }
}

/// The subtraction set, if it is a heap of the library's subtraction game.
fn takes_of<'e>(program: &Program, position: &'e Expr) -> Option<&'e Expr> {
    let Kind::Make(game, arguments) = &position.kind else {
        return None;
    };
    let native = program.signatures[game.0 as usize].native;
    arguments
        .first()
        .filter(|_| native == Some(Native::Subtraction))
}

fn name_of(program: &Program, position: &Expr) -> String {
    let name = |part: &Expr| match part.kind {
        Kind::Make(game, _) => program.signatures[game.0 as usize].name.as_str(),
        _ => "G",
    };
    joined(summands(position).into_iter().map(name), "_plus_")
}

impl<'a, 'w> Laws<'a, 'w> {
    pub fn new(
        writer: &'w mut Writer<'a>,
        computer: &'w mut Computer<'a>,
        proof: &'a Arc<Derivation>,
    ) -> Laws<'a, 'w> {
        let step = |derivation: &'a Arc<Derivation>| match derivation.rule() {
            Rule::Induction { law, partners } => {
                let mut laws = Vec::from_iter(partners.iter().chain([law]));
                // Each partner has a derivation of its own, and all must give one theorem.
                laws.sort_by_key(|law| writer.program.print(&law.law, &law.typical.variables));
                Some(Step::Induction(laws))
            }
            Rule::Window { window, law } => Some(Step::Window(window, law.as_ref())),
            _ => None,
        };
        let steps: Vec<Step<'a>> = proof.steps().into_iter().filter_map(step).collect();
        Laws {
            writer,
            computer,
            written: vec![None; steps.len()],
            steps,
        }
    }

    /// The tactic that proves the condition, once the laws that it needs are in the file.
    pub fn script_for(&mut self, condition: &Expr) -> Exported<String> {
        let mut fragment = Fragment::new(self.writer.program, self.computer);
        fragment.scalar(condition)?;
        let questions = fragment.questions;
        let facts = self.answers(&questions, self.steps.len())?;
        Ok(format!("arithmetic {}", facts.listed()))
    }

    /// The facts that the steps `before` this one give. That step's own laws are its hypothesis.
    fn answers(&mut self, questions: &[Question], before: usize) -> Exported<Facts> {
        let mut facts = Facts::default();
        for question in questions {
            let reads_endings = question.is_of_outcome && has_endings(self.writer.program);
            if question.convention == Convention::Misere || reads_endings {
                self.answer(question, before, &mut facts)?;
                continue;
            }
            for part in summands(&question.position) {
                let Kind::Make(game, _) = part.kind else {
                    continue;
                };
                if self.writer.program.signatures[game.0 as usize].native == Some(Native::Nim) {
                    facts.add(["is_nim.ends", "is_nim.grundy"].map(str::to_owned));
                } else {
                    let position = part.clone();
                    self.answer(
                        &Question {
                            position,
                            ..*question
                        },
                        before,
                        &mut facts,
                    )?;
                }
            }
        }
        Ok(facts)
    }

    fn answer(&mut self, question: &Question, before: usize, facts: &mut Facts) -> Exported<()> {
        let is_in_a_step = before < self.steps.len();
        let mut has_law = is_in_a_step && self.speaks_of(before, question);
        for index in 0..before {
            if self.speaks_of(index, question) {
                facts.add(self.step(index)?.0);
                has_law = true;
            }
        }
        // A law may be silent at a position that mexcheck simply solved.
        if question.position.free_slots().is_empty() && !(has_law && is_in_a_step) {
            match self.computed(question) {
                Ok(fact) => facts.add([fact]),
                Err(reason) if !has_law => return Err(reason),
                Err(_) => {}
            }
        } else if !has_law {
            let game = name_of(self.writer.program, &question.position);
            return Err(format!(
                "what it says of `{game}` was not proved by induction on numbers, nor by a window"
            ));
        }
        Ok(())
    }

    fn speaks_of(&mut self, index: usize, question: &Question) -> bool {
        let program = self.writer.program;
        let mut fits = |typical: &Expr, convention: Convention, is_of_outcome: bool| {
            // Only without endings is an outcome known by a value.
            let is_alike = is_of_outcome == question.is_of_outcome || !has_endings(program);
            let forms = Fragment::new(program, self.computer).positions(typical);
            let is_covered = forms.is_ok_and(|forms| covers(&forms[0], &question.position));
            convention == question.convention && is_alike && is_covered
        };
        match &self.steps[index] {
            Step::Window(window, _) => fits(&window.position, Convention::Normal, false),
            Step::Induction(laws) => laws.iter().any(|law| {
                let is_of_outcome = law.question.scale == Scale::Outcome;
                fits(
                    &law.typical.position,
                    law.question.convention,
                    is_of_outcome,
                )
            }),
        }
    }

    /// Writes with these variables bound, and no others.
    fn with_variables<T>(
        &mut self,
        variables: &[Target],
        write: impl FnOnce(&mut Writer<'a>, &[String]) -> Exported<T>,
    ) -> Exported<T> {
        self.writer.nested(|writer| {
            writer.scope = Scope::default();
            let names: Vec<String> = variables.iter().map(|each| writer.bind(each)).collect();
            write(writer, &names)
        })
    }

    /// The value of one position.
    fn computed(&mut self, question: &Question) -> Exported<String> {
        let Question {
            position,
            convention,
            ..
        } = question;
        self.computer
            .afford(&[Need::Ends(position.clone(), *convention)])?;
        let asked = if question.is_of_outcome && has_endings(self.writer.program) {
            position.outcome(*convention)
        } else {
            position.grundy(*convention)
        };
        let found = Expr::made(
            Kind::Constant(self.computer.scalar(&asked)?),
            asked.ty.clone(),
        );
        let statement = self.with_variables(&[], |writer, _| {
            let ends = writer.about_play("Ends", position)?;
            Ok(ends.and(&writer.term(&asked.equals(found))?).text)
        })?;
        let name = name_of(self.writer.program, position) + "_computed";
        Ok(self
            .writer
            .file
            .law(&name, statement, "by\n  compute".to_owned()))
    }

    fn step(&mut self, index: usize) -> Exported<Facts> {
        if let Some(facts) = &self.written[index] {
            return Ok(facts.clone());
        }
        let facts = match self.steps[index].clone() {
            Step::Induction(laws) => self.induction(index, &laws)?,
            Step::Window(window, law) => self.window(window, law)?,
        };
        self.written[index] = Some(facts.clone());
        Ok(facts)
    }

    /// Checks that the step of an induction on the family is arithmetic, and gives what it asks about.
    fn questions_of_step(
        &mut self,
        family: &Family,
        law: &Expr,
        asked: (Convention, bool),
    ) -> Exported<Vec<Question>> {
        let mut fragment = Fragment::new(self.writer.program, self.computer);
        if family.variables.iter().any(|each| each.ty.item().is_some()) {
            let game = name_of(self.writer.program, &family.position);
            return Err(format!(
                "its proof is by induction on `{game}` with a list of any length"
            ));
        }
        for part in family.measure.iter().chain([&family.region, law]) {
            fragment.scalar(part)?;
        }
        let mut ask =
            |fragment: &mut Fragment<'_, '_>, option: &Expr| fragment.ask(option, asked.0, asked.1);
        fragment.each_option(&family.position, &mut ask)?;
        Ok(fragment.questions)
    }

    /// Writes `∀ …, region → claim`, and the function that gives the position and the measure.
    fn claim_on(
        &mut self,
        family: &Family,
        claim: impl FnOnce(&mut Writer<'a>) -> Exported<Term>,
    ) -> Exported<(Term, String)> {
        self.with_variables(&family.variables, |writer, names| {
            let mut statement = claim(writer)?;
            if family.region.as_truth() != Some(true) {
                statement = writer.term(&family.region)?.implies(&statement);
            }
            let measure = Expr::list(family.measure.clone(), Type::Number);
            let (position, measure) = (
                writer.value(&family.position)?,
                writer.typed_value(&measure)?,
            );
            let mut descent = format!("({}, {})", position.text, measure.text);
            for (name, variable) in names.iter().zip(&family.variables).rev() {
                let ty = lean_type(&variable.ty)?;
                statement = if variable.ty == Type::Number {
                    let is_natural = writer.term(&Expr::from(0).at_most(variable.read()))?;
                    statement.for_all(name, &ty, &is_natural, " ")
                } else {
                    statement.under(&format!("∀ {name} : {}, ", ty.text))
                };
                descent = format!("fun {name} : {} => {descent}", ty.text);
            }
            Ok((statement, descent))
        })
    }

    fn by_induction(
        &mut self,
        name: &str,
        rule: &str,
        claims: Vec<(Term, String)>,
        facts: &Facts,
    ) -> String {
        let (statements, descents): (Vec<Term>, Vec<String>) = claims.into_iter().unzip();
        let statement = Term::all_of(&statements, "\n    ").text;
        let (descents, facts) = (descents.join(", "), facts.listed());
        let proof = format!("by\n  induction_on_play {rule} [{descents}] using {facts}");
        self.writer.file.law(name, statement, proof)
    }

    fn ends(&mut self, families: &[Family], facts: &Facts) -> Exported<String> {
        let mut claims = Vec::new();
        for family in families {
            claims
                .push(self.claim_on(family, |writer| writer.about_play("Ends", &family.position))?);
        }
        let name = name_of(self.writer.program, &families[0].position) + "_ends";
        Ok(self.by_induction(&name, "ending_of_play", claims, facts))
    }

    /// mexcheck takes it for granted that a game with no `draws` is never drawn.
    fn without_draws(&self, law: &GameLaw) -> Expr {
        let (program, position) = (self.writer.program, &law.typical.position);
        let can_draw = |expr: &Expr| matches!(expr.kind, Kind::Make(game, _) if program.games[game.0 as usize].endings.draws.is_some());
        let reads_endings = has_endings(program) && law.question.scale == Scale::Outcome;
        if !reads_endings || program.leads_to(position, &can_draw) {
            return law.law.clone();
        }
        let is_drawn = position
            .outcome(Convention::Normal)
            .equals(Expr::outcome_constant(D));
        is_drawn.opposite().and(&law.law)
    }

    fn induction(&mut self, index: usize, laws: &[&GameLaw]) -> Exported<Facts> {
        let convention = laws[0].question.convention;
        let is_of_outcome = laws[0].question.scale == Scale::Outcome;
        let families: Vec<Family> = laws.iter().map(|law| Family::of(law)).collect();
        let (mut questions, mut claims) = (Vec::new(), Vec::new());
        for (family, law) in families.iter().zip(laws) {
            let law = self.without_draws(law);
            questions.extend(self.questions_of_step(family, &law, (convention, is_of_outcome))?);
            claims.push(self.claim_on(family, |writer| writer.term(&law))?);
        }
        let mut facts = self.answers(&questions, index)?;
        let ends = self.ends(&families, &facts)?;
        facts.add([ends.clone()]);
        let rule = match (convention, is_of_outcome) {
            (Convention::Normal, true) if has_endings(self.writer.program) => "rule_with_endings",
            (Convention::Normal, true) => "outcome_rule",
            (Convention::Normal, false) => "mex_rule",
            (Convention::Misere, true) => "misere_outcome_rule",
            (Convention::Misere, false) => "misere_mex_rule",
        };
        let name = name_of(self.writer.program, &families[0].position) + "_law";
        Ok(Facts(vec![
            ends,
            self.by_induction(&name, rule, claims, &facts),
        ]))
    }

    fn window(&mut self, window: &Window, law: Option<&GameLaw>) -> Exported<Facts> {
        let game = name_of(self.writer.program, &window.position);
        let values = window
            .values
            .as_ref()
            .filter(|values| values.len() <= LONGEST_TABLE);
        let values = values.ok_or(format!(
            "`{game}` has over {LONGEST_TABLE} values before it repeats"
        ))?;
        if law.is_some_and(|law| law.cases().as_truth() != Some(true)) {
            return Err(format!(
                "the period of `{game}` holds only of some of its heaps"
            ));
        }
        let heap = Target::new("n", 0, Type::Number);
        let mut forms =
            Fragment::new(self.writer.program, self.computer).positions(&window.position)?;
        let family = Family {
            position: forms.remove(0),
            region: true.into(),
            measure: vec![heap.read()],
            variables: vec![heap.clone()],
        };
        self.questions_of_step(&family, &true.into(), (Convention::Normal, false))?;
        let [start, period, end]: [Word; 3] = [
            window.found.preperiod,
            window.found.period,
            window.found.window_end,
        ]
        .map(narrow);
        let computed = Clause::For(vec![heap], Expr::range(0, Some((end + period).into())));
        self.computer
            .afford(&[Need::Under(computed, vec![Need::ends(&family.position)])])?;

        let ends = self.ends(std::slice::from_ref(&family), &Facts::default())?;
        let (statement, proof) = self.with_variables(&family.variables, |writer, names| {
            let (n, position) = (&names[0], writer.value(&family.position)?.text);
            let table = format!(
                "item [{}] (inFirstPeriod {start} {period} {n})",
                joined(values, ", ")
            );
            let heaps = format!("(fun {n} => Game.{position})");
            let options_match = match takes_of(writer.program, &family.position) {
                Some(takes) => {
                    let takes = writer.value(takes)?.text;
                    format!("subtraction_matches {takes} (fun _ => rfl) (by compute)")
                }
                None => "by arithmetic []".to_owned(),
            };
            Ok((
                format!("∀ {n} : Int, 0 ≤ {n} → grundy ({position}) = {table}"),
                format!("\n  by_window {heaps} {end} {ends} (by compute) ({options_match})"),
            ))
        })?;
        let law = self
            .writer
            .file
            .law(&format!("{game}_period"), statement, proof);
        Ok(Facts(vec![ends, law]))
    }
}
