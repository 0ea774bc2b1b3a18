//! The working of an answer key, as prose and as JSON.

use serde_json::{Value, json};

use super::mathematics::{Math, Notation, row};
use super::prose::{Piece, ProseBlock};
use super::ranges::position_with_ranges;
use crate::base::words::{counted, with_article};
use crate::explore::{
    AnswerKey, AppliedLaw, Authority, Balance, Change, HeapTable, Joint, Method, Sought, Step,
    Worked,
};
use crate::typing::{Comparison, Convention, Expr, GameOp, Kind, Op, Program, Target};
use crate::value::{N, P, Type, Word, outcome_name};

const MOST_LINES: usize = 40;
/// Of more parts than this, those that have no winning move go unmentioned.
const MOST_IDLE_PARTS: usize = 6;
/// A longer table of values is set in rows of ten.
const LONGEST_ROW: usize = 16;

const FUSION: &str = "By the fusion principle, the vertices of a cycle may be fused into one, and its edges become loops:";
const COLON: &str = "By the colon principle, the branches at a vertex may be replaced by one stalk, whose length is \
    their nim-sum. An edge adds 1 to the stalk above it";

fn paragraph(text: Math) -> ProseBlock {
    ProseBlock::Paragraph(vec![Piece::Math(text)])
}

pub(super) fn position(text: &str) -> Math {
    Math::value(&position_with_ranges(text))
}

fn lines(mut lines: Vec<Math>) -> ProseBlock {
    if lines.len() > MOST_LINES {
        let hidden = lines.drain(MOST_LINES - 2..lines.len() - 1).count();
        let gap = format!("… and {}, and then", counted(hidden as u64, "more line"));
        lines.insert(MOST_LINES - 2, gap.into());
    }
    ProseBlock::Calculation(lines)
}

/// Of `grundy(G)` or `outcome(G)`: G, and the word for its convention.
fn as_question(expr: &Expr) -> Option<(&Expr, &'static str)> {
    match &expr.kind {
        Kind::Op(Op::Game(GameOp::Grundy(convention) | GameOp::Outcome(convention)), of) => {
            let is_misere = *convention == Convention::Misere;
            Some((&of[0], if is_misere { "misère " } else { "" }))
        }
        _ => None,
    }
}

fn as_equation(expr: &Expr) -> Option<[&Expr; 2]> {
    let sides = expr.operands_of(Op::Compare(Comparison::Equal))?;
    Some([&sides[0], &sides[1]])
}

/// Of `outcome(G) == P`: G, the word for its convention, and P.
fn as_outcome(expr: &Expr) -> Option<(&Expr, &'static str, Word)> {
    let [question, outcome] = as_equation(expr).filter(|sides| sides[0].ty == Type::Outcome)?;
    let (subject, convention) = as_question(question)?;
    Some((subject, convention, outcome.constant()?))
}

fn kind_of_position(convention: &str, outcome: Word) -> String {
    let takes_an = convention.is_empty() && outcome == N;
    let article = if takes_an { "an" } else { "a" };
    format!("{article} {convention}{}-position", outcome_name(outcome))
}

struct Writer<'a> {
    program: &'a Program,
    /// For expressions with no variables.
    closed: Notation<'a>,
}

impl<'a> Writer<'a> {
    fn new(program: &'a Program) -> Writer<'a> {
        let closed = Notation::new(program, &[]);
        Writer { program, closed }
    }

    /// A condition on a position's value or outcome, in words where it has one of the usual forms.
    fn claim(&self, claim: &Expr, notation: &Notation<'_>) -> Math {
        let is = |subject: &Expr, verb: &str, convention: &str, outcome: Word| {
            let kind = kind_of_position(convention, outcome);
            row![notation.formula(subject), format!(" {verb} {kind}")]
        };
        if let Some((subject, convention, outcome)) = as_outcome(claim) {
            return is(subject, "is", convention, outcome);
        }
        let Some([left, right]) = as_equation(claim) else {
            return notation.formula(claim);
        };
        if let Some((subject, convention, outcome)) = as_outcome(left) {
            return match right.as_truth() {
                Some(true) => is(subject, "is", convention, outcome),
                Some(false) if self.program.has_draws => is(subject, "is not", convention, outcome),
                Some(false) => is(subject, "is", convention, if outcome == P { N } else { P }),
                None => {
                    let kind = is(subject, "is", convention, outcome);
                    row![kind, " exactly when ", notation.formula(right)]
                }
            };
        }
        match as_question(left).filter(|_| left.ty == Type::Number) {
            Some((subject, convention)) => {
                let [subject, value] = [subject, right].map(|side| notation.formula(side));
                row![subject, format!(" has {convention}value "), value]
            }
            None => notation.formula(claim),
        }
    }

    fn values(&self, bindings: &[(Target, Expr)]) -> Math {
        let named = bindings.iter().filter(|own| !own.0.name.is_empty());
        let each = named.map(|(variable, value)| {
            let name = Math::Variable(variable.name.clone());
            row![name, Math::infix("="), self.closed.formula(value)]
        });
        Math::listed(each, "and")
    }

    fn equalities(&self, forms: &[Expr]) -> Math {
        let forms = forms.iter().map(|form| self.closed.part(form));
        Math::joined(forms, Math::infix("="))
    }

    fn step(&self, step: &Step) -> Math {
        let has_case = step.case.iter().any(|own| !own.0.name.is_empty());
        let case = has_case.then(|| row!["for ", self.values(&step.case), ": "]);
        let truth = step.forms.last().and_then(Expr::as_truth);
        let Some(truth) = truth else {
            return row![case, self.equalities(&step.forms)];
        };
        let tests = step.forms[..step.forms.len() - 1].iter();
        let tests = Math::joined(tests.map(|test| self.closed.part(test)), ", that is, ");
        row![case, tests, format!(" is {truth}")]
    }

    fn steps(&self, steps: &[Step]) -> Math {
        Math::joined(steps.iter().map(|step| self.step(step)), ", ")
    }

    fn law(&self, law: &AppliedLaw, is_stated: bool) -> Vec<ProseBlock> {
        let variables = Vec::from_iter(law.bindings.iter().map(|own| own.0.clone()));
        let authority = match &law.authority {
            Authority::Theorem(name) => with_article(name).into(),
            Authority::Lemma(name) => row!["the proved lemma ", Math::Code(name.clone())],
        };
        let values = (!variables.is_empty()).then(|| self.values(&law.bindings));
        let opening = if is_stated {
            let values = values.map(|values| row![", with ", values]);
            row!["By ", authority, " again", values, ":"]
        } else {
            let statement = self.claim(&law.statement, &self.closed.with(&variables));
            let values = values.map(|values| row![" Here ", values, ":"]);
            row!["By ", authority, ", ", statement, ".", values]
        };
        let conclusion = row!["So ", self.claim(&law.conclusion, &self.closed), "."];
        // In a loop, a line that comes again belongs to another case.
        let has_cases = law.steps.iter().any(|step| !step.case.is_empty());
        let mut steps: Vec<Math> = Vec::new();
        for step in law.steps.iter().map(|step| self.step(step)) {
            if has_cases || !steps.contains(&step) {
                steps.push(step);
            }
        }
        steps.push(conclusion);
        vec![paragraph(opening), lines(steps)]
    }

    /// The values of a heap game, under the sentence that says what they are.
    fn table(&self, table: &HeapTable) -> Vec<ProseBlock> {
        let heap = Target::new("n", 0, Type::Number);
        let game = self.closed.with(&[heap]).formula(&table.game);
        let n = || Math::Variable("n".to_owned());
        let ending = if table.values.is_empty() { "." } else { ":" };
        let (opening, heading) = match &table.period {
            Some(found) => {
                let start = row![
                    " for ",
                    n(),
                    Math::infix("≥"),
                    Math::number(found.preperiod)
                ];
                let start = (found.preperiod > 0).then_some(start);
                let period = format!(" have period {}", found.period);
                let opening = row!["The values of ", game, period, start, ending];
                (opening, format!("n mod {}", found.period))
            }
            None => (
                row!["By the mex rule, the values of ", game, " begin:"],
                "n".to_owned(),
            ),
        };
        let is_long = table.values.len() > LONGEST_ROW;
        let width = if is_long { 10 } else { table.values.len() };
        let labelled = |label: String, cells: Vec<String>| [vec![label], cells].concat();
        let mut rows = vec![labelled(
            heading,
            (0..width).map(|n| n.to_string()).collect(),
        )];
        for (place, values) in table.values.chunks(width.max(1)).enumerate() {
            let label = if is_long {
                format!("{} +", place * width)
            } else {
                "value".to_owned()
            };
            rows.push(labelled(label, values.iter().map(u32::to_string).collect()));
        }
        let grid = (width > 0).then_some(ProseBlock::Grid(rows));
        [paragraph(opening)].into_iter().chain(grid).collect()
    }

    fn look_up(&self, text: &str, table: &HeapTable) -> ProseBlock {
        let value = row![position(text), format!(" has value {}.", table.value)];
        paragraph(match &table.period {
            Some(found) => row!["Since ", self.steps(&found.remainder), ", ", value],
            None => row!["So ", value],
        })
    }

    fn hackenbush(&self, text: &str, joints: &[Joint], is_stated: bool) -> Vec<ProseBlock> {
        let listed = |vertices: &[Word]| {
            Math::listed(vertices.iter().map(|own| own.to_string().into()), "and")
        };
        let name = |joint: &Joint| match joint.vertices.contains(&0) {
            true => "the ground".to_owned(),
            false => format!("vertex {}", joint.vertices[0]),
        };
        let fusion = |joint: &Joint| {
            let (vertices, loops) = (listed(&joint.vertices), joint.loops);
            row![
                "fuse ",
                vertices,
                format!(" into {}, which gets {loops} loops", name(joint))
            ]
        };
        let colon = |joint: &Joint| {
            let loops = (joint.loops > 0).then(|| counted(joint.loops as u64, "loop").into());
            let noun = if joint.above.len() == 1 {
                "the edge"
            } else {
                "the edges"
            };
            let edges = (!joint.above.is_empty()).then(|| row![noun, " to ", listed(&joint.above)]);
            let load = Math::joined(loops.into_iter().chain(edges), " and ");
            let step = self.step(joint.step.as_ref()?);
            Some(row![format!("at {}, with ", name(joint)), load, ": ", step])
        };
        let fused = joints.iter().filter(|joint| joint.vertices.len() > 1);
        let fused: Vec<Math> = fused.map(fusion).collect();
        let value = joints.last().map_or(0, |ground| ground.value);
        let conclusion = row!["So ", position(text), format!(" has value {value}.")];
        let colons = joints.iter().filter_map(colon).chain([conclusion]);
        if is_stated {
            let all = fused.into_iter().chain(colons).collect();
            return vec![paragraph("In the same way:".into()), lines(all)];
        }
        let mut blocks = Vec::new();
        if !fused.is_empty() {
            blocks.extend([paragraph(FUSION.into()), lines(fused)]);
        }
        let has_loops = joints.iter().any(|joint| joint.loops > 0);
        let loops = has_loops.then(|| Math::from(", and loops cancel in pairs"));
        blocks.push(paragraph(row![COLON, loops, ". From the top down:"]));
        blocks.push(lines(colons.collect()));
        blocks
    }

    /// `earlier` has been written already, so its laws and tables are not given again.
    fn worked(&self, worked: &Worked, earlier: &[&Worked]) -> Vec<ProseBlock> {
        let mut methods = earlier.iter().map(|own| &own.method);
        match &worked.method {
            Method::Law(law) => {
                let is_same = |old: &Method| matches!(old, Method::Law(old) if old.statement == law.statement);
                self.law(law, methods.any(is_same))
            }
            Method::Heap(table) => {
                let covers = |old: &Method| {
                    matches!(old, Method::Heap(old) if old.game == table.game
                        && old.period.is_some() == table.period.is_some()
                        && old.values.len() >= table.values.len())
                };
                let mut blocks = if methods.any(covers) {
                    Vec::new()
                } else {
                    self.table(table)
                };
                blocks.push(self.look_up(&worked.position, table));
                blocks
            }
            Method::Hackenbush(joints) => {
                let is_stated = methods.any(|old| matches!(old, Method::Hackenbush(_)));
                self.hackenbush(&worked.position, joints, is_stated)
            }
        }
    }

    fn all_worked(&self, worked: &[Worked], earlier: &[Worked]) -> Vec<ProseBlock> {
        let all: Vec<&Worked> = earlier.iter().chain(worked).collect();
        let places = earlier.len()..all.len();
        places
            .flat_map(|place| self.worked(all[place], &all[..place]))
            .collect()
    }

    fn change(&self, change: &Change) -> Math {
        let Change { value, target, .. } = change;
        let advice = match (change.part.as_deref().map(position), &change.option) {
            (None, _) if target < value => format!(", so lower {value} to {target}").into(),
            (None, _) => {
                format!(", which is more than {value}, so that heap has no winning move").into()
            }
            (Some(part), Sought::Found(found)) => row![
                ", so move ",
                part,
                format!(" to an option of value {target}, such as "),
                position(&found.option)
            ],
            (Some(part), Sought::Absent) => {
                row![", but ", part, format!(" has no option of value {target}")]
            }
            (Some(part), Sought::Unknown) => row![
                ", so ",
                part,
                format!(" would need an option of value {target}")
            ],
        };
        row![self.steps(&change.steps), advice]
    }

    fn balance(&self, balance: &Balance) -> Vec<ProseBlock> {
        let sum = row!["The nim-sum is ", self.steps(&balance.nim_sum), ". "];
        if balance.changes.is_empty() {
            let reason =
                "Every move changes the value of one part, and so leaves a nim-sum that is not 0.";
            return vec![paragraph(row![sum, reason])];
        }
        let is_shown = |change: &&Change| {
            balance.changes.len() <= MOST_IDLE_PARTS
                || change.target < change.value
                || matches!(change.option, Sought::Found(_))
        };
        let changes = balance.changes.iter().filter(is_shown);
        vec![
            paragraph(row![
                sum,
                "A winning move makes it 0, so add it to the value of one part:"
            ]),
            lines(changes.map(|change| self.change(change)).collect()),
        ]
    }
}

/// How the position, or each of its parts, gets its value.
pub(super) fn of_parts(key: &AnswerKey) -> Vec<ProseBlock> {
    let opening = "Taken one connected part at a time, it has the same value as ";
    let stand_in = key.working.stand_in.iter();
    let stand_in = stand_in.map(|sum| paragraph(row![opening, position(sum), "."]));
    stand_in
        .chain(Writer::new(&key.program).all_worked(&key.working.parts, &[]))
        .collect()
}

/// Why the winning moves win.
pub(super) fn of_moves(key: &AnswerKey) -> Vec<ProseBlock> {
    let (writer, working) = (Writer::new(&key.program), &key.working);
    if let Some(balance) = &working.balance {
        return writer.balance(balance);
    }
    let Some(first) = working.after_move.first() else {
        return Vec::new();
    };
    let mut blocks = writer.all_worked(&working.after_move, &working.parts);
    if let Some(ProseBlock::Paragraph(pieces)) = blocks.first_mut() {
        let opening = row!["Check the move to ", position(&first.position), ". "];
        pieces.insert(0, Piece::Math(opening));
    }
    blocks
}

/// Each step is a list of equal expressions that `eval` reads.
pub(super) fn json(key: &AnswerKey) -> Value {
    let text = |expr: &Expr| key.program.print(expr, &[]);
    let step = |step: &Step| json!(Vec::from_iter(step.forms.iter().map(text)));
    let steps = |steps: &[Step]| json!(Vec::from_iter(steps.iter().map(step)));
    let worked = |Worked { position, method }: &Worked| match method {
        Method::Law(law) => {
            let (kind, name) = match &law.authority {
                Authority::Theorem(name) => ("theorem", *name),
                Authority::Lemma(name) => ("lemma", name.as_str()),
            };
            json!({"position": position, "method": kind, "name": name, "steps": steps(&law.steps), "conclusion": text(&law.conclusion)})
        }
        Method::Heap(HeapTable {
            values,
            period: Some(found),
            ..
        }) => {
            json!({"position": position, "method": "period", "preperiod": found.preperiod, "period": found.period, "values": values, "steps": steps(&found.remainder)})
        }
        Method::Heap(table) => {
            json!({"position": position, "method": "table", "values": table.values, "steps": []})
        }
        Method::Hackenbush(joints) => {
            let colons = joints.iter().filter_map(|joint| joint.step.as_ref());
            let fused = joints
                .iter()
                .map(|joint| &joint.vertices)
                .filter(|own| own.len() > 1);
            json!({"position": position, "method": "hackenbush", "fused": Vec::from_iter(fused), "steps": Vec::from_iter(colons.map(step))})
        }
    };
    let change = |change: &Change| {
        let option = match &change.option {
            Sought::Found(found) => Some(found.option.clone()),
            _ => (change.part.is_none() && change.target < change.value)
                .then(|| format!("*{}", change.target)),
        };
        let part = change.part.clone().unwrap_or(format!("*{}", change.value));
        json!({"position": part, "target": change.target, "option": option, "steps": steps(&change.steps)})
    };
    let balance = |balance: &Balance| json!({"steps": steps(&balance.nim_sum), "changes": Vec::from_iter(balance.changes.iter().map(change))});
    json!({
        "parts": Vec::from_iter(key.working.parts.iter().map(worked)),
        "nim_sum": key.working.balance.as_ref().map(balance),
        "after_move": Vec::from_iter(key.working.after_move.iter().map(worked)),
    })
}
