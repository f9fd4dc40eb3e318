//! One round's fighters, and how they rank.

use std::collections::VecDeque;

use botyard_aos::{Id, Message};
use botyard_core::{ActionRecord, Placing, ranks};
use serde_json::{Map, Value};

use crate::map::Start;

const START_HEALTH: i32 = 100;
const MAX_ENERGY: i32 = 100;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fighter {
    pub id: Id,
    pub x: i32,
    pub y: i32,
    pub health: i32,
    pub energy: i32,
    pub kills: u32,
    /// When it was eliminated or removed.
    pub out_at: Option<u64>,
    pub killer: Option<Id>,
    /// What became of its moves and attacks. Only a check reads it, and no digest holds it.
    pub actions: ActionRecord,
    pub(super) may_act_at: u64,
    /// Actions that came too early.
    pub(super) waiting: VecDeque<Message>,
}

impl Fighter {
    pub fn is_standing(&self) -> bool {
        self.out_at.is_none()
    }
}

/// An attack, for whoever is watching.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Blast {
    pub seat: usize,
    pub x: i32,
    pub y: i32,
    pub energy: i32,
    pub damage: i32,
    pub has_hit: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Round {
    /// In seat order; none between the rounds of a standing arena.
    pub fighters: Vec<Fighter>,
    pub started: Option<u64>,
    pub ended: Option<u64>,
    /// Those of the latest input.
    pub blasts: Vec<Blast>,
    /// The seats that it put out.
    pub fallen: Vec<usize>,
    /// An arena script's `Players`.
    pub scripted: Map<String, Value>,
    /// How often energy has risen.
    recharges: u64,
}

impl Round {
    pub(super) fn new(seats: impl Iterator<Item = (Id, Start)>) -> Self {
        let fighter = |(id, Start(x, y))| Fighter {
            id,
            x,
            y,
            health: START_HEALTH,
            energy: 0,
            kills: 0,
            out_at: None,
            killer: None,
            actions: ActionRecord::default(),
            may_act_at: 0,
            waiting: VecDeque::new(),
        };
        Self { fighters: seats.map(fighter).collect(), ..Self::default() }
    }

    pub fn is_playing(&self) -> bool {
        self.started.is_some() && self.ended.is_none()
    }

    pub fn seat_of(&self, id: Id) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id)
    }

    pub fn standing(&self) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(|fighter| fighter.is_standing())
    }

    pub(super) fn recharge(&mut self, now: u64, interval: u64) {
        let Some(started) = self.started.filter(|_| self.is_playing()) else { return };
        let due = now.saturating_sub(started) / interval;
        if due > self.recharges {
            let gain =
                (due - std::mem::replace(&mut self.recharges, due)).min(MAX_ENERGY as u64) as i32;
            for fighter in self.fighters.iter_mut().filter(|fighter| fighter.is_standing()) {
                fighter.energy = (fighter.energy + gain).min(MAX_ENERGY);
            }
        }
    }

    /// The seat whose waiting action is due first, and when.
    pub(super) fn next_action(&self) -> Option<(u64, usize)> {
        let waiting = self.fighters.iter().enumerate().filter(|(_, it)| !it.waiting.is_empty());
        waiting.map(|(seat, fighter)| (fighter.may_act_at, seat)).min()
    }

    /// `Players`, as `GameState` has it.
    pub fn players_to_json(&self) -> String {
        if !self.is_playing() {
            return "{}".to_owned();
        }
        if !self.scripted.is_empty() {
            return serde_json::to_string(&self.scripted).expect("it is JSON");
        }
        let entry = |Fighter { id, x, y, health, energy, .. }: &Fighter| {
            format!(r#""{id}":{{"x":{x},"y":{y},"health":{health},"energy":{energy}}}"#)
        };
        format!("{{{}}}", Vec::from_iter(self.standing().map(entry)).join(","))
    }

    pub(super) fn placings(&self) -> Vec<Placing> {
        let merit = |fighter: &Fighter| match fighter.out_at {
            Some(time) => (time, 0, 0),
            None => (u64::MAX, fighter.kills, fighter.health),
        };
        let ranks = ranks(&Vec::from_iter(self.fighters.iter().map(merit)));
        let standing =
            |(rank, fighter): (_, &Fighter)| Placing { rank, score: fighter.kills.into() };
        ranks.into_iter().zip(&self.fighters).map(standing).collect()
    }
}
