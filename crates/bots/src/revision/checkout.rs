//! A revision's files in the cache, and those that it takes from the folder as it is now.

use std::path::{Path, PathBuf};
use std::thread;

use botyard_core::text::printable;

use super::export::export;
use super::git::{as_path, git, records, run, submodules};
use crate::cache::{self, CacheEntry};
use crate::error::Result;
use crate::files::{list_for_message, name_of};
use crate::snapshot::{self, BuildRecord, Item, ItemKind, LONG_AGO, LinkPolicy, Listing};

/// The usual names of the folders that builds write to.
const OUTPUT_FOLDERS: [&str; 6] = ["build", "dist", "out", "target", "bin", "obj"];

/// A revision's files in the cache. The repository's index and files stay as they are.
pub struct Checkout {
    pub entry: CacheEntry,
    /// The folder as it is now.
    working_folder: PathBuf,
    /// What git ignores in that folder, such as a model's weights. These files have no history.
    ignored: Vec<PathBuf>,
    /// What git neither tracks nor ignores, which is taken for new work.
    untracked: Vec<PathBuf>,
}

impl Checkout {
    pub fn of(folder: &Path, revision: &str, links: LinkPolicy) -> Result<Self> {
        let output =
            run(git(folder).args(["rev-parse", "--verify", "--end-of-options", revision]))?;
        let object = String::from_utf8_lossy(&output).trim().to_owned();
        let name = cache::name("revision", (folder, &object, links));
        let entry = CacheEntry::get_or_make(&name, |target| {
            export(folder, &object, links, target)?;
            Ok(String::new())
        })?;
        let mut checkout = Self {
            entry,
            working_folder: folder.to_owned(),
            ignored: Vec::new(),
            untracked: Vec::new(),
        };
        checkout.find_other_files(Path::new(""))?;
        Ok(checkout)
    }

    /// Finds what git does not track in the repository or the submodule at `below`, and in its
    /// submodules.
    fn find_other_files(&mut self, below: &Path) -> Result<()> {
        let folder = self.working_folder.join(below);
        let others = ["ls-files", "-z", "--others", "--exclude-standard", "--directory"];
        let list = |option| run(git(&folder).args(others).arg(option));
        // Starting git takes longer than all else that an unchanged revision needs.
        let (ignored, untracked) = thread::scope(|scope| {
            let ignored = scope.spawn(|| list("--ignored"));
            let untracked = list("--no-empty-directory");
            (ignored.join().expect("running git does not panic"), untracked)
        });
        self.ignored.extend(records(&ignored?).map(|path| below.join(as_path(path))));
        self.untracked.extend(records(&untracked?).map(|path| below.join(as_path(path))));

        let has_submodules = folder.ancestors().any(|above| above.join(".gitmodules").exists());
        if !has_submodules {
            return Ok(());
        }
        let index = run(git(&folder).args(["ls-files", "-z", "--stage"]))?;
        for submodule in submodules(&index) {
            if submodule.is_checked_out_in(&folder) {
                self.find_other_files(&below.join(submodule.path))?;
            }
        }
        Ok(())
    }

    /// Lists the revision's files below `root`, and the ignored files that are there now.
    pub fn list(&self, root: &Path, links: LinkPolicy) -> Result<Listing> {
        let mut listing = Listing::of_folder(&self.entry.folder().join(root), LinkPolicy::Keep)?;
        let working_root = self.working_folder.join(root);
        if self.ignored.is_empty() || !working_root.is_dir() {
            return Ok(listing);
        }
        let present = Listing::of_folder(&working_root, links)?;
        let record = BuildRecord::read(&working_root);
        for (path, mut item) in present.items {
            let is_wanted = self.is_ignored_input(&root.join(&path), &item);
            if is_wanted && !record.has_output(&path) && has_room_for(&listing, &path) {
                item.modified = *LONG_AGO;
                listing.add(path, item);
            }
        }
        Ok(listing)
    }

    /// Whether git ignores an item that does not look built. What was built from today's sources
    /// must not play for the revision.
    fn is_ignored_input(&self, path: &Path, item: &Item) -> bool {
        let is_ignored = self.ignored.iter().any(|above| path.starts_with(above));
        if !is_ignored || matches!(item.kind, ItemKind::Folder | ItemKind::Cache) {
            return false;
        }
        !self.is_in_output_folder(path) && !item.is_compiled()
    }

    /// Whether git ignores a folder around the path that has the usual name of a build's.
    fn is_in_output_folder(&self, path: &Path) -> bool {
        let is_output = |folder: &&PathBuf| OUTPUT_FOLDERS.contains(&name_of(folder).as_str());
        self.ignored.iter().filter(is_output).any(|folder| path.starts_with(folder))
    }

    /// Gives the paths in a listing that come from the folder as it is now.
    pub fn taken_from_working_folder<'a>(
        &self,
        listing: &'a Listing,
    ) -> impl Iterator<Item = &'a PathBuf> {
        let exported = self.entry.folder();
        let files = listing.items.iter().filter(|(_, item)| !item.is_folder());
        let taken = files.filter(move |(_, item)| !item.origin.starts_with(&exported));
        taken.map(|(path, _)| path)
    }

    /// Tells the user how the bot differs from a plain checkout, and from the folder as it is now.
    pub fn report(&self, shown: &str, root: &Path, listing: &Listing) {
        let shown = printable(shown);
        let taken = list_for_message(self.taken_from_working_folder(listing));
        if !taken.is_empty() {
            tracing::info!("{shown} gets what git ignores from the folder as it is now: {taken}");
        }
        let built = list_for_message(self.left_out_as_built(root, listing));
        if !built.is_empty() {
            tracing::info!("{shown} plays without what looks built from today's sources: {built}");
        }
        let lacking = list_for_message(self.left_out_as_untracked());
        if !lacking.is_empty() {
            tracing::warn!("{shown} plays without what git neither tracks nor ignores: {lacking}");
        }
    }

    /// Gives the ignored paths that the listing lacks, unless Botyard has seen a build make them.
    fn left_out_as_built(&self, root: &Path, listing: &Listing) -> Vec<&PathBuf> {
        let record = BuildRecord::read(&self.working_folder.join(root));
        let mut left_out = Vec::new();
        for path in self.ignored.iter().filter(|path| is_worth_reporting(path)) {
            if let Ok(in_root) = path.strip_prefix(root)
                && in_root != Path::new("")
                && !listing.items.contains_key(in_root)
                && !record.has_output(in_root)
            {
                left_out.push(path);
            }
        }
        left_out
    }

    fn left_out_as_untracked(&self) -> impl Iterator<Item = &PathBuf> {
        let lacking = self.untracked.iter().filter(|path| !self.entry.folder().join(path).exists());
        lacking.filter(|path| is_worth_reporting(path))
    }
}

/// Whether nothing lies at this path in the listing, and only folders lie above it.
fn has_room_for(listing: &Listing, path: &Path) -> bool {
    let is_free = |above: &Path| listing.items.get(above).is_none_or(Item::is_folder);
    !listing.items.contains_key(path) && path.ancestors().all(is_free)
}

fn is_worth_reporting(path: &Path) -> bool {
    !path.iter().any(snapshot::is_ignored)
}
