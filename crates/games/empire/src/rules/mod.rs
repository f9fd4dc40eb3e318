//! The rules. Every request to a bot becomes one input, so a replay can rebuild them all.

mod action;
mod digest;
mod input;
mod position;
#[cfg(test)]
mod properties;
mod refusal;
#[cfg(test)]
mod tests;
mod turn;

use std::cmp::Reverse;
use std::sync::Arc;

pub use action::{Action, Phase};
use botyard_core::{
    Digester, End, IllegalInput, InputError, Map as _, Placing, Rng, Rules, Setup, placings,
};
pub use input::Input;
pub use position::{Player, Position, TOWN_INCOME, Unit};
pub use refusal::{FieldType, Item, NotAnObject, Refusal};
pub use turn::Turn;

use crate::Settings;
use crate::graph::Node;
use crate::map::Map;
use crate::settings::FIRST_UNIT;

const MISSES_TO_LOSE: u32 = 3;
const FAILURES_A_TURN: u32 = 20;
/// A match ends here whatever the round, so that its replay can still be opened.
const MAX_REQUESTS: u32 = 1_000_000;

/// What the rules keep on a player and do not show.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
struct Ledger {
    /// Hundredths of money, below 100.
    change: u32,
    /// Turns in a row.
    misses: u32,
    /// The number of the request that put it out; 0 for all that fail round 0.
    out_since: Option<u32>,
}

/// One attack. Its chance of winning was `attack / (attack + defense)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Fight {
    pub attack: u32,
    pub defense: u32,
    pub won: bool,
}

/// A command that was carried out, and what came of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deed {
    pub seat: usize,
    pub action: Action,
    /// Where a unit moved from.
    pub from: Option<Node>,
    pub fight: Option<Fight>,
    /// The seat that lost a town by it.
    pub taken_from: Option<usize>,
}

#[derive(Debug, Clone)]
pub struct World {
    position: Position,
    turn: Turn,
    ledgers: Vec<Ledger>,
    /// In this turn.
    failures: u32,
    /// What came of this turn's latest command.
    status: Option<Result<(), Refusal>>,
    /// Of the latest input.
    deed: Option<Deed>,
    requests: u32,
    is_past_last_round: bool,
    rng: Rng,
}

impl World {
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// In round 0 too, it says who is asked next.
    pub fn turn(&self) -> &Turn {
        &self.turn
    }

    pub fn status(&self) -> Option<&Result<(), Refusal>> {
        self.status.as_ref()
    }

    pub fn deed(&self) -> Option<Deed> {
        self.deed
    }

    pub fn has_just_gone_out(&self, seat: usize) -> bool {
        self.ledgers[seat].out_since == Some(self.requests)
    }

    pub fn is_out(&self, seat: usize) -> bool {
        self.ledgers[seat].out_since.is_some()
    }

    /// Whether one more missed turn loses it the game.
    fn is_on_its_last_chance(&self, seat: usize) -> bool {
        self.ledgers[seat].misses + 1 == MISSES_TO_LOSE
    }

    fn play(&mut self, input: &Input) {
        let seat = self.turn.seat;
        (self.requests, self.deed) = (self.requests + 1, None);
        match input {
            Input::Named => self.next_turn(),
            Input::Did(Action::Pass) | Input::CutOff => self.finish_turn(),
            Input::Did(action) => self.carry_out(*action),
            Input::Refused(reason) => {
                (self.failures, self.status) = (self.failures + 1, Some(Err(reason.clone())));
                if self.failures == FAILURES_A_TURN {
                    self.finish_turn();
                }
            }
            Input::Missed if !self.is_on_its_last_chance(seat) => {
                self.ledgers[seat].misses += 1;
                self.next_turn();
            }
            Input::Missed | Input::Removed => {
                self.put_out(seat);
                self.next_turn();
            }
        }
    }

    fn carry_out(&mut self, action: Action) {
        self.turn.note(&self.position, action);
        self.status = Some(Ok(()));
        let mut deed =
            Deed { seat: self.turn.seat, action, from: None, fight: None, taken_from: None };
        match action {
            Action::Move(serial, to) => self.march(serial, to, &mut deed),
            purchase => self.position.buy(deed.seat, purchase),
        }
        self.deed = Some(deed);
    }

    fn march(&mut self, serial: u32, to: Node, deed: &mut Deed) {
        let units = &self.position.players[deed.seat].units;
        let index = units.iter().position(|unit| unit.serial == serial).expect("it was checked");
        deed.from = Some(units[index].node);
        if let Some(enemy) = self.position.holder(to).filter(|&holder| holder != deed.seat) {
            deed.fight = Some(self.attack(index, enemy, to));
            if self.position.holder(to).is_some() {
                return;
            }
        }
        self.position.players[deed.seat].units[index].node = to;
        deed.taken_from = self.capture(to);
    }

    /// The loser dies.
    fn attack(&mut self, attacker: usize, enemy: usize, node: Node) -> Fight {
        let (seat, position) = (self.turn.seat, &mut self.position);
        let (defender, level) = (position.players[enemy].units.iter().enumerate())
            .filter(|(_, unit)| unit.node == node)
            .map(|(index, unit)| (index, position.type_of(unit).defense_level))
            .min_by_key(|&(index, level)| (Reverse(level), index))
            .expect("the enemy holds the node");
        let attack = 100 * position.type_of(&position.players[seat].units[attacker]).attack_power;
        let defense = level * position.fortification(enemy, node);
        let won = self.rng.below((attack + defense) as usize) < attack as usize;
        let (loser, unit) = if won { (enemy, defender) } else { (seat, attacker) };
        position.players[loser].units.remove(unit);
        Fight { attack, defense, won }
    }

    /// Gives the seat that it was taken from.
    fn capture(&mut self, node: Node) -> Option<usize> {
        let owner = self.position.towns[node].filter(|&owner| owner != self.turn.seat)?;
        self.position.towns[node] = Some(self.turn.seat);
        if self.position.towns_of(owner).next().is_none() {
            self.put_out(owner);
        }
        Some(owner)
    }

    fn put_out(&mut self, seat: usize) {
        let position = &mut self.position;
        self.ledgers[seat].out_since = Some(if position.round == 0 { 0 } else { self.requests });
        position.players[seat].units.clear();
        for node in position.graph.nodes() {
            position.towns[node].take_if(|owner| *owner == seat);
        }
    }

    /// Ends a turn that was not missed.
    fn finish_turn(&mut self) {
        self.ledgers[self.turn.seat].misses = 0;
        self.next_turn();
    }

    fn next_turn(&mut self) {
        let seats = self.ledgers.len();
        let next = (self.turn.seat + 1..seats).find(|&seat| !self.is_out(seat));
        if self.position.round == 0 && next.is_none() {
            self.turn.phase = Phase::Over;
        }
        if self.end().is_some() {
            return;
        }
        let Some(seat) = next.or_else(|| self.next_round()) else { return };
        (self.turn, self.failures, self.status) = (Turn::of(seat), 0, None);
        if self.position.round == 1 {
            self.pay(
                seat,
                100 * self.position.settings.seat_bonus * seat as u32 / (seats as u32 - 1),
            );
        }
    }

    /// Gives the seat that opens it.
    fn next_round(&mut self) -> Option<usize> {
        if self.position.round == self.position.settings.rounds {
            self.is_past_last_round = true;
            return None;
        }
        self.position.round += 1;
        if self.position.round >= 2 {
            for seat in 0..self.ledgers.len() {
                self.pay(seat, self.position.base_income(seat) * self.position.productivity(seat));
            }
        }
        (0..self.ledgers.len()).find(|&seat| !self.is_out(seat))
    }

    fn pay(&mut self, seat: usize, hundredths: u32) {
        let total = self.ledgers[seat].change + hundredths;
        self.position.players[seat].money += total / 100;
        self.ledgers[seat].change = total % 100;
    }

    fn check(&self, input: &Input) -> Result<(), String> {
        match (input, self.position.round) {
            _ if self.end().is_some() => Err("the match is over".to_owned()),
            (Input::Removed, _) | (Input::Named, 0) => Ok(()),
            (Input::Named, _) | (_, 0) => Err("round 0 takes names, and only it does".to_owned()),
            (Input::Did(action), _) => {
                let checked = self.turn.check(&self.position, *action);
                checked.map_err(|refusal| refusal.describe(&self.position))
            }
            (Input::CutOff, _) if self.status.is_none() => Err("the turn had no reply".to_owned()),
            (Input::CutOff | Input::Refused(_) | Input::Missed, _) => Ok(()),
        }
    }
}

impl Rules for World {
    const VERSION: u32 = 1;

    type Settings = Settings;
    type Map = Map;
    type Input = Input;

    fn start(Setup { map, settings, players, seed }: &Setup<Self>) -> Result<Self, InputError> {
        map.check_room(*players)?;
        let mut position = Position {
            graph: map.graph.clone(),
            settings: Arc::new(settings.clone()),
            round: 0,
            players: vec![Player { money: settings.start_money, ..Player::default() }; *players],
            towns: map.graph.per_node(|_| None),
        };
        for (seat, &start) in map.starts[..*players].iter().enumerate() {
            position.towns[start] = Some(seat);
            (0..2).for_each(|_| position.players[seat].recruit(FIRST_UNIT, start));
        }
        Ok(Self {
            position,
            turn: Turn::of(0),
            ledgers: vec![Ledger::default(); *players],
            failures: 0,
            status: None,
            deed: None,
            requests: 0,
            is_past_last_round: false,
            rng: Rng::new(*seed, "rules"),
        })
    }

    fn apply(&mut self, input: &Input) -> Result<(), IllegalInput> {
        self.check(input).map_err(IllegalInput)?;
        self.play(input);
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.position.round
    }

    fn end(&self) -> Option<End> {
        match self.ledgers.iter().filter(|ledger| ledger.out_since.is_none()).count() {
            // Nobody wins before it has given its own name.
            _ if self.position.round == 0 && self.turn.phase != Phase::Over => None,
            0 => Some(End::AllOut),
            1 => Some(End::LastStanding),
            _ if self.is_past_last_round || self.requests >= MAX_REQUESTS => Some(End::RoundLimit),
            _ => None,
        }
    }

    fn placings(&self) -> Vec<Placing> {
        let position = &self.position;
        let merit = |(seat, ledger): (usize, &Ledger)| match ledger.out_since {
            Some(request) => (0, 0, request),
            None => (
                position.towns_of(seat).count(),
                position.territory_of(seat).count(),
                position.players[seat].money,
            ),
        };
        let merits = Vec::from_iter(self.ledgers.iter().enumerate().map(merit));
        placings(&merits, |&(towns, ..)| towns as i64)
    }

    fn digest_settings(settings: &Settings, digester: &mut Digester) {
        digest::settings(settings, digester);
    }

    fn digest_state(&self, digester: &mut Digester) {
        digest::state(self, digester);
    }

    fn replay_format(input: &Input) -> u32 {
        // Format 1 has a sentence in place of a refusal's data.
        if matches!(input, Input::Refused(_)) { 2 } else { 1 }
    }
}
