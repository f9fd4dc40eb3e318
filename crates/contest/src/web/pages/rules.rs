//! The page with a game's rules and this contest's settings.

use axum::extract::Path;
use botyard_web::figures::table;
use maud::{Markup, html};
use serde_json::Value;

use super::layout::{GameTab, PageResult, full_page, game_heading};
use super::manual::{Document, markdown_of};
use super::widgets;
use crate::config::GameConfig;
use crate::contest::Contest;
use crate::web::caller::Caller;

pub async fn page(caller: Caller, Path(game_name): Path<String>) -> PageResult {
    let game_config = caller.contest.game(&game_name)?;
    let pages = game_config.game.info.manual.iter().copied();
    let manual = Document::new(&Vec::from_iter(pages.filter_map(markdown_of)));
    let content = html! {
        (game_heading(game_config, GameTab::Rules))
        (manual.render(contest_section(&caller.contest, game_config)))
    };
    Ok(full_page(&caller, &format!("Rules of {game_name}"), content))
}

fn contest_section(contest: &Contest, game_config: &GameConfig) -> Markup {
    let config = &contest.config;
    html! {
        section {
            h2 { "In this contest" }
            p {
                "A match has " (game_config.seats) " seats. "
                "Your latest version that has passed its check plays for you, unless you have "
                "chosen another since."
            }
            (widgets::deadline(&contest.deadline))
            @if contest.deadline.get().is_some() {
                p {
                    "Then all teams meet in a final, on " (config.final_games)
                    " fresh maps for each table. It alone decides."
                }
            }
            @if let Some(run) = &game_config.run {
                p { "An upload without a bot.toml is started with " code { (run) } "." }
            }
            p {
                "The page for " a href={ "/start/" (game_config.name()) } { "your first bot" }
                " has the starter kits, and this server's languages and limits."
            }
            p { "These settings take the place of the defaults that the rules name." }
            .scrolls.settings { (settings_table(game_config)) }
        }
    }
}

fn settings_table(game_config: &GameConfig) -> Markup {
    let rows = html! {
        @for setting in game_config.game.rules.describe_settings() {
            tr {
                td.text { code { (setting.key) } }
                td.text { (setting_value(&game_config.settings[&setting.key])) }
                td.text.quiet { (setting.help) }
            }
        }
    };
    table(&["<Setting", "<Value", "<Meaning"], rows)
}

fn setting_value(value: &Value) -> Markup {
    match value {
        Value::String(text) => html! { (text) },
        Value::Null => html! { "none" },
        Value::Bool(_) | Value::Number(_) => html! { (value) },
        Value::Array(_) | Value::Object(_) => html! {
            details {
                summary { "Show" }
                pre { (format!("{value:#}")) }
            }
        },
    }
}
