//! A set of this machine's files to show in a sandbox, each under the name that it has outside.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

/// The system's folders, which every sandbox shows.
pub const SYSTEM_FOLDERS: [&str; 7] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32"];
/// Containers often keep their own program and its data here, so it is hidden.
pub const CONTAINER_APP_FOLDER: &str = "/usr/src";

/// What to show beside the system's folders.
#[derive(Default)]
pub struct Mounts {
    /// Files and folders. No path leads through a link, as bubblewrap 0.12 mounts on none.
    paths: BTreeSet<PathBuf>,
    /// The links that lead to them, each with its target.
    links: BTreeMap<PathBuf, PathBuf>,
    /// Folders that must exist, if only empty, because a path leaves them by `..`.
    passed_folders: BTreeSet<PathBuf>,
}

/// The file or folder that a path names, and the links that lead there.
pub struct ResolvedPath {
    /// The links on the way, in the order in which they are followed.
    pub links: Vec<PathBuf>,
    pub target: PathBuf,
}

impl Mounts {
    /// Shows a file or a folder if it exists, with the links that lead to it.
    pub fn add(&mut self, path: &Path) -> Option<ResolvedPath> {
        // This also rules out a loop of links, which `follow` would never leave.
        if !path.exists() {
            return None;
        }
        let mut links = Vec::new();
        let absolute = std::path::absolute(path).ok()?;
        let target = self.follow(&absolute, &mut links);
        self.paths.insert(target.clone());
        Some(ResolvedPath { links, target })
    }

    /// Whether a path without links is in the sandbox.
    pub fn shows(&self, path: &Path) -> bool {
        is_system(path) || path.ancestors().any(|above| self.paths.contains(above))
    }

    /// Whether a path exists in the sandbox: its target, and every link on the way there.
    pub fn leads_to(&self, path: &Path) -> bool {
        let Some(resolved) = Self::default().add(path) else { return false };
        let has_link = |link: &PathBuf| self.shows(link) || self.links.contains_key(link);
        self.shows(&resolved.target) && resolved.links.iter().all(has_link)
    }

    /// Gives the paths to mount. What lies in another, or in the system's folders, is left out.
    pub fn paths(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().filter(|path| {
            let is_nested = path.ancestors().skip(1).any(|above| self.paths.contains(above));
            !is_nested && !is_system(path)
        })
    }

    /// Gives the links to make, each with its target.
    pub fn links(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.links.iter().filter(|(link, _)| !self.shows(link))
    }

    /// Gives the empty folders to make.
    pub fn empty_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.passed_folders.iter().filter(|folder| !self.shows(folder))
    }

    /// Resolves an absolute path. Each link on the way is kept, and added to `links`.
    fn follow(&mut self, path: &Path, links: &mut Vec<PathBuf>) -> PathBuf {
        let mut resolved = PathBuf::new();
        for part in path.components() {
            if part == Component::ParentDir {
                self.passed_folders.insert(resolved.clone());
                resolved.pop();
                continue;
            }
            let next = resolved.join(part);
            let Ok(target) = fs::read_link(&next) else {
                resolved = next;
                continue;
            };
            links.push(next.clone());
            resolved = self.follow(&resolved.join(&target), links);
            self.links.insert(next, target);
        }
        resolved
    }
}

/// Whether every sandbox shows this path as a part of the system's folders.
pub fn is_system(path: &Path) -> bool {
    SYSTEM_FOLDERS.iter().any(|system| path.starts_with(system))
        && !path.starts_with(CONTAINER_APP_FOLDER)
}
