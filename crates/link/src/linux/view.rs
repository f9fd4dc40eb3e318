//! A bot's writable view of its folder, which the warden makes in memory before the bot starts.

use std::path::Path;
use std::{fs, io};

use rustix::mount::{MountFlags, mount};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use crate::tree;

/// The folder as it is stored, read-only.
pub const ORIGINAL: &str = "/sources";
/// The view.
pub const FOLDER: &str = "/bot";

/// Lays a writable layer over the original, which needs rights that the bot will not have.
/// It fails where the system allows no overlay, as before Linux 5.11 or under Ubuntu's AppArmor.
#[expect(unsafe_code, reason = "`unshare` is unsafe only for flags that are not used here")]
pub fn layer(is_root: bool) -> io::Result<()> {
    // SAFETY: a mount namespace of its own leaves the process's descriptors as they are.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS) }?;
    // The layer lies in the view's own file system, which is then hidden below the overlay.
    let [upper, work] = ["upper", "work"].map(|name| format!("{FOLDER}/{name}"));
    let mounted = mount_overlay(&upper, &work, is_root);
    if mounted.is_err() {
        tree::remove(Path::new(&upper))?;
        tree::remove(Path::new(&work))?;
    }
    mounted
}

fn mount_overlay(upper: &str, work: &str, is_root: bool) -> io::Result<()> {
    tree::make_folder(Path::new(upper))?;
    fs::create_dir(work)?;
    let attributes = if is_root { "redirect_dir=on" } else { "userxattr" };
    let options = format!("lowerdir={ORIGINAL},upperdir={upper},workdir={work},{attributes}");
    let options = std::ffi::CString::new(options)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount("overlay", FOLDER, "overlay", flags, &*options)?)
}

pub fn copy() -> io::Result<()> {
    tree::copy(Path::new(ORIGINAL), Path::new(FOLDER))
}
