//! The runs that are kept without `--out`, within limits. `docs/runs.md` states the rules.

mod files;
mod limits;
mod new_run;
mod run;
mod trim;

pub use files::RunInUse;
pub use limits::RunLimits;
pub use new_run::NewRun;
pub(crate) use run::KeptRun;
