//! The error for something that a user typed or saved.

use std::fmt;

/// The cause of the error for a Windows path in a TOML string.
pub const BACKSLASH_IN_TOML: &str =
    "between double quotes, a backslash starts an escape; write a path with `/`";

/// Something that a user typed or saved is wrong: where, and why.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    /// The file or the flag that is wrong.
    pub origin: Option<String>,
    /// The line in that file, counted from 1.
    pub line: Option<usize>,
    pub cause: String,
}

impl InputError {
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { origin: None, line: None, cause: cause.to_string() }
    }

    /// The error for a name that is not among the `valid` ones, which it lists.
    pub fn unknown(kind: &str, name: &str, valid: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let valid: Vec<String> = valid.into_iter().map(|name| name.as_ref().to_owned()).collect();
        let name = crate::text::excerpt(name.as_bytes());
        let hint = if valid.is_empty() {
            "there is none".to_owned()
        } else {
            format!("choose from {}", valid.join(", "))
        };
        Self::new(format!("unknown {kind} `{name}`; {hint}"))
    }

    pub fn from_toml(text: &str, error: &toml::de::Error) -> Self {
        let line = error.span().map(|span| crate::text::line_at(text, span.start));
        let message = error.message();
        let is_bad_escape =
            ["escaped value", "unicode value"].iter().any(|sign| message.contains(sign));
        Self { line, ..Self::new(if is_bad_escape { BACKSLASH_IN_TOML } else { message }) }
    }

    pub fn from_json(error: &serde_json::Error) -> Self {
        let line = error.line();
        let column = error.column();
        let cause = error.to_string().replace(&format!(" at line {line} column {column}"), "");
        Self::new(format!("{cause} (column {column})")).on_line(line)
    }

    pub fn on_line(self, line: usize) -> Self {
        Self { line: Some(line), ..self }
    }

    pub fn within(self, origin: impl fmt::Display) -> Self {
        Self { origin: Some(origin.to_string()), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.origin, self.line) {
            (Some(origin), Some(line)) => write!(f, "{origin}, line {line}: ")?,
            (Some(origin), None) => write!(f, "{origin}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}
