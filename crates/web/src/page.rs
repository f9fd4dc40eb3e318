//! The pages. Each holds its styles and scripts, so it is the same from a server and from disk.

use std::io::{self, Read, Write};

use botyard_referee::{Game, fresh_seed};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::scripts::ImportMap;

const ICON: &str = "data:image/svg+xml,\
    %3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 2 2'%3E\
    %3Ccircle cx='.6' cy='.6' r='.6' fill='%232f7fe0'/%3E\
    %3Cpath d='M1 1h1v1H1z' fill='%23e8710a'/%3E%3C/svg%3E";

const SITE_STYLE: &str = include_str!("../assets/site.css");
const GRADING_STYLE: &str = include_str!("../assets/grading.css");
/// Refreshes the elements that have `data-live` and an id.
pub(crate) const LIVE_SCRIPT: &str = include_str!("../assets/live.js");

/// A contest's page of text, tables and forms. Its elements with `data-live` and an id refresh
/// themselves.
pub fn document(title: &str, body: Markup) -> String {
    let styles = [include_str!("../assets/contest.css"), include_str!("../assets/forms.css")];
    let scripts =
        [include_str!("../assets/forms.js"), LIVE_SCRIPT, include_str!("../assets/reader.js")];
    text_page(title, &fresh_nonce(), &styles, &scripts, body)
}

/// A page of a tournament's report.
pub(crate) fn report(title: &str, scripts: &[&str], body: Markup) -> String {
    text_page(title, &fresh_nonce(), &[include_str!("../assets/report.css")], scripts, body)
}

/// A grading's overview.
pub(crate) fn overview(title: &str, body: Markup) -> String {
    text_page(title, &fresh_nonce(), &[GRADING_STYLE], &[], body)
}

/// A student's page. It has the viewer's page as text, for a frame in which it shows its matches.
pub(crate) fn feedback(title: &str, viewed_game: Option<&Game>, body: Markup) -> String {
    // A frame that a script fills is under the policy of the page around it.
    let nonce = fresh_nonce();
    let body = html! {
        (body)
        @if let Some(game) = viewed_game { template #viewer { (viewer_with(&nonce, game, None)) } }
    };
    text_page(title, &nonce, &[GRADING_STYLE], &[include_str!("../assets/feedback.js")], body)
}

/// Writes a page with more elements at the end of its body.
pub(crate) fn write_extended<Output, Error: From<io::Error>>(
    page: &str,
    file: &mut dyn Write,
    write_more: impl FnOnce(&mut dyn Write) -> Result<Output, Error>,
) -> Result<Output, Error> {
    let (start, end) = page.split_at(page.rfind("</body>").expect("a page has a body"));
    file.write_all(start.as_bytes())?;
    let output = write_more(file)?;
    file.write_all(end.as_bytes())?;
    Ok(output)
}

/// A page of text. Its own `styles` follow those that all such pages have.
fn text_page(title: &str, nonce: &str, styles: &[&str], scripts: &[&str], body: Markup) -> String {
    let head = html! {
        style nonce=(nonce) { (PreEscaped(SITE_STYLE)) }
        @for style in styles { style nonce=(nonce) { (PreEscaped(style)) } }
        @for script in scripts { script type="module" nonce=(nonce) { (PreEscaped(script)) } }
    };
    page(title, nonce, head, body)
}

/// The viewer's page, with a link to `/` if that has a name.
pub(crate) fn viewer(game: &Game, home_name: Option<&str>) -> String {
    viewer_with(&fresh_nonce(), game, home_name)
}

fn viewer_with(nonce: &str, game: &Game, home_name: Option<&str>) -> String {
    let home_link = html! {
        @if let Some(name) = home_name { a #home href="/" { "← " bdi { (name) } } }
    };
    let viewer = include_str!("../assets/viewer.html");
    let viewer = viewer.replacen("<!-- home link -->", &home_link.into_string(), 1);
    let body = html! { (PreEscaped(viewer)) };
    application(game, nonce, "main.js", &[include_str!("../assets/projected.css")], body)
}

/// Whether these bytes start as one of Botyard's pages does.
pub fn is_page(source: impl Read) -> bool {
    is_page_with(" · Botyard</title>", source)
}

/// Whether these bytes start as the viewer's page of any release does, and so as an export does.
pub fn is_viewer(source: impl Read) -> bool {
    is_page_with(r#""botyard/viewer.js":"#, source)
}

/// Whether these bytes are a page that has this text near its start.
pub(crate) fn is_page_with(text_in_head: &str, source: impl Read) -> bool {
    const MAX_HEAD_BYTES: u64 = 1 << 20;
    let mut start = Vec::new();
    let is_read = source.take(MAX_HEAD_BYTES).read_to_end(&mut start).is_ok();
    let start = String::from_utf8_lossy(&start);
    is_read && start.starts_with(DOCTYPE.0) && start.contains(text_in_head)
}

/// A host's lobby page.
pub(crate) fn lobby(game: &Game) -> String {
    let body = html! { (PreEscaped(include_str!("../assets/lobby.html"))) };
    application(game, &fresh_nonce(), "lobby.js", &[include_str!("../assets/lobby.css")], body)
}

/// A page that is run by one of the viewer's modules. Its own `styles` follow the viewer's.
fn application(
    game: &Game,
    nonce: &str,
    entry_module: &str,
    styles: &[&str],
    body: Markup,
) -> String {
    let import_map = serde_json::to_string(&ImportMap::new(game.viewer.painter));
    let import_map = import_map.expect("an import map can be written as JSON");
    let start = format!("import 'botyard/{entry_module}';");
    let head = html! {
        style nonce=(nonce) { (PreEscaped(include_str!("../assets/style.css"))) }
        @for style in styles { style nonce=(nonce) { (PreEscaped(style)) } }
        script type="importmap" nonce=(nonce) { (PreEscaped(import_map)) }
        script type="module" nonce=(nonce) { (PreEscaped(start)) }
    };
    page(game.info.name, nonce, head, body)
}

fn fresh_nonce() -> String {
    format!("{:x}{:x}", fresh_seed().0, fresh_seed().0)
}

/// A whole page. Only styles and scripts with the nonce take effect, and the page can reach no
/// other host.
fn page(title: &str, nonce: &str, head: Markup, body: Markup) -> String {
    let policy = format!(
        "default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; \
         img-src 'self' data:; connect-src 'self'; frame-src 'self' blob:; base-uri 'none'; \
         form-action 'self'"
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
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}
