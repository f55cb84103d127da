//! Work on all cores, where there is enough of it to pay for starting threads.

use std::cmp::Reverse;
use std::error::Error;
use std::sync::LazyLock;

use rayon::prelude::*;

/// About a millisecond's work, in bytes of YAML.
const WORTHWHILE: usize = 100_000;

/// As much as a main thread has, so that deep input fits on either.
const STACK_SIZE: usize = 8 << 20;

/// Left to itself, rayon panics where a limit on processes lets it start no thread. An error with
/// no source only says that the pool is running already.
static HAS_THREADS: LazyLock<bool> = LazyLock::new(|| {
    let pool = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE);
    match pool.build_global() {
        Ok(()) => true,
        Err(error) => error.source().is_none(),
    }
});

/// The results in the items' order. `size` is roughly how many bytes an item stands for.
pub fn map<'a, T: Sync, R: Send>(
    items: &'a [T],
    size: impl Fn(&T) -> usize,
    work: impl Fn(&'a T) -> R + Sync,
) -> Vec<R> {
    let sizes: Vec<usize> = items.iter().map(size).collect();
    let total: usize = sizes.iter().sum();
    let largest = sizes.iter().max().unwrap_or(&0);
    if total - largest < WORTHWHILE || !*HAS_THREADS {
        return items.iter().map(work).collect();
    }

    // The largest go first, so that no core is left with one at the end.
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|&index| Reverse(sizes[index]));
    let mut done: Vec<(usize, R)> = order
        .into_iter()
        .par_bridge()
        .map(|index| (index, work(&items[index])))
        .collect();

    done.sort_unstable_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
