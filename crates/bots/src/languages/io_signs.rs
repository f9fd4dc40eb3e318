//! Telling a bot from a tool or an IDE's "Hello world": its code talks to someone.

use std::collections::HashSet;
use std::path::Path;

use super::project::Project;
use super::{EntryPoint, HEADER_EXTENSIONS, LANGUAGES, Likelihood};
use crate::error::Result;
use crate::files::{folder_of, has_extension, stem_of};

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

/// Whether this code has the words of a program that opens a port.
pub fn uses_sockets(code: &str) -> bool {
    SOCKET_WORDS.iter().any(|word| code.contains(word))
}

fn uses_stdin(code: &str) -> bool {
    let starts_a_word = |at: usize| !code[..at].ends_with(is_in_name);
    STDIN_WORDS.iter().any(|word| code.match_indices(word).any(|(at, _)| starts_a_word(at)))
}

fn is_in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

pub fn words_of(code: &str) -> HashSet<&str> {
    code.split(|letter| !is_in_name(letter)).collect()
}

/// Whether the entry file, or a file that it leads to, uses a socket or stdin.
pub fn communicates(
    project: &Project,
    entry_point: &EntryPoint,
    all: &[EntryPoint],
) -> Result<bool> {
    let entry = &*entry_point.entry;
    let language = LANGUAGES.iter().find(|language| has_extension(entry, language.extensions));
    // A `package.json` or a jar has no code to look at.
    let Some(language) = language.filter(|_| !has_extension(entry, &["jar"])) else {
        return Ok(true);
    };
    let mut unread = project.with_extension(language.extensions);
    unread.extend(project.with_extension(HEADER_EXTENSIONS));
    unread.retain(|path| *path != entry && path.starts_with(&entry_point.workdir));
    // A script that only imports the bot, as for tuning it, is no second bot.
    if entry_point.likelihood == Likelihood::Possible {
        unread.retain(|path| all.iter().all(|other| other.entry != *path));
    }
    let mut due = vec![entry];
    while let Some(file) = due.pop() {
        let code = project.text(file)?;
        if uses_sockets(&code) || uses_stdin(&code) {
            return Ok(true);
        }
        let words = words_of(&code);
        due.extend(unread.extract_if(.., |other| leads_to(file, &words, other)));
    }
    Ok(false)
}

fn leads_to(file: &Path, its_words: &HashSet<&str>, other: &Path) -> bool {
    let is_named = |path: &Path| its_words.contains(stem_of(path).as_str());
    if has_extension(file, &["go"]) {
        // Go names packages, which are folders.
        return folder_of(other) == folder_of(file) || is_named(folder_of(other));
    }
    let stands_for_folder = ["__init__", "index", "mod"].contains(&stem_of(other).as_str());
    if stands_for_folder { is_named(folder_of(other)) } else { is_named(other) }
}
