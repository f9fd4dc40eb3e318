use std::path::PathBuf;

use super::serve::Data;

#[derive(clap::Args)]
pub struct Args {
    /// A new folder, which `botyard serve --data` can then use
    #[arg(value_name = "COPY")]
    copy: PathBuf,
    #[command(flatten)]
    data: Data,
}

pub fn run(Args { copy, data }: Args) -> anyhow::Result<()> {
    botyard_contest::back_up(&data.folder, &copy)
}
