//! A seat: the link to its bot, the bot's process, and what has become of it.

use std::cell::RefCell;
use std::fmt::Display;
use std::mem;
use std::rc::Rc;
use std::time::Duration;

use botyard_core::live::EventSender;
use botyard_core::replay::{ReplyErrorKind, SeatNotes};
use botyard_core::text::{counted, excerpt};
use botyard_core::{Evidence, Fault, SeatReport, Seed, Status, Symptom};
use botyard_link::{FRAMING_VERSION, Log, MachineSleep, Precision, Process, Timer};
use tokio::task::JoinHandle;

use super::notes::NoteTaker;
use super::shutdown::{LeavingBot, ShutdownMode, ShutdownReport, shut_down};
use super::{Link, SeatConfig};
use crate::{Registrations, SeatLease, TunnelCall};

/// One bot in one match.
pub struct Seat {
    pub link: Link,
    /// The bot's own seed.
    pub seed: Seed,
    /// A clause to add to its result, after its name.
    pub remark: Option<String>,
    /// How its quick replies are timed, for a game that adds their times up itself.
    pub precision: Precision,
    pub(crate) config: SeatConfig,
    pub(super) process: Option<Process>,
    pub(super) timer: Timer,
    pub(super) machine_sleep: MachineSleep,
    /// What the bot calls itself, if it has said.
    pub(crate) given_name: Option<String>,
    pub(crate) lease: Option<SeatLease>,
    /// A lobby's words for the bot's owner, which follow the reason in its final message.
    pub(crate) notice: Option<String>,
    /// How much of its time to start the bot has used.
    pub(crate) startup_used: Duration,
    /// Kept up to date by the lobby at which the bot registers.
    pub(crate) registrations: Rc<RefCell<Registrations>>,
    pub(super) history: AnswerHistory,
    pub(super) note_taker: NoteTaker,
    /// The log of a bot that has no process to print from.
    log: Log,
    departure: Option<Departure>,
    shutdown: Option<JoinHandle<ShutdownReport>>,
}

/// How the bot has answered so far.
#[derive(Default)]
pub(super) struct AnswerHistory {
    pub requests: u32,
    pub has_acted: bool,
    pub misses_in_a_row: u32,
    /// The time that its replies have taken in this turn, if it has had any.
    pub turn_time: Option<Duration>,
}

/// Why a bot is out of its match.
struct Departure {
    status: Status,
    /// A clause that follows "was ".
    reason: String,
    /// The seat that eliminated it, until that seat's name has been added to the reason.
    eliminator: Option<usize>,
}

impl Seat {
    pub fn new(link: Link, mut notes: SeatNotes, config: SeatConfig) -> Self {
        notes.transport = link.transport_name();
        notes.framing_version = FRAMING_VERSION;
        Self {
            timer: Timer::at(config.clock, link.address()),
            machine_sleep: MachineSleep::watch(),
            precision: Precision::default(),
            link,
            seed: Seed(0),
            remark: None,
            config,
            process: None,
            given_name: None,
            lease: None,
            notice: None,
            startup_used: Duration::ZERO,
            registrations: Rc::default(),
            history: AnswerHistory::default(),
            log: Log::new(&format!("seat {}", notes.seat)),
            note_taker: NoteTaker::new(notes),
            departure: None,
            shutdown: None,
        }
    }

    /// Hands the seat the program that Botyard has started for it.
    pub(crate) fn with_process(self, process: Process) -> Self {
        let mut timer = process.timer(self.config.clock);
        if process.is_sandboxed() {
            timer = timer.charging_overtime();
        }
        Self { timer, process: Some(process), ..self }
    }

    pub fn config(&self) -> &SeatConfig {
        &self.config
    }

    /// Files the notes and the output that follow under this input, counted from 1.
    pub fn begin_input(&mut self, input: u32) {
        self.note_taker.input = input;
        match &self.process {
            Some(process) => {
                process.file_log_under(input);
                self.note_taker.send_log(|sent| process.log_after(sent));
            }
            None => {
                self.log.file_under(input);
                self.note_taker.send_log(|sent| self.log.entries_after(sent));
            }
        }
        if let Some(name) = &self.given_name {
            self.note_taker.send_name(name);
        }
    }

    /// Sends its notes to `events` from now until its report.
    pub fn watch(&mut self, events: EventSender, number: usize, awaits_name: bool) {
        self.note_taker.watch(events, number, awaits_name);
    }

    /// Sets the mark on the lines of its log that are echoed.
    pub fn label_log(&mut self, label: &str) {
        self.log.label = label.to_owned();
        if let Some(process) = &self.process {
            process.label_log(label);
        }
    }

    /// Adds whole lines to the bot's log.
    pub fn log(&mut self, lines: &str) {
        match &self.process {
            Some(process) => process.add_to_log(lines),
            None => self.log.write(lines.as_bytes()),
        }
    }

    /// Notes the time that one exchange took. A transcript expects one for each exchange.
    pub fn note_reply_time(&mut self, took: Duration) {
        self.note_taker.note_reply_time(took);
    }

    /// Counts a reply that was refused. `when` starts the note on it, as in `round 3`.
    pub fn note_error(
        &mut self,
        when: &dyn Display,
        cause: String,
        reply: Option<&[u8]>,
        symptom: Symptom,
    ) {
        self.note_taker.note_error(when, cause, reply, ReplyErrorKind::Refused, symptom);
    }

    /// The evidence for a check, to which a game's own loop may add what only it can see.
    pub fn evidence_mut(&mut self) -> &mut Evidence {
        &mut self.note_taker.notes.evidence
    }

    /// Takes the bot out for a fault. `when` is in the game's words: `in round 12`.
    pub fn remove(&mut self, when: &str, fault: Fault) {
        let reason = format!("removed {when}: {fault}");
        self.dismiss(&reason);
        self.departure = Some(Departure { status: fault.status, reason, eliminator: None });
        self.evidence_mut().removal = Some(fault);
        self.evidence_mut().removal_time = when.to_owned();
    }

    /// Dismisses a bot that the rules have put out.
    pub fn eliminate(&mut self, when: &str, cause: &str) {
        let reason = format!("eliminated {when}: {cause}");
        self.dismiss(&reason);
        self.note_elimination(reason, None);
    }

    /// Notes that the rules have put out a bot that stays to hear of it. The reason follows "was ".
    pub fn note_elimination(&mut self, reason: String, eliminator: Option<usize>) {
        self.departure.get_or_insert(Departure { status: Status::Eliminated, reason, eliminator });
    }

    /// Adds who has eliminated it to the reason, once all seats' names are settled.
    pub(crate) fn name_eliminator(&mut self, names: &[String]) {
        if let Some(departure) = &mut self.departure
            && let Some(seat) = departure.eliminator.take()
        {
            departure.reason += &format!(" by {}", names[seat]);
        }
    }

    /// Whether it has been removed or eliminated.
    pub fn is_out(&self) -> bool {
        self.departure.is_some()
    }

    pub fn is_dismissed(&self) -> bool {
        matches!(self.link, Link::Closed)
    }

    /// Sends the final message and stops the bot, in the background so that the match goes on.
    pub fn dismiss(&mut self, reason: &str) {
        if self.is_dismissed() {
            return;
        }
        self.begin_input(self.note_taker.input + 1);
        // The lease ends before the final message, on which a bot may join again at once.
        self.lease = None;
        let link = mem::replace(&mut self.link, Link::Closed);
        if let Link::Tunnel(tunnel) = &link {
            tunnel.pass_on(TunnelCall::Dismiss(reason.to_owned()));
        }
        let wire = self.config.wire;
        let reason = match &self.notice {
            Some(notice) => &format!("{reason}. {notice}"),
            None => reason,
        };
        let final_message = wire.final_message.map(|message| message.request(reason));
        let notes = &mut self.note_taker.notes;
        if notes.transport.is_some() {
            notes.final_message = final_message.as_ref().map(|request| request.body.clone());
        }
        let mode = self.shutdown_mode();
        let bot = LeavingBot { link, process: self.process.take(), timer: self.timer.for_exit() };
        let shutdown = shut_down(bot, final_message, wire.connect, mode);
        self.shutdown = Some(tokio::task::spawn_local(shutdown));
    }

    fn shutdown_mode(&self) -> ShutdownMode {
        if !self.config.is_check {
            ShutdownMode::Match
        } else if self.note_taker.errors == 0 {
            ShutdownMode::Check { slowest_reply: self.note_taker.slowest_reply() }
        } else {
            ShutdownMode::FailedCheck
        }
    }

    /// Waits until a dismissed bot is gone. The notes start afresh, for a bot that plays on.
    pub async fn report(&mut self, name: String) -> SeatReport {
        let mut log = self.log.take_entries();
        let notes = &mut self.note_taker.notes;
        if let Some(shutdown) = self.shutdown.take() {
            let seen = shutdown.await.expect("shutting a bot down does not panic");
            log.extend(seen.log);
            let left_over = excerpt(seen.stdio.last_output.as_bytes());
            notes.left_over = (!left_over.is_empty()).then_some(left_over);
            notes.was_killed = seen.was_killed;
            notes.evidence.exit_status = seen.exit_status;
            notes.evidence.final_message_symptom = seen.final_message_symptom;
            notes.evidence.stdio = seen.stdio;
        }
        if let Some(process) = &self.process {
            log.extend(process.take_log());
        }
        let registrations = self.registrations.borrow().clone();
        notes.registrations = registrations.accepted;
        notes.evidence.rejection = registrations.last_rejection;
        notes.remark = self.remark.take();

        let departure = self.departure.take();
        let status = departure.as_ref().map_or(Status::Finished, |departure| departure.status);
        let errors = self.note_taker.errors;
        let notes = self.note_taker.take(log);
        let detail = describe_result(&name, departure, errors, &notes);
        SeatReport { name, status, detail, errors, notes }
    }
}

/// The sentences in a result that say what became of a bot, if there is anything to say.
fn describe_result(
    name: &str,
    departure: Option<Departure>,
    errors: u32,
    notes: &SeatNotes,
) -> Option<String> {
    let was_removed = departure.as_ref().is_some_and(|departure| departure.status.is_fault());
    let mut clauses = Vec::new();
    if let Some(departure) = departure {
        clauses.push(format!("was {}", departure.reason));
    }
    // A removal's reason is the error that matters.
    if !was_removed && let Some(first) = notes.reply_errors.first() {
        let errors = counted(errors as usize, "error");
        clauses.push(format!("made {errors}, the first in {}", first.problem));
    }
    clauses.extend(notes.remark.clone());
    (!clauses.is_empty()).then(|| format!("{name} {}", clauses.join(". It ")))
}
