//! `botyard completions`: the completion script for a shell.

use clap_complete::Shell;

use crate::output::print;

#[derive(clap::Args)]
pub struct Args {
    shell: Shell,
}

/// `command_line` describes the whole program.
pub fn run(Args { shell }: Args, mut command_line: clap::Command) -> anyhow::Result<()> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut command_line, "botyard", &mut script);
    print(String::from_utf8(script)?.trim_end())
}
