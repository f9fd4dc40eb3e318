//! Writing a grading's pages into its folder.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use botyard_batch::grade::{FEEDBACK_FOLDER, Grades, OVERVIEW, StudentGrade};
use botyard_core::InputError;
use botyard_link::thread_pool::map_on_threads;
use botyard_referee::{Game, StopToken};
use botyard_results::{
    FileKind, FolderLayout, OutputFile, WriteError, read_replay, write_atomically,
};
use maud::html;

use super::commands::Commands;
use super::feedback::{answers_id, feedback};
use super::overview::overview;
use super::telling::{TellingMatch, telling_matches};
use crate::export::write_answers;
use crate::{ExportError, StoredMatch, page};

/// With four matches of this size, a page can still be mailed.
const MAX_MATCH_BYTES: usize = 4 << 20;
const FINGERPRINT: &str = "data-feedback=";
const FEEDBACK: FileKind =
    FileKind { name: "the feedback", recognises: |file| page::is_page_with(FINGERPRINT, file) };

/// Why a grading's pages are not all written.
#[derive(Debug, thiserror::Error)]
pub enum PagesError {
    #[error(transparent)]
    Input(#[from] InputError),
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("interrupted")]
    Stopped,
}

/// The pages of one grading.
pub struct GradingPages<'a> {
    pub grades: &'a Grades<'a>,
    pub game: &'static Game,
    pub folder: &'a Path,
    pub stop: &'a StopToken,
}

impl GradingPages<'_> {
    /// Writes the overview and each student's page that has changed, and removes the pages of
    /// those who are no longer in the class. One page that fails keeps no other from being written.
    pub fn write(&self, threads: usize) -> Result<(), PagesError> {
        let page = overview(self.grades);
        write_atomically(&self.folder.join(OVERVIEW), |file| file.write_all(page.as_bytes()))?;
        let path = self.folder.join(FEEDBACK_FOLDER);
        fs::create_dir_all(&path).map_err(|source| WriteError::Folder { path, source })?;
        self.remove_old_pages()?;
        let commands = Commands::of(self.grades, self.game);
        let write = |student: &StudentGrade| self.write_feedback(student, &commands);
        map_on_threads(threads, &self.grades.students, write).into_iter().collect()
    }

    fn remove_old_pages(&self) -> Result<(), WriteError> {
        let pages = self.grades.students.iter().filter_map(|student| student.feedback.as_ref());
        let wanted = HashSet::<_>::from_iter(pages.map(|page| self.folder.join(page)));
        let files = fs::read_dir(self.folder.join(FEEDBACK_FOLDER)).into_iter().flatten().flatten();
        for path in files.map(|file| file.path()).filter(|path| !wanted.contains(path)) {
            if File::open(&path).is_ok_and(|mut file| (FEEDBACK.recognises)(&mut file)) {
                fs::remove_file(&path).map_err(|source| WriteError::File { path, source })?;
            }
        }
        Ok(())
    }

    fn write_feedback(
        &self,
        student: &StudentGrade,
        commands: &Commands,
    ) -> Result<(), PagesError> {
        let Some(name) = &student.feedback else { return Ok(()) };
        let path = self.folder.join(name);
        let chosen = telling_matches(student, self.grades.opponents);

        // Packing the matches is most of the work, so a page that says the same is left alone.
        let text = feedback(student, self.grades, commands, &chosen).into_string();
        let fingerprint = blake3::hash((text + env!("CARGO_PKG_VERSION")).as_bytes()).to_hex();
        let mark = format!("{FINGERPRINT}\"{fingerprint}\"");
        if File::open(&path).is_ok_and(|file| page::is_page_with(&mark, file)) {
            return Ok(());
        }

        let mut matches = Vec::new();
        let mut packed = Vec::new();
        for telling in chosen {
            match self.pack(&telling) {
                _ if self.stop.is_cancelled() => return Err(PagesError::Stopped),
                Ok(element) => {
                    packed.extend(element);
                    matches.push(telling);
                }
                Err(error) => tracing::warn!("{name} lacks a match: {error}"),
            }
        }
        let body = html! {
            template data-feedback=(fingerprint) {}
            (feedback(student, self.grades, commands, &matches))
        };
        let viewed_game = (!matches.is_empty()).then_some(self.game);
        let page = page::feedback(&student.name, viewed_game, body);
        let mut file = OutputFile::create(&path, FEEDBACK)?;
        page::write_extended(&page, file.writer(), |file| file.write_all(&packed))
            .map_err(|source| WriteError::File { path, source })?;
        Ok(file.keep()?)
    }

    /// Gives the element that holds a match, with nothing that is private to the opponent.
    fn pack(&self, telling: &TellingMatch) -> Result<Vec<u8>, InputError> {
        let replay = self.folder.join(FolderLayout::Grading.replay_name(telling.record.number));
        let stored = StoredMatch::for_seat(self.game, read_replay(&replay)?, telling.seat);
        let mut element = Vec::new();
        let mut write = || -> Result<(), ExportError> {
            write!(element, "<template id=\"{}\">", answers_id(telling))?;
            write_answers(MAX_MATCH_BYTES, &stored, &mut element, self.stop)?;
            Ok(write!(element, "</template>")?)
        };
        write().map_err(|error| InputError::new(error).within(replay.display()))?;
        Ok(element)
    }
}
