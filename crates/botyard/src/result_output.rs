//! One match's result, as text or as JSON.

use std::fmt::Display;

use botyard_core::text::{counted, printable};
use botyard_core::{Criterion, End, MatchResult, PlayerResult, TieBreak, Verdict};
use botyard_link::shell;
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
        let mut header = vec!["rank", "name", "score", "status", "errors", "seat"];
        let has_tie_breaks = players.iter().any(|player| player.tie_break.is_some());
        if has_tie_breaks {
            header.push("tie-break");
        }
        let rows = players.iter().map(|player| {
            let mut cells = cells_of(player);
            if has_tie_breaks {
                cells.push(player.tie_break.as_ref().map(describe_tie_break).unwrap_or_default());
            }
            cells
        });
        let Verdict { headline, reason } = result.verdict();
        let first_line = format!("{headline} ({})", circumstances(result));
        let mut lines = vec![printable(&first_line).into_owned()];
        lines.extend(reason.map(|reason| printable(&reason).into_owned()));
        lines.extend([String::new(), table(header, rows)]);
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
            notes.extend(self.result.detail_by_name(player));
            if let Some(replay) = &self.replay
                && player.errors > 0
            {
                let replay = shell::quote(replay);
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

fn cells_of(player: &PlayerResult) -> Vec<String> {
    let cells: [&dyn Display; 6] =
        [&player.rank, &player.name, &player.score, &player.status, &player.errors, &player.seat];
    cells.map(ToString::to_string).into()
}

fn describe_tie_break(TieBreak { by, value }: &TieBreak) -> String {
    if by == Criterion::SURVIVAL { by.clone() } else { format!("{by} {value}") }
}

fn circumstances(result: &MatchResult) -> String {
    let end = match result.end {
        End::RoundLimit => "played to the end",
        End::LastStanding => "one player left",
        End::AllOut => "every player out",
    };
    let step = registry().find(&result.game).map_or("step", |game| game.rules.step_name());
    let steps = counted(result.steps as usize, step);
    format!("{}, seed {}, {steps}, {end}", result.game, result.seed.0)
}
