//! `botyard transcript`: one seat's side of a replay.

use std::path::PathBuf;

use botyard_core::text::printable;
use botyard_devtools::transcribe;
use botyard_referee::check::TranscriptEntry;

use crate::output::{print, print_json};
use crate::registry::read_replay_with_game;

#[derive(clap::Args)]
pub struct Args {
    replay: PathBuf,
    /// Counted from 0
    #[arg(long, value_name = "N")]
    seat: usize,
    /// Print each exchange as one line of JSON, with its exact bytes
    #[arg(long)]
    json: bool,
}

pub fn run(Args { replay, seat, json }: Args) -> anyhow::Result<()> {
    let (game, replay) = read_replay_with_game(&replay)?;
    let mut printed = Ok(());
    transcribe(game, &replay, seat, &mut |entry| {
        if printed.is_ok() {
            printed = if json { print_json(&entry) } else { print(to_text(&entry)) };
        }
    })?;
    printed
}

fn to_text(entry: &TranscriptEntry) -> String {
    let time = entry.reply_micros.map(|micros| format!(" ({:.2} ms)", f64::from(micros) / 1000.0));
    let mut text = entry.title.clone() + &time.unwrap_or_default();
    let reply = if entry.exact_reply.is_some() { &entry.exact_reply } else { &entry.reply };
    let parts =
        [("sent", &entry.request), ("log", &entry.log), ("reply", reply), ("note", &entry.problem)];
    for (label, part) in parts {
        for line in part.iter().flat_map(|part| part.lines()) {
            text += &format!("\n  {label:<5}  {}", printable(line));
        }
    }
    text
}
