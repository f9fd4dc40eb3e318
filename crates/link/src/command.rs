//! A command as a user writes it, and where it runs.

use std::fmt;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use serde::{Deserialize, Serialize};

use crate::sandbox::Sandbox;

const SOURCE_ENDINGS: [&str; 12] =
    [".py", ".js", ".mjs", ".cjs", ".ts", ".java", ".jar", ".rb", ".sh", ".lua", ".go", ".php"];

/// Split into words as a shell would, but no shell runs it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    /// With `value` wherever a word holds `{name}`.
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        let (placeholder, value) = (format!("{{{name}}}"), value.to_string());
        for word in &mut self.words {
            *word = word.replace(&placeholder, &value);
        }
        self
    }

    pub fn words(&self) -> &[String] {
        &self.words
    }
}

impl TryFrom<String> for CommandLine {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        let words = shell_words::split(&text)
            .map_err(|error| InputError::new(format!("cannot read the command: {error}")))?;
        if words.is_empty() {
            return Err(InputError::new("the command is empty"));
        }
        let is_operator =
            |word: &&String| ["&&", "||", "|", ">", ">>", "<"].contains(&word.as_str());
        if let Some(operator) = words.iter().find(is_operator) {
            return Err(InputError::new(format!(
                "no shell runs the command, so `{operator}` would not work; write sh -c '…'"
            )));
        }
        Ok(Self { words })
    }
}

impl From<CommandLine> for String {
    fn from(command: CommandLine) -> Self {
        command.to_string()
    }
}

impl fmt::Display for CommandLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&shell_words::join(&self.words))
    }
}

#[derive(Debug, Clone)]
pub struct Program {
    pub command: CommandLine,
    pub folder: PathBuf,
    pub sandbox: Option<Sandbox>,
    /// Whether it gets this program's stdin, for a debugger to read.
    pub has_keyboard: bool,
}

impl Program {
    pub fn new(command: CommandLine, folder: PathBuf) -> Self {
        Self { command, folder, sandbox: None, has_keyboard: false }
    }

    /// This program again, with one argument.
    pub fn myself(role: &str) -> Self {
        let words = vec![crate::platform::MYSELF.to_owned(), role.to_owned()];
        Self::new(CommandLine { words }, "/".into())
    }

    /// The program if it is named by a relative path, or else the script that it is given.
    pub fn own_file(&self) -> Option<PathBuf> {
        let (name, arguments) = self.command.words.split_first()?;
        let own = Some(name).filter(|name| name.contains('/') && !name.starts_with('/'));
        let is_source = |word: &&String| SOURCE_ENDINGS.iter().any(|ending| word.ends_with(ending));
        let words =
            own.into_iter().chain(arguments.first()).chain(arguments.iter().filter(is_source));
        words.map(|word| self.folder.join(word)).find(|path| path.is_file())
    }

    /// Catches a missing interpreter or a wrong path before any match starts.
    pub fn check_exists(&self) -> Result<(), InputError> {
        let name = &self.command.words[0];
        if which::which_in(name, std::env::var_os("PATH"), &self.folder).is_ok() {
            return self.check_script_exists();
        }
        let is_path = Path::new(name).components().count() > 1;
        let cause = match (is_path, self.folder.join(name).is_file()) {
            (true, true) => "it is not executable; name its interpreter, or chmod +x it".to_owned(),
            (true, false) => "there is no such file".to_owned(),
            (false, true) => format!("it is not on PATH; name its interpreter, or write ./{name}"),
            (false, false) => "it is not installed, or not on PATH".to_owned(),
        };
        Err(InputError::new(format!("cannot run `{name}`: {cause}")))
    }

    /// The word that an interpreter is given, if it has the look of a source file.
    fn check_script_exists(&self) -> Result<(), InputError> {
        let script = self.command.words[1..]
            .iter()
            .find(|word| !word.starts_with('-') || ["-c", "-m", "-e"].contains(&&***word));
        match script.filter(|word| SOURCE_ENDINGS.iter().any(|ending| word.ends_with(ending))) {
            Some(script) if !self.folder.join(script).exists() => {
                Err(InputError::new(format!("cannot run `{script}`: there is no such file")))
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<CommandLine, InputError> {
        text.to_owned().try_into()
    }

    #[test]
    fn quotes_group_words_and_nothing_is_expanded() {
        let command = parse("python3 'my bot.py' --port={port} $HOME").unwrap().with("port", 80);
        assert_eq!(command.words(), ["python3", "my bot.py", "--port=80", "$HOME"]);
    }

    #[test]
    fn a_command_that_needs_a_shell_is_refused() {
        assert!(parse("make && ./bot").unwrap_err().cause.contains("sh -c"));
        assert!(parse("sh -c 'make && ./bot'").is_ok());
    }
}
