//! A world that a test sends messages to, and reads the answers from.

use botyard_aos::{Content, Id, Message};
use botyard_core::settings::DurationSetting;
use botyard_core::{Rules, Seed, Setup};

use crate::map::{Map, Start};
use crate::rules::{Account, Addressee, Fighter, Input, Sent, TimeSlice, World};
use crate::settings::Settings;

/// A world, with the messages that have arrived and have not been read yet.
pub struct TestWorld {
    pub world: World,
    pub mail: Vec<Message>,
}

/// Reads `PlayerMove Direction=Up` as an action with its tags.
pub fn content(words: &str) -> Content {
    let (action, tags) = words.split_once(' ').unwrap_or((words, ""));
    let mut content = Content::action(action);
    for tag in tags.split_whitespace() {
        let (name, value) = tag.split_once('=').unwrap();
        content = content.with(name, value);
    }
    content
}

/// Settings with a short wait, under which energy is full at once.
pub fn quick() -> Settings {
    Settings {
        wait: DurationSetting::seconds(10),
        energy_interval: DurationSetting::millis(10),
        ..Settings::default()
    }
}

impl TestWorld {
    /// A match 12 seconds after its start, with a player on each of these cells.
    pub fn playing_with(starts: &[(i32, i32)], settings: Settings, seed: u64) -> Self {
        let map = Map { starts: starts.iter().map(|&(x, y)| Start(x, y)).collect() };
        let setup = Setup { map, settings, players: starts.len(), seed: Seed(seed) };
        let mut test = Self { world: World::start(&setup).unwrap(), mail: Vec::new() };
        test.wait(12_000);
        test
    }

    pub fn playing(starts: &[(i32, i32)]) -> Self {
        Self::playing_with(starts, quick(), 1)
    }

    /// A persistent arena before its first round, with three processes that have 5000 tokens.
    pub fn waiting() -> Self {
        let mut world = World::empty(quick(), Seed(1), 0, 2);
        for secret in 0..3 {
            let account = Account::new(Id::of_secret(&[secret]));
            world.roster.accounts.push(Account { balance: 5000, ..account });
        }
        Self { world, mail: Vec::new() }
    }

    /// Plays a tenth of a second, in which these messages are sent.
    pub fn play_slice(&mut self, sent: Vec<Sent>) {
        let until = self.world.now + 100;
        let everyone = Vec::from_iter(self.world.roster.accounts.iter().map(|account| account.id));
        for (_, message) in self.world.mail_for(everyone, until) {
            self.mail.push(message.clone());
        }
        let slice = TimeSlice { until, sent, ..TimeSlice::default() };
        self.world.apply(&Input::TimeSlice(slice)).unwrap();
    }

    pub fn wait(&mut self, millis: u64) {
        let until = self.world.now + millis;
        while self.world.now < until && self.world.awaited.is_none() {
            self.play_slice(Vec::new());
        }
    }

    /// Sends the arena these messages all at once, and waits until the answers are in.
    pub fn send(&mut self, sender: usize, messages: &[&str]) {
        let at = self.world.now;
        let to_arena = |words| Sent { at, sender, to: Addressee::Arena, content: content(words) };
        self.play_slice(messages.iter().copied().map(to_arena).collect());
        self.wait(600 + 300 * messages.len() as u64);
    }

    /// Takes an account's messages. Each is written as its event or action, and these tags' values.
    pub fn read(&mut self, account: usize, tags: &[&str]) -> Vec<String> {
        let id = self.world.roster.accounts[account].id;
        let mut lines = Vec::new();
        for Message { content, .. } in self.mail.extract_if(.., |message| message.to == id) {
            let mut words = Vec::from_iter(content.tag("Event").or(content.tag("Action")));
            words.extend(tags.iter().filter_map(|tag| content.tag(tag)));
            lines.push(words.join(" "));
        }
        lines
    }

    pub fn fighter(&self, seat: usize) -> &Fighter {
        &self.world.round.fighters[seat]
    }

    pub fn balance(&self, account: usize) -> u64 {
        self.world.roster.accounts[account].balance
    }

    pub fn ranks(&self) -> Vec<usize> {
        self.world.placings().iter().map(|placing| placing.rank).collect()
    }
}
