//! What the laws at hand say of a game's positions and of their options, as plain arithmetic.

use std::sync::Arc;

use super::plain::plain;
use super::ways::{Way, summands, ways_from};
use crate::prove::{Derivation, GameLaw, Rule, Typical, Window};
use crate::typing::{Arithmetic, Comparison, Convention, Expr, GameOp, Kind, Op, Program, Target};
use crate::value::{D, N, P, Type, Word};

/// A formula with more nodes is a table, and nobody would read steps about it.
const LARGEST_FORMULA: usize = 400;

/// One law, taken apart. Its expressions are in the variables of its typical position.
pub struct Known {
    pub typical: Typical,
    pub convention: Convention,
    pub region: Expr,
    pub measure: Vec<Expr>,
    pub value: Option<Expr>,
    pub is_p: Option<Expr>,
    /// Only where play may be drawn. Otherwise N is the opposite of P.
    pub is_n: Option<Expr>,
}

pub struct Game {
    pub program: Arc<Program>,
    pub ways: Vec<Way>,
    /// Its own law, those that are proved with it, and then those that it rests on.
    laws: Vec<Known>,
    /// How many of the laws are proved in this induction.
    group: usize,
}

/// The other side, if the law is an equation that starts with `left` and does not mention the position again.
fn equated<'e>(law: &'e Expr, left: &Expr, position: &Expr) -> Option<&'e Expr> {
    let sides = law.operands_of(Op::Compare(Comparison::Equal))?;
    let is_explicit = sides[0] == *left && !sides[1].contains(&|inner| inner == position);
    is_explicit.then_some(&sides[1])
}

/// Where a formula for an outcome gives this one.
fn gives(formula: &Expr, outcome: Word) -> Expr {
    match &formula.kind {
        Kind::If(parts) => parts[0].select(gives(&parts[1], outcome), gives(&parts[2], outcome)),
        Kind::Constant(own) => (*own == outcome).into(),
        _ => formula.equals(Expr::outcome_constant(outcome)),
    }
}

impl Known {
    fn new(program: &Program, typical: &Typical, convention: Convention, law: &Expr) -> Known {
        let position = &typical.position;
        let side = |left: Expr| {
            let side = equated(law, &left, position)?;
            (side.node_count() <= LARGEST_FORMULA).then(|| plain(program, side))
        };
        let value = side(position.grundy(convention));
        let outcome = side(position.outcome(convention));
        let is_p = side(gives(&position.outcome(convention), P))
            .or(outcome.as_ref().map(|formula| gives(formula, P)))
            .or(value.as_ref().map(|value| value.equals(0)));
        let may_draw = |formula: &Expr| gives(formula, D).as_truth() != Some(false);
        let is_n = outcome.filter(may_draw).map(|formula| gives(&formula, N));
        Known {
            typical: Typical {
                position: plain(program, position),
                requires: plain(program, &typical.requires),
                ..typical.clone()
            },
            convention,
            region: true.into(),
            measure: Vec::new(),
            value,
            is_p: is_p.map(|is_p| plain(program, &is_p)),
            is_n: is_n.map(|is_n| plain(program, &is_n)),
        }
    }

    fn of_law(program: &Program, law: &GameLaw) -> Known {
        Known {
            region: plain(program, &law.region),
            measure: law.measure.clone(),
            ..Known::new(program, &law.typical, law.question.convention, &law.law)
        }
    }

    fn of_window(step: &Derivation, window: &Window) -> Option<Known> {
        let typical = Typical {
            variables: step.statement().targets(),
            position: window.position.clone(),
            requires: true.into(),
            ordering: true.into(),
        };
        let program = &step.statement().program;
        let law = window.law()?;
        Some(Known::new(program, &typical, Convention::Normal, &law))
    }

    /// Each of its variables, with all the values of its type.
    pub fn domains(&self) -> Vec<(Target, Expr)> {
        let variables = self.typical.variables.iter();
        let ranging = variables.map(|each| (each.clone(), Expr::every(&each.ty)));
        ranging.collect()
    }

    pub fn cases(&self) -> Expr {
        self.typical.requires.and(&self.region)
    }

    /// The values of its variables at which its typical position is this one.
    fn arguments_for(&self, position: &Expr) -> Option<Vec<Expr>> {
        let mut found = vec![None; self.typical.variables.len()];
        let [own, asked] = [&self.typical.position, position].map(summands);
        let mut pairs = own.iter().zip(&asked);
        let fits =
            own.len() == asked.len() && pairs.all(|(own, asked)| bind(own, asked, &mut found));
        found.into_iter().collect::<Option<_>>().filter(|_| fits)
    }
}

/// Whether `asked` has the form of `own`. If so, `found` has gained the values of the variables in `own`.
fn bind(own: &Expr, asked: &Expr, found: &mut [Option<Expr>]) -> bool {
    let (own_parts, asked_parts) = match (&own.kind, &asked.kind) {
        (Kind::Slot(slot), _) => {
            found[*slot] = Some(asked.clone());
            return true;
        }
        (Kind::Make(game, own), Kind::Make(same, asked)) if game == same => (own, asked),
        (Kind::Op(op, own), Kind::Op(same, asked)) if op == same => (own, asked),
        _ => return own == asked,
    };
    let mut pairs = own_parts.iter().zip(asked_parts);
    own_parts.len() == asked_parts.len() && pairs.all(|(own, asked)| bind(own, asked, found))
}

impl Game {
    /// `None` unless the step proves a law of a game whose rules can be read.
    pub fn of(step: &Arc<Derivation>) -> Option<Game> {
        let program = step.statement().program.clone();
        let known = |law: &GameLaw| Known::of_law(&program, law);
        let mut laws: Vec<Known> = match step.rule() {
            Rule::Induction { law, partners } => {
                [law].into_iter().chain(partners).map(known).collect()
            }
            Rule::Window { law: Some(law), .. } => vec![known(law)],
            Rule::Window { window, law: None } => vec![Known::of_window(step, window)?],
            _ => return None,
        };
        let group = laws.len();
        let earlier = step.premises().iter().filter_map(|premise| premise.law());
        laws.extend(earlier.filter(|law| law.is_of_positions()).map(known));
        let typical = &laws[0].typical;
        if typical.variables.is_empty() {
            return None;
        }
        let ways = ways_from(&program, &typical.position, &typical.variables)?;
        Some(Game {
            program,
            ways,
            laws,
            group,
        })
    }

    pub fn own(&self) -> &Known {
        &self.laws[0]
    }

    /// What the first law that has such a formula says of a position.
    fn formula_at(&self, position: &Expr, formula: fn(&Known) -> &Option<Expr>) -> Option<Expr> {
        let convention = self.own().convention;
        let mut laws = self.laws.iter().filter(|law| law.convention == convention);
        laws.find_map(|law| {
            Some(
                formula(law)
                    .as_ref()?
                    .applied(&law.arguments_for(position)?),
            )
        })
    }

    /// The same answer for each of the positions that an option may be.
    fn by_cases(&self, option: &Expr, answer: &dyn Fn(&Expr) -> Option<Expr>) -> Option<Expr> {
        let found = match &option.kind {
            Kind::If(parts) => parts[0].select(
                self.by_cases(&parts[1], answer)?,
                self.by_cases(&parts[2], answer)?,
            ),
            _ => answer(option)?,
        };
        Some(plain(&self.program, &found))
    }

    /// In normal play, a sum is answered by its parts.
    fn parts_of<'e>(&self, position: &'e Expr) -> Vec<&'e Expr> {
        match self.own().convention {
            Convention::Normal => summands(position),
            Convention::Misere => vec![position],
        }
    }

    pub fn value_at(&self, option: &Expr) -> Option<Expr> {
        self.by_cases(option, &|position| match &self.parts_of(position)[..] {
            [_] => self.formula_at(position, |law| &law.value),
            parts => {
                let values = parts.iter().map(|part| self.value_at(part));
                values.reduce(|sum, next| Some(sum?.with(Arithmetic::Xor, next?)))?
            }
        })
    }

    pub fn is_p_at(&self, option: &Expr) -> Option<Expr> {
        self.by_cases(option, &|position| {
            let by_value = || Some(self.value_at(position)?.equals(0));
            self.formula_at(position, |law| &law.is_p).or_else(by_value)
        })
    }

    /// That `test` holds of each part of an option, given a law of this induction that speaks of it and the values
    /// of that law's variables. A part that only earlier laws speak of passes.
    pub fn of_each_part(
        &self,
        option: &Expr,
        test: &dyn Fn(&Known, &[Expr]) -> Option<Expr>,
    ) -> Option<Expr> {
        if let Kind::If(parts) = &option.kind {
            let [then, otherwise] = [1, 2].map(|branch| self.of_each_part(&parts[branch], test));
            return Some(parts[0].select(then?, otherwise?));
        }
        if let parts @ [_, _, ..] = &self.parts_of(option)[..] {
            let each = parts.iter().map(|part| self.of_each_part(part, test));
            return Some(Expr::all_of(each.collect::<Option<Vec<Expr>>>()?));
        }
        let mut laws = self.laws.iter().enumerate();
        let (place, law, arguments) =
            laws.find_map(|(place, law)| Some((place, law, law.arguments_for(option)?)))?;
        if place < self.group {
            test(law, &arguments)
        } else {
            Some(true.into())
        }
    }

    /// Where play is over by the game's own word, or in misère play for want of a move; and the outcome there.
    pub fn endings(&self) -> Vec<(Expr, Word)> {
        let position = &self.own().typical.position;
        if self.own().convention == Convention::Misere {
            let is_terminal = Op::Game(GameOp::IsTerminal);
            return vec![(Expr::of(is_terminal, [position.clone()], Type::Truth), N)];
        }
        let Kind::Make(game, arguments) = &position.kind else {
            return Vec::new();
        };
        let endings = &self.program.games[game.0 as usize].endings;
        let endings = endings.map(|condition| plain(&self.program, &condition.applied(arguments)));
        let is_decided = Expr::any_of(endings.wins.iter().chain(&endings.loses).cloned());
        let is_drawn = endings.draws.map(|draws| draws.and(is_decided.opposite()));
        let named = [(endings.wins, N), (endings.loses, P), (is_drawn, D)].into_iter();
        named
            .filter_map(|(condition, outcome)| Some((condition?, outcome)))
            .collect()
    }

    /// That play is not over with a win for the player to move.
    pub fn is_not_yet_won(&self) -> Expr {
        let won = self.endings().into_iter().filter(|ending| ending.1 == N);
        Expr::all_of(won.map(|(is_won, _)| is_won.opposite()))
    }
}
