//! An arena at a host, which is reached over a WebSocket that reconnects by itself.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Duration;

use botyard_aos::{Id, Message};
use botyard_core::InputError;
use botyard_core::text::{clean_name, excerpt};
use botyard_referee::StopToken;
use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::Message as Frame;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream};

use super::error::{DialError, PromptError};
use super::stored_process::StoredProcess;
use crate::referee::Mailbox;
use crate::wire::{DEFAULT_PORT, FRAME_TIMEOUT, Hello, Welcome};

/// How often the process's messages are passed on to the host.
const SEND_INTERVAL: Duration = Duration::from_micros(12_500);
const RECONNECT_INTERVAL: Duration = Duration::from_secs(1);

type HostSocket = WebSocketStream<MaybeTlsStream<TcpStream>>;

/// A host's arena that the user's process has joined.
pub struct RemoteArena {
    relay: Rc<HostRelay>,
    stop: StopToken,
}

/// What the prompt shares with the task that passes messages to and from the host.
struct HostRelay {
    url: String,
    /// The first frame of each connection.
    hello: String,
    /// The name that it asks for.
    name: Option<String>,
    id: Id,
    mailbox: Mailbox,
    /// The time of the latest message from the host.
    now: Cell<u64>,
    /// Why the host has closed the connection for good, once it has.
    sent_away: RefCell<Option<String>>,
}

/// How a connection to the host ended.
enum Disconnection {
    Lost,
    /// The host closed it on purpose, for this reason.
    SentAway(String),
}

impl RemoteArena {
    pub async fn connect(
        url: &str,
        stored: &StoredProcess,
        stop: StopToken,
    ) -> Result<Self, PromptError> {
        let name = if stored.is_kept() { stored.own_name() } else { None };
        let key = Some(stored.header.key.clone());
        let hello = Hello { name: name.map(str::to_owned), key, enter: false };
        let relay = Rc::new(HostRelay {
            url: websocket_url(url)?,
            hello: serde_json::to_string(&hello).expect("text is JSON"),
            name: name.and_then(clean_name),
            id: stored.id(),
            mailbox: Mailbox::default(),
            now: Cell::new(stored.now),
            sent_away: RefCell::default(),
        });
        let socket = match relay.dial().await {
            Ok(socket) => socket,
            Err(cause) => return Err(PromptError::CannotJoin { url: relay.url.clone(), cause }),
        };
        tokio::task::spawn_local(relay.clone().run(socket));
        Ok(Self { relay, stop })
    }

    pub fn url(&self) -> &str {
        &self.relay.url
    }

    pub fn mailbox(&self) -> &Mailbox {
        &self.relay.mailbox
    }

    /// The time of the latest message from the host.
    pub fn now(&self) -> u64 {
        self.relay.now.get()
    }

    pub fn is_stopped(&self) -> bool {
        self.stop.is_cancelled()
    }

    /// Fails if the host has sent the process away.
    pub fn check_not_sent_away(&self) -> Result<(), PromptError> {
        match self.relay.sent_away.take() {
            Some(reason) => Err(PromptError::SentAway { reason }),
            None => Ok(()),
        }
    }
}

impl HostRelay {
    async fn dial(&self) -> Result<HostSocket, DialError> {
        timeout(FRAME_TIMEOUT, self.greet_host()).await?
    }

    async fn greet_host(&self) -> Result<HostSocket, DialError> {
        let disable_nagle = true;
        let (mut socket, _response) =
            tokio_tungstenite::connect_async_with_config(&self.url, None, disable_nagle).await?;
        socket.send(Frame::text(&self.hello)).await?;
        let frame = socket.next().await.ok_or(DialError::HungUp)??;
        match serde_json::from_slice(&frame.into_data())? {
            Welcome::Joined { name, link, .. } => {
                if self.name.as_ref().is_some_and(|wanted| *wanted != name) {
                    let name = excerpt(name.as_bytes());
                    let text = format!("Your name is another player's, so you play as {name}.");
                    self.mailbox.notify(self.id, 0, &text);
                }
                if let Some(link) = link {
                    let text = format!("Watch your rounds at {}", excerpt(link.as_bytes()));
                    self.mailbox.notify(self.id, 0, &text);
                }
                Ok(socket)
            }
            Welcome::Refused { error } => Err(DialError::Refused(excerpt(error.as_bytes()))),
        }
    }

    /// Passes messages both ways, and reconnects, until the host sends the process away.
    async fn run(self: Rc<Self>, mut socket: HostSocket) {
        loop {
            if let Disconnection::SentAway(reason) = self.relay(&mut socket).await {
                self.sent_away.replace(Some(reason));
                return;
            }
            self.mailbox.notify(self.id, 0, "The connection is lost; trying to get it back.");
            socket = self.reconnect().await;
            self.mailbox.notify(
                self.id,
                0,
                "Connected again. If the host has restarted, register and ask for tokens anew.",
            );
        }
    }

    async fn reconnect(&self) -> HostSocket {
        loop {
            tokio::time::sleep(RECONNECT_INTERVAL).await;
            if let Ok(socket) = self.dial().await {
                return socket;
            }
        }
    }

    async fn relay(&self, socket: &mut HostSocket) -> Disconnection {
        let mut ticks = tokio::time::interval(SEND_INTERVAL);
        loop {
            let outcome = tokio::select! {
                _ = ticks.tick() => self.send_posted(socket).await,
                frame = socket.next() => match frame {
                    Some(Ok(frame)) => self.receive(frame),
                    Some(Err(_)) | None => Err(Disconnection::Lost),
                },
            };
            if let Err(disconnection) = outcome {
                return disconnection;
            }
        }
    }

    async fn send_posted(&self, socket: &mut HostSocket) -> Result<(), Disconnection> {
        for message in self.mailbox.take_posted() {
            let frame = Frame::text(message.to_json().to_string());
            socket.send(frame).await.map_err(|_| Disconnection::Lost)?;
        }
        Ok(())
    }

    fn receive(&self, frame: Frame) -> Result<(), Disconnection> {
        match frame {
            Frame::Text(json) => {
                let message = Message::from_json(&json).map_err(|_| Disconnection::Lost)?;
                self.now.set(message.at);
                self.mailbox.deliver(message);
                Ok(())
            }
            Frame::Close(Some(close)) if !close.reason.is_empty() => {
                Err(Disconnection::SentAway(excerpt(close.reason.as_bytes())))
            }
            _ => Ok(()),
        }
    }
}

/// Completes a URL as people give it. The host's address alone will do.
fn websocket_url(given: &str) -> Result<String, InputError> {
    let url = match given.split_once("://") {
        Some(("http", rest)) => format!("ws://{rest}"),
        Some(("https", rest)) => format!("wss://{rest}"),
        Some(_) => given.to_owned(),
        None if given.contains(':') => format!("ws://{given}"),
        None => format!("ws://{given}:{DEFAULT_PORT}"),
    };
    match url.as_str().into_client_request() {
        Ok(_) => Ok(url),
        Err(error) => Err(InputError::new(error).within(format!("--connect {given}"))),
    }
}
