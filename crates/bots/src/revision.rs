//! `DIR@REV`: a folder as git knew it, with the files that git is told to leave alone.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, io};

use botyard_core::InputError;
use botyard_core::text::printable;
use botyard_link::tree;

use crate::cache::{self, Entry};
use crate::error::Result;
use crate::files::listed;
use crate::snapshot::{self, ItemKind, LONG_AGO, Links, Listing, Record};
use crate::{MachineFault, diagnosis};

/// A folder's own name may hold an `@`, and so may a revision.
pub fn split(text: &str) -> Option<(&Path, &str)> {
    let splits = text.rmatch_indices('@').map(|(at, _)| (Path::new(&text[..at]), &text[at + 1..]));
    splits.into_iter().find(|(folder, revision)| folder.is_dir() && !revision.is_empty())
}

/// Runs no git, as the folder may be a stranger's.
pub fn is_in_repository(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_default();
    folder.ancestors().any(|above| above.join(".git").exists())
}

/// A revision's files in the cache. The repository's index and files stay as they are.
pub struct Checkout {
    pub entry: Entry,
    /// The folder as it is now.
    working: PathBuf,
    /// What git ignores in it, such as a model's weights. These have no past.
    ignored: Vec<PathBuf>,
    /// What git neither tracks nor ignores, which is taken for new work.
    untracked: Vec<PathBuf>,
}

impl Checkout {
    pub fn of(folder: &Path, revision: &str) -> Result<Self> {
        let found = run(git(folder).args(["rev-parse", "--verify", "--end-of-options", revision]));
        let object = String::from_utf8_lossy(&found?).trim().to_owned();
        let entry = Entry::get_or_make(&cache::name("revision", (folder, &object)), |files| {
            check_out(folder, &object, files)?;
            Ok(String::new())
        })?;
        let working = folder.to_owned();
        let mut checkout = Self { entry, working, ignored: Vec::new(), untracked: Vec::new() };
        checkout.find_other_files(Path::new(""))?;
        Ok(checkout)
    }

    /// In the repository or the submodule at `below`, and in its submodules.
    fn find_other_files(&mut self, below: &Path) -> Result<()> {
        let folder = self.working.join(below);
        let others = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
        let ignored = run(git(&folder).args(others).arg("--ignored"))?;
        self.ignored.extend(records(&ignored).map(|path| below.join(as_path(path))));
        let untracked = run(git(&folder).args(others).arg("--no-empty-directory"))?;
        self.untracked.extend(records(&untracked).map(|path| below.join(as_path(path))));

        let has_submodules = folder.ancestors().any(|above| above.join(".gitmodules").exists());
        if has_submodules {
            let index = run(git(&folder).args(["ls-files", "-z", "--stage"]))?;
            for (path, _) in submodules(&index) {
                if folder.join(&path).join(".git").exists() {
                    self.find_other_files(&below.join(path))?;
                }
            }
        }
        Ok(())
    }

    pub fn list(&self, root: &Path, links: Links) -> Result<Listing> {
        let mut listing = Listing::of_folder(&self.entry.folder().join(root), Links::Keep)?;
        // git writes files in the order of their names, which a build tool must not go by.
        for item in listing.items.values_mut() {
            item.modified = *LONG_AGO + Duration::from_hours(24);
        }
        let working = self.working.join(root);
        if self.ignored.is_empty() || !working.is_dir() {
            return Ok(listing);
        }
        let mut now = Listing::of_folder(&working, links)?;
        let made = Record::read(&working);
        now.items.retain(|path, item| {
            let is_ignored = self.ignored.iter().any(|above| root.join(path).starts_with(above));
            // What was built from today's sources must not play for the revision.
            let is_built = made.has_output(path) || item.is_compiled();
            is_ignored && !is_built && !matches!(item.kind, ItemKind::Folder | ItemKind::Cache)
        });
        for (path, mut item) in now.items {
            let is_free = |above: &Path| listing.items.get(above).is_none_or(|old| old.is_folder());
            if !listing.items.contains_key(&path) && path.ancestors().all(is_free) {
                item.modified = *LONG_AGO;
                listing.add(path, item);
            }
        }
        Ok(listing)
    }

    /// The paths in a listing that come from the folder as it is now.
    pub fn borrowed<'a>(&self, listing: &'a Listing) -> impl Iterator<Item = &'a PathBuf> {
        let files = self.entry.folder();
        let items = listing.items.iter().filter(|(_, item)| !item.is_folder());
        items.filter(move |(_, item)| !item.origin.starts_with(&files)).map(|(path, _)| path)
    }

    /// Says how the bot differs from a plain checkout, and what the folder has more.
    pub fn report(&self, shown: &str, listing: &Listing) {
        let shown = printable(shown);
        let borrowed = listed(self.borrowed(listing));
        if !borrowed.is_empty() {
            tracing::info!(
                "{shown} gets what git ignores from the folder as it is now: {borrowed}"
            );
        }
        let matters = |path: &&PathBuf| !path.iter().any(snapshot::is_ignored);
        let lacking = self.untracked.iter().filter(|path| !self.entry.folder().join(path).exists());
        let lacking = listed(lacking.filter(matters));
        if !lacking.is_empty() {
            tracing::warn!("{shown} plays without what git neither tracks nor ignores: {lacking}");
        }
    }
}

/// Unlike `git archive`, this keeps what is marked `export-ignore`, and brings the submodules.
fn check_out(folder: &Path, object: &str, files: &Path) -> Result<()> {
    let scratch = cache::scratch()?;
    let index = scratch.path().join("index");
    let whole = scratch.path().join("files/");
    run(git(folder).env("GIT_INDEX_FILE", &index).args(["read-tree", object]))?;
    let check_out_all = ["checkout-index", "--all", "--prefix"];
    run(git(folder).env("GIT_INDEX_FILE", &index).args(check_out_all).arg(&whole))?;

    let prefix = run(git(folder).args(["rev-parse", "--show-prefix"]))?;
    let own = whole.join(as_path(prefix.strip_suffix(b"\n").unwrap_or(&prefix)));
    if !own.is_dir() {
        return Err(InputError::new("git has no files of this folder at that revision").into());
    }
    tree::remove(files).and_then(|()| fs::rename(own, files)).map_err(cache::fault)?;

    let tracked =
        run(git(folder).env("GIT_INDEX_FILE", &index).args(["ls-files", "-z", "--stage"]));
    for (path, commit) in submodules(&tracked?) {
        if !folder.join(&path).join(".git").exists() {
            return Err(InputError::new(format!(
                "its submodule {} is not checked out; run `git submodule update --init`",
                path.display()
            ))
            .into());
        }
        check_out(&folder.join(&path), &commit, &files.join(&path))?;
    }
    Ok(())
}

/// Each path with its commit, from lines such as `160000 COMMIT 0\tPATH`.
fn submodules(index: &[u8]) -> Vec<(PathBuf, String)> {
    let submodule = |line: &[u8]| {
        let line = line.strip_prefix(b"160000 ")?;
        let commit = line.split(|&byte| byte == b' ').next()?;
        let path = line.splitn(2, |&byte| byte == b'\t').nth(1)?;
        Some((as_path(path).to_owned(), String::from_utf8_lossy(commit).into_owned()))
    };
    records(index).filter_map(submodule).collect()
}

fn records(output: &[u8]) -> impl Iterator<Item = &[u8]> {
    output.split(|&byte| byte == 0).filter(|record| !record.is_empty())
}

fn as_path(bytes: &[u8]) -> &Path {
    // For the whole folder, git says `./`.
    Path::new(OsStr::from_bytes(bytes.strip_prefix(b"./").unwrap_or(bytes)))
}

fn git(folder: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null()).env("LC_ALL", "C");
    for feature in ["fsmonitor", "sparseCheckout", "splitIndex"] {
        git.args(["-c", &format!("core.{feature}=false")]);
    }
    git
}

fn run(git: &mut Command) -> Result<Vec<u8>> {
    let output = git.output().map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => MachineFault::MissingToolchain("git".to_owned()),
        _ => MachineFault::system("cannot run git", error),
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let complaint = String::from_utf8_lossy(&output.stderr);
    diagnosis::check_resources(&complaint)?;
    let complaint = complaint.trim().replace("Needed a single revision", "no such revision");
    Err(InputError::new(format!("git: {complaint}")).into())
}
