//! The members of a domain, smallest first.

use super::{Domain, Extent, Lengths};
use crate::base::{Fallible, Limit, Metered, cost, overflow};
use crate::value::{Position, Store, Type, Word};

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
    if let Some(&game) = store.numbered_games.get(index as usize) {
        return Ok(game);
    }
    let mark = store.stage_mark();
    for bit in (0..64)
        .take_while(|bit| index >> bit != 0)
        .filter(|bit| index >> bit & 1 == 1)
    {
        let option = numbered_game(store, bit)?;
        store.stage(option.0)?;
    }
    let game = store.finish_sorted_options(mark)?;
    if index == store.numbered_games.len() as u64 && index < 1 << 16 {
        store.numbered_games.push(game);
    }
    Ok(game)
}

/// What a subset is chosen from: the first so many numbers of a range, or a list.
struct Pool<'a> {
    member: &'a dyn Fn(usize) -> Word,
    item: &'a Type,
}

impl Walk {
    pub fn freeing() -> Walk {
        Walk { frees: true }
    }

    /// Every member of a finite domain.
    pub fn all<C: AsMut<Store> + Metered>(
        self,
        domain: &Domain,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        match domain.extent() {
            Extent::UpTo(65_536..) if matches!(domain, Domain::Games(_)) => {
                Err(Limit::CollectionSize.into())
            }
            _ => self.up_to(domain, u64::MAX, context, visit),
        }
    }

    pub fn up_to<C: AsMut<Store> + Metered>(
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

    pub fn of_size<C: AsMut<Store> + Metered>(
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
                let item = context.as_mut().items(*list)[size as usize];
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
            Domain::Partitions { rows, columns } => self.partitions(
                &mut Vec::new(),
                size,
                [rows.unwrap_or(size), columns.unwrap_or(size)],
                context,
                visit,
            ),
            Domain::Graphs(_) if size == 0 => self.emit(&[], context, visit),
            Domain::Graphs(_) => self.graphs(size as Word, context, visit),
        };
        if self.frees {
            context.as_mut().free_scratch(mark);
        }
        goes_on
    }

    fn emit<C: AsMut<Store> + Metered>(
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

    fn lists<C: AsMut<Store> + Metered>(
        self,
        items: &Domain,
        lengths: &Lengths,
        size: u64,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        let longest = lengths.least().saturating_add(size);
        let has_item_of_size = items.extent() >= Extent::UpTo(size);
        for length in lengths
            .up_to(longest)
            .filter(|&length| length == longest || has_item_of_size)
        {
            let length = Store::check_length(length.into())?;
            if !self.fill(
                items,
                &mut Vec::new(),
                (length, size),
                length as u64 == longest,
                context,
                visit,
            )? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Completes `prefix` in every way that gives a list of exactly this length and size.
    fn fill<C: AsMut<Store> + Metered>(
        self,
        items: &Domain,
        prefix: &mut Vec<Word>,
        (length, size): (usize, u64),
        has_size: bool,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        if prefix.len() == length {
            return Ok(!has_size || self.emit(prefix, context, visit)?);
        }
        let smallest = if prefix.len() + 1 == length && !has_size {
            size
        } else {
            0
        };
        for item_size in
            (smallest..=size).take_while(|&item_size| Extent::UpTo(item_size) <= items.extent())
        {
            let mut extend = |context: &mut C, item: Word| {
                prefix.push(item);
                let goes_on = context.deeper(|context| {
                    self.fill(
                        items,
                        prefix,
                        (length, size),
                        has_size || item_size == size,
                        context,
                        visit,
                    )
                });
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
    fn subsets_of<C: AsMut<Store> + Metered>(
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
            return self.subsets(
                &pool,
                size as usize - 1..size as usize,
                lengths,
                context,
                visit,
            );
        }
        let (mut members, mut smaller) = (Vec::new(), 0);
        for item_size in 0..size {
            smaller = members.len();
            Walk { frees: false }.of_size(items, item_size, context, &mut |_, member| {
                members.push(member);
                Store::check_length(members.len() as u128).map(|_| true)
            })?;
        }
        self.subsets(
            &Pool {
                member: &|index| members[index],
                item,
            },
            smaller..members.len(),
            lengths,
            context,
            visit,
        )
    }

    /// The subsets whose last member has one of the indices `lasts`: short ones first.
    fn subsets<C: AsMut<Store> + Metered>(
        self,
        pool: &Pool<'_>,
        lasts: std::ops::Range<usize>,
        lengths: &Lengths,
        context: &mut C,
        visit: &mut Visit<'_, C>,
    ) -> Fallible<bool> {
        for length in lengths
            .up_to(lasts.end as u64)
            .filter(|&length| length > 0)
            .map(|length| length as usize)
        {
            let mut indices: Vec<usize> = (0..length - 1)
                .chain([lasts.start.max(length - 1)])
                .collect();
            while indices[length - 1] < lasts.end {
                let store = context.as_mut();
                let (mark, staged) = (store.scratch_mark(), store.stage_mark());
                store.meter.spend(cost::SUBSET)?;
                indices
                    .iter()
                    .try_for_each(|&index| store.stage((pool.member)(index)))?;
                let subset = store.finish_set(staged, pool.item)?;
                if !visit(context, subset)? {
                    return Ok(false);
                }
                if self.frees {
                    context.as_mut().free_scratch(mark);
                }
                let raised = (0..length)
                    .find(|&at| at + 1 == length || indices[at] + 1 < indices[at + 1])
                    .unwrap_or(0);
                indices[raised] += 1;
                (0..raised).for_each(|at| indices[at] = at);
            }
        }
        Ok(true)
    }

    /// The graphs whose largest vertex with an edge is `top`.
    fn graphs<C: AsMut<Store> + Metered>(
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
        self.subsets(
            &pool,
            edges.len() - top as usize..edges.len(),
            &Lengths::Between(0, None),
            context,
            visit,
        )
    }

    fn partitions<C: AsMut<Store> + Metered>(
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
