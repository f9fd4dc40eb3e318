//! Questions about Lua's source and errors: where code is, whether it is whole, what it lacks.

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, StdLib};

/// Starts the names of the API's own chunks, whose lines mean nothing to a bot's author.
pub const API_CHUNK_PREFIX: &str = "=[aos] ";
/// How far up the stack to look for the bot's own code.
const MAX_STACK_LEVELS: usize = 50;

/// The innermost line of the bot's own code that is running: `bot.lua:12`.
pub fn running_line(lua: &Lua) -> Option<String> {
    for level in 0..MAX_STACK_LEVELS {
        let place = lua.inspect_stack(level, |frame| {
            let line = frame.current_line()?;
            let chunk = frame.source();
            if chunk.source?.starts_with(API_CHUNK_PREFIX) {
                return None;
            }
            Some(format!("{}:{line}", chunk.short_src?))
        })?;
        if place.is_some() {
            return place;
        }
    }
    None
}

/// Where a function is defined, written as the start of an error: `bot.lua:12: `.
pub fn defined_at(function: &Function) -> String {
    let info = function.info();
    let file = info.short_src.unwrap_or_default();
    let line = info.line_defined.unwrap_or(0);
    format!("{file}:{line}: ")
}

/// Whether typed code needs more lines, such as a table's closing brace.
pub fn is_unfinished(code: &str) -> bool {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).expect("no library is asked for");
    let as_expression = format!("return {code}");
    let mut is_incomplete = false;
    for chunk in [as_expression.as_str(), code] {
        match lua.load(chunk).set_mode(ChunkMode::Text).into_function() {
            Ok(_) => return false,
            Err(mlua::Error::SyntaxError { incomplete_input: true, .. }) => is_incomplete = true,
            Err(_) => {}
        }
    }
    is_incomplete
}

/// The module that `require` did not find, if that is what this Lua error says.
pub fn missing_module(error: &str) -> Option<&str> {
    let (_, rest) = error.split_once("module '")?;
    let (name, _) = rest.split_once("' not found")?;
    Some(name)
}
