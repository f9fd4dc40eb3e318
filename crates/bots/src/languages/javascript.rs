//! JavaScript: what `package.json` starts, or a script that no other imports.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use botyard_link::CommandLine;
use regex_lite::Regex;
use serde_json::Value;

use super::entry_point::{EntryPoint, Likelihood};
use super::project::{Project, argument, is_auxiliary};
use crate::error::Result;
use crate::files::{folder_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];
const NAME: &str = "JavaScript";
const PACKAGE: &str = "package.json";

static RELATIVE_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'](\.\.?/[^"']+)["']"#));

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let mut entry_points = Vec::new();
    for package in project.named(PACKAGE) {
        if let Some(entry_point) = package_entry_point(project, package)? {
            entry_points.push(entry_point);
        }
    }
    if !entry_points.is_empty() {
        return Ok(entry_points);
    }
    let scripts = project.sources(EXTENSIONS)?;
    let importers = scripts.iter().filter(|script| !is_auxiliary(script.path));
    let imports = importers.flat_map(|script| script.captures("./", &RELATIVE_PATH));
    let imported = HashSet::<String>::from_iter(imports.map(|path| stem_of(Path::new(path))));
    for script in &scripts {
        let entry = script.path;
        if Likelihood::by_name(entry) == Likelihood::Main || !imported.contains(&stem_of(entry)) {
            let workdir = project.folder_marked_by(entry, &[PACKAGE]).unwrap_or(folder_of(entry));
            let run = CommandLine::of(["node", &argument(entry, workdir)]);
            entry_points.push(EntryPoint::new(NAME, entry, workdir, run));
        }
    }
    Ok(entry_points)
}

/// Gives the entry point that a `package.json` names, if it names one that can start.
fn package_entry_point(project: &Project, package: &Path) -> Result<Option<EntryPoint>> {
    let json: Value = serde_json::from_str(&project.text(package)?).unwrap_or_default();
    let workdir = folder_of(package);
    let in_workdir = |name: &str| workdir.join(name.trim_start_matches("./"));
    let start = json["scripts"]["start"].as_str();
    let named = match start {
        Some(start) => start.strip_prefix("node "),
        None => json["main"].as_str(),
    };
    let script = named.filter(|name| !name.contains(' ')).map(in_workdir);
    // Whether it is there already must not matter, as it may be left from an earlier build.
    let looks_built = |entry: &Path| {
        ["dist", "build", "out"].iter().any(|folder| entry.starts_with(workdir.join(folder)))
            || !project.with_extension(&["ts", "mts"]).is_empty()
    };
    let is_built =
        json["scripts"]["build"].is_string() && script.as_deref().is_none_or(looks_built);
    let entry_point = match script {
        Some(entry) if entry.starts_with(workdir) && (is_built || project.has(&entry)) => {
            let run = CommandLine::of(["node", &argument(&entry, workdir)]);
            let entry_file = if is_built { package } else { &entry };
            EntryPoint::new(NAME, entry_file, workdir, run)
        }
        _ if start.is_some() => {
            EntryPoint::new(NAME, package, workdir, CommandLine::of(["npm", "start", "--silent"]))
        }
        _ => return Ok(None),
    };
    let build = is_built.then(|| CommandLine::of(["npm", "run", "build"]));
    Ok(Some(EntryPoint { likelihood: Likelihood::Main, build, ..entry_point }))
}
