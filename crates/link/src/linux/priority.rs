//! How much of the processor a thread gets when others want it too.

use rustix::process::nice;

/// At this niceness a thread gets about a third of what an ordinary one gets.
const LOW: i32 = 5;

/// Lets other threads go before this one. On Linux, niceness belongs to a thread.
pub fn lower_thread_priority() {
    // A thread that keeps its priority still does its work.
    let _ = nice(LOW);
}
