//! One match, from launching its bots to its replay.

use std::net::SocketAddr;
use std::time::Instant;

use anyhow::Context;
use botyard_core::replay::SeatNotes;
use botyard_core::text::{counted, unique_name};
use botyard_core::{Recorder, Replay, Rules, Setup};
use botyard_referee::{Claim, Game, Link, Seat};
use futures_util::future::{join_all, try_join_all};

use crate::launch::launch;
use crate::{Controls, Interrupted, MatchSpec};

/// A bot that someone else started, on its way from a lobby to a seat.
pub struct Guest<Contact> {
    pub name: String,
    pub address: SocketAddr,
    pub contact: Contact,
    pub claim: Claim,
}

/// The guests take the seats after the spec's bots.
pub async fn play<G: Game>(
    spec: &MatchSpec,
    guests: Vec<Guest<G::Contact>>,
    controls: &Controls,
) -> anyhow::Result<Replay> {
    let players = spec.bots.len() + guests.len();
    G::INFO.check_players(players)?;
    spec.check_urls_differ()?;
    let mut game = Recorder::<G::Rules>::start(spec.setup(players)?)?;
    let clock = spec.clock();
    let named = spec.bots.iter().map(|bot| (bot.name.clone(), bot.spec.clone()));
    let names: Vec<_> =
        named.chain(guests.iter().map(|guest| (Some(guest.name.clone()), String::new()))).collect();
    let mut seats: Vec<Seat<G>> = (spec.bots.len()..)
        .zip(guests)
        .map(|(number, guest)| seat_guest(guest, number, game.setup()))
        .collect();

    let refereed = controls.stop.run_until_cancelled(async {
        let launches = (0..spec.bots.len()).map(|seat| launch(spec, seat, game.setup()));
        seats.splice(..0, try_join_all(launches).await.context("cannot start the bots")?);
        if let Some(tap) = controls.show(&mut game, settle_names(names.clone(), &seats)) {
            for (number, (seat, (chosen, _))) in seats.iter_mut().zip(&names).enumerate() {
                seat.watch(tap.clone(), number, chosen.is_none() && seat.given_name.is_none());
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

    for (seat, standing) in seats.iter_mut().zip(game.state().standings()) {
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

/// Takes each seat's chosen name, if any, and its spec. Chosen names are settled first, so that no
/// bot can take one by claiming it.
fn settle_names<G: Game>(wishes: Vec<(Option<String>, String)>, seats: &[Seat<G>]) -> Vec<String> {
    let mut order = Vec::from_iter(wishes.into_iter().enumerate());
    order.sort_by_key(|(_, (chosen, _))| chosen.is_none());
    let mut names = vec![String::new(); seats.len()];
    for (seat, (chosen, spec)) in order {
        let wish = chosen.or_else(|| seats[seat].given_name.clone()).unwrap_or(spec);
        names[seat] = unique_name(&wish, |name| names.iter().any(|taken| taken == name));
    }
    names
}
