//! The front page: the deadline, the way to a first bot, and the top of each game.

use maud::{Markup, html};

use super::layout::{PageResult, full_page};
use super::{finals, manual, standings, widgets};
use crate::config::GameConfig;
use crate::error::Result;
use crate::final_status::CurrentFinal;
use crate::store::Db;
use crate::web::caller::Caller;

const LEADERS: usize = 8;

pub async fn page(caller: Caller) -> PageResult {
    let contest = &caller.contest;
    let content = caller.read(|db| {
        Ok(html! {
            #games data-live {
                .hero {
                    h1 { (widgets::name(&contest.config.name)) }
                    @if !contest.deadline.has_passed() {
                        p.lead {
                            "Write a bot, upload it, and watch it climb the ladder. "
                            "All you need is this site and your token."
                        }
                    }
                    (widgets::deadline(&contest.deadline))
                    p.actions {
                        @if !contest.deadline.has_passed() {
                            a.button.primary href="/start" { "Get your first bot playing" }
                        }
                        a.button href="/matches" { "Watch matches" }
                    }
                }
                (finals::list(&caller, db, "Finals", &db.finals()?, caller.team())?)
                @for game_config in &contest.config.games {
                    (game_section(&caller, db, game_config)?)
                }
            }
        })
    })?;
    Ok(full_page(&caller, &contest.config.name, content))
}

/// A game with the top of its final, or of its ladder until the final has begun.
fn game_section(caller: &Caller, db: Db, game_config: &GameConfig) -> Result<Markup> {
    let game_name = game_config.name();
    let current = CurrentFinal::read(&caller.contest, db, game_config)?;
    let ladder_path = format!("/ladders/{game_name}");
    Ok(html! {
        section.game id={ "game-" (game_name) } {
            .about {
                (manual::picture_of(game_name))
                h2 { a href=(ladder_path) { (game_name) } }
                p { (game_config.game.info.summary) }
                p.actions {
                    a.button href={ "/start/" (game_name) } { "First bot" }
                    a.button href={ "/rules/" (game_name) } { "Rules" }
                }
            }
            .leaders {
                @if let Some(begun) = current.begun() {
                    h3 { "Final " (finals::state_badge(begun.state())) }
                    (finals::standings_with_notes(caller, db, begun, LEADERS)?)
                    p { a href=(finals::path(begun)) { "The whole final" } }
                } @else {
                    @let ladder = caller.contest.ladder_of(game_config);
                    @let rows = caller.contest.page_cache.ladder(db, ladder, game_name)?;
                    h3 {
                        "Ladder "
                        @if let Some(state) = current.state() { (finals::state_badge(state)) }
                    }
                    (finals::waiting_note(&current))
                    (standings::table(caller, &format!("ladder-{ladder}"), &rows, LEADERS))
                    p { a href=(ladder_path) { "The whole ladder, with " (rows.len()) " bots" } }
                }
            }
        }
    })
}
