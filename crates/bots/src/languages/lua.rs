//! Lua: a file that no other requires.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex_lite::Regex;

use super::project::{Code, Project};
use super::{Launch, Likelihood, Reading};
use crate::error::Result;
use crate::files::{folder_of, name_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["lua"];

/// Gives the last part of the module's name.
static REQUIRE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"require\s*\(?\s*["'](?:[^"']*[./])?([^"']+)["']"#));

pub fn readings(project: &Project) -> Result<Vec<Reading>> {
    let scripts = project.sources(EXTENSIONS)?;
    let required = scripts.iter().flat_map(|script| script.captures("require", &REQUIRE));
    let required = HashSet::<&str>::from_iter(required);
    let is_entry = |script: &&Code| {
        scripts.len() == 1
            || Likelihood::by_name(script.path) == Likelihood::Main
            || !required.contains(stem_of(script.path).as_str())
    };
    let reading = |script: &Code| Reading {
        language: "Lua",
        entry: script.path.to_owned(),
        likelihood: Likelihood::by_name(script.path),
        workdir: folder_of(script.path).to_owned(),
        build: None,
        launch: Launch::Lua(name_of(script.path)),
    };
    Ok(scripts.iter().filter(is_entry).map(reading).collect())
}
