//! The game `ants`: colonies forage and fight, each ant seeing 5x5 cells. `docs/ants.md` has the
//! rules and the protocol.
//!
//! ```
//! use botyard_ants::{Move, Order, Orders, Settings, World};
//! use botyard_core::{Rules, Seed, Setup};
//!
//! let settings = Settings { start_ants: 1, ..Settings::default() };
//! let mut world = World::start(&Setup { map: "A2".parse()?, settings, players: 1, seed: Seed(0) })?;
//! for step in [Move::E, Move::W] {
//!     world.apply(&Orders(vec![Order::Moves(vec![step])]))?;
//! }
//! assert_eq!(world.placings()[0].score, 1);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bots;
mod check;
mod client;
mod coaching;
mod discovery;
mod grid;
mod map;
mod referee;
mod render;
mod rules;
mod settings;
pub mod wire;

use std::convert::Infallible;
use std::time::Duration;

use botyard_core::{Recorder, Seed};
use botyard_link::{Clock, NoReply};
use botyard_referee::{ConnectMode, Exchange, Game, Info, Level, Lobby, Seat};
use schemars::{Schema, schema_for};
use tokio::net::TcpListener;

pub use grid::{Cell, Grid, Move, UNREACHED};
pub use map::{Map, Terrain};
pub use rules::{Ant, Colony, Fate, Order, Orders, World};
pub use settings::Settings;
use wire::{Dialect, Endpoint, Request};

pub struct Ants;

impl Game for Ants {
    type Rules = World;
    type BuiltIn = Box<dyn bots::Hive>;
    type Contact = Endpoint;
    type BotArgs = client::Args;

    const INFO: Info = Info {
        name: "ants",
        summary: "Colonies forage and fight, each ant seeing 5x5 cells. Bots speak TCP.",
        manual: &[include_str!("../manual/ants.md")],
        players: 1..=map::MAX_COLONIES,
        bots: [
            "holds still",
            "moves each ant at random",
            "fetches the food that it sees",
            "remembers the map, shares out the piles, picks its fights, defends and raids",
        ],
        port: discovery::USUAL_PORT,
        step: "round",
        invitation: "Register your hive with the discovery service at",
        demo: (&[Level::Champion, Level::Champion, Level::Greedy, Level::Greedy], 2),
        file_flags: &[],
        console: None,
    };
    const CONNECT_MODE: ConnectMode<Endpoint> = ConnectMode::Register;

    fn schemas() -> Vec<(&'static str, Schema)> {
        vec![
            ("registration", schema_for!(discovery::Registration)),
            ("request", schema_for!(Request)),
            ("moves", schema_for!(Vec<Move>)),
        ]
    }

    fn startup(settings: &Settings) -> Duration {
        settings.startup.0
    }

    fn built_in(level: Level, settings: &Settings, seed: Seed) -> Self::BuiltIn {
        bots::built_in(level, settings, seed)
    }

    async fn referee(
        game: &mut Recorder<World>,
        seats: &mut [Seat<Self>],
        clock: Clock,
    ) -> anyhow::Result<()> {
        referee::referee(game, seats, clock).await
    }

    fn final_message(reason: &str) -> Option<String> {
        Some(Request::Quit { reason: reason.to_owned() }.to_json())
    }

    async fn send_final_message(hive: Endpoint, body: &str) -> Result<(), NoReply> {
        hive.exchange(body).await.map(drop)
    }

    fn transport(hive: &Endpoint) -> String {
        hive.dialect.name().to_owned()
    }

    fn on_the_wire(transport: &str, body: &str) -> Vec<u8> {
        let framed = transport == Dialect::Framed.name();
        if framed { Dialect::Framed } else { Dialect::Bare }.request(body)
    }

    fn exchange(world: &World, orders: &Orders, seat: usize) -> Option<Exchange> {
        referee::rebuild_exchange(world, orders, seat)
    }

    async fn admit(listener: TcpListener, lobby: &dyn Lobby<Endpoint>) -> Infallible {
        discovery::serve(listener, lobby).await
    }

    async fn run_bot(level: Level, args: client::Args) -> anyhow::Result<()> {
        client::run(level, args).await
    }
}
