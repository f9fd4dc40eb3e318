//! What a check has found.

use std::fmt;

use botyard_core::text::{printable, shorten};
use serde::Serialize;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Finding {
    pub problem: String,
    pub cure: String,
    pub sent: Option<String>,
    pub got: Option<String>,
    pub log: Option<String>,
}

impl Finding {
    pub fn new(problem: impl Into<String>, cure: &str) -> Self {
        Self { problem: problem.into(), cure: cure.to_owned(), ..Self::default() }
    }
}

#[derive(Debug, Serialize)]
pub struct Check {
    pub name: &'static str,
    /// Also with a warning.
    pub ok: bool,
    /// The problem and the cure.
    pub detail: Option<String>,
    #[serde(flatten)]
    pub finding: Option<Finding>,
    /// Whether a bot that fails it can play whole matches all the same.
    #[serde(skip)]
    is_bearable: bool,
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A request can be very long, and the JSON form has all of it.
        const MOST_CHARS: usize = 400;
        const MOST_LINES: usize = 8;
        let Self { name, ok, finding, .. } = self;
        let Some(finding) = finding else { return write!(f, "passed   {name}") };
        write!(f, "{}  {name}", if *ok { "warning" } else { "FAILED " })?;
        write!(f, "\n    what  {}", printable(&finding.problem))?;
        for (label, part) in [("sent", &finding.sent), ("got", &finding.got), ("log", &finding.log)]
        {
            let lines = Vec::from_iter(part.iter().flat_map(|part| part.lines()));
            for line in &lines[lines.len().saturating_sub(MOST_LINES)..] {
                write!(f, "\n    {label:<4}  {}", shorten(&printable(line), MOST_CHARS))?;
            }
        }
        write!(f, "\n    cure  {}", finding.cure)
    }
}

#[derive(Debug, Default)]
pub struct Report(pub Vec<Check>);

impl Report {
    /// Says whether it passed.
    pub fn require(&mut self, name: &'static str, finding: Option<Finding>) -> bool {
        let (ok, detail) =
            (finding.is_none(), finding.as_ref().map(|it| format!("{}. {}", it.problem, it.cure)));
        self.0.push(Check { name, ok, detail, finding, is_bearable: false });
        ok
    }

    /// Likewise, for what its author has to mend although a match goes on without it.
    pub fn urge(&mut self, name: &'static str, finding: Option<Finding>) -> bool {
        let ok = self.require(name, finding);
        self.0.last_mut().expect("it was just added").is_bearable = true;
        ok
    }

    /// Makes warnings of those, as they are no reason to keep a bot out of a contest.
    pub fn bear(&mut self) {
        self.0.iter_mut().for_each(|check| check.ok |= check.is_bearable);
    }

    /// For what a usual match gets by without.
    pub fn advise(&mut self, name: &'static str, finding: Option<Finding>) {
        self.require(name, finding);
        self.0.last_mut().expect("it was just added").ok = true;
    }

    pub fn is_ok(&self) -> bool {
        self.0.iter().all(|check| check.ok)
    }
}
