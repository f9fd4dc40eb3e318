//! A game's rules without their types, so that all games fit one registry.

use std::io::Read;
use std::marker::PhantomData;

use serde::Serialize;
use serde_json::Value;

use crate::settings::{self, Override, SettingHelp};
use crate::{
    Audience, InputError, InputWriter, Map, MatchResult, Mismatch, RedactError, Replay, Rules,
    Seed, redaction, verify,
};

/// What can be done with any game's [`Rules`]. Settings and maps are passed as JSON.
pub trait AnyRules: Send + Sync {
    /// See [`Rules::VERSION`].
    fn version(&self) -> u32;

    /// See [`Rules::STEP_NAME`].
    fn step_name(&self) -> &'static str;

    fn describe_settings(&self) -> Vec<SettingHelp>;

    /// Gives all settings: the defaults, with the overrides applied.
    fn resolve_settings(&self, overrides: &[Override]) -> Result<Value, InputError>;

    /// Reads the text of a map file.
    fn parse_map(&self, text: &str, players: usize) -> Result<Value, InputError>;

    fn generate_map(&self, players: usize, seed: Seed) -> GeneratedMap;

    /// Plays a replay's inputs again, and checks each step and the result. See [`verify`].
    fn verify(&self, replay: &Replay) -> Result<MatchResult, Mismatch>;

    /// Reads the bytes of a replay as Botyard has written them, and keeps what the audience may
    /// see. The inputs go to `writer` as they are read, and the replay that it gives has the rest.
    fn redact(
        &self,
        source: &mut dyn Read,
        audience: &Audience,
        writer: &mut dyn InputWriter,
    ) -> Result<Replay, RedactError>;
}

/// A generated map in both of its forms.
pub struct GeneratedMap {
    /// The text of a map file.
    pub text: String,
    pub json: Value,
}

/// The rules `R` as [`AnyRules`].
pub fn erase_rules<R: Rules + 'static>() -> Box<dyn AnyRules> {
    Box::new(ErasedRules::<R>(PhantomData))
}

struct ErasedRules<R>(PhantomData<fn() -> R>);

impl<R: Rules> AnyRules for ErasedRules<R> {
    fn version(&self) -> u32 {
        R::VERSION
    }

    fn step_name(&self) -> &'static str {
        R::STEP_NAME
    }

    fn describe_settings(&self) -> Vec<SettingHelp> {
        settings::describe::<R::Settings>()
    }

    fn resolve_settings(&self, overrides: &[Override]) -> Result<Value, InputError> {
        settings::resolve::<R::Settings>(overrides).map(to_value)
    }

    fn parse_map(&self, text: &str, players: usize) -> Result<Value, InputError> {
        let map: R::Map = text.parse()?;
        map.check_room(players)?;
        Ok(to_value(map))
    }

    fn generate_map(&self, players: usize, seed: Seed) -> GeneratedMap {
        let map = R::Map::generate(players, seed);
        GeneratedMap { text: map.to_string(), json: to_value(map) }
    }

    fn verify(&self, replay: &Replay) -> Result<MatchResult, Mismatch> {
        verify::<R>(replay, |_, _| ())
    }

    fn redact(
        &self,
        source: &mut dyn Read,
        audience: &Audience,
        writer: &mut dyn InputWriter,
    ) -> Result<Replay, RedactError> {
        redaction::redact::<R>(source, audience, writer)
    }
}

fn to_value(value: impl Serialize) -> Value {
    serde_json::to_value(value).expect("a game's types have a JSON form")
}
