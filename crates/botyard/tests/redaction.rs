//! A redacted replay is the same match, in every game and in every stored format.

use std::path::Path;

use botyard_bots::Bot;
use botyard_core::{Audience, Replay, Seed, write_redacted};
use botyard_referee::{Game, MatchSpec, Registry, RunContext};
use botyard_web::playback::{CHUNK, Playback, Question};

fn registry() -> Registry {
    Registry::new(botyard::games())
}

fn redacted(game: &Game, replay: &Replay, audience: &Audience, input_room: usize) -> Replay {
    let mut bytes = Vec::new();
    let stored = replay.to_bytes();
    write_redacted(&*game.rules, &mut stored.as_slice(), audience, input_room, &mut bytes).unwrap();
    Replay::read(bytes.as_slice()).unwrap()
}

/// The JSON of every frame.
fn scenes(game: &Game, replay: &Replay) -> Vec<u8> {
    let mut playback = Playback::of_replay(game, replay).unwrap();
    let mut json = Vec::new();
    for chunk in 0..playback.frame_count().div_ceil(CHUNK) {
        playback.write_answer(Question::Frames { chunk }, &mut json).unwrap();
    }
    json
}

fn assert_same_match(replay: &Replay) {
    let game = registry().find(&replay.result.game).unwrap();
    let whole_scenes = scenes(game, replay);
    for audience in [Audience::PUBLIC, Audience::owning([0])] {
        let redacted = redacted(game, replay, &audience, usize::MAX);
        let digest = game.verify(&redacted).unwrap().digest;
        assert_eq!(redacted.original_digest.as_ref().unwrap_or(&digest), &replay.result.digest);
        assert_eq!(redacted.format, replay.format);
        assert!(redacted.seats.iter().all(|notes| audience.owns(notes.seat)));
        assert!(scenes(game, &redacted) == whole_scenes);

        let again = self::redacted(game, &redacted, &audience, usize::MAX);
        assert!(again.to_bytes() == redacted.to_bytes());
    }
}

fn stored_replays() -> Vec<Replay> {
    let tests = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests");
    let mut replays = Vec::new();
    for folder in ["replays", "stored/format-1/replays"] {
        for entry in tests.join(folder).read_dir().unwrap() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|extension| extension == "replay") {
                replays.push(botyard_results::read_replay(&path).unwrap());
            }
        }
    }
    assert!(replays.len() > 20);
    replays
}

#[test]
fn every_stored_replay_verifies_and_shows_the_same_once_redacted() {
    for replay in stored_replays() {
        assert_same_match(&replay);
    }
}

#[test]
fn the_sentences_of_the_first_format_are_private() {
    let mut refusals = 0;
    for replay in stored_replays().iter().filter(|replay| replay.result.game == "empire") {
        let public = redacted(registry().find("empire").unwrap(), replay, &Audience::PUBLIC, 0);
        let stored = replay.inputs.get().matches(r#"{"refused":"#).count();
        assert_eq!(public.inputs.get().matches(r#"{"refused":"private"}"#).count(), stored);
        refusals += stored;
    }
    assert!(refusals > 20);
}

fn play(game: &'static Game, bots: &[&str]) -> Replay {
    let bots = bots.iter().map(|bot| Bot::prepare(bot, game).unwrap()).collect();
    botyard_referee::play(&MatchSpec::new(game, bots, Seed(1)), &RunContext::default()).unwrap()
}

#[test]
fn a_match_without_private_inputs_keeps_its_digest() {
    for game in registry().games() {
        let replay = play(game, &["greedy", "random"]);
        let public = redacted(game, &replay, &Audience::PUBLIC, 0);
        assert_eq!(public.result.digest, replay.result.digest, "{game:?}");
        assert_eq!(public.original_digest, None);
    }
}

#[test]
fn an_input_that_has_no_room_is_given_as_the_public_sees_it() {
    let game = registry().find("ao-effect").unwrap();
    let replay = play(game, &["champion", "greedy"]);
    let inputs = |audience, room| redacted(game, &replay, audience, room).inputs.get().to_owned();
    let owner = Audience::owning([0, 1]);
    assert!(inputs(&owner, usize::MAX) == replay.inputs.get());
    assert!(inputs(&owner, 0) != replay.inputs.get());
    assert!(inputs(&owner, 0) == inputs(&Audience::PUBLIC, 0));
}

#[test]
fn a_replay_whose_result_was_altered_is_not_made_to_verify() {
    let game = registry().find("ants").unwrap();
    let mut replay = play(game, &["greedy", "idle"]);
    replay.result.players[1].score += 1;
    let stored = replay.to_bytes();
    let sink = std::io::sink();
    assert!(write_redacted(&*game.rules, &mut &*stored, &Audience::PUBLIC, 0, sink).is_err());
}
