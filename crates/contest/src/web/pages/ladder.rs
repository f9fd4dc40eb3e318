//! The front page, and each game's page with its ladder and its final.

use axum::extract::Path;
use botyard_web::figures;
use maud::{Markup, html};

use super::chart::{self, ChartLine};
use super::layout::{PageResult, full_page};
use super::widgets;
use crate::config::GameConfig;
use crate::error::Result;
use crate::store::{Db, VersionStanding};
use crate::web::caller::Caller;

const LEADERS_ON_FRONT_PAGE: usize = 8;
const LATEST_MATCHES: u32 = 15;

pub async fn front_page(caller: Caller) -> PageResult {
    let config = &caller.contest.config;
    let content = caller.read(|db| {
        Ok(html! {
            h1 { (config.name) }
            (widgets::deadline(&caller.contest.deadline))
            #games data-live {
                @for game_config in &config.games { (leaders_section(&caller, db, game_config)?) }
            }
        })
    })?;
    Ok(full_page(&caller, &config.name, content))
}

/// The top of a game's final, or of its ladder until the final has begun.
fn leaders_section(caller: &Caller, db: Db, game_config: &GameConfig) -> Result<Markup> {
    let game_name = game_config.name();
    let ladder = caller.contest.ladder_of(game_config);
    let (kind, standings) = match caller.contest.final_of(db, game_config)? {
        Some(series) => ("final", db.final_standings(series)?),
        None => ("ladder", db.ladder_standings(ladder, game_name)?),
    };
    let leaders = &standings[..standings.len().min(LEADERS_ON_FRONT_PAGE)];
    Ok(html! {
        section {
            h2 { a href={ "/ladders/" (game_name) } { (game_name) " " (kind) } }
            (game_summary(game_config))
            (widgets::standings_table(caller, leaders))
            @if standings.len() > leaders.len() {
                a href={ "/ladders/" (game_name) } { "All " (standings.len()) }
            }
        }
    })
}

pub async fn page(caller: Caller, Path(game_name): Path<String>) -> PageResult {
    let game_config = caller.contest.game(&game_name)?;
    let ladder = caller.contest.ladder_of(game_config);
    let content = caller.read(|db| {
        let standings = db.ladder_standings(ladder, &game_name)?;
        let final_series = caller.contest.final_of(db, game_config)?;
        let latest_matches =
            db.matches_of_series(final_series.unwrap_or(ladder), LATEST_MATCHES)?;
        Ok(html! {
            h1 { (game_name) }
            (game_summary(game_config))
            (widgets::deadline(&caller.contest.deadline))
            #results data-live {
                @if let Some(series) = final_series {
                    (final_section(&caller, db, &game_name, series)?)
                }
                section #ladder {
                    h2 { "Ladder " span.quiet { "rated matches: " (db.rated_matches(ladder)?) } }
                    (widgets::standings_table(&caller, &standings))
                    (figures::repeats_note(db.repeated_matches(ladder)?))
                }
                section {
                    h2 { "The leaders over time" }
                    (leaders_chart(db, ladder, &standings)?)
                }
                section #matches {
                    h2 { "Latest matches" }
                    (widgets::matches_table(&latest_matches))
                }
            }
        })
    })?;
    Ok(full_page(&caller, &game_name, content))
}

fn leaders_chart(db: Db, ladder: u64, standings: &[VersionStanding]) -> Result<Markup> {
    let mut lines = Vec::new();
    for standing in standings {
        if let Some(team) = standing.details.team
            && lines.len() < chart::MAX_LINES
        {
            let points = db.history_of_team(ladder, team)?;
            lines.push(ChartLine { name: standing.name.clone(), points });
        }
    }
    Ok(chart::rating_chart(&lines))
}

fn game_summary(game_config: &GameConfig) -> Markup {
    html! {
        p.quiet {
            (game_config.game.info.summary) " "
            a href={ "/rules/" (game_config.name()) } { "Rules" }
        }
    }
}

fn final_section(caller: &Caller, db: Db, game_name: &str, series: u64) -> Result<Markup> {
    let progress = match db.unrated_matches(series)? {
        0 => "complete".to_owned(),
        unrated => format!("matches still to play: {unrated}"),
    };
    let api_path = format!("/api/finals/{game_name}");
    Ok(html! {
        section #final {
            h2 { "Final " span.quiet { (progress) } }
            (widgets::standings_table(caller, &db.final_standings(series)?))
            (figures::repeats_note(db.repeated_matches(series)?))
            p {
                "Download the " a href={ (api_path) "/standings.csv" } { "standings" }
                " or the " a href={ (api_path) "/matches.csv" } { "matches" } " as CSV."
            }
        }
    })
}
