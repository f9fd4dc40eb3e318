//! The words of the command line, before they are parsed.

use std::collections::HashSet;
use std::env;
use std::ffi::OsString;
use std::path::Path;

use botyard_core::InputError;
use botyard_link::shell;

/// Gives the arguments with the program's name first, or says what is wrong with one.
pub fn read() -> Result<Vec<OsString>, InputError> {
    let arguments = with_patterns_expanded();
    for argument in arguments.iter().skip(1) {
        refuse_path_that_looks_like_a_flag(argument)?;
    }
    Ok(arguments)
}

/// No shell on Windows expands `*`, so there this does. Like a shell, it leaves out hidden files.
fn with_patterns_expanded() -> Vec<OsString> {
    let typed = HashSet::<OsString>::from_iter(env::args_os());
    let is_hidden = |path: &Path| {
        let name = path.file_name().unwrap_or_default();
        name.as_encoded_bytes().starts_with(b".") || botyard_bots::is_ignored(name)
    };
    wild::args_os().filter(|word| typed.contains(word) || !is_hidden(word.as_ref())).collect()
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
