//! The heap of the C library, which SQLite uses.
#![allow(unsafe_code, reason = "`mallopt` has no safe form in rustix")]

/// Has large blocks go back to the system when they are freed. By itself, glibc learns to keep
/// blocks of up to 32 MiB, and does so for each thread.
pub fn return_large_blocks_at_once() {
    #[cfg(target_env = "gnu")]
    // SAFETY: it takes no pointer, and only sets a number of the allocator's under its lock.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
    }
}
