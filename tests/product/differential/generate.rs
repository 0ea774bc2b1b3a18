//! Random choices, and the arithmetic and games that the naive evaluator can read.
//!
//! A generator is a list of choices, and where the list ends every choice is the first. So quickcheck shrinks whatever
//! is made from it, by shrinking the list.

use quickcheck::{Arbitrary, Gen};

use super::naive::{Expr, Rule};

const CHOICES: usize = 300;
const FEW_CHOICES: usize = 64;

#[derive(Clone, Debug)]
pub struct Generator {
    choices: Vec<u8>,
    made: usize,
    /// Whether to keep to what the prover can decide.
    pub is_linear: bool,
    /// Whether to leave out what is undefined for some numbers.
    pub is_total: bool,
    pub has_folds: bool,
}

pub fn operator(name: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Operator(name, Box::new([left, right]))
}

impl Arbitrary for Generator {
    fn arbitrary(source: &mut Gen) -> Generator {
        // quickcheck's own bytes favour a few values.
        let bytes: Vec<u8> = (0..=u8::MAX).collect();
        Generator::new(
            (0..CHOICES)
                .map(|_| *source.choose(&bytes).unwrap())
                .collect(),
        )
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Generator>> {
        Box::new(self.choices.shrink().map(Generator::new))
    }
}

impl Generator {
    fn new(choices: Vec<u8>) -> Generator {
        Generator {
            choices,
            made: 0,
            is_linear: true,
            is_total: false,
            has_folds: true,
        }
    }

    fn byte(&mut self) -> i128 {
        self.made += 1;
        self.choices.get(self.made - 1).copied().unwrap_or(0).into()
    }

    pub fn between(&mut self, low: i128, high: i128) -> i128 {
        low + self.byte() % (high - low + 1)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        // With one byte, the early choices of a long list would be far likelier than the late.
        let mut draw = self.byte();
        if choices.len() > FEW_CHOICES {
            draw += 256 * self.byte();
        }
        choices[draw as usize % choices.len()]
    }

    pub fn one_in(&mut self, chances: i128) -> bool {
        self.between(1, chances) == chances
    }

    fn constant(&mut self, low: i128, high: i128) -> Expr {
        Expr::Number(self.between(low, high))
    }

    /// Mostly not negative, so that bit operators are mostly defined.
    fn natural(&mut self, scope: usize, depth: u32) -> Expr {
        let number = self.number(scope, depth);
        if self.is_total || self.between(0, 3) > 0 {
            Expr::Function("abs", vec![number])
        } else {
            number
        }
    }

    fn fold(&mut self, name: &'static str, scope: usize, element: Expr) -> Expr {
        Expr::Fold(
            name,
            Box::new([self.number(scope, 0), self.number(scope, 1), element]),
        )
    }

    pub fn number(&mut self, scope: usize, depth: u32) -> Expr {
        let Some(below) = depth.checked_sub(1) else {
            let place = self.between(0, scope as i128) as usize;
            return if place < scope {
                Expr::Variable(place)
            } else {
                self.constant(-2, 9)
            };
        };
        match self.between(0, if self.is_linear { 10 } else { 13 }) {
            0 | 1 => operator(
                self.pick(&["+", "-"]),
                self.number(scope, below),
                self.number(scope, below),
            ),
            2 | 3 => {
                let factor = Expr::Number(self.pick(&[-3, -2, 2, 3, 4, 5]));
                operator(
                    self.pick(&["*", "//", "%"]),
                    self.number(scope, below),
                    factor,
                )
            }
            4 => operator(
                self.pick(&["&", "|", "xor"]),
                self.natural(scope, below),
                self.natural(scope, below),
            ),
            5 => operator(
                self.pick(&["<<", ">>"]),
                self.natural(scope, below),
                self.constant(0, 2),
            ),
            6 => Expr::Function(
                self.pick(&["min", "max"]),
                vec![self.number(scope, below), self.number(scope, below)],
            ),
            7 => Expr::Function(
                self.pick(&["top_bit", "low_bit"]),
                vec![self.natural(scope, below)],
            ),
            8 => Expr::If(Box::new([
                self.truth(scope, below),
                self.number(scope, below),
                self.number(scope, below),
            ])),
            9 => {
                let modulus = Expr::Number(if self.is_total {
                    3
                } else {
                    self.pick(&[3, 3, -3, 4, -5])
                });
                let items = (0..3).map(|_| self.between(-2, 9)).collect();
                Expr::Item(
                    items,
                    Box::new(operator("%", self.number(scope, below), modulus)),
                )
            }
            10 if self.has_folds => {
                let element = self.natural(scope + 1, below);
                let name = if self.is_total {
                    "mex"
                } else {
                    self.pick(&["mex", "mex", "min", "max"])
                };
                self.fold(name, scope, element)
            }
            11 => {
                let name = if self.is_total {
                    "*"
                } else {
                    self.pick(&["*", "//", "%"])
                };
                operator(name, self.number(scope, below), self.number(scope, 0))
            }
            12 => Expr::Function("popcount", vec![self.natural(scope, below)]),
            13 if self.has_folds => {
                let element = self.number(scope + 1, below);
                self.fold("sum", scope, element)
            }
            _ => self.number(scope, 0),
        }
    }

    pub fn truth(&mut self, scope: usize, depth: u32) -> Expr {
        match if depth == 0 { 0 } else { self.between(0, 5) } {
            2 | 3 => {
                let name = self.pick(&["and", "or", "implies", "iff"]);
                operator(
                    name,
                    self.truth(scope, depth - 1),
                    self.truth(scope, depth - 1),
                )
            }
            4 => Expr::Function("not", vec![self.truth(scope, depth - 1)]),
            5 if self.has_folds => {
                let name = self.pick(&["all", "any"]);
                let element = self.truth(scope + 1, depth - 1);
                self.fold(name, scope, element)
            }
            _ => {
                let name = self.pick(&["==", "!=", "<", "<=", ">", ">="]);
                operator(
                    name,
                    self.number(scope, depth.max(1)),
                    self.number(scope, 0),
                )
            }
        }
    }

    /// It lowers one argument by k, and changes only later ones. So every play ends.
    pub fn rule(&mut self, arity: usize, may_split: bool) -> Rule {
        let place = self.between(0, arity as i128 - 1) as usize;
        let k = Expr::Variable(arity);
        let lowered = Expr::Variable(place);
        let high = match self.between(0, 4) {
            0 | 1 => Expr::Function("min", vec![lowered.clone(), self.constant(1, 5)]),
            2 => Expr::Function("min", vec![lowered.clone(), self.number(arity, 1)]),
            _ => lowered.clone(),
        };
        let argument = |at: usize| match self.between(0, 3) {
            _ if at == place => operator("-", lowered.clone(), k.clone()),
            0 if at > place => operator("+", Expr::Variable(at), k.clone()),
            1 if at > place => operator("%", self.number(arity + 1, 1), Expr::Number(5)),
            _ => Expr::Variable(at),
        };
        let mut parts = vec![(0..arity).map(argument).collect()];
        if may_split && self.between(0, 1) == 0 {
            parts.push(vec![operator("-", k, Expr::Number(1))]);
        }
        let guard = (self.between(0, 2) > 0).then(|| self.truth(arity + 1, 1));
        Rule {
            low: self.constant(1, 2),
            high,
            guard,
            parts,
        }
    }
}
