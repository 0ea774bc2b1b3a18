//! Typed form to proofs. `docs/proofs.md` says why each method is sound, and this file in what order they are tried.
//!
//! | Part | Job | Trusted |
//! |---|---|---|
//! | `formula/` | Terms and formulas, as data | Yes |
//! | `automata/` | Decides formulas, in binary or in Zeckendorf digits | Yes |
//! | `lower/` | Typed form to formulas | Yes, and compared with the evaluator in each proof |
//! | `kernel/` | The rules that make a theorem | Yes |
//! | `search/` | Guesses | No |

#![deny(clippy::cast_possible_truncation)]

mod obstacle;

mod automata;
mod formula;
mod kernel;
mod lower;
mod rewording;
mod search;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use kernel::{
    Case, CellArgument, CoinCondition, CoinTurning, Decision, Derivation, GameLaw, Method,
    Repetition, Rule, Splitting, Symmetry, Tally, Window, WindowTheorem, periodic_rule,
    prove_by_exhaustion, prove_period,
};
pub use lower::{Comparisons, Scale, Typical, Witness};
pub use obstacle::{Forgotten, Obstacle};

use self::automata::Numeration;
use self::kernel::{Application, CoinGame, Substituted, decide, decide_by_periods};
use self::lower::{Features, Laws, LoweredLemma, Workspace, lower_lemma};
use self::obstacle::Attempt;
use self::search::{
    Guide, LawSearch, coin_equation, equations_on_cells, features_of, features_of_library,
    positions_on_collections, suspects_of,
};
use crate::base::platform::{Instant, on_new_stack};
use crate::base::words::joined;
use crate::base::{Budget, Limit, Meter, Metered};
use crate::eval::{Environment, Machine};
use crate::typing::{Arithmetic, Expr, Op, Statement};

/// Formulas are long chains, which are dropped by recursion.
const STACK_BYTES: usize = 256 << 20;
/// The comparison with the evaluator gets this fraction of the prover's work, on top of it.
const GUARD_FRACTION: u64 = 8;
const LEAST_GUARD_WORK: u64 = 20_000_000;
/// Each range that turns out to hold exponents costs one more attempt.
const MOST_ATTEMPTS: usize = 8;
/// A product is known modulo 2, and modulo each number up to this by which the lemma or its games divide.
const LARGEST_PRODUCT_MODULUS: i64 = 6;

#[derive(Clone)]
pub enum Finding {
    Decided(Arc<Derivation>),
    /// What stood in the way, and cases that the prover could not vouch for.
    Open {
        obstacle: Obstacle,
        suspects: Vec<Case>,
    },
}

impl Finding {
    /// Whether no other method should be tried.
    fn is_final(&self) -> bool {
        match self {
            Finding::Decided(_) => true,
            Finding::Open { obstacle, .. } => obstacle.is_final(),
        }
    }
}

impl From<Obstacle> for Finding {
    fn from(obstacle: Obstacle) -> Finding {
        Finding::Open {
            obstacle,
            suspects: Vec::new(),
        }
    }
}

pub struct Problem<'a> {
    pub statement: &'a Statement,
    /// Proofs in the same program, whose laws serve this one.
    pub used: &'a [Arc<Derivation>],
    pub environment: &'a Environment,
    /// Periods may take this much work, and so may automata under each guide.
    pub work: u64,
    pub started: Instant,
}

impl Problem<'_> {
    pub fn solve(&self) -> Finding {
        on_new_stack(STACK_BYTES, || {
            // Induction on a lone head meets ever larger sets, and would spend the whole budget first.
            let early = self.turns_coins().then(|| self.by_equations());
            match early {
                Some(Some(finding)) if finding.is_final() => finding,
                _ => match self.as_it_stands() {
                    finding if finding.is_final() => finding,
                    open => early.unwrap_or_else(|| self.by_equations()).unwrap_or(open),
                },
            }
        })
    }

    fn turns_coins(&self) -> bool {
        let is_of_coins = |position: &Expr| CoinGame::of(&self.statement.program, position);
        let positions = positions_on_collections(self.statement);
        positions.iter().find_map(is_of_coins).is_some()
    }

    fn as_it_stands(&self) -> Finding {
        let by_periods = self.machine().with_budget(self.work, |machine| {
            decide_by_periods(self.statement, machine)
        });
        match by_periods {
            Ok(Some(derivation)) => Finding::Decided(derivation),
            Err(obstacle)
                if obstacle.is_final() || matches!(obstacle, Obstacle::NoPeriod { .. }) =>
            {
                obstacle.into()
            }
            _ => self.by_either_guide(),
        }
    }

    fn workspace(&self, numeration: Numeration) -> Workspace<'_> {
        let mut workspace = Workspace::new(&self.statement.program, || self.machine(), numeration);
        workspace.guard_work = (self.work / GUARD_FRACTION).max(LEAST_GUARD_WORK);
        workspace
    }

    /// Equations for the positions that hold a set or a list. With no such position, it costs nothing.
    fn equations(&self) -> Attempt<Vec<Application>> {
        let mut budget = Budget::new(self.work);
        let mut applications = Vec::new();
        for position in positions_on_collections(self.statement) {
            let mut workspace = self.workspace(Numeration::Binary);
            let found = budget.charge(&mut workspace, budget.left(), |workspace| {
                let of_coins = match CoinGame::of(workspace.program, &position) {
                    Some(game) => {
                        coin_equation(workspace, self.statement, (&game, &position), &applications)?
                    }
                    None => Vec::new(),
                };
                // A game that only turns heads over also removes cells.
                match of_coins.is_empty() {
                    true => equations_on_cells(workspace, self.statement, &position),
                    false => Ok(of_coins),
                }
            });
            applications.extend(found?);
        }
        // One guess may take two thirds of the work, and then gives way in silence.
        if applications.is_empty() && budget.left() <= self.work / 3 {
            return Err(Obstacle::Stopped(Limit::Effort.into()));
        }
        Ok(applications)
    }

    /// `None` unless it has more to say than the obstacle to the statement as it stands.
    fn by_equations(&self) -> Option<Finding> {
        let applications = match self.equations() {
            Ok(applications) if !applications.is_empty() => applications,
            Err(obstacle @ Obstacle::Disagreement(_)) => return Some(obstacle.into()),
            Err(obstacle) if obstacle.is_lack_of_effort() => return Some(obstacle.into()),
            Ok(_) | Err(_) => return None,
        };
        let substituted = Substituted::new(self.statement, &applications);
        let statement = substituted.statement();
        match (Problem { statement, ..*self }).as_it_stands() {
            Finding::Decided(proof) => substituted.conclude(proof).map(Finding::Decided),
            Finding::Open {
                obstacle:
                    Obstacle::MaybeUndefined { .. } | Obstacle::Undecided | Obstacle::Unsupported { .. },
                ..
            } => None,
            open => Some(open),
        }
    }

    fn machine(&self) -> Machine {
        Machine::new(
            self.statement,
            self.environment,
            Meter::started_at(&self.environment.limits, self.started),
        )
    }

    /// What stood in the way of the claim's own formulas says most to its author, so that is what is reported.
    fn by_either_guide(&self) -> Finding {
        let by_claim = self.by_automata(Guide::Claim);
        let Finding::Open { obstacle, .. } = &by_claim else {
            return by_claim;
        };
        if obstacle.is_final() || matches!(obstacle, Obstacle::Unsupported { .. }) {
            return by_claim;
        }
        match self.by_automata(Guide::Library) {
            Finding::Open { obstacle, .. } if !matches!(obstacle, Obstacle::Disagreement(_)) => {
                by_claim
            }
            by_library => by_library,
        }
    }

    /// Starts in binary, with every variable kept whole, and changes whatever an obstacle points to.
    fn by_automata(&self, guide: Guide) -> Finding {
        let mut budget = Budget::new(self.work);
        let mut numeration = Numeration::Binary;
        let mut splits_cases = false;
        let mut exponent_ranges = Default::default();
        let mut product_moduli = None;
        // The first obstacle is the one that the author can see in the claim.
        let mut first_finding: Option<Finding> = None;
        for _ in 0..MOST_ATTEMPTS {
            let mut workspace = self.workspace(numeration);
            workspace.product_moduli.clone_from(&product_moduli);
            (workspace.splits_cases, workspace.exponent_ranges) = (splits_cases, exponent_ranges);
            let exponent_count = workspace.exponent_ranges.len();
            let finding = budget
                .charge(&mut workspace, budget.left(), |workspace| {
                    self.attempt(workspace, guide)
                })
                .unwrap_or_else(Finding::from);
            let Finding::Open { obstacle, .. } = &finding else {
                return finding;
            };
            let has_new_exponents = workspace.exponent_ranges.len() > exponent_count;
            exponent_ranges = workspace.exponent_ranges;
            match obstacle {
                Obstacle::WrongNumeration if numeration == Numeration::Binary => {
                    numeration = Numeration::Zeckendorf
                }
                Obstacle::Disagreement(_) => return finding,
                _ if has_new_exponents => {}
                _ if !splits_cases && workspace.could_split_cases && !obstacle.is_final() => {
                    splits_cases = true;
                    first_finding.get_or_insert(finding);
                    exponent_ranges.clear();
                }
                _ if product_moduli.is_none() && obstacle.is_nonlinear() => {
                    product_moduli = Some(self.product_moduli());
                    splits_cases = false;
                    first_finding.get_or_insert(finding);
                }
                _ => return first_finding.unwrap_or(finding),
            }
        }
        first_finding.unwrap_or(Obstacle::TooLarge("it has too many exponents").into())
    }

    fn product_moduli(&self) -> Vec<i128> {
        let modulus =
            |expr: &Expr| expr.operands_of(Op::Arithmetic(Arithmetic::Remainder))?[1].constant();
        let written = self
            .statement
            .exprs()
            .flat_map(Expr::descendants)
            .filter_map(modulus);
        let moduli: BTreeSet<i64> = written.chain([2]).collect();
        moduli
            .range(2..=LARGEST_PRODUCT_MODULUS)
            .copied()
            .map(i128::from)
            .collect()
    }

    /// The laws that it takes over, and then itself.
    fn statements(&self) -> impl Iterator<Item = &Statement> {
        let steps = self.used.iter().flat_map(Derivation::steps);
        let laws = steps.filter(|step| step.law().is_some_and(GameLaw::is_of_positions));
        laws.map(|law| law.statement()).chain([self.statement])
    }

    fn features(&self, workspace: &mut Workspace<'_>, guide: Guide) -> Attempt<Features> {
        if guide == Guide::Library {
            let lemma = lower_lemma(workspace, &Laws::default(), self.statement)?;
            let subject = "its games".to_owned();
            return features_of_library(workspace, &lemma)?.ok_or(Obstacle::NoFormula { subject });
        }
        let mut features = Features::default();
        for statement in self.statements() {
            let lemma = lower_lemma(workspace, &Laws::default(), statement)?;
            features_of(workspace, &lemma, &mut features)?;
        }
        Ok(features)
    }

    fn attempt(&self, workspace: &mut Workspace<'_>, guide: Guide) -> Attempt<Finding> {
        let features = self.features(workspace, guide)?;
        workspace.set_features(features)?;
        let mut search = LawSearch::new(self.statement, guide);
        for lemma in self.used {
            search.take_over(workspace, lemma)?;
        }
        search.gather(workspace)?;
        match decide(workspace, &search.known, self.statement, self.used)? {
            Ok(derivation) => Ok(Finding::Decided(derivation)),
            Err(lemma) => self.left_open(workspace, &lemma, search.obstacle),
        }
    }

    fn left_open(
        &self,
        workspace: &mut Workspace<'_>,
        lemma: &LoweredLemma,
        missing_law: Option<Obstacle>,
    ) -> Attempt<Finding> {
        let or_none = |found: Attempt<Vec<Case>>| {
            found.or_else(|obstacle| {
                if obstacle.is_final() {
                    Err(obstacle)
                } else {
                    Ok(Vec::new())
                }
            })
        };
        let in_gaps = or_none(suspects_of(workspace, lemma, |class| class.gaps.clone()))?;
        let failing = or_none(suspects_of(workspace, lemma, |class| {
            class.failing.and(&!&class.gaps)
        }))?;
        let obstacle = match (missing_law, in_gaps.first(), lemma.findings.forgotten) {
            _ if workspace.decider().decisions.has_cut_closure_short => {
                Obstacle::Stopped(Limit::Effort.into())
            }
            (Some(obstacle), ..) => obstacle,
            (_, _, Some(forgotten)) => Obstacle::Forgets(forgotten),
            (_, Some(case), _) => {
                let values = self.statement.variables.iter().zip(case);
                let values = values.map(|(variable, value)| {
                    format!(
                        "{} = {}",
                        variable.name,
                        value.text(&variable.ty, &mut workspace.machine)
                    )
                });
                Obstacle::MaybeUndefined {
                    case: joined(values, ", "),
                }
            }
            _ => Obstacle::Undecided,
        };
        Ok(Finding::Open {
            obstacle,
            suspects: [failing, in_gaps].concat(),
        })
    }
}
