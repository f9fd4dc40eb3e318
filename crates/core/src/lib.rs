//! What every game shares, with no clock, socket or file: the [`Rules`] contract, settings, seeds,
//! results and the [`Replay`] format.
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

mod digest;
pub mod draw;
mod error;
mod evidence;
mod fault;
mod level;
pub mod live;
mod outcome;
mod recorder;
mod render;
pub mod replay;
mod rules;
mod script;
mod seed;
pub mod settings;
mod sync;
pub mod text;
mod verify;

pub use digest::Digester;
pub use error::InputError;
pub use evidence::{
    ActionRecord, Evidence, Idleness, Refusal, RefusedAction, Rejection, StdioEvidence, Symptom,
};
pub use fault::{ExitStatus, Fault};
pub use level::Level;
pub use outcome::{End, MatchResult, Placing, PlayerResult, Status, ranks};
pub use recorder::{Recorder, SeatReport};
pub use render::{Mark, MarkKind, PainterModule, Render};
pub use replay::Replay;
pub use rules::{IllegalInput, Map, Rules, Setup, check_room};
pub use script::Script;
pub use seed::{Rng, Seed};
pub use settings::Settings;
pub use sync::lock;
pub use verify::{Mismatch, read_setup, verify};
