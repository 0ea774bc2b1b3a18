//! Decides a whole lemma by automata.

use super::automaton::{Automaton, Var};
use super::bags::{Bag, Strand, UNROLLED};
use super::logic::Term;
use super::symbolic::{Context, Frame, Prover};
use super::values::Value;
use super::{Attempt, Case, Finding, Obstacle, Proof, outside};
use crate::base::Span;
use crate::base::words::joined;
use crate::eval::Machine;
use crate::typing::{CollectionOp, Expr, Kind, Op, Statement};
use crate::value::Type;

/// The cases in which every variable has one form, such as a list of three numbers.
#[derive(Clone)]
struct Form {
    roots: Vec<Var>,
    /// Within `for`, and meeting the premises that have been applied.
    cases: Automaton,
    frame: Frame,
    /// The size of each variable that runs over a range.
    sizes: Vec<Term>,
}

/// A case, with its place in the order of cases.
type Ranked = (Vec<i128>, Case);

pub fn decide(statement: &Statement, machine: Machine) -> Finding {
    let mut prover = Prover::new(&statement.program, machine);
    let finding = match prover.lemma(statement, 1) {
        // With a short range taken number by number, `n % k` becomes linear.
        Err(Obstacle::Outside(why)) if statement.variables.len() > 1 => {
            (prover.hints, prover.laws) = Default::default();
            prover.lemma(statement, UNROLLED).map_err(|_| Obstacle::Outside(why))
        }
        other => other,
    };
    finding.unwrap_or_else(Finding::from)
}

impl Prover<'_> {
    /// Splits `for` into forms.
    fn forms(&mut self, statement: &Statement, unrolled: i128) -> Attempt<Vec<Form>> {
        let start = Form {
            roots: Vec::new(),
            cases: Automaton::constant(true),
            frame: Prover::frame_for(Vec::new(), statement.frame),
            sizes: Vec::new(),
        };
        let mut forms = vec![start];
        for (slot, variable) in statement.variables.iter().enumerate() {
            let mut longer = Vec::new();
            for mut form in forms {
                let ((domain, strands), faults) =
                    self.within(Context::new(form.roots.clone(), vec![form.cases.clone()]), |prover| {
                        prover.apply_premises(statement, slot, &mut form)?;
                        let domain = prover.value(&variable.domain, &mut form.frame)?;
                        prover.strands(&domain, unrolled).map(|strands| (domain, strands))
                    })?;
                if !faults.is_empty() {
                    return outside(format!("the domain of `{}` is not defined in every case", variable.name));
                }
                for Strand { vars, guard, item, .. } in strands {
                    let mut next = Form {
                        roots: [&form.roots[..], &vars].concat(),
                        cases: self.logic.and(&form.cases, &guard)?,
                        ..form.clone()
                    };
                    if let (Value::Bag(bag), Value::Number(number)) = (&domain, &item)
                        && let Bag::Range(low, _, 1) = &**bag
                    {
                        next.sizes.push(number.minus(low)?);
                    }
                    next.frame[slot] = item;
                    longer.extend((!next.cases.is_empty()).then_some(next));
                }
            }
            forms = longer;
        }
        Ok(forms)
    }

    fn apply_premises(&mut self, statement: &Statement, bound: usize, form: &mut Form) -> Attempt<()> {
        for (_, premise) in statement.premises.iter().filter(|premise| premise.0 == bound) {
            let holds = self.condition(premise, &mut form.frame)?;
            form.cases = self.logic.and(&form.cases, &holds)?;
            self.context.path.push(holds);
        }
        Ok(())
    }

    fn read_hints(&mut self, statement: &Statement, form: &Form) -> Attempt<()> {
        for claim in &statement.claims {
            let mut form = form.clone();
            let read = self.within(Context::new(form.roots.clone(), Vec::new()), |prover| {
                prover.apply_premises(statement, statement.variables.len(), &mut form)?;
                let guard = claim
                    .premise
                    .as_ref()
                    .map_or(Ok(Automaton::constant(true)), |premise| prover.condition(premise, &mut form.frame))?;
                prover.collect_hints(&claim.conclusion, &mut form.frame, &form.cases, &guard)
            });
            if let Err(stopped @ Obstacle::Stopped(_)) = read {
                return Err(stopped);
            }
        }
        Ok(())
    }

    /// The cases that are counted, and those that fail.
    fn claims(&mut self, statement: &Statement, form: &mut Form) -> Attempt<[Automaton; 2]> {
        let (mut counted, mut failing) = (Automaton::constant(false), Automaton::constant(false));
        for claim in &statement.claims {
            let applies = claim
                .premise
                .as_ref()
                .map_or(Ok(Automaton::constant(true)), |premise| self.condition(premise, &mut form.frame))?;
            let holds = self.under(&applies, |prover| prover.condition(&claim.conclusion, &mut form.frame))?;
            let fails = self.logic.and(&applies, &holds.not())?;
            (counted, failing) = (self.logic.or(&counted, &applies)?, self.logic.or(&failing, &fails)?);
            // The evaluator stops at the first claim that fails.
            self.context.path.push(fails.not());
        }
        Ok([self.logic.and(&counted, &form.cases)?, self.logic.and(&failing, &form.cases)?])
    }

    fn lemma(&mut self, statement: &Statement, unrolled: i128) -> Attempt<Finding> {
        let mut forms = self.forms(statement, unrolled)?;
        forms.iter().try_for_each(|form| self.read_hints(statement, form))?;
        let (mut has_case, mut failures, mut suspects) = (false, Vec::<Ranked>::new(), Vec::<Ranked>::new());
        for form in &mut forms {
            let ([counted, failing], faults) =
                self.within(Context::new(form.roots.clone(), vec![form.cases.clone()]), |prover| {
                    prover.apply_premises(statement, statement.variables.len(), form)?;
                    prover.claims(statement, form)
                })?;
            has_case |= !counted.is_empty();
            let failing = self.logic.and(&failing, &faults.not())?;
            failures.extend(self.least_case(statement, form, failing)?);
            suspects.extend(self.least_case(statement, form, faults)?);
        }
        let [failure, suspect] = [failures, suspects].map(|cases| cases.into_iter().min_by(|a, b| a.0.cmp(&b.0)));
        let proof = Proof {
            method: if self.laws.has_induction { "induction" } else { "automata" },
            details: self.laws.details.clone(),
            assumes: &self.assumes | &self.logic.machine.assumptions.listed(),
        };
        Ok(match (failure, suspect) {
            (Some((rank, case)), suspect) => {
                let is_ordered = forms.iter().all(|form| form.sizes.len() == statement.variables.len());
                Finding::Refuted { case, is_least: is_ordered && suspect.is_none_or(|suspect| rank < suspect.0), proof }
            }
            (None, Some((_, case))) => {
                let names = statement
                    .variables
                    .iter()
                    .zip(&case.shown)
                    .map(|(variable, value)| format!("{} = {value}", variable.name));
                let obstacle = self
                    .laws
                    .gap
                    .take()
                    .unwrap_or_else(|| format!("the claim may not be defined at {}", joined(names, ", ")));
                Finding::Unknown { obstacle, suspect: Some(case) }
            }
            (None, None) if has_case => Finding::Proved(proof),
            (None, None) => Finding::Vacuous,
        })
    }

    /// The first case of a set: by its largest size, and then by each size in turn.
    fn least_case(&mut self, statement: &Statement, form: &Form, mut set: Automaton) -> Attempt<Option<Ranked>> {
        if set.is_empty() {
            return Ok(None);
        }
        let level = self.logic.fresh();
        let roots: Vec<Term> = form.roots.iter().map(|&var| var.into()).collect();
        let sizes = if form.sizes.len() == statement.variables.len() { &form.sizes } else { &roots };
        for size in sizes {
            let is_within = self.logic.at_most(size, &level.into())?;
            set = self.logic.and(&set, &is_within)?;
        }
        let rank = self.logic.minimise(&mut set, &[&[level.into()], &sizes[..], &roots].concat())?;
        let (mut shown, mut values) = (Vec::new(), Vec::new());
        for (variable, value) in statement.variables.iter().zip(&form.frame) {
            let (text, expr) = self.read_off(value, &variable.ty, &set, &variable.span)?;
            shown.push(text);
            values.push(expr);
        }
        Ok(Some((rank, Case { shown, values: values.into_iter().collect() })))
    }

    /// A value in the one case that `point` holds.
    fn read_off(
        &mut self,
        value: &Value,
        ty: &Type,
        point: &Automaton,
        span: &Span,
    ) -> Attempt<(String, Option<Expr>)> {
        let expr = |kind: Kind| Expr::new(kind, ty.clone(), span);
        match value {
            Value::Number(term) => {
                let is_negative = self.logic.is_negative(term)?;
                let sign = if self.logic.and(point, &is_negative)?.is_empty() { 1 } else { -1 };
                let number = sign * self.logic.minimise(&mut point.clone(), &[term.times(sign)?])?[0];
                Ok((number.to_string(), number.try_into().ok().map(|number| expr(Kind::Constant(number)))))
            }
            Value::Truth(set) => {
                let word = (!self.logic.and(point, set)?.is_empty()).into();
                Ok((self.store().show(word, ty), Some(expr(Kind::Constant(word)))))
            }
            Value::Text(text) => Ok((format!("{text:?}"), Some(expr(Kind::Text(text.clone()))))),
            _ => {
                let Some(item) = ty.item() else { return outside("a variable runs over positions") };
                let items = value
                    .fixed_items()?
                    .iter()
                    .map(|each| self.read_off(each, item, point, span))
                    .collect::<Attempt<Vec<_>>>()?;
                let (texts, exprs): (Vec<String>, Vec<Option<Expr>>) = items.into_iter().unzip();
                let text = if matches!(ty, Type::Set(_)) {
                    format!("{{{}}}", texts.join(", "))
                } else {
                    format!("[{}]", texts.join(", "))
                };
                Ok((
                    text,
                    exprs
                        .into_iter()
                        .collect::<Option<_>>()
                        .map(|items| expr(Kind::Op(Op::Collection(CollectionOp::Literal), items))),
                ))
            }
        }
    }
}
