//! One bot that a student has handed in.

use std::fs::{self, File};
use std::path::Path;

use botyard_core::text::printable;

use super::pieces::Piece;
use super::student::Student;
use crate::argument::BotSpecKind;
use crate::error::Result;
use crate::files::with_slashes;
use crate::folder::Survey;
use crate::source::Source;
use crate::{Bot, BotSpec, MachineFault, PrepareError, PrepareOptions, TargetGame};

/// A student's bot, which may still fail to build or to start.
pub struct Submission {
    pub student: Student,
    /// Where it lies, with `/` on every system. The path may lead through a zip file.
    pub path: String,
    /// Whether the platform says that it came late.
    pub is_late: bool,
    /// What messages call it. The student reads them, so it has none of the teacher's folders.
    label: String,
    kind: BotSpecKind,
    piece: Option<Piece>,
}

impl Submission {
    pub(super) fn of_piece(student: Student, piece: Piece, source: Source, is_late: bool) -> Self {
        Self {
            student,
            path: printable(&with_slashes(&piece.shown)).into_owned(),
            is_late,
            label: piece.name(),
            kind: BotSpecKind::Files(source),
            piece: Some(piece),
        }
    }

    /// Takes an argument as one bot, whatever it holds.
    pub fn of_spec(spec: BotSpec) -> Self {
        let kind = match &spec.kind {
            BotSpecKind::LuaFile => BotSpecKind::Files(Source::File(spec.text.into())),
            kind => kind.clone(),
        };
        Self {
            student: Student::called(&spec.label()),
            path: printable(spec.text).into_owned(),
            is_late: false,
            label: spec.text.to_owned(),
            kind,
            piece: None,
        }
    }

    pub fn label(&self) -> String {
        printable(&self.label).into_owned()
    }

    /// Whether it is a folder or a file, and not a command, a URL or a built-in bot.
    pub fn has_files(&self) -> bool {
        matches!(self.kind, BotSpecKind::Files(_))
    }

    /// Whether this path is the submission, or lies in it.
    pub fn holds(&self, path: &Path) -> bool {
        let own = self.piece.as_ref().map_or(Path::new(&self.label), |piece| &piece.path);
        let both = own.canonicalize().ok().zip(path.canonicalize().ok());
        both.is_some_and(|(own, other)| other.starts_with(own))
    }

    /// Gives `None` for a bot that has no files, such as a command.
    pub fn survey(
        &self,
        game: &dyn TargetGame,
        options: &PrepareOptions,
    ) -> Result<Option<Survey>> {
        let BotSpecKind::Files(source) = &self.kind else { return Ok(None) };
        let survey = Survey::of(source, &self.label, game, options);
        survey.map(Some).map_err(|error| self.blame(error.within(&self.label)))
    }

    pub fn prepare(&self, game: &dyn TargetGame, options: &PrepareOptions) -> Result<Bot> {
        let spec = BotSpec { name: None, text: &self.label, kind: self.kind.clone() };
        spec.prepare_silently(game, options).map_err(|error| self.blame(error))
    }

    /// No student is at fault for a download that has vanished, or that the user may not read.
    fn blame(&self, error: PrepareError) -> PrepareError {
        let Some(Piece { path, archive, .. }) = &self.piece else { return error };
        let opened = if path.is_dir() { fs::read_dir(path).err() } else { File::open(path).err() };
        if let Some(cause) = opened {
            return MachineFault::system(format!("cannot read {}", self.path), cause).into();
        }
        match archive {
            Some(archive) => archive.or_cache_lost(error),
            None => error,
        }
    }
}
