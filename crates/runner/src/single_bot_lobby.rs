//! The lobby at which one program that Botyard has started registers.

use std::cell::RefCell;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::rc::Rc;

use botyard_core::Rejection;
use botyard_core::text::shorten;
use botyard_link::Network;
use botyard_referee::{Arrival, Lobby, Registrations};
use tokio::sync::Notify;

const QUOTED_CHARS: usize = 500;

pub struct SingleBotLobby<Contact> {
    is_open: bool,
    pub network: Network,
    arrival: RefCell<Option<Arrival<Contact>>>,
    arrived: Notify,
    /// Notified when a lobby that is not open has refused the bot.
    turned_away: Notify,
    /// Shared with the bot's seat.
    registrations: Rc<RefCell<Registrations>>,
    /// Why this machine last failed to accept a connection.
    accept_error: RefCell<Option<io::Error>>,
}

impl<Contact> SingleBotLobby<Contact> {
    pub fn new(is_open: bool, registrations: Rc<RefCell<Registrations>>) -> Self {
        Self {
            is_open,
            network: Network::default(),
            arrival: RefCell::new(None),
            arrived: Notify::new(),
            turned_away: Notify::new(),
            registrations,
            accept_error: RefCell::new(None),
        }
    }

    /// Waits until the bot has registered.
    pub async fn arrival(&self) -> Arrival<Contact> {
        self.arrived.notified().await;
        self.arrival.take().expect("`join` leaves it before it notifies")
    }

    /// Waits until a lobby that is not open has refused the bot.
    pub async fn turned_away(&self) {
        self.turned_away.notified().await;
    }

    pub fn last_rejection(&self) -> Option<Rejection> {
        self.registrations.borrow().last_rejection.clone()
    }

    pub fn take_accept_error(&self) -> Option<io::Error> {
        self.accept_error.take()
    }
}

impl<Contact> Lobby<Contact> for SingleBotLobby<Contact> {
    fn is_open(&self) -> bool {
        self.is_open
    }

    fn network(&self) -> Network {
        self.network.clone()
    }

    fn join(&self, arrival: Arrival<Contact>) {
        self.registrations.borrow_mut().accepted += 1;
        self.arrival.replace(Some(arrival));
        self.arrived.notify_one();
    }

    fn refuse(&self, from: IpAddr, reason: &str) {
        self.refuse_message(from, reason, b"");
    }

    fn refuse_message(&self, _: IpAddr, reason: &str, message: &[u8]) {
        let message = shorten(&String::from_utf8_lossy(message), QUOTED_CHARS);
        let rejection = Rejection { reason: reason.to_owned(), message };
        self.registrations.borrow_mut().last_rejection = Some(rejection);
        if !self.is_open {
            self.turned_away.notify_one();
        }
    }

    fn note_accept_error(&self, error: io::Error) {
        self.accept_error.replace(Some(error));
    }

    fn waiting(&self) -> Vec<SocketAddr> {
        Vec::new()
    }
}
