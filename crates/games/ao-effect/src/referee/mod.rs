//! The referee: hands each process the messages of a beat, and records what they send.

mod conduct;
mod mailbox;
mod member;
mod mind;
mod script;

use std::borrow::BorrowMut;

use botyard_aos::Outgoing;
use botyard_core::{IllegalInput, Recorder, Rules};
use botyard_link::Clock;
use botyard_referee::{Exchange, ReplayFeed, Seat};
use futures_util::TryStreamExt;
use futures_util::stream::FuturesOrdered;
use serde_json::Value;

use crate::AoEffect;
use crate::rules::{ARENA, Awaited, Beat, Input, Sent, World};
pub use mailbox::Mailbox;
pub use member::Member;
pub use mind::birth;
pub use script::FieldScript;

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
    pub clock: Clock,
}

impl<S: BorrowMut<Seat<AoEffect>>> Company<S> {
    /// `beat` has its end, and who joins or leaves for other reasons than a fault.
    pub async fn play_beat(&mut self, stage: &mut dyn Stage, mut beat: Beat) -> anyhow::Result<()> {
        let (world, input, clock) = (stage.world(), stage.inputs() + 1, self.clock);
        let mut mail = vec![Vec::new(); self.members.len()];
        for message in world.due(beat.until) {
            let member = self.members.iter().position(|member| member.id == message.to);
            member.into_iter().for_each(|member| mail[member].push(message.clone()));
        }
        let busy = self.members.iter_mut().zip(mail).filter(|(it, mail)| it.has_work(mail));
        let turns = FuturesOrdered::from_iter(
            busy.map(|(it, mail)| it.take_turn(world, mail, input, clock)),
        );
        for part in turns.try_collect::<Vec<_>>().await? {
            beat.typed.extend(part.typed);
            beat.sent.extend(part.sent);
            beat.left.extend(part.left);
        }
        stage.play(&Input::Beat(beat))?;
        self.run_script(stage).await
    }

    pub async fn run_script(&mut self, stage: &mut dyn Stage) -> anyhow::Result<()> {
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

pub async fn referee(
    game: &mut Recorder<World>,
    seats: &mut [Seat<AoEffect>],
    clock: Clock,
) -> anyhow::Result<()> {
    let script = FieldScript::start(&game.setup().settings, game.setup().seed).await?;
    let ids = game.state().round().fighters.iter().map(|fighter| fighter.id);
    let members = ids.zip(seats).map(|(id, seat)| Member::of_the_house(id, seat)).collect();
    let mut company = Company { members, script, clock };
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

pub async fn rerun(
    seat: &mut Seat<AoEffect>,
    number: usize,
    feed: &mut impl ReplayFeed<World>,
) -> anyhow::Result<()> {
    let mut member = Member::of_the_house(ARENA, seat);
    for input in 1.. {
        let Some((world, Input::Beat(beat))) = feed.prompt() else { break };
        member.id = world.round().fighters[number].id;
        member.seat.label_log(&world.time_of_day(world.now()));
        let mail =
            world.due(beat.until).filter(|message| message.to == member.id).cloned().collect();
        let part = member.take_turn(world, mail, input, Clock::Stopped).await?;
        if member.seat.is_dismissed() {
            anyhow::bail!(member.seat.report("it".to_owned()).await.detail.unwrap_or_default());
        }
        let answer =
            rebuild_exchange(world, &Input::Beat(Beat { until: beat.until, ..part }), number)
                .and_then(|it| it.reply);
        feed.record_reply("", answer);
    }
    Ok(())
}

/// A line for each message of the beat, and one with all that the seat sent in answer.
pub fn rebuild_exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
    let (Input::Beat(beat), id) = (input, world.round().fighters.get(seat)?.id) else {
        return None;
    };
    let mail = Vec::from_iter(world.due(beat.until).filter(|message| message.to == id));
    let own = beat.sent.iter().filter(|sent| Some(sent.1) == world.lobby().index_of(id));
    let sent = own.filter_map(|Sent(_, _, to, content)| {
        Some(Outgoing { target: world.id_of(to)?.to_string(), content: content.clone() }.to_json())
    });
    Some(Exchange {
        step: world.steps(),
        title: world.time_of_day(mail.first()?.at),
        request: Vec::from_iter(mail.iter().map(|message| message.to_json())).join("\n"),
        reply: Some(Value::from_iter(sent).to_string()),
    })
}
