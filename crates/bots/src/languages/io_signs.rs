//! Telling a bot from a tool or an IDE's "Hello world": its code uses a socket or stdin.

use std::collections::HashSet;
use std::path::Path;

use super::c::HEADER_EXTENSIONS;
use super::entry_point::{EntryPoint, Likelihood};
use super::project::Project;
use super::supported::{LANGUAGES, language_of};
use crate::error::Result;
use crate::files::{folder_of, has_extension, stem_of};
use crate::snapshot::{LinkPolicy, Listing};

const SOCKET_WORDS: [&str; 13] = [
    "BOTYARD_PORT",
    "BOTYARD_DISCOVERY",
    "socket",
    "Socket",
    "listen(",
    "Listen",
    "HTTPServer",
    "HttpServer",
    "createServer",
    "start_server",
    "uvicorn",
    "Flask(",
    "Handlers.",
];
const STDIN_WORDS: [&str; 10] = [
    "stdin",
    "Stdin",
    "STDIN",
    "System.in",
    "input(",
    "cin",
    "getchar(",
    "scanf(",
    "readline",
    "fileinput",
];

/// Whether the code in a folder has the words of a program that opens a port.
pub fn uses_sockets(folder: &Path) -> bool {
    let Ok(listing) = Listing::of_folder(folder, LinkPolicy::Keep) else { return false };
    let project = Project::of(&listing);
    let mut sources =
        LANGUAGES.iter().flat_map(|language| project.with_extension(language.extensions));
    sources.any(|path| project.text(path).is_ok_and(|code| has_socket_word(&code)))
}

fn has_socket_word(code: &str) -> bool {
    SOCKET_WORDS.iter().any(|word| code.contains(word))
}

fn has_stdin_word(code: &str) -> bool {
    let starts_a_word = |at: usize| !code[..at].ends_with(is_in_name);
    STDIN_WORDS.iter().any(|word| code.match_indices(word).any(|(at, _)| starts_a_word(at)))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// Gives the names and keywords in some code.
pub fn words_of(code: &str) -> HashSet<&str> {
    code.split(|letter| !is_in_name(letter)).collect()
}

/// Whether the entry file, or a file that it leads to, uses a socket or stdin. `all` holds every
/// entry point in the project.
pub fn communicates(
    project: &Project,
    entry_point: &EntryPoint,
    all: &[EntryPoint],
) -> Result<bool> {
    let entry_file = entry_point.file.as_path();
    // A `package.json` or a jar has no code to look at.
    let Some(language) = language_of(entry_file) else { return Ok(true) };
    if has_extension(entry_file, &["jar"]) {
        return Ok(true);
    }
    let mut unreached = project.with_extension(language.extensions);
    unreached.extend(project.with_extension(HEADER_EXTENSIONS));
    unreached.retain(|path| *path != entry_file && path.starts_with(&entry_point.workdir));
    // A script that only imports the bot, as for tuning it, is no second bot.
    if entry_point.likelihood == Likelihood::Possible {
        unreached.retain(|path| all.iter().all(|other| other.file != *path));
    }
    let mut to_read = vec![entry_file];
    while let Some(file) = to_read.pop() {
        let code = project.text(file)?;
        if has_socket_word(&code) || has_stdin_word(&code) {
            return Ok(true);
        }
        let words = words_of(&code);
        to_read.extend(unreached.extract_if(.., |other| leads_to(file, &words, other)));
    }
    Ok(false)
}

/// Whether a file with these words seems to import or include `other`.
fn leads_to(file: &Path, its_words: &HashSet<&str>, other: &Path) -> bool {
    let is_named = |path: &Path| its_words.contains(stem_of(path).as_str());
    if has_extension(file, &["go"]) {
        // Go names packages, which are folders.
        return folder_of(other) == folder_of(file) || is_named(folder_of(other));
    }
    let stands_for_folder = ["__init__", "index", "mod"].contains(&stem_of(other).as_str());
    if stands_for_folder { is_named(folder_of(other)) } else { is_named(other) }
}
