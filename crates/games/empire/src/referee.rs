//! The referee: asks one bot at a time for a command, until its turn is over.

use std::net::IpAddr;
use std::time::{Duration, Instant};

use botyard_core::settings::DurationSetting;
use botyard_core::text::clean_name;
use botyard_core::{Fault, Recorder, Rules, Status, Symptom};
use botyard_link::{Clock, Locality, NoReply, Process, Timed};
use botyard_referee::{CheckMatch, Exchange, Link, Redial, ReplayFeed, Seat, explain, gave_up};
use futures_util::future::try_join_all;

use crate::Empire;
use crate::rules::{Input, MISSES_TO_LOSE, World};
use crate::wire::{self, Command, Name};

pub async fn referee(
    game: &mut Recorder<World>,
    seats: &mut [Seat<Empire>],
    clock: Clock,
) -> anyhow::Result<()> {
    // All at once, so that a bot that never starts uses up no other's time to start.
    let greetings = (seats.iter_mut().enumerate())
        .map(|(number, seat)| PlayerSeat { seat, clock }.greet(game.state(), number));
    for input in try_join_all(greetings).await? {
        game.play(&input)?;
    }
    while game.state().end().is_none() {
        play_turn(game, seats, clock).await?;
        // Built-in bots never wait, and the match must still notice when it is stopped.
        tokio::task::yield_now().await;
    }
    Ok(())
}

async fn play_turn(
    game: &mut Recorder<World>,
    seats: &mut [Seat<Empire>],
    clock: Clock,
) -> anyhow::Result<()> {
    let (number, round) = (game.state().turn().seat, game.state().steps());
    // Only the bot's own time counts against `round_length`.
    let mut time_left = game.setup().settings.round_length.0;
    loop {
        let player = PlayerSeat { seat: &mut seats[number], clock };
        game.play(&player.next_input(game.state(), &mut time_left).await?)?;
        let world = game.state();
        for (number, seat) in seats.iter_mut().enumerate() {
            if world.is_out(number) && !seat.is_dismissed() {
                seat.eliminate(&format!("in round {round}"), "its last town was taken");
            }
        }
        if world.turn().seat != number || world.end().is_some() {
            return Ok(());
        }
    }
}

/// Its methods fail only for this machine's own reasons.
struct PlayerSeat<'a> {
    seat: &'a mut Seat<Empire>,
    clock: Clock,
}

impl PlayerSeat<'_> {
    async fn greet(mut self, world: &World, number: usize) -> Result<Input, NoReply> {
        self.seat.begin(number as u32 + 1);
        let Timed { outcome, took } = match &self.seat.link {
            Link::Broken(fault) => return Ok(self.remove(0, fault.clone())),
            Link::BuiltIn(_) => {
                self.seat.note_reply_time(Duration::ZERO);
                return Ok(Input::Named);
            }
            _ => self.send_until_listening(world, &wire::request(world, number)).await,
        };
        self.seat.note_reply_time(took);
        let fault = match outcome {
            Ok(reply) => match Name::parse(&reply) {
                Ok(Name { name }) => {
                    self.seat.given_name = clean_name(&name);
                    return Ok(Input::Named);
                }
                Err(problem) => {
                    let dated = format!("round 0: {problem}");
                    self.seat.note_error(dated, Some(&reply), Symptom::Malformed);
                    Fault::new(Status::Invalid, format!("it gave no name: {problem}"))
                }
            },
            Err(failure) => self.judge_silent_start(world, failure).await?,
        };
        Ok(self.remove(0, fault))
    }

    async fn send_until_listening(&mut self, world: &World, body: &str) -> Timed<Vec<u8>> {
        let mut redial = Redial::new(self.clock, self.ip());
        loop {
            let limit = self.seat.startup_left().max(world.position().settings.timeout.0);
            // No core is kept for as long as a start may take.
            let attempt = self.send(body, limit, Locality::Elsewhere).await;
            match &attempt.outcome {
                Err(failure) if redial.is_worthwhile(self.seat, failure).await => {}
                _ => return attempt,
            }
        }
    }

    async fn judge_silent_start(
        &mut self,
        world: &World,
        failure: NoReply,
    ) -> Result<Fault, NoReply> {
        let startup = world.position().settings.startup;
        let failure = match failure {
            NoReply::Arena(_) => return Err(failure),
            NoReply::Late(_) => NoReply::Late(startup.max(world.position().settings.timeout).0),
            other => other,
        };
        let problem = self.explain(&failure);
        if let Some(crash) = self.note_failure(0, &problem, &failure, self.symptom(&failure)).await
        {
            return Ok(crash);
        }
        let output = self.seat.process.as_ref().map(Process::output_tail).unwrap_or_default();
        let (status, advice) = match (&failure, &self.seat.process) {
            (NoReply::Unreachable { .. }, Some(_)) => {
                (Status::Timeout, format!("; it must listen on BOTYARD_PORT within {startup}"))
            }
            (NoReply::Unreachable { .. } | NoReply::Late(_), _) => (Status::Timeout, String::new()),
            _ => (Status::Invalid, String::new()),
        };
        Ok(Fault::new(status, format!("it gave no name: {problem}{advice}")).with_output(output))
    }

    async fn next_input(
        mut self,
        world: &World,
        time_left: &mut Duration,
    ) -> Result<Input, NoReply> {
        self.seat.begin(world.requests() + 1);
        let Link::BuiltIn(bot) = &mut self.seat.link else {
            return self.ask(world, time_left).await;
        };
        let asked = Instant::now();
        let action = bot.command(world.position(), world.turn().seat);
        self.seat.note_reply_time(asked.elapsed());
        self.seat.draw(|bot| bot.plans(world.position()));
        Ok(Input::Did(action))
    }

    async fn ask(&mut self, world: &World, time_left: &mut Duration) -> Result<Input, NoReply> {
        let (position, round) = (world.position(), world.steps());
        let timeout = position.settings.timeout.0;
        let place = self.place();
        let body = wire::request(world, world.turn().seat);
        let Timed { outcome, took } = self.send(&body, timeout.min(*time_left), place).await;
        *time_left = time_left.saturating_sub(took);
        self.seat.note_reply_time(took);
        match outcome {
            Ok(reply) => {
                let command = Command::parse(&reply);
                let symptom = if command.is_ok() { Symptom::Illegal } else { Symptom::Malformed };
                Ok(match command.and_then(|command| command.judge(position, world.turn())) {
                    Ok(action) => Input::Did(action),
                    Err(reason) => {
                        self.seat.note_error(
                            format!("round {round}: {reason}"),
                            Some(&reply),
                            symptom,
                        );
                        Input::Refused(reason)
                    }
                })
            }
            Err(failure @ NoReply::Arena(_)) => Err(failure),
            Err(late @ NoReply::Late(limit)) if limit < timeout && world.status().is_some() => {
                let length = position.settings.round_length;
                let problem =
                    format!("round {round}: the turn took longer than round_length ({length})");
                self.seat.note_failure(problem, &late, Symptom::TurnTooLong);
                Ok(Input::CutOff)
            }
            Err(failure) => Ok(self.judge_miss(world, &failure).await),
        }
    }

    async fn judge_miss(&mut self, world: &World, failure: &NoReply) -> Input {
        let (round, problem) = (world.steps(), self.explain(failure));
        let mut symptom = self.symptom(failure);
        if symptom == Symptom::Late && self.answers_on_new_connection(world, failure).await {
            symptom = Symptom::AnsweredOnNewConnection;
        }
        if let Some(crash) = self.note_failure(round, &problem, failure, symptom).await {
            return self.remove(round, crash);
        }
        if world.is_on_its_last_chance(world.turn().seat) {
            let cause = format!("missed {MISSES_TO_LOSE} turns in a row: {problem}");
            self.remove(round, Fault::new(Status::Timeout, cause));
        }
        Input::Missed
    }

    /// Sends a request that brought nothing once more. Only a check does so, and only after so long
    /// a wait that the bot cannot just be slow.
    async fn answers_on_new_connection(&mut self, world: &World, failure: &NoReply) -> bool {
        const MOMENT: Duration = Duration::from_secs(1);
        let has_waited_long =
            matches!(failure, NoReply::Late(limit) if *limit > CheckMatch::PATIENCE);
        if !self.seat.is_on_trial || !has_waited_long {
            return false;
        }
        let Link::Native(client) = &mut self.seat.link else { return false };
        let body = wire::request(world, world.turn().seat);
        // The client has dropped the connection of the request that was late.
        matches!(tokio::time::timeout(MOMENT, client.post(&body)).await, Ok(Ok(_)))
    }

    fn symptom(&self, failure: &NoReply) -> Symptom {
        match (failure, &self.seat.link) {
            (NoReply::Late(_), Link::Native(client)) if client.reply_began() => {
                Symptom::Unfinished(None)
            }
            _ => failure.symptom(),
        }
    }

    /// Gives the crash behind the failure, if there is one.
    async fn note_failure(
        &mut self,
        round: u32,
        problem: &str,
        failure: &NoReply,
        symptom: Symptom,
    ) -> Option<Fault> {
        self.seat.note_failure(format!("round {round}: {problem}"), failure, symptom);
        if failure.may_be_a_crash() { self.seat.crash().await } else { None }
    }

    async fn send(&mut self, body: &str, limit: Duration, place: Locality) -> Timed<Vec<u8>> {
        match &mut self.seat.link {
            Link::Stdio(lines) => {
                self.clock.time(limit, place, lines.exchange(body.as_bytes())).await
            }
            Link::Native(client) => self.clock.time(limit, place, client.post(body)).await,
            _ => unreachable!("only programs are sent messages"),
        }
    }

    fn ip(&self) -> Option<IpAddr> {
        match &self.seat.link {
            Link::Native(client) => client.url().ip(),
            _ => None,
        }
    }

    fn place(&self) -> Locality {
        match self.seat.process {
            Some(_) => Locality::Local,
            None => self.ip().map_or(Locality::Elsewhere, Locality::of),
        }
    }

    fn explain(&self, failure: &NoReply) -> String {
        match (failure, &self.seat.link) {
            (NoReply::Late(limit), Link::Native(client)) if client.reply_began() => format!(
                "its reply began but did not end within {}; it may lack a Content-Length",
                DurationSetting(*limit)
            ),
            _ => explain(self.seat, self.ip(), failure),
        }
    }

    fn remove(&mut self, round: u32, fault: Fault) -> Input {
        self.seat.remove(&format!("in round {round}"), fault);
        Input::Removed
    }
}

pub async fn rerun(
    seat: &mut Seat<Empire>,
    number: usize,
    feed: &mut impl ReplayFeed<World>,
) -> anyhow::Result<()> {
    let mut player = PlayerSeat { seat, clock: Clock::Stopped };
    while let Some((world, _)) = feed.prompt() {
        let (position, body) = (world.position(), wire::request(world, number));
        player.seat.begin(world.requests() + 1);
        player.seat.label_log(&format!("round {}", position.round));
        let reply = match (&mut player.seat.link, position.round) {
            (Link::BuiltIn(_), 0) => continue,
            (Link::BuiltIn(bot), _) => {
                Ok(Command::of(bot.command(position, number), position, number, |unit| {
                    unit.id(number)
                })
                .to_json()
                .into_bytes())
            }
            (_, 0) => player.send_until_listening(world, &body).await.outcome,
            _ => player.send(&body, Duration::ZERO, Locality::Local).await.outcome,
        };
        let reply = match reply {
            Ok(reply) => reply,
            Err(failure) => return Err(gave_up(player.seat, failure).await),
        };
        feed.record_reply(
            &String::from_utf8_lossy(&reply),
            Command::parse(&reply).ok().map(|it| it.to_json()),
        );
    }
    Ok(())
}

pub fn rebuild_exchange(world: &World, input: &Input, seat: usize) -> Option<Exchange> {
    let reply = |input: &Input| match *input {
        Input::Did(action) if world.turn().check(world.position(), action).is_ok() => {
            Some(Command::of(action, world.position(), seat, |unit| unit.id(seat)).to_json())
        }
        _ => None,
    };
    (world.turn().seat == seat).then(|| Exchange {
        step: world.steps(),
        title: format!("round {}", world.steps()),
        request: wire::request(world, seat),
        reply: reply(input),
    })
}
