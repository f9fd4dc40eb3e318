//! The referee: hands each process the messages of a time slice, and records what they send.

mod arena_script;
mod event_loop;
mod input_sink;
mod mailbox;
mod packed_mail;
mod participant;
mod participants;
mod round_notes;
mod runtime;
mod script_error;
mod script_report;
mod send_monitor;
mod time_bank;

pub use arena_script::ArenaScript;
pub use event_loop::EventLoop;
pub use input_sink::InputSink;
pub use mailbox::Mailbox;
pub use participant::Participant;
pub use participants::Participants;
pub use round_notes::describe_idleness;
pub use runtime::{Runtime, bot_config};
