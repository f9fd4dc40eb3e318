//! The list of all matches, with its filter and its pages.

use axum::extract::Path;
use axum::http::Uri;
use axum::response::Redirect;
use itertools::Itertools;
use maud::{Markup, html};

use super::layout::{PageResult, full_page};
use super::match_query::MatchQuery;
use super::match_table;
use crate::contest::Contest;
use crate::error::Result;
use crate::store::{Db, FoundMatches, MATCHES_PER_PAGE, MatchKind, Outcome};
use crate::web::caller::Caller;

/// One option of a list: the value that is sent, and the text that is shown.
type Choice = (String, String);

pub async fn page(caller: Caller, uri: Uri) -> PageResult {
    let mut query = MatchQuery::parse(&uri)?;
    let content = caller.read(|db| {
        query.settle_version(db)?;
        let filter = query.filter(&caller.contest, db)?;
        let found = db.find_matches(&filter, query.before, MATCHES_PER_PAGE)?;
        // An earlier page never changes, and a search that was cut short is costly to repeat.
        let is_cut_short = found.next_before.is_some() && found.matches.len() < MATCHES_PER_PAGE;
        Ok(html! {
            h1 { "Matches" }
            section {
                (filter_form(&caller.contest, db, &query)?)
                @if query.outcome.is_some() && filter.side.is_none() {
                    p.callout { "Choose a team too, as a result is always one team's." }
                }
            }
            section #matches data-live[query.before.is_none() && !is_cut_short] {
                @if found.matches.is_empty() {
                    p.quiet { (nothing_found(&found)) }
                } @else {
                    (match_table::table("match", &found.matches, filter.side.as_deref()))
                }
                (page_links(&query, &found))
            }
        })
    })?;
    Ok(full_page(&caller, "Matches", content))
}

/// The viewer asks for its data by relative paths, so its own path must end with a slash.
pub async fn add_slash(Path(id): Path<u64>) -> Redirect {
    Redirect::permanent(&format!("/matches/{id}/"))
}

fn nothing_found(found: &FoundMatches) -> String {
    match found.next_before {
        Some(id) => format!("No match fits, as far back as match {id}. An earlier one may."),
        None => "No match fits.".to_owned(),
    }
}

fn page_links(query: &MatchQuery, found: &FoundMatches) -> Markup {
    html! {
        p.actions {
            @if query.before.is_some() { a.button href=(query.path(None)) { "Latest matches" } }
            @if found.next_before.is_some() {
                a.button rel="next" href=(query.path(found.next_before)) { "Earlier matches" }
            }
        }
    }
}

fn filter_form(contest: &Contest, db: Db, query: &MatchQuery) -> Result<Markup> {
    let games = plain_choices(contest.config.games.iter().map(|game_config| game_config.name()));
    let players = player_choices(contest, db)?;
    let versions = version_choices(db, query)?;
    let outcomes = plain_choices([Outcome::Won, Outcome::Drawn, Outcome::Lost]);
    let kinds = plain_choices([MatchKind::Ladder, MatchKind::Final, MatchKind::Challenge]);
    Ok(html! {
        form.filter method="get" action="/matches" {
            (select("Game", "game", &games, query.game.as_ref()))
            (select("Team", "team", &players, query.team.as_ref()))
            @if !versions.is_empty() { (select("Version", "version", &versions, query.version)) }
            (select("Opponent", "opponent", &players, query.opponent.as_ref()))
            (select("Result", "outcome", &outcomes, query.outcome))
            (select("Kind", "kind", &kinds, query.kind))
            label.check {
                input type="checkbox" name="faults" value="true" checked[query.faults];
                "With faults"
            }
            @if let Some(id) = query.final_id {
                label.check {
                    input type="checkbox" name="final" value=(id) checked;
                    "Only this final"
                }
            }
            button { "Show" }
            a.clear href="/matches" { "Clear" }
        }
    })
}

fn select(label: &str, name: &str, choices: &[Choice], chosen: Option<impl ToString>) -> Markup {
    let chosen = chosen.map(|value| value.to_string());
    html! {
        label {
            (label)
            select name=(name) {
                option value="" { "any" }
                @for (value, text) in choices {
                    option value=(value) selected[chosen.as_ref() == Some(value)] { (text) }
                }
            }
        }
    }
}

fn plain_choices(values: impl IntoIterator<Item: ToString>) -> Vec<Choice> {
    values.into_iter().map(|value| (value.to_string(), value.to_string())).collect()
}

/// The teams, and then the built-in bots.
fn player_choices(contest: &Contest, db: Db) -> Result<Vec<Choice>> {
    let teams = db.teams()?.into_iter().map(|team| (team.id.to_string(), team.name));
    let bots = contest.config.games.iter().flat_map(|game_config| game_config.game.info.bots);
    let names = bots.map(|bot| bot.level.name()).unique();
    Ok(teams.chain(names.map(|name| (name.to_owned(), format!("{name} (built in)")))).collect())
}

/// The versions of the chosen team, or else the one version of a built-in bot that is chosen.
fn version_choices(db: Db, query: &MatchQuery) -> Result<Vec<Choice>> {
    let mut versions = match query.team.as_ref().and_then(|team| team.parse().ok()) {
        Some(team) => db.versions_of_team(team)?,
        None => Vec::from_iter(query.version.map(|id| db.version(id)).transpose()?),
    };
    versions.retain(|version| query.game.as_ref().is_none_or(|game| *game == version.game));
    let choices = versions
        .iter()
        .map(|version| (version.id.to_string(), format!("{} v{}", version.game, version.number)));
    Ok(choices.collect())
}
