//! C and C++: a file with a `main` function, compiled with the files that have none.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::project::{Project, SourceFile, above_src, argument, is_auxiliary, words};
use super::{EntryPoint, PROGRAM};
use crate::error::Result;
use crate::files::{folder_of, has_extension, name_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["c", "cc", "cpp", "cxx"];
pub const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp"];
const PROJECT_FILES: &[&str] = &["Makefile", "makefile", "CMakeLists.txt"];

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[^/*]*\b(?:int|int32_t|signed|auto|void)\s+)?main\s*\("));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*#\s*include\s*"([^"]+)""#));

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let sources = project.sources(EXTENSIONS)?;
    let (entries, others): (Vec<&SourceFile>, Vec<&SourceFile>) =
        sources.iter().partition(|source| source.has_line("main", &MAIN));
    let includes = sources.iter().flat_map(|source| source.captures("include", &INCLUDE));
    let included = HashSet::<String>::from_iter(includes.map(|path| name_of(Path::new(path))));
    let parts = others.iter().map(|source| source.path);
    let parts = Vec::from_iter(parts.filter(|path| !included.contains(&name_of(path))));
    let entries = Vec::from_iter(entries.iter().map(|source| source.path));
    Ok(entries.iter().map(|entry| entry_point(project, entry, &entries, &parts)).collect())
}

fn entry_point(project: &Project, entry: &Path, entries: &[&Path], parts: &[&Path]) -> EntryPoint {
    let folder = folder_of(entry);
    let workdir = project.folder_marked_by(entry, PROJECT_FILES).unwrap_or(above_src(folder));
    // A folder with a `main` of its own holds another program.
    let other_programs = entries.iter().map(|other| folder_of(other));
    let other_programs = Vec::from_iter(other_programs.filter(|other| !folder.starts_with(other)));
    let belongs = |path: &&Path| {
        let is_elsewhere = other_programs.iter().any(|other| path.starts_with(other));
        let is_wanted = path.strip_prefix(workdir).is_ok_and(|own| !is_auxiliary(own));
        is_wanted && !is_elsewhere
    };
    let files = [entry].into_iter().chain(parts.iter().copied().filter(belongs));
    let (in_c, in_cpp): (Vec<&Path>, Vec<&Path>) =
        files.partition(|path| has_extension(path, &["c"]));

    let (language, mut build) = if in_cpp.is_empty() {
        ("C", words(["cc"]))
    } else {
        ("C++", words(["c++", "-std=gnu++20"]))
    };
    build.extend(words(["-O2", "-pthread", "-o", PROGRAM]));
    let headers = project.with_extension(HEADER_EXTENSIONS);
    let header_folders = headers.into_iter().filter(belongs).map(folder_of);
    // With `-iquote`, a header of the bot's own never hides one of the system's.
    for folder in [workdir].into_iter().chain(header_folders).unique() {
        build.push(format!("-iquote{}", argument(folder, workdir)));
    }
    build.extend(words(["-idirafter", "include", "-idirafter", "."]));
    build.extend(in_cpp.iter().map(|path| argument(path, workdir)));
    if !in_c.is_empty() {
        build.extend(words(["-x", "c"]));
        build.extend(in_c.iter().map(|path| argument(path, workdir)));
    }
    build.push("-lm".to_owned());
    EntryPoint::compiled(language, entry, workdir, build)
}
