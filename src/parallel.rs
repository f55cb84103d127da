//! Runs work in parallel on all cores, when there is enough work to be worth starting threads.

use std::cmp::Reverse;
use std::sync::{LazyLock, OnceLock};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

/// The least input, in bytes of YAML, that is worth using threads for: about a millisecond's work.
const WORTHWHILE: usize = 100_000;

/// Worker threads get the same stack size as a main thread, so deeply nested input fits on both.
const STACK_SIZE: usize = 8 << 20;

/// Our thread pool, or `None` if threads cannot be started, where rayon's global pool would panic.
static POOL: LazyLock<Option<ThreadPool>> =
    LazyLock::new(|| ThreadPoolBuilder::new().stack_size(STACK_SIZE).build().ok());

/// Maps `work` over `items` in parallel, keeping their order. `size` estimates an item's bytes.
pub fn map<'a, T: Sync, R: Send + Sync>(
    items: &'a [T],
    size: impl Fn(&T) -> usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let sizes: Vec<usize> = items.iter().map(size).collect();
    let largest = sizes.iter().max().unwrap_or(&0);
    let is_worthwhile = sizes.iter().sum::<usize>() - largest >= WORTHWHILE;
    let Some(pool) = is_worthwhile.then(|| POOL.as_ref()).flatten() else {
        return items.iter().map(work).collect();
    };

    let slots: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    run_largest_first(pool, &sizes, &|i| _ = slots[i].set(work(&items[i])));
    slots.into_iter().filter_map(OnceLock::into_inner).collect()
}

/// Runs `work` on other threads while this one runs `wait`, which mostly waits for the network.
pub fn while_waiting<W, R: Send>(wait: impl FnOnce() -> W, work: impl Fn() -> R + Sync) -> (W, R) {
    let mut done = None;
    let waited = match POOL.as_ref() {
        Some(pool) => pool.in_place_scope(|scope| {
            scope.spawn(|_| done = Some(work()));
            wait()
        }),
        None => wait(),
    };
    (waited, done.unwrap_or_else(work))
}

/// Runs `job` on each index of `sizes`, largest size first, so that the cores finish together.
/// This function is not generic, so that rayon is compiled once and not for each caller of `map`.
fn run_largest_first(pool: &ThreadPool, sizes: &[usize], job: &(dyn Fn(usize) + Sync)) {
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index]));
    pool.install(|| order.into_iter().par_bridge().for_each(job));
}
