//! How a match starts, takes its inputs and ends, and what goes into its digest.

use std::sync::Arc;

use botyard_aos::Id;
use botyard_core::{
    Audience, Digester, End, IllegalInput, InputError, Map as _, Ranking, Rng, Rules, Setup,
};

use super::account::Account;
use super::input::{Addressee, Input, RoundStart, Sent, TimeSlice};
use super::network::ARENA;
use super::round::Round;
use super::world::{Awaited, RULES_VERSION, World};
use crate::map::Map;
use crate::settings::{Settings, millis};

impl Rules for World {
    const VERSION: u32 = RULES_VERSION;
    const STEP_NAME: &str = "second";

    type Settings = Settings;
    type Map = Map;
    type Input = Input;

    fn start(Setup { map, settings, players, seed }: &Setup<Self>) -> Result<Self, InputError> {
        map.check_room(*players)?;
        let mut secrets = Rng::new(*seed, "ids");
        let mut ids = Vec::new();
        for _ in 0..*players {
            let secret = secrets.below(usize::MAX);
            ids.push(Id::of_secret(&secret.to_le_bytes()));
        }
        let mut world = Self::empty(settings.clone(), *seed, 0, 2);
        world.roster.accounts = ids.iter().copied().map(Account::new).collect();
        world.round = Round::new(&ids, &map.starts);
        Ok(world)
    }

    /// Version 1 differs only in its ranking.
    fn start_earlier(setup: &Setup<Self>, version: u32) -> Result<Self, InputError> {
        if version != 1 {
            return Err(InputError::new(format!("the rules have no version {version}")));
        }
        Ok(Self { rules_version: version, ..Self::start(setup)? })
    }

    fn apply(&mut self, input: &Input) -> Result<(), IllegalInput> {
        let illegal = |cause: &str| Err(IllegalInput(cause.to_owned()));
        match (input, &self.awaited) {
            (Input::TimeSlice(slice), None) => {
                if !self.can_play(slice) {
                    return illegal("no such beat can follow");
                }
                self.round.forget_latest_events();
                self.play_slice(slice);
            }
            (Input::Resume(start), None) => {
                if !self.can_resume(start) {
                    return illegal("no round starts so");
                }
                self.round.forget_latest_events();
                self.resume(start);
            }
            (Input::Script(output), Some(Awaited::Script(call))) => {
                let call = call.clone();
                self.awaited = None;
                self.round.forget_latest_events();
                self.apply_script_output(call, output);
            }
            _ => return illegal("the arena awaits another kind of input"),
        }
        self.run_arena();
        Ok(())
    }

    fn steps(&self) -> u32 {
        let Some(started) = self.round.started else { return 0 };
        let played = self.round.ended.unwrap_or(self.network.clock) - started;
        (played / 1000) as u32
    }

    /// A match lasts until the announcement of its end has arrived.
    fn end(&self) -> Option<End> {
        let announced_by = self.round.ended? + self.settings.timing().slowest();
        if self.now <= announced_by {
            return None;
        }
        Some(match self.round.survivors().count() {
            0 => End::AllOut,
            1 => End::LastStanding,
            _ => End::RoundLimit,
        })
    }

    fn ranking(&self) -> Ranking {
        self.round.ranking(self.rules_version)
    }

    fn redact(&self, input: Input, audience: &Audience) -> Input {
        self.redact_input(input, audience)
    }

    /// What an arena script does is in the inputs, so its text need not be in the digest.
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
        for setting in [wait, duration, energy_interval, action_interval, latency, clock_step] {
            digester.number(millis(setting) as i64);
        }
        digester.number(arena.is_some());
    }

    fn digest_state(&self, digester: &mut Digester) {
        digester.number(self.now as i64);
        digester.number(self.roster.wait_ends as i64);
        digester.number(self.network.to_processes.posted() as i64);
        digester.number(self.network.to_arena.posted() as i64);
        digester.count(self.roster.accounts.len());
        for account in &self.roster.accounts {
            digester.number(account.balance as i64);
        }
        digester.count(self.round.fighters.len());
        for fighter in &self.round.fighters {
            digester.number(fighter.x);
            digester.number(fighter.y);
            digester.number(fighter.health);
            digester.number(fighter.energy);
            digester.number(fighter.kills as i32);
            digester.number(fighter.out_at.map_or(-1, |time| time as i64));
        }
    }
}

impl World {
    fn play_slice(&mut self, slice: &TimeSlice) {
        self.network.to_processes.drop_before(slice.until);
        for sent in slice.typed.iter().chain(&slice.sent) {
            self.post(sent);
        }
        for &id in &slice.left {
            self.remove_process(id);
        }
        for account in &slice.joined {
            self.roster.join(&mut self.network, account);
        }
        self.now = slice.until;
    }

    fn post(&mut self, sent: &Sent) {
        let from = self.roster.accounts[sent.sender].id;
        let to = self.id_of(&sent.to).expect("the time slice was checked");
        let content = Arc::new(sent.content.clone());
        match sent.to {
            Addressee::Account(index) if self.roster.accounts[index].is_gone => {}
            Addressee::Account(_) => {
                self.network.to_processes.post(sent.at, [from, to], [from, to], content);
            }
            Addressee::Arena | Addressee::Alias(_) => {
                self.network.to_arena.post(sent.at, [from, ARENA], [from, to], content);
            }
        }
    }

    fn remove_process(&mut self, id: Id) {
        self.network.to_processes.forget(id);
        self.network.to_arena.forget(id);
        let Some(seat) = self.round.seat_of(id) else {
            self.roster.accounts.retain(|account| account.id != id);
            return;
        };
        // A player's id stays known, so that messages to it do not go to the arena.
        if let Some(account) = self.roster.account_mut(id) {
            account.is_gone = true;
        }
        if self.round.ended.is_none() && self.round.fighters[seat].is_standing() {
            self.eliminate(seat, None);
        }
    }

    fn resume(&mut self, start: &RoundStart) {
        self.now = start.now;
        self.roster = start.roster.clone();
        for (fighter, &id) in self.round.fighters.iter_mut().zip(&start.seats) {
            fighter.id = id;
        }
        self.network.to_processes.resume(start.posted[0], &start.in_flight[0]);
        self.network.to_arena.resume(start.posted[1], &start.in_flight[1]);
    }
}
