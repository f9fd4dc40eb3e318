//! The built-in bots. They use only the aos API, so they load on the real aos too.

use botyard_core::{Level, Script};

/// The Lua source of a built-in bot.
pub fn built_in(level: Level) -> Script {
    let code = match level {
        Level::Idle => include_str!("idle.lua"),
        Level::Random => include_str!("random.lua"),
        Level::Greedy => include_str!("greedy.lua"),
        Level::Champion => include_str!("champion.lua"),
    };
    Script { file: format!("{level}.lua"), code: code.to_owned(), modules: Default::default() }
}
