//! How Botyard starts another copy of itself.

/// A path to the running executable, which still works after a new build has replaced its file.
pub const OWN_EXECUTABLE: &str = "/proc/self/exe";
