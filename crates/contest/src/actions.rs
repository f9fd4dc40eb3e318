//! What a team can do, through the API and through a form alike.

use axum::http::StatusCode;
use botyard_bots::TargetGame;
use botyard_core::InputError;
use botyard_link::http::Url;
use botyard_link::sandbox;
use itertools::Itertools;

use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::deadline::Arrival;
use crate::error::{ContestError, Result};
use crate::store::{CheckStatus, Version, VersionKind};
use crate::upload::{ReceivedFile, Upload};

impl Contest {
    /// Enters a received file as its team's next version, once it is its turn.
    pub async fn enter_file(&self, game_name: &str, file: ReceivedFile) -> Result<Version> {
        let upload =
            |bytes: &[u8]| self.upload(file.team, &file.arrival, game_name, &file.name, bytes);
        self.intake.in_turn(&file, upload).await
    }

    /// Enters a zip file or a source file as the team's next version.
    pub fn upload(
        &self,
        team: u64,
        arrival: &Arrival,
        game_name: &str,
        file_name: &str,
        bytes: &[u8],
    ) -> Result<Version> {
        let game_config = self.game(game_name)?;
        self.enter(team, arrival, || {
            let upload = Upload::read(file_name, bytes, game_config)?;
            if upload.is_program
                && let Err(unavailable) = sandbox::check_available()
            {
                let message = format!("this server takes no programs, as {unavailable}");
                return Err(ApiError::new(StatusCode::SERVICE_UNAVAILABLE, message).into());
            }
            self.store
                .write(|db| db.date(db.add_upload(game_name, team, &upload.zip)?, arrival.began))
        })
    }

    /// Enters a bot that runs at a URL as the team's next version.
    pub fn enter_url(
        &self,
        team: u64,
        arrival: &Arrival,
        game_name: &str,
        url: &str,
    ) -> Result<Version> {
        let game_config = self.game(game_name)?;
        if !game_config.game.takes_urls() {
            return Err(InputError::new(format!("{game_name} bots have no URL")).into());
        }
        if self.config.allowed_addresses.is_empty() {
            let message = "the organiser has allowed no addresses for bots at a URL";
            return Err(ApiError::forbidden(message).into());
        }
        let url = url.trim().parse::<Url>()?.to_string();
        self.enter(team, arrival, || {
            self.store.write(|db| db.date(db.add_url(game_name, team, &url)?, arrival.began))
        })
    }

    fn enter(
        &self,
        team: u64,
        arrival: &Arrival,
        add_version: impl FnOnce() -> Result<Version>,
    ) -> Result<Version> {
        self.deadline.check(arrival)?;
        self.quotas.uploads.count(team)?;
        let version = add_version().inspect_err(|error| {
            // A fault of the server costs the team none of its uploads.
            if !matches!(error, ContestError::Input(_) | ContestError::Refused(_)) {
                self.quotas.uploads.refund(&team);
            }
        })?;
        tracing::info!(version = version.id, game = version.game, team = version.name, "entered");
        Ok(version)
    }

    /// Pairs the team's playing version with other versions, and returns the challenge's id.
    pub fn challenge(&self, team: u64, opponents: &[u64]) -> Result<u64> {
        let Some(&first_opponent) = opponents.first() else {
            return Err(InputError::new("name an opponent").into());
        };
        let game_name = self.store.read(|db| db.version(first_opponent))?.game;
        let game_config = self.game(&game_name)?;
        let seats = game_config.seats;
        if opponents.len() >= seats {
            return Err(InputError::new(format!("a table has {seats} seats")).into());
        }
        self.store.write(|db| {
            let Some(own) = db.playing_version(&game_name, team)? else {
                return Err(InputError::new("you have no bot that plays this game").into());
            };
            let mut table = vec![own];
            for &opponent in opponents {
                table.push(db.version(opponent)?);
            }
            check_table(&table, &game_name)?;
            fill_table(&mut table, seats, db.playing_versions(&game_name)?);
            game_config.game.info.check_players(table.len())?;
            self.quotas.challenges.count(team)?;
            let ids = Vec::from_iter(table.iter().map(|version| version.id));
            db.add_challenge(&game_name, team, &ids)
        })
    }
}

/// Gives the free seats to other bots, so that a challenge is like a match of the ladder.
fn fill_table(table: &mut Vec<Version>, seats: usize, candidates: Vec<Version>) {
    for candidate in candidates {
        let is_seated = table.iter().any(|version| version.id == candidate.id);
        // A bot at a URL may have a seat already, as another version.
        if table.len() < seats && !is_seated && candidate.kind != VersionKind::Url {
            table.push(candidate);
        }
    }
}

/// Checks that these versions can play a match against each other.
fn check_table(table: &[Version], game_name: &str) -> Result<(), InputError> {
    let can_play =
        |version: &Version| version.game == game_name && version.status == CheckStatus::Ready;
    if !table.iter().all(can_play) {
        let cause = "every opponent must have passed its check, for the same game";
        return Err(InputError::new(cause));
    }
    if let Some(retired) = table.iter().find(|version| version.is_retired) {
        let cause =
            format!("this server no longer has version {} of {}", retired.number, retired.name);
        return Err(InputError::new(cause));
    }
    let are_ids_unique = table.iter().map(|version| version.id).all_unique();
    let url_bots = table.iter().filter(|version| version.kind == VersionKind::Url);
    let are_urls_unique = url_bots.map(|version| &version.source).all_unique();
    if !are_ids_unique || !are_urls_unique {
        return Err(InputError::new("a bot cannot take two seats"));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{PAST_DEADLINE, TestContest, ants_with, error_of};

    const WITH_URLS: &str = "allowed_addresses = ['127.0.0.1']\n[games.empire]\n[games.ants]";
    const URL: &str = "http://127.0.0.1:9000/";

    fn upload_lua(test: &TestContest, team: u64) -> Result<Version> {
        test.contest.upload(
            team,
            &test.contest.deadline.arrival(),
            "ao-effect",
            "bot.lua",
            b"print()",
        )
    }

    fn enter_url(test: &TestContest, team: u64, game_name: &str) -> Result<Version> {
        test.contest.enter_url(team, &test.contest.deadline.arrival(), game_name, URL)
    }

    #[test]
    fn each_team_has_its_own_number_of_uploads_in_an_hour() {
        let test = TestContest::new("uploads_per_hour = 2\n[games.ao-effect]");
        let ada = test.add_team("Ada");
        let ben = test.add_team("Ben");
        upload_lua(&test, ada.id).unwrap();
        upload_lua(&test, ada.id).unwrap();
        assert!(error_of(upload_lua(&test, ada.id)).starts_with("too many uploads; try again in"));
        assert_eq!(upload_lua(&test, ben.id).unwrap().status, CheckStatus::Checking);
    }

    #[test]
    fn nothing_can_be_entered_after_the_deadline() {
        let test = TestContest::new(&format!("{PAST_DEADLINE}\n{WITH_URLS}\n[games.ao-effect]"));
        let ada = test.add_team("Ada");
        let expected = "the deadline has passed";
        assert_eq!(error_of(upload_lua(&test, ada.id)), expected);
        assert_eq!(error_of(enter_url(&test, ada.id, "empire")), expected);
    }

    #[test]
    fn a_url_needs_a_game_that_takes_urls_and_an_organiser_who_allows_them() {
        let test = TestContest::new(WITH_URLS);
        let ada = test.add_team("Ada");
        assert_eq!(error_of(enter_url(&test, ada.id, "ants")), "ants bots have no URL");

        let test = test.restart("[games.empire]").unwrap();
        let error = error_of(enter_url(&test, ada.id, "empire"));
        assert_eq!(error, "the organiser has allowed no addresses for bots at a URL");
    }

    #[test]
    fn a_url_belongs_to_the_team_that_entered_it_unless_it_failed_its_check() {
        let test = TestContest::new(WITH_URLS);
        let ada = test.add_team("Ada");
        let ben = test.add_team("Ben");
        let version = enter_url(&test, ada.id, "empire").unwrap();
        let error = error_of(enter_url(&test, ben.id, "empire"));
        assert_eq!(error, "another team has entered this URL");

        test.write(|db| db.record_check(version.id, CheckStatus::Failed, ""));
        enter_url(&test, ben.id, "empire").unwrap();
    }

    #[test]
    fn a_challenge_has_the_playing_version_meet_its_opponent_from_both_seats() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let newer = test.add_version(ada.id, CheckStatus::Ready);
        test.contest.challenge(ada.id, &[ada.version]).unwrap();
        assert_eq!(test.seatings(), [[newer, ada.version], [ada.version, newer]]);
    }

    #[test]
    fn a_challenge_that_cannot_be_played_is_refused_with_the_reason() {
        let test = TestContest::new("[games.ants]\n[games.empire]");
        let ada = test.add_team("Ada");
        let ben = test.add_team("Ben");
        let failed = test.add_version(ben.id, CheckStatus::Failed);
        let empire_bot = test.read(|db| db.playing_versions("empire"))[0].id;
        let cases = [
            (vec![], "name an opponent"),
            (vec![999], "there is no version 999"),
            (vec![ben.version, failed], "a table has 2 seats"),
            (vec![failed], "every opponent must have passed its check, for the same game"),
            (vec![ada.version], "a bot cannot take two seats"),
            (vec![empire_bot], "you have no bot that plays this game"),
        ];
        for (opponents, expected) in cases {
            assert_eq!(error_of(test.contest.challenge(ada.id, &opponents)), expected);
        }
        assert!(test.fixtures().is_empty());
    }

    #[test]
    fn two_versions_at_one_url_cannot_meet() {
        let test = TestContest::new(WITH_URLS);
        let ada = test.add_team("Ada");
        let older = enter_url(&test, ada.id, "empire").unwrap();
        let newer = enter_url(&test, ada.id, "empire").unwrap();
        for version in [&older, &newer] {
            test.write(|db| db.record_check(version.id, CheckStatus::Ready, ""));
        }
        let error = error_of(test.contest.challenge(ada.id, &[older.id]));
        assert_eq!(error, "a bot cannot take two seats");
    }

    #[test]
    fn the_free_seats_of_a_challenge_go_to_built_in_bots() {
        let test = TestContest::new("[games.ants]\nseats = 4");
        let [ada, ben, cy] = ["Ada", "Ben", "Cy"].map(|name| test.add_team(name));
        test.contest.challenge(ada.id, &[ben.version]).unwrap();
        for seating in test.seatings() {
            assert_eq!(seating.iter().unique().count(), 4);
            assert!(seating.contains(&ben.version) && !seating.contains(&cy.version));
        }
        assert_eq!(test.fixtures().len(), 4);
    }

    #[test]
    fn a_challenge_needs_as_many_players_as_its_game() {
        let games = ants_with(|game| {
            game.info.players = 4..=4;
            game.info.bots = &game.info.bots[..1];
        });
        let test = TestContest::with_games(games, "[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        let error = error_of(test.contest.challenge(ada.id, &[ben.version]));
        assert_eq!(error, "ants takes 4 players, not 3");
    }
}
