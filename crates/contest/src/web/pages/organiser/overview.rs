//! The organiser's own page.

use axum::extract::Query;
use maud::html;

use super::team_list::{self, TeamFilter};
use super::{deadline, server_state, tokens};
use crate::web::caller::ByOrganiser;
use crate::web::pages::finals;
use crate::web::pages::layout::{PageResult, full_page};

pub async fn page(
    ByOrganiser(caller): ByOrganiser,
    Query(filter): Query<TeamFilter>,
) -> PageResult {
    let content = caller.read(|db| {
        Ok(html! {
            h1 { "Organiser" }
            (server_state::section(&caller.contest, db)?)
            (deadline::section(&caller))
            #results data-live { (finals::list(&caller, db, "Finals", &db.finals()?, None)?) }
            (tokens::add_teams_section(&caller, db)?)
            (team_list::section(&caller.contest, db, &filter)?)
        })
    })?;
    Ok(full_page(&caller, "Organiser", content))
}
