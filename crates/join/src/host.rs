//! Dialling a host, and reading which game it plays.

use std::io;
use std::net::SocketAddr;

use botyard_core::InputError;
use botyard_core::settings::Override;
use botyard_core::text::excerpt;
use botyard_host::joiners::protocol::{TIME_TO_GREET, VERSION, Versions, Welcome, safe_sentence};
use botyard_host::joiners::socket::JoinSocket;
use botyard_referee::{Game, HostMode, MatchSpec, Registry, fresh_seed, run_on_this_thread};
use tokio::net::TcpStream;
use tokio::time::timeout;

use crate::JoinError;

/// A host that has answered, and whose game this Botyard can play.
pub struct Host {
    /// `HOST:PORT`, as the user has named it. Nothing else is ever dialled.
    pub address: String,
    games: Registry,
    /// Its game and settings, in a match without bots.
    pub(crate) terms: MatchSpec,
    pub(crate) mode: HostMode,
}

/// A new connection, on which the host has said what it plays.
pub(crate) struct Greeted {
    pub socket: JoinSocket,
    pub peer: SocketAddr,
    pub terms: MatchSpec,
}

impl Host {
    /// Asks the host what it plays, and hangs up, as preparing a bot for that may take long.
    pub fn find(argument: &str, games: Registry) -> Result<Self, JoinError> {
        let address = read_address(argument)?.to_owned();
        let terms =
            run_on_this_thread(async { Ok::<_, JoinError>(dial(&address, games).await?.terms) })?;
        let mode = terms.game.hosting.as_ref().expect("its terms were accepted").mode;
        Ok(Self { address, games, terms, mode })
    }

    pub fn game(&self) -> &'static Game {
        self.terms.game
    }

    /// A host that has been started again may have other settings, but not another game.
    pub(crate) async fn dial_again(&self) -> Result<Greeted, JoinError> {
        let greeted = dial(&self.address, self.games).await?;
        let game_name = greeted.terms.game.info.name;
        if game_name != self.game().info.name {
            return Err(JoinError::OtherGame(game_name));
        }
        Ok(greeted)
    }
}

/// Takes `HOST:PORT`, also from the URL that the projector shows.
fn read_address(argument: &str) -> Result<&str, InputError> {
    let address = argument.strip_prefix("http://").unwrap_or(argument).trim_end_matches('/');
    match address.rsplit_once(':') {
        Some((host, port)) if !host.contains('/') && port.parse::<u16>().is_ok() => Ok(address),
        _ => {
            let cause = "expected the host's address with its port, such as 192.168.1.20:61111";
            Err(InputError::new(cause).within(excerpt(argument.as_bytes())))
        }
    }
}

async fn dial(address: &str, games: Registry) -> Result<Greeted, JoinError> {
    let unreachable = |error| JoinError::Unreachable { address: address.to_owned(), error };
    let not_a_host = || JoinError::NotAHost { address: address.to_owned() };
    let connected = timeout(TIME_TO_GREET, TcpStream::connect(address)).await;
    let connected = connected.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()));
    let stream = connected.map_err(unreachable)?;
    let peer = stream.peer_addr().map_err(unreachable)?;
    let greeting = async {
        let mut socket = JoinSocket::connect(stream).await.ok()?;
        let json = socket.receive_bytes().await.ok()?;
        Some((socket, json))
    };
    let Ok(Some((socket, json))) = timeout(TIME_TO_GREET, greeting).await else {
        return Err(not_a_host());
    };
    let versions: Versions = serde_json::from_slice(&json).map_err(|_| not_a_host())?;
    let other_version = |difference: String| JoinError::OtherVersion {
        version: excerpt(versions.botyard.as_bytes()),
        difference: safe_sentence(&difference),
    };
    if versions.protocol != VERSION {
        let theirs = versions.protocol;
        return Err(other_version(format!("has version {theirs} of `join`, not {VERSION}")));
    }
    let welcome = serde_json::from_slice(&json).map_err(|_| not_a_host())?;
    let terms = read_terms(welcome, games).map_err(other_version)?;
    Ok(Greeted { socket, peer, terms })
}

/// Fails with the way in which the host differs from this Botyard.
fn read_terms(welcome: Welcome, games: Registry) -> Result<MatchSpec, String> {
    let name = excerpt(welcome.game.as_bytes());
    let known = games.find(&welcome.game).ok().filter(|game| game.hosting.is_some());
    let game = known.ok_or_else(|| format!("plays {name}, which is unknown here"))?;
    if welcome.rules_version > game.rules.version() {
        return Err(format!("has newer rules for {name}"));
    }
    // The host's settings are checked as a user's are.
    let mut overrides = Vec::new();
    for (key, value) in welcome.settings.as_object().into_iter().flatten() {
        overrides.push(Override::new(key, value.clone(), key.clone()));
    }
    let resolved = game.rules.resolve_settings(&overrides);
    let settings = resolved.map_err(|error| format!("has other settings ({error})"))?;
    let usual = MatchSpec::new(game, Vec::new(), fresh_seed());
    Ok(MatchSpec { settings, no_timeout: welcome.no_timeout, ..usual })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_needs_its_port_and_may_be_the_projectors_url() {
        assert_eq!(read_address("teacher.local:61111").unwrap(), "teacher.local:61111");
        assert_eq!(read_address("http://192.0.2.1:61111/").unwrap(), "192.0.2.1:61111");
        assert_eq!(read_address("[::1]:61111").unwrap(), "[::1]:61111");
        for wrong in ["192.0.2.1", "https://192.0.2.1:61111", "192.0.2.1:port", "my-bot"] {
            assert!(read_address(wrong).is_err(), "{wrong}");
        }
    }
}
