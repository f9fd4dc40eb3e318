//! What a host's rows are called on pages that a whole room sees.

use std::collections::{HashMap, HashSet};
use std::net::SocketAddr;

use botyard_core::text::unique_name;
use botyard_core::{NamedBot, public_names};

use crate::Disclosure;

/// The name that is shown for each row. It has no command and no path.
pub struct RoomNames {
    disclosure: Disclosure,
    by_row: HashMap<String, String>,
    taken: HashSet<String>,
}

impl RoomNames {
    pub fn new(disclosure: Disclosure) -> Self {
        Self { disclosure, by_row: HashMap::new(), taken: HashSet::new() }
    }

    /// The name of a row, which it keeps from now on. `is_own` is true for a bot of the host's.
    pub fn assign(&mut self, row: &str, is_own: bool) -> String {
        if let Some(name) = self.by_row.get(row) {
            return name.clone();
        }
        let wanted = match self.disclosure {
            Disclosure::Everything => row.to_owned(),
            Disclosure::Public if is_own => public_name(row),
            Disclosure::Public => without_path(row).to_owned(),
        };
        let name = unique_name(&wanted, |name| self.taken.contains(name));
        self.taken.insert(name.clone());
        self.by_row.insert(row.to_owned(), name.clone());
        name
    }

    pub fn get(&self, row: &str) -> Option<&str> {
        self.by_row.get(row).map(String::as_str)
    }
}

fn public_name(name: &str) -> String {
    public_names(&[NamedBot { name, spec: None }]).remove(0)
}

/// A student whose bot has no name finds it by its address, so only the path after that goes.
fn without_path(name: &str) -> &str {
    match name.split_once('/') {
        Some((address, _)) if address.parse::<SocketAddr>().is_ok() => address,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_sees_no_command_and_no_path_and_no_name_twice() {
        let mut names = RoomNames::new(Disclosure::Public);
        assert_eq!(names.assign("run:python3 solution.py", true), "bot-1");
        assert_eq!(names.assign("/home/teacher/rush.lua", true), "rush.lua");
        assert_eq!(names.assign("AC/DC", false), "AC/DC");
        assert_eq!(names.assign("192.0.2.7:8000/secret", false), "192.0.2.7:8000");
        assert_eq!(names.assign("192.0.2.7:8000/other", false), "192.0.2.7:8000-2");
        assert_eq!(names.assign("run:python3 solution.py", false), "bot-1");
    }
}
