//! The lobby at which one program that Botyard has started registers.

use std::cell::RefCell;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::rc::Rc;

use botyard_core::Rejection;
use botyard_core::text::shorten;
use botyard_link::Network;
use tokio::sync::Notify;

use crate::{AddressTaken, Lobby, Registration, Registrations};

const QUOTED_CHARS: usize = 500;

/// A lobby with one seat.
pub struct SingleBotLobby {
    is_open: bool,
    network: Network,
    registration: RefCell<Option<Registration>>,
    registered: Notify,
    /// Notified when a lobby that is not open has refused the bot.
    refused: Notify,
    /// What came of the bot's registrations, which its seat reads too.
    pub registrations: Rc<RefCell<Registrations>>,
    /// Why this machine last failed to accept a connection.
    accept_error: RefCell<Option<io::Error>>,
}

impl SingleBotLobby {
    pub fn new(is_open: bool, network: Network) -> Self {
        Self {
            is_open,
            network,
            registration: RefCell::new(None),
            registered: Notify::new(),
            refused: Notify::new(),
            registrations: Rc::default(),
            accept_error: RefCell::new(None),
        }
    }

    /// Waits until the bot has registered.
    pub async fn registration(&self) -> Registration {
        self.registered.notified().await;
        self.registration.take().expect("`join` leaves it before it notifies")
    }

    /// Waits until a lobby that is not open has refused the bot.
    pub async fn refused(&self) {
        self.refused.notified().await;
    }

    pub fn take_accept_error(&self) -> Option<io::Error> {
        self.accept_error.take()
    }
}

impl Lobby for SingleBotLobby {
    fn is_open(&self) -> bool {
        self.is_open
    }

    fn network(&self) -> Network {
        self.network.clone()
    }

    fn join(&self, registration: Registration) -> Result<Option<String>, AddressTaken> {
        self.registrations.borrow_mut().accepted += 1;
        self.registration.replace(Some(registration));
        self.registered.notify_one();
        Ok(None)
    }

    fn refuse(&self, from: IpAddr, reason: &str) {
        self.refuse_message(from, reason, b"");
    }

    fn refuse_message(&self, _: IpAddr, reason: &str, message: &[u8]) {
        let message = shorten(&String::from_utf8_lossy(message), QUOTED_CHARS);
        let rejection = Rejection { reason: reason.to_owned(), message };
        self.registrations.borrow_mut().last_rejection = Some(rejection);
        if !self.is_open {
            self.refused.notify_one();
        }
    }

    fn note_accept_error(&self, error: io::Error) {
        self.accept_error.replace(Some(error));
    }

    fn waiting(&self) -> Vec<SocketAddr> {
        Vec::new()
    }
}
