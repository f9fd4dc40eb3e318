//! A replay says which version of the rules it was played under, and is verified under that.

use botyard_core::replay::{LogEntry, MAX_BYTES, SeatNotes};
use botyard_core::{
    Audience, Digester, End, IllegalInput, InputError, Mismatch, NoMap, Ranking, Recorder, Replay,
    Rules, SeatReport, Seed, Settings, Setup, Status, verify,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct NoSettings {}

impl Settings for NoSettings {}

/// A game of one input, whose one player scores the version of the rules.
struct Versioned<const VERSION: u32> {
    played_under: u32,
    is_over: bool,
}

impl<const VERSION: u32> Rules for Versioned<VERSION> {
    const VERSION: u32 = VERSION;

    type Settings = NoSettings;
    type Map = NoMap;
    type Input = ();

    fn start(setup: &Setup<Self>) -> Result<Self, InputError> {
        Self::start_earlier(setup, VERSION)
    }

    fn start_earlier(_: &Setup<Self>, version: u32) -> Result<Self, InputError> {
        Ok(Self { played_under: version, is_over: false })
    }

    fn apply(&mut self, (): &()) -> Result<(), IllegalInput> {
        self.is_over = true;
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.is_over.into()
    }

    fn end(&self) -> Option<End> {
        self.is_over.then_some(End::RoundLimit)
    }

    fn ranking(&self) -> Ranking {
        Ranking::new([self.played_under.into()])
    }

    fn redact(&self, (): (), _: &Audience) {}

    fn digest_settings(_: &NoSettings, _: &mut Digester) {}

    fn digest_state(&self, _: &mut Digester) {}
}

/// Plays a match under this version, and gives its replay as it is read from a file.
fn stored_match<const VERSION: u32>() -> Replay {
    stored_match_with::<VERSION>(SeatNotes::default())
}

fn stored_match_with<const VERSION: u32>(notes: SeatNotes) -> Replay {
    let setup = Setup { map: NoMap, settings: NoSettings {}, players: 1, seed: Seed(1) };
    let mut recorder = Recorder::<Versioned<VERSION>>::start(setup).unwrap();
    recorder.play(&()).unwrap();
    let report = SeatReport {
        name: "ada".to_owned(),
        status: Status::Finished,
        detail: None,
        errors: 0,
        notes,
    };
    Replay::read(&recorder.finish("versioned", vec![report]).to_bytes()[..]).unwrap()
}

fn verify_under<const VERSION: u32>(replay: &Replay) -> Result<(), Mismatch> {
    verify::<Versioned<VERSION>>(replay, |_, _| ())?;
    Ok(())
}

#[test]
fn the_first_version_is_stored_as_format_1_has_it() {
    let replay = stored_match::<1>();
    assert_eq!(replay.format, 1);
    assert!(!serde_json::to_string(&replay).unwrap().contains("rules_version"));
    let later = stored_match::<2>();
    assert_eq!((later.format, later.result.rules_version), (2, 2));
}

#[test]
fn later_rules_verify_a_replay_as_it_was_played() {
    assert_eq!(verify_under::<3>(&stored_match::<1>()), Ok(()));
    assert_eq!(verify_under::<3>(&stored_match::<2>()), Ok(()));
}

#[test]
fn earlier_rules_ask_for_a_newer_botyard() {
    let error = verify_under::<1>(&stored_match::<2>()).unwrap_err();
    assert!(matches!(error, Mismatch::NewerRules(_)), "{error}");
}

#[test]
fn a_changed_version_is_noticed() {
    let mut replay = stored_match::<2>();
    replay.result.rules_version = 3;
    replay.result.players[0].score = 3;
    let error = verify_under::<3>(&replay).unwrap_err();
    assert!(error.to_string().contains("checksum"), "{error}");
}

#[test]
#[ignore = "needs two gigabytes of memory"]
fn a_replay_with_more_notes_than_it_can_hold_is_cut_and_still_verifies() {
    // Each of these characters takes six bytes in JSON.
    let entry = LogEntry { input: 1, text: "\0".repeat(1 << 20) };
    let log = vec![entry; MAX_BYTES / (5 << 20)];
    let replay = stored_match_with::<1>(SeatNotes { log, ..SeatNotes::default() });
    assert_eq!(verify_under::<1>(&replay), Ok(()));
    assert_eq!(replay.seats[0].log.len(), MAX_BYTES / (6 << 20) + 1);
}
