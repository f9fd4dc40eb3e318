//! Starting a host, in the way that its game is hosted.

use std::net::SocketAddr;

use botyard_referee::{Callers, HostEvent, HostMode, Prompt, RunContext, run_on_this_thread};
use botyard_stats::RunningStandings;
use tokio::net::TcpListener;

use crate::arena::run_arena;
use crate::result_store::ResultStore;
use crate::shared_port::share;
use crate::tables::run_tables;
use crate::{HostError, HostPlan, HostedMatch};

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
    let hosted = run_on_this_thread(async {
        match mode {
            HostMode::Tables(serve_lobby) => {
                let callers = listen(plan, address, context).await?;
                on_listening();
                run_tables(plan, &mut store, context, callers, serve_lobby).await
            }
            HostMode::Arena(serve_arena) => {
                run_arena(plan, &mut store, context, async |config| {
                    let callers = listen(plan, address, context).await?;
                    on_listening();
                    Ok(serve_arena(config, callers).await?)
                })
                .await
            }
        }
    });
    let finished = store.finish();
    context.publish(|| HostEvent::Closed);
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
    context: &RunContext,
) -> Result<Callers, HostError> {
    let failed = |error| HostError::Listen { address: wanted, error };
    let listener = TcpListener::bind(wanted).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    let callers = match &plan.student_pages {
        Some(pages) => {
            pages.links.serve_at(address);
            share(listener, pages.browsers.clone()).map_err(failed)?
        }
        None => Callers::Direct(listener),
    };
    context.publish(|| HostEvent::Listening(address));
    tracing::info!("listening on {address}");
    if plan.student_pages.is_some() {
        tracing::info!("students watch their matches by opening that address in a browser");
    }
    if address.ip().is_loopback() {
        let port = address.port();
        tracing::info!("only this machine can join; --listen 0.0.0.0:{port} opens it to the room");
    }
    Ok(callers)
}
