//! A tournament on one page.

mod pairs;
mod rounds;

use botyard_batch::tournament::{EntrantStanding, Results, System, replay_name};
use botyard_core::text::counted;
use botyard_stats::Tally;
use maud::{Markup, html};

use crate::figures::{self, milliseconds, table};
use crate::page;

/// Where a match's link leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Viewer,
    /// To its replay, from a page that is opened from the tournament's folder.
    Files,
}

struct Report<'a> {
    book: &'a Results,
    standings: Vec<EntrantStanding>,
    links: Links,
}

pub fn report(book: &Results, links: Links) -> String {
    let (summary, config) = (book.summary(), &book.manifest.config);
    let report = Report { book, standings: summary.standings, links };
    let title = format!("{} tournament", config.game);
    let body = html! {
        header { span.brand { "Botyard" } }
        main {
            h1 { (title) }
            p.quiet {
                (config.system) " · " (book.manifest.seats()) " seats · "
                (counted(config.games as usize, "map")) " for each table, from every seat · "
                "matches: " (summary.matches) " · seed " (config.seed.0)
            }
            @if summary.unplayed > 0 { p.bad { "Unfinished. Matches still to play: " (summary.unplayed) } }
            @if links == Links::Files {
                p.quiet { "To watch the matches, run " code { "botyard view" } " on this folder." }
            }
            (report.standings())
            @if matches!(config.system, System::Knockout | System::Swiss) { (report.rounds()) }
            (report.crosstable())
            (report.pairs())
            (report.seats())
            (report.conduct())
            section { details { summary { "Settings" } pre { (format!("{:#}", config.settings)) } } }
        }
    };
    page::document(&title, body)
}

impl Report<'_> {
    fn name(&self, bot: usize) -> &str {
        &self.book.manifest.entrants[bot].name
    }

    fn players(&self) -> impl Iterator<Item = &EntrantStanding> {
        self.standings.iter().filter(|row| row.details.withdrawn.is_none())
    }

    fn link(&self, number: u64) -> Markup {
        let target = match self.links {
            Links::Viewer => format!("matches/{number}/"),
            Links::Files => replay_name(number),
        };
        html! { a href=(target) { "match " (number) } }
    }

    fn standings(&self) -> Markup {
        let span = figures::span(self.standings.iter().filter_map(EntrantStanding::estimate));
        html! {
            section #standings {
                h2 { "Standings" }
                table {
                    thead { tr {
                        th scope="col" { "Rank" } th.text scope="col" { "Bot" } (figures::rating_heads())
                        @for head in ["Wins", "Draws", "Losses"] { th scope="col" { (head) } }
                    } }
                    tbody {
                        @for row in &self.standings { tr {
                            td { (row.rank) } td.text title=(row.details.bot) { (row.name) }
                            (figures::rating_cells(row.estimate(), &span))
                            td { (row.tally.wins) } td { (row.tally.draws) } td { (row.tally.losses) }
                        } }
                    }
                }
                @for row in &self.standings {
                    @if let Some(reason) = &row.details.withdrawn {
                        h3.bad { (row.name) " could not play" } pre { (reason) }
                    }
                }
            }
        }
    }

    fn seats(&self) -> Markup {
        let seats = 0..self.book.manifest.seats();
        let heads = Vec::from_iter(seats.clone().map(|seat| format!("Seat {seat}")));
        let heads = Vec::from_iter(["<Bot"].into_iter().chain(heads.iter().map(String::as_str)));
        let of =
            |bot: usize, seat| self.book.bots[bot].by_seat.get(&seat).copied().unwrap_or_default();
        let cell =
            |tally: Tally| html! { td { (tally.wins) "–" (tally.draws) "–" (tally.losses) } };
        let rows = html! {
            tr.own {
                td.text { "All" }
                @for seat in seats.clone() { (cell(self.players().map(|row| of(row.details.entrant, seat)).sum())) }
            }
            @for row in self.players() {
                tr { td.text { (row.name) } @for seat in seats.clone() { (cell(of(row.details.entrant, seat))) } }
            }
        };
        html! {
            section #seats { h2 { "By seat " span.quiet { "wins–draws–losses" } } (table(&heads, rows)) }
        }
    }

    fn conduct(&self) -> Markup {
        let records =
            || self.players().map(|row| (&row.name, &self.book.bots[row.details.entrant]));
        let rows = html! {
            @for (name, record) in records() { tr {
                td.text { (name) }
                td.bad[record.tally.faults > 0] { (record.tally.faults) }
                td.bad[record.errors > 0] { (record.errors) }
                td { (milliseconds(record.replies.mean_micros())) }
                td { (milliseconds(record.replies.slowest_micros)) }
            } }
        };
        html! {
            section #conduct {
                h2 { "Faults and reply times" }
                (table(&["<Bot", "Removed", "Errors", "Mean reply", "Slowest reply"], rows))
                @for (name, record) in records().filter(|(_, record)| !record.problems.is_empty()) {
                    h3 { "What first went wrong for " (name) }
                    @for (&number, detail) in &record.problems { p { (self.link(number)) ": " (detail) } }
                }
            }
        }
    }
}
