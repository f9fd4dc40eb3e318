//! What a message says, apart from who sends it and who gets it.

use botyard_core::text::{excerpt, json_size};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// The tags and the data of a message.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// Each tag's name and value. No name comes twice.
    pub tags: Vec<(String, String)>,
    pub data: Option<String>,
}

impl Content {
    /// A content whose only tag is this `Action`.
    pub fn action(action: &str) -> Self {
        Self::default().with("Action", action)
    }

    /// Adds a tag, unless there is one of that name already.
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
        let (_, value) = self.tags.iter().find(|(tag_name, _)| tag_name == name)?;
        Some(value)
    }

    /// About how many bytes the message takes as JSON.
    pub fn size(&self) -> usize {
        let tags = self.tags.iter().map(|(name, value)| 8 + json_size(name) + json_size(value));
        let data = self.data.as_deref().map_or(0, json_size);
        60 + tags.sum::<usize>() + data
    }

    /// The words that name the message in a sentence, which are mostly its `Action`.
    pub fn describe(&self) -> String {
        match self.tag("Action") {
            Some(action) => excerpt(action.as_bytes()),
            None => "a message with no Action".to_owned(),
        }
    }

    pub(crate) fn tags_to_json(&self) -> Map<String, Value> {
        self.tags.iter().map(|(name, value)| (name.clone(), json!(value))).collect()
    }
}
