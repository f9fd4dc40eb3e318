//! What the stock loops do when a game's rules break their contract.

use std::time::Duration;

use botyard_bots::Bot;
use botyard_core::{
    AllAtOnce, Audience, BuiltInBot, DecisionOf, Digester, End, Env, IllegalInput, InputError,
    Level, NoMap, Policy, Ranking, Render, Replay, Rules, Seed, Setup, TurnByTurn,
};
use botyard_referee::{
    BadReply, Codec, Game, GameInfo, MatchError, MatchSpec, Registry, ReplyLimits, Request,
    RunContext, play,
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

const INFO: GameInfo = GameInfo {
    name: "count",
    summary: "The players count to four.",
    manual: &[],
    players: 2..=2,
    bots: &[BuiltInBot::new(Level::Idle, "counts")],
    demo_bots: &[],
    demo_seed: 0,
};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
enum Mistake {
    NobodyActs,
    RefusesInput,
    OnePlacing,
    NeverEnds,
    Panics,
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
struct Settings {
    mistake: Option<Mistake>,
}

impl botyard_core::Settings for Settings {}

#[derive(Clone)]
struct Counting {
    count: u32,
    mistake: Option<Mistake>,
}

impl Rules for Counting {
    const VERSION: u32 = 1;

    type Settings = Settings;
    type Map = NoMap;
    type Input = ();

    fn start(setup: &Setup<Self>) -> Result<Self, InputError> {
        assert_eq!(setup.players, 2, "the rules rely on the number of players");
        Ok(Self { count: 0, mistake: setup.settings.mistake })
    }

    fn apply(&mut self, (): &()) -> Result<(), IllegalInput> {
        match self.mistake {
            Some(Mistake::RefusesInput) => return Err(IllegalInput("no".to_owned())),
            Some(Mistake::NeverEnds) => {}
            Some(Mistake::Panics) => panic!("a fault in the rules"),
            _ => self.count += 1,
        }
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.count
    }

    fn end(&self) -> Option<End> {
        (self.count == 4).then_some(End::RoundLimit)
    }

    fn ranking(&self) -> Ranking {
        let players = if self.mistake == Some(Mistake::OnePlacing) { 1 } else { 2 };
        Ranking::new(vec![0; players])
    }

    fn redact(&self, (): (), _: &Audience) {}

    fn digest_settings(_: &Settings, _: &mut Digester) {}

    fn digest_state(&self, _: &mut Digester) {}
}

impl Env for Counting {
    type Observation<'a> = ();
    type Action = ();
    type Refusal = ();

    fn acts(&self, seat: usize) -> bool {
        self.mistake != Some(Mistake::NobodyActs) && seat == self.count as usize % 2
    }

    fn observe(&self, _: usize) {}

    fn recorded_action(&self, (): &(), _: usize) -> Option<()> {
        Some(())
    }

    fn built_in(_: Level, _: &Settings, _: Seed) -> Box<dyn Policy<Self>> {
        Box::new(Counter)
    }
}

impl TurnByTurn for Counting {
    fn input(&self, _: DecisionOf<Self>) {}
}

impl AllAtOnce for Counting {
    fn input(&self, _: Vec<Option<DecisionOf<Self>>>) {}
}

impl Codec for Counting {
    fn reply_limits(_: &Settings) -> ReplyLimits {
        ReplyLimits::new(Duration::from_secs(60), Duration::from_secs(60))
    }

    fn write_request((): &()) -> Request {
        Request::new(String::new())
    }

    fn read_reply((): &(), _: &[u8]) -> Result<(), BadReply> {
        Ok(())
    }

    fn write_reply((): &(), (): &()) -> String {
        String::new()
    }
}

impl Render for Counting {
    type StaticScene = ();
    type Scene = ();

    fn static_scene(_: &NoMap, _: &Self) {}

    fn scene(&self) {}
}

struct Counter;

impl Policy<Counting> for Counter {
    fn act(&mut self, (): &()) {}
}

/// The game under the turn-by-turn loop, and under the all-at-once loop.
fn both_loops() -> &'static [Game] {
    vec![Game::turn_by_turn::<Counting>(INFO), Game::all_at_once::<Counting>(INFO)].leak()
}

fn play_with(
    game: &'static Game,
    mistake: Option<Mistake>,
    context: &RunContext,
) -> Result<Replay, MatchError> {
    let mut spec = MatchSpec::new(game, vec![Bot::built_in(Level::Idle); 2], Seed(1));
    spec.settings["mistake"] = json!(mistake);
    play(&spec, context)
}

fn error_of(game: &'static Game, mistake: Mistake) -> String {
    let error = play_with(game, Some(mistake), &RunContext::default()).unwrap_err();
    assert!(matches!(error, MatchError::Game(_)), "{error}");
    error.to_string()
}

#[test]
fn a_mistake_of_the_rules_calls_the_match_off_and_is_named() {
    for game in both_loops() {
        let refused = "the game's rules refuse the input of round 1: no";
        assert_eq!(error_of(game, Mistake::RefusesInput), refused);
        let placings = "the game's rules give 1 placings for 2 players";
        assert_eq!(error_of(game, Mistake::OnePlacing), placings);
        assert_eq!(error_of(game, Mistake::Panics), "the game's rules or its referee panicked");
    }
    let nobody = "the game's rules let no seat act in round 1, although the match is not over";
    assert_eq!(error_of(&both_loops()[0], Mistake::NobodyActs), nobody);
}

#[test]
fn a_match_that_never_ends_is_called_off() {
    let endless = "the game's rules have not ended the match after 2000000 inputs";
    assert_eq!(error_of(&both_loops()[0], Mistake::NeverEnds), endless);
}

#[test]
#[should_panic = "two games are called count"]
fn a_registry_refuses_a_name_that_it_has_already() {
    Registry::new(vec![Game::turn_by_turn::<Counting>(INFO), Game::all_at_once::<Counting>(INFO)]);
}

#[test]
fn a_match_that_never_ends_can_be_stopped() {
    for game in both_loops() {
        let (events, published) = std::sync::mpsc::channel();
        let context = RunContext { events: Some(events), ..RunContext::default() };
        let stop = context.stop.clone();
        let stopper = std::thread::spawn(move || {
            let _begun = published.recv().unwrap();
            stop.cancel();
        });
        let outcome = play_with(game, Some(Mistake::NeverEnds), &context);
        assert!(matches!(outcome, Err(MatchError::Interrupted)));
        stopper.join().unwrap();
    }
}

#[test]
fn the_rules_never_see_a_replay_with_a_wrong_number_of_players() {
    let game = &both_loops()[0];
    let mut replay = play_with(game, None, &RunContext::default()).unwrap();
    assert_eq!(game.verify(&replay), Ok(replay.result.clone()));
    replay.result.players.clear();
    let error = game.verify(&replay).unwrap_err();
    assert_eq!(error.to_string(), "the replay was altered: count takes 2 players, not 0");
}
