//! A lobby for one bot.

use std::cell::{Cell, RefCell};
use std::net::{IpAddr, SocketAddr};
use std::rc::Rc;

use botyard_link::Network;
use botyard_referee::{Arrival, Lobby};
use tokio::sync::Notify;

pub struct Door<Contact> {
    is_open: bool,
    pub network: Network,
    arrival: RefCell<Option<Arrival<Contact>>>,
    arrived: Notify,
    registrations: Rc<Cell<u32>>,
    /// The reason for the latest.
    pub refusal: RefCell<Option<String>>,
    /// Of a door that is shut.
    pub turned_away: Notify,
}

impl<Contact> Door<Contact> {
    pub fn new(is_open: bool, registrations: Rc<Cell<u32>>) -> Self {
        let (network, arrival, arrived, refusal, turned_away) = Default::default();
        Self { is_open, network, arrival, arrived, registrations, refusal, turned_away }
    }

    pub async fn arrival(&self) -> Arrival<Contact> {
        self.arrived.notified().await;
        self.arrival.take().expect("`join` leaves it before it notifies")
    }
}

impl<Contact> Lobby<Contact> for Door<Contact> {
    fn is_open(&self) -> bool {
        self.is_open
    }

    fn network(&self) -> Network {
        self.network.clone()
    }

    fn join(&self, arrival: Arrival<Contact>) {
        self.registrations.update(|count| count + 1);
        self.arrival.replace(Some(arrival));
        self.arrived.notify_one();
    }

    fn refuse(&self, _: IpAddr, reason: &str) {
        self.refusal.replace(Some(reason.to_owned()));
        if !self.is_open {
            self.turned_away.notify_one();
        }
    }

    fn waiting(&self) -> Vec<SocketAddr> {
        Vec::new()
    }
}
