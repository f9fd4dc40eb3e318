//! A command as a user writes it, and where it runs.

use std::fmt;
use std::path::{Path, PathBuf};

use botyard_core::InputError;
use serde::{Deserialize, Serialize};

use crate::sandbox::Sandbox;
use crate::toolchain;

const SOURCE_SUFFIXES: [&str; 12] =
    [".py", ".js", ".mjs", ".cjs", ".ts", ".java", ".jar", ".rb", ".sh", ".lua", ".go", ".php"];

/// Split into words as a shell would, but no shell runs it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    /// From words that are split already. There must be at least one.
    pub fn of(words: impl IntoIterator<Item: Into<String>>) -> Self {
        let words = Vec::from_iter(words.into_iter().map(Into::into));
        assert!(!words.is_empty(), "a command has a program");
        Self { words }
    }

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

    pub fn program(&self) -> &str {
        &self.words[0]
    }

    /// With `python` in place of any of Python's names.
    pub fn with_python(mut self, python: &str) -> Self {
        if !toolchain::is_python(self.program()) {
            return self;
        }
        self.words[0] = python.to_owned();
        // Only Windows' launcher takes a version, as in `py -3 main.py`.
        if self.words.get(1).is_some_and(|word| word.starts_with("-3")) {
            self.words.remove(1);
        }
        self
    }

    /// The words that may name the bot's own file, the likeliest first.
    pub fn file_words(&self) -> impl Iterator<Item = &str> {
        let program = self.program();
        let own = Some(program).filter(|name| name.contains('/') && !name.starts_with('/'));
        let arguments = self.words[1..].iter().map(String::as_str);
        let first = arguments.clone().find(|word| !word.starts_with('-'));
        own.into_iter().chain(first).chain(arguments.filter(|word| is_source(word)))
    }

    /// The program if it is named by a relative path, or else the script that it is given.
    pub fn own_file(&self, folder: &Path) -> Option<PathBuf> {
        self.file_words().map(|word| folder.join(word)).find(|path| path.is_file())
    }

    /// The word that an interpreter is given, if it has the look of a source file.
    pub fn script(&self) -> Option<&str> {
        let is_operand = |word: &&str| !word.starts_with('-') || ["-c", "-m", "-e"].contains(word);
        self.words[1..].iter().map(String::as_str).find(is_operand).filter(|word| is_source(word))
    }
}

fn is_source(word: &str) -> bool {
    // Java's class path is a list of files.
    !word.contains(':') && SOURCE_SUFFIXES.iter().any(|suffix| word.ends_with(suffix))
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
    /// A folder in which Python finds packages.
    pub python_libraries: Option<PathBuf>,
    /// Whether it gets this program's stdin, for a debugger to read.
    pub has_keyboard: bool,
}

impl Program {
    pub fn new(command: CommandLine, folder: PathBuf) -> Self {
        Self { command, folder, sandbox: None, python_libraries: None, has_keyboard: false }
    }

    /// This program again, with one argument.
    pub fn myself(role: &str) -> Self {
        Self::new(CommandLine::of([crate::platform::OWN_EXECUTABLE, role]), "/".into())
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
    fn every_name_of_python_means_the_same_one() {
        for text in ["python bot.py", "py -3.12 bot.py", "python.exe bot.py"] {
            assert_eq!(parse(text).unwrap().with_python("python3").words(), ["python3", "bot.py"]);
        }
    }

    #[test]
    fn a_class_path_is_no_script() {
        assert_eq!(parse("java -cp .:lib/json.jar Main").unwrap().script(), None);
    }

    #[test]
    fn a_command_that_needs_a_shell_is_refused() {
        assert!(parse("make && ./bot").unwrap_err().cause.contains("sh -c"));
        assert!(parse("sh -c 'make && ./bot'").is_ok());
    }
}
