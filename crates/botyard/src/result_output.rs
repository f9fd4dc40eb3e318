//! One match's result, as text or as JSON.

use std::fmt::Display;

use botyard_core::text::{counted, printable};
use botyard_core::{End, MatchResult};
use serde::Serialize;

use crate::output::{print, print_json, table};
use crate::registry::registry;

/// A match's result as `play` and `verify` print it.
#[derive(Serialize)]
pub struct ResultOutput<'a> {
    #[serde(flatten)]
    pub result: &'a MatchResult,
    pub replay: Option<String>,
}

impl ResultOutput<'_> {
    pub fn print(&self, json: bool) -> anyhow::Result<()> {
        if json { print_json(self) } else { print(self.to_text()) }
    }

    pub fn to_text(&self) -> String {
        let result = self.result;
        let mut players = Vec::from_iter(&result.players);
        players.sort_by_key(|player| player.rank);
        let rows = players.iter().map(|player| {
            let cells: [&dyn Display; 6] = [
                &player.rank,
                &player.name,
                &player.score,
                &player.status,
                &player.errors,
                &player.seat,
            ];
            cells
        });
        let mut lines = vec![
            printable(&headline(result)).into_owned(),
            String::new(),
            table(["rank", "name", "score", "status", "errors", "seat"], rows),
        ];
        let notes = self.notes();
        if !notes.is_empty() {
            lines.push(String::new());
        }
        lines.extend(notes.iter().map(|note| printable(note).into_owned()));
        lines.join("\n")
    }

    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for player in &self.result.players {
            notes.extend(player.detail.clone());
            if let Some(replay) = &self.replay
                && player.errors > 0
            {
                let replay = shell_words::quote(replay);
                let seat = player.seat;
                notes.push(format!(
                    "see what it was sent: botyard transcript {replay} --seat {seat}"
                ));
            }
        }
        notes.extend(self.replay.as_ref().map(|replay| format!("replay: {replay}")));
        notes
    }
}

fn headline(result: &MatchResult) -> String {
    let firsts = result.players.iter().filter(|player| player.rank == 1);
    let firsts = Vec::from_iter(firsts.map(|player| &*player.name));
    let verdict = match (&firsts[..], &result.players[..]) {
        (_, [alone]) => format!("{} scores {}", alone.name, alone.score),
        ([winner], _) => format!("{winner} wins"),
        _ => format!("{} draw", firsts.join(" and ")),
    };
    let end = match result.end {
        End::RoundLimit => "played to the end",
        End::LastStanding => "one player left",
        End::AllOut => "every player out",
    };
    let step = registry().find(&result.game).map_or("step", |game| game.rules.step_name());
    let steps = counted(result.steps as usize, step);
    format!("{verdict} ({}, seed {}, {steps}, {end})", result.game, result.seed.0)
}
