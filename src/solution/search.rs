//! Looks for a strategy: puts small terms in each rule's variables, covers the samples, and orders the cases.

use rustc_hash::{FxHashMap, FxHashSet};

use super::cover::{Places, cover};
use super::guards::{Demand, Guard, guard_for};
use super::plain::plain;
use super::prover::Prover;
use super::samples::{Formula, Samples};
use super::strategy::Aim;
use super::terms::{Term, Vocabulary};
use crate::base::{Budget, Fallible, Meter, Metered};
use crate::typing::{Expr, Statement};
use crate::value::{Type, Word};

const MOST_CASES: usize = 4;
/// A game on two heaps may need its cases again in mirror image, as Wythoff's does.
const MOST_CASES_ON_TWO_HEAPS: usize = 5;
/// The sizes of the terms that are tried in turn, and the size of those in a guard.
const MOVE_SIZES: [usize; 4] = [1, 3, 4, 5];
const GUARD_SIZE: usize = 4;
/// By how many variables a rule has: how many terms are tried in each.
const TERMS_TRIED: [usize; 4] = [0, usize::MAX, 80, 16];
const MOST_FITS: usize = 6;
const FAILURES_ADDED: usize = 12;
/// One more case is as bad as this many more nodes.
const CASE_COST: usize = 4;
const TRIAL_WORK: u64 = 8;

/// One case of a strategy, before it is proved.
pub struct Choice {
    pub when: Expr,
    pub way: usize,
    /// For the way's variables.
    pub values: Vec<Expr>,
}

/// A move, and the samples at which it works.
struct Candidate<'t> {
    way: usize,
    values: Vec<&'t Term>,
    works: Places,
}

pub struct Search<'a> {
    aim: &'a Aim<'a>,
    vocabulary: Vocabulary,
    samples: Samples,
    budget: Budget,
    /// For each way: whether its move is legal, and what it then reaches.
    formulas: Vec<[Formula; 2]>,
    /// For each way and sample: whether the move works, by the values of the way's variables.
    trials: FxHashMap<(usize, usize), FxHashMap<[Word; 3], bool>>,
}

impl Metered for Search<'_> {
    fn meter(&mut self) -> &mut Meter {
        self.samples.machine.meter()
    }
}

/// Every list of so many of the terms.
fn tuples<'t>(terms: &[&'t Term], length: usize) -> Vec<Vec<&'t Term>> {
    (0..length).fold(vec![Vec::new()], |shorter, _| {
        let pairs = shorter
            .iter()
            .flat_map(|start| terms.iter().map(move |&next| (start, next)));
        pairs
            .map(|(start, next)| [&start[..], &[next]].concat())
            .collect()
    })
}

fn cost(choices: &[Choice]) -> usize {
    let of_case = |choice: &Choice| {
        let exprs = choice.values.iter().chain([&choice.when]);
        CASE_COST + exprs.map(Expr::node_count).sum::<usize>()
    };
    choices.iter().map(of_case).sum()
}

impl<'a> Search<'a> {
    /// `None` unless the position is made of numbers, and some positions owe a move.
    pub fn new(prover: &Prover<'_>, aim: &'a Aim<'a>) -> Option<Search<'a>> {
        let game = aim.game;
        if !game.own().typical.is_numeric() {
            return None;
        }
        let statement = Statement::new(&game.program, &aim.variables, &aim.premise, &true.into());
        let mut machine = prover.machine(&statement);
        let ways = game.ways.iter().zip(&aim.reached);
        let formulas = ways.map(|(way, reached)| {
            let is_legal = plain(&game.program, &way.is_legal());
            [&is_legal, reached].map(|expr| Formula::new(&mut machine, expr))
        });
        let mut search = Search {
            aim,
            vocabulary: Vocabulary::of(aim),
            formulas: formulas.collect(),
            samples: Samples {
                machine,
                points: Vec::new(),
                reserve: Vec::new(),
            },
            budget: Budget::new(prover.work),
            trials: FxHashMap::default(),
        };
        search.metered(|search| search.samples.draw(aim, &search.vocabulary.constants))?;
        (!search.samples.points.is_empty()).then_some(search)
    }

    /// `None` once the work or the time is spent.
    fn metered<T>(&mut self, step: impl FnOnce(&mut Self) -> Fallible<T>) -> Option<T> {
        let mut budget = Budget::new(self.budget.left());
        let result = budget.charge(self, budget.left(), step);
        self.budget = budget;
        result.ok()
    }

    pub fn add(&mut self, counterexample: Vec<Word>) -> Option<()> {
        self.samples.add(counterexample)
    }

    /// Strategies that work at every position that was drawn, the shortest first.
    pub fn strategies(&mut self) -> Vec<Vec<Choice>> {
        let mut found: Vec<Vec<Choice>> = Vec::new();
        for size in MOVE_SIZES {
            let Some(choices) = self.metered(|search| search.strategy(size)).flatten() else {
                continue;
            };
            let ways: FxHashSet<usize> = choices.iter().map(|choice| choice.way).collect();
            // Larger terms can only do better by joining cases of one rule, which is rare where many rules are needed.
            let is_final = ways.len() == choices.len() || ways.len() > 2;
            found.push(choices);
            if is_final {
                break;
            }
        }
        found.sort_by_key(|choices| cost(choices));
        found
    }

    fn strategy(&mut self, size: usize) -> Fallible<Option<Vec<Choice>>> {
        for _ in 0..MOST_FITS {
            let Some(choices) = self.fit(size)? else {
                break;
            };
            let before = |later: Expr, choice: &Choice| {
                choice
                    .when
                    .select(self.works(choice.way, &choice.values), later)
            };
            let always_works = choices.iter().rev().fold(false.into(), before);
            let failures = self.samples.failures(&always_works, FAILURES_ADDED)?;
            if failures.is_empty() {
                return Ok(Some(choices));
            }
            let added = failures
                .into_iter()
                .filter_map(|point| self.samples.add(point));
            if added.count() == 0 {
                break;
            }
        }
        Ok(None)
    }

    fn works(&self, way: usize, values: &[Expr]) -> Expr {
        let aim = self.aim;
        aim.works(
            &aim.game.ways[way],
            &aim.reached[way],
            &aim.arguments(values),
        )
    }

    fn fit(&mut self, size: usize) -> Fallible<Option<Vec<Choice>>> {
        let terms = self.vocabulary.terms(&mut self.samples, size)?;
        let mut candidates = Vec::new();
        for way in 0..self.formulas.len() {
            candidates.extend(self.candidates(way, &terms)?);
        }
        let length = |candidate: &Candidate<'_>| {
            let terms = candidate.values.iter();
            terms.map(|term| term.size + term.nodes).sum::<usize>()
        };
        candidates.sort_by_key(length);
        let mut seen = FxHashSet::default();
        candidates.retain(|candidate| seen.insert(candidate.works));

        let sets: Vec<Places> = candidates.iter().map(|candidate| candidate.works).collect();
        let most = match self.aim.game.own().typical.variables.len() {
            2 if self.formulas.len() > 2 => MOST_CASES_ON_TWO_HEAPS,
            _ => MOST_CASES,
        };
        let Some(chosen) = cover(&sets, self.samples.all(), most, self.meter())? else {
            return Ok(None);
        };
        let mut chosen: Vec<&Candidate<'_>> =
            chosen.iter().map(|&index| &candidates[index]).collect();
        chosen.sort_by_key(|candidate| candidate.way);
        self.ordered(chosen)
    }

    /// The moves of one way that work somewhere.
    fn candidates<'t>(&mut self, way: usize, terms: &'t [Term]) -> Fallible<Vec<Candidate<'t>>> {
        let variables = &self.aim.game.ways[way].variables;
        let are_numbers = variables.iter().all(|variable| variable.ty == Type::Number);
        let Some(&tried) = TERMS_TRIED.get(variables.len()).filter(|_| are_numbers) else {
            return Ok(Vec::new());
        };
        let terms: Vec<&Term> = terms.iter().take(tried).collect();
        let untried = |values| Candidate {
            way,
            values,
            works: Places::default(),
        };
        let mut candidates: Vec<_> = tuples(&terms, variables.len())
            .into_iter()
            .map(untried)
            .collect();
        let Samples {
            machine, points, ..
        } = &mut self.samples;
        let [is_legal, reached] = &self.formulas[way];
        for (place, point) in points.iter().enumerate() {
            machine
                .meter()
                .spend(TRIAL_WORK * candidates.len() as u64)?;
            let (position, smaller) = point.split_at(self.aim.game.own().typical.variables.len());
            let wanted = smaller.first().copied().unwrap_or(true.into());
            let trials = self.trials.entry((way, place)).or_default();
            for candidate in &mut candidates {
                let mut values = [0; 3];
                for (value, term) in values.iter_mut().zip(&candidate.values) {
                    *value = term.values[place];
                }
                let works = match trials.get(&values) {
                    Some(&works) => works,
                    None => {
                        let arguments = [position, &values[..variables.len()]].concat();
                        let works = is_legal.at(machine, &arguments)? == Some(1)
                            && reached.at(machine, &arguments)? == Some(wanted);
                        trials.insert(values, works);
                        works
                    }
                };
                if works {
                    candidate.works.insert(place);
                }
            }
        }
        candidates.retain(|candidate| !candidate.works.is_empty());
        Ok(candidates)
    }

    /// The move with the shortest guard goes first, and the last needs none.
    fn ordered(&mut self, mut moves: Vec<&Candidate<'_>>) -> Fallible<Option<Vec<Choice>>> {
        let values_of = |candidate: &Candidate<'_>| {
            Vec::from_iter(candidate.values.iter().map(|term| term.expr.clone()))
        };
        let terms = match moves.len() {
            1 => Vec::new(),
            _ => self.vocabulary.terms(&mut self.samples, GUARD_SIZE)?,
        };
        let mut terms: Vec<&Term> = terms.iter().collect();
        terms.sort_by_key(|term| term.nodes);
        let (mut choices, mut left) = (Vec::new(), self.samples.all());
        loop {
            if let Some(last) = moves
                .iter()
                .find(|each| left.without(each.works).is_empty())
            {
                choices.push(Choice {
                    when: true.into(),
                    way: last.way,
                    values: values_of(last),
                });
                return Ok(Some(choices));
            }
            let mut guarded = Vec::new();
            for (index, own) in moves.iter().enumerate() {
                let others = moves.iter().enumerate().filter(|other| other.0 != index);
                let demand = Demand {
                    needed: others.fold(left, |needed, other| needed.without(other.1.works)),
                    forbidden: left.without(own.works),
                };
                if !demand.needed.is_empty() {
                    guarded.push((index, self.guard(own.way, &values_of(own), demand, &terms)?));
                }
            }
            let Some((index, guard)) = guarded.into_iter().min_by_key(|each| each.1.cost) else {
                return Ok(None);
            };
            let Some(served) = self.samples.meeting(&guard.condition, left)? else {
                return Ok(None);
            };
            left = left.without(served);
            let first = moves.remove(index);
            choices.push(Choice {
                when: guard.condition,
                way: first.way,
                values: values_of(first),
            });
        }
    }

    fn guard(
        &mut self,
        way: usize,
        values: &[Expr],
        demand: Demand,
        terms: &[&Term],
    ) -> Fallible<Guard> {
        let (aim, all) = (self.aim, self.samples.all());
        let is_legal = aim.game.ways[way]
            .is_legal()
            .applied(&aim.arguments(values));
        let is_legal = plain(&aim.game.program, &is_legal);
        let (mut legality, mut always_true) = (Vec::new(), Vec::new());
        for part in is_legal.conjuncts() {
            match self.samples.meeting(part, all)? {
                Some(meeting) if demand.forbidden.without(meeting).is_empty() => {
                    always_true.push(part)
                }
                Some(meeting) => legality.push((part.clone(), meeting)),
                None => {}
            }
        }
        if legality.len() > 1 {
            let meeting = legality
                .iter()
                .fold(all, |meeting, part| meeting.within(part.1));
            legality.push((
                Expr::all_of(legality.iter().map(|part| part.0.clone())),
                meeting,
            ));
        }
        let works = self.works(way, values);
        let telling = works
            .conjuncts()
            .into_iter()
            .filter(|part| !always_true.contains(part));
        // Without the rest of its legality, what the move reaches may have no value.
        let short = Expr::all_of(telling.cloned());
        let works = match self.samples.meeting(&short, all)? {
            Some(meeting) if demand.forbidden.within(meeting).is_empty() => short,
            _ => works,
        };
        guard_for(terms, demand, &legality, works, self.meter())
    }
}
