//! Who plays whom, how strong each is, and when a comparison may stop. No I/O.
//!
//! ```
//! use botyard_stats::{RatingSamples, MapSample};
//!
//! // Bot 0 ranks first from both seats, on ten maps.
//! let mut evidence = RatingSamples::default();
//! for _ in 0..10 {
//!     evidence.add(Sample::new(vec![0, 1], &[vec![1, 2], vec![1, 2]]));
//! }
//! let ratings = evidence.ratings(&[]);
//! assert!(ratings[&0].low > ratings[&1].high);
//! ```

mod elo;
pub mod pairing;
mod rating;
mod sample;
pub mod sprt;

pub use elo::{Estimate, expected_score};
pub use rating::RatingSamples;
pub use sample::{MapSample, Tally, half_points};
