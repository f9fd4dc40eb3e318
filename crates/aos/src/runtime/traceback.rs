//! The lines of `debug.traceback`. Lua's own looks names up in hash order, which differs by run.

use mlua::Lua;
use mlua::debug::Debug;

use super::source::API_CHUNK_PREFIX;

/// How many calls are looked at, so that a traceback costs little however deep the stack is.
const MAX_LEVELS: usize = 30;

/// A line for each call from this level of the stack outwards, apart from those of the API.
pub fn stack_lines(lua: &Lua, first_level: usize) -> mlua::Result<String> {
    let mut lines = String::new();
    for level in first_level..first_level + MAX_LEVELS {
        let Some(line) = lua.inspect_stack(level, describe_call) else { return Ok(lines) };
        lines.extend(line);
    }
    Ok(lines + "\n\t...")
}

fn describe_call(call: &Debug) -> Option<String> {
    let line = call.current_line()?;
    let chunk = call.source();
    if chunk.source?.starts_with(API_CHUNK_PREFIX) {
        return None;
    }
    let file = chunk.short_src?;
    let function = match call.names().name {
        _ if chunk.what == "main" => "main chunk".to_owned(),
        Some(name) => format!("function '{name}'"),
        None => format!("function <{file}:{}>", chunk.line_defined?),
    };
    Some(format!("\n\t{file}:{line}: in {function}"))
}
