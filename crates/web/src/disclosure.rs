//! Whom a page is for.

/// How much a page shows of what is private to the bots' owners.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Disclosure {
    /// Only what is public.
    Public,
    Everything,
}
