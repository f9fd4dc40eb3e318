//! How the server is doing, for the organiser.

use botyard_link::sandbox::{self, Size};
use maud::{Markup, html};

use crate::contest::Contest;
use crate::error::Result;
use crate::store::Db;

pub fn section(contest: &Contest, db: Db) -> Result<Markup> {
    Ok(html! {
        section #server data-live {
            h2 { "The server" }
            @if let Err(unavailable) = sandbox::check_available() {
                p.bad { "Programs are refused, as " (unavailable) }
            }
            @for problem in contest.problems() { p.bad { "Look at the disk: " (problem) "." } }
            @for failure in db.fixture_failures()? {
                p.bad { "A final's match cannot be played: " (failure) }
            }
            p {
                "Matches played: " (db.latest_match()?)
                " · waiting or in play: " (db.fixture_count()?)
                " · versions to check: " (db.unchecked_versions()?.len())
                " · replays, without the finals': " (Size(db.replay_bytes()?))
                " of " (contest.config.replay_space)
            }
            p.quiet {
                "The games and their settings are in " code { (contest.config.path.display()) } "."
            }
        }
    })
}
