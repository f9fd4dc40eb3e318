//! A file with a line of JSON for each record, which is only ever added to and survives a crash.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::thread;
use std::time::{Duration, Instant};

use botyard_link::system;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// For how long a writer waits for others who are only looking whether there is a writer.
const LONGEST_LOOK: Duration = Duration::from_secs(5);

/// An open journal. While it lives, no other Botyard can lock the same file.
pub struct Journal {
    file: File,
}

/// Why a journal's next record cannot be read.
#[derive(Debug, thiserror::Error)]
pub enum JournalError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    /// A line is no record, and no crash explains that.
    #[error("line {line} is damaged: {cause}")]
    Damaged { line: usize, cause: serde_json::Error },
}

impl Journal {
    /// Takes a file that is open for writing. Call [`Self::repair`] before adding to an old one.
    pub fn lock(file: File) -> Result<Self, TryLockError> {
        let give_up_at = Instant::now() + LONGEST_LOOK;
        loop {
            match system::try_lock(&file) {
                Ok(()) => return Ok(Self { file }),
                // Whoever asks `is_locked` has a shared lock for a moment.
                Err(TryLockError::WouldBlock)
                    if !Self::is_locked(&file) && Instant::now() < give_up_at =>
                {
                    thread::sleep(Duration::from_millis(1));
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Whether another Botyard has this file open as its journal.
    pub fn is_locked(file: &File) -> bool {
        let locked = system::try_lock_shared(file);
        // If this fails, closing the file ends the lock.
        let _ = system::unlock(file);
        matches!(locked, Err(TryLockError::WouldBlock))
    }

    /// Starts to read from the first record. The file must be open for reading too.
    pub fn reader(&self) -> io::Result<JournalReader> {
        let mut file = self.file.try_clone()?;
        file.rewind()?;
        Ok(JournalReader::new(file))
    }

    /// Repairs the end of the file, which `reader` has reached, so that more records can follow.
    pub fn repair(&mut self, reader: JournalReader) -> io::Result<()> {
        match reader.last_line {
            LastLine::Whole => Ok(()),
            LastLine::CutShort => self.file.set_len(reader.whole_bytes),
            LastLine::WithoutNewline => self.write_at_end(b"\n"),
        }
    }

    /// Adds the records in a single write.
    pub fn append(&mut self, records: impl IntoIterator<Item: Serialize>) -> io::Result<()> {
        let mut lines = Vec::new();
        for record in records {
            serde_json::to_writer(&mut lines, &record)?;
            lines.push(b'\n');
        }
        self.write_at_end(&lines)
    }

    pub fn is_empty(&self) -> io::Result<bool> {
        Ok(self.bytes()? == 0)
    }

    pub fn bytes(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    /// Drops all records.
    pub fn clear(&mut self) -> io::Result<()> {
        self.file.set_len(0)
    }

    /// Waits until the records are on the disk.
    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_data()
    }

    /// The file is not open for appending, as Windows could then neither lock it nor cut it short.
    fn write_at_end(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::End(0))?;
        self.file.write_all(bytes)
    }
}

/// Reads a journal's records one by one. It needs no lock, and does not change the file.
pub struct JournalReader {
    file: BufReader<File>,
    text: Vec<u8>,
    line: usize,
    /// The length of the lines so far that were not cut short.
    whole_bytes: u64,
    last_line: LastLine,
}

/// The state in which the end of the file was found.
#[derive(PartialEq)]
enum LastLine {
    Whole,
    /// A crash has cut the line short.
    CutShort,
    /// An editor has dropped the newline.
    WithoutNewline,
}

impl JournalReader {
    pub fn new(file: File) -> Self {
        let file = BufReader::new(file);
        Self { file, text: Vec::new(), line: 0, whole_bytes: 0, last_line: LastLine::Whole }
    }

    /// The line of the latest record, counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Makes a reader that has reached the end go on to the records that have been added since.
    pub fn catch_up(&mut self) -> io::Result<()> {
        if self.last_line != LastLine::Whole {
            self.last_line = LastLine::Whole;
            self.line -= 1;
        }
        self.file.seek(SeekFrom::Start(self.whole_bytes))?;
        Ok(())
    }

    /// Gives the next record, or `None` at the end of the file.
    pub fn next_record<Record: DeserializeOwned>(
        &mut self,
    ) -> Result<Option<Record>, JournalError> {
        while self.last_line == LastLine::Whole {
            self.text.clear();
            if self.file.read_until(b'\n', &mut self.text)? == 0 {
                break;
            }
            self.line += 1;
            let lacks_newline = !self.text.ends_with(b"\n");
            let record = match serde_json::from_slice(&self.text) {
                Ok(record) => Some(record),
                // A power cut leaves zeros.
                Err(cause) if lacks_newline && (cause.is_eof() || self.text.ends_with(b"\0")) => {
                    self.last_line = LastLine::CutShort;
                    break;
                }
                Err(_) if self.text.trim_ascii().is_empty() => None,
                Err(cause) => return Err(JournalError::Damaged { line: self.line, cause }),
            };
            self.whole_bytes += self.text.len() as u64;
            if lacks_newline {
                self.last_line = LastLine::WithoutNewline;
            }
            if record.is_some() {
                return Ok(record);
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Resumes a journal that holds `text`, adds the record `[9]`, and gives the file's new text.
    fn after_resuming(text: &str) -> Result<String, JournalError> {
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, text)?;
        let mut journal = Journal::lock(file.reopen()?).unwrap();
        let mut reader = journal.reader()?;
        while reader.next_record::<[u32; 1]>()?.is_some() {}
        journal.repair(reader)?;
        journal.append([[9]])?;
        Ok(std::fs::read_to_string(&file)?)
    }

    #[test]
    fn a_last_line_that_a_crash_has_cut_short_is_dropped() {
        assert_eq!(after_resuming("[1]\n[2").unwrap(), "[1]\n[9]\n");
        assert_eq!(after_resuming("[1]\n\0\0\0").unwrap(), "[1]\n[9]\n");
    }

    #[test]
    fn a_last_line_without_its_newline_is_kept() {
        assert_eq!(after_resuming("[1]\n[2]").unwrap(), "[1]\n[2]\n[9]\n");
    }

    #[test]
    fn a_damaged_line_in_the_middle_is_refused_with_its_number() {
        let error = after_resuming("[1]\n\n[2\n[3]\n").unwrap_err();
        assert!(matches!(error, JournalError::Damaged { line: 3, .. }), "{error}");
    }

    #[test]
    fn a_reader_catches_up_with_a_line_that_was_half_written() {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let mut reader = JournalReader::new(file.reopen().unwrap());
        let mut records = Vec::new();
        for piece in ["[1]\n[", "2]", "\n[3]\n"] {
            file.write_all(piece.as_bytes()).unwrap();
            reader.catch_up().unwrap();
            while let Some([record]) = reader.next_record::<[usize; 1]>().unwrap() {
                records.push((record, reader.line()));
            }
        }
        assert_eq!(records, [(1, 1), (2, 2), (3, 3)]);
    }

    #[test]
    fn only_one_writer_has_a_journal_at_a_time() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let lock = || Journal::lock(file.reopen().unwrap());
        let mut first = lock().unwrap();
        assert!(matches!(lock(), Err(TryLockError::WouldBlock)));
        assert!(Journal::is_locked(file.as_file()));
        first.append([[1]]).unwrap();
        assert_eq!(std::fs::read_to_string(&file).unwrap(), "[1]\n");
        drop(first);
        assert!(!Journal::is_locked(file.as_file()));
        assert!(lock().is_ok());
    }
}
