//! Runs an arena script. What it does goes into the replay, so verifying one runs no Lua.

use std::collections::BTreeSet;

use botyard_aos::{Child, EPOCH, Message, Outgoing, VmConfig, VmInput, VmOutput, VmOutputs};
use botyard_core::text::{printable, without_colours};
use botyard_core::{Fault, InputError, Rng, Seed};
use botyard_link::Log;
use botyard_referee::MatchError;
use serde_json::{Map, Value};

use crate::rules::{ARENA, ScriptCall, ScriptEffect, ScriptOutput, World};
use crate::settings::{Settings, millis};

/// The file name under which Botyard's own Lua runs beside the script.
const SUPPORT_FILE: &str = "[arena]";
const MAX_ERRORS_SHOWN: usize = 10;
/// With the participants' share, this keeps a round's replay within its limit.
const MAX_RECORDED_BYTES: usize = 64 << 20;

/// The user's script that replaces the field, running in a child.
pub struct ArenaScript {
    child: Child,
    file: String,
    log: Log,
    errors_shown: BTreeSet<String>,
    /// The bytes that its outputs in this round take in the replay.
    recorded_bytes: usize,
}

/// Why an arena script cannot go on, which calls the match off.
#[derive(Debug, thiserror::Error)]
pub enum ArenaScriptError {
    /// Its process has ended, as it does when it goes over a budget.
    #[error("the arena script {file} failed: {fault}")]
    Ended { file: String, fault: Fault },
    #[error(
        "the arena script {file} failed: Players must be a table that JSON can hold: {lua_error}"
    )]
    BadPlayers { file: String, lua_error: String },
    #[error(
        "the arena script {file} did more than a replay can hold ({} MiB)",
        MAX_RECORDED_BYTES >> 20
    )]
    TooMuchOutput { file: String },
}

impl From<ArenaScriptError> for MatchError {
    fn from(error: ArenaScriptError) -> Self {
        Self::game(error)
    }
}

/// What `_Arena.report` sends after each call.
struct ScriptReport {
    players: Map<String, Value>,
    eliminations: Vec<ScriptEffect>,
}

impl ArenaScript {
    /// Starts and loads the settings' arena script, if they have one.
    pub async fn start(settings: &Settings, seed: Seed) -> Result<Option<Self>, MatchError> {
        let Some(script) = &settings.arena else { return Ok(None) };
        let script_seed = Rng::new(seed, "script").below(usize::MAX) as u64;
        let child = Child::start(&VmConfig::new(ARENA, script_seed)).await;
        let mut child =
            child.map_err(|error| MatchError::machine("cannot start the arena script", error))?;
        let code = [
            VmInput::eval(0, SUPPORT_FILE, include_str!("arena_script.lua")),
            VmInput::eval(0, &script.file, &script.code),
        ];
        let VmOutputs { outputs, fault } = child.handle(&code).await;
        let failure = match fault {
            Some(fault) => Some(fault.to_string()),
            None => outputs.into_iter().find_map(|output| output.error),
        };
        if let Some(cause) = failure {
            return Err(InputError::new(format!("the arena script did not load: {cause}")).into());
        }
        Ok(Some(Self {
            child,
            file: script.file.clone(),
            log: Log::new("arena"),
            errors_shown: BTreeSet::new(),
            recorded_bytes: 0,
        }))
    }

    /// Runs the script for a call that the world awaits, and gives all that it did.
    pub async fn answer(
        &mut self,
        world: &World,
        call: &ScriptCall,
    ) -> Result<ScriptOutput, ArenaScriptError> {
        let VmOutputs { mut outputs, fault } = self.child.handle(&inputs_for(world, call)).await;
        if let Some(fault) = fault {
            return Err(ArenaScriptError::Ended { file: self.file.clone(), fault });
        }
        let last_output = outputs.pop().unwrap_or_default();
        let Some(report) = read_report(&last_output) else {
            let lua_error = last_output.error.unwrap_or_default();
            return Err(ArenaScriptError::BadPlayers { file: self.file.clone(), lua_error });
        };
        let mut effects = Vec::new();
        for output in outputs {
            self.log.write(without_colours(&output.printed).as_bytes());
            effects.extend(output.sent.into_iter().filter_map(effect_of));
            if let Some(error) = output.error {
                self.show_error(error);
            }
        }
        // The log is only echoed, and no replay keeps it.
        self.log.take_entries();
        effects.extend(report.eliminations);
        let output = ScriptOutput { players: changed_players(world, report.players), effects };

        if *call == ScriptCall::Start {
            self.recorded_bytes = 0;
        }
        self.recorded_bytes += serde_json::to_vec(&output).expect("an output is JSON").len();
        if self.recorded_bytes > MAX_RECORDED_BYTES {
            return Err(ArenaScriptError::TooMuchOutput { file: self.file.clone() });
        }
        Ok(output)
    }

    fn show_error(&mut self, error: String) {
        if self.errors_shown.len() < MAX_ERRORS_SHOWN && !self.errors_shown.contains(&error) {
            tracing::warn!("error in the arena script: {}", printable(&error));
            self.errors_shown.insert(error);
        }
    }
}

/// The inputs that make up a call. The last one asks for the report.
fn inputs_for(world: &World, call: &ScriptCall) -> Vec<VmInput> {
    let at = world.arena_time();
    let round = world.round();
    let now = EPOCH + at - at % millis(world.settings().clock_step);
    let code = if *call == ScriptCall::Start {
        format!("_Arena.start({now}, [==[{}]==])", round.players_to_json())
    } else {
        let out = round.fighters.iter().filter(|fighter| !fighter.is_standing());
        let arguments = String::from_iter(out.map(|fighter| format!(", '{}'", fighter.id)));
        format!("_Arena.tick({now}{arguments})")
    };
    let mut inputs = vec![VmInput::eval(at, SUPPORT_FILE, &code)];
    if let ScriptCall::Act(request) = call {
        inputs.push(VmInput::Message(Message { at, ..request.clone() }));
    }
    inputs.push(VmInput::eval(at, SUPPORT_FILE, "_Arena.report()"));
    inputs
}

fn read_report(output: &VmOutput) -> Option<ScriptReport> {
    let json = output.sent.first()?.content.data.as_ref()?;
    let (players, pairs): (Value, Vec<[String; 2]>) = serde_json::from_str(json).ok()?;
    let players = match players {
        Value::Object(players) => players,
        // An empty table is written as a list.
        Value::Array(list) if list.is_empty() => Map::new(),
        _ => return None,
    };
    let mut eliminations = Vec::new();
    for [victim, killer] in pairs {
        if let Ok(victim) = victim.parse() {
            eliminations.push(ScriptEffect::Eliminate(victim, killer.parse().ok()));
        }
    }
    Some(ScriptReport { players, eliminations })
}

/// The effect of a message that the script sent. One whose target is no id has none.
fn effect_of(Outgoing { target, content }: Outgoing) -> Option<ScriptEffect> {
    if content.tag("Action") == Some("_Announce") {
        let event = content.tag("Event")?.to_owned();
        return Some(ScriptEffect::Announce(event, content.data?));
    }
    Some(ScriptEffect::Send(target.parse().ok()?, content))
}

/// The entries of `Players` that differ from the world's, with `null` for each that is gone.
fn changed_players(world: &World, mut players: Map<String, Value>) -> Map<String, Value> {
    let before = &world.round().scripted;
    let gone = Vec::from_iter(before.keys().filter(|key| !players.contains_key(*key)));
    players.retain(|key, state| before.get(key) != Some(state));
    for key in gone {
        players.insert(key.clone(), Value::Null);
    }
    players
}
