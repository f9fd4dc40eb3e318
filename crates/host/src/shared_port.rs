//! Sharing the game's port with `botyard join` and the students' pages, so that a host opens no
//! second port.
//!
//! No bot starts with `GET`, except to open a WebSocket. So the first bytes tell who is calling.

use std::cell::RefCell;
use std::collections::HashSet;
use std::io;
use std::net::IpAddr;
use std::time::Duration;

use botyard_referee::{Callers, PassedConnection, accept_each};
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Builder;
use tokio::sync::mpsc;
use tokio::time::timeout;

use crate::joiners::{JoinServer, protocol};

const PATIENCE: Duration = Duration::from_secs(5);
const MAX_HEAD_BYTES: usize = 16 << 10;
const MAX_QUEUED_BOTS: usize = 256;
const MAX_BROWSING_MACHINES: usize = 4096;

/// Who is at the other end of a connection.
#[derive(Debug, PartialEq, Eq)]
enum Caller {
    Bot,
    Joiner,
    Browser,
    /// It has hung up, or is a browser that tries HTTPS first.
    Nobody,
}

/// Sorts the listener's connections on a thread of its own. Once the bots' connections are no
/// longer taken, the port is closed. With `browsers` it stays open, and only those are closed.
pub fn share(
    listener: TcpListener,
    joiners: JoinServer,
    browsers: Option<mpsc::Sender<PassedConnection>>,
) -> io::Result<Callers> {
    let (bots, passed) = mpsc::channel(MAX_QUEUED_BOTS);
    let runtime = Builder::new_current_thread().enable_all().build()?;
    let listener = {
        let _in_runtime = runtime.enter();
        TcpListener::from_std(listener.into_std()?)?
    };
    std::thread::Builder::new().spawn(move || {
        let sorter = Sorter { bots, joiners, browsers, browsing_machines: RefCell::default() };
        runtime.block_on(sorter.sort(listener));
    })?;
    Ok(Callers::Passed(passed.into()))
}

struct Sorter {
    bots: mpsc::Sender<PassedConnection>,
    joiners: JoinServer,
    browsers: Option<mpsc::Sender<PassedConnection>>,
    browsing_machines: RefCell<HashSet<IpAddr>>,
}

impl Sorter {
    async fn sort(&self, listener: TcpListener) {
        let sorting = accept_each(&listener, async |stream, from| {
            // A caller that has left needs nothing more.
            let _ = self.pass_on(stream, from).await;
        });
        tokio::select! {
            never = sorting => match never {},
            () = self.bots.closed(), if self.browsers.is_none() => {}
        }
    }

    async fn pass_on(&self, stream: TcpStream, from: IpAddr) -> io::Result<()> {
        let peer = stream.peer_addr()?;
        let caller = match timeout(PATIENCE, identify(&stream)).await {
            Ok(caller) => caller?,
            // Browsers open spare connections. A bot that stays silent is told so by the lobby.
            Err(_) if self.browsing_machines.borrow().contains(&from) => Caller::Nobody,
            Err(_) => Caller::Bot,
        };
        let connection = (stream.into_std()?, peer);
        match (caller, &self.browsers) {
            (Caller::Joiner, _) => self.joiners.take(connection),
            // A crowd of browsers is turned away, so that it holds up no bot.
            (Caller::Browser, Some(browsers)) => {
                self.note_browser(from);
                drop(browsers.try_send(connection));
            }
            (Caller::Nobody, Some(_)) => {}
            // Without pages, the lobby says what is wrong with any caller. It may have closed.
            (Caller::Bot, _) | (_, None) => drop(self.bots.send(connection).await),
        }
        Ok(())
    }

    fn note_browser(&self, from: IpAddr) {
        let mut machines = self.browsing_machines.borrow_mut();
        if machines.len() < MAX_BROWSING_MACHINES {
            machines.insert(from);
        }
    }
}

/// Looks at the first bytes, and leaves them to be read.
async fn identify(stream: &TcpStream) -> io::Result<Caller> {
    let mut buffer = vec![0; MAX_HEAD_BYTES];
    loop {
        let length = stream.peek(&mut buffer).await?;
        if let Some(caller) = caller_of(&buffer[..length]) {
            return Ok(caller);
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
}

/// Who has sent these first bytes; `None` if it takes more to tell.
fn caller_of(start: &[u8]) -> Option<Caller> {
    const TLS_HANDSHAKE: &[u8] = &[0x16, 0x03];
    const METHODS: [&[u8]; 2] = [b"GET ", b"HEAD "];
    if start.is_empty() || start.starts_with(TLS_HANDSHAKE) {
        return Some(Caller::Nobody);
    }
    if !METHODS.iter().any(|method| start.starts_with(method) || method.starts_with(start)) {
        return Some(Caller::Bot);
    }
    if start.starts_with(format!("GET {} ", protocol::PATH).as_bytes()) {
        return Some(Caller::Joiner);
    }
    let head = String::from_utf8_lossy(start).to_ascii_lowercase();
    if head.lines().any(|line| line.starts_with("upgrade:") && line.contains("websocket")) {
        return Some(Caller::Bot);
    }
    let is_whole = head.contains("\r\n\r\n") || head.contains("\n\n");
    (is_whole || start.len() == MAX_HEAD_BYTES).then_some(Caller::Browser)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_get_without_a_websocket_is_a_browsers() {
        let cases: [(&[u8], _); 9] = [
            (b"GET / HTTP/1.1\r\nHost: a\r\n\r\n", Some(Caller::Browser)),
            (b"GET / HTTP/1.1\r\nHost: a\r\n", None),
            (b"GE", None),
            (b"GET /botyard/join HTTP/1.1\r\n", Some(Caller::Joiner)),
            (b"GET / HTTP/1.1\r\nUpgrade: WebSocket\r\n\r\n", Some(Caller::Bot)),
            (b"POST /join HTTP/1.1\r\n", Some(Caller::Bot)),
            (b"\0\x67{", Some(Caller::Bot)),
            (b"{\"action\"", Some(Caller::Bot)),
            (b"\x16\x03\x01", Some(Caller::Nobody)),
        ];
        for (start, caller) in cases {
            assert_eq!(caller_of(start), caller, "{}", start.escape_ascii());
        }
    }
}
