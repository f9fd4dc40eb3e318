//! The stdio transport: a request is a line or a block of lines, and so is its reply.

use std::mem;
use std::net::SocketAddr;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};

use crate::platform::{ReadWatch, ReplyPipe, RequestPipe};
use crate::{MAX_MESSAGE_BYTES, NoReply, PendingReply, Request, Transport};

/// A program's stdin and stdout. An exchange may be cancelled at any point: the next one takes up
/// what it left half done.
pub struct Lines {
    requests: RequestPipe,
    replies: BufReader<ReplyPipe>,
    unsent: Vec<u8>,
    partial_line: Vec<u8>,
    /// How many lines the bot has yet to write, for all requests so far.
    lines_owed: usize,
    read_watch: ReadWatch,
}

impl Lines {
    pub const TRANSPORT: &str = "stdio";

    pub(crate) fn new(requests: RequestPipe, replies: ReplyPipe) -> Self {
        let replies = BufReader::new(replies);
        Self {
            requests,
            replies,
            unsent: Vec::new(),
            partial_line: Vec::new(),
            lines_owed: 0,
            read_watch: ReadWatch::default(),
        }
    }

    /// Gives up the pipes, for talking in something other than lines.
    pub fn into_pipes(self) -> (RequestPipe, BufReader<ReplyPipe>) {
        (self.requests, self.replies)
    }

    /// Whether the bot still owes the answer to a request.
    pub fn owes_an_answer(&self) -> bool {
        self.lines_owed > 0
    }

    /// Whether the bot has begun a line, and not ended it.
    pub fn has_unfinished_line(&self) -> bool {
        !self.partial_line.trim_ascii().is_empty()
    }

    /// Whether the bot has taken any of what it was sent out of the pipe.
    pub fn has_read_input(&self) -> bool {
        self.read_watch.has_been_read(&self.requests)
    }

    /// Reads the last `count` lines that the bot owes. Those before them are late answers.
    async fn read_block(&mut self, count: usize) -> Result<Vec<u8>, NoReply> {
        let mut block = Vec::new();
        while self.lines_owed > 0 {
            let line = self.read_line().await?;
            self.lines_owed -= 1;
            if self.lines_owed >= count {
                continue;
            }
            if block.is_empty() {
                block = line;
            } else {
                block.push(b'\n');
                block.extend(line);
            }
            if block.len() > MAX_MESSAGE_BYTES {
                return Err(NoReply::TooLong(block));
            }
        }
        Ok(block)
    }

    /// Sends a line. A pipe that has closed shows when reading, after whatever the bot still wrote.
    pub async fn send(&mut self, body: &[u8]) {
        self.unsent.extend(body);
        self.unsent.push(b'\n');
        while !self.unsent.is_empty() {
            let Ok(sent) = self.requests.write(&self.unsent).await else {
                self.unsent.clear();
                return;
            };
            self.read_watch.note_sent(&self.requests, sent);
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

impl Transport for Lines {
    fn name(&self) -> String {
        Self::TRANSPORT.to_owned()
    }

    fn address(&self) -> Option<SocketAddr> {
        None
    }

    fn exchange<'a>(&'a mut self, request: &'a Request) -> PendingReply<'a> {
        Box::pin(async {
            self.lines_owed += request.reply_lines;
            self.send(request.body.as_bytes()).await;
            self.read_block(request.reply_lines).await
        })
    }
}

#[cfg(test)]
mod tests {
    use std::io::{PipeReader, PipeWriter, Read, Write};

    use futures_util::FutureExt;

    use super::*;
    use crate::platform;

    /// Gives the referee's end of two pipes, and the bot's stdin and stdout.
    fn connect() -> (Lines, PipeReader, PipeWriter) {
        let (requests, stdin) = platform::request_pipe().unwrap();
        let (replies, stdout) = platform::reply_pipe().unwrap();
        (Lines::new(requests, replies), stdin, stdout)
    }

    fn block(body: &str, reply_lines: usize) -> Request {
        Request { reply_lines, ..Request::new(body.to_owned()) }
    }

    #[tokio::test]
    async fn a_block_of_lines_is_answered_by_a_block() {
        let (mut lines, mut stdin, mut stdout) = connect();
        stdout.write_all(b"MOVE 1\n\nWAIT\nnext\n").unwrap();
        assert_eq!(lines.exchange(&block("2\na\nb", 2)).await.unwrap(), b"MOVE 1\nWAIT");
        let mut sent = [0; 6];
        stdin.read_exact(&mut sent).unwrap();
        assert_eq!(&sent, b"2\na\nb\n");
    }

    #[tokio::test]
    async fn a_late_block_is_not_taken_for_the_next_reply() {
        let (mut lines, _stdin, mut stdout) = connect();
        assert!(lines.exchange(&block("first", 3)).now_or_never().is_none());
        stdout.write_all(b"late\nlate\nlate\none\ntwo\n").unwrap();
        assert_eq!(lines.exchange(&block("second", 2)).await.unwrap(), b"one\ntwo");
        assert!(!lines.owes_an_answer());
    }

    #[tokio::test]
    async fn it_shows_whether_a_bot_has_read_its_input() {
        let (mut lines, mut stdin, _stdout) = connect();
        lines.send(b"hello").await;
        assert!(!lines.has_read_input());
        stdin.read_exact(&mut [0; 6]).unwrap();
        while !lines.has_read_input() {
            tokio::task::yield_now().await;
        }
    }
}
