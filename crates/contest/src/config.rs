//! `contest.toml`.

use std::collections::BTreeMap;
use std::num::NonZero;
use std::path::Path;

use botyard_core::settings::{self, Override, whole};
use botyard_core::text::line_at;
use botyard_core::{InputError, Seed};
use botyard_link::CommandLine;
use botyard_link::sandbox::{Limits, Size};
use botyard_runner::{AnyGame, Bot, GAMES, MatchSpec, files};
use ipnet::IpNet;
use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Value, json};
use toml::Spanned;

pub const FILE: &str = "contest.toml";
/// A table's map is played from every seat, so the matches for it grow with this.
const MOST_SEATS: usize = 8;

pub struct Config {
    pub name: String,
    pub deadline: Option<Timestamp>,
    pub allowed_addresses: Vec<IpNet>,
    pub final_games: u32,
    pub matches_per_bot: u32,
    pub uploads_per_hour: NonZero<u32>,
    pub replay_space: Size,
    pub sandbox: Limits,
    pub games: Vec<GameConfig>,
}

pub struct GameConfig {
    pub game: &'static dyn AnyGame,
    pub seats: usize,
    /// For uploads that have no `bot.toml`.
    pub run: Option<CommandLine>,
    pub settings: Value,
}

type Table<T> = BTreeMap<Spanned<String>, T>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    name: Option<String>,
    deadline: Option<Spanned<toml::Value>>,
    #[serde(default)]
    allowed_addresses: Vec<Spanned<String>>,
    #[serde(default = "usual::<10>", deserialize_with = "whole::<_, 1, 1000>")]
    final_games: u32,
    #[serde(default = "usual::<500>", deserialize_with = "whole::<_, 1, 1_000_000_000>")]
    matches_per_bot: u32,
    #[serde(default = "usual::<20>", deserialize_with = "whole::<_, 1, 100_000>")]
    uploads_per_hour: u32,
    replay_space: Option<Size>,
    #[serde(default)]
    sandbox: Table<toml::Value>,
    #[serde(default)]
    games: Table<WrittenGame>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenGame {
    #[serde(default = "usual::<2>", deserialize_with = "whole::<_, 2, { MOST_SEATS as u32 }>")]
    seats: u32,
    run: Option<CommandLine>,
    #[serde(default)]
    settings: Table<toml::Value>,
}

fn usual<const VALUE: u32>() -> u32 {
    VALUE
}

impl Config {
    /// The file that a new data folder gets.
    pub fn example() -> String {
        let games = GAMES.iter().map(|game| format!("\n[games.{}]\n", game.info().name));
        include_str!("contest.toml").to_owned() + &String::from_iter(games)
    }

    pub fn read(path: &Path) -> Result<Self, InputError> {
        Reader { path, text: &files::read_text(path)? }.config()
    }

    pub fn game(&self, name: &str) -> Result<&GameConfig, InputError> {
        let unknown = || InputError::unknown("game", name, self.games.iter().map(GameConfig::name));
        self.games.iter().find(|game| game.name() == name).ok_or_else(unknown)
    }

    pub fn is_closed(&self) -> bool {
        self.deadline.is_some_and(|deadline| deadline <= Timestamp::now())
    }
}

impl GameConfig {
    pub fn name(&self) -> &'static str {
        self.game.info().name
    }

    pub fn spec(&self, bots: Vec<Bot>, seed: Seed) -> MatchSpec {
        MatchSpec { settings: self.settings.clone(), ..MatchSpec::new(self.game, bots, seed) }
    }
}

struct Reader<'a> {
    path: &'a Path,
    text: &'a str,
}

impl Reader<'_> {
    fn config(&self) -> Result<Config, InputError> {
        let written: Written = toml::from_str(self.text).map_err(|error| {
            InputError::from_toml(self.text, &error).within(self.path.display())
        })?;
        if written.games.is_empty() {
            let cause =
                format!("it names no game; add a line such as [games.{}]", GAMES[0].info().name);
            return Err(InputError::new(cause).within(self.path.display()));
        }
        let mut games = Vec::from_iter(written.games);
        games.sort_by_key(|(name, _)| name.span().start);
        Ok(Config {
            name: written.name.unwrap_or_else(|| "Botyard contest".to_owned()),
            deadline: written.deadline.map(|it| self.deadline(&it)).transpose()?,
            allowed_addresses: written
                .allowed_addresses
                .iter()
                .map(|it| self.range(it))
                .collect::<Result<_, _>>()?,
            final_games: written.final_games,
            matches_per_bot: written.matches_per_bot,
            uploads_per_hour: NonZero::new(written.uploads_per_hour).expect("it is at least 1"),
            replay_space: written.replay_space.unwrap_or(Size(2 << 30)),
            sandbox: settings::resolve(&self.overrides(&written.sandbox, &[])?)?,
            games: games
                .into_iter()
                .map(|(name, it)| self.game(&name, it))
                .collect::<Result<_, _>>()?,
        })
    }

    fn game(&self, name: &Spanned<String>, written: WrittenGame) -> Result<GameConfig, InputError> {
        let game = botyard_runner::game(name.get_ref()).map_err(|error| self.blame(name, error))?;
        let seats = written.seats as usize;
        game.info().check_players(seats).map_err(|error| self.blame(name, error))?;
        let file_keys = Vec::from_iter(game.info().file_flags.iter().map(|flag| flag.name));
        let settings = game.resolve_settings(&self.overrides(&written.settings, &file_keys)?)?;
        Ok(GameConfig { game, seats, run: written.run, settings })
    }

    /// The values of `file_keys` name files beside this one.
    fn overrides(
        &self,
        table: &Table<toml::Value>,
        file_keys: &[&str],
    ) -> Result<Vec<Override>, InputError> {
        let read = |(key, value): (&Spanned<String>, &toml::Value)| {
            let value = match value.as_str().filter(|_| file_keys.contains(&key.get_ref().as_str()))
            {
                Some(file) => json!(files::read_script(&self.path.with_file_name("").join(file))?),
                None => json!(value),
            };
            let origin =
                format!("{}, line {}", self.path.display(), line_at(self.text, key.span().start));
            Ok(Override::new(key.get_ref(), value, origin))
        };
        table.iter().map(read).collect()
    }

    /// A time without an offset is this machine's local time.
    fn deadline(&self, written: &Spanned<toml::Value>) -> Result<Timestamp, InputError> {
        let text = match written.get_ref() {
            toml::Value::Datetime(time) => time.to_string(),
            other => other.as_str().unwrap_or_default().trim().to_owned(),
        };
        let local = || {
            let time: jiff::civil::DateTime = text.parse().ok().filter(|_| text.contains(':'))?;
            Some(time.to_zoned_datetime(jiff::tz::TimeZone::system()).ok()?.timestamp())
        };
        let cause = "expected a date with a time, such as 2030-06-30T18:00:00+02:00";
        text.parse().ok().or_else(local).ok_or_else(|| self.blame(written, cause))
    }

    fn range(&self, written: &Spanned<String>) -> Result<IpNet, InputError> {
        let text = written.get_ref().trim();
        let alone = || text.parse::<std::net::IpAddr>().ok().map(IpNet::from);
        let cause = "expected an address or a range, such as 192.168.1.0/24";
        text.parse().ok().or_else(alone).ok_or_else(|| self.blame(written, cause))
    }

    fn blame<T>(&self, part: &Spanned<T>, cause: impl std::fmt::Display) -> InputError {
        InputError::new(cause)
            .on_line(line_at(self.text, part.span().start))
            .within(self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Config, String> {
        Reader { path: Path::new("c.toml"), text }.config().map_err(|error| error.to_string())
    }

    #[test]
    fn the_example_has_every_game_and_allows_no_address() {
        let config = read(&Config::example()).unwrap();
        assert_eq!((config.games.len(), config.allowed_addresses.len()), (GAMES.len(), 0));
    }

    #[test]
    fn a_deadline_is_read_as_people_type_it() {
        for deadline in
            ["2030-06-30T18:00:00+02:00", "2030-06-30 16:00:00Z", "'2030-06-30 18:00+02:00'"]
        {
            let config = read(&format!("deadline = {deadline}\n[games.ants]")).unwrap();
            assert_eq!(config.deadline.unwrap().to_string(), "2030-06-30T16:00:00Z");
        }
        assert!(read("deadline = '2030-06-30 18:00'\n[games.ants]").unwrap().deadline.is_some());
    }

    #[test]
    fn an_error_names_its_line() {
        let cases = [
            ("deadline = 2030-06-30\n[games.ants]", "line 1: expected a date with a time"),
            ("dedline = 1", "line 1: unknown field `dedline`"),
            ("allowed_addresses = ['lan']\n[games.ants]", "line 1: expected an address"),
            ("\n[games.chess]", "line 2: unknown game `chess`"),
            ("[games.ants]\nseats = 1", "line 2: expected a whole number from 2 to 8"),
            ("[games.ants.settings]\n\nrouns = 1", "line 3: unknown setting `rouns`"),
            ("[sandbox]\nmax_memory = 1\n[games.ants]", "line 2: max_memory: expected a size"),
        ];
        for (text, expected) in cases {
            let error = read(text).err().unwrap();
            assert!(error.starts_with(&format!("c.toml, {expected}")), "{error}");
        }
    }
}
