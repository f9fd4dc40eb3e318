//! One match, from launching its bots to its replay.

use std::panic::AssertUnwindSafe;

use botyard_bots::MachineFault;
use botyard_bots::names::{self, Naming};
use botyard_core::text::counted;
use botyard_core::{Replay, SeatReport};
use futures_util::FutureExt;
use futures_util::future::join_all;

use crate::remote_bot::wait_for_sockets;
use crate::{
    AnyMatch, BotLauncher, MatchError, MatchSpec, RemoteBot, RulesMistake, RunContext, Seat,
    run_on_this_thread,
};

const REPLAYS_OF_VOID_MATCH: u32 = 2;

/// Plays one match on this thread. A match that is void is played again, up to twice.
pub fn play(spec: &MatchSpec, context: &RunContext) -> Result<Replay, MatchError> {
    for _ in 0..REPLAYS_OF_VOID_MATCH {
        match play_once(spec, context) {
            Err(error @ MatchError::Void(_)) => tracing::warn!("{error}; playing it again"),
            outcome => return outcome,
        }
    }
    play_once(spec, context)
}

/// Plays one match on this thread, for a caller that tries a void match again itself.
pub fn play_once(spec: &MatchSpec, context: &RunContext) -> Result<Replay, MatchError> {
    run_on_this_thread(play_with_remote_bots(spec, &mut Vec::new(), context))
}

/// Plays one match, in which the remote bots take the seats after the spec's own. If it is
/// called off before its first request, they stay in `remote_bots` and have been sent nothing.
pub async fn play_with_remote_bots(
    spec: &MatchSpec,
    remote_bots: &mut Vec<RemoteBot>,
    context: &RunContext,
) -> Result<Replay, MatchError> {
    // A fault in one game's code must not bring down a server or a whole tournament.
    let played = AssertUnwindSafe(launch_and_run(spec, remote_bots, context)).catch_unwind().await;
    played.unwrap_or_else(|_| Err(RulesMistake::Panicked.into()))
}

async fn launch_and_run(
    spec: &MatchSpec,
    remote_bots: &mut Vec<RemoteBot>,
    context: &RunContext,
) -> Result<Replay, MatchError> {
    let game = spec.game;
    let players = spec.bots.len() + remote_bots.len();
    game.info.check_players(players)?;
    spec.check_urls_differ()?;
    let map = spec.map.as_ref();
    let mut running =
        game.referee.start_match(&spec.settings, map, players, spec.seed, spec.rules_version)?;
    let launcher = BotLauncher::prepare(spec).await?;

    let mut namings = Vec::from_iter(spec.bots.iter().map(|bot| bot.naming.clone()));
    let mut seats = Vec::new();
    namings.extend(remote_bots.iter().map(|bot| Naming::from_user(bot.name.clone())));
    let played = context.stop.run_until_cancelled(async {
        seats = launcher.launch_all().await?;
        for bot in remote_bots.iter() {
            bot.check_present().await?;
        }
        for bot in remote_bots.drain(..) {
            seats.push(bot.into_seat(spec, seats.len()));
        }
        attach_viewer(&mut *running, &mut seats, &namings, context);
        running.run(&mut seats).await?;
        check_placings(&*running, players)
    });
    if let Err(error) = played.await.unwrap_or(Err(MatchError::Interrupted)) {
        call_off(&mut seats, &error).await;
        return Err(error);
    }

    let of_players = counted(players, "player");
    for (seat, placing) in seats.iter_mut().zip(running.placings()) {
        let rank = placing.rank;
        seat.dismiss(&format!("game over: rank {rank} of {of_players}, score {}", placing.score));
    }
    let names = unique_names(&namings, &seats);
    let reports = collect_reports(seats.iter_mut().zip(names)).await?;
    launcher.verify_files(&reports)?;
    Ok(running.finish(game.info.name, reports))
}

/// Takes the report on each seat of a match, in seat order and under its name. A match in which
/// this machine could not start a bot has no result.
pub async fn collect_reports(
    named_seats: impl IntoIterator<Item = (&mut Seat, String)>,
) -> Result<Vec<SeatReport>, MatchError> {
    let (mut seats, names): (Vec<_>, Vec<_>) = named_seats.into_iter().unzip();
    for seat in &mut seats {
        seat.name_eliminator(&names);
    }
    let named_seats = seats.into_iter().zip(names);
    let reports = join_all(named_seats.map(|(seat, name)| seat.report(name))).await;
    for report in &reports {
        if let Some(cause) = report.notes.evidence.machine_fault() {
            let doing = format!("this machine could not start {}", report.name);
            return Err(MatchError::machine(doing, cause));
        }
    }
    Ok(reports)
}

fn check_placings(finished: &dyn AnyMatch, players: usize) -> Result<(), MatchError> {
    let placings = finished.placings().len();
    if placings != players {
        return Err(RulesMistake::WrongPlacings { placings, players }.into());
    }
    Ok(())
}

/// Has the match and its seats send their events to the live viewer, if there is one.
fn attach_viewer(
    running: &mut dyn AnyMatch,
    seats: &mut [Seat],
    namings: &[Naming],
    context: &RunContext,
) {
    let events = context.show_match(|events| running.watch(events, unique_names(namings, seats)));
    let Some(events) = events else { return };
    for (number, (seat, naming)) in seats.iter_mut().zip(namings).enumerate() {
        let awaits_name = naming.fixed().is_none() && seat.given_name.is_none();
        seat.watch(events.clone(), number, awaits_name);
    }
}

/// Tells the bots that their match has no result, and waits until they are gone.
async fn call_off(seats: &mut [Seat], error: &MatchError) {
    // A bot may be a stranger's, who must not learn the commands and the output of the others.
    let reason = match error {
        MatchError::Machine(MachineFault::System { doing, .. }) => doing.clone(),
        MatchError::Machine(_) | MatchError::Build(_) => "cannot start the bots".to_owned(),
        _ => error.to_string(),
    };
    wait_for_sockets(seats.iter().filter(|seat| seat.lease.is_some()).count()).await;
    for seat in &mut *seats {
        seat.dismiss(&format!("the match was called off: {reason}"));
    }
    join_all(seats.iter_mut().map(|seat| seat.report(String::new()))).await;
}

/// The bots' names, with those that they have given themselves so far.
fn unique_names(namings: &[Naming], seats: &[Seat]) -> Vec<String> {
    let mut namings = namings.to_vec();
    for (naming, seat) in namings.iter_mut().zip(seats) {
        naming.from_bot.clone_from(&seat.given_name);
    }
    names::assign_unique(&namings)
}
