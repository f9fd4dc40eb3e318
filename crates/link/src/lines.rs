//! The stdio transport: a request a line, each answered by one line.

use std::mem;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::unix::pipe;

use crate::{MAX_MESSAGE_BYTES, NoReply};

/// An exchange may be cancelled at any point: the next one takes up what it left half done.
pub struct Lines {
    requests: pipe::Sender,
    replies: BufReader<pipe::Receiver>,
    unsent: Vec<u8>,
    partial_line: Vec<u8>,
    unanswered: usize,
    /// How many bytes have gone into the pipe.
    bytes_sent: u64,
}

impl Lines {
    pub const TRANSPORT: &str = "stdio";

    pub(crate) fn new(requests: pipe::Sender, replies: pipe::Receiver) -> Self {
        let replies = BufReader::new(replies);
        Self {
            requests,
            replies,
            unsent: Vec::new(),
            partial_line: Vec::new(),
            unanswered: 0,
            bytes_sent: 0,
        }
    }

    /// For talking in something other than lines.
    pub fn into_pipes(self) -> (pipe::Sender, BufReader<pipe::Receiver>) {
        (self.requests, self.replies)
    }

    /// Whether the bot still owes the answer to a request.
    pub fn owes_an_answer(&self) -> bool {
        self.unanswered > 0
    }

    /// Whether the bot has begun a line, and not ended it.
    pub fn has_unfinished_line(&self) -> bool {
        !self.partial_line.trim_ascii().is_empty()
    }

    /// Whether the bot has taken any of what it was sent out of the pipe.
    pub fn has_read_input(&self) -> bool {
        rustix::io::ioctl_fionread(&self.requests).is_ok_and(|unread| unread < self.bytes_sent)
    }

    /// Skips the late answers to earlier requests.
    pub async fn exchange(&mut self, body: &[u8]) -> Result<Vec<u8>, NoReply> {
        self.unanswered += 1;
        self.send(body).await;
        loop {
            let line = self.read_line().await?;
            self.unanswered -= 1;
            if self.unanswered == 0 {
                return Ok(line);
            }
        }
    }

    /// A pipe that has closed shows when reading, after whatever the bot still wrote.
    pub async fn send(&mut self, body: &[u8]) {
        self.unsent.extend(body);
        self.unsent.push(b'\n');
        while !self.unsent.is_empty() {
            let Ok(sent) = self.requests.write(&self.unsent).await else {
                self.unsent.clear();
                return;
            };
            self.bytes_sent += sent as u64;
            self.unsent.drain(..sent);
        }
    }

    /// Closes the bot's stdin, and reads its stdout to the end so that it can exit in peace. The
    /// start of what it still wrote goes into `left_over`.
    pub async fn close(self, left_over: &mut Vec<u8>) {
        const KEPT_BYTES: u64 = 512;
        let Self { requests, mut replies, partial_line, .. } = self;
        drop(requests);
        left_over.extend(partial_line.into_iter().take(KEPT_BYTES as usize));
        // Nothing that goes wrong on the way out matters any more.
        let _ = (&mut replies).take(KEPT_BYTES).read_to_end(left_over).await;
        let _ = tokio::io::copy_buf(&mut replies, &mut tokio::io::sink()).await;
    }

    /// The next line that is not blank.
    pub async fn read_line(&mut self) -> Result<Vec<u8>, NoReply> {
        loop {
            let room = (MAX_MESSAGE_BYTES + 1).saturating_sub(self.partial_line.len());
            let mut replies = (&mut self.replies).take(room as u64);
            // An error ends the stream just as its end does.
            let _ = replies.read_until(b'\n', &mut self.partial_line).await;
            let mut line = mem::take(&mut self.partial_line);
            if line.pop_if(|last| *last == b'\n').is_none() {
                let too_long = line.len() > MAX_MESSAGE_BYTES;
                return Err(if too_long {
                    NoReply::TooLong(line)
                } else {
                    NoReply::ended_after(line)
                });
            }
            if !line.trim_ascii().is_empty() {
                return Ok(line);
            }
            // Endless blank lines must not keep the deadline from being seen.
            tokio::task::coop::consume_budget().await;
        }
    }
}
