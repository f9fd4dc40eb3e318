//! Setting, removing and bringing forward the deadline.

use axum::Form;
use axum::extract::Query;
use axum::response::{Html, Redirect};
use botyard_core::InputError;
use jiff::Timestamp;
use jiff::tz::TimeZone;
use maud::{Markup, html};
use serde::Deserialize;

use super::confirmation::Confirmation;
use crate::config::parse_time;
use crate::contest::Contest;
use crate::error::Result;
use crate::sent_forms::Done;
use crate::web::caller::{ByOrganiser, Caller};
use crate::web::pages::forms::{self, FormQuery};
use crate::web::pages::widgets;

const FORM_NAME: &str = "deadline";
const PATH: &str = "/organiser/deadline";
const PAGE: &str = "/organiser#deadline";
const REOPENING: &str = "Uploads open again, and a later deadline leads to a new final. A final \
    that is being played is given up, and a finished one stays on the site.";

/// A change to the deadline, as the organiser has sent it.
#[derive(Debug, Deserialize)]
#[serde(tag = "change", rename_all = "kebab-case")]
pub enum DeadlineChange {
    Set {
        time: String,
        /// The browser's offset from UTC at that time. Without scripts, the server's is meant.
        #[serde(default)]
        offset: String,
        /// It is there if the organiser has agreed to open the contest again.
        reopen: Option<String>,
    },
    CloseNow,
    Remove,
}

pub fn section(caller: &Caller) -> Markup {
    let deadline = &caller.contest.deadline;
    let in_file = caller.contest.config.deadline_in_file;
    html! {
        section #deadline {
            h2 { "Deadline" }
            @if deadline.get().is_none() {
                p { "There is none, so the ladder goes on and no final is played." }
            }
            (widgets::deadline(deadline))
            @if in_file.is_some() && in_file != deadline.get() {
                p.quiet { "The deadline in contest.toml is overruled, until you change it there." }
            }
            (time_form(caller))
            form method="get" action=(PATH) {
                @if !deadline.has_passed() {
                    button.secondary name="change" value="close-now" { "Close uploads now" }
                }
                @if deadline.get().is_some() {
                    button.secondary name="change" value="remove" { "Remove the deadline" }
                }
            }
        }
    }
}

fn time_form(caller: &Caller) -> Markup {
    let deadline = &caller.contest.deadline;
    let typed = forms::refused_input(caller, FORM_NAME);
    let zone = TimeZone::system();
    let upcoming = if typed.is_some() || deadline.has_passed() { None } else { deadline.get() };
    let local = upcoming.map(|time| zone.to_datetime(time).strftime("%FT%R").to_string());
    html! {
        form.deadline method="post" action=(forms::action(PATH)) {
            input type="hidden" name="change" value="set";
            input type="hidden" name="offset";
            label {
                span { "Uploads close at, in " span.zone { "the server's time zone" } }
                input type="datetime-local" name="time" required
                    value=[typed.or(local.as_deref())] data-instant=[upcoming];
            }
            @if deadline.has_passed() {
                label.agreement { input type="checkbox" name="reopen" required; (REOPENING) }
            }
            button { "Set the deadline" }
        }
    }
}

pub async fn confirm(
    ByOrganiser(caller): ByOrganiser,
    Query(change): Query<DeadlineChange>,
) -> Html<String> {
    let (question, consequences, button, change) = match change {
        DeadlineChange::CloseNow => (
            "Close uploads now?",
            "The final begins as soon as the last uploads are checked.",
            "Close uploads",
            "close-now",
        ),
        _ if caller.contest.deadline.has_passed() => {
            ("Remove the deadline?", REOPENING, "Remove it", "remove")
        }
        _ => ("Remove the deadline?", "No final is played without one.", "Remove it", "remove"),
    };
    let confirmation = Confirmation {
        question: question.to_owned(),
        consequences,
        path: PATH.to_owned(),
        fields: html! { input type="hidden" name="change" value=(change); },
        button,
        back: PAGE.to_owned(),
    };
    confirmation.page(&caller)
}

pub async fn change(
    ByOrganiser(caller): ByOrganiser,
    Query(query): Query<FormQuery>,
    Form(change): Form<DeadlineChange>,
) -> Redirect {
    let typed = if let DeadlineChange::Set { time, .. } = &change { time } else { "" };
    let sending = query.sending(FORM_NAME, typed, PAGE);
    sending.once(&caller, async { Ok(Done::new(PAGE, apply(&caller.contest, &change)?)) }).await
}

/// Makes the change, and says what it has done.
fn apply(contest: &Contest, change: &DeadlineChange) -> Result<&'static str> {
    let (deadline, message) = match change {
        DeadlineChange::Set { reopen: None, .. } if contest.deadline.has_passed() => {
            let cause = "the deadline has passed meanwhile; tick the box to open uploads again";
            return Err(InputError::new(cause).into());
        }
        DeadlineChange::Set { time, offset, .. } => {
            (Some(parse_future_time(&format!("{time}{offset}"))?), "You have set the deadline.")
        }
        // A second deadline would give up the final of the first.
        DeadlineChange::CloseNow if contest.deadline.has_passed() => {
            return Ok("Uploads were closed already.");
        }
        DeadlineChange::CloseNow => (Some(Timestamp::now()), "You have closed uploads."),
        DeadlineChange::Remove => (None, "You have removed the deadline."),
    };
    contest.move_deadline(deadline)?;
    Ok(message)
}

/// A mistyped year must not begin the final.
fn parse_future_time(text: &str) -> Result<Timestamp, InputError> {
    let time = parse_time(text)?;
    if time <= Timestamp::now() {
        return Err(InputError::new("that time has passed, so the deadline stays as it was"));
    }
    Ok(time)
}
