//! Playing match after match with bots that others start, and keeping the results.

mod queue;
mod result_store;
mod standing;
mod tables;

use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::Context;
use botyard_core::MatchResult;
use botyard_referee::{Addresses, ConnectMode, Game};
use botyard_stats::RunningStandings;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;

use crate::{HostEvent, MatchSpec, RunContext};
pub(crate) use standing::keep_house;

pub struct HostPlan {
    /// What all matches share. Its bots take the first seats of each.
    pub spec: MatchSpec,
    /// Whether the matches count up from the spec's seed, or each get a fresh one.
    pub seeded: bool,
    pub players: usize,
    /// `None` to go on until stopped.
    pub matches: Option<u64>,
    /// The most matches at once. A bot at a URL makes it one.
    pub tables: usize,
    pub keep: Keep,
}

pub enum Keep {
    Nothing,
    /// The replay of a single match.
    Replay(PathBuf),
    /// All replays, the results and the standings.
    Folder(PathBuf),
}

/// A finished match, as a line of `results.jsonl`.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten)]
    pub result: MatchResult,
    pub replay: Option<String>,
    #[serde(rename = "match")]
    pub number: u64,
    /// Where each seat's bot joined from; `None` for the host's own.
    pub addresses: Addresses,
}

pub(crate) async fn host<G: Game>(
    plan: &HostPlan,
    address: SocketAddr,
    context: &RunContext,
    finished: &mut dyn FnMut(&Record),
) -> anyhow::Result<RunningStandings> {
    // Each match checks it too, but only once someone has joined.
    plan.spec.check_urls_differ()?;
    if let ConnectMode::Scripts = G::CONNECT_MODE {
        let hold = async |house: botyard_referee::ArenaConfig<G>| {
            G::hold_arena(house, listen(address, context).await?).await
        };
        return keep_house::<G>(plan, context, finished, hold).await;
    }
    tables::host::<G>(plan, address, context, finished).await
}

async fn listen(wanted: SocketAddr, context: &RunContext) -> anyhow::Result<TcpListener> {
    let listener =
        TcpListener::bind(wanted).await.with_context(|| format!("cannot listen on {wanted}"))?;
    let address = listener.local_addr()?;
    context.publish(|| HostEvent::Listening(address));
    tracing::info!("listening on {address}");
    if address.ip().is_loopback() {
        let port = address.port();
        tracing::info!("only this machine can join; --listen 0.0.0.0:{port} opens it to the room");
    }
    Ok(listener)
}
