//! What the referee sends.

use std::borrow::Cow;

use botyard_core::settings::DurationSetting;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::catalogue::{UnitType, Upgrade};
use crate::{Observation, Unit};

/// The body of the final message.
pub const GAME_OVER: &str = r#""gameover""#;

/// Round 0. The answer is a name.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Greeting {
    /// The bot's player id, from 1.
    pub yourid: u32,
    /// Whole seconds for one reply.
    pub timeout: u32,
    /// Whole seconds for all the replies of one turn.
    pub round_length: u32,
    pub available_units: Vec<UnitType>,
    pub available_upgrades: Vec<Upgrade>,
}

/// One request of a turn. The answer is a command.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct TurnRequest<'a> {
    pub round_number: u32,
    /// Every player, also those that are out.
    pub player_info: Vec<PlayerInfo<'a>>,
    /// In round 1 only: each edge, in both directions.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Vec<[Cow<'a, str>; 2]>>,
    /// Each as `[id, type, node, player]`.
    pub units: Vec<(String, u32, Cow<'a, str>, u32)>,
    /// Each as `[node, player]`.
    pub towns: Vec<(Cow<'a, str>, u32)>,
    /// Each as `[node, player]`.
    pub territories: Vec<(Cow<'a, str>, u32)>,
    /// `OK`, or `ERROR: ` and the reason. A turn's first request has none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub last_command_status: Option<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct PlayerInfo<'a> {
    pub playerid: u32,
    pub money: u32,
    pub upgrades: Cow<'a, [u32]>,
}

/// The body for a seat whose turn it is, or for any seat in round 0.
pub fn request_body(observation: &Observation<'_>) -> String {
    let json = if observation.is_greeting() {
        serde_json::to_string(&greeting(observation))
    } else {
        serde_json::to_string(&turn_request(observation))
    };
    json.expect("a request is JSON")
}

fn player_id(seat: usize) -> u32 {
    seat as u32 + 1
}

fn greeting(observation: &Observation<'_>) -> Greeting {
    let settings = &observation.position.settings;
    let seconds = |DurationSetting(duration)| u32::max(duration.as_secs() as u32, 1);
    Greeting {
        yourid: player_id(observation.seat),
        timeout: seconds(settings.timeout),
        round_length: seconds(settings.round_length),
        available_units: settings.units.clone(),
        available_upgrades: settings.upgrades.clone(),
    }
}

fn turn_request<'a>(observation: &Observation<'a>) -> TurnRequest<'a> {
    let position = observation.position;
    let name = |node| Cow::Borrowed(position.graph.name(node));
    let by_player = |owner: &dyn Fn(_) -> Option<usize>| {
        let owned = |node| Some((name(node), player_id(owner(node)?)));
        let mut nodes = Vec::from_iter(position.graph.nodes().filter_map(owned));
        nodes.sort_by_key(|&(_, player)| player);
        nodes
    };
    let edges = position.graph.edges().iter().flat_map(|&[from, to]| [[from, to], [to, from]]);
    let mut player_info = Vec::new();
    let mut units = Vec::new();
    for (seat, player) in position.players.iter().enumerate() {
        let playerid = player_id(seat);
        let upgrades = Cow::Borrowed(player.upgrades.as_slice());
        player_info.push(PlayerInfo { playerid, money: player.money, upgrades });
        let row = |unit: &Unit| (unit.id(seat), unit.kind, name(unit.node), playerid);
        units.extend(player.units.iter().map(row));
    }
    TurnRequest {
        round_number: position.round,
        player_info,
        map: (position.round == 1).then(|| edges.map(|edge| edge.map(name)).collect()),
        units,
        towns: by_player(&|node| position.towns[node]),
        territories: by_player(&|node| position.territory(node)),
        last_command_status: last_command_status(observation),
    }
}

pub fn last_command_status(observation: &Observation<'_>) -> Option<String> {
    observation.last_command.map(|status| match status {
        Ok(()) => "OK".to_owned(),
        Err(refusal) => format!("ERROR: {}", refusal.describe(observation.position)),
    })
}
