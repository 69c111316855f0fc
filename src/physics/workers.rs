//! The threads that share a step's work.

use super::tolerances::{BALLS_PER_JOB, SPINS};
use bevy::prelude::*;
use fearless_simd::Level;
use rayon::{ThreadPool, ThreadPoolBuilder, Yield};
use std::hint::spin_loop;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::thread;

/// The threads of the physics. Results are the same for any number of them.
///
/// The default is one for each core, up to eight. Insert another to change that.
#[derive(Resource)]
pub struct Workers {
    /// All threads but the caller's, which works too.
    helpers: Option<ThreadPool>,
    /// Odd while the helpers are standing by.
    shift: Arc<AtomicU64>,
    /// The vector instructions to use. Results are the same for any.
    pub(crate) simd: Level,
}

impl Workers {
    /// Workers on `threads` threads in all, or on one if the system grants no more.
    pub fn new(threads: usize) -> Self {
        let pool = || ThreadPoolBuilder::new().num_threads(threads - 1).thread_name(|i| format!("carom-{i}")).build();
        Self { helpers: (threads > 1).then(pool).and_then(Result::ok), shift: default(), simd: Level::new() }
    }

    pub(crate) fn threads(&self) -> usize {
        self.helpers.as_ref().map_or(1, |pool| pool.current_num_threads() + 1)
    }

    /// The number of the calling thread, below [`Self::threads`].
    pub(crate) fn this_thread(&self) -> usize {
        self.helpers.as_ref().and_then(ThreadPool::current_thread_index).map_or(0, |helper| helper + 1)
    }

    /// Does `work` on every item. Each thread starts on the same share every time, so that its
    /// cache still holds it, and then helps the others.
    pub(crate) fn for_each<T: Send>(&self, items: impl IntoIterator<Item = T>, work: impl Fn(T) + Sync) {
        self.for_each_of(usize::MAX, items, work);
    }

    /// The same, but on this thread alone if all the items together hold too few `balls` to share.
    pub(crate) fn for_each_of<T: Send>(
        &self,
        balls: usize,
        items: impl IntoIterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) {
        let Some(pool) = self.helpers.as_ref().filter(|_| balls >= BALLS_PER_JOB / 2) else {
            return items.into_iter().for_each(work);
        };
        let jobs: Vec<_> = items.into_iter().map(|item| Mutex::new(Some(item))).collect();
        let threads = self.threads().min(jobs.len()).max(1);
        let drain = |thread: usize| {
            let (before, after) = jobs.split_at(thread * jobs.len() / threads);
            let take = |job: &Mutex<Option<T>>| job.try_lock().ok()?.take();
            after.iter().chain(before.iter().rev()).filter_map(take).for_each(&work);
        };
        if threads == 1 {
            return drain(0);
        }
        self.stand_by(pool);
        let busy = Arc::new(());
        pool.in_place_scope(|scope| {
            for thread in 1..threads {
                let (busy, drain) = (busy.clone(), &drain);
                scope.spawn(move |_| {
                    drain(thread);
                    drop(busy);
                });
            }
            drain(0);
            // The scope would put this thread to sleep, and waking takes longer than a job does.
            wait_until(|| Arc::strong_count(&busy) == 1);
        });
    }

    /// Keeps the helpers looking for work until [`Self::dismiss`]: a step hands out dozens of jobs
    /// that each take less time than waking a thread.
    fn stand_by(&self, pool: &ThreadPool) {
        let before = self.shift.fetch_or(1, Ordering::Relaxed);
        if before & 1 == 0 {
            let shift = self.shift.clone();
            pool.spawn_broadcast(move |_| {
                let is_over = || shift.load(Ordering::Relaxed) != before + 1;
                while !is_over() {
                    wait_until(|| rayon::yield_now() == Some(Yield::Executed) || is_over());
                }
                // The next step may follow at once.
                (0..SPINS).take_while(|_| shift.load(Ordering::Relaxed) == before + 2).for_each(|_| spin_loop());
            });
        }
    }

    /// Lets the helpers sleep until there is work again.
    pub(crate) fn dismiss(&self) {
        self.shift.store(self.shift.load(Ordering::Relaxed).next_multiple_of(2), Ordering::Relaxed);
    }
}

/// Most waits are shorter than a call to the system, so it spins for a while before each.
fn wait_until(is_done: impl Fn() -> bool) {
    for turn in (1..=SPINS).cycle() {
        match is_done() {
            true => return,
            false if turn == SPINS => thread::yield_now(),
            false => spin_loop(),
        }
    }
}

impl Default for Workers {
    fn default() -> Self {
        Self::new(thread::available_parallelism().map_or(1, |cores| cores.get().min(8)))
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        self.dismiss();
    }
}
