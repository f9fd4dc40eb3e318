//! The commands with which a student plays as the grading did. They name none of its files.

use botyard_batch::grade::Grades;
use botyard_link::shell;
use botyard_referee::Game;
use serde_json::Value;

use super::telling::TellingMatch;

/// The folder that a student's bot is taken to be in.
pub const OWN_FOLDER: &str = "my-bot";

/// Commands on the terms of one grading.
pub struct Commands<'a> {
    game: &'a str,
    /// The flags for the settings that differ from the game's defaults.
    settings: Vec<String>,
    /// Whether it also takes a map, a script or an opponent of the teacher's.
    pub needs_more: bool,
}

impl<'a> Commands<'a> {
    pub fn of(grades: &Grades<'a>, game: &Game) -> Self {
        let defaults = game.default_settings();
        let has_own_opponent = grades.opponents.iter().any(|opponent| !opponent.is_built_in());
        let mut needs_more = grades.terms.map.is_some() || has_own_opponent;
        let mut settings = Vec::new();
        for (key, value) in grades.terms.settings.as_object().into_iter().flatten() {
            let text = match value {
                _ if defaults[key] == *value => continue,
                Value::String(text) => text.clone(),
                Value::Number(_) | Value::Bool(_) => value.to_string(),
                Value::Null | Value::Array(_) | Value::Object(_) => {
                    needs_more = true;
                    continue;
                }
            };
            settings.extend(["--set".to_owned(), format!("{key}={text}")]);
        }
        Self { game: grades.game, settings, needs_more }
    }

    fn line(&self, command: &str, arguments: &[&str]) -> String {
        let settings = self.settings.iter().map(String::as_str);
        let start = ["botyard", command, self.game].into_iter();
        shell::join(start.chain(arguments.iter().copied()).chain(settings))
    }

    pub fn check(&self) -> String {
        self.line("check", &[OWN_FOLDER])
    }

    pub fn grade(&self, grades: &Grades) -> String {
        let percent = grades.mark.percent.to_string();
        let mut arguments = vec![OWN_FOLDER, "--no-sandbox", "--out", "my-grades"];
        arguments.extend(["--pass", &percent]);
        for opponent in grades.opponents.iter().filter(|opponent| opponent.is_built_in()) {
            arguments.extend(["--against", opponent.argument()]);
        }
        self.line("grade", &arguments)
    }

    /// The command that plays this match's map from the same seat.
    pub fn play(&self, telling: &TellingMatch) -> String {
        let result = &telling.record.result;
        let seed = result.seed.0.to_string();
        let mut arguments = vec![telling.opponent.argument(); result.players.len()];
        arguments[telling.seat] = OWN_FOLDER;
        arguments.extend(["--seed", &seed]);
        self.line("play", &arguments)
    }
}
