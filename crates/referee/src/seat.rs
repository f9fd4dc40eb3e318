//! One bot at the table: the link to it, its process, and the referee's notes on it.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use botyard_core::draw::Drawing;
use botyard_core::live::EventSender;
use botyard_core::replay::{ReplyError, ReplyErrorKind, SeatNotes};
use botyard_core::text::{counted, excerpt};
use botyard_core::{Evidence, Fault, SeatReport, Seed, Status, Symptom};
use botyard_link::{Lines, Log, NoReply, Process};
use tokio::task::JoinHandle;

use crate::shutdown::{Care, ShutdownReport, shut_down};
use crate::watcher::Watcher;
use crate::{Game, Registrations, Script};

/// How long a bot that has dropped a request gets to turn out dead. Without this wait, the round
/// in which a crash is noticed, and so the digest, would depend on timing.
const DYING: Duration = Duration::from_millis(250);
const MAX_INCIDENTS: usize = 1000;
const MAX_INCIDENT_BYTES: usize = 512;

pub enum Link<G: Game> {
    BuiltIn(G::BuiltIn),
    /// Lua that the referee has to run.
    Script(Script),
    Stdio(Lines),
    Native(G::Contact),
    /// The bot never came up. The referee removes it.
    Broken(Fault),
    /// The bot has been dismissed.
    Closed,
}

/// Held by a seat until its bot is dismissed. A lobby watches it to know who is still playing.
pub type SeatLease = Arc<()>;

pub struct Seat<G: Game> {
    pub link: Link<G>,
    pub process: Option<Process>,
    /// What the bot calls itself, if it has said.
    pub given_name: Option<String>,
    pub claim: Option<SeatLease>,
    /// When the bot's time to start up runs out.
    pub startup_ends: Instant,
    /// The bot's own seed.
    pub seed: Seed,
    /// A sentence to add to its result, after its name.
    pub remark: Option<String>,
    /// Whether a built-in bot should take the time to draw its plans.
    pub wants_drawings: bool,
    /// Whether the bot is being checked. The referee then takes time to learn why things go wrong.
    pub is_on_trial: bool,
    /// Kept up to date by the lobby at which the bot registers.
    pub registrations: Rc<RefCell<Registrations>>,
    watcher: Option<Watcher>,
    /// For a bot that has no process to print from.
    log: Log,
    notes: SeatNotes,
    input: u32,
    errors: u32,
    /// The status, and the reason as it follows "was ".
    fate: Option<(Status, String)>,
    leaving: Option<JoinHandle<ShutdownReport>>,
}

impl<G: Game> Seat<G> {
    /// The transport of a bot that gets typed values and no bytes.
    pub const BUILT_IN: &str = "built-in";

    pub fn new(link: Link<G>, mut notes: SeatNotes, startup_ends: Instant) -> Self {
        notes.transport = match &link {
            Link::BuiltIn(_) | Link::Script(_) => Some(Self::BUILT_IN.to_owned()),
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
            seed: Seed(0),
            remark: None,
            wants_drawings: false,
            is_on_trial: false,
            registrations: Rc::default(),
            watcher: None,
            log: Log::new(&format!("seat {}", notes.seat)),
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
        match &self.process {
            Some(process) => process.file_log_under(input),
            None => self.log.file_under(input),
        }
        if let Some(watcher) = &mut self.watcher {
            let from_process =
                self.process.as_ref().map(|process| process.log_after(watcher.logged));
            watcher
                .pass_log(from_process.unwrap_or_else(|| self.log.entries_after(watcher.logged)));
            watcher.pass_name(self.given_name.as_ref());
        }
    }

    /// Passes its notes on from now until its report.
    pub fn watch(&mut self, tap: EventSender, seat: usize, awaits_name: bool) {
        self.watcher = Some(Watcher { tap, seat, logged: 0, awaits_name });
    }

    /// Logs what a built-in bot draws, if that is wanted.
    pub fn draw(&mut self, sketch: impl FnOnce(&G::BuiltIn) -> Vec<Drawing>) {
        if let (Link::BuiltIn(bot), true) = (&self.link, self.wants_drawings) {
            let lines = String::from_iter(sketch(bot).iter().map(Drawing::to_string));
            self.log(&lines);
        }
    }

    /// Marks the lines of its log that are echoed.
    pub fn label_log(&mut self, label: &str) {
        self.log.label = label.to_owned();
        self.process.iter().for_each(|process| process.label_log(label));
    }

    /// Adds whole lines to the bot's log.
    pub fn log(&mut self, lines: &str) {
        match &self.process {
            Some(process) => process.add_to_log(lines),
            None => self.log.write(lines.as_bytes()),
        }
    }

    pub fn note_reply_time(&mut self, took: Duration) {
        let micros = took.as_micros().try_into().unwrap_or(u32::MAX);
        self.notes.reply_micros.push(micros);
        if let Some(watcher) = &self.watcher {
            watcher.pass(SeatNotes { reply_micros: vec![micros], ..SeatNotes::default() });
        }
    }

    /// Counts a reply that was refused. `problem` says when and what: `round 3: expected…`.
    pub fn note_error(&mut self, problem: String, reply: Option<&[u8]>, symptom: Symptom) {
        self.note_incident(problem, reply, ReplyErrorKind::Refused, symptom);
    }

    /// Counts a request that brought no whole reply.
    pub fn note_failure(&mut self, problem: String, failure: &NoReply, symptom: Symptom) {
        self.note_incident(problem, failure.bytes(), failure.mishap(), symptom);
    }

    /// For what only a game's own referee can see.
    pub fn evidence_mut(&mut self) -> &mut Evidence {
        &mut self.notes.evidence
    }

    fn note_incident(
        &mut self,
        problem: String,
        reply: Option<&[u8]>,
        mishap: ReplyErrorKind,
        symptom: Symptom,
    ) {
        self.errors += 1;
        if self.notes.incidents.len() < MAX_INCIDENTS {
            let start = reply.map(|bytes| &bytes[..bytes.len().min(MAX_INCIDENT_BYTES)]);
            let reply = start.map(|bytes| String::from_utf8_lossy(bytes).into_owned());
            let symptom = Some(symptom);
            let incident = ReplyError { input: self.input, problem, reply, mishap, symptom };
            if let Some(watcher) = &self.watcher {
                watcher
                    .pass(SeatNotes { incidents: vec![incident.clone()], ..SeatNotes::default() });
            }
            self.notes.incidents.push(incident);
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
        let reason = format!("removed {when}: {fault}");
        self.dismiss(&reason);
        self.fate = Some((fault.status, reason));
        self.notes.evidence.removal = Some(fault);
    }

    pub fn eliminate(&mut self, when: &str, cause: &str) {
        let reason = format!("eliminated {when}: {cause}");
        self.dismiss(&reason);
        self.note_elimination(reason);
    }

    /// For a bot that stays to hear of it. The reason follows "was ".
    pub fn note_elimination(&mut self, reason: String) {
        self.fate.get_or_insert((Status::Eliminated, reason));
    }

    /// Whether it has been removed or eliminated.
    pub fn is_out(&self) -> bool {
        self.fate.is_some()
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
        let body = G::final_message(reason);
        self.notes.final_message = body.clone().filter(|_| self.notes.transport.is_some());
        let care = match (self.is_on_trial, self.errors) {
            (false, _) => Care::Brief,
            (true, 0) => Care::Patient { slowest_reply: self.slowest_reply() },
            (true, _) => Care::Watchful,
        };
        self.leaving = Some(tokio::task::spawn_local(shut_down(link, process, body, care)));
    }

    /// The longest time that a reply took. The first is left out, as it includes starting up.
    fn slowest_reply(&self) -> Duration {
        let micros = self.notes.reply_micros.iter().skip(1).max();
        Duration::from_micros(micros.copied().unwrap_or(0).into())
    }

    /// Waits until a dismissed bot is gone. The notes start afresh, for a bot that plays on.
    pub async fn report(&mut self, name: String) -> SeatReport {
        let mut log = self.log.take_entries();
        if let Some(leaving) = self.leaving.take() {
            let shutdown = leaving.await.expect("shutting a bot down does not panic");
            log.extend(shutdown.log);
            let left_over = excerpt(shutdown.stdio.last_output.as_bytes());
            self.notes.left_over = Some(left_over).filter(|text| !text.is_empty());
            self.notes.was_killed = shutdown.was_killed;
            self.notes.evidence.exit_status = shutdown.exit_status;
            self.notes.evidence.final_message_symptom = shutdown.final_message_symptom;
            self.notes.evidence.stdio = shutdown.stdio;
        }
        log.extend(self.process.iter().flat_map(Process::take_log));
        if let Some(mut watcher) = self.watcher.take() {
            watcher.pass_log(log.get(watcher.logged..).unwrap_or_default().to_vec());
        }
        let registrations = self.registrations.borrow().clone();
        self.notes.registrations = registrations.accepted;
        self.notes.evidence.rejection = registrations.last_rejection;
        self.notes.remark = self.remark.clone();
        let (status, detail) = self.verdict(&name);
        let (reply_micros, incidents) =
            (mem::take(&mut self.notes.reply_micros), mem::take(&mut self.notes.incidents));
        let notes = SeatNotes { reply_micros, incidents, log, ..self.notes.clone() };
        SeatReport { name, status, detail, errors: mem::take(&mut self.errors), notes }
    }

    fn verdict(&mut self, name: &str) -> (Status, Option<String>) {
        let (status, reason) = self.fate.take().unzip();
        let status = status.unwrap_or(Status::Finished);
        // A removal's reason is the error that matters.
        let errors = self.notes.incidents.first().filter(|_| !status.is_fault()).map(|first| {
            format!(
                "made {}, the first in {}",
                counted(self.errors as usize, "error"),
                first.problem
            )
        });
        let clauses = [reason.map(|reason| format!("was {reason}")), errors, self.remark.take()];
        let clauses = Vec::from_iter(clauses.into_iter().flatten());
        (status, (!clauses.is_empty()).then(|| format!("{name} {}", clauses.join(". It "))))
    }
}
