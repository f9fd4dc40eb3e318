//! Starting a host, in the way that its game is hosted.

use std::net::SocketAddr;

use botyard_referee::{HostEvent, HostMode, Prompt, RunContext, run_on_this_thread};
use botyard_stats::RunningStandings;
use tokio::net::TcpListener;

use crate::arena::run_arena;
use crate::result_store::ResultStore;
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
                let listener = listen(address, context).await?;
                on_listening();
                run_tables(plan, &mut store, context, listener, serve_lobby).await
            }
            HostMode::Arena(serve_arena) => {
                run_arena(plan, &mut store, context, async |config| {
                    let listener = listen(address, context).await?;
                    on_listening();
                    Ok(serve_arena(config, listener).await?)
                })
                .await
            }
        }
    });
    let finished = store.finish();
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

async fn listen(wanted: SocketAddr, context: &RunContext) -> Result<TcpListener, HostError> {
    let failed = |error| HostError::Listen { address: wanted, error };
    let listener = TcpListener::bind(wanted).await.map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    context.publish(|| HostEvent::Listening(address));
    tracing::info!("listening on {address}");
    if address.ip().is_loopback() {
        let port = address.port();
        tracing::info!("only this machine can join; --listen 0.0.0.0:{port} opens it to the room");
    }
    Ok(listener)
}
