//! What a request waits for. A request that is dropped while it waits leaves nothing behind.

use std::collections::HashMap;
use std::hash::Hash;
use std::io;
use std::sync::{Arc, Mutex, Weak};

use botyard_core::lock;
use botyard_link::thread_pool::ThreadPool;
use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

pub type KeyLock = OwnedMutexGuard<()>;

/// A lock for each key, which exists only while someone holds it or waits for it.
pub struct KeyLocks<Key>(Mutex<HashMap<Key, Weak<AsyncMutex<()>>>>);

impl<Key: Clone + Eq + Hash> KeyLocks<Key> {
    pub async fn lock(&self, key: &Key) -> KeyLock {
        self.mutex_of(key).lock_owned().await
    }

    fn mutex_of(&self, key: &Key) -> Arc<AsyncMutex<()>> {
        let mut mutexes = lock(&self.0);
        if let Some(mutex) = mutexes.get(key).and_then(Weak::upgrade) {
            return mutex;
        }
        mutexes.retain(|_, mutex| mutex.strong_count() > 0);
        let mutex = Arc::default();
        mutexes.insert(key.clone(), Arc::downgrade(&mutex));
        mutex
    }
}

impl<Key> Default for KeyLocks<Key> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

/// One thread with a low priority, which requests get in the order in which they have come.
pub struct Worker {
    pool: ThreadPool,
    is_busy: Arc<AsyncMutex<()>>,
}

/// A worker that nobody else can give work to.
pub struct ReservedWorker<'a> {
    pool: &'a ThreadPool,
    reservation: OwnedMutexGuard<()>,
}

impl Worker {
    pub fn start() -> Self {
        Self { pool: ThreadPool::start_with_low_priority(1), is_busy: Arc::default() }
    }

    pub async fn reserve(&self) -> ReservedWorker<'_> {
        ReservedWorker { pool: &self.pool, reservation: self.is_busy.clone().lock_owned().await }
    }
}

impl ReservedWorker<'_> {
    /// Runs `work`. The worker and the key stay locked until it ends, even if the request is gone.
    pub async fn run<Output: Send + 'static>(
        self,
        key_lock: KeyLock,
        work: impl FnOnce() -> Output + Send + 'static,
    ) -> io::Result<Output> {
        let locks = (self.reservation, key_lock);
        let output = self.pool.run(move |_| {
            let _locks = locks;
            work()
        });
        output.await.map_err(io::Error::other)
    }
}
