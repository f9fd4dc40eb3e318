//! Playing a replay's inputs again, and checking each step and the result.

use std::fmt;

use serde::de::{Deserializer, Error, SeqAccess, Visitor};

use self::Mismatch::Altered;
use crate::chain::Chain;
use crate::digest::to_json;
use crate::{InputError, MatchResult, Placing, PlayerResult, Replay, Rules, Settings, Setup};

/// Why a replay cannot be trusted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Mismatch {
    /// It says something that its own inputs do not bear out.
    #[error("the replay was altered: {0}")]
    Altered(String),
    /// It was played under rules that this Botyard does not have.
    #[error(transparent)]
    NewerRules(InputError),
}

/// Checks a replay, showing `observe` each input with the state that it is about to change.
/// Gives its result, with the criteria and the tie-breaks also if it was stored without them.
pub fn verify<R: Rules>(
    replay: &Replay,
    observe: impl FnMut(&R, &R::Input),
) -> Result<MatchResult, Mismatch> {
    let setup = read_setup::<R>(replay)?;
    let version = replay.result.rules_version;
    let state = match setup.start_version(version) {
        Ok(state) => state,
        Err(error) if version > R::VERSION => return Err(Mismatch::NewerRules(error)),
        Err(error) => return Err(Altered(error.to_string())),
    };
    let chain = Chain::start(&setup, &state);
    let mut verifier = Verifier { state, chain, checks: &replay.checks, played: 0, observe };
    let mut inputs = serde_json::Deserializer::from_str(replay.inputs.get());
    match inputs.deserialize_seq(&mut verifier) {
        Ok(played) => played?,
        Err(error) => {
            return Err(Altered(format!("input {} is unreadable: {error}", verifier.played + 1)));
        }
    }
    check_result(replay, &verifier.state, &verifier.chain)
}

/// Reads what a stored match started from.
pub fn read_setup<R: Rules>(replay: &Replay) -> Result<Setup<R>, Mismatch> {
    let bad = |part: &str, cause: &dyn fmt::Display| Altered(format!("its {part}: {cause}"));
    let settings: R::Settings =
        serde_json::from_str(replay.settings.get()).map_err(|error| bad("settings", &error))?;
    settings.check().map_err(|conflict| bad("settings", &conflict.cause))?;
    let map = serde_json::from_str(replay.map.get()).map_err(|error| bad("map", &error))?;
    Ok(Setup { map, settings, players: replay.result.players.len(), seed: replay.result.seed })
}

/// Plays inputs as they are parsed, so that memory does not grow with their number.
struct Verifier<'a, R, Observer> {
    state: R,
    chain: Chain,
    checks: &'a [u32],
    played: usize,
    observe: Observer,
}

impl<R: Rules, Observer: FnMut(&R, &R::Input)> Verifier<'_, R, Observer> {
    fn play(&mut self, input: &R::Input) -> Result<(), Mismatch> {
        let number = self.played + 1;
        if self.state.end().is_some() {
            return Err(Altered(format!("input {number} comes after the end of the match")));
        }
        (self.observe)(&self.state, input);
        if let Err(illegal) = self.state.apply(input) {
            return Err(Altered(format!("input {number} is illegal: {illegal}")));
        }
        let check = self.chain.extend(&to_json(input), &self.state);
        if self.checks.get(self.played) != Some(&check) {
            let step = self.state.steps();
            return Err(Altered(format!("step {step} does not play out as it was recorded")));
        }
        self.played = number;
        Ok(())
    }
}

impl<'de, R: Rules, Observer: FnMut(&R, &R::Input)> Visitor<'de>
    for &mut Verifier<'_, R, Observer>
{
    type Value = Result<(), Mismatch>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of inputs")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut inputs: A) -> Result<Self::Value, A::Error> {
        while let Some(input) = inputs.next_element::<R::Input>()? {
            if let Err(mismatch) = self.play(&input) {
                // The parser insists on reaching the end of the list.
                while inputs.next_element::<serde::de::IgnoredAny>()?.is_some() {}
                return Ok(Err(mismatch));
            }
        }
        if self.played < self.checks.len() {
            return Err(A::Error::custom("it is missing"));
        }
        Ok(Ok(()))
    }
}

pub(crate) fn check_result(
    replay: &Replay,
    state: &impl Rules,
    chain: &Chain,
) -> Result<MatchResult, Mismatch> {
    let result = &replay.result;
    let placing = |player: &PlayerResult| Placing { rank: player.rank, score: player.score };
    let recorded = Vec::from_iter(result.players.iter().map(placing));
    let mut explained = result.clone();
    explained.explain(state.ranking());
    let has_tie_breaks = result.players.iter().any(|player| player.tie_break.is_some());
    let is_explained = has_tie_breaks || !result.ranked_by.is_empty();
    let cause = if (state.end(), state.steps()) != (Some(result.end), result.steps) {
        "the match does not end when or how its result says"
    } else if state.placings() != recorded {
        "the scores or ranks in its result are not the ones that its inputs lead to"
    } else if is_explained && explained != *result {
        "the criteria or tie-breaks in its result are not the ones that its inputs lead to"
    } else if chain.digest() != result.digest {
        "its digest is not the one that its inputs lead to"
    } else if !replay.expected_checksum().is_ok_and(|checksum| checksum == replay.checksum) {
        "its seed, a setting, or a player's name or status does not match its checksum"
    } else {
        return Ok(explained);
    };
    Err(Altered(cause.to_owned()))
}
