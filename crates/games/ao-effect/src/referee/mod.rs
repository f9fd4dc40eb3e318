//! The referee: hands each process the messages of a beat, and records what they send.

mod conduct;
mod mailbox;
mod member;
mod mind;
mod script;

use std::borrow::BorrowMut;

use botyard_aos::{Id, Message, Outgoing};
use botyard_core::{Fault, IllegalInput, Recorder, Rules};
use botyard_referee::{
    AskRules, Exchange, Forgives, MatchError, RecordedRequest, Referee, ReplayFeed, Request, Seat,
};
use futures_util::TryStreamExt;
use futures_util::stream::FuturesOrdered;
pub use mailbox::Mailbox;
pub use member::Member;
pub use mind::birth;
pub use script::FieldScript;
use serde_json::Value;

use crate::Settings;
use crate::rules::{ARENA, Awaited, Beat, Input, Sent, World};

/// A world that is played on, recorded or not.
pub trait Stage {
    fn world(&self) -> &World;

    fn play(&mut self, input: &Input) -> Result<(), IllegalInput>;

    /// How many inputs it has recorded.
    fn inputs(&self) -> u32;
}

impl Stage for Recorder<World> {
    fn world(&self) -> &World {
        self.state()
    }

    fn play(&mut self, input: &Input) -> Result<(), IllegalInput> {
        Recorder::play(self, input)
    }

    fn inputs(&self) -> u32 {
        Recorder::inputs(self)
    }
}

/// Everyone around the arena.
pub struct Company<S> {
    pub members: Vec<Member<S>>,
    pub script: Option<FieldScript>,
}

impl<S: BorrowMut<Seat>> Company<S> {
    /// `beat` has its end, and who joins or leaves for other reasons than a fault.
    pub async fn play_beat(
        &mut self,
        stage: &mut dyn Stage,
        mut beat: Beat,
    ) -> Result<(), MatchError> {
        let world = stage.world();
        let input = stage.inputs() + 1;
        let mut mail = vec![Vec::new(); self.members.len()];
        for message in world.due(beat.until) {
            let member = self.members.iter().position(|member| member.id == message.to);
            member.into_iter().for_each(|member| mail[member].push(message.clone()));
        }
        let busy = self.members.iter_mut().zip(mail).filter(|(it, mail)| it.has_work(mail));
        let turns =
            FuturesOrdered::from_iter(busy.map(|(it, mail)| it.take_turn(world, mail, input)));
        for part in turns.try_collect::<Vec<_>>().await? {
            beat.typed.extend(part.typed);
            beat.sent.extend(part.sent);
            beat.left.extend(part.left);
        }
        stage.play(&Input::Beat(beat))?;
        self.run_script(stage).await
    }

    pub async fn run_script(&mut self, stage: &mut dyn Stage) -> Result<(), MatchError> {
        while let (Some(Awaited::Script(call)), Some(script)) =
            (stage.world().awaited(), &mut self.script)
        {
            let effects = script.answer(stage.world(), call).await?;
            stage.play(&Input::Script(effects))?;
        }
        self.members.iter_mut().for_each(|member| member.follow(stage.world()));
        Ok(())
    }

    /// Whether something is about to be sent that no message in flight has caused.
    fn has_typing(&self) -> bool {
        self.members.iter().any(|member| member.has_work(&[]))
    }
}

/// The game's own loop, which runs on a virtual clock.
pub struct EventLoop;

impl Referee for EventLoop {
    type Rules = World;

    fn ask_rules(settings: &Settings) -> AskRules {
        AskRules {
            forgives: Forgives::Lateness,
            turn_name: "message",
            failed_start: Some("it did not start"),
            ..AskRules::new(settings.timeout.0, settings.startup.0)
        }
    }

    async fn run(recorder: &mut Recorder<World>, seats: &mut [Seat]) -> Result<(), MatchError> {
        referee(recorder, seats).await
    }

    fn asks(world: &World, input: &Input, seat: usize) -> bool {
        let id = world.round().fighters[seat].id;
        matches!(input, Input::Beat(beat) if mail_for(world, beat, id).next().is_some())
    }

    fn exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
        rebuild_exchange(world, input, seat)
    }

    async fn rerun(
        seat: &mut Seat,
        feed: &mut ReplayFeed<'_, World>,
    ) -> Result<Option<Fault>, MatchError> {
        rerun(seat, feed).await
    }
}

/// The messages that a process is handed in a beat.
fn mail_for<'a>(world: &'a World, beat: &Beat, id: Id) -> impl Iterator<Item = &'a Message> {
    world.due(beat.until).filter(move |message| message.to == id)
}

async fn referee(game: &mut Recorder<World>, seats: &mut [Seat]) -> Result<(), MatchError> {
    let script = FieldScript::start(&game.setup().settings, game.setup().seed).await?;
    let ids = game.state().round().fighters.iter().map(|fighter| fighter.id);
    let members = ids.zip(seats).map(|(id, seat)| Member::of_the_house(id, seat)).collect();
    let mut company = Company { members, script };
    company.members.iter_mut().for_each(Member::enter);
    while game.state().end().is_none() {
        let world = game.state();
        let soonest = world.now() + world.settings().timing().quickest();
        let until = if company.has_typing() { soonest } else { world.horizon() };
        let left = company.members.iter().filter_map(|it| it.leave_if_done(world)).collect();
        company.play_beat(game, Beat { until, left, ..Beat::default() }).await?;
        // Built-in bots never wait, and the match must still notice when it is stopped.
        if game.inputs().is_multiple_of(64) {
            tokio::task::yield_now().await;
        }
    }
    Ok(())
}

async fn rerun(
    seat: &mut Seat,
    feed: &mut ReplayFeed<'_, World>,
) -> Result<Option<Fault>, MatchError> {
    let number = feed.seat;
    let mut member = Member::of_the_house(ARENA, seat);
    while let Some(RecordedRequest { state: world, input, input_number, .. }) = feed.next_request()
    {
        let Input::Beat(beat) = input else { break };
        member.id = world.round().fighters[number].id;
        member.seat.label_log(&world.time_of_day(world.now()));
        let mail = mail_for(world, beat, member.id).cloned().collect();
        let part = member.take_turn(world, mail, input_number).await?;
        if member.seat.is_dismissed() {
            let report = member.seat.report("it".to_owned()).await;
            return Ok(Some(Fault::new(report.status, report.detail.unwrap_or_default())));
        }
        let answered = Input::Beat(Beat { until: beat.until, ..part });
        let answer = rebuild_exchange(world, &answered, number).and_then(|exchange| exchange.reply);
        feed.record_reply("", answer);
    }
    Ok(None)
}

/// A line for each message of the beat, and one with all that the seat sent in answer.
fn rebuild_exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
    let (Input::Beat(beat), id) = (input, world.round().fighters.get(seat)?.id) else {
        return None;
    };
    let mail = Vec::from_iter(mail_for(world, beat, id));
    let own = beat.sent.iter().filter(|sent| Some(sent.1) == world.lobby().index_of(id));
    let sent = own.filter_map(|Sent(_, _, to, content)| {
        Some(Outgoing { target: world.id_of(to)?.to_string(), content: content.clone() }.to_json())
    });
    Some(Exchange {
        step: world.steps(),
        title: world.time_of_day(mail.first()?.at),
        request: Request::new(
            Vec::from_iter(mail.iter().map(|message| message.to_json())).join("\n"),
        ),
        reply: Some(Value::from_iter(sent).to_string()),
    })
}
