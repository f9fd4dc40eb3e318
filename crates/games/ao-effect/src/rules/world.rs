//! The whole state of the game, and what can be read from it.

use std::sync::Arc;

use botyard_aos::{Content, Id, Message};
use botyard_core::{Rng, Seed};

use super::input::{Addressee, RoundStart};
use super::network::{ARENA, ArenaNetwork};
use super::roster::{Roster, credit};
use super::round::Round;
use crate::settings::{Settings, millis};

/// The latest version of the rules.
pub(super) const RULES_VERSION: u32 = 2;

/// Something from outside that the arena cannot go on without.
#[derive(Debug, Clone, PartialEq)]
pub enum Awaited {
    /// The arena script's answer to this call.
    Script(ScriptCall),
    /// A persistent arena's wait is over. The round is a match, which starts from a [`RoundStart`].
    NextRound,
}

/// Why the arena calls the arena script.
#[derive(Debug, Clone, PartialEq)]
pub enum ScriptCall {
    /// The round starts, so the script sets up its players.
    Start,
    /// The script runs `onTick`, and then the arena answers this message itself.
    Tick(Message),
    /// The script runs `onTick`, and then its handlers for this message.
    Act(Message),
}

/// The state of a match, or of a persistent arena between two rounds.
#[derive(Debug, Clone)]
pub struct World {
    pub(super) settings: Arc<Settings>,
    /// Everything before this time has been delivered.
    pub(super) now: u64,
    pub(super) network: ArenaNetwork,
    pub(super) roster: Roster,
    pub(super) round: Round,
    pub(super) awaited: Option<Awaited>,
    pub(super) rng: Rng,
    /// The version of the rules that the match is played under.
    pub(super) rules_version: u32,
}

/// Writes a time in milliseconds as people read it: `3:07`.
pub fn minutes_and_seconds(millis: u64) -> String {
    format!("{}:{:02}", millis / 60_000, millis / 1000 % 60)
}

impl World {
    /// A world with nobody in it, whose wait for the first round has just begun.
    pub fn empty(settings: Settings, seed: Seed, now: u64, quorum: usize) -> Self {
        let wait_ends = now + millis(settings.wait);
        Self {
            now,
            network: ArenaNetwork::new(settings.timing(), seed, now),
            roster: Roster { accounts: Vec::new(), wait_ends, quorum },
            round: Round::default(),
            awaited: None,
            rng: Rng::new(seed, "rules"),
            settings: Arc::new(settings),
            rules_version: RULES_VERSION,
        }
    }

    /// The world in which a persistent arena goes on after this round.
    pub fn after_the_round(&self) -> Self {
        let mut world = Self { round: Round::default(), ..self.clone() };
        world.roster.accounts.retain(|account| !account.is_gone);
        world
    }

    /// What a round between these processes takes over from this world.
    pub fn round_start(&self, seats: Vec<Id>) -> RoundStart {
        let networks = [&self.network.to_processes, &self.network.to_arena];
        RoundStart {
            now: self.now,
            seats,
            roster: self.roster.clone(),
            posted: networks.map(|network| network.posted()),
            in_flight: networks.map(|network| network.in_flight().cloned().collect()),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The end of the latest time slice, by the virtual clock.
    pub fn now(&self) -> u64 {
        self.now
    }

    /// The time of the event that an awaited call belongs to.
    pub fn arena_time(&self) -> u64 {
        self.network.clock
    }

    /// The number of the latest message to any process.
    pub fn last_message_number(&self) -> u64 {
        self.network.to_processes.posted()
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn awaited(&self) -> Option<&Awaited> {
        self.awaited.as_ref()
    }

    /// The messages that reach these processes in the next time slice, which is all that a process
    /// ever sees. They come in the order of arrival, each with the index of its recipient.
    pub fn mail_for(
        &self,
        recipients: impl AsRef<[Id]>,
        until: u64,
    ) -> impl Iterator<Item = (usize, &Message)> {
        let in_flight = self.network.to_processes.in_flight();
        let arriving = in_flight.take_while(move |message| message.at < until);
        arriving.filter_map(move |message| {
            let index = recipients.as_ref().iter().position(|&id| id == message.to)?;
            Some((index, message))
        })
    }

    /// Names a time for people: `3:07` into the round, or `the wait`.
    pub fn describe_time(&self, at: u64) -> String {
        match self.round.started {
            Some(started) if at >= started => minutes_and_seconds(at - started),
            _ => "the wait".to_owned(),
        }
    }

    /// Whom a message with this `Target` reaches.
    pub fn address(&self, target: &str) -> Addressee {
        match target.parse() {
            Ok(ARENA) | Err(_) => Addressee::Arena,
            Ok(id) => self.roster.index_of(id).map_or(Addressee::Alias(id), Addressee::Account),
        }
    }

    /// The id behind an addressee; `None` for an account that does not exist.
    pub fn id_of(&self, addressee: &Addressee) -> Option<Id> {
        match *addressee {
            Addressee::Arena => Some(ARENA),
            Addressee::Account(index) => self.roster.accounts.get(index).map(|account| account.id),
            Addressee::Alias(id) => Some(id),
        }
    }

    /// About how many bytes it takes, with the messages on their way and a script's `Players`.
    pub fn size(&self) -> usize {
        /// Text takes more room in a tree of values, and a message has its ids besides.
        const OVERHEAD: usize = 4;
        let fighters = &self.round.fighters;
        let queued = fighters.iter().flat_map(|fighter| &fighter.queued);
        let in_flight = self.network.to_processes.in_flight();
        let messages = in_flight.chain(self.network.to_arena.in_flight()).chain(queued);
        let contents: usize = messages.map(|message| message.content.size()).sum();
        let pairs = self.roster.accounts.len().pow(2) * size_of::<[Id; 2]>();
        size_of::<Self>() + OVERHEAD * (contents + self.round.players_to_json().len() + pairs)
    }

    /// Whether an arena script replaces the field.
    pub fn has_script(&self) -> bool {
        self.settings.arena.is_some()
    }

    pub(super) fn tell(&mut self, id: Id, content: Content) {
        if let Some(account) = self.roster.account(id) {
            self.network.tell(account, content);
        }
    }

    pub(super) fn answer(&mut self, request: &Message, content: Content) {
        if let Some(account) = self.roster.account(request.from) {
            self.network.answer(account, request, content);
        }
    }

    pub(super) fn announce(&mut self, event: &str, text: impl Into<String>) {
        self.network.announce(&self.roster.accounts, event, text);
    }

    pub(super) fn pay(&mut self, id: Id, quantity: u64, reason: &str) {
        if let Some(account) = self.roster.account_mut(id) {
            credit(&mut self.network, account, quantity, reason);
        }
    }
}
