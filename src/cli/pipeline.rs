//! Working on a stream on several threads, with the results in order and few of them in memory.

use std::thread;

use anyhow::Result;
use crossbeam_channel::{Sender, bounded};

/// Maps each item on the thread of one of the `workers`, and hands the results to `consume` in the
/// order of the items. An error from `consume` ends the work.
pub fn in_order<T: Send, R: Send>(
    items: impl Iterator<Item = T> + Send,
    mut workers: Vec<impl FnMut(T) -> R + Send>,
    consume: impl FnMut(R) -> Result<()>,
) -> Result<()> {
    if let [only] = workers.as_mut_slice() {
        return items.map(only).try_for_each(consume);
    }
    // Each item travels with its own channel for the result, and those channels queue in order.
    let (jobs, job_queue) = bounded::<(T, Sender<R>)>(0);
    let (slots, slot_queue) = bounded(4 * workers.len());
    thread::scope(|scope| {
        for mut work in workers {
            let job_queue = job_queue.clone();
            thread::Builder::new().spawn_scoped(scope, move || {
                job_queue.iter().for_each(|(item, slot)| drop(slot.send(work(item))))
            })?;
        }
        thread::Builder::new().spawn_scoped(scope, move || {
            for item in items {
                let (slot, result) = bounded(1);
                if slots.send(result).is_err() || jobs.send((item, slot)).is_err() {
                    break;
                }
            }
        })?;
        slot_queue.into_iter().flat_map(|slot| slot.recv()).try_for_each(consume)
    })
}
