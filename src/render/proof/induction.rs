//! The law of a game, as a model solution: play ends, no move keeps the condition, and from elsewhere this move wins.

use std::sync::Arc;

use super::{item, mark, paragraph, preliminaries};
use crate::prove::{GameLaw, Method, Rule};
use crate::render::derivation::Reach;
use crate::render::mathematics::{Math, Notation, quantifier, row};
use crate::render::prose::{ListItem, ProseBlock};
use crate::solution::{Move, Plan, Role, Section, Step};
use crate::typing::{Arithmetic, CollectionOp, Convention, Expr, Kind, Op, Program, Target};
use crate::value::{Type, Word};

/// A table of more remainders than this stays one formula.
const MOST_REMAINDER_CASES: usize = 8;
/// What a rule's step shows is left out if it is longer than this, since the sentence above it says as much.
const LONGEST_CONCLUSION: usize = 70;
/// A game's `requires` of more nodes than this is not spelled out.
const LARGEST_REQUIREMENT: usize = 12;

/// Splits a formula at its `if`s and at a short table of remainders. The first case that applies counts.
fn cases_of(value: &Expr) -> Vec<(Expr, Expr)> {
    if let Kind::If(parts) = &value.kind {
        return [
            vec![(parts[0].clone(), parts[1].clone())],
            cases_of(&parts[2]),
        ]
        .concat();
    }
    let mut lookups = value.descendants().into_iter();
    // Inside a loop, a table may read a variable that means nothing outside.
    let binds = |expr: &Expr| matches!(expr.kind, Kind::Fold(..) | Kind::Let(..));
    let found = lookups
        .find_map(as_lookup)
        .filter(|_| !value.contains(&binds));
    let Some((lookup, index, entries)) = found else {
        return vec![(true.into(), value.clone())];
    };
    let case = |(remainder, entry): (Word, &Expr)| {
        let with_entry = value.replaced(lookup, entry);
        (
            index.equals(remainder),
            with_entry.rewritten(&mut without_signed_addend),
        )
    };
    (0..).zip(entries).map(case).collect()
}

/// A short table that has an entry for each remainder of a variable: the whole, the remainder, and the entries.
fn as_lookup(expr: &Expr) -> Option<(&Expr, &Expr, &[Expr])> {
    let sides = expr.operands_of(Op::Collection(CollectionOp::Index))?;
    let entries = sides[0].operands_of(Op::Collection(CollectionOp::Literal))?;
    let division = sides[1].operands_of(Op::Arithmetic(Arithmetic::Remainder))?;
    let is_whole = division[1].constant() == Word::try_from(entries.len()).ok();
    let is_short = (2..=MOST_REMAINDER_CASES).contains(&entries.len());
    (is_whole && is_short).then_some((expr, &sides[1], entries))
}

/// `n` for `n + 0`, and `n - 1` for `n + -1`.
fn without_signed_addend(expr: Expr) -> Expr {
    let Some([left, right]) = expr.operands_of(Op::Arithmetic(Arithmetic::Add)) else {
        return expr;
    };
    match right.constant().and_then(Word::checked_neg) {
        Some(0) => left.clone(),
        Some(taken @ 1..) => left.minus(taken),
        _ => expr,
    }
}

/// "if …, ", "else if …, " or "otherwise ", for the case at this place. A lone case that always applies needs none.
fn guard(notation: &Notation<'_>, place: usize, when: &Expr) -> Option<Math> {
    match (place, when.as_truth() == Some(true)) {
        (0, true) => None,
        (_, true) => Some("otherwise, ".into()),
        (0, false) => Some(row!["if ", notation.condition(when), ", "]),
        (_, false) => Some(row!["else if ", notation.condition(when), ", "]),
    }
}

fn move_line(notation: &Notation<'_>, place: usize, case: &Move) -> Math {
    let piece = |piece: &Expr| match &piece.kind {
        Kind::Text(words) => Math::Words(words.to_string()),
        _ => notation.part(piece),
    };
    // A name need not be a verb, so it is quoted.
    let lead: Math = if case.name.is_empty() {
        "move to ".into()
    } else {
        let name = Math::Row(case.name.iter().map(piece).collect());
        row!["play “", name, "”, which leaves "]
    };
    row![
        guard(notation, place, &case.when),
        lead,
        notation.part(&case.to)
    ]
}

fn notation<'a>(program: &'a Program, law: &GameLaw) -> Notation<'a> {
    Notation::new(program, &law.typical.variables)
}

/// The cases of the formula for the value, if it is to be listed by cases.
fn listed_value(plan: &Plan) -> Option<Vec<(Expr, Expr)>> {
    let Plan::Values { value } = plan else {
        return None;
    };
    Some(cases_of(value)).filter(|cases| cases.len() > 1)
}

/// "For all n ≥ 0 such that …, ": the positions of which a law speaks.
fn for_its_positions(program: &Arc<Program>, law: &GameLaw) -> Option<Math> {
    let typical = &law.typical;
    let cases = if typical.requires.node_count() <= LARGEST_REQUIREMENT {
        quantifier(&law.statement(program))?
    } else {
        let in_region = quantifier(&typical.statement(program, &law.region, &law.law))?;
        let position = notation(program, law).formula(&typical.position);
        row![in_region, " for which ", position, " is a position"]
    };
    Some(row!["For all ", cases, ", "])
}

/// What a law says, and of which positions.
fn law_in_words(program: &Arc<Program>, law: &GameLaw, plan: &Plan) -> Math {
    let notation = notation(program, law);
    let opening = for_its_positions(program, law);
    let (value, is_p) = match plan {
        Plan::Values { value } => (Some(value), None),
        Plan::Outcomes { is_p } => (None, Some(is_p)),
        Plan::ByTheRule if law.is_of_positions() => (law.value(), law.is_p()),
        Plan::ByTheRule => (None, None),
    };
    let says = match (value, is_p) {
        (Some(_), _) if listed_value(plan).is_some() => " has this value:".into(),
        (Some(value), _) => row![" has the value ", notation.formula(value), "."],
        (None, Some(is_p)) => match is_p.as_truth() {
            Some(true) => " is a P-position.".into(),
            Some(false) => " is not a P-position.".into(),
            None => row![" is a P-position just when ", notation.condition(is_p), "."],
        },
        (None, None) => return row![opening, notation.formula(&law.law), "."],
    };
    let is_misere = law.question.convention == Convention::Misere;
    let convention = is_misere.then(|| "in misère play, ".into());
    row![
        opening,
        convention,
        notation.formula(&law.typical.position),
        says
    ]
}

pub fn statement(section: &Section, law: &GameLaw) -> Math {
    law_in_words(&section.derivation.statement().program, law, &section.plan)
}

fn measure(notation: &Notation<'_>, measure: &[Expr]) -> Math {
    let place = |place: &Expr| match place.operands_of(Op::Collection(CollectionOp::Reversed)) {
        Some(list) => row![
            "the last item of ",
            notation.part(&list[0]),
            " that it changes"
        ],
        None if place.ty == Type::Number => notation.part(place),
        None => row![
            "the first item of ",
            notation.part(place),
            " that it changes"
        ],
    };
    Math::joined(measure.iter().map(place), ", or keeps that and lowers ")
}

/// Why play ends. The kernel checks each summand of each option, unless an earlier law covers it.
fn termination(section: &Section, law: &GameLaw, partners: &[GameLaw]) -> ListItem {
    let program = &section.derivation.statement().program;
    let reach = Reach::of(&section.derivation, law);
    let is_everywhere = law.region.as_truth() == Some(true);
    let exception = reach
        .leaves
        .then(|| ", unless it leads to a position that is settled already".into());
    let mut lines = Vec::new();
    let falls = if law.measure.is_empty() {
        row!["there is no move", exception]
    } else if partners.is_empty() {
        let stays = (!is_everywhere).then(|| "keeps to these positions, and ".into());
        let lowered = measure(&notation(program, law), &law.measure);
        row!["every move ", stays, "lowers ", lowered, exception]
    } else {
        let line = |law: &GameLaw| {
            let notation = notation(program, law);
            let places = law.measure.iter().map(|place| notation.part(place));
            row![
                notation.formula(&law.typical.position),
                " measures ",
                Math::joined(places, ", then ")
            ]
        };
        lines.extend([law].into_iter().chain(partners).map(line));
        row![
            "every move keeps to these positions, and lowers the measure in dictionary order",
            exception
        ]
    };
    let parts = reach
        .splits
        .then(|| " Where a move leaves a sum, this holds of each part.".into());
    ListItem {
        text: row!["Play ends: ", falls, mark(Method::Automata), ".", parts],
        lines,
    }
}

/// The two steps that lower a nim-sum s to t: some number h in it has the top digit of s ⊕ t, and h can be lowered.
fn lowering_nim_sum(section: &Section) -> [Math; 2] {
    let statement = section.derivation.statement();
    let taken: Vec<String> = statement
        .variables
        .iter()
        .map(|each| each.name.clone())
        .collect();
    let named = |name: &str| Math::Variable(statement.program.free_name(name, &taken));
    let [sum, smaller, number] = ["s", "t", "h"].map(named);
    let (opening, change, target) = match section.plan {
        Plan::Outcomes { .. } => (
            row![
                "In any other position, the nim-sum ",
                sum.clone(),
                " is not 0."
            ],
            sum,
            Math::number(0),
        ),
        Plan::Values { .. } | Plan::ByTheRule => (
            row![
                "Call the nim-sum ",
                sum.clone(),
                ", and take any ",
                smaller.clone(),
                Math::infix("<"),
                sum.clone(),
                "."
            ],
            row![sum, Math::infix("⊕"), smaller.clone()],
            smaller,
        ),
    };
    let lowered = row![number.clone(), Math::infix("⊕"), change.clone()];
    [
        row![
            opening,
            " Some term ",
            number.clone(),
            " of the nim-sum has a 1 at the top binary digit of ",
            change
        ],
        row![
            "Then ",
            lowered.clone(),
            Math::infix("<"),
            number.clone(),
            ". So some move lowers ",
            number,
            " to ",
            lowered,
            ", and that makes the nim-sum ",
            target
        ],
    ]
}

/// What a run of steps with the same role shows, in words. `None` if another sentence says it.
fn in_words(section: &Section, role: &Role, is_closed: bool) -> Option<Math> {
    let is_ending = |step: &Step| matches!(step.role, Role::Ending);
    let goes_on = match section.steps.iter().any(is_ending) {
        true => " where play goes on",
        false => "",
    };
    let target = match is_closed {
        true => "such a position",
        false => "such a position, or to another P-position",
    };
    let reaching = |smaller: &Option<Target>, which: &str| match smaller {
        Some(smaller) => {
            let name = Math::Variable(smaller.name.clone());
            let rest =
                format!(" below the value of a position{goes_on}, {which} leads to the value ");
            row!["For each ", name.clone(), rest, name]
        }
        None => format!("From any other position{goes_on}, {which} leads to {target}").into(),
    };
    let is_window = matches!(section.derivation.rule(), Rule::Window { .. });
    let words = match (role, &section.plan) {
        (Role::Falls(_) | Role::Stays(_) | Role::Window, _) => return None,
        (Role::Reaches { smaller, .. }, _) => return Some(reaching(smaller, "this move")),
        (Role::SomeMoveReaches { smaller }, _) => return Some(reaching(smaller, "some move")),
        (Role::Avoids(_), Plan::Outcomes { .. }) if is_closed => {
            "No move leads from one such position to another"
        }
        (Role::Avoids(_), Plan::Outcomes { .. }) => {
            "No move leads from one such position to another, or to any other P-position"
        }
        (Role::Avoids(_), _) => "No move leads to the position's own value",
        (Role::Ending, _) => {
            "Where play is over, the statement gives the result that the rules name"
        }
        (Role::Wins(_), plan) if is_window || matches!(plan, Plan::Values { .. }) => {
            &format!("From any of these positions{goes_on} whose value is not 0, this move wins")
        }
        (Role::Wins(_), _) => {
            &format!("From a position{goes_on} that the statement shows to be N, this move wins")
        }
        (Role::HasTopDigit, _) => {
            let [has_digit, _] = lowering_nim_sum(section);
            return Some(has_digit);
        }
        (Role::LowersTopDigit, _) => {
            let [_, lowers] = lowering_nim_sum(section);
            return Some(lowers);
        }
        (Role::ChangesNimSum, _) => {
            "A move changes the value of just one part, so it changes the nim-sum"
        }
    };
    Some(words.into())
}

/// The line under a numbered step, for the statement at this place of its run.
fn line_of(section: &Section, place: usize, step: &Step) -> Option<Math> {
    let notation = Notation::of(&step.statement);
    match &step.role {
        Role::Avoids(rule) => {
            let conclusion = &step.statement.claims[0].conclusion;
            let is_never_made =
                matches!(&section.plan, Plan::Outcomes { is_p } if is_p.opposite() == *conclusion);
            let shown = match notation.condition(conclusion) {
                _ if is_never_made => Some(": no such position has this move".into()),
                shown if shown.plain().len() <= LONGEST_CONCLUSION => Some(row![": then ", shown]),
                _ => None,
            };
            Some(row![
                "to ",
                preliminaries::rule(&notation, &rule.clauses, &rule.option),
                shown
            ])
        }
        Role::Reaches { case, .. } | Role::Wins(case) => Some(move_line(&notation, place, case)),
        Role::Ending
        | Role::HasTopDigit
        | Role::LowersTopDigit
        | Role::ChangesNimSum
        | Role::Falls(_)
        | Role::Stays(_)
        | Role::Window
        | Role::SomeMoveReaches { .. } => None,
    }
}

fn listed(text: Math, steps: &[Step], lines: Vec<Math>) -> ListItem {
    let method = steps[0].method;
    let how = if steps.iter().all(|step| step.method == method) {
        mark(method)
    } else {
        " (checked)"
    };
    let stop = if lines.is_empty() { "." } else { ":" };
    ListItem {
        text: row![text, how, stop],
        lines,
    }
}

/// A numbered step for each run of the section's steps that have one role.
pub fn explained_steps(section: &Section, is_closed: bool) -> Vec<ListItem> {
    let role = |step: &Step| std::mem::discriminant(&step.role);
    let explained = |steps: &[Step]| {
        let lines = steps
            .iter()
            .enumerate()
            .filter_map(|(place, step)| line_of(section, place, step));
        Some(listed(
            in_words(section, &steps[0].role, is_closed)?,
            steps,
            lines.collect(),
        ))
    };
    let runs = section.steps.chunk_by(|one, next| role(one) == role(next));
    runs.filter_map(explained).collect()
}

fn value_by_cases(section: &Section, law: &GameLaw) -> Option<ProseBlock> {
    let notation = notation(&section.derivation.statement().program, law);
    let line = |(place, (when, value)): (usize, &(Expr, Expr))| {
        row![
            guard(&notation, place, when),
            "it is ",
            notation.formula(value)
        ]
    };
    Some(ProseBlock::Lines(
        listed_value(&section.plan)?
            .iter()
            .enumerate()
            .map(line)
            .collect(),
    ))
}

fn defining_rule(law: &GameLaw) -> &'static str {
    match (law.question.is_outcome(), law.question.convention) {
        (true, Convention::Normal) => "the rule for outcomes",
        (true, Convention::Misere) => "the rule for misère outcomes",
        (false, Convention::Normal) => "the mex rule",
        (false, Convention::Misere) => "the misère mex rule",
    }
}

fn conclusion(section: &Section, basis: Option<Math>) -> ProseBlock {
    let text = match section.plan {
        Plan::Outcomes { .. } => "So by induction on play, these are just the P-positions.",
        Plan::Values { .. } => {
            "So that value is the mex of the options' values, and by induction it is right."
        }
        Plan::ByTheRule => "So it holds by induction.",
    };
    paragraph(row![
        text,
        basis.map(|basis| row![" This uses ", basis, "."])
    ])
}

pub fn on_play(
    section: &Section,
    law: &GameLaw,
    partners: &[GameLaw],
    basis: Option<Math>,
) -> Vec<ProseBlock> {
    let program = &section.derivation.statement().program;
    let mut blocks = Vec::from_iter(value_by_cases(section, law));
    if !partners.is_empty() {
        blocks.push(paragraph(
            "Play leads to other positions, so one induction proves these too:".into(),
        ));
        blocks.push(ProseBlock::Lines(
            partners
                .iter()
                .map(|each| law_in_words(program, each, &Plan::ByTheRule))
                .collect(),
        ));
    }
    let is_closed = partners.is_empty() && !Reach::of(&section.derivation, law).is_open();
    let mut steps = vec![termination(section, law, partners)];
    if let Plan::ByTheRule = section.plan {
        steps.push(item(row![
            "Suppose that it holds of every such position that play can reach from this one. Then by ",
            defining_rule(law),
            " it holds of this one too",
            mark(Method::Automata),
            "."
        ]));
    }
    steps.extend(explained_steps(section, is_closed));
    blocks.extend([ProseBlock::Steps(steps), conclusion(section, basis)]);
    blocks
}

/// An induction on the options of any games, or on the calls of a definition.
pub fn on_structure(section: &Section, law: &GameLaw, basis: Option<Math>) -> Vec<ProseBlock> {
    let notation = notation(&section.derivation.statement().program, law);
    let is_definition = matches!(law.typical.position.kind, Kind::Call(..));
    let (hypothesis, rule) = if is_definition {
        let has_games = law
            .typical
            .variables
            .iter()
            .any(|each| each.ty == Type::Position);
        let games = has_games.then(|| "is on a smaller game".into());
        let numbers =
            (!law.measure.is_empty()).then(|| row!["lowers ", measure(&notation, &law.measure)]);
        let descent = Math::joined(games.into_iter().chain(numbers), ", or ");
        let text = row![
            "Each call that the definition makes of itself ",
            descent,
            ". So suppose that the statement holds of those calls."
        ];
        (text, "the definition")
    } else {
        let text = "A move in a sum is a move in one part, and games end. So suppose that the statement holds of every option.";
        (text.into(), defining_rule(law))
    };
    let mut steps = vec![item(hypothesis)];
    steps.extend(explained_steps(section, true));
    if let Plan::ByTheRule = section.plan {
        steps.push(item(row![
            "Then by ",
            rule,
            " it holds here too",
            mark(Method::Automata),
            "."
        ]));
    }
    let cases = value_by_cases(section, law);
    cases
        .into_iter()
        .chain([ProseBlock::Steps(steps), conclusion(section, basis)])
        .collect()
}
