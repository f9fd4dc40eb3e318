//! JavaScript: what `package.json` starts, or a script that no other imports.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use botyard_link::CommandLine;
use regex_lite::Regex;
use serde_json::Value;

use super::project::{Project, argument, is_aside, pattern};
use super::{Likelihood, Reading};
use crate::error::Result;
use crate::files::{folder_of, stem_of};

pub const EXTENSIONS: &[&str] = &["js", "mjs", "cjs"];
const NAME: &str = "JavaScript";
const PACKAGE: &str = "package.json";

static RELATIVE_PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r#"["'](\.\.?/[^"']+)["']"#));

pub fn readings(project: &Project) -> Result<Vec<Reading>> {
    let mut readings = Vec::new();
    for package in project.named(PACKAGE) {
        readings.extend(package_reading(project, package)?);
    }
    if !readings.is_empty() {
        return Ok(readings);
    }
    let scripts = project.scripts(EXTENSIONS)?;
    let importers = scripts.iter().filter(|script| !is_aside(script.path));
    let imports = importers.flat_map(|script| script.captures("./", &RELATIVE_PATH));
    let imported = HashSet::<String>::from_iter(imports.map(|path| stem_of(Path::new(path))));
    for script in &scripts {
        let entry = script.path;
        if Likelihood::by_name(entry) == Likelihood::Main || !imported.contains(&stem_of(entry)) {
            let workdir = project.folder_marked_by(entry, &[PACKAGE]).unwrap_or(folder_of(entry));
            let run = CommandLine::of(["node", &argument(entry, workdir)]);
            readings.push(Reading::new(NAME, entry, workdir, run));
        }
    }
    Ok(readings)
}

fn package_reading(project: &Project, package: &Path) -> Result<Option<Reading>> {
    let json: Value = serde_json::from_str(&project.text(package)?).unwrap_or_default();
    let workdir = folder_of(package);
    let file = |name: &str| workdir.join(name.trim_start_matches("./"));
    let start = json["scripts"]["start"].as_str();
    let named = match start {
        Some(start) => start.strip_prefix("node "),
        None => json["main"].as_str(),
    };
    let reading = match named.map(file).filter(|entry| project.has(entry)) {
        Some(entry) => {
            let run = CommandLine::of(["node", &argument(&entry, workdir)]);
            Reading::new(NAME, &entry, workdir, run)
        }
        None if start.is_some() => {
            let build = CommandLine::of(["npm", "run", "build"]);
            let build = json["scripts"]["build"].is_string().then_some(build);
            let run = CommandLine::of(["npm", "start", "--silent"]);
            Reading { build, ..Reading::new(NAME, package, workdir, run) }
        }
        None => return Ok(None),
    };
    Ok(Some(Reading { likelihood: Likelihood::Main, ..reading }))
}
