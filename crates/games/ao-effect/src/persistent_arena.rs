//! A standing arena: the same world goes on from round to round, and each round is a match.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::ops::ControlFlow;

use botyard_aos::Id;
use botyard_core::replay::SeatNotes;
use botyard_core::text::unique_name;
use botyard_core::{
    IllegalInput, InputError, Map as _, MatchResult, Recorder, Rng, Rules, Setup, settings,
};
use botyard_referee::{
    ArenaConfig, ArenaHooks, HostEvent, Link, MatchError, RunContext, Seat, SeatRules,
    collect_reports,
};

use crate::map::MAX_PLAYERS;
use crate::referee::{Company, FieldScript, Mailbox, Member, Stage};
use crate::rules::{Account, Awaited, Beat, Input, MAX_ACCOUNTS, World};
use crate::wire::GAME_NAME;
use crate::{Map, Settings};

/// In real time, a guest's message waits up to this long to be taken.
const LONGEST_BEAT: u64 = 50;

impl Stage for World {
    fn world(&self) -> &World {
        self
    }

    fn play(&mut self, input: &Input) -> Result<(), IllegalInput> {
        self.apply(input)
    }

    fn inputs(&self) -> u32 {
        0
    }
}

enum Period {
    Between(Box<World>),
    Round(Box<Recorder<World>>),
}

impl Period {
    fn stage(&mut self) -> &mut dyn Stage {
        match self {
            Self::Between(world) => &mut **world,
            Self::Round(game) => &mut **game,
        }
    }
}

pub enum News {
    Started(Vec<String>),
    Finished(MatchResult, ControlFlow<()>),
    /// One of the house's own bots is out for good, and why.
    Lost(String),
}

struct Profile {
    name: String,
    address: Option<SocketAddr>,
}

pub struct PersistentArena<'a> {
    period: Period,
    company: Company<Seat>,
    profiles: BTreeMap<Id, Profile>,
    /// Who joins and leaves with the next beat.
    next: Beat,
    /// The end of the wait that the house's bots have entered for.
    entered_for: u64,
    /// Each with whether it has paid.
    shown_waiting: Vec<(Id, bool)>,
    map: Option<Map>,
    seat_rules: SeatRules,
    pub context: RunContext,
    hooks: &'a mut dyn ArenaHooks,
}

impl<'a> PersistentArena<'a> {
    pub async fn open(config: ArenaConfig<'a>, now: u64) -> Result<Self, MatchError> {
        let ArenaConfig { settings, map, seed, players, bots, seat_rules, context, hooks } = config;
        let settings: Settings = settings::typed(&settings);
        let map = map.map(serde_json::from_value).transpose().map_err(InputError::new)?;
        let script = FieldScript::start(&settings, seed).await?;
        let mut standing = Self {
            period: Period::Between(Box::new(World::standing(settings, seed, now, players))),
            company: Company { members: Vec::new(), script },
            profiles: BTreeMap::new(),
            next: Beat::default(),
            entered_for: 0,
            shown_waiting: Vec::new(),
            map,
            seat_rules,
            context,
            hooks,
        };
        // A guest's id comes from a key that is text, which these secrets are not.
        let mut secrets = Rng::new(seed, "ids");
        for (name, seat) in bots {
            let id =
                Id::of_secret(&[&[0xff][..], &secrets.below(usize::MAX).to_le_bytes()].concat());
            standing.add(
                Member::of_the_house(id, seat),
                Account::new(id),
                Profile { name, address: None },
            );
        }
        Ok(standing)
    }

    fn add(&mut self, member: Member<Seat>, account: Account, profile: Profile) {
        self.profiles.insert(account.id, profile);
        self.company.members.push(member);
        self.next.joined.push(account);
    }

    pub fn world(&self) -> &World {
        match &self.period {
            Period::Between(world) => world,
            Period::Round(game) => game.state(),
        }
    }

    /// In virtual milliseconds.
    pub fn beat_length(&self) -> u64 {
        self.world().settings().timing().quickest().min(LONGEST_BEAT)
    }

    /// Gives the guest's name and mailbox, which are its old ones if it has been here before.
    pub fn admit(
        &mut self,
        account: Account,
        wish: &str,
        address: Option<SocketAddr>,
    ) -> (String, Mailbox) {
        let id = account.id;
        let known = self.company.members.iter().find(|member| member.id == id);
        if let (Some(mailbox), Some(profile)) =
            (known.and_then(|member| member.mailbox.as_ref()), self.profiles.get_mut(&id))
        {
            profile.address = address;
            return (profile.name.clone(), mailbox.clone());
        }
        let name = unique_name(wish, |name| self.profiles.values().any(|it| it.name == name));
        let (mailbox, notes) =
            (Mailbox::default(), SeatNotes { bot: id.to_string(), ..SeatNotes::default() });
        let seat = Seat::new(Link::Relayed("websocket"), notes, self.seat_rules);
        self.add(
            Member::guest(id, seat, mailbox.clone()),
            account,
            Profile { name: name.clone(), address },
        );
        (name, mailbox)
    }

    /// If the arena is full, a guest that is away, has not paid and is not playing has to go.
    pub fn make_room_for(&mut self, id: Id, is_away: impl Fn(Id) -> bool) -> bool {
        if self.profiles.len() < MAX_ACCOUNTS || self.profiles.contains_key(&id) {
            return true;
        }
        let world = self.world();
        let is_spare = |it: &Member<_>| {
            let has_no_stake =
                world.lobby().account(it.id).is_some_and(|account| account.stake.is_none());
            !it.is_of_the_house
                && is_away(it.id)
                && has_no_stake
                && world.round().seat_of(it.id).is_none()
        };
        let Some(index) = self.company.members.iter().position(is_spare) else { return false };
        let id = self.company.members.remove(index).id;
        self.profiles.remove(&id);
        self.next.left.push(id);
        true
    }

    pub async fn beat(&mut self) -> Result<Vec<News>, MatchError> {
        self.enter_own_bots();
        let beat = Beat {
            until: self.world().now() + self.beat_length(),
            ..std::mem::take(&mut self.next)
        };
        self.company.play_beat(self.period.stage(), beat).await?;
        let mut news = Vec::new();
        if self.world().awaited() == Some(&Awaited::Seats) {
            news.push(self.start_round().await?);
        } else if self.world().end().is_some() {
            news.push(self.finish_round().await?);
        }
        if let Period::Between(_) = self.period {
            news.extend(self.drop_lost_bots().await);
        }
        self.show_waiting();
        Ok(news)
    }

    fn show_waiting(&mut self) {
        let world = self.world();
        let waiting =
            world.lobby().accounts.iter().filter(|it| world.round().seat_of(it.id).is_none());
        let waiting = Vec::from_iter(waiting.map(|account| (account.id, account.stake.is_some())));
        if waiting != self.shown_waiting {
            let label = |(id, has_paid): &(Id, bool)| {
                Some(self.profiles.get(id)?.name.clone() + if *has_paid { " (paid)" } else { "" })
            };
            self.context.publish(|| HostEvent::Waiting(waiting.iter().filter_map(label).collect()));
            self.shown_waiting = waiting;
        }
    }

    fn enter_own_bots(&mut self) {
        let wait_ends = self.world().lobby().wait_ends;
        if std::mem::replace(&mut self.entered_for, wait_ends) != wait_ends {
            for member in &mut self.company.members {
                if matches!(self.period, Period::Between(_)) {
                    member.start_afresh();
                }
                if member.is_of_the_house {
                    member.enter();
                }
            }
        }
    }

    async fn start_round(&mut self) -> Result<News, MatchError> {
        let most = self.map.as_ref().map_or(MAX_PLAYERS, |map| map.starts.len().min(MAX_PLAYERS));
        let seats = Vec::from_iter(self.world().lobby().paid().take(most));
        let names = Vec::from_iter(seats.iter().map(|id| self.profiles[id].name.clone()));
        for member in &mut self.company.members {
            member.start_afresh();
            // A round's notes begin with it.
            if !member.seat.is_dismissed() {
                member.seat.report(String::new()).await;
            }
        }
        let (players, seed) = (seats.len(), self.hooks.next_seed());
        let map = self.map.clone().unwrap_or_else(|| Map::generate(players, seed));
        let mut game = Recorder::start(Setup {
            map,
            settings: self.world().settings().clone(),
            players,
            seed,
        })?;
        if let Some(tap) = self.context.show_match(|events| game.watch(events, names.clone())) {
            for member in &mut self.company.members {
                let seat = seats.iter().position(|&id| id == member.id);
                seat.into_iter().for_each(|seat| member.seat.watch(tap.clone(), seat, false));
            }
        }
        game.play(&Input::Resume(Box::new(self.world().snapshot(seats))))?;
        self.company.run_script(&mut game).await?;
        self.period = Period::Round(Box::new(game));
        Ok(News::Started(names))
    }

    async fn finish_round(&mut self) -> Result<News, MatchError> {
        let between = Period::Between(Box::new(self.world().after_the_round()));
        let Period::Round(game) = std::mem::replace(&mut self.period, between) else {
            unreachable!("only a round ends")
        };
        let (mut reports, mut addresses) = (Vec::new(), Vec::new());
        for fighter in &game.state().round().fighters {
            let member = self.company.members.iter_mut().find(|member| member.id == fighter.id);
            let profile = &self.profiles[&fighter.id];
            let seat = &mut member.expect("a player stays").seat;
            reports.extend(collect_reports([(seat, profile.name.clone())]).await?);
            addresses.push(profile.address);
        }
        let replay = game.finish(GAME_NAME, reports);
        let result = replay.result.clone();
        Ok(News::Finished(result, self.hooks.store(replay, addresses)))
    }

    async fn drop_lost_bots(&mut self) -> Vec<News> {
        let mut news = Vec::new();
        for mut member in self.company.members.extract_if(.., |member| member.seat.is_dismissed()) {
            let name = self.profiles.remove(&member.id).map(|it| it.name).unwrap_or_default();
            let detail = member.seat.report(name.clone()).await.detail;
            news.push(News::Lost(detail.unwrap_or_else(|| format!("{name} plays no more rounds"))));
        }
        news
    }
}
