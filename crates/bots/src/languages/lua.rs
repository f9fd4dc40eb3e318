//! Lua: a file that no other requires.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::entry_point::{EntryPoint, Launch, Likelihood};
use super::project::{Project, SourceFile};
use crate::error::Result;
use crate::files::{folder_of, name_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["lua"];

/// A call of `require`, whose group is the last part of the module's name.
static REQUIRE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"require\s*\(?\s*["'](?:[^"']*[./])?([^"']+)["']"#));

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let scripts = project.sources(EXTENSIONS)?;
    let required = scripts.iter().flat_map(|script| script.captures("require", &REQUIRE));
    let required = HashSet::<&str>::from_iter(required);
    let is_entry = |script: &&SourceFile| {
        scripts.len() == 1
            || Likelihood::by_name(script.path) == Likelihood::Main
            || !required.contains(stem_of(script.path).as_str())
    };
    let entry_point = |script: &SourceFile| EntryPoint {
        language: "Lua",
        file: script.path.to_owned(),
        likelihood: Likelihood::by_name(script.path),
        workdir: folder_of(script.path).to_owned(),
        build: None,
        launch: Launch::Lua(name_of(script.path)),
    };
    Ok(scripts.iter().filter(is_entry).map(entry_point).collect())
}
