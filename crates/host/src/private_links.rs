//! The links at which students open their own matches. Each has a secret key, for one run.

use std::collections::HashMap;
use std::io;
use std::net::{IpAddr, SocketAddr, UdpSocket};
use std::sync::{Arc, Mutex};

use botyard_core::lock;
use botyard_referee::fresh_seed;

/// The key of each row whose bot has joined in this run. Clones share them.
#[derive(Clone, Default)]
pub struct PrivateLinks(Arc<Mutex<Links>>);

#[derive(Default)]
struct Links {
    /// Where the pages are served. Without that, no links are given.
    address: Option<SocketAddr>,
    by_row: HashMap<String, Link>,
}

struct Link {
    key: String,
    /// The machine that it was last given to, and this machine's address as that one reaches it.
    machine: IpAddr,
    origin: SocketAddr,
    /// Whether that machine may be a NAT, which many students share.
    may_be_nat: bool,
}

impl PrivateLinks {
    /// What comes before the key in a link's path.
    pub const PATH: &str = "/my/";

    pub(crate) fn serve_at(&self, address: SocketAddr) {
        lock(&self.0).address = Some(address);
    }

    /// The link for a row's bot, which has joined from this machine.
    pub(crate) fn give(&self, row: &str, machine: IpAddr) -> Option<String> {
        let links = &mut *lock(&self.0);
        let address = links.address?;
        let origin = || address_facing(address, machine).unwrap_or(address);
        let new_link = || Link { key: new_key(), machine, origin: origin(), may_be_nat: false };
        let link = links.by_row.entry(row.to_owned()).or_insert_with(new_link);
        if link.machine != machine {
            link.machine = machine;
            link.origin = origin();
        }
        Some(format!("http://{}{}{}", link.origin, Self::PATH, link.key))
    }

    /// The same for a bot under `botyard join`, whose address does not show who its owner is.
    pub(crate) fn give_through_nat(&self, row: &str, machine: IpAddr) -> Option<String> {
        let given = self.give(row, machine)?;
        lock(&self.0).by_row.get_mut(row)?.may_be_nat = true;
        Some(given)
    }

    /// Makes a row's link void, as its name is free for another bot.
    pub(crate) fn forget(&self, row: &str) {
        lock(&self.0).by_row.remove(row);
    }

    pub fn row_of(&self, key: &str) -> Option<String> {
        let links = lock(&self.0);
        let found = links.by_row.iter().find(|(_, link)| link.key == key);
        found.map(|(row, _)| row.clone())
    }

    /// The key of the bot that has joined from this machine, if no other has.
    pub fn only_key_of(&self, machine: IpAddr) -> Option<String> {
        let links = lock(&self.0);
        let mut given = links.by_row.values().filter(|link| link.machine == machine);
        match (given.next(), given.next()) {
            (Some(only), None) if !only.may_be_nat => Some(only.key.clone()),
            _ => None,
        }
    }
}

/// 80 random bits, which is short enough to type.
fn new_key() -> String {
    let half = || fresh_seed().0 & ((1 << 40) - 1);
    format!("{:010x}{:010x}", half(), half())
}

/// The address at which another machine reaches a listener of this one.
fn address_facing(listening: SocketAddr, machine: IpAddr) -> io::Result<SocketAddr> {
    if !listening.ip().is_unspecified() {
        return Ok(listening);
    }
    // Connecting a UDP socket only looks up the route, and sends nothing.
    let socket = UdpSocket::bind((listening.ip(), 0))?;
    socket.connect((machine, listening.port()))?;
    Ok(SocketAddr::new(socket.local_addr()?.ip().to_canonical(), listening.port()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_in(link: Option<String>) -> String {
        link.unwrap().strip_prefix("http://192.0.2.1:61111/my/").unwrap().to_owned()
    }

    #[test]
    fn a_key_is_one_rows_until_its_name_is_freed() {
        let links = PrivateLinks::default();
        let laptop = "192.0.2.7".parse().unwrap();
        assert_eq!(links.give("Ada", laptop), None);

        links.serve_at("192.0.2.1:61111".parse().unwrap());
        let key = key_in(links.give("Ada", laptop));
        assert_eq!(key_in(links.give("Ada", laptop)), key);
        assert_eq!(links.row_of(&key).unwrap(), "Ada");
        assert_eq!(links.only_key_of(laptop).unwrap(), key);

        assert_ne!(key_in(links.give("Ben", laptop)), key);
        assert_eq!(links.only_key_of(laptop), None);

        links.forget("Ada");
        assert_ne!(key_in(links.give("Ada", laptop)), key);
        assert_eq!(links.row_of(&key), None);
    }

    #[test]
    fn nobody_owns_a_row_just_by_sharing_its_nat() {
        let links = PrivateLinks::default();
        let router = "192.0.2.7".parse().unwrap();
        links.serve_at("192.0.2.1:61111".parse().unwrap());
        let key = key_in(links.give_through_nat("Ada", router));
        assert_eq!(links.row_of(&key).unwrap(), "Ada");
        assert_eq!(links.only_key_of(router), None);
    }
}
