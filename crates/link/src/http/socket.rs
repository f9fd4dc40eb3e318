//! The connection under an HTTP client, plain or with TLS.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpSocket, TcpStream, lookup_host};
use tokio_rustls::TlsConnector;
use tokio_rustls::client::TlsStream;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{ClientConfig, RootCertStore};
use tokio_util::either::Either;

use super::url::Url;
use crate::{Network, NoReply, platform};

/// Trusts the system's certificates, or those of `SSL_CERT_FILE` and `SSL_CERT_DIR`.
static TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let config = ClientConfig::builder_with_provider(cryptography())
        .with_safe_default_protocol_versions()
        .expect("ring has them");
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
});

#[expect(deprecated, reason = "ring lacks post-quantum keys, but is far quicker to build")]
pub fn cryptography() -> Arc<CryptoProvider> {
    ring::default_provider().into()
}

/// An open connection to an HTTP server.
pub struct Socket {
    stream: Either<TcpStream, Box<TlsStream<TcpStream>>>,
    /// Whether something has been written, and neither a byte nor an error has come since.
    awaits_reply: bool,
}

impl Socket {
    /// Connects. `known` is the address that answered last time, which spares a lookup.
    pub async fn open(
        url: &Url,
        network: &Network,
        known: &mut Option<SocketAddr>,
    ) -> Result<Self, NoReply> {
        let dialled = async {
            let addresses = match (known.take(), network) {
                (Some(address), _) => vec![address],
                (None, Network::Sandbox(broker)) => broker.addresses().await?,
                (None, _) => resolve(url).await?,
            };
            let stream = network.connect(&addresses).await?;
            *known = stream.peer_addr().ok();
            stream.set_nodelay(true).map(|()| stream)
        };
        let stream =
            dialled.await.map_err(|error| NoReply::from_dialling(url.authority(), error))?;
        if !url.is_secure() {
            return Ok(Self { stream: Either::Left(stream), awaits_reply: false });
        }
        let secured = async {
            let name = ServerName::try_from(url.host().to_owned()).map_err(io::Error::other)?;
            TLS.connect(name, stream).await
        };
        let stream = Box::new(secured.await.map_err(NoReply::Insecure)?);
        Ok(Self { stream: Either::Right(stream), awaits_reply: false })
    }

    /// Whether the server read a request, and closed without a reply. A server that closes with a
    /// request unread, or before it comes, resets the connection.
    pub fn has_unanswered_request(&self) -> bool {
        self.awaits_reply && matches!(self.tcp().take_error(), Ok(None))
    }

    fn tcp(&self) -> &TcpStream {
        match &self.stream {
            Either::Left(stream) => stream,
            Either::Right(stream) => stream.get_ref().0,
        }
    }
}

/// Looks up the URL's addresses. IPv4 comes first, as most bots listen there.
async fn resolve(url: &Url) -> io::Result<Vec<SocketAddr>> {
    let found = lookup_host((url.host(), url.port())).await;
    if found.is_err() {
        // A lookup that has no file descriptor says that the name is unknown. This says the truth.
        TcpSocket::new_v4()?;
    }
    let mut addresses = Vec::from_iter(found?);
    addresses.sort_by_key(SocketAddr::is_ipv6);
    Ok(addresses)
}

impl AsyncRead for Socket {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let filled_before = buffer.filled().len();
        let outcome = match ready!(Pin::new(&mut self.stream).poll_read(context, buffer)) {
            // Simple servers end a reply by closing, without TLS's own goodbye. A reply that was
            // cut short still shows, by its length or as broken JSON.
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => Ok(()),
            outcome => outcome,
        };
        self.awaits_reply &= outcome.is_ok() && buffer.filled().len() == filled_before;
        Poll::Ready(outcome)
    }
}

impl AsyncWrite for Socket {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let written = ready!(Pin::new(&mut self.stream).poll_write(context, bytes));
        self.awaits_reply = written.is_ok();
        platform::acknowledge_at_once(self.tcp())?;
        Poll::Ready(written)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let outcome = ready!(Pin::new(&mut self.stream).poll_shutdown(context));
        self.awaits_reply &= outcome.is_ok();
        Poll::Ready(outcome)
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use tokio::io::{AsyncReadExt, AsyncWriteExt};
    use tokio::net::TcpListener;

    use super::*;

    #[test]
    fn acknowledgements_are_not_delayed_however_long_the_conversation() {
        let converse = async {
            let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
            let url = Url::on_this_machine(listener.local_addr().unwrap().port());
            let mut socket = Socket::open(&url, &Network::default(), &mut None).await.unwrap();
            let (mut server, _) = listener.accept().await.unwrap();
            for _ in 0..50 {
                socket.write_u8(1).await.unwrap();
                assert!(socket.tcp().quickack().unwrap());
                server.read_u8().await.unwrap();
                server.write_u8(2).await.unwrap();
                socket.read_u8().await.unwrap();
            }
        };
        crate::block_on(converse).unwrap();
    }
}
