//! A game's page, with its ladder and its finals.

use axum::extract::Path;
use botyard_web::figures;
use maud::{Markup, html};

use super::chart::{self, ChartLine};
use super::layout::{GameTab, PageResult, full_page, game_heading};
use super::{finals, match_table, standings, widgets};
use crate::error::Result;
use crate::final_status::CurrentFinal;
use crate::store::{Db, VersionStanding};
use crate::web::caller::Caller;

pub async fn page(caller: Caller, Path(game_name): Path<String>) -> PageResult {
    let game_config = caller.contest.game(&game_name)?;
    let ladder = caller.contest.ladder_of(game_config);
    let cache = &caller.contest.page_cache;
    let content = caller.read(|db| {
        let rows = cache.ladder(db, ladder, &game_name)?;
        let current = CurrentFinal::read(&caller.contest, db, game_config)?;
        let final_id = current.begun().map(|begun| begun.id);
        let mut earlier_finals = db.finals()?;
        earlier_finals.retain(|begun| begun.game == game_name && Some(begun.id) != final_id);
        let played_final = current.begun().filter(|begun| begun.matches > 0);
        let latest_series = played_final.map_or(ladder, |begun| begun.id);
        Ok(html! {
            (game_heading(game_config, GameTab::Ladder))
            #results data-live {
                (widgets::deadline(&caller.contest.deadline))
                (finals::waiting_note(&current))
                @if let Some(begun) = current.begun() { (finals::section(&caller, db, begun)?) }
                (finals::list(&caller, db, "Earlier finals", &earlier_finals, caller.team())?)
                (ladder_section(&caller, db, ladder, &rows)?)
                section #history {
                    h2 { "The leaders over time" }
                    (cache.charts.get(ladder, || leaders_chart(db, ladder, &rows))?)
                }
                section #matches {
                    h2 { "Latest matches" }
                    (match_table::latest_of_series(&caller, db, latest_series)?)
                    p.actions { a.button href={ "/matches?game=" (game_name) } { "All matches" } }
                }
            }
        })
    })?;
    Ok(full_page(&caller, &game_name, content))
}

fn ladder_section(
    caller: &Caller,
    db: Db,
    ladder: u64,
    rows: &[VersionStanding],
) -> Result<Markup> {
    Ok(html! {
        section #ladder {
            h2 { "Ladder " span.quiet { "rated matches: " (db.rated_matches(ladder)?) } }
            (standings::table(caller, "ladder", rows, usize::MAX))
            (figures::repeats_note(db.repeated_matches(ladder)?))
            p.quiet {
                "The figure under ± says how far off a rating may be, 19 times out of 20. "
                a href="/manual/ratings" { "How ratings work" }
            }
        }
    })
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
