//! Python: a script that no other imports, or a module of a package.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use botyard_link::CommandLine;
use itertools::Itertools;
use regex_lite::Regex;

use super::project::{Project, SourceFile, argument, is_auxiliary};
use super::{EntryPoint, Likelihood};
use crate::error::Result;
use crate::files::{folder_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["py"];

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

/// Every name in its imports, as `from a import b` may mean the file `b.py`.
fn imported_names<'a>(script: &'a SourceFile) -> impl Iterator<Item = &'a str> {
    let stem = stem_of(script.path);
    let statements = script.captures("import", &IMPORT).into_iter();
    let names = statements.flat_map(|rest| rest.split([' ', ',', '.', '(', ')']));
    names.filter(move |name| *name != stem)
}

fn entry_point(project: &Project, script: &SourceFile) -> EntryPoint {
    let entry = script.path;
    if let Some(package) = own_package(project, script) {
        let workdir = folder_of(package);
        let module = entry.strip_prefix(workdir).expect("it lies below").with_extension("");
        let module = module.iter().map(|part| part.to_string_lossy()).join(".");
        return EntryPoint::new(
            "Python",
            entry,
            workdir,
            CommandLine::of(["python3", "-m", &module]),
        );
    }
    let marked = project.folder_marked_by(entry, &["requirements.txt", "pyproject.toml"]);
    let workdir = marked.unwrap_or(folder_of(entry));
    EntryPoint::new(
        "Python",
        entry,
        workdir,
        CommandLine::of(["python3", &argument(entry, workdir)]),
    )
}

/// The package that the script imports from, and so must be run as a part of.
fn own_package<'a>(project: &Project, script: &SourceFile<'a>) -> Option<&'a Path> {
    let folder = folder_of(script.path);
    let packages = || folder.ancestors().filter(|above| above.file_name().is_some());
    script.captures("import", &IMPORT).into_iter().find_map(|statement| {
        if statement.starts_with('.') {
            let dots = statement.len() - statement.trim_start_matches('.').len();
            return packages().nth(dots - 1);
        }
        let first = statement.split([' ', ',', '.']).next()?;
        let beside = folder.join(first);
        if project.has(&beside.with_extension("py")) || project.has_folder(&beside) {
            return None;
        }
        // A folder that is named like a library is no package of the script's own.
        let module = statement.split_whitespace().next()?.replace('.', "/");
        packages().filter(|package| package.ends_with(first)).find(|package| {
            let module = folder_of(package).join(&module);
            let imported = statement.split_whitespace().nth(2).unwrap_or_default();
            let member = module.join(imported.trim_end_matches(','));
            let files = [
                module.with_extension("py"),
                module.join("__init__.py"),
                member.with_extension("py"),
            ];
            files.iter().any(|file| project.has(file))
        })
    })
}
