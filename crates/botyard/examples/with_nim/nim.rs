//! The game `nim`: two players take turns to take 1 to 3 sticks. Whoever takes the last one wins.

use botyard_core::settings::DurationSetting;
use botyard_core::{
    Audience, BuiltInBot, Decision, DecisionOf, Digester, End, Env, IllegalInput, InputError,
    Level, NoMap, Policy, Ranking, Render, Rng, Rules, Seed, Setup, TurnByTurn,
};
use botyard_referee::{BadReply, Codec, Game, GameInfo, ManualPage, ReplyLimits, Request};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const INFO: GameInfo = GameInfo {
    name: "nim",
    summary: "Take 1 to 3 sticks, and win by taking the last. Bots talk on stdio.",
    manual: &[ManualPage::Markdown("# Nim\n\nRead `{\"sticks\":N}`, and reply `{\"take\":N}`.")],
    players: 2..=2,
    bots: &[
        BuiltInBot::new(Level::Random, "takes sticks at random"),
        BuiltInBot::new(Level::Champion, "leaves a multiple of four"),
    ],
    demo_bots: &[Level::Champion, Level::Random],
    demo_seed: 1,
};

pub fn game() -> Game {
    Game::turn_by_turn::<Nim>(INFO)
}

#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    /// Time for one reply.
    timeout: DurationSetting,
    /// Time for a bot to start.
    startup: DurationSetting,
}

impl Default for Settings {
    fn default() -> Self {
        Self { timeout: DurationSetting::seconds(1), startup: DurationSetting::seconds(20) }
    }
}

impl botyard_core::Settings for Settings {}

/// The state of a match.
#[derive(Clone)]
pub struct Nim {
    sticks: u32,
    turns: u32,
    winner: Option<usize>,
}

/// What a player sees.
#[derive(Serialize, JsonSchema)]
pub struct Pile {
    sticks: u32,
}

/// What a player does.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Move {
    take: u32,
}

impl Pile {
    fn check(&self, Move { take }: Move) -> Result<(), IllegalInput> {
        let most = self.sticks.min(3);
        if !(1..=most).contains(&take) {
            return Err(IllegalInput(format!("take 1 to {most} sticks, not {take}")));
        }
        Ok(())
    }
}

impl Rules for Nim {
    const VERSION: u32 = 1;
    const STEP_NAME: &str = "turn";
    type Settings = Settings;
    type Map = NoMap;
    /// A move, or `None` for a player that gave none, and so loses.
    type Input = Option<Move>;

    fn start(setup: &Setup<Self>) -> Result<Self, InputError> {
        let sticks = 20 + Rng::new(setup.seed, "rules").below(10) as u32;
        Ok(Self { sticks, turns: 0, winner: None })
    }

    fn apply(&mut self, input: &Option<Move>) -> Result<(), IllegalInput> {
        let seat = self.turns as usize % 2;
        if let Some(action) = *input {
            self.observe(seat).check(action)?;
            self.sticks -= action.take;
            self.winner = (self.sticks == 0).then_some(seat);
        } else {
            self.winner = Some(1 - seat);
        }
        self.turns += 1;
        Ok(())
    }

    fn steps(&self) -> u32 {
        self.turns
    }

    fn end(&self) -> Option<End> {
        self.winner.map(|_| End::LastStanding)
    }

    fn ranking(&self) -> Ranking {
        let score = |seat| self.winner.map_or(0, |winner| if winner == seat { 1 } else { -1 });
        let out_at = |seat| (score(seat) < 0 && self.sticks > 0).then_some(self.turns);
        Ranking::new([0, 1].map(score)).by_survival([0, 1].map(out_at)).by_score("score")
    }

    /// A move holds nothing private.
    fn redact(&self, input: Self::Input, _: &Audience) -> Self::Input {
        input
    }

    fn digest_settings(_: &Settings, _: &mut Digester) {}

    fn digest_state(&self, digester: &mut Digester) {
        digester.number(self.sticks);
    }
}

impl Env for Nim {
    type Observation<'a> = Pile;
    type Action = Move;
    type Refusal = ();

    fn acts(&self, seat: usize) -> bool {
        seat == self.turns as usize % 2
    }

    fn observe(&self, _seat: usize) -> Pile {
        Pile { sticks: self.sticks }
    }

    fn recorded_action(&self, input: &Option<Move>, _seat: usize) -> Option<Move> {
        *input
    }

    fn built_in(level: Level, _: &Settings, seed: Seed) -> Box<dyn Policy<Self>> {
        Box::new(NimBot { level, rng: Rng::new(seed, "bot") })
    }
}

impl TurnByTurn for Nim {
    fn input(&self, decision: DecisionOf<Self>) -> Option<Move> {
        if let Decision::Acted(action) = decision { Some(action) } else { None }
    }
}

impl Codec for Nim {
    fn reply_limits(settings: &Settings) -> ReplyLimits {
        let usual = ReplyLimits::new(settings.timeout.0, settings.startup.0);
        ReplyLimits { misses_to_remove: 1, ..usual }
    }

    fn write_request(pile: &Pile) -> Request {
        Request::new(serde_json::json!(pile).to_string())
    }

    fn read_reply(pile: &Pile, reply: &[u8]) -> Result<Move, BadReply> {
        let action = serde_json::from_slice(reply).map_err(BadReply::malformed)?;
        pile.check(action).map_err(BadReply::illegal)?;
        Ok(action)
    }

    fn write_reply(_: &Pile, action: &Move) -> String {
        serde_json::json!(action).to_string()
    }
}

impl Render for Nim {
    type StaticScene = ();
    type Scene = Pile;

    fn static_scene(_: &NoMap, _: &Self) {}

    fn scene(&self) -> Pile {
        self.observe(0)
    }
}

struct NimBot {
    level: Level,
    rng: Rng,
}

impl Policy<Nim> for NimBot {
    fn act(&mut self, &Pile { sticks }: &Pile) -> Move {
        if self.level == Level::Champion && sticks % 4 > 0 {
            return Move { take: sticks % 4 };
        }
        Move { take: 1 + self.rng.below(sticks.min(3) as usize) as u32 }
    }
}
