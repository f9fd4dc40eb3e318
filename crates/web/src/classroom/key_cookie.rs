//! The cookie that holds the keys of a student's links. As the keys are in no later address, a
//! student can share a link to a match and give nothing away.

use axum::http::{HeaderMap, header};

use super::Classroom;

/// A student may have several bots.
const MAX_KEYS: usize = 16;

/// A key that is valid in this run, with its row.
pub struct Ownership {
    key: String,
    pub row: String,
}

impl Classroom {
    /// Hosts of several games may run on one machine, and a cookie goes to all its ports.
    fn cookie_name(&self) -> String {
        format!("botyard-{}", self.game.info.name)
    }

    pub(super) fn ownership_of(&self, key: &str) -> Option<Ownership> {
        Some(Ownership { key: key.to_owned(), row: self.links.row_of(key)? })
    }

    /// What the keys in a request's cookie own, the latest first.
    pub(super) fn ownerships(&self, headers: &HeaderMap) -> Vec<Ownership> {
        let start = self.cookie_name() + "=";
        let lists = headers.get_all(header::COOKIE).iter();
        let mut cookies = lists.flat_map(|list| list.to_str().unwrap_or_default().split(';'));
        let keys = cookies.find_map(|cookie| cookie.trim().strip_prefix(&start));
        let keys = keys.unwrap_or_default().split('.').take(MAX_KEYS);
        keys.filter_map(|key| self.ownership_of(key)).collect()
    }

    /// Adds to what a visitor owns, and gives the `Set-Cookie` header that keeps it so.
    pub(super) fn remember(&self, owned: &mut Vec<Ownership>, new: Ownership) -> HeaderMap {
        owned.retain(|earlier| earlier.key != new.key);
        owned.insert(0, new);
        owned.truncate(MAX_KEYS);
        let keys = Vec::from_iter(owned.iter().map(|ownership| ownership.key.as_str())).join(".");
        let cookie = format!("{}={keys}; Path=/; HttpOnly; SameSite=Lax", self.cookie_name());
        HeaderMap::from_iter(cookie.parse().map(|cookie| (header::SET_COOKIE, cookie)))
    }
}
