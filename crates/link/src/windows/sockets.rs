//! Opening a connection without the delays that Windows has by default.

use std::net::SocketAddr;
use std::os::windows::io::AsRawSocket;
use std::{io, ptr};

use tokio::net::{TcpSocket, TcpStream};
use windows_sys::Win32::Networking::WinSock::{
    IOC_IN, IOC_VENDOR, SIO_TCP_INITIAL_RTO, SOCKET, TCP_INITIAL_RTO_PARAMETERS, WSAIoctl,
};

/// These three are in `mstcpip.h`.
const SIO_TCP_SET_ACK_FREQUENCY: u32 = IOC_IN | IOC_VENDOR | 23;
const UNSPECIFIED_RTT: u16 = u16::MAX;
const NO_SYN_RETRANSMISSIONS: u8 = 254;

/// Connects to the first of the addresses that answers.
pub async fn connect(addresses: &[SocketAddr]) -> io::Result<TcpStream> {
    let mut last_error = io::ErrorKind::ConnectionRefused.into();
    for &address in addresses {
        let socket = if address.is_ipv6() { TcpSocket::new_v6() } else { TcpSocket::new_v4() }?;
        // Python's and Java's servers hold a reply's body back until its head is acknowledged.
        try_to_set(&socket, SIO_TCP_SET_ACK_FREQUENCY, 1_u32);
        if address.ip().is_loopback() {
            // Windows would take two seconds to say that a bot does not listen yet.
            let only_once = TCP_INITIAL_RTO_PARAMETERS {
                Rtt: UNSPECIFIED_RTT,
                MaxSynRetransmissions: NO_SYN_RETRANSMISSIONS,
            };
            try_to_set(&socket, SIO_TCP_INITIAL_RTO, only_once);
        }
        match socket.connect(address).await {
            Ok(stream) => return Ok(stream),
            Err(error) => last_error = error,
        }
    }
    Err(last_error)
}

/// [`connect`] has seen to this for the whole connection.
pub fn acknowledge_at_once(_stream: &TcpStream) -> io::Result<()> {
    Ok(())
}

/// Without one of these settings, a connection is only slower.
fn try_to_set<T>(socket: &TcpSocket, control_code: u32, value: T) {
    let mut bytes_returned = 0;
    // SAFETY: the pointer and the size are those of `value`, and the call does not go on later.
    unsafe {
        WSAIoctl(
            socket.as_raw_socket() as SOCKET,
            control_code,
            (&raw const value).cast(),
            size_of::<T>() as u32,
            ptr::null_mut(),
            0,
            &mut bytes_returned,
            ptr::null_mut(),
            None,
        )
    };
}
