//! The contract that a game's rules meet. Rules are pure: no clock, socket or hash-map order.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Audience, Digester, End, InputError, Map, Placing, Ranking, Seed, Settings};

/// Everything that a match starts from.
pub struct Setup<R: Rules> {
    pub map: R::Map,
    pub settings: R::Settings,
    pub players: usize,
    pub seed: Seed,
}

/// An input that no referee would have recorded in this state.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct IllegalInput(pub String);

/// The state of a match, and how inputs change it.
pub trait Rules: Sized {
    /// The version of the rules, counted from 1. Raise it whenever the same seed and the same
    /// inputs could give another result. Results of different versions are never rated together.
    const VERSION: u32;
    /// What [`Self::steps`] counts, in the singular.
    const STEP_NAME: &str = "round";

    type Settings: Settings;
    type Map: Map;
    /// What a referee makes of the bots' replies. Its JSON form is part of the replay format.
    type Input: Serialize + DeserializeOwned + Send;

    fn start(setup: &Setup<Self>) -> Result<Self, InputError>;

    /// Starts a stored match that was played under an earlier [`Self::VERSION`].
    fn start_earlier(_setup: &Setup<Self>, version: u32) -> Result<Self, InputError> {
        Err(InputError::new(format!("the game no longer has version {version} of its rules")))
    }

    /// Applies one input. It changes nothing if it refuses the input.
    fn apply(&mut self, input: &Self::Input) -> Result<(), IllegalInput>;

    /// The rounds played so far, or the seconds of play.
    fn steps(&self) -> u32;

    /// How the match has ended, if it has.
    fn end(&self) -> Option<End>;

    /// The players' scores, and what they are ranked by.
    fn ranking(&self) -> Ranking;

    /// Each player's rank and score, in seat order.
    fn placings(&self) -> Vec<Placing> {
        self.ranking().placings()
    }

    /// Feeds the settings that bear on the rules, and no deadline. Stored replays depend on the
    /// exact values and their order.
    fn digest_settings(settings: &Self::Settings, digester: &mut Digester);

    /// Feeds everything that inputs can change. Stored replays depend on this likewise.
    fn digest_state(&self, digester: &mut Digester);

    /// An input that follows this state, without what is private to seats that the audience does
    /// not own. It must change the state just as the whole input does. Build it from the parts that
    /// are public; an input that holds only legal actions is public as it is.
    fn redact(&self, input: Self::Input, audience: &Audience) -> Self::Input;

    /// The earliest replay format that can hold this input.
    fn replay_format(_input: &Self::Input) -> u32 {
        1
    }
}

impl<R: Rules> Setup<R> {
    /// Reads settings and a map from their JSON form. Without a map, the seed generates one.
    pub fn from_json(
        settings: &Value,
        map: Option<&Value>,
        players: usize,
        seed: Seed,
    ) -> Result<Self, InputError> {
        let settings = R::Settings::deserialize(settings)
            .map_err(|error| InputError::new(format!("bad settings: {error}")))?;
        settings.check().map_err(|conflict| InputError::new(conflict.cause))?;
        let map = match map {
            Some(map) => R::Map::deserialize(map)
                .map_err(|error| InputError::new(format!("bad map: {error}")))?,
            None => R::Map::generate(players, seed),
        };
        Ok(Self { map, settings, players, seed })
    }

    /// Starts a match under the given version of the rules, as a stored one needs.
    pub fn start_version(&self, version: u32) -> Result<R, InputError> {
        if version > R::VERSION {
            return Err(InputError::new(format!(
                "the match was played under version {version} of the rules, and this Botyard has \
                 version {}; open it with a newer Botyard",
                R::VERSION
            )));
        }
        if version == R::VERSION { R::start(self) } else { R::start_earlier(self, version) }
    }
}
