//! Letting remote processes into a persistent arena.

use std::net::SocketAddr;

use botyard_aos::Id;
use botyard_core::Recorder;
use botyard_core::replay::SeatNotes;
use botyard_referee::{Link, Seat};

use super::{PersistentArena, Profile};
use crate::referee::{Mailbox, Participant};
use crate::rules::{Account, MAX_ACCOUNTS};

/// What a remote process gets when it joins.
pub struct Admission {
    pub name: String,
    pub mailbox: Mailbox,
}

impl PersistentArena<'_> {
    /// Lets a remote process in. If it has been here before, it gets its old name and mailbox.
    pub fn admit(
        &mut self,
        account: Account,
        wanted_name: &str,
        address: Option<SocketAddr>,
    ) -> Admission {
        let id = account.id;
        if let Some(known) = self.participants.find(id)
            && let Some(mailbox) = &known.mailbox
            && let Some(profile) = self.profiles.get_mut(&id)
        {
            profile.address = address;
            return Admission { name: profile.name.clone(), mailbox: mailbox.clone() };
        }
        let name = self.hooks.name_process(id.as_str(), wanted_name, address);
        let notes = SeatNotes { bot: id.to_string(), ..SeatNotes::default() };
        let seat = Seat::new(Link::Relayed("websocket"), notes, self.seat_config);
        let mailbox = Mailbox::default();
        let profile = Profile { name: name.clone(), address, own_bot: None, away_for: 0 };
        self.add(Participant::remote(id, seat, mailbox.clone()), account, profile);
        Admission { name, mailbox }
    }

    /// Sets whether the arena enters a remote process in every round. Such a process has just
    /// started, so it gets no earlier messages, and a `Tick` if its round is under way.
    pub fn set_entering(&mut self, id: Id, enters: bool) {
        let world = self.recorder.as_ref().map_or(&self.idle_world, Recorder::state);
        let is_playing = self.recorder.is_some() && world.round().seat_of(id).is_some();
        let Some(participant) = self.participants.find(id) else { return };
        participant.is_typed_for = enters;
        if !enters {
            return;
        }
        participant.start_afresh(world);
        if is_playing {
            participant.type_tick();
        } else {
            participant.enter_round();
        }
    }

    /// The link at which the owner of a remote process opens its rounds, if the host gives any.
    pub fn link_of(&self, name: &str, address: SocketAddr) -> Option<String> {
        self.hooks.link_of(name, address.ip().to_canonical())
    }

    /// Says whether a process can join. If the arena is full, this drops a remote process that is
    /// away and is not playing.
    pub fn make_room_for(&mut self, id: Id, is_away: impl Fn(Id) -> bool) -> bool {
        if self.profiles.len() < MAX_ACCOUNTS || self.profiles.contains_key(&id) {
            return true;
        }
        let world = self.world();
        let can_go = |other: &Participant<Seat>| {
            let has_account = world.roster().account(other.id).is_some();
            let has_no_seat = world.round().seat_of(other.id).is_none();
            other.is_remote() && is_away(other.id) && has_account && has_no_seat
        };
        let Some(index) = self.participants.list.iter().position(can_go) else { return false };
        let dropped = self.participants.list.remove(index);
        if let Some(profile) = self.profiles.remove(&dropped.id) {
            self.hooks.release_name(&profile.name);
        }
        self.next_slice.left.push(dropped.id);
        true
    }
}
