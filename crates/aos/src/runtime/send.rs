//! `ao.send`: from the table that a process passes to a message in its outbox.

use botyard_core::text::excerpt;
use mlua::{Lua, Table, Value};

use super::json::{self, EncodeError};
use super::output::SharedOutbox;
use super::source::running_line;
use super::{budget, order};
use crate::outgoing::ENVELOPE;
use crate::{Content, Outgoing};

/// What a table that was passed to `ao.send` turns out to be.
enum SendOutcome {
    Message(Outgoing),
    /// It goes nowhere, and a warning says why.
    Dropped,
    /// Its `Data` cannot be written as JSON, which is a Lua error.
    BadData(EncodeError),
}

/// Sends a table under its `Reference`. Gives the text of an error for Lua to raise, if any.
pub fn post(
    lua: &Lua,
    outbox: &SharedOutbox,
    fields: &Table,
    reference: u64,
) -> mlua::Result<Option<String>> {
    let mut reader = MessageReader { lua, warnings: Vec::new() };
    let outcome = reader.read_message(fields, reference)?;
    for warning in reader.warnings {
        let place = running_line(lua).unwrap_or_default();
        outbox.lock().warn(format!("{place}: {warning}"));
    }
    match outcome {
        SendOutcome::Message(message) => send_within_budget(lua, outbox, message),
        SendOutcome::Dropped => {}
        SendOutcome::BadData(error) => return Ok(Some(error.to_string())),
    }
    Ok(None)
}

fn send_within_budget(lua: &Lua, outbox: &SharedOutbox, message: Outgoing) {
    let mut outbox = outbox.lock();
    outbox.send(message);
    let is_over = outbox.sent_count() > budget::MAX_OUTBOX_MESSAGES
        || outbox.sent_bytes() > budget::MAX_OUTBOX_BYTES;
    // Reporting an overrun takes the lock again.
    drop(outbox);
    if is_over {
        let messages = budget::MAX_OUTBOX_MESSAGES;
        let mebibytes = budget::MAX_OUTBOX_BYTES >> 20;
        let place = running_line(lua).unwrap_or_default();
        budget::overrun(format_args!(
            "it sent more than {messages} messages or {mebibytes} MiB at once, at {place}"
        ));
    }
}

/// Reads one table as a message, and gathers the warnings about it.
struct MessageReader<'a> {
    lua: &'a Lua,
    warnings: Vec<String>,
}

impl MessageReader<'_> {
    fn read_message(&mut self, fields: &Table, reference: u64) -> mlua::Result<SendOutcome> {
        let Some(content) = self.read_tags(tags_among(fields)?, reference)? else {
            return Ok(SendOutcome::Dropped);
        };
        let content = match fields.get("Data")? {
            Value::Nil => content,
            data @ Value::Table(_) => match json::to_text(&data) {
                Ok(json) => content.with("Content-Type", "application/json").with_data(json),
                Err(error) => return Ok(SendOutcome::BadData(error)),
            },
            data => content.with_data(self.text_of(&data)?.unwrap_or_default()),
        };
        let Value::String(target) = fields.get("Target")? else {
            self.warnings.push(format!("{} has no Target, so nobody gets it", content.describe()));
            return Ok(SendOutcome::Dropped);
        };
        Ok(SendOutcome::Message(Outgoing { target: target.to_string_lossy(), content }))
    }

    /// Gives `None` if the message has to be dropped for its tags.
    fn read_tags(
        &mut self,
        tags: Vec<(Value, Value)>,
        reference: u64,
    ) -> mlua::Result<Option<Content>> {
        if tags.len() > Outgoing::MAX_TAGS {
            let most = Outgoing::MAX_TAGS;
            self.warnings.push(format!("a message with more than {most} tags is dropped"));
            return Ok(None);
        }
        let mut content = Content::default().with("Reference", reference);
        for (name, value) in tags.iter().filter(|(_, value)| !value.is_nil()) {
            let name = self.text_of(name)?.unwrap_or_default();
            let text = self.text_of(value)?;
            if !value.is_string() {
                self.warnings.push(wrong_type_warning(&name, value, text.is_some()));
            }
            let Some(text) = text else { return Ok(None) };
            content = content.with(&name, text);
        }
        Ok(Some(content))
    }

    /// The text of a string, a number or a boolean.
    fn text_of(&self, value: &Value) -> mlua::Result<Option<String>> {
        Ok(match value {
            Value::String(text) => Some(text.to_string_lossy()),
            Value::Boolean(truth) => Some(truth.to_string()),
            other => self.lua.coerce_string(other.clone())?.map(|text| text.to_string_lossy()),
        })
    }
}

/// The fields that are tags, and then the entries of `Tags`, which is a map or a list.
fn tags_among(fields: &Table) -> mlua::Result<Vec<(Value, Value)>> {
    let mut tags = order::entries(fields)?;
    tags.retain(|(name, _)| !is_envelope_field(name));
    if let Value::Table(more) = fields.get("Tags")? {
        for entry in order::entries(&more)? {
            tags.push(match entry {
                (Value::Integer(_), Value::Table(tag)) => (tag.get("name")?, tag.get("value")?),
                named => named,
            });
        }
    }
    Ok(tags)
}

fn is_envelope_field(name: &Value) -> bool {
    name.as_string().is_some_and(|name| ENVELOPE.iter().any(|field| name == *field))
}

fn wrong_type_warning(name: &str, value: &Value, is_sent: bool) -> String {
    let name = excerpt(name.as_bytes());
    let kind = if value.is_integer() { "number" } else { value.type_name() };
    let consequence = if is_sent {
        "the real network would drop this message; use tostring"
    } else {
        "the message is dropped"
    };
    format!("the tag {name} is a {kind}, so {consequence}")
}
