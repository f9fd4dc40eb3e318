//! Reading and writing zip files. One that is read may be a stranger's.

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read, Write};
use std::time::{Duration, SystemTime};

use botyard_core::InputError;
use botyard_core::text::excerpt;
use flate2::Compression;
use flate2::bufread::DeflateEncoder;
use itertools::Itertools;
use jiff::tz::TimeZone;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::contents::{Archive, Capacity, Entry};
use super::paths::{inside_path, link_target};
use crate::snapshot::LONG_AGO;

/// The comment that marks a zip file of format 2. Format 1 has no comment,
/// and its files have no times.
const FORMAT_COMMENT: &str = "botyard 2";
/// A larger file is data, on which the usual level spends seconds for little gain.
const LARGE_FILE_BYTES: usize = 256 << 10;

impl Archive {
    /// Unpacks a zip file, and refuses one that holds too much or would write outside its folder.
    pub fn from_zip(bytes: &[u8], capacity: Capacity) -> Result<Self, InputError> {
        let mut zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| InputError::new("this is not a zip file, or it is cut off"))?;
        if zip.len() > capacity.entries {
            return Err(InputError::new(format!("it holds more than {} files", capacity.entries)));
        }
        if zip.decompressed_size().is_some_and(|stated| stated > capacity.bytes.into()) {
            return Err(capacity.too_many_bytes());
        }
        let cannot_unpack = |error| InputError::new(format!("it cannot be unpacked: {error}"));
        let mut entries = BTreeMap::new();
        let mut bytes_left = capacity.bytes;
        for index in 0..zip.len() {
            let mut file = zip.by_index(index).map_err(cannot_unpack)?;
            let name = file.name().map_err(cannot_unpack)?.into_owned();
            let path = inside_path(&name)?;
            // The sizes that a zip file states may be false.
            let mut bytes = Vec::new();
            file.by_ref().take(bytes_left + 1).read_to_end(&mut bytes).map_err(|error| {
                InputError::new(format!("`{}` is damaged: {error}", excerpt(name.as_bytes())))
            })?;
            bytes_left = bytes_left
                .checked_sub(bytes.len() as u64)
                .ok_or_else(|| capacity.too_many_bytes())?;
            let entry = if file.is_symlink() {
                Entry::Link(link_target(&name, &bytes)?)
            } else if name.ends_with(['/', '\\']) {
                Entry::Folder
            } else {
                let is_executable = file.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
                let modified = file.last_modified().and_then(from_zip_time).unwrap_or(*LONG_AGO);
                Entry::File { bytes, is_executable, modified }
            };
            if !path.is_empty() {
                entries.insert(path, entry);
            }
        }
        let archive = Self(entries);
        archive.check_parents_are_folders()?;
        Ok(archive)
    }

    /// Nothing may lie below a link, as it would be written wherever that leads.
    fn check_parents_are_folders(&self) -> Result<(), InputError> {
        for path in self.0.keys() {
            for (slash, _) in path.match_indices('/') {
                let above = &path[..slash];
                if self.0.get(above).is_some_and(|entry| *entry != Entry::Folder) {
                    let above = excerpt(above.as_bytes());
                    let cause = format!("`{above}` is no folder, yet has files in it");
                    return Err(InputError::new(cause));
                }
            }
        }
        Ok(())
    }

    /// Makes a zip file. The same entries give the same bytes.
    ///
    /// Of their times only the order is kept, which is all that a build tool needs, and which a zip
    /// file's two-second steps would blur.
    pub fn to_zip(&self) -> Vec<u8> {
        self.write_zip().expect("memory can be written to")
    }

    fn write_zip(&self) -> ZipResult<Vec<u8>> {
        let times = Vec::from_iter(self.0.values().filter_map(Entry::modified).sorted().dedup());
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.set_comment(FORMAT_COMMENT)?;
        // The modes in a zip file that says it is from Windows are not read.
        let options = SimpleFileOptions::DEFAULT.system(zip::System::Unix);
        for (path, entry) in &self.0 {
            match entry {
                Entry::Folder => zip.add_directory(path, options)?,
                Entry::Link(target) => zip.add_symlink(path, target, options)?,
                Entry::File { bytes, is_executable, modified } => {
                    let rank = times.partition_point(|time| time < modified) as u64;
                    let time = to_zip_time(*LONG_AGO + Duration::from_secs(2 * rank));
                    let mode = if *is_executable { 0o755 } else { 0o644 };
                    let options = options.unix_permissions(mode).last_modified_time(time);
                    zip.start_file(path, with_compression_for(bytes, options)?)?;
                    zip.write_all(bytes)?;
                }
            }
        }
        Ok(zip.finish()?.into_inner())
    }
}

/// Chooses how a file is compressed. Of a large one a sample is tried, as it may be packed already.
fn with_compression_for(bytes: &[u8], options: SimpleFileOptions) -> io::Result<SimpleFileOptions> {
    if bytes.len() <= LARGE_FILE_BYTES {
        return Ok(options);
    }
    let sample = Vec::from_iter(bytes.chunks(4096).step_by(32)).concat();
    let mut encoder = DeflateEncoder::new(sample.as_slice(), Compression::fast());
    let compressed_bytes = io::copy(&mut encoder, &mut io::sink())?;
    if compressed_bytes as f64 > 0.95 * sample.len() as f64 {
        return Ok(options.compression_method(CompressionMethod::Stored));
    }
    Ok(options.compression_level(Some(Compression::fast().level().into())))
}

/// Whether a zip file that Botyard has stored is of format 1.
pub fn is_format_1(zip: &[u8]) -> bool {
    !zip.ends_with(FORMAT_COMMENT.as_bytes())
}

/// A zip file's times have no zone. Only their order matters.
fn from_zip_time(time: zip::DateTime) -> Option<SystemTime> {
    let civil = jiff::civil::DateTime::try_from(time).ok()?;
    let timestamp = TimeZone::UTC.to_timestamp(civil).ok()?;
    let time = SystemTime::try_from(timestamp).ok()?;
    // A day earlier, no local time lies in the future, which would confuse a build tool.
    Some(time - Duration::from_hours(24))
}

fn to_zip_time(time: SystemTime) -> zip::DateTime {
    let time = jiff::Timestamp::try_from(time).expect("it is near 1980");
    TimeZone::UTC.to_datetime(time).try_into().expect("it is after 1980")
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Capacity = Capacity { entries: 4, bytes: 1 << 20 };

    fn zip_of<const N: usize>(entries: [(&str, Entry); N]) -> Vec<u8> {
        let entries = entries.map(|(path, entry)| (path.to_owned(), entry));
        Archive(entries.into()).to_zip()
    }

    fn refusal(zip: &[u8]) -> String {
        Archive::from_zip(zip, SMALL).unwrap_err().cause
    }

    #[test]
    #[cfg(unix)]
    fn a_folder_comes_back_as_it_was() {
        let zip = zip_of([
            ("empty", Entry::Folder),
            ("läuft", Entry::program("#!/bin/sh")),
            ("link", Entry::Link("/nowhere".into())),
            ("notes", Entry::file("")),
        ]);
        let folder = tempfile::tempdir().unwrap();
        Archive::from_zip(&zip, SMALL).unwrap().write_to(folder.path()).unwrap();
        assert_eq!(Archive::of_sources(folder.path()).unwrap().to_zip(), zip);
        assert!(!is_format_1(&zip));
    }

    #[test]
    fn a_large_file_is_compressed_only_if_that_makes_it_smaller() {
        let mut noise = vec![0; 400_000];
        blake3::Hasher::new().finalize_xof().fill(&mut noise);
        let zip = zip_of([("noise", Entry::file(noise)), ("zeros", Entry::file(vec![0; 400_000]))]);
        let mut zip = ZipArchive::new(Cursor::new(zip)).unwrap();
        let methods = ["noise", "zeros"].map(|name| zip.by_name(name).unwrap().compression());
        assert_eq!(methods, [CompressionMethod::Stored, CompressionMethod::Deflated]);
    }

    #[test]
    fn a_file_that_is_a_moment_newer_stays_newer() {
        let at = |millis| Entry::File {
            bytes: Vec::new(),
            is_executable: false,
            modified: SystemTime::UNIX_EPOCH + Duration::from_millis(millis),
        };
        let zip = zip_of([("edited", at(2)), ("made", at(1))]);
        let archive = Archive::from_zip(&zip, SMALL).unwrap();
        assert!(archive.0["edited"].modified().unwrap() > archive.0["made"].modified().unwrap());
    }

    #[test]
    fn nothing_is_written_outside_the_folder() {
        for name in ["../x", "a/../../x", "/x", "..\\x", "C:\\x"] {
            assert!(refusal(&zip_of([(name, Entry::file(""))])).contains("outside"), "{name}");
        }
        let through_link = zip_of([("a", Entry::Link("/tmp".into())), ("a/x", Entry::file(""))]);
        assert_eq!(refusal(&through_link), "`a` is no folder, yet has files in it");
    }

    #[test]
    fn no_spelling_of_a_name_leads_out_of_the_folder_on_this_system() {
        let outside = tempfile::tempdir().unwrap();
        let target = outside.path().to_str().unwrap().to_owned();
        let file = || Entry::file("");
        let by_drive = zip_of([(format!("./{target}/x").as_str(), file())]);
        let by_case = zip_of([("A", Entry::Link(target)), ("a/x", file())]);
        for zip in [by_drive, by_case] {
            let folder = tempfile::tempdir().unwrap();
            // Whether it is refused depends on the system.
            let _ = Archive::from_zip(&zip, SMALL).unwrap().write_to(folder.path());
            assert_eq!(outside.path().read_dir().unwrap().count(), 0);
        }
    }

    #[test]
    fn the_limits_hold_for_all_entries_together() {
        let half = || Entry::file(vec![0; 600_000]);
        assert!(refusal(&zip_of([("a", half()), ("b", half())])).contains("past the limit of 1"));
        let many = ["a", "b", "c", "d", "e"].map(|name| (name, Entry::Folder));
        assert_eq!(refusal(&zip_of(many)), "it holds more than 4 files");
    }
}
