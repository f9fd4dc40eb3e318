use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

pub fn run(Args { shell }: Args) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "botyard", &mut script);
    print(String::from_utf8(script)?.trim_end())
}
