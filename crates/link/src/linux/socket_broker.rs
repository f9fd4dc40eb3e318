//! The way into a sandbox's loopback.
//!
//! A socket stays in the network where it was made. So the sandbox's init process makes sockets and
//! passes them out, Botyard uses them, and no byte has to be forwarded. The same channel carries
//! the requests to pause the sandbox and to resume it.

use std::fs::File;
use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tokio::io::Interest;
use tokio::net::{TcpListener, TcpSocket, UnixDatagram};
use tokio::sync::Mutex;

use super::listeners::listeners;
use super::pausing::set_paused;
use crate::sandbox::{BOT_PORT, DISCOVERY_PORT};

/// Enough to spread the cost of asking, and few enough for many matches at once.
const SOCKETS_PER_BATCH: usize = 8;
const MAX_ADDRESSES: usize = 8;
const MAX_BODY_BYTES: usize = 1024;
const ANCILLARY_BYTES: usize = rustix::cmsg_space!(ScmRights(SOCKETS_PER_BATCH));

/// What Botyard asks of the init process.
#[derive(Clone, Copy, Serialize, Deserialize)]
enum BrokerRequest {
    Sockets {
        are_v6: bool,
    },
    Addresses,
    /// This request has no reply.
    Pause,
    Resume,
}

/// What the init process sends to Botyard.
#[derive(Serialize, Deserialize)]
enum BrokerReply {
    /// The first message, which comes unasked. It carries the descriptors of an [`Opened`].
    Opened,
    /// This message carries a batch of unconnected sockets.
    Sockets {
        are_v6: bool,
    },
    /// The addresses at which the program listens.
    Addresses(Vec<SocketAddr>),
    Resumed,
}

/// A message that has arrived, with the descriptors that it carried.
struct WithDescriptors<T> {
    body: T,
    descriptors: Vec<OwnedFd>,
}

/// A sandbox that is set up, and whose program is about to start.
pub struct Opened {
    /// The listener at [`DISCOVERY_PORT`] inside the sandbox.
    pub discovery: TcpListener,
    folder: OwnedFd,
}

impl Opened {
    /// Gives a path that leads to the program's folder while this lives, even after the sandbox
    /// has ended.
    pub fn folder(&self) -> PathBuf {
        format!("/proc/self/fd/{}/", self.folder.as_raw_fd()).into()
    }
}

/// Botyard's source of sockets that lie in one sandbox's network.
///
/// A call may be cancelled at any point: the next one takes up the reply that it asked for.
#[derive(Debug)]
pub struct SocketBroker {
    channel: UnixDatagram,
    spare: Mutex<SpareSockets>,
}

/// The sockets that have arrived and are not used yet.
#[derive(Debug, Default)]
struct SpareSockets {
    v4: Vec<OwnedFd>,
    v6: Vec<OwnedFd>,
    /// The family of the socket that was taken last.
    was_last_v6: bool,
}

impl SpareSockets {
    fn of_family(&mut self, is_v6: bool) -> &mut Vec<OwnedFd> {
        if is_v6 { &mut self.v6 } else { &mut self.v4 }
    }
}

impl SocketBroker {
    /// Makes a broker, and the end of its channel that the init process gets.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (outer_end, inner_end) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        rustix::io::ioctl_fionbio(&outer_end, true)?;
        let channel = UnixDatagram::from_std(outer_end.into())?;
        Ok((Self { channel, spare: Mutex::default() }, inner_end))
    }

    /// Waits until the sandbox is set up. If it ends first, the connection counts as refused.
    pub async fn opened(&self) -> io::Result<Opened> {
        let reply = self.receive().await?;
        let [listener, folder] =
            reply.descriptors.try_into().map_err(|_| ErrorKind::InvalidData)?;
        let listener = std::net::TcpListener::from(listener);
        listener.set_nonblocking(true)?;
        Ok(Opened { discovery: TcpListener::from_std(listener)?, folder })
    }

    /// Gives an unconnected socket of the sandbox's network.
    pub async fn socket(&self, is_v6: bool) -> io::Result<TcpSocket> {
        let mut spare = self.spare.lock().await;
        spare.was_last_v6 = is_v6;
        self.refill(&mut spare).await?;
        let socket = spare.of_family(is_v6).pop().expect("there is one after a refill");
        Ok(TcpSocket::from_std_stream(socket.into()))
    }

    /// Fetches the next socket ahead of time, so that the wait for it is not on a bot's clock.
    pub async fn stock_up(&self) -> io::Result<()> {
        self.refill(&mut *self.spare.lock().await).await
    }

    async fn refill(&self, spare: &mut SpareSockets) -> io::Result<()> {
        let is_v6 = spare.was_last_v6;
        while spare.of_family(is_v6).is_empty() {
            let reply = self.ask(BrokerRequest::Sockets { are_v6: is_v6 }).await?;
            let BrokerReply::Sockets { are_v6 } = reply.body else { continue };
            if reply.descriptors.is_empty() {
                // With no descriptor left here, the sockets were dropped on their way.
                TcpSocket::new_v4()?;
                return Err(ErrorKind::NetworkUnreachable.into());
            }
            *spare.of_family(are_v6) = reply.descriptors;
        }
        Ok(())
    }

    /// Has the init process stop all other processes.
    pub fn pause(&self) {
        // If the init process is gone, so are they.
        let _ = send(self.channel.as_fd(), &BrokerRequest::Pause, &[]);
    }

    /// Waits until the init process has let all other processes go on.
    pub async fn resume(&self) -> io::Result<()> {
        let mut reply = self.ask(BrokerRequest::Resume).await?;
        while !matches!(reply.body, BrokerReply::Resumed) {
            reply = self.receive().await?;
        }
        Ok(())
    }

    /// Gives at least one address at which the program may listen, with [`BOT_PORT`] first.
    pub async fn addresses(&self) -> io::Result<Vec<SocketAddr>> {
        loop {
            let reply = self.ask(BrokerRequest::Addresses).await?;
            if let BrokerReply::Addresses(mut addresses) = reply.body {
                addresses.push((Ipv4Addr::LOCALHOST, BOT_PORT).into());
                return Ok(addresses);
            }
        }
    }

    async fn ask(&self, request: BrokerRequest) -> io::Result<WithDescriptors<BrokerReply>> {
        // If the init process is gone, receiving says so.
        let _ = send(self.channel.as_fd(), &request, &[]);
        self.receive().await
    }

    async fn receive(&self) -> io::Result<WithDescriptors<BrokerReply>> {
        let attempt = || receive(self.channel.as_fd());
        self.channel.async_io(Interest::READABLE, attempt).await
    }
}

/// Tells Botyard, from the init process, that the sandbox is set up.
pub fn announce_opened(
    channel: &OwnedFd,
    discovery: std::net::TcpListener,
    folder: File,
) -> io::Result<()> {
    send(channel.as_fd(), &BrokerReply::Opened, &[discovery.into(), folder.into()])
}

/// Answers Botyard's requests, in the init process, until Botyard closes its end.
pub fn serve(channel: &OwnedFd) -> io::Result<()> {
    let channel = channel.as_fd();
    loop {
        match receive(channel)?.body {
            BrokerRequest::Sockets { are_v6 } => {
                send(channel, &BrokerReply::Sockets { are_v6 }, &make_sockets(are_v6))?;
            }
            BrokerRequest::Addresses => {
                send(channel, &BrokerReply::Addresses(program_addresses()), &[])?;
            }
            BrokerRequest::Pause => set_paused(true),
            BrokerRequest::Resume => {
                set_paused(false);
                send(channel, &BrokerReply::Resumed, &[])?;
            }
        }
    }
}

fn make_sockets(are_v6: bool) -> Vec<OwnedFd> {
    let family = if are_v6 { AddressFamily::INET6 } else { AddressFamily::INET };
    let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
    let mut sockets = Vec::new();
    for _ in 0..SOCKETS_PER_BATCH {
        if let Ok(socket) = net::socket_with(family, SocketType::STREAM, flags, None) {
            sockets.push(socket);
        }
    }
    sockets
}

fn program_addresses() -> Vec<SocketAddr> {
    let mut addresses = Vec::from_iter(listeners().map(|listener| listener.address));
    addresses.retain(|address| address.port() != DISCOVERY_PORT);
    addresses
        .sort_by_key(|address| (address.port() != BOT_PORT, address.port(), address.is_ipv6()));
    addresses.truncate(MAX_ADDRESSES);
    addresses
}

fn send(channel: BorrowedFd, body: &impl Serialize, descriptors: &[OwnedFd]) -> io::Result<()> {
    let descriptors = Vec::from_iter(descriptors.iter().map(AsFd::as_fd));
    let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
    let mut ancillary = SendAncillaryBuffer::new(&mut space);
    ancillary.push(SendAncillaryMessage::ScmRights(&descriptors));
    let bytes = serde_json::to_vec(body)?;
    net::sendmsg(channel, &[IoSlice::new(&bytes)], &mut ancillary, SendFlags::NOSIGNAL)?;
    Ok(())
}

fn receive<T: DeserializeOwned>(channel: BorrowedFd) -> io::Result<WithDescriptors<T>> {
    let mut bytes = [0; MAX_BODY_BYTES];
    let mut space = [MaybeUninit::uninit(); ANCILLARY_BYTES];
    let mut ancillary = RecvAncillaryBuffer::new(&mut space);
    let buffers = &mut [IoSliceMut::new(&mut bytes)];
    let message = net::recvmsg(channel, buffers, &mut ancillary, RecvFlags::CMSG_CLOEXEC)?;
    if message.bytes == 0 {
        return Err(ErrorKind::ConnectionRefused.into());
    }
    if message.flags.contains(ReturnFlags::CTRUNC) {
        return Err(rustix::io::Errno::MFILE.into());
    }
    let descriptors = match ancillary.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    let body = serde_json::from_slice(&bytes[..message.bytes])?;
    Ok(WithDescriptors { body, descriptors })
}
