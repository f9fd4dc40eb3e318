//! The front page, and each game's ladder and final.

use anyhow::Result;
use axum::extract::Path;
use maud::{Markup, html};

use super::{Page, chart, frame, parts};
use crate::config::GameConfig;
use crate::store::{Db, Standing};
use crate::web::visit::Visit;

const LEADERS: usize = 8;

pub async fn overview(visit: Visit) -> Page {
    let contest = &visit.contest;
    let main = visit.read(|db| Ok(html! {
        h1 { (contest.config.name) }
        (parts::deadline(&contest.config))
        #games data-live {
            @for game in &contest.config.games {
                @let (kind, rows) = match contest.final_of(db, game)? {
                    Some(series) => ("final", db.final_standings(series)?),
                    None => ("ladder", db.ladder(contest.ladder(game), game.name())?),
                };
                section {
                    h2 { a href={ "/ladders/" (game.name()) } { (game.name()) " " (kind) } }
                    (about(game))
                    (parts::standings(&visit, &rows[..rows.len().min(LEADERS)]))
                    @if rows.len() > LEADERS { a href={ "/ladders/" (game.name()) } { "All " (rows.len()) } }
                }
            }
        }
    }))?;
    Ok(frame(&visit, &contest.config.name, main))
}

pub async fn page(visit: Visit, Path(game): Path<String>) -> Page {
    let game = visit.contest.game(&game)?;
    let series = visit.contest.ladder(game);
    let main = visit.read(|db| {
        let (rows, final_series) =
            (db.ladder(series, game.name())?, visit.contest.final_of(db, game)?);
        let history = |row: &Standing| {
            Some(db.history_of_team(series, row.team?).map(|it| (row.name.clone(), it)))
        };
        let leaders: Vec<_> =
            rows.iter().filter_map(history).take(chart::MOST_LINES).collect::<Result<_>>()?;
        Ok(html! {
            h1 { (game.name()) }
            (about(game))
            (parts::deadline(&visit.contest.config))
            #results data-live {
                @if let Some(series) = final_series { (final_section(&visit, db, game, series)?) }
                section #ladder {
                    h2 { "Ladder " span.quiet { "rated matches: " (db.rated_matches(series)?) } }
                    (parts::standings(&visit, &rows))
                }
                section { h2 { "The leaders over time" } (chart::history(&leaders)) }
                section #matches {
                    h2 { "Latest matches" }
                    (parts::matches(&db.matches_of_series(final_series.unwrap_or(series), 15)?))
                }
            }
        })
    })?;
    Ok(frame(&visit, game.name(), main))
}

fn about(game: &GameConfig) -> Markup {
    html! { p.quiet { (game.game.info().summary) " " a href={ "/rules/" (game.name()) } { "Rules" } } }
}

fn final_section(visit: &Visit, db: Db, game: &GameConfig, series: u64) -> Result<Markup> {
    let (to_come, api) = (db.matches_to_come(series)?, format!("/api/finals/{}", game.name()));
    Ok(html! {
        section #final {
            h2 { "Final " span.quiet { @if to_come > 0 { "matches still to play: " (to_come) } @else { "complete" } } }
            (parts::standings(visit, &db.final_standings(series)?))
            p {
                "Download the " a href={ (api) "/standings.csv" } { "standings" } " or the "
                a href={ (api) "/matches.csv" } { "matches" } " as CSV."
            }
        }
    })
}
