//! Go: a file with `func main`, and the rest of its package.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::entry_point::{EntryPoint, PROGRAM};
use super::project::{Project, SourceFile, argument, words};
use crate::error::Result;
use crate::files::{folder_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["go"];

static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*func\s+main\s*\("));

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let mut sources = project.sources(EXTENSIONS)?;
    sources.retain(|source| !stem_of(source.path).ends_with("_test"));
    let (entries, parts): (Vec<&SourceFile>, Vec<&SourceFile>) =
        sources.iter().partition(|source| source.has_line("main", &MAIN));
    Ok(entries.iter().map(|entry| entry_point(project, entry, &parts)).collect())
}

fn entry_point(project: &Project, entry: &SourceFile, parts: &[&SourceFile]) -> EntryPoint {
    let folder = folder_of(entry.path);
    let module = project.folder_marked_by(entry.path, &["go.mod"]);
    let workdir = module.unwrap_or(folder);
    // Asking git for a version fails in a folder that belongs to someone else.
    let mut build = words(["go", "build", "-buildvcs=false", "-o", PROGRAM]);
    if module.is_some() {
        build.push(format!("./{}", argument(folder, workdir)));
    } else {
        let beside = parts.iter().filter(|part| folder_of(part.path) == folder);
        build.push(argument(entry.path, workdir));
        build.extend(beside.map(|part| argument(part.path, workdir)));
    }
    EntryPoint::compiled("Go", entry.path, workdir, build)
}
