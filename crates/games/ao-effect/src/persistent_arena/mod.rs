//! A persistent arena: the same world goes on from round to round, and each round is a match.

mod absence;
mod admission;
mod publishing;
mod recovery;

use std::collections::BTreeMap;
use std::mem;
use std::net::SocketAddr;

use botyard_aos::Id;
use botyard_core::{
    InputError, Map as _, MatchResult, Recorder, Rng, Rules, Seed, Setup, settings,
};
use botyard_referee::{
    ArenaConfig, ArenaHooks, Countdown, MatchError, RunContext, Seat, SeatConfig, WaitingBot,
    collect_reports,
};

pub use self::admission::Admission;
use crate::map::{MAX_PLAYERS, Map};
use crate::referee::{ArenaScript, InputSink, Participant, Participants};
use crate::rules::{Account, Awaited, Input, TimeSlice, World};
use crate::settings::Settings;
use crate::wire::GAME_NAME;

/// In real time, a remote process's message waits up to so many milliseconds to be taken.
const MAX_SLICE_LENGTH: u64 = 50;

/// Something that happened in a persistent arena, for its user to be told.
pub enum ArenaEvent {
    /// A round has started between the bots with these names.
    RoundStarted(Vec<String>),
    RoundFinished {
        result: MatchResult,
        is_last: bool,
    },
    /// A bot that Botyard runs is out for good. The sentence says why.
    BotRemoved(String),
}

/// What a participant is called, and where it joined from.
struct Profile {
    name: String,
    address: Option<SocketAddr>,
    /// Its index among the host's own bots, if it is one.
    own_bot: Option<usize>,
    /// For how many milliseconds of its round it has had no connection.
    away_for: u64,
}

/// An arena that plays round after round, while processes come and go.
pub struct PersistentArena<'a> {
    /// The world between the rounds. It is out of date while a round is being played.
    idle_world: World,
    /// The round that is being played.
    recorder: Option<Recorder<World>>,
    participants: Participants<Seat>,
    profiles: BTreeMap<Id, Profile>,
    /// Who joins and who leaves in the next time slice.
    next_slice: TimeSlice,
    /// The end of the latest wait in which the local bots have entered.
    entered_for: u64,
    /// What a spectator was last told.
    published_waiting: Vec<WaitingBot>,
    published_countdown: Option<Countdown>,
    /// The map of every round; `None` for a generated one each round.
    map: Option<Map>,
    seed: Seed,
    seat_config: SeatConfig,
    context: RunContext,
    hooks: &'a mut dyn ArenaHooks,
}

impl<'a> PersistentArena<'a> {
    /// Opens an arena whose virtual clock starts at `now`.
    pub async fn open(config: ArenaConfig<'a>, now: u64) -> Result<Self, MatchError> {
        let ArenaConfig { settings, map, seed, players, bots, seat_config, context, hooks } =
            config;
        let settings: Settings = settings::typed(&settings);
        let map = map.map(serde_json::from_value).transpose().map_err(InputError::new)?;
        let script = ArenaScript::start(&settings, seed).await?;
        let mut arena = Self {
            idle_world: World::empty(settings, seed, now, players),
            recorder: None,
            participants: Participants { list: Vec::new(), script },
            profiles: BTreeMap::new(),
            next_slice: TimeSlice::default(),
            entered_for: 0,
            published_waiting: Vec::new(),
            published_countdown: None,
            map,
            seed,
            seat_config,
            context,
            hooks,
        };
        let mut secrets = Rng::new(seed, "ids");
        for (index, (name, seat)) in bots.into_iter().enumerate() {
            // A remote process's id comes from a key that is text, and no text has this byte.
            let mut secret = vec![0xff];
            secret.extend(secrets.below(usize::MAX).to_le_bytes());
            let id = Id::of_secret(&secret);
            let profile = Profile { name, address: None, own_bot: Some(index), away_for: 0 };
            arena.add(Participant::local(id, seat), Account::new(id), profile);
        }
        Ok(arena)
    }

    fn add(&mut self, participant: Participant<Seat>, account: Account, profile: Profile) {
        self.profiles.insert(account.id, profile);
        self.participants.list.push(participant);
        self.next_slice.joined.push(account);
    }

    pub fn world(&self) -> &World {
        self.recorder.as_ref().map_or(&self.idle_world, Recorder::state)
    }

    pub fn is_stopped(&self) -> bool {
        self.context.stop.is_cancelled()
    }

    /// The length of each time slice, in virtual milliseconds.
    pub fn slice_length(&self) -> u64 {
        self.world().settings().timing().quickest().min(MAX_SLICE_LENGTH)
    }

    /// Plays one time slice, and then starts or finishes a round if that is due. A remote process
    /// that is away when a round starts gets no seat in it.
    pub async fn play_slice(
        &mut self,
        is_away: impl Fn(Id) -> bool,
    ) -> Result<Vec<ArenaEvent>, MatchError> {
        self.enter_bots(&is_away);
        self.count_absences(&is_away);
        let mut slice = mem::take(&mut self.next_slice);
        slice.until = self.world().now() + self.slice_length();
        let sink: &mut dyn InputSink = match &mut self.recorder {
            Some(recorder) => recorder,
            None => &mut self.idle_world,
        };
        self.participants.play_slice(sink, slice).await?;

        let mut events = Vec::new();
        if self.world().awaited() == Some(&Awaited::NextRound) {
            let is_there = |id: &Id| self.is_present(*id, &is_away);
            let players = Vec::from_iter(self.world().roster().paid().filter(is_there));
            if players.len() < self.world().roster().quorum {
                self.idle_world.postpone_round();
            } else {
                events.push(self.start_round(players).await?);
            }
        } else if let Some(recorder) =
            self.recorder.take_if(|recorder| recorder.state().end().is_some())
        {
            events.push(self.finish_round(recorder).await?);
        }
        if self.recorder.is_none() {
            events.extend(self.drop_removed_bots().await);
        }
        self.publish_changes(&is_away);
        Ok(events)
    }

    fn is_present(&self, id: Id, is_away: impl Fn(Id) -> bool) -> bool {
        self.profiles.get(&id).is_some_and(|profile| profile.own_bot.is_some() || !is_away(id))
    }

    /// Enters the bots that Botyard types for in the next round, once in each wait.
    fn enter_bots(&mut self, is_away: impl Fn(Id) -> bool) {
        let wait_ends = self.world().roster().wait_ends;
        if self.entered_for == wait_ends {
            return;
        }
        self.entered_for = wait_ends;
        for participant in &mut self.participants.list {
            if self.recorder.is_none() {
                participant.reset_monitor();
            }
            let is_there = !participant.is_remote() || !is_away(participant.id);
            if participant.is_typed_for && is_there {
                participant.enter_round();
            }
        }
    }

    async fn start_round(&mut self, mut seats: Vec<Id>) -> Result<ArenaEvent, MatchError> {
        let room = self.map.as_ref().map_or(MAX_PLAYERS, |map| map.starts.len().min(MAX_PLAYERS));
        seats.truncate(room);
        let names = Vec::from_iter(seats.iter().map(|id| self.profiles[id].name.clone()));
        for participant in &mut self.participants.list {
            participant.reset_monitor();
            // Taking the report drops the notes from before the round.
            if !participant.seat.is_dismissed() {
                participant.seat.report(String::new()).await;
            }
        }
        let players = seats.len();
        let seed = self.hooks.next_seed(&names);
        let map = self.map.clone().unwrap_or_else(|| Map::generate(players, seed));
        let settings = self.world().settings().clone();
        let mut recorder = Recorder::start(Setup { map, settings, players, seed })?;
        let viewer = self.context.show_match(|events| recorder.watch(events, names.clone()));
        if let Some(events) = viewer {
            for participant in &mut self.participants.list {
                if let Some(number) = seats.iter().position(|&id| id == participant.id) {
                    participant.seat.watch(events.clone(), number, false);
                }
            }
        }
        let start = self.world().round_start(seats);
        recorder.play(&Input::Resume(Box::new(start)))?;
        self.participants.settle(&mut recorder).await?;
        self.recorder = Some(recorder);
        Ok(ArenaEvent::RoundStarted(names))
    }

    async fn finish_round(&mut self, recorder: Recorder<World>) -> Result<ArenaEvent, MatchError> {
        self.idle_world = recorder.state().after_the_round();
        self.note_absences();
        let round = recorder.state().round();
        let mut seats = BTreeMap::new();
        for player in &mut self.participants.list {
            if let Some(number) = round.seat_of(player.id) {
                seats.insert(number, (&mut player.seat, self.profiles[&player.id].name.clone()));
            }
        }
        let reports = collect_reports(seats.into_values()).await?;
        let addresses = round.fighters.iter().map(|fighter| self.profiles[&fighter.id].address);
        let addresses = addresses.collect();
        let replay = recorder.finish(GAME_NAME, reports);
        let result = replay.result.clone();
        let is_last = self.hooks.store(replay, addresses).is_break();
        Ok(ArenaEvent::RoundFinished { result, is_last })
    }

    async fn drop_removed_bots(&mut self) -> Vec<ArenaEvent> {
        let mut events = Vec::new();
        let is_removed = |participant: &mut Participant<Seat>| participant.seat.is_dismissed();
        for mut removed in self.participants.list.extract_if(.., is_removed) {
            let profile = self.profiles.remove(&removed.id);
            let name = profile.map(|profile| profile.name).unwrap_or_default();
            let report = removed.seat.report(name.clone()).await;
            let sentence = report.detail.unwrap_or_else(|| format!("{name} plays no more rounds"));
            events.push(ArenaEvent::BotRemoved(sentence));
        }
        events
    }
}
