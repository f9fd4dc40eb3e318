//! The referee: asks all hives at once, and turns their replies or their silence into orders.

use std::time::{Duration, Instant};

use botyard_core::{Fault, Recorder, Rules, Status, Symptom};
use botyard_link::{Clock, Locality, NoReply, Timed};
use botyard_referee::{Exchange, Link, Redial, ReplayFeed, Seat, explain, gave_up};
use futures_util::future::try_join_all;

use crate::rules::{Fate, Order, Orders, World};
use crate::wire::{self, Connection, Endpoint, Request};
use crate::{Ants, Move};

const MISSES_TO_REMOVE: u32 = 3;

pub async fn referee(
    game: &mut Recorder<World>,
    seats: &mut [Seat<Ants>],
    clock: Clock,
) -> anyhow::Result<()> {
    let timeout = game.setup().settings.timeout.0;
    let mut hives: Vec<HiveSeat> = (seats.iter_mut().enumerate())
        .map(|(number, seat)| HiveSeat::new(number, seat, clock, timeout))
        .collect();
    while game.state().end().is_none() {
        let orders = gather_orders(game.state(), &mut hives).await?;
        game.play(&orders)?;
        for (hive, colony) in hives.iter_mut().zip(game.state().colonies()) {
            if colony.fate == Fate::Out && !hive.seat.is_dismissed() {
                let when = format!("in round {}", game.state().steps());
                hive.seat.eliminate(&when, "no ants left, and too little food to hatch one");
            }
        }
        // Built-in bots never wait, and the match must still notice when it is stopped.
        tokio::task::yield_now().await;
    }
    Ok(())
}

async fn gather_orders(world: &World, hives: &mut [HiveSeat<'_>]) -> Result<Orders, NoReply> {
    let mut orders = vec![Order::Moves(Vec::new()); hives.len()];
    let mut asking = Vec::new();
    for (hive, order) in hives.iter_mut().zip(&mut orders) {
        if world.colonies()[hive.number].ants.is_empty() {
            continue;
        }
        hive.seat.begin(world.steps() + 1);
        // Built-in bots think on this thread, so they go before anyone's clock starts.
        if let Link::BuiltIn(bot) = &mut hive.seat.link {
            let (ants, asked) = (wire::view(world, hive.number), Instant::now());
            *order = Order::Moves(bot.moves(&ants));
            hive.seat.note_reply_time(asked.elapsed());
            hive.seat.draw(|bot| bot.plans());
        } else {
            asking.push(async { hive.ask(world).await.map(|given| *order = given) });
        }
    }
    try_join_all(asking).await?;
    Ok(Orders(orders))
}

struct HiveSeat<'a> {
    number: usize,
    seat: &'a mut Seat<Ants>,
    clock: Clock,
    timeout: Duration,
    /// In a row.
    misses: u32,
    /// What a check has found out about the latest reply, if that was late.
    lateness: Option<Symptom>,
}

impl<'a> HiveSeat<'a> {
    fn new(number: usize, seat: &'a mut Seat<Ants>, clock: Clock, timeout: Duration) -> Self {
        Self { number, seat, clock, timeout, misses: 0, lateness: None }
    }

    /// Fails only for this machine's own reasons.
    async fn ask(&mut self, world: &World) -> Result<Order, NoReply> {
        let round = world.steps() + 1;
        if let Link::Broken(fault) = &self.seat.link {
            return Ok(self.remove(round, fault.clone()));
        }
        let ants = wire::view(world, self.number);
        let count = ants.len();
        let Timed { outcome, took } = self.send(&Request::round(ants).to_json(), round == 1).await;
        self.seat.note_reply_time(took);
        match outcome {
            Ok(reply) => Ok(self.judge_reply(round, &reply, count)),
            Err(failure @ NoReply::Arena(_)) => Err(failure),
            Err(failure) => Ok(self.judge_failure(round, &failure).await),
        }
    }

    async fn send(&mut self, body: &str, is_first: bool) -> Timed<Vec<u8>> {
        let (clock, timeout) = (self.clock, self.timeout);
        let first_limit = is_first.then(|| self.seat.startup_left().max(timeout));
        match (&mut self.seat.link, first_limit) {
            // Only its first reply shows that it has started, and no core is kept for that long.
            (Link::Stdio(lines), Some(limit)) => {
                clock.time(limit, Locality::Elsewhere, lines.exchange(body.as_bytes())).await
            }
            (Link::Stdio(lines), None) => {
                clock.time(timeout, Locality::Local, lines.exchange(body.as_bytes())).await
            }
            (Link::Native(hive), Some(_)) => {
                let hive = hive.clone();
                self.dial_until_listening(&hive, body).await
            }
            (Link::Native(hive), None) => {
                let hive = hive.clone();
                self.dial(&hive, body).await
            }
            _ => unreachable!("only programs are sent messages"),
        }
    }

    async fn dial(&mut self, hive: &Endpoint, body: &str) -> Timed<Vec<u8>> {
        let mut connection = Connection::default();
        let exchange = hive.exchange_over(&mut connection, body);
        let timed = self.clock.time(self.timeout, Locality::of(hive.address.ip()), exchange).await;
        if self.seat.is_on_trial && matches!(timed.outcome, Err(NoReply::Late(_))) {
            self.lateness = Some(connection.examine_lateness().await);
        }
        timed
    }

    /// A hive may register before it listens.
    async fn dial_until_listening(&mut self, hive: &Endpoint, body: &str) -> Timed<Vec<u8>> {
        let mut redial = Redial::new(self.clock, Some(hive.address.ip()));
        loop {
            let attempt = self.dial(hive, body).await;
            match &attempt.outcome {
                Err(failure) if redial.is_worthwhile(self.seat, failure).await => {}
                _ => return attempt,
            }
        }
    }

    fn judge_reply(&mut self, round: u32, reply: &[u8], ants: usize) -> Order {
        self.misses = 0;
        wire::parse_moves(reply, ants).map(Order::Moves).unwrap_or_else(|problem| {
            self.seat.note_error(
                format!("round {round}: {problem}"),
                Some(reply),
                Symptom::Malformed,
            );
            self.remove(round, Fault::new(Status::Invalid, problem))
        })
    }

    async fn judge_failure(&mut self, round: u32, failure: &NoReply) -> Order {
        let ip = match &self.seat.link {
            Link::Native(hive) => Some(hive.address.ip()),
            _ => None,
        };
        let problem = explain(self.seat, ip, failure);
        let symptom = self.lateness.take().unwrap_or_else(|| failure.symptom());
        self.seat.note_failure(format!("round {round}: {problem}"), failure, symptom);
        if failure.may_be_a_crash()
            && let Some(crash) = self.seat.crash().await
        {
            return self.remove(round, crash);
        }
        if failure.bytes().is_some() {
            return self.remove(round, Fault::new(Status::Invalid, problem));
        }
        self.misses += 1;
        if self.misses < MISSES_TO_REMOVE {
            return Order::Missed;
        }
        let cause = format!("missed {MISSES_TO_REMOVE} rounds in a row: {problem}");
        self.remove(round, Fault::new(Status::Timeout, cause))
    }

    fn remove(&mut self, round: u32, fault: Fault) -> Order {
        self.seat.remove(&format!("in round {round}"), fault);
        Order::Remove
    }
}

pub async fn rerun(
    seat: &mut Seat<Ants>,
    number: usize,
    feed: &mut impl ReplayFeed<World>,
) -> anyhow::Result<()> {
    let mut hive = HiveSeat::new(number, seat, Clock::Stopped, Duration::ZERO);
    while let Some((world, _)) = feed.prompt() {
        let (ants, round) = (wire::view(world, number), world.steps() + 1);
        hive.seat.begin(round);
        hive.seat.label_log(&format!("round {round}"));
        let count = ants.len();
        let reply = match &mut hive.seat.link {
            Link::BuiltIn(bot) => Ok(wire::moves_to_json(&bot.moves(&ants)).into_bytes()),
            _ => hive.send(&Request::round(ants).to_json(), round == 1).await.outcome,
        };
        let reply = match reply {
            Ok(reply) => reply,
            Err(failure) => return Err(gave_up(hive.seat, failure).await),
        };
        let moves = wire::parse_moves(&reply, count).ok();
        feed.record_reply(
            &String::from_utf8_lossy(&reply),
            moves.as_deref().map(wire::moves_to_json),
        );
    }
    Ok(())
}

pub fn rebuild_exchange(world: &World, orders: &Orders, seat: usize) -> Option<Exchange> {
    let ants = Some(wire::view(world, seat)).filter(|ants| !ants.is_empty())?;
    let moves: Option<&[Move]> = match orders.0.get(seat)? {
        Order::Moves(moves) => Some(moves),
        Order::Missed | Order::Remove => None,
    };
    Some(Exchange {
        step: world.steps() + 1,
        title: format!("round {}", world.steps() + 1),
        request: Request::round(ants).to_json(),
        reply: moves.map(wire::moves_to_json),
    })
}
