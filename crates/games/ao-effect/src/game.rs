//! The game's entry in the registry.

use std::io::Write;

use botyard_core::{BuiltInBot, Level};
use botyard_referee::client::BotCommand;
use botyard_referee::{
    Arena, ConnectMode, DevTools, FileFlag, Game, GameInfo, HostMode, Hosting, Kit, ManualPage,
    Prompt, Wire, kit_files,
};
use schemars::{Schema, schema_for};

use crate::check::AoCheck;
use crate::map::MAX_PLAYERS;
use crate::referee::EventLoop;
use crate::{bots, host, prompt, visit, wire};

const INFO: GameInfo = GameInfo {
    name: wire::GAME_NAME,
    summary: "A real-time brawl on a 40x40 field. Bots are aos processes, in Lua.",
    manual: &[ManualPage::File("ao-effect.md"), ManualPage::File("lua.md")],
    players: 2..=MAX_PLAYERS,
    bots: &[
        BuiltInBot::new(Level::Idle, "stands still"),
        BuiltInBot::new(Level::Random, "wanders, and now and then attacks the air"),
        BuiltInBot::new(
            Level::Greedy,
            "chases the nearest player, and attacks it with all its energy",
        ),
        BuiltInBot::new(
            Level::Champion,
            "follows the announcements, keeps its distance, and hits and runs",
        ),
    ],
    demo_bots: &[
        Level::Champion,
        Level::Champion,
        Level::Greedy,
        Level::Greedy,
        Level::Greedy,
        Level::Random,
    ],
    demo_seed: 1,
};

const KITS: &[Kit] = &[
    Kit {
        language: "lua",
        files: kit_files!("lua", "", ["main.lua", "strategy.lua"]),
        support: &[],
        commands: r#"lua = "main.lua""#,
        join: "botyard aos my-bot --load main.lua --connect HOST:PORT",
        join_on_windows: None,
    },
    Kit::python(kit_files!("python", "", ["main.py", "strategy.py", "websocket_client.py"])),
];

/// A Lua bot needs no program around it, so `botyard bot ao-effect` prints its source.
const BOT_COMMAND: BotCommand = BotCommand {
    with_flags: |command| command,
    run: |level, _| {
        let source = bots::built_in(level).code;
        Ok(std::io::stdout().write_all(source.as_bytes())?)
    },
};

/// The game `ao-effect`, which has an event loop of its own.
pub fn game() -> Game {
    Game {
        wire: Wire { connect: ConnectMode::Lua, schemas, ..Wire::STDIO },
        hosting: Some(Hosting {
            port: wire::DEFAULT_PORT,
            invitation: "Join with botyard aos NAME --connect",
            round_entry: &[
                r#"Send({Target=Game, Action="Register"})"#,
                r#"Send({Target=Game, Action="RequestTokens"})"#,
                r#"Send({Target=Game, Action="Transfer", Recipient=Game, Quantity="1000"})"#,
            ],
            mode: HostMode::Arena(Arena {
                run: |config, callers| Box::pin(host::run_arena(config, callers)),
                visit: |visit| Box::pin(visit::visit_arena(visit)),
                id_of_key: visit::id_of_key,
            }),
        }),
        prompt: Some(Prompt {
            command: "aos",
            about: "Open an aos prompt, with an ao-effect arena to play in",
            with_flags: <prompt::PromptFlags as clap::Args>::augment_args,
            run: |config, flags| Box::pin(prompt::run_with_flags(config, flags)),
        }),
        file_flags: &[FileFlag {
            name: "arena",
            help: "For ao-effect: a Lua script that replaces the field",
        }],
        dev_tools: DevTools { kits: KITS, check: &AoCheck, bot_command: Some(BOT_COMMAND) },
        ..Game::with_referee::<EventLoop>(INFO)
    }
}

fn schemas() -> Vec<(&'static str, Schema)> {
    vec![
        ("message", schema_for!(wire::Received)),
        ("answer", schema_for!(Vec<wire::ToSend>)),
        ("hello", schema_for!(wire::Hello)),
        ("welcome", schema_for!(wire::Welcome)),
    ]
}
