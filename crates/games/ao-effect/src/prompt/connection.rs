//! Where the user's process plays: in an arena in this program, or at a host.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, bail};
use botyard_aos::{Id, Message};
use botyard_core::text::{counted, excerpt};
use botyard_core::{InputError, MatchResult};
use botyard_referee::{ArenaConfig, StopToken};
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::TICK;
use super::journal::Journal;
use crate::host::{PATIENCE, USUAL_PORT};
use crate::persistent_arena::{News, PersistentArena};
use crate::referee::Mailbox;
use crate::rules::{Account, STAKE};
use crate::wire::{Hello, Welcome};

type Socket = WebSocketStream<MaybeTlsStream<TcpStream>>;

pub struct Venue<'a> {
    pub mailbox: Mailbox,
    id: Id,
    place: Locality<'a>,
}

enum Locality<'a> {
    /// With the virtual time that it has yet to pass.
    Here(Box<PersistentArena<'a>>, Duration),
    Host(Rc<Connection>, StopToken),
}

impl<'a> Venue<'a> {
    pub async fn embed(config: ArenaConfig<'a>, journal: &Journal) -> anyhow::Result<Self> {
        let id = journal.id();
        let mut arena = Box::new(PersistentArena::open(config, journal.now).await?);
        let account = Account { id, ..journal.account.clone().unwrap_or_else(|| Account::new(id)) };
        let (_, mailbox) = arena.admit(
            account,
            if journal.header.name == "default" { "you" } else { &journal.header.name },
            None,
        );
        Ok(Self { mailbox, id, place: Locality::Here(arena, Duration::ZERO) })
    }

    pub async fn connect(url: &str, journal: &Journal, stop: StopToken) -> anyhow::Result<Self> {
        let header = &journal.header;
        let name = (journal.is_kept() && header.name != "default").then(|| header.name.clone());
        let connection = Rc::new(Connection {
            url: websocket_url(url)?,
            hello: serde_json::to_string(&Hello { name, key: Some(header.key.clone()) })?,
            id: journal.id(),
            mailbox: Mailbox::default(),
            now: journal.now.into(),
            failure: RefCell::default(),
        });
        let socket = connection.dial().await?;
        tokio::task::spawn_local(connection.clone().keep_up(socket));
        Ok(Self {
            mailbox: connection.mailbox.clone(),
            id: connection.id,
            place: Locality::Host(connection, stop),
        })
    }

    pub fn is_stopped(&self) -> bool {
        match &self.place {
            Locality::Here(arena, _) => arena.context.stop.is_cancelled(),
            Locality::Host(_, stop) => stop.is_cancelled(),
        }
    }

    pub fn now(&self) -> u64 {
        match &self.place {
            Locality::Here(arena, _) => arena.world().now(),
            Locality::Host(connection, _) => connection.now.get(),
        }
    }

    pub fn describe(&self) -> String {
        match &self.place {
            Locality::Here(arena, _) => {
                format!(
                    "An arena runs here, and its next round starts in {}; .wait skips ahead.",
                    arena.world().settings().wait
                )
            }
            Locality::Host(connection, _) => format!("Connected to {}.", connection.url),
        }
    }

    /// What a later run starts from. A round that is cut short gives its stake back.
    pub fn account(&self) -> Option<Account> {
        let Locality::Here(arena, _) = &self.place else { return None };
        let (mut account, round) =
            (arena.world().lobby().account(self.id)?.clone(), arena.world().round());
        if round.is_playing() && round.standing().any(|fighter| fighter.id == self.id) {
            account.balance += account.stake.replace(STAKE).unwrap_or(0);
        }
        Some(account)
    }

    /// Long enough for a message to arrive and be answered.
    pub fn round_trip(&self) -> Duration {
        match &self.place {
            Locality::Here(arena, _) => arena.world().settings().latency.0 * 3 + 4 * TICK,
            Locality::Host(..) => 4 * TICK,
        }
    }

    /// A host's clock cannot be hurried.
    pub async fn take_real_time(&self, time: Duration) {
        if let Locality::Host(..) = self.place {
            tokio::time::sleep(time).await;
        }
    }

    pub fn owe(&mut self, time: Duration) {
        if let Locality::Here(_, owed) = &mut self.place {
            *owed += time;
        }
    }

    /// Plays one beat, if one is owed. Gives what there is to tell, and whether it did.
    pub async fn step(&mut self) -> anyhow::Result<(Vec<String>, bool)> {
        let (arena, owed) = match &mut self.place {
            Locality::Here(arena, owed) => (arena, owed),
            Locality::Host(connection, _) => {
                return connection.failure.take().map_or(Ok((Vec::new(), false)), Err);
            }
        };
        let Some(rest) = owed.checked_sub(Duration::from_millis(arena.beat_length())) else {
            return Ok((Vec::new(), false));
        };
        *owed = rest;
        let tell = |news| match news {
            News::Started(names) => format!("A round starts: {}.", names.join(", ")),
            News::Finished(result, _) => summary(&result),
            News::Lost(why) => why,
        };
        Ok((arena.beat().await?.into_iter().map(tell).collect(), true))
    }
}

fn summary(result: &MatchResult) -> String {
    let mut players = Vec::from_iter(&result.players);
    players.sort_by_key(|player| player.rank);
    let places = players
        .iter()
        .map(|it| format!("{}. {} ({})", it.rank, it.name, counted(it.score as usize, "kill")));
    let details =
        players.iter().filter_map(|player| Some(format!("\n{}", player.detail.as_ref()?)));
    format!(
        "The round is over: {}{}",
        Vec::from_iter(places).join(", "),
        String::from_iter(details)
    )
}

/// As people give it: the host's address alone will do.
fn websocket_url(given: &str) -> Result<String, InputError> {
    let url = match given.split_once("://") {
        Some(("http", rest)) => format!("ws://{rest}"),
        Some(("https", rest)) => format!("wss://{rest}"),
        Some(_) => given.to_owned(),
        None if given.contains(':') => format!("ws://{given}"),
        None => format!("ws://{given}:{USUAL_PORT}"),
    };
    let checked = url.as_str().into_client_request().map(|_| url.clone());
    checked.map_err(|error| InputError::new(error).within(format!("--connect {given}")))
}

struct Connection {
    url: String,
    hello: String,
    id: Id,
    mailbox: Mailbox,
    now: std::cell::Cell<u64>,
    failure: RefCell<Option<anyhow::Error>>,
}

impl Connection {
    async fn dial(&self) -> anyhow::Result<Socket> {
        let greeted = async {
            let (mut socket, _) =
                tokio_tungstenite::connect_async_with_config(&self.url, None, true).await?;
            socket.send(Frame::text(&self.hello)).await?;
            match serde_json::from_slice(&socket.next().await.context("it hung up")??.into_data())?
            {
                Welcome::Joined { .. } => Ok(socket),
                Welcome::Refused { error } => bail!("{}", excerpt(error.as_bytes())),
            }
        };
        (timeout(PATIENCE, greeted).await.unwrap_or_else(|late| Err(late.into())))
            .map_err(|error| anyhow::anyhow!("cannot join {}: {error}", self.url))
    }

    async fn keep_up(self: Rc<Self>, mut socket: Socket) {
        let say = |text| self.mailbox.notify(self.id, 0, text);
        loop {
            if let Some(reason) = self.relay(&mut socket).await {
                self.failure
                    .replace(Some(anyhow::anyhow!("the host sent this process away: {reason}")));
                return;
            }
            say("The connection is lost; trying to get it back.");
            socket = loop {
                tokio::time::sleep(Duration::from_secs(1)).await;
                if let Ok(socket) = self.dial().await {
                    break socket;
                }
            };
            say("Connected again.");
        }
    }

    /// Gives the host's reason, if it closed the connection on purpose.
    async fn relay(&self, socket: &mut Socket) -> Option<String> {
        let mut ticks = tokio::time::interval(TICK / 2);
        loop {
            tokio::select! {
                _ = ticks.tick() => for message in self.mailbox.take_posted() {
                    socket.send(Frame::text(message.to_json().to_string())).await.ok()?;
                },
                frame = socket.next() => match frame?.ok()? {
                    Frame::Text(json) => {
                        let message = Message::from_json(&json).ok()?;
                        self.now.set(message.at);
                        self.mailbox.deliver(message);
                    }
                    Frame::Close(Some(close)) if !close.reason.is_empty() => return Some(excerpt(close.reason.as_bytes())),
                    _ => {}
                },
            }
        }
    }
}
