//! A bot's URL.

use std::fmt;
use std::net::{IpAddr, Ipv4Addr};
use std::str::FromStr;

use botyard_core::InputError;
use botyard_core::text::excerpt;
use hyper::Uri;
use hyper::http::uri::{Authority, Scheme};
use serde::{Deserialize, Serialize};

/// An `http` or `https` URL, kept as it was given: no slash is added, dropped or resolved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Url(Uri);

impl Url {
    pub fn is_meant_by(text: &str) -> bool {
        text.split_once("://").is_some_and(|(scheme, _)| {
            ["http", "https"].iter().any(|known| known.eq_ignore_ascii_case(scheme))
        })
    }

    /// It names the host, because a server that listens on `localhost` may pick its IPv6 address.
    pub fn on_this_machine(port: u16) -> Self {
        format!("http://localhost:{port}/").parse().expect("this is a URL")
    }

    /// The address, where the URL gives it away without a lookup.
    pub fn ip(&self) -> Option<IpAddr> {
        let is_localhost = self.host().eq_ignore_ascii_case("localhost");
        if is_localhost { Some(Ipv4Addr::LOCALHOST.into()) } else { self.host().parse().ok() }
    }

    pub(super) fn is_secure(&self) -> bool {
        self.0.scheme() == Some(&Scheme::HTTPS)
    }

    pub(super) fn authority(&self) -> &Authority {
        self.0.authority().expect("parsing checked it")
    }

    pub(super) fn host(&self) -> &str {
        self.authority().host().trim_matches(['[', ']'])
    }

    pub(super) fn port(&self) -> u16 {
        self.0.port_u16().unwrap_or(if self.is_secure() { 443 } else { 80 })
    }

    /// What follows the method in a request for `route`, which is a path below this URL.
    pub(super) fn target(&self, route: &str) -> String {
        let mut target = self.0.path().to_owned();
        if !route.is_empty() && !target.ends_with('/') {
            target.push('/');
        }
        target.push_str(route);
        if let Some(query) = self.0.query() {
            target.push('?');
            target.push_str(query);
        }
        target
    }
}

impl FromStr for Url {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let refuse = |cause: &dyn fmt::Display| {
            InputError::new(format!("`{}` is no usable URL: {cause}", excerpt(text.as_bytes())))
        };
        let uri: Uri = text.parse().map_err(|error| refuse(&error))?;
        let (Some(authority), true) = (uri.authority(), Self::is_meant_by(text)) else {
            return Err(refuse(&"it must start with http:// or https://"));
        };
        if authority.as_str().contains('@') {
            return Err(InputError::new(
                "a URL may hold no user name or password, as results and replays would show them",
            ));
        }
        if authority.host().is_empty() {
            return Err(refuse(&"it names no host"));
        }
        if authority.as_str() != authority.host() && authority.port_u16().unwrap_or(0) == 0 {
            return Err(refuse(&"its port must be a number from 1 to 65535"));
        }
        Ok(Self(uri))
    }
}

impl TryFrom<String> for Url {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl From<Url> for String {
    fn from(url: Url) -> Self {
        url.to_string()
    }
}

impl fmt::Display for Url {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_is_asked_for_as_given() {
        let cases = [("", "/"), ("/a", "/a"), ("/a/", "/a/"), ("//a/../b?c=d#e", "//a/../b?c=d")];
        for (path, target) in cases.into_iter().chain([("?a", "/?a")]) {
            assert_eq!(format!("http://h{path}").parse::<Url>().unwrap().target(""), target);
        }
    }

    #[test]
    fn a_route_goes_below_the_path_and_before_the_query() {
        let cases = [("", "/move"), ("/a", "/a/move"), ("/a/?key=1", "/a/move?key=1")];
        for (path, target) in cases {
            assert_eq!(format!("http://h{path}").parse::<Url>().unwrap().target("move"), target);
        }
    }

    #[test]
    fn a_bad_url_is_refused_with_its_cause() {
        let cases = [
            ("http://h:65536/", "its port must be"),
            ("http://h:port/", "its port must be"),
            ("http://:80/", "names no host"),
            ("http://me:secret@h/", "no user name or password"),
            ("http://h/a b", "invalid uri character"),
            ("ftp://h/", "must start with http://"),
        ];
        for (text, cause) in cases {
            let error = text.parse::<Url>().unwrap_err().to_string();
            assert!(error.contains(cause) && !error.contains("secret"), "{error}");
        }
    }
}
