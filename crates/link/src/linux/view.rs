//! A bot's writable view of its folder, which the sandbox's init process makes in memory.

use std::ffi::CString;
use std::os::unix::fs::{MetadataExt, lchown};
use std::path::Path;
use std::{fs, io};

use rustix::mount::{MountFlags, mount};
use rustix::process::{getgid, getuid};
use rustix::thread::{UnshareFlags, unshare_unsafe};
use walkdir::{DirEntry, WalkDir};

use crate::sandbox::ViewKind;
use crate::tree;

/// Where the sandbox shows the bot's folder as it is stored, read-only.
pub const ORIGINAL: &str = "/sources";
/// Where the sandbox shows the writable view.
pub const FOLDER: &str = "/bot";
/// The layer's folders. They lie in the view's own file system, which the overlay then covers.
const UPPER: &str = "/bot/upper";
const WORK: &str = "/bot/work";
const PACKAGE_FOLDERS: [&str; 2] = ["node_modules", "site-packages"];

/// Makes the view, which needs rights that the bot will not have. `owner` is the user that the bot
/// runs as, if that is not the present one.
pub fn make(kind: ViewKind, owner: Option<u32>) -> io::Result<()> {
    let has_layer = kind == ViewKind::Layer && add_layer(owner.is_some()).is_ok();
    if !has_layer {
        tree::remove(Path::new(UPPER))?;
        tree::remove(Path::new(WORK))?;
        tree::copy(Path::new(ORIGINAL), Path::new(FOLDER))?;
    }
    if let Some(owner) = owner {
        change_owner(owner, has_layer)?;
    }
    Ok(())
}

/// Whether a layer over this folder would work. An ordinary user's sandbox knows no other user or
/// group, and the kernel refuses to write to their files through an overlay.
pub fn suits_layer(original: &Path) -> bool {
    if getuid().is_root() {
        return true;
    }
    let Ok(folder) = original.metadata() else { return false };
    folder.uid() == getuid().as_raw() && folder.gid() == getgid().as_raw()
}

/// Gives the bot its files, as only an owner may change a mode or a time, as `chmod +x` does.
fn change_owner(owner: u32, has_layer: bool) -> io::Result<()> {
    // In a layer each file takes as long as a small copy, and packages have thousands of them.
    let is_skipped = |entry: &DirEntry| {
        has_layer && PACKAGE_FOLDERS.iter().any(|&name| entry.file_name() == name)
    };
    for entry in WalkDir::new(FOLDER).into_iter().filter_entry(|entry| !is_skipped(entry)) {
        lchown(entry?.path(), Some(owner), Some(owner))?;
    }
    Ok(())
}

/// Lays a writable layer over the original. It fails where the system allows no such overlay.
#[expect(unsafe_code, reason = "`unshare` is unsafe only for flags that are not used here")]
fn add_layer(is_root: bool) -> io::Result<()> {
    // Bubblewrap's mounts belong to a user namespace above this one, where the rights do not count.
    // SAFETY: a mount namespace of its own leaves the process's descriptors as they are.
    unsafe { unshare_unsafe(UnshareFlags::NEWNS) }?;
    tree::make_folder(Path::new(UPPER))?;
    fs::create_dir(WORK)?;
    // Only root may ask that folders can be renamed, and that a change of owner copies no data.
    let features = if is_root { "redirect_dir=on,metacopy=on" } else { "userxattr" };
    let options = format!("lowerdir={ORIGINAL},upperdir={UPPER},workdir={WORK},{features}");
    let options = CString::new(options)?;
    let flags = MountFlags::NOSUID | MountFlags::NODEV;
    Ok(mount("overlay", FOLDER, "overlay", flags, &*options)?)
}
