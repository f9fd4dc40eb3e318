//! Why no connection to NATS could be made, in words that say what to fix.

use async_nats::{ConnectError, ConnectErrorKind};

use super::flags::{Secret, TlsPolicy};

/// Why no connection to NATS could be made.
#[derive(Debug, thiserror::Error)]
pub enum ConnectProblem {
    #[error(
        "it offers no TLS, so passwords and the bots' code would cross the network in the clear; \
         give it a certificate, or add --nats-plaintext if you trust the network"
    )]
    InTheClear,
    #[error("it offers no TLS, which tls://, --nats-ca and --nats-cert ask for")]
    NoTls,
    #[error(
        "its certificate is marked as an authority's (CA:TRUE), and such a one cannot be a \
         server's own; make it again with `-addext basicConstraints=critical,CA:FALSE`, or use \
         it to sign another for the server"
    )]
    AuthorityAsServer,
    #[error("this machine does not trust its certificate; name the signer's with --nats-ca")]
    UnknownSigner,
    #[error("{0}; use a name that the certificate has")]
    WrongName(String),
    #[error(
        "it wants a login; give a token or USER:PASSWORD as BOTYARD_NATS_AUTH, or --nats-creds"
    )]
    LoginNeeded,
    #[error("it has refused the token; compare it with the server's, or give USER:PASSWORD")]
    TokenRefused,
    #[error(
        "it has refused the user and the password; if that was a token with a colon in it, put it \
         in the URL, with %3A for the colon"
    )]
    PasswordRefused,
    #[error("it has refused the credentials file, which may have expired")]
    CredentialsRefused,
    #[error("{0}")]
    Other(ConnectError),
}

impl ConnectProblem {
    /// Explains an error by how Botyard has tried to connect.
    pub fn explain(
        error: ConnectError,
        tls_policy: TlsPolicy,
        secret: Option<&Secret>,
        has_credentials_file: bool,
    ) -> Self {
        if error.kind() == ConnectErrorKind::AuthorizationViolation {
            return match secret {
                _ if has_credentials_file => Self::CredentialsRefused,
                Some(Secret::Token(_)) => Self::TokenRefused,
                Some(Secret::Password { .. }) => Self::PasswordRefused,
                None => Self::LoginNeeded,
            };
        }
        // async-nats and rustls tell these apart only in their texts.
        let text = error.to_string();
        if text.contains("does not offer it") {
            if tls_policy == TlsPolicy::ForNetwork { Self::InTheClear } else { Self::NoTls }
        } else if text.contains("CaUsedAsEndEntity") {
            Self::AuthorityAsServer
        } else if text.contains("UnknownIssuer") {
            Self::UnknownSigner
        } else if let Some((mismatch, _)) = text.split_once("; tls_server_name()") {
            Self::WrongName(mismatch.to_owned())
        } else {
            Self::Other(error)
        }
    }
}
