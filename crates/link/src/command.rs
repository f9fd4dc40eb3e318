//! A command as a user writes it.

use std::path::{Path, PathBuf, is_separator};
use std::{env, fmt};

use botyard_core::InputError;
use serde::{Deserialize, Serialize};

use crate::{shell, toolchain};

const SOURCE_SUFFIXES: [&str; 12] =
    [".py", ".js", ".mjs", ".cjs", ".ts", ".java", ".jar", ".rb", ".sh", ".lua", ".go", ".php"];
const SHELL_OPERATORS: [&str; 6] = ["&&", "||", "|", ">", ">>", "<"];
const WITH_SHELL: &str = if cfg!(windows) { "cmd /c '…'" } else { "sh -c '…'" };

/// A program and its arguments. The text is split as a shell would split it, but no shell runs it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct CommandLine {
    words: Vec<String>,
}

impl CommandLine {
    /// Makes a command of words that are split already. There must be at least one.
    pub fn of(words: impl IntoIterator<Item: Into<String>>) -> Self {
        let words = Vec::from_iter(words.into_iter().map(Into::into));
        assert!(!words.is_empty(), "a command has a program");
        Self { words }
    }

    /// Puts `value` wherever a word holds `{name}`.
    pub fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        let placeholder = format!("{{{name}}}");
        let value = value.to_string();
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

    /// Whether the program is named by a path, and so is not looked for on `PATH`.
    pub fn is_program_a_path(&self) -> bool {
        self.program().contains(is_separator)
    }

    /// Whether the program is named by a path from the folder in which it starts.
    pub fn is_program_a_relative_path(&self) -> bool {
        self.is_program_a_path() && !Path::new(self.program()).has_root()
    }

    /// Puts `python` in the place of any of Python's names.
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

    /// Gives the words that may name the bot's own file, the likeliest first.
    pub fn file_words(&self) -> impl Iterator<Item = &str> {
        let own_program = self.is_program_a_relative_path().then_some(self.program());
        let first_operand = self.arguments().find(|word| !word.starts_with('-'));
        let source_files = self.arguments().filter(|word| is_source(word));
        own_program.into_iter().chain(first_operand).chain(source_files)
    }

    /// Finds the program if it is named by a relative path, or else the script that it is given.
    pub fn own_file(&self, folder: &Path) -> Option<PathBuf> {
        let names = self.file_words().flat_map(toolchain::file_names_of);
        names.map(|name| folder.join(name)).find(|path| path.is_file())
    }

    /// Gives the word that an interpreter is to run, if it looks like a source file.
    pub fn script(&self) -> Option<&str> {
        let is_operand = |word: &&str| !word.starts_with('-') || ["-c", "-m", "-e"].contains(word);
        let operand = self.arguments().find(is_operand)?;
        is_source(operand).then_some(operand)
    }

    fn arguments(&self) -> impl Iterator<Item = &str> {
        self.words[1..].iter().map(String::as_str)
    }
}

fn is_source(word: &str) -> bool {
    // Java's class path is a list of files.
    let is_list = env::split_paths(word).count() > 1;
    !is_list && SOURCE_SUFFIXES.iter().any(|suffix| word.ends_with(suffix))
}

impl TryFrom<String> for CommandLine {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        let words = shell::split(&text)
            .map_err(|error| InputError::new(format!("cannot read the command: {error}")))?;
        if words.is_empty() {
            return Err(InputError::new("the command is empty"));
        }
        let is_operator = |word: &&String| SHELL_OPERATORS.contains(&word.as_str());
        if let Some(operator) = words.iter().find(is_operator) {
            return Err(InputError::new(format!(
                "no shell runs the command, so `{operator}` would not work; write {WITH_SHELL}"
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
        let class_path = env::join_paths([".", "lib/json.jar"]).unwrap().into_string().unwrap();
        assert_eq!(parse(&format!("java -cp {class_path} Main")).unwrap().script(), None);
    }

    #[test]
    fn a_command_that_needs_a_shell_is_refused() {
        assert!(parse("make && ./bot").unwrap_err().cause.contains(WITH_SHELL));
        assert!(parse("sh -c 'make && ./bot'").is_ok());
    }
}
