//! The arena as a process: it deals with its messages and its timers in the order of their times.

use botyard_aos::{Content, Id, Message};
use serde_json::Value;

use super::field::is_field_action;
use super::lobby::{STAKE, is_lobby_action, is_token_action};
use super::{ARENA, Awaited, Call, Deed, Effects, World};
use crate::settings::millis;

/// Shared among the survivors.
const BONUS: u64 = 1000;

/// At the same time, they come in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    WaitEnds,
    RoundEnds,
    ActionIsDue(usize),
    MessageArrives,
}

impl World {
    fn next_arena_event(&self) -> Option<(u64, Event)> {
        let timer = match (self.round.started, self.round.ended) {
            (_, Some(_)) => None,
            (Some(started), None) => {
                Some((started + millis(self.settings.duration), Event::RoundEnds))
            }
            (None, None) => Some((self.lobby.wait_ends, Event::WaitEnds)),
        };
        let action = self.round.next_action().map(|(at, seat)| (at, Event::ActionIsDue(seat)));
        let message =
            self.post.to_arena.in_flight().next().map(|it| (it.at, Event::MessageArrives));
        [timer, action, message].into_iter().flatten().min()
    }

    pub(super) fn next_arena_time(&self) -> Option<u64> {
        self.next_arena_event().map(|(at, _)| at)
    }

    /// Up to `now`, or until it needs something from outside.
    pub(super) fn run_arena(&mut self) {
        while self.awaited.is_none() {
            if !self.round.fighters.is_empty()
                && self.round.ended.is_none()
                && self.round.standing().count() < 2
            {
                self.end_round();
            }
            let next = self.next_arena_event().filter(|&(at, _)| at < self.now);
            self.post.clock = next.as_ref().map_or(self.now, |&(at, _)| at).max(self.post.clock);
            if self.settings.arena.is_none() {
                self.round.recharge(self.post.clock, millis(self.settings.energy_interval));
            }
            match next {
                None => return,
                Some((_, Event::WaitEnds)) => self.end_wait(),
                Some((_, Event::RoundEnds)) => self.end_round(),
                Some((_, Event::ActionIsDue(seat))) => {
                    let request = self.round.fighters[seat].waiting.pop_front();
                    self.act(seat, request.expect("that made it due"));
                }
                Some((_, Event::MessageArrives)) => {
                    let request = self.post.to_arena.take_next();
                    self.receive(request.expect("it is in flight"));
                }
            }
        }
    }

    fn end_wait(&mut self) {
        if !self.round.fighters.is_empty() {
            self.start_round();
        } else if self.lobby.paid().count() >= self.lobby.quorum {
            self.awaited = Some(Awaited::Seats);
        } else {
            self.lobby.refund_all(&mut self.post);
            self.lobby.start_wait(&mut self.post, millis(self.settings.wait));
        }
    }

    fn start_round(&mut self) {
        self.round.started = Some(self.post.clock);
        self.lobby.close_entries(&mut self.post, |id| self.round.seat_of(id).is_some());
        self.announce("Started-Game", "The round has begun.");
        if self.settings.arena.is_some() {
            self.awaited = Some(Awaited::Script(Call::Start));
        }
    }

    fn end_round(&mut self) {
        self.round.ended = Some(self.post.clock);
        self.round.fighters.iter_mut().for_each(|fighter| fighter.waiting.clear());
        let survivors = Vec::from_iter(self.round.standing().map(|fighter| fighter.id));
        for &id in &survivors {
            self.pay(id, STAKE + BONUS / survivors.len() as u64, "Win");
        }
        self.announce(
            "Game-Ended",
            format!("The round is over, with {} left standing.", survivors.len()),
        );
        self.lobby.start_wait(&mut self.post, millis(self.settings.wait));
    }

    fn receive(&mut self, request: Message) {
        let action = request.content.tag("Action").unwrap_or_default();
        if let Some(account) =
            self.lobby.account_mut(request.from).filter(|_| !is_token_action(action))
        {
            account.alias = Some(request.to).filter(|&id| id != ARENA);
        }
        let is_scripted = self.settings.arena.is_some();
        if !is_lobby_action(action) {
            if is_scripted || is_field_action(action) {
                self.ask_to_act(request);
            }
        } else if is_scripted && self.round.is_playing() {
            self.awaited = Some(Awaited::Script(Call::Tick(request)));
        } else {
            self.serve(&request);
        }
    }

    fn serve(&mut self, request: &Message) {
        let Some(sender) = self.lobby.index_of(request.from) else { return };
        let post = &mut self.post;
        match request.content.tag("Action").unwrap_or_default() {
            "Register" => self.lobby.register(post, sender, request),
            "Unregister" => self.lobby.unregister(post, sender, request),
            "RequestTokens" => self.lobby.give_tokens(post, sender, request),
            "Transfer" => self.lobby.transfer(post, sender, request),
            "Balance" => self.lobby.tell_balance(post, sender, request),
            "GetGameState" => {
                let ((mode, left), players) = (self.mode(), self.round.players_to_json());
                let state = format!(
                    r#"{{"GameMode":"{mode}","TimeRemaining":{left},"Players":{players}}}"#
                );
                self.answer(request, Content::action("GameState").with_data(state));
            }
            _ => {
                let change = if self.round.is_playing() { "ends" } else { "starts" };
                self.announce(
                    "Tick",
                    format!("The round {change} in {} seconds.", self.mode().1 / 1000),
                );
            }
        }
    }

    /// With the milliseconds that are left of it.
    fn mode(&self) -> (&'static str, u64) {
        let (mode, ends) = match self.round.started.filter(|_| self.round.is_playing()) {
            Some(started) => ("Playing", started + millis(self.settings.duration)),
            None => ("Waiting", self.lobby.wait_ends),
        };
        (mode, ends.saturating_sub(self.post.clock))
    }

    pub(super) fn take_effects(&mut self, call: Call, Effects { players, deeds }: &Effects) {
        for deed in deeds {
            match deed {
                Deed::Send(to, content) => self.tell(*to, content.clone()),
                Deed::Announce(event, text) => self.announce(event, text),
                Deed::Eliminate(victim, killer) => self.eliminate_if_standing(*victim, *killer),
            }
        }
        players.iter().for_each(|(key, state)| self.update_player(key, state));
        match call {
            Call::Tick(request) => self.serve(&request),
            Call::Act(request) => self.record_scripted_action(&request, deeds),
            Call::Start => {}
        }
    }

    fn eliminate_if_standing(&mut self, id: Id, killer: Option<Id>) {
        if let Some(seat) =
            self.round.seat_of(id).filter(|&it| self.round.fighters[it].is_standing())
        {
            self.eliminate(seat, killer);
        }
    }

    fn update_player(&mut self, key: &str, state: &Value) {
        if state.is_null() {
            self.round.scripted.shift_remove(key);
            return key.parse().map_or((), |id| self.eliminate_if_standing(id, None));
        }
        if let Some(fighter) = self.round.fighters.iter_mut().find(|it| it.id.as_str() == key) {
            if !fighter.is_standing() {
                return;
            }
            let number =
                |name: &str| state.get(name).and_then(Value::as_f64).unwrap_or(0.0).ceil() as i32;
            [fighter.x, fighter.y, fighter.health, fighter.energy] =
                ["x", "y", "health", "energy"].map(number);
        }
        self.round.scripted.insert(key.to_owned(), state.clone());
    }

    pub(super) fn tell(&mut self, id: Id, content: Content) {
        if let Some(account) = self.lobby.account(id) {
            self.post.tell(account, content);
        }
    }

    pub(super) fn answer(&mut self, request: &Message, content: Content) {
        if let Some(account) = self.lobby.account(request.from) {
            self.post.answer(account, request, content);
        }
    }

    pub(super) fn announce(&mut self, event: &str, text: impl Into<String>) {
        self.post.announce(&self.lobby.accounts, event, text);
    }

    pub(super) fn pay(&mut self, id: Id, quantity: u64, reason: &str) {
        if let Some(account) = self.lobby.account_mut(id) {
            account.credit(&mut self.post, quantity, reason);
        }
    }
}
