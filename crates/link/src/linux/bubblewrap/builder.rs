//! Writing bubblewrap's options, and passing it the descriptors that they name.
#![allow(unsafe_code, reason = "handing a descriptor to a child has no safe form in std")]

use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use rustix::io::{FdFlags, fcntl_setfd};
use rustix::process::setsid;

/// A bubblewrap command that is being put together.
pub struct Bubblewrap {
    pub command: Command,
    /// The descriptors that bubblewrap must inherit.
    descriptors: Vec<OwnedFd>,
}

impl Bubblewrap {
    pub fn new(executable: &Path) -> Self {
        Self { command: Command::new(executable), descriptors: Vec::new() }
    }

    /// Shows a file or a folder read-only under its own path, if it exists.
    pub fn show(&mut self, path: &Path) {
        self.add_parent(path);
        self.command.arg("--ro-bind-try").arg(path).arg(path);
    }

    /// Shows a folder read-only under another path.
    pub fn show_at(&mut self, folder: &Path, inner_path: &str) {
        self.command.arg("--ro-bind").arg(folder).arg(inner_path);
    }

    /// Covers a folder with an empty one, or a file with one that holds `text`.
    pub fn hide(&mut self, path: &Path, text: &str) -> io::Result<()> {
        if path.is_dir() {
            self.command.arg("--tmpfs").arg(path).arg("--remount-ro").arg(path);
        } else {
            let descriptor = self.pass_text(text)?;
            self.command.args(["--perms", "644", "--ro-bind-data", &descriptor]).arg(path);
        }
        Ok(())
    }

    pub fn add_folder(&mut self, path: &Path) {
        self.command.arg("--dir").arg(path);
    }

    pub fn add_link(&mut self, link: &Path, target: &Path) {
        self.add_parent(link);
        self.command.arg("--symlink").arg(target).arg(link);
    }

    pub fn add_file(&mut self, path: &Path, mode: &str, text: &str) -> io::Result<()> {
        let descriptor = self.pass_text(text)?;
        self.add_parent(path);
        self.command.args(["--perms", mode, "--file", &descriptor]).arg(path);
        Ok(())
    }

    /// Adds an empty, writable folder in memory, which holds up to `bytes`.
    pub fn add_tmpfs(&mut self, path: &Path, bytes: u64) {
        self.command.args(["--size", &bytes.to_string(), "--perms", "1777", "--tmpfs"]).arg(path);
    }

    /// Lets bubblewrap inherit a descriptor, and gives the number that it will have there.
    pub fn pass(&mut self, descriptor: OwnedFd) -> RawFd {
        let number = descriptor.as_raw_fd();
        self.descriptors.push(descriptor);
        number
    }

    pub fn finish(self) -> Command {
        let Self { mut command, descriptors } = self;
        let detach = move || {
            // In its own session it gets no Ctrl-C, and cannot type into the terminal.
            setsid()?;
            for descriptor in &descriptors {
                fcntl_setfd(descriptor, FdFlags::empty())?;
            }
            Ok(())
        };
        // SAFETY: the closure only makes system calls, which is allowed between fork and exec.
        unsafe { command.pre_exec(detach) };
        command
    }

    /// Left to itself, bubblewrap makes the folders above a mount for their owner alone.
    fn add_parent(&mut self, path: &Path) {
        if let Some(parent) = path.parent() {
            self.add_folder(parent);
        }
    }

    /// Gives the number of a descriptor from which bubblewrap can read a short text.
    fn pass_text(&mut self, text: &str) -> io::Result<String> {
        let (reader, mut writer) = io::pipe()?;
        writer.write_all(text.as_bytes())?;
        Ok(self.pass(reader.into()).to_string())
    }
}
