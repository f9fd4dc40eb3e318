//! Carrying out what an arena script has done. The script itself runs outside the rules.

use botyard_aos::{Id, Message};
use botyard_core::ActionRefusal;
use serde_json::Value;

use super::field::is_field_action;
use super::input::{ScriptEffect, ScriptOutput};
use super::world::{ScriptCall, World};

impl World {
    pub(super) fn apply_script_output(&mut self, call: ScriptCall, output: &ScriptOutput) {
        for effect in &output.effects {
            match effect {
                ScriptEffect::Send(to, content) => self.tell(*to, content.clone()),
                ScriptEffect::Announce(event, text) => self.announce(event, text),
                ScriptEffect::Eliminate(victim, killer) => {
                    self.eliminate_if_standing(*victim, *killer);
                }
                ScriptEffect::Balance(id, balance) => self.set_balance(*id, *balance),
                ScriptEffect::Damage(id, damage) => self.add_damage(*id, *damage),
                ScriptEffect::Score(id, score) => self.set_score(*id, *score),
            }
        }
        for (key, state) in &output.players {
            if state.is_null() {
                self.remove_scripted_player(key);
            } else {
                self.update_scripted_player(key, state);
            }
        }
        match call {
            ScriptCall::Tick(request) => self.serve(&request),
            ScriptCall::Act(request) => self.record_scripted_action(&request, &output.effects),
            ScriptCall::Start => {}
        }
    }

    fn set_balance(&mut self, id: Id, balance: u64) {
        if let Some(account) = self.roster.account_mut(id) {
            account.balance = balance;
        }
    }

    fn add_damage(&mut self, id: Id, damage: u32) {
        if let Some(seat) = self.round.seat_of(id) {
            let fighter = &mut self.round.fighters[seat];
            fighter.damage = fighter.damage.saturating_add(damage);
        }
    }

    fn set_score(&mut self, id: Id, score: i64) {
        if let Some(seat) = self.round.seat_if_standing(id) {
            self.round.fighters[seat].score = Some(score);
        }
    }

    fn eliminate_if_standing(&mut self, id: Id, killer: Option<Id>) {
        if let Some(seat) = self.round.seat_if_standing(id) {
            self.eliminate(seat, killer);
        }
    }

    fn remove_scripted_player(&mut self, key: &str) {
        self.round.scripted.shift_remove(key);
        if let Ok(id) = key.parse() {
            self.eliminate_if_standing(id, None);
        }
    }

    /// The key need not be a fighter's id, as a script may add players of its own.
    fn update_scripted_player(&mut self, key: &str, state: &Value) {
        let fighter = self.round.fighters.iter_mut().find(|fighter| fighter.id.as_str() == key);
        if let Some(fighter) = fighter {
            if !fighter.is_standing() {
                return;
            }
            let number = |name: &str| state[name].as_f64().unwrap_or(0.0).ceil() as i32;
            fighter.x = number("x");
            fighter.y = number("y");
            fighter.health = number("health");
            fighter.energy = number("energy");
            fighter.score = read_score(&state["score"]).or(fighter.score);
        }
        self.round.scripted.insert(key.to_owned(), state.clone());
    }

    /// Records what the script has made of a request, if that was a move or an attack.
    fn record_scripted_action(&mut self, request: &Message, effects: &[ScriptEffect]) {
        if let Some(seat) = self.round.seat_of(request.from)
            && request.content.tag("Action").is_some_and(is_field_action)
        {
            self.record_action(seat, request, refusal_among(effects, request.from));
        }
    }
}

/// A script's score, rounded down. It may be text, as balances are.
pub fn read_score(value: &Value) -> Option<i64> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())?;
    if number.is_finite() { Some(number.floor() as i64) } else { None }
}

/// The refusal among an arena script's answers to a player, if there is one.
fn refusal_among(effects: &[ScriptEffect], player: Id) -> Option<ActionRefusal> {
    for effect in effects {
        if let ScriptEffect::Send(to, answer) = effect
            && *to == player
            && answer.tag("Action").is_some_and(|action| action.ends_with("-Failed"))
        {
            let reason = answer.tag("Reason").unwrap_or_default();
            return Some(ActionRefusal::Scripted(reason.to_owned()));
        }
    }
    None
}
