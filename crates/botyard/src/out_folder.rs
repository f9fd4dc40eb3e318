//! The folder of a tournament or a host: that of `--out`, or a new one among the kept runs.

use std::path::{Path, PathBuf};

use botyard_core::InputError;
use botyard_link::shell;
use botyard_results::{NewRun, RunLimits};

/// Where a run's results go.
pub enum OutFolder {
    Named(PathBuf),
    Kept(NewRun),
    Nowhere,
}

impl OutFolder {
    /// `label` goes into the name of a kept run. A run that cannot be kept is played all the same.
    pub fn choose(out: Option<&Path>, keep: bool, label: &str) -> Result<Self, InputError> {
        if let Some(path) = out {
            if NewRun::is_removed(path) {
                tracing::warn!("{} is no longer kept, so this run starts afresh", path.display());
            }
            return Ok(Self::Named(path.to_owned()));
        }
        if !keep {
            return Ok(Self::Nowhere);
        }
        match NewRun::create(label, RunLimits::from_environment()?) {
            Ok(run) => Ok(Self::Kept(run)),
            Err(error) => {
                let error = anyhow::Error::from(error);
                tracing::warn!("this run is not kept: {error:#}; --out DIR keeps it elsewhere");
                Ok(Self::Nowhere)
            }
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Named(path) => Some(path),
            Self::Kept(run) => Some(run.path()),
            Self::Nowhere => None,
        }
    }

    /// The path as one word of a command. `None` if the folder will not outlast this run.
    pub fn lasting_path(&self) -> Option<String> {
        match self {
            Self::Kept(run) if !run.has_results() => None,
            _ => self.path().map(quoted),
        }
    }

    /// Says where a kept run is, while that can still be said.
    pub fn announce(&self) {
        if let Self::Kept(run) = self {
            tracing::info!("this run is kept in {}", run.path().display());
            let path = quoted(run.path());
            tracing::info!("after a crash or Ctrl-C, the same command goes on with --out {path}");
        }
    }

    /// Says how to go on from a run that has ended early.
    pub fn say_how_to_go_on(&self) {
        let Some(path) = self.lasting_path() else { return };
        match self {
            Self::Named(_) => tracing::info!("the same command goes on from here"),
            _ => tracing::info!("the same command goes on from here with --out {path}"),
        }
    }
}

fn quoted(path: &Path) -> String {
    shell::quote(&path.to_string_lossy()).into_owned()
}
