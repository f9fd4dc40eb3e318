//! The flags that name NATS servers, and what they say about logging in and TLS.

use std::net::IpAddr;
use std::path::PathBuf;

use async_nats::ServerAddr;
use botyard_core::InputError;
use clap::builder::BoolishValueParser;
use itertools::Itertools;
use percent_encoding::percent_decode_str;

/// The flags that name a NATS server and say how to log in to it.
#[derive(Clone, Default, clap::Args)]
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
    pub(super) nats_creds: Option<PathBuf>,
    /// The certificate that the server's own is signed with, if the system does not trust it
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    pub(super) nats_ca: Option<PathBuf>,
    /// A client certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT", requires = "nats_key")]
    pub(super) nats_cert: Option<PathBuf>,
    /// Its key
    #[arg(long, value_name = "FILE", env = "NATS_KEY", requires = "nats_cert")]
    pub(super) nats_key: Option<PathBuf>,
    /// Let passwords and the bots' code go to a NATS server on another machine without TLS
    #[arg(long, env = "BOTYARD_NATS_PLAINTEXT", value_parser = BoolishValueParser::new())]
    nats_plaintext: bool,
}

/// What Botyard logs in with, besides any credentials file or certificate.
#[derive(PartialEq, Eq)]
pub enum Secret {
    Token(String),
    Password { user: String, password: String },
}

/// Which servers may be used without TLS.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TlsPolicy {
    /// None, as the user has asked for TLS.
    Requested,
    /// None, as a server is on another machine.
    ForNetwork,
    /// Those on this machine, and no others are used.
    LoopbackOnly,
    /// All, as the user has allowed that.
    Optional,
}

impl NatsFlags {
    pub fn is_given(&self) -> bool {
        self.nats.is_some()
    }

    /// The servers of `--nats`, or `None` without that flag.
    pub(super) fn servers(&self) -> Result<Option<Vec<ServerAddr>>, InputError> {
        let Some(urls) = &self.nats else { return Ok(None) };
        // The text may hold a password, so no error quotes it.
        let refusal = |cause: &str| InputError::new(cause).within("--nats");
        let parsed = urls.split(',').map(|url| url.trim().parse::<ServerAddr>()).try_collect();
        let servers: Vec<_> = parsed.map_err(|_| refusal("expected nats://HOST:PORT"))?;
        // A part of such a secret would pass for a host, and be looked up and printed.
        let first_has_secret = servers[0].username().or(servers[0].password()).is_some();
        let has_stray_secret = urls.contains('@') && !first_has_secret;
        if has_stray_secret || servers.iter().any(has_secret_tail) {
            return Err(refusal(
                "a secret belongs in the first URL, with each of / ? # and , percent-encoded; \
                 or give it as BOTYARD_NATS_AUTH",
            ));
        }
        Ok(Some(servers))
    }

    /// The secret in the server's URL, or else that of `--nats-auth`.
    pub(super) fn secret(&self, server: &ServerAddr) -> Option<Secret> {
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        match (server.username().map(decode), server.password().map(decode)) {
            (Some(user), Some(password)) => Some(Secret::Password { user, password }),
            (Some(token), None) | (None, Some(token)) => Some(Secret::Token(token)),
            (None, None) => self.nats_auth.as_deref().map(Secret::parse),
        }
    }

    pub(super) fn tls_policy(&self, servers: &[ServerAddr]) -> TlsPolicy {
        let has_certificate = self.nats_ca.is_some() || self.nats_cert.is_some();
        if has_certificate || servers.iter().any(ServerAddr::tls_required) {
            TlsPolicy::Requested
        } else if self.nats_plaintext {
            TlsPolicy::Optional
        } else if servers.iter().all(is_loopback) {
            TlsPolicy::LoopbackOnly
        } else {
            TlsPolicy::ForNetwork
        }
    }
}

/// The flags may hold secrets, so none is shown.
impl std::fmt::Debug for NatsFlags {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("NatsFlags").finish_non_exhaustive()
    }
}

impl Secret {
    fn parse(text: &str) -> Self {
        match text.split_once(':') {
            Some((user, password)) => {
                Self::Password { user: user.into(), password: password.into() }
            }
            None => Self::Token(text.into()),
        }
    }
}

/// Whether a connection to this server stays on this machine, whatever DNS says.
pub fn is_loopback(server: &ServerAddr) -> bool {
    match server.host().parse::<IpAddr>() {
        Ok(address) => address.to_canonical().is_loopback() || address.is_unspecified(),
        Err(_) => server.host().eq_ignore_ascii_case("localhost"),
    }
}

/// Whether the URL has an `@` after its host, where a `/`, `?` or `#` has cut a secret in two.
fn has_secret_tail(server: &ServerAddr) -> bool {
    let url = server.clone().into_inner();
    [Some(url.path()), url.query(), url.fragment()].iter().flatten().any(|part| part.contains('@'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn flags(url: &str) -> NatsFlags {
        let nats_auth = Some("token".to_owned());
        NatsFlags { nats: Some(url.to_owned()), nats_auth, ..NatsFlags::default() }
    }

    fn secret_for(url: &str) -> Secret {
        let flags = flags(url);
        let servers = flags.servers().unwrap().unwrap();
        flags.secret(&servers[0]).unwrap()
    }

    fn policy_of(flags: &NatsFlags) -> TlsPolicy {
        flags.tls_policy(&flags.servers().unwrap().unwrap())
    }

    #[test]
    fn a_secret_in_the_url_comes_before_the_flag() {
        assert!(secret_for("nats://ada:s3cr%40t@127.0.0.1:4222") == Secret::parse("ada:s3cr@t"));
        assert!(secret_for("nats://a%3Ab@127.0.0.1:4222") == Secret::Token("a:b".into()));
        assert!(secret_for("nats://127.0.0.1:4222") == Secret::Token("token".into()));
    }

    #[test]
    fn a_malformed_url_is_not_quoted() {
        let error = flags("nats://ada:s3cret@127.0.0.1:port").servers().unwrap_err();
        assert_eq!(error.to_string(), "--nats: expected nats://HOST:PORT");
    }

    #[test]
    fn no_part_of_a_secret_is_taken_for_a_host() {
        for secret in ["s3/cret", "ada:123#cret", "s3?cret", "s3,cret", "a@s3/cret"] {
            let error = flags(&format!("nats://{secret}@localhost")).servers().unwrap_err();
            assert!(error.to_string().contains("percent-encoded"), "{secret}: {error}");
        }
    }

    #[test]
    fn only_servers_on_this_machine_need_no_tls_unless_the_user_says_so() {
        for url in ["nats://127.0.0.1", "localhost:4222,nats://[::1]:4222", "127.1.2.3"] {
            assert_eq!(policy_of(&flags(url)), TlsPolicy::LoopbackOnly, "{url}");
        }
        for url in ["nats://192.0.2.1", "localhost,queue.example", "127.0.0.1.example"] {
            assert_eq!(policy_of(&flags(url)), TlsPolicy::ForNetwork, "{url}");
        }
        let allowing = |url| NatsFlags { nats_plaintext: true, ..flags(url) };
        assert_eq!(policy_of(&allowing("nats://192.0.2.1")), TlsPolicy::Optional);
        assert_eq!(policy_of(&allowing("tls://192.0.2.1")), TlsPolicy::Requested);
    }
}
