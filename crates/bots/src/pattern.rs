//! Regular expressions that are written in the code.

use regex_lite::Regex;

/// Compiles a regular expression that is known to be valid.
pub fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is sound")
}
