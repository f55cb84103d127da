//! Runs work in parallel on all cores, when there is enough work to be worth starting threads.

use std::cmp::Reverse;
use std::sync::LazyLock;

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// The least input, in bytes of YAML, that is worth using threads for: about a millisecond's work.
const WORTHWHILE: usize = 100_000;

/// Worker threads get the same stack size as a main thread, so deeply nested input fits on both.
const STACK_SIZE: usize = 8 << 20;

/// Our thread pool, or `None` if threads cannot be started, where rayon's global pool would panic.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());

/// Maps `work` over `items` in parallel, keeping their order. `size` estimates an item's bytes.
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

    // Start the largest items first, so that one core is not still busy after the others finish.
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index]));
    let results = order.into_iter().par_bridge();
    let results = results.map(|index| (index, work(&items[index])));
    let mut done: Vec<(usize, R)> = pool.install(|| results.collect());

    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
