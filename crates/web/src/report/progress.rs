//! Whether a tournament is running, interrupted or over, and who has won it.

use botyard_batch::tournament::{System, TournamentSummary};
use maud::{Markup, html};

use super::context::{Links, ReportContext};
use crate::sentences::count_matches;

/// More bots than this that share the first rank are only counted.
const MAX_NAMED_WINNERS: usize = 4;

pub fn progress(context: &ReportContext, summary: &TournamentSummary, is_running: bool) -> Markup {
    let total = summary.matches + summary.unplayed;
    if total == 0 {
        return html! {
            #progress.callout.alarm {
                p { strong { "Over." } " No match was played, as too few bots could play." }
            }
        };
    }
    if summary.unplayed == 0 {
        return html! {
            #progress.callout.good-news {
                p #winner { (winners(context, summary)) }
                p { strong { "Over." } " All " (count_matches(total)) " have been played." }
            }
        };
    }
    let state = match context.links {
        _ if is_running => "Running.",
        Links::Viewer | Links::Commands => "Interrupted.",
        Links::Pages => "Unfinished.",
    };
    html! {
        #progress.callout.calm[is_running] {
            p {
                strong { (state) } " Matches played: " (summary.matches) " of " (total) ". "
                "These standings are not the result."
                @if !is_running && context.links != Links::Pages {
                    " The same command goes on from here, with this folder as its "
                    code { "--out" } "."
                }
            }
            progress max=(total) value=(summary.matches) aria-label="Matches played" {}
        }
    }
}

fn winners(context: &ReportContext, summary: &TournamentSummary) -> Markup {
    let firsts = summary.standings.iter().filter(|row| row.rank == 1);
    let firsts = Vec::from_iter(firsts.map(|row| row.details.entrant));
    html! {
        @if let [winner] = firsts[..] {
            @if context.system() == System::Knockout { "Champion: " } @else { "First place: " }
            (context.bot_link(winner))
        } @else if firsts.len() <= MAX_NAMED_WINNERS {
            "Shared first place: "
            @for (index, &bot) in firsts.iter().enumerate() {
                @if index > 0 { ", " }
                (context.bot_link(bot))
            }
        } @else {
            (firsts.len()) " bots share first place"
        }
    }
}
