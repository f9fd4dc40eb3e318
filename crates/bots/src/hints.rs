//! What to do about a failed build or a crash, where the output shows what is wrong.

use std::path::Path;
use std::sync::LazyLock;

use botyard_core::text::printable;
use regex_lite::Regex;

use crate::files::{name_of, stem_of};
use crate::pattern::pattern;
use crate::snapshot::{LinkPolicy, Listing};
use crate::{Protocol, diagnosis};

static PYTHON_MODULE: LazyLock<Regex> = LazyLock::new(|| pattern(r"No module named '([\w.]+)'"));
static NODE_MODULE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"Cannot find (?:module|package) '([^']+)'"));
static FILE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)no such file or directory(?::|, open) '([^']+)'"));

/// The hint for a build that has wanted the network in a sandbox.
pub const NO_NETWORK: &str = "Builds in the sandbox have no network. List Python packages in \
    requirements.txt, and hand in other libraries with the bot (node_modules, `cargo vendor`, \
    `go mod vendor`, jar files).";

fn first_capture<'a>(pattern: &Regex, output: &'a str) -> Option<&'a str> {
    let groups = pattern.captures(output)?;
    Some(groups.get(1)?.as_str())
}

/// Gives a hint for a compiler's error, if it is one that puzzles people.
pub fn for_compiler(output: &str) -> Option<&'static str> {
    // The second is how the mark reads in Latin-1.
    const BYTE_ORDER_MARK: [&str; 2] = [r"illegal character: '\ufeff'", "ï»¿"];
    const HINT: &str = "The file starts with a byte-order mark, which javac refuses. Save it as \
                        UTF-8 without BOM.";
    let has_mark = BYTE_ORDER_MARK.iter().any(|sign| output.contains(sign));
    has_mark.then_some(HINT)
}

/// Whether a build's output shows that it has tried to download something.
pub fn has_wanted_network(output: &str) -> bool {
    const OFFLINE: [&str; 5] = [
        "offline mode",
        "--offline",
        "GOPROXY=off",
        "Could not transfer artifact",
        "No matching distribution found",
    ];
    diagnosis::lacks_network(output) || OFFLINE.iter().any(|sign| output.contains(sign))
}

/// Gives a hint for a bot that has crashed with this output. `folder` holds the bot's files, if it
/// has a folder of its own.
pub fn for_crash(output: &str, protocol: Protocol, folder: Option<&Path>) -> Option<String> {
    const END_OF_INPUT: [&str; 2] =
        ["EOFError: EOF when reading a line", "NoSuchElementException: No line found"];
    if protocol == Protocol::Native && END_OF_INPUT.iter().any(|sign| output.contains(sign)) {
        return Some(
            "It seems to wait for input from the keyboard, and a bot has none. Remove the prompt, \
             and take the address from the environment, as the starter kits do."
                .to_owned(),
        );
    }
    let listing = Listing::of_folder(folder?, LinkPolicy::Keep).ok()?;
    if let Some(module) = first_capture(&PYTHON_MODULE, output) {
        let name = module.rsplit('.').next().unwrap_or(module);
        return wrong_case(&listing, name).or_else(|| missing_python_module(&listing, module));
    }
    if let Some(module) = first_capture(&NODE_MODULE, output) {
        if module.starts_with(['.', '/']) {
            let name = name_of(module.as_ref());
            return wrong_case(&listing, &name)
                .or_else(|| missing_node_file(&listing, &name, output));
        }
        return Some(format!(
            "The package `{}` is missing. Botyard does not run `npm install`, so the bot must \
             bring its node_modules folder.",
            printable(module)
        ));
    }
    let missing_file = first_capture(&FILE, output)?;
    wrong_case(&listing, &name_of(missing_file.as_ref()))
}

/// Gives the hint for a file that is there only on a system which ignores the case of letters.
fn wrong_case(listing: &Listing, wanted: &str) -> Option<String> {
    let differs_in_case =
        |name: String| name != wanted && name.to_lowercase() == wanted.to_lowercase();
    let mut paths = listing.items.keys();
    let found =
        paths.find(|path| differs_in_case(name_of(path)) || differs_in_case(stem_of(path)))?;
    Some(format!(
        "The code asks for `{}`, but the file is called `{}`. Linux tells upper case from lower \
         case, so rename one of them.",
        printable(wanted),
        printable(&name_of(found))
    ))
}

fn missing_python_module(listing: &Listing, module: &str) -> Option<String> {
    // It lies in the folder, so the import is at fault, and the traceback shows that.
    if module.contains('.') || listing.items.keys().any(|path| stem_of(path) == module) {
        return None;
    }
    Some(format!(
        "If `{module}` is a file of the bot's own, it was not handed in. If it is a library, list \
         its package in a requirements.txt beside the bot."
    ))
}

/// Gives the hint for a file of the bot's own that Node did not find. `name` is the last part of
/// its path.
fn missing_node_file(listing: &Listing, name: &str, output: &str) -> Option<String> {
    let paths = || listing.items.keys();
    // It lies in the folder, so the path to it is at fault, and Node's error shows that path.
    if paths().any(|path| name_of(path) == name) {
        return None;
    }
    let Some(found) = paths().find(|path| stem_of(path) == name) else {
        return Some(format!(
            "Node looks for the file `{}`, but the bot has no file of that name. Correct the \
             name, or hand in a folder or a zip file that holds all the bot's files.",
            printable(name)
        ));
    };
    // Only `import` fails with this code, and unlike `require` it adds no extension to a name.
    if !output.contains("ERR_MODULE_NOT_FOUND") {
        return None;
    }
    Some(format!(
        "An `import` needs the whole name of a file. Write `{}`, and not `{}`.",
        printable(&name_of(found)),
        printable(name)
    ))
}
