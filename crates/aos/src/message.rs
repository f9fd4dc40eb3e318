//! A message as it arrives, and its JSON form for programs that are not written in Lua.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{Content, Id};

/// The `Timestamp` at which the virtual clock starts: the start of 2024.
pub const EPOCH: u64 = 1_704_067_200_000;
/// The `Owner` of every message. On the real network it is the unit that relayed it.
pub(crate) const RELAY: &str = "botyard_relay______________________________";

/// About the height that the real chain had at this time.
pub(crate) fn block_height(at: u64) -> u64 {
    1_335_000 + at / 120_000
}

/// The `Id` of a message, which is its number padded to the length of an id.
pub(crate) fn message_id(number: u64) -> String {
    let digits = number.to_string();
    "0".repeat(43 - digits.len()) + &digits
}

/// A message on its way, or as it arrives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Its place among the network's messages, counted from 1.
    pub number: u64,
    /// When it arrives, in milliseconds since [`EPOCH`].
    pub at: u64,
    pub from: Id,
    pub to: Id,
    pub content: Arc<Content>,
}

impl Message {
    /// Writes the message with the fields that a Lua handler sees.
    pub fn to_json(&self) -> String {
        let tags = self.content.tags_to_json();
        let tag_array = tags.iter().map(|(name, value)| json!({"name": name, "value": value}));
        let tag_array = Value::from_iter(tag_array);
        let mut json = json!({
            "Id": message_id(self.number),
            "From": self.from,
            "Owner": RELAY,
            "Target": self.to,
            "Timestamp": EPOCH + self.at,
            "Block-Height": block_height(self.at),
            "Cron": false,
            "Data": self.content.data.as_deref().unwrap_or(" "),
            "Tags": tags,
            "TagArray": tag_array,
        });
        let fields = json.as_object_mut().expect("it was just made as an object");
        for (name, value) in tags {
            fields.entry(name).or_insert(value);
        }
        json.to_string()
    }

    /// Reads what [`Self::to_json`] wrote.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct MessageFields {
            id: String,
            from: Id,
            target: Id,
            timestamp: u64,
            data: String,
            tags: Map<String, Value>,
        }
        let fields: MessageFields = serde_json::from_str(json)?;
        let mut tags = Vec::new();
        for (name, value) in fields.tags {
            if let Value::String(text) = value {
                tags.push((name, text));
            }
        }
        Ok(Self {
            number: fields.id.parse().unwrap_or(0),
            at: fields.timestamp.saturating_sub(EPOCH),
            from: fields.from,
            to: fields.target,
            content: Arc::new(Content { tags, data: Some(fields.data) }),
        })
    }
}
