//! One round's fighters, and how they rank.

use std::collections::VecDeque;

use botyard_aos::{Id, Message};
use botyard_core::{ActionRecord, Ranking};
use serde_json::{Map, Value};

use crate::map::Start;

const START_HEALTH: i32 = 100;
const MAX_ENERGY: i32 = 100;

/// One player on the field.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fighter {
    pub id: Id,
    pub x: i32,
    pub y: i32,
    pub health: i32,
    pub energy: i32,
    pub kills: u32,
    /// The health that it has taken from others. No digest holds it, so that a seed gives the
    /// same digest under both versions of the rules.
    pub damage: u32,
    /// The score that an arena script has last given it.
    pub score: Option<i64>,
    /// When it was eliminated or removed.
    pub out_at: Option<u64>,
    /// Who eliminated it, if anyone did.
    pub killer: Option<Id>,
    /// What became of its moves and attacks. Only a check reads it, and no digest holds it.
    pub actions: ActionRecord,
    /// The earliest time of its next action.
    pub(super) may_act_at: u64,
    /// Its actions that came too early, and wait for their turn.
    pub(super) queued: VecDeque<Message>,
}

impl Fighter {
    fn new(id: Id, Start(x, y): Start) -> Self {
        Self {
            id,
            x,
            y,
            health: START_HEALTH,
            energy: 0,
            kills: 0,
            damage: 0,
            score: None,
            out_at: None,
            killer: None,
            actions: ActionRecord::default(),
            may_act_at: 0,
            queued: VecDeque::new(),
        }
    }

    /// Whether it has not been eliminated or removed.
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

/// The state of one round.
#[derive(Debug, Clone, Default)]
pub struct Round {
    /// The fighters in seat order. There are none between the rounds of a persistent arena.
    pub fighters: Vec<Fighter>,
    /// When the round started, once it has.
    pub started: Option<u64>,
    /// When the round ended, once it has.
    pub ended: Option<u64>,
    /// The attacks of the latest input.
    pub blasts: Vec<Blast>,
    /// The seats that the latest input put out.
    pub fallen: Vec<usize>,
    /// An arena script's `Players`.
    pub scripted: Map<String, Value>,
    /// How often energy has risen.
    recharges: u64,
}

impl Round {
    pub(super) fn new(ids: &[Id], starts: &[Start]) -> Self {
        let fighters = ids.iter().zip(starts).map(|(&id, &start)| Fighter::new(id, start));
        Self { fighters: fighters.collect(), ..Self::default() }
    }

    pub fn is_playing(&self) -> bool {
        self.playing_since().is_some()
    }

    /// When the round started, if it is still being played.
    pub(super) fn playing_since(&self) -> Option<u64> {
        if self.ended.is_some() { None } else { self.started }
    }

    /// Whether the round has to end now, because fewer than two fighters are left.
    pub(super) fn is_decided(&self) -> bool {
        !self.fighters.is_empty() && self.ended.is_none() && self.survivors().count() < 2
    }

    pub fn seat_of(&self, id: Id) -> Option<usize> {
        self.fighters.iter().position(|fighter| fighter.id == id)
    }

    /// The seat of a process, unless it has been eliminated or removed.
    pub fn seat_if_standing(&self, id: Id) -> Option<usize> {
        self.seat_of(id).filter(|&seat| self.fighters[seat].is_standing())
    }

    pub fn survivors(&self) -> impl Iterator<Item = &Fighter> {
        self.fighters.iter().filter(|fighter| fighter.is_standing())
    }

    pub(super) fn forget_latest_events(&mut self) {
        self.blasts.clear();
        self.fallen.clear();
    }

    /// Gives the survivors the energy that they have gained up to now.
    pub(super) fn recharge(&mut self, now: u64, interval: u64) {
        let Some(started) = self.playing_since() else { return };
        let recharges = now.saturating_sub(started) / interval;
        if recharges <= self.recharges {
            return;
        }
        let gain = u64::min(recharges - self.recharges, MAX_ENERGY as u64) as i32;
        self.recharges = recharges;
        for fighter in &mut self.fighters {
            if fighter.is_standing() {
                fighter.energy = MAX_ENERGY.min(fighter.energy + gain);
            }
        }
    }

    /// Writes `Players`, as `GameState` has it.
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
        let entries = Vec::from_iter(self.survivors().map(entry));
        format!("{{{}}}", entries.join(","))
    }

    /// The ranking under this version of the rules. Version 1 has no damage and no script's score.
    pub(super) fn ranking(&self, rules_version: u32) -> Ranking {
        let fighters = self.fighters.iter();
        let has_scores =
            rules_version > 1 && fighters.clone().any(|fighter| fighter.score.is_some());
        let kills = |fighter: &Fighter| i64::from(fighter.kills);
        let score = |fighter: &Fighter| {
            if has_scores { fighter.score.unwrap_or(0) } else { kills(fighter) }
        };
        let mut ranking = Ranking::new(fighters.clone().map(score))
            .by_survival(fighters.map(|fighter| fighter.out_at));
        if has_scores {
            ranking = ranking.by_score("score");
        }
        ranking = ranking.by("kills", self.measure(kills));
        if rules_version > 1 {
            ranking = ranking.by("damage", self.measure(|fighter| fighter.damage.into()));
        }
        ranking.by("health", self.measure(|fighter| fighter.health.into()))
    }

    /// A measure of each fighter that is still standing.
    fn measure(&self, of_fighter: impl Fn(&Fighter) -> i64) -> impl Iterator<Item = Option<i64>> {
        self.fighters.iter().map(move |fighter| fighter.is_standing().then(|| of_fighter(fighter)))
    }
}
