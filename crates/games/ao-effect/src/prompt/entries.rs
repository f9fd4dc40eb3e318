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

pub enum Entry {
    Nothing,
    Code(String),
    Load(PathBuf),
    Wait(Duration),
    Say(&'static str),
    Mistake(InputError),
    Exit,
}

#[derive(Default)]
pub struct Reader {
    pending: String,
    is_editing: bool,
}

impl Reader {
    /// For when it is in the middle of something.
    pub fn prompt(&self) -> Option<&'static str> {
        (self.is_editing || !self.pending.is_empty()).then_some("... ")
    }

    pub fn read(&mut self, line: &str) -> Entry {
        let line = line.trim_start_matches('\u{feff}');
        match line.trim() {
            ".cancel" => {
                *self = Self::default();
                return Entry::Nothing;
            }
            ".done" => return self.take_code(),
            ".exit" => return Entry::Exit,
            _ if self.prompt().is_some() => self.pending += line,
            // The AO tutorial prints its comments and the prompt along with what to type.
            start => match start.strip_prefix("aos>").unwrap_or(start).trim_start() {
                start if start.is_empty() || start.starts_with("//") => return Entry::Nothing,
                start
                    if start.starts_with('.')
                        && !start[1..].starts_with(|it: char| it.is_ascii_digit()) =>
                {
                    return self.command(start);
                }
                start => self.pending += start,
            },
        }
        self.pending.push('\n');
        if self.is_editing || botyard_aos::is_unfinished(&self.pending) {
            Entry::Nothing
        } else {
            self.take_code()
        }
    }

    /// At the end of the input, code that is still open is run to show what it lacks.
    pub fn finish(&mut self) -> Entry {
        if self.pending.is_empty() { Entry::Exit } else { self.take_code() }
    }

    fn take_code(&mut self) -> Entry {
        Entry::Code(std::mem::take(self).pending)
    }

    fn command(&mut self, line: &str) -> Entry {
        let (command, argument) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        match (command, argument.trim().trim_matches(['"', '\''])) {
            (".load", "") => Entry::Mistake(InputError::new("name a file, as in .load bot.lua")),
            (".load", file) => Entry::Load(file.into()),
            (".wait", time) => match DurationSetting::deserialize(serde_json::Value::from(time)) {
                Ok(DurationSetting(time)) => Entry::Wait(time),
                Err(error) => Entry::Mistake(InputError::new(error)),
            },
            (".editor", _) => {
                self.is_editing = true;
                Entry::Say("Type lines, and then .done to run them or .cancel to drop them.")
            }
            (".help", _) => Entry::Say(HELP),
            _ => Entry::Mistake(InputError::unknown(
                "command",
                command,
                [".load", ".editor", ".wait", ".help", ".exit"],
            )),
        }
    }
}
