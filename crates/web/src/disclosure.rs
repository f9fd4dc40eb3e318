//! Whom a page is for.

use std::io;

use botyard_core::InputError;

/// How much a page shows of what is private to the bots' owners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disclosure {
    /// Only what is public.
    Public,
    Everything,
}

impl Disclosure {
    /// The error in reading `what`. Only the log has the whole of it if it may name a private path.
    pub(crate) fn error_for_visitor(self, what: &str, error: InputError) -> io::Error {
        if self == Self::Everything {
            return io::Error::other(error);
        }
        tracing::warn!("{error}");
        io::Error::other(format!("cannot read {what}"))
    }
}
