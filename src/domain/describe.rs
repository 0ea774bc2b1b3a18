//! Says exactly which members of a domain have at most a given size.

use super::{Domain, Extent, GAMES_BY_DAY, Lengths, Numbers};
use crate::base::width::narrow;
use crate::base::words::{grouped, joined};
use crate::value::Store;

impl Lengths {
    fn describe(&self, limit: u64) -> String {
        let most = self.most().unwrap_or(limit).min(limit);
        match self {
            _ if most == self.least() => most.to_string(),
            Lengths::Between(least, _) => format!("{least}..{most}"),
            Lengths::Among(_) => format!("{{{}}}", joined(self.up_to(limit), ", ")),
        }
    }
}

impl Domain {
    pub fn describe(&self, size: u64, store: &Store) -> String {
        let size = match self.extent() {
            Extent::Empty => return "[]".to_owned(),
            Extent::UpTo(largest) => largest.min(size),
            Extent::Infinite => size,
        };
        let is_whole = self.extent() == Extent::UpTo(size);
        match self {
            Domain::Numbers(numbers @ Numbers { low, step, .. }) => {
                let last = numbers.nth(size).unwrap_or(i64::MAX);
                if *step == 1 {
                    format!("{low}..{last}")
                } else {
                    format!("range({low}, {}, {step})", i128::from(last) + 1)
                }
            }
            Domain::Items(list, kind) if size < 12 => {
                store.show(Store::part(*list, 0, narrow(size + 1)), kind)
            }
            Domain::Items(list, kind) => {
                let item = |index: u64| {
                    kind.item().map_or(String::new(), |item| {
                        store.show(store.items(*list)[narrow::<usize>(index)], item)
                    })
                };
                format!(
                    "the {} items from {} to {}",
                    grouped(size + 1),
                    item(0),
                    item(size)
                )
            }
            Domain::Lists(items, lengths) => {
                format!(
                    "lists({}, {})",
                    items.describe(size, store),
                    lengths.describe(lengths.least().saturating_add(size))
                )
            }
            Domain::Subsets(..) if size == 0 => "[{}]".to_owned(),
            Domain::Subsets(items, Lengths::Between(0, None), _) => {
                format!("subsets({})", items.describe(size - 1, store))
            }
            Domain::Subsets(items, Lengths::Between(least, None), _) => {
                format!("subsets({}, {least}..)", items.describe(size - 1, store))
            }
            Domain::Subsets(items, lengths, _) => {
                format!(
                    "subsets({}, {})",
                    items.describe(size - 1, store),
                    lengths.describe(u64::MAX)
                )
            }
            Domain::Partitions {
                rows: Some(rows),
                columns: Some(columns),
            } if is_whole => {
                format!("partitions({rows}, {columns})")
            }
            Domain::Partitions {
                rows: Some(rows),
                columns: Some(columns),
            } => {
                format!("partitions({rows}, {columns}) with sum <= {size}")
            }
            Domain::Partitions { .. } => format!("partitions() with sum <= {size}"),
            Domain::Games(_) => match GAMES_BY_DAY.iter().position(|&count| count == size + 1) {
                Some(day) => format!("games({day})"),
                None => format!("the first {} of games()", grouped(size + 1)),
            },
            Domain::Graphs(Some(vertices)) if is_whole => format!("graphs({vertices})"),
            Domain::Graphs(_) => format!("graphs({})", size + 1),
        }
    }
}
