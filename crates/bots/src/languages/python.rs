//! Python: a script that no other imports, or a module of a package.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use botyard_link::CommandLine;
use itertools::Itertools;
use regex_lite::Regex;

use super::entry_point::{EntryPoint, Likelihood};
use super::project::{Project, SourceFile, argument, is_auxiliary};
use crate::error::Result;
use crate::files::{folder_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["py"];
const NAME: &str = "Python";

static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*(?:from|import)\s+([^#]*)"));
/// A statement at the top level that does more than define something.
static ACTION: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:(?:if|for|while|with|try)\b|[A-Za-z_][\w.]*\()"));

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let scripts = project.sources(EXTENSIONS)?;
    let importers = scripts.iter().filter(|script| !is_auxiliary(script.path));
    let imported = HashSet::<&str>::from_iter(importers.flat_map(imported_names));
    let is_entry = |script: &&SourceFile| {
        let stem = stem_of(script.path);
        if scripts.len() == 1 || Likelihood::by_name(script.path) == Likelihood::Main {
            true
        } else if imported.contains(stem.as_str()) {
            script.text.contains("__main__")
        } else {
            stem != "__init__" && script.text.lines().any(|line| ACTION.is_match(line))
        }
    };
    Ok(scripts.iter().filter(is_entry).map(|script| entry_point(project, script)).collect())
}

/// Gives every name in the script's imports, as `from a import b` may mean the file `b.py`.
fn imported_names<'a>(script: &'a SourceFile) -> impl Iterator<Item = &'a str> {
    let stem = stem_of(script.path);
    let statements = script.captures("import", &IMPORT).into_iter();
    let names = statements.flat_map(|rest| rest.split([' ', ',', '.', '(', ')']));
    names.filter(move |name| *name != stem)
}

fn entry_point(project: &Project, script: &SourceFile) -> EntryPoint {
    let file = script.path;
    if let Some(package) = own_package(project, script) {
        let workdir = folder_of(package);
        let module = file.strip_prefix(workdir).expect("it lies below").with_extension("");
        let module = module.iter().map(|part| part.to_string_lossy()).join(".");
        let run = CommandLine::of(["python3", "-m", &module]);
        return EntryPoint::new(NAME, file, workdir, run);
    }
    let marked = project.folder_marked_by(file, &["requirements.txt", "pyproject.toml"]);
    let workdir = marked.unwrap_or(folder_of(file));
    let run = CommandLine::of(["python3", &argument(file, workdir)]);
    EntryPoint::new(NAME, file, workdir, run)
}

/// Finds the package that the script imports from, and so must be run as a part of.
fn own_package<'a>(project: &Project, script: &SourceFile<'a>) -> Option<&'a Path> {
    let folder = folder_of(script.path);
    let imports = script.captures("import", &IMPORT);
    imports.into_iter().find_map(|import| enclosing_package(project, folder, import))
}

/// Finds the package that an import names, if that is `folder` or lies above it. `import` is the
/// statement without its first word.
fn enclosing_package<'a>(project: &Project, folder: &'a Path, import: &str) -> Option<&'a Path> {
    let mut packages = folder.ancestors().filter(|above| above.file_name().is_some());
    let dots = import.len() - import.trim_start_matches('.').len();
    if dots > 0 {
        return packages.nth(dots - 1);
    }
    let first_name = import.split([' ', ',', '.']).next()?;
    let beside = folder.join(first_name);
    if project.has(&beside.with_extension("py")) || project.has_folder(&beside) {
        return None;
    }
    // A folder that is only named like a library is no package of the script's own.
    packages.find(|package| {
        package.ends_with(first_name) && is_importable(project, folder_of(package), import)
    })
}

/// Whether the project has a file for an import, if Python searches in `folder`.
fn is_importable(project: &Project, folder: &Path, import: &str) -> bool {
    let mut words = import.split_whitespace();
    let Some(module) = words.next() else { return false };
    let module = folder.join(module.replace('.', "/"));
    // In `from a import b`, the word after `import` may name a file too.
    let first_member = words.nth(1).unwrap_or_default().trim_end_matches(',');
    project.has(&module.with_extension("py"))
        || project.has(&module.join("__init__.py"))
        || project.has(&module.join(first_member).with_extension("py"))
}
