//! The classroom mode: bots that others start queue up, and are seated at parallel tables.

mod out_folder;
mod queue;
mod standings;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use anyhow::Context;
use botyard_core::{MatchResult, Seed};
use botyard_link::block_on;
use botyard_referee::Game;
use futures_util::StreamExt;
use serde::{Deserialize, Serialize};
use tokio::net::TcpListener;
use tokio::task::JoinSet;

use crate::play::{Guest, play};
use crate::{Interrupted, MatchSpec, Stop, files, fresh_seed};
use out_folder::OutFolder;
use queue::Queue;
pub use standings::{Row, Standings};

pub struct HostPlan {
    /// What all matches share. Its bots take the first seats of each.
    pub spec: MatchSpec,
    /// Whether the matches count up from the spec's seed, or each get a fresh one.
    pub seeded: bool,
    pub players: usize,
    pub listen: SocketAddr,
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
    pub addresses: Vec<Option<SocketAddr>>,
}

pub(crate) async fn host<G: Game>(
    plan: &HostPlan,
    stop: &Stop,
    finished: &mut dyn FnMut(&Record),
) -> anyhow::Result<Standings> {
    plan.spec.check_urls_differ()?;
    let queue = Queue::new(&plan.spec.bots, plan.players - plan.spec.bots.len());
    let mut host = Host::<G>::open(plan, &queue, stop.child_token())?;
    let listener = (TcpListener::bind(plan.listen).await)
        .with_context(|| format!("cannot listen on {}", plan.listen))?;
    let address = listener.local_addr()?;
    tracing::info!("listening on {address}");
    if address.ip().is_loopback() {
        let port = address.port();
        tracing::info!("only this machine can join; --listen 0.0.0.0:{port} opens it to the room");
    }

    let outcome = tokio::select! {
        outcome = host.run(finished) => outcome,
        never = G::admit(listener, &queue) => match never {},
    };
    // The door is shut by now, so a bot that rejoins on its farewell finds out at once.
    host.stop.cancel();
    let (leftovers, ()) = tokio::join!(host.finish_tables(finished), send_away::<G>(&queue));
    outcome.and(leftovers).map(|()| host.standings)
}

struct Host<'a, G: Game> {
    plan: &'a HostPlan,
    queue: &'a Queue<G::Contact>,
    stop: Stop,
    out: Option<OutFolder>,
    standings: Standings,
    /// Each on a thread of its own.
    tables: JoinSet<Table>,
    last_number: u64,
    played: u64,
}

enum Table {
    Finished(Record),
    /// For this machine's reasons, so it counts for nobody.
    CalledOff(u64, anyhow::Error),
    NotSaved(Record, anyhow::Error),
}

impl<'a, G: Game> Host<'a, G> {
    fn open(plan: &'a HostPlan, queue: &'a Queue<G::Contact>, stop: Stop) -> anyhow::Result<Self> {
        let (mut standings, mut last_number) = (Standings::default(), 0);
        let remember = |record: Record| {
            standings.add(&record.result);
            queue.remember_names(&record);
            last_number = record.number.max(last_number);
        };
        let out = match &plan.keep {
            Keep::Folder(path) => Some(OutFolder::open(path, G::INFO.name, remember)?),
            _ => None,
        };
        if let Some(out) = &out {
            out.write_standings(&standings)?;
        }
        let tables = JoinSet::new();
        Ok(Self { plan, queue, stop, out, standings, tables, last_number, played: 0 })
    }

    async fn run(&mut self, finished: &mut dyn FnMut(&Record)) -> anyhow::Result<()> {
        let wanted = self.plan.matches.unwrap_or(u64::MAX);
        let has_url = self.plan.spec.bots.iter().any(|bot| bot.url().is_some());
        let tables = if has_url { 1 } else { self.plan.tables };
        let stop = self.stop.clone();
        let mut stopped = pin!(stop.cancelled());
        while self.played < wanted {
            while self.tables.len() < tables
                && self.played + (self.tables.len() as u64) < wanted
                && let Some(guests) = self.queue.take_table()
            {
                self.start_table(guests);
            }
            self.queue.announce_waiting();
            tokio::select! {
                () = self.queue.changed() => {}
                Some(table) = self.tables.join_next() => self.close_table(table?, finished)?,
                () = &mut stopped => break,
            }
        }
        Ok(())
    }

    fn start_table(&mut self, guests: Vec<Guest<G::Contact>>) {
        self.last_number += 1;
        let replay_path = match (&self.out, &self.plan.keep) {
            (Some(out), _) => Some(out.replay_path_from(&mut self.last_number)),
            (None, Keep::Replay(path)) => Some(path.clone()),
            (None, _) => None,
        };
        let (number, mut spec, stop) =
            (self.last_number, self.plan.spec.clone(), self.stop.clone());
        // Results show seeds, so the next one must not follow from the last unless that was asked.
        spec.seed = if self.plan.seeded {
            Seed(spec.seed.0.wrapping_add(number - 1))
        } else {
            fresh_seed()
        };
        let own = spec.bots.iter().map(|bot| bot.label());
        let names = Vec::from_iter(own.chain(guests.iter().map(|guest| &*guest.name)));
        tracing::info!("match {number} starts: {}", names.join(", "));
        self.tables.spawn_blocking(move || {
            run_table::<G>(number, &spec, guests, replay_path.as_deref(), &stop)
        });
    }

    fn close_table(
        &mut self,
        table: Table,
        finished: &mut dyn FnMut(&Record),
    ) -> anyhow::Result<()> {
        let (record, saved) = match table {
            Table::Finished(record) => (record, Ok(())),
            Table::NotSaved(record, error) => (record, Err(error)),
            Table::CalledOff(number, error) => {
                if !error.is::<Interrupted>() {
                    tracing::warn!("match {number} was called off and does not count: {error:#}");
                }
                return Ok(());
            }
        };
        self.played += 1;
        self.standings.add(&record.result);
        let recorded = self.out.as_mut().map_or(Ok(()), |out| out.add(&record, &self.standings));
        finished(&record);
        saved.and(recorded)
    }

    /// A match that ended just as the host was stopped still counts.
    async fn finish_tables(&mut self, finished: &mut dyn FnMut(&Record)) -> anyhow::Result<()> {
        let mut outcome = Ok(());
        while let Some(table) = self.tables.join_next().await {
            outcome = outcome.and(self.close_table(table?, finished));
        }
        outcome
    }
}

fn run_table<G: Game>(
    number: u64,
    spec: &MatchSpec,
    guests: Vec<Guest<G::Contact>>,
    replay_path: Option<&Path>,
    stop: &Stop,
) -> Table {
    let own = spec.bots.iter().map(|_| None);
    let addresses = own.chain(guests.iter().map(|guest| Some(guest.address))).collect();
    let played = block_on(play::<G>(spec, guests, stop)).map_err(anyhow::Error::from).flatten();
    let replay = match played {
        Ok(replay) => replay,
        Err(error) => return Table::CalledOff(number, error),
    };
    let saved = replay_path.map_or(Ok(()), |path| files::write_replay(path, &replay));
    let record = Record { result: replay.result, replay: None, number, addresses };
    match saved {
        Ok(()) => Table::Finished(Record {
            replay: replay_path.map(|path| path.display().to_string()),
            ..record
        }),
        Err(error) => Table::NotSaved(record, error),
    }
}

async fn send_away<G: Game>(queue: &Queue<G::Contact>) {
    const AT_ONCE: usize = 128;
    let body = &G::farewell("the host has closed");
    let farewells = futures_util::stream::iter(queue.take_all())
        .for_each_concurrent(AT_ONCE, |guest| G::send_farewell(guest.contact, body));
    // Whoever has not taken it by then finds the host gone.
    let _ = tokio::time::timeout(Duration::from_secs(1), farewells).await;
}
