//! The viewer's JavaScript modules, which are embedded in the binary and inlined in the page.

use std::collections::BTreeMap;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use botyard_core::PainterModule;
use serde::Serialize;

/// Gives the name and the code of each of these files in `assets`.
macro_rules! assets {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("../assets/", $name)))),*]
    };
}

const MODULES: &[(&str, &str)] = assets![
    "board.js",
    "camera.js",
    "charts.js",
    "chunk-cache.js",
    "connection.js",
    "controls.js",
    "dom.js",
    "drawings.js",
    "ending.js",
    "geometry.js",
    "guide.js",
    "inspector.js",
    "keyboard.js",
    "layout.js",
    "link.js",
    "lobby-invitation.js",
    "lobby-roster.js",
    "lobby-screen.js",
    "lobby.js",
    "main.js",
    "notice.js",
    "numbers.js",
    "pen.js",
    "playback.js",
    "players.js",
    "projected.js",
    "scene-changes.js",
    "scoreboard.js",
    "scrub-bar.js",
    "source.js",
    "theme.js",
    "toolbar.js",
    "tooltip.js",
    "unpacking.js",
    "viewer.js",
];

/// The painter of a game that has none of its own.
const TEXT_PAINTER: &[PainterModule] =
    &[PainterModule { name: "main.js", code: include_str!("../assets/painter/main.js") }];

/// An import map that gives each module as a `data:` URL, so that a page needs no other file.
#[derive(Serialize)]
pub struct ImportMap {
    imports: BTreeMap<String, String>,
}

impl ImportMap {
    /// The viewer's modules as `botyard/NAME`, and a painter's as `botyard/painter/NAME`.
    pub fn new(painter: &[PainterModule]) -> Self {
        let mut map = Self { imports: BTreeMap::new() };
        for (name, code) in MODULES {
            map.add(format!("botyard/{name}"), code);
        }
        let painter = if painter.is_empty() { TEXT_PAINTER } else { painter };
        for module in painter {
            // A module in a `data:` URL has no folder, so it cannot import by a relative path.
            let code = module.code.replace(r#"from "./"#, r#"from "botyard/painter/"#);
            map.add(format!("botyard/painter/{}", module.name), &code);
        }
        map
    }

    fn add(&mut self, name: String, code: &str) {
        // The comment names the module in stack traces.
        let encoded = BASE64_STANDARD.encode(format!("{code}\n//# sourceURL={name}"));
        self.imports.insert(name, format!("data:text/javascript;base64,{encoded}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::examples::registry;

    fn decode(url: &str) -> String {
        let (_, encoded) = url.split_once(',').unwrap();
        String::from_utf8(BASE64_STANDARD.decode(encoded).unwrap()).unwrap()
    }

    /// The names in a module's `import` statements.
    fn imported_names(code: &str) -> Vec<&str> {
        let lines =
            code.lines().filter(|line| line.starts_with("import ") || line.starts_with('}'));
        lines.filter_map(|line| line.split_once(r#" from ""#)?.1.strip_suffix(r#"";"#)).collect()
    }

    #[track_caller]
    fn assert_complete(map: &ImportMap) {
        let viewer = decode(&map.imports["botyard/viewer.js"]);
        assert!(imported_names(&viewer).contains(&"botyard/painter/main.js"));
        for (module, url) in &map.imports {
            for name in imported_names(&decode(url)) {
                assert!(map.imports.contains_key(name), "{module} imports {name}");
            }
        }
    }

    #[test]
    fn every_module_that_is_imported_is_embedded() {
        for game in registry().games() {
            assert_complete(&ImportMap::new(game.viewer.painter));
        }
    }

    #[test]
    fn a_game_without_a_painter_gets_one() {
        assert_complete(&ImportMap::new(&[]));
    }
}
