//! The words of the command line, before they are parsed.

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use botyard_core::InputError;
use botyard_link::shell;
use glob::MatchOptions;

/// Gives the arguments with the program's name first, or says what is wrong with one.
pub fn read() -> Result<Vec<OsString>, InputError> {
    let mut arguments = Vec::from_iter(env::args_os());
    if cfg!(windows) {
        for argument in &arguments {
            refuse_folder_that_lost_its_quote(argument)?;
        }
        arguments = arguments.into_iter().flat_map(expand_pattern).collect();
    }
    for argument in arguments.iter().skip(1) {
        refuse_path_that_looks_like_a_flag(argument)?;
    }
    Ok(arguments)
}

/// Windows takes the `\"` in `"my bot\" greedy` for a quote within one long word.
fn refuse_folder_that_lost_its_quote(argument: &OsStr) -> Result<(), InputError> {
    match argument.to_string_lossy().split_once('"') {
        Some((folder, _)) if Path::new(folder).is_dir() => Err(InputError::new(format!(
            "a quoted path cannot end in a backslash on Windows; write {}",
            shell::quote(folder)
        ))),
        _ => Ok(()),
    }
}

/// Expands `*` and `?`, which no shell on Windows does. Like a shell, it leaves out hidden files.
///
/// Quotes do not prevent it, as PowerShell adds them to every path that has a space.
fn expand_pattern(argument: OsString) -> Vec<OsString> {
    let Some(text) = argument.to_str().filter(|text| text.contains(['*', '?'])) else {
        return vec![argument];
    };
    // On Windows, a bracket is part of a name.
    let pattern = text.replace('[', "[[]");
    let options = MatchOptions {
        case_sensitive: false,
        require_literal_separator: true,
        require_literal_leading_dot: true,
    };
    let paths = glob::glob_with(&pattern, options).into_iter().flatten().flatten();
    let shown = paths.filter(|path| !path.file_name().is_some_and(botyard_bots::is_ignored));
    let words = Vec::from_iter(shown.map(OsString::from));
    if words.is_empty() { vec![argument] } else { words }
}

/// A submission called `--no-sandbox` must not become that flag when `*` is expanded.
fn refuse_path_that_looks_like_a_flag(argument: &OsString) -> Result<(), InputError> {
    let is_flag = argument.len() > 1 && argument.as_encoded_bytes().starts_with(b"-");
    if !is_flag || Path::new(argument).symlink_metadata().is_err() {
        return Ok(());
    }
    let text = argument.to_string_lossy();
    let path = shell::quote(&format!("./{text}")).into_owned();
    Err(InputError::new(format!(
        "`{text}` is both a path and a flag. Write {path} for the path (or ./* for all in this \
         folder); to use the flag, rename the path"
    )))
}

/// Names the argument that is not UTF-8, as clap does not say which one it cannot read.
pub fn not_utf8() -> InputError {
    let argument = env::args_os().find(|argument| argument.to_str().is_none());
    let argument = argument.unwrap_or_default();
    InputError::new(format!("`{}` is not UTF-8; rename it", argument.display()))
}
