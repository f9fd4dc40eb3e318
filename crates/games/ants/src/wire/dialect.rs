//! The two ways in which a body crosses a TCP connection.

use std::mem;

use botyard_link::{MAX_MESSAGE_BYTES, NoReply};
use serde::Deserialize;
use serde::de::IgnoredAny;
use tokio::io::{AsyncRead, AsyncReadExt};

/// How a message marks where its body ends.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Dialect {
    /// Two bytes for the length of a JSON header, the header, the body.
    Framed,
    /// The body and a newline.
    Bare,
}

/// A body that was read, with the dialect that it came in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct WireMessage {
    pub dialect: Dialect,
    pub body: Vec<u8>,
}

impl Dialect {
    /// No text starts with a byte below a tab, and no sane header is 2,304 bytes long.
    pub fn of(message: &[u8]) -> Self {
        if matches!(message.first(), Some(..b'\t')) { Self::Framed } else { Self::Bare }
    }

    /// The dialect that has this [`Self::name`].
    pub fn named(name: &str) -> Self {
        if name == Self::Framed.name() { Self::Framed } else { Self::Bare }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Framed => "framed",
            Self::Bare => "bare",
        }
    }

    pub fn request(self, body: &str) -> Vec<u8> {
        self.wrap("text/json", body)
    }

    pub fn reply(self, body: &str) -> Vec<u8> {
        self.wrap("text/plain", body)
    }

    /// The reply to `query`, which the course's programs decode twice.
    pub fn listing(self, json: &str) -> Vec<u8> {
        match self {
            Self::Framed => self.wrap("text/json", &serde_json::Value::from(json).to_string()),
            Self::Bare => self.reply(json),
        }
    }

    fn wrap(self, content_type: &str, body: &str) -> Vec<u8> {
        if self == Self::Bare {
            return [body.as_bytes(), b"\n"].concat();
        }
        let types = format!(r#""content-type":"{content_type}","content-encoding":"utf-8""#);
        let length = body.len();
        let header = format!(r#"{{"byteorder":"little",{types},"content-length":{length}}}"#);
        let header_length = header.len() as u16;
        [&header_length.to_be_bytes(), header.as_bytes(), body.as_bytes()].concat()
    }
}

/// Reads one message in either dialect, and returns as soon as it is whole.
pub async fn read_message(stream: &mut (impl AsyncRead + Unpin)) -> Result<WireMessage, NoReply> {
    read_message_into(stream, &mut Vec::new()).await
}

/// Like [`read_message`]. If it is cancelled, `received` holds what has come so far.
pub(super) async fn read_message_into(
    stream: &mut (impl AsyncRead + Unpin),
    received: &mut Vec<u8>,
) -> Result<WireMessage, NoReply> {
    received.reserve(4096);
    loop {
        // A reset ends the stream just as a close does.
        let ended = !matches!(stream.read_buf(received).await, Ok(1..));
        let dialect = Dialect::of(received);
        let progress = match dialect {
            Dialect::Framed => unframe(received),
            Dialect::Bare => find_bare(received, ended),
        };
        match progress {
            ReadProgress::Whole(body) => return Ok(WireMessage { dialect, body: body.to_vec() }),
            ReadProgress::TooLong => return Err(NoReply::TooLong(mem::take(received))),
            ReadProgress::Garbled(problem) => {
                return Err(NoReply::Garbled { problem, bytes: mem::take(received) });
            }
            ReadProgress::Partial if ended => {
                return Err(NoReply::ended_after(mem::take(received)));
            }
            ReadProgress::Partial => {}
        }
    }
}

/// What the bytes that have come so far amount to.
enum ReadProgress<'a> {
    Partial,
    Whole(&'a [u8]),
    TooLong,
    Garbled(String),
}

fn unframe(received: &[u8]) -> ReadProgress<'_> {
    #[derive(Deserialize)]
    struct FrameHeader {
        #[serde(rename = "content-length")]
        length: usize,
    }
    let Some((header_length, rest)) = received.split_first_chunk() else {
        return ReadProgress::Partial;
    };
    let header_length = usize::from(u16::from_be_bytes(*header_length));
    let Some((header, rest)) = rest.split_at_checked(header_length) else {
        return ReadProgress::Partial;
    };
    match serde_json::from_slice(header) {
        Ok(FrameHeader { length }) if length > MAX_MESSAGE_BYTES => ReadProgress::TooLong,
        Ok(FrameHeader { length }) => {
            rest.get(..length).map_or(ReadProgress::Partial, ReadProgress::Whole)
        }
        Err(error) => ReadProgress::Garbled(format!("the frame's header is unreadable ({error})")),
    }
}

/// Text that can no longer become JSON is whole too: it is `OK`, `ERROR`, or for the caller to
/// refuse.
fn find_bare(received: &[u8], ended: bool) -> ReadProgress<'_> {
    let text = received.trim_ascii();
    let starts = |word: &[u8]| word.len() > text.len() && word.starts_with(text);
    // serde_json takes a number that stops at its sign or point for a mistake.
    let in_number = matches!(text, [b'[' | b'{', .., b'-' | b'+' | b'.' | b'e' | b'E']);
    let may_go_on = !ended && (in_number || starts(b"OK") || starts(b"ERROR"));
    let unfinished =
        serde_json::from_slice::<IgnoredAny>(text).is_err_and(|error| error.is_eof() || may_go_on);
    let length = if unfinished { received.len() } else { text.len() };
    if length > MAX_MESSAGE_BYTES {
        ReadProgress::TooLong
    } else if unfinished {
        ReadProgress::Partial
    } else {
        ReadProgress::Whole(text)
    }
}

#[cfg(test)]
mod tests {
    use tokio::io::AsyncWriteExt;

    use super::*;

    /// Reads from a stream that hands over `step` bytes at a time and then stays open.
    async fn read_open(bytes: &[u8], step: usize) -> Result<WireMessage, NoReply> {
        let (mut sender, mut receiver) = tokio::io::duplex(step);
        let sending = async {
            sender.write_all(bytes).await.unwrap();
            std::future::pending().await
        };
        tokio::select! { read = read_message(&mut receiver) => read, never = sending => never }
    }

    #[tokio::test]
    async fn a_message_is_whole_without_a_newline_or_a_close_however_it_is_split() {
        for body in ["[\n  \"N\",\n  \"]\"\n]", "{\"a\":-1.5}", "OK", "ERROR"] {
            for step in [1, 2, 7, 4096] {
                let bare = read_open(body.as_bytes(), step).await.unwrap();
                assert_eq!(bare, WireMessage { dialect: Dialect::Bare, body: body.into() });
                let framed = read_open(&Dialect::Framed.reply(body), step).await.unwrap();
                assert_eq!(framed, WireMessage { dialect: Dialect::Framed, body: body.into() });
            }
        }
    }

    #[tokio::test]
    async fn a_close_is_told_from_a_message_that_is_cut_off() {
        assert!(matches!(read_message(&mut &b""[..]).await, Err(NoReply::Closed)));
        let framed = Dialect::Framed.reply("[]");
        for cut in [&b"[\"N\","[..], &framed[..1], &framed[..20], &framed[..framed.len() - 1]] {
            assert!(matches!(read_message(&mut &*cut).await, Err(NoReply::CutOff(_))));
        }
    }

    #[tokio::test]
    async fn a_message_may_reach_the_limit_but_not_pass_it() {
        for dialect in [Dialect::Framed, Dialect::Bare] {
            let sized = |length: usize| dialect.reply(&format!("[{}]", " ".repeat(length - 2)));
            assert!(read_open(&sized(MAX_MESSAGE_BYTES), 1 << 16).await.is_ok());
            let over = read_open(&sized(MAX_MESSAGE_BYTES + 1), 1 << 16).await;
            assert!(matches!(over, Err(NoReply::TooLong(_))));
        }
    }

    #[tokio::test]
    async fn a_header_without_a_length_is_garbled() {
        let error = read_open(b"\0\x02{}[]", 64).await.unwrap_err().to_string();
        assert!(error.contains("missing field `content-length`"), "{error}");
    }
}
