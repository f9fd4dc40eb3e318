//! `botyard verify`: plays a replay's inputs again.

use std::path::PathBuf;

use anyhow::Context;
use botyard_core::text::printable;
use serde::Serialize;

use crate::output::{print, print_json};
use crate::progress::with_status;
use crate::registry::read_replay_showing_progress;
use crate::result_output::ResultOutput;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// Print the result as one line of JSON
    #[arg(long)]
    json: bool,
}

/// What `--json` prints.
#[derive(Serialize)]
struct Verified<'a> {
    #[serde(flatten)]
    output: ResultOutput<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    original_digest: Option<String>,
}

pub fn run(Args { replay: path, json }: Args) -> anyhow::Result<()> {
    let (game, replay) = read_replay_showing_progress(&path)?;
    let verdict = with_status(|| format!("verifying {}", path.display()), || game.verify(&replay));
    let result = verdict.with_context(|| path.display().to_string())?;
    let output = ResultOutput { result: &result, replay: Some(path.display().to_string()) };
    let original_digest = replay.original_digest;
    if json {
        return print_json(&Verified { output, original_digest });
    }
    print(output.to_text())?;
    print(format!("verified: digest {}", result.digest))?;
    let Some(digest) = original_digest else { return Ok(()) };
    let digest = printable(&digest);
    print(format!("private inputs were removed; it says that the match had the digest {digest}"))
}
