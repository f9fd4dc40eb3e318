//! Threads, sockets and pipes, where macOS differs from Linux.
#![allow(unsafe_code, reason = "these calls have no safe form in rustix")]

use std::ffi::c_int;
use std::io;
use std::os::fd::AsRawFd;

use tokio::net::TcpStream;
use tokio::net::unix::pipe;

/// This option is in `netinet/tcp.h`, and not in libc.
const TCP_SENDMOREACKS: c_int = 0x103;

/// Lets other threads go before this one.
pub fn lower_thread_priority() {
    // SAFETY: it takes no pointer. A thread that keeps its priority still does its work.
    unsafe { libc::pthread_set_qos_class_self_np(libc::qos_class_t::QOS_CLASS_UTILITY, 0) };
}

/// Asks the kernel not to delay its acknowledgements. If it declines, a reply is only slower.
pub fn acknowledge_at_once(stream: &TcpStream) -> io::Result<()> {
    let is_on: c_int = 1;
    let value = (&raw const is_on).cast();
    let bytes = size_of_val(&is_on) as libc::socklen_t;
    // SAFETY: the pointer and the size are those of `is_on`.
    unsafe {
        libc::setsockopt(stream.as_raw_fd(), libc::IPPROTO_TCP, TCP_SENDMOREACKS, value, bytes)
    };
    Ok(())
}

/// `FIONREAD` gives 0 for the writing end of a pipe, but its size is what lies unread.
pub fn unread_bytes(pipe: &pipe::Sender) -> io::Result<u64> {
    Ok(rustix::fs::fstat(pipe)?.st_size.cast_unsigned())
}
