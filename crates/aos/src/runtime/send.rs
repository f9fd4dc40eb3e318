//! What a process sends and prints while it handles one stimulus.

use botyard_core::text::{excerpt, shorten};
use mlua::{Lua, Table, Value};

use super::{Draft, VmOutput, budget, json, order, place};
use crate::message::ENVELOPE;
use crate::{Content, Outgoing, WARNING};

const MAX_PRINTED_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Outbox {
    pub reaction: VmOutput,
    sent_bytes: usize,
}

impl Outbox {
    pub fn print(&mut self, line: &[u8]) {
        let printed = &mut self.reaction.printed;
        let Some(room) = MAX_PRINTED_BYTES.checked_sub(printed.len()) else { return };
        *printed += &String::from_utf8_lossy(&line[..line.len().min(room)]);
        printed.push('\n');
        if printed.len() > MAX_PRINTED_BYTES {
            *printed += &format!(
                "[the rest is dropped: a message may print {} KiB]\n",
                MAX_PRINTED_BYTES >> 10
            );
        }
    }
}

pub fn clipped(error: &[u8]) -> String {
    shorten(&String::from_utf8_lossy(&error[..error.len().min(4000)]), 1000)
}

/// Takes the table that was passed to `ao.send`, and its `Reference`. Gives an error's text.
pub fn post(
    lua: &Lua,
    draft: &Draft,
    (fields, reference): (Table, u64),
) -> mlua::Result<Option<String>> {
    let mut reader = Reader { lua, warnings: Vec::new() };
    let read = reader.message(&fields, reference)?;
    let place = (!reader.warnings.is_empty()).then(|| place(lua)).flatten().unwrap_or_default();
    let mut outbox = draft.lock();
    for warning in reader.warnings {
        outbox.print(format!("{WARNING}{place}: {warning}").as_bytes());
    }
    match read {
        Ok(Some(message)) => {
            outbox.sent_bytes += message.content.size() + message.target.len();
            outbox.reaction.sent.push(message);
        }
        Ok(None) => {}
        Err(cause) => return Ok(Some(cause)),
    }
    let (messages, bytes) = (outbox.reaction.sent.len(), outbox.sent_bytes);
    drop(outbox);
    if messages > budget::OUTBOX_MESSAGES || bytes > budget::OUTBOX_BYTES {
        let (most, mebibytes) = (budget::OUTBOX_MESSAGES, budget::OUTBOX_BYTES >> 20);
        let place = super::place(lua).unwrap_or_default();
        budget::overrun(format_args!(
            "it sent more than {most} messages or {mebibytes} MiB at once, at {place}"
        ));
    }
    Ok(None)
}

struct Reader<'a> {
    lua: &'a Lua,
    warnings: Vec<String>,
}

impl Reader<'_> {
    /// `None` for a message that goes nowhere, and `Err` for one that is a Lua error.
    fn message(
        &mut self,
        fields: &Table,
        reference: u64,
    ) -> mlua::Result<Result<Option<Outgoing>, String>> {
        let mut tags = order::entries(fields)?;
        tags.retain(|(name, _)| {
            !name.as_string().is_some_and(|it| ENVELOPE.iter().any(|own| it == *own))
        });
        if let Value::Table(more) = fields.get("Tags")? {
            for entry in order::entries(&more)? {
                tags.push(match entry {
                    (Value::Integer(_), Value::Table(tag)) => (tag.get("name")?, tag.get("value")?),
                    named => named,
                });
            }
        }
        let Some(content) = self.content(tags, reference)? else { return Ok(Ok(None)) };
        let content = match fields.get("Data")? {
            Value::Nil => content,
            data @ Value::Table(_) => match json::to_text(&data) {
                Ok(json) => content.with("Content-Type", "application/json").with_data(json),
                Err(cause) => return Ok(Err(cause)),
            },
            data => content.with_data(self.text(&data)?.unwrap_or_default()),
        };
        let Value::String(target) = fields.get("Target")? else {
            self.warnings.push(format!("{} has no Target, so nobody gets it", content.describe()));
            return Ok(Ok(None));
        };
        Ok(Ok(Some(Outgoing { target: target.to_string_lossy(), content })))
    }

    fn content(
        &mut self,
        tags: Vec<(Value, Value)>,
        reference: u64,
    ) -> mlua::Result<Option<Content>> {
        if tags.len() > Outgoing::MAX_TAGS {
            self.warnings
                .push(format!("a message with more than {} tags is dropped", Outgoing::MAX_TAGS));
            return Ok(None);
        }
        let mut content = Content::default().with("Reference", reference);
        for (name, value) in tags.iter().filter(|(_, value)| !value.is_nil()) {
            let (name, text) = (self.text(name)?.unwrap_or_default(), self.text(value)?);
            if !value.is_string() {
                let kind = if value.is_integer() { "number" } else { value.type_name() };
                let fate = if text.is_some() {
                    "the real network would drop this message; use tostring"
                } else {
                    "the message is dropped"
                };
                self.warnings
                    .push(format!("the tag {} is a {kind}, so {fate}", excerpt(name.as_bytes())));
            }
            let Some(text) = text else { return Ok(None) };
            content = content.with(&name, text);
        }
        Ok(Some(content))
    }

    fn text(&self, value: &Value) -> mlua::Result<Option<String>> {
        Ok(match value {
            Value::String(text) => Some(text.to_string_lossy()),
            Value::Boolean(truth) => Some(truth.to_string()),
            other => self.lua.coerce_string(other.clone())?.map(|text| text.to_string_lossy()),
        })
    }
}
