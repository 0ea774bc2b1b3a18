//! `#[quickcheck]` takes no seed, so this wrapper draws from a generator that has one.

use std::cell::RefCell;

use quickcheck::{Arbitrary, Gen};

const SIZE: usize = 8;

thread_local! {
    static DICE: RefCell<Gen> = {
        let seed = std::env::var("MEXCHECK_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
        RefCell::new(Gen::from_size_and_seed(SIZE, seed))
    };
}

#[derive(Clone, Debug)]
pub struct Seeded<T>(pub T);

impl<T: Arbitrary> Arbitrary for Seeded<T> {
    fn arbitrary(_: &mut Gen) -> Seeded<T> {
        Seeded(DICE.with_borrow_mut(T::arbitrary))
    }

    fn shrink(&self) -> Box<dyn Iterator<Item = Seeded<T>>> {
        Box::new(self.0.shrink().map(Seeded))
    }
}
