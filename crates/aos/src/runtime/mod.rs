//! One Lua state with the aos API. The API is in `../lua`, and what must be quick or lie out of
//! Lua's reach is here.

pub(crate) mod budget;
mod heap;
mod json;
mod order;
mod outbox;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard};

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib, Table};
use serde::{Deserialize, Serialize};

use crate::message::{RELAY, block_height, message_id};
use crate::{EPOCH, Id, Message, Outgoing};

/// Starts the names of the API's own chunks, whose lines mean nothing to a bot's author.
const OWN_CHUNK: &str = "=[aos] ";
const API: [(&str, &str); 7] = [
    ("compat", include_str!("../lua/compat.lua")),
    ("order", include_str!("../lua/order.lua")),
    ("standard", include_str!("../lua/standard.lua")),
    ("pretty", include_str!("../lua/pretty.lua")),
    ("utils", include_str!("../lua/utils.lua")),
    ("handlers", include_str!("../lua/handlers.lua")),
    ("process", include_str!("../lua/process.lua")),
];

/// What a process starts from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct VmConfig {
    pub id: Id,
    pub seed: u64,
    /// Globals that hold text, such as `Name`.
    pub globals: BTreeMap<String, String>,
    /// The sources that `require` can load, by their paths.
    pub files: BTreeMap<String, String>,
}

impl VmConfig {
    pub fn new(id: Id, seed: u64) -> Self {
        Self { id, seed, globals: BTreeMap::new(), files: BTreeMap::new() }
    }
}

/// All that ever happens to a process. The same ones always rebuild the same state.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum VmInput {
    Message(Message),
    /// Code from its owner. Errors name `file`.
    Eval {
        at: u64,
        file: String,
        code: String,
    },
}

impl VmInput {
    pub fn eval(at: u64, file: &str, code: &str) -> Self {
        Self::Eval { at, file: file.to_owned(), code: code.to_owned() }
    }

    /// Gives `require` a file, or a new text for one that it has loaded.
    pub fn module(at: u64, path: &str, code: &str) -> Self {
        let literal = |text: &str| {
            String::from_iter(text.chars().map(|it| match it {
                '"' | '\\' | '\0'..' ' => format!("\\{:03}", it as u32),
                _ => it.to_string(),
            }))
        };
        Self::eval(
            at,
            path,
            &format!(r#"package.provide("{}", "{}")"#, literal(path), literal(code)),
        )
    }

    pub fn at(&self) -> u64 {
        match *self {
            Self::Message(Message { at, .. }) | Self::Eval { at, .. } => at,
        }
    }

    /// Follows "while": `handling GameState`.
    pub fn describe(&self) -> String {
        match self {
            Self::Message(message) => format!("handling {}", message.content.describe()),
            Self::Eval { file, .. } => format!("loading {file}"),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct VmOutput {
    /// Empty after an error.
    pub sent: Vec<Outgoing>,
    pub printed: String,
    /// With its file and line.
    pub error: Option<String>,
}

/// The reaction in the making. Another thread may need it when a budget runs out.
#[derive(Clone, Default)]
pub(crate) struct Draft(Arc<Mutex<outbox::Outbox>>);

impl Draft {
    fn lock(&self) -> MutexGuard<'_, outbox::Outbox> {
        self.0.lock().expect("nothing panics while it holds the lock")
    }

    pub fn take(&self) -> VmOutput {
        std::mem::take(&mut *self.lock()).reaction
    }
}

pub struct Vm {
    lua: Lua,
    deliver: Function,
    evaluate: Function,
    draft: Draft,
}

impl Vm {
    /// With no budgets, for Botyard's own Lua. Anyone else's belongs in a [`crate::Child`].
    pub fn trusted(birth: &VmConfig) -> Self {
        Self::new(birth, Draft::default(), false).expect("the API loads")
    }

    /// Only one can be guarded in a program, which ends when that one goes over a budget.
    pub(crate) fn new(birth: &VmConfig, draft: Draft, is_guarded: bool) -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::new())?;
        if is_guarded {
            heap::watch(&lua);
            budget::count_instructions(&lua)?;
        }
        let libraries = [StdLib::COROUTINE, StdLib::STRING, StdLib::UTF8, StdLib::MATH, StdLib::OS];
        lua.load_std_libs(libraries.into_iter().fold(StdLib::TABLE, |all, one| all | one))?;
        let host = host_table(&lua, birth, &draft)?;
        for (name, source) in API {
            lua.load(source).set_name(format!("{OWN_CHUNK}{name}")).call::<()>(&host)?;
        }
        for (name, value) in &birth.globals {
            lua.globals().set(&**name, &**value)?;
        }
        Ok(Self { deliver: host.get("deliver")?, evaluate: host.get("evaluate")?, lua, draft })
    }

    pub fn react(&mut self, stimulus: &VmInput) -> VmOutput {
        let outcome = match stimulus {
            VmInput::Message(message) => self.deliver(message),
            VmInput::Eval { at, file, code } => self.evaluate.call((*at, &**file, &**code)),
        };
        let mut reaction = self.draft.take();
        reaction.error = match outcome {
            Ok(error) => error.map(|text: LuaString| outbox::clipped(&text.as_bytes())),
            Err(error) => Some(outbox::clipped(error.to_string().as_bytes())),
        };
        if reaction.error.is_some() {
            reaction.sent.clear();
        }
        reaction
    }

    fn deliver(
        &self,
        Message { number, at, from, content, .. }: &Message,
    ) -> mlua::Result<Option<LuaString>> {
        /// About what Lua needs for a tag, beyond its text.
        const BYTES_A_TAG: usize = 256;
        let (id, data) = (message_id(*number), content.data.as_deref().unwrap_or(" "));
        let (tags, mut size) =
            (self.lua.create_table_with_capacity(0, content.tags.len())?, data.len());
        for (name, value) in &content.tags {
            tags.raw_set(&**name, &**value)?;
            size += BYTES_A_TAG + name.len() + value.len();
        }
        self.deliver.call((*at, size, block_height(*at), id, from.as_str(), data, tags))
    }
}

/// What the API's chunks get, and share among themselves.
fn host_table(lua: &Lua, birth: &VmConfig, draft: &Draft) -> mlua::Result<Table> {
    let host = lua.create_table()?;
    host.set("id", birth.id.as_str())?;
    host.set("owner", Id::of_secret(birth.id.as_str().as_bytes()).as_str())?;
    host.set("relay", RELAY)?;
    host.set("seed", birth.seed as i64)?;
    host.set("files", birth.files.clone())?;
    host.set("epoch", EPOCH)?;
    // Lua collects when its heap has doubled, so a small one would be marked every few messages.
    host.set("ballast", lua.create_string(vec![0; 512 << 10])?)?;
    host.set("encode", lua.create_function(json::encode)?)?;
    host.set("decode", lua.create_function(json::decode)?)?;
    host.set("sorted_keys", lua.create_function(order::sorted_keys)?)?;
    host.set("first_key", lua.create_function(order::first_key)?)?;
    host.set("serial", lua.create_function(|_, value: mlua::Value| Ok(heap::serial(&value)))?)?;
    host.set("parameters", lua.create_function(|_, it: Function| Ok(it.info().num_params))?)?;
    host.set("defined_at", lua.create_function(|_, it: Function| Ok(defined_at(&it)))?)?;
    host.set("place", lua.create_function(|lua, ()| Ok(place(lua)))?)?;
    let (printing, sending) = (draft.clone(), draft.clone());
    host.set(
        "print",
        lua.create_function(move |_, text: LuaString| {
            printing.lock().print(&text.as_bytes());
            Ok(())
        })?,
    )?;
    host.set(
        "post",
        lua.create_function(move |lua, arguments| outbox::post(lua, &sending, arguments))?,
    )?;
    Ok(host)
}

/// The innermost line of the bot's own code that is running: `bot.lua:12`.
fn place(lua: &Lua) -> Option<String> {
    let frames = (0..50).map_while(|level| {
        lua.inspect_stack(level, |frame| {
            let (source, line) = (frame.source(), frame.current_line()?);
            let is_own = source.source?.starts_with(OWN_CHUNK);
            source.short_src.filter(|_| !is_own).map(|file| format!("{file}:{line}"))
        })
    });
    frames.flatten().next()
}

/// As the start of an error.
fn defined_at(function: &Function) -> String {
    let info = function.info();
    format!("{}:{}: ", info.short_src.unwrap_or_default(), info.line_defined.unwrap_or(0))
}

/// Whether typed code needs more lines, such as a table's closing brace.
pub fn is_unfinished(code: &str) -> bool {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).expect("no library is asked for");
    let readings = [format!("return {code}"), code.to_owned()];
    let parsed = readings.map(|it| lua.load(it).set_mode(ChunkMode::Text).into_function());
    parsed.iter().all(Result::is_err)
        && parsed
            .iter()
            .any(|it| matches!(it, Err(mlua::Error::SyntaxError { incomplete_input: true, .. })))
}
