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

impl Id {
    /// For a constant; it must be well formed.
    pub const fn fixed(text: &[u8; LENGTH]) -> Self {
        Self(*text)
    }

    /// Nobody who lacks the secret can come by the same id.
    pub fn of_secret(secret: &[u8]) -> Self {
        let hash = blake3::derive_key("botyard aos process id", secret);
        BASE64_URL_SAFE_NO_PAD.encode(hash).parse().expect("32 bytes make 43 characters")
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(&self.0).expect("it is ASCII")
    }
}

impl FromStr for Id {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, &'static str> {
        let is_allowed = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
        let bytes = <[u8; LENGTH]>::try_from(text.as_bytes()).ok();
        let id = bytes.filter(|bytes| bytes.iter().all(is_allowed)).map(Self);
        id.ok_or("an id is 43 letters, digits, - and _")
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
        struct Parser;

        impl Visitor<'_> for Parser {
            type Value = Id;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a process id")
            }

            fn visit_str<E: Error>(self, text: &str) -> Result<Id, E> {
                text.parse().map_err(E::custom)
            }
        }
        deserializer.deserialize_str(Parser)
    }
}
