//! The organiser's changes to one team, each of which has a page that asks first.

use axum::Form;
use axum::extract::{Path, Query};
use axum::response::Redirect;
use maud::{Markup, html};
use serde::Deserialize;

use super::confirmation::Confirmation;
use super::tokens;
use crate::contest::Contest;
use crate::error::Result;
use crate::sent_forms::Done;
use crate::store::Team;
use crate::web::caller::{ByOrganiser, Caller};
use crate::web::pages::forms::{self, FormQuery, isolated};
use crate::web::pages::layout::PageResult;

/// What the organiser can do to a team.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TeamChange {
    Rename,
    NewToken,
    Revoke,
    Withdraw,
    Readmit,
}

/// The button that the organiser has pressed, and the new name if that is asked for.
#[derive(Deserialize)]
pub struct TeamChangeForm {
    change: TeamChange,
    #[serde(default)]
    name: String,
}

impl TeamChange {
    fn key(self) -> &'static str {
        match self {
            Self::Rename => "rename",
            Self::NewToken => "new-token",
            Self::Revoke => "revoke",
            Self::Withdraw => "withdraw",
            Self::Readmit => "readmit",
        }
    }

    fn label(self) -> &'static str {
        match self {
            Self::Rename => "Rename",
            Self::NewToken => "New token",
            Self::Revoke => "Revoke",
            Self::Withdraw => "Withdraw",
            Self::Readmit => "Readmit",
        }
    }

    fn question(self, name: &str) -> String {
        match self {
            Self::NewToken => format!("Make a new token for {name}?"),
            Self::Revoke => format!("Revoke the token of {name}?"),
            _ => format!("{} {name}?", self.label()),
        }
    }

    fn consequences(self) -> &'static str {
        match self {
            Self::Rename => "Its token and its results stay. Replays keep the name that it had.",
            Self::NewToken => "Its present token stops working, and its browsers are signed out.",
            Self::Revoke => "It can no longer sign in or upload. Its bots play on.",
            Self::Withdraw => {
                "Its bots leave the ladders and the finals, with all matches at their tables. That \
                 changes the result of a finished final too. Readmitting it undoes this."
            }
            Self::Readmit => "Its bots return to the ladders, and to any final that they were in.",
        }
    }
}

/// The buttons in a team's row.
pub fn buttons(team: &Team) -> Markup {
    let mut changes = vec![TeamChange::Rename, TeamChange::NewToken];
    if team.has_token {
        changes.push(TeamChange::Revoke);
    }
    changes.push(if team.is_withdrawn { TeamChange::Readmit } else { TeamChange::Withdraw });
    html! {
        form.inline method="get" action=(path_of(team.id)) {
            @for change in changes {
                button.plain name="change" value=(change.key()) { (change.label()) }
            }
        }
    }
}

pub async fn confirm(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
    Query(TeamChangeForm { change, .. }): Query<TeamChangeForm>,
) -> PageResult {
    let team = caller.read(|db| db.team(id))?;
    let confirmation = Confirmation {
        question: change.question(&isolated(&team.name)),
        consequences: change.consequences(),
        path: path_of(id),
        fields: fields(&caller, &team, change),
        button: change.label(),
        back: row_of(id),
    };
    Ok(confirmation.page(&caller))
}

fn fields(caller: &Caller, team: &Team, change: TeamChange) -> Markup {
    html! {
        input type="hidden" name="change" value=(change.key());
        @if change == TeamChange::Rename {
            @let name = forms::refused_input(caller, &form_name(team.id, change));
            label.wide {
                "New name"
                input name="name" value=(name.unwrap_or(&team.name)) dir="auto" required autofocus;
            }
        }
    }
}

pub async fn change(
    ByOrganiser(caller): ByOrganiser,
    Path(id): Path<u64>,
    Query(query): Query<FormQuery>,
    Form(form): Form<TeamChangeForm>,
) -> Redirect {
    let page = format!("{}?change={}", path_of(id), form.change.key());
    let sending = query.sending(&form_name(id, form.change), &form.name, page);
    sending.once(&caller, async { apply(&caller.contest, id, &form) }).await
}

fn apply(contest: &Contest, id: u64, form: &TeamChangeForm) -> Result<Done> {
    contest.store.write(|db| {
        let name = isolated(&db.team(id)?.name);
        let message = match form.change {
            TeamChange::NewToken => {
                let message = format!("You have made a new token for {name}.");
                return Ok(tokens::made(vec![db.new_credentials(id)?], message));
            }
            TeamChange::Rename => {
                format!(
                    "You have renamed {name} to {}.",
                    isolated(&db.rename_team(id, &form.name)?.name)
                )
            }
            TeamChange::Revoke => {
                db.revoke_team_token(id)?;
                format!("You have revoked the token of {name}.")
            }
            TeamChange::Withdraw => {
                db.set_withdrawn(id, true)?;
                format!("You have withdrawn {name}.")
            }
            TeamChange::Readmit => {
                db.set_withdrawn(id, false)?;
                format!("You have readmitted {name}.")
            }
        };
        Ok(Done::new(row_of(id), message))
    })
}

fn form_name(team: u64, change: TeamChange) -> String {
    format!("{} {team}", change.key())
}

fn path_of(team: u64) -> String {
    format!("/organiser/teams/{team}")
}

fn row_of(team: u64) -> String {
    format!("/organiser#team-{team}")
}
