//! A bot of this machine in a host's arena, for `botyard join`. It is a client like any other.

use std::convert::Infallible;
use std::net::SocketAddr;

use botyard_aos::{Id, Message, Outgoing, VmInput, VmOutputs};
use botyard_core::text::{excerpt, printable, without_colours};
use botyard_core::{Fault, Status};
use botyard_link::{MAX_MESSAGE_BYTES, notice_vanished_peer};
use botyard_referee::{ArenaVisit, Seat, VisitEnd};
use futures_util::{FutureExt, SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error as SocketError, Message as Frame};

use crate::referee::{Mailbox, Runtime};
use crate::wire::{FRAME_TIMEOUT, Hello, Welcome};

/// A message has each tag three times, and JSON may spell a byte with six.
const MAX_FRAME_BYTES: usize = 18 * MAX_MESSAGE_BYTES;
/// The most messages that the bot handles before its answers are sent.
const MAX_BATCH: usize = 32;

type HostSocket = WebSocketStream<TcpStream>;

/// The id of the process that joins with this key.
pub fn id_of_key(key: &str) -> String {
    Id::of_secret(key.as_bytes()).to_string()
}

/// Loads the bot, and then passes messages between it and the host for as long as both are there.
pub async fn visit_arena(visit: ArenaVisit<'_>) -> Result<Infallible, VisitEnd> {
    let ArenaVisit { host, name, key, seat, on_admitted } = visit;
    let mut runtime = Runtime::Unstarted;
    let mut unsent = load(&mut runtime, Id::of_secret(key.as_bytes()), seat).await?;

    let hello = Hello { name: Some(name.to_owned()), key: Some(key.to_owned()), enter: true };
    let greeted = timeout(FRAME_TIMEOUT, greet(host, &hello)).await;
    let Ok(Some((mut socket, welcome))) = greeted else { return Err(VisitEnd::Disconnected) };
    match welcome {
        Welcome::Joined { name, link, .. } => on_admitted(&name, link.as_deref()),
        Welcome::Refused { error } => return Err(VisitEnd::Refused(excerpt(error.as_bytes()))),
    }
    let mut batch = 0u32;
    loop {
        let sent = timeout(FRAME_TIMEOUT, send_all(&mut socket, unsent)).await;
        let Ok(Ok(())) = sent else { return Err(VisitEnd::Disconnected) };
        let inputs = receive_batch(&mut socket).await?;
        // A log has a limit for each input, and echoes nothing past it.
        batch = batch.wrapping_add(1);
        seat.begin_input(batch);
        let handled = runtime.handle(seat, &inputs).await?;
        unsent = take_sent(seat, handled).map_err(VisitEnd::Removed)?;
    }
}

/// Gives what the bot has sent while it loaded.
async fn load(runtime: &mut Runtime, id: Id, seat: &mut Seat) -> Result<Vec<Outgoing>, VisitEnd> {
    let code = runtime.start(id, seat, 0).await?;
    let loaded = runtime.handle(seat, &code).await?;
    if let Some(error) = loaded.outputs.iter().find_map(|output| output.error.as_ref()) {
        let cause = format!("it did not load: {}", printable(error));
        return Err(VisitEnd::NotLoaded(Fault::new(Status::Invalid, cause)));
    }
    take_sent(seat, loaded).map_err(VisitEnd::NotLoaded)
}

/// Logs what the bot has printed, and gives what it has sent.
fn take_sent(seat: &mut Seat, handled: VmOutputs) -> Result<Vec<Outgoing>, Fault> {
    let mut sent = Vec::new();
    for output in handled.outputs {
        seat.log(&without_colours(&output.printed));
        if let Some(error) = output.error {
            seat.log(&format!("error in a handler: {error}\n"));
        }
        sent.extend(output.sent);
    }
    handled.fault.map_or(Ok(sent), Err)
}

/// Gives `None` if the host is not there.
async fn greet(host: SocketAddr, hello: &Hello) -> Option<(HostSocket, Welcome)> {
    let stream = TcpStream::connect(host).await.ok()?;
    stream.set_nodelay(true).and_then(|()| notice_vanished_peer(&stream)).ok()?;
    let url = format!("ws://{}", SocketAddr::new(host.ip(), host.port()));
    let limits = WebSocketConfig::default()
        .read_buffer_size(16 << 10)
        .max_message_size(Some(MAX_FRAME_BYTES))
        .max_frame_size(Some(MAX_FRAME_BYTES));
    let opened = tokio_tungstenite::client_async_with_config(url, stream, Some(limits)).await;
    let (mut socket, _response) = opened.ok()?;
    socket.send(Frame::text(serde_json::to_string(hello).expect("text is JSON"))).await.ok()?;
    let frame = socket.next().await?.ok()?;
    let welcome = serde_json::from_slice(&frame.into_data()).ok()?;
    Some((socket, welcome))
}

async fn send_all(socket: &mut HostSocket, messages: Vec<Outgoing>) -> Result<(), SocketError> {
    for message in messages {
        socket.feed(Frame::text(message.to_json().to_string())).await?;
    }
    socket.flush().await
}

/// Waits for a frame, and takes those along that have come with it.
async fn receive_batch(socket: &mut HostSocket) -> Result<Vec<VmInput>, VisitEnd> {
    let mut inputs = Vec::from_iter(read_frame(socket.next().await)?);
    for _ in 1..MAX_BATCH {
        let Some(frame) = socket.next().now_or_never() else { break };
        inputs.extend(read_frame(frame)?);
    }
    Ok(inputs)
}

/// Gives the message for the bot, if the frame has one. A notice is for its owner instead.
fn read_frame(frame: Option<Result<Frame, SocketError>>) -> Result<Option<VmInput>, VisitEnd> {
    let message = match frame {
        Some(Ok(Frame::Text(json))) => {
            Message::from_json(&json).map_err(|_| VisitEnd::Disconnected)?
        }
        Some(Ok(Frame::Close(_)) | Err(_)) | None => return Err(VisitEnd::Disconnected),
        Some(Ok(_)) => return Ok(None),
    };
    if Mailbox::is_notice(&message) {
        let notice = message.content.data.as_deref().unwrap_or_default();
        tracing::warn!("the host says: {}", excerpt(notice.as_bytes()));
        return Ok(None);
    }
    Ok(Some(VmInput::Message(message)))
}
