//! Reaching NATS, with its own credentials and TLS.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use async_nats::{ConnectOptions, Event, ServerAddr, jetstream};
use botyard_core::InputError;
use itertools::Itertools;
use percent_encoding::percent_decode_str;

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

impl NatsFlags {
    pub fn is_given(&self) -> bool {
        self.nats.is_some()
    }

    /// Gives the servers' addresses too, without their secrets.
    pub(super) async fn connect(&self) -> anyhow::Result<(jetstream::Context, String)> {
        let servers = self.servers()?;
        let shown = servers.iter().map(|it| format!("{}:{}", it.host(), it.port())).join(", ");
        let options = self.options(&servers[0]).await?;
        let client = (options.connect(servers).await)
            .map_err(|error| anyhow::anyhow!("cannot reach NATS at {shown}: {error}"))?;
        Ok((jetstream::new(client), shown))
    }

    fn servers(&self) -> Result<Vec<ServerAddr>, InputError> {
        let urls = self.nats.as_deref().ok_or(InputError::new("--nats URL is missing"))?;
        let servers = urls.split(',').map(|url| url.trim().parse()).try_collect();
        // The text may hold a password, so the error does not quote it.
        servers.map_err(|_| InputError::new("expected nats://HOST:PORT").within("--nats"))
    }

    async fn options(&self, first: &ServerAddr) -> anyhow::Result<ConnectOptions> {
        let mut options = ConnectOptions::new()
            .name("botyard")
            .connection_timeout(Duration::from_secs(4))
            .ping_interval(Duration::from_secs(5))
            .event_callback(|event| async move {
                if event == Event::Disconnected {
                    tracing::warn!("NATS cannot be reached; waiting for it to come back");
                }
            });
        let in_url = first.username().into_iter().chain(first.password()).join(":");
        let in_url = percent_decode_str(&in_url).decode_utf8_lossy().into_owned();
        if let Some(secret) = Some(in_url).filter(|it| !it.is_empty()).or(self.nats_auth.clone()) {
            options = match secret.split_once(':') {
                Some((user, password)) => options.user_and_password(user.into(), password.into()),
                None => options.token(secret),
            };
        }
        if let Some(path) = &self.nats_creds {
            let read = options.credentials_file(path).await;
            options = read.with_context(|| format!("cannot use {}", path.display()))?;
        }
        if let Some(path) = self.nats_ca.clone() {
            options = options.add_root_certificates(path).require_tls(true);
        }
        if let Some((certificate, key)) = self.nats_cert.clone().zip(self.nats_key.clone()) {
            options = options.add_client_certificate(certificate, key).require_tls(true);
        }
        Ok(options)
    }
}
