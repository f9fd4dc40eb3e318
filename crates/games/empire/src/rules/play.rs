//! How a legal input changes the world: commands, fights, turns and income.

use std::cmp::Reverse;

use super::world::{ExecutedCommand, Fight, World};
use super::{Action, Input, Phase, Refusal, Turn};
use crate::graph::Node;

/// A player that misses this many turns in a row is out.
pub const MISSES_TO_LOSE: u32 = 3;
/// A turn ends with this many refused commands.
pub(super) const FAILURES_PER_TURN: u32 = 20;

impl World {
    pub(super) fn play(&mut self, input: &Input) {
        let seat = self.turn.seat;
        self.requests += 1;
        self.executed = None;
        match input {
            Input::Named => self.next_turn(),
            Input::Did(Action::Pass) | Input::CutOff => self.finish_turn(),
            Input::Did(action) => self.carry_out(*action),
            Input::Refused(refusal) => self.count_failure(refusal),
            Input::Missed if !self.is_on_its_last_chance(seat) => {
                self.hidden[seat].misses += 1;
                self.next_turn();
            }
            Input::Missed | Input::Removed => {
                self.put_out(seat);
                self.next_turn();
            }
        }
    }

    /// Whether one more missed turn puts the player out.
    fn is_on_its_last_chance(&self, seat: usize) -> bool {
        self.hidden[seat].misses + 1 == MISSES_TO_LOSE
    }

    fn count_failure(&mut self, refusal: &Refusal) {
        self.failures += 1;
        self.status = Some(Err(refusal.clone()));
        if self.failures == FAILURES_PER_TURN {
            self.finish_turn();
        }
    }

    fn carry_out(&mut self, action: Action) {
        let seat = self.turn.seat;
        self.turn.note(&self.position, action);
        self.status = Some(Ok(()));
        let mut executed =
            ExecutedCommand { seat, action, from: None, fight: None, taken_from: None };
        match action {
            Action::Move(serial, to) => self.move_unit(serial, to, &mut executed),
            purchase => self.position.buy(seat, purchase),
        }
        self.executed = Some(executed);
    }

    /// A unit that attacks advances only if no defender is left.
    fn move_unit(&mut self, serial: u32, to: Node, executed: &mut ExecutedCommand) {
        let seat = self.turn.seat;
        let units = &self.position.players[seat].units;
        let index = units.iter().position(|unit| unit.serial == serial).expect("it was checked");
        executed.from = Some(units[index].node);
        if let Some(holder) = self.position.holder(to)
            && holder != seat
        {
            executed.fight = Some(self.attack(index, holder, to));
            if self.position.holder(to).is_some() {
                return;
            }
        }
        self.position.players[seat].units[index].node = to;
        executed.taken_from = self.capture(to);
    }

    /// Lets the unit with the index `attacker` fight the best defender, and removes the loser.
    fn attack(&mut self, attacker: usize, enemy: usize, node: Node) -> Fight {
        let seat = self.turn.seat;
        let defender = self.best_defender(enemy, node);
        let position = &mut self.position;
        let attacker_type = position.type_of(&position.players[seat].units[attacker]);
        let defender_type = position.type_of(&position.players[enemy].units[defender]);
        let attack = 100 * attacker_type.attack_power;
        let defense = defender_type.defense_level * position.fortification(enemy, node);
        let won = self.rng.below((attack + defense) as usize) < attack as usize;
        if won {
            position.players[enemy].units.remove(defender);
        } else {
            position.players[seat].units.remove(attacker);
        }
        Fight { attack, defense, won }
    }

    /// The index of the oldest of the player's units on a node that have the highest defence.
    fn best_defender(&self, seat: usize, node: Node) -> usize {
        let units = &self.position.players[seat].units;
        let on_node = (0..units.len()).filter(|&index| units[index].node == node);
        let defense = |index: usize| self.position.type_of(&units[index]).defense_level;
        on_node.min_by_key(|&index| Reverse(defense(index))).expect("the player holds the node")
    }

    /// Takes an enemy's town on the node, if there is one, and gives the seat that lost it.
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
        self.hidden[seat].out_since = Some(if position.round == 0 { 0 } else { self.requests });
        position.players[seat].units.clear();
        for node in position.graph.nodes() {
            if position.towns[node] == Some(seat) {
                position.towns[node] = None;
            }
        }
    }

    /// Ends a turn that was not missed.
    fn finish_turn(&mut self) {
        self.hidden[self.turn.seat].misses = 0;
        self.next_turn();
    }

    fn next_turn(&mut self) {
        let seats = self.hidden.len();
        let next = (self.turn.seat + 1..seats).find(|&seat| !self.is_out(seat));
        if self.position.round == 0 && next.is_none() {
            self.turn.phase = Phase::Over;
        }
        if self.ending().is_some() {
            return;
        }
        let Some(seat) = next.or_else(|| self.next_round()) else { return };
        self.turn = Turn::of(seat);
        self.failures = 0;
        self.status = None;
        if self.position.round == 1 {
            let bonus = 100 * self.position.settings.seat_bonus * seat as u32 / (seats as u32 - 1);
            self.pay(seat, bonus);
        }
    }

    /// Starts the next round, if there is one, and gives the seat that opens it.
    fn next_round(&mut self) -> Option<usize> {
        if self.position.round == self.position.settings.rounds {
            self.is_past_last_round = true;
            return None;
        }
        self.position.round += 1;
        if self.position.round >= 2 {
            for seat in 0..self.hidden.len() {
                let income = self.position.base_income(seat) * self.position.productivity(seat);
                self.pay(seat, income);
            }
        }
        (0..self.hidden.len()).find(|&seat| !self.is_out(seat))
    }

    fn pay(&mut self, seat: usize, hundredths: u32) {
        let total = self.hidden[seat].change + hundredths;
        self.position.players[seat].money += total / 100;
        self.hidden[seat].change = total % 100;
    }
}
