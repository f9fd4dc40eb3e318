//! What a program that Botyard starts finds in its environment.

use std::io::Write;

use botyard_core::draw::Drawing;
use botyard_core::{InputError, Seed, Settings};

pub struct BotEnv<S> {
    pub seed: Seed,
    pub settings: S,
}

impl BotEnv<()> {
    pub const PORT: &str = "BOTYARD_PORT";
    pub const DISCOVERY: &str = "BOTYARD_DISCOVERY";
    const SEED: &str = "BOTYARD_SEED";
    const SETTINGS: &str = "BOTYARD_SETTINGS";

    /// Prints a bot's drawings if Botyard started it, and spares a terminal.
    pub fn draw(sketch: impl FnOnce() -> Vec<Drawing>) {
        if std::env::var_os(Self::SETTINGS).is_some() {
            let lines = String::from_iter(sketch().iter().map(Drawing::to_string));
            // A log that has been closed wants no more.
            let _ = std::io::stderr().write_all(lines.as_bytes());
        }
    }
}

impl<S: Settings> BotEnv<S> {
    pub fn variables(&self) -> Vec<(&'static str, String)> {
        let settings = serde_json::to_string(&self.settings).expect("settings are JSON");
        vec![(BotEnv::SEED, self.seed.0.to_string()), (BotEnv::SETTINGS, settings)]
    }

    /// Reads this process's environment. A bot that someone started by hand assumes the defaults.
    pub fn inherited() -> Result<Self, InputError> {
        fn read<T: serde::de::DeserializeOwned>(name: &str) -> Result<Option<T>, InputError> {
            let value = std::env::var(name).ok().map(|json| serde_json::from_str(&json));
            value.transpose().map_err(|error| InputError::new(error).within(name))
        }
        Ok(Self {
            seed: read(BotEnv::SEED)?.unwrap_or(Seed(std::process::id().into())),
            settings: read(BotEnv::SETTINGS)?.unwrap_or_default(),
        })
    }
}
