//! What a game and `botyard check` share: facts about a bot, findings, and the game's own steps.
//! The steps that all games have are in `botyard_devtools`.

mod check_match;
mod clues;
mod hooks;
mod report;
mod transcript_entry;

pub use check_match::CheckMatch;
pub use clues::{
    is_json_message, is_printed_value, shows_cut_off_json, shows_missing_field,
    starts_with_json_message,
};
pub use hooks::{AnswerSteps, CheckRunner, GameCheck, Inaction, StockCheck};
pub use report::{CheckReport, CheckStep, Finding, Severity};
pub use transcript_entry::TranscriptEntry;
