//! Messages, and their JSON form for programs that are not written in Lua.

use std::sync::Arc;

use botyard_core::text::{excerpt, json_size};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Id;

/// The `Timestamp` at which the virtual clock starts: the start of 2024.
pub const EPOCH: u64 = 1_704_067_200_000;
/// The `Owner` of every message. On the real network it is the unit that relayed it.
pub(crate) const RELAY: &str = "botyard_relay______________________________";
/// What a sender gives apart from tags.
pub(crate) const ENVELOPE: [&str; 5] = ["Target", "Data", "Anchor", "Tags", "From"];

/// About as the real chain had it.
pub(crate) fn block_height(at: u64) -> u64 {
    1_335_000 + at / 120_000
}

pub(crate) fn message_id(number: u64) -> String {
    let digits = number.to_string();
    "0".repeat(43 - digits.len()) + &digits
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// No name comes twice.
    pub tags: Vec<(String, String)>,
    pub data: Option<String>,
}

impl Content {
    pub fn action(action: &str) -> Self {
        Self::default().with("Action", action)
    }

    /// The first tag of a name wins.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        if self.tag(name).is_none() {
            self.tags.push((name.to_owned(), value.to_string()));
        }
        self
    }

    pub fn with_data(self, data: impl Into<String>) -> Self {
        Self { data: Some(data.into()), ..self }
    }

    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(own, _)| own == name).map(|(_, value)| &**value)
    }

    /// About what it takes up as JSON.
    pub fn size(&self) -> usize {
        let tags = self.tags.iter().map(|(name, value)| 8 + json_size(name) + json_size(value));
        60 + tags.sum::<usize>() + self.data.as_deref().map_or(0, json_size)
    }

    /// Names it in a sentence.
    pub fn describe(&self) -> String {
        self.tag("Action")
            .map_or("a message with no Action".to_owned(), |it| excerpt(it.as_bytes()))
    }
}

/// What a process sends. Its target is whatever it wrote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    pub target: String,
    pub content: Content,
}

impl Outgoing {
    pub const MAX_TAGS: usize = 128;

    /// Reads an object as Lua's `Send` reads a table.
    pub fn from_json(value: &Value) -> Result<Self, String> {
        let quote = |value: &Value| excerpt(value.to_string().as_bytes());
        let fields = value
            .as_object()
            .ok_or_else(|| format!("a message is an object, not {}", quote(value)))?;
        let target = fields.get("Target").and_then(Value::as_str);
        let target = target.ok_or_else(|| format!("a message needs a Target: {}", quote(value)))?;
        let mut tags = Vec::from_iter(fields.iter().map(|(name, value)| (&**name, value)));
        tags.retain(|(name, _)| !ENVELOPE.contains(name));
        match fields.get("Tags") {
            Some(Value::Object(more)) => {
                tags.extend(more.iter().map(|(name, value)| (&**name, value)));
            }
            Some(Value::Array(list)) => {
                tags.extend(
                    list.iter().filter_map(|it| Some((it["name"].as_str()?, &it["value"]))),
                );
            }
            _ => {}
        }
        if tags.len() > Self::MAX_TAGS {
            return Err(format!("a message may have up to {} tags", Self::MAX_TAGS));
        }
        let mut content = Content::default();
        for (name, value) in tags {
            content = match value {
                Value::Null => content,
                Value::String(text) => content.with(name, text),
                Value::Number(_) | Value::Bool(_) => content.with(name, value),
                _ => {
                    return Err(format!(
                        "the tag {} must be text, not {}",
                        excerpt(name.as_bytes()),
                        quote(value)
                    ));
                }
            };
        }
        let content = match fields.get("Data").unwrap_or(&Value::Null) {
            Value::Null => content,
            Value::String(text) => content.with_data(text),
            data @ (Value::Object(_) | Value::Array(_)) => {
                content.with("Content-Type", "application/json").with_data(data.to_string())
            }
            plain => content.with_data(plain.to_string()),
        };
        Ok(Self { target: target.to_owned(), content })
    }

    pub fn to_json(&self) -> Value {
        let mut json = json!({"Target": self.target, "Tags": tags_to_json(&self.content)});
        if let Some(data) = &self.content.data {
            json["Data"] = json!(data);
        }
        json
    }
}

fn tags_to_json(content: &Content) -> Map<String, Value> {
    content.tags.iter().map(|(name, value)| (name.clone(), json!(value))).collect()
}

/// A message on its way, or as it arrives.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Message {
    /// Counts the network's messages.
    pub number: u64,
    /// When it arrives, in milliseconds since [`EPOCH`].
    pub at: u64,
    pub from: Id,
    pub to: Id,
    pub content: Arc<Content>,
}

impl Message {
    /// With the fields that a Lua handler sees.
    pub fn to_json(&self) -> String {
        let tags = tags_to_json(&self.content);
        let list = Value::from_iter(
            tags.iter().map(|(name, value)| json!({"name": name, "value": value})),
        );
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
            "TagArray": list,
        });
        for (name, value) in tags {
            json.as_object_mut().expect("it was just made").entry(name).or_insert(value);
        }
        json.to_string()
    }

    /// Reads what [`Self::to_json`] wrote.
    pub fn from_json(json: &str) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        #[serde(rename_all = "PascalCase")]
        struct Fields {
            id: String,
            from: Id,
            target: Id,
            timestamp: u64,
            data: String,
            tags: Map<String, Value>,
        }
        let Fields { id, from, target: to, timestamp, data, tags } = serde_json::from_str(json)?;
        let text = |(name, value): (String, Value)| Some((name, value.as_str()?.to_owned()));
        let content = Arc::new(Content {
            tags: tags.into_iter().filter_map(text).collect(),
            data: Some(data),
        });
        Ok(Self {
            number: id.parse().unwrap_or(0),
            at: timestamp.saturating_sub(EPOCH),
            from,
            to,
            content,
        })
    }
}
