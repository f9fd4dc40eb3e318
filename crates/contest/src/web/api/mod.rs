//! The JSON API. Its OpenAPI document is made from the same routes that answer.
//!
//! That document publishes each handler's name and doc comment, and the doc comments of every type
//! that derives `ToSchema`, in this folder or elsewhere. What only programmers need to know about
//! such a type is therefore in a plain comment.

mod challenges;
mod deadline;
mod downloads;
mod finals;
mod results;
mod routes;
mod teams;
mod versions;

pub use downloads::{attachment, csv_attachment};
pub use routes::router;
