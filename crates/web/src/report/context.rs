//! What all sections of a report share.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::Path;

use botyard_batch::tournament::{EntrantTotals, Results, System, replay_name};
use maud::{Markup, html};

use super::names::entrant_names;
use crate::Disclosure;
use crate::figures::with_names_isolated;

/// A file lists no pair's matches if more pairs than this have met.
const MAX_PAIRS_IN_FILE: usize = 4000;

/// Where a report's links to matches lead.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    /// To the viewer, from a page that is served.
    Viewer,
    /// To the command that shows a replay, from a page that lies in the tournament's folder.
    Commands,
    /// To exported pages that lie beside the report, under their [`match_page_name`].
    Pages,
}

/// What a report is made from. A bot is given by its index among the entrants.
pub struct ReportContext<'a> {
    pub results: &'a Results,
    pub folder: &'a Path,
    /// The name to show for each bot.
    pub names: Vec<String>,
    pub links: Links,
    pub disclosure: Disclosure,
    /// The matches that the page has links to so far.
    pub linked_matches: RefCell<BTreeSet<u64>>,
}

impl<'a> ReportContext<'a> {
    pub fn new(
        results: &'a Results,
        folder: &'a Path,
        links: Links,
        disclosure: Disclosure,
    ) -> Self {
        let names = entrant_names(&results.manifest, disclosure);
        Self { results, folder, names, links, disclosure, linked_matches: RefCell::default() }
    }

    pub fn system(&self) -> System {
        self.results.manifest.config.system
    }

    /// A bot's name. One that runs from right to left reorders nothing around it.
    pub fn name(&self, bot: usize) -> Markup {
        html! { bdi { (self.names[bot]) } }
    }

    /// A bot's name, which leads to its section.
    pub fn bot_link(&self, bot: usize) -> Markup {
        html! { a href={ "#" (bot_id(bot)) } { (self.name(bot)) } }
    }

    /// A sentence that may have bots' names in it.
    pub fn sentence(&self, text: &str) -> Markup {
        with_names_isolated(text, self.names.iter().map(String::as_str))
    }

    /// Gives a private part only if the report is to have those.
    pub fn private<T>(&self, part: T) -> Option<T> {
        (self.disclosure == Disclosure::Everything).then_some(part)
    }

    pub fn totals(&self, bot: usize) -> &EntrantTotals {
        &self.results.bots[bot]
    }

    /// A match's name, which is a link if the folder has its replay.
    pub fn match_link(&self, number: u64) -> Markup {
        let replay = replay_name(number);
        if !self.folder.join(&replay).is_file() {
            return html! { span.match { "match " (number) " " span.quiet { "(no replay)" } } };
        }
        self.linked_matches.borrow_mut().insert(number);
        let (target, replay) = match self.links {
            Links::Viewer => (format!("matches/{number}/"), None),
            Links::Commands => ("#watching".to_owned(), Some(replay)),
            Links::Pages => (match_page_name(number), None),
        };
        html! { a.match href=(target) data-replay=[replay] { "match " (number) } }
    }

    /// Whether the page itself has the list of each pair's matches. A server has a page for each.
    pub fn has_match_lists(&self) -> bool {
        self.links != Links::Viewer && self.results.duels.len() <= MAX_PAIRS_IN_FILE
    }

    /// Where two bots' matches with each other are listed, if they are.
    pub fn pair_target(&self, bot: usize, opponent: usize) -> Option<String> {
        self.results.head_to_head(bot, opponent)?;
        if self.links == Links::Viewer {
            return Some(format!("?bot={bot}&opponent={opponent}"));
        }
        self.has_match_lists().then(|| format!("#{}", pair_id(bot, opponent)))
    }
}

/// The name of a match's page beside an exported report.
pub fn match_page_name(number: u64) -> String {
    format!("match-{number:06}.html")
}

/// The id of a bot's section.
pub fn bot_id(bot: usize) -> String {
    format!("bot-{bot}")
}

/// The id of the section that lists two bots' matches with each other.
pub fn pair_id(one: usize, other: usize) -> String {
    format!("pair-{}-{}", one.min(other), one.max(other))
}
