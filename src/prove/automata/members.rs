//! Single members of a set: testing one, solving for one variable, and finding the least or a random one.

use std::collections::BTreeMap;

use super::automaton::Automaton;
use super::decider::Decider;
use super::diagram::DiagramNode;
use super::numeration::{MOST_DIGITS, Spelling};
use super::predicates::TOO_LARGE;
use crate::base::cost;
use crate::domain::Dice;
use crate::prove::formula::{Formula, Term, Var};
use crate::prove::obstacle::{Attempt, Obstacle};

/// A value for each variable. Those that are left out are 0.
#[derive(Clone, Default)]
pub struct Point(BTreeMap<Var, Spelling>);

impl Point {
    fn digit(&self, var: Var, place: u32) -> usize {
        self.0
            .get(&var)
            .map_or(0, |spelling| usize::from(spelling >> place & 1 == 1))
    }

    fn length(&self) -> u32 {
        self.0
            .values()
            .map(|spelling| Spelling::BITS - spelling.leading_zeros())
            .max()
            .unwrap_or(0)
    }
}

impl Automaton {
    /// The least spelling of `var` that is accepted beside the point's other variables.
    fn solve(&self, var: Var, point: &Point) -> Option<Spelling> {
        // For each state that can be reached, the least digits that lead there.
        let mut reached: BTreeMap<u32, Spelling> = BTreeMap::from([(0, 0)]);
        for place in 0..MOST_DIGITS {
            let accepted = reached
                .iter()
                .filter(|&(&state, _)| self.accepting[state as usize]);
            let least = accepted.map(|(_, &spelling)| spelling).min();
            if least.is_some() && place >= point.length() {
                return least;
            }
            reached.retain(|&state, _| self.settled(state) != Some(false));
            let mut next: BTreeMap<u32, Spelling> = BTreeMap::new();
            for (state, spelling) in reached {
                for digit in 0..2 {
                    let letter = |track: Var| {
                        if track == var {
                            digit
                        } else {
                            point.digit(track, place)
                        }
                    };
                    let longer = spelling | ((digit as Spelling) << place);
                    let least = next.entry(self.step(state, letter)).or_insert(longer);
                    *least = longer.min(*least);
                }
            }
            reached = next;
        }
        None
    }

    /// For each node, how many more letters after this one are needed at least, to reach acceptance.
    fn distances(&self) -> Vec<u32> {
        let mut of_node = vec![MOST_DIGITS; self.nodes.len()];
        loop {
            let before = of_node.clone();
            for (index, &node) in self.nodes.iter().enumerate() {
                of_node[index] = match node {
                    DiagramNode::Leaf(state) if self.accepting[state as usize] => 0,
                    DiagramNode::Leaf(state) => {
                        (1 + of_node[self.transitions[state as usize].index()]).min(MOST_DIGITS)
                    }
                    DiagramNode::Test(_, [zero, one]) => {
                        of_node[zero.index()].min(of_node[one.index()])
                    }
                };
            }
            if of_node == before {
                return of_node;
            }
        }
    }

    /// A random walk of `length` letters, which never strays further from acceptance than it has letters left.
    fn walk(&self, length: u32, distances: &[u32], dice: &mut Dice) -> Point {
        let mut point = Point::default();
        let mut state = 0;
        for place in 0..length {
            let mut digits: BTreeMap<Var, usize> = self
                .tracks()
                .iter()
                .map(|&var| (var, dice.coin()))
                .collect();
            let mut node = self.transitions[state as usize];
            while let DiagramNode::Test(var, branches) = self.nodes[node.index()] {
                let digit = digits.entry(var).or_default();
                if distances[branches[*digit].index()] >= length - place {
                    *digit = 1 - *digit;
                }
                node = branches[*digit];
            }
            state = self.step(state, |var| digits[&var]);
            for (var, digit) in digits {
                *point.0.entry(var).or_default() |= (digit as Spelling) << place;
            }
        }
        point
    }
}

impl Decider<'_> {
    pub fn holds_at(&mut self, formula: &Formula, point: &Point) -> Attempt<bool> {
        let automaton = self.automaton(formula)?;
        self.meter
            .spend(cost::DIAGRAM_STEP * u64::from(point.length()))?;
        let last = (0..point.length()).fold(0, |state, place| {
            automaton.step(state, |var| point.digit(var, place))
        });
        Ok(automaton.accepting[last as usize])
    }

    /// `None` where the term has no value, or one that is too large.
    pub fn value_at(&mut self, term: &Term, point: &Point) -> Attempt<Option<i128>> {
        let mut sum = Term {
            atoms: BTreeMap::new(),
            ..term.clone()
        };
        for (&var, atom) in &term.atoms {
            let spelling = match &atom.definition {
                None => Some(point.0.get(&var).copied().unwrap_or(0)),
                Some(definition) => {
                    let automaton = self.automaton(definition)?;
                    self.meter
                        .spend(cost::SOLVE_DIGIT * u64::from(1 + point.length()))?;
                    self.among_numbers(&automaton, &[var])?.solve(var, point)
                }
            };
            let Some(spelling) = spelling else {
                return Ok(None);
            };
            sum = sum.plus_times(
                &self.decisions.numeration.value(spelling).into(),
                atom.coefficient,
            );
        }
        Ok(sum.as_constant())
    }

    /// Narrows a set to where each term in turn is least, and returns those values. The terms are natural on it.
    pub fn minimise(&mut self, set: &mut Formula, terms: &[Term]) -> Attempt<Vec<i128>> {
        let mut values = Vec::new();
        for term in terms {
            let value = Var::fresh();
            let mut taken = self.automaton(&set.and(&term.equals(value)))?;
            let mut others = taken.tracks().to_vec();
            others.retain(|&other| other != value);
            for other in others.into_iter().rev() {
                taken = self.exists(other, &taken)?;
            }
            let spelling = self
                .among_numbers(&taken, &[value])?
                .solve(value, &Point::default());
            let spelling = spelling.ok_or(Obstacle::TooLarge("its least case is too large"))?;
            let least = self.decisions.numeration.value(spelling);
            *set = set.and(&term.equals(least));
            values.push(least);
        }
        Ok(values)
    }

    pub fn point(&self, vars: &[Var], values: &[i128]) -> Attempt<Point> {
        let mut point = Point::default();
        for (&var, &value) in vars.iter().zip(values) {
            self.assign(&mut point, var, value)?;
        }
        Ok(point)
    }

    pub fn assign(&self, point: &mut Point, var: Var, value: i128) -> Attempt<()> {
        let spelling = self.decisions.numeration.spell(value).ok_or(TOO_LARGE)?;
        point.0.insert(var, spelling);
        Ok(())
    }

    /// The first member of a set that is not empty, in dictionary order.
    pub fn least_point(&mut self, set: &Formula) -> Attempt<Point> {
        let vars = self.support(set)?;
        let terms: Vec<Term> = vars.iter().copied().map(Term::from).collect();
        let values = self.minimise(&mut set.clone(), &terms)?;
        self.point(&vars, &values)
    }

    /// For each length, a random member with that many digits, or as few more as it takes. `free` variables get
    /// random values too.
    pub fn sample(
        &mut self,
        set: &Formula,
        free: &[Var],
        lengths: &[u32],
        dice: &mut Dice,
    ) -> Attempt<Vec<Point>> {
        let automaton = self.automaton(set)?;
        let automaton = self.among_numbers(&automaton, automaton.tracks())?;
        let distances = automaton.distances();
        self.meter
            .spend(cost::MINIMISE_NODE * distances.len() as u64)?;
        let shortest = 1 + distances[automaton.transitions[0].index()];
        let mut points = Vec::new();
        for length in lengths
            .iter()
            .map(|&length| length.max(shortest))
            .filter(|&length| length < MOST_DIGITS)
        {
            self.meter.spend(cost::SOLVE_DIGIT * u64::from(length))?;
            let mut point = automaton.walk(length, &distances, dice);
            for &var in free {
                let number = dice.up_to((1 << length.min(u64::BITS - 3)) - 1);
                point
                    .0
                    .entry(var)
                    .or_insert(self.decisions.numeration.spell(number.into()).unwrap_or(0));
            }
            points.push(point);
        }
        Ok(points)
    }
}
