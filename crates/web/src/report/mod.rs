//! A tournament on one page.

mod context;
mod entrants;
mod names;
mod pairs;
mod rounds;
#[cfg(test)]
mod tests;

use botyard_batch::tournament::Results;
use botyard_core::text::counted;
pub use context::Links;
use context::ReportContext;
use maud::html;
pub(crate) use names::entrant_names;
use names::rename;

use crate::{Disclosure, page};

/// The page that reports a tournament's results so far.
pub fn report(results: &Results, links: Links, disclosure: Disclosure) -> String {
    let names = entrant_names(&results.manifest, disclosure);
    let mut summary = results.summary();
    rename(&mut summary, &results.manifest, &names);
    let config = &results.manifest.config;
    let notes = summary.notes();
    let context = ReportContext { results, standings: summary.standings, names, links, disclosure };
    let title = format!("{} tournament", config.game);
    let body = html! {
        header { span.brand { "Botyard" } }
        main {
            h1 { (title) }
            p.quiet {
                (config.system) " · " (results.manifest.seats()) " seats · "
                (counted(config.games as usize, "map")) " for each table, from every seat · "
                "matches: " (summary.matches) " · seed " (config.seed.0)
            }
            @if summary.unplayed > 0 {
                p.bad { "Unfinished. Matches still to play: " (summary.unplayed) }
            }
            @if links == Links::Files {
                p.quiet { "To watch the matches, run " code { "botyard view" } " on this folder." }
            }
            (entrants::standings(&context, &notes))
            @if config.system.has_rounds() { (rounds::rounds(&context)) }
            (pairs::crosstable(&context))
            (pairs::match_lists(&context))
            (entrants::by_seat(&context))
            (entrants::faults_and_times(&context))
            section {
                details { summary { "Settings" } pre { (format!("{:#}", config.settings)) } }
            }
        }
    };
    page::document(&title, body)
}
