//! The small pieces of HTML that several pages show.

use botyard_web::figures::with_names_isolated;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};

use crate::deadline::Deadline;
use crate::store::{CheckStatus, Match, Version};
use crate::web::caller::Caller;

/// A table may cut a longer name short.
const NAME_CHARS_THAT_FIT: usize = 12;

/// A date and a time. A script turns it from the server's time zone into the reader's.
pub fn local_time(moment: Timestamp) -> Markup {
    let zoned = moment.to_zoned_datetime(TimeZone::system());
    html! { time datetime=(format!("{moment:.3}")) { (zoned.strftime("%Y-%m-%d %H:%M %Z")) } }
}

/// When uploads close, if they do. A script counts down the time that is left.
pub fn deadline(deadline: &Deadline) -> Markup {
    let Some(time) = deadline.get() else { return html! {} };
    html! {
        p.deadline {
            @if deadline.has_passed() {
                "Uploads closed at " (local_time(time)) "."
            } @else {
                "Uploads close at " (local_time(time)) ". "
                span.badge.pending data-until=(format!("{time:.3}")) {}
            }
        }
    }
}

/// A name that someone has chosen. One that runs from right to left reorders nothing around it.
pub fn name(name: &str) -> Markup {
    let tooltip = (name.chars().count() > NAME_CHARS_THAT_FIT).then_some(name);
    html! { bdi title=[tooltip] { (name) } }
}

/// A sentence that may name the players of a match.
pub fn sentence_about(played: &Match, text: &str) -> Markup {
    with_names_isolated(text, played.players.iter().map(|player| player.name.as_str()))
}

pub fn team_link(team: u64, team_name: &str) -> Markup {
    html! { a href={ "/teams/" (team) } { (name(team_name)) } }
}

/// A bot's name with the number of its version, which a built-in bot's first one goes without.
pub fn version_title(bot_name: &str, team: Option<u64>, number: u32) -> Markup {
    html! {
        (name(bot_name))
        @if team.is_some() || number > 1 { " " span.version { "v" (number) } }
    }
}

pub fn title_of(version: &Version) -> Markup {
    version_title(&version.name, version.team, version.number)
}

/// The command that uploads a bot to this very server.
pub fn submit_command(caller: &Caller, game_name: &str) -> Markup {
    html! {
        "botyard submit " (game_name) " my-bot --server "
        span data-server-url { (caller.server_url) }
    }
}

pub fn check_status(status: CheckStatus) -> Markup {
    match status {
        CheckStatus::Checking => html! { span.badge.pending { "being built and checked" } },
        CheckStatus::Ready => html! { span.good { "passed its check" } },
        CheckStatus::Failed => html! { span.bad { "failed its check" } },
        CheckStatus::Superseded => html! { span.quiet { "superseded before its check" } },
    }
}
