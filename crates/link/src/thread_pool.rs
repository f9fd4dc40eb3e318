//! Running many tasks on a fixed number of threads.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use botyard_core::lock;
use tokio::sync::oneshot;

use crate::{OwnCore, platform};

/// How soon a task that could not start is asked again.
const RETRY_AFTER: Duration = Duration::from_millis(5);

/// A piece of work for a [`ThreadPool`]. Every closure that takes a [`PoolThread`] is one.
pub trait Task: Send {
    /// Takes whatever the task needs to itself, and says whether it has got that. Until then,
    /// later tasks go first. This must not block.
    fn try_start(&mut self) -> bool {
        true
    }

    fn run(self, thread: PoolThread);
}

impl<Work: FnOnce(PoolThread) + Send> Task for Work {
    fn run(self, thread: PoolThread) {
        self(thread);
    }
}

/// The task of a pool that runs any closure.
pub type BoxedTask = Box<dyn FnOnce(PoolThread) + Send>;

/// Tells a task which of a pool's threads it runs on.
#[derive(Debug, Clone, Copy)]
pub struct PoolThread {
    index: usize,
    pool_size: usize,
}

impl PoolThread {
    /// Keeps this thread to one core for a match, if the pool loads all cores evenly.
    pub fn own_core(self) -> Option<OwnCore> {
        OwnCore::for_job(self.index, self.pool_size)
    }
}

/// A task of [`ThreadPool::run`] has panicked, or its pool was dropped before it started.
#[derive(Debug, thiserror::Error)]
#[error("a thread of Botyard's panicked")]
pub struct TaskLost;

/// Threads that start tasks in the order in which they were submitted.
/// Dropping the pool drops the tasks that wait, and waits for those that run.
pub struct ThreadPool<T: Task = BoxedTask> {
    queue: Arc<TaskQueue<T>>,
    size: usize,
    has_low_priority: bool,
    /// The threads so far. Each of the first tasks starts one, so an idle pool costs nothing.
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl<T: Task + 'static> ThreadPool<T> {
    pub fn start(size: usize) -> Self {
        let queue = Arc::new(TaskQueue::new());
        Self { queue, size, has_low_priority: false, threads: Mutex::default() }
    }

    /// A pool for heavy work that should not keep other threads from the processor.
    pub fn start_with_low_priority(size: usize) -> Self {
        let mut pool = Self::start(size);
        pool.has_low_priority = true;
        pool
    }

    pub fn size(&self) -> usize {
        self.size
    }

    pub fn submit(&self, task: T) {
        self.queue.push(task);
        let mut threads = lock(&self.threads);
        if threads.len() < self.size {
            let queue = self.queue.clone();
            let thread = PoolThread { index: threads.len(), pool_size: self.size };
            let has_low_priority = self.has_low_priority;
            threads.push(thread::spawn(move || {
                if has_low_priority {
                    platform::lower_thread_priority();
                }
                queue.serve(thread);
            }));
        }
    }

    /// The number of tasks that have not started and for which `counts` holds.
    pub fn count_waiting(&self, counts: impl Fn(&T) -> bool) -> usize {
        lock(&self.queue.state).waiting.iter().filter(|task| counts(task)).count()
    }
}

impl ThreadPool {
    /// Submits `work` at once, and gives a future of its result.
    pub fn run<Output, Work>(
        &self,
        work: Work,
    ) -> impl Future<Output = Result<Output, TaskLost>> + use<Output, Work>
    where
        Output: Send + 'static,
        Work: FnOnce(PoolThread) -> Output + Send + 'static,
    {
        let (sender, receiver) = oneshot::channel();
        self.submit(Box::new(move |thread| {
            if let Ok(output) = catch_unwind(AssertUnwindSafe(|| work(thread))) {
                // The caller may have lost interest.
                let _ = sender.send(output);
            }
        }));
        async { receiver.await.map_err(|_| TaskLost) }
    }
}

impl<T: Task> Drop for ThreadPool<T> {
    fn drop(&mut self) {
        lock(&self.queue.state).waiting.clear();
        self.queue.close();
        for thread in lock(&self.threads).drain(..) {
            // A thread's panic has been printed already.
            let _ = thread.join();
        }
    }
}

/// Does `work` for each item on a short-lived pool, and gives the results in the items' order.
pub fn map_on_threads<Item: Sync, Output: Send>(
    most_threads: usize,
    items: &[Item],
    work: impl Fn(&Item) -> Output + Sync,
) -> Vec<Output> {
    let mut outputs = Vec::from_iter(items.iter().map(|_| None));
    let work = &work;
    let queue = TaskQueue::new();
    for (item, output) in items.iter().zip(&mut outputs) {
        queue.push(move |_: PoolThread| *output = Some(work(item)));
    }
    queue.close();
    let pool_size = most_threads.max(1).min(items.len());
    thread::scope(|scope| {
        for index in 0..pool_size {
            let queue = &queue;
            scope.spawn(move || queue.serve(PoolThread { index, pool_size }));
        }
    });
    drop(queue);
    outputs.into_iter().map(|output| output.expect("every task has run")).collect()
}

/// The tasks that wait for a thread.
struct TaskQueue<T> {
    state: Mutex<QueueState<T>>,
    changed: Condvar,
}

/// What a [`TaskQueue`] keeps under its lock.
struct QueueState<T> {
    waiting: VecDeque<T>,
    /// Whether the threads end once no task is waiting.
    is_closed: bool,
}

impl<T: Task> TaskQueue<T> {
    fn new() -> Self {
        let state = QueueState { waiting: VecDeque::new(), is_closed: false };
        Self { state: Mutex::new(state), changed: Condvar::new() }
    }

    fn push(&self, task: T) {
        lock(&self.state).waiting.push_back(task);
        self.changed.notify_one();
    }

    fn close(&self) {
        lock(&self.state).is_closed = true;
        self.changed.notify_all();
    }

    fn serve(&self, thread: PoolThread) {
        while let Some(task) = self.next_task() {
            task.run(thread);
        }
    }

    /// Waits for a task that can start. Gives `None` once the queue is closed and empty.
    fn next_task(&self) -> Option<T> {
        let mut state = lock(&self.state);
        loop {
            if let Some(position) = state.waiting.iter_mut().position(T::try_start) {
                return state.waiting.remove(position);
            }
            if !state.waiting.is_empty() {
                let woken = self.changed.wait_timeout(state, RETRY_AFTER);
                state = woken.unwrap_or_else(PoisonError::into_inner).0;
            } else if state.is_closed {
                return None;
            } else {
                state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::sync::{Barrier, mpsc};

    use super::*;
    use crate::block_on;

    #[test]
    fn items_are_worked_on_at_once_and_their_results_keep_their_order() {
        let all_three = Barrier::new(3);
        let doubled = map_on_threads(3, &[1, 2, 3, 4, 5, 6], |number| {
            all_three.wait();
            2 * number
        });
        assert_eq!(doubled, [2, 4, 6, 8, 10, 12]);
    }

    #[test]
    fn a_panic_costs_only_its_own_task() {
        let pool = ThreadPool::start(1);
        let lost = pool.run(|_| panic!("on purpose"));
        let next = pool.run(|_| 7);
        assert!(block_on(lost).unwrap().is_err());
        assert_eq!(block_on(next).unwrap().unwrap(), 7);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn only_the_threads_of_a_pool_with_low_priority_are_nicer() {
        let niceness = || rustix::process::nice(0).unwrap();
        let before = niceness();
        let pool = ThreadPool::start_with_low_priority(1);
        assert!(block_on(pool.run(move |_| niceness())).unwrap().unwrap() > before);
        assert_eq!(niceness(), before);
    }

    /// A task that reports its name, and cannot start until `may_start` is set.
    struct Gated {
        name: &'static str,
        may_start: Arc<AtomicBool>,
        finished: mpsc::Sender<&'static str>,
    }

    impl Task for Gated {
        fn try_start(&mut self) -> bool {
            self.may_start.load(Ordering::Relaxed)
        }

        fn run(self, _: PoolThread) {
            self.finished.send(self.name).unwrap();
        }
    }

    #[test]
    fn a_task_that_cannot_start_lets_later_ones_pass() {
        let pool = ThreadPool::start(1);
        let (finished, names) = mpsc::channel();
        let gate = Arc::new(AtomicBool::new(false));
        pool.submit(Gated { name: "held", may_start: gate.clone(), finished: finished.clone() });
        pool.submit(Gated { name: "free", may_start: Arc::new(true.into()), finished });
        assert_eq!(names.recv(), Ok("free"));
        gate.store(true, Ordering::Relaxed);
        assert_eq!(names.recv(), Ok("held"));
    }
}
