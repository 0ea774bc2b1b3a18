//! Ways to write a natural number with the digits 0 and 1.

/// Digits, as the bits of a word. In both numerations, numbers are in the order of their spellings.
pub type Spelling = u128;

/// Beyond this, a spelling might not fit, nor its value.
pub const MOST_DIGITS: u32 = 126;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Numeration {
    Binary,
    /// The places are worth 1, 2, 3, 5, 8, …, and no two neighbours are both 1.
    Zeckendorf,
}

impl Numeration {
    fn weights(self) -> impl Iterator<Item = i128> {
        let next = move |&(weight, following): &(i128, i128)| match self {
            Numeration::Binary => Some((following, following.saturating_mul(2))),
            Numeration::Zeckendorf => Some((following, following + weight)),
        };
        std::iter::successors(Some((1, 2)), next)
            .map(|pair| pair.0)
            .take(MOST_DIGITS as usize)
    }

    /// `None` if the number is negative, or has too many digits.
    pub fn spell(self, number: i128) -> Option<Spelling> {
        let weights: Vec<i128> = self
            .weights()
            .take_while(|&weight| weight <= number)
            .collect();
        if number < 0 || weights.len() == MOST_DIGITS as usize {
            return None;
        }
        let (mut spelling, mut rest) = (0, number);
        for (place, &weight) in weights.iter().enumerate().rev() {
            if weight <= rest {
                spelling |= 1 << place;
                rest -= weight;
            }
        }
        Some(spelling)
    }

    pub fn value(self, spelling: Spelling) -> i128 {
        self.weights()
            .enumerate()
            .filter(|(place, _)| spelling >> place & 1 == 1)
            .map(|(_, weight)| weight)
            .sum()
    }
}
