//! A match as a stream, for whoever is watching. Sending never waits, so no spectator slows a match.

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
    pub names: Vec<String>,
}

#[derive(Debug, Clone)]
pub enum MatchEvent {
    /// As JSON.
    Input(String),
    /// To be added to that seat's notes so far.
    Notes(Box<SeatNotes>),
    /// A seat, and the name that its bot has just given.
    Name(usize, String),
    End(Box<MatchResult>),
}

#[derive(Debug, Clone)]
pub struct EventSender(mpsc::Sender<MatchEvent>);

impl EventSender {
    pub fn open() -> (Self, mpsc::Receiver<MatchEvent>) {
        let (sender, receiver) = mpsc::channel();
        (Self(sender), receiver)
    }

    pub fn send(&self, cue: MatchEvent) {
        // A match goes on whether or not anyone still watches.
        let _ = self.0.send(cue);
    }
}

impl Replay {
    pub fn opening(&self) -> MatchHeader {
        let names = self.result.players.iter().map(|player| player.name.clone()).collect();
        MatchHeader {
            settings: self.settings.get().into(),
            map: self.map.get().into(),
            seed: self.result.seed,
            names,
        }
    }

    /// The match as if it were being played.
    pub fn events(&self) -> impl Iterator<Item = MatchEvent> {
        // Verifying says what is wrong with inputs that are no list.
        let inputs: Vec<&RawValue> = serde_json::from_str(self.inputs.get()).unwrap_or_default();
        let notes = self.seats.iter().map(|notes| MatchEvent::Notes(Box::new(notes.clone())));
        let inputs = inputs.into_iter().map(|input| MatchEvent::Input(input.get().to_owned()));
        notes.chain(inputs).chain([MatchEvent::End(Box::new(self.result.clone()))])
    }
}
