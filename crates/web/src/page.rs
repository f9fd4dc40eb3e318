//! The pages. Each holds its styles and scripts, so it is the same from a server and from disk.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use botyard_core::PainterModule;
use botyard_runner::{AnyGame, fresh_seed};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Map, json};

macro_rules! modules {
    ($($name:literal),*) => { [$((concat!("botyard/", $name), include_str!(concat!("../assets/", $name)))),*] };
}

const MODULES: &[(&str, &str)] = &modules![
    "board.js",
    "charts.js",
    "dom.js",
    "drawings.js",
    "ending.js",
    "film.js",
    "inspector.js",
    "layout.js",
    "lobby.js",
    "pen.js",
    "players.js",
    "scoreboard.js",
    "source.js",
    "transport.js",
    "viewer.js"
];
const TEXT_PAINTER: &[PainterModule] =
    &[PainterModule { name: "main.js", code: include_str!("../assets/painter/main.js") }];
const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E\
    %3Ccircle cx='.6' cy='.6' r='.6' fill='%232f7fe0'/%3E%3Cpath d='M1 1h1v1H1z' fill='%23e8710a'/%3E%3C/svg%3E";

/// Only what bears the nonce that `head` gets runs, and the page can reach no other host.
fn page(title: &str, head: impl FnOnce(&str) -> Markup, body: Markup) -> String {
    let nonce = format!("{:x}{:x}", fresh_seed().0, fresh_seed().0);
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; img-src data:; \
         connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'self'"
    );
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta http-equiv="Content-Security-Policy" content=(policy);
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) " · Botyard" }
                link rel="icon" href=(ICON);
                (head(&nonce))
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// A page of text, tables and forms. Its parts with `data-live` and an id keep themselves fresh.
pub fn document(title: &str, body: Markup) -> String {
    let head = |nonce: &str| {
        html! {
            style nonce=(nonce) { (PreEscaped(include_str!("../assets/site.css"))) }
            script type="module" nonce=(nonce) { (PreEscaped(include_str!("../assets/live.js"))) }
        }
    };
    page(title, head, body)
}

fn data_url(name: &str, code: &str) -> String {
    let code = BASE64_STANDARD.encode(format!("{code}\n//# sourceURL={name}"));
    format!("data:text/javascript;base64,{code}")
}

fn application(game: &dyn AnyGame, entry: &str, body: Markup) -> String {
    let mut imports = Map::new();
    for &(name, code) in MODULES {
        imports.insert(name.to_owned(), data_url(name, code).into());
    }
    let painter = if game.painter().is_empty() { TEXT_PAINTER } else { game.painter() };
    for module in painter {
        let name = format!("botyard/painter/{}", module.name);
        // A module in a `data:` URL has no folder, so it cannot import by a relative path.
        let code = module.code.replace(r#"from "./"#, r#"from "botyard/painter/"#);
        let url = data_url(&name, &code);
        imports.insert(name, url.into());
    }
    let head = |nonce: &str| {
        html! {
            style nonce=(nonce) { (PreEscaped(include_str!("../assets/style.css"))) }
            script type="importmap" nonce=(nonce) { (PreEscaped(json!({"imports": imports}).to_string())) }
            script type="module" nonce=(nonce) { (PreEscaped(format!("import 'botyard/{entry}';"))) }
        }
    };
    page(game.info().name, head, body)
}

/// `data` is for a page that has no server to ask.
pub(crate) fn viewer(game: &dyn AnyGame, data: Markup) -> String {
    let body = html! { (PreEscaped(include_str!("../assets/viewer.html"))) (data) };
    application(game, "viewer.js", body)
}

pub(crate) fn lobby(game: &dyn AnyGame) -> String {
    application(game, "lobby.js", PreEscaped(include_str!("../assets/lobby.html").to_owned()))
}
