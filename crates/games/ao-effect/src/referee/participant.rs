//! One process around the arena, with its seat and the referee's notes on it.

use std::borrow::BorrowMut;
use std::time::{Duration, Instant};

use botyard_aos::{Content, Id, Message, Outgoing, VmInput, VmOutput, VmOutputs};
use botyard_core::text::{printable, without_colours};
use botyard_core::{Fault, Status, Symptom};
use botyard_referee::{Link, MatchError, Seat};

use super::conduct::Conduct;
use super::mailbox::Mailbox;
use super::mind::Mind;
use crate::rules::{ARENA, Addressee, Beat, STAKE, Sent, World};

pub struct Member<S> {
    pub id: Id,
    pub seat: S,
    /// Botyard types for it what its owner would.
    pub is_of_the_house: bool,
    /// Where its messages wait, if it runs somewhere else.
    pub mailbox: Option<Mailbox>,
    mind: Mind,
    conduct: Conduct,
    to_type: Vec<Outgoing>,
    /// When the latest round began that it was told of, and whether its part in it has been judged.
    round: Option<(u64, bool)>,
}

impl<S: BorrowMut<Seat>> Member<S> {
    pub fn of_the_house(id: Id, seat: S) -> Self {
        let (mind, conduct) = (Mind::Unstarted, Conduct::default());
        Self {
            id,
            seat,
            is_of_the_house: true,
            mailbox: None,
            mind,
            conduct,
            to_type: Vec::new(),
            round: None,
        }
    }

    pub fn guest(id: Id, seat: S, mailbox: Mailbox) -> Self {
        Self {
            is_of_the_house: false,
            mailbox: Some(mailbox),
            mind: Mind::Gone,
            ..Self::of_the_house(id, seat)
        }
    }

    fn seat(&mut self) -> &mut Seat {
        self.seat.borrow_mut()
    }

    /// Registers, funds and pays.
    pub fn enter(&mut self) {
        let stake = Content::action("Transfer").with("Recipient", ARENA).with("Quantity", STAKE);
        let calls = [Content::action("Register"), Content::action("RequestTokens"), stake];
        self.to_type.extend(calls.map(|content| Outgoing { target: ARENA.to_string(), content }));
    }

    /// Its allowances and its record start again.
    pub fn start_afresh(&mut self) {
        self.conduct = Conduct::default();
    }

    pub fn has_work(&self, mail: &[Message]) -> bool {
        let has_posted = self.mailbox.as_ref().is_some_and(Mailbox::has_posted);
        !self.seat.borrow().is_dismissed()
            && (has_posted || !mail.is_empty() || !self.to_type.is_empty())
    }

    /// Gives its part of the beat. It fails only for this machine's own reasons.
    pub async fn take_turn(
        &mut self,
        world: &World,
        mail: Vec<Message>,
        input: u32,
    ) -> Result<Beat, MatchError> {
        let mut part = Beat::default();
        let Some(index) = world.lobby().index_of(self.id) else { return Ok(part) };
        // A guest printed this after the messages of the beat before.
        if let Some(mailbox) = &self.mailbox {
            let printed = mailbox.take_log();
            self.seat().log(&without_colours(&printed));
        }
        self.seat().begin_input(input);
        let loaded = self.load(world).await?;
        // The stake goes first and past the limits, so that no flood of the bot's own can lose it.
        let typed = std::mem::take(&mut self.to_type).into_iter();
        part.typed.extend(
            typed.map(|it| Sent(world.now(), index, world.address(&it.target), it.content)),
        );
        let (asked, has_mail) = (Instant::now(), !mail.is_empty());
        let fault = match (loaded, &self.mailbox) {
            (Err(fault), _) => Some(fault),
            (Ok(_), Some(mailbox)) => {
                mail.into_iter().for_each(|message| mailbox.deliver(message));
                part.sent = self.send(world, index, world.now(), mailbox.take_posted());
                None
            }
            (Ok(sent_on_loading), _) => {
                part.typed.extend(self.send(world, index, world.now(), sent_on_loading));
                self.react(world, index, mail, &mut part.sent).await?
            }
        };
        if has_mail {
            self.seat().note_reply_time(asked.elapsed());
        }
        if let Some(fault) = fault {
            let cause = printable(&fault.cause).into_owned();
            let fault = Fault { cause, ..fault };
            self.seat().log(&format!("removed: {fault}\n"));
            self.seat().remove(&when(world, world.now()), fault);
            (self.mind, part.left) = (Mind::Gone, vec![self.id]);
        }
        Ok(part)
    }

    /// Gives what it sent while loading.
    async fn load(&mut self, world: &World) -> Result<Result<Vec<Outgoing>, Fault>, MatchError> {
        if !matches!(self.mind, Mind::Unstarted) {
            return Ok(Ok(Vec::new()));
        }
        let seat = self.seat.borrow_mut();
        let load = Vec::from_iter(self.mind.start(self.id, seat, world.now()).await?);
        let VmOutputs { mut each, fault } = self.mind.react(seat, &load).await?;
        let VmOutput { sent, printed, error } = each.pop().unwrap_or_default();
        seat.log(&without_colours(&printed));
        if let Some(error) = &error {
            seat.note_error(format!("loading: {}", printable(error)), None, Symptom::HandlerError);
        }
        let broken =
            error.map(|error| Fault::new(Status::Invalid, format!("it did not load: {error}")));
        Ok(fault.or(broken).map_or(Ok(sent), Err))
    }

    async fn react(
        &mut self,
        world: &World,
        index: usize,
        mail: Vec<Message>,
        all_sent: &mut Vec<Sent>,
    ) -> Result<Option<Fault>, MatchError> {
        let stimuli = Vec::from_iter(mail.into_iter().map(VmInput::Message));
        let VmOutputs { each, fault } = self.mind.react(self.seat.borrow_mut(), &stimuli).await?;
        for (stimulus, VmOutput { sent, printed, error }) in stimuli.iter().zip(each) {
            self.seat().log(&without_colours(&printed));
            if let Some(error) = error {
                self.note_error(world, stimulus, &error);
            }
            all_sent.extend(self.send(world, index, stimulus.at(), sent));
        }
        Ok(fault)
    }

    fn note_error(&mut self, world: &World, stimulus: &VmInput, error: &str) {
        let VmInput::Message(message) = stimulus else { return };
        let (action, error) = (message.content.describe(), printable(error));
        let problem = format!("its handler for {action} {}: {error}", when(world, stimulus.at()));
        self.seat().log(&format!("error in {problem}\n"));
        // Few bots expect to be missing from the state, and by then it no longer matters.
        if !self.seat().is_out() && world.round().ended.is_none() {
            self.conduct.note_error(stimulus.at(), &problem);
            self.seat().note_error(problem, None, Symptom::HandlerError);
        }
    }

    fn send(&mut self, world: &World, index: usize, at: u64, messages: Vec<Outgoing>) -> Vec<Sent> {
        let mut sent = Vec::with_capacity(messages.len());
        for Outgoing { target, content } in messages {
            let to = world.address(&target);
            match self.conduct.admit(world, at, &to, to == Addressee::Account(index), &content) {
                Ok(()) => sent.push(Sent(at, index, to, content)),
                Err(warning) => warning.into_iter().for_each(|line| self.warn(at, &line)),
            }
        }
        sent
    }

    fn warn(&mut self, at: u64, line: &str) {
        self.seat().log(&format!("{line}\n"));
        if let Some(mailbox) = &self.mailbox {
            mailbox.notify(self.id, at, line);
        }
    }

    /// Takes note of what has become of it in the round.
    pub fn follow(&mut self, world: &World) {
        let round = world.round();
        let (Some(started), Some(seat)) = (round.started, round.seat_of(self.id)) else { return };
        if self.round.is_none_or(|(known, _)| known != started) {
            self.round = Some((started, false));
            let tick = Outgoing { target: self.id.to_string(), content: Content::action("Tick") };
            self.to_type.extend(self.is_of_the_house.then_some(tick));
        }
        let fighter = &round.fighters[seat];
        let Some(ended) =
            fighter.out_at.or(round.ended).filter(|_| self.round == Some((started, false)))
        else {
            return;
        };
        self.round = Some((started, true));
        self.seat().evidence_mut().has_acted = self.conduct.has_acted();
        self.seat().evidence_mut().actions = fighter.actions.clone();
        self.seat().evidence_mut().time_in_play =
            Duration::from_millis(ended.saturating_sub(started));
        if !matches!(self.seat().link, Link::BuiltIn(_) | Link::Closed) {
            let (idleness, remark) = self.conduct.idleness(world, ended).unzip();
            self.seat().evidence_mut().idleness = idleness;
            self.seat().remark = remark;
        }
        if fighter.out_at.is_some() {
            let killer = fighter.killer.and_then(|id| round.seat_of(id));
            let by = killer.map_or("the arena".to_owned(), |seat| format!("seat {seat}"));
            self.seat().note_elimination(format!("eliminated {} by {by}", when(world, ended)));
        }
    }

    /// In a single match, one that is out leaves once it has heard so.
    pub fn leave_if_done(&self, world: &World) -> Option<Id> {
        let out_at = world.round().fighters[world.round().seat_of(self.id)?].out_at?;
        let has_heard = world.now() > out_at + world.settings().timing().slowest();
        let account = world.lobby().account(self.id)?;
        (has_heard && !account.is_gone).then_some(self.id)
    }
}

fn when(world: &World, at: u64) -> String {
    let is_waiting = world.round().started.is_none_or(|started| at < started);
    format!("{} {}", if is_waiting { "during" } else { "at" }, world.time_of_day(at))
}
