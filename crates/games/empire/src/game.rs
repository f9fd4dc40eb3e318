//! The game's entry in the registry.

use botyard_core::{BuiltInBot, Level};
use botyard_referee::{
    ConnectMode, DevTools, FinalMessage, Game, GameInfo, HostMode, Hosting, ManualPage, Route,
    Wire, program_kits,
};
use schemars::{Schema, schema_for};

use crate::World;
use crate::check::EmpireCheck;
use crate::map::MAX_PLAYERS;
use crate::wire::{Command, GAME_OVER, Greeting, Name, TurnRequest, client, lobby};

const INFO: GameInfo = GameInfo {
    name: "empire",
    summary: "Towns, upgrades and armies on a graph, turn by turn. Bots serve HTTP.",
    manual: &[ManualPage::File("empire.md"), ManualPage::File("empire-protocol.md")],
    players: 2..=MAX_PLAYERS,
    bots: &[
        BuiltInBot::new(Level::Idle, "passes"),
        BuiltInBot::new(Level::Random, "gives legal commands at random"),
        BuiltInBot::new(Level::Greedy, "expands, and attacks what is near"),
        BuiltInBot::new(
            Level::Champion,
            "plans its economy, garrisons, and attacks on the odds with the reply in mind",
        ),
    ],
    demo_bots: &[Level::Champion; 3],
    demo_seed: 2,
};

/// The game `empire`, which the turn-by-turn loop plays on the rules of [`World`].
pub fn game() -> Game {
    Game {
        wire: Wire {
            connect: ConnectMode::Http,
            final_message: Some(FinalMessage {
                route: Route::ROOT,
                body: |_| GAME_OVER.to_owned(),
            }),
            schemas,
            ..Wire::STDIO
        },
        hosting: Some(Hosting {
            port: lobby::USUAL_PORT,
            invitation: "POST {\"port\":N,\"name\":\"…\"} to /join at",
            round_entry: &[],
            mode: HostMode::Tables(lobby::serve),
        }),
        dev_tools: DevTools {
            kits: const { program_kits!("Empire.java") },
            check: &EmpireCheck,
            bot_command: Some(client::COMMAND),
        },
        ..Game::turn_by_turn::<World>(INFO)
    }
}

fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        ("round-0", schema_for!(Greeting)),
        ("name", schema_for!(Name)),
        ("turn", schema_for!(TurnRequest)),
        ("command", schema_for!(Command)),
        ("join", schema_for!(lobby::Join)),
    ]
}
