//! The rules: the arena with the network around it. Only what processes send comes from outside,
//! so a replay can rebuild every message that they were sent.

mod arena;
mod field;
mod input;
mod lobby;
mod post;
mod round;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use botyard_aos::{Content, Id, Message};
use botyard_core::{
    Digester, End, IllegalInput, InputError, Map as _, Placing, Rng, Rules, Seed, Setup,
};
pub use field::{direction_names, is_field_action, reason_for};
pub use input::{Addressee, Beat, Deed, Effects, Input, Sent, Snapshot};
pub use lobby::{Account, Lobby, STAKE};
pub use post::ARENA;
use post::Post;
pub use round::{Blast, Fighter, Round};

use crate::settings::millis;
use crate::{Map, Settings};

pub const MAX_ACCOUNTS: usize = 256;
/// Far beyond any real time, and far below where sums would overflow.
const END_OF_TIME: u64 = 1 << 50;

/// What the arena cannot go on without.
#[derive(Debug, Clone, PartialEq)]
pub enum Awaited {
    Script(Call),
    /// A standing arena's wait is over. The round is a match of its own, made from a [`Snapshot`].
    Seats,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Call {
    Start,
    /// `onTick` alone, before the lobby serves this.
    Tick(Message),
    /// `onTick`, and then the script's handlers.
    Act(Message),
}

#[derive(Debug, Clone)]
pub struct World {
    settings: Arc<Settings>,
    /// Everything before this time has been delivered.
    now: u64,
    post: Post,
    lobby: Lobby,
    round: Round,
    awaited: Option<Awaited>,
    rng: Rng,
}

impl World {
    /// A standing arena between two rounds, with nobody in it yet.
    pub fn standing(settings: Settings, seed: Seed, now: u64, quorum: usize) -> Self {
        Self {
            now,
            post: Post { clock: now, ..Post::new(settings.timing(), seed) },
            lobby: Lobby { accounts: Vec::new(), wait_ends: now + millis(settings.wait), quorum },
            round: Round::default(),
            awaited: None,
            rng: Rng::new(seed, "rules"),
            settings: Arc::new(settings),
        }
    }

    /// The standing arena that goes on after this round.
    pub fn after_the_round(&self) -> Self {
        let mut world = Self { round: Round::default(), ..self.clone() };
        world.lobby.accounts.retain(|account| !account.is_gone);
        world
    }

    pub fn snapshot(&self, seats: Vec<Id>) -> Snapshot {
        let networks = [&self.post.to_processes, &self.post.to_arena];
        Snapshot {
            now: self.now,
            seats,
            lobby: self.lobby.clone(),
            posted: networks.map(|network| network.posted()),
            in_flight: networks.map(|network| network.in_flight().cloned().collect()),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    pub fn now(&self) -> u64 {
        self.now
    }

    /// The time of the event that an awaited call belongs to.
    pub fn arena_time(&self) -> u64 {
        self.post.clock
    }

    pub fn lobby(&self) -> &Lobby {
        &self.lobby
    }

    pub fn round(&self) -> &Round {
        &self.round
    }

    pub fn awaited(&self) -> Option<&Awaited> {
        self.awaited.as_ref()
    }

    /// The messages that reach processes before a time, in order.
    pub fn due(&self, until: u64) -> impl Iterator<Item = &Message> {
        self.post.to_processes.in_flight().take_while(move |message| message.at < until)
    }

    /// How far the next beat may go, if nothing is sent before the next event.
    pub fn horizon(&self) -> u64 {
        let delivery = self.post.to_processes.in_flight().next().map(|message| message.at);
        let next = [delivery, self.next_arena_time()].into_iter().flatten().min();
        next.unwrap_or(0).max(self.now) + self.settings.timing().quickest()
    }

    /// `3:07` into the round, or `the wait`.
    pub fn time_of_day(&self, at: u64) -> String {
        match self.round.started.and_then(|started| at.checked_sub(started)) {
            Some(millis) => format!("{}:{:02}", millis / 60_000, millis / 1000 % 60),
            None => "the wait".to_owned(),
        }
    }

    pub fn address(&self, target: &str) -> Addressee {
        match target.parse() {
            Ok(ARENA) | Err(_) => Addressee::Arena,
            Ok(id) => self.lobby.index_of(id).map_or(Addressee::Alias(id), Addressee::Account),
        }
    }

    /// `None` for an account that does not exist.
    pub fn id_of(&self, addressee: &Addressee) -> Option<Id> {
        match *addressee {
            Addressee::Arena => Some(ARENA),
            Addressee::Account(index) => self.lobby.accounts.get(index).map(|account| account.id),
            Addressee::Alias(id) => Some(id),
        }
    }

    fn play_beat(&mut self, Beat { until, typed, sent, left, joined }: &Beat) {
        self.post.to_processes.drop_before(*until);
        typed.iter().chain(sent).for_each(|sent| self.carry(sent));
        left.iter().for_each(|&id| self.see_out(id));
        for account in joined {
            self.lobby.accounts.retain(|other| other.id != account.id);
            self.lobby.accounts.push(account.clone());
            if account.listens {
                let news = Content::action("Announcement").with("Event", "Started-Waiting-Period");
                self.post.tell(account, news.with_data(lobby::COMING_UP));
            }
        }
        self.now = *until;
    }

    fn carry(&mut self, Sent(at, sender, addressee, content): &Sent) {
        let (from, to) =
            (self.lobby.accounts[*sender].id, self.id_of(addressee).expect("it was checked"));
        let content = Arc::new(content.clone());
        match *addressee {
            Addressee::Account(index) if self.lobby.accounts[index].is_gone => {}
            Addressee::Account(_) => {
                self.post.to_processes.post(*at, [from, to], [from, to], content);
            }
            _ => self.post.to_arena.post(*at, [from, ARENA], [from, to], content),
        }
    }

    fn see_out(&mut self, id: Id) {
        self.post.to_processes.forget(id);
        self.post.to_arena.forget(id);
        let Some(seat) = self.round.seat_of(id) else {
            return self.lobby.accounts.retain(|account| account.id != id);
        };
        // Its id stays known, so that messages to it do not go to the arena.
        self.lobby.account_mut(id).into_iter().for_each(|account| account.is_gone = true);
        if self.round.ended.is_none() && self.round.fighters[seat].is_standing() {
            self.eliminate(seat, None);
        }
    }

    fn resume(&mut self, Snapshot { now, seats, lobby, posted, in_flight }: &Snapshot) {
        (self.now, self.lobby) = (*now, lobby.clone());
        self.round.fighters.iter_mut().zip(seats).for_each(|(fighter, &id)| fighter.id = id);
        self.post.to_processes.resume(posted[0], &in_flight[0]);
        self.post.to_arena.resume(posted[1], &in_flight[1]);
    }

    fn check(&self, input: &Input) -> Result<(), &'static str> {
        let (is_sound, cause) = match (input, &self.awaited) {
            (Input::Script(_), Some(Awaited::Script(_))) => return Ok(()),
            (Input::Beat(beat), None) => (self.is_possible(beat), "no such beat can follow"),
            (Input::Resume(snapshot), None) => (self.can_resume(snapshot), "no round starts so"),
            _ => (false, "the arena awaits another kind of input"),
        };
        if is_sound { Ok(()) } else { Err(cause) }
    }

    fn is_possible(&self, beat: &Beat) -> bool {
        let accounts = self.lobby.accounts.len();
        let is_timely = |at: u64| {
            (self.now..beat.until).contains(&at)
                && beat.until <= at + self.settings.timing().quickest()
        };
        let mut sent = beat.typed.iter().chain(&beat.sent);
        (self.now + 1..=self.horizon()).contains(&beat.until)
            && sent.all(|Sent(at, from, to, _)| {
                is_timely(*at) && *from < accounts && self.id_of(to).is_some()
            })
            && accounts + beat.joined.len() <= MAX_ACCOUNTS + beat.left.len()
    }

    fn can_resume(&self, Snapshot { now, seats, lobby, posted, in_flight }: &Snapshot) -> bool {
        let times = in_flight.iter().flatten().map(|message| message.at);
        (self.now, seats.len()) == (0, self.round.fighters.len())
            && lobby.accounts.len() <= MAX_ACCOUNTS
            && times
                .chain([*now, lobby.wait_ends])
                .chain(*posted)
                .all(|number| number < END_OF_TIME)
    }
}

impl Rules for World {
    const VERSION: u32 = 1;
    const STEP_NAME: &str = "second";

    type Settings = Settings;
    type Map = Map;
    type Input = Input;

    fn start(Setup { map, settings, players, seed }: &Setup<Self>) -> Result<Self, InputError> {
        map.check_room(*players)?;
        let mut secrets = Rng::new(*seed, "ids");
        let ids = Vec::from_iter(
            (0..*players).map(|_| Id::of_secret(&secrets.below(usize::MAX).to_le_bytes())),
        );
        let mut world = Self::standing(settings.clone(), *seed, 0, 2);
        world.lobby.accounts = ids.iter().copied().map(Account::new).collect();
        world.round = Round::new(ids.into_iter().zip(map.starts.iter().copied()));
        Ok(world)
    }

    fn apply(&mut self, input: &Input) -> Result<(), IllegalInput> {
        self.check(input).map_err(|cause| IllegalInput(cause.to_owned()))?;
        self.round.blasts.clear();
        self.round.fallen.clear();
        match (input, self.awaited.take()) {
            (Input::Beat(beat), _) => self.play_beat(beat),
            (Input::Resume(snapshot), _) => self.resume(snapshot),
            (Input::Script(effects), Some(Awaited::Script(call))) => {
                self.take_effects(call, effects);
            }
            (Input::Script(_), _) => unreachable!("it was checked"),
        }
        self.run_arena();
        Ok(())
    }

    fn steps(&self) -> u32 {
        let played =
            self.round.started.map(|started| self.round.ended.unwrap_or(self.post.clock) - started);
        (played.unwrap_or(0) / 1000) as u32
    }

    /// A match lasts until the news of its end has arrived.
    fn end(&self) -> Option<End> {
        self.round.ended.filter(|ended| self.now > ended + self.settings.timing().slowest())?;
        Some(match self.round.standing().count() {
            0 => End::AllOut,
            1 => End::LastStanding,
            _ => End::RoundLimit,
        })
    }

    fn placings(&self) -> Vec<Placing> {
        self.round.placings()
    }

    /// What a script does is in the inputs, so its text need not be.
    fn digest_settings(settings: &Settings, digester: &mut Digester) {
        let Settings {
            wait,
            duration,
            energy_interval,
            action_interval,
            latency,
            clock_step,
            ref arena,
            timeout: _,
            startup: _,
        } = *settings;
        for span in [wait, duration, energy_interval, action_interval, latency, clock_step] {
            digester.number(millis(span) as i64);
        }
        digester.number(arena.is_some());
    }

    fn digest_state(&self, digester: &mut Digester) {
        let posted = [self.post.to_processes.posted(), self.post.to_arena.posted()];
        [self.now, self.lobby.wait_ends]
            .into_iter()
            .chain(posted)
            .for_each(|it| digester.number(it as i64));
        digester.count(self.lobby.accounts.len());
        self.lobby.accounts.iter().for_each(|account| digester.number(account.balance as i64));
        digester.count(self.round.fighters.len());
        for &Fighter { x, y, health, energy, kills, out_at, .. } in &self.round.fighters {
            [x, y, health, energy, kills as i32]
                .into_iter()
                .for_each(|number| digester.number(number));
            digester.number(out_at.map_or(-1, |time| time as i64));
        }
    }
}
