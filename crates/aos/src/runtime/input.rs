//! What goes into a process: what it starts from, and all that happens to it afterwards.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Id, Message};

/// What a process starts from.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct VmConfig {
    pub id: Id,
    /// The seed of `math.random`.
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

/// One thing that happens to a process. The same inputs always rebuild the same state.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub enum VmInput {
    Message(Message),
    /// Code from the process's owner. Its errors name `file`.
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
        let call = format!("package.provide({}, {})", lua_literal(path), lua_literal(code));
        Self::eval(at, path, &call)
    }

    /// When the input happens, by the virtual clock.
    pub fn at(&self) -> u64 {
        match *self {
            Self::Message(Message { at, .. }) | Self::Eval { at, .. } => at,
        }
    }

    /// What the process is doing, in words that follow "while": `handling GameState`.
    pub fn describe(&self) -> String {
        match self {
            Self::Message(message) => format!("handling {}", message.content.describe()),
            Self::Eval { file, .. } => format!("loading {file}"),
        }
    }
}

/// Writes a text as a Lua string, with its quotes.
fn lua_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\0'..' ' => literal += &format!("\\{:03}", u32::from(character)),
            _ => literal.push(character),
        }
    }
    literal.push('"');
    literal
}
