//! The game `ao-effect`: a real-time brawl between Lua processes that exchange messages.
//! `docs/ao-effect.md` has the rules and the protocol.

mod bots;
mod check;
mod coaching;
mod console;
mod host;
mod map;
mod referee;
mod render;
mod rules;
mod settings;
mod standing;
mod wire;

use std::io::Write;
use std::time::Duration;

use botyard_core::{Recorder, Seed};
use botyard_link::Clock;
use botyard_referee::{
    ArenaConfig, ConnectMode, Console, Exchange, FileFlag, Game, Info, Level, Script, Seat,
};
use clap::{Args, FromArgMatches};
use schemars::{Schema, schema_for};
use tokio::net::TcpListener;

pub use map::Map;
use referee::Mailbox;
pub use rules::{Blast, Fighter, Input, Round, World};
pub use settings::Settings;

const NAME: &str = "ao-effect";

pub struct AoEffect;

#[derive(Debug, clap::Args)]
pub struct NoFlags {}

impl Game for AoEffect {
    type Rules = World;
    type BuiltIn = Script;
    type Contact = Mailbox;
    type BotArgs = NoFlags;

    const INFO: Info = Info {
        name: NAME,
        summary: "A real-time brawl on a 40x40 field. Bots are aos processes, in Lua.",
        manual: &[include_str!("../manual/ao-effect.md"), include_str!("../manual/lua.md")],
        players: 2..=map::MAX_PLAYERS,
        bots: [
            "stands still",
            "wanders, and now and then attacks the air",
            "chases the nearest player, and attacks it with all its energy",
            "follows the announcements, keeps its distance, and hits and runs",
        ],
        port: host::USUAL_PORT,
        step: "second",
        invitation: "Join with botyard aos NAME --connect",
        demo: (
            &[
                Level::Champion,
                Level::Champion,
                Level::Greedy,
                Level::Greedy,
                Level::Greedy,
                Level::Random,
            ],
            1,
        ),
        file_flags: &[FileFlag {
            name: "arena",
            help: "For ao-effect: a Lua script that replaces the field",
        }],
        console: Some(Console {
            command: "aos",
            about: "Open an aos prompt, with an ao-effect arena to play in",
            with_flags: console::Args::augment_args,
        }),
    };
    const CONNECT_MODE: ConnectMode<Mailbox> = ConnectMode::Scripts;

    fn schemas() -> Vec<(&'static str, Schema)> {
        vec![
            ("message", schema_for!(wire::Received)),
            ("answer", schema_for!(Vec<wire::ToSend>)),
            ("hello", schema_for!(wire::Hello)),
            ("welcome", schema_for!(wire::Welcome)),
        ]
    }

    fn startup(settings: &Settings) -> Duration {
        settings.startup.0
    }

    fn built_in(level: Level, _: &Settings, _: Seed) -> Script {
        bots::built_in(level)
    }

    async fn referee(
        game: &mut Recorder<World>,
        seats: &mut [Seat<Self>],
        clock: Clock,
    ) -> anyhow::Result<()> {
        referee::referee(game, seats, clock).await
    }

    fn transport(_: &Mailbox) -> String {
        "websocket".to_owned()
    }

    /// Each line is a frame's text.
    fn on_the_wire(_: &str, body: &str) -> Vec<u8> {
        body.into()
    }

    fn exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
        referee::rebuild_exchange(world, input, seat)
    }

    async fn hold_arena(house: ArenaConfig<'_, Self>, listener: TcpListener) -> anyhow::Result<()> {
        host::hold(house, listener).await
    }

    async fn console(house: ArenaConfig<'_, Self>, flags: &clap::ArgMatches) -> anyhow::Result<()> {
        console::run(house, console::Args::from_arg_matches(flags)?).await
    }

    /// A Lua bot needs no program around it, so this prints its source.
    async fn run_bot(level: Level, _: NoFlags) -> anyhow::Result<()> {
        Ok(std::io::stdout().write_all(bots::built_in(level).code.as_bytes())?)
    }
}
