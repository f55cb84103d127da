//! Work on all cores, where there is enough of it to pay for starting threads.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// About a millisecond's work, in bytes of YAML.
const WORTHWHILE: usize = 100_000;

/// As much as a main thread has, so that deep input fits on either.
const STACK_SIZE: usize = 8 << 20;

/// `None` where a limit on processes allows no thread. rayon's global pool would panic there.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());

/// The results in the items' order. `size` is roughly how many bytes an item stands for.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    size: impl Fn(&T) -> usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let sizes: Vec<usize> = items.iter().map(size).collect();
    let total: usize = sizes.iter().sum();
    let largest = sizes.iter().max().unwrap_or(&0);
    let is_worthwhile = total - largest >= WORTHWHILE;
    let Some(pool) = is_worthwhile.then(|| POOL.as_ref()).flatten() else {
        return items.iter().map(work).collect();
    };

    // The largest go first, so that no core is left with one at the end.
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index]));
    let results = order.into_iter().par_bridge();
    let results = results.map(|index| (index, work(&items[index])));
    let mut done: Vec<(usize, R)> = pool.install(|| results.collect());

    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
