//! One process around the arena, with its seat and its turn in a time slice.

use std::borrow::BorrowMut;
use std::time::Instant;

use botyard_aos::{
    Content, Id, Message, Outgoing, VmInput, VmOutput, VmOutputs, missing_module, warning_line,
};
use botyard_core::text::{printable, without_colours};
use botyard_core::{Fault, Status, Symptom};
use botyard_referee::{MatchError, Seat};

use super::mailbox::Mailbox;
use super::round_notes::{note_round, when};
use super::runtime::Runtime;
use super::send_monitor::SendMonitor;
use crate::rules::{ARENA, STAKE, Sent, TimeSlice, World};

/// One process around the arena. A persistent arena owns its seat, and a single match borrows it.
pub struct Participant<S> {
    pub id: Id,
    pub seat: S,
    /// Where its messages wait, if it is remote: one that its owner runs, and types for.
    pub mailbox: Option<Mailbox>,
    /// Whether Botyard types what its owner would: its stake, and a `Tick` when a round starts.
    pub is_typed_for: bool,
    runtime: Runtime,
    monitor: SendMonitor,
    /// The messages that Botyard is about to type for it, as its owner would.
    to_type: Vec<Outgoing>,
    /// The messages up to this number were sent before a remote process started.
    last_stale_message: u64,
    /// When the latest round started in which it had a seat.
    round_started: Option<u64>,
    /// Whether its seat has the notes on how that round went.
    is_round_noted: bool,
    /// The number of the input during which its code first failed.
    first_failed_input: Option<u32>,
}

/// A participant's turn in one time slice.
struct SliceTurn<'a> {
    world: &'a World,
    /// The index of the participant's account in the roster.
    account: usize,
    input_number: u32,
}

impl SliceTurn<'_> {
    fn address(&self, at: u64, message: Outgoing) -> Sent {
        let to = self.world.address(&message.target);
        Sent { at, sender: self.account, to, content: message.content }
    }
}

impl<S: BorrowMut<Seat>> Participant<S> {
    /// A bot that Botyard runs, and for which it types what an owner would.
    pub fn local(id: Id, seat: S) -> Self {
        Self {
            id,
            seat,
            mailbox: None,
            is_typed_for: true,
            runtime: Runtime::Unstarted,
            monitor: SendMonitor::default(),
            to_type: Vec::new(),
            last_stale_message: 0,
            round_started: None,
            is_round_noted: false,
            first_failed_input: None,
        }
    }

    /// A process that its owner runs, and that is reached through a mailbox.
    pub fn remote(id: Id, seat: S, mailbox: Mailbox) -> Self {
        let mailbox = Some(mailbox);
        Self { mailbox, is_typed_for: false, runtime: Runtime::None, ..Self::local(id, seat) }
    }

    pub fn is_remote(&self) -> bool {
        self.mailbox.is_some()
    }

    fn seat(&mut self) -> &mut Seat {
        self.seat.borrow_mut()
    }

    /// Registers for the next round, asks for tokens, and pays the stake.
    pub fn enter_round(&mut self) {
        let stake = Content::action("Transfer").with("Recipient", ARENA).with("Quantity", STAKE);
        for content in [Content::action("Register"), Content::action("RequestTokens"), stake] {
            self.to_type.push(Outgoing { target: ARENA.to_string(), content });
        }
    }

    /// Sends it the message that sets a bot's loop going.
    pub fn type_tick(&mut self) {
        let content = Content::action("Tick");
        self.to_type.push(Outgoing { target: self.id.to_string(), content });
    }

    /// Drops the messages to and from the program that had its id before, which would mislead it.
    pub fn start_afresh(&mut self, world: &World) {
        self.last_stale_message = world.last_message_number();
        // Typed messages pass every limit, so joining again and again must not add them up.
        self.to_type.clear();
        if let Some(mailbox) = &self.mailbox {
            mailbox.take_delivered();
            mailbox.take_posted();
        }
    }

    /// Forgets what it has sent, so that its limits start again.
    pub fn reset_monitor(&mut self) {
        self.monitor = SendMonitor::default();
    }

    /// Whether it needs a turn in a slice that brings it this mail.
    pub fn has_work(&self, mail: &[Message]) -> bool {
        let has_posted = self.mailbox.as_ref().is_some_and(Mailbox::has_posted);
        let has_messages = has_posted || !mail.is_empty() || !self.to_type.is_empty();
        has_messages && !self.seat.borrow().is_dismissed()
    }

    /// Hands it its mail, and gives its part of the time slice. An error is never the bot's fault.
    pub async fn take_turn(
        &mut self,
        world: &World,
        mail: Vec<Message>,
        input_number: u32,
    ) -> Result<TimeSlice, MatchError> {
        let mut part = TimeSlice::default();
        let Some(account) = world.roster().index_of(self.id) else { return Ok(part) };
        let turn = SliceTurn { world, account, input_number };
        // A remote process printed this after the messages of the slice before.
        if let Some(mailbox) = &self.mailbox {
            let printed = mailbox.take_log();
            self.seat().log(&without_colours(&printed));
        }
        self.seat().begin_input(input_number);
        // The stake goes first and past the limits, so that no flood of the bot's own can lose it.
        for message in self.to_type.drain(..) {
            part.typed.push(turn.address(world.now(), message));
        }
        let mut fault = None;
        if matches!(self.runtime, Runtime::Unstarted) {
            fault = self.load(&turn, &mut part.typed).await?;
        }

        let asked = Instant::now();
        let has_mail = !mail.is_empty();
        if let Some(mailbox) = &self.mailbox {
            for message in mail {
                if message.number > self.last_stale_message {
                    mailbox.deliver(message);
                }
            }
            let posted = mailbox.take_posted();
            self.send(&turn, world.now(), posted, &mut part.sent);
        } else if fault.is_none() {
            fault = self.handle_mail(&turn, mail, &mut part.sent).await?;
        }
        if has_mail {
            self.seat().note_reply_time(asked.elapsed());
        }
        if let Some(fault) = fault {
            self.remove(world, fault);
            part.left.push(self.id);
        }
        Ok(part)
    }

    /// Starts its runtime and loads its code. Gives the fault for which it has to go, if any.
    async fn load(
        &mut self,
        turn: &SliceTurn<'_>,
        typed: &mut Vec<Sent>,
    ) -> Result<Option<Fault>, MatchError> {
        let now = turn.world.now();
        let seat = self.seat.borrow_mut();
        let code = self.runtime.start(self.id, seat, now).await?;
        let VmOutputs { mut outputs, mut fault } = self.runtime.handle(seat, &code).await?;
        let output = outputs.pop().unwrap_or_default();
        self.note_prints(&output);
        if let Some(error) = &output.error {
            let error = printable(error);
            self.note_error(turn, "loading", &error);
            fault.get_or_insert(Fault::new(Status::Invalid, format!("it did not load: {error}")));
        }
        if fault.is_none() {
            self.send(turn, now, output.sent, typed);
        }
        Ok(fault)
    }

    /// Runs its handlers. Gives the fault for which it has to go, if any.
    async fn handle_mail(
        &mut self,
        turn: &SliceTurn<'_>,
        mail: Vec<Message>,
        sent: &mut Vec<Sent>,
    ) -> Result<Option<Fault>, MatchError> {
        let inputs = Vec::from_iter(mail.into_iter().map(VmInput::Message));
        let handled = self.runtime.handle(self.seat.borrow_mut(), &inputs).await?;
        for (input, output) in inputs.iter().zip(handled.outputs) {
            self.note_prints(&output);
            if let Some(error) = &output.error
                && let VmInput::Message(message) = input
            {
                self.note_handler_error(turn, message, &printable(error));
            }
            self.send(turn, input.at(), output.sent, sent);
        }
        Ok(handled.fault)
    }

    /// Adds to `admitted` the messages that the network takes.
    fn send(
        &mut self,
        turn: &SliceTurn,
        at: u64,
        messages: Vec<Outgoing>,
        admitted: &mut Vec<Sent>,
    ) {
        for message in messages {
            let sent = turn.address(at, message);
            match self.monitor.admit(turn.world, &sent) {
                Ok(()) => admitted.push(sent),
                Err(limit) => {
                    if let Some(warning) = self.monitor.warning(at, &sent.content, limit) {
                        self.warn(at, warning);
                    }
                }
            }
        }
    }

    fn warn(&mut self, at: u64, warning: String) {
        let line = warning_line(&warning);
        self.seat().log(&format!("{line}\n"));
        self.seat().evidence_mut().first_warning.get_or_insert(warning);
        if let Some(mailbox) = &self.mailbox {
            mailbox.notify(self.id, at, &line);
        }
    }

    fn note_prints(&mut self, output: &VmOutput) {
        self.seat().log(&without_colours(&output.printed));
        if let Some(warning) = &output.first_warning {
            self.seat().evidence_mut().first_warning.get_or_insert_with(|| warning.clone());
        }
    }

    fn note_handler_error(&mut self, turn: &SliceTurn, message: &Message, error: &str) {
        let action = message.content.describe();
        let place = format!("its handler for {action} {}", when(turn.world, message.at));
        let problem = format!("{place}: {error}");
        self.seat().log(&format!("error in {problem}\n"));
        // Few bots expect to be missing from the state, and by then it no longer matters.
        if !self.seat().is_out() && turn.world.round().ended.is_none() {
            self.monitor.note_error(message.at, problem);
            self.note_error(turn, &place, error);
        }
    }

    /// Counts an error. `place` says where and when it came, and `error` is Lua's own text.
    fn note_error(&mut self, turn: &SliceTurn, place: &str, error: &str) {
        self.seat().note_error(&place, error.to_owned(), None, Symptom::HandlerError);
        // A check shows the errors of one input, which is the first that had any.
        let first_failed_input = *self.first_failed_input.get_or_insert(turn.input_number);
        let evidence = self.seat().evidence_mut();
        if turn.input_number == first_failed_input && evidence.missing_module.is_none() {
            evidence.missing_module = missing_module(error).map(str::to_owned);
        }
    }

    fn remove(&mut self, world: &World, mut fault: Fault) {
        fault.cause = printable(&fault.cause).into_owned();
        self.seat().log(&format!("removed: {fault}\n"));
        self.seat().remove(&when(world, world.now()), fault);
        self.runtime = Runtime::None;
    }

    /// Types a `Tick` for it when its round starts, and takes notes when the round is over for it.
    pub fn follow_round(&mut self, world: &World) {
        let round = world.round();
        let Some(started) = round.started else { return };
        let Some(seat_number) = round.seat_of(self.id) else { return };
        if self.round_started != Some(started) {
            self.round_started = Some(started);
            self.is_round_noted = false;
            if self.is_typed_for {
                self.type_tick();
            }
        }
        let fighter = &round.fighters[seat_number];
        if !self.is_round_noted
            && let Some(ended) = fighter.out_at.or(round.ended)
        {
            self.is_round_noted = true;
            note_round(self.seat.borrow_mut(), world, fighter, &self.monitor, ended);
        }
    }

    /// Whether it is out and has been told so, which in a single match means that it leaves.
    pub fn is_done(&self, world: &World) -> bool {
        let round = world.round();
        let Some(seat_number) = round.seat_of(self.id) else { return false };
        let Some(out_at) = round.fighters[seat_number].out_at else { return false };
        let has_been_told = world.now() > out_at + world.settings().timing().slowest();
        has_been_told && world.roster().account(self.id).is_some_and(|account| !account.is_gone)
    }
}
