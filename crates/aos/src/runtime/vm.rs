//! Starting a Lua state, and handing it its inputs.

use botyard_core::text::shorten;
use mlua::{Function, Lua, LuaOptions, LuaString, StdLib};

use super::host_table::host_table;
use super::input::{VmConfig, VmInput};
use super::output::{SharedOutbox, VmOutput};
use super::source::API_CHUNK_PREFIX;
use super::{budget, heap};
use crate::Message;
use crate::message::{block_height, message_id};

/// The name and the source of each chunk of the API, in the order in which they load.
const API: [(&str, &str); 8] = [
    ("compat", include_str!("../lua/compat.lua")),
    ("date", include_str!("../lua/date.lua")),
    ("order", include_str!("../lua/order.lua")),
    ("standard", include_str!("../lua/standard.lua")),
    ("pretty", include_str!("../lua/pretty.lua")),
    ("utils", include_str!("../lua/utils.lua")),
    ("handlers", include_str!("../lua/handlers.lua")),
    ("process", include_str!("../lua/process.lua")),
];
/// About the memory that Lua needs for a tag, beyond its text.
const BYTES_PER_TAG: usize = 256;
const MAX_ERROR_CHARS: usize = 1000;

/// A Lua process with the aos API, which runs in this program.
///
/// ```
/// use botyard_aos::{Id, Vm, VmConfig, VmInput};
///
/// let mut vm = Vm::trusted(&VmConfig::new(Id::of_secret(b"example"), 7));
/// let typed = VmInput::eval(0, "aos", r#"Send({ Target = ao.id, Action = "Ping" }).output"#);
/// let output = vm.handle(&typed);
/// assert_eq!(output.printed, "Message added to outbox\n");
/// assert_eq!(output.sent[0].content.tag("Action"), Some("Ping"));
/// ```
pub struct Vm {
    lua: Lua,
    /// The API's function that passes a message to the handlers.
    deliver: Function,
    /// The API's function that runs the owner's code.
    evaluate: Function,
    outbox: SharedOutbox,
}

impl Vm {
    /// Starts one with no budgets, for Botyard's own Lua. Other Lua belongs in a [`crate::Child`].
    pub fn trusted(config: &VmConfig) -> Self {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::new()).expect("no library is asked for");
        Self::load_api(lua, config, SharedOutbox::default()).expect("the API loads")
    }

    /// Starts one with budgets. A program can have only one, and ends when that goes over a budget.
    pub(crate) fn guarded(config: &VmConfig, outbox: SharedOutbox) -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::NONE, LuaOptions::new())?;
        heap::watch(&lua);
        budget::count_instructions(&lua)?;
        Self::load_api(lua, config, outbox)
    }

    fn load_api(lua: Lua, config: &VmConfig, outbox: SharedOutbox) -> mlua::Result<Self> {
        let libraries = StdLib::TABLE
            | StdLib::COROUTINE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::MATH
            | StdLib::OS;
        lua.load_std_libs(libraries)?;
        let host = host_table(&lua, config, &outbox)?;
        for (name, source) in API {
            let chunk = lua.load(source).set_name(format!("{API_CHUNK_PREFIX}{name}"));
            chunk.call::<()>(&host)?;
        }
        for (name, value) in &config.globals {
            lua.globals().set(name.as_str(), value.as_str())?;
        }
        let deliver = host.get("deliver")?;
        let evaluate = host.get("evaluate")?;
        Ok(Self { lua, deliver, evaluate, outbox })
    }

    /// Passes a message to the handlers, or runs the owner's code.
    pub fn handle(&mut self, input: &VmInput) -> VmOutput {
        let outcome = match input {
            VmInput::Message(message) => self.deliver(message),
            VmInput::Eval { at, file, code } => {
                self.evaluate.call((*at, file.as_str(), code.as_str()))
            }
        };
        let mut output = self.outbox.take();
        output.error = match outcome {
            Ok(None) => None,
            Ok(Some(error)) => Some(shorten_error(&error.as_bytes())),
            Err(error) => Some(shorten_error(error.to_string().as_bytes())),
        };
        if output.error.is_some() {
            output.sent.clear();
        }
        output
    }

    /// Gives the text of the handler's error, if there was one.
    fn deliver(&self, message: &Message) -> mlua::Result<Option<LuaString>> {
        let Message { number, at, from, content, .. } = message;
        let data = content.data.as_deref().unwrap_or(" ");
        let tags = self.lua.create_table_with_capacity(0, content.tags.len())?;
        let mut size = data.len();
        for (name, value) in &content.tags {
            tags.raw_set(name.as_str(), value.as_str())?;
            size += BYTES_PER_TAG + name.len() + value.len();
        }
        let id = message_id(*number);
        self.deliver.call((*at, size, block_height(*at), id, from.as_str(), data, tags))
    }
}

fn shorten_error(error: &[u8]) -> String {
    // A character takes at most four bytes.
    let start = &error[..error.len().min(4 * MAX_ERROR_CHARS)];
    shorten(&String::from_utf8_lossy(start), MAX_ERROR_CHARS)
}
