//! Removing the runs that were played longest ago.

use std::cmp::Reverse;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::RunLimits;
use super::files::{self, SIZE_NOTE};
use crate::layout::JOURNAL;

/// Keeps the newest runs that fit the limits, and every run that is in use.
pub fn trim(root: &Path, limits: RunLimits) -> io::Result<()> {
    let mut kept_runs = 0;
    let mut kept_bytes = 0;
    for folder in newest_first(root)? {
        let Some(marker) = files::open_marker(&folder) else { continue };
        let bytes = size_of(&folder);
        let fits = kept_runs < limits.earlier_runs && kept_bytes + bytes <= limits.earlier_bytes;
        // What cannot be removed now is tried again next time.
        if fits || marker.try_lock().is_err() || files::remove(&folder, marker).is_err() {
            kept_runs += 1;
        } else {
            tracing::info!("removed the old run {} to make room", folder.display());
        }
        // This counts a run that was removed too, so that no older run outlives it.
        kept_bytes += bytes;
    }
    Ok(())
}

fn newest_first(root: &Path) -> io::Result<Vec<PathBuf>> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(root)?.flatten() {
        if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            folders.push(entry.path());
        }
    }
    let last_played = |folder: &Path| folder.join(JOURNAL).metadata().ok()?.modified().ok();
    folders.sort_by_cached_key(|folder| Reverse(last_played(folder)));
    Ok(folders)
}

fn size_of(folder: &Path) -> u64 {
    let noted = fs::read_to_string(folder.join(SIZE_NOTE)).unwrap_or_default();
    noted.parse().unwrap_or_else(|_| files::measure(folder))
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::time::{Duration, SystemTime};

    use super::super::RunInUse;
    use super::*;

    /// Makes a run that has ended, with a replay of 100 kB.
    fn add_run(root: &Path, name: &str, days_ago: u64) -> PathBuf {
        let folder = root.join(name);
        fs::create_dir_all(folder.join("replays")).unwrap();
        RunInUse::mark(&folder).unwrap();
        fs::write(folder.join("replays/match-000001.replay"), [1; 100_000]).unwrap();
        let played = SystemTime::now() - Duration::from_hours(24 * days_ago);
        File::create(folder.join(JOURNAL)).unwrap().set_modified(played).unwrap();
        folder
    }

    fn names_in(folder: &Path) -> Vec<String> {
        let name = |entry: fs::DirEntry| entry.file_name().into_string().unwrap();
        let mut names = Vec::from_iter(fs::read_dir(folder).unwrap().flatten().map(name));
        names.sort();
        names
    }

    #[test]
    fn the_oldest_runs_go_until_both_their_size_and_their_number_fit() {
        let root = tempfile::tempdir().unwrap();
        for (name, days_ago) in [("a", 1), ("b", 4), ("c", 2), ("d", 3)] {
            add_run(root.path(), name, days_ago);
        }
        let limits = RunLimits::within(2 * 380_000);
        trim(root.path(), limits).unwrap();
        assert_eq!(names_in(root.path()), ["a", "c", "d"]);
        trim(root.path(), RunLimits { earlier_runs: 1, ..limits }).unwrap();
        assert_eq!(names_in(root.path()), ["a"]);
    }

    #[test]
    fn what_is_in_use_or_is_the_users_stays() {
        let root = tempfile::tempdir().unwrap();
        let root = root.path();
        let in_use = add_run(root, "in-use", 1);
        let _claim = RunInUse::claim(&in_use).unwrap();
        fs::rename(add_run(root, "old-name", 1), root.join("renamed")).unwrap();
        let annotated = add_run(root, "annotated", 1);
        fs::write(annotated.join("match-notes.replay"), "mine").unwrap();
        add_run(root, "plain", 1);

        trim(root, RunLimits::within(0)).unwrap();
        assert_eq!(names_in(root), ["annotated", "in-use", "renamed"]);
        assert_eq!(names_in(&annotated), ["match-notes.replay"]);
        for whole in [in_use, root.join("renamed")] {
            assert_eq!(files::replays(&whole).len(), 1, "{whole:?}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_link_to_a_run_elsewhere_stays_with_that_run() {
        let root = tempfile::tempdir().unwrap();
        let elsewhere = tempfile::tempdir().unwrap();
        let linked = add_run(elsewhere.path(), "linked", 1);
        botyard_link::system::symlink(&linked, root.path().join("linked")).unwrap();

        trim(root.path(), RunLimits::within(0)).unwrap();
        assert_eq!(names_in(root.path()), ["linked"]);
        assert_eq!(files::replays(&linked).len(), 1);
    }
}
