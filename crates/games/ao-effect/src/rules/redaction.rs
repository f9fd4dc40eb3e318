//! What of an input is public: that a message was sent, when and to whom, and those of its tags
//! that the arena acts on, with the values that the arena has read from them.

use std::sync::Arc;

use botyard_aos::{Content, Id, Message};
use botyard_core::Audience;

use super::account::Account;
use super::field::{attack_energy, direction_names, is_field_action};
use super::input::{Addressee, Input, RoundStart, ScriptEffect, ScriptOutput, Sent, TimeSlice};
use super::network::ARENA;
use super::roster::{Roster, is_roster_action, transfer_quantity};
use super::world::World;

/// Stands for any id that a process has made up, which may be any 43 characters.
const MADE_UP_ID: Id = Id::fixed(b"private____________________________________");
/// Stands for any `Action` that is not public.
const PRIVATE_ACTION: &str = "Private";

impl World {
    pub(super) fn redact_input(&self, input: Input, audience: &Audience) -> Input {
        match input {
            Input::TimeSlice(slice) => Input::TimeSlice(self.redactor(audience).slice(slice)),
            Input::Script(output) => Input::Script(self.redactor(audience).script_output(output)),
            Input::Resume(start) => Input::Resume(Box::new(redact_round_start(*start, audience))),
        }
    }

    fn redactor(&self, audience: &Audience) -> Redactor<'_> {
        Redactor::new(&self.roster, self.round.fighters.iter().map(|fighter| fighter.id), audience)
    }
}

fn redact_round_start(start: RoundStart, audience: &Audience) -> RoundStart {
    let RoundStart { now, seats, roster, posted, in_flight: [to_processes, to_arena] } = start;
    let redactor = Redactor::new(&roster, seats.iter().copied(), audience);
    let to_processes =
        to_processes.into_iter().map(|message| redactor.message(message, public_note));
    let to_arena = to_arena
        .into_iter()
        .map(|message| redactor.message(message, |content| redactor.public_request(content)));
    let in_flight = [to_processes.collect(), to_arena.collect()];
    let accounts = roster.accounts.iter().map(|account| redactor.account(account)).collect();
    let roster = Roster { accounts, wait_ends: roster.wait_ends, quorum: roster.quorum };
    RoundStart { now, seats, roster, posted, in_flight }
}

/// Redacts the parts of one input.
struct Redactor<'a> {
    roster: &'a Roster,
    /// The audience's own processes. It sees all that they have sent, and all that they were sent.
    own_ids: Vec<Id>,
}

impl<'a> Redactor<'a> {
    fn new(roster: &'a Roster, seats: impl Iterator<Item = Id>, audience: &Audience) -> Self {
        let own_seats = seats.enumerate().filter(|&(seat, _)| audience.owns(seat));
        Self { roster, own_ids: own_seats.map(|(_, id)| id).collect() }
    }

    fn owns(&self, id: Id) -> bool {
        self.own_ids.contains(&id)
    }

    fn owns_account(&self, index: usize) -> bool {
        self.roster.accounts.get(index).is_some_and(|account| self.owns(account.id))
    }

    fn public_id(&self, id: Id) -> Id {
        if id == ARENA || self.roster.account(id).is_some() { id } else { MADE_UP_ID }
    }

    fn slice(&self, TimeSlice { until, typed, sent, left, joined }: TimeSlice) -> TimeSlice {
        TimeSlice {
            until,
            typed: typed.into_iter().map(|message| self.sent(message)).collect(),
            sent: sent.into_iter().map(|message| self.sent(message)).collect(),
            left,
            joined: joined.iter().map(|account| self.account(account)).collect(),
        }
    }

    fn sent(&self, sent: Sent) -> Sent {
        let is_to_own = matches!(sent.to, Addressee::Account(index) if self.owns_account(index));
        if is_to_own || self.owns_account(sent.sender) {
            return sent;
        }
        let (to, content) = match sent.to {
            Addressee::Account(index) => (Addressee::Account(index), public_note(&sent.content)),
            Addressee::Arena => (Addressee::Arena, self.public_request(&sent.content)),
            Addressee::Alias(_) => {
                (Addressee::Alias(MADE_UP_ID), self.public_request(&sent.content))
            }
        };
        Sent { at: sent.at, sender: sent.sender, to, content }
    }

    fn message(&self, message: Message, to_public: impl Fn(&Content) -> Content) -> Message {
        if self.owns(message.from) || self.owns(message.to) {
            return message;
        }
        Message {
            number: message.number,
            at: message.at,
            from: self.public_id(message.from),
            to: self.public_id(message.to),
            content: Arc::new(to_public(&message.content)),
        }
    }

    fn account(&self, account: &Account) -> Account {
        let Account { id, balance, listens, is_registered, stake, alias, is_gone } = *account;
        let alias = if self.owns(id) { alias } else { alias.map(|_| MADE_UP_ID) };
        Account { id, balance, listens, is_registered, stake, alias, is_gone }
    }

    /// What is public of a message to the arena. The arena does the same with it as with the whole.
    fn public_request(&self, request: &Content) -> Content {
        let action = request.tag("Action");
        let action = action.filter(|action| is_field_action(action) || is_roster_action(action));
        let mut public =
            with_reference_of(request).with("Action", action.unwrap_or(PRIVATE_ACTION));
        let mut keep = |name: &str, value: Option<String>| {
            public.tags.extend(value.map(|value| (name.to_owned(), value)));
        };
        let one_of = |name: &str, words: &[&str]| {
            request.tag(name).filter(|value| words.contains(value)).map(str::to_owned)
        };
        match action {
            Some("PlayerMove") => keep("Direction", one_of("Direction", &direction_names())),
            Some("PlayerAttack") => {
                keep("AttackEnergy", attack_energy(request).map(|energy| energy.to_string()));
            }
            Some("Register") => keep("Mode", one_of("Mode", &["Listen"])),
            Some("Transfer") => {
                let recipient = request.tag("Recipient");
                let recipient = recipient.map(|text| self.public_id(text.parse().unwrap_or(ARENA)));
                keep("Recipient", recipient.map(|id| id.to_string()));
                keep("Quantity", transfer_quantity(request).map(|quantity| quantity.to_string()));
            }
            _ => {}
        }
        // In the order in which they were sent, so that a message without secrets stays as it is.
        let position = |name: &str| request.tags.iter().position(|(other, _)| other == name);
        public.tags.sort_by_key(|(name, _)| position(name));
        public
    }

    /// `Players` and announcements are public, as every process can have them.
    fn script_output(&self, ScriptOutput { players, effects }: ScriptOutput) -> ScriptOutput {
        let effects = effects.into_iter().map(|effect| self.script_effect(effect)).collect();
        ScriptOutput { players, effects }
    }

    fn script_effect(&self, effect: ScriptEffect) -> ScriptEffect {
        match effect {
            ScriptEffect::Send(to, _) if self.owns(to) => effect,
            // A script's answer may repeat what it was sent.
            ScriptEffect::Send(to, _) => {
                ScriptEffect::Send(self.public_id(to), Content::action(PRIVATE_ACTION))
            }
            ScriptEffect::Announce(..)
            | ScriptEffect::Eliminate(..)
            | ScriptEffect::Balance(..)
            | ScriptEffect::Damage(..)
            | ScriptEffect::Score(..) => effect,
        }
    }
}

/// What is public of a message to a process: whether it is a `Tick`, which most bots run on.
fn public_note(note: &Content) -> Content {
    let is_tick = note.tag("Action") == Some("Tick");
    with_reference_of(note).with("Action", if is_tick { "Tick" } else { PRIVATE_ACTION })
}

/// A content with only the `Reference` of a message, if that is the count that `Send` gives it.
fn with_reference_of(message: &Content) -> Content {
    const MAX_COUNT: u32 = 9_999_999;
    match message.tag("Reference").map(str::parse) {
        Some(Ok(count @ ..=MAX_COUNT)) => Content::default().with("Reference", count),
        _ => Content::default(),
    }
}
