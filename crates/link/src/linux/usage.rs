//! What the processes in this sandbox use, as its `/proc` shows.

use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use rustix::io::Errno;

#[derive(Default)]
pub struct Usage {
    pub memory: u64,
    pub cpu_time: Duration,
}

impl Usage {
    /// Without the warden's own.
    pub fn measure() -> io::Result<Self> {
        let (mut memory, mut ticks) = (0, 0);
        for entry in fs::read_dir("/proc")? {
            let entry = entry?;
            let Ok(pid) = entry.file_name().to_string_lossy().parse::<u32>() else { continue };
            let stat = read(&entry.path().join("stat"))?;
            // After `pid (name)`: its own two times, then those of the children it has waited for.
            let times = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11);
            let times = times.take(4).skip(if pid == 1 { 2 } else { 0 });
            ticks += times.filter_map(|time| time.parse::<u64>().ok()).sum::<u64>();
            memory += if pid == 1 { 0 } else { memory_of(&entry.path())? };
        }
        let millis = ticks * 1000 / rustix::param::clock_ticks_per_second();
        Ok(Self { memory, cpu_time: Duration::from_millis(millis) })
    }
}

/// The first thread that lives speaks for all, and that need not be the main one.
fn memory_of(process: &Path) -> io::Result<u64> {
    for thread in fs::read_dir(process.join("task")).into_iter().flatten().flatten() {
        let status = read(&thread.path().join("status"))?;
        let sizes = status.lines().filter_map(|line| {
            let (key, size) = line.split_once(':')?;
            let counts = ["RssAnon", "RssShmem", "VmSwap", "VmPTE"].contains(&key);
            size.split_whitespace().next().filter(|_| counts)?.parse::<u64>().ok()
        });
        if let kibibytes @ 1.. = sizes.sum::<u64>() {
            return Ok(kibibytes << 10);
        }
    }
    Ok(0)
}

/// Empty for a process that has just ended.
fn read(path: &Path) -> io::Result<String> {
    match fs::read(path) {
        Err(error) if matches!(Errno::from_io_error(&error), Some(Errno::NOENT | Errno::SRCH)) => {
            Ok(String::new())
        }
        bytes => Ok(String::from_utf8_lossy(&bytes?).into_owned()),
    }
}

pub fn listening_addresses() -> io::Result<Vec<SocketAddr>> {
    let tables = read(Path::new("/proc/net/tcp"))? + &read(Path::new("/proc/net/tcp6"))?;
    Ok(tables.lines().filter_map(listener_in).collect())
}

fn listener_in(line: &str) -> Option<SocketAddr> {
    const LISTENING: &str = "0A";
    let [_, local, _, LISTENING, ..] = Vec::from_iter(line.split_whitespace())[..] else {
        return None;
    };
    let (ip, port) = local.split_once(':')?;
    let word = |at: usize| u32::from_str_radix(ip.get(at..at + 8)?, 16).ok().map(u32::to_ne_bytes);
    let bytes = Vec::from_iter((0..ip.len()).step_by(8).filter_map(word).flatten());
    let ip = (<[u8; 4]>::try_from(&bytes[..]).map(IpAddr::from))
        .or_else(|_| <[u8; 16]>::try_from(&bytes[..]).map(IpAddr::from));
    Some(SocketAddr::new(ip.ok()?, u16::from_str_radix(port, 16).ok()?))
}
