//! From typed lines to commands and whole chunks of Lua.

use std::path::PathBuf;
use std::time::Duration;

use botyard_core::InputError;
use botyard_core::settings::DurationSetting;
use serde::Deserialize;

const HELP: &str = "\
Type Lua, and its value is shown. Send({ Target = Game, Action = \"Register\" }) sends a message,
and Inbox[#Inbox] is the latest one that no handler took.

  .load FILE   run a Lua file in this process
  .editor      take lines until .done, or drop them with .cancel
  .wait TIME   let time pass at once, as in .wait 2min
  .help        show this
  .exit        leave, as Ctrl-C does";

/// The AO tutorial loads its arena and its token from blueprints.
const NO_BLUEPRINTS: &str = "\
There is nothing to load: the arena and its token are built in, and Game holds their id.
Botyard has no other blueprints. To change the game, start with: botyard aos --arena FILE";

const COMMANDS: [&str; 5] = [".load", ".editor", ".wait", ".help", ".exit"];

/// What the prompt has to do about a line that was typed.
pub enum PromptEntry {
    Nothing,
    /// Run this Lua.
    Code(String),
    /// Run this Lua file.
    Load(PathBuf),
    /// Let this much time pass.
    Wait(Duration),
    Print(&'static str),
    /// Report a command that is wrong.
    Mistake(InputError),
    Exit,
}

/// Reads typed lines, and gathers those that belong to one chunk of Lua.
#[derive(Default)]
pub struct EntryReader {
    /// The lines of a chunk that is not whole yet.
    pending: String,
    /// Whether `.editor` is taking lines until `.done`.
    is_editing: bool,
}

impl EntryReader {
    /// Whether the next line goes on with a chunk.
    pub fn is_continuing(&self) -> bool {
        self.is_editing || !self.pending.is_empty()
    }

    pub fn read(&mut self, line: &str) -> PromptEntry {
        let line = line.trim_start_matches('\u{feff}');
        match line.trim() {
            ".cancel" => {
                *self = Self::default();
                PromptEntry::Nothing
            }
            ".done" => self.take_code(),
            ".exit" => PromptEntry::Exit,
            _ if self.is_continuing() => self.add_code(line),
            trimmed => self.read_first_line(trimmed),
        }
    }

    /// Ends the input. Code that is still open is run, to show what it lacks.
    pub fn finish(&mut self) -> PromptEntry {
        if self.pending.is_empty() { PromptEntry::Exit } else { self.take_code() }
    }

    fn read_first_line(&mut self, line: &str) -> PromptEntry {
        // The AO tutorial prints its comments and the prompt along with what to type.
        let line = line.strip_prefix("aos>").unwrap_or(line).trim_start();
        if line.is_empty() || line.starts_with("//") {
            PromptEntry::Nothing
        } else if is_command(line) {
            self.read_command(line)
        } else {
            self.add_code(line)
        }
    }

    fn add_code(&mut self, line: &str) -> PromptEntry {
        self.pending += line;
        self.pending.push('\n');
        if self.is_editing || botyard_aos::is_unfinished(&self.pending) {
            return PromptEntry::Nothing;
        }
        self.take_code()
    }

    fn take_code(&mut self) -> PromptEntry {
        PromptEntry::Code(std::mem::take(self).pending)
    }

    fn read_command(&mut self, line: &str) -> PromptEntry {
        let (command, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let argument = argument.trim().trim_matches(['"', '\'']);
        match command {
            ".load" if argument.is_empty() => {
                PromptEntry::Mistake(InputError::new("name a file, as in .load bot.lua"))
            }
            ".load" => PromptEntry::Load(argument.into()),
            ".load-blueprint" => PromptEntry::Print(NO_BLUEPRINTS),
            ".wait" => match DurationSetting::deserialize(serde_json::Value::from(argument)) {
                Ok(DurationSetting(time)) => PromptEntry::Wait(time),
                Err(error) => PromptEntry::Mistake(InputError::new(error)),
            },
            ".editor" => {
                self.is_editing = true;
                PromptEntry::Print(
                    "Type lines, and then .done to run them or .cancel to drop them.",
                )
            }
            ".help" => PromptEntry::Print(HELP),
            _ => PromptEntry::Mistake(InputError::unknown("command", command, COMMANDS)),
        }
    }
}

/// A command starts with a dot. So does a number such as `.5`, which is Lua.
fn is_command(line: &str) -> bool {
    let Some(rest) = line.strip_prefix('.') else { return false };
    !rest.starts_with(|character: char| character.is_ascii_digit())
}
