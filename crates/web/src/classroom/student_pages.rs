//! The page of a whole class, and that of one bot.

use std::net::IpAddr;

use botyard_core::{PlayerResult, Status};
use botyard_referee::Game;
use maud::{Markup, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::Classroom;
use super::class_state::ClassState;
use super::match_list::Matches;
use crate::Disclosure;
use crate::figures::table;
use crate::lobby::{LobbyStanding, ShownMatch};
use crate::page::document;

const MATCHES_PER_PAGE: usize = 25;
const MAX_PROBLEMS: usize = 3;
const MAX_PLAYERS_NAMED: usize = 4;

/// One visitor's request for a page.
pub struct StudentPage<'a> {
    pub classroom: &'a Classroom,
    pub state: &'a ClassState,
    /// The bots whose private parts the visitor may see.
    pub own_names: Vec<&'a str>,
    /// Where the visitor is, at a running host.
    pub machine: Option<IpAddr>,
    /// How many of the newest matches are passed over.
    pub skip: usize,
}

impl StudentPage<'_> {
    pub fn of_class(&self) -> String {
        let game = self.classroom.game.info.name;
        let matches = &self.state.matches;
        let content = html! {
            h1 { (game) }
            p.lead { "Finished matches: " (matches.count) }
            (self.problems())
            @if self.machine.is_some() { (self.own_bots()) }
            @if matches.count > 0 {
                section #standings { h2 { "Standings" } (self.standings()) }
                section #matches {
                    h2 { "Matches" }
                    (self.paged(&matches.all, "/?", &["Match", "<Result"], class_row))
                }
            }
        };
        framed(game, content)
    }

    pub fn of_bot(&self, name: &str) -> String {
        let standing = self.state.lobby.standings.iter().find(|standing| standing.name == name);
        let is_private =
            self.classroom.disclosure == Disclosure::Everything || self.own_names.contains(&name);
        let row = |shown: &ShownMatch| bot_row(shown, name, is_private);
        let headers = ["Match", "Rank", "Score", "<Against"];
        let content = html! {
            h1 { bdi { (name) } }
            @if let Some(standing) = standing { p.lead #standing { (self.summary(standing)) } }
            @if self.machine.is_some() {
                p.quiet #access {
                    @if is_private {
                        "This bot is yours, so its matches also show its errors and private notes."
                    } @else {
                        "These matches show only what is public. If this bot is yours, open the \
                         link that the host has told it, and you see its errors too."
                    }
                }
            }
            section #matches {
                h2 { "Matches" }
                @if let Some(matches) = self.state.matches.of_bot(name) {
                    (self.paged(matches, &(bot_url(name) + "&"), &headers, row))
                } @else {
                    p { "It has not finished a match yet. This page refreshes by itself." }
                }
            }
        };
        framed(name, content)
    }

    fn summary(&self, standing: &LobbyStanding) -> String {
        let LobbyStanding { rank, wins, draws, losses, .. } = standing;
        let bots = self.state.lobby.standings.len();
        format!("Rank {rank} of {bots}. Wins: {wins}, draws: {draws}, losses: {losses}.")
    }

    fn problems(&self) -> Markup {
        let Some(machine) = self.machine else { return html! {} };
        let reasons = Vec::from_iter(self.state.lobby.problems_of(machine).take(MAX_PROBLEMS));
        html! {
            @if !reasons.is_empty() {
                section #problems {
                    h2.bad { "A bot on your machine could not join" }
                    @for reason in reasons { p { (reason) } }
                }
            }
        }
    }

    fn own_bots(&self) -> Markup {
        html! {
            section #yours {
                h2 { "Your matches" }
                @for name in &self.own_names { p { strong { (bot_link(name)) } } }
                @if self.own_names.is_empty() {
                    p {
                        "Choose your bot in the standings, once it has played. To see its errors \
                         too, open the link that the host tells it."
                    }
                }
            }
        }
    }

    fn standings(&self) -> Markup {
        let rows = html! {
            @for standing in &self.state.lobby.standings {
                @let LobbyStanding { rank, name, wins, draws, losses, rating, high, .. } = standing;
                tr.own[self.own_names.contains(&name.as_str())] {
                    td { (rank) }
                    td.text { (bot_link(name)) }
                    td {
                        @if let (Some(rating), Some(high)) = (rating, high) {
                            strong { (rating.round()) }
                            span.quiet { " ±" ((high - rating).round()) }
                        }
                    }
                    td { (wins) "–" (draws) "–" (losses) }
                }
            }
        };
        table(&["#", "<Name", "Rating", "W–D–L"], rows)
    }

    /// A table of one page of matches. `url` is the page's own, up to where a parameter may follow.
    fn paged(
        &self,
        matches: &Matches,
        url: &str,
        headers: &[&str],
        row: impl Fn(&ShownMatch) -> Markup,
    ) -> Markup {
        let listed = matches.iter().skip(self.skip).take(MATCHES_PER_PAGE);
        let newer = self.skip.saturating_sub(MATCHES_PER_PAGE);
        let older = self.skip.saturating_add(MATCHES_PER_PAGE);
        html! {
            (table(headers, html! { @for shown in listed { (row(shown)) } }))
            p {
                @if self.skip > 0 { a href={ (url) "skip=" (newer) } { "← Newer" } " " }
                @if older < matches.len() { a href={ (url) "skip=" (older) } { "Older →" } }
            }
        }
    }
}

/// The address of a bot's page.
pub fn bot_url(name: &str) -> String {
    format!("/?bot={}", utf8_percent_encode(name, NON_ALPHANUMERIC))
}

pub fn dead_link_page() -> String {
    let content = html! {
        h1 { "This link is not valid" }
        p { "A link lasts until the host is started again. Then your bot is told a new one." }
    };
    framed("Not valid", content)
}

/// It is also what a bot gets that sends `GET` to join.
pub fn missing_page(game: &Game) -> String {
    let content = html! {
        h1 { "There is no such page" }
        @if let Some(hosting) = &game.hosting { p { (hosting.invitation) " this address." } }
    };
    framed("No such page", content)
}

fn framed(title: &str, content: Markup) -> String {
    let body = html! {
        header { a.brand href="/" { "Botyard" } nav { a href="/" { "The class" } } }
        main { div #content data-live { (content) } }
    };
    document(title, body)
}

fn bot_link(name: &str) -> Markup {
    html! { a href=(bot_url(name)) { bdi { (name) } } }
}

fn class_row(shown: &ShownMatch) -> Markup {
    let number = shown.number;
    html! {
        tr id={ "match-" (number) } {
            td { a href={ "/matches/" (number) "/" } { "Watch " (number) } }
            td.text width="100%" { (players(shown.result.players.iter())) }
        }
    }
}

fn bot_row(shown: &ShownMatch, name: &str, is_private: bool) -> Markup {
    let ShownMatch { number, result, details } = shown;
    let Some(seat) = result.players.iter().position(|player| player.name == name) else {
        return html! {};
    };
    let own = &result.players[seat];
    html! {
        tr id={ "match-" (number) } {
            td { a href={ "/matches/" (number) "/#seat=" (seat) } { "Watch " (number) } }
            td.rank { (own.rank) " of " (result.players.len()) }
            td.points { (own.score) }
            td.text width="100%" {
                (players(result.players.iter().filter(|player| player.name != name)))
                div.verdict.quiet { (result.verdict().reason.unwrap_or_default()) }
                @if is_private && let Some(detail) = &details[seat] {
                    div.detail.quiet.bad[own.status.is_fault() || own.errors > 0] { (detail) }
                } @else if own.status != Status::Finished {
                    div.quiet { (own.status) }
                }
            }
        }
    }
}

/// The best of some players, with their scores.
fn players<'a>(players: impl Iterator<Item = &'a PlayerResult>) -> Markup {
    let mut ranked = Vec::from_iter(players);
    ranked.sort_by_key(|player| player.rank);
    let others = ranked.len().saturating_sub(MAX_PLAYERS_NAMED);
    html! {
        @for (index, player) in ranked.iter().take(MAX_PLAYERS_NAMED).enumerate() {
            @if index > 0 { " · " }
            @if player.rank == 1 {
                strong { bdi { (player.name) } "\u{a0}" (player.score) }
            } @else {
                bdi { (player.name) } "\u{a0}" (player.score)
            }
        }
        @if others > 0 { span.quiet { " and " (others) " more" } }
    }
}
