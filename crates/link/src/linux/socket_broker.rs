//! The way into a sandbox's loopback. A socket stays in the network where it was made, so the
//! warden makes them and Botyard uses them, and no byte has to be passed on.

use std::io::{self, ErrorKind, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::net::{Ipv4Addr, SocketAddr};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::net::{
    self, AddressFamily, RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, ReturnFlags,
    SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags, SocketType,
};
use serde::{Deserialize, Serialize};
use tokio::io::Interest;
use tokio::net::{TcpListener, TcpSocket, UnixDatagram};
use tokio::sync::Mutex;

use super::usage;
use crate::sandbox::{BOT_PORT, DISCOVERY_PORT};

/// Enough to spread the cost of asking, and few enough for many matches at once.
const BATCH: usize = 8;
const MOST_ADDRESSES: usize = 8;
const ROOM: usize = rustix::cmsg_space!(ScmRights(BATCH));

#[derive(Clone, Copy, Serialize, Deserialize)]
enum BrokerRequest {
    Sockets { are_v6: bool },
    Addresses,
}

#[derive(Serialize, Deserialize)]
enum BrokerReply {
    /// The first, which comes unasked.
    Opened,
    Sockets {
        are_v6: bool,
    },
    Addresses(Vec<SocketAddr>),
}

/// A sandbox whose program is about to start.
pub struct Opened {
    /// At [`DISCOVERY_PORT`] inside.
    pub discovery: TcpListener,
    folder: OwnedFd,
}

impl Opened {
    /// Leads to the program's folder while this lives, even after the sandbox has ended.
    pub fn folder(&self) -> PathBuf {
        format!("/proc/self/fd/{}/", self.folder.as_raw_fd()).into()
    }
}

/// Botyard's end. A call may be cancelled at any point: the next one takes up what it asked for.
#[derive(Debug)]
pub struct SocketBroker {
    line: UnixDatagram,
    /// Of IPv4, and of IPv6.
    sockets: Mutex<[Vec<OwnedFd>; 2]>,
}

impl SocketBroker {
    /// With the warden's end.
    pub fn pair() -> io::Result<(Self, OwnedFd)> {
        let (ours, theirs) = net::socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )?;
        rustix::io::ioctl_fionbio(&ours, true)?;
        Ok((Self { line: UnixDatagram::from_std(ours.into())?, sockets: Mutex::default() }, theirs))
    }

    pub async fn opened(&self) -> io::Result<Opened> {
        let (_, descriptors) = self.receive().await?;
        let [listener, folder] = descriptors.try_into().map_err(|_| ErrorKind::InvalidData)?;
        let listener = std::net::TcpListener::from(listener);
        listener.set_nonblocking(true)?;
        Ok(Opened { discovery: TcpListener::from_std(listener)?, folder })
    }

    pub async fn socket(&self, is_v6: bool) -> io::Result<TcpSocket> {
        let mut sockets = self.sockets.lock().await;
        loop {
            if let Some(socket) = sockets[usize::from(is_v6)].pop() {
                return Ok(TcpSocket::from_std_stream(socket.into()));
            }
            if let (BrokerReply::Sockets { are_v6 }, batch) =
                self.ask(BrokerRequest::Sockets { are_v6: is_v6 }).await?
            {
                if batch.is_empty() {
                    // With no descriptor left here, the sockets were dropped on their way.
                    TcpSocket::new_v4()?;
                    return Err(ErrorKind::NetworkUnreachable.into());
                }
                sockets[usize::from(are_v6)] = batch;
            }
        }
    }

    /// Where the program listens, with the port that it was told first. Never empty.
    pub async fn addresses(&self) -> io::Result<Vec<SocketAddr>> {
        loop {
            if let (BrokerReply::Addresses(mut addresses), _) =
                self.ask(BrokerRequest::Addresses).await?
            {
                addresses.push((Ipv4Addr::LOCALHOST, BOT_PORT).into());
                return Ok(addresses);
            }
        }
    }

    async fn ask(&self, request: BrokerRequest) -> io::Result<(BrokerReply, Vec<OwnedFd>)> {
        // If the warden is gone, receiving says so.
        let _ = send(self.line.as_fd(), &request, &[]);
        self.receive().await
    }

    async fn receive(&self) -> io::Result<(BrokerReply, Vec<OwnedFd>)> {
        let attempt = || receive(self.line.as_fd());
        self.line.async_io(Interest::READABLE, attempt).await
    }
}

pub(super) fn announce(line: &OwnedFd, opened: [OwnedFd; 2]) -> io::Result<()> {
    send(line.as_fd(), &BrokerReply::Opened, &opened)
}

/// The warden's end. It returns when Botyard has closed its own.
pub(super) fn serve(line: &OwnedFd) -> io::Result<()> {
    loop {
        let (reply, sockets) = match receive(line.as_fd())?.0 {
            BrokerRequest::Sockets { are_v6 } => {
                let family = if are_v6 { AddressFamily::INET6 } else { AddressFamily::INET };
                let flags = SocketFlags::CLOEXEC | SocketFlags::NONBLOCK;
                let make = |_| net::socket_with(family, SocketType::STREAM, flags, None).ok();
                (BrokerReply::Sockets { are_v6 }, Vec::from_iter((0..BATCH).filter_map(make)))
            }
            BrokerRequest::Addresses => {
                let mut addresses = usage::listening_addresses()?;
                addresses.retain(|address| address.port() != DISCOVERY_PORT);
                addresses.sort_by_key(|address| {
                    (address.port() != BOT_PORT, address.port(), address.is_ipv6())
                });
                addresses.truncate(MOST_ADDRESSES);
                (BrokerReply::Addresses(addresses), Vec::new())
            }
        };
        send(line.as_fd(), &reply, &sockets)?;
    }
}

fn send(line: BorrowedFd, message: &impl Serialize, descriptors: &[OwnedFd]) -> io::Result<()> {
    let descriptors = Vec::from_iter(descriptors.iter().map(AsFd::as_fd));
    let mut room = [MaybeUninit::uninit(); ROOM];
    let mut extras = SendAncillaryBuffer::new(&mut room);
    extras.push(SendAncillaryMessage::ScmRights(&descriptors));
    let bytes = serde_json::to_vec(message)?;
    net::sendmsg(line, &[IoSlice::new(&bytes)], &mut extras, SendFlags::NOSIGNAL)?;
    Ok(())
}

fn receive<T: for<'a> Deserialize<'a>>(line: BorrowedFd) -> io::Result<(T, Vec<OwnedFd>)> {
    let (mut bytes, mut room) = ([0; 1024], [MaybeUninit::uninit(); ROOM]);
    let mut extras = RecvAncillaryBuffer::new(&mut room);
    let flags = RecvFlags::CMSG_CLOEXEC;
    let got = net::recvmsg(line, &mut [IoSliceMut::new(&mut bytes)], &mut extras, flags)?;
    if got.bytes == 0 {
        return Err(ErrorKind::ConnectionRefused.into());
    }
    if got.flags.contains(ReturnFlags::CTRUNC) {
        return Err(rustix::io::Errno::MFILE.into());
    }
    let descriptors = match extras.drain().next() {
        Some(RecvAncillaryMessage::ScmRights(descriptors)) => descriptors.collect(),
        _ => Vec::new(),
    };
    Ok((serde_json::from_slice(&bytes[..got.bytes])?, descriptors))
}
