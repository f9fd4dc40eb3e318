//! The deadline that the organiser has set on the page.

use jiff::Timestamp;

use super::db::Db;
use crate::error::Result;

impl Db<'_> {
    /// The deadline that holds, given that of `contest.toml`. Whichever was changed last counts.
    pub fn settle_deadline(self, in_file: Option<Timestamp>) -> Result<Option<Timestamp>> {
        self.execute("DELETE FROM moved_deadline WHERE in_file IS NOT ?", [as_text(in_file)])?;
        let moved = self.first("SELECT deadline FROM moved_deadline", [])?;
        Ok(moved.unwrap_or(in_file))
    }

    /// Stores a deadline that holds for as long as `contest.toml` says `in_file`.
    pub fn set_moved_deadline(
        self,
        deadline: Option<Timestamp>,
        in_file: Option<Timestamp>,
    ) -> Result<()> {
        self.execute("DELETE FROM moved_deadline", [])?;
        self.execute("INSERT INTO moved_deadline VALUES (?, ?)", [deadline, in_file].map(as_text))
    }
}

fn as_text(time: Option<Timestamp>) -> Option<String> {
    time.as_ref().map(Timestamp::to_string)
}
