//! The WebSocket between a host and `botyard join`, with each side's limits.

use std::io;
use std::time::Duration;

use botyard_link::{MAX_MESSAGE_BYTES, notice_vanished_peer};
use futures_util::{SinkExt, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::tungstenite::client::ClientRequestBuilder;
use tokio_tungstenite::tungstenite::handshake::server::{Request, Response};
use tokio_tungstenite::tungstenite::http::HeaderValue;
use tokio_tungstenite::tungstenite::http::header::SEC_WEBSOCKET_PROTOCOL;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{self, Bytes, Message};
use tokio_tungstenite::{WebSocketStream, accept_hdr_async_with_config, client_async_with_config};

use super::protocol::{MAX_REPLAY_BYTES, PATH, SUBPROTOCOL};

/// The room for what surrounds a reply or a replay in its message.
const ENVELOPE_BYTES: usize = 16 << 10;
/// Enough for a large replay on a poor network.
const TIME_TO_SEND: Duration = Duration::from_secs(120);

/// One end of the connection.
pub struct JoinSocket(WebSocketStream<TcpStream>);

/// Why a connection cannot be used any longer.
#[derive(Debug, thiserror::Error)]
pub enum SocketError {
    #[error("the other side has closed the connection")]
    Closed,
    #[error("the other side takes no more messages")]
    Stalled,
    #[error("the other side does not keep to the protocol of `botyard join`")]
    Garbled,
    #[error("the other side has sent a message that is over the limit")]
    TooLong,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<tungstenite::Error> for SocketError {
    fn from(error: tungstenite::Error) -> Self {
        use tungstenite::Error::{AlreadyClosed, Capacity, ConnectionClosed, Io, Protocol};
        use tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
        match error {
            ConnectionClosed | AlreadyClosed | Protocol(ResetWithoutClosingHandshake) => {
                Self::Closed
            }
            Io(error) => Self::Io(error),
            Capacity(_) => Self::TooLong,
            _ => Self::Garbled,
        }
    }
}

impl JoinSocket {
    /// Opens the host's end.
    pub async fn accept(stream: TcpStream) -> Result<Self, SocketError> {
        set_up(&stream)?;
        let confirm = |_: &Request, mut response: Response| {
            let name = HeaderValue::from_static(SUBPROTOCOL);
            response.headers_mut().insert(SEC_WEBSOCKET_PROTOCOL, name);
            Ok(response)
        };
        let limits = limits(MAX_MESSAGE_BYTES);
        Ok(Self(accept_hdr_async_with_config(stream, confirm, Some(limits)).await?))
    }

    /// Opens the joiner's end. It follows no redirect.
    pub async fn connect(stream: TcpStream) -> Result<Self, SocketError> {
        set_up(&stream)?;
        let mut address = stream.peer_addr()?;
        // This drops the zone of an IPv6 address, for which a URL has no place.
        address = (address.ip(), address.port()).into();
        let url = format!("ws://{address}{PATH}").parse().expect("any address fits a URL");
        let request = ClientRequestBuilder::new(url).with_sub_protocol(SUBPROTOCOL);
        let limits = limits(MAX_REPLAY_BYTES);
        let (socket, _response) = client_async_with_config(request, stream, Some(limits)).await?;
        Ok(Self(socket))
    }

    pub async fn send(&mut self, message: &impl Serialize) -> Result<(), SocketError> {
        let bytes = postcard::to_allocvec(message).expect("every message has a binary form");
        self.send_bytes(bytes).await
    }

    pub async fn send_bytes(&mut self, bytes: Vec<u8>) -> Result<(), SocketError> {
        let sent = timeout(TIME_TO_SEND, self.0.send(Message::binary(bytes))).await;
        Ok(sent.map_err(|_| SocketError::Stalled)??)
    }

    /// Waits for the next message. None is lost if the future is dropped.
    pub async fn receive<T: DeserializeOwned>(&mut self) -> Result<T, SocketError> {
        postcard::from_bytes(&self.receive_bytes().await?).map_err(|_| SocketError::Garbled)
    }

    pub async fn receive_bytes(&mut self) -> Result<Bytes, SocketError> {
        match self.0.next().await.transpose()? {
            Some(Message::Binary(bytes)) => Ok(bytes),
            Some(Message::Close(_)) | None => Err(SocketError::Closed),
            Some(_) => Err(SocketError::Garbled),
        }
    }

    /// Sends a last message, and waits a moment for the other side to hang up. Closing with unread
    /// bytes would reset the connection, and that could cost the other side this message.
    pub async fn close_with(mut self, message: &impl Serialize) {
        const MOMENT: Duration = Duration::from_secs(2);
        let closing = async {
            let mut is_open = self.send(message).await.is_ok();
            while is_open {
                is_open = self.receive_bytes().await.is_ok();
            }
        };
        // The connection is closed whether or not the other side has taken the message.
        let _ = timeout(MOMENT, closing).await;
    }
}

fn set_up(stream: &TcpStream) -> io::Result<()> {
    stream.set_nodelay(true)?;
    // Its signs of life also keep a NAT from forgetting a connection that waits.
    notice_vanished_peer(stream)
}

fn limits(payload_bytes: usize) -> WebSocketConfig {
    let most = Some(payload_bytes + ENVELOPE_BYTES);
    let config = WebSocketConfig::default().read_buffer_size(16 << 10);
    config.max_message_size(most).max_frame_size(most)
}
