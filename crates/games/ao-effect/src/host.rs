//! `botyard host ao-effect`: a persistent arena in real time, which clients join over a WebSocket.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use botyard_aos::{BadMessage, Id, Outgoing};
use botyard_core::text::{clean_name, excerpt};
use botyard_link::{MAX_MESSAGE_BYTES, notice_vanished_peer};
use botyard_referee::{ArenaConfig, Callers, MatchError, accept_each};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::TcpStream;
use tokio::sync::{Mutex, Notify};
use tokio::time::{MissedTickBehavior, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error as SocketError, Message as Frame};

use crate::persistent_arena::{Admission, ArenaEvent, PersistentArena};
use crate::referee::Mailbox;
use crate::rules::{ARENA, Account};
use crate::wire::{FRAME_TIMEOUT, Hello, MIN_KEY_LENGTH, Welcome, new_key};

const PAUSE_AFTER_FAULT: Duration = Duration::from_secs(1);

type ServerSocket = WebSocketStream<TcpStream>;

/// A persistent arena with the clients that are connected to it.
struct ArenaHost<'a> {
    arena: Mutex<PersistentArena<'a>>,
    /// Wakes the connections after each time slice, to pass on what has arrived.
    slice_played: Notify,
    /// The connection that speaks for each process whose client is there.
    connections: RefCell<BTreeMap<Id, SocketAddr>>,
}

/// A client that has been let in.
struct AdmittedClient {
    id: Id,
    address: SocketAddr,
    mailbox: Mailbox,
    welcome: Welcome,
}

/// Why a client does not get in.
#[derive(Debug, thiserror::Error)]
enum JoinRefusal {
    #[error("no first frame came within {FRAME_TIMEOUT:?}")]
    NoHello,
    #[error("{}", excerpt(.0.to_string().as_bytes()))]
    Socket(Box<SocketError>),
    #[error(r#"the first frame must be an object such as {{"name":"Ada","key":"a long secret"}}"#)]
    BadHello,
    #[error("`key` must have at least {MIN_KEY_LENGTH} characters; leave it out to get one")]
    ShortKey,
    #[error("the arena is full")]
    Full,
}

/// Why a client's frame is not a message to send, or a list of them.
#[derive(Debug, thiserror::Error)]
enum BadFrame {
    #[error("a frame must be JSON: {0}")]
    NotJson(serde_json::Error),
    #[error(transparent)]
    Message(#[from] BadMessage),
}

/// Runs an arena for the clients that call, until it is stopped.
pub async fn run_arena(config: ArenaConfig<'_>, callers: Callers) -> Result<(), MatchError> {
    let context = config.context.clone();
    let arena = Mutex::new(PersistentArena::open(config, 0).await?);
    let host = ArenaHost { arena, slice_played: Notify::new(), connections: RefCell::default() };
    let serving = accept_each(&callers, async |stream, from| {
        if let Err(refusal) = host.serve_client(stream).await {
            context.report_refusal(from, &refusal.to_string());
        }
    });
    tokio::select! {
        outcome = host.run_clock() => outcome,
        never = serving => match never {},
    }
}

impl ArenaHost<'_> {
    /// Plays the time slices in real time.
    async fn run_clock(&self) -> Result<(), MatchError> {
        let slice_length = self.arena.lock().await.slice_length();
        let mut ticks = tokio::time::interval(Duration::from_millis(slice_length));
        // If the host's own bots hold the arena up, its clock waits, so that no client loses time.
        ticks.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut is_over = false;
        loop {
            ticks.tick().await;
            let mut arena = self.arena.lock().await;
            // This comes one tick after the end, so that the clients have had its last messages.
            if is_over || arena.is_stopped() {
                return Ok(());
            }
            let events = match arena.play_slice(|id| self.is_away(id)).await {
                Err(error) if error.is_machines_fault() => {
                    tracing::warn!("the round was called off and does not count: {error}");
                    arena.call_off_round();
                    drop(arena);
                    self.restart_programs().await?;
                    continue;
                }
                outcome => outcome?,
            };
            for event in events {
                match event {
                    ArenaEvent::RoundStarted(names) => {
                        tracing::info!("a round starts: {}", names.join(", "));
                    }
                    ArenaEvent::RoundFinished { is_last, .. } => is_over = is_last,
                    ArenaEvent::BotRemoved(sentence) => tracing::warn!("{sentence}"),
                }
            }
            self.slice_played.notify_waiters();
        }
    }

    /// Tries until the machine allows it. The clients stay connected, and the clock waits.
    async fn restart_programs(&self) -> Result<(), MatchError> {
        loop {
            tokio::time::sleep(PAUSE_AFTER_FAULT).await;
            let mut arena = self.arena.lock().await;
            if arena.is_stopped() {
                return Ok(());
            }
            match arena.restart_programs().await {
                Err(error) if error.is_machines_fault() => tracing::warn!("{error}; trying again"),
                outcome => return outcome,
            }
        }
    }

    fn is_away(&self, id: Id) -> bool {
        !self.connections.borrow().contains_key(&id)
    }

    async fn serve_client(&self, stream: TcpStream) -> Result<(), JoinRefusal> {
        let set_up = stream.set_nodelay(true).and_then(|()| notice_vanished_peer(&stream));
        let Ok(address) = set_up.and_then(|()| stream.peer_addr()) else { return Ok(()) };
        let greeting = timeout(FRAME_TIMEOUT, read_first_frame(stream)).await;
        let greeting = greeting.map_err(|_| JoinRefusal::NoHello)?;
        let (mut socket, hello) = greeting.map_err(|error| JoinRefusal::Socket(error.into()))?;
        let admitted = self.admit(&hello.into_data(), address).await;
        let reply = match &admitted {
            Ok(client) => client.welcome.to_json(),
            Err(refusal) => Welcome::Refused { error: refusal.to_string() }.to_json(),
        };
        // A client that is gone already shows when it is next read from.
        let _ = socket.send(Frame::text(reply)).await;
        let client = admitted?;
        self.relay(&mut socket, &client).await;
        if self.is_current(&client) {
            self.connections.borrow_mut().remove(&client.id);
            tracing::info!("{} dropped out, and can come back with its key", client.id);
        }
        Ok(())
    }

    async fn admit(
        &self,
        hello: &[u8],
        address: SocketAddr,
    ) -> Result<AdmittedClient, JoinRefusal> {
        let hello: Hello = serde_json::from_slice(hello).map_err(|_| JoinRefusal::BadHello)?;
        let key = hello.key.unwrap_or_else(new_key);
        if key.len() < MIN_KEY_LENGTH {
            return Err(JoinRefusal::ShortKey);
        }
        let id = Id::of_secret(key.as_bytes());
        let mut arena = self.arena.lock().await;
        if !arena.make_room_for(id, |other| self.is_away(other)) {
            return Err(JoinRefusal::Full);
        }
        let given_name = hello.name.as_deref().and_then(clean_name);
        let is_named = given_name.is_some();
        let wanted_name = given_name.unwrap_or_else(|| id.as_str()[..8].to_owned());
        let Admission { name, mailbox } =
            arena.admit(Account::new(id), &wanted_name, Some(address));
        arena.set_entering(id, hello.enter);
        tracing::info!("{name} joined from {address} as {id}");
        if name != wanted_name && is_named {
            tracing::info!("  It asked for the name {wanted_name}, but a row goes with its key");
        }
        self.connections.borrow_mut().insert(id, address);
        let link = arena.link_of(&name, address);
        let game = ARENA.to_string();
        let welcome = Welcome::Joined { id: id.to_string(), game, name, key, link };
        Ok(AdmittedClient { id, address, mailbox, welcome })
    }

    /// Whether no later connection has joined with this client's key.
    fn is_current(&self, client: &AdmittedClient) -> bool {
        self.connections.borrow().get(&client.id) == Some(&client.address)
    }

    /// Passes messages both ways, until the connection ends or another one takes its place.
    async fn relay(&self, socket: &mut ServerSocket, client: &AdmittedClient) {
        let mut now = 0;
        while self.is_current(client) {
            let sending = async {
                for message in client.mailbox.take_delivered() {
                    now = message.at;
                    socket.feed(Frame::text(message.to_json())).await?;
                }
                socket.flush().await
            };
            let Ok(Ok(())) = timeout(FRAME_TIMEOUT, sending).await else { return };
            tokio::select! {
                () = self.slice_played.notified() => {}
                frame = socket.next() => match frame {
                    Some(Ok(frame)) => post_frame(frame, client, now),
                    Some(Err(_)) | None => return,
                },
            }
            // A flood of frames must not keep the arena's clock from its turn.
            tokio::task::coop::consume_budget().await;
        }
        let reason = "the same key has joined again".into();
        let close = CloseFrame { code: CloseCode::Policy, reason };
        // The connection is dropped whether or not the client takes this.
        let _ = timeout(FRAME_TIMEOUT, socket.close(Some(close))).await;
    }
}

async fn read_first_frame(stream: TcpStream) -> Result<(ServerSocket, Frame), SocketError> {
    let limits = WebSocketConfig::default()
        .read_buffer_size(16 << 10)
        .max_message_size(Some(MAX_MESSAGE_BYTES))
        .max_frame_size(Some(MAX_MESSAGE_BYTES));
    let mut socket = tokio_tungstenite::accept_async_with_config(stream, Some(limits)).await?;
    let frame = socket.next().await.ok_or(SocketError::ConnectionClosed)??;
    Ok((socket, frame))
}

/// Posts the messages of a client's frame, or tells the client what is wrong with it.
fn post_frame(frame: Frame, client: &AdmittedClient, now: u64) {
    match read_frame(frame) {
        Ok(messages) => {
            for message in messages {
                client.mailbox.post(message);
            }
        }
        Err(error) => client.mailbox.notify(client.id, now, &error.to_string()),
    }
}

fn read_frame(frame: Frame) -> Result<Vec<Outgoing>, BadFrame> {
    if !frame.is_text() && !frame.is_binary() {
        return Ok(Vec::new());
    }
    let messages = match serde_json::from_slice(&frame.into_data()).map_err(BadFrame::NotJson)? {
        Value::Array(messages) => messages,
        message => vec![message],
    };
    Ok(messages.iter().map(Outgoing::from_json).collect::<Result<_, _>>()?)
}
