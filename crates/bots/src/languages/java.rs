//! Java: a class with a `main` method, compiled with `javac`, or else a jar.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use botyard_link::CommandLine;
use itertools::Itertools;
use regex_lite::Regex;

use super::entry_point::{EntryPoint, OUTPUT_FOLDER};
use super::project::{Project, SourceFile, above_src, argument, is_auxiliary, words};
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

/// Gives the name that `javac` wants a file with this code to have.
pub fn main_class(text: &str) -> Option<String> {
    let classes = text.lines().filter_map(|line| Some((line, CLASS.captures(line)?)));
    let (_, groups) = classes.min_by_key(|(line, _)| !line.starts_with("public"))?;
    Some(groups[1].to_owned())
}

fn has_main(source: &SourceFile) -> bool {
    source.has_line("main", &MAIN)
}

/// Gives the folders that the file's package stands for.
fn package_folders(source: &SourceFile) -> PathBuf {
    let package = source.captures("package", &PACKAGE).into_iter().next();
    package.unwrap_or_default().split('.').filter(|part| !part.is_empty()).collect()
}

/// Names the class around the `main` method. The file need not be named after that one.
fn class_with_main(entry: &SourceFile) -> String {
    let before = entry.text.lines().take_while_inclusive(|line| !MAIN.is_match(line));
    let class = match before.filter_map(|line| CLASS.captures(line)).last() {
        Some(groups) => groups[1].to_owned(),
        None => stem_of(entry.path),
    };
    let path = package_folders(entry).join(class);
    path.iter().map(|part| part.to_string_lossy()).join(".")
}

fn entry_point(
    project: &Project,
    entry: &SourceFile,
    sources: &[SourceFile],
    jars: &[&Path],
) -> EntryPoint {
    let source_root = source_root_of(entry);
    let marked = project.folder_marked_by(entry.path, PROJECT_FILES);
    let workdir = marked.unwrap_or(above_src(source_root));
    let workdir = if source_root.starts_with(workdir) { workdir } else { source_root };
    let source_path = argument(source_root, workdir);
    let libraries = jars.iter().filter(|jar| jar.starts_with(workdir) && !is_auxiliary(jar));
    let libraries = Vec::from_iter(libraries.map(|jar| argument(jar, workdir)));

    let mut build = words(["javac", "-encoding", encoding_of(sources), "-d", OUTPUT_FOLDER]);
    build.extend(words(["-cp", &class_path(&[], &libraries), "-sourcepath", &source_path]));
    build.push(argument(entry.path, workdir));
    for source in sources {
        if is_compiled_with(source, entry, source_root) {
            build.push(argument(source.path, workdir));
        }
    }

    let class_path = class_path(&[&source_path, "src/main/resources"], &libraries);
    let run = CommandLine::of(["java", "-cp", &class_path, &class_with_main(entry)]);
    let build = Some(CommandLine::of(build));
    EntryPoint { build, ..EntryPoint::new(NAME, entry.path, workdir, run) }
}

/// Gives the folder above those that the file's package stands for.
fn source_root_of<'a>(source: &SourceFile<'a>) -> &'a Path {
    let folder = folder_of(source.path);
    let package = package_folders(source);
    let depth = if folder.ends_with(&package) { package.iter().count() } else { 0 };
    folder.ancestors().nth(depth).expect("the folder ends with the package")
}

/// Whether `javac` is given this file along with `entry`. What is left out is still found on the
/// source path, if the bot uses it.
fn is_compiled_with(source: &SourceFile, entry: &SourceFile, source_root: &Path) -> bool {
    let folder = folder_of(source.path);
    let is_in_place =
        folder == folder_of(entry.path) || folder == source_root.join(package_folders(source));
    is_in_place
        && !has_main(source)
        && !is_auxiliary(source.path)
        && stem_of(source.path) != "module-info"
}

/// Eclipse on Windows saves in a code page, and in Latin-1 every byte is a letter.
fn encoding_of(sources: &[SourceFile]) -> &'static str {
    let is_utf8 = sources.iter().all(|source| !source.text.contains(char::REPLACEMENT_CHARACTER));
    if is_utf8 { "UTF-8" } else { "ISO-8859-1" }
}

fn class_path(resource_folders: &[&str], libraries: &[String]) -> String {
    let mut parts = vec![OUTPUT_FOLDER];
    parts.extend(resource_folders);
    parts.extend(libraries.iter().map(String::as_str));
    parts.join(if cfg!(windows) { ";" } else { ":" })
}

fn jar_entry_point(jar: &Path) -> EntryPoint {
    let workdir = folder_of(jar);
    let run = CommandLine::of(["java", "-jar", &argument(jar, workdir)]);
    EntryPoint::new(NAME, jar, workdir, run)
}
