//! `botyard backup`, which copies a contest's data folder.

use std::path::PathBuf;

use super::serve::DataFlag;

/// The arguments of `botyard backup`.
#[derive(clap::Args)]
pub struct Args {
    /// A new folder, which `botyard serve --data` can then use
    #[arg(value_name = "COPY")]
    copy: PathBuf,
    #[command(flatten)]
    data: DataFlag,
}

pub fn run(Args { copy, data }: Args) -> anyhow::Result<()> {
    Ok(botyard_contest::back_up(&data.folder, &copy)?)
}
