//! A host's lobby: who is waiting, who is playing, and what each is called.

mod dialling;
mod entry;
mod joining;
mod naming;
mod seating;
mod state;

pub use entry::Ticket;
pub use state::WaitingQueue;
