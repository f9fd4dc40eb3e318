//! A contest for tests. It has no background threads, and its tests decide how each match ends.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use botyard_core::{End, MatchResult, PlayerResult, Ranking, Status};
use botyard_referee::{Game, Registry, StopToken};
use itertools::Itertools;
use tempfile::TempDir;

use crate::config::{self, Config, GameConfig};
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{self, CheckStatus, Db, Fixture, Store, VersionStanding};

/// The size of the stand-in for a replay that each match gets.
pub const REPLAY_BYTES: u64 = 1000;
pub const PAST_DEADLINE: &str = "deadline = 2000-01-01T00:00:00Z";

/// A contest in a temporary folder. Its methods are about the first game of its configuration.
pub struct TestContest {
    pub contest: Arc<Contest>,
    pub folder: TempDir,
}

/// A team with one version that has passed its check.
pub struct TestTeam {
    pub id: u64,
    pub token: String,
    pub version: u64,
}

impl TestContest {
    pub fn new(config_text: &str) -> Self {
        Self::with_games(games(), config_text)
    }

    pub fn with_games(games: Registry, config_text: &str) -> Self {
        Self::open(TempDir::new().unwrap(), games, config_text).unwrap()
    }

    /// Opens a copy of a database in the crate's `tests` folder.
    pub fn from_stored(file_name: &str, config_text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests").join(file_name);
        fs::copy(stored, folder.path().join(store::FILE_NAME)).unwrap();
        Self::open(folder, games(), config_text).unwrap()
    }

    /// Opens the same folder again, as a server does that is started with another configuration.
    pub fn restart(self, config_text: &str) -> Result<Self> {
        let games = self.contest.config.registry;
        self.upgrade(games, config_text)
    }

    /// Opens the same folder again, as another release of Botyard does that has these games.
    pub fn upgrade(self, games: Registry, config_text: &str) -> Result<Self> {
        drop(self.contest);
        Self::open(self.folder, games, config_text)
    }

    fn open(folder: TempDir, games: Registry, config_text: &str) -> Result<Self> {
        let store = Store::create(folder.path())?;
        let contest = Contest::open(store, config(games, config_text), StopToken::new())?;
        Ok(Self { contest: Arc::new(contest), folder })
    }

    #[track_caller]
    pub fn read<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> T {
        self.contest.store.read(work).unwrap()
    }

    #[track_caller]
    pub fn write<T>(&self, work: impl FnOnce(Db) -> Result<T>) -> T {
        self.contest.store.write(work).unwrap()
    }

    pub fn game_config(&self) -> &GameConfig {
        &self.contest.config.games[0]
    }

    pub fn game_name(&self) -> &'static str {
        self.game_config().name()
    }

    pub fn ladder(&self) -> u64 {
        self.contest.ladder_of(self.game_config())
    }

    pub fn final_series(&self) -> Option<u64> {
        self.read(|db| self.contest.final_of(db, self.game_config()))
    }

    pub fn add_team(&self, name: &str) -> TestTeam {
        let credentials = self.write(|db| db.add_teams(&[name])).remove(0);
        let version = self.add_version(credentials.id, CheckStatus::Ready);
        TestTeam { id: credentials.id, token: credentials.token, version }
    }

    /// Adds an upload whose code is `secret code`, and whose check has printed `secret output`.
    pub fn add_version(&self, team: u64, status: CheckStatus) -> u64 {
        self.write(|db| {
            let version = db.add_upload(self.game_name(), team, b"secret code")?;
            db.record_check(version.id, status, "secret output")?;
            Ok(version.id)
        })
    }

    pub fn standings(&self) -> Vec<VersionStanding> {
        self.read(|db| db.ladder_standings(self.ladder(), self.game_name()))
    }

    /// The row of a team or a built-in bot on the ladder.
    #[track_caller]
    pub fn standing(&self, name: &str) -> VersionStanding {
        self.standings().into_iter().find(|standing| standing.name == name).unwrap()
    }

    /// Adds the ladder's fixtures for one table.
    pub fn pair(&self, versions: &[u64]) {
        self.write(|db| db.add_ladder_table(self.game_name(), self.ladder(), versions));
    }

    pub fn fixtures(&self) -> Vec<Fixture> {
        self.read(|db| db.due_fixtures(10_000, &[]))
    }

    /// The versions of each fixture, in seat order.
    pub fn seatings(&self) -> Vec<Vec<u64>> {
        self.fixtures().iter().map(|fixture| fixture.versions().unwrap()).collect()
    }

    /// Checks that the fixtures have each version in each seat, and directly before each other
    /// version, equally often.
    #[track_caller]
    pub fn assert_seats_and_neighbours_are_even(&self) {
        let seatings = self.seatings();
        let versions = seatings.iter().flatten().unique().count();
        let in_seats = seatings.iter().flat_map(|seating| seating.iter().enumerate()).counts();
        assert_eq!(in_seats.len(), versions * seatings[0].len());
        assert!(in_seats.values().all_equal(), "{seatings:?}");
        let neighbours = seatings.iter().flat_map(|seating| seating.windows(2)).counts();
        assert_eq!(neighbours.len(), versions * (versions - 1));
        assert!(neighbours.values().all_equal(), "{seatings:?}");
    }

    /// Records every fixture as a match that `winner` wins. A match without it is a draw.
    pub fn play_fixtures(&self, winner: u64) {
        self.play_fixtures_with(|version, player| {
            player.score = (version == winner).into();
        });
    }

    /// Records every fixture. `adjust` gets each version with its result, and the scores rank them.
    pub fn play_fixtures_with(&self, adjust: impl Fn(u64, &mut PlayerResult)) {
        let replay = [0; REPLAY_BYTES as usize];
        self.write(|db| {
            for fixture in db.due_fixtures(10_000, &[])? {
                db.record_match(&fixture, &result_of(&fixture, &adjust), &replay)?;
            }
            Ok(())
        });
    }
}

pub fn games() -> Registry {
    Registry::new(vec![botyard_ants::game(), botyard_empire::game(), botyard_ao_effect::game()])
}

/// A registry that has only `ants`, after a change to it.
pub fn ants_with(change: impl FnOnce(&mut Game)) -> Registry {
    let mut game = botyard_ants::game();
    change(&mut game);
    Registry::new(vec![game])
}

/// Reads a configuration that is valid.
pub fn config(games: Registry, text: &str) -> Config {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, text).unwrap();
    config::read(file.path(), games).unwrap()
}

pub fn result_of(fixture: &Fixture, adjust: impl Fn(u64, &mut PlayerResult)) -> MatchResult {
    let mut players = Vec::new();
    for (seat, version) in fixture.versions().unwrap().into_iter().enumerate() {
        let mut player = PlayerResult {
            seat,
            name: format!("version {version}"),
            rank: 1,
            score: 0,
            tie_break: None,
            status: Status::Finished,
            detail: None,
            errors: 0,
        };
        adjust(version, &mut player);
        players.push(player);
    }
    let scores = Vec::from_iter(players.iter().map(|player| player.score));
    for (player, rank) in players.iter_mut().zip(botyard_core::ranks(&scores)) {
        player.rank = rank;
    }
    MatchResult {
        game: fixture.game_name.clone(),
        seed: fixture.seed,
        steps: 1,
        end: End::RoundLimit,
        digest: fixture.id.to_string(),
        rules_version: 1,
        players,
        ranked_by: Ranking::new(scores).by_score("score").criteria,
    }
}

/// The message of an outcome that must be an error.
#[track_caller]
pub fn error_of<T>(outcome: Result<T>) -> String {
    match outcome {
        Ok(_) => panic!("it has succeeded"),
        Err(error) => error.to_string(),
    }
}
