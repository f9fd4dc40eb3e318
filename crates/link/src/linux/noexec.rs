//! Disks on which no program may run.

use std::path::Path;

use rustix::fs::{StatVfsMountFlags, statvfs};

pub fn is_mounted_noexec(path: &Path) -> bool {
    statvfs(path).is_ok_and(|disk| disk.f_flag.contains(StatVfsMountFlags::NOEXEC))
}
