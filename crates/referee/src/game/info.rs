//! What a game says about itself.

use std::ops::RangeInclusive;

use botyard_core::{BuiltInBot, InputError, Level, PainterModule, Render};

/// The facts about a game that commands and pages show.
#[derive(Debug)]
pub struct GameInfo {
    pub name: &'static str,
    pub summary: &'static str,
    /// The pages of its rules and its protocol.
    pub manual: &'static [ManualPage],
    pub players: RangeInclusive<usize>,
    /// Its built-in bots, the weakest first. It must have at least one.
    pub bots: &'static [BuiltInBot],
    /// The bots of a match that is worth seeing, for `botyard demo`.
    pub demo_bots: &'static [Level],
    pub demo_seed: u64,
}

impl GameInfo {
    pub fn check_players(&self, players: usize) -> Result<(), InputError> {
        if self.players.contains(&players) {
            return Ok(());
        }
        let name = self.name;
        let range = self.describe_players();
        Err(InputError::new(format!("{name} takes {range} players, not {players}")))
    }

    /// How many players it takes: `2`, or `2 to 8`.
    pub fn describe_players(&self) -> String {
        let fewest = self.players.start();
        let most = self.players.end();
        if fewest == most { most.to_string() } else { format!("{fewest} to {most}") }
    }

    /// The number of players in a match for which nobody has chosen one: two, if the game allows.
    pub fn usual_players(&self) -> usize {
        2.clamp(*self.players.start(), *self.players.end())
    }

    /// The bot that fills the seats around one that is being tried.
    pub fn weakest_bot(&self) -> Level {
        self.bots[0].level
    }

    pub fn built_in_bot(&self, level: Level) -> Option<&BuiltInBot> {
        self.bots.iter().find(|bot| bot.level == level)
    }
}

/// How the viewer shows a game. Each field is the constant of that name in its `Render`.
#[derive(Debug, Clone, Copy)]
pub struct ViewerInfo {
    pub painter: &'static [PainterModule],
    pub secondary_metric_title: Option<&'static str>,
}

impl ViewerInfo {
    pub(super) fn of<R: Render>() -> Self {
        Self { painter: R::PAINTER, secondary_metric_title: R::SECONDARY_METRIC_TITLE }
    }
}

/// The flag `--NAME FILE`, which puts a Lua script into the setting of that name.
#[derive(Debug)]
pub struct FileFlag {
    pub name: &'static str,
    pub help: &'static str,
}

/// A page about a game, which a contest's site shows.
#[derive(Debug, Clone, Copy)]
pub enum ManualPage {
    /// A file of Botyard's own manual, such as `ants.md`.
    File(&'static str),
    /// The page's text, for a game that Botyard's manual does not describe.
    Markdown(&'static str),
}
