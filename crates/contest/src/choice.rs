//! A team's choice of the version that plays for it.

use botyard_core::InputError;

use crate::api_error::ApiError;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::Version;

impl Contest {
    /// Has one of a team's versions play for it, and returns that version as it is then.
    ///
    /// One that has not been checked yet plays once it has passed. Whatever the team has entered
    /// before this choice no longer takes over. Choosing twice is the same as choosing once.
    pub fn choose_version(&self, team: u64, version: u64) -> Result<Version> {
        let chosen = self.store.write(|db| {
            let version = db.version(version)?;
            if version.team != Some(team) {
                return Err(ApiError::forbidden("a team can choose only its own versions").into());
            }
            self.game(&version.game)?;
            // This is inside the transaction, so that the final cannot begin before the choice.
            if self.deadline.has_passed() {
                return Err(ApiError::forbidden("the deadline has passed").into());
            }
            if db.team(team)?.is_withdrawn {
                return Err(ApiError::forbidden("the organiser has withdrawn your team").into());
            }
            if !version.can_be_chosen() {
                return Err(why_it_cannot_play(&version).into());
            }
            db.give_precedence(&version)?;
            db.version(version.id)
        })?;
        tracing::info!(version = chosen.id, game = chosen.game, team = chosen.name, "chosen");
        Ok(chosen)
    }
}

fn why_it_cannot_play(version: &Version) -> InputError {
    let number = version.number;
    if version.has_code {
        InputError::new(format!("v{number} did not pass its check, so it cannot play"))
    } else {
        InputError::new(format!("the code of v{number} was deleted to make room; upload it again"))
    }
}

#[cfg(test)]
mod tests {
    use crate::store::CheckStatus::{self, Checking, Failed, Ready, Superseded};
    use crate::testing::{PAST_DEADLINE, TestContest, error_of};

    /// The version that plays for Ada, on which the ladder and the team's own query must agree.
    fn playing(test: &TestContest) -> u64 {
        let row = test.standing("Ada").details;
        let version = test.read(|db| db.playing_version("ants", row.team.unwrap())).unwrap();
        assert_eq!(version.id, row.version);
        version.id
    }

    fn status(test: &TestContest, version: u64) -> CheckStatus {
        test.read(|db| db.version(version)).status
    }

    #[test]
    fn a_chosen_version_plays_until_a_later_upload_passes() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let worse = test.add_version(ada.id, Ready);
        assert!(test.contest.choose_version(ada.id, ada.version).unwrap().is_playing);
        assert!(!test.read(|db| db.version(worse)).is_playing);

        test.add_version(ada.id, Failed);
        assert_eq!(playing(&test), ada.version);
        let better = test.add_version(ada.id, Ready);
        assert_eq!(playing(&test), better);
    }

    #[test]
    fn an_upload_from_before_the_choice_does_not_take_over_when_it_passes() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let slow = test.add_version(ada.id, Checking);
        test.contest.choose_version(ada.id, ada.version).unwrap();
        assert_eq!(status(&test, slow), Superseded);

        test.write(|db| db.record_check(slow, Ready, ""));
        assert_eq!(playing(&test), ada.version);
    }

    #[test]
    fn a_superseded_version_that_is_chosen_is_checked_and_then_plays() {
        let test = TestContest::new("[games.ants]");
        let ada = test.add_team("Ada");
        let skipped = test.add_version(ada.id, Checking);
        let latest = test.add_version(ada.id, Ready);
        assert!(test.read(|db| db.unchecked_versions()).is_empty());

        assert_eq!(test.contest.choose_version(ada.id, skipped).unwrap().status, Checking);
        assert_eq!(test.read(|db| db.unchecked_versions())[0].id, skipped);
        assert_eq!(playing(&test), latest);
        test.write(|db| db.record_check(skipped, Ready, ""));
        assert_eq!(playing(&test), skipped);
    }

    #[test]
    fn a_choice_that_cannot_be_made_is_refused_with_the_reason() {
        let test = TestContest::new("[games.ants]");
        let [ada, ben] = ["Ada", "Ben"].map(|name| test.add_team(name));
        let failed = test.add_version(ada.id, Failed);
        test.write(|db| db.set_withdrawn(ben.id, true));
        let cases = [
            (ada.id, 999, "there is no version 999"),
            (ada.id, ben.version, "a team can choose only its own versions"),
            (ada.id, failed, "v2 did not pass its check, so it cannot play"),
            (ben.id, ben.version, "the organiser has withdrawn your team"),
        ];
        for (team, version, expected) in cases {
            assert_eq!(error_of(test.contest.choose_version(team, version)), expected);
        }

        let test = test.restart(&format!("{PAST_DEADLINE}\n[games.ants]")).unwrap();
        let error = error_of(test.contest.choose_version(ada.id, ada.version));
        assert_eq!(error, "the deadline has passed");
    }
}
