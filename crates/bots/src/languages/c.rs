//! C and C++: a file with a `main` function, compiled with the files that have none.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use itertools::Itertools;
use regex_lite::Regex;

use super::entry_point::{EntryPoint, PROGRAM};
use super::project::{Project, above_src, argument, is_auxiliary, words};
use crate::error::Result;
use crate::files::{folder_of, has_extension, name_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["c", "cc", "cpp", "cxx"];
pub const HEADER_EXTENSIONS: &[&str] = &["h", "hh", "hpp"];
const PROJECT_FILES: &[&str] = &["Makefile", "makefile", "CMakeLists.txt"];
/// Not every MinGW has `cc`.
const C_COMPILER: &str = if cfg!(windows) { "gcc" } else { "cc" };

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:[^/*]*\b(?:int|int32_t|signed|auto|void)\s+)?main\s*\("));
static INCLUDE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"^\s*#\s*include\s*"([^"]+)""#));

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let sources = project.sources(EXTENSIONS)?;
    let includes = sources.iter().flat_map(|source| source.captures("include", &INCLUDE));
    let included = HashSet::<String>::from_iter(includes.map(|path| name_of(Path::new(path))));
    let mut units = TranslationUnits::default();
    for source in &sources {
        if source.has_line("main", &MAIN) {
            units.with_main.push(source.path);
        } else if !included.contains(&name_of(source.path)) {
            units.without_main.push(source.path);
        }
    }
    Ok(units.with_main.iter().map(|main| entry_point(project, main, &units)).collect())
}

/// The files that are given to the compiler, and not included by another.
#[derive(Default)]
struct TranslationUnits<'a> {
    with_main: Vec<&'a Path>,
    without_main: Vec<&'a Path>,
}

fn entry_point(project: &Project, main: &Path, units: &TranslationUnits) -> EntryPoint {
    let folder = folder_of(main);
    let workdir = project.folder_marked_by(main, PROJECT_FILES).unwrap_or(above_src(folder));
    // A folder with a `main` of its own holds another program.
    let main_folders = units.with_main.iter().map(|other| folder_of(other));
    let other_programs = Vec::from_iter(main_folders.filter(|other| !folder.starts_with(other)));
    let belongs = |path: &&Path| {
        let is_elsewhere = other_programs.iter().any(|other| path.starts_with(other));
        let is_wanted = path.strip_prefix(workdir).is_ok_and(|own| !is_auxiliary(own));
        is_wanted && !is_elsewhere
    };
    let mut files = vec![main];
    files.extend(units.without_main.iter().copied().filter(belongs));
    let (in_c, in_cpp): (Vec<&Path>, Vec<&Path>) =
        files.into_iter().partition(|path| has_extension(path, &["c"]));

    let is_cpp = !in_cpp.is_empty();
    let mut build = if is_cpp { words(["c++", "-std=gnu++20"]) } else { words([C_COMPILER]) };
    build.extend(words(["-O2", "-pthread", "-o", PROGRAM]));
    let headers = project.with_extension(HEADER_EXTENSIONS);
    let mut header_folders = vec![workdir];
    header_folders.extend(headers.into_iter().filter(belongs).map(folder_of));
    // With `-iquote`, a header of the bot's own never hides one of the system's.
    for folder in header_folders.into_iter().unique() {
        build.push(format!("-iquote{}", argument(folder, workdir)));
    }
    build.extend(words(["-idirafter", "include", "-idirafter", "."]));
    build.extend(in_cpp.iter().map(|path| argument(path, workdir)));
    if !in_c.is_empty() {
        build.extend(words(["-x", "c"]));
        build.extend(in_c.iter().map(|path| argument(path, workdir)));
    }
    build.push("-lm".to_owned());
    if cfg!(windows) {
        // Sockets are a library there, and the compiler's own DLLs may not be on `PATH`.
        build.extend(words(["-lws2_32", "-static"]));
    }
    let language = if is_cpp { "C++" } else { "C" };
    EntryPoint::compiled(language, main, workdir, build)
}
