//! The ids by which processes address each other.

use std::fmt;
use std::str::FromStr;

use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD;
use serde::de::{Error, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

const LENGTH: usize = 43;

/// A process's address: 43 letters, digits, `-` and `_`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id([u8; LENGTH]);

/// The error for a text that is not an [`Id`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("an id is 43 letters, digits, - and _")]
pub struct BadId;

impl Id {
    /// Makes a constant id. The text must be well formed.
    pub const fn fixed(text: &[u8; LENGTH]) -> Self {
        Self(*text)
    }

    /// The id that follows from a secret. Nobody who lacks the secret can get the same id.
    pub fn of_secret(secret: &[u8]) -> Self {
        let hash = blake3::derive_key("botyard aos process id", secret);
        BASE64_URL_SAFE_NO_PAD.encode(hash).parse().expect("32 bytes make 43 characters")
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("it is ASCII")
    }
}

impl FromStr for Id {
    type Err = BadId;

    fn from_str(text: &str) -> Result<Self, BadId> {
        let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let bytes = <[u8; LENGTH]>::try_from(text.as_bytes()).map_err(|_| BadId)?;
        if bytes.iter().all(is_allowed) { Ok(Self(bytes)) } else { Err(BadId) }
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Id {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct IdVisitor;

        impl Visitor<'_> for IdVisitor {
            type Value = Id;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a process id")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Id, E> {
                text.parse().map_err(E::custom)
            }
        }
        deserializer.deserialize_str(IdVisitor)
    }
}
