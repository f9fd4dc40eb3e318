//! Telling a student who has restarted a bot from a classmate with the same name.

use std::fmt;

use botyard_core::lock;

use super::entry::{Notice, Stage, Ticket};
use super::state::QueueState;
use crate::matchmaker::patience_after;
use crate::roster::Found;

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Numbered { wanted, row } => write!(
                f,
                "The name {wanted} is another bot's, so this one plays as {row}. Give it a name \
                 of its own, or it may get a new row whenever its port changes"
            ),
            Self::Moved { row } => write!(
                f,
                "This bot plays as {row}, which has joined from another port of its machine \
                 before. If that was someone else's bot, give this one a name of its own"
            ),
            Self::Undecided { wanted } => write!(
                f,
                "A bot on this machine has the name {wanted}. If that one is still running, this \
                 one gets a number. Give each bot a name of its own"
            ),
        }
    }
}

impl QueueState {
    /// Gives a row to each entry for which it is clear whose it is.
    pub(super) fn assign_rows(&mut self) {
        let without_row = self.entries.iter().filter(|(_, entry)| entry.row.is_none());
        let reachable = without_row.filter(|(_, entry)| entry.outage.is_none());
        for ticket in Vec::from_iter(reachable.map(|(&ticket, _)| ticket)) {
            self.assign_row(ticket);
        }
    }

    fn assign_row(&mut self, ticket: Ticket) {
        let claim = self.entries[&ticket].claim.clone();
        let found = lock(&self.roster).find(&claim);
        let (row, has_moved) = match found {
            Found::Own(row) => (Some(row), false),
            Found::Nothing => (None, false),
            Found::Elsewhere(row) => match self.is_held_by_another(&row, ticket) {
                Some(true) => (None, false),
                Some(false) => (Some(row), true),
                None => {
                    let entry = self.entries.get_mut(&ticket).expect("it was just read");
                    entry.notice = Some(Notice::Undecided { wanted: claim.name });
                    return;
                }
            },
        };
        let is_new = row.is_none();
        let row = row.unwrap_or_else(|| lock(&self.roster).add(&claim));
        lock(&self.roster).update(&row, &claim);
        let earlier = self.take_row_from_holder(&row);

        let entry = self.entries.get_mut(&ticket).expect("it was just read");
        if let Some(Stage::Left { played_for, .. }) = earlier {
            entry.patience = patience_after(played_for);
        }
        entry.notice = if has_moved {
            Some(Notice::Moved { row: row.clone() })
        } else if row != claim.name {
            Some(Notice::Numbered { wanted: claim.name, row: row.clone() })
        } else {
            None
        };
        tracing::info!("{row} joined from {}", claim.address);
        if let Some(notice) = &entry.notice
            && (is_new || has_moved)
        {
            tracing::info!("  {notice}");
        }
        entry.row = Some(row);
    }

    /// Whether the row's bot has been running beside the bot with this ticket. If that is not
    /// known yet, this sees to it that it will be.
    fn is_held_by_another(&mut self, row: &str, ticket: Ticket) -> Option<bool> {
        let joined = self.entries[&ticket].joined;
        let Some(holder) = self.holder_of(row) else { return Some(false) };
        let holder = self.entries.get_mut(&holder)?;
        let is_running = holder.was_running_after(joined);
        holder.is_asked_for |= is_running.is_none();
        is_running
    }

    /// Gives the stage of the entry that had the row. One that cannot be reached stays for now, as
    /// it may be a namesake that is slow to start.
    fn take_row_from_holder(&mut self, row: &str) -> Option<Stage> {
        let ticket = self.holder_of(row)?;
        let holder = self.entries.get_mut(&ticket)?;
        holder.row = None;
        let stage = holder.stage;
        if holder.has_left() {
            self.entries.remove(&ticket);
        }
        Some(stage)
    }

    pub(super) fn holder_of(&self, row: &str) -> Option<Ticket> {
        let holder = self.entries.iter().find(|(_, entry)| entry.row.as_deref() == Some(row));
        holder.map(|(&ticket, _)| ticket)
    }
}
