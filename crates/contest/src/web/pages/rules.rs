//! A game's rules, with this contest's settings.

use axum::extract::Path;
use botyard_web::figures::table;
use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use serde_json::Value;

use super::{Page, frame, parts};
use crate::web::visit::Visit;

pub async fn page(visit: Visit, Path(game): Path<String>) -> Page {
    let (config, game) = (&visit.contest.config, visit.contest.game(&game)?);
    let (title, limits) = (format!("Rules of {}", game.name()), &config.sandbox);
    let settings = html! {
        @for setting in game.game.describe_settings() { tr {
            td.text { code { (setting.key) } }
            td.text { @match &game.settings[&setting.key] {
                Value::String(text) => (text),
                Value::Null => "none",
                long @ (Value::Array(_) | Value::Object(_)) => details { summary { "Show" } pre { (format!("{long:#}")) } },
                value => (value),
            } }
            td.text.quiet { (setting.help) }
        } }
    };
    let main = html! {
        h1 { (title) }
        section {
            h2 { "In this contest" }
            p { "A match has " (game.seats) " seats. Your latest version that has passed its check plays for you." }
            (parts::deadline(config))
            @if config.deadline.is_some() {
                p { "Then all teams meet in a final, on " (config.final_games) " fresh maps for each table. It alone decides." }
            }
            p {
                "A program has no network, " (limits.max_memory) " of memory, " (limits.max_processes)
                " threads, " (limits.max_disk) " of disk and " (limits.max_cpu_time) " of processor time in a match."
            }
            @if let Some(run) = &game.run { p { "An upload without a bot.toml is started with " code { (run) } "." } }
            p { "To get a first bot: " code { "botyard new " (game.name()) " my-bot" } }
            (table(&["<Setting", "<Value", "<Meaning"], settings))
        }
        @for markdown in game.game.info().manual { section.prose { (prose(markdown)) } }
    };
    Ok(frame(&visit, &title, main))
}

/// Its links lead to pages of the manual that are not served.
fn prose(markdown: &str) -> Markup {
    let is_link =
        |event: &Event| matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
    let mut page = String::new();
    let events = Parser::new_ext(markdown, Options::ENABLE_TABLES).filter(|event| !is_link(event));
    pulldown_cmark::html::push_html(&mut page, events);
    PreEscaped(page)
}
