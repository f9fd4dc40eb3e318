//! A class's submissions, from whatever a learning platform or a teacher has made of them.
//!
//! ```text
//! arguments -> pieces (files and folders) -> each piece's student -> submissions
//! ```

mod gather;
mod pieces;
mod search;
mod student;
mod submission;

pub use gather::{MOST_SUBMISSIONS, gather};
pub use search::ClassSearch;
pub use student::{Student, full_name};
pub use submission::Submission;

pub use crate::folder::{Survey, code_fingerprint};
