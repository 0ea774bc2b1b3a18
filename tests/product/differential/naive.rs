//! A second evaluator and solver, as plain as can be, that share no code with mexcheck.

use std::collections::{BTreeSet, HashMap};

/// A number or a truth, which is 0 or 1. The generator keeps the two apart.
#[derive(Clone)]
pub enum Expr {
    Number(i128),
    /// By its place among the variables in scope.
    Variable(usize),
    Operator(&'static str, Box<[Expr; 2]>),
    Function(&'static str, Vec<Expr>),
    /// The condition, then the two branches.
    If(Box<[Expr; 3]>),
    /// An item of a constant list.
    Item(Vec<i128>, Box<Expr>),
    /// A function of a generator: the two ends of the range, then the element, which sees one more variable.
    Fold(&'static str, Box<[Expr; 3]>),
}

pub fn mex(values: impl IntoIterator<Item = i128>) -> i128 {
    let values: BTreeSet<i128> = values.into_iter().collect();
    (0..).find(|value| !values.contains(value)).unwrap()
}

fn operate(operator: &str, a: i128, b: i128) -> Option<i128> {
    let quotient = || {
        (b != 0).then(|| {
            if b > 0 {
                a.div_euclid(b)
            } else {
                (-a).div_euclid(-b)
            }
        })
    };
    Some(match operator {
        "&" | "|" | "xor" | "<<" | ">>" if a < 0 || b < 0 => return None,
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "//" => quotient()?,
        "%" => a - b * quotient()?,
        "&" => a & b,
        "|" => a | b,
        "xor" => a ^ b,
        "<<" => a << b,
        ">>" => a >> b,
        "==" | "iff" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        _ => unreachable!("{operator}"),
    })
}

fn apply(function: &str, values: &[i128]) -> Option<i128> {
    let powers = || {
        (0..100)
            .map(|place| 1 << place)
            .filter(|power| values[0] & power != 0)
    };
    Some(match function {
        "top_bit" | "low_bit" | "popcount" if values[0] < 0 => return None,
        "top_bit" => powers().max().unwrap_or(0),
        "low_bit" => powers().min().unwrap_or(0),
        "popcount" => powers().count() as i128,
        "not" => 1 - values[0],
        "abs" => values[0].abs(),
        "min" => *values.iter().min()?,
        "max" => *values.iter().max()?,
        "sum" | "count" => values.iter().sum(),
        "mex" => mex(values.iter().copied()),
        _ => unreachable!("{function}"),
    })
}

impl Expr {
    /// `None` where it is not defined.
    pub fn value(&self, scope: &[i128]) -> Option<i128> {
        match self {
            Expr::Number(number) => Some(*number),
            Expr::Variable(place) => Some(scope[*place]),
            Expr::Operator(operator, operands) => match (*operator, operands[0].value(scope)?) {
                ("and", 0) => Some(0),
                ("or", 1) | ("implies", 0) => Some(1),
                ("and" | "or" | "implies", _) => operands[1].value(scope),
                (_, left) => operate(operator, left, operands[1].value(scope)?),
            },
            Expr::Function(function, arguments) => apply(
                function,
                &arguments
                    .iter()
                    .map(|each| each.value(scope))
                    .collect::<Option<Vec<_>>>()?,
            ),
            Expr::If(parts) => parts[if parts[0].value(scope)? == 1 { 1 } else { 2 }].value(scope),
            Expr::Item(items, index) => {
                let index = index.value(scope)?;
                items
                    .get(
                        usize::try_from(if index < 0 {
                            index + items.len() as i128
                        } else {
                            index
                        })
                        .ok()?,
                    )
                    .copied()
            }
            Expr::Fold(function, parts) => {
                let range = parts[0].value(scope)?..=parts[1].value(scope)?;
                let mut values = range.map(|item| parts[2].value(&[scope, &[item]].concat()));
                match *function {
                    "all" => values.find(|&value| value != Some(1)).unwrap_or(Some(1)),
                    "any" => values.find(|&value| value != Some(0)).unwrap_or(Some(0)),
                    _ => apply(function, &values.collect::<Option<Vec<_>>>()?),
                }
            }
        }
    }

    /// In the lemma language, given the names of the variables in scope.
    pub fn text(&self, names: &[&str]) -> String {
        let each = |exprs: &[Expr]| {
            exprs
                .iter()
                .map(|expr| expr.text(names))
                .collect::<Vec<_>>()
        };
        match self {
            Expr::Number(number) => format!("({number})"),
            Expr::Variable(place) => names[*place].to_owned(),
            Expr::Operator(operator, operands) => {
                format!("({})", each(&operands[..]).join(&format!(" {operator} ")))
            }
            Expr::Function(function, arguments) => {
                format!("({function}({}))", each(arguments).join(", "))
            }
            Expr::If(parts) => {
                let parts = each(&parts[..]);
                format!("({} if {} else {})", parts[1], parts[0], parts[2])
            }
            Expr::Item(items, index) => format!("{items:?}[{}]", index.text(names)),
            Expr::Fold(function, parts) => {
                let item = format!("v{}", names.len());
                let element = parts[2].text(&[names, &[&item]].concat());
                format!(
                    "{function}({element} for {item} in {})",
                    each(&parts[..2]).join("..")
                )
            }
        }
    }
}

/// For each k from `low` to `high` that passes the guard, a move to the sum of the parts.
pub struct Rule {
    pub low: Expr,
    pub high: Expr,
    pub guard: Option<Expr>,
    pub parts: Vec<Vec<Expr>>,
}

/// A sum: the arguments of each summand.
pub type Position = Vec<Vec<i128>>;

#[derive(Clone, Copy, PartialEq)]
pub enum Play {
    Normal,
    Misere,
    Birthday,
    /// Normal play, with the sum theorem.
    ByParts,
}

pub struct Solver<'a> {
    pub rules: &'a [Rule],
    play: Play,
    solved: HashMap<Position, i128>,
}

impl<'a> Solver<'a> {
    pub fn new(rules: &'a [Rule], play: Play) -> Solver<'a> {
        Solver {
            rules,
            play,
            solved: HashMap::new(),
        }
    }

    pub fn options(&self, position: &Position) -> BTreeSet<Position> {
        let mut options = BTreeSet::new();
        for (place, arguments) in position.iter().enumerate() {
            for rule in self.rules {
                for k in rule.low.value(arguments).unwrap()..=rule.high.value(arguments).unwrap() {
                    let scope = [&arguments[..], &[k]].concat();
                    let value = |expr: &Expr| expr.value(&scope).unwrap();
                    if rule.guard.as_ref().is_none_or(|guard| value(guard) == 1) {
                        let mut option = position.clone();
                        option.splice(
                            place..=place,
                            rule.parts
                                .iter()
                                .map(|part| part.iter().map(value).collect()),
                        );
                        options.insert(option);
                    }
                }
            }
        }
        options
    }

    pub fn value(&mut self, mut position: Position) -> i128 {
        position.sort();
        if let Some(&value) = self.solved.get(&position) {
            return value;
        } else if self.play == Play::ByParts && position.len() > 1 {
            return position
                .into_iter()
                .fold(0, |sum, part| sum ^ self.value(vec![part]));
        }
        let values: Vec<i128> = self
            .options(&position)
            .into_iter()
            .map(|option| self.value(option))
            .collect();
        let value = match self.play {
            Play::Birthday => values.iter().max().map_or(0, |longest| longest + 1),
            Play::Misere if values.is_empty() => 1,
            _ => mex(values),
        };
        self.solved.insert(position, value);
        value
    }
}
