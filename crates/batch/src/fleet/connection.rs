//! Reaching NATS, and hearing what it refuses.

use std::pin::pin;
use std::sync::Mutex;
use std::time::Duration;

use async_nats::jetstream::context::{Context, ContextBuilder};
use async_nats::{
    Client, ClientError, ConnectError, ConnectErrorKind, ConnectOptions, Event, ServerAddr,
    ServerError,
};
use botyard_core::lock;
use itertools::Itertools;
use tokio::sync::watch;
use tokio::time::timeout;

use super::connect_problem::ConnectProblem;
use super::flags::{Secret, TlsPolicy, is_loopback};
use super::retry::patiently;
use super::warnings::RecentWarnings;
use super::{FleetError, NatsFlags};

/// A server that has not greeted by then may be waiting for a TLS handshake.
const GREETING_WITHIN: Duration = Duration::from_secs(1);
/// With less than this as `max_payload`, not even a failure could be reported.
const SMALLEST_MAX_PAYLOAD: usize = 1024;
/// The words of the errors with which a server turns down a message or a subscription.
const SIGNS_OF_REFUSAL: [&str; 2] = ["violation", "maximum subscriptions"];

/// An open connection to NATS.
#[derive(Clone)]
pub struct NatsConnection {
    pub jetstream: Context,
    /// The servers' addresses without their secrets, for messages.
    pub address: String,
    /// The latest error with which the server has turned something down.
    refusal: watch::Sender<String>,
}

impl NatsConnection {
    pub async fn open(flags: &NatsFlags, servers: Vec<ServerAddr>) -> Result<Self, FleetError> {
        let without_secret = |server: &ServerAddr| format!("{}:{}", server.host(), server.port());
        let address = servers.iter().map(without_secret).join(", ");
        let tls_policy = flags.tls_policy(&servers);
        let refusal = watch::Sender::default();
        let usual = options(flags, &servers, refusal.clone()).await?;
        let tls_first = options(flags, &servers, refusal.clone()).await?.tls_first();
        let client = connect_either_way(usual, tls_first, &servers).await.map_err(|error| {
            let secret = flags.secret(&servers[0]);
            let has_file = flags.nats_creds.is_some();
            let cause = ConnectProblem::explain(error, tls_policy, secret.as_ref(), has_file);
            FleetError::Unreachable { address: address.clone(), cause }
        })?;
        if tls_policy == TlsPolicy::LoopbackOnly {
            add_announced_loopback_servers(&client, servers).await?;
        }
        // The receipts of an attempt that was given up must not take up the client's room for long.
        let jetstream = ContextBuilder::new().ack_timeout(Duration::from_secs(5)).build(client);
        Ok(Self { jetstream, address, refusal })
    }

    /// Runs `work`, unless NATS turns something down meanwhile. It answers no request that lacks a
    /// permission, and only sends an error apart from it.
    pub async fn unless_refused<T>(
        &self,
        work: impl Future<Output = Result<T, FleetError>>,
    ) -> Result<T, FleetError> {
        let mut refusal = self.refusal.subscribe();
        tokio::select! {
            biased;
            _ = refusal.changed() => Err(FleetError::Refused(refusal.borrow().clone())),
            outcome = work => outcome,
        }
    }

    /// Makes the first use of JetStream, and explains why that has failed.
    pub async fn set_up<T, Attempt>(&self, attempt: impl Fn() -> Attempt) -> Result<T, FleetError>
    where
        Attempt: Future<Output = Result<T, FleetError>>,
    {
        let client = self.jetstream.client();
        let address = self.address.clone();
        let server = client.server_info();
        if server.max_payload < SMALLEST_MAX_PAYLOAD {
            let cause =
                FleetError::TooLarge { bytes: SMALLEST_MAX_PAYLOAD, most: server.max_payload };
            return Err(FleetError::Unusable { address, cause: cause.into() });
        }
        // A server without JetStream may still pass requests on to one that has it.
        let outcome = if server.jetstream {
            self.unless_refused(patiently(attempt)).await
        } else {
            self.unless_refused(attempt()).await
        };
        outcome.map_err(|error| {
            if server.jetstream || error.is_refusal() {
                FleetError::Unusable { address, cause: error.into() }
            } else {
                FleetError::NoJetStream { address, source: error.into() }
            }
        })
    }
}

/// A server with `handshake_first` sends no greeting until the client has begun TLS.
async fn connect_either_way(
    usual: ConnectOptions,
    tls_first: ConnectOptions,
    servers: &[ServerAddr],
) -> Result<Client, ConnectError> {
    let mut usual = pin!(usual.connect(servers));
    if let Ok(outcome) = timeout(GREETING_WITHIN, &mut usual).await {
        return outcome;
    }
    let mut tls_first = pin!(tls_first.connect(servers));
    let (usual_error, tls_first_outcome) = tokio::select! {
        outcome = &mut usual => match outcome {
            Ok(client) => return Ok(client),
            Err(error) => (error, tls_first.await),
        },
        outcome = &mut tls_first => match outcome {
            Ok(client) => return Ok(client),
            Err(tls_first_error) => match usual.await {
                Ok(client) => return Ok(client),
                Err(error) => (error, Err(tls_first_error)),
            },
        },
    };
    let was_never_greeted = usual_error.kind() == ConnectErrorKind::TimedOut;
    tls_first_outcome.map_err(|error| if was_never_greeted { error } else { usual_error })
}

async fn options(
    flags: &NatsFlags,
    servers: &[ServerAddr],
    refusal: watch::Sender<String>,
) -> Result<ConnectOptions, FleetError> {
    let warnings = Mutex::new(RecentWarnings::default());
    let mut options = ConnectOptions::new()
        .name("botyard")
        .connection_timeout(Duration::from_secs(4))
        .ping_interval(Duration::from_secs(5))
        .event_callback(move |event| {
            note_event(event, &refusal, &mut lock(&warnings));
            std::future::ready(())
        });
    options = match flags.tls_policy(servers) {
        // This holds for the servers that a cluster announces too.
        TlsPolicy::Requested | TlsPolicy::ForNetwork => options.require_tls(true),
        TlsPolicy::LoopbackOnly => options.ignore_discovered_servers(),
        TlsPolicy::Optional => options,
    };
    options = match flags.secret(&servers[0]) {
        Some(Secret::Password { user, password }) => options.user_and_password(user, password),
        Some(Secret::Token(token)) => options.token(token),
        None => options,
    };
    if let Some(path) = flags.nats_creds.clone() {
        let read = options.credentials_file(&path).await;
        options = read.map_err(|source| FleetError::Credentials { path, source })?;
    }
    if let Some(path) = flags.nats_ca.clone() {
        options = options.add_root_certificates(path);
    }
    if let Some((certificate, key)) = flags.nats_cert.clone().zip(flags.nats_key.clone()) {
        options = options.add_client_certificate(certificate, key);
    }
    Ok(options)
}

/// Lets the client move to those of a cluster's other servers that are on this machine too.
async fn add_announced_loopback_servers(
    client: &Client,
    mut servers: Vec<ServerAddr>,
) -> Result<(), FleetError> {
    let announced = client.server_info().connect_urls;
    servers.extend(announced.iter().filter_map(|url| url.parse().ok()).filter(is_loopback));
    Ok(client.set_server_pool(servers).await?)
}

fn note_event(event: Event, refusal: &watch::Sender<String>, warnings: &mut RecentWarnings) {
    match event {
        Event::Disconnected => {
            tracing::warn!("NATS cannot be reached; waiting for it to come back");
        }
        Event::ServerError(ServerError::Other(error)) => {
            if SIGNS_OF_REFUSAL.iter().any(|sign| error.to_lowercase().contains(sign)) {
                refusal.send_replace(error);
            } else {
                warnings.warn(format!("NATS says: {error}"));
            }
        }
        Event::ClientError(ClientError::Other(error)) => {
            let lasting = [ConnectErrorKind::AuthorizationViolation, ConnectErrorKind::Tls];
            if lasting.iter().any(|kind| error.starts_with(&kind.to_string())) {
                warnings.warn(format!("cannot connect to NATS again: {error}"));
            }
        }
        _ => {}
    }
}
