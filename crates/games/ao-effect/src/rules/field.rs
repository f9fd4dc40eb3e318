//! Moving and attacking, and the pace at which a player may do either.

use botyard_aos::{Content, Id, Message, Outgoing};
use botyard_core::{ActionRefusal, RefusedAction};

use super::lobby::STAKE;
use super::round::Blast;
use super::{Awaited, Call, Deed, World};
use crate::map::SIZE;
use crate::settings::millis;

/// A longer queue would leave bots that send whole paths acting on old orders.
const MOST_WAITING: usize = 4;
const DIRECTIONS: [(&str, i32, i32); 8] = [
    ("Up", 0, -1),
    ("Down", 0, 1),
    ("Left", -1, 0),
    ("Right", 1, 0),
    ("UpLeft", -1, -1),
    ("UpRight", 1, -1),
    ("DownLeft", -1, 1),
    ("DownRight", 1, 1),
];

pub fn is_field_action(action: &str) -> bool {
    matches!(action, "PlayerMove" | "PlayerAttack")
}

/// The values that the `Direction` of a move can have.
pub fn direction_names() -> [&'static str; 8] {
    DIRECTIONS.map(|(name, ..)| name)
}

/// The `Reason` that the arena gives for a refusal.
pub fn reason_for(refusal: &ActionRefusal) -> &str {
    match refusal {
        ActionRefusal::UnknownDirection => "Invalid direction.",
        ActionRefusal::UnreadableEnergy => "AttackEnergy must be a number, and not negative.",
        ActionRefusal::NotEnoughEnergy => "Not enough energy.",
        ActionRefusal::Scripted(reason) => reason,
    }
}

/// The refusal among an arena script's answers to a player, if there is one.
fn scripted_refusal(player: Id, deeds: &[Deed]) -> Option<ActionRefusal> {
    deeds.iter().find_map(|deed| {
        let Deed::Send(to, answer) = deed else { return None };
        let is_refusal = *to == player && answer.tag("Action")?.ends_with("-Failed");
        let reason = answer.tag("Reason").unwrap_or_default();
        is_refusal.then(|| ActionRefusal::Scripted(reason.to_owned()))
    })
}

impl World {
    pub(super) fn ask_to_act(&mut self, request: Message) {
        let seat = self.round.seat_of(request.from).filter(|_| self.round.is_playing());
        let Some(seat) = seat.filter(|&seat| self.round.fighters[seat].is_standing()) else {
            return self.refuse(&request, "You are not playing.");
        };
        let fighter = &mut self.round.fighters[seat];
        if fighter.waiting.is_empty() && fighter.may_act_at <= self.post.clock {
            self.act(seat, request);
        } else if fighter.waiting.len() < MOST_WAITING {
            fighter.waiting.push_back(request);
        } else {
            let interval = self.settings.action_interval;
            self.refuse(
                &request,
                &format!(
                    "Too many actions: one is made every {interval}, and {MOST_WAITING} can wait."
                ),
            );
        }
    }

    pub(super) fn act(&mut self, seat: usize, request: Message) {
        self.round.fighters[seat].may_act_at =
            self.post.clock + millis(self.settings.action_interval);
        if self.settings.arena.is_some() {
            self.awaited = Some(Awaited::Script(Call::Act(request)));
            return;
        }
        let outcome = match request.content.tag("Action") {
            Some("PlayerMove") => self.step(seat, &request.content),
            _ => self.attack(seat, &request),
        };
        if let Err(refusal) = &outcome {
            self.refuse(&request, reason_for(refusal));
        }
        self.record_action(seat, &request, outcome.err());
    }

    /// Records what an arena script has made of a request, if that was a move or an attack.
    pub(super) fn record_scripted_action(&mut self, request: &Message, deeds: &[Deed]) {
        if let Some(seat) = self.round.seat_of(request.from)
            && request.content.tag("Action").is_some_and(is_field_action)
        {
            self.record_action(seat, request, scripted_refusal(request.from, deeds));
        }
    }

    fn record_action(&mut self, seat: usize, request: &Message, refusal: Option<ActionRefusal>) {
        let actions = &mut self.round.fighters[seat].actions;
        actions.has_succeeded |= refusal.is_none();
        if let Some(refusal) = refusal
            && actions.first_refusal.is_none()
        {
            let content = Content::clone(&request.content);
            let message = Outgoing { target: request.to.to_string(), content }.to_json();
            actions.first_refusal = Some(RefusedAction { message: message.to_string(), refusal });
        }
    }

    fn refuse(&mut self, request: &Message, reason: &str) {
        let action = match request.content.tag("Action") {
            Some("PlayerMove") => "Move-Failed",
            Some("PlayerAttack") => "Attack-Failed",
            _ => "Action-Failed",
        };
        self.answer(request, Content::action(action).with("Reason", reason));
    }

    fn step(&mut self, seat: usize, request: &Content) -> Result<(), ActionRefusal> {
        let direction = DIRECTIONS.iter().find(|(name, ..)| request.tag("Direction") == Some(name));
        let (_, right, down) = direction.ok_or(ActionRefusal::UnknownDirection)?;
        let fighter = &mut self.round.fighters[seat];
        let wrap = |cell: i32| (cell - 1).rem_euclid(SIZE) + 1;
        (fighter.x, fighter.y) = (wrap(fighter.x + right), wrap(fighter.y + down));
        let text = format!("{} moved to {},{}.", fighter.id, fighter.x, fighter.y);
        self.announce("Player-Moved", text);
        Ok(())
    }

    fn attack(&mut self, seat: usize, request: &Message) -> Result<(), ActionRefusal> {
        let energy = request.content.tag("AttackEnergy").and_then(|text| text.trim().parse().ok());
        let energy = energy.filter(|energy: &f64| energy.is_finite() && *energy >= 0.0);
        let energy = energy.ok_or(ActionRefusal::UnreadableEnergy)? as i32;
        let attacker = &mut self.round.fighters[seat];
        if energy > attacker.energy {
            return Err(ActionRefusal::NotEnoughEnergy);
        }
        attacker.energy -= energy;
        let (id, x, y) = (attacker.id, attacker.x, attacker.y);
        let damage = self.rng.below(2 * energy as usize) as i32 / 3;
        let mut has_hit = false;
        self.announce(
            "Attack",
            format!("{id} has launched a {damage} damage attack from {x},{y}!"),
        );
        for other in (0..self.round.fighters.len()).filter(|&other| other != seat) {
            let victim = &self.round.fighters[other];
            if victim.is_standing() && (victim.x - x).abs() <= 1 && (victim.y - y).abs() <= 1 {
                self.hit(other, damage, request);
                has_hit = true;
            }
        }
        self.round.blasts.push(Blast { seat, x, y, energy, damage, has_hit });
        Ok(())
    }

    fn hit(&mut self, seat: usize, damage: i32, attack: &Message) {
        let victim = &mut self.round.fighters[seat];
        victim.health -= damage;
        let (id, health) = (victim.id, victim.health);
        if health <= 0 {
            return self.eliminate(seat, Some(attack.from));
        }
        let report = |action| Content::action(action).with("Damage", damage).with("Health", health);
        self.tell(id, report("Hit"));
        self.answer(attack, report("Successful-Hit").with("Recipient", id));
    }

    pub(super) fn eliminate(&mut self, seat: usize, killer: Option<Id>) {
        let victim = &mut self.round.fighters[seat];
        (victim.out_at, victim.killer) = (Some(self.post.clock), killer);
        victim.waiting.clear();
        let id = victim.id;
        self.round.fallen.push(seat);
        self.round.scripted.shift_remove(id.as_str());
        if let Some(killer) = killer.filter(|&it| it != id).and_then(|it| self.round.seat_of(it)) {
            self.round.fighters[killer].kills += 1;
            self.pay(self.round.fighters[killer].id, STAKE, "Eliminated-Player");
        }
        let by = killer.unwrap_or(super::ARENA);
        self.tell(id, Content::action("Eliminated").with("Eliminator", by));
        self.announce("Player-Eliminated", format!("{id} was eliminated by {by}!"));
    }
}
