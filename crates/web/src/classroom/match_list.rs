//! The finished matches that a host's pages list.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use crate::lobby::ShownMatch;

/// Some finished matches, the newest first.
pub type Matches = VecDeque<Arc<ShownMatch>>;

/// The latest matches of the whole class, and of each bot.
pub struct MatchList {
    max_listed: usize,
    /// How many matches there have been, listed or not.
    pub count: u64,
    pub all: Matches,
    by_name: HashMap<String, Matches>,
}

impl MatchList {
    pub fn new(max_listed: usize) -> Self {
        Self { max_listed, count: 0, all: Matches::new(), by_name: HashMap::new() }
    }

    pub fn add(&mut self, finished: &Arc<ShownMatch>) {
        let add_to = |matches: &mut Matches| {
            matches.push_front(finished.clone());
            matches.truncate(self.max_listed);
        };
        self.count += 1;
        add_to(&mut self.all);
        for player in &finished.result.players {
            add_to(self.by_name.entry(player.name.clone()).or_default());
        }
    }

    pub fn of_bot(&self, name: &str) -> Option<&Matches> {
        self.by_name.get(name)
    }
}
