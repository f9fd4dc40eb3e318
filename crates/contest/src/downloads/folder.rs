//! Which files of the folder `downloads` are offered.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use super::system::System;

const FOLDER_NAME: &str = "downloads";

/// The folder `downloads` in a contest's data folder. It may be missing.
pub struct DownloadsFolder {
    path: PathBuf,
}

/// What lies in the folder, in the order of the names.
#[derive(Default)]
pub struct Listing {
    pub offered: Vec<Download>,
    /// The names of what is not offered, each with the reason.
    pub left_out: Vec<(String, Obstacle)>,
}

/// A file that is offered.
pub struct Download {
    /// It needs no escaping in an address, a header or a command.
    pub name: String,
    pub bytes: u64,
    pub system: Option<System>,
}

/// Why something is not offered.
#[derive(Clone, Copy)]
pub enum Obstacle {
    /// A link could lead to the database, or to any other file of the server's.
    Link,
    NotAFile,
    OddName,
}

impl DownloadsFolder {
    pub fn within(data_folder: &Path) -> Self {
        Self { path: data_folder.join(FOLDER_NAME) }
    }

    pub fn exists(&self) -> bool {
        self.path.is_dir()
    }

    pub fn list(&self) -> io::Result<Listing> {
        let mut listing = Listing::default();
        if self.path.is_symlink() {
            listing.left_out.push((FOLDER_NAME.to_owned(), Obstacle::Link));
            return Ok(listing);
        }
        if !self.exists() {
            return Ok(listing);
        }
        let mut entries = fs::read_dir(&self.path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(|entry| entry.file_name());
        for entry in entries {
            // This follows no link.
            let metadata = match entry.metadata() {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                other => other?,
            };
            let name = entry.file_name().to_string_lossy().into_owned();
            if let Some(obstacle) = obstacle_to(&name, &metadata) {
                listing.left_out.push((name, obstacle));
            } else {
                let system = System::of_file(&name);
                listing.offered.push(Download { name, bytes: metadata.len(), system });
            }
        }
        Ok(listing)
    }

    /// Opens a file that is offered. A visitor's text becomes a path only if the listing has it.
    pub fn open(&self, name: &str) -> io::Result<Option<File>> {
        let is_offered = self.list()?.offered.iter().any(|download| download.name == name);
        if !is_offered {
            return Ok(None);
        }
        File::open(self.path.join(name)).map(Some)
    }
}

impl Download {
    pub fn is_wheel(&self) -> bool {
        self.name.ends_with(".whl")
    }
}

fn obstacle_to(name: &str, metadata: &fs::Metadata) -> Option<Obstacle> {
    if metadata.is_symlink() {
        Some(Obstacle::Link)
    } else if !metadata.is_file() {
        Some(Obstacle::NotAFile)
    } else if !is_plain(name) {
        Some(Obstacle::OddName)
    } else {
        None
    }
}

fn is_plain(name: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"._+-".contains(&byte);
    let begins_well = name.starts_with(|first: char| first.is_ascii_alphanumeric());
    begins_well && name.bytes().all(is_allowed)
}
