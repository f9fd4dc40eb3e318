//! A file for each command: its arguments, and what it does with them.

pub mod admin;
pub mod backup;
pub mod bot;
pub mod check;
pub mod compare;
pub mod completions;
pub mod demo;
pub mod export;
mod export_page;
mod export_tournament;
pub mod games;
pub mod grade;
pub mod host;
pub mod join;
pub mod map;
pub mod new;
pub mod play;
pub mod prompt;
pub mod rerun;
pub mod serve;
pub mod submit;
pub mod team;
pub mod tournament;
pub mod transcript;
pub mod verify;
pub mod view;
pub mod worker;
