//! An arena in this program, whose clock moves only when the prompt lets it.

use std::time::Duration;

use botyard_aos::Id;
use botyard_core::MatchResult;
use botyard_core::text::counted;
use botyard_referee::{ArenaConfig, MatchError};

use super::stored_process::StoredProcess;
use crate::persistent_arena::{ArenaEvent, PersistentArena};
use crate::referee::Mailbox;
use crate::rules::{Account, STAKE};

/// A persistent arena that the user's process has joined.
pub struct LocalArena<'a> {
    pub arena: PersistentArena<'a>,
    pub mailbox: Mailbox,
    /// The virtual time that has been allowed to pass, and has not been played yet.
    pub unplayed_time: Duration,
    /// The id of the user's process.
    id: Id,
}

impl<'a> LocalArena<'a> {
    /// Opens an arena in which the process goes on with its stored time and account.
    pub async fn open(config: ArenaConfig<'a>, stored: &StoredProcess) -> Result<Self, MatchError> {
        let id = stored.id();
        let mut arena = PersistentArena::open(config, stored.now).await?;
        let account = match &stored.account {
            Some(account) => Account { id, ..account.clone() },
            None => Account::new(id),
        };
        let name = stored.own_name().unwrap_or("you");
        let mailbox = arena.admit(account, name, None).mailbox;
        Ok(Self { arena, mailbox, unplayed_time: Duration::ZERO, id })
    }

    /// The account that a later run starts from. A round that is cut short gives its stake back.
    pub fn account(&self) -> Option<Account> {
        let world = self.arena.world();
        let mut account = world.roster().account(self.id)?.clone();
        if world.round().is_playing() && world.round().seat_if_standing(self.id).is_some() {
            account.balance += account.stake.unwrap_or(0);
            account.stake = Some(STAKE);
        }
        Some(account)
    }

    /// Plays a time slice if one is due, and gives what there is to tell the user about it.
    pub async fn play_slice(&mut self) -> Result<Option<Vec<String>>, MatchError> {
        let length = Duration::from_millis(self.arena.slice_length());
        if self.unplayed_time < length {
            return Ok(None);
        }
        self.unplayed_time -= length;
        let events = self.arena.play_slice(|_| false).await?;
        Ok(Some(events.into_iter().map(describe_event).collect()))
    }
}

fn describe_event(event: ArenaEvent) -> String {
    match event {
        ArenaEvent::RoundStarted(names) => format!("A round starts: {}.", names.join(", ")),
        ArenaEvent::RoundFinished { result, .. } => describe_result(&result),
        ArenaEvent::BotRemoved(sentence) => sentence,
    }
}

fn describe_result(result: &MatchResult) -> String {
    let mut players = Vec::from_iter(&result.players);
    players.sort_by_key(|player| player.rank);
    let mut places = Vec::new();
    let mut details = String::new();
    if let Some(reason) = result.verdict().reason {
        details += &format!("\n{reason}");
    }
    let has_scores = result.ranked_by.iter().any(|criterion| criterion.by == "score");
    for player in players {
        let score = if has_scores {
            format!("score {}", player.score)
        } else {
            counted(player.score as usize, "kill")
        };
        places.push(format!("{}. {} ({score})", player.rank, player.name));
        if let Some(detail) = &player.detail {
            details += &format!("\n{detail}");
        }
    }
    format!("The round is over: {}{details}", places.join(", "))
}
