use std::convert::Infallible;
use std::ops::RangeInclusive;
use std::time::Duration;

use botyard_core::{InputError, Level, Recorder, Rules, Seed};
use botyard_link::http::Client;
use botyard_link::{Clock, NoReply};
use schemars::Schema;
use tokio::net::TcpListener;

use crate::{ArenaConfig, Lobby, Render, Seat};

pub type InputOf<G> = <<G as Game>::Rules as Rules>::Input;
pub type SettingsOf<G> = <<G as Game>::Rules as Rules>::Settings;

#[derive(Debug)]
pub struct Info {
    pub name: &'static str,
    pub summary: &'static str,
    /// The pages of its rules and its protocol, as Markdown.
    pub manual: &'static [&'static str],
    pub players: RangeInclusive<usize>,
    /// What each built-in bot does, in the order of [`Level::ALL`].
    pub bots: [&'static str; 4],
    /// Where `host` listens unless told otherwise.
    pub port: u16,
    /// What a result's `steps` counts, in the singular.
    pub step: &'static str,
    /// Tells a room how to join a host, before its address.
    pub invitation: &'static str,
    /// The bots and the seed of a match that is worth seeing.
    pub demo: (&'static [Level], u64),
    pub file_flags: &'static [FileFlag],
    pub console: Option<Console>,
}

/// `--NAME FILE`, which puts a [`crate::Script`] into the setting of that name.
#[derive(Debug)]
pub struct FileFlag {
    pub name: &'static str,
    pub help: &'static str,
}

/// A command of the game's own, at which the user takes part in a standing arena.
#[derive(Debug)]
pub struct Console {
    pub command: &'static str,
    pub about: &'static str,
    pub with_flags: fn(clap::Command) -> clap::Command,
}

/// How a game's bots and Botyard come together.
pub enum ConnectMode<Contact> {
    /// They listen, and register through [`Game::admit`].
    Register,
    /// They are HTTP servers. This gives the contact for the one that a client calls.
    Serve(fn(Client) -> Contact),
    /// They are Lua scripts, or programs on stdio. Others join through [`Game::hold_arena`].
    Scripts,
}

impl Info {
    pub fn check_players(&self, players: usize) -> Result<(), InputError> {
        if self.players.contains(&players) {
            return Ok(());
        }
        let (game, fewest, most) = (self.name, self.players.start(), self.players.end());
        Err(InputError::new(format!("{game} takes {fewest} to {most} players, not {players}")))
    }
}

/// One request to a seat and its reply, rebuilt from a replay.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Exchange {
    /// The round, or the second of play.
    pub step: u32,
    /// When, in the game's words: `round 5`.
    pub title: String,
    pub request: String,
    /// `None` if it was missed or refused; the seat's incidents say which.
    pub reply: Option<String>,
}

/// One game whole.
#[expect(async_fn_in_trait, reason = "a match stays on one thread, so no future need be Send")]
pub trait Game: Sized + 'static {
    type Rules: Render;
    /// A built-in bot in play.
    type BuiltIn;
    /// What it takes to reach a bot on the game's own protocol.
    type Contact: Send + 'static;
    /// The flags of `botyard bot GAME`.
    type BotArgs: clap::Args;

    const INFO: Info;
    const CONNECT_MODE: ConnectMode<Self::Contact>;

    /// The JSON Schema of each kind of message, by a name that suits a file.
    fn schemas() -> Vec<(&'static str, Schema)>;

    /// How long a bot may take to start.
    fn startup(settings: &SettingsOf<Self>) -> Duration;

    fn built_in(level: Level, settings: &SettingsOf<Self>, seed: Seed) -> Self::BuiltIn;

    /// Plays until the rules end the match. It removes or eliminates seats on the way, and leaves
    /// the rest to its caller. An error is this machine's fault, never a bot's.
    async fn referee(
        game: &mut Recorder<Self::Rules>,
        seats: &mut [Seat<Self>],
        clock: Clock,
    ) -> anyhow::Result<()>;

    /// The body of the message that tells a bot that its match is over, if the protocol has one.
    fn final_message(_reason: &str) -> Option<String> {
        None
    }

    /// Sends that message, whether or not it arrives.
    async fn send_final_message(_contact: Self::Contact, _body: &str) -> Result<(), NoReply> {
        Ok(())
    }

    /// The contact's transport, as [`Game::on_the_wire`] takes it.
    fn transport(contact: &Self::Contact) -> String;

    /// The bytes that carry a body over one of the game's own transports.
    fn on_the_wire(transport: &str, body: &str) -> Vec<u8>;

    /// What `seat` was asked and answered while `input` was gathered in `state`.
    fn exchange(
        state: &Self::Rules,
        input: &<Self::Rules as Rules>::Input,
        seat: usize,
    ) -> Option<Exchange>;

    /// Lets bots join the lobby through `listener`, for as long as it is polled.
    async fn admit(_listener: TcpListener, _lobby: &dyn Lobby<Self::Contact>) -> Infallible {
        unreachable!("only the games that seat their bots at tables have a lobby")
    }

    /// Plays round after round with those who join through `listener`, until its steward stops it.
    async fn hold_arena(
        _house: ArenaConfig<'_, Self>,
        _listener: TcpListener,
    ) -> anyhow::Result<()> {
        unreachable!("only the games of scripts have a standing arena")
    }

    /// Runs the command that [`Info::console`] describes.
    async fn console(
        _house: ArenaConfig<'_, Self>,
        _flags: &clap::ArgMatches,
    ) -> anyhow::Result<()> {
        unreachable!("the game has no console")
    }

    /// Runs a built-in bot as a program of its own.
    async fn run_bot(level: Level, args: Self::BotArgs) -> anyhow::Result<()>;
}
