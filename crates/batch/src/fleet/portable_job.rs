//! A job as it is sent to a worker, and whether a worker would play it as its coordinator would.

use botyard_bots::Bot;
use botyard_bots::bundle::BotRef;
use botyard_core::{Level, Seed};
use botyard_referee::{Game, MatchSpec, Purpose};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::MatchJob;
use crate::versions::as_built_in;

/// A [`MatchJob`] with references for its bots, and with the versions that its result depends on.
#[derive(Debug, Serialize, Deserialize)]
pub struct PortableJob {
    id: u64,
    rules_version: u32,
    /// The built-in bots that play in this match. The versions of the others do not matter.
    built_in_versions: Vec<BuiltInVersion>,
    settings: Value,
    map: Option<Value>,
    seed: Seed,
    /// The bots, in seat order.
    pub bots: Vec<BotRef>,
    no_timeout: bool,
    has_drawings: bool,
    wants_replay: bool,
}

/// The version that the coordinator has of a built-in bot.
#[derive(Debug, Serialize, Deserialize)]
struct BuiltInVersion {
    bot: Level,
    version: u32,
}

/// Why a worker would play a match differently from its coordinator, and so must not play it.
#[derive(Debug, thiserror::Error)]
pub enum VersionMismatch {
    #[error("it has other rules for {game} ({own}, not {wanted}); {CURE}")]
    Rules { game: String, own: String, wanted: String },
    #[error("it has another built-in {bot} for {game} (not version {wanted}); {CURE}")]
    BuiltInBot { game: String, bot: Level, wanted: u32 },
}

const CURE: &str = "run the same Botyard everywhere";

impl PortableJob {
    /// `bots` are the references to the job's bots.
    pub fn new(job: &MatchJob, bots: Vec<BotRef>) -> Self {
        let spec = &job.spec;
        let mut built_in_versions = Vec::new();
        for built_in in spec.bots.iter().filter_map(|bot| as_built_in(spec.game, bot)) {
            built_in_versions
                .push(BuiltInVersion { bot: built_in.level, version: built_in.version });
        }
        Self {
            id: job.id,
            rules_version: spec.rules_version,
            built_in_versions,
            settings: spec.settings.clone(),
            map: spec.map.clone(),
            seed: spec.seed,
            bots,
            no_timeout: spec.no_timeout,
            has_drawings: spec.has_drawings,
            wants_replay: job.wants_replay,
        }
    }

    /// Compares the job's versions with those of the worker's own `game`.
    pub fn check_versions(&self, game: &Game) -> Result<(), VersionMismatch> {
        let name = game.info.name;
        let own_rules = game.rules.version();
        if own_rules < self.rules_version {
            return Err(VersionMismatch::Rules {
                game: name.to_owned(),
                own: format!("version {own_rules}"),
                wanted: self.rules_version.to_string(),
            });
        }
        for &BuiltInVersion { bot, version: wanted } in &self.built_in_versions {
            let own = game.info.built_in_bot(bot).map(|built_in| built_in.version);
            if own != Some(wanted) {
                return Err(VersionMismatch::BuiltInBot { game: name.to_owned(), bot, wanted });
            }
        }
        Ok(())
    }

    /// The job to play, with the bots that its references stand for.
    pub fn to_job(&self, game: &'static Game, bots: Vec<Bot>) -> MatchJob {
        let spec = MatchSpec {
            settings: self.settings.clone(),
            map: self.map.clone(),
            no_timeout: self.no_timeout,
            has_drawings: self.has_drawings,
            game,
            rules_version: self.rules_version,
            bots,
            seed: self.seed,
            purpose: Purpose::Match,
        };
        MatchJob { id: self.id, spec, wants_replay: self.wants_replay }
    }
}

#[cfg(test)]
mod tests {
    use botyard_referee::StopToken;

    use super::*;
    use crate::examples::{brief_job, empire};

    /// The job as a worker reads it.
    fn received(job: &MatchJob) -> PortableJob {
        let references = job.spec.bots.iter().map(|bot| bot.pack().unwrap().0).collect();
        let json = serde_json::to_string(&PortableJob::new(job, references)).unwrap();
        serde_json::from_str(&json).unwrap()
    }

    #[test]
    fn a_job_that_has_been_sent_plays_as_the_original_does() {
        let original = brief_job(7);
        let received = received(&original);
        received.check_versions(empire()).unwrap();
        let copy = received.to_job(empire(), original.spec.bots.clone());
        let result = |job: &MatchJob| job.play(&StopToken::new()).unwrap().result;
        assert_eq!(result(&copy), result(&original));
    }

    #[test]
    fn a_worker_with_another_rules_version_refuses() {
        let job = PortableJob { rules_version: 99, ..received(&brief_job(7)) };
        assert!(matches!(job.check_versions(empire()), Err(VersionMismatch::Rules { .. })));
    }

    #[test]
    fn only_the_built_in_bots_of_the_match_must_have_the_same_versions() {
        let mut job = received(&brief_job(7));
        let named = Vec::from_iter(job.built_in_versions.iter().map(|built_in| built_in.bot));
        assert_eq!(named, [Level::Greedy, Level::Idle]);

        job.built_in_versions[0].version = 99;
        assert_eq!(
            job.check_versions(empire()).unwrap_err().to_string(),
            "it has another built-in greedy for empire (not version 99); \
             run the same Botyard everywhere"
        );
    }
}
