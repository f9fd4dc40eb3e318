//! Whose each row of the standings is. `docs/hosting.md` states the rules.

use std::collections::BTreeMap;
use std::mem;
use std::net::{IpAddr, SocketAddr};

use botyard_core::text::{clean_name, unique_name};

use crate::{HostedMatch, Identity, PrivateLinks};

const MOST_EARLIER_CLAIMS: usize = 16;

/// All that a registration at a table says about who has made it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Claim {
    pub address: SocketAddr,
    pub path: Option<String>,
    /// The name that it asks for, which is its address if it gave none.
    pub name: String,
}

/// The row that a claim leads to.
#[derive(Debug, PartialEq, Eq)]
pub enum Found {
    /// This row has had the same registration.
    Own(String),
    /// Only this row has had the name on that machine, so the bot is a restart or a namesake.
    Elsewhere(String),
    /// No row has had the name on that machine, or several have.
    Nothing,
}

/// The names of a host's rows, with their owners.
#[derive(Default)]
pub struct Roster {
    rows: BTreeMap<String, Row>,
    pub links: PrivateLinks,
}

struct Row {
    owner: Owner,
    has_played: bool,
    /// The registrations that had the row before its owner's, the latest last.
    earlier_claims: Vec<Claim>,
}

impl Row {
    fn new(owner: Owner, has_played: bool) -> Self {
        Self { owner, has_played, earlier_claims: Vec::new() }
    }

    /// A bot that is back at its earlier port was never restarted, so those after it were others.
    fn pass_to(&mut self, owner: Owner) {
        let Owner::Listener(before) = mem::replace(&mut self.owner, owner) else { return };
        self.earlier_claims.push(before);
        if let Owner::Listener(claim) = &self.owner
            && let Some(index) = self.earlier_claims.iter().position(|earlier| earlier == claim)
        {
            self.earlier_claims.truncate(index);
        }
        if self.earlier_claims.len() > MOST_EARLIER_CLAIMS {
            self.earlier_claims.remove(0);
        }
    }
}

enum Owner {
    Host,
    /// A bot that registers for tables, with its latest registration.
    Listener(Claim),
    /// The process with this id, in a persistent arena or under `botyard join`.
    Process(String),
    /// A bot from a folder of version 0.1.0, which kept only its address.
    Address(SocketAddr),
}

impl Claim {
    pub fn new(address: SocketAddr, path: Option<String>, name: Option<&str>) -> Self {
        let shown_path = path.as_deref().and_then(clean_name).unwrap_or_default();
        let name = name.and_then(clean_name).unwrap_or_else(|| format!("{address}{shown_path}"));
        Self { address, path, name }
    }

    /// Whether the same requests reach both.
    pub fn has_same_place(&self, other: &Self) -> bool {
        self.address == other.address && self.path == other.path
    }
}

impl Roster {
    /// Takes in a match of an earlier run.
    pub fn restore(&mut self, record: &HostedMatch) {
        let seats = record.result.players.iter().zip(&record.addresses);
        for (seat, (player, &address)) in seats.enumerate() {
            let owner = match (address, record.identities.get(seat).cloned().flatten()) {
                (None, _) => Owner::Host,
                (Some(address), None) => Owner::Address(address),
                (Some(_), Some(Identity::Process { id })) => Owner::Process(id),
                (Some(address), Some(Identity::Listener { name, path })) => {
                    Owner::Listener(Claim { address, path, name })
                }
            };
            // A name that a bot of the host's own has had is never given to another.
            match self.rows.get_mut(&player.name) {
                Some(Row { owner: Owner::Host, .. }) => {}
                Some(row) => row.pass_to(owner),
                None => drop(self.rows.insert(player.name.clone(), Row::new(owner, true))),
            }
        }
    }

    /// What a match's record keeps, to know the row's owner again.
    pub fn identity_of(&self, row: &str) -> Option<Identity> {
        match self.owner_of(row)? {
            Owner::Listener(Claim { name, path, .. }) => {
                Some(Identity::Listener { name: name.clone(), path: path.clone() })
            }
            Owner::Process(id) => Some(Identity::Process { id: id.clone() }),
            Owner::Host | Owner::Address(_) => None,
        }
    }

    /// Gives the rows of the host's own bots. One whose name is a student's gets a number.
    pub fn rows_of_own_bots(&mut self, names: &[String]) -> Vec<String> {
        let mut rows = Vec::new();
        for name in names {
            let row = unique_name(name, |row| {
                let is_students = !matches!(self.owner_of(row), None | Some(Owner::Host));
                let is_others = row != name && names.iter().any(|other| other == row);
                is_students || is_others || rows.iter().any(|other| other == row)
            });
            self.rows.insert(row.clone(), Row::new(Owner::Host, true));
            rows.push(row);
        }
        rows
    }

    pub fn find(&self, claim: &Claim) -> Found {
        let mut namesakes = Vec::new();
        for (name, row) in &self.rows {
            match &row.owner {
                Owner::Listener(known) if known == claim => return Found::Own(name.clone()),
                Owner::Listener(known)
                    if known.name == claim.name && known.address.ip() == claim.address.ip() =>
                {
                    namesakes.push(name);
                }
                _ => {}
            }
        }
        let had_it = |name: &&&String| self.rows[**name].earlier_claims.contains(claim);
        if let Some(name) = namesakes.iter().find(had_it) {
            return Found::Own((*name).clone());
        }
        let old_rows = self.old_rows(&claim.name, claim.address.ip());
        if let Some((name, _)) = old_rows.iter().find(|(_, address)| *address == claim.address) {
            return Found::Own((*name).clone());
        }
        match (&namesakes[..], old_rows.first()) {
            (&[name], _) | ([], Some(&(name, _))) => Found::Elsewhere(name.clone()),
            _ => Found::Nothing,
        }
    }

    /// The rows of version 0.1.0 that a bot of this name had on this machine, the plainest first.
    fn old_rows(&self, wanted: &str, ip: IpAddr) -> Vec<(&String, SocketAddr)> {
        let is_numbered = |name: &str| {
            let number = name.strip_prefix(wanted).and_then(|rest| rest.strip_prefix('-'));
            number.is_some_and(|number| number.parse::<u32>().is_ok())
        };
        let was_taken = self.rows.contains_key(wanted);
        let mut found = Vec::new();
        for (name, row) in &self.rows {
            if let Owner::Address(address) = row.owner
                && address.ip().to_canonical() == ip.to_canonical()
                && (name == wanted || was_taken && is_numbered(name))
            {
                found.push((name, address));
            }
        }
        found
    }

    /// Gives a claim a row that nobody has had.
    pub fn add(&mut self, claim: &Claim) -> String {
        self.add_row(&claim.name, Owner::Listener(claim.clone()))
    }

    /// Notes the latest registration of a row's owner.
    pub fn update(&mut self, row: &str, claim: &Claim) {
        self.set_owner(row, Owner::Listener(claim.clone()));
    }

    /// Gives the row of a process that has a key, and so an id that nobody else can use.
    pub fn row_of_process(&mut self, id: &str, wanted: &str, ip: Option<IpAddr>) -> String {
        let is_own = |row: &Row| matches!(&row.owner, Owner::Process(owner) if owner == id);
        if let Some((name, _)) = self.rows.iter().find(|(_, row)| is_own(row)) {
            return name.clone();
        }
        let owner = Owner::Process(id.to_owned());
        let old_rows = ip.map(|ip| self.old_rows(wanted, ip)).unwrap_or_default();
        let Some(&(name, _)) = old_rows.first() else { return self.add_row(wanted, owner) };
        let name = name.clone();
        self.set_owner(&name, owner);
        name
    }

    /// Keeps a row for its owner from now on.
    pub fn note_playing(&mut self, row: &str) {
        if let Some(row) = self.rows.get_mut(row) {
            row.has_played = true;
        }
    }

    /// Frees the name of a bot that has left, unless it has played.
    pub fn release(&mut self, row: &str) {
        if self.rows.get(row).is_some_and(|row| !row.has_played) {
            self.rows.remove(row);
            self.links.forget(row);
        }
    }

    fn add_row(&mut self, wanted: &str, owner: Owner) -> String {
        let name = unique_name(wanted, |name| self.rows.contains_key(name));
        self.rows.insert(name.clone(), Row::new(owner, false));
        name
    }

    fn owner_of(&self, row: &str) -> Option<&Owner> {
        self.rows.get(row).map(|row| &row.owner)
    }

    fn set_owner(&mut self, row: &str, owner: Owner) {
        if let Some(row) = self.rows.get_mut(row) {
            row.pass_to(owner);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(address: &str, name: &str) -> Claim {
        Claim::new(address.parse().unwrap(), None, Some(name))
    }

    #[test]
    fn a_name_stays_with_its_machine_and_among_namesakes_there_with_its_port() {
        let mut roster = Roster::default();
        assert_eq!(roster.add(&claim("192.0.2.1:1", "hive")), "hive");
        assert_eq!(roster.find(&claim("192.0.2.2:1", "hive")), Found::Nothing);
        assert_eq!(roster.add(&claim("192.0.2.2:1", "hive")), "hive-2");
        assert_eq!(roster.find(&claim("192.0.2.2:7", "hive")), Found::Elsewhere("hive-2".into()));

        assert_eq!(roster.add(&claim("192.0.2.1:2", "hive")), "hive-3");
        assert_eq!(roster.find(&claim("192.0.2.1:2", "hive")), Found::Own("hive-3".into()));
        assert_eq!(roster.find(&claim("192.0.2.1:9", "hive")), Found::Nothing);
        assert_eq!(roster.find(&claim("192.0.2.1:2", "hive-3")), Found::Nothing);
    }

    #[test]
    fn a_row_goes_back_to_a_bot_whose_namesake_was_taken_for_its_restart() {
        let [ada, namesake] = ["192.0.2.1:1", "192.0.2.1:2"].map(|address| claim(address, "Ada"));
        let mut roster = Roster::default();
        roster.add(&ada);
        roster.update("Ada", &namesake);
        assert_eq!(roster.find(&ada), Found::Own("Ada".into()));
        roster.update("Ada", &ada);
        assert_eq!(roster.find(&namesake), Found::Elsewhere("Ada".into()));
    }

    #[test]
    fn a_bot_of_the_hosts_own_never_gets_a_students_row() {
        let mut roster = Roster::default();
        roster.add(&claim("192.0.2.1:1", "greedy"));
        let own = ["greedy", "greedy-2", "idle"].map(String::from);
        for _ in 0..2 {
            assert_eq!(roster.rows_of_own_bots(&own), ["greedy-3", "greedy-2", "idle"]);
        }
    }

    #[test]
    fn a_row_of_version_0_1_0_goes_to_its_name_on_its_machine() {
        let mut roster = Roster::default();
        for address in ["192.0.2.1:1", "192.0.2.1:2", "192.0.2.2:1"] {
            roster.add_row("Ada", Owner::Address(address.parse().unwrap()));
        }
        assert_eq!(roster.find(&claim("192.0.2.1:2", "Ada")), Found::Own("Ada-2".into()));
        assert_eq!(roster.find(&claim("192.0.2.1:9", "Ada")), Found::Elsewhere("Ada".into()));
        let ip = "192.0.2.2".parse().ok();
        assert_eq!(roster.row_of_process("first", "Ada", ip), "Ada-3");
        assert_eq!(roster.row_of_process("second", "Ada", ip), "Ada-4");
        assert_eq!(roster.row_of_process("first", "renamed", None), "Ada-3");
    }
}
