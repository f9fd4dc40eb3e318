//! Starting a host, in the way that its game is hosted.

use std::net::SocketAddr;

use botyard_referee::{Callers, HostEvent, HostMode, Prompt, RunContext, run_on_this_thread};
use botyard_stats::RunningStandings;
use tokio::net::TcpListener;

use crate::arena::run_arena;
use crate::joiners::JoinServer;
use crate::result_store::ResultStore;
use crate::shared_port::share;
use crate::tables::run_tables;
use crate::{HostError, HostPlan, HostedMatch, reachable_addresses};

/// Plays with the bots that join at `address`, and shows `on_finished` each match as it ends.
/// `on_listening` is called once they can join.
pub fn host(
    plan: &HostPlan,
    mode: HostMode,
    address: SocketAddr,
    context: &RunContext,
    on_listening: &dyn Fn(),
    on_finished: &mut dyn FnMut(&HostedMatch),
) -> Result<RunningStandings, HostError> {
    // Each match checks it too, but only once someone has joined.
    plan.spec.check_urls_differ()?;
    let mut store = ResultStore::open(plan, context, on_finished)?;
    let (server, arrivals) = JoinServer::new(&plan.spec, mode, store.joiners.clone(), context);
    let hosted = run_on_this_thread(async {
        match mode {
            HostMode::Tables(serve_lobby) => {
                let callers = listen(plan, address, &server, context).await?;
                on_listening();
                run_tables(plan, &mut store, context, callers, serve_lobby, arrivals).await
            }
            HostMode::Arena(arena) => {
                run_arena(plan, &mut store, context, async |config| {
                    let callers = listen(plan, address, &server, context).await?;
                    on_listening();
                    Ok((arena.run)(config, callers).await?)
                })
                .await
            }
        }
    });
    let is_done = store.matches_left() == 0;
    let finished = store.finish();
    context.publish(|| HostEvent::Closed);
    server.close(is_done);
    hosted?;
    Ok(finished?)
}

/// Runs a game's prompt, with a persistent arena in which the plan's bots play.
pub fn run_prompt(
    plan: &HostPlan,
    prompt: &Prompt,
    flags: clap::ArgMatches,
    context: &RunContext,
) -> Result<(), HostError> {
    let mut ignore = |_: &HostedMatch| ();
    let mut store = ResultStore::open(plan, context, &mut ignore)?;
    run_on_this_thread(run_arena(plan, &mut store, context, async |config| {
        Ok((prompt.run)(config, flags).await?)
    }))
}

async fn listen(
    plan: &HostPlan,
    wanted: SocketAddr,
    server: &JoinServer,
    context: &RunContext,
) -> Result<Callers, HostError> {
    let failed = |error| HostError::Listen { address: wanted, error };
    let listener = TcpListener::bind(wanted).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    if let Some(pages) = &plan.student_pages {
        pages.links.serve_at(address);
    }
    let browsers = plan.student_pages.as_ref().map(|pages| pages.browsers.clone());
    let callers = share(listener, server.clone(), browsers).map_err(failed)?;
    context.publish(|| HostEvent::Listening(address));
    tracing::info!("listening on {address}");
    if plan.student_pages.is_some() {
        tracing::info!("students watch their matches by opening that address in a browser");
    }
    for reachable in reachable_addresses(address) {
        tracing::info!("students can play with: botyard join {reachable} BOT");
    }
    if address.ip().is_loopback() {
        let port = address.port();
        tracing::info!("only this machine can join; --listen 0.0.0.0:{port} opens it to the room");
    }
    Ok(callers)
}
