//! Reaching NATS, with its own credentials and TLS.

use std::path::PathBuf;
use std::time::Duration;

use async_nats::{ConnectOptions, Event, ServerAddr, jetstream};
use botyard_core::InputError;
use itertools::Itertools;
use percent_encoding::percent_decode_str;

use super::FleetError;

/// The flags that name a NATS server and say how to log in to it.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Fleet")]
pub struct NatsFlags {
    /// The NATS server, or several with commas between: nats://HOST:PORT or tls://HOST:PORT
    #[arg(long, value_name = "URL")]
    nats: Option<String>,
    /// USER:PASSWORD or a token, unless the URL has one before an @
    #[arg(long, value_name = "SECRET", env = "BOTYARD_NATS_AUTH", hide_env_values = true)]
    nats_auth: Option<String>,
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", env = "NATS_CREDS")]
    nats_creds: Option<PathBuf>,
    /// The certificate that the server's own is signed with, if the system does not trust it
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    nats_ca: Option<PathBuf>,
    /// A client certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT", requires = "nats_key")]
    nats_cert: Option<PathBuf>,
    /// Its key
    #[arg(long, value_name = "FILE", env = "NATS_KEY", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
}

/// An open connection to NATS.
pub struct NatsConnection {
    pub jetstream: jetstream::Context,
    /// The servers' addresses without their secrets, for messages.
    pub address: String,
}

impl NatsFlags {
    pub fn is_given(&self) -> bool {
        self.nats.is_some()
    }

    /// The servers of `--nats`, or `None` without that flag.
    pub(super) fn servers(&self) -> Result<Option<Vec<ServerAddr>>, InputError> {
        let Some(urls) = &self.nats else { return Ok(None) };
        match urls.split(',').map(|url| url.trim().parse()).try_collect() {
            Ok(servers) => Ok(Some(servers)),
            // The text may hold a password, so the error does not quote it.
            Err(_) => Err(InputError::new("expected nats://HOST:PORT").within("--nats")),
        }
    }

    pub(super) async fn connect(
        &self,
        servers: Vec<ServerAddr>,
    ) -> Result<NatsConnection, FleetError> {
        let without_secret = |server: &ServerAddr| format!("{}:{}", server.host(), server.port());
        let address = servers.iter().map(without_secret).join(", ");
        let options = self.options(&servers[0]).await?;
        match options.connect(servers).await {
            Ok(client) => Ok(NatsConnection { jetstream: jetstream::new(client), address }),
            Err(cause) => Err(FleetError::Unreachable { address, cause }),
        }
    }

    async fn options(&self, first_server: &ServerAddr) -> Result<ConnectOptions, FleetError> {
        let mut options = ConnectOptions::new()
            .name("botyard")
            .connection_timeout(Duration::from_secs(4))
            .ping_interval(Duration::from_secs(5))
            .event_callback(|event| async move {
                if event == Event::Disconnected {
                    tracing::warn!("NATS cannot be reached; waiting for it to come back");
                }
            });
        if let Some(secret) = self.secret(first_server) {
            options = match secret.split_once(':') {
                Some((user, password)) => options.user_and_password(user.into(), password.into()),
                None => options.token(secret),
            };
        }
        if let Some(path) = self.nats_creds.clone() {
            let read = options.credentials_file(&path).await;
            options = read.map_err(|source| FleetError::Credentials { path, source })?;
        }
        if let Some(path) = self.nats_ca.clone() {
            options = options.add_root_certificates(path).require_tls(true);
        }
        if let Some(certificate) = self.nats_cert.clone()
            && let Some(key) = self.nats_key.clone()
        {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }

    /// `USER:PASSWORD` or a token, from the server's URL or else from `--nats-auth`.
    fn secret(&self, server: &ServerAddr) -> Option<String> {
        let in_url = server.username().into_iter().chain(server.password()).join(":");
        if in_url.is_empty() {
            return self.nats_auth.clone();
        }
        Some(percent_decode_str(&in_url).decode_utf8_lossy().into_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(url: &str) -> NatsFlags {
        let nats_auth = Some("token".to_owned());
        NatsFlags { nats: Some(url.to_owned()), nats_auth, ..NatsFlags::default() }
    }

    fn secret_for(url: &str) -> String {
        let flags = flags(url);
        let servers = flags.servers().unwrap().unwrap();
        flags.secret(&servers[0]).unwrap()
    }

    #[test]
    fn a_secret_in_the_url_comes_before_the_flag() {
        assert_eq!(secret_for("nats://ada:s3cr%40t@127.0.0.1:4222"), "ada:s3cr@t");
        assert_eq!(secret_for("nats://127.0.0.1:4222"), "token");
    }

    #[test]
    fn a_malformed_url_is_not_quoted() {
        let error = flags("nats://ada:s3cret@127.0.0.1:port").servers().unwrap_err();
        assert_eq!(error.to_string(), "--nats: expected nats://HOST:PORT");
    }
}
