//! Grading a class: every submission plays the same maps against the same opponents.
//!
//! ```text
//! submissions -> entries, each built and checked -> matches -> levels -> grades
//! ```
//!
//! Matches are stored under the hashes of their two bots. So equal submissions share theirs, and a
//! later run plays only what it does not find.

mod checkpoint;
mod entrants;
mod entry;
mod folder;
mod grades;
mod level;
mod manifest;
mod matching;
mod names;
mod notes;
mod open;
mod opponents;
mod people;
mod play;
mod review;
mod roster;
mod selection;
mod spreadsheet;
mod starter_kit;
mod student_grade;

pub use entry::{CheckedStep, Entry, Review, StepOutcome};
pub use folder::{FEEDBACK_FOLDER, MANIFEST, OVERVIEW, stored_roster};
pub use grades::Grades;
pub use level::Level;
pub use manifest::Terms;
pub use notes::{Note, summary_of};
pub use open::Grading;
pub use opponents::Opponent;
pub use play::{Event, OpenGrading};
pub use roster::Roster;
pub use student_grade::{Status, StudentGrade};
