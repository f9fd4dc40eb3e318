//! Reading what `arena_script.lua` reports about an arena script.

use botyard_aos::{Id, Outgoing, VmOutput};
use botyard_core::text::excerpt;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::script_error::{MAX_STATE_DEPTH, ScriptProblem};
use crate::rules::{ScriptEffect, World, read_score};

/// What a script has done in one call, apart from sending messages.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct ScriptReport {
    /// The name of something that the lobby relies on, if the script has changed it.
    taken_over: Option<String>,
    /// Why `Players` cannot be written as JSON, if it cannot.
    bad_players: Option<String>,
    /// The names of its handlers. Only the report on its loading has them.
    pub handlers: Vec<String>,
    /// What it has done that is probably a mistake.
    pub warnings: Vec<String>,
    players: Value,
    /// Each player that has just gone from `Players`, with its score.
    last_scores: Vec<[String; 2]>,
    /// Each victim with its killer.
    eliminations: Vec<[String; 2]>,
    /// The entries of `Balances` that it has changed.
    balances: Vec<(Id, String)>,
    /// The health that the others have lost while a player's message was handled.
    pub damage: u32,
}

impl ScriptReport {
    /// Reads the output of the code that asks for a report.
    pub fn read(output: VmOutput) -> Result<Self, ScriptProblem> {
        let json = output.sent.first().and_then(|message| message.content.data.as_ref());
        let Some(json) = json else {
            return Err(ScriptProblem::BadPlayers(output.error.unwrap_or_default()));
        };
        let mut report: Self = serde_json::from_str(json)
            .map_err(|error| ScriptProblem::BadPlayers(error.to_string()))?;
        if let Some(cause) = report.bad_players.take() {
            return Err(ScriptProblem::BadPlayers(cause));
        }
        match report.taken_over.take() {
            Some(name) => Err(ScriptProblem::TookOver(name)),
            None => Ok(report),
        }
    }

    /// Each account whose balance the script has set, with that balance.
    pub fn balances(&self) -> Result<Vec<(Id, u64)>, ScriptProblem> {
        let read = |(id, text): &(Id, String)| match read_tokens(text.trim()) {
            Some(tokens) => Ok((*id, tokens)),
            None => Err(ScriptProblem::BadBalance(excerpt(text.as_bytes()))),
        };
        self.balances.iter().map(read).collect()
    }

    pub fn last_scores(&self) -> impl Iterator<Item = ScriptEffect> {
        self.last_scores.iter().filter_map(|[id, score]| {
            Some(ScriptEffect::Score(id.parse().ok()?, read_score(&score.as_str().into())?))
        })
    }

    pub fn eliminations(&self) -> impl Iterator<Item = ScriptEffect> {
        self.eliminations.iter().filter_map(|[victim, killer]| {
            Some(ScriptEffect::Eliminate(victim.parse().ok()?, killer.parse().ok()))
        })
    }

    /// The entries of `Players` that differ from the world's, with `null` for each that is gone.
    pub fn changed_players(self, world: &World) -> Result<Map<String, Value>, ScriptProblem> {
        let mut players = match self.players {
            Value::Object(players) => players,
            // An empty table is written as a list.
            Value::Array(list) if list.is_empty() => Map::new(),
            other => {
                let found = excerpt(other.to_string().as_bytes());
                return Err(ScriptProblem::BadPlayers(format!("it is {found}")));
            }
        };
        let round = world.round();
        let before = &round.scripted;
        let mut gone = Vec::from_iter(before.keys().map(String::as_str));
        // In the first call the world has no states yet, and a player may be gone already.
        if before.is_empty() {
            gone.extend(round.survivors().map(|fighter| fighter.id.as_str()));
        }
        gone.retain(|key| !players.contains_key(*key));
        players.retain(|key, state| before.get(key) != Some(state));
        if players.values().any(|state| depth(state) > MAX_STATE_DEPTH) {
            return Err(ScriptProblem::DeepState);
        }
        for key in gone {
            players.insert(key.to_owned(), Value::Null);
        }
        Ok(players)
    }
}

/// A fraction is rounded down, and a debt counts as 0.
fn read_tokens(text: &str) -> Option<u64> {
    if let Ok(tokens) = text.parse() {
        return Some(tokens);
    }
    let number: f64 = text.parse().ok()?;
    if number.is_finite() { Some(number as u64) } else { None }
}

/// How many lists and objects lie within each other.
fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

/// The effect of a message that the script sent. One whose target is no id has none.
pub fn effect_of(Outgoing { target, content }: Outgoing) -> Option<ScriptEffect> {
    if content.tag("Action") == Some("_Announce") {
        let event = content.tag("Event")?.to_owned();
        return Some(ScriptEffect::Announce(event, content.data?));
    }
    Some(ScriptEffect::Send(target.parse().ok()?, content))
}
