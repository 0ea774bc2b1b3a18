//! Draws real cases of a scope, for the comparison with the evaluator.
//!
//! Numbers are proposed by the automaton of the cases that are wanted. Lists and games are drawn as they really are,
//! often from the claim's own constants, and their totals and values are then computed. A draw that fails a filter is
//! dropped. Nothing here can make a proof: a poor draw only loses a comparison. Where a law allows several results,
//! the evaluator's must be among them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::abstractions::{AbstractGame, ListVariable, Share};
use super::families::Subject;
use super::guard::EVALUATION_WORK;
use super::instance::{Instance, RealList};
use super::laws::Scale;
use super::scope::{Answer, Binder, BinderKind, ListItem, LoweringScope, Meaning, Unknown};
use super::witness::Witness;
use super::workspace::Workspace;
use crate::base::width::{index, narrow};
use crate::domain::Dice;
use crate::eval::Machine;
use crate::prove::automata::Point;
use crate::prove::formula::{Formula, Term, Totalling, Var};
use crate::prove::obstacle::{Attempt, Obstacle};
use crate::typing::{Convention, Expr};
use crate::value::{Position, Type, Word};

const LONGEST_SHORT_LIST: i128 = 5;
/// Longer than any list that the tests draw.
const LONG_LIST: i128 = 100;
const LONGEST_LIST: i128 = 2_000;
const LARGEST_SMALL_NUMBER: i128 = 7;
/// A list is drawn from so few different items that conditions on all of them are often met.
const MOST_DIFFERENT_ITEMS: i128 = 3;
const LARGEST_GAME_VALUE: i128 = 130;
const TREE_DEPTH: u32 = 4;
const MOST_BRANCHES: i128 = 3;

pub(super) struct Sampler<'s, 'a> {
    pub workspace: &'s mut Workspace<'a>,
    pub dice: &'s mut Dice,
    /// The natural numbers that the lemma and its rules spell out.
    pub constants: &'s [i128],
    /// Of each number that is proposed.
    pub digits: u32,
}

/// An instance on its way.
struct Draft<'d> {
    wanted: &'d Formula,
    vars: Vec<Var>,
    proposal: Point,
    /// Whether some true value differs from the proposal, so that its later numbers may not suit.
    is_stale: bool,
    instance: Instance,
}

impl Sampler<'_, '_> {
    /// A case that reaches the scope, and is likely to be in `wanted`.
    pub fn instance(
        &mut self,
        scope: &LoweringScope,
        wanted: &Formula,
    ) -> Attempt<Option<Instance>> {
        let vars = scope.binders.iter().flat_map(|binder| binder.vars());
        let vars: Vec<Var> = vars.collect();
        let Some(proposal) = self.propose(wanted, &vars)? else {
            return Ok(None);
        };
        let mut draft = Draft {
            wanted,
            vars,
            proposal,
            is_stale: false,
            instance: Instance::default(),
        };
        for (depth, binder) in scope.binders.iter().enumerate() {
            if !self.enter(binder, &mut draft)? {
                return Ok(None);
            }
            while self.compute_more(&scope.binders[..=depth], &mut draft)? {}
        }
        self.check_facts(&scope.binders, &draft.instance)?;
        Ok(Some(draft.instance))
    }

    fn up_to(&mut self, most: i128) -> i128 {
        self.dice.up_to(narrow(most)).into()
    }

    fn one_of<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        let last = choices.len().checked_sub(1)?;
        let place: usize = narrow(self.dice.up_to(last as u64));
        Some(choices[place].clone())
    }

    fn propose(&mut self, wanted: &Formula, vars: &[Var]) -> Attempt<Option<Point>> {
        let mut decider = self.workspace.decider();
        Ok(decider
            .sample(wanted, vars, &[self.digits], self.dice)?
            .pop())
    }

    fn proposed(&mut self, var: Var, draft: &Draft<'_>) -> Attempt<i128> {
        let mut decider = self.workspace.decider();
        Ok(decider.value_at(&var.into(), &draft.proposal)?.unwrap_or(0))
    }

    fn assign(&mut self, var: Var, value: i128, draft: &mut Draft<'_>) -> Attempt<()> {
        draft.is_stale |= self.proposed(var, draft)? != value;
        draft.instance.assign(self.workspace, var, value)
    }

    fn holds(&mut self, formula: &Formula, instance: &Instance) -> Attempt<bool> {
        Ok(instance.truth(self.workspace, formula)? == Some(true))
    }

    /// False if the draw cannot get through the binder.
    fn enter(&mut self, binder: &Binder, draft: &mut Draft<'_>) -> Attempt<bool> {
        match &binder.kind {
            BinderKind::Root => Ok(true),
            BinderKind::Filter(condition) => self.holds(&condition.possibly, &draft.instance),
            BinderKind::Number(var) => self.draw_number(*var, draft),
            BinderKind::AnyGame(game) => {
                let proposed = self.proposed(game.value, draft)?;
                let real = self.draw_game(proposed);
                self.bind_game(game, real, draft)
            }
            BinderKind::Option(option) => {
                let parent = option.parent.as_ref();
                let parent = parent.and_then(|parent| draft.instance.game(parent));
                match self.one_of(&parent.map(Witness::options).unwrap_or_default()) {
                    Some(real) => self.bind_game(option, real, draft),
                    None => Ok(false),
                }
            }
            BinderKind::AnyList(list) => self.draw_list(list, draft),
            BinderKind::Item(item) => self.draw_item(item, draft),
        }
    }

    fn draw_number(&mut self, var: Var, draft: &mut Draft<'_>) -> Attempt<bool> {
        if draft.is_stale {
            let mut wanted = vec![draft.wanted.clone()];
            for earlier in self.workspace.decider().support(draft.wanted)? {
                let earlier = Term::from(earlier);
                let value = draft.instance.number(self.workspace, &earlier)?;
                wanted.extend(value.map(|value| earlier.equals(value)));
            }
            let Some(proposal) = self.propose(&Formula::all(wanted), &draft.vars)? else {
                return Ok(false);
            };
            (draft.proposal, draft.is_stale) = (proposal, false);
        }
        let value = self.proposed(var, draft)?;
        self.assign(var, value, draft).map(|()| true)
    }

    /// A small number, a neighbour of a constant, or now and then a wide one.
    fn draw_notable_number(&mut self) -> i128 {
        const WIDEST: u32 = 58;
        if self.dice.one_in(8) {
            return self.up_to(1 << self.digits.min(WIDEST));
        }
        match self.one_of(self.constants) {
            Some(constant) if self.dice.one_in(2) => (constant + self.up_to(2) - 1).max(0),
            Some(_) | None => self.up_to(LARGEST_SMALL_NUMBER),
        }
    }

    fn draw_tree(&mut self, depth: u32) -> Witness {
        let branches = if depth == 0 {
            0
        } else {
            self.up_to(MOST_BRANCHES)
        };
        Witness::Options((0..branches).map(|_| self.draw_tree(depth - 1)).collect())
    }

    fn draw_game(&mut self, proposed: i128) -> Witness {
        let values = [proposed, self.draw_notable_number()];
        match self.one_of(&values) {
            Some(value @ ..=LARGEST_GAME_VALUE) if !self.dice.one_in(3) => {
                let value: u64 = narrow(value);
                let higher = self.dice.one_in(2).then_some(value + 1);
                Witness::HeapTree { value, higher }
            }
            Some(_) | None => self.draw_tree(TREE_DEPTH),
        }
    }

    fn bind_game(
        &mut self,
        game: &Rc<AbstractGame>,
        real: Witness,
        draft: &mut Draft<'_>,
    ) -> Attempt<bool> {
        let numbers = self.workspace.machine.with_scratch(|machine| {
            let position = Position(real.to_word(&Type::Position, machine)?);
            Ok([
                machine.value(position, Convention::Normal)?,
                machine.value(position, Convention::Misere)?,
                u64::from(!machine.is_terminal(position)?),
            ])
        })?;
        for (var, number) in game.vars().into_iter().zip(numbers) {
            self.assign(var, number.into(), draft)?;
        }
        draft.instance.games.push((game.clone(), real));
        Ok(true)
    }

    /// Half the lists are short. The others are just longer than a constant, or than a total that is proposed.
    fn draw_length(&mut self, list: &ListVariable, draft: &Draft<'_>) -> Attempt<i128> {
        if self.dice.one_in(2) {
            return Ok(self.up_to(LONGEST_SHORT_LIST));
        }
        let mut lengths = self.constants.to_vec();
        for (total, _) in list.totals.borrow().iter() {
            lengths.push(self.proposed(*total, draft)?);
        }
        lengths.retain(|length| (LONGEST_SHORT_LIST + 1..=LONGEST_LIST).contains(length));
        Ok(self.one_of(&lengths).unwrap_or(LONG_LIST) + self.up_to(2))
    }

    fn draw_list(&mut self, list: &Rc<ListVariable>, draft: &mut Draft<'_>) -> Attempt<bool> {
        let length = self.draw_length(list, draft)?;
        let kinds = 0..=self.up_to(MOST_DIFFERENT_ITEMS - 1);
        let palette: Vec<i128> = kinds.map(|_| self.draw_notable_number()).collect();
        let mut values = Vec::new();
        let mut scratch = draft.instance.clone();
        for place in 0..length {
            let rise = if list.kind.ascends { place } else { 0 };
            let value = self.one_of(&palette).unwrap_or(0) + rise;
            scratch.assign(self.workspace, list.members.formals[0], value)?;
            let is_in_reach = !list.kind.holds_games || value <= LARGEST_GAME_VALUE;
            if is_in_reach && self.holds(&list.members.body, &scratch)? {
                values.push(value);
            }
        }
        if list.kind.ascends {
            values.sort_unstable();
            values.dedup();
        }
        let item = |&value: &i128| match list.kind.holds_games {
            true => Witness::HeapTree {
                value: narrow(value),
                higher: None,
            },
            false => Witness::Number(value),
        };
        draft.instance.lists.push(RealList {
            variable: list.clone(),
            items: values.iter().map(item).collect(),
            values,
        });
        Ok(true)
    }

    fn draw_item(&mut self, item: &ListItem, draft: &mut Draft<'_>) -> Attempt<bool> {
        let Some(list) = draft.instance.list(&item.list) else {
            return Ok(false);
        };
        let Some(last) = list.values.len().checked_sub(1) else {
            return Ok(false);
        };
        let place: usize = narrow(self.dice.up_to(last as u64));
        let (value, real) = (list.values[place], list.items[place].clone());
        self.assign(item.index, place as i128, draft)?;
        self.assign(item.value, value, draft)?;
        if let Some(game) = &item.game {
            self.bind_game(game, real, draft)?;
        }
        self.holds(&item.is_not_excluded(), &draft.instance)
    }

    /// Computes the totals and the unknowns whose inputs are known by now, and says whether there were any.
    fn compute_more(&mut self, binders: &[Rc<Binder>], draft: &mut Draft<'_>) -> Attempt<bool> {
        let mut found = Vec::new();
        let instance = &draft.instance;
        for list in &instance.lists {
            for (var, share) in list.variable.totals.borrow().iter() {
                if !instance.knows(*var) {
                    found.extend(self.total(list, share, instance)?.map(|sum| (*var, sum)));
                }
            }
        }
        for binder in binders {
            for unknown in binder.unknowns.borrow().iter() {
                if let [var] = unknown.vars[..]
                    && !instance.knows(var)
                {
                    found.extend(self.true_value(unknown, instance)?.map(|own| (var, own)));
                }
            }
        }
        for &(var, value) in &found {
            self.assign(var, value, draft)?;
        }
        Ok(!found.is_empty())
    }

    fn total(
        &mut self,
        list: &RealList,
        share: &Share,
        instance: &Instance,
    ) -> Attempt<Option<i128>> {
        let [place_var, item_var, share_var] = share.relation.formals[..] else {
            unreachable!("a share relates an index, an item and a number");
        };
        let support = self.workspace.decider().support(&share.relation.body)?;
        let reads_place = support.contains(&place_var);
        let own_share = Term::defined(share_var, share.relation.body.clone());
        let mut scratch = instance.clone();
        let mut shares: FxHashMap<(i128, i128), i128> = FxHashMap::default();
        let mut total = 0;
        for (place, &item) in (0..).zip(&list.values) {
            let place = if reads_place { place } else { 0 };
            let own = match shares.get(&(place, item)) {
                Some(&known) => known,
                None => {
                    scratch.assign(self.workspace, place_var, place)?;
                    scratch.assign(self.workspace, item_var, item)?;
                    let Some(own) = scratch.number(self.workspace, &own_share)? else {
                        return Ok(None);
                    };
                    *shares.entry((place, item)).or_insert(own)
                }
            };
            total = match share.totalling {
                Totalling::Sum => own.saturating_add(total),
                Totalling::Xor => own ^ total,
            };
        }
        Ok(Some(total))
    }

    fn of_two(
        &mut self,
        [a, b]: &[Term; 2],
        instance: &Instance,
        operation: fn(i128, i128) -> i128,
    ) -> Attempt<Option<i128>> {
        let a = instance.number(self.workspace, a)?;
        let b = instance.number(self.workspace, b)?;
        Ok(a.zip(b).map(|(a, b)| operation(a, b)))
    }

    /// The facts that were kept of an operation must be true of its real result.
    fn check_facts(&mut self, binders: &[Rc<Binder>], instance: &Instance) -> Attempt<()> {
        for binder in binders {
            for unknown in binder
                .unknowns
                .borrow()
                .iter()
                .filter(|each| each.meaning.operands().is_some())
            {
                if instance.truth(self.workspace, &unknown.facts)? == Some(false) {
                    let what = "a remainder, a product or a quotient breaks the facts that the prover keeps of it";
                    return Err(Obstacle::Disagreement(what.to_owned()));
                }
            }
        }
        Ok(())
    }

    fn true_value(&mut self, unknown: &Unknown, instance: &Instance) -> Attempt<Option<i128>> {
        Ok(match &unknown.meaning {
            Meaning::Item(item) => {
                let place = instance.number(self.workspace, &item.index)?;
                let list = instance.list(&item.list);
                place.zip(list).map(|(place, list)| {
                    let value = index(place).and_then(|place| list.values.get(place));
                    value.copied().unwrap_or(0)
                })
            }
            Meaning::Remainder(operands) => {
                self.of_two(
                    operands,
                    instance,
                    |a, b| if b > 0 { a.rem_euclid(b) } else { 0 },
                )?
            }
            Meaning::Product(operands) => {
                self.of_two(operands, instance, |a, b| a.saturating_mul(b).max(0))?
            }
            Meaning::Quotient(operands) => {
                self.of_two(operands, instance, |a, b| a.max(0) / b.max(1))?
            }
            Meaning::Answer(answer) => self.true_answer(unknown, answer, instance)?,
            Meaning::Other => None,
        })
    }

    /// What the evaluator says of a position on numbers. That must be a result that the laws allow.
    fn true_answer(
        &mut self,
        unknown: &Unknown,
        answer: &Answer,
        instance: &Instance,
    ) -> Attempt<Option<i128>> {
        let Subject::Family(id) = answer.subject else {
            return Ok(None);
        };
        let family = self.workspace.family(id);
        let Some(count) = family.numbers().map(<[Var]>::len) else {
            return Ok(None);
        };
        let position = family.typical.position.clone();
        let mut numbers = Vec::new();
        for argument in &answer.arguments[..count] {
            let number = instance.number(self.workspace, argument)?;
            numbers.extend(
                number
                    .and_then(|number| Word::try_from(number).ok())
                    .map(Expr::from),
            );
        }
        if numbers.len() < count {
            return Ok(None);
        }
        let position = position.applied(&numbers);
        let asked = match answer.question.scale {
            Scale::Outcome => position.outcome(answer.question.convention),
            Scale::Value => position.grundy(answer.question.convention),
            Scale::Power => return Ok(None),
        };
        let evaluate = |machine: &mut Machine| machine.evaluate_with(&asked, asked.frame(), &[]);
        let Ok(Some(result)) = self.workspace.machine.within(EVALUATION_WORK, evaluate) else {
            return Ok(None);
        };
        let mut with_result = instance.clone();
        with_result.assign(self.workspace, unknown.vars[0], result.into())?;
        if with_result.truth(self.workspace, &unknown.facts)? == Some(false) {
            let asked = self.workspace.program.print(&asked, &[]);
            return Err(Obstacle::Disagreement(format!(
                "`{asked}` breaks the law that was proved for it"
            )));
        }
        Ok(Some(result.into()))
    }
}
