//! A built-in bot that gets requests as bytes, and so can play under any referee.

use std::io::Write;

use botyard_core::draw::Drawing;
use botyard_core::{Env, InputError, Level, Policy, Seed};

use super::RequestError;
use crate::bot_variables;

/// The bot's end of a codec: from a request to an observation, and from an action to a reply.
pub trait ClientCodec {
    type Env: Env;

    /// Reads a request, has `policy` act on it if it asks for that, and writes the reply.
    fn respond(
        &mut self,
        request: &[u8],
        policy: &mut ClientPolicy<Self::Env>,
    ) -> Result<Response, RequestError>;
}

/// What a bot makes of a request.
pub enum Response {
    Reply(String),
    /// The request was the final message, with the reason that it gave, if any.
    MatchOver(String),
}

/// A built-in bot's policy, which is made anew for each match.
pub struct ClientPolicy<E: Env> {
    level: Level,
    seed: Seed,
    /// The settings that Botyard gave this program, or else the defaults.
    pub settings: E::Settings,
    policy: Box<dyn Policy<E>>,
}

impl<E: Env> ClientPolicy<E> {
    /// Acts, and prints the plans behind that if Botyard started the bot. A terminal is spared.
    pub fn act(&mut self, observation: &E::Observation<'_>) -> E::Action {
        let action = self.policy.act(observation);
        if bot_variables::is_started_by_botyard() {
            let drawings = self.policy.drawings(observation);
            let lines = String::from_iter(drawings.iter().map(Drawing::to_string));
            // A log that has been closed wants no more.
            let _ = std::io::stderr().write_all(lines.as_bytes());
        }
        action
    }

    /// Forgets the match so far.
    pub fn restart(&mut self) {
        self.policy = E::built_in(self.level, &self.settings, self.seed);
    }
}

/// A built-in bot behind a codec.
pub struct ClientBot<C: ClientCodec> {
    codec: C,
    policy: ClientPolicy<C::Env>,
}

impl<C: ClientCodec> ClientBot<C> {
    /// Takes the seed and the settings from this process's environment.
    pub fn new(level: Level, codec: C) -> Result<Self, InputError> {
        let seed = bot_variables::inherited_seed()?;
        let settings = bot_variables::inherited_settings()?;
        let policy = C::Env::built_in(level, &settings, seed);
        Ok(Self { codec, policy: ClientPolicy { level, seed, settings, policy } })
    }

    pub fn respond(&mut self, request: &[u8]) -> Result<Response, RequestError> {
        let response = self.codec.respond(request, &mut self.policy)?;
        if let Response::MatchOver(_) = response {
            // With one seed, a bot that rejoins would have the same luck in every match.
            self.policy.seed = self.policy.seed.for_map(1);
            self.policy.restart();
        }
        Ok(response)
    }
}
