//! A grading's pages: one for each student, and the overview for the teacher.

mod check;
mod commands;
mod feedback;
mod files;
mod levels;
mod overview;
mod telling;

pub use files::{GradingPages, PagesError};
