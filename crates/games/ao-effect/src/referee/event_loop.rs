//! The loop of a single match, and the same exchanges rebuilt from its replay.

use botyard_aos::{Message, Outgoing};
use botyard_core::{Fault, Recorder, Rules};
use botyard_referee::{
    Exchange, Forgives, MatchError, PackedExchange, RecordedRequest, Referee, ReplayFeed,
    ReplyLimits, Request, Seat, TextTable,
};
use serde_json::Value;

use super::packed_mail::pack_mail;
use super::{ArenaScript, Participant, Participants};
use crate::rules::{ARENA, Input, TimeSlice, World};
use crate::settings::Settings;

/// Built-in bots never wait, so the loop yields this often to notice that it has been stopped.
const INPUTS_PER_YIELD: u32 = 64;

/// The game's own loop, which runs on a virtual clock.
pub struct EventLoop;

impl Referee for EventLoop {
    type Rules = World;

    fn reply_limits(settings: &Settings) -> ReplyLimits {
        ReplyLimits {
            forgives: Forgives::Lateness,
            turn_name: "message",
            first_miss_reason: Some("it did not start"),
            ..ReplyLimits::new(settings.timeout.0, settings.startup.0)
        }
    }

    async fn run(recorder: &mut Recorder<World>, seats: &mut [Seat]) -> Result<(), MatchError> {
        let setup = recorder.setup();
        let script = ArenaScript::start(&setup.settings, setup.seed).await?;
        let mut participants = Participants { list: Vec::new(), script };
        for (fighter, seat) in recorder.state().round().fighters.iter().zip(seats) {
            let mut participant = Participant::local(fighter.id, seat);
            participant.enter_round();
            participants.list.push(participant);
        }
        while recorder.state().end().is_none() {
            let slice = next_slice(recorder.state(), &participants);
            participants.play_slice(recorder, slice).await?;
            if recorder.input_count().is_multiple_of(INPUTS_PER_YIELD) {
                tokio::task::yield_now().await;
            }
        }
        Ok(())
    }

    fn asks(world: &World, input: &Input, seat: usize) -> bool {
        let Input::TimeSlice(slice) = input else { return false };
        let id = world.round().fighters[seat].id;
        world.mail_for([id], slice.until).next().is_some()
    }

    /// The request has a line for each message that the seat got in the slice.
    fn exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
        let (mut exchange, mail) = exchange_and_mail(world, input, seat)?;
        let lines = Vec::from_iter(mail.iter().map(|message| message.to_json()));
        exchange.request.body = lines.join("\n");
        Some(exchange)
    }

    fn packed_exchange(
        world: &World,
        input: &Input,
        seat: usize,
        texts: &mut TextTable,
    ) -> Option<PackedExchange> {
        let (exchange, mail) = exchange_and_mail(world, input, seat)?;
        Some(PackedExchange { exchange, packed_request: Some(pack_mail(&mail, texts)) })
    }

    async fn rerun(
        seat: &mut Seat,
        feed: &mut ReplayFeed<'_, World>,
    ) -> Result<Option<Fault>, MatchError> {
        let seat_number = feed.seat;
        // The real id is known only once a round of a persistent arena has been resumed.
        let mut participant = Participant::local(ARENA, seat);
        while let Some(RecordedRequest { state: world, input, input_number, .. }) =
            feed.next_request()
        {
            let Input::TimeSlice(slice) = input else { break };
            let id = world.round().fighters[seat_number].id;
            participant.id = id;
            participant.seat.label_log(&world.describe_time(world.now()));
            let mail = world.mail_for([id], slice.until).map(|(_, message)| message.clone());
            let part = participant.take_turn(world, mail.collect(), input_number).await?;
            if participant.seat.is_dismissed() {
                let report = participant.seat.report("it".to_owned()).await;
                return Ok(Some(Fault::new(report.status, report.detail.unwrap_or_default())));
            }
            let reply = reply_of(world, &part, world.roster().index_of(id));
            feed.record_reply("", Some(reply));
        }
        Ok(None)
    }
}

/// A seat's exchange with an empty request, and the messages that make up that request.
fn exchange_and_mail<'a>(
    world: &'a World,
    input: &Input,
    seat: usize,
) -> Option<(Exchange, Vec<&'a Message>)> {
    let Input::TimeSlice(slice) = input else { return None };
    let id = world.round().fighters.get(seat)?.id;
    let mail = Vec::from_iter(world.mail_for([id], slice.until).map(|(_, message)| message));
    let exchange = Exchange {
        step: world.steps(),
        title: world.describe_time(mail.first()?.at),
        request: Request::new(String::new()),
        reply: Some(reply_of(world, slice, world.roster().index_of(id))),
    };
    Some((exchange, mail))
}

/// The next time slice, before the processes have sent anything in it.
fn next_slice(world: &World, participants: &Participants<&mut Seat>) -> TimeSlice {
    let until = if participants.has_unsent() {
        world.now() + world.settings().timing().quickest()
    } else {
        world.latest_slice_end()
    };
    let leaving = participants.list.iter().filter(|participant| participant.is_done(world));
    let left = leaving.map(|participant| participant.id).collect();
    TimeSlice { until, left, ..TimeSlice::default() }
}

/// All that an account sent in answer to its messages in a slice, as a JSON list.
fn reply_of(world: &World, slice: &TimeSlice, account: Option<usize>) -> String {
    let mut messages = Vec::new();
    for sent in &slice.sent {
        if Some(sent.sender) == account
            && let Some(target) = world.id_of(&sent.to)
        {
            let message = Outgoing { target: target.to_string(), content: sent.content.clone() };
            messages.push(message.to_json());
        }
    }
    Value::Array(messages).to_string()
}
