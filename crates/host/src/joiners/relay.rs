//! Passing a table's calls to a joiner, and its answers back.

use botyard_link::{MAX_MESSAGE_BYTES, NoReply};
use botyard_referee::{TunnelCall, TunnelEnd};
use tokio::sync::oneshot;

use super::protocol::{ToHost, ToJoiner};
use super::socket::{JoinSocket, SocketError};

/// The calls that wait for an answer. Only the latest of each kind does.
#[derive(Default)]
struct OpenCalls {
    check: Option<oneshot::Sender<()>>,
    request: Option<oneshot::Sender<Result<Vec<u8>, NoReply>>>,
    /// The number of the latest request, counted from 1.
    request_number: u32,
}

/// Relays until the host is done with the bot and has stored its match, or the bot has ended.
pub async fn relay(socket: &mut JoinSocket, mut tunnel: TunnelEnd) -> Result<(), SocketError> {
    let mut open = OpenCalls::default();
    loop {
        tokio::select! {
            call = tunnel.calls.recv() => match call {
                Some(call) => socket.send(&open.message_for(call)).await?,
                None => break,
            },
            message = socket.receive() => match message? {
                ToHost::Absent => return Ok(()),
                ToHost::Leaving => {
                    tunnel.note_owner_left();
                    return Err(SocketError::Closed);
                }
                ToHost::Thinking(number) if number == open.request_number => tunnel.note_thinking(),
                message => open.answer(message),
            },
        }
    }
    // A joiner whose bot has been dismissed already takes no notice of this.
    socket.send(&ToJoiner::Dismiss { reason: "it has left the host's queue".to_owned() }).await
}

impl OpenCalls {
    fn message_for(&mut self, call: TunnelCall) -> ToJoiner {
        match call {
            TunnelCall::Queued { row, link } => ToJoiner::Queued { row, link },
            TunnelCall::Started(number) => ToJoiner::Started { number },
            TunnelCall::Dismiss(reason) => ToJoiner::Dismiss { reason },
            TunnelCall::Check(confirmation) => {
                self.check = Some(confirmation);
                ToJoiner::Check
            }
            TunnelCall::Ask(request, reply) => {
                self.request = Some(reply);
                self.request_number += 1;
                let reply_lines = request.reply_lines.try_into().unwrap_or(u16::MAX);
                ToJoiner::Ask { number: self.request_number, body: request.body, reply_lines }
            }
        }
    }

    /// An answer that comes too late is dropped.
    fn answer(&mut self, message: ToHost) {
        match message {
            ToHost::Present => {
                if let Some(confirmation) = self.check.take() {
                    let _ = confirmation.send(());
                }
            }
            ToHost::Reply(number, outcome) if number == self.request_number => {
                let outcome = match outcome {
                    Ok(reply) if reply.len() > MAX_MESSAGE_BYTES => Err(NoReply::TooLong(reply)),
                    outcome => outcome.map_err(NoReply::from),
                };
                if let Some(reply) = self.request.take() {
                    let _ = reply.send(outcome);
                }
            }
            _ => {}
        }
    }
}
