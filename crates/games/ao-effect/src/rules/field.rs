//! Moving and attacking, and the pace at which a player may do either.

use botyard_aos::{Content, Id, Message, Outgoing};
use botyard_core::{ActionRefusal, RefusedAction};

use super::account::STAKE;
use super::network::ARENA;
use super::round::Blast;
use super::world::{Awaited, ScriptCall, World};
use crate::map::SIZE;
use crate::settings::millis;

/// A longer queue would leave bots that send whole paths acting on old orders.
const MAX_QUEUED: usize = 4;

/// A value of a move's `Direction`, with the step that it stands for.
struct Direction {
    name: &'static str,
    right: i32,
    down: i32,
}

const DIRECTIONS: [Direction; 8] = [
    Direction { name: "Up", right: 0, down: -1 },
    Direction { name: "Down", right: 0, down: 1 },
    Direction { name: "Left", right: -1, down: 0 },
    Direction { name: "Right", right: 1, down: 0 },
    Direction { name: "UpLeft", right: -1, down: -1 },
    Direction { name: "UpRight", right: 1, down: -1 },
    Direction { name: "DownLeft", right: -1, down: 1 },
    Direction { name: "DownRight", right: 1, down: 1 },
];

/// Whether this `Action` is a move or an attack.
pub fn is_field_action(action: &str) -> bool {
    matches!(action, "PlayerMove" | "PlayerAttack")
}

/// The values that the `Direction` of a move can have.
pub fn direction_names() -> [&'static str; 8] {
    DIRECTIONS.map(|direction| direction.name)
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

/// The energy that an attack asks to spend, rounded down.
pub fn attack_energy(attack: &Content) -> Option<i32> {
    let energy: f64 = attack.tag("AttackEnergy")?.trim().parse().ok()?;
    if energy.is_finite() && energy >= 0.0 { Some(energy as i32) } else { None }
}

/// Brings a coordinate that has left the field back in at the other edge.
fn wrap(coordinate: i32) -> i32 {
    (coordinate - 1).rem_euclid(SIZE) + 1
}

impl World {
    /// Carries out a player's action, or queues it if it comes too soon after the one before.
    pub(super) fn act_or_queue(&mut self, request: Message) {
        let seat = match self.round.seat_if_standing(request.from) {
            Some(seat) if self.round.is_playing() => seat,
            _ => return self.refuse(&request, "You are not playing."),
        };
        let fighter = &mut self.round.fighters[seat];
        if fighter.queued.is_empty() && fighter.may_act_at <= self.network.clock {
            self.act(seat, request);
        } else if fighter.queued.len() < MAX_QUEUED {
            fighter.queued.push_back(request);
        } else {
            let interval = self.settings.action_interval;
            let reason = format!(
                "Too many actions: one is made every {interval}, and {MAX_QUEUED} can wait."
            );
            self.refuse(&request, &reason);
        }
    }

    pub(super) fn act(&mut self, seat: usize, request: Message) {
        let interval = millis(self.settings.action_interval);
        self.round.fighters[seat].may_act_at = self.network.clock + interval;
        if self.has_script() {
            self.awaited = Some(Awaited::Script(ScriptCall::Act(request)));
            return;
        }
        let outcome = match request.content.tag("Action") {
            Some("PlayerMove") => self.move_fighter(seat, &request.content),
            _ => self.attack(seat, &request),
        };
        if let Err(refusal) = &outcome {
            self.refuse(&request, reason_for(refusal));
        }
        self.record_action(seat, &request, outcome.err());
    }

    /// Records what became of a move or an attack, for a check to read.
    pub(super) fn record_action(
        &mut self,
        seat: usize,
        request: &Message,
        refusal: Option<ActionRefusal>,
    ) {
        let actions = &mut self.round.fighters[seat].actions;
        let Some(refusal) = refusal else {
            actions.has_succeeded = true;
            return;
        };
        if actions.first_refusal.is_none() {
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

    fn move_fighter(&mut self, seat: usize, request: &Content) -> Result<(), ActionRefusal> {
        let name = request.tag("Direction");
        let direction = DIRECTIONS.iter().find(|direction| name == Some(direction.name));
        let direction = direction.ok_or(ActionRefusal::UnknownDirection)?;
        let fighter = &mut self.round.fighters[seat];
        fighter.x = wrap(fighter.x + direction.right);
        fighter.y = wrap(fighter.y + direction.down);
        let text = format!("{} moved to {},{}.", fighter.id, fighter.x, fighter.y);
        self.announce("Player-Moved", text);
        Ok(())
    }

    fn attack(&mut self, seat: usize, request: &Message) -> Result<(), ActionRefusal> {
        let energy = attack_energy(&request.content).ok_or(ActionRefusal::UnreadableEnergy)?;
        let attacker = &mut self.round.fighters[seat];
        if energy > attacker.energy {
            return Err(ActionRefusal::NotEnoughEnergy);
        }
        attacker.energy -= energy;
        let x = attacker.x;
        let y = attacker.y;
        let damage = self.rng.below(2 * energy as usize) as i32 / 3;
        let text = format!("{} has launched a {damage} damage attack from {x},{y}!", attacker.id);
        self.announce("Attack", text);

        let mut has_hit = false;
        for other in 0..self.round.fighters.len() {
            let victim = &self.round.fighters[other];
            let is_in_reach = victim.x.abs_diff(x) <= 1 && victim.y.abs_diff(y) <= 1;
            if other != seat && victim.is_standing() && is_in_reach {
                let health_taken = damage.min(victim.health);
                self.round.fighters[seat].damage += health_taken as u32;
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
        let id = victim.id;
        let health = victim.health;
        if health <= 0 {
            self.eliminate(seat, Some(attack.from));
            return;
        }
        let report = |action| Content::action(action).with("Damage", damage).with("Health", health);
        self.tell(id, report("Hit"));
        self.answer(attack, report("Successful-Hit").with("Recipient", id));
    }

    pub(super) fn eliminate(&mut self, seat: usize, killer: Option<Id>) {
        let victim = &mut self.round.fighters[seat];
        victim.out_at = Some(self.network.clock);
        victim.killer = killer;
        victim.queued.clear();
        let id = victim.id;
        self.round.fallen.push(seat);
        self.round.scripted.shift_remove(id.as_str());
        if let Some(killer) = killer
            && killer != id
            && let Some(killer_seat) = self.round.seat_of(killer)
        {
            self.round.fighters[killer_seat].kills += 1;
            self.pay(killer, STAKE, "Eliminated-Player");
        }
        let eliminator = killer.unwrap_or(ARENA);
        self.tell(id, Content::action("Eliminated").with("Eliminator", eliminator));
        self.announce("Player-Eliminated", format!("{id} was eliminated by {eliminator}!"));
    }
}
