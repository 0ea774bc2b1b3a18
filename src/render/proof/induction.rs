//! The law of a game, as a model solution: play ends, no move keeps the condition, and from elsewhere this move wins.

use super::{item, mark, paragraph, preliminaries};
use crate::prove::{GameLaw, Method};
use crate::render::derivation::Reach;
use crate::render::mathematics::{Math, Notation, quantifier, row, sentence};
use crate::render::prose::{ListItem, ProseBlock};
use crate::solution::{Move, Plan, Role, Section, Step};
use crate::typing::{Arithmetic, CollectionOp, Convention, Expr, Kind, Op, Program, Target};
use crate::value::{Type, Word};

/// A table of more remainders than this stays one formula.
const MOST_REMAINDER_CASES: usize = 8;
/// What a rule's step shows is left out if it is longer than this, since the sentence above it says as much.
const LONGEST_CONCLUSION: usize = 70;

/// Splits a formula at its `if`s and at a short table of remainders. The first case that applies counts.
fn cases_of(value: &Expr) -> Vec<(Expr, Expr)> {
    if let Kind::If(parts) = &value.kind {
        return [
            vec![(parts[0].clone(), parts[1].clone())],
            cases_of(&parts[2]),
        ]
        .concat();
    }
    if let Some([table, index]) = value.operands_of(Op::Collection(CollectionOp::Index))
        && let Some(entries) = table.operands_of(Op::Collection(CollectionOp::Literal))
        && let Some([_, modulus]) = index.operands_of(Op::Arithmetic(Arithmetic::Remainder))
        && modulus.constant() == Word::try_from(entries.len()).ok()
        && (2..=MOST_REMAINDER_CASES).contains(&entries.len())
    {
        let case = |(remainder, entry): (Word, &Expr)| (index.equals(remainder), entry.clone());
        return (0..).zip(entries).map(case).collect();
    }
    vec![(true.into(), value.clone())]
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
    let name = (!case.name.is_empty()).then(|| {
        row![
            Math::Row(case.name.iter().map(piece).collect()),
            ", and so "
        ]
    });
    row![
        guard(notation, place, &case.when),
        name,
        "move to ",
        notation.part(&case.to)
    ]
}

fn notation<'a>(program: &'a Program, law: &GameLaw) -> Notation<'a> {
    Notation::new(program, &law.typical.variables)
}

/// The cases of the formula for the value, if it is to be listed by cases.
fn listed_value(section: &Section) -> Option<Vec<(Expr, Expr)>> {
    let Plan::Values { value } = &section.plan else {
        return None;
    };
    Some(cases_of(value)).filter(|cases| cases.len() > 1)
}

/// What the law says, and of which positions.
pub fn statement(section: &Section, law: &GameLaw) -> Math {
    let statement = section.derivation.statement();
    let notation = notation(&statement.program, law);
    let position = notation.formula(&law.typical.position);
    let says = match &section.plan {
        Plan::Outcomes { is_p } => match is_p.as_truth() {
            Some(true) => row![position, " is a P-position."],
            Some(false) => row![position, " is not a P-position."],
            None => row![
                position,
                " is a P-position just when ",
                notation.condition(is_p),
                "."
            ],
        },
        Plan::Values { .. } if listed_value(section).is_some() => {
            row![position, " has this value:"]
        }
        Plan::Values { value } => row![position, " has the value ", notation.formula(value), "."],
        Plan::ByTheRule => return sentence(statement),
    };
    let opening = quantifier(statement).map(|cases| row!["For all ", cases, ", "]);
    let is_misere = law.question.convention == Convention::Misere;
    row![opening, is_misere.then(|| "in misère play, ".into()), says]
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

fn avoiding_line(step: &Step) -> Option<Math> {
    let Role::Avoids(rule) = &step.role else {
        return None;
    };
    let notation = Notation::of(&step.statement);
    let shown = notation.condition(&step.statement.claims[0].conclusion);
    let shown = (shown.plain().len() <= LONGEST_CONCLUSION).then(|| row![": here ", shown]);
    Some(row![
        "to ",
        preliminaries::rule(&notation, &rule.clauses, &rule.option),
        shown
    ])
}

fn strategy_line((place, step): (usize, &Step)) -> Option<Math> {
    match &step.role {
        Role::Reaches { case, .. } | Role::Wins(case) => {
            Some(move_line(&Notation::of(&step.statement), place, case))
        }
        _ => None,
    }
}

/// "For each w below its value, some move …", or the like for outcomes.
fn reaching(smaller: Option<&Target>, which: &str, target: &str, has_ending: bool) -> Math {
    let goes_on = if has_ending {
        " where play goes on"
    } else {
        ""
    };
    match smaller {
        Some(smaller) => {
            let name = Math::Variable(smaller.name.clone());
            row![
                "For each ",
                name.clone(),
                format!(" below the position's value{goes_on}, {which} leads to the value "),
                name
            ]
        }
        None => format!("From any other position{goes_on}, {which} leads to {target}").into(),
    }
}

/// One numbered step, for a run of steps that have the same role. `None` if another sentence says it.
fn explained(section: &Section, steps: &[Step], is_closed: bool) -> Option<ListItem> {
    let first = &steps[0];
    let has_ending = section
        .steps
        .iter()
        .any(|step| matches!(step.role, Role::Ending));
    let target = if is_closed {
        "such a position"
    } else {
        "such a position, or to another P-position"
    };
    let stated = || Vec::from_iter(steps.iter().map(|step| sentence(&step.statement)));
    let moves = || Vec::from_iter(steps.iter().enumerate().filter_map(strategy_line));
    let (text, lines): (Math, Vec<Math>) = match &first.role {
        Role::Falls(_) | Role::Stays(_) | Role::Window => return None,
        Role::Ending => ("Where play is over, the statement gives the right result".into(), stated()),
        Role::Avoids(_) => {
            let text = match section.plan {
                Plan::Outcomes { .. } => format!("No move from such a position leads to {target}"),
                Plan::Values { .. } => "No move leads to the position's own value".to_owned(),
                Plan::ByTheRule => return Some(listed("These moves are ruled out".into(), steps, stated())),
            };
            (text.into(), steps.iter().filter_map(avoiding_line).collect())
        }
        Role::Reaches { smaller, .. } => (reaching(smaller.as_ref(), "this move is legal, and", target, has_ending), moves()),
        Role::SomeMoveReaches { smaller } => (reaching(smaller.as_ref(), "some move", target, has_ending), Vec::new()),
        Role::Wins(_) => ("In particular, where the value is not 0, this move leads to the value 0 and wins".into(), moves()),
        Role::HasTopDigit => (
            "Take a smaller value, and the highest binary digit in which it differs from the nim-sum. Some part has that digit".into(),
            stated(),
        ),
        Role::LowersTopDigit => (
            "Flip in that part every digit in which the two differ. That lowers it, so it is a move, and it gives the smaller value".into(),
            stated(),
        ),
        Role::ChangesNimSum => (
            "A move changes the value of just one part, so it changes the nim-sum".into(),
            stated(),
        ),
    };
    Some(listed(text, steps, lines))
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

fn explained_steps(section: &Section, is_closed: bool) -> Vec<ListItem> {
    let role = |step: &Step| std::mem::discriminant(&step.role);
    let runs = section.steps.chunk_by(|one, next| role(one) == role(next));
    runs.filter_map(|steps| explained(section, steps, is_closed))
        .collect()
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
        listed_value(section)?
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
                .map(|each| sentence(&each.statement(program)))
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
