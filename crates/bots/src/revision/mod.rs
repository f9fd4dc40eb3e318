//! `DIR@REV`: a folder as git knew it, with the files that git is told to leave alone.

mod checkout;
mod export;
mod git;

use std::path::Path;

pub use checkout::Checkout;

/// Splits `DIR@REV`, if `DIR` is a folder. Both the folder's name and the revision may hold an `@`.
pub fn split(text: &str) -> Option<(&Path, &str)> {
    for (at, _) in text.rmatch_indices('@') {
        let folder = Path::new(&text[..at]);
        let revision = &text[at + 1..];
        if folder.is_dir() && !revision.is_empty() {
            return Some((folder, revision));
        }
    }
    None
}

/// Whether the folder lies in a repository. This runs no git, as the folder may be a stranger's.
pub fn is_in_repository(folder: &Path) -> bool {
    let folder = folder.canonicalize().unwrap_or_default();
    folder.ancestors().any(|above| above.join(".git").exists())
}
