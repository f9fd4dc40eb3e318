//! The files in which a bot is looked for, and what all languages ask about them.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use itertools::Itertools;
use regex_lite::Regex;

use crate::PrepareError;
use crate::error::Result;
use crate::file_tree::FileTree;
use crate::files::{self, folder_of, has_extension, stem_of};

/// How many files of one language are read. Those nearest the top come first.
const MAX_FILES_READ: usize = 1000;

/// The files that may hold the bot's own code.
pub struct Project<'a> {
    files: &'a dyn FileTree,
    paths: BTreeSet<&'a Path>,
}

/// A source file that has been read.
pub struct SourceFile<'a> {
    pub path: &'a Path,
    pub text: String,
}

impl<'a> Project<'a> {
    /// Takes all files but hidden ones and libraries.
    pub fn of(files: &'a dyn FileTree) -> Self {
        let all = files.paths();
        let installed = installed_packages(files, &all);
        let is_left_out = |path: &Path| {
            path.iter().any(|part| part.as_encoded_bytes().starts_with(b".") || part == "vendor")
                || installed.contains(path)
        };
        let paths = all.into_iter().filter(|path| !is_left_out(path)).collect();
        Self { files, paths }
    }

    pub fn has(&self, path: &Path) -> bool {
        self.paths.contains(path)
    }

    pub fn has_folder(&self, folder: &Path) -> bool {
        let mut below = self.paths.range::<&Path, _>(folder..);
        below.find(|path| **path != folder).is_some_and(|path| path.starts_with(folder))
    }

    pub fn with_extension(&self, extensions: &[&str]) -> Vec<&'a Path> {
        let found = self.paths.iter().copied().filter(|path| has_extension(path, extensions));
        found.sorted_by_key(|path| path.iter().count()).take(MAX_FILES_READ).collect()
    }

    pub fn named(&self, name: &str) -> Vec<&'a Path> {
        self.paths.iter().copied().filter(|path| path.ends_with(name)).collect()
    }

    /// Finds the nearest folder above `path` that has a file with one of these names.
    pub fn folder_marked_by(&self, path: &'a Path, names: &[&str]) -> Option<&'a Path> {
        let is_marked = |folder: &&Path| names.iter().any(|name| self.has(&folder.join(name)));
        folder_of(path).ancestors().find(is_marked)
    }

    /// Reads a file. One that is too large for source code, or a link to nowhere, reads as empty.
    pub fn text(&self, path: &Path) -> Result<String> {
        match self.files.read(path) {
            Ok(bytes) => Ok(files::to_code(&bytes)),
            Err(error) => match PrepareError::reading(path.display(), &error) {
                PrepareError::Input(_) => Ok(String::new()),
                fault => Err(fault),
            },
        }
    }

    pub fn sources(&self, extensions: &[&str]) -> Result<Vec<SourceFile<'a>>> {
        let mut sources = Vec::new();
        for path in self.with_extension(extensions) {
            sources.push(SourceFile { path, text: self.text(path)? });
        }
        Ok(sources)
    }
}

impl SourceFile<'_> {
    /// Gives the first group of each match. Only the lines that hold `word` are tried, for speed.
    pub fn captures(&self, word: &str, pattern: &Regex) -> Vec<&str> {
        let lines = self.text.lines().filter(|line| line.contains(word));
        let matches = lines.flat_map(|line| pattern.captures_iter(line));
        matches.filter_map(|groups| Some(groups.get(1)?.as_str())).collect()
    }

    /// Whether a line matches. Only the lines that hold `word` are tried, for speed.
    pub fn has_line(&self, word: &str, pattern: &Regex) -> bool {
        self.text.lines().any(|line| line.contains(word) && pattern.is_match(line))
    }
}

/// Finds the files that `pip install --target` has put here, which it lists in `RECORD`.
fn installed_packages(files: &dyn FileTree, paths: &[&Path]) -> HashSet<PathBuf> {
    let is_record =
        |path: &&&Path| path.ends_with("RECORD") && has_extension(folder_of(path), &["dist-info"]);
    let mut installed = HashSet::new();
    for record in paths.iter().filter(is_record) {
        let target = folder_of(folder_of(record));
        let text = files::to_code(&files.read(record).unwrap_or_default());
        let names = text.lines().filter_map(|line| line.split(',').next());
        // pip lists the commands as if they lay above the target.
        installed.extend(names.map(|name| target.join(name.trim_start_matches("../"))));
    }
    installed
}

/// Whether the file is a test, an example, a backup or the like, going by its name and its folders.
pub fn is_auxiliary(path: &Path) -> bool {
    const FOLDERS: [&str; 15] = [
        "test",
        "tests",
        "example",
        "examples",
        "doc",
        "docs",
        "tools",
        "scripts",
        "benches",
        "target",
        "build",
        "cmakefiles",
        "starter",
        "template",
        "vorlage",
    ];
    const TEST_SUFFIXES: [&str; 6] = ["_test", ".test", ".spec", ".config", "Test", "Tests"];
    let stem = stem_of(path);
    let is_test = ["test", "setup", "conftest", "build"].contains(&stem.as_str())
        || stem.starts_with("test_")
        || TEST_SUFFIXES.iter().any(|suffix| stem.ends_with(suffix));
    let mut folders = folder_of(path).iter().map(|folder| folder.to_string_lossy().to_lowercase());
    let is_auxiliary_folder =
        |folder: String| FOLDERS.contains(&folder.as_str()) || is_backup(&folder);
    // Alone, `copy` or `archive` may well name a module.
    let is_old_file = stem.contains([' ', '_', '-']) && is_backup(&stem.to_lowercase());
    is_test || is_old_file || folders.any(is_auxiliary_folder)
}

/// Whether a name ends like a backup's, as in `old`, `hive_backup` and `hive - copy (2)`.
fn is_backup(name: &str) -> bool {
    const WORDS: [&str; 8] = ["old", "alt", "bak", "backup", "backups", "archive", "copy", "kopie"];
    let mut words =
        name.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    words.next_back().is_some_and(|last| WORDS.contains(&last))
}

/// Writes a path below `workdir` as a word that no program takes for an option.
pub fn argument(path: &Path, workdir: &Path) -> String {
    let relative = files::with_slashes(path.strip_prefix(workdir).expect("it lies below"));
    if relative.is_empty() {
        ".".to_owned()
    } else if relative.starts_with(['-', '@']) {
        format!("./{relative}")
    } else {
        relative
    }
}

/// Starts the words of a command, to which more can be added.
pub fn words<const N: usize>(words: [&str; N]) -> Vec<String> {
    words.map(str::to_owned).into()
}

/// Gives the folder in which a compiled project's commands run if it has no project file.
pub fn above_src(folder: &Path) -> &Path {
    if folder.ends_with("src") { folder_of(folder) } else { folder }
}
