//! The members of a domain, smallest first.

use super::{Domain, Extent, Lengths};
use crate::base::width::{narrow, room, saturated};
use crate::base::{Fallible, Limit, Metered, cost, overflow};
use crate::value::{Position, Store, Type, Word};

/// The games born by day 4. Those of day 5 are 2^65536, so no loop runs through them all.
const LISTABLE_GAMES: u64 = 1 << 16;

/// Whatever holds the values and the meter of a walk.
pub trait WalkContext: AsMut<Store> + Metered {}

impl<C: AsMut<Store> + Metered> WalkContext for C {}

/// Takes a member, and says whether to go on.
pub type Visit<'a, C> = dyn FnMut(&mut C, Word) -> Fallible<bool> + 'a;

/// Each method returns false if the visitor stopped it.
#[derive(Clone, Copy)]
pub struct Walk {
    /// Whether each member's memory is freed after its visit.
    pub frees: bool,
}

/// The game whose options are the games numbered by the bits of `index`.
pub(super) fn numbered_game(store: &mut Store, index: u64) -> Fallible<Position> {
    if let Some(&game) = store.numbered_games.get(saturated(index)) {
        return Ok(game);
    }
    let mark = store.stage_mark();
    let mut bits_left = index;
    while bits_left != 0 {
        let option = numbered_game(store, bits_left.trailing_zeros().into())?;
        store.stage(option.0)?;
        bits_left &= bits_left - 1;
    }
    let game = store.finish_sorted_options(mark)?;
    if index == store.numbered_games.len() as u64 && index < LISTABLE_GAMES {
        store.numbered_games.push(game);
    }
    Ok(game)
}

/// What a subset is chosen from: the first so many numbers of a range, or a list.
struct Pool<'a> {
    member: &'a dyn Fn(usize) -> Word,
    item: &'a Type,
}

/// The lists that a prefix is completed to.
#[derive(Clone, Copy)]
struct ListGoal {
    length: usize,
    size: u64,
    /// Whether the length, or an item of the prefix, gives the list its size already.
    has_size: bool,
}

/// Steps ascending indices to the next in the order of their highest, then their next highest, and so on.
fn next_combination(indices: &mut [usize]) {
    let last = indices.len() - 1;
    let has_room = |&at: &usize| indices[at] + 1 < indices[at + 1];
    let raised = (0..last).find(has_room).unwrap_or(last);
    indices[raised] += 1;
    for (at, index) in indices[..raised].iter_mut().enumerate() {
        *index = at;
    }
}

impl Walk {
    pub fn freeing() -> Walk {
        Walk { frees: true }
    }

    /// Every member of a finite domain.
    pub fn all<C: WalkContext>(
        self,
        domain: &Domain,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        if let (Domain::Games(_), Extent::UpTo(LISTABLE_GAMES..)) = (domain, domain.extent()) {
            return Err(Limit::CollectionSize.into());
        }
        self.up_to(domain, u64::MAX, context, visit)
    }

    pub fn up_to<C: WalkContext>(
        self,
        domain: &Domain,
        size: u64,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        let largest = match domain.extent() {
            Extent::Empty => return Ok(true),
            Extent::UpTo(largest) => largest.min(size),
            Extent::Infinite => size,
        };
        for size in 0..=largest {
            if !self.of_size(domain, size, context, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn of_size<C: WalkContext>(
        self,
        domain: &Domain,
        size: u64,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        context.as_mut().meter.spend(cost::SIZE_STEP)?;
        if domain.extent() < Extent::UpTo(size) {
            return Ok(true);
        }
        let mark = context.as_mut().scratch_mark();
        let goes_on = match domain {
            Domain::Numbers(numbers) => {
                visit(context, numbers.nth(size).map_or_else(overflow, Ok)?)
            }
            Domain::Items(list, _) => {
                let item = context.as_mut().items(*list)[narrow::<usize>(size)];
                visit(context, item)
            }
            Domain::Games(_) => {
                let game = numbered_game(context.as_mut(), size)?;
                visit(context, game.0)
            }
            Domain::Lists(items, lengths) => self.lists(items, lengths, size, context, visit),
            Domain::Subsets(_, lengths, _) if size == 0 => {
                Ok(!lengths.contains(0) || self.emit(&[], context, visit)?)
            }
            Domain::Subsets(items, lengths, item) => {
                self.subsets_of(items, lengths, item, size, context, visit)
            }
            Domain::Partitions { rows, columns } => {
                let bounds = [rows.unwrap_or(size), columns.unwrap_or(size)];
                self.partitions(&mut Vec::new(), size, bounds, context, visit)
            }
            Domain::Graphs(_) if size == 0 => self.emit(&[], context, visit),
            Domain::Graphs(_) => self.graphs(size as Word, context, visit),
        };
        if self.frees {
            context.as_mut().free_scratch(mark);
        }
        goes_on
    }

    fn emit<C: WalkContext>(
        self,
        items: &[Word],
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        let mark = context.as_mut().scratch_mark();
        let list = context.as_mut().list(items.iter().copied())?;
        let goes_on = visit(context, list);
        if self.frees {
            context.as_mut().free_scratch(mark);
        }
        goes_on
    }

    fn lists<C: WalkContext>(
        self,
        items: &Domain,
        lengths: &Lengths,
        size: u64,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        let longest = lengths.least().saturating_add(size);
        let has_item_of_size = items.extent() >= Extent::UpTo(size);
        for length in lengths.up_to(longest) {
            let has_size = length == longest;
            if !has_size && !has_item_of_size {
                continue;
            }
            let goal = ListGoal {
                length: Store::check_length(length.into())?,
                size,
                has_size,
            };
            if !self.fill(items, &mut Vec::new(), goal, context, visit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Completes `prefix` in every way that meets the goal.
    fn fill<C: WalkContext>(
        self,
        items: &Domain,
        prefix: &mut Vec<Word>,
        goal: ListGoal,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        if prefix.len() == goal.length {
            return Ok(!goal.has_size || self.emit(prefix, context, visit)?);
        }
        let is_last_chance = prefix.len() + 1 == goal.length && !goal.has_size;
        let smallest = if is_last_chance { goal.size } else { 0 };
        for item_size in smallest..=goal.size {
            if items.extent() < Extent::UpTo(item_size) {
                break;
            }
            let rest = ListGoal {
                has_size: goal.has_size || item_size == goal.size,
                ..goal
            };
            let mut extend = |context: &mut C, item: Word| {
                prefix.push(item);
                let goes_on =
                    context.deeper(|context| self.fill(items, prefix, rest, context, visit));
                prefix.pop();
                goes_on
            };
            if !self.of_size(items, item_size, context, &mut extend)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// The subsets whose largest item has size `size - 1`.
    fn subsets_of<C: WalkContext>(
        self,
        items: &Domain,
        lengths: &Lengths,
        item: &Type,
        size: u64,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        if let Domain::Numbers(numbers) = items {
            numbers.nth(size - 1).map_or_else(overflow, Ok)?;
            let pool = Pool {
                member: &|index| numbers.low + index as Word * numbers.step,
                item,
            };
            let lasts = room(size - 1)?..room(size)?;
            return self.subsets(&pool, lasts, lengths, context, visit);
        }
        let (mut members, mut smaller) = (Vec::new(), 0);
        for item_size in 0..size {
            smaller = members.len();
            Walk { frees: false }.of_size(items, item_size, context, &mut |_, member| {
                members.push(member);
                Store::check_length(members.len() as u128).map(|_| true)
            })?;
        }
        let pool = Pool {
            member: &|index| members[index],
            item,
        };
        self.subsets(&pool, smaller..members.len(), lengths, context, visit)
    }

    /// The subsets whose last member has one of the indices `lasts`: short ones first.
    fn subsets<C: WalkContext>(
        self,
        pool: &Pool<'_>,
        lasts: std::ops::Range<usize>,
        lengths: &Lengths,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        for length in lengths.up_to(lasts.end as u64) {
            let Some(last) = narrow::<usize>(length).checked_sub(1) else {
                continue;
            };
            let mut indices: Vec<usize> = (0..last).collect();
            indices.push(lasts.start.max(last));
            while indices[last] < lasts.end {
                let store = context.as_mut();
                let mark = store.scratch_mark();
                let staged = store.stage_mark();
                store.meter.spend(cost::SUBSET)?;
                for &index in &indices {
                    store.stage((pool.member)(index))?;
                }
                let subset = store.finish_set(staged, pool.item)?;
                if !visit(context, subset)? {
                    return Ok(false);
                }
                if self.frees {
                    context.as_mut().free_scratch(mark);
                }
                next_combination(&mut indices);
            }
        }
        Ok(true)
    }

    /// The graphs whose largest vertex with an edge is `top`.
    fn graphs<C: WalkContext>(
        self,
        top: Word,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        let pairs = (0..=top).flat_map(|b| (0..b).map(move |a| [a, b]));
        let edges: Vec<Word> = pairs
            .map(|edge| context.as_mut().list(edge))
            .collect::<Fallible<_>>()?;
        let pool = Pool {
            member: &|index| edges[index],
            item: &Type::list(Type::Number),
        };
        let edges_at_top = edges.len() - narrow::<usize>(top)..edges.len();
        let any_length = Lengths::Between(0, None);
        self.subsets(&pool, edges_at_top, &any_length, context, visit)
    }

    fn partitions<C: WalkContext>(
        self,
        parts: &mut Vec<Word>,
        rest: u64,
        [rows, columns]: [u64; 2],
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        if rest == 0 || rows == 0 {
            return Ok(rest > 0 || self.emit(parts, context, visit)?);
        }
        for part in (rest.div_ceil(rows)..=columns.min(rest)).rev() {
            parts.push(part as Word);
            let goes_on = context.deeper(|context| {
                self.partitions(parts, rest - part, [rows - 1, part], context, visit)
            })?;
            parts.pop();
            if !goes_on {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
