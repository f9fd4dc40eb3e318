//! What every game shares, with no clock, socket or file: the [`Rules`] contract, observations
//! and actions ([`Env`]), settings, seeds, results and the [`Replay`] format.
//!
//! ```
//! use botyard_core::{Rng, Seed, ranks};
//!
//! // A seed gives one independent stream of chance for each purpose.
//! let roll = |purpose| Rng::new(Seed(7), purpose).below(1_000_000);
//! assert_eq!(roll("map"), roll("map"));
//! assert_ne!(roll("map"), roll("rules"));
//!
//! // Ties share a rank.
//! assert_eq!(ranks(&[40, 92, 92]), [3, 1, 1]);
//! ```

mod any_render;
mod any_rules;
mod chain;
mod digest;
pub mod draw;
mod env;
mod error;
mod evidence;
mod fault;
mod level;
pub mod live;
mod map;
mod outcome;
mod ranking;
mod recorder;
mod redaction;
mod render;
pub mod replay;
mod replay_size;
mod rules;
mod scene_changes;
mod script;
mod seed;
pub mod settings;
mod sync;
pub mod text;
mod verdict;
mod verify;

pub use any_render::AnyRender;
pub use any_rules::{AnyRules, GeneratedMap, erase_rules};
pub use digest::Digester;
pub use env::{AllAtOnce, Decision, DecisionOf, Env, Policy, TurnByTurn};
pub use error::{BACKSLASH_IN_TOML, InputError};
pub use evidence::{
    ActionRecord, ActionRefusal, Activity, Evidence, HandlerError, Idleness, RefusedAction,
    Rejection, Silence, StdioEvidence, Symptom,
};
pub use fault::{ExitStatus, Fault};
pub use level::{BuiltInBot, Level};
pub use map::{Map, NoMap, check_room};
pub use outcome::{End, MatchResult, PlayerResult, Status};
pub use ranking::{Criterion, Placing, Ranking, TieBreak, ranks};
pub use recorder::{Recorder, SeatReport};
pub use redaction::{Audience, InputWriter, NamedBot, RedactError, public_names, write_redacted};
pub use render::{Mark, MarkKind, PainterModule, Render};
pub use replay::Replay;
pub use rules::{IllegalInput, Rules, Setup};
pub use scene_changes::SceneChanges;
pub use script::Script;
pub use seed::{Rng, Seed};
pub use settings::Settings;
pub use sync::lock;
pub use verdict::Verdict;
pub use verify::{Mismatch, read_setup, verify};
