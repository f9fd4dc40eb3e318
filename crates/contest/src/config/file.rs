//! Reading `contest.toml`, with errors that name the line.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::num::NonZero;
use std::path::Path;

use botyard_bots::files::{read_script_file, read_text_file};
use botyard_core::InputError;
use botyard_core::settings::{self, DurationSetting, Override, whole};
use botyard_core::text::line_at;
use botyard_link::CommandLine;
use botyard_link::sandbox::Size;
use botyard_referee::Registry;
use ipnet::IpNet;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;
use serde::Deserialize;
use serde_json::json;
use toml::Spanned;

use super::resolved::{Config, GameConfig};

pub const FILE_NAME: &str = "contest.toml";
/// Each map is played from every seat, so more seats also mean more matches.
const MAX_SEATS: u32 = 8;
const DEFAULT_REPLAY_SPACE: Size = Size(2 << 30);
const DEFAULT_UPLOAD_GRACE: DurationSetting = DurationSetting::seconds(120);
const LOOPBACK: [IpNet; 2] = [
    IpNet::new_assert(IpAddr::V4(Ipv4Addr::LOCALHOST), 32),
    IpNet::new_assert(IpAddr::V6(Ipv6Addr::LOCALHOST), 128),
];

/// A TOML table whose keys know their place in the file.
type SpannedTable<T> = BTreeMap<Spanned<String>, T>;

/// `contest.toml` as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ConfigFile {
    name: Option<String>,
    deadline: Option<Spanned<toml::Value>>,
    upload_grace: Option<DurationSetting>,
    #[serde(default)]
    allowed_addresses: Vec<Spanned<String>>,
    trusted_proxies: Option<Vec<Spanned<String>>>,
    #[serde(default = "constant::<10>", deserialize_with = "whole::<_, 1, 1000>")]
    final_games: u32,
    #[serde(default = "constant::<500>", deserialize_with = "whole::<_, 1, 1_000_000_000>")]
    matches_per_bot: u32,
    #[serde(default = "constant::<20>", deserialize_with = "whole::<_, 1, 100_000>")]
    uploads_per_hour: u32,
    replay_space: Option<Size>,
    #[serde(default)]
    sandbox: SpannedTable<toml::Value>,
    #[serde(default)]
    games: SpannedTable<GameSection>,
}

/// A `[games.NAME]` section as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct GameSection {
    seats: Option<SeatCount>,
    run: Option<CommandLine>,
    #[serde(default)]
    settings: SpannedTable<toml::Value>,
}

/// The number of seats as it is written.
#[derive(Deserialize)]
#[serde(transparent)]
struct SeatCount(#[serde(deserialize_with = "whole::<_, 2, MAX_SEATS>")] u32);

/// Serde takes a default only from a function.
fn constant<const VALUE: u32>() -> u32 {
    VALUE
}

/// The text of the file that a new data folder gets.
pub fn example(games: Registry) -> String {
    let mut text = include_str!("example.toml").to_owned();
    for game in games.games() {
        text += &format!("\n[games.{}]\n", game.info.name);
    }
    text
}

pub fn read(path: &Path, games: Registry) -> Result<Config, InputError> {
    let text = read_text_file(path)?;
    ConfigReader { path, text: &text, games }.config()
}

/// Turns the text of one file into a [`Config`].
struct ConfigReader<'a> {
    path: &'a Path,
    text: &'a str,
    games: Registry,
}

impl ConfigReader<'_> {
    fn config(&self) -> Result<Config, InputError> {
        let file: ConfigFile = toml::from_str(self.text).map_err(|error| {
            InputError::from_toml(self.text, &error).within(self.path.display())
        })?;
        if file.games.is_empty() {
            let example = self.games.games()[0].info.name;
            let cause = format!("it names no game; add a line such as [games.{example}]");
            return Err(InputError::new(cause).within(self.path.display()));
        }
        let deadline = file.deadline.map(|value| self.deadline(&value)).transpose()?;
        let allowed_addresses = self.address_ranges(&file.allowed_addresses)?;
        let trusted_proxies = match &file.trusted_proxies {
            Some(ranges) => self.address_ranges(ranges)?,
            None => LOOPBACK.to_vec(),
        };
        let sandbox = settings::resolve(&self.overrides(&file.sandbox, &[])?)?;
        let mut sections = Vec::from_iter(file.games);
        sections.sort_by_key(|(name, _)| name.span().start);
        let mut games = Vec::new();
        for (name, section) in sections {
            games.push(self.game_config(&name, section)?);
        }
        Ok(Config {
            path: self.path.to_owned(),
            registry: self.games,
            name: file.name.unwrap_or_else(|| "Botyard contest".to_owned()),
            deadline_in_file: deadline,
            upload_grace: file.upload_grace.unwrap_or(DEFAULT_UPLOAD_GRACE).0,
            allowed_addresses,
            trusted_proxies,
            final_games: file.final_games,
            matches_per_bot: file.matches_per_bot,
            uploads_per_hour: NonZero::new(file.uploads_per_hour).expect("it is at least 1"),
            replay_space: file.replay_space.unwrap_or(DEFAULT_REPLAY_SPACE),
            sandbox,
            games,
        })
    }

    fn game_config(
        &self,
        name: &Spanned<String>,
        section: GameSection,
    ) -> Result<GameConfig, InputError> {
        let at_heading = |error| self.error_at(name, error);
        let game = self.games.find(name.get_ref()).map_err(at_heading)?;
        let seats = match section.seats {
            Some(SeatCount(seats)) => seats as usize,
            None => game.info.usual_players().max(2),
        };
        game.info.check_players(seats).map_err(at_heading)?;
        let file_keys = Vec::from_iter(game.file_flags.iter().map(|flag| flag.name));
        let overrides = self.overrides(&section.settings, &file_keys)?;
        let settings = game.rules.resolve_settings(&overrides)?;
        Ok(GameConfig { game, seats, run: section.run, settings })
    }

    /// The values of `file_keys` name files in the folder of the configuration.
    fn overrides(
        &self,
        table: &SpannedTable<toml::Value>,
        file_keys: &[&str],
    ) -> Result<Vec<Override>, InputError> {
        let folder = self.path.with_file_name("");
        let mut overrides = Vec::new();
        for (key, value) in table {
            let names_file = file_keys.contains(&key.get_ref().as_str());
            let value = match value.as_str() {
                Some(file) if names_file => json!(read_script_file(&folder.join(file))?),
                _ => json!(value),
            };
            let origin = format!("{}, line {}", self.path.display(), self.line_of(key));
            overrides.push(Override::new(key.get_ref(), value, origin));
        }
        Ok(overrides)
    }

    fn deadline(&self, value: &Spanned<toml::Value>) -> Result<Timestamp, InputError> {
        let text = match value.get_ref() {
            toml::Value::Datetime(time) => time.to_string(),
            other => other.as_str().unwrap_or_default().trim().to_owned(),
        };
        parse_time(&text).map_err(|error| self.error_at(value, error))
    }

    fn address_ranges(&self, values: &[Spanned<String>]) -> Result<Vec<IpNet>, InputError> {
        values.iter().map(|value| self.address_range(value)).collect()
    }

    fn address_range(&self, value: &Spanned<String>) -> Result<IpNet, InputError> {
        let text = value.get_ref().trim();
        if let Ok(address) = text.parse::<IpAddr>() {
            return Ok(address.into());
        }
        let cause = "expected an address or a range, such as 192.168.1.0/24";
        text.parse().map_err(|_| self.error_at(value, cause))
    }

    fn line_of<T>(&self, part: &Spanned<T>) -> usize {
        line_at(self.text, part.span().start)
    }

    fn error_at<T>(&self, part: &Spanned<T>, cause: impl Display) -> InputError {
        InputError::new(cause).on_line(self.line_of(part)).within(self.path.display())
    }
}

/// Reads a date with a time of day. Without an offset, it is in this machine's time zone.
pub fn parse_time(text: &str) -> Result<Timestamp, InputError> {
    let cause = "expected a date with a time, such as 2030-06-30T18:00:00+02:00";
    text.parse().ok().or_else(|| parse_local_time(text)).ok_or_else(|| InputError::new(cause))
}

fn parse_local_time(text: &str) -> Option<Timestamp> {
    // A date alone would be read as the midnight before that day.
    if !text.contains(':') {
        return None;
    }
    let time: DateTime = text.parse().ok()?;
    let zoned = time.to_zoned_datetime(TimeZone::system()).ok()?;
    Some(zoned.timestamp())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{ants_with, games};

    fn parse(text: &str) -> Result<Config, String> {
        let reader = ConfigReader { path: Path::new("c.toml"), text, games: games() };
        reader.config().map_err(|error| error.to_string())
    }

    #[test]
    fn the_example_has_every_game_and_allows_no_address() {
        let config = parse(&example(games())).unwrap();
        assert_eq!(config.games.len(), games().games().len());
        assert!(config.allowed_addresses.is_empty());
    }

    #[test]
    fn a_deadline_is_read_as_people_type_it() {
        let spellings =
            ["2030-06-30T18:00:00+02:00", "2030-06-30 16:00:00Z", "'2030-06-30 18:00+02:00'"];
        for spelling in spellings {
            let config = parse(&format!("deadline = {spelling}\n[games.ants]")).unwrap();
            assert_eq!(config.deadline_in_file.unwrap().to_string(), "2030-06-30T16:00:00Z");
        }
        let local = parse("deadline = '2030-06-30 18:00'\n[games.ants]").unwrap();
        assert!(local.deadline_in_file.is_some());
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
            let error = parse(text).err().unwrap();
            assert!(error.starts_with(&format!("c.toml, {expected}")), "{error}");
        }
    }

    #[test]
    fn a_file_that_only_names_a_game_gets_the_documented_defaults() {
        let config = parse("[games.ants]").unwrap();
        assert_eq!(config.final_games, 10);
        assert_eq!(config.matches_per_bot, 500);
        assert_eq!(config.uploads_per_hour.get(), 20);
        assert_eq!(config.replay_space.0, 2 << 30);
        assert_eq!(config.games[0].seats, 2);
        assert_eq!(config.deadline_in_file, None);
        assert_eq!(config.upload_grace.as_secs(), 120);
    }

    #[test]
    fn a_file_without_a_game_is_told_how_to_add_one() {
        let expected = "c.toml: it names no game; add a line such as [games.ants]";
        assert_eq!(parse("name = 'Cup'").err().unwrap(), expected);
    }

    #[test]
    fn the_games_keep_the_order_of_the_file() {
        let config = parse("[games.empire]\n[games.ants]").unwrap();
        assert_eq!(Vec::from_iter(config.games.iter().map(GameConfig::name)), ["empire", "ants"]);
    }

    #[test]
    fn a_single_address_is_a_range_of_one() {
        let config = parse("allowed_addresses = [' 127.0.0.1', '127.1.0.0/16']\n[games.ants]");
        let ranges = config.unwrap().allowed_addresses;
        assert_eq!(ranges[0].to_string(), "127.0.0.1/32");
        assert_eq!(ranges[1].to_string(), "127.1.0.0/16");
    }

    #[test]
    fn a_script_is_read_from_the_folder_of_the_configuration() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(FILE_NAME);
        std::fs::write(&path, "[games.ao-effect]\nsettings = { arena = 'ring.lua' }").unwrap();
        std::fs::write(folder.path().join("ring.lua"), "-- the ring").unwrap();
        let config = read(&path, games()).unwrap();
        assert!(config.games[0].settings["arena"].to_string().contains("-- the ring"));
    }

    #[test]
    fn the_seats_must_suit_the_game_and_are_as_few_as_it_allows_by_default() {
        let parse_for = |players, text| {
            let games = ants_with(|game| game.info.players = players);
            ConfigReader { path: Path::new("c.toml"), text, games }.config()
        };
        assert_eq!(parse_for(2..=2, "[games.ants]").unwrap().games[0].seats, 2);
        assert_eq!(parse_for(3..=4, "[games.ants]").unwrap().games[0].seats, 3);
        let error = parse_for(2..=2, "[games.ants]\nseats = 3").err().unwrap();
        assert_eq!(error.cause, "ants takes 2 players, not 3");
    }
}
