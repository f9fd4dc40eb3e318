//! A message as a process sends it, and its JSON form for programs that are not written in Lua.

use botyard_core::text::excerpt;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::Content;

/// The fields of a message to send that do not become tags.
pub(crate) const ENVELOPE: [&str; 5] = ["Target", "Data", "Anchor", "Tags", "From"];

/// A message that a process sends.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outgoing {
    /// Whatever the process wrote as the `Target`, which need not be an id.
    pub target: String,
    pub content: Content,
}

/// Why some JSON is not a message to send. Each text is an excerpt of that JSON.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum BadMessage {
    #[error("a message is an object, not {0}")]
    NotAnObject(String),
    #[error("a message needs a Target: {0}")]
    NoTarget(String),
    #[error("a message may have up to {} tags", Outgoing::MAX_TAGS)]
    TooManyTags,
    #[error("the tag {name} must be text, not {value}")]
    TagIsNotText { name: String, value: String },
}

impl Outgoing {
    pub const MAX_TAGS: usize = 128;

    /// Reads an object as Lua's `Send` reads a table.
    pub fn from_json(json: &Value) -> Result<Self, BadMessage> {
        let Some(fields) = json.as_object() else {
            return Err(BadMessage::NotAnObject(quote(json)));
        };
        let Some(target) = fields.get("Target").and_then(Value::as_str) else {
            return Err(BadMessage::NoTarget(quote(json)));
        };
        let content = content_with_tags(tags_among(fields))?;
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
        let mut json = json!({"Target": self.target, "Tags": self.content.tags_to_json()});
        if let Some(data) = &self.content.data {
            json["Data"] = json!(data);
        }
        json
    }

    /// About how many bytes the message takes as JSON.
    pub fn size(&self) -> usize {
        self.content.size() + self.target.len()
    }
}

/// The fields that are tags, and then the entries of `Tags`, which is a map or a list.
fn tags_among(fields: &Map<String, Value>) -> Vec<(&str, &Value)> {
    let mut tags = Vec::new();
    for (name, value) in fields {
        if !ENVELOPE.contains(&name.as_str()) {
            tags.push((name.as_str(), value));
        }
    }
    match fields.get("Tags") {
        Some(Value::Object(map)) => {
            tags.extend(map.iter().map(|(name, value)| (name.as_str(), value)));
        }
        Some(Value::Array(list)) => {
            for tag in list {
                if let Some(name) = tag["name"].as_str() {
                    tags.push((name, &tag["value"]));
                }
            }
        }
        _ => {}
    }
    tags
}

fn content_with_tags(tags: Vec<(&str, &Value)>) -> Result<Content, BadMessage> {
    if tags.len() > Outgoing::MAX_TAGS {
        return Err(BadMessage::TooManyTags);
    }
    let mut content = Content::default();
    for (name, value) in tags {
        match value {
            Value::Null => {}
            Value::String(text) => content = content.with(name, text),
            Value::Number(_) | Value::Bool(_) => content = content.with(name, value),
            Value::Array(_) | Value::Object(_) => {
                let name = excerpt(name.as_bytes());
                return Err(BadMessage::TagIsNotText { name, value: quote(value) });
            }
        }
    }
    Ok(content)
}

fn quote(json: &Value) -> String {
    excerpt(json.to_string().as_bytes())
}
