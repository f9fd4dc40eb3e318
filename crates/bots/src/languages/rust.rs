//! Rust: a package's program, or else a file with `fn main`.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use botyard_link::CommandLine;
use regex_lite::Regex;
use serde::Deserialize;

use super::entry_point::{EntryPoint, Likelihood, PROGRAM};
use super::project::{Project, argument, words};
use crate::error::Result;
use crate::files::{folder_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["rs"];
const NAME: &str = "Rust";
const PACKAGE: &str = "Cargo.toml";
/// Cargo's build folder. It lies apart from the usual output folder,
/// which is emptied before each build.
const TARGET: &str = ".botyard/target";

static MAIN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\s*(?:pub\s+)?(?:async\s+)?fn\s+main\s*\("));

/// The parts of a `Cargo.toml` that say what its programs are called.
#[derive(Default, Deserialize)]
#[serde(default)]
struct CargoToml {
    package: Package,
    bin: Vec<Binary>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "kebab-case")]
struct Package {
    name: Option<String>,
    default_run: Option<String>,
}

#[derive(Deserialize)]
struct Binary {
    name: String,
    path: Option<PathBuf>,
}

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let mut entry_points = Vec::new();
    for source in project.sources(EXTENSIONS)? {
        if !source.has_line("main", &MAIN) {
            continue;
        }
        let entry_point = match project.folder_marked_by(source.path, &[PACKAGE]) {
            Some(package) => cargo_entry_point(project, source.path, package)?,
            None => rustc_entry_point(source.path),
        };
        entry_points.push(entry_point);
    }
    Ok(entry_points)
}

/// A `Cargo.toml` that cannot be read is left for cargo to explain.
fn cargo_entry_point(project: &Project, entry: &Path, workdir: &Path) -> Result<EntryPoint> {
    let text = project.text(&workdir.join(PACKAGE))?;
    let CargoToml { package, bin } = toml::from_str(&text).unwrap_or_default();
    let is_default = entry == workdir.join("src/main.rs");
    let is_entry = |binary: &Binary| match &binary.path {
        Some(path) => workdir.join(path) == entry,
        None => is_default && !project.has(&workdir.join(format!("src/bin/{}.rs", binary.name))),
    };
    let name = match bin.into_iter().find(is_entry) {
        Some(binary) => binary.name,
        None if is_default => package.name.unwrap_or_else(|| "bot".to_owned()),
        None if entry.ends_with("main.rs") => stem_of(folder_of(entry)),
        None => stem_of(entry),
    };
    let likelihood = match package.default_run {
        Some(chosen) if chosen == name => Likelihood::Main,
        Some(_) => Likelihood::Possible,
        None => Likelihood::by_name(entry),
    };
    let binary = format!("--bin={name}");
    let build = CommandLine::of(["cargo", "build", "--release", "--target-dir", TARGET, &binary]);
    let run = CommandLine::of([format!("{TARGET}/release/{name}")]);
    Ok(EntryPoint { build: Some(build), likelihood, ..EntryPoint::new(NAME, entry, workdir, run) })
}

fn rustc_entry_point(entry: &Path) -> EntryPoint {
    let workdir = folder_of(entry);
    let mut build = words(["rustc", "--edition=2021", "-O", "--crate-name=bot", "-o", PROGRAM]);
    build.push(argument(entry, workdir));
    EntryPoint::compiled(NAME, entry, workdir, build)
}
