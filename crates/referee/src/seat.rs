//! One bot at the table: the link to it, its process, and the referee's notes on it.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use botyard_core::replay::{Incident, LogEntry, SeatNotes};
use botyard_core::text::counted;
use botyard_core::{Fault, SeatReport, Status};
use botyard_link::{Lines, Process};
use tokio::task::JoinHandle;

use crate::Game;

/// How long a bot has to take its farewell, and then again to exit.
const GRACE: Duration = Duration::from_millis(500);
/// How long a bot that has dropped a request gets to turn out dead. Without this wait, the round
/// in which a crash is noticed, and so the digest, would depend on timing.
const DYING: Duration = Duration::from_millis(250);
const MAX_INCIDENTS: usize = 1000;
const MAX_INCIDENT_BYTES: usize = 512;

pub enum Link<G: Game> {
    BuiltIn(G::BuiltIn),
    Stdio(Lines),
    Native(G::Contact),
    /// The bot never came up. The referee removes it.
    Broken(Fault),
    /// The bot has been dismissed.
    Closed,
}

/// Held by a seat until its bot is dismissed. A lobby watches it to know who is still playing.
pub type Claim = Arc<()>;

pub struct Seat<G: Game> {
    pub link: Link<G>,
    pub process: Option<Process>,
    /// What the bot calls itself, if it has said.
    pub given_name: Option<String>,
    pub claim: Option<Claim>,
    /// When the bot's time to start up runs out.
    pub startup_ends: Instant,
    notes: SeatNotes,
    input: u32,
    errors: u32,
    /// The status, and the reason as it follows "was ".
    fate: Option<(Status, String)>,
    leaving: Option<JoinHandle<Vec<LogEntry>>>,
}

impl<G: Game> Seat<G> {
    /// The transport of a bot that gets typed values and no bytes.
    pub const BUILT_IN: &str = "built-in";

    pub fn new(link: Link<G>, mut notes: SeatNotes, startup_ends: Instant) -> Self {
        notes.transport = match &link {
            Link::BuiltIn(_) => Some(Self::BUILT_IN.to_owned()),
            Link::Stdio(_) => Some(Lines::TRANSPORT.to_owned()),
            Link::Native(contact) => Some(G::transport(contact)),
            Link::Broken(_) | Link::Closed => None,
        };
        Self {
            link,
            process: None,
            given_name: None,
            claim: None,
            startup_ends,
            notes,
            input: 0,
            errors: 0,
            fate: None,
            leaving: None,
        }
    }

    pub fn startup_left(&self) -> Duration {
        let left = self.startup_ends.saturating_duration_since(Instant::now());
        Duration::from_millis(left.as_millis() as u64)
    }

    /// Files the notes and the output that follow under this input, counted from 1.
    pub fn begin(&mut self, input: u32) {
        self.input = input;
        if let Some(process) = &self.process {
            process.file_log_under(input);
        }
    }

    pub fn note_reply_time(&mut self, took: Duration) {
        self.notes.reply_micros.push(took.as_micros().try_into().unwrap_or(u32::MAX));
    }

    /// Counts a missed or refused reply. `problem` says when and what: `round 3: no reply…`.
    pub fn note_error(&mut self, problem: String, reply: Option<&[u8]>) {
        self.errors += 1;
        if self.notes.incidents.len() < MAX_INCIDENTS {
            let start = reply.map(|bytes| &bytes[..bytes.len().min(MAX_INCIDENT_BYTES)]);
            let reply = start.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
            self.notes.incidents.push(Incident { input: self.input, problem, reply });
        }
    }

    /// Whether every request before the latest went wrong.
    pub fn never_replied(&self) -> bool {
        self.errors as usize + 1 >= self.notes.reply_micros.len()
    }

    /// After a dropped request: the crash behind it, if the bot's process has ended.
    pub async fn crash(&mut self) -> Option<Fault> {
        tokio::time::timeout(DYING, self.process.as_mut()?.crash()).await.ok()
    }

    /// `when` is in the game's words: `in round 12`.
    pub fn remove(&mut self, when: &str, fault: Fault) {
        self.put_out(fault.status, format!("removed {when}: {}", fault.cause));
    }

    pub fn eliminate(&mut self, when: &str, cause: &str) {
        self.put_out(Status::Eliminated, format!("eliminated {when}: {cause}"));
    }

    fn put_out(&mut self, status: Status, reason: String) {
        self.dismiss(&reason);
        self.fate = Some((status, reason));
    }

    pub fn is_dismissed(&self) -> bool {
        matches!(self.link, Link::Closed)
    }

    /// Says farewell and stops the bot's process, in the background so that the match goes on.
    pub fn dismiss(&mut self, reason: &str) {
        if self.is_dismissed() {
            return;
        }
        self.begin(self.input + 1);
        // Released before the farewell, on which a bot may join again at once.
        self.claim = None;
        let (link, process) = (mem::replace(&mut self.link, Link::Closed), self.process.take());
        let body = G::farewell(reason);
        self.notes.farewell = self.notes.transport.is_some().then(|| body.clone());
        self.leaving = Some(tokio::task::spawn_local(see_off(link, process, body)));
    }

    /// Waits until the dismissed bot is gone.
    pub async fn report(mut self, name: String) -> SeatReport {
        if let Some(leaving) = self.leaving {
            self.notes.log = leaving.await.expect("seeing a bot off does not panic");
        }
        let (status, detail) = match (self.fate, self.notes.incidents.first()) {
            (Some((status, reason)), _) => (status, Some(format!("{name} was {reason}"))),
            (None, Some(first)) => {
                let (errors, problem) = (counted(self.errors as usize, "error"), &first.problem);
                (Status::Finished, Some(format!("{name} made {errors}, the first in {problem}")))
            }
            (None, None) => (Status::Finished, None),
        };
        SeatReport { name, status, detail, errors: self.errors, notes: self.notes }
    }
}

async fn see_off<G: Game>(link: Link<G>, process: Option<Process>, body: String) -> Vec<LogEntry> {
    let farewell = async {
        match link {
            Link::Native(contact) => {
                G::send_farewell(contact, &body).await;
                // A server does not exit by itself, so its answer is all there is to wait for.
                if G::AT_URL.is_none() {
                    return GRACE;
                }
            }
            Link::Stdio(mut lines) => {
                lines.send(body.as_bytes()).await;
                lines.close().await;
            }
            Link::BuiltIn(_) | Link::Broken(_) | Link::Closed => {}
        }
        Duration::ZERO
    };
    let grace = tokio::time::timeout(GRACE, farewell).await.unwrap_or_default();
    match process {
        Some(process) => process.stop(grace).await,
        None => Vec::new(),
    }
}
