//! The files of the manual, which are embedded in the binary.

use botyard_manual::FILES;
use botyard_referee::ManualPage;
use maud::{Markup, html};

pub fn file(path: &str) -> Option<&'static [u8]> {
    FILES.iter().find(|(name, _)| *name == path).map(|&(_, bytes)| bytes)
}

/// The text of a page about a game, unless it names a file that the manual lacks.
pub fn markdown_of(page: ManualPage) -> Option<&'static str> {
    match page {
        ManualPage::File(path) => str::from_utf8(file(path)?).ok(),
        ManualPage::Markdown(text) => Some(text),
    }
}

/// The paths of the files below a folder.
pub fn files_in(folder: &str) -> Vec<&'static str> {
    let prefix = format!("{folder}/");
    FILES.iter().map(|&(name, _)| name).filter(|name| name.starts_with(&prefix)).collect()
}

/// Where the site serves a file or a folder of the manual, if there is such a one.
pub fn site_path(path: &str) -> Option<String> {
    let exists = file(path).is_some() || !files_in(path).is_empty();
    exists.then(|| format!("/manual/{}", path.strip_suffix(".md").unwrap_or(path)))
}

/// The picture of a game, if the manual has one.
pub fn picture_of(game_name: &str) -> Markup {
    let source = site_path(&format!("pictures/{game_name}.png"));
    html! { @if let Some(source) = source { img.picture src=(source) alt=""; } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_manual_has_every_page_that_a_game_names() {
        for game in [botyard_ants::game(), botyard_empire::game(), botyard_ao_effect::game()] {
            for &page in game.info.manual {
                assert!(markdown_of(page).is_some(), "{} lacks a page", game.info.name);
            }
        }
    }
}
