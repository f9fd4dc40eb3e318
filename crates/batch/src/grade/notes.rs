//! The sentences that stand beside a grade.

use std::cmp::Reverse;
use std::fmt;

use botyard_core::text::{names_an_error, shorten};
use itertools::Itertools;

use crate::ProblemKind;
use crate::tournament::EntrantTotals;

const MAX_NAMES: usize = 3;
const MAX_SUMMARY_CHARS: usize = 300;

/// A fact about a submission that changes no grade.
#[derive(Clone, Copy)]
pub enum Note<'a> {
    OtherSubmissions(&'a [&'a str]),
    NotOnRoster,
    Late,
    StarterKit,
    SameCode(&'a [String]),
}

impl fmt::Display for Note<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::OtherSubmissions(paths) => write!(f, "also handed in {}", first_few(paths)),
            Self::NotOnRoster => f.write_str("not found on the roster"),
            Self::Late => f.write_str("handed in late"),
            Self::StarterKit => f.write_str("the starter kit's strategy is unchanged"),
            Self::SameCode(names) => write!(f, "the same source code as {}", first_few(names)),
        }
    }
}

fn first_few(names: &[impl fmt::Display]) -> String {
    let few = names.iter().take(MAX_NAMES).join(" / ");
    match names.len().saturating_sub(MAX_NAMES) {
        0 => few,
        more => format!("{few} and {more} more"),
    }
}

/// What is most wrong with a bot that plays: a removal, or else a problem in half of its matches.
pub fn main_problem(totals: &EntrantTotals) -> Option<String> {
    let matches = totals.tally.matches();
    let grave = totals.problems.iter().filter(|(kind, problem)| {
        let is_harmless = matches!(kind, ProblemKind::Refused | ProblemKind::Warning);
        kind.is_removal() || !is_harmless && 2 * problem.matches >= matches
    });
    let (kind, problem) =
        grave.min_by_key(|(kind, problem)| (!kind.is_removal(), Reverse(problem.matches)))?;
    let (_, example) = problem.examples.first()?;
    let label = kind.label();
    let (initial, rest) = label.split_at(1);
    Some(format!(
        "{}{rest} in {} of {matches} matches: {}",
        initial.to_lowercase(),
        problem.matches,
        example.text
    ))
}

/// A problem on one line: its first, and that line of the output which names the cause.
pub fn summary_of(problem: &str) -> String {
    let mut lines = problem.lines().map(str::trim).filter(|line| !line.is_empty());
    let first = lines.next();
    let cause = lines.clone().rfind(|line| names_an_error(line)).or(lines.next_back());
    first.into_iter().chain(cause).map(|line| shorten(line, MAX_SUMMARY_CHARS)).join(" … ")
}
