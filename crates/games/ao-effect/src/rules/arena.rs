//! The arena as a process: it deals with its messages and its timers in the order of their times.

use botyard_aos::{Content, Message};

use super::account::STAKE;
use super::field::is_field_action;
use super::network::ARENA;
use super::roster::{is_roster_action, is_token_action};
use super::world::{Awaited, ScriptCall, World};
use crate::settings::millis;

/// The tokens that the survivors share, on top of their stakes.
const BONUS: u64 = 1000;

/// Something that the arena has to deal with. The earliest comes first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct DueEvent {
    at: u64,
    kind: DueEventKind,
}

/// What a [`DueEvent`] is. Events at the same time come in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum DueEventKind {
    WaitEnds,
    RoundEnds,
    QueuedAction { seat: usize },
    MessageArrives,
}

impl World {
    /// Deals with the events up to `now`, or until the arena needs something from outside.
    pub(super) fn run_arena(&mut self) {
        while self.awaited.is_none() {
            if self.round.is_decided() {
                self.end_round();
            }
            let event = self.next_event().filter(|event| event.at < self.now);
            let time = event.as_ref().map_or(self.now, |event| event.at);
            self.network.clock = self.network.clock.max(time);
            if !self.has_script() {
                self.round.recharge(self.network.clock, millis(self.settings.energy_interval));
            }
            let Some(event) = event else { return };
            match event.kind {
                DueEventKind::WaitEnds => self.end_wait(),
                DueEventKind::RoundEnds => self.end_round(),
                DueEventKind::QueuedAction { seat } => {
                    let request = self.round.fighters[seat].queued.pop_front();
                    self.act(seat, request.expect("an action is queued"));
                }
                DueEventKind::MessageArrives => {
                    let request = self.network.to_arena.take_next();
                    self.receive(request.expect("a message is in flight"));
                }
            }
        }
    }

    pub(super) fn next_arena_time(&self) -> Option<u64> {
        self.next_event().map(|event| event.at)
    }

    fn next_event(&self) -> Option<DueEvent> {
        let events = [self.next_timer(), self.next_queued_action(), self.next_arrival()];
        events.into_iter().flatten().min()
    }

    fn next_timer(&self) -> Option<DueEvent> {
        if self.round.ended.is_some() {
            return None;
        }
        let is_playing = self.round.is_playing();
        let kind = if is_playing { DueEventKind::RoundEnds } else { DueEventKind::WaitEnds };
        Some(DueEvent { at: self.mode_ends(), kind })
    }

    fn next_queued_action(&self) -> Option<DueEvent> {
        let fighters = self.round.fighters.iter().enumerate();
        let waiting = fighters.filter(|(_, fighter)| !fighter.queued.is_empty());
        let events = waiting.map(|(seat, fighter)| DueEvent {
            at: fighter.may_act_at,
            kind: DueEventKind::QueuedAction { seat },
        });
        events.min()
    }

    fn next_arrival(&self) -> Option<DueEvent> {
        let message = self.network.to_arena.in_flight().next()?;
        Some(DueEvent { at: message.at, kind: DueEventKind::MessageArrives })
    }

    /// When the time is up for the round, if one is being played, and otherwise for the wait.
    fn mode_ends(&self) -> u64 {
        match self.round.playing_since() {
            Some(started) => started + millis(self.settings.duration),
            None => self.roster.wait_ends,
        }
    }

    /// The milliseconds until the round ends, or else until the wait does.
    pub fn time_remaining(&self) -> u64 {
        self.mode_ends().saturating_sub(self.network.clock)
    }

    fn end_wait(&mut self) {
        if !self.round.fighters.is_empty() {
            self.start_round();
        } else if self.roster.paid().count() >= self.roster.quorum {
            self.awaited = Some(Awaited::NextRound);
        } else {
            self.roster.refund_all(&mut self.network);
            self.roster.start_wait(&mut self.network, millis(self.settings.wait));
        }
    }

    fn start_round(&mut self) {
        self.round.started = Some(self.network.clock);
        self.roster.close_entries(&mut self.network, |id| self.round.seat_of(id).is_some());
        self.announce("Started-Game", "The round has begun.");
        if self.has_script() {
            self.awaited = Some(Awaited::Script(ScriptCall::Start));
        }
    }

    fn end_round(&mut self) {
        self.round.ended = Some(self.network.clock);
        for fighter in &mut self.round.fighters {
            fighter.queued.clear();
        }
        let survivors = Vec::from_iter(self.round.survivors().map(|fighter| fighter.id));
        let count = survivors.len() as u64;
        for id in survivors {
            self.pay(id, STAKE + BONUS / count, "Win");
        }
        self.announce("Game-Ended", format!("The round is over, with {count} left standing."));
        self.roster.start_wait(&mut self.network, millis(self.settings.wait));
    }

    fn receive(&mut self, request: Message) {
        let action = request.content.tag("Action").unwrap_or_default();
        if !is_token_action(action)
            && let Some(account) = self.roster.account_mut(request.from)
        {
            account.alias = if request.to == ARENA { None } else { Some(request.to) };
        }
        if !is_roster_action(action) {
            if self.has_script() || is_field_action(action) {
                self.act_or_queue(request);
            }
        } else if self.has_script() && self.round.is_playing() {
            self.awaited = Some(Awaited::Script(ScriptCall::Tick(request)));
        } else {
            self.serve(&request);
        }
    }

    /// Answers a request that is not for the field.
    pub(super) fn serve(&mut self, request: &Message) {
        let Some(sender) = self.roster.index_of(request.from) else { return };
        let network = &mut self.network;
        match request.content.tag("Action").unwrap_or_default() {
            "Register" => self.roster.register(network, sender, request),
            "Unregister" => self.roster.unregister(network, sender, request),
            "RequestTokens" => self.roster.give_tokens(network, sender, request),
            "Transfer" => self.roster.transfer(network, sender, request),
            "Balance" => self.roster.tell_balance(network, sender, request),
            "GetGameState" => self.tell_game_state(request),
            _ => self.announce_tick(),
        }
    }

    fn tell_game_state(&mut self, request: &Message) {
        let mode = if self.round.is_playing() { "Playing" } else { "Waiting" };
        let remaining = self.time_remaining();
        let players = self.round.players_to_json();
        let state =
            format!(r#"{{"GameMode":"{mode}","TimeRemaining":{remaining},"Players":{players}}}"#);
        self.answer(request, Content::action("GameState").with_data(state));
    }

    fn announce_tick(&mut self) {
        let change = if self.round.is_playing() { "ends" } else { "starts" };
        let seconds = self.time_remaining() / 1000;
        self.announce("Tick", format!("The round {change} in {seconds} seconds."));
    }
}
