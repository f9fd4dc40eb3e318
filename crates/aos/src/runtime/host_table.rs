//! The table through which the API's Lua reaches Rust. Its chunks also share their own work in it.

use mlua::{Function, Lua, LuaString, Table, Value};

use super::input::VmConfig;
use super::output::SharedOutbox;
use super::{heap, json, order, send, source, traceback};
use crate::message::RELAY;
use crate::{EPOCH, Id};

/// Lua collects when its heap has doubled, so a small heap would be marked every few messages.
const BALLAST_BYTES: usize = 512 << 10;

pub fn host_table(lua: &Lua, config: &VmConfig, outbox: &SharedOutbox) -> mlua::Result<Table> {
    let host = lua.create_table()?;
    let owner = Id::of_secret(config.id.as_str().as_bytes());
    host.set("id", config.id.as_str())?;
    host.set("owner", owner.as_str())?;
    host.set("relay", RELAY)?;
    host.set("seed", config.seed as i64)?;
    host.set("files", config.files.clone())?;
    host.set("epoch", EPOCH)?;
    host.set("ballast", lua.create_string(vec![0; BALLAST_BYTES])?)?;

    host.set("encode", lua.create_function(json::encode)?)?;
    host.set("decode", lua.create_function(json::decode)?)?;
    host.set("sorted_keys", lua.create_function(order::sorted_keys)?)?;
    host.set("first_key", lua.create_function(order::first_key)?)?;
    host.set("serial", lua.create_function(serial)?)?;
    host.set("parameters", lua.create_function(parameter_count)?)?;
    host.set("defined_at", lua.create_function(defined_at)?)?;
    host.set("place", lua.create_function(|lua, ()| Ok(source::running_line(lua)))?)?;
    host.set("stack_lines", lua.create_function(traceback::stack_lines)?)?;

    let print_outbox = outbox.clone();
    let print = lua.create_function(move |_, text: LuaString| {
        print_outbox.lock().print(&text.as_bytes());
        Ok(())
    })?;
    host.set("print", print)?;

    let post_outbox = outbox.clone();
    let post = lua.create_function(move |lua, (fields, reference): (Table, u64)| {
        send::post(lua, &post_outbox, &fields, reference)
    })?;
    host.set("post", post)?;
    Ok(host)
}

fn serial(_: &Lua, value: Value) -> mlua::Result<u64> {
    Ok(heap::serial(&value))
}

fn parameter_count(_: &Lua, function: Function) -> mlua::Result<u8> {
    Ok(function.info().num_params)
}

fn defined_at(_: &Lua, function: Function) -> mlua::Result<String> {
    Ok(source::defined_at(&function))
}
