//! The pages that take a new team to its first playing bot.

use axum::extract::Path;
use axum::response::{IntoResponse, Redirect, Response};
use botyard_referee::Kit;
use maud::{Markup, html};

use super::layout::{GameTab, PageResult, full_page, game_heading};
use super::{kits, manual, server_offer, widgets};
use crate::config::GameConfig;
use crate::toolchains::{Language, Survey};
use crate::web::caller::Caller;

/// Lets a team choose a game, if there is more than one.
pub async fn choice_page(caller: Caller) -> Response {
    let games = &caller.contest.config.games;
    if let [only] = &games[..] {
        return Redirect::to(&format!("/start/{}", only.name())).into_response();
    }
    let content = html! {
        h1 { "Your first bot" }
        p.lead { "Choose a game. You can enter a bot in each of them." }
        .cards {
            @for game_config in games {
                a.card href={ "/start/" (game_config.name()) } {
                    (manual::picture_of(game_config.name()))
                    strong { (game_config.name()) }
                    span { (game_config.game.info.summary) }
                }
            }
        }
    };
    full_page(&caller, "Your first bot", content).into_response()
}

pub async fn page(caller: Caller, Path(game_name): Path<String>) -> PageResult {
    let contest = &caller.contest;
    let game_config = contest.game(&game_name)?;
    let survey = contest.toolchains.survey(&contest.config.sandbox);
    let survey = survey.as_deref();
    let content = html! {
        (game_heading(game_config, GameTab::FirstBot))
        #start data-live {
            (widgets::deadline(&contest.deadline))
            section #steps {
                h2 { "Your first bot, in three steps" }
                ol.steps {
                    li { (download_step(game_config, survey)) }
                    li { (upload_step(&caller, &game_name)) }
                    li { (improve_step(&caller, &game_name)) }
                }
            }
            (server_offer::languages_section(game_config, survey))
            (server_offer::limits_section(&contest.config, game_config))
        }
    };
    Ok(full_page(&caller, &format!("Your first bot for {game_name}"), content))
}

fn download_step(game_config: &GameConfig, survey: Option<&Survey>) -> Markup {
    let all_kits = game_config.game.dev_tools.kits;
    html! {
        @if all_kits.is_empty() {
            h3 { "Write a bot" }
            p { "This game has no starter kit. Its rules say what a bot is sent and answers." }
        } @else {
            h3 { "Download a starter kit" }
            p { "Each kit is a small bot that already plays. You need to install nothing." }
            #kits.cards.small {
                @for kit in all_kits { (kit_card(game_config.name(), kit, survey)) }
            }
        }
    }
}

fn kit_card(game_name: &str, kit: &Kit, survey: Option<&Survey>) -> Markup {
    let language = Language::with_key(kit.language);
    let is_missing = survey.zip(language).is_some_and(|(survey, language)| !survey.has(language));
    let title = html! { strong.language { (language.map_or(kit.language, |known| known.title)) } };
    html! {
        @if is_missing {
            .card.missing { (title) span { "not on this server" } }
        } @else {
            a.card href=(kits::path(game_name, kit)) download {
                (title) span { "↓ " (game_name) "-" (kit.language) ".zip" }
            }
        }
    }
}

fn upload_step(caller: &Caller, game_name: &str) -> Markup {
    html! {
        h3 { "Upload it as it is" }
        p {
            "The server builds the bot, checks it, and shows you what it found. "
            "Once the bot has passed, it plays on the ladder."
        }
        p.actions {
            @if caller.contest.deadline.has_passed() {
                span.bad { "The deadline has passed, so no more bots can be uploaded." }
            } @else if let Some(team) = caller.team() {
                @let form_path = format!("/teams/{team}#{game_name}");
                a.button.primary href=(form_path) { "Go to the upload form" }
            } @else {
                a.button.primary href="/sign-in" { "Enter your token to upload" }
            }
        }
    }
}

fn improve_step(caller: &Caller, game_name: &str) -> Markup {
    html! {
        h3 { "Make it better" }
        p {
            "Read " a href={ "/rules/" (game_name) } { "the rules" } ", and change the strategy "
            "file that the kit's README names. Zip the folder, and upload it again. "
            "In a match's viewer, choose your bot to see what it was sent and what it printed. "
            a href="/manual/teams" { "More for teams" }
        }
        p.quiet {
            "If you have the " code { "botyard" } " program, you can also upload from a terminal, "
            "with " a href="/manual/teams#from-a-terminal" { "your token in BOTYARD_TOKEN" } ":"
        }
        pre #submit { (widgets::submit_command(caller, game_name)) }
    }
}
