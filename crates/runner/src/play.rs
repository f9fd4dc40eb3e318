//! One match, from launching its bots to its replay.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::Context;
use botyard_bots::names::{self, Naming};
use botyard_core::replay::SeatNotes;
use botyard_core::text::counted;
use botyard_core::{Recorder, Replay, Rules, Setup};
use botyard_referee::{Game, Link, Seat, SeatLease};
use futures_util::future::{join_all, try_join_all};

use crate::instances::Instances;
use crate::launch::launch;
use crate::{Interrupted, MatchSpec, RunContext};

/// A bot that someone else started, on its way from a lobby to a seat.
pub struct Guest<Contact> {
    pub name: String,
    pub address: SocketAddr,
    pub contact: Contact,
    pub claim: SeatLease,
}

/// The guests take the seats after the spec's bots.
pub async fn play<G: Game>(
    spec: &MatchSpec,
    guests: Vec<Guest<G::Contact>>,
    context: &RunContext,
) -> anyhow::Result<Replay> {
    let players = spec.bots.len() + guests.len();
    G::INFO.check_players(players)?;
    spec.check_urls_differ()?;
    let mut game = Recorder::<G::Rules>::start(spec.setup(players)?)?;
    let clock = spec.clock();
    let instances = Instances::of(&spec.bots).await?;
    let own = spec.bots.iter().map(|bot| bot.naming.clone());
    let names =
        Vec::from_iter(own.chain(guests.iter().map(|guest| Naming::chosen(guest.name.clone()))));
    let mut seats: Vec<Seat<G>> = (spec.bots.len()..)
        .zip(guests)
        .map(|(number, guest)| seat_guest(guest, number, game.setup()))
        .collect();

    let refereed = context.stop.run_until_cancelled(async {
        let launches = (0..spec.bots.len())
            .map(|seat| launch(spec, instances.program(seat), seat, game.setup()));
        seats.splice(..0, try_join_all(launches).await.context("cannot start the bots")?);
        if let Some(tap) = context.show(&mut game, settle_names(names.clone(), &seats)) {
            for (number, (seat, naming)) in seats.iter_mut().zip(&names).enumerate() {
                seat.watch(
                    tap.clone(),
                    number,
                    naming.fixed().is_none() && seat.given_name.is_none(),
                );
            }
        }
        G::referee(&mut game, &mut seats, clock).await
    });
    if let Err(error) = refereed.await.unwrap_or_else(|| Err(Interrupted.into())) {
        seats
            .iter_mut()
            .for_each(|seat| seat.dismiss(&format!("the match was called off: {error}")));
        join_all(seats.iter_mut().map(|seat| seat.report(String::new()))).await;
        return Err(error);
    }

    for (seat, standing) in seats.iter_mut().zip(game.state().placings()) {
        let (rank, score, players) = (standing.rank, standing.score, counted(players, "player"));
        seat.dismiss(&format!("game over: rank {rank} of {players}, score {score}"));
    }
    let names = settle_names(names, &seats);
    let reports = join_all(seats.iter_mut().zip(names).map(|(seat, name)| seat.report(name))).await;
    for report in &reports {
        if let Some(cause) = report.notes.evidence.machine_fault() {
            anyhow::bail!("this machine could not start {}: {cause}", report.name);
        }
    }
    instances.verify(|seat| {
        let notes = &reports[seat].notes;
        notes.evidence.removal.is_some() || !notes.incidents.is_empty()
    })?;
    Ok(game.finish(G::INFO.name, reports))
}

fn seat_guest<G: Game>(
    guest: Guest<G::Contact>,
    number: usize,
    setup: &Setup<G::Rules>,
) -> Seat<G> {
    let notes = SeatNotes { seat: number, bot: guest.address.to_string(), ..SeatNotes::default() };
    let startup_ends = Instant::now() + G::startup(&setup.settings);
    let mut seat = Seat::new(Link::Native(guest.contact), notes, startup_ends);
    seat.claim = Some(guest.claim);
    seat
}

fn settle_names<G: Game>(mut namings: Vec<Naming>, seats: &[Seat<G>]) -> Vec<String> {
    for (naming, seat) in namings.iter_mut().zip(seats) {
        naming.given.clone_from(&seat.given_name);
    }
    names::settle(&namings)
}
