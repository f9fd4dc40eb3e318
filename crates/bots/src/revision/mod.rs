//! `DIR@REV`: a folder as git knew it, with the files that git is told to leave alone.

mod check_out;
mod git;

use std::path::{Path, PathBuf};

use botyard_core::text::printable;

use check_out::check_out;
use git::{as_path, git, records, run, submodules};

use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::files::{list_for_message, name_of};
use crate::snapshot::{self, BuildRecord, ItemKind, LONG_AGO, LinkPolicy, Listing};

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
    pub entry: CacheEntry,
    /// The folder as it is now.
    working: PathBuf,
    /// What git ignores in it, such as a model's weights. These have no past.
    ignored: Vec<PathBuf>,
    /// What git neither tracks nor ignores, which is taken for new work.
    untracked: Vec<PathBuf>,
}

impl Checkout {
    pub fn of(folder: &Path, revision: &str, links: LinkPolicy) -> Result<Self> {
        let found = run(git(folder).args(["rev-parse", "--verify", "--end-of-options", revision]));
        let object = String::from_utf8_lossy(&found?).trim().to_owned();
        let entry =
            CacheEntry::get_or_make(&cache::name("revision", (folder, &object, links)), |files| {
                check_out(folder, &object, links, files)?;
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
        let list = |option| run(git(&folder).args(others).arg(option));
        // Starting git takes longer than all else that an unchanged revision needs.
        let (ignored, untracked) = std::thread::scope(|scope| {
            let ignored = scope.spawn(|| list("--ignored"));
            let untracked = list("--no-empty-directory");
            (ignored.join().expect("running git does not panic"), untracked)
        });
        self.ignored.extend(records(&ignored?).map(|path| below.join(as_path(path))));
        self.untracked.extend(records(&untracked?).map(|path| below.join(as_path(path))));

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

    pub fn list(&self, root: &Path, links: LinkPolicy) -> Result<Listing> {
        let mut listing = Listing::of_folder(&self.entry.folder().join(root), LinkPolicy::Keep)?;
        let working = self.working.join(root);
        if self.ignored.is_empty() || !working.is_dir() {
            return Ok(listing);
        }
        let mut now = Listing::of_folder(&working, links)?;
        let made = BuildRecord::read(&working);
        now.items.retain(|path, item| {
            let in_checkout = root.join(path);
            let is_ignored = self.ignored.iter().any(|above| in_checkout.starts_with(above));
            if !is_ignored || matches!(item.kind, ItemKind::Folder | ItemKind::Cache) {
                return false;
            }
            // What was built from today's sources must not play for the revision.
            let is_built = made.has_output(path)
                || self.is_in_output_folder(&in_checkout)
                || item.is_compiled();
            !is_built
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

    /// Whether git ignores a folder around it that has the usual name of a build's.
    fn is_in_output_folder(&self, path: &Path) -> bool {
        const NAMES: [&str; 6] = ["build", "dist", "out", "target", "bin", "obj"];
        let is_output = |folder: &&PathBuf| NAMES.contains(&name_of(folder).as_str());
        self.ignored.iter().filter(is_output).any(|folder| path.starts_with(folder))
    }

    /// The paths in a listing that come from the folder as it is now.
    pub fn borrowed<'a>(&self, listing: &'a Listing) -> impl Iterator<Item = &'a PathBuf> {
        let files = self.entry.folder();
        let items = listing.items.iter().filter(|(_, item)| !item.is_folder());
        items.filter(move |(_, item)| !item.origin.starts_with(&files)).map(|(path, _)| path)
    }

    /// Says how the bot differs from a plain checkout, and what the folder has more.
    pub fn report(&self, shown: &str, root: &Path, listing: &Listing) {
        let shown = printable(shown);
        let borrowed = list_for_message(self.borrowed(listing));
        if !borrowed.is_empty() {
            tracing::info!(
                "{shown} gets what git ignores from the folder as it is now: {borrowed}"
            );
        }
        let matters = |path: &&PathBuf| !path.iter().any(snapshot::is_ignored);
        let made = BuildRecord::read(&self.working.join(root));
        let is_left_out = |path: &&PathBuf| {
            let own = path.strip_prefix(root).ok().filter(|own| *own != Path::new(""));
            own.is_some_and(|own| !listing.items.contains_key(own) && !made.has_output(own))
        };
        let left_out = list_for_message(self.ignored.iter().filter(matters).filter(is_left_out));
        if !left_out.is_empty() {
            tracing::info!(
                "{shown} plays without what looks built from today's sources: {left_out}"
            );
        }
        let lacking = self.untracked.iter().filter(|path| !self.entry.folder().join(path).exists());
        let lacking = list_for_message(lacking.filter(matters));
        if !lacking.is_empty() {
            tracing::warn!("{shown} plays without what git neither tracks nor ignores: {lacking}");
        }
    }
}
