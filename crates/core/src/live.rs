//! A match as a stream, for whoever is watching. Sending never waits, so nobody slows a match.

use std::sync::mpsc;

use serde_json::value::RawValue;

use crate::replay::SeatNotes;
use crate::{MatchResult, Replay, Seed};

/// All that a match starts from, with its settings and its map as JSON.
#[derive(Debug, Clone)]
pub struct MatchHeader {
    pub settings: String,
    pub map: String,
    pub seed: Seed,
    pub rules_version: u32,
    pub names: Vec<String>,
}

/// Something that has happened in a match.
#[derive(Debug, Clone)]
pub enum MatchEvent {
    /// An input, as JSON.
    Input(String),
    /// More notes on a seat, to be added to those so far.
    Notes(Box<SeatNotes>),
    /// How far a seat has got with its latest request. It replaces the one before.
    Progress(Box<SeatProgress>),
    /// A seat, and the name that its bot has just given.
    Name(usize, String),
    End(Box<MatchResult>),
}

/// What is known of a seat's latest request before the notes have it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SeatProgress {
    pub seat: usize,
    /// The input that the request is for, counted from 1.
    pub input: u32,
    /// The request's body, until the bot has replied.
    pub pending_request: Option<String>,
    /// What the bot has printed for this input so far.
    pub printed: String,
}

/// The channel through which a match is watched.
#[derive(Debug, Clone)]
pub struct EventSender(mpsc::Sender<MatchEvent>);

impl EventSender {
    pub fn open() -> (Self, mpsc::Receiver<MatchEvent>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, event: MatchEvent) {
        // A match goes on whether or not anyone still watches.
        let _ = self.0.send(event);
    }
}

impl Replay {
    pub fn header(&self) -> MatchHeader {
        let names = self.result.players.iter().map(|player| player.name.clone()).collect();
        MatchHeader {
            settings: self.settings.get().into(),
            map: self.map.get().into(),
            seed: self.result.seed,
            rules_version: self.result.rules_version,
            names,
        }
    }

    /// The events of the match, as if it were being played.
    pub fn events(&self) -> impl Iterator<Item = MatchEvent> {
        // Verifying says what is wrong with inputs that are no list.
        let inputs: Vec<&RawValue> = serde_json::from_str(self.inputs.get()).unwrap_or_default();
        let notes = self.seats.iter().map(|notes| MatchEvent::Notes(Box::new(notes.clone())));
        let inputs = inputs.into_iter().map(|input| MatchEvent::Input(input.get().to_owned()));
        notes.chain(inputs).chain([MatchEvent::End(Box::new(self.result.clone()))])
    }
}
