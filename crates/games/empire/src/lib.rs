//! The game `empire`: towns, upgrades and armies on a graph, turn by turn. `docs/empire.md` has the
//! rules, and `docs/empire-protocol.md` the protocol.
//!
//! ```
//! use botyard_core::{Rules, Seed, Setup};
//! use botyard_empire::{Input, Settings, World, wire::Command};
//!
//! let map = r#"{"starts": ["A", "C"], "edges": [["A", "B"], ["B", "C"]]}"#.parse()?;
//! let mut world = World::start(&Setup { map, settings: Settings::default(), players: 2, seed: Seed(0) })?;
//! world.apply(&Input::Named)?;
//! world.apply(&Input::Named)?;
//!
//! let refusal = Command::BuyUpgrade { upgradeid: 2 }.judge(world.position(), world.turn());
//! assert_eq!(refusal.unwrap_err(), "upgrade 2 needs upgrade 1; buy that first");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod bots;
mod catalogue;
mod check;
mod client;
mod coaching;
mod graph;
mod lobby;
mod map;
mod referee;
mod render;
mod rules;
mod settings;
pub mod wire;

use std::convert::Infallible;
use std::time::Duration;

use botyard_core::{Recorder, Seed};
use botyard_link::http::Client;
use botyard_link::{Clock, NoReply};
use botyard_referee::{ConnectMode, Exchange, Game, Info, Level, Lobby, Seat};
use schemars::{Schema, schema_for};
use tokio::net::TcpListener;

pub use catalogue::{UnitType, Upgrade};
pub use graph::{Graph, Node, PerNode, UNREACHED};
pub use map::Map;
pub use rules::{Action, Fight, Input, Phase, Player, Position, Turn, Unit, World};
pub use settings::Settings;

pub struct Empire;

impl Game for Empire {
    type Rules = World;
    type BuiltIn = bots::Bot;
    type Contact = Client;
    type BotArgs = client::Args;

    const INFO: Info = Info {
        name: "empire",
        summary: "Towns, upgrades and armies on a graph, turn by turn. Bots serve HTTP.",
        manual: &[
            include_str!("../manual/empire.md"),
            include_str!("../manual/empire-protocol.md"),
        ],
        players: 2..=map::MAX_PLAYERS,
        bots: [
            "passes",
            "gives legal commands at random",
            "expands, and attacks what is near",
            "plans its economy, garrisons, and attacks on the odds with the reply in mind",
        ],
        port: lobby::USUAL_PORT,
        step: "round",
        invitation: "POST {\"port\":N,\"name\":\"…\"} to /join at",
        demo: (&[Level::Champion, Level::Champion, Level::Champion], 2),
        file_flags: &[],
        console: None,
    };
    const CONNECT_MODE: ConnectMode<Client> = ConnectMode::Serve(std::convert::identity);

    fn schemas() -> Vec<(&'static str, Schema)> {
        vec![
            ("round-0", schema_for!(wire::Greeting)),
            ("name", schema_for!(wire::Name)),
            ("turn", schema_for!(wire::TurnRequest)),
            ("command", schema_for!(wire::Command)),
            ("join", schema_for!(lobby::Join)),
        ]
    }

    fn startup(settings: &Settings) -> Duration {
        settings.startup.0
    }

    fn built_in(level: Level, _: &Settings, seed: Seed) -> bots::Bot {
        bots::built_in(level, seed)
    }

    async fn referee(
        game: &mut Recorder<World>,
        seats: &mut [Seat<Self>],
        clock: Clock,
    ) -> anyhow::Result<()> {
        referee::referee(game, seats, clock).await
    }

    fn final_message(_: &str) -> Option<String> {
        Some(wire::GAME_OVER.to_owned())
    }

    async fn send_final_message(mut client: Client, body: &str) -> Result<(), NoReply> {
        client.post(body).await.map(drop)
    }

    fn transport(client: &Client) -> String {
        client.url().to_string()
    }

    fn on_the_wire(transport: &str, body: &str) -> Vec<u8> {
        transport.parse().map_or(body.to_owned(), |url| Client::on_the_wire(&url, body)).into()
    }

    fn exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
        referee::rebuild_exchange(world, input, seat)
    }

    async fn admit(listener: TcpListener, lobby: &dyn Lobby<Client>) -> Infallible {
        lobby::serve(listener, lobby).await
    }

    async fn run_bot(level: Level, args: client::Args) -> anyhow::Result<()> {
        client::run(level, args).await
    }
}
