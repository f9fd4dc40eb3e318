//! From a referee's requests to the observation that a built-in bot acts on. The referee may be
//! anyone's, so no id is taken for granted.

use std::collections::BTreeMap;
use std::sync::Arc;

use botyard_referee::client::{ClientCodec, ClientPolicy, RequestError, Response};
use serde::Deserialize;
use serde_json::Value;

use super::command::{Command, Name};
use super::request::{Greeting, TurnRequest};
use crate::graph::{Graph, TooManyNodes};
use crate::rules::{Player, Position, Refusal, Turn, Unit, World};
use crate::{Observation, Settings};

/// A bot's end of the codec.
pub struct PlayerCodec {
    name: String,
    /// What it has been told of the match that it is in, if it is in one.
    known: Option<KnownMatch>,
}

/// What earlier requests of a match have said.
struct KnownMatch {
    player_id: u32,
    settings: Arc<Settings>,
    graph: Option<Arc<Graph>>,
    /// A serial for each unit's id, given in the order in which the ids turn up.
    serials: BTreeMap<String, u32>,
    turn: Turn,
}

/// Why a request makes no sense.
#[derive(Debug, thiserror::Error)]
enum BadRequest {
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    #[error("{0}")]
    Catalogue(String),
    #[error(transparent)]
    Map(#[from] TooManyNodes),
    #[error("round 0 has not come")]
    NoGreeting,
    #[error("round 1's map has not come")]
    NoMap,
    #[error("{0} is not on the map")]
    UnknownNode(String),
    #[error("{0} has an unknown type")]
    UnknownUnitType(String),
    #[error("player {0} is not in player_info")]
    UnknownPlayer(u32),
}

impl ClientCodec for PlayerCodec {
    type Env = World;

    fn respond(
        &mut self,
        request: &[u8],
        policy: &mut ClientPolicy<World>,
    ) -> Result<Response, RequestError> {
        // The protocol does not say how the word is quoted.
        if matches!(request.trim_ascii(), b"\"gameover\"" | b"'gameover'" | b"gameover") {
            self.known = None;
            return Ok(Response::MatchOver(String::new()));
        }
        match self.reply(request, policy) {
            Ok(json) => Ok(Response::Reply(json)),
            Err(cause) => Err(RequestError::unanswerable(request, cause)),
        }
    }
}

impl PlayerCodec {
    pub fn new(name: String) -> Self {
        Self { name, known: None }
    }

    fn reply(
        &mut self,
        body: &[u8],
        policy: &mut ClientPolicy<World>,
    ) -> Result<String, BadRequest> {
        let request: Value = serde_json::from_slice(body)?;
        if request.get("yourid").is_some() {
            self.known = Some(KnownMatch::new(Greeting::deserialize(request)?, &policy.settings)?);
            policy.restart();
            return Ok(serde_json::to_string(&Name { name: self.name.clone() })?);
        }
        let known = self.known.as_mut().ok_or(BadRequest::NoGreeting)?;
        known.command_for(&TurnRequest::deserialize(request)?, policy)
    }
}

impl KnownMatch {
    fn new(greeting: Greeting, usual: &Settings) -> Result<Self, BadRequest> {
        let settings = Settings {
            units: greeting.available_units,
            upgrades: greeting.available_upgrades,
            ..usual.clone()
        };
        settings.check_catalogue().map_err(|conflict| BadRequest::Catalogue(conflict.cause))?;
        Ok(Self {
            player_id: greeting.yourid,
            settings: Arc::new(settings),
            graph: None,
            serials: BTreeMap::new(),
            turn: Turn::of(0),
        })
    }

    fn command_for(
        &mut self,
        request: &TurnRequest,
        policy: &mut ClientPolicy<World>,
    ) -> Result<String, BadRequest> {
        let position = self.read_position(request)?;
        let seat = seat_of(request, self.player_id)?;
        let last_command = request.last_command_status.as_deref().map(|status| match status {
            "OK" => Ok(()),
            reason => Err(Refusal::Sentence(reason.to_owned())),
        });
        if last_command.is_none() {
            self.turn = Turn::of(seat);
        }
        let last_command = last_command.as_ref();
        let action =
            policy.act(&Observation { seat, position: &position, turn: &self.turn, last_command });
        self.turn.note(&position, action);
        let id = |unit: &Unit| {
            let mut ids = request.units.iter().map(|(id, ..)| id);
            ids.find(|&id| self.serials[id] == unit.serial).expect("it was just read").clone()
        };
        Ok(Command::of(action, &position, seat, id).to_json())
    }

    fn read_position(&mut self, request: &TurnRequest) -> Result<Position, BadRequest> {
        if self.graph.is_none()
            && let Some(edges) = &request.map
        {
            let edges = edges.iter().map(|edge| edge.each_ref().map(|name| &**name));
            self.graph = Some(Arc::new(Graph::new(edges)?));
        }
        let graph = self.graph.clone().ok_or(BadRequest::NoMap)?;
        let node =
            |name: &str| graph.find(name).ok_or_else(|| BadRequest::UnknownNode(name.into()));
        let mut players = Vec::from_iter(request.player_info.iter().map(|info| Player {
            money: info.money,
            upgrades: info.upgrades.to_vec(),
            ..Player::default()
        }));
        for (id, kind, at, owner) in &request.units {
            if self.settings.unit_type(*kind).is_none() {
                return Err(BadRequest::UnknownUnitType(id.clone()));
            }
            let next = self.serials.len() as u32 + 1;
            let serial = *self.serials.entry(id.clone()).or_insert(next);
            let owner = seat_of(request, *owner)?;
            players[owner].units.push(Unit { serial, kind: *kind, node: node(at)? });
        }
        for player in &mut players {
            player.units.sort_by_key(|unit| unit.serial);
            player.recruited = self.serials.len() as u32;
        }
        let mut towns = graph.per_node(|_| None);
        for (at, owner) in &request.towns {
            towns[node(at)?] = Some(seat_of(request, *owner)?);
        }
        let settings = self.settings.clone();
        Ok(Position { graph, settings, round: request.round_number, players, towns })
    }
}

fn seat_of(request: &TurnRequest, id: u32) -> Result<usize, BadRequest> {
    let seat = request.player_info.iter().position(|info| info.playerid == id);
    seat.ok_or(BadRequest::UnknownPlayer(id))
}
