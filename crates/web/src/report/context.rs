//! What all sections of a report share.

use botyard_batch::tournament::{EntrantStanding, EntrantTotals, Results, replay_name};
use botyard_stats::Tally;
use maud::{Markup, html};

use crate::Disclosure;

/// Where a report's links to matches lead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// To the viewer, from a page that is served.
    Viewer,
    /// To the replay files, from a page that is opened in the tournament's folder.
    Files,
}

/// What a report is made from. A bot is given by its index among the entrants.
pub struct ReportContext<'a> {
    pub results: &'a Results,
    pub standings: Vec<EntrantStanding>,
    /// The name to show for each bot.
    pub names: Vec<String>,
    pub links: Links,
    pub disclosure: Disclosure,
}

impl ReportContext<'_> {
    pub fn name(&self, bot: usize) -> &str {
        &self.names[bot]
    }

    /// Gives a private part only if the report is to have those.
    pub fn private<T>(&self, part: T) -> Option<T> {
        (self.disclosure == Disclosure::Everything).then_some(part)
    }

    pub fn totals(&self, bot: usize) -> &EntrantTotals {
        &self.results.bots[bot]
    }

    /// The bots that could play, the best first.
    pub fn players(&self) -> impl Iterator<Item = usize> {
        let entrants = self.standings.iter().map(|standing| &standing.details);
        entrants.filter(|details| details.withdrawn.is_none()).map(|details| details.entrant)
    }

    pub fn match_link(&self, number: u64) -> Markup {
        let target = match self.links {
            Links::Viewer => format!("matches/{number}/"),
            Links::Files => replay_name(number),
        };
        html! { a href=(target) { "match " (number) } }
    }
}

/// The id of the section that lists two bots' matches with each other.
pub fn pair_id(one: usize, other: usize) -> String {
    format!("pair-{}-{}", one.min(other), one.max(other))
}

/// A tally as `wins–draws–losses`.
pub fn wins_draws_losses(tally: Tally) -> String {
    format!("{}–{}–{}", tally.wins, tally.draws, tally.losses)
}
