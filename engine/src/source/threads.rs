//! Shares work between threads, where there are any. Results never depend on their number.

use std::sync::{LazyLock, Mutex};

/// Beyond this, memory is the limit.
const MOST_THREADS: usize = 8;
/// Items of one share, such as clusters. With fewer, starting a thread costs more than it saves.
const SHARE: usize = 32;

pub(crate) fn count() -> usize {
    // Asking the system reads files.
    static COUNT: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS));
    if cfg!(target_family = "wasm") { 1 } else { *COUNT }
}

/// `work` on each item, in their order. A few items start no thread.
pub(crate) fn map<T: Send, R: Send>(items: impl Iterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    in_shares(items, SHARE, work)
}

/// The same for items that take a few microseconds each.
pub(crate) fn map_small<T: Send, R: Send>(items: impl Iterator<Item = T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    in_shares(items, 16 * SHARE, work)
}

fn in_shares<T: Send, R: Send>(items: impl Iterator<Item = T>, size: usize, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    if cfg!(target_family = "wasm") {
        return items.map(work).collect();
    }
    let mut items = items.fuse();
    let shares: Vec<Vec<T>> =
        std::iter::from_fn(|| Some(items.by_ref().take(size).collect::<Vec<T>>()).filter(|all| !all.is_empty()))
            .collect();
    let mut results = Vec::with_capacity(shares.iter().map(Vec::len).sum());
    results.extend(at_once(shares, |share| share.into_iter().map(&work).collect::<Vec<R>>()).into_iter().flatten());
    results
}

/// [`at_once`] where the tasks are long enough for that to pay.
pub(crate) fn at_once_if<T: Send, R: Send>(pays: bool, tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    if pays && !cfg!(target_family = "wasm") { at_once(tasks, work) } else { tasks.into_iter().map(work).collect() }
}

/// `work` on each task, in their order. Where no thread can be started, the calling one does all of them.
pub(crate) fn at_once<T: Send, R: Send>(tasks: Vec<T>, work: impl Fn(T) -> R + Sync) -> Vec<R> {
    if cfg!(target_family = "wasm") || tasks.len() < 2 {
        return tasks.into_iter().map(work).collect();
    }
    let helpers = count().min(tasks.len()) - 1;
    let mut results: Vec<Option<R>> = tasks.iter().map(|_| None).collect();
    let queue = Mutex::new(tasks.into_iter().zip(&mut results));
    let next = || queue.lock().ok()?.next();
    let serve = || std::iter::from_fn(next).for_each(|(task, result)| *result = Some(work(task)));
    std::thread::scope(|scope| {
        (0..helpers).map_while(|_| std::thread::Builder::new().spawn_scoped(scope, serve).ok()).for_each(drop);
        serve();
    });
    drop(queue);
    results.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_every_item_and_their_order() {
        for length in [0, 1, 32, 33, 1000] {
            assert_eq!(super::map(0..length, |item| item * 2), (0..length).map(|item| item * 2).collect::<Vec<_>>());
        }
    }
}
