//! What of a replay is public. `docs/privacy.md` lists it.
//!
//! A redacted replay is built field by field from what is listed as public, so a new field is
//! private until someone lists it. Each game lists the public parts of its inputs in
//! [`crate::Rules::redact`].

mod names;
mod reading;
mod writing;

use std::io;

pub use names::{NamedBot, public_names};
pub(crate) use reading::redact;
pub use writing::write_redacted;

use crate::InputError;

/// Those for whom a replay is redacted. They see what is public, and all of their own seats.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Audience {
    own_seats: Vec<usize>,
}

impl Audience {
    /// Those who own no seat.
    pub const PUBLIC: Self = Self { own_seats: Vec::new() };

    pub fn owning(seats: impl IntoIterator<Item = usize>) -> Self {
        Self { own_seats: seats.into_iter().collect() }
    }

    pub fn owns(&self, seat: usize) -> bool {
        self.own_seats.contains(&seat)
    }
}

/// Takes the inputs of a replay one by one, as they are redacted.
pub trait InputWriter {
    /// The most bytes that the next input may take. Of a larger one, only what is public is kept.
    fn room(&self) -> usize;

    fn write_input(&mut self, json: &str) -> io::Result<()>;
}

/// Why a replay could not be redacted.
#[derive(Debug, thiserror::Error)]
pub enum RedactError {
    #[error(transparent)]
    BadReplay(#[from] InputError),
    /// Reading the replay or writing the redacted one has failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}
