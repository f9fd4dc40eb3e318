//! Which folders are kept runs, and which of their files are Botyard's.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use botyard_link::system;
use tempfile::NamedTempFile;

use crate::layout::{JOURNAL, TOURNAMENT_REPLAYS};

/// Holds the name that Botyard gave the folder. Whoever uses the run has a shared lock on it.
const MARKER: &str = ".botyard-kept";
/// Holds the size of a run that has ended, which spares measuring it again.
pub const SIZE_NOTE: &str = ".botyard-size";
const OTHER_FILES: [&str; 5] =
    [JOURNAL, "standings.json", "standings.csv", "tournament.json", "report.html"];

/// Keeps a kept run from being removed, for as long as it lives.
pub struct RunInUse {
    _marker: File,
}

impl RunInUse {
    /// `None` if the folder is no kept run.
    pub fn claim(folder: &Path) -> Option<Self> {
        let marker = open_marker(&folder.canonicalize().ok()?)?;
        marker.lock_shared().ok()?;
        Some(Self { _marker: marker })
    }

    /// Makes a new folder a kept run. The marker is locked before anyone can find it.
    pub(super) fn mark(folder: &Path) -> io::Result<Self> {
        let mut marker = NamedTempFile::with_prefix_in(".botyard-", folder)?;
        marker.write_all(folder.file_name().unwrap_or_default().as_encoded_bytes())?;
        marker.as_file().lock_shared()?;
        Ok(Self { _marker: marker.persist(folder.join(MARKER))? })
    }
}

/// `None` if the folder is no kept run. One that the user has renamed is the user's.
pub fn open_marker(folder: &Path) -> Option<File> {
    let path = folder.join(MARKER);
    if fs::read(&path).ok()? != folder.file_name()?.as_encoded_bytes() {
        return None;
    }
    // Over NFS, an exclusive lock needs a file that is open for writing.
    File::options().read(true).write(true).open(path).ok()
}

/// The run's replays, the oldest first.
pub fn replays(folder: &Path) -> Vec<PathBuf> {
    let number_of = |path: &Path| -> Option<u64> {
        path.file_name()?.to_str()?.strip_prefix("match-")?.strip_suffix(".replay")?.parse().ok()
    };
    let mut replays = files_in(folder);
    replays.retain(|path| number_of(path).is_some());
    replays.sort_by_cached_key(|path| number_of(path));
    replays
}

/// All that Botyard has written into the run's folder. The marker comes last.
fn own_files(folder: &Path) -> Vec<PathBuf> {
    let is_own = |path: &PathBuf| {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        name.starts_with(".botyard-") || OTHER_FILES.contains(&&*name)
    };
    let mut files = replays(folder);
    files.extend(files_in(folder).into_iter().filter(is_own));
    files.sort_by_key(|path| path.ends_with(MARKER));
    files
}

/// The plain files in the run's folder and in its folder of replays. No link is followed.
fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for place in [folder.to_owned(), folder.join(TOURNAMENT_REPLAYS)] {
        if place != folder && place.is_symlink() {
            continue;
        }
        for entry in fs::read_dir(place).into_iter().flatten().flatten() {
            if entry.file_type().is_ok_and(|kind| kind.is_file()) {
                files.push(entry.path());
            }
        }
    }
    files
}

/// The room that a file takes on the disk, or 0 if it is gone.
pub fn disk_bytes(path: &Path) -> u64 {
    path.metadata().map_or(0, |metadata| system::disk_bytes(&metadata))
}

pub fn measure(folder: &Path) -> u64 {
    own_files(folder).iter().map(|path| disk_bytes(path)).sum()
}

/// Removes Botyard's files, and the folder if nothing else is in it. `lock` keeps others away.
pub fn remove(folder: &Path, lock: impl Sized) -> io::Result<()> {
    for file in own_files(folder) {
        fs::remove_file(file)?;
    }
    // On some of Windows' file systems, a deleted file stays in its folder until it is closed.
    drop(lock);
    // Each fails if the user has put something there.
    let _ = fs::remove_dir(folder.join(TOURNAMENT_REPLAYS));
    let _ = fs::remove_dir(folder);
    Ok(())
}
