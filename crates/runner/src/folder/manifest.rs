//! A folder's `bot.toml`.

use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_core::text::line_at;
use botyard_link::CommandLine;
use serde::Deserialize;
use toml::Spanned;

use super::MANIFEST;
use crate::bot::Protocol;
use crate::files::read_text;
use crate::{Handling, Sandboxed};

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub name: Option<String>,
    pub game: Option<Spanned<String>>,
    pub run: Option<Spanned<CommandLine>>,
    pub lua: Option<Spanned<String>>,
    pub build: Option<Spanned<CommandLine>>,
    #[serde(default)]
    pub protocol: Protocol,
    /// The file as the user knows it, or the folder where `--run` stands in for it.
    #[serde(skip)]
    origin: PathBuf,
    #[serde(skip)]
    text: Option<String>,
}

impl Manifest {
    /// `shown` is what the user calls the folder.
    pub fn read(folder: &Path, shown: &Path, handling: &Handling) -> Result<Self, InputError> {
        let (path, origin) = (folder.join(MANIFEST), shown.join(MANIFEST));
        if !path.exists() {
            let cause = format!("the folder has no {MANIFEST} to say how to run it");
            let run = handling.run.clone().ok_or(InputError::new(cause).within(shown.display()))?;
            let run = Some(Spanned::new(0..0, run));
            return Ok(Self { run, origin: shown.to_owned(), ..Self::default() });
        }
        if handling.sandboxed != Sandboxed::Nothing && !super::lies_within(&path, folder) {
            return Err(InputError::new("it links to outside the folder").within(origin.display()));
        }
        let text = read_text(&path).map_err(|error| error.within(origin.display()))?;
        let manifest: Self = toml::from_str(&text)
            .map_err(|error| InputError::from_toml(&text, &error).within(origin.display()))?;
        Ok(Self { origin, text: Some(text), ..manifest })
    }

    /// By the bot's author, as opposed to coming from `--run`.
    pub fn is_written(&self) -> bool {
        self.text.is_some()
    }

    /// `at` is a byte of the file.
    pub fn blame(&self, cause: impl std::fmt::Display, at: usize) -> InputError {
        let line = self.text.as_ref().map(|text| line_at(text, at));
        InputError { line, ..InputError::new(cause).within(self.origin.display()) }
    }
}
