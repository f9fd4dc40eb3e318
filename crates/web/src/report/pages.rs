//! The pages of a report, put together from its sections.

use std::collections::BTreeSet;
use std::path::Path;

use botyard_batch::tournament::{Results, System, TournamentSummary};
use botyard_core::text::counted;
use maud::{Markup, html};

use super::context::{Links, ReportContext, bot_id};
use super::names::rename;
use super::{bots, bracket, crosstable, pairs, progress, rounds, standings, watching};
use crate::{Disclosure, page};

/// A report that is to be written to a file.
pub struct Report {
    pub page: String,
    /// The numbers of the matches that it has links to.
    pub linked_matches: BTreeSet<u64>,
}

/// The report on the tournament in `folder`, which is not being played.
pub fn report(results: &Results, folder: &Path, links: Links, disclosure: Disclosure) -> Report {
    let context = ReportContext::new(results, folder, links, disclosure);
    let page = main_page(&context, false);
    Report { page, linked_matches: context.linked_matches.into_inner() }
}

pub fn main_page(context: &ReportContext, is_running: bool) -> String {
    let manifest = &context.results.manifest;
    let mut summary = context.results.summary();
    rename(&mut summary, manifest, &context.names);
    let playing = summary.standings.iter().filter(|row| row.details.withdrawn.is_none());
    let players = Vec::from_iter(playing.map(|row| row.details.entrant));
    let content = html! {
        h1 { (title(context)) }
        p.quiet { (terms(context)) }
        (progress::progress(context, &summary, is_running))
        (watching::missing_replays_note(context))
        (contents(context))
        (sections(context, &summary, &players))
    };
    document(&title(context), context.links, content)
}

fn sections(context: &ReportContext, summary: &TournamentSummary, players: &[usize]) -> Markup {
    let settings = &context.results.manifest.config.settings;
    html! {
        @if context.system() == System::Knockout { (bracket::bracket(context)) }
        (standings::standings(context, summary))
        @if context.system() == System::Swiss { (rounds::swiss_rounds(context)) }
        (crosstable::crosstable(context, players))
        @if context.has_match_lists() { (pairs::all_match_lists(context)) }
        (bots::bots(context, &summary.standings))
        (standings::by_seat(context, players))
        (standings::faults_and_times(context, players))
        @if context.links == Links::Commands { (watching::instructions()) }
        section #settings { details { summary { "Settings" } pre { (format!("{settings:#}")) } } }
    }
}

/// A server's page on the matches of two bots with each other.
pub fn pair_page(context: &ReportContext, bot: usize, opponent: usize) -> String {
    let list = pairs::match_list(context, [bot, opponent], usize::MAX);
    let content = html! {
        h1 { (title(context)) }
        p {
            a href="./#crosstable" { "← The report" }
            @if list.is_some() {
                @for bot in [bot, opponent] {
                    " · " a href={ "./#" (bot_id(bot)) } { (context.name(bot)) }
                }
            }
        }
        @match list {
            Some(list) => section #pair { (list) },
            None => p.callout { "These two bots have not met in this tournament." },
        }
    };
    document(&title(context), context.links, content)
}

/// A server's page in place of a report. It becomes the report as soon as there is one.
pub fn notice_page(notice: &str) -> String {
    let content = html! { h1 { "Tournament" } #progress.callout { p { (notice) } } };
    document("Tournament", Links::Viewer, content)
}

fn document(title: &str, links: Links, content: Markup) -> String {
    let body = html! {
        header { span.brand { "Botyard" } }
        main #report data-live[links == Links::Viewer] { (content) }
    };
    let scripts = match links {
        Links::Viewer => &[page::LIVE_SCRIPT][..],
        Links::Commands => &[include_str!("../../assets/replay-command.js")],
        Links::Pages => &[],
    };
    page::report(title, scripts, body)
}

fn title(context: &ReportContext) -> String {
    format!("{} tournament", context.results.manifest.config.game)
}

fn terms(context: &ReportContext) -> String {
    let manifest = &context.results.manifest;
    let config = &manifest.config;
    let system = match config.system {
        System::RoundRobin => "Round robin",
        System::Gauntlet => "Gauntlet",
        System::Swiss => "Swiss",
        System::Knockout => "Knockout",
    };
    let bots = counted(manifest.entrants.len(), "bot");
    let seats = manifest.seats().max(config.fewest_seats);
    let up_to =
        if config.system.has_rounds() && seats > config.fewest_seats { "up to " } else { "" };
    let maps = counted(config.games as usize, "map");
    let seed = config.seed.0;
    format!(
        "{system} · {bots} · {up_to}{seats} at a table · {maps} for each table, from every seat · \
         seed {seed}"
    )
}

fn contents(context: &ReportContext) -> Markup {
    html! {
        nav.contents aria-label="Sections" {
            @if context.system() == System::Knockout { a href="#bracket" { "Bracket" } }
            a href="#standings" { "Standings" }
            @if context.system() == System::Swiss { a href="#bracket" { "Rounds" } }
            a href="#crosstable" { "Crosstable" }
            a href="#bots" { "Bots" }
            a href="#seats" { "By seat" }
            a href="#conduct" { "Faults" }
        }
    }
}
