//! `botyard host ao-effect`: a standing arena in real time, which guests join over a WebSocket.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::time::Duration;

use botyard_aos::{Id, Outgoing};
use botyard_core::text::{clean_name, excerpt};
use botyard_link::MAX_MESSAGE_BYTES;
use botyard_referee::{ArenaConfig, MatchError, accept_each};
use futures_util::{SinkExt, StreamExt};
use serde_json::Value;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Mutex, Notify};
use tokio::time::{MissedTickBehavior, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message as Frame};

use crate::persistent_arena::{News, PersistentArena};
use crate::referee::Mailbox;
use crate::rules::{ARENA, Account};
use crate::wire::{Hello, SHORTEST_KEY, Welcome, new_key};

pub const USUAL_PORT: u16 = 61113;
/// For the first frame, and for a guest to take what it is sent.
pub const PATIENCE: Duration = Duration::from_secs(10);

type Socket = WebSocketStream<TcpStream>;

struct Host<'a> {
    arena: Mutex<PersistentArena<'a>>,
    after_a_beat: Notify,
    /// The connection that speaks for each guest that is here.
    present: RefCell<BTreeMap<Id, SocketAddr>>,
}

pub async fn run_arena(config: ArenaConfig<'_>, listener: TcpListener) -> Result<(), MatchError> {
    let arena = Mutex::new(PersistentArena::open(config, 0).await?);
    let host = Host { arena, after_a_beat: Notify::new(), present: RefCell::default() };
    let guests = accept_each(&listener, async |stream, from| {
        if let Err(reason) = host.attend(stream).await {
            tracing::warn!("refused a registration from {from}: {reason}");
        }
    });
    tokio::select! {
        outcome = host.keep_time() => outcome,
        never = guests => match never {},
    }
}

pub fn limits() -> WebSocketConfig {
    let config = WebSocketConfig::default().read_buffer_size(16 << 10);
    config.max_message_size(Some(MAX_MESSAGE_BYTES)).max_frame_size(Some(MAX_MESSAGE_BYTES))
}

impl Host<'_> {
    async fn keep_time(&self) -> Result<(), MatchError> {
        let mut beats =
            tokio::time::interval(Duration::from_millis(self.arena.lock().await.beat_length()));
        // If the house's own bots hold the arena up, its clock waits, so that no guest loses time.
        beats.set_missed_tick_behavior(MissedTickBehavior::Skip);
        let mut is_over = false;
        loop {
            beats.tick().await;
            let mut arena = self.arena.lock().await;
            // A beat after the end, so that the guests have been sent its last messages.
            if is_over || arena.context.stop.is_cancelled() {
                return Ok(());
            }
            for news in arena.beat().await? {
                match news {
                    News::Started(names) => tracing::info!("a round starts: {}", names.join(", ")),
                    News::Finished(_, next) => is_over = next.is_break(),
                    News::Lost(why) => tracing::warn!("{why}"),
                }
            }
            self.after_a_beat.notify_waiters();
        }
    }

    /// Fails with the reason if the caller does not get in.
    async fn attend(&self, stream: TcpStream) -> Result<(), String> {
        let Ok(address) = stream.set_nodelay(true).and_then(|()| stream.peer_addr()) else {
            return Ok(());
        };
        let greeted = async {
            let mut socket =
                tokio_tungstenite::accept_async_with_config(stream, Some(limits())).await?;
            let first = socket.next().await.ok_or(Error::ConnectionClosed)??;
            Ok::<_, Error>((socket, first.into_data()))
        };
        let (mut socket, hello) = (timeout(PATIENCE, greeted).await)
            .map_err(|_| format!("no first frame came within {PATIENCE:?}"))?
            .map_err(|error| excerpt(error.to_string().as_bytes()))?;
        let admitted = self.admit(&hello, address).await;
        let welcome = admitted.as_ref().map_or_else(
            |error| Welcome::Refused { error: error.clone() }.to_json(),
            |it| it.2.to_json(),
        );
        // A guest that is gone already shows when it is next read from.
        let _ = socket.send(Frame::text(welcome)).await;
        let (id, mailbox, _) = admitted?;
        self.relay(&mut socket, id, address, &mailbox).await;
        if self.present.borrow().get(&id) == Some(&address) {
            self.present.borrow_mut().remove(&id);
            tracing::info!("{id} dropped out, and can come back with its key");
        }
        Ok(())
    }

    async fn admit(
        &self,
        hello: &[u8],
        address: SocketAddr,
    ) -> Result<(Id, Mailbox, Welcome), String> {
        let Hello { name, key } = serde_json::from_slice(hello).map_err(
            |_| r#"the first frame must be an object such as {"name":"Ada","key":"a long secret"}"#,
        )?;
        let key = key.unwrap_or_else(new_key);
        if key.len() < SHORTEST_KEY {
            return Err(format!(
                "`key` must have at least {SHORTEST_KEY} characters; leave it out to get one"
            ));
        }
        let id = Id::of_secret(key.as_bytes());
        let mut arena = self.arena.lock().await;
        if !arena.make_room_for(id, |other| !self.present.borrow().contains_key(&other)) {
            return Err("the arena is full".to_owned());
        }
        let wish =
            name.as_deref().and_then(clean_name).unwrap_or_else(|| id.as_str()[..8].to_owned());
        let (name, mailbox) = arena.admit(Account::new(id), &wish, Some(address));
        tracing::info!("{name} joined from {address} as {id}");
        self.present.borrow_mut().insert(id, address);
        Ok((
            id,
            mailbox,
            Welcome::Joined { id: id.to_string(), game: ARENA.to_string(), name, key },
        ))
    }

    /// Until the connection ends, or another one speaks for the same guest.
    async fn relay(
        &self,
        socket: &mut Socket,
        id: Id,
        address: SocketAddr,
        mailbox: &Mailbox,
    ) -> Option<()> {
        let mut now = 0;
        while self.present.borrow().get(&id) == Some(&address) {
            let flush = async {
                for message in mailbox.collect() {
                    now = message.at;
                    socket.feed(Frame::text(message.to_json())).await?;
                }
                socket.flush().await
            };
            timeout(PATIENCE, flush).await.ok()?.ok()?;
            tokio::select! {
                () = self.after_a_beat.notified() => {}
                frame = socket.next() => match read_frame(frame?.ok()?) {
                    Ok(messages) => messages.into_iter().for_each(|message| mailbox.post(message)),
                    Err(problem) => mailbox.notify(id, now, &problem),
                },
            }
            // A flood of frames must not keep the arena's clock from its turn.
            tokio::task::coop::consume_budget().await;
        }
        let goodbye =
            CloseFrame { code: CloseCode::Policy, reason: "the same key has joined again".into() };
        timeout(PATIENCE, socket.close(Some(goodbye))).await.ok()?.ok()
    }
}

/// A message to send, or a list of them.
fn read_frame(frame: Frame) -> Result<Vec<Outgoing>, String> {
    if !frame.is_text() && !frame.is_binary() {
        return Ok(Vec::new());
    }
    match serde_json::from_slice(&frame.into_data()) {
        Ok(Value::Array(messages)) => messages.iter().map(Outgoing::from_json).collect(),
        Ok(message) => Ok(vec![Outgoing::from_json(&message)?]),
        Err(error) => Err(format!("a frame must be JSON: {error}")),
    }
}
