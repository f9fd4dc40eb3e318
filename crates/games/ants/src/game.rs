//! The game's entry in the registry.

use botyard_core::{BuiltInBot, Level};
use botyard_referee::{
    ConnectMode, DevTools, FinalMessage, Game, GameInfo, HostMode, Hosting, ManualPage, Route,
    Wire, program_kits,
};
use schemars::{Schema, schema_for};

use crate::check::HiveCheck;
use crate::map::MAX_COLONIES;
use crate::wire::{Dialect, HiveRequest, client, discovery};
use crate::{Move, World};

const INFO: GameInfo = GameInfo {
    name: "ants",
    summary: "Colonies forage and fight, each ant seeing 5x5 cells. Bots speak TCP.",
    manual: &[ManualPage::File("ants.md")],
    players: 1..=MAX_COLONIES,
    bots: &[
        BuiltInBot::new(Level::Idle, "holds still"),
        BuiltInBot::new(Level::Random, "moves each ant at random"),
        BuiltInBot::new(Level::Greedy, "fetches the food that it sees"),
        BuiltInBot::new(
            Level::Champion,
            "remembers the map, shares out the piles, picks its fights, defends and raids",
        ),
    ],
    demo_bots: &[Level::Champion, Level::Champion, Level::Greedy, Level::Greedy],
    demo_seed: 2,
};

/// The game `ants`, which the all-at-once loop plays on the rules of [`World`].
pub fn game() -> Game {
    Game {
        wire: Wire {
            connect: ConnectMode::Register(discovery::serve),
            final_message: Some(FinalMessage { route: Route::ROOT, body: quit_request }),
            frame: |dialect, body| Dialect::named(dialect).request(body),
            schemas,
        },
        hosting: Some(Hosting {
            port: discovery::USUAL_PORT,
            invitation: "Register your hive with the discovery service at",
            round_entry: &[],
            mode: HostMode::Tables(discovery::serve),
        }),
        dev_tools: DevTools {
            kits: const { program_kits!("Hive.java") },
            check: &HiveCheck,
            bot_command: Some(client::COMMAND),
        },
        ..Game::all_at_once::<World>(INFO)
    }
}

fn quit_request(reason: &str) -> String {
    HiveRequest::Quit { reason: reason.to_owned() }.to_json()
}

fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        ("registration", schema_for!(discovery::RegisterCall)),
        ("request", schema_for!(HiveRequest)),
        ("moves", schema_for!(Vec<Move>)),
    ]
}
