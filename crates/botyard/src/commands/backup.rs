//! `botyard backup`, which copies a contest's data folder.

use std::path::PathBuf;

use super::serve::DataFlag;
use crate::registry::registry;

/// The arguments of `botyard backup`.
#[derive(clap::Args)]
pub struct Args {
    /// A new folder, which `botyard serve --data` can then use
    #[arg(value_name = "COPY")]
    copy: PathBuf,
    #[command(flatten)]
    data: DataFlag,
    /// The contest's configuration [default: the one that it was last served with]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
}

pub fn run(Args { copy, data, config }: Args) -> anyhow::Result<()> {
    Ok(botyard_contest::back_up(&data.folder, config.as_deref(), &copy, registry())?)
}
