//! From a referee's requests to the position that a built-in bot plays on. The referee may be
//! anyone's, so no id is taken for granted.

use std::collections::BTreeMap;
use std::sync::Arc;

use botyard_core::text::excerpt;
use botyard_referee::{BotEnv, Level};
use serde::Deserialize;
use serde_json::Value;

use crate::Settings;
use crate::bots::{self, Bot};
use crate::graph::Graph;
use crate::rules::{Player, Position, Unit};
use crate::wire::{Command, Greeting, Name, TurnRequest};

pub enum Answer {
    Json(String),
    GameOver,
}

pub struct Session {
    level: Level,
    name: String,
    env: BotEnv<Settings>,
    game: Option<Game>,
}

impl Session {
    pub fn new(level: Level, name: String, env: BotEnv<Settings>) -> Self {
        Self { level, name, env, game: None }
    }

    pub fn answer(&mut self, body: &[u8]) -> Result<Answer, String> {
        // The protocol does not say how the word is quoted.
        if matches!(body.trim_ascii(), b"\"gameover\"" | b"'gameover'" | b"gameover") {
            self.game = None;
            return Ok(Answer::GameOver);
        }
        let json = self.answer_json(body).map_err(|cause| {
            format!(
                "cannot answer a request ({}): {}",
                excerpt(cause.to_string().as_bytes()),
                excerpt(body)
            )
        });
        json.map(Answer::Json)
    }

    fn answer_json(&mut self, body: &[u8]) -> anyhow::Result<String> {
        let request: Value = serde_json::from_slice(body)?;
        if request.get("yourid").is_some() {
            self.game = Some(self.start(Greeting::deserialize(request)?)?);
            return Ok(serde_json::to_string(&Name { name: self.name.clone() })?);
        }
        let game = self.game.as_mut().ok_or(anyhow::anyhow!("round 0 has not come"))?;
        game.answer(&TurnRequest::deserialize(request)?).map_err(anyhow::Error::msg)
    }

    fn start(&self, greeting: Greeting) -> anyhow::Result<Game> {
        let (units, upgrades) = (greeting.available_units, greeting.available_upgrades);
        let settings = Settings { units, upgrades, ..self.env.settings.clone() };
        settings.check_catalogue().map_err(|conflict| anyhow::anyhow!(conflict.cause))?;
        Ok(Game {
            bot: bots::built_in(self.level, self.env.seed),
            id: greeting.yourid,
            settings: Arc::new(settings),
            graph: None,
            serials: BTreeMap::new(),
        })
    }
}

struct Game {
    bot: Bot,
    id: u32,
    settings: Arc<Settings>,
    graph: Option<Arc<Graph>>,
    /// Numbers the units' ids as they turn up.
    serials: BTreeMap<String, u32>,
}

impl Game {
    fn answer(&mut self, request: &TurnRequest) -> Result<String, String> {
        let position = self.read_position(request)?;
        let seat = seat_of(request, self.id)?;
        let action = self.bot.command(&position, seat);
        BotEnv::draw(|| self.bot.plans(&position));
        let id = |unit: &Unit| {
            let mut ids = request.units.iter().map(|(id, ..)| id);
            ids.find(|&id| self.serials[id] == unit.serial).expect("it was just read").clone()
        };
        Ok(Command::of(action, &position, seat, id).to_json())
    }

    fn read_position(&mut self, request: &TurnRequest) -> Result<Position, String> {
        if let (None, Some(edges)) = (&self.graph, &request.map) {
            let edges = edges.iter().map(|edge| edge.each_ref().map(|name| &**name));
            self.graph = Some(Arc::new(Graph::new(edges)?));
        }
        let graph = self.graph.clone().ok_or("round 1's map has not come")?;
        let node = |name: &str| graph.find(name).ok_or_else(|| format!("{name} is not on the map"));
        let mut players = Vec::from_iter(request.player_info.iter().map(|info| Player {
            money: info.money,
            upgrades: info.upgrades.to_vec(),
            ..Player::default()
        }));
        for (id, kind, at, owner) in &request.units {
            self.settings.unit_type(*kind).ok_or_else(|| format!("{id} has an unknown type"))?;
            let next = self.serials.len() as u32 + 1;
            let serial = *self.serials.entry(id.clone()).or_insert(next);
            players[seat_of(request, *owner)?].units.push(Unit {
                serial,
                kind: *kind,
                node: node(at)?,
            });
        }
        for player in &mut players {
            player.units.sort_by_key(|unit| unit.serial);
            player.recruited = self.serials.len() as u32;
        }
        let mut towns = graph.per_node(|_| None);
        for (at, owner) in &request.towns {
            towns[node(at)?] = Some(seat_of(request, *owner)?);
        }
        Ok(Position {
            graph,
            settings: self.settings.clone(),
            round: request.round_number,
            players,
            towns,
        })
    }
}

fn seat_of(request: &TurnRequest, id: u32) -> Result<usize, String> {
    let seat = request.player_info.iter().position(|info| info.playerid == id);
    seat.ok_or_else(|| format!("player {id} is not in player_info"))
}
