//! What a report says about watching its matches.

use std::fs;

use botyard_results::TOURNAMENT_REPLAYS;
use maud::{Markup, html};

use super::context::ReportContext;

/// Says so if the folder has results, but no replay.
pub fn missing_replays_note(context: &ReportContext) -> Markup {
    let files = fs::read_dir(context.folder.join(TOURNAMENT_REPLAYS)).into_iter().flatten();
    let mut paths = files.flatten().map(|file| file.path());
    let has_replay = paths.any(|path| path.extension().is_some_and(|ending| ending == "replay"));
    html! {
        @if context.results.matches() > 0 && !has_replay {
            p #no-replays.callout {
                "The tournament's folder has no replays, so its matches cannot be watched."
            }
        }
    }
}

/// How to get from a report on disk to the viewer. `replay-command.js` fills in the paths, and
/// shows the dialog for a match.
pub fn instructions() -> Markup {
    let whole_folder = html! {
        p { "This opens the report in the viewer, where each match plays at a click:" }
        (command("botyard view", "folder", "FOLDER"))
        p { "This makes a folder of pages that play without Botyard, to mail or to publish:" }
        (command("botyard export", "folder", "FOLDER"))
    };
    html! {
        section #watching {
            h2 { "Watching the matches" }
            p {
                "The matches are in the folder " code { (TOURNAMENT_REPLAYS) } " beside this page, "
                "and need Botyard to play."
            }
            (whole_folder)
        }
        dialog #watch-match aria-labelledby="watch-title" {
            h2 #watch-title { "Watch " span data-match {} }
            p { "Run this in a terminal. It needs the tournament's folder around this page." }
            (command("botyard view", "replay", "REPLAY"))
            (whole_folder)
            button.close { "Close" }
        }
    }
}

fn command(start: &str, path_kind: &str, placeholder: &str) -> Markup {
    html! {
        .command {
            pre { (start) " " span data-path=(path_kind) { (placeholder) } }
            button hidden { "Copy" }
        }
    }
}
