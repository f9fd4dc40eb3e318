//! Who plays whom, how strong each is, and when a comparison may stop. No I/O.
//!
//! ```
//! use botyard_stats::{RatingSamples, MapSample};
//!
//! // Bot 0 ranks first from both seats, on ten maps.
//! let mut samples = RatingSamples::default();
//! for _ in 0..10 {
//!     samples.add(MapSample::new(vec![0, 1], &[vec![1, 2], vec![1, 2]]));
//! }
//! let ratings = samples.ratings();
//! assert!(ratings[&0].low > ratings[&1].high);
//! ```

mod distribution;
mod elo;
pub mod pairing;
mod pass_mark;
mod rating;
mod rating_fit;
mod rating_variance;
mod repeats;
mod running_standings;
mod sample;
pub mod schedule;
pub mod sprt;
mod standing;
mod tally;

pub use elo::{Estimate, expected_score};
pub use pass_mark::PassMark;
pub use rating::{Origin, RatedMatch, RatingSamples};
pub use repeats::{Play, Repeats, describe_repeats};
pub use running_standings::RunningStandings;
pub use sample::MapSample;
pub use standing::{HostColumns, Standing};
pub use tally::{SeatResult, Tally, half_points};
