//! What each open connection is doing, so that the least useful one can be closed.

use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use botyard_core::lock;
use tokio_util::sync::CancellationToken;

/// How long a client may be silent before its first request, or within a request's body.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(30);

/// The connections that are open.
pub struct OpenConnections {
    most: usize,
    connections: Vec<Weak<Connection>>,
}

/// One open connection.
pub struct Connection {
    activity: Mutex<Activity>,
    /// It is cancelled when the connection must make room for a new one.
    pub eviction: CancellationToken,
}

/// What a connection has last done. The least of these is the first to be closed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Activity {
    pub is_being_answered: bool,
    /// When a byte was last read or written.
    pub latest: Instant,
    pub has_had_request: bool,
}

impl OpenConnections {
    pub fn new(most: usize) -> Self {
        Self { most, connections: Vec::new() }
    }

    /// Adds a connection. At the limit, the one that has been silent for longest makes room.
    pub fn add(&mut self) -> Arc<Connection> {
        if self.connections.len() >= self.most {
            self.make_room();
        }
        let activity =
            Activity { is_being_answered: false, latest: Instant::now(), has_had_request: false };
        let connection =
            Arc::new(Connection { activity: activity.into(), eviction: CancellationToken::new() });
        self.connections.push(Arc::downgrade(&connection));
        connection
    }

    fn make_room(&mut self) {
        let mut open = Vec::from_iter(self.connections.iter().filter_map(Weak::upgrade));
        if open.len() >= self.most {
            let indices = 0..open.len();
            let least_active = indices.min_by_key(|&index| open[index].activity());
            open.swap_remove(least_active.expect("some are open")).eviction.cancel();
        }
        self.connections = open.iter().map(Arc::downgrade).collect();
    }
}

impl Connection {
    pub fn activity(&self) -> Activity {
        *lock(&self.activity)
    }

    pub fn note_traffic(&self) {
        lock(&self.activity).latest = Instant::now();
    }

    pub fn set_being_answered(&self, is_being_answered: bool) {
        *lock(&self.activity) =
            Activity { is_being_answered, latest: Instant::now(), has_had_request: true };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_idle_connection_makes_room_before_one_that_is_being_answered() {
        let mut open = OpenConnections::new(3);
        let answered = open.add();
        answered.set_being_answered(true);
        let [talking, silent] = [open.add(), open.add()];
        talking.note_traffic();

        drop(open.add());
        // The closed connection has left its place free.
        let _last = open.add();
        let evicted = [answered, talking, silent].map(|one| one.eviction.is_cancelled());
        assert_eq!(evicted, [false, false, true]);
    }
}
