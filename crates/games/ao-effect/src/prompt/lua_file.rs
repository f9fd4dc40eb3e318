//! Reading the Lua files that the user loads.

use std::path::Path;

use botyard_core::{InputError, Script};

/// Reads a Lua file. The files beside it are its modules only if they make up one bot.
pub fn read_with_modules(path: &Path) -> Result<Script, InputError> {
    let script = botyard_bots::files::read_script_file(path)?;
    let folder = Path::new(".").join(path).with_file_name("");
    if !folder.join(botyard_bots::MANIFEST).exists() {
        return Ok(script);
    }
    botyard_bots::read_lua(&folder, &script.file, false).map_err(InputError::new)
}

/// Whether this code defines the function by which an arena script sets up its players.
pub fn is_arena_script(code: &str) -> bool {
    let defines = |name: &str| {
        code.contains(&format!("function {name}")) || code.contains(&format!("{name} = function"))
    };
    defines("playerInitState") || defines("PlayerInitState")
}
