//! Telling whether pip has failed because of the bot's list or because of this machine.

use botyard_core::InputError;
use botyard_core::text::printable;

use crate::{MachineFault, PrepareError, diagnosis};

/// What pip prints when something is wrong with the packages that it was asked for.
const BAD_LIST: [&str; 4] = [
    "No matching distribution found",
    "ResolutionImpossible",
    "Invalid requirement",
    "requires a different Python",
];

/// Makes the error for a failed run of pip, from its output and its log file. The list at `shown`
/// is at fault only if the index was reached, and pip has said what is wrong with the list.
pub fn classify(output: &str, log: &str, shown: &str) -> PrepareError {
    if let Err(fault) = diagnosis::check_resources(output) {
        return fault.into();
    }
    let complaint = output.lines().find(|line| BAD_LIST.iter().any(|sign| line.contains(sign)));
    match complaint {
        Some(line) if !is_index_down(log) => bad_list(line).within(shown).into(),
        _ => MachineFault::PackagesUnreachable(output.to_owned()).into(),
    }
}

fn is_index_down(log: &str) -> bool {
    let mut failed_fetches = log.lines().filter(|line| line.contains("Could not fetch URL"));
    if failed_fetches.any(|line| !line.contains("404 Client Error")) {
        return true;
    }
    // A proxy's sign-in page reads like an index that has no files.
    let has_seen_files = [".whl", ".tar.gz", ".zip"].iter().any(|suffix| log.contains(suffix));
    log.contains("Fetched page") && !has_seen_files
}

fn bad_list(complaint: &str) -> InputError {
    let complaint = printable(complaint.trim_start_matches("ERROR: ").trim_end_matches('.'));
    InputError::new(format!(
        "pip says: {complaint}. Check its name and version, and remove it if the bot does not use \
         it. Botyard installs only ready-made wheels for this machine's Python, and builds no \
         package from its source; copy such a library's code into the bot's folder"
    ))
}
