//! The page with a game's rules and this contest's settings.

use axum::extract::Path;
use botyard_web::figures::table;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::layout::{PageResult, full_page};
use super::widgets;
use crate::config::GameConfig;
use crate::contest::Contest;
use crate::web::caller::Caller;

pub async fn page(caller: Caller, Path(game_name): Path<String>) -> PageResult {
    let game_config = caller.contest.game(&game_name)?;
    let title = format!("Rules of {game_name}");
    let content = html! {
        h1 { (title) }
        (contest_section(&caller.contest, game_config))
        @for markdown in game_config.game.info.manual {
            section.prose { (render_manual(markdown)) }
        }
    };
    Ok(full_page(&caller, &title, content))
}

fn contest_section(contest: &Contest, game_config: &GameConfig) -> Markup {
    let config = &contest.config;
    let limits = &config.sandbox;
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
            p {
                "A program has no network, "
                (limits.max_memory) " of memory, "
                (limits.max_processes) " threads, "
                (limits.max_disk) " of disk and "
                (limits.max_cpu_time) " of processor time in a match."
            }
            @if let Some(run) = &game_config.run {
                p { "An upload without a bot.toml is started with " code { (run) } "." }
            }
            p { "To get a first bot: " code { "botyard new " (game_config.name()) " my-bot" } }
            (settings_table(game_config))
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

/// Renders a page of the manual without its links, which lead to pages that are not served.
fn render_manual(markdown: &str) -> Markup {
    let is_link =
        |event: &Event| matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter(|event| !is_link(event));
    let mut rendered = String::new();
    pulldown_cmark::html::push_html(&mut rendered, events);
    PreEscaped(rendered)
}
