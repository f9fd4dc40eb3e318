//! Java: a class with a `main` method, compiled with `javac`, or else a jar.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use botyard_link::CommandLine;
use itertools::Itertools;
use regex_lite::Regex;

use super::project::{Project, SourceFile, above_src, argument, is_auxiliary, words};
use super::{EntryPoint, OUTPUT_FOLDER};
use crate::error::Result;
use crate::files::{folder_of, stem_of};
use crate::pattern::pattern;

pub const EXTENSIONS: &[&str] = &["java", "jar"];
const NAME: &str = "Java";
const PROJECT_FILES: &[&str] = &["pom.xml", "build.gradle", "build.gradle.kts"];

static MAIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^[^/*]*\bvoid\s+main\s*\("));
static PACKAGE: LazyLock<Regex> = LazyLock::new(|| pattern(r"^\s*package\s+([^\s;]+)"));
static CLASS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:public\s+)?(?:final\s+|abstract\s+)?(?:class|record|enum|interface)\s+([\w$]+)")
});

pub fn entry_points(project: &Project) -> Result<Vec<EntryPoint>> {
    let sources = project.sources(&["java"])?;
    let jars = project.with_extension(&["jar"]);
    let entries = Vec::from_iter(sources.iter().filter(|source| has_main(source)));
    if entries.is_empty() {
        return Ok(jars.into_iter().map(jar_entry_point).collect());
    }
    Ok(entries.into_iter().map(|entry| entry_point(project, entry, &sources, &jars)).collect())
}

/// The name that `javac` wants a file with this code to have.
pub fn main_class(text: &str) -> Option<String> {
    let classes = text.lines().filter_map(|line| Some((line, CLASS.captures(line)?)));
    let (_, groups) = classes.min_by_key(|(line, _)| !line.starts_with("public"))?;
    Some(groups[1].to_owned())
}

fn has_main(source: &SourceFile) -> bool {
    source.has_line("main", &MAIN)
}

/// The folders that its package stands for.
fn package_folders(source: &SourceFile) -> PathBuf {
    let package = source.captures("package", &PACKAGE).into_iter().next();
    package.unwrap_or_default().split('.').filter(|part| !part.is_empty()).collect()
}

/// The class around the `main` method, which need not be the one that the file is named after.
fn class_with_main(entry: &SourceFile) -> String {
    let before = entry.text.lines().take_while_inclusive(|line| !MAIN.is_match(line));
    let class = before.filter_map(|line| CLASS.captures(line)).last();
    let class = class.map_or_else(|| stem_of(entry.path), |groups| groups[1].to_owned());
    package_folders(entry).join(class).iter().map(|part| part.to_string_lossy()).join(".")
}

fn entry_point(
    project: &Project,
    entry: &SourceFile,
    sources: &[SourceFile],
    jars: &[&Path],
) -> EntryPoint {
    let folder = folder_of(entry.path);
    let package = package_folders(entry);
    let depth = if folder.ends_with(&package) { package.iter().count() } else { 0 };
    let source_root = folder.ancestors().nth(depth).expect("the folder ends with the package");
    let workdir =
        project.folder_marked_by(entry.path, PROJECT_FILES).unwrap_or(above_src(source_root));
    let workdir = if source_root.starts_with(workdir) { workdir } else { source_root };

    let libraries = jars.iter().filter(|jar| jar.starts_with(workdir) && !is_auxiliary(jar));
    let libraries = Vec::from_iter(libraries.map(|jar| argument(jar, workdir)));
    let class_path =
        |more: &[String]| [OUTPUT_FOLDER.to_owned()].iter().chain(more).chain(&libraries).join(":");
    // What is left out here is still found on the source path, if the bot uses it.
    let belongs = |source: &&SourceFile| {
        let own_folder = folder_of(source.path);
        let is_placed =
            own_folder == folder || own_folder == source_root.join(package_folders(source));
        is_placed
            && !has_main(source)
            && !is_auxiliary(source.path)
            && stem_of(source.path) != "module-info"
    };
    // Eclipse on Windows saves in a code page, and in Latin-1 every byte is a letter.
    let is_utf8 = sources.iter().all(|source| !source.text.contains(char::REPLACEMENT_CHARACTER));
    let encoding = if is_utf8 { "UTF-8" } else { "ISO-8859-1" };
    let mut build = words(["javac", "-encoding", encoding, "-d", OUTPUT_FOLDER, "-cp"]);
    build.extend([class_path(&[]), "-sourcepath".to_owned(), argument(source_root, workdir)]);
    let compiled = [entry].into_iter().chain(sources.iter().filter(belongs));
    build.extend(compiled.map(|source| argument(source.path, workdir)));

    let resources = [argument(source_root, workdir), "src/main/resources".to_owned()];
    let run = CommandLine::of(["java", "-cp", &class_path(&resources), &class_with_main(entry)]);
    EntryPoint {
        build: Some(CommandLine::of(build)),
        ..EntryPoint::new(NAME, entry.path, workdir, run)
    }
}

fn jar_entry_point(jar: &Path) -> EntryPoint {
    let workdir = folder_of(jar);
    EntryPoint::new(NAME, jar, workdir, CommandLine::of(["java", "-jar", &argument(jar, workdir)]))
}
